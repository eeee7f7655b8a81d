"""AdmissionReview v1: what the API server asks, and how a decision is put to it."""

import enum
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from modelseal import errors
from modelseal.core import codes, findings
from modelseal.core.binding import podspec

Findings = Sequence[findings.Finding]

_NULL = msgspec.Raw(b"null")
_HEAD_BYTES = 512
_WARNINGS = 12
_ANNOTATION_CHARS = 100
# A forced Flux or kubectl apply deletes the live object when a refusal holds these words.
_FORCING = re.compile(r"(?<=is\s)immutable|immutable(?=\sfield)", re.IGNORECASE)
_UID = re.compile(rb'"uid":\s*"([\w-]{1,64})"')


class Kind(msgspec.Struct, gc=False):
    group: str = ""
    kind: str = ""


class User(msgspec.Struct, gc=False):
    username: str = ""


class Request(msgspec.Struct, rename="camel", gc=False):
    """The objects stay bytes, so that each handler parses only what it needs."""

    uid: str
    kind: Kind = msgspec.field(default_factory=Kind)
    operation: str = ""
    sub_resource: str = ""
    namespace: str = ""
    name: str = ""
    user_info: User = msgspec.field(default_factory=User)
    dry_run: bool = False
    object: msgspec.Raw = _NULL
    old_object: msgspec.Raw = _NULL

    @property
    def is_pod(self) -> bool:
        return self.kind.kind == "Pod" and not self.kind.group

    @property
    def what(self) -> str:
        """The object, for people."""
        name = f"{self.namespace}/{self.name}" if self.namespace else self.name
        return f"{self.kind.kind} {name}".strip() or "The request"


class _Review(msgspec.Struct, gc=False):
    request: Request


class PodRequest(Request, kw_only=True):
    """The commonest request, whose pod is parsed in the same pass."""

    object: podspec.Template  # type: ignore[assignment]


class _PodReview(msgspec.Struct, gc=False):
    request: PodRequest


class Outcome(enum.StrEnum):
    ALLOWED = "allowed"
    DENIED = "denied"
    WARNED = "warned"
    AUDITED = "audited"
    DEFERRED = "deferred"
    """A Deployment from git, stored to wait for its release."""


_BY_MODE = {"Enforce": Outcome.DENIED, "Warn": Outcome.WARNED, "Audit": Outcome.AUDITED}


class Decision(msgspec.Struct, gc=False):
    outcome: Outcome = Outcome.ALLOWED
    findings: Findings = ()
    warnings: Sequence[str] = ()
    bundle: str = ""
    title: str = ""
    """The bundle and its release's name, for people."""
    waived: Findings = ()


ALLOWED = Decision()


def outcome_in(mode: str) -> Outcome:
    """What a contract's mode makes of a failure."""
    return _BY_MODE[mode]


def failure(code: codes.Code, subject: str, message: str, mode: str = "Enforce") -> Decision:
    return Decision(outcome_in(mode), (findings.Finding(code, subject, message),))


_read_review = msgspec.json.Decoder(_Review).decode
_read_pod_review = msgspec.json.Decoder(_PodReview).decode
_read_object = msgspec.json.Decoder(dict[str, Any]).decode
_encode = msgspec.json.Encoder().encode


def read(body: bytes) -> Request:
    try:
        return _read_review(body).request
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise errors.InputError(f"this is no AdmissionReview: {error}") from error


def read_pod(body: bytes) -> PodRequest | None:
    """None unless it is about a pod that an API server has tidied."""
    if body.find(b'"kind":"Pod"', 0, _HEAD_BYTES) < 0:
        return None
    try:
        request = _read_pod_review(body).request
    except msgspec.ValidationError:
        return None
    return request if request.is_pod else None


def unread(body: bytes) -> Request:
    """Enough of an unreadable request to refuse it. The API server writes the uid first."""
    match = _UID.search(body, 0, _HEAD_BYTES)
    return Request(match[1].decode() if match else "")


def manifest(raw: msgspec.Raw) -> dict[str, Any]:
    try:
        return _read_object(raw)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise errors.InputError(f"the object is unreadable: {error}") from error


def reasons(found: Findings) -> list[str]:
    return sorted({finding.code.value for finding in found})


def answer(request: Request, decision: Decision) -> bytes:
    outcome = decision.outcome
    audit: dict[str, str] = {"decision": outcome}
    response = {"uid": request.uid, "allowed": outcome is not Outcome.DENIED, "auditAnnotations": audit}
    if decision.bundle:
        audit["bundle"] = decision.bundle[:_ANNOTATION_CHARS]
    if decision.findings:
        audit["reasons"] = ",".join(reasons(decision.findings))
    if decision.waived:
        audit["notices"] = ",".join(reasons(decision.waived))
    if outcome is Outcome.DENIED:
        message = _harmless(findings.refusal(request.what, decision.findings, decision.title))
        response["status"] = {"status": "Failure", "code": 403, "reason": "Forbidden", "message": message}
    elif outcome is not Outcome.AUDITED and (decision.findings or decision.warnings or decision.waived):
        response["warnings"] = [_harmless(findings.printable(line)) for line in _warnings(request, decision)]
    return _encode({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})


def _warnings(request: Request, decision: Decision) -> list[str]:
    lead = "starts no pod until this is mended" if decision.outcome is Outcome.DEFERRED else "would be refused"
    lines = [f"{request.what} {lead}: {finding}" for finding in decision.findings]
    lines += [*decision.warnings, *(f"{request.what}: {finding}" for finding in decision.waived)]
    more = len(lines) - _WARNINGS
    return [*lines[:_WARNINGS], f"… and {more} more"] if more > 0 else lines


def _harmless(text: str) -> str:
    return _FORCING.sub("unchangeable", text) if "immutable" in text.lower() else text
