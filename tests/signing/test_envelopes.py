import base64
import json
import random

import pytest

from modelseal import errors, limits
from modelseal.core import codec
from modelseal.core.signing import envelopes, keys, statements

DIGEST = "sha256:" + "a" * 64
KEY = keys.generate()
PAYLOAD = statements.write([("model", DIGEST)], "https://example.com/claim/v1", {"note": "???>>>???"})
SEALED = envelopes.seal(PAYLOAD, KEY)
BUNDLE = json.loads(SEALED)
DSSE = BUNDLE["dsseEnvelope"]
COSIGN2 = {"base64Signature": base64.b64encode(json.dumps(DSSE).encode()).decode()}

FORMS = {
    "bundle v0.3": BUNDLE,
    **{v: BUNDLE | {"mediaType": f"application/vnd.dev.sigstore.bundle+json;version={v}"} for v in (0.1, 0.2, 0.3)},
    "bare DSSE": DSSE,
    "URL-safe base64": DSSE | {"payload": base64.urlsafe_b64encode(PAYLOAD).decode().rstrip("=")},
    "cosign 2": COSIGN2,
    "cosign 2 with its key": COSIGN2 | {"cert": base64.b64encode(KEY.public.pem.encode()).decode()},
}
REFUSED = [
    ("2 signatures", DSSE | {"signatures": DSSE["signatures"] * 2}),
    ("0 signatures", DSSE | {"signatures": []}),
    ("payloadType", DSSE | {"payloadType": "text/plain"}),
    ("'payload' is not base64", DSSE | {"payload": "!"}),
    ("'sig' is not base64", DSSE | {"signatures": [{"sig": "!"}]}),
    ("'base64Signature' is not base64", {"base64Signature": "!"}),
    ("'cert' is not base64", COSIGN2 | {"cert": "!"}),
    ("no 'mediaType' or 'payload'", {}),
    ("no payload", DSSE | {"payload": ""}),
    ("sign-blob", {"mediaType": envelopes.BUNDLE_TYPE, "messageSignature": {}}),
    ("sign-blob", {"base64Signature": DSSE["signatures"][0]["sig"]}),
    ("new-bundle-format", COSIGN2 | {"cert": base64.b64encode(b"-----BEGIN CERTIFICATE-----").decode()}),
    ("no 'dsseEnvelope'", {"mediaType": envelopes.BUNDLE_TYPE}),
    ("mediaType", BUNDLE | {"mediaType": "application/vnd.dev.sigstore.bundle.v9+json"}),
    ("several signature formats", BUNDLE | DSSE),
    ("not signed", json.loads(PAYLOAD)),
    ("not a Sigstore bundle", []),
    ("may have", DSSE | {"payload": "A" * limits.CLAIM_BYTES}),
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_signed_payload(form):
    envelope = envelopes.parse(json.dumps(FORMS[form], indent=2))
    assert envelope.payload == PAYLOAD
    assert envelope.keyless_bundle is None
    assert envelopes.signed_by(envelope, KEY.public)
    assert not envelopes.signed_by(envelope, keys.generate().public)


def test_only_a_hint_that_is_a_fingerprint_is_kept():
    assert envelopes.parse(envelopes.seal(PAYLOAD, KEY)).key_hint == KEY.public.fingerprint
    assert envelopes.parse(json.dumps(BUNDLE | {"verificationMaterial": {}})).key_hint == ""
    hexadecimal = BUNDLE | {"verificationMaterial": {"publicKey": {"hint": "a" * 64}}}
    assert envelopes.parse(json.dumps(hexadecimal)).key_hint == ""


@pytest.mark.parametrize(("cause", "document"), REFUSED)
def test_what_is_not_one_signed_statement_is_refused_with_the_cause(cause, document):
    with pytest.raises(errors.InputError, match=cause):
        envelopes.parse(json.dumps(document))


def test_the_signature_is_over_dsses_encoding_of_the_type_and_the_payload():
    signed = b"DSSEv1 28 application/vnd.in-toto+json 5 hello"
    sealed = envelopes.seal(b"hello", KEY)
    assert KEY.public.verifies(envelopes.parse(sealed).signature, signed)
    assert sealed.encode() == codec.canonical(json.loads(sealed))


def test_a_claim_may_be_as_long_as_the_limit_and_no_longer(monkeypatch):
    monkeypatch.setattr(limits, "CLAIM_BYTES", len(SEALED))
    assert envelopes.parse(SEALED).payload == PAYLOAD
    with pytest.raises(errors.InputError, match="may have"):
        envelopes.seal(PAYLOAD * 2, KEY)


def test_text_that_is_not_unicode_is_refused():
    with pytest.raises(errors.InputError, match="not a Sigstore bundle"):
        envelopes.parse('{"payload":"\ud800"}')


def test_a_second_payload_is_refused():
    with pytest.raises(codec.DuplicateKeyError):
        envelopes.parse(SEALED.replace('"payload":', '"payload":"e30=","payload":'))


def test_no_change_of_one_character_passes_off_another_payload():
    chance, verified = random.Random(1), set()
    for position in range(len(SEALED)):
        try:
            envelope = envelopes.parse(SEALED[:position] + chance.choice('Az09"{é\\') + SEALED[position + 1 :])
        except errors.InputError:
            continue
        if envelopes.signed_by(envelope, KEY.public):
            verified.add(envelope.payload)
    assert verified == {PAYLOAD}


def test_a_file_splits_into_its_documents():
    indented = json.dumps(BUNDLE, indent=2)
    assert envelopes.split(indented + "\n") == [indented]
    assert envelopes.split(f"{SEALED}\r\n\r\n{SEALED}\r\n") == [SEALED, SEALED]
    assert envelopes.split("1" * 5000) == ["1" * 5000]
    with pytest.raises(errors.InputError, match="line 2"):
        envelopes.split(f"{SEALED}\n{SEALED[:-9]}")
    with pytest.raises(errors.InputError, match="too deeply"):
        envelopes.split("[" * 1_000_000)


@pytest.mark.parametrize("version", [statements.V1, statements.V0_1])
def test_a_statement_gives_only_its_well_formed_digests(version):
    digests = [{"sha256": "A" * 64}, {"sha256": "abc"}, {"sha256": "b" * 64 + "\n"}, {"gitCommit": "c" * 40}]
    document = json.loads(PAYLOAD) | {"_type": version, "subject": [{"name": None, "digest": d} for d in digests]}
    statement = statements.parse(json.dumps(document).encode())
    assert statement.digests == (DIGEST,)
    assert statement.predicate_type == "https://example.com/claim/v1"
    assert json.loads(bytes(statement.predicate)) == document["predicate"]


@pytest.mark.parametrize(
    ("cause", "old", "new"),
    [
        ("appears twice", b'{"note"', b'{"note":1,"note"'),
        ("appears twice", b'{"digest"', b'{"name":"other","digest"'),
        ("_type", b"Statement/v1", b"Statement/v2"),
        ("predicateType", b"predicateType", b"predicateKind"),
        ("no subject", b'"subject":[', b'"subject":[],"other":['),
        ("not an in-toto statement", b'"???>>>???"', b"NaN"),
    ],
)
def test_a_malformed_statement_is_refused_with_the_cause(cause, old, new):
    with pytest.raises(errors.InputError, match=cause):
        statements.parse(PAYLOAD.replace(old, new))


def test_a_statement_is_written_as_in_toto_v1():
    assert json.loads(statements.write([("model", DIGEST)], "https://example.com/claim/v1", {"a": 1})) == {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": "model", "digest": {"sha256": "a" * 64}}],
        "predicateType": "https://example.com/claim/v1",
        "predicate": {"a": 1},
    }


def test_a_subject_needs_a_whole_digest():
    with pytest.raises(errors.InputError, match="64 lower-case hex digits"):
        statements.write([("model", "sha256:abc")], "https://example.com/claim/v1", {})
