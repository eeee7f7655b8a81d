"""KServe's controller cannot run here, so the tests make its Deployment and its pod, as its source does."""

import copy
import json
import pathlib
import sys

import pytest

from harness import apiserver, processes, webhooks
from modelseal import files
from modelseal.core import kserve
from tests import builder
from tests.authoring import support

API = "serving.kserve.io/v1beta1"
KIND = {
    "group": "serving.kserve.io",
    "version": "v1beta1",
    "kind": "InferenceService",
    "plural": "inferenceservices",
    "templatePaths": ["spec.predictor"],
}
RUNTIME = {
    "apiVersion": "serving.kserve.io/v1alpha1",
    "kind": "ClusterServingRuntime",
    "metadata": {"name": "sklearn"},
    "spec": {"containers": [{"name": "kserve-container", "image": support.IMAGE, "args": ["--model_name={{.Name}}"]}]},
}


def model_image(name):
    return "registry.example/iris@" + builder.sha(name)


def service(**model):
    good = {"modelFormat": {"name": "sklearn"}, "storageUri": "oci://" + model_image("r1"), "args": ["--workers=2"]}
    spec = {"predictor": {"minReplicas": 2, "model": good | model}}
    return {"apiVersion": API, "kind": "InferenceService", "metadata": {"name": "iris"}, "spec": spec}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_service_and_its_runtime_become_one_admitted_release():
    support.dump("kserve.yaml", service(), RUNTIME)
    support.run("init --from kserve.yaml --preset sandbox")
    support.run("build")
    support.run(f"render --checker-image {builder.CHECKER} --out release.yaml")
    assert support.verdict("release.yaml") == set()
    *others, rendered = files.documents("release.yaml")
    predictor = rendered["spec"]["predictor"]
    (server,) = predictor["containers"]
    assert (predictor["minReplicas"], server["args"]) == (2, ["--model_name=iris", "--workers=2"])
    assert server["env"] == [{"name": "STORAGE_URI", "value": "oci://" + model_image("r1")}]
    server["env"][0]["value"] = "oci://" + model_image("r2")
    support.dump("swapped.yaml", *others, rendered)
    assert "ImageDiffers" in support.verdict("swapped.yaml", status=1)


@pytest.mark.parametrize(
    ("documents", "field"),
    [
        ([service()], "spec.predictor.model.runtime"),
        ([service(storageUri="gs://bucket/iris"), RUNTIME], "spec.predictor.model.storageUri"),
        ([service(args=["{{.Labels.missing}}"]), RUNTIME], "the runtime's args"),
        ([service() | {"spec": service()["spec"] | {"transformer": {}}}, RUNTIME], "transformer"),
        ([service() | {"spec": None}], "spec.predictor"),
    ],
)
def test_what_cannot_be_pinned_is_named(documents, field):
    support.dump("kserve.yaml", *documents)
    assert field in support.run("init --from kserve.yaml", status=2)


def release(name, rollback=None):
    """A Draft whose weights are a model image, with the InferenceService that serves it."""
    draft = builder.Draft(name, rollback, model="iris")
    variables = [{"name": "STORAGE_URI", "value": "oci://" + model_image(name)}]
    server = {"name": "kserve-container", "image": draft.image, "env": variables}
    served = service() | {"spec": {"predictor": {"minReplicas": 2, "containers": [server]}}}
    served["metadata"]["namespace"] = builder.NAMESPACE
    draft.pod, draft.files = kserve.template(served), {}
    draft.policy.contract["requires"] = []
    draft.nodes["adapter"].fields["content"] = builder.sha(name)
    draft.components = {role: role for role in ("adapter", "calibration", "image")}
    served["spec"]["predictor"]["annotations"] = {"modelseal.dev/bundle": draft.digest}
    return draft, served


