"""The status of each record in a release. It is derived from claims and withdrawals, never stored."""

import enum

from modelseal.core import case, claims, codes, findings, lineage, permissions


class Status(enum.StrEnum):
    """In order of precedence."""

    REVOKED = "revoked"
    CHALLENGED = "challenged"
    SUPERSEDED = "superseded"
    STALE = "stale"
    """Its permission has lapsed, its bytes are erased, or something that went into it is not sound."""
    UNKNOWN = "unknown"
    """Nobody has vouched for it."""
    VALID = "valid"


def derive(subject: case.Case, graph: lineage.Lineage) -> dict[str, Status]:
    own = {digest: _own(subject, graph, digest) for digest in graph.records}
    for output, attestations in subject.outputs(graph):
        if any(subject.docket.relied_on(s) and not subject.difference(output, s) for s in attestations):
            for digest in (output.digest, *(e.to for e in output.record.edges if e.type == "produced-by")):
                if digest in own and own[digest] is None:
                    own[digest] = Status.VALID
    derived = {digest: status or Status.UNKNOWN for digest, status in own.items()}
    users: dict[str, list[str]] = {}
    for digest, record in graph.records.items():
        for edge in record.edges:
            if edge.type not in lineage.WEAK_EDGES:
                users.setdefault(edge.to, []).append(digest)
    sound = (Status.VALID, Status.UNKNOWN)
    unsound = [digest for digest, status in derived.items() if status not in sound]
    for digest in unsound:
        for user in users.get(digest, ()):
            if derived[user] in sound:
                derived[user] = Status.STALE
                unsound.append(user)
    return derived


def _own(subject: case.Case, graph: lineage.Lineage, digest: str) -> Status | None:
    filed, record = subject.docket, graph.records[digest]
    names = (digest, record.content or digest)
    if any(map(filed.withdrawals, names)):
        return Status.REVOKED
    if filed.open_conflicts(*names):
        return Status.CHALLENGED
    if filed.record_supersessions(digest, record):
        return Status.SUPERSEDED
    if filed.erasures(*names):
        return Status.STALE
    if record.provenance == "unknown":
        return Status.UNKNOWN
    if not filed.about(claims.DataUse, *names):
        return None
    permission = permissions.of(graph, [digest], True, subject.terms.use, filed)
    if permission.denials:
        return Status.REVOKED
    if subject.terms.use in permissions.uses(permission, filed):
        return Status.VALID
    return Status.STALE if permission.permits else None


def erasures(subject: case.Case, graph: lineage.Lineage) -> list[findings.Finding]:
    """Notices of what is gone. Records hold only digests, so the release still verifies."""
    notices = []
    for digest in graph.named_in(subject.docket.subjects(claims.Tombstone)):
        record = graph.records[digest]
        for signed in subject.docket.erasures(digest, record.content):
            body = signed.body
            message = (
                f"{record.name}: {body.erased} was erased on the authority of {body.authority}; "
                f"{', '.join(body.unreplayable)} can no longer be replayed"
            )
            notices.append(graph.finding(codes.Code.ERASED, digest, message))
    return notices
