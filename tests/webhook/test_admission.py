import copy
import json

import pytest

from benchmarks import fleets
from harness import apiserver, processes, webhooks
from modelseal import limits
from modelseal.api import base
from modelseal.core.binding import podspec
from tests import builder
from tests.webhook import kinds


def refused(result, code):
    return result.returncode != 0 and f"[{code}]" in result.stderr and "(Forbidden)" in result.stderr


def workloads(draft):
    deployment = draft.deployment()
    job = {"template": draft.template()}
    job["template"]["spec"]["restartPolicy"] = "Never"
    specs = {
        **{("apps/v1", kind): deployment["spec"] for kind in ("Deployment", "ReplicaSet")},
        ("apps/v1", "StatefulSet"): deployment["spec"] | {"serviceName": "triage"},
        ("apps/v1", "DaemonSet"): {key: deployment["spec"][key] for key in ("selector", "template")},
        ("v1", "ReplicationController"): {"template": draft.template()},
        ("batch/v1", "Job"): job,
        ("batch/v1", "CronJob"): {"schedule": "@daily", "jobTemplate": {"spec": job}},
    }
    made = [deployment | {"apiVersion": version, "kind": kind, "spec": spec} for (version, kind), spec in specs.items()]
    return [*made, fleets.pod(draft, "bare")]


def test_every_way_to_run_a_pod_is_checked_and_dry_runs_agree(server, draft):
    """kyverno#1480: the CronJob template path was wrong."""
    good = workloads(draft)
    spoiled = json.loads(json.dumps(good).replace('"--models"', '"--other"'))
    for flags in (["--dry-run=server"], []):
        assert server.apply(spoiled, *flags, check=False).stderr.count("[FieldDiffers]") == len(good)
        server.apply(good, *flags)


def test_a_running_pod_cannot_be_changed_or_entered(server, draft):
    """kyverno#16275: ephemeral containers went unchecked."""
    server.apply(fleets.pod(draft, "p"))
    unbind = json.dumps({"metadata": {"annotations": {base.BUNDLE_ANNOTATION: None}}})
    debug = json.dumps({"spec": {"ephemeralContainers": [{"name": "debug", "image": "busybox"}]}})
    path = f"/api/v1/namespaces/{draft.name}/pods/p/ephemeralcontainers"
    pod = server.get("pod", "p", draft.name)
    pod["spec"] |= json.loads(debug)["spec"]
    result = server.kubectl("replace", "--raw", path, "--filename=-", stdin=json.dumps(pod), check=False)
    assert refused(result, "ContainerUnknown")
    for code, *command in (
        ("BundleNotNamed", "patch", "pod/p", "--subresource=status", "--patch", unbind),
        ("ImageNotPinned", "set", "image", "pod/p", "server=other"),
        ("ExecRefused", "exec", "p", "--", "ls"),
    ):
        assert f"[{code}]" in server.kubectl("-n", draft.name, *command, check=False).stderr


def test_image_volumes_and_forged_annotations_are_refused(webhook, draft):
    """policy-controller#1974 and kyverno#16336. Asked directly: the API server drops image volumes by default."""
    pod = fleets.pod(draft, "p")
    pod["spec"]["volumes"].append({"name": "extra", "image": {"reference": "other"}})
    assert webhook.ask(fleets.review(pod))["auditAnnotations"]["reasons"] == "FieldRefused"
    pod = fleets.pod(draft, "p")
    pod["metadata"]["annotations"] = {"modelseal.dev/verified": "true", "kubernetes.io/config.mirror": "x"}
    assert webhook.ask(fleets.review(pod))["auditAnnotations"]["reasons"] == "BundleNotNamed"


def test_a_pass_ends_with_its_signature_and_a_deployment_from_git_may_wait(server, draft):
    """kyverno#17173 and kustomize-controller#1194."""
    pod, deployment = fleets.pod(draft, "p"), draft.deployment()
    server.apply(pod, "--dry-run=server")
    del draft.claims["approval:ana"]
    server.apply(draft.release())
    processes.eventually(lambda: refused(server.apply(pod, "--dry-run=server", check=False), "ApprovalMissing"))
    assert refused(server.apply(deployment, check=False), "ApprovalMissing")
    deployment["metadata"]["labels"] = {"kustomize.toolkit.fluxcd.io/name": "apps"}
    assert "starts no pod" in server.apply(deployment, "--dry-run=server").stderr
    deployment["spec"]["strategy"] = {"type": "Recreate"}
    assert refused(server.apply(deployment, check=False), "ApprovalMissing")


