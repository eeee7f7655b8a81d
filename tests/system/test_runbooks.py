"""Each runbook's commands do what it says."""

import pathlib

import pytest

from harness import apiserver, images, install, processes
from modelseal import files, snapshot
from modelseal.core import codes
from tests import builder
from tests.authoring import support
from tests.chart import accounts
from tests.system import disruption, manual, serving


def runbook(heading, server, folder):
    return manual.Reader("runbooks.md", heading, folder, server.env)


@pytest.fixture
def site(system, namespace):
    return serving.Site(system.cluster, system.image, namespace)


@pytest.fixture
def signed(system, namespace, tmp_path, monkeypatch):
    """A team's folder, whose r2 serves with r1 as its rollback. Both are approved with a key that no other test has."""
    monkeypatch.chdir(tmp_path)
    cluster = system.cluster
    support.run(f"init --workload {write_workload(cluster, 'r1')} --in-image server --preset sandbox -n {namespace}")
    policy = pathlib.Path("policy.yaml")
    terms = policy.read_text().replace("quorum: 0", "quorum: 1").replace("recovery: None", "recovery: Required")
    policy.write_text(terms)
    support.run("keygen ana --role release-approver")
    plan = files.documents("modelseal.yaml")[0]
    for fields, terms in (({"name": "r1"}, "--stop-plan"), ({"name": "r2", "rollback": "r1"}, "")):
        write_workload(cluster, fields["name"])
        support.dump("modelseal.yaml", plan | fields)
        support.run("build")
        support.run(f"approve --key ana.key {terms}")
    support.run(f"render --out release.yaml --checker-image {system.image}")
    cluster.kubectl("apply", "--filename=policy.yaml", "--filename=release.yaml")
    serving.eventually(lambda: cluster.get("modelrelease", "r2", namespace)["status"]["phase"] == "Promoted")
    return tmp_path


def write_workload(cluster, version):
    container = {"name": "server", "image": cluster.busybox, "env": [{"name": "VERSION", "value": version}]}
    template = {"metadata": {"labels": {"app": "triage"}}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": {"app": "triage"}}, "template": template}
    support.dump(
        "deployment.yaml", {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "triage"}, "spec": spec}
    )
    return "deployment.yaml"


def assert_r2_scales_up(cluster, namespace):
    cluster.kubectl("scale", "deployment/triage", "--replicas=2", f"--namespace={namespace}")
    serving.eventually(lambda: cluster.get("deployment", "triage", namespace)["status"]["readyReplicas"] == 2)
    assert not cluster.items("modelrollbacks", namespace)


def test_withdrawing_a_dataset_rolls_back_and_records_the_exposure(site, tmp_path):
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    r7.nodes["source"].name = f"{site.namespace}-inbox"
    site.deploy(r7)
    site.await_promoted(r7)
    reader = runbook("Withdraw a dataset", site.cluster, tmp_path)
    reader.stand_in("DATASET=", DATASET=r7.nodes["source"].name, REASON="consent ended")
    assert "rolls back to r6" in reader.run()
    reader.finish()
    assert not site.pods(r7)
    site.await_answers(r6)
    assert r7.digest in (tmp_path / "exposure.csv").read_text()


def test_rotating_a_key_stops_nothing_and_retires_the_old_one(system, namespace, signed):
    reader = runbook("Rotate a key", system.cluster, signed)
    reader.stand_in("NAME=", NAME="ana", ROLE="release-approver", NAMESPACE=namespace)
    reader.run()
    *others, trust = files.documents("policy.yaml")
    del trust["spec"]["identities"][0]["keys"][0]
    support.dump("policy.yaml", *others, trust)
    assert "r2" in reader.run()
    reader.finish()
    assert_r2_scales_up(system.cluster, namespace)
    assert codes.Code.SIGNER_UNTRUSTED in support.verdict("release.yaml", status=1)


