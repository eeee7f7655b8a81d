"""What the API server makes of the chart's objects."""

import json

import pytest

from harness import install
from tests import builder


@pytest.mark.parametrize("name", ["modelseal-webhook", "modelseal-operator"])
def test_the_servers_pods_meet_the_restricted_standard_with_a_read_only_root(server, name):
    spec = server.get("deployment", name, install.HOME)["spec"]["template"]["spec"]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": install.HOME}, "spec": spec}
    admitted = json.loads(server.apply(pod, "--dry-run=server", "--output=json").stdout)["spec"]
    assert admitted["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
    assert admitted["priority"] > 0


def test_every_optional_value_makes_objects_that_the_api_server_accepts(server):
    peers = [{"ipBlock": {"cidr": "10.0.0.0/24"}}]
    values = {
        "image": {"repository": "registry.example/modelseal", "tag": "1", "pullSecrets": ["login"]},
        "networkPolicy": {"admissionFrom": peers, "metricsFrom": peers},
        "monitoring": {"dashboard": True, "labels": {"release": "metrics"}},
        "priorityClassName": "system-cluster-critical",
        "nodeSelector": {"pool": "system"},
        "tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}],
        "podAnnotations": {"sidecar.istio.io/inject": "false"},
    }
    flags = ["--server-side", "--force-conflicts", "--dry-run=server", "--output=json"]
    applied = json.loads(server.apply(install.objects(values), *flags).stdout)["items"]
    pods = [each["spec"]["template"]["spec"] for each in applied if each["kind"] == "Deployment"]
    assert [(pod["nodeSelector"], pod["imagePullSecrets"]) for pod in pods] == [
        ({"pool": "system"}, [{"name": "login"}])
    ] * 2


def test_kubectl_shows_a_releases_state_in_columns(server):
    draft = builder.Draft(policy=builder.Policy(namespace="default"))
    server.apply(draft.release())
    assert server.get("modelrelease", draft.name)["status"] == {"observedGeneration": -1}
    verified = {
        "type": "Verified",
        "status": "True",
        "reason": "Verified",
        "lastTransitionTime": "2026-08-30T09:00:00Z",
    }
    status = {"bundle": "4f1c", "phase": "Promoted", "rollbackReadiness": "Staged", "conditions": [verified]}
    patch = json.dumps({"status": status | {"nextExpiry": "2026-11-28T09:00:00Z"}})
    server.kubectl("patch", "modelrelease", draft.name, "--subresource=status", "--type=merge", f"--patch={patch}")
    header, row = server.kubectl("get", "modelrelease", draft.name).stdout.splitlines()
    assert header.split()[:7] == ["NAME", "BUNDLE", "PHASE", "VERIFIED", "ROLLBACK", "NEXT", "EXPIRY"]
    assert row.split()[:6] == [draft.name, "4f1c", "Promoted", "True", "Staged", "2026-11-28T09:00:00Z"]
