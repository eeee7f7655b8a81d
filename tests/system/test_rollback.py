"""A release that ends returns its workloads to the approved rollback, whole, or stops them."""

from datetime import UTC, datetime, timedelta

import pytest

from modelseal.core import claims, codes, reasons, restore
from tests import builder
from tests.system import serving

Code = codes.Code
Reason = reasons.Reason


def releases(system, namespace, **terms):
    site = serving.Site(system.cluster, system.image, namespace, **terms)
    r6 = site.draft("r6")
    return site, r6, site.draft("r7", rollback=r6)


def message(status):
    return next(each["message"] for each in status["conditions"] if each["type"] == "Ready")


def ready(pod):
    return any(each["type"] == "Ready" and each["status"] == "True" for each in pod["status"].get("conditions", ()))


def test_a_rollback_restores_config_and_a_sync_cannot_undo_it(system, namespace):
    """argo-rollouts#1297: rollback restored pods but not their ConfigMap.
    argo-cd#9570: auto-sync put back the version just rolled back.
    """
    site, r6, r7 = releases(system, namespace)
    site.deploy(r7)
    site.await_promoted(r7)
    assert site.get("configmap", r6.config_map.name) is None
    site.withdraw(r7)
    assert site.await_rollback()["target"] == "r6"
    site.await_answers(r6)
    assert not [pod for pod in site.pods(r7) if pod["status"]["phase"] == "Running"]

    restored = site.get("deployment")["spec"]
    for flags in ([], ["--server-side", "--force-conflicts", "--field-manager=argocd-controller"]):
        synced = r7.deployment()
        synced["metadata"]["labels"] = {"argocd.argoproj.io/instance": "triage"}
        refusal = system.cluster.apply(synced, *flags, check=False).stderr
        assert Code.WITHDRAWN in refusal
        assert "r6" in refusal
    assert site.get("deployment")["spec"] == restored


def test_every_kind_with_a_template_rolls_back_and_the_others_stop(system, namespace):
    site, r6, r7 = releases(system, namespace)
    rewritable = [
        serving.workload(r7, "StatefulSet", "partitioned", updateStrategy={"rollingUpdate": {"partition": 1}}),
        serving.workload(r7, "StatefulSet", "passive", updateStrategy={"type": "OnDelete"}),
        serving.workload(r7, "DaemonSet", "daemon"),
        serving.workload(r7, "ReplicaSet", "replicas"),
        serving.workload(r7, "CronJob", "nightly", schedule="0 0 1 1 *"),
    ]
    fixed = [serving.workload(r7, "Job", "once"), serving.workload(r7, "Pod", "bare")]
    system.cluster.apply([*r7.releases(), *r7.config_maps(), *rewritable, *fixed])
    system.cluster.kubectl("create", "job", "before", "--from=cronjob/nightly", f"--namespace={namespace}")
    serving.eventually(lambda: sum(map(ready, site.pods(r7))) == 7)
    site.await_promoted(r7)

    site.withdraw(r7)
    for workload in rewritable:
        assert site.await_rollback(restore.slot(workload))["target"] == "r6"
    for workload in fixed:
        assert "cannot be given another template" in message(site.await_rollback(restore.slot(workload), "Stopped"))
    assert not any(map(ready, site.pods(r7)))

    system.cluster.kubectl("create", "job", "after", "--from=cronjob/nightly", f"--namespace={namespace}")
    expected = sorted(workload["metadata"]["name"] for workload in rewritable)
    serving.eventually(lambda: sorted(p["metadata"]["labels"]["app"] for p in site.pods(r6) if ready(p)) == expected)


def test_a_permission_that_ends_while_serving_rolls_back_on_time(system, namespace):
    site, r6, r7 = releases(system, namespace)
    site.deploy(r7)
    site.await_promoted(r7)

    # The term is set only now, so that a slow start cannot use it up.
    now = datetime.now(UTC).replace(microsecond=0)
    end = now + timedelta(seconds=10)
    shorter = claims.DataUse(now, "permitted", (builder.USE,), "CC-BY-4.0", not_after=end)
    system.cluster.apply(
        [
            builder.judgement("data-office", r7.content("source"), shorter),
            builder.judgement("data-office", r7.claim_digest("use:source"), claims.Supersession(now, "a new term")),
        ]
    )
    started = datetime.fromisoformat(site.await_rollback()["startedAt"])
    assert end <= started < end + timedelta(seconds=5)
    site.await_answers(r6)
    site.await_reason(r7, Code.PERMISSION_EXPIRED)
    assert site.events(Reason.PERMISSION_ENDING)


