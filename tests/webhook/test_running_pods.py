import json

from benchmarks import fleets
from harness import processes
from tests import builder


def test_a_label_is_bound_only_if_the_pod_reads_it(server, draft):
    reading = builder.Draft("reading", policy=draft.policy, model="reading")
    reading.pod["metadata"]["labels"]["tier"] = "gold"
    reading.container["env"].append({"name": "T", "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['tier']"}}})
    server.apply([reading.release(), fleets.pod(reading, "p")])
    label = ("label", "--namespace", draft.name, "pod/p", "--overwrite")
    for change in ("tier=lead", "tier-"):
        assert "[FieldDiffers]" in server.kubectl(*label, change, check=False).stderr
    server.kubectl(*label, "team=blue")


def test_attaching_needs_the_contracts_leave(server, draft):
    server.apply(fleets.pod(draft, "p"))

    def attach():
        path = f"/api/v1/namespaces/{draft.name}/pods/p/attach?stdout=true"
        return server.kubectl("create", "--raw", path, "--filename=-", stdin="", check=False).stderr

    assert "[ExecRefused]" in attach()
    draft.policy.contract["allowExec"] = True
    server.apply(draft.policy.manifests())
    # Past admission, the API server finds that no node runs the pod.
    processes.eventually(lambda: "does not have a host assigned" in attach())


def test_a_pod_can_be_resized_even_once_its_release_is_withdrawn(server, draft):
    server.apply([fleets.pod(draft, "p"), builder.withdrawal(draft.digest)])
    processes.eventually(
        lambda: "[Withdrawn]" in server.apply(fleets.pod(draft, "q"), "--dry-run=server", check=False).stderr
    )
    patch = {"spec": {"containers": [{"name": "server", "resources": {"requests": {"cpu": "200m"}}}]}}
    server.kubectl("patch", "--namespace", draft.name, "pod/p", "--subresource=resize", "--patch", json.dumps(patch))
    assert server.get("pod", "p", draft.name)["spec"]["containers"][0]["resources"] == {"requests": {"cpu": "200m"}}


def test_a_listed_ephemeral_container_is_admitted_unless_it_enters_the_server(server, draft):
    debugger = {"name": "debug", "image": f"tools@{builder.sha('tools')}"}
    draft.policy.contract["sidecars"] = [debugger]
    server.apply([*draft.policy.manifests(), fleets.pod(draft, "p")])

    def add(container):
        path = f"/api/v1/namespaces/{draft.name}/pods/p/ephemeralcontainers"
        pod = server.get("pod", "p", draft.name)
        pod["spec"]["ephemeralContainers"] = [container]
        return server.kubectl("replace", "--raw", path, "--filename=-", stdin=json.dumps(pod), check=False)

    processes.eventually(lambda: "[ExecRefused]" in add(debugger | {"targetContainerName": "server"}).stderr)
    assert add(debugger).returncode == 0


def test_a_rewritten_repository_binds_and_nothing_is_mutated(server, draft):
    """policy-controller#285."""
    pod = fleets.pod(draft, "p")
    for container in (*pod["spec"]["initContainers"], *pod["spec"]["containers"]):
        container["image"] = "mirror.example:5000/cache/name:tag@" + container["image"].partition("@")[2]
    unguarded = pod | {"metadata": pod["metadata"] | {"namespace": "default"}}
    ours, plain = (json.loads(server.apply(each, "--dry-run=server", "-o=json").stdout) for each in (pod, unguarded))
    assert ours["spec"] == plain["spec"]
    assert ours["metadata"]["annotations"].keys() == plain["metadata"]["annotations"].keys()
    assert ours["metadata"]["labels"] == plain["metadata"]["labels"]
