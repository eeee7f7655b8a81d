import json
import shutil
from pathlib import Path

import pytest

from harness import processes, tools
from modelseal import errors, files
from modelseal.authoring import editing, metrics
from modelseal.core import claims
from tests import builder
from tests.authoring import support
from tests.authoring.support import run, verdict


@pytest.fixture
def built(standard):
    standard.build()
    return standard


def test_a_key_is_private_and_never_overwritten(sandbox):
    run("keygen ana")
    before = Path("ana.key").read_bytes()
    assert Path("ana.key").stat().st_mode & 0o777 == 0o600
    assert "never overwritten" in run("keygen ana --role builder", 2)
    assert Path("ana.key").read_bytes() == before
    assert "BEGIN" not in Path("policy.yaml").read_text()


def test_git_passes_over_a_new_key():
    processes.run(["git", "init"])
    Path(".gitignore").write_text("*.log")
    for command in ("keygen ana", "keygen ben --out 'keys/ben [1]'"):
        run(command)
    Path("a.log").touch()
    untracked = processes.run(["git", "ls-files", "--others", "--exclude-standard"]).stdout.splitlines()
    assert untracked == [".gitignore", "ana.pub", "keys/.gitignore", "keys/ben [1].pub"]


def test_an_output_replaces_an_earlier_one_but_never_a_key(built):
    for _ in range(2):
        assert "--signing-config" in run("attest build --unsigned build.json")
        run("pins create model --out pins.json")
    assert "is not overwritten" in run("pins create model --out trainer.key", 2)
    assert "is not overwritten" in run("attest build --unsigned trainer.key", 2)


def test_an_encrypted_key_needs_its_password(built):
    run("keygen ci --role builder --encrypt", input="hunter2\nhunter2\n")
    assert "set MODELSEAL_KEY_PASSWORD" in run("attest build --key ci.key", 2)
    assert "password is wrong" in run("attest build --key ci.key", 2, env={"MODELSEAL_KEY_PASSWORD": "hunter3"})
    assert "ci signed" in run("attest build --key ci.key", env={"MODELSEAL_KEY_PASSWORD": "hunter2"})


HEAD = "# mine\n---\napiVersion: modelseal.dev/v1alpha1\nkind: TrustPolicy\nmetadata: {name: ours}\n"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "spec: {}",
        HEAD + "spec:\n    checkerImages: []  # none yet\n",
        HEAD + "spec:\n  identities:\n  - name: ana  # lead\n    grants: [{role: builder}]\n\n  # more to come\n",
        HEAD + "spec:\n  identities: [{name: ben},]\n---\n",
        (HEAD + "spec:\n  identities:\n    -   name: ana\n        keys: []\n").replace("\n", "\r\n"),
        json.dumps(
            {"apiVersion": "modelseal.dev/v1alpha1", "kind": "TrustPolicy", "metadata": {"name": "a"}, "spec": {}}
        ),
    ],
)
def test_a_key_is_added_to_a_policy_in_any_layout_and_its_comments_stay(text):
    files.write_atomic("policy.yaml", text)
    for key in ("old", "new"):
        edited = editing.PolicyFile(Path("policy.yaml"))
        edited.add_key("ana", builder.key(key).public.pem, ["evaluator"])
        edited.save()
    ana = files.documents("policy.yaml")[0]["spec"]["identities"][-1]
    assert ana["keys"] == [builder.key("old").public.pem, builder.key("new").public.pem]
    assert ana["grants"][-1] == {"role": "evaluator"}
    after = files.read_text("policy.yaml")
    assert [line for line in text.splitlines() if "#" in line] == [line for line in after.splitlines() if "#" in line]
    assert "\r" not in text or after.count("\r\n") == after.count("\n")


