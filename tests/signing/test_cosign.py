"""The real cosign, offline, reads what we sign and signs what we read."""

import os
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from modelseal import errors
from modelseal.core import codec
from modelseal.core.signing import envelopes, keys, statements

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
    if not shutil.which("cosign"):
        pytest.skip("cosign is not on PATH")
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


def test_a_blob_signature_is_explained(folder):
    cosign(folder, f"sign-blob {SIGN} blob").check_returncode()
    with pytest.raises(errors.InputError, match="cosign attest-blob"):
        envelopes.parse((folder / "out.json").read_text())


def test_a_key_in_cosigns_format_is_explained(folder):
    with pytest.raises(errors.InputError, match="cosign's own format"):
        keys.load_private((folder / "cosign.key").read_bytes(), b"throw-away")
