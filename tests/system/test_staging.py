"""Staging is repeated, so a rollback that can no longer start is known before it is needed."""

import json

from harness import processes
from modelseal.core.binding import serving as binding
from tests.system import serving

eventually = serving.eventually
OUTCOME = "modelseal.dev/staging-outcome"


def claim(site, draft):
    """Give the draft its files through a PersistentVolumeClaim, and return the manifests."""
    name, store = f"{site.namespace}-{draft.name}", draft.pod["spec"]["volumes"][1]
    common = {"accessModes": ["ReadOnlyMany"], "storageClassName": ""}
    size = {"storage": "1Mi"}
    owner = {"apiVersion": "v1", "kind": "Namespace", "name": site.namespace}
    owner["uid"] = site.get("namespace", site.namespace)["metadata"]["uid"]
    volume = {
        "metadata": {"name": name, "ownerReferences": [owner]},
        "spec": common | {"capacity": size, "hostPath": store.pop("hostPath")},
    }
    asked = {
        "metadata": {"name": "models", "namespace": site.namespace},
        "spec": common | {"resources": {"requests": size}, "volumeName": name},
    }
    store["persistentVolumeClaim"] = {"claimName": "models"}
    return [
        {"apiVersion": "v1", "kind": "PersistentVolume", **volume},
        {"apiVersion": "v1", "kind": "PersistentVolumeClaim", **asked},
    ]


def crane(*words):
    return processes.run(["crane", *words, "--insecure"])


def test_a_deleted_image_volume_or_file_turns_rollback_ready_false_with_the_cause(system, namespace):
    cluster = system.cluster
    site = serving.Site(cluster, system.image, namespace, rollbackReadiness="Staged")
    priors = {model: site.draft(f"{model}-r6", model=model) for model in ("image", "volume", "file")}
    drafts = {model: site.draft(f"{model}-r7", prior, model) for model, prior in priors.items()}
    crane("copy", f"{cluster.push_registry}/busybox:latest", f"{cluster.push_registry}/{namespace}:latest")
    image = priors["image"].image = cluster.resolve(namespace)
    priors["image"].nodes["image"].fields["content"] = binding.digest_of(image)
    cluster.apply(claim(site, priors["volume"]))
    for model in ("image", "volume"):
        cluster.apply([*drafts[model].releases(), site.endpoint(drafts[model])])
    site.deploy(drafts["file"])
    reporters = {"image": ("modelendpoint", "image"), "volume": ("modelendpoint", "volume")}
    reporters["file"] = ("modelrelease", "file-r7")

    def await_condition(model, status, reason):
        def reached():
            condition = site.condition(*reporters[model], "RollbackReady")
            assert (condition["status"], condition["reason"]) == (status, reason), condition
            return condition["message"]

        return eventually(reached)

    for model in drafts:
        await_condition(model, "True", "Staged")
    eventually(lambda: not cluster.items("pods", namespace, "modelseal.dev/staging"))

    # The node still has the image, but a node that is added tomorrow would not.
    crane("delete", image.replace(cluster.registry, cluster.push_registry, 1))
    site.store(priors["file"], {"tokenizer.json": "tokenizer-of-another-release"})
    for job in cluster.items("jobs", namespace):
        if job["metadata"]["ownerReferences"][0]["name"] != "volume":
            # The interval passes.
            note = json.dumps({"at": "2020-01-01T00:00:00Z"})
            cluster.kubectl(
                "annotate", "--overwrite", "job", job["metadata"]["name"], f"{OUTCOME}={note}", "-n", namespace
            )
    assert f"{namespace}@sha256" in await_condition("image", "False", "StagingFailed")
    assert "tokenizer.json" in await_condition("file", "False", "StagingFailed")

    cluster.kubectl("delete", "persistentvolumeclaim/models", f"--namespace={namespace}")
    assert 'persistentvolumeclaim "models" not found' in await_condition("volume", "False", "StagingFailed")
    assert all(map(site.answers, drafts.values()))
