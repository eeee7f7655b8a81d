"""Time: by the cluster's clock, nothing that is needed is early, expired or superseded."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from modelseal.core import case, claims, clock, codes, findings, lineage, permissions

Code = codes.Code
Finding = findings.Finding

# A claim that was signed a moment ago, on a machine whose clock runs ahead, is not from the future.
SKEW = timedelta(minutes=1)


def check(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    for graph in basis.lineages:
        for permission in subject.decisions(graph):
            if permission.permits and (subject.ends(graph, permission.digest) or not subject.settled_at):
                yield from _permission(subject, permission)
    if not subject.settled_at:
        yield from _approvals(subject, basis)
        yield from _evaluations(subject, basis)
        for graph in basis.lineages:
            yield from _records(subject, graph)


def expiries(subject: case.Case, basis: case.Basis) -> tuple[datetime, datetime]:
    """When the first thing that the release relies on ends, and when the first that would stop it does."""
    now = subject.docket.time.now
    soft, hard = [clock.FOREVER], [clock.FOREVER]
    for graph in basis.lineages:
        for permission in subject.decisions(graph):
            if (end := permissions.end(_standing(subject, permission), now)) > now:
                (hard if subject.ends(graph, permission.digest) else soft).append(end)
    ends: dict[str, datetime] = {}
    for signed in _current(subject, basis):
        ends[signed.by] = max(ends.get(signed.by, now), signed.body.not_after or clock.FOREVER)
    soft += sorted(ends.values(), reverse=True)[: subject.terms.quorum]
    soft += [stale for signed in basis.evaluations if (stale := _stale_at(subject, signed.body)) and stale > now]
    return min(soft + hard), min(hard)


def _standing(subject: case.Case, permission: permissions.Permission) -> list[permissions.Decision]:
    """The permits that are not superseded."""
    filed = subject.docket
    at_hand = {None, *(signed.claim.digest for signed in permission.decisions)}
    # A replacement that has not arrived yet is something missing, which never stops a serving release.
    return [
        permit
        for permit in permission.permits
        if not any(not subject.settled_at or s.body.by in at_hand for s in filed.superseded(permit))
    ]


def _permission(subject: case.Case, permission: permissions.Permission) -> Iterator[Finding]:
    time = subject.docket.time
    bodies = [signed.body for signed in _standing(subject, permission)]
    if any(permissions.in_force(body, time) for body in bodies):
        return
    ends = subject.ends(permission.lineage, permission.digest)
    if ended := [body.not_after for body in bodies if body.not_after and time.ended(body.not_after)]:
        code, state = Code.PERMISSION_EXPIRED, f" ended {findings.when(max(ended))}"
    elif starts := [body.not_before for body in bodies if body.not_before]:
        code, state = Code.PERMISSION_NOT_YET_VALID, f" starts {findings.when(min(starts))}"
        ends = subject.settled_at is not None
    else:
        code, state = Code.SUPERSEDED, " is superseded"
    yield from permission.report(code, "permission for ", state, ends)


def _start(approval: claims.Approval) -> datetime:
    return approval.not_before or approval.issued_at - SKEW


def _current(subject: case.Case, basis: case.Basis) -> case.Approvals:
    filed = subject.docket
    return [
        signed
        for signed in subject.eligible(basis.approvals)
        if filed.time.reached(_start(signed.body))
        and not filed.time.ended(signed.body.not_after)
        and not filed.superseded(signed)
    ]


def _approvals(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    current = {signed.by for signed in _current(subject, basis)}
    if len(current) >= subject.terms.quorum:
        return
    time = subject.docket.time
    for signed in subject.eligible(basis.approvals):
        if signed.by in current:
            continue
        body, digest, what = signed.body, signed.claim.digest, f"{signed.by}'s approval"
        if body.not_after and time.ended(body.not_after):
            yield Finding(Code.APPROVAL_EXPIRED, digest, f"{what} ended {findings.when(body.not_after)}")
        elif not time.reached(_start(body)):
            start = findings.when(body.not_before or body.issued_at)
            yield Finding(Code.APPROVAL_NOT_YET_VALID, digest, f"{what} starts {start}")
        else:
            yield Finding(Code.SUPERSEDED, digest, f"{what} is superseded")


def _stale_at(subject: case.Case, evaluation: claims.Evaluation) -> datetime | None:
    days = next(r.max_age_days for r in subject.terms.evaluations if r.kind == evaluation.kind)
    return evaluation.issued_at + timedelta(days=days) if days else None


def _evaluations(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    time = subject.docket.time
    for signed in basis.evaluations:
        digest, what = signed.claim.digest, f"the {signed.body.kind} evaluation"
        dated = findings.when(signed.body.issued_at)
        if not time.reached(signed.body.issued_at - SKEW):
            yield Finding(Code.EVALUATION_IN_FUTURE, digest, f"{what} is dated {dated}, in the future")
        elif time.ended(_stale_at(subject, signed.body)):
            yield Finding(Code.EVALUATION_EXPIRED, digest, f"{what} of {dated} is too old")
        elif subject.docket.superseded(signed):
            yield Finding(Code.SUPERSEDED, digest, f"{what} is superseded")


def _records(subject: case.Case, graph: lineage.Lineage) -> Iterator[Finding]:
    for digest in graph.named_in(subject.docket.subjects(claims.Supersession)):
        record = graph.records[digest]
        if graph.exposure(digest) > lineage.Exposure.POOL:
            for signed in subject.docket.record_supersessions(digest, record):
                yield graph.finding(Code.SUPERSEDED, digest, f"{record.name} is superseded: {signed.body.reason}")
