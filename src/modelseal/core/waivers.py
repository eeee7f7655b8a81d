"""Exceptions: signed, scoped, expiring leave to pass over one finding."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from modelseal.core import claims, codec, codes, docket, findings

Code = codes.Code
Waiver = docket.Signed[claims.Waiver]

# Besides Identity: retirement, withdrawals, and whatever could hide one or leave nothing to bind a pod to.
_NEVER = frozenset(
    {
        Code.WITHDRAWN,
        Code.EVIDENCE_WITHDRAWN,
        Code.CLAIM_WITHDRAWN,
        Code.RETIRED,
        Code.RECORD_MISSING,
        Code.RELEASE_MISSING,
        Code.SERVING_UNBINDABLE,
    }
)


class Waived(NamedTuple):
    remaining: list[findings.Finding]
    notices: list[findings.Finding]
    """The waived findings, each reworded to say who allowed it and until when."""
    ends: list[datetime]


def can_waive(code: Code) -> bool:
    return code.gate not in (codes.Gate.IDENTITY, codes.Gate.POLICY) and code not in _NEVER


def in_force(filed: docket.Docket, subject: str, namespace: str) -> list[Waiver]:
    """The exceptions on one digest that hold in this namespace now, the longest-lived first."""
    current = [
        signed
        for signed in filed.vouching(claims.Waiver, subject)
        if namespace in signed.body.namespaces
        and not filed.time.ended(signed.body.not_after)
        and not filed.superseded(signed)
    ]
    return sorted(current, key=lambda signed: signed.body.not_after, reverse=True)


def apply(found: Sequence[findings.Finding], waivers: Sequence[Waiver]) -> Waived:
    """Each exception waives the finding that it names. One that fits several subjects waives none."""
    result, remaining = Waived([], [], []), dict.fromkeys(found)
    fitting: dict[tuple[str, str], list[findings.Finding]] = {}
    for finding in remaining if waivers else ():
        for subject in {"", finding.subject}:
            fitting.setdefault((finding.code, subject), []).append(finding)
    for signed in waivers:
        body = signed.body
        named = fitting.get((body.code, body.finding_subject), [])
        if len({finding.subject for finding in named}) != 1 or not can_waive(named[0].code):
            continue
        advice = (
            f"Waived by {signed.by} until {findings.when(body.not_after)} "
            f"(exception {codec.short(signed.claim.digest)}): {body.reason}. "
            f"Controls: {'; '.join(body.controls)}."
        )
        for finding in named:
            if finding in remaining:
                del remaining[finding]
                result.notices.append(msgspec.structs.replace(finding, ends=False, advice=advice))
                result.ends.append(body.not_after)
    return result._replace(remaining=list(remaining))