def test_serving_stops_when_the_rollback_shares_the_withdrawn_source(system, namespace):
    site, r6, r7 = releases(system, namespace)
    site.deploy(r7)
    site.await_promoted(r7)
    site.withdraw(r7, "shared")
    why = message(site.await_rollback(phase="Stopped"))
    assert "Serving stops: the rollback r6 fails Authority: shared-source is withdrawn" in why
    assert "shared-source" in site.await_reason(r7, Code.WITHDRAWN)["message"]
    site.await_reason(r7, Code.ROLLBACK_FAILS, "RollbackReady")
    serving.eventually(lambda: not system.cluster.items("pods", namespace))
    serving.eventually(lambda: any(Code.WITHDRAWN in refusal for refusal in site.events("FailedCreate")))
    assert site.get("deployment")["spec"]["replicas"] == 1
    assert site.get("configmap", r6.config_map.name) is None


def test_withdrawn_pods_go_at_the_deadline_despite_a_disruption_budget(system, namespace):
    site, r6, r7 = releases(system, namespace, onWithdrawal={"deadlineSeconds": 5})
    site.store(r6, {"head.json": "head-rX"})
    spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": "triage"}}}
    metadata = {"name": "triage", "namespace": namespace}
    system.cluster.apply({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec})
    site.deploy(r7)
    site.await_promoted(r7)
    site.withdraw(r7)

    serving.eventually(lambda: not site.pods(r7))
    serving.eventually(lambda: "head.json" in message(site.rollbacks()["Deployment/triage"]))
    status = site.rollbacks()["Deployment/triage"]
    assert status["phase"] == "Progressing"
    (deleted,) = [e for e in system.cluster.items("events", namespace) if e["reason"] == Reason.DEADLINE_PASSED]
    waited = datetime.fromisoformat(deleted["firstTimestamp"]) - datetime.fromisoformat(status["startedAt"])
    # Events have whole seconds.
    assert timedelta(seconds=4) < waited < timedelta(seconds=20)


def test_a_withdrawn_pod_makes_room_for_its_replacement(system, namespace):
    """kserve#4618: with no spare GPU, the rollout never finished."""
    site, r6, r7 = releases(system, namespace)
    alone = {"labelSelector": {"matchLabels": {"app": "triage"}}, "topologyKey": "kubernetes.io/hostname"}
    r7.pod["spec"]["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [alone]}}
    site.deploy(r7)
    site.await_promoted(r7)
    site.withdraw(r7)
    site.await_rollback()
    site.await_answers(r6)
    assert site.events(Reason.MADE_ROOM)


@pytest.mark.parametrize("mode", ["Audit", "Warn"])
def test_a_mode_that_does_not_enforce_changes_nothing(system, namespace, mode):
    site, _, r7 = releases(
        system, namespace, mode=mode, rollbackReadiness="Staged", onWithdrawal={"deadlineSeconds": 0}
    )
    site.deploy(r7)
    site.await_answers(r7)
    before = site.uids(r7)
    site.withdraw(r7)
    site.await_reason(r7, Code.WITHDRAWN)
    # The answer to a request shows that the operator has since looked at the workload.
    request = {"kind": "Deployment", "name": "triage", "bundle": r7.digest}
    system.cluster.apply(builder.resource("ModelRollback", "asked", request, namespace))
    assert "not Enforce" in message(site.await_rollback(phase="Refused"))

    assert site.uids(r7) == before
    assert site.answers(r7)
    written = {
        (event["objectRef"]["resource"], event["objectRef"].get("subresource"))
        for event in system.cluster.writes()
        if event["user"]["username"].endswith(":modelseal-operator")
        if event.get("objectRef", {}).get("namespace") == namespace
    }
    assert written == {("events", None), ("modelreleases", "status"), ("modelrollbacks", "status")}


def test_a_hot_endpoint_cuts_over_and_git_sees_no_drift(system, namespace):
    site, r6, r7 = releases(system, namespace)
    manifests = [*r7.releases(), site.endpoint(r7, rollbackReadiness="Hot")]
    system.cluster.apply(manifests)
    serving.eventually(lambda: site.get("modelendpoint")["status"]["rollbackReadiness"] == "Hot")
    site.await_answers(r7)
    site.withdraw(r7)
    site.await_rollback("ModelEndpoint/triage")
    site.await_answers(r6)
    system.cluster.apply(manifests)
    assert site.get("modelendpoint")["metadata"]["generation"] == 1
    serving.eventually(lambda: site.condition("modelendpoint", "triage", "Stalled")["reason"] == "RolledBack")