def test_a_refusal_never_holds_the_words_that_force_a_delete(server, draft):
    server.apply(builder.withdrawal(draft.digest, reason="it is immutable, an immutable field"))
    pod = fleets.pod(draft, "p")
    processes.eventually(lambda: refused(server.apply(pod, "--dry-run=server", check=False), "Withdrawn"))
    assert "immutable" not in server.apply(pod, check=False).stderr


def test_modes_warn_or_stay_silent_and_a_contract_change_names_its_losses(server, draft):
    pod = fleets.pod(draft, "p")
    draft.policy.contract |= {"revision": 2, "mode": "Warn"}
    assert f"{draft.name}/{draft.name} would stop passing" in server.apply(draft.policy.manifests()).stderr
    processes.eventually(lambda: "would be refused" in server.apply(pod, "--dry-run=server").stderr)
    draft.policy.contract["mode"] = "Audit"
    server.apply(draft.policy.manifests())
    processes.eventually(lambda: not server.apply(pod, "--dry-run=server").stderr)


def test_names_keep_their_meaning(server, draft):
    lying = draft.config_maps()[0] | {"data": {"calibration.json": "other"}}
    lying["metadata"]["namespace"] = "default"
    assert refused(server.apply(lying, check=False), "ConfigMismatch")
    release = draft.release()
    release["spec"]["bundle"] = builder.sha("other")
    assert refused(server.apply(release, check=False), "NameReused")


def test_the_way_out_is_open_with_the_webhook_down(server, webhook, draft):
    """policy-controller#38, kyverno#8815 and kyverno#16177."""
    pod, deployment = fleets.pod(draft, "p"), draft.deployment(replicas=3)
    pod["metadata"]["finalizers"] = ["example.com/hold"]
    server.apply([pod, deployment])
    spoiled = copy.deepcopy(deployment)
    spoiled["spec"]["template"]["spec"]["containers"][0]["args"] = ["other"]
    server.apply(webhooks.configuration(server, f"https://127.0.0.1:{apiserver.free_ports(1)[0]}/validate"))
    try:
        processes.eventually(lambda: "failed calling" in server.apply(spoiled, check=False).stderr)
        deployment["spec"]["replicas"] = 1
        deployment["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": {"cpu": "1"}}
        server.apply(deployment)
        for command in (
            "rollout restart deployment/triage",
            "scale deployment/triage --replicas=0",
            'patch pod/p --type=merge --patch={"metadata":{"finalizers":null}}',
            "delete pod/p deployment/triage",
        ):
            server.kubectl("-n", draft.name, *command.split())
        server.apply(builder.withdrawal(draft.digest))
        server.kubectl("run", "own", "--image=modelseal", "-n", webhooks.HOME)
    finally:
        server.apply(webhooks.configuration(server, webhook.url, kinds.VALUES))
        processes.eventually(lambda: "denied the request" in server.apply(spoiled, check=False).stderr)


def test_the_match_conditions_free_what_the_normaliser_frees(server):
    condition = webhooks.configuration(server, "https://127.0.0.1")["webhooks"][1]["matchConditions"][0]["expression"]
    for kind, apart in (
        (podspec.PodSpec, ["containers", "initContainers", "securityContext"]),
        (podspec.Container, ["livenessProbe", "readinessProbe", "startupProbe", "securityContext"]),
    ):
        assert json.dumps([*podspec.fields(kind, podspec.Free), *apart], separators=(",", ":")) in condition


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[" * 100_000,
        b'{"request": {"uid": "\xff"}}',
        b'{"request": {"uid": "u", "kind": {"kind": "Pod"}, "namespace": "x", "object": null}}',
        b'{"request": {"uid": "u", "kind": {"kind": "ConfigMap"}, "object": {"metadata": 1}}}',
        b'{"request": {"uid": "u", "kind": {"kind": "Unheard"}}}',
        b" " * (limits.REVIEW_BYTES + 1),
    ],
    ids=["empty", "deep", "not-utf-8", "no-pod", "no-name", "unknown-kind", "too-large"],
)
def test_a_malformed_review_is_refused_without_a_traceback(webhook, body):
    response = webhook.ask(body)
    assert (response["allowed"], response["status"]["code"]) == (False, 403)
    assert "Traceback" not in webhook.log.read_text()
