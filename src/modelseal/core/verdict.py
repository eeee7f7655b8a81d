"""The verdict on one release: the six gates, none of which makes up for another."""

import itertools
from collections.abc import Iterator
from datetime import datetime

import msgspec

from modelseal import limits
from modelseal.core import case, claims, clock, codes, findings, permissions, publication, statuses, waivers
from modelseal.core.gates import authority, closure, evidence, identity, recovery, time

Code = codes.Code
Findings = tuple[findings.Finding, ...]
Waivers = tuple[waivers.Waiver, ...]
GATES = (identity, closure, authority, time, evidence, recovery)


class Verdict(msgspec.Struct, frozen=True):
    findings: Findings
    notices: Findings = ()
    """Waived findings, and claims that count for nothing. They do not block."""
    unjudged: tuple[codes.Gate, ...] = ()
    """Gates that had nothing to go on, because another one fails."""
    approval: claims.Approval | None = None
    approvers: tuple[str, ...] = ()
    evaluations: tuple[claims.Evaluation, ...] = ()
    next_expiry: datetime | None = None
    permission_ends: datetime | None = None
    """When a data permission runs out that would end the release."""
    permitted_uses: tuple[str, ...] = ()
    publication: Findings | None = None
    """Why it is not PublicationReady. None if the contract does not ask and no history is offered."""
    exceptions: Waivers = ()
    """Those in force. They may also waive a finding about a pod."""

    @property
    def admitted(self) -> bool:
        return not self.findings


def undecidable(code: Code, subject: str, message: str) -> Verdict:
    return Verdict((findings.Finding(code, subject, message),), unjudged=codes.SIX_GATES)


def judge(subject: case.Case) -> tuple[Verdict, case.Basis]:
    """The release passes if any basis does. Otherwise the verdict is that of the nearest miss."""
    tried = []
    for basis in itertools.islice(_bases(subject), limits.BASES_PER_VERDICT):
        waived = _findings(subject, basis)
        tried.append((waived, basis))
        if not waived.remaining:
            break
    # Among misses, prefer one that does not end the release: ending it takes positive evidence.
    waived, basis = min(tried, key=lambda t: (any(f.ends for f in t[0].remaining), len(t[0].remaining)))
    found, notices, discounted = waived.remaining, waived.notices, subject.docket.discounted
    if found:
        found += discounted
    else:
        notices += (msgspec.structs.replace(finding, ends=False) for finding in discounted)
    notices += (notice for graph in basis.lineages for notice in statuses.erasures(subject, graph))
    soft, hard = time.expiries(subject, basis)
    next_expiry = min([soft, *waived.ends])
    planless = subject.terms.recovery == "Required" and not basis.approval
    return Verdict(
        findings=findings.ordered(found),
        notices=findings.ordered(notices),
        unjudged=(codes.Gate.RECOVERY,) if planless else (),
        approval=basis.approval,
        approvers=tuple(sorted({signed.by for signed in subject.eligible(basis.approvals)})),
        evaluations=tuple(signed.body for signed in basis.evaluations),
        next_expiry=next_expiry if next_expiry < clock.FOREVER else None,
        permission_ends=hard if hard < clock.FOREVER else None,
        permitted_uses=_permitted_uses(subject),
        publication=publication.judge(subject, basis),
        exceptions=_exceptions(subject, basis),
    ), basis


def _bases(subject: case.Case) -> Iterator[case.Basis]:
    release = subject.release
    for approvals in subject.approvals or [()]:
        options = [subject.evidence(rubric, approvals) for rubric in subject.terms.evaluations]
        for evaluations in itertools.product(*filter(None, options)):
            held_out = [release.held_out(digest) for digest in sorted({e.body.held_out for e in evaluations})]
            yield case.Basis(approvals, evaluations, [release.lineage, *held_out])


def _findings(subject: case.Case, basis: case.Basis) -> waivers.Waived:
    found = [finding for gate in GATES for finding in gate.check(subject, basis)]
    offered = _exceptions(subject, basis)
    if found:
        # What a withdrawn claim leaves unproved cannot be waived, or the withdrawal would be.
        found += (finding for finding in subject.docket.discounted if finding.code is Code.CLAIM_WITHDRAWN)
    return waivers.apply(found, offered)


def _exceptions(subject: case.Case, basis: case.Basis) -> Waivers:
    """An exception that travels with the release must be one that the approvers saw."""
    filed, approved = subject.docket, basis.approval.exceptions if basis.approval else ()
    current = waivers.in_force(filed, subject.release.digest, subject.namespace)
    return tuple(signed for signed in current if signed.claim.digest in approved or filed.stands_alone(signed))


def _permitted_uses(subject: case.Case) -> tuple[str, ...]:
    graph = subject.release.lineage
    sets = [permissions.uses(p, subject.docket) for p in subject.decisions(graph) if p.needed]
    if sets and graph.unknown:
        sets.append(set(subject.terms.unknown_provenance_uses))
    return tuple(sorted(set.intersection(*sets))) if sets else ()
