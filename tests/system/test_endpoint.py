"""A ModelEndpoint in daily use: its children, its scale, a failed promotion and a rollback on request."""

import pathlib
import sys
import time

import pytest

from harness import processes
from tests.system import serving

eventually = serving.eventually
COMMAND = pathlib.Path(sys.executable).with_name("modelseal")


@pytest.fixture
def site(system, namespace):
    return serving.Site(system.cluster, system.image, namespace)


def status(site):
    return site.get("modelendpoint")["status"]


def reason(site, condition):
    return site.condition("modelendpoint", "triage", condition)["reason"]


def addressed(site):
    """The names of the pods that the Service lists, ready or not."""
    slices = site.cluster.items("endpointslices", site.namespace)
    return {endpoint["targetRef"]["name"] for each in slices for endpoint in each["endpoints"] or ()}


def names(pods):
    return {pod["metadata"]["name"] for pod in pods}


def roll_back(site, *flags):
    argv = [COMMAND, "rollback", "triage", f"--namespace={site.namespace}", *flags]
    return processes.run(argv, env=site.cluster.env, check=False)


def test_a_hot_endpoint_keeps_its_children_as_git_says_and_its_standby_out_of_traffic(site):
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    site.cluster.apply([*r7.releases(), site.endpoint(r7, rollbackReadiness="Hot")])
    eventually(lambda: status(site)["rollbackReadiness"] == "Hot")
    assert site.pods(r6)
    assert addressed(site) == names(site.pods(r7))
    site.await_answers(r7)

    def kubectl(*words):
        return site.cluster.kubectl(*words, f"--namespace={site.namespace}").stdout

    def children():
        listed = [site.get("service"), *site.cluster.items("deployments", site.namespace)]
        return {(item["kind"], item["metadata"]["name"]): item["spec"] for item in listed}

    before = children()
    standby = site.pods(r6)[0]["metadata"]["labels"]["modelseal.dev/serves"]
    kubectl("set", "selector", "service/triage", f"modelseal.dev/endpoint=triage,modelseal.dev/serves={standby}")
    kubectl("scale", "deployments", "--all", "--replicas=2")
    kubectl("delete", "deployments", f"--selector=modelseal.dev/serves={standby}", "--wait=false")
    eventually(lambda: children() == before)

    kubectl("scale", "modelendpoint/triage", "--replicas=2")
    eventually(lambda: status(site)["readyReplicas"] == 2 and reason(site, "Ready") == "Serving")
    scale = kubectl(
        "get", "modelendpoint/triage", "--subresource=scale", "-o=jsonpath={.status.replicas} {.status.selector}"
    )
    replicas, selector = scale.split()
    assert replicas == "2"
    eventually(lambda: names(site.cluster.items("pods", site.namespace, selector)) == addressed(site))
    eventually(lambda: status(site)["rollbackReadiness"] == "Hot" and len(site.pods(r6)) == 2)
    assert addressed(site).isdisjoint(names(site.pods(r6)))


def test_a_candidate_that_never_gets_ready_leaves_the_old_release_serving_until_it_is_rolled_back_on_request(site):
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    r8 = site.draft("r8", rollback=r7)
    r8.container["command"] = ["/bin/sh", "-c", "trap exit TERM; sleep 600 & wait"]
    site.cluster.apply([*r7.releases(), site.endpoint(r7)])
    eventually(lambda: reason(site, "Ready") == "Serving")

    site.cluster.apply([r8.release(), site.endpoint(r8)])
    preview = roll_back(site, "--dry-run")
    assert preview.returncode == 0, preview.stderr
    assert all(role in preview.stdout for role in ("adapter", "tokenizer", "calibration"))
    assert "weights" not in preview.stdout
    eventually(lambda: site.pods(r8)[0]["status"]["phase"] == "Running")
    assert not site.rollbacks()
    eventually(lambda: status(site)["desired"] == "r8")
    assert status(site)["serving"] == "r7"
    assert reason(site, "Reconciling") == "Progressing"
    site.await_answers(r7)

    # That something is missing is no ground for ending the candidate's pods.
    site.cluster.kubectl("delete", "closurecontract", site.namespace)
    eventually(lambda: reason(site, "Stalled"))
    time.sleep(1)
    assert ["deletionTimestamp" in pod["metadata"] for pod in site.pods(r8)] == [False]

    site.cluster.apply([*site.policy.manifests(), site.endpoint(r7)])
    done = roll_back(site, "--wait", "--timeout=100")
    assert done.returncode == 0, done.stderr
    assert "Commit r6" in done.stdout
    assert site.answers(r6)
    assert all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in site.pods(r7))
    eventually(lambda: reason(site, "Stalled") == "RolledBack" and not site.pods(r8))

    refused = roll_back(site)
    assert refused.returncode == 1
    assert "names no other release" in refused.stderr
