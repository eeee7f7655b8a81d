import base64
import json

import model_signing
import pytest

from modelseal.core import codes, keyring
from tests import builder
from tests.interop import support
from tests.signing import authority

Code = codes.Code
ISSUER, SUBJECT = "https://issuer.invalid", "builder@example.com"
SIGSTORE = authority.Authority()
BUNDLE = support.signed(support.provenance())
DSSE = json.dumps(json.loads(BUNDLE)["dsseEnvelope"])
COSIGN2 = json.dumps({"base64Signature": base64.b64encode(DSSE.encode()).decode()})


@pytest.fixture
def key(tmp_path):
    return support.save(tmp_path, "trainer.pub", builder.key("trainer").public.pem)


def statuses(report):
    return [result["signature"]["status"] for result in report["results"]]


@pytest.mark.parametrize(
    ("text", "originals"),
    [
        (json.dumps(json.loads(BUNDLE), indent=3), None),
        (f"{BUNDLE}\r\n\r\n{DSSE}\r\n{COSIGN2}\r\n", [BUNDLE, DSSE, COSIGN2]),
        (f"[{DSSE}, {BUNDLE}]", [DSSE, BUNDLE]),
    ],
    ids=["indented", "JSON Lines", "array"],
)
def test_every_envelope_verifies_and_is_kept_byte_for_byte(tmp_path, key, text, originals):
    report = support.report(support.save(tmp_path, "signed", text), "--public-key", key)
    assert set(statuses(report)) == {"verified"}
    assert [claim for result in report["results"] for claim in result["claims"]] == (originals or [text])


def test_with_no_key_a_signature_is_plainly_unchecked(tmp_path):
    path = support.save(tmp_path, "signed", BUNDLE)
    assert statuses(support.report(path)) == ["unchecked"]
    assert "NOT CHECKED" in support.run("import", path).output


