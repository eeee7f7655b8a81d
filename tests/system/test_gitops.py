"""Flux's order, replayed with kubectl: dry-run the whole commit, then force it in by kind, our own kinds last."""

import copy
import time

from tests.system import disruption, serving

APPLY = ["--server-side", "--force-conflicts", "--field-manager=kustomize-controller"]
OWNER = {"kustomize.toolkit.fluxcd.io/name": "models", "kustomize.toolkit.fluxcd.io/namespace": "flux-system"}


def commit(site, draft):
    """The built-in kinds and the releases, as Flux would label and sort them."""
    objects = copy.deepcopy(site.manifests(draft))
    for each in objects:
        each["metadata"]["labels"] = each["metadata"].get("labels", {}) | OWNER
    built_in = [each for kind in ("ConfigMap", "Service", "Deployment") for each in objects if each["kind"] == kind]
    return built_in, [each for each in objects if each["kind"] == "ModelRelease"]


def test_a_commit_with_a_release_and_its_deployment_converges_and_no_pod_starts_early(system, namespace):
    cluster, site = system.cluster, serving.Site(system.cluster, system.image, namespace)
    serving.eventually(lambda: disruption.enforces(site))
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)

    for draft, before in [(r6, None), (r7, r6)]:
        built_in, releases = commit(site, draft)
        assert "Warning" in cluster.apply([*built_in, *releases], *APPLY, "--dry-run=server").stderr
        cluster.apply(built_in, *APPLY)
        serving.eventually(lambda: "ReplicaSetCreateError" in str(site.get("deployment")["status"]))
        time.sleep(1)
        assert site.pods(draft) == []
        assert before is None or site.answers(before)

        cluster.apply(releases, *APPLY)
        site.await_answers(draft)
        cluster.kubectl("wait", "--for=condition=Ready", f"modelrelease/{draft.name}", f"--namespace={namespace}")

    # The next interval passes with no warning, and finds no drift.
    generation = site.get("deployment")["metadata"]["generation"]
    assert cluster.apply([*built_in, *releases], *APPLY).stderr == ""
    assert site.get("deployment")["metadata"]["generation"] == generation
