"""The rollback of a plain workload."""

import enum
from typing import NamedTuple

import msgspec

from modelseal import errors
from modelseal.core import reasons, restore, standing, workloads
from modelseal.kube import client
from modelseal_operator import configs, eviction, journal, observation, rewriting, survey, visit

Reason = reasons.Reason

_POLL_SECONDS = 5


class Move(enum.Enum):
    NOTHING = enum.auto()
    REWRITE = enum.auto()
    FOLLOW = enum.auto()
    STOP = enum.auto()
    REFUSE = enum.auto()
    GIVE_UP = enum.auto()


class Situation(NamedTuple):
    ended: bool = False
    requested: bool = False
    begun: bool = False
    named: bool = True
    """Whether a template still names the bundle."""
    replaceable: bool = False
    """Whether the templates name releases whose pods would be admitted."""
    pods: bool = True
    blocked: bool = False
    """Whether there is no admissible rollback, or no owner to write it to."""


def decide(now: Situation) -> Move:
    if now.ended and (now.named or (now.pods and not now.replaceable)):
        if not now.blocked:
            return Move.REWRITE
        return Move.STOP if now.pods or now.begun else Move.REFUSE if now.requested else Move.NOTHING
    if now.named:
        if not now.requested:
            return Move.GIVE_UP
        return Move.REFUSE if now.blocked else Move.REWRITE
    return Move.FOLLOW if now.begun or (now.ended and now.pods) else Move.REFUSE


async def tend(look: visit.Visit, workload: survey.Workload) -> bool:
    """Returns whether the workload is leaving any bundle."""
    _note_uses(look, workload)
    if rewriting.owes(workload.item):
        await rewriting.hand_over(look.known, workload.item)
    present = workload.named | {pod.bundle for pod in workload.pods if pod.running}
    leaving = set(filter(look.ended, present)) | journal.open_bundles(look, workload)
    for bundle in sorted(leaving):
        if await _leave(look, workload, journal.Entry(look, workload, bundle)):
            break
    return bool(leaving)


def _note_uses(look: visit.Visit, workload: survey.Workload) -> None:
    for pod in workload.pods:
        if pod.bundle and (pod.running or pod.served):
            look.use(pod.bundle).served |= pod.served
    for index, template in enumerate(workload.templates):
        if (bundle := workloads.bundle_of(template)) and (use := look.use(bundle)).served:
            found, slot = look.standing(bundle), restore.slot(workload.item, index)
            first = not (found and found.kept and slot in found.kept.spec.templates)
            proven = any(pod.served and pod.bundle == bundle for pod in workload.pods)
            if proven and not restore.unwritable(workload.item) and (first or is_settled(workload.item, workload.pods)):
                use.templates[slot] = msgspec.json.encode(template, order="sorted").decode()


def is_settled(item: client.Object, own: survey.Pods) -> bool:
    """Whether the present template is the one that serves, and not an edit that may never come up."""
    reported, wanted = item.get("status", {}), survey.wanted_pods(item)
    updated = reported.get(
        "updatedReplicas", reported.get("updatedNumberScheduled", 0 if "strategy" in item["spec"] else wanted)
    )
    running = [pod for pod in own if pod.running]
    return survey.is_caught_up(item) and updated >= wanted == len(running) and all(pod.good for pod in running)


async def _leave(look: visit.Visit, workload: survey.Workload, entry: journal.Entry) -> bool:
    """Returns whether the workload was written to, which makes the rest of this look at it stale."""
    bundle, way = entry.bundle, look.way_back(entry.bundle)
    old, ended = workload.running(bundle), look.ended(bundle)
    obstacle = restore.unwritable(workload.item) or (way.obstacle and way.obstacle.cause)
    if not look.enforcing:
        obstacle = "the contract's mode is not Enforce, so the operator changes nothing"
    replaceable = bool(workload.named) and all(map(look.admitted, workload.named))
    named = bundle in workload.named
    move = decide(Situation(ended, entry.requested, entry.begun, named, replaceable, bool(old), bool(obstacle)))
    look.use(bundle).leaving |= move is not Move.NOTHING
    why = cause(look, bundle)
    match move:
        case Move.REFUSE:
            await entry.record(Reason.ROLLBACK_REFUSED, obstacle or f"{workload.title} does not name this bundle")
        case Move.GIVE_UP:
            await entry.record(Reason.OVERTAKEN, f"{look.name_of(bundle)} may serve again")
        case Move.STOP:
            await entry.record(Reason.STOPPING if old else Reason.STOPPED, f"{why}. Serving stops: {obstacle}")
            await _end_jobs(look, workload, bundle)
            await eviction.carry_out(
                look, workload, bundle, eviction.Situation(old, stop=True, overdue=bool(old) and entry.is_overdue())
            )
        case Move.REWRITE:
            assert way.prior is not None
            try:
                await _rewrite(look, workload, entry, way.prior, why)
            except errors.ModelsealError:
                await eviction.carry_out(
                    look, workload, bundle, eviction.Situation(old, ended=ended, overdue=entry.is_overdue())
                )
                raise
            return True
        case Move.FOLLOW:
            await _follow(look, workload, entry, why)
    return False


