"""The status of a ModelRelease."""

from datetime import datetime, timedelta
from typing import NamedTuple

from modelseal.api import release
from modelseal.core import clock, codes, findings, phases, reasons, restore, standing, verdict, verifier, world
from modelseal_operator import events, readiness, state, status, visit

Code = codes.Code
Fact = status.Fact
Reason = reasons.Reason

NOTICE = timedelta(days=14)
# The rest of a commit may still be on its way.
_AWAITED = frozenset({Code.CONTRACT_MISSING, Code.TRUST_MISSING, Code.ROLLBACK_MISSING, Code.RECORD_MISSING})
_ANNOUNCED = ("Ready", "Verified", "RollbackReady", "PermissionEnding")


class Described(NamedTuple):
    fields: release.ReleaseStatus
    facts: dict[str, Fact]
    until: datetime = clock.FOREVER


def describe(judge: verifier.Verifier, namespace: str, name: str, report: visit.Report, at: datetime) -> Described:
    spec = judge.world.releases.get(namespace, {}).get(name)
    memo = judge.memo(namespace, spec.bundle, at) if spec else None
    if not spec or not memo:
        problem = judge.world.malformed.get(world.Key("ModelRelease", namespace, name), "")
        failed = Fact(False, Code.OBJECT_MALFORMED, problem)
        return Described(release.ReleaseStatus(), {"Verified": failed, **status.kstatus(failed)})
    found, hearing = memo.standing, judge.hearing(namespace, at)
    judged = found.today if found.today and found.today.release.name == name else hearing.today(name)
    assert judged is not None
    today, ruling = judged.verdict, found.ruling.verdict
    way = restore.way_back(judge, namespace, found, at)
    rollback = (way.prior and report.rollback) or readiness.by_gates(found, way)

    facts = {gate.value: _gate(today, gate) for gate in codes.SIX_GATES}
    facts["Verified"] = _passes(today.findings, "All six gates hold.")
    facts |= status.kstatus(_ready(found, judged))
    facts["RollbackReady"] = rollback.fact
    if report.pods:
        facts["PodsVerified"] = report.pods
    if today.publication is not None:
        facts["PublicationReady"] = _passes(today.publication, "Its history is fit to publish.")
    if found.admitted and (ends := ruling.permission_ends) and hearing.time.reached(ends - NOTICE):
        message = f"A data permission ends at {findings.when(ends)}, and this release with it. Renew it, or retrain."
        facts["PermissionEnding"] = Fact(True, Reason.PERMISSION_ENDING, message)

    prior = judge.standing(namespace, found.rollback, at) if found.rollback else None
    expiries = [expiry for expiry in (today.next_expiry, ruling.next_expiry) if expiry]
    fields = release.ReleaseStatus(
        phase=phases.phase(found, judged),
        bundle=spec.bundle[:19],
        model=judged.release.bundle.model if judged.release.bundle else None,
        rollback=prior.ruling.release.name if prior else found.rollback,
        rollback_readiness=rollback.level,
        next_expiry=min(expiries, default=None),
        permitted_uses=list(ruling.permitted_uses),
        notices=[notice.cause for notice in today.notices],
    )
    return Described(fields, facts, min(memo.until, hearing.time.until, way.until))


def _passes(found: verdict.Findings, message: str = "") -> Fact:
    return status.failure(found) if found else Fact(True, Reason.VERIFIED, message)


def _gate(today: verdict.Verdict, gate: codes.Gate) -> Fact:
    own = tuple(finding for finding in today.findings if finding.gate is gate)
    return Fact(None, Reason.NOT_JUDGED) if gate in today.unjudged and not own else _passes(own)


def _ready(found: standing.Standing, judged: standing.Judged) -> Fact:
    """Whether pods of it are admitted. A promotion outlasts most of today's failures."""
    if found.admitted and found.kept:
        if found.promoted:
            return Fact(True, Reason.PROMOTED, "It is promoted, and no restriction ends it.")
        return Fact(True, Reason.VERIFIED, "It is kept as an approved rollback, and no restriction ends it.")
    ready = _passes(found.findings if found.kept else judged.verdict.findings or found.findings, "All six gates hold.")
    return ready._replace(holds=None) if ready.reason in _AWAITED else ready


async def update(
    known: state.State, recorder: events.Recorder, namespace: str, name: str, report: visit.Report
) -> datetime | None:
    item, at = known.get("ModelRelease", namespace, name), state.now()
    if item is None:
        return None
    fields, facts, until = describe(known.verifier, namespace, name, report, at)
    if await status.write(known, item, fields, facts, at):
        for kind in _ANNOUNCED:
            fact = facts.get(kind)
            warning = fact is not None and (fact.holds is False or kind == "PermissionEnding")
            if fact and status.changed(item, kind, fact) and (warning or kind == "Ready"):
                recorder.emit(item, fact.reason, fact.message, warning=warning)
    return until
