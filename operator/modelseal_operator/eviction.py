"""Which pods of a bundle that is being left to delete, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from modelseal.core import reasons
from modelseal_operator import pods, survey, visit

Reason = reasons.Reason

LAST_GRACE_SECONDS = 2
"""What a withdrawn pod gets to close its connections, once its time is up."""


class Situation(NamedTuple):
    old: Sequence[pods.Pod]
    new: Sequence[pods.Pod] = ()
    wanted: int = 0
    ended: bool = True
    """False for a rollback on request, whose old pods are as admissible as ever."""
    stop: bool = False
    overdue: bool = False
    replaces_ready: bool = True
    """Whether the controller replaces healthy pods of an old template."""
    replaces_unready: bool = True


class Eviction(NamedTuple):
    pods: Sequence[pods.Pod]
    reason: Reason
    grace_seconds: int | None = None


def plan(now: Situation) -> Eviction | None:
    standing = [pod for pod in now.old if not pod.terminating]
    if now.ended and now.overdue:
        slow = [pod for pod in now.old if pod.grace is None or pod.grace > LAST_GRACE_SECONDS]
        return Eviction(slow, Reason.DEADLINE_PASSED, LAST_GRACE_SECONDS) if slow else None
    if now.ended and now.stop:
        return Eviction(standing, Reason.STOPPING) if standing else None
    if not standing or len(standing) < len(now.old):
        return None
    first = min(standing, key=lambda pod: (pod.ready, pod.name))
    if not first.ready and not now.replaces_unready:
        return Eviction([first], Reason.POD_REPLACED)
    waiting = [pod for pod in now.new if not pod.good]
    if now.ended and waiting and all(pod.unschedulable for pod in waiting):
        return Eviction([first], Reason.MADE_ROOM)
    if not now.replaces_ready and not waiting and len(now.old) + len(now.new) >= now.wanted:
        return Eviction([first], Reason.POD_REPLACED)
    return None


async def carry_out(look: visit.Visit, workload: survey.Workload, bundle: str, now: Situation) -> None:
    pace, key = look.tools.evictions, workload.item["metadata"]["uid"]
    if any(pod.terminating for pod in now.old):
        # The scheduler needs a moment to use the room, before its silence calls for more.
        pace.use(key)
    eviction = plan(now)
    if eviction is None or not (now.stop or now.overdue or look.may(pace, key)):
        return
    pace.use(key)
    for pod in eviction.pods:
        await look.delete_pod(pod, eviction.grace_seconds)
    names = ", ".join(pod.name for pod in eviction.pods)
    look.step(workload, eviction.reason, f"Deleted {names}, of {look.name_of(bundle)}", bundle)
