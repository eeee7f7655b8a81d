"""A withdrawal returns a workload to its approved rollback, whole."""

from tests.system import serving


def test_a_deployment_returns_to_its_rollback(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    site.deploy(r7)
    site.await_promoted(r7)
    site.withdraw(r7)
    assert site.await_rollback()["target"] == "r6"
    site.await_answers(r6)
    assert not site.pods(r7)
    refusal = system.cluster.apply(r7.deployment(), check=False)
    assert refusal.returncode
    assert "r6" in refusal.stderr


def test_a_hot_endpoint_cuts_over_and_git_sees_no_drift(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    manifests = [*r7.releases(), site.endpoint(r7, rollbackReadiness="Hot")]
    system.cluster.apply(manifests)
    serving.eventually(lambda: site.get("modelendpoint")["status"]["rollbackReadiness"] == "Hot")
    site.await_answers(r7)
    site.withdraw(r7)
    site.await_rollback("ModelEndpoint/triage")
    assert site.answers(r6)
    system.cluster.apply(manifests)
    assert site.get("modelendpoint")["metadata"]["generation"] == 1
    serving.eventually(lambda: site.condition("modelendpoint", "triage", "Stalled")["reason"] == "RolledBack")


def test_staging_checks_the_rollback_and_leaves_no_pod(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace, rollbackReadiness="Staged")
    r7 = site.draft("r7", rollback=site.draft("r6"))
    site.deploy(r7)
    serving.eventually(lambda: site.get("modelrelease", "r7")["status"]["rollbackReadiness"] == "Staged")
    serving.eventually(lambda: not system.cluster.items("pods", namespace, "modelseal.dev/staging"))
