"""Recovery: the approved rollback passes the other five gates itself, now."""

from collections.abc import Iterator

from modelseal.core import case, codec, codes, findings

Code = codes.Code
Finding = findings.Finding


def check(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    # With no approval there is no plan to judge, and Authority has said so.
    if subject.terms.recovery == "None" or not subject.neighbours or not basis.approval:
        return
    release, target = subject.release, basis.approval.rollback
    if target == release.digest:
        yield Finding(Code.ROLLBACK_IS_SELF, target, "the approved rollback is this very bundle")
    elif target:
        fallback = subject.neighbours.by_digest(target)
        if fallback is None:
            message = f"no release in {subject.namespace} holds the approved rollback {codec.short(target)}"
            yield Finding(Code.ROLLBACK_MISSING, target, message)
        elif fallback.findings:
            first = fallback.findings[0]
            message = f"the rollback {fallback.name} fails {first.gate}: {first.cause}"
            yield Finding(Code.ROLLBACK_FAILS, target, message)
    elif not basis.approval.stop_plan:
        yield Finding(Code.ROLLBACK_NOT_NAMED, release.digest, "the approval names no rollback and no stop plan")
    elif release.bundle and (other := subject.neighbours.promoted(release.bundle.model)):
        message = f"it is approved with a stop plan, but {other} could serve in its place"
        yield Finding(Code.STOP_PLAN_NOT_ALLOWED, release.digest, message)
