import pytest

from examples.triage import demo


def test_r7_is_promoted_r8_is_refused_and_a_withdrawal_brings_r6_back_whole(system, tmp_path):
    story = demo.Story(tmp_path, system.cluster, "demo")
    story.train(seed=0)
    try:
        story.tell(demo.bake(), tmp_path / "report.html")
    finally:
        system.cluster.kubectl("delete", "namespace", story.namespace, story.hot, "--ignore-not-found", "--wait=false")


@pytest.mark.apiserver
def test_without_pods_the_api_server_still_refuses_r8_and_a_withdrawn_r7(tmp_path):
    with demo.guarded_apiserver() as server:
        story = demo.Story(tmp_path, server)
        story.train(seed=0)
        story.tell({}, tmp_path / "report.html")
        assert (
            "/r6@" in server.get("deployment", "triage", "triage")["spec"]["template"]["spec"]["containers"][0]["image"]
        )
