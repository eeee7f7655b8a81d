"""Files that other tools signed each verify, or get a message that names the cause."""

import base64
import json

import pytest
from cryptography import x509

from modelseal import errors, files
from modelseal.core.signing import envelopes, keyless, keys, statements

SIGNED = {
    "cosign*-attest*": "cosign.pub",
    "oms-distilbert-p384.sig": "p384.pub",
    "oms-distilbert-hfcache.sig": "p256.pub",
    "oms-distilbert-plain.sig": "p256.pub",
    "oms-minilm*": "p256.pub",
    "oms-smollm*": "p256.pub",
    "py-oms.sig": "p256.pub",
    "py-p256*": "p256.pub",
    "py-p384*": "p384.pub",
    "py-ed25519*": "ed25519.pub",
    "py-rsa*": "rsa.pub",
}
EXPLAINED = {
    "signed/cosign*-sign-*": "sign-blob",
    "signed/py-twosig*": "2 signatures",
    "signed/statement.json": "not signed",
    "signed/blob.json": "not a Sigstore bundle",
    "signed/*.predicate.json": "not a Sigstore bundle",
    "signed/signing-config*": "signingconfig",
    "signed/trusted-root*": "trustedroot",
    "provenance/*bare-predicate.json": "not a Sigstore bundle",
}
ISSUER_OID = x509.ObjectIdentifier("1.3.6.1.4.1.57264.1.1")


def matching(folder, pattern):
    paths = sorted(folder.glob(pattern))
    assert paths
    return paths


def read(path):
    (text,) = envelopes.split(files.read_text(path))
    return envelopes.parse(text)


@pytest.mark.parametrize(("pattern", "signer"), SIGNED.items())
def test_a_signed_sample_verifies_with_its_own_key_alone(samples, pattern, signer):
    known = {path.name: keys.load_public(path.read_text()) for path in matching(samples, "signed/*.pub")}
    for path in matching(samples / "signed", pattern):
        envelope = read(path)
        assert [name for name, key in known.items() if envelopes.signed_by(envelope, key)] == [signer]
        assert envelope.key_hint in ("", known[signer].fingerprint)
        assert statements.parse(envelope.payload).digests


@pytest.mark.parametrize(("pattern", "cause"), EXPLAINED.items())
def test_any_other_sample_is_explained(samples, pattern, cause):
    for path in matching(samples, pattern):
        with pytest.raises(errors.InputError, match=cause):
            read(path)


@pytest.mark.parametrize("pattern", ["keyless/*.sig", "keyless/*.sigstore.json", "provenance/*.sigstore.json"])
def test_a_keyless_sample_verifies_for_the_identity_in_its_certificate(samples, pattern):
    root = files.read_text(samples / "keyless/trusted_root.json")
    for path in matching(samples, pattern):
        raw = json.loads(path.read_text())["verificationMaterial"]["certificate"]["rawBytes"]
        extensions = x509.load_der_x509_certificate(base64.b64decode(raw)).extensions
        issuer = extensions.get_extension_for_oid(ISSUER_OID).value.value.decode()
        subject = extensions.get_extension_for_class(x509.SubjectAlternativeName).value[0].value
        assert keyless.verify(read(path), issuer, subject, root)
        assert not keyless.verify(read(path), issuer, subject + "x", root)
