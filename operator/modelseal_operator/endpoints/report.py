"""The status of a ModelEndpoint."""

from modelseal.api import endpoint
from modelseal.core import codes, findings, reasons, standing
from modelseal_operator import children, journal, observation, readiness, staging, status
from modelseal_operator.endpoints import views

Code = codes.Code
Fact = status.Fact
Reason = reasons.Reason

_POLL_SECONDS = 5


async def write(view: views.View) -> None:
    look, item, bundle = view.look, view.workload.item, view.plan.selected
    ready, found = await _ready(view), look.standing(bundle)
    level = await _readiness(view, bundle) if bundle else None
    own = [pod for pod in view.workload.running(bundle or "") if not pod.terminating]
    fields = endpoint.EndpointStatus(
        desired=view.spec.release,
        serving=look.name_of(bundle) if bundle else None,
        serving_bundle=bundle,
        rollback=look.name_of(found.rollback) if found and found.rollback else None,
        rollback_readiness=level.level if level else None,
        replicas=len(own),
        ready_replicas=sum(pod.good for pod in own),
        selector=",".join(f"{key}={value}" for key, value in children.labels(view.workload.name, bundle).items()),
    )
    facts = status.kstatus(ready) | ({"RollbackReady": level.fact} if level else {})
    if await status.write(look.known, item, fields, facts, look.at) and status.changed(item, "Ready", ready):
        look.tools.recorder.emit(item, ready.reason, ready.message, warning=ready.holds is False)


async def _ready(view: views.View) -> Fact:
    look, plan, desired = view.look, view.plan, view.desired
    instead = f"{look.name_of(plan.selected)} serves." if plan.selected else "Nothing serves."
    found = look.standing(desired)
    if view.problem:
        return view.problem
    if not desired or not found:
        message = f"there is no ModelRelease {view.spec.release} in {look.namespace}"
        return Fact(None, Code.RELEASE_MISSING, f"{instead} {findings.Finding(Code.RELEASE_MISSING, '', message)}")
    if not view.now.goal:
        reason, why = _why_not(view, found)
        return Fact(False, reason, f"{instead} {why}")
    if waiting := await view.unobserved(desired):
        own = view.workload.running(desired)
        if any(pod.pin_failure for pod in own):
            return Fact(False, Reason.PIN_CHECK_FAILED, f"{instead} {waiting}")
        if any(pod.probed.passed is False for pod in own):
            return Fact(False, Reason.DRIFTED, f"{instead} {waiting}")
        look.again_in(_POLL_SECONDS)
        return Fact(None, Reason.PROGRESSING, f"{instead} For {view.spec.release}, {waiting}")
    return Fact(True, Reason.SERVING, instead)


def _why_not(view: views.View, desired: standing.Standing) -> tuple[str, str]:
    """Why the release that git names may not serve. "Rolled back" and "stopped" are said only once observed."""
    plan, name, bundle = view.plan, view.spec.release, desired.ruling.release.digest
    held, ended = bundle in view.held, view.look.ended(bundle)
    if held:
        why = f"A rollback from {name} was asked for. Name another release, or delete the ModelRollback."
        refusal = Fact(False, Reason.ROLLED_BACK, why)
    else:
        refusal = status.failure(desired.findings)
        why = f"{name} is refused: {refusal.message}"
    # The pods count too, since a quota may have refused the record.
    if journal.open_bundles(view.look, view.workload) or ((held or ended) and view.workload.running(bundle)):
        return Reason.STOPPING if plan.stopped else Reason.ROLLING_BACK, why
    if plan.stopped:
        return Reason.STOPPED, why
    returned = ended and plan.selected and plan.selected == desired.rollback
    return Reason.ROLLED_BACK if returned else refusal.reason, why


async def _readiness(view: views.View, bundle: str) -> readiness.Readiness:
    look, way = view.look, view.look.way_back(bundle)
    level, terms = readiness.by_gates(look.standing(bundle), way), look.terms(bundle)
    if not way.prior or not way.prior.kept or not terms or look.ended(bundle):
        return level
    target, name = way.prior.ruling.release.digest, way.prior.ruling.release.name
    if view.now.hot:
        own = view.workload.running(target)
        short = observation.shortfall(own, view.spec.replicas)
        broken = any(p.pin_failure or p.pull_failure or p.unschedulable or p.probed.passed is False for p in own)
        if not short:
            level = readiness.Readiness("Hot", Fact(True, Reason.HOT, f"The standby pods of {name} are ready"))
        elif broken:
            level = readiness.Readiness(
                "NotReady", Fact(False, Reason.STAGING_FAILED, f"Of the standby {name}, {short}")
            )
        else:
            level = readiness.Readiness("Verified", Fact(None, Reason.STAGING, f"Of the standby {name}, {short}"))
    elif "Staged" in (view.spec.rollback_readiness, terms.rollback_readiness):
        level = await staging.tend(look, view.workload, way.prior, view.template(target))
    report = look.report(bundle)
    report.rollback = readiness.least([level, report.rollback or level])
    return level
