"""What a withdrawal does to endpoints, and what keeps it from being reported as done."""

import contextlib
import json
import time

import pytest

from harness import cluster as clusters
from modelseal.core import claims
from tests import builder
from tests.system import crowding, serving

eventually = serving.eventually
BOTH = ("ModelEndpoint/triage", "Deployment/plain")


@pytest.fixture
def site(system, namespace):
    return serving.Site(system.cluster, system.image, namespace)


def uids(pods):
    return {pod["metadata"]["uid"] for pod in pods}


def await_serving(site, name, endpoints):
    def reached():
        listed = site.cluster.items("modelendpoints", site.namespace)
        seen = {each["metadata"]["name"]: each["status"] for each in listed}
        return all((seen[each]["serving"], seen[each]["readyReplicas"]) == (name, 1) for each in endpoints)

    eventually(reached, timeout=280)


@contextlib.contextmanager
def devices(cluster, *names):
    """One unit of each extended resource on the node."""
    node = cluster.items("nodes")[0]["metadata"]["name"]

    def offer(amount):
        patch = {"status": {side: dict.fromkeys(names, amount) for side in ("capacity", "allocatable")}}
        cluster.kubectl("patch", "node", node, "--subresource=status", "--type=merge", f"--patch={json.dumps(patch)}")

    offer("1")
    try:
        yield
    finally:
        offer(None)


def test_with_room_for_one_pod_the_rollback_finishes_and_git_applied_again_changes_nothing(site):
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    endpoint, plain = site.endpoint(r7), r7.deployment("plain")
    gpus = [f"example.com/{site.namespace}-{number}" for number in (1, 2)]
    for workload, gpu in zip((endpoint, plain), gpus, strict=True):
        workload["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": {gpu: "1"}}
    git = [*r7.releases(), endpoint]

    def versions():
        listed = site.cluster.items("modelendpoints,deployments,services,pods", site.namespace)
        return {item["metadata"]["uid"]: (item["metadata"].get("generation"), item["spec"]) for item in listed}

    with devices(site.cluster, *gpus):
        # The ConfigMaps go first, or kubectl would race the operator to create them.
        site.cluster.apply([*r7.config_maps(), *git, plain])
        await_serving(site, "r7", ["triage"])
        eventually(lambda: site.get("deployment", "plain")["status"]["readyReplicas"] == 1)
        site.withdraw(r7)
        assert [site.await_rollback(workload)["target"] for workload in BOTH] == ["r6", "r6"]
        assert all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in site.pods(r7))
        eventually(lambda: len(site.events("MadeRoom")) == 2)
        site.await_answers(r6)

        eventually(lambda: not site.pods(r7) and len(site.cluster.items("deployments", site.namespace)) == 2)
        before = versions()
        # As kubectl applies, and as Flux does.
        for flags in ([], ["--server-side", "--force-conflicts", "--field-manager=kustomize-controller"]):
            site.cluster.apply(git, *flags)
        assert site.condition("modelendpoint", "triage", "Stalled")["reason"] == "RolledBack"
        assert versions() == before

        pods = uids(site.pods(r6))
        endpoint["spec"]["release"] = "r6"
        site.cluster.apply(endpoint)
        eventually(lambda: site.condition("modelendpoint", "triage")["status"] == "True")
        assert "Stalled" not in {each["type"] for each in site.get("modelendpoint")["status"]["conditions"]}
        assert uids(site.pods(r6)) == pods


