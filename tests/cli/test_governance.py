"""status, scan, impact, diff, withdraw and judge, on manifests."""

import asyncio
import json

import pytest

from modelseal import files
from modelseal.cli import waiting
from modelseal.core import claims
from tests import builder
from tests.builder import DAY, NOW


@pytest.fixture
def fleet(tmp_path, save):
    """A folder with r7 deployed. Whatever is saved later joins it."""
    save(*builder.everything(builder.good()))
    return tmp_path


@pytest.fixture
def judge(modelseal, save, fleet, tmp_path_factory):
    """Signs a judgement as a user would, applies it to the folder, and returns its name."""

    def run(signer, *args):
        key = tmp_path_factory.mktemp("keys") / "signer.key"
        key.write_bytes(builder.key(signer).pem(None))
        result = modelseal("judge", *args, "--key", key, "-f", fleet)
        assert result.exit_code == 0, result.stderr
        (manifest,) = files.parse_documents(result.stdout, "output")
        save(manifest)
        return manifest["metadata"]["name"]

    return run


@pytest.fixture
def verdict(modelseal, fleet):
    def codes(kind="Deployment"):
        results = json.loads(modelseal("verify", fleet, "-o", "json").stdout)["results"]
        return {f["code"] for each in results if each["object"].startswith(kind) for f in each["findings"]}

    return codes


def test_status_shows_gates_phases_and_what_serves(modelseal, fleet):
    (space,) = json.loads(modelseal("status", "-f", fleet, "-o", "json").stdout)["namespaces"]
    r7 = space["releases"][1]
    assert (r7["phase"], r7["rollback"], r7["serving"]) == ("Evaluated", "r6", ["Deployment prod/triage"])
    assert set(r7["gates"].values()) == {"holds"}
    assert "deadlineSeconds: 600" in modelseal("status", "-f", fleet, "-n", "prod").stdout
    detail = modelseal("status", "r7", "-f", fleet).stdout
    assert all(part in detail for part in ("Permitted uses: triage", "Coverage:", "valid", "unknown"))
    assert modelseal("status", "r9", "-f", fleet).exit_code == 2


def test_status_check_fails_when_a_serving_release_is_refused(modelseal, fleet):
    assert modelseal("status", "--check", "-f", fleet).exit_code == 0
    assert modelseal("status", "--check", "-f", fleet, "-n", "prdo").exit_code == 2
    late = modelseal("status", "--check", "-f", fleet, "--at", (NOW + 100 * DAY).isoformat())
    assert (late.exit_code, "[ApprovalExpired]" in late.stdout) == (1, True)


def test_status_check_fails_on_an_overdue_obligation_until_it_is_delivered(modelseal, save, fleet, judge):
    duty = {"name": "summary", "due": (NOW - DAY).isoformat(), "deliverable": "a summary", "source": "the licence"}
    path = save(*builder.Policy("duties", "other", obligations=[duty]).manifests())
    overdue = modelseal("status", "--check", "-f", fleet)
    assert (overdue.exit_code, "summary: Overdue" in overdue.stdout, "not checked" in overdue.stdout) == (1, True, True)
    judge("governance", "deliver", "summary", path, "--contract", "duties")
    assert modelseal("status", "--check", "-f", fleet).exit_code == 0


def test_scan_lists_a_pod_that_predates_the_opt_in_and_can_try_a_contract(modelseal, save, fleet):
    def pod(name, namespace, phase):
        spec = {"containers": [{"name": "a", "image": "vllm:latest"}]}
        metadata = {"name": name, "namespace": namespace}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": phase}}

    save(pod("done", "prod", "Succeeded"), pod("outside", "lab", "Running"))
    assert modelseal("scan", "-f", fleet).exit_code == 0
    assert "Pod lab/outside refused" in modelseal("scan", "-f", fleet, "-n", "lab", "--contract", "standard").stdout
    save(pod("old", "prod", "Running"))
    result = modelseal("scan", "-f", fleet)
    assert (result.exit_code, "Pod prod/old refused" in result.stdout, "1 of 2" in result.stdout) == (1, True, True)