def test_revoking_a_key_after_signing_again_stops_nothing(system, namespace, signed):
    reader = runbook("Revoke a key", system.cluster, signed)
    reader.stand_in("NAME=", NAME="ana", ROLE="release-approver", RELEASES="r1 r2", NAMESPACE=namespace)
    assert "(r2) stops" in reader.run()
    reader.run()
    assert "No running workload changes" in reader.run()
    reader.finish()
    assert_r2_scales_up(system.cluster, namespace)


def test_the_webhook_is_switched_off_and_on_and_what_got_in_is_found(system, site):
    cluster, reader = system.cluster, runbook("The webhook is down", system.cluster, images.REPOSITORY)
    cluster.kubectl("scale", "deployment/modelseal-webhook", "--replicas=0", f"--namespace={system.home}")
    try:
        serving.eventually(lambda: not disruption.server_pods(system, "webhook"))
        serving.eventually(lambda: "failed calling webhook" in disruption.try_stray_pod(site).stderr)
        reader.run_until("helm upgrade")
        serving.eventually(lambda: cluster.apply(disruption.stray_pod(site)))
        reader.run()
        cluster.kubectl("wait", "pod/stray", "--for=condition=Ready", f"--namespace={site.namespace}")
        assert f"Pod {site.namespace}/stray refused" in reader.run()
        cluster.kubectl("delete", "pod/stray", f"--namespace={site.namespace}")
        serving.eventually(lambda: disruption.enforces(site))
    finally:
        install.install(cluster, system.image)
    assert not reader.blocks


def test_a_restore_into_an_empty_cluster_keeps_withdrawals_promotions_and_the_ledger(
    system, site, start_apiserver, tmp_path
):
    r7, other = site.draft("r7", rollback=site.draft("r6")), site.draft("other", model="other")
    site.deploy(r7)
    site.cluster.apply(other.releases())
    site.await_promoted(r7)
    site.withdraw(other)
    # From here on, only its promotion speaks for r7.
    site.cluster.kubectl("delete", "modelrelease", "r6", "r7", f"--namespace={site.namespace}")
    reader = runbook("Restore from backup", site.cluster, images.REPOSITORY)
    reader.stand_in("BACKUP=", BACKUP=str(tmp_path / "backup"))
    serving.eventually(lambda: site.namespace in audit(site.cluster, "serving"))
    reader.run()

    with start_apiserver() as empty:
        # Stricter than the page: a backup tool may restore with the policies in place.
        policies = install.template(None, "--show-only=templates/admission-policies.yaml")
        empty.kubectl("apply", "--server-side", "--field-manager=helm", "--filename=-", stdin=policies)
        reader.env |= {name: empty.env[name] for name in ("KUBECONFIG", "KUBECACHEDIR")}
        reader.run_until("modelseal audit verify")
        # No pod runs here, so the operator is a process of ours, with the chart's account.
        settings = {
            "KUBECONFIG": accounts.kubeconfig(empty, system.home, "modelseal-operator", tmp_path),
            "MODELSEAL_NAMESPACE": system.home,
            "MODELSEAL_IMAGE": system.image,
            "MODELSEAL_METRICS_PORT": apiserver.free_ports(1)[0],
        }
        before = audit(empty, "verify")
        operator = processes.Daemon(
            ["env", *(f"{name}={value}" for name, value in settings.items()), "modelseal-operator"],
            tmp_path / "operator.log",
        )
        operator.start()
        try:
            operator.wait_until(lambda: audit(empty, "verify") != before)
            # Status is not restored, so this shows that the operator has been through the namespace.
            operator.wait_until(lambda: empty.get("modelrelease", "other", site.namespace)["status"])
            assert reader.run().count("Key: ") == before.count("Key: ")
        finally:
            operator.kill()
        judge = snapshot.from_cluster(str(empty.kubeconfig), None).verifier
        kept, withdrawn = (judge.standing(site.namespace, each.digest, builder.NOW) for each in (r7, other))
        assert kept.promoted and kept.admitted
        assert {finding.code for finding in withdrawn.findings} == {codes.Code.WITHDRAWN}
        assert "admitted" in audit(empty, f"replay r7 -n {site.namespace}")
    assert not reader.blocks


def audit(server, arguments):
    return support.run(f"audit {arguments} --kubeconfig {server.kubeconfig}")
