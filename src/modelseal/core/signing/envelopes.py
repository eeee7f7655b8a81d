"""Signed envelopes: DSSE, alone or wrapped as Sigstore and cosign wrap it."""

import base64
import json
import re
from typing import Any

import msgspec

from modelseal import errors, limits
from modelseal.core import codec
from modelseal.core.signing import keys

PAYLOAD_TYPE = "application/vnd.in-toto+json"
BUNDLE_TYPE = "application/vnd.dev.sigstore.bundle.v0.3+json"

_BUNDLE_TYPES = {BUNDLE_TYPE} | {f"application/vnd.dev.sigstore.bundle+json;version=0.{minor}" for minor in (1, 2, 3)}
_BASE64_SHA256 = re.compile(r"[A-Za-z0-9+/]{43}=")
_SPACE = re.compile(r"[ \t\r\n]*")
_SIGN_BLOB = (
    "this signs a file's bytes ('cosign sign-blob') and states nothing about them: "
    "sign a statement with 'cosign attest-blob'"
)


class Envelope(msgspec.Struct, frozen=True):
    """A payload and its one signature. Parsing verifies nothing."""

    payload: bytes
    signature: bytes
    # Not signed, so only a guess at which key to try first. Empty if the format gives no fingerprint.
    key_hint: str = ""
    # The whole bundle, if a Fulcio certificate stands in for a key.
    keyless_bundle: str | None = None

    def dsse(self) -> dict[str, Any]:
        """For msgspec, which writes bytes as standard base64."""
        return {"payload": self.payload, "payloadType": PAYLOAD_TYPE, "signatures": [{"sig": self.signature}]}


class _Signature(msgspec.Struct):
    sig: str


class _Dsse(msgspec.Struct, rename="camel"):
    payload: str | None = None
    payload_type: str | None = None
    signatures: list[_Signature] | None = None


class _KeyHint(msgspec.Struct):
    hint: str = ""


class _Material(msgspec.Struct, rename="camel"):
    public_key: _KeyHint | None = None
    certificate: dict[str, Any] | None = None
    x509_certificate_chain: dict[str, Any] | None = None


class _Document(_Dsse, rename="camel"):
    """The top-level fields of every form that we read, or recognise in order to explain."""

    media_type: str | None = None
    verification_material: _Material | None = None
    dsse_envelope: _Dsse | None = None
    message_signature: dict[str, Any] | None = None
    base64_signature: str | None = None
    cert: str | None = None
    statement_type: str | None = msgspec.field(default=None, name="_type")


_DOCUMENT = msgspec.json.Decoder(_Document)
_DSSE = msgspec.json.Decoder(_Dsse)


def parse(text: str) -> Envelope:
    """Read a Sigstore bundle (v0.1 to v0.3), a bare DSSE envelope or a cosign 2 bundle."""
    data = _bounded(text.encode(errors="surrogatepass"))
    try:
        document = codec.decode(data, _DOCUMENT)
    except codec.DuplicateKeyError:
        raise
    except errors.InputError as error:
        raise errors.InputError(f"not a Sigstore bundle or DSSE envelope: {error}") from error

    forms = (document.media_type, document.base64_signature, document.payload)
    if sum(form is not None for form in forms) > 1:
        raise errors.InputError("this mixes the fields of several signature formats: sign it again")
    if document.media_type is not None:
        return _from_bundle(document, text)
    if document.base64_signature is not None:
        return _from_cosign2(document.base64_signature, document.cert)
    if document.payload is not None:
        return _from_dsse(document)
    if document.statement_type is not None:
        raise errors.InputError("this statement is not signed: sign it with 'cosign attest-blob --statement'")
    raise errors.InputError("not a Sigstore bundle or DSSE envelope: it has no 'mediaType' or 'payload'")


def split(text: str) -> list[str]:
    """The text of each JSON document in a file that holds one, or several in a row (JSON Lines)."""
    # Only the extent of each document matters here, so nothing is built from it.
    scanner = json.JSONDecoder(object_pairs_hook=len, parse_int=len)
    documents = []
    start = _skip_space(text, 0)
    while start < len(text):
        try:
            _, end = scanner.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise errors.InputError(f"not JSON or JSON Lines: line {error.lineno}: {error.msg}") from error
        except RecursionError as error:
            raise errors.InputError("JSON is nested too deeply") from error
        documents.append(text[start:end])
        start = _skip_space(text, end)
    return documents


