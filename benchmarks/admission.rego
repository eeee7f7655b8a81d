# The baseline: a pod's containers and config against verdicts worked out beforehand. It checks less than modelseal.
package system

pod := input.request.object

approved := data.bundles[input.request.namespace][pod.metadata.annotations["modelseal.dev/bundle"]]

default allowed := false

allowed if {
	time.now_ns() < approved.expires
	approved.configMaps == {name: true | name := pod.spec.volumes[_].configMap.name}
	every container in array.concat(pod.spec.initContainers, pod.spec.containers) {
		approved.containers[container.name] == [container.image, container.args, object.get(container, "env", [])]
	}
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {"uid": input.request.uid, "allowed": allowed},
}