def test_a_pod_that_answers_with_the_newer_calibration_keeps_the_rollback_from_being_done(site, tmp_path):
    def cache(text):
        (tmp_path / "calibration").write_text(text)
        return site.cluster.put_on_node(tmp_path, f"{site.namespace}-cache")

    # The servers warm up from a cache outside their bundle, which no digest can see.
    command = ["/bin/sh", "-c", f"httpd -p {serving.PORT} -h /www; {clusters.IDLE[2]}"]
    mount = {"name": "files", "mountPath": "/www"}
    spec = {
        "containers": [{"name": "cache", "image": site.cluster.busybox, "command": command, "volumeMounts": [mount]}],
        "volumes": [{"name": "files", "hostPath": {"path": cache("calibration-r7")}}],
    }
    metadata = {"name": f"{site.namespace}-cache", "namespace": "default"}
    # The namespace owns it, so that both go together.
    owner = {"apiVersion": "v1", "kind": "Namespace", "name": site.namespace}
    metadata["ownerReferences"] = [owner | {"uid": site.get("namespace", site.namespace)["metadata"]["uid"]}]
    site.cluster.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    address = eventually(lambda: site.cluster.get("pod", metadata["name"])["status"]["podIP"])

    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    for draft in (r6, r7):
        warm_up = f"until wget -qO /www/answer http://{address}:{serving.PORT}/calibration; do sleep 1; done"
        draft.container["command"][2] = f"{warm_up}; {draft.container['command'][2]}"
        draft.evaluation["probes"] = (claims.Probe(serving.PORT, "/answer", f"calibration-{draft.name}"),)
    site.cluster.apply([*r7.releases(), *r7.config_maps(), site.endpoint(r7), r7.deployment("plain")])
    await_serving(site, "r7", ["triage"])
    eventually(lambda: site.get("deployment", "plain")["status"]["readyReplicas"] == 1)
    site.withdraw(r7)

    def successors():
        """The first wrong pod of each workload is replaced at once."""
        replaced = site.events("PodReplaced")
        pods = [pod for pod in site.pods(r6) if not any(pod["metadata"]["name"] in text for text in replaced)]
        drifted = [pod for pod in pods if any(pod["metadata"]["name"] in text for text in site.events("Drifted"))]
        return drifted if len(replaced) >= len(drifted) == 2 else None

    wrong = eventually(successors)
    assert all(pod["status"]["initContainerStatuses"][0]["state"]["terminated"]["exitCode"] == 0 for pod in wrong)
    time.sleep(2)
    assert uids(wrong) <= uids(pod for pod in site.pods(r6) if "deletionTimestamp" not in pod["metadata"])
    for workload in BOTH:
        record = site.rollbacks()[workload]
        assert record["phase"] == "Progressing"
        assert "answers the probe GET /answer otherwise" in record["conditions"][0]["message"]

    cache("calibration-r6")
    # The operator would do the same once its back-off had passed.
    names = [pod["metadata"]["name"] for pod in wrong]
    site.cluster.kubectl(
        "delete", "pods", *names, f"--namespace={site.namespace}", "--wait=false", "--ignore-not-found"
    )
    for workload in BOTH:
        site.await_rollback(workload)
    assert site.cluster.http(site.cluster.service_ip("triage", site.namespace), 80, "/answer").text == "calibration-r6"


@pytest.fixture
def sites(system, namespace):
    made = [serving.Site(system.cluster, system.image, f"{namespace}-{number}") for number in range(4)]
    yield made
    system.cluster.kubectl("delete", "namespaces", *(site.namespace for site in made), "--wait=false")


def test_one_withdrawal_rolls_back_twenty_endpoints_in_four_namespaces_and_touches_no_other(sites):
    source, reached, bystanders = builder.sha(sites[0].namespace), [f"model-{number}" for number in range(5)], {}
    priors = {site: site.draft("r6") for site in sites}
    for site in sites:
        r7 = site.draft("r7", rollback=priors[site])
        r7.nodes["source"].fields["content"] = source
        site.cluster.apply([*r7.releases(), *(crowding.thrifty(site.endpoint(r7, name)) for name in reached)])
    # One shares the rest of their lineage, and one their rollback too.
    for site, rollback, model in ((sites[0], None, "other"), (sites[1], priors[sites[1]], "triage")):
        bystanders[site] = site.draft("r9", rollback, model)
        site.cluster.apply([bystanders[site].release(), site.endpoint(bystanders[site], "bystander")])
    for site in sites:
        await_serving(site, "r7", reached)
    for site in bystanders:
        await_serving(site, "r9", ["bystander"])

    def untouched():
        ours = "modelseal.dev/endpoint=bystander"
        listed = [each for site in bystanders for each in site.cluster.items("all", site.namespace, ours)]
        return {item["metadata"]["uid"]: (item["metadata"].get("generation"), item["spec"]) for item in listed}

    before = untouched()
    sites[0].cluster.apply(builder.withdrawal(source))
    wanted = {f"ModelEndpoint/{name}": "RolledBack" for name in reached}
    for site in sites:
        eventually(lambda site=site: {key: each["phase"] for key, each in site.rollbacks().items()} == wanted, 280)
        assert all(site.answers(priors[site], name) for name in reached)
    assert untouched() == before
    assert all(site.answers(draft, "bystander") for site, draft in bystanders.items())