def seal(payload: bytes, key: keys.PrivateKey) -> str:
    """Sign an in-toto statement, as a Sigstore bundle v0.3."""
    fingerprint = bytes.fromhex(key.public.fingerprint.removeprefix("sha256:"))
    # The bundle's spec wants the hint repeated as the signature's `keyid`, but cosign then refuses the signature.
    envelope = Envelope(payload, key.sign(_signed_bytes(payload)))
    bundle = {
        "mediaType": BUNDLE_TYPE,
        "verificationMaterial": {"publicKey": {"hint": fingerprint}},
        "dsseEnvelope": envelope.dsse(),
    }
    return _bounded(msgspec.json.encode(bundle, order="sorted")).decode()


def signed_by(envelope: Envelope, key: keys.PublicKey) -> bool:
    """Whether this key signed the payload. It says nothing of when, or of what the payload states."""
    return key.verifies(envelope.signature, _signed_bytes(envelope.payload))


def _bounded(data: bytes) -> bytes:
    if len(data) > limits.CLAIM_BYTES:
        raise errors.InputError(f"a signed claim may have {limits.CLAIM_BYTES:,} bytes, not {len(data):,}")
    return data


def _signed_bytes(payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    return b"DSSEv1 %d %b %d %b" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)


def _from_bundle(bundle: _Document, text: str) -> Envelope:
    if bundle.media_type not in _BUNDLE_TYPES:
        raise errors.InputError(f"mediaType {bundle.media_type!r:.100} is not a Sigstore bundle v0.1 to v0.3")
    if bundle.message_signature is not None:
        raise errors.InputError(_SIGN_BLOB)
    if bundle.dsse_envelope is None:
        raise errors.InputError("the Sigstore bundle has no 'dsseEnvelope'")
    material = bundle.verification_material or _Material()
    keyless = material.certificate is not None or material.x509_certificate_chain is not None
    return msgspec.structs.replace(
        _from_dsse(bundle.dsse_envelope),
        key_hint=_fingerprint(material.public_key.hint) if material.public_key else "",
        keyless_bundle=text if keyless else None,
    )


def _from_cosign2(signature: str, certificate: str | None) -> Envelope:
    """cosign 2's --bundle holds a whole DSSE envelope for an attestation, and a raw signature for a blob."""
    inner = _unbase64(signature, "base64Signature")
    if not inner.startswith(b'{"'):
        raise errors.InputError(_SIGN_BLOB)
    if certificate and b"BEGIN CERTIFICATE" in _unbase64(certificate, "cert"):
        raise errors.InputError(
            "cosign 2's own keyless bundle lacks the proof that offline verification needs: "
            "sign with --new-bundle-format, or convert it with 'cosign bundle create'"
        )
    return _from_dsse(codec.decode(inner, _DSSE))


def _from_dsse(dsse: _Dsse) -> Envelope:
    if dsse.payload_type != PAYLOAD_TYPE:
        raise errors.InputError(f"payloadType is {dsse.payload_type!r:.100}, and must be {PAYLOAD_TYPE!r}")
    signatures = dsse.signatures or []
    if len(signatures) != 1:
        raise errors.InputError(
            f"the envelope has {len(signatures)} signatures, and must have exactly one: "
            "each signer signs a claim of their own"
        )
    if not dsse.payload:
        raise errors.InputError("the envelope has no payload")
    return Envelope(_unbase64(dsse.payload, "payload"), _unbase64(signatures[0].sig, "sig"))


def _fingerprint(hint: str) -> str:
    """Sigstore's hint is our fingerprint in base64. Model signing's hex hint hashes the PEM text instead."""
    return "sha256:" + base64.b64decode(hint).hex() if _BASE64_SHA256.fullmatch(hint) else ""


def _unbase64(text: str, field: str) -> bytes:
    """DSSE allows either alphabet, and protobuf's JSON lets the padding go."""
    standard = text.replace("-", "+").replace("_", "/") + "=" * (-len(text) % 4)
    try:
        return msgspec.convert(standard, bytes)
    except msgspec.ValidationError as error:
        raise errors.InputError(f"{field!r} is not base64") from error


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start