def cause(look: visit.Visit, bundle: str) -> str:
    found, name = look.standing(bundle), look.name_of(bundle)
    ending = [finding for finding in found.findings if finding.ends] if found else []
    return f"{name} ended: {ending[0].cause}" if ending else f"A rollback from {name} was asked for"


async def _rewrite(
    look: visit.Visit, workload: survey.Workload, entry: journal.Entry, prior: standing.Standing, why: str
) -> None:
    release = prior.ruling.release
    if not entry.begun or entry.target != release.digest:
        await entry.record(Reason.ROLLING_BACK, f"{why}. Rolling back to {release.name}", release.digest)
    if not look.admitted(release.digest):
        # It has no admissible rollback of its own, so admission passes it only once this visit has retained it.
        await eviction.carry_out(
            look, workload, entry.bundle, eviction.Situation(workload.running(entry.bundle), overdue=entry.is_overdue())
        )
        look.again_in(1)
        return

    def choose(index: int, template: client.Object) -> client.Object | None:
        named = workloads.bundle_of(template)
        if not named or (named != entry.bundle and look.admitted(named)):
            return None
        return restore.template(
            look.judge, look.namespace, prior, restore.slot(workload.item, index), template, look.at
        )

    try:
        await configs.ensure(look, workload, release.digest)
        written = await rewriting.rewrite(look.known, workload.item, release.digest, choose)
    except client.ApiError as error:
        if error.status != 409:
            await entry.record(Reason.WRITE_REFUSED, f"{why}. {error.message}", release.digest)
        raise
    if written:
        look.step(
            workload, Reason.TEMPLATE_RESTORED, f"Wrote the template of {release.name}", entry.bundle, release.digest
        )
        await rewriting.hand_over(look.known, written)
    look.again_in(1)


async def _follow(look: visit.Visit, workload: survey.Workload, entry: journal.Entry, why: str) -> None:
    """The templates are right. See the old pods out, and say "rolled back" only when that is observed."""
    item, bundle, found = workload.item, entry.bundle, look.standing(entry.bundle)
    target = entry.target or (found.rollback if found else None)
    if target not in workload.named or look.ended(target):
        target = None
    old = workload.running(bundle)
    new = [pod for pod in workload.pods if pod.running and pod.bundle in workload.named]
    waiting = observation.lingering(old, look.name_of(bundle))
    if target and (trouble := await _unobserved(look, workload, new, patient=bool(old))):
        waiting = f"{waiting}; {trouble}" if waiting else trouble
    if waiting:
        await entry.record(Reason.ROLLING_BACK, f"{why}. {waiting}", target)
        look.again_in(_POLL_SECONDS)
    elif target:
        await entry.record(Reason.ROLLED_BACK, f"{why}. Only {look.name_of(target)} serves", target)
    else:
        await entry.record(Reason.OVERTAKEN, f"{why}. None of its pods runs, and the workload has moved on")
    if not old or not look.enforcing:
        return
    overdue, ended = entry.is_overdue(), look.ended(bundle)
    if ended:
        await _end_jobs(look, workload, bundle)
    if overdue or survey.is_caught_up(item):
        passive = item["spec"].get("updateStrategy", {}).get("type") == "OnDelete" or workload.kind.startswith(
            "Replica"
        )
        now = eviction.Situation(
            old,
            new,
            survey.wanted_pods(item),
            ended=ended,
            overdue=overdue,
            replaces_ready=not passive,
            replaces_unready=not passive and workload.kind != "StatefulSet",
        )
        await eviction.carry_out(look, workload, bundle, now)


async def _unobserved(look: visit.Visit, workload: survey.Workload, new: survey.Pods, patient: bool) -> str | None:
    if not survey.is_caught_up(workload.item):
        return "its controller has yet to see the restored template"
    if (short := observation.shortfall(new, survey.wanted_pods(workload.item))) or patient:
        return short
    own = {pod.uid for pod in workload.pods}
    # A Service may span other workloads, which answer for themselves.
    others = {item["metadata"]["uid"] for item in look.known.within("Pod", look.namespace).values()} - own
    slices = observation.listing_any(await look.slices(), own)
    return observation.stray(slices, others | {pod.uid for pod in new if pod.good})


async def _end_jobs(look: visit.Visit, workload: survey.Workload, bundle: str) -> None:
    """A Job keeps its template. One whose pods are refused would hold up its CronJob for good."""
    for job in workload.members if workload.kind == "CronJob" else ():
        finished = any(c["type"] in ("Complete", "Failed") for c in job.get("status", {}).get("conditions", ()))
        if not finished and bundle in map(workloads.bundle_of, workloads.templates(job)):
            await look.delete_owner(job)
