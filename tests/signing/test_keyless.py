import base64
import datetime
import json
import socket
import subprocess
import sys

import msgspec
import pytest

from modelseal import errors
from modelseal.core.signing import envelopes, keyless, keys, statements
from tests.signing import authority

ISSUER, SUBJECT = "https://issuer.invalid", "builder@example.com"
PAYLOAD = statements.write([("model", "sha256:" + "a" * 64)], "https://example.com/claim/v1", {})
SIGSTORE = authority.Authority()
ROOT = SIGSTORE.trusted_root()
BUNDLE = SIGSTORE.sign(PAYLOAD, ISSUER, SUBJECT)


def verifies(bundle=BUNDLE, issuer=ISSUER, subject=SUBJECT, root=ROOT):
    return keyless.verify(envelopes.parse(bundle), issuer, subject, root)


def test_an_identity_verifies_without_the_network(monkeypatch):
    calls = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: calls.append(arguments))
    keyless.check_root(ROOT)
    assert verifies()
    assert not calls


@pytest.mark.parametrize(
    "change",
    [
        {"issuer": "https://other.invalid"},
        {"issuer": ""},
        {"subject": "other@example.com"},
        {"subject": ".*"},
        {"root": authority.Authority().trusted_root()},
        {"bundle": envelopes.seal(PAYLOAD, keys.generate())},
        {"bundle": SIGSTORE.sign(PAYLOAD, ISSUER, SUBJECT, authority.SIGNED_AT + datetime.timedelta(hours=1))},
    ],
    ids=["issuer", "no issuer", "subject", "pattern", "root", "signed with a key", "certificate had expired"],
)
def test_anything_else_does_not_verify(change):
    assert not verifies(**change)


def test_a_good_bundle_does_not_vouch_for_another_payload():
    envelope = msgspec.structs.replace(envelopes.parse(BUNDLE), payload=PAYLOAD + b" ")
    assert not keyless.verify(envelope, ISSUER, SUBJECT, ROOT)


def test_the_envelope_may_use_either_alphabet_and_have_unknown_fields():
    payload = PAYLOAD.replace(b'"model"', b'"???>>>???"')
    bundle = json.loads(SIGSTORE.sign(payload, ISSUER, SUBJECT))
    bundle["dsseEnvelope"] |= {"payload": base64.urlsafe_b64encode(payload).decode().rstrip("="), "extension": 1}
    assert "_" in bundle["dsseEnvelope"]["payload"]
    assert verifies(json.dumps(bundle))


def test_the_identity_that_a_bundle_presents_is_read_from_a_certificate_or_a_chain():
    certificate = json.loads(BUNDLE)["verificationMaterial"]["certificate"]
    chained = json.loads(BUNDLE) | {"verificationMaterial": {"x509CertificateChain": {"certificates": [certificate]}}}
    for text in (BUNDLE, json.dumps(chained)):
        assert keyless.presented(envelopes.parse(text).keyless_bundle) == (ISSUER, SUBJECT)
    assert keyless.presented(envelopes.seal(PAYLOAD, keys.generate())) is None


@pytest.mark.parametrize("spoilt", [{"tlogEntries": []}, {"tlogEntries": [{}]}, {"certificate": {"rawBytes": "AAAA"}}])
def test_damaged_proof_is_not_verified_and_does_not_crash(spoilt):
    bundle = json.loads(BUNDLE)
    bundle["verificationMaterial"] |= spoilt
    assert not verifies(json.dumps(bundle))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        BUNDLE,
        json.dumps(json.loads(ROOT) | {"tlogs": []}),
        json.dumps(json.loads(ROOT) | {"certificateAuthorities": []}),
    ],
    ids=["empty", "list", "bundle", "no logs", "no authorities"],
)
def test_a_root_that_can_verify_nothing_is_refused(text):
    with pytest.raises(errors.InputError, match="trusted root"):
        keyless.check_root(text)


def test_sigstore_is_not_imported_until_it_is_needed():
    code = "import sys, modelseal.core.signing.keyless; sys.exit('sigstore' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