def test_impact_lists_records_releases_and_workloads_with_paths(modelseal, fleet):
    report = json.loads(modelseal("impact", "prepared-r7", "-f", fleet, "-o", "json").stdout)
    (workload,) = report["workloads"]
    assert workload["path"] == ["r7", "head-r7", "train-r7", "prepared-r7"]
    assert workload["actions"] == ["Retrain", "Withdraw", "Review"]
    assert [each["name"] for each in report["descendants"]] == ["train-r7", "head-r7", "r7"]
    assert {each["name"] for each in report["ancestors"]} == {"prepare-r7", "source-r7", "shared-source"}


def test_a_subject_can_be_a_name_a_digests_start_some_bytes_a_key_or_a_claim(modelseal, fleet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    releases = [each for _, each in files.manifests([fleet]) if each["kind"] == "ModelRelease"]
    (folder / "data").write_text("source-r7")
    (folder / "ana.pub").write_text(builder.key("ana").public.pem)
    (folder / "ana.key").write_bytes(builder.key("ana").pem(None))
    (folder / "claim").write_text(releases[1]["spec"]["claims"][-1])

    def reached(subject):
        result = modelseal("impact", subject, "-f", fleet, "-o", "json")
        return (
            [each["name"] for each in json.loads(result.stdout)["releases"]] if not result.exit_code else result.stderr
        )

    for subject in ("r7", "source-r7", builder.sha("source-r7")[:19], folder / "data", folder / "claim"):
        assert reached(subject) == ["r7"]
    assert reached(folder / "ana.pub") == ["r6", "r7"]
    assert "evaluation" not in modelseal("impact", folder / "ana.pub", "-f", fleet).stdout
    assert "private key" in reached(folder / "ana.key")
    assert "nothing is known" in reached("source-r9")


def test_diff_shows_what_changed_and_which_claims_no_longer_bind(modelseal, save, fleet):
    by_name = json.loads(modelseal("diff", "r6", "r7", "-f", fleet, "-o", "json").stdout)
    changed = {each["name"] for each in by_name["changes"] if each["part"] == "component"}
    assert changed == {"adapter", "calibration", "image", "tokenizer"}
    assert [each["type"] for each in by_name["unbound"]] == ["approval", "build", "build", "data-use", "evaluation"]
    draft = builder.good()
    by_file = modelseal("diff", save(draft.rollback.release()), save(*draft.releases()), "-o", "json")
    assert json.loads(by_file.stdout)["changes"] == by_name["changes"]


@pytest.mark.parametrize(
    ("subject", "effect"),
    [
        ("source-r7", "(r7) rolls back to r6"),
        ("shared-source", "(r7) stops: its rollback, r6, is reached too"),
        ("source-r6", "(r7) loses its rollback"),
    ],
)
def test_withdraw_first_shows_what_would_happen(modelseal, fleet, subject, effect):
    assert effect in modelseal("withdraw", subject, "--reason", "consent", "--dry-run", "-f", fleet).stdout


def test_withdraw_foresees_that_what_another_controller_owns_stops(modelseal, save):
    draft = builder.good()
    owned = draft.deployment()
    owned["metadata"]["ownerReferences"] = [{"kind": "Model", "name": "triage", "controller": True}]
    path = save(*draft.policy.manifests(), *draft.releases(), owned)
    result = modelseal("withdraw", "source-r7", "--reason", "consent", "--dry-run", "-f", path)
    assert "stops: it is controlled by Model/triage" in result.stdout


def test_a_withdrawal_can_be_scheduled_written_for_git_and_reinstated(modelseal, fleet, judge, verdict):
    out, later = fleet / "withdrawal.yaml", (NOW + DAY).isoformat()
    modelseal("withdraw", "source-r7", "--reason", "consent", "--at", later, "--out", out, "-f", fleet)
    assert (verdict(), modelseal("verify", fleet, "--at", later).exit_code) == (set(), 1)
    other = modelseal("withdraw", "source-r6", "--reason", "consent", "--out", out, "-f", fleet)
    assert (other.exit_code, "is not overwritten" in other.stderr) == (2, True)
    judge("governance", "reinstate", files.documents(out)[0]["metadata"]["name"], "--reason", "restored")
    assert modelseal("verify", fleet, "--at", later).exit_code == 0


def test_a_rejection_is_superseded_and_a_retirement_is_not(judge, verdict):
    rejection = judge("ben", "reject", "r7", "--reason", "biased")
    assert verdict() == {"Rejected"}
    judge("ana", "supersede", rejection, "--reason", "the test was wrong")
    assert verdict() == set()
    judge("ana", "retire", "r7", "--reason", "end of life")
    assert verdict() == {"Retired"}


def test_a_conflict_is_waived_and_then_resolved(modelseal, fleet, judge, verdict):
    dispute = judge(
        "governance", "conflict", "source-r7", "--field", "licence", "--value", "MIT", "a", "--value", "GPL", "b"
    )
    assert verdict() == {"InConflict"}
    terms = ("-n", "prod", "--control", "watched", "--until", (NOW + DAY).isoformat(), "--reason", "quarter end")
    judge("on-call", "exception", "r7", "--code", "InConflict", *terms)
    assert "Waived by on-call" in modelseal("verify", fleet).stdout
    assert verdict() == set()
    judge("governance", "resolve", dispute, "--value", "MIT", "--reason", "confirmed")
    assert "InConflict" not in modelseal("verify", fleet).stdout
    refused = modelseal("judge", "exception", "r7", "--code", "Withdrawn", *terms, "--unsigned", fleet / "x")
    assert (refused.exit_code, "no exception can waive" in refused.stderr) == (2, True)


def test_a_corrected_licence_is_decided_again(judge, verdict):
    judge("data-office", "declare", "source-r7", "--licence", "CC-BY-SA-4.0")
    assert verdict() == {"DecisionReopened"}
    judge("data-office", "renew", "source-r7", "--use", builder.USE)
    assert verdict() == set()
    judge("data-office", "renew", "source-r7", "--use", builder.USE, "--deny")
    assert verdict() == {"UseDenied"}


def test_a_hold_refuses_a_tombstone(judge, verdict):
    judge(
        "governance", "tombstone", "source-r7", "--erased", "rows", "--authority", "DPO", "--unreplayable", "training"
    )
    assert verdict("Judgement") == set()
    judge("governance", "hold", "source-r7", "--reason", "litigation")
    assert (verdict("Judgement"), verdict()) == ({"LegalHold"}, set())


def test_a_claim_signed_elsewhere_is_wrapped(modelseal, fleet, verdict):
    body = claims.Rejection(NOW, "biased")
    claim = builder.sign("ben", builder.good().digest, body)
    assert "is empty" in modelseal("judge", "wrap", "-", stdin="").stderr
    (fleet / "rejection.yaml").write_text(modelseal("judge", "wrap", "-", stdin=claim).stdout)
    assert verdict() == {"Rejected"}


def test_status_still_lists_a_serving_release_that_was_pruned(modelseal, save):
    draft = builder.Draft()
    manifests = [*draft.policy.manifests(), draft.retention(), draft.deployment()]
    serving = modelseal("status", "r7", "--check", "-f", save(*manifests))
    assert (serving.exit_code, "Promoted" in serving.stdout) == (0, True)
    ended = modelseal("status", "--check", "-f", save(*manifests, builder.withdrawal(draft.digest)))
    assert (ended.exit_code, "[Withdrawn]" in ended.stdout) == (1, True)


def test_a_judgement_by_the_wrong_signer_is_said_not_to_count(modelseal, fleet, tmp_path_factory):
    key = tmp_path_factory.mktemp("keys") / "signer.key"
    key.write_bytes(builder.key("stranger").pem(None))
    result = modelseal("judge", "reject", "r7", "--reason", "biased", "--key", key, "-f", fleet)
    assert (result.exit_code, "[SignerUntrusted]" in result.stderr) == (1, True)


def test_waiting_shows_the_cause_once_and_says_when_it_gives_up(capsys):
    def record(step):
        status = {"conditions": [{"reason": "RollingBack", "message": f"r7 ended: B is withdrawn. {step}"}]}
        return {"metadata": {"namespace": "prod"}, "spec": {"kind": "Deployment", "name": "triage"}, "status": status}

    async def look():
        return False, [*waiting.progress(record("Rolling back to r6")), *waiting.progress(record("1 pod runs"))]

    assert not asyncio.run(waiting.poll(look, 0))
    assert capsys.readouterr().err.splitlines() == [
        "r7 ended: B is withdrawn",
        "prod Deployment/triage: RollingBack: Rolling back to r6",
        "prod Deployment/triage: RollingBack: 1 pod runs",
        "Gave up waiting after 0 s. See: kubectl get modelrollbacks -A -o wide",
    ]
