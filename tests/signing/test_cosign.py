"""The real cosign, offline, reads what we sign and signs what we read."""

import json
import os
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from harness import tools
from modelseal import errors
from modelseal.core import claims, codec, codes
from modelseal.core.signing import envelopes, keys, statements
from tests import builder

TYPE = "https://example.com/claim/v1"
BLOB = b"a bundle"
PAYLOAD = statements.write([("blob", codec.digest(BLOB))], TYPE, {"decision": "approve"})
SIGN = "--key cosign.key --signing-config config.json --trusted-root root.json --bundle out.json -y"
VERIFY = f"--key key.pub --trusted-root root.json --insecure-ignore-tlog --type {TYPE} --bundle in.json blob"


def cosign(folder, arguments):
    environment = os.environ | {"COSIGN_PASSWORD": "throw-away", "HOME": str(folder)}
    return subprocess.run(["cosign", *arguments.split()], cwd=folder, env=environment, capture_output=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tools.require("cosign")
    folder = tmp_path_factory.mktemp("cosign")
    (folder / "blob").write_bytes(BLOB)
    (folder / "statement.json").write_bytes(PAYLOAD)
    (folder / "predicate.json").write_text('{"decision": "approve"}')
    for step in (
        "generate-key-pair",
        "signing-config create --out config.json",
        "trusted-root create --out root.json",
    ):
        cosign(folder, step).check_returncode()
    return folder


@pytest.mark.parametrize(
    "key",
    [
        ec.generate_private_key(ec.SECP256R1()),
        ec.generate_private_key(ec.SECP384R1()),
        ed25519.Ed25519PrivateKey.generate(),
        rsa.generate_private_key(65537, 2048),
    ],
    ids=["P-256", "P-384", "Ed25519", "RSA"],
)
def test_cosign_verifies_what_we_sign_and_only_with_our_key(folder, key):
    signer = keys.PrivateKey(key)
    (folder / "in.json").write_text(envelopes.seal(PAYLOAD, signer))
    (folder / "key.pub").write_text(signer.public.pem)
    result = cosign(folder, f"verify-blob-attestation {VERIFY}")
    assert result.returncode == 0, result.stderr
    (folder / "key.pub").write_text(keys.generate().public.pem)
    assert cosign(folder, f"verify-blob-attestation {VERIFY}").returncode != 0


@pytest.mark.parametrize("what", ["--statement statement.json", f"--predicate predicate.json --type {TYPE} blob"])
def test_we_verify_what_cosign_attests(folder, what):
    cosign(folder, f"attest-blob {SIGN} {what}").check_returncode()
    envelope = envelopes.parse((folder / "out.json").read_text())
    key = keys.load_public((folder / "cosign.pub").read_text())
    assert envelopes.signed_by(envelope, key)
    assert envelope.key_hint == key.fingerprint
    statement = statements.parse(envelope.payload)
    assert (statement.predicate_type, statement.digests) == (TYPE, (codec.digest(BLOB),))


NOW, DIGEST = builder.NOW, codec.digest(BLOB)
EXAMPLES = [
    claims.Approval(NOW, "triage", "standard", 1, stop_plan=True),
    claims.Build(claims.BuildDefinition(claims.BUILD_TYPE, {"transformation": "train"}), {"builder": {"id": "ci"}}),
    claims.Conflict(NOW, "licence", (claims.Position("MIT", "the card"), claims.Position("GPL-3.0", "the site"))),
    claims.DataUse(NOW, "permitted", ("triage",)),
    claims.Declaration(NOW, "MIT"),
    claims.Deliverable(NOW, "standard", "summary"),
    claims.Evaluation(NOW, "accuracy", "triage", DIGEST, DIGEST, 200, {"f1": 0.9, "loss": None}),
    claims.Hold(NOW, "litigation"),
    claims.Reinstatement(NOW, "withdraw-source", "consent was renewed"),
    claims.Rejection(NOW, "naïve baseline"),
    claims.Resolution(NOW, "MIT", "the author confirmed it"),
    claims.Retirement(NOW, "replaced"),
    claims.Selection(NOW, 1, (claims.Candidate("a", 0.1),), "loss", "minimize", claims.Population("development"), "a"),
    claims.Supersession(NOW, "faulty"),
    claims.Tombstone(NOW, "rows", "an erasure request", ("training",)),
    claims.Waiver(NOW, "TooFewCases", ("prod",), "an outage", ("shadow traffic",), NOW),
]


@pytest.mark.parametrize("kind", claims.BODIES, ids=lambda kind: kind.label)
def test_cosign_verifies_every_type_of_claim(folder, kind):
    (body,) = (example for example in EXAMPLES if type(example) is kind)
    (folder / "in.json").write_text(builder.sign("ana", DIGEST, body))
    (folder / "key.pub").write_text(builder.key("ana").public.pem)
    result = cosign(folder, f"verify-blob-attestation {VERIFY.replace(TYPE, kind.predicate_type())}")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("data", "expected"), [("prepared", set()), ("held-out", {codes.Code.BUILD_MISMATCH})])
def test_another_builders_provenance_gives_the_same_verdict_as_ours(folder, data, expected):
    def draft():
        made = builder.Draft()
        made.policy.identity("trainer")["keys"].append((folder / "cosign.pub").read_text())
        return made

    ours, theirs = draft(), draft()
    inputs = [{"digest": {"sha256": ours.content(node)[7:]}} for node in (data, "weights", "code", "recipe")]
    attested = claims.BuildDefinition(claims.BUILD_TYPE, {}, tuple(claims.Dependency(**item) for item in inputs))
    ours.claims["build:head-r7"] = builder.sign("trainer", ours.content("adapter"), claims.Build(attested))

    runner = {"uri": "pkg:generic/runner", "digest": {"sha512": "0" * 128}}
    definition = {"buildType": "https://ci.example/v1", "resolvedDependencies": [*inputs, runner]}
    predicate = {"buildDefinition": definition | {"externalParameters": {}}, "runDetails": {"builder": {"id": "ci"}}}
    (folder / "provenance.json").write_text(json.dumps(predicate))
    (folder / "head.json").write_text(theirs.files["head.json"][1])
    cosign(
        folder, f"attest-blob {SIGN} --type slsaprovenance1 --predicate provenance.json head.json"
    ).check_returncode()
    theirs.claims["build:head-r7"] = (folder / "out.json").read_text()
    assert builder.codes(theirs) == builder.codes(ours) == expected


def test_a_blob_signature_is_explained(folder):
    cosign(folder, f"sign-blob {SIGN} blob").check_returncode()
    with pytest.raises(errors.InputError, match="cosign attest-blob"):
        envelopes.parse((folder / "out.json").read_text())


def test_a_key_in_cosigns_format_is_explained(folder):
    with pytest.raises(errors.InputError, match="cosign's own format"):
        keys.load_private((folder / "cosign.key").read_bytes(), b"throw-away")