def altered():
    bundle = json.loads(BUNDLE)
    bundle["dsseEnvelope"]["payload"] = base64.b64encode(json.dumps(support.release()).encode()).decode()
    return bundle


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (support.signed(support.provenance(), "stranger"), "none of the trusted keys"),
        (altered(), "changed after it was signed"),
        (support.provenance(), "not signed"),
        (support.signed(support.model_signature() | {"subject": support.release()["subject"]}), "root digest"),
    ],
    ids=["another key", "altered", "stripped", "wrong root"],
)
def test_nothing_is_taken_from_what_fails_its_check(tmp_path, key, document, cause):
    (result,) = support.report(support.save(tmp_path, "signed", document), "--public-key", key, code=1)["results"]
    assert (result["records"], result["claims"]) == ([], [])
    assert cause in result["failures"][0]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"mediaType": json.loads(BUNDLE)["mediaType"], "messageSignature": {}}, "sign-blob"),
        (json.loads(DSSE) | {"signatures": json.loads(DSSE)["signatures"] * 2}, "2 signatures"),
        (support.signed(support.model_signature([("a", "1"), ("a", "2")])), "twice"),
        (json.dumps(support.model_signature()).replace('"files"', '"shards"'), "hashed by shards"),
        (SIGSTORE.trusted_root(), "--trusted-root"),
        ({"rows": []}, "no format that import reads"),
        ("\n", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_imported_is_named_with_its_cause(tmp_path, document, cause):
    result = support.run("import", support.save(tmp_path, "odd", document))
    assert result.exit_code == 2
    assert "odd: " in result.stderr and cause in result.stderr


def test_an_unknown_predicate_gives_no_record():
    result = support.read(support.signed(support.statement("https://example.com/approval", {"decision": "yes"})))
    assert (result.entries, result.counts) == ([], False)
    assert "satisfies nothing" in result.notes[0]


def test_provenance_gives_a_transformation_and_does_not_say_what_trained():
    assert support.edges(support.read(BUNDLE)) == {
        ("model.onnx", "produced-by", "build of model.onnx"),
        ("build of model.onnx", "derived-from", "tickets.csv"),
        ("build of model.onnx", "used-code", "git+https://git.example/triage@refs/heads/main"),
    }


def test_failed_tests_raise_an_alert_and_passed_ones_are_no_evaluation():
    assert "FAILED: bias" in support.read(support.tests("FAILED", failedTests=["bias"])).alerts[0]
    passed = support.read(support.signed(support.tests(), "evaluator"))
    assert (passed.alerts, passed.counts, passed.facts["result"]) == ([], False, "PASSED")


def test_a_bom_inside_an_attestation_is_read():
    result = support.read(support.signed(support.statement("https://cyclonedx.org/bom", support.ml_bom())))
    assert result.entries == support.read(support.ml_bom()).entries


@pytest.mark.parametrize(
    ("signer", "extra", "cause"),
    [
        ("ana", [], "does not hold the role builder"),
        ("trainer", [builder.withdrawal(builder.key("trainer").public.fingerprint)], "key is withdrawn"),
    ],
)
def test_a_policy_also_asks_whether_the_signer_may_sign_this(tmp_path, signer, extra, cause):
    policy = support.save_manifests(tmp_path, *builder.Policy().manifests(), *extra)
    path = support.save(tmp_path, "signed", support.signed(support.provenance(), signer))
    assert cause in support.report(path, "--policy", policy, code=1)["results"][0]["failures"][0]


def test_the_verifier_says_what_the_contract_still_needs(tmp_path):
    policy = builder.Policy(requires=[{"kind": "tokenizer", "via": "component"}, {"kind": "code"}, {"kind": "recipe"}])
    options = ("--policy", support.save_manifests(tmp_path, *policy.manifests()))
    needs = support.report(support.save(tmp_path, "bom", support.ml_bom()), *options)["needs"]
    wanted = {Code.REQUIREMENT_UNMET, Code.PERMISSION_MISSING, Code.EVALUATION_MISSING, Code.APPROVAL_MISSING}
    assert {need["code"] for need in needs} == wanted
    assert [need["subject"] for need in needs if need["code"] == Code.REQUIREMENT_UNMET] == ["recipe"]
    for document, missing in ((support.provenance(), True), (BUNDLE, False)):
        needs = support.report(support.save(tmp_path, "build", document), *options)["needs"]
        assert {need["code"] for need in needs} & {Code.BUILD_MISSING, Code.BUILD_MISMATCH} == (
            {Code.BUILD_MISSING} if missing else set()
        )


def keyless_policy(subject=SUBJECT):
    policy = builder.Policy()
    policy.trust["trustedRoot"] = SIGSTORE.trusted_root()
    policy.identity("ana").update(keys=[], keyless=[{"issuer": ISSUER, "subject": subject}])
    policy.identity("ana")["grants"].append({"role": "builder"})
    return policy


@pytest.mark.parametrize(("subject", "status"), [(SUBJECT, "verified"), ("other@example.com", "failed")])
def test_a_keyless_identity_is_checked_by_options_or_by_policy(tmp_path, subject, status):
    path = support.save(tmp_path, "signed", SIGSTORE.sign(json.dumps(support.provenance()).encode(), ISSUER, SUBJECT))
    root = support.save(tmp_path, "root", SIGSTORE.trusted_root())
    by_options = ("--trusted-root", root, "--certificate-identity", subject, "--certificate-oidc-issuer", ISSUER)
    by_policy = ("--policy", support.save_manifests(tmp_path, *keyless_policy(subject).manifests()))
    for options in (by_options, by_policy):
        assert statuses(support.report(path, *options, code=int(status == "failed"))) == [status]
    assert support.run("import", path, "--trusted-root", root).exit_code == 2


@pytest.mark.parametrize(
    ("subject", "withdrawn", "expected"),
    [
        (SUBJECT, False, None),
        ("other@example.com", False, Code.SIGNER_UNTRUSTED),
        (SUBJECT, True, Code.CLAIM_WITHDRAWN),
    ],
)
def test_a_keyless_approval_goes_through_the_whole_verifier(subject, withdrawn, expected):
    draft = builder.Draft(policy=keyless_policy())
    payload = base64.b64decode(json.loads(draft.claims["approval:ana"])["dsseEnvelope"]["payload"])
    draft.claims["approval:ana"] = SIGSTORE.sign(payload, ISSUER, subject)
    identity = keyring.keyless_digest(keyring.trust.Keyless(issuer=ISSUER, subject=SUBJECT))
    found = builder.codes(draft, *[builder.withdrawal(identity)] * withdrawn)
    assert found == ({expected, Code.APPROVAL_MISSING} if expected else set())


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    for name in ("chat_template.jinja", "config.json", "model.safetensors"):
        (folder / name).write_text(name)
    (tmp_path / "key.pem").write_bytes(builder.key("trainer").pem(None))
    return folder


def sign_model(folder, path):
    signer = model_signing.signing.Config().use_elliptic_key_signer(private_key=folder.parent / "key.pem")
    signer.sign(folder, path)
    return path


def test_a_folder_matches_the_signature_that_model_signing_left_in_it(model, key):
    path = sign_model(model, model / "model.sig")
    (result,) = support.report(path, "--public-key", key, "--model", model)["results"]
    assert (result["signature"]["status"], result["facts"]["modelMatches"]) == ("verified", True)
    (model / "config.json").write_text("changed")
    (result,) = support.report(path, "--public-key", key, "--model", model, code=1)["results"]
    assert "config.json is not the file that was signed" in result["failures"][0]


def test_a_single_file_matches_its_signature(model, key, tmp_path):
    signer = model_signing.signing.Config().use_elliptic_key_signer(private_key=tmp_path / "key.pem")
    signer.sign(model / "model.safetensors", tmp_path / "one.sig")
    report = support.report(tmp_path / "one.sig", "--public-key", key, "--model", model / "model.safetensors")
    assert report["results"][0]["facts"]["modelMatches"]


def test_a_rename_keeps_the_root_digest_and_changes_the_model(model, tmp_path):
    before = sign_model(model, tmp_path / "before.sig")
    (model / "chat_template.jinja").rename(model / "chat_template.jinja.off")
    after = sign_model(model, tmp_path / "after.sig")
    payloads = [json.loads(path.read_text())["dsseEnvelope"]["payload"] for path in (before, after)]
    first, second = (json.loads(base64.b64decode(payload))["subject"] for payload in payloads)
    assert first == second
    assert len({result["facts"]["modelRecord"] for result in support.report(before, after)["results"]}) == 2
    failures = support.report(before, "--model", model, code=1)["results"][0]["failures"]
    assert [failure.split(", ", 1)[1] for failure in failures] == [
        "chat_template.jinja is signed, and missing",
        "chat_template.jinja.off is not in the signed list",
    ]