def children(stored):
    """The Deployment that KServe's controller makes, and a pod after KServe's webhook has added the model."""
    predictor = copy.deepcopy(stored["spec"]["predictor"])
    (server,) = predictor["containers"]
    uri, labels = server["env"][0]["value"], {"app": "isvc.iris-predictor"}
    server["env"].append({"name": "INFERENCE_SERVICE_NAME", "value": "iris"})
    server["readinessProbe"] = {"tcpSocket": {"port": 8080}}
    metadata = {"labels": labels, "annotations": predictor["annotations"] | {kserve.SOURCE_ANNOTATION: uri}}
    template = {"metadata": metadata, "spec": {"containers": [server]}}
    owner = {"apiVersion": API, "kind": "InferenceService", "name": "iris", "uid": stored["metadata"]["uid"]}
    place = {"name": "iris-predictor", "namespace": builder.NAMESPACE}
    deployment = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": place | {"ownerReferences": [owner | {"controller": True}]},
        "spec": {"selector": {"matchLabels": labels}, "template": template},
    }
    spec = kserve.with_modelcar(copy.deepcopy(template), uri)["spec"]
    return deployment, {"apiVersion": "v1", "kind": "Pod", "metadata": metadata | place, "spec": spec}


def definition():
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": KIND["group"],
        "names": {"kind": KIND["kind"], "plural": KIND["plural"]},
        "scope": "Namespaced",
        "versions": [{"name": "v1beta1", "served": True, "storage": True, "schema": schema}],
    }
    metadata = {"name": "inferenceservices.serving.kserve.io"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": metadata,
        "spec": spec,
    }


def test_it_is_checked_on_apply_its_pods_bind_and_a_rollback_rewrites_it(start_apiserver):
    r6, first = release("r6")
    r7, served = release("r7", r6)
    kinds = {"MODELSEAL_WORKLOAD_KINDS": json.dumps([KIND])}
    with start_apiserver() as server:
        server.apply(definition())
        webhooks.prepare(server)
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": "prod"}}
        server.apply([*r7.policy.manifests(), account, *r7.releases()])
        settings = {"MODELSEAL_NAMESPACE": webhooks.HOME, "MODELSEAL_IMAGE": builder.CHECKER, **kinds}
        settings |= {"MODELSEAL_METRICS_PORT": str(apiserver.free_ports(1)[0]), "MODELSEAL_CERTIFICATES": "nothing"}
        operator = processes.Tethered(
            [pathlib.Path(sys.executable).with_name("modelseal-operator")], env=server.env | settings
        )
        try:
            with webhooks.Webhook(server, **kinds) as webhook:
                webhook.wait_ready()
                server.apply(webhooks.configuration(server, webhook.url, [KIND]))
                story(server, r7, first, served)
        finally:
            operator.kill()
            operator.wait()


def story(server, r7, first, served):
    def refusal(manifest):
        return server.kubectl("apply", "--dry-run=server", "-f", "-", stdin=json.dumps(manifest), check=False).stderr

    swapped = copy.deepcopy(served)
    swapped["spec"]["predictor"]["containers"][0]["env"] = first["spec"]["predictor"]["containers"][0]["env"]
    processes.eventually(lambda: "[ImageDiffers]" in refusal(swapped))
    server.apply(served)
    assert "[ImageDiffers]" in refusal(swapped)

    deployment, pod = children(server.get("inferenceservice", "iris", "prod"))
    server.apply(deployment)
    assert refusal(pod) == ""
    pod["spec"]["containers"][1]["image"] = model_image("r6")
    assert "[ImageDiffers]" in refusal(pod)

    server.apply(builder.withdrawal(r7.content("source")))
    processes.eventually(lambda: server.get("inferenceservice", "iris", "prod")["spec"] == first["spec"])
    assert server.get("deployment", "iris-predictor", "prod")["metadata"]["generation"] == 1
    assert "Commit its approved rollback, r6" in refusal(served)
    assert [refusal(child) for child in children(server.get("inferenceservice", "iris", "prod"))] == ["", ""]
