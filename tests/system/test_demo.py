import pytest

from examples.triage import demo
from tests.authoring import support


def test_r7_is_promoted_r8_is_refused_and_a_withdrawal_brings_r6_back_whole(system, tmp_path):
    story = demo.Story(tmp_path, system.cluster, "demo")
    story.train(seed=0)
    try:
        story.tell(demo.bake(), tmp_path / "report.html")
    finally:
        system.cluster.kubectl("delete", "namespace", story.namespace, story.hot, "--ignore-not-found", "--wait=false")


@pytest.mark.parametrize("name", support.SAMPLES)
def test_other_projects_deployments_are_admitted_once_pinned(system, namespace, samples, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with support.stand_in(monkeypatch, tmp_path):
        *objects, deployment = support.from_sample(samples, name, f"-n {namespace}", system.image)
    system.cluster.kubectl("apply", "-f", "policy.yaml")
    # One sample brings a kind that only GKE has.
    system.cluster.apply(each for each in objects if each["kind"] != "HealthCheckPolicy")
    # Dry runs pass through admission, and keep the node from pulling these images.
    system.cluster.apply(deployment, "--dry-run=server")
    pod = {"apiVersion": "v1", "kind": "Pod", **deployment["spec"]["template"]}
    pod["metadata"] = pod["metadata"] | {"name": "pinned", "namespace": namespace}
    system.cluster.apply(pod, "--dry-run=server")

    pod["spec"]["containers"][0]["args"] = ["--model", "someone/else"]
    assert "[FieldDiffers]" in system.cluster.apply(pod, "--dry-run=server", check=False).stderr
