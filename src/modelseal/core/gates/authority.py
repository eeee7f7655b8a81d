"""Authority: the data is permitted, the right people approved, and nothing is withdrawn or in conflict."""

from collections.abc import Iterator

from modelseal.api import contract
from modelseal.core import case, claims, codes, findings, lineage, reach

Code = codes.Code
Finding = findings.Finding

_USED = {
    lineage.Exposure.SERVED: "it is served",
    lineage.Exposure.TRAINING: "it went into the model",
    lineage.Exposure.EVALUATION: "it was used to evaluate",
    lineage.Exposure.POOL: "it was in the pool",
}


def check(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    yield from _withdrawals(subject, basis)
    yield from _verdicts(subject)
    for graph in basis.lineages:
        yield from _conflicts(subject, graph)
        yield from _permissions(subject, graph)
        yield from _provenance(subject, graph)
    yield from _duties(subject, basis)
    if subject.terms.quorum:
        yield from _approvals(subject, basis)


def _withdrawals(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    for hit in reach.hits(subject, basis, subject.docket.withdrawn_subjects):
        ends = contract.Action.WITHDRAW in hit.actions
        if ends or (hit.actions and not subject.settled_at):
            for name, spec in subject.docket.withdrawals(hit.subject):
                code = Code.WITHDRAWN if ends else Code.EVIDENCE_WITHDRAWN
                message = f"{hit.name} is withdrawn by {name} and {_USED[hit.exposure]}: {spec.reason}"
                yield Finding(code, hit.subject, message, hit.path, ends)


def _verdicts(subject: case.Case) -> Iterator[Finding]:
    filed, digest = subject.docket, subject.release.digest
    for rejection in filed.about(claims.Rejection, digest):
        if not filed.lifted(rejection):
            message = f"{rejection.by} rejected this bundle: {rejection.body.reason}"
            yield Finding(Code.REJECTED, rejection.claim.digest, message, ends=True)
    for retirement in filed.about(claims.Retirement, digest):
        message = f"{retirement.by} retired this bundle: {retirement.body.reason}"
        yield Finding(Code.RETIRED, digest, message, ends=True)


def _conflicts(subject: case.Case, graph: lineage.Lineage) -> Iterator[Finding]:
    for digest in graph.named_in(subject.docket.subjects(claims.Conflict)):
        record, ends = graph.records[digest], subject.ends(graph, digest)
        if ends or (subject.actions(graph.exposure(digest)) and not subject.settled_at):
            for conflict in subject.docket.open_conflicts(digest, record.content):
                values = " or ".join(position.value for position in conflict.body.positions)
                message = f"the {conflict.body.field} of {record.name} is in conflict: {values}"
                yield Finding(Code.IN_CONFLICT, conflict.claim.digest, message, graph.path(digest), ends)


def _permissions(subject: case.Case, graph: lineage.Lineage) -> Iterator[Finding]:
    use = subject.terms.use
    for permission in subject.decisions(graph):
        ends = subject.ends(graph, permission.digest)
        if subject.settled_at and not ends:
            continue
        if permission.denials:
            denied = f"{permission.denials[0].by} denied the use of "
            yield from permission.report(Code.USE_DENIED, denied, f" for {use}", ends)
        elif not permission.needed:
            continue
        elif not permission.granted:
            yield from permission.report(Code.PERMISSION_MISSING, "nobody has permitted the use of ")
        elif not permission.permits:
            uses = ", ".join(sorted({use for signed in permission.granted for use in signed.body.uses}))
            yield from permission.report(Code.PERMISSION_FOR_OTHER_USE, "", f" is permitted for {uses}, not for {use}")
        elif permission.reopened and not subject.settled_at:
            cites = f" cites the licence {permission.reopened.body.licence!r}, but {permission.licence!r} is declared"
            yield from permission.report(Code.DECISION_REOPENED, "the decision on ", cites)


def _provenance(subject: case.Case, graph: lineage.Lineage) -> Iterator[Finding]:
    if subject.terms.use not in subject.terms.unknown_provenance_uses:
        for digest in graph.unknown:
            message = f"the provenance of {graph.records[digest].name} is unknown"
            yield graph.finding(Code.PROVENANCE_UNKNOWN, digest, message)


def _duties(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    if subject.terms.separate_duties and not subject.settled_at:
        for signed in basis.evaluations:
            if signed.by in subject.builders:
                yield Finding(Code.DUTIES_NOT_SEPARATED, signed.by, f"{signed.by} both built and evaluated it")


def _approvals(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    if not basis.approval:
        yield _unapproved(subject)
        return
    digest, quorum = subject.release.digest, subject.terms.quorum
    approvers = {signed.by for signed in basis.approvals}
    eligible = {signed.by for signed in subject.eligible(basis.approvals)}
    if len(eligible) < quorum:
        for name in approvers - eligible:
            yield Finding(Code.DUTIES_NOT_SEPARATED, name, f"{name} approved what they built or evaluated")
    if len(approvers) < quorum:
        message = f"{quorum} approvers must agree, and only {', '.join(sorted(approvers))} approved these terms"
        yield Finding(Code.QUORUM_NOT_MET, digest, message)
    for signed in basis.evaluations:
        if signed.claim.digest not in basis.approval.evidence:
            message = f"the approval does not name this {signed.body.kind} evaluation"
            yield Finding(Code.APPROVAL_OF_OTHER_EVIDENCE, signed.claim.digest, message)


def _unapproved(subject: case.Case) -> Finding:
    """The nearest miss says the most."""
    release, terms = subject.release, subject.terms
    found = [signed.body for signed in subject.docket.vouching(claims.Approval, release.digest)]
    if for_use := [body for body in found if body.use == terms.use]:
        message = (
            f"it was approved under {for_use[0].contract} revision {for_use[0].revision}, "
            f"not {subject.contract_name} revision {terms.revision}"
        )
        return Finding(Code.APPROVAL_OF_OTHER_CONTRACT, release.digest, message)
    if found:
        message = f"it was approved for {found[0].use}, not for {terms.use}"
        return Finding(Code.APPROVAL_FOR_OTHER_USE, release.digest, message)
    advice = f"Ask a release-approver to run: modelseal approve {release.name}"
    if other := subject.other_bundle(claims.Approval):
        message = f"the approval is of bundle {other}"
        return Finding(Code.APPROVAL_OF_OTHER_BUNDLE, release.digest, message, advice=advice)
    return Finding(Code.APPROVAL_MISSING, release.digest, "no approval names this bundle", advice=advice)
