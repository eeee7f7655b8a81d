"""Whether a claim that stands alone counts, and under which TrustPolicies."""

from datetime import datetime
from typing import NamedTuple

from modelseal.api import trust
from modelseal.core import claims, clock, codes, docket, findings, waivers, world

Code = codes.Code


class Outcome(NamedTuple):
    findings: tuple[findings.Finding, ...]
    """Empty if it counts."""
    signer: str = ""
    signers: dict[str, trust.TrustSpec] = {}
    """By TrustPolicy, the part that vouches for it: what a Retention keeps."""


def verify(known: world.World, filed: docket.Filed, at: datetime) -> Outcome:
    claim = filed.claim
    if not claim.subjects:
        message = "none of its subjects has a sha256 digest, so it is about nothing"
        return Outcome((findings.Finding(Code.CLAIM_MALFORMED, claim.digest, message),))
    filed = _kept(known, claim) or filed
    refusals: list[findings.Finding] = []
    signers: dict[str, trust.TrustSpec] = {}
    signer = ""
    for name, trusted in (*sorted(known.trust.items()), *filed.keyrings.items()):
        sources = docket.Sources(name, trusted, known.filed(), {}, known.withdrawals, known.sightings)
        hearing = docket.Docket(claims.Folder.of(claim), trusted, sources, clock.Clock(at), filed.seen)
        signed = hearing.own(type(claim.body)) if claim.body else []
        if not signed:
            refusals += (*hearing.invalid, *hearing.discounted)
        elif objection := _objection(signed[0], hearing):
            refusals.append(objection)
        else:
            signer = signed[0].by
            signers.setdefault(name, trusted.excerpt(signed[0].signer))
    if signers:
        return Outcome((), signer, signers)
    untrusted = findings.Finding(Code.SIGNER_UNTRUSTED, claim.digest, "no trusted identity signed it")
    return Outcome(findings.ordered(f for f in refusals if f.code is not Code.SIGNER_UNTRUSTED) or (untrusted,))


def _kept(known: world.World, claim: claims.Claim) -> docket.Filed | None:
    """The operator's copy is filed first, and knows when the claim arrived and who vouched for it then."""
    alike = known.filed().get(type(claim.body), {}).get(min(claim.subjects), ()) if claim.body else ()
    return next((other for other in alike if other.claim.id == claim.id), None)


def _objection(signed: docket.Signed[claims.Body], filed: docket.Docket) -> findings.Finding | None:
    body, digest = signed.body, signed.claim.digest
    if isinstance(body, claims.Tombstone) and (holds := filed.holds_against(signed)):
        message = f"{holds[0].by} placed a legal hold on it: {holds[0].body.reason}"
        return findings.Finding(Code.LEGAL_HOLD, digest, message)
    if isinstance(body, claims.Waiver) and not any(code == body.code and waivers.can_waive(code) for code in Code):
        return findings.Finding(Code.NOT_WAIVABLE, digest, f"no exception can waive {body.code}")
    return None
