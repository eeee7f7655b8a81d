from examples.triage import demo


def test_r7_is_promoted_r8_is_refused_and_a_withdrawal_brings_r6_back_whole(system, tmp_path):
    story = demo.Story(tmp_path, system.cluster, "demo")
    story.train(seed=0)
    try:
        story.tell(demo.bake(), tmp_path / "report.html")
    finally:
        system.cluster.kubectl("delete", "namespace", story.namespace, story.hot, "--ignore-not-found", "--wait=false")
