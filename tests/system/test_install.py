"""Switching off, upgrading, uninstalling and installing again. Each test puts the shared install back."""

import time

import pytest

from harness import install
from tests import builder
from tests.system import disruption, serving

KEPT = "modelreleases,withdrawals,retentions,ledgersegments,secrets"


@pytest.fixture
def site(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    serving.eventually(lambda: disruption.enforces(site))
    yield site
    install.install(system.cluster, system.image)
    serving.eventually(lambda: disruption.enforces(site))


def test_one_command_switches_the_webhook_off_until_the_next_upgrade(system, site):
    system.cluster.kubectl("delete", "validatingwebhookconfiguration", "modelseal")
    serving.eventually(lambda: disruption.try_stray_pod(site).returncode == 0)
    time.sleep(3)  # the operator looks every two seconds
    assert disruption.try_stray_pod(site).returncode == 0
    install.install(system.cluster, system.image)
    assert serving.eventually(lambda: disruption.enforces(site))


def test_uninstalling_with_the_operator_down_leaves_no_webhook_and_loses_nothing(system, site):
    """kyverno#9551"""
    cluster, draft = system.cluster, site.draft("r7")
    site.deploy(draft)
    cluster.apply(builder.withdrawal(builder.sha(site.namespace)))
    site.await_promoted(draft)
    cluster.kubectl("scale", "deployment/modelseal-operator", "--replicas=0", f"--namespace={system.home}")
    serving.eventually(lambda: not disruption.server_pods(system, "operator"))

    def stored():
        items = [*cluster.items(KEPT, system.home), *cluster.items("modelreleases", site.namespace)]
        assert not any(item["metadata"].get("finalizers") for item in items)
        return {(item["kind"], item["metadata"]["uid"]) for item in items if item.get("type") != "helm.sh/release.v1"}

    before = stored()
    assert {kind for kind, _ in before} == {"ModelRelease", "Withdrawal", "Retention", "LedgerSegment", "Secret"}
    draining = disruption.server_pods(system, "webhook")
    install.uninstall(cluster)
    assert cluster.items("validatingwebhookconfigurations,validatingadmissionpolicies") == []
    assert disruption.try_stray_pod(site).returncode == 0
    assert site.answers(draft)
    assert stored() == before

    # The promotion outlives the install: a pod starts although its release was pruned meanwhile.
    pruned = site.get("modelrelease", draft.name)["metadata"]["uid"]
    cluster.kubectl("delete", "modelrelease", draft.name, f"--namespace={site.namespace}")
    plain = install.PLAIN.read_text(encoding="utf-8").replace(install.PLACEHOLDER, system.image)
    cluster.kubectl("apply", "--server-side", "--filename=-", stdin=plain)
    try:
        # Until they have drained, the old replicas may still be the ones that answer.
        serving.eventually(lambda: not draining.keys() & disruption.server_pods(system, "webhook"))
        disruption.await_servers(system)
        serving.eventually(lambda: disruption.enforces(site))
        cluster.apply(draft.deployment("again"), "--dry-run=server")
    finally:
        cluster.kubectl("delete", f"--filename={install.PLAIN}")

    serving.eventually(lambda: not disruption.server_pods(system, "webhook"))
    install.install(cluster, system.image)
    serving.eventually(lambda: disruption.enforces(site))
    assert stored() >= before - {("ModelRelease", pruned)}
