"""Recognising a document by its content, and handing it to its format's reader."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from modelseal import errors, files
from modelseal.core import claims, codec
from modelseal.core.signing import envelopes, statements
from modelseal.interop import cyclonedx, foreign, intoto, modelcard, noema, oms, signers, spdx, vstd

FORMATS = (
    "Sigstore bundles and DSSE envelopes, OpenSSF model signatures, SLSA v1 provenance, in-toto test results and "
    "releases, CycloneDX and SPDX 3 in JSON, Hugging Face cards, VSTD receipts, and Noema manifests and histories"
)

_ENVELOPE_KEYS = frozenset({"base64Signature", "dsseEnvelope", "messageSignature", "payload", "verificationMaterial"})
_PREDICATES: dict[str, Callable[[list[intoto.Resource], Any], foreign.Imported]] = {
    "https://in-toto.io/attestation/release/v0.1": intoto.release,
    "https://in-toto.io/attestation/release/v0.2": intoto.release,
    "https://in-toto.io/attestation/test-result/v0.1": intoto.test_result,
    "https://model_signing/Digests/v0.1": oms.read_early,
    "https://model_signing/signature/v1.0": oms.read,
    claims.Build.predicate_type(): intoto.provenance,
}
_BOM_PREDICATES = ("https://cyclonedx.org/bom", "https://spdx.dev/Document")
_OURS = {body.predicate_type(): body.label for body in claims.BODIES}


class _Statement(msgspec.Struct):
    subject: list[intoto.Resource]


def read(text: str, origin: str) -> list[foreign.Imported]:
    """What each document of a file holds. No signature is checked."""
    results, digest = [], codec.digest(text.encode())
    documents = list(_documents(text, origin))
    if not documents:
        raise errors.InputError(f"{origin}: is empty")
    for number, (document, source, title) in enumerate(documents, 1):
        place = f"{origin}, document {number}" if len(documents) > 1 else origin
        try:
            result = _signed(source) if _is_envelope(document) else _unsigned(document, title)
        except errors.InputError as error:
            raise errors.InputError(f"{place}: {error}") from error
        result.origin, result.file_digest = place, digest
        results.append(result)
    return results


def _documents(text: str, origin: str) -> Iterator[tuple[Any, str, str | None]]:
    """Each document, with its own text if it is signed, and its title if it is a card."""
    if card := modelcard.split(text):
        front = files.parse_documents(card[0], origin)
        if (
            front
            and isinstance(front[0], dict)
            and modelcard.recognises(front[0], front_matter=True)
            and not _reader(front[0])
        ):
            yield front[0], "", card[1]
            return
    if text.lstrip().startswith("-----BEGIN"):
        raise errors.InputError(f"{origin}: is a key or a certificate; give a public key with --public-key")
    if text.lstrip().startswith("<"):
        raise errors.InputError(f"{origin}: is XML or HTML. For a BOM, run: cyclonedx convert --output-format json")
    if text.lstrip().startswith("SPDXVersion:"):
        raise errors.InputError(f"{origin}: is SPDX 2, which has no AI profile; write it as SPDX 3.0.1 in JSON")
    if origin.lower().endswith(".md") and text.strip():
        raise errors.InputError(
            f"{origin}: has no front matter between --- lines with a license, datasets or base_model"
        )
    documents = files.parse_documents(text, origin)
    members = [member for document in documents for member in foreign.listed(document)]
    sources = [""] * len(members)
    if any(map(_is_envelope, members)):
        try:
            sources = [member for source in envelopes.split(text) for member in _members(source)]
        except errors.InputError as error:
            raise errors.InputError(f"{origin}: a signed envelope must be JSON: {error}") from error
    for member, source in zip(members, sources, strict=True):
        yield member, source, None


def _members(source: str) -> list[str]:
    if source.startswith("["):
        return [bytes(raw).decode() for raw in msgspec.json.decode(source, type=list[msgspec.Raw])]
    return [] if source == "null" else [source]


def _is_envelope(document: Any) -> bool:
    return isinstance(document, dict) and not _ENVELOPE_KEYS.isdisjoint(document)


def _reader(document: dict[str, Any]) -> Callable[[dict[str, Any]], foreign.Imported] | None:
    return next((module.read for module in (cyclonedx, spdx, noema, vstd) if module.recognises(document)), None)


def _signed(source: str) -> foreign.Imported:
    envelope = envelopes.parse(source)
    claim = claims.Claim(source)
    result = _statement(envelope.payload)
    if not result.failures:
        result.claim, result.counts = source, claim.body is not None
    result.signature = "unchecked"
    result.facts |= {"statement": claim.digest}
    if envelope.keyless_bundle:
        result.facts["keyless"] = signers.presented(envelope.keyless_bundle)
    return result


def _statement(payload: bytes) -> foreign.Imported:
    statement = statements.parse(payload)
    kind, whole = statement.predicate_type, files.parse_documents(payload.decode(), "the statement")[0]
    subjects, predicate = foreign.shaped(whole, _Statement, "in-toto statement").subject, whole.get("predicate", {})
    if reader := _PREDICATES.get(kind):
        return reader(subjects, predicate)
    if kind.startswith(_BOM_PREDICATES):
        return _unsigned(predicate)
    result = foreign.Imported("in-toto statement", facts={"predicateType": kind, "subjects": list(statement.digests)})
    if kind in _OURS:
        result.format = f"modelseal {_OURS[kind]} claim"
    elif kind.startswith("https://slsa.dev/provenance/"):
        result.notes.append("this version of SLSA provenance satisfies nothing; have the builder write v1")
    else:
        result.notes.append(f"the predicate type {kind!r:.200} is unknown, so it gives no record and satisfies nothing")
    return result


def _unsigned(document: Any, title: str | None = None) -> foreign.Imported:
    if not isinstance(document, dict):
        raise errors.InputError(f"is not a JSON or YAML object, or a card with front matter. Import reads {FORMATS}")
    if "_type" in document:
        result = _statement(msgspec.json.encode(document))
        result.notes.append("this statement is not signed. To sign it, run: cosign attest-blob --statement FILE")
        return result
    if reader := _reader(document):
        return reader(document)
    if "buildDefinition" in document:
        return intoto.provenance([], document)
    if "result" in document and "configuration" in document:
        result = intoto.test_result([], document)
        result.notes.append("this is a bare predicate, so it does not say what was tested")
        return result
    if modelcard.recognises(document, front_matter=title is not None):
        return modelcard.read(document, title or "")
    raise errors.InputError(_unknown(document))


def _unknown(document: dict[str, Any]) -> str:
    media_type = str(document.get("mediaType"))
    if "trustedroot" in media_type:
        return "is a Sigstore trusted root, which says whom to trust; give it with --trusted-root"
    if "signingconfig" in media_type:
        return "is a Sigstore signing config, which only cosign uses"
    if "json-schema.org" in str(document.get("$schema")):
        return "is a JSON Schema; import a document that follows it"
    if "apiVersion" in document and "kind" in document:
        return "is a Kubernetes object; give a policy with --policy, or a workload to: modelseal init --from"
    return f"is in no format that import reads. Those are {FORMATS}"
