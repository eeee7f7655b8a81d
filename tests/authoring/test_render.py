from pathlib import Path

import pytest

from modelseal import files
from tests import builder
from tests.authoring.support import run, verdict

SERVICE = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": "front"},
    "spec": {"selector": {"app": "triage"}, "ports": [{"port": 80, "targetPort": "http"}]},
}


def test_rendering_twice_gives_the_same_bytes_with_the_workload_last(sandbox):
    sandbox.others = [SERVICE]
    sandbox.build()
    assert [m["kind"] for m in sandbox.render()] == ["ModelRelease", "ConfigMap", "Service", "Deployment"]
    sandbox.build()
    assert run("render") == Path("out.yaml").read_text()


def test_render_overwrites_only_what_it_wrote(sandbox):
    sandbox.build()
    sandbox.render()
    assert "is not overwritten" in run("render --out deployment.yaml", 2)
    assert len(files.documents("deployment.yaml")) == 1


def test_with_no_checker_image_anywhere_the_flag_is_named(sandbox):
    sandbox.build()
    assert "Pass --checker-image" in run("render", 2)
    sandbox.render()
    assert files.documents("policy.yaml")[-1]["spec"]["checkerImages"] == [builder.CHECKER]


def test_an_endpoint_takes_over_the_service_and_keeps_only_free_fields(sandbox):
    free = {"ports": [{"name": "http", "containerPort": 8080}], "resources": {"limits": {"memory": "1Gi"}}}
    sandbox.container |= free | {"args": ["serve"]}
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "triage"}
    scaler = {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "spec": {"scaleTargetRef": target}}
    sandbox.others = [SERVICE, scaler | {"metadata": {"name": "triage"}}]
    sandbox.build()
    _, scaler, endpoint = sandbox.render("--endpoint --hot")
    assert endpoint["metadata"]["name"] == scaler["spec"]["scaleTargetRef"]["name"] == "front"
    assert endpoint["spec"]["ports"] == [{"name": "port-80", "port": 80, "targetPort": 8080}]
    assert endpoint["spec"]["template"]["spec"] == {"containers": [{"name": "server", **free}]}
    assert endpoint["spec"]["rollbackReadiness"] == "Hot"
    assert verdict("out.yaml") == set()


def test_a_service_that_would_reach_standby_pods_is_refused(sandbox):
    sandbox.others = [SERVICE | {"spec": SERVICE["spec"] | {"type": "LoadBalancer"}}]
    sandbox.build()
    assert "Service front" in run("render --endpoint", 2)


@pytest.fixture
def large(sandbox):
    shards = {f"shard-{number}": {"digest": builder.sha(str(number))} for number in range(4000)}
    sandbox.plan["datasets"] = shards | {"corpus": {"derivedFrom": list(shards)[:2000]}}
    sandbox.plan["datasets"]["more"] = {"derivedFrom": list(shards)[2000:]}
    sandbox.plan["components"] = {"weights": {"trainedOn": ["corpus", "more"]}}
    return sandbox


def packs(project):
    project.build()
    return {m["metadata"]["name"] for m in project.render() if m["kind"] == "LineagePack"}


def test_a_large_closure_is_split_and_the_next_release_shares_its_packs(large):
    first = packs(large)
    assert len(first) > 4
    assert verdict("out.yaml") == set()
    large.plan["name"] = "triage-r2"
    files.write_atomic("model/model.safetensors", "retrained")
    assert packs(large) == first
    large.plan["datasets"]["new"] = {"digest": builder.sha("new")}
    large.plan["components"]["weights"]["trainedOn"].append("new")
    assert len(packs(large) - first) == 1


def test_a_large_closure_applies_with_plain_kubectl(large, apiserver, request):
    crds = request.config.rootpath / "crds"
    apiserver.kubectl("apply", "--server-side", "--force-conflicts", "-f", crds)
    apiserver.kubectl("wait", "--for=condition=Established", "-f", crds)
    names = packs(large)
    apiserver.kubectl("apply", "-f", "policy.yaml", "-f", "out.yaml")
    assert {pack["metadata"]["name"] for pack in apiserver.items("lineagepacks", "triage")} == names
    apiserver.kubectl("delete", "--wait=false", "-f", "out.yaml", "-f", "policy.yaml")