def test_each_signer_needs_only_the_workspace_the_policy_and_a_key(built, folder, monkeypatch):
    shutil.copytree("releases/triage-r1", "desk/inbox")
    for path in Path("desk").rglob("*.json*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    shutil.rmtree("model")
    monkeypatch.chdir("desk")
    shared = "inbox --policy ../policy.yaml --key"
    run(f"attest build {shared} ../trainer.key")
    run(f"attest data-use {shared} ../office.key")
    run(f"attest evaluation {shared} ../evaluator.key --metrics ../metrics.json")
    assert "triage-r1 passes all six gates" in run(f"approve {shared} ../ana.key --stop-plan")


def test_a_key_that_would_spoil_the_release_signs_nothing(built):
    run("keygen stranger")
    assert "trusts nobody with this key" in run("attest build --key stranger.key", 2)
    assert "ana does not hold the role builder" in run("attest build --key ana.key", 2)
    assert not built.claim_files()


def test_approval_is_refused_while_another_gate_fails(built):
    output = run("approve --stop-plan --key ana.key", 1)
    assert all(code in output for code in ("BuildMissing", "PermissionMissing", "EvaluationMissing"))
    built.attest()
    assert "needs a way back" in run("approve --key ana.key", 2)
    assert "ScopeNotEvaluated" in run("approve --stop-plan --scope children --key ana.key", 1)
    run("keygen trainer --public trainer.pub --role release-approver")
    assert "DutiesNotSeparated" in run("approve --stop-plan --key trainer.key", 1)
    assert not built.claim_files("approval")


def test_a_release_is_approved_and_rendered_with_its_rollback(built):
    built.attest()
    built.plan |= {"name": "triage-r2", "rollback": "triage-r1"}
    files.write_atomic("model/tokenizer.json", "another")
    built.build()
    built.attest()
    assert "RollbackFails" in run("approve --key ana.key", 1)
    run("approve triage-r1 --stop-plan --key ana.key")
    assert "(triage-r1), which differs in tokenizer" in run("approve triage-r2 --key ana.key")
    assert [m["metadata"]["name"] for m in built.render() if m["kind"] == "ModelRelease"] == ["triage-r1", "triage-r2"]
    assert verdict("out.yaml") == set()


def test_a_third_release_is_admitted_with_only_its_own_rollback_beside_it(standard):
    for number in (1, 2, 3):
        standard.plan |= {"name": f"r{number}", "rollback": f"r{number - 1}" if number > 1 else None}
        standard.build()
        standard.attest()
        run("approve --key ana.key" + " --stop-plan" * (number == 1))
    assert [m["metadata"]["name"] for m in standard.render() if m["kind"] == "ModelRelease"] == ["r2", "r3"]
    assert verdict("out.yaml") == set()


def test_a_low_score_is_signed_as_a_fail_and_a_missing_one_is_not_signed(built):
    files.write_atomic("metrics.json", '{"cases": 200, "acuracy": 0.9}')
    assert "does not report accuracy" in run("attest evaluation --metrics metrics.json --key evaluator.key", 2)
    assert not built.claim_files()
    files.write_atomic("metrics.json", '{"accuracy": 0.1}')
    run("attest evaluation --metrics metrics.json --cases 200 --key evaluator.key", 1)
    assert claims.Claim(built.claim_files()[0].read_text()).body.result == "fail"


def test_cosign_signs_every_statement_and_the_release_is_admitted(built, monkeypatch):
    tools.require("cosign")
    monkeypatch.setenv("COSIGN_PASSWORD", "")
    processes.run(["cosign", "signing-config", "create", "--out", "config.json"])
    processes.run(["cosign", "trusted-root", "create", "--out", "root.json"])

    def sign(name, *statements):
        processes.run(["cosign", "generate-key-pair", "--output-key-prefix", f"kms-{name}"])
        run(f"keygen {name} --public kms-{name}.pub --role {support.SIGNERS[name]}")
        offline = ["--signing-config", "config.json", "--trusted-root", "root.json", "--yes"]
        for each in statements:
            bundle = ["--statement", each, "--bundle", f"{each}.sig"]
            processes.run(["cosign", "attest-blob", "--key", f"kms-{name}.key", *offline, *bundle])
        Path("all.jsonl").write_text("\n".join(Path(f"{each}.sig").read_text() for each in statements))
        return run("attach triage-r1 all.jsonl")

    run("attest build --unsigned build.json")
    sign("trainer", "build.json")
    run("attest data-use --unsigned use.json")
    sign("office", "use-1.json", "use-2.json")
    run("attest evaluation --metrics metrics.json --unsigned scores.json")
    sign("evaluator", "scores.json")
    run("approve --stop-plan --unsigned approval.json")
    assert "is not signed" in run("attach approval.json", 2)
    sign("ana", "approval.json")
    built.render()
    assert verdict("out.yaml") == set()


def test_provenance_from_ci_stands_in_for_a_build_claim(built):
    inputs = [claims.Dependency(digest={"sha256": builder.sha(name)[7:]}) for name in ("train.jsonl", "train.py", "hp")]
    body = claims.Build(claims.BuildDefinition("https://ci.example/workflow/v1", {}, tuple(inputs)))
    files.write_atomic("ci.jsonl", builder.sign("ci", builder.sha("model/model.safetensors"), body))
    assert "trusts nobody" in run("attach ci.jsonl", 2)
    files.write_atomic("ci.pub", builder.key("ci").public.pem)
    run("keygen ci --public ci.pub --role builder")
    output = run("attach ci.jsonl")
    assert "attest build" not in output
    assert "does not count" not in output


def test_a_selection_history_names_files_and_is_replayed_before_signing(built):
    tried = [
        {"id": id, "objective": loss, "configuration": {"seed": id}, "sawTestSet": False} for id, loss in ("a1", "b2")
    ]
    history = {"attempted": 2, "objective": "loss", "direction": "minimize", "program": "train.py"}
    history |= {"candidates": [each | {"objective": int(each["objective"])} for each in tried]}
    history |= {"population": {"role": "development", "path": "train.jsonl"}}
    support.dump("history.yaml", history | {"winner": "b"})
    assert "WinnerNotReplayed" in run("attest selection history.yaml --key trainer.key", 1)
    support.dump("history.yaml", history | {"winner": "a"})
    run("attest selection triage-r1 history.yaml --key trainer.key")
    assert claims.Claim(built.claim_files()[0].read_text()).body.program == builder.sha("train.py")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", '{"cases": 200, "metrics": {"f1": 0.91}}'),
        ("m.json", '{"f1": "0.91", "cases": 200.0, "model": "mine"}'),
        ("m.yaml", "\ufeffcases: 200\r\nf1: 9.1e-1\r\n"),
        ("m.csv", "metric,value\nf1,0.91\ncases,200\n"),
        ("m.csv", "f1,0.91\ncases,200\n"),
        ("m.csv", "value,note,metric\n0.91,good,f1\n2.000E+02,,Cases\n"),
        ("m.csv", "f1,cases\n0.91,200\n"),
        ("m.csv", ",f1,cases\n0,0.91,200\n"),
        ("m.csv", "Scores;\n\nMetric;Value\nf1;0,91\ncases;200\n;\n"),
        ("m.csv", "f1,0.91\nTotal,0.91\ncases,200\nAverage,100.455\n"),
        ("m.csv", "fold,f1,cases\nmean,0.91,200\n"),
        ("m.csv", "cases,f1\n200,0.91\nTOTAL,0.91\n"),
    ],
)
def test_metrics_read_alike_however_they_were_saved(name, text):
    files.write_atomic(name, text)
    assert metrics.read(name, ["f1"])[0] == {"cases": 200, "metrics": {"f1": 0.91}}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.json", '{"cases": 200, "f1": NaN}', "f1: is NaN, not a finite number"),
        ("m.yaml", "f1: .nan", "f1: is .nan, not a finite number"),
        ("m.csv", "f1,nan\ncases,2\nece,0", "f1: is nan, not a finite number"),
        ("m.json", '{"f1": "91%"}', "f1: '91%' is not a plain number"),
        ("m.json", '{"f1": true}', "f1: 'True' is not a plain number"),
        ("m.csv", "f1;0,91\ncases;1.200\n", "cases: '1.200' is not a whole number"),
        ("m.csv", "f1,0.1\nf1,0.9\n", "f1 appears twice"),
        ("m.csv", "epoch,f1,loss\n1,0.1,3\n2,0.9,1\n", "should have the two columns"),
        ("m.json", "[0.91]", "should hold one mapping"),
    ],
)
def test_a_metric_that_is_in_doubt_is_named(name, text, message):
    files.write_atomic(name, text)
    with pytest.raises(errors.InputError, match=f"^{name}: {message}"):
        metrics.read(name, ["f1"])


def test_a_summary_row_is_a_metric_only_if_the_rubric_names_it():
    files.write_atomic("m.csv", "metric,value\nf1,0.8\nrecall,0.6\nAverage,0.7\n")
    assert metrics.read("m.csv", ["f1"])[1] == ["the row Average (a summary of the others, not a metric)"]
    assert metrics.read("m.csv", ["Average"]) == ({"metrics": {"f1": 0.8, "recall": 0.6, "Average": 0.7}}, [])
