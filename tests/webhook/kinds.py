"""Custom workloads, shaped like Argo's Rollout and the LeaderWorkerSet. No controller runs for them."""

GROUP = "workloads.example.com"
PATHS = {
    "Rollout": ["spec.template"],
    "LeaderWorkerSet": ["spec.leaderWorkerTemplate.leaderTemplate", "spec.leaderWorkerTemplate.workerTemplate"],
}
VALUES = [
    {"group": GROUP, "version": "v1", "kind": kind, "plural": f"{kind.lower()}s", "templatePaths": paths}
    for kind, paths in PATHS.items()
]


def definition(value):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{value['plural']}.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {"kind": value["kind"], "plural": value["plural"]},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def workload(kind, namespace, spec):
    return {"apiVersion": f"{GROUP}/v1", "kind": kind, "metadata": {"name": "w", "namespace": namespace}, "spec": spec}
