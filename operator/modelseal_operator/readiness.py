"""How ready a release's rollback is."""

from collections.abc import Iterable
from typing import NamedTuple

from modelseal.core import codes, reasons, restore, standing
from modelseal_operator import status

Reason = reasons.Reason
_LEVELS = ("NotReady", "Verified", "Staged", "Hot")


class Readiness(NamedTuple):
    level: str
    fact: status.Fact


def by_gates(found: standing.Standing | None, way: restore.WayBack) -> Readiness:
    """As far as the gates can tell. Staging and standby pods can only add to this."""
    if way.prior:
        name = way.prior.ruling.release.name
        return Readiness("Verified", status.Fact(True, Reason.VERIFIED, f"{name} passes its gates"))
    assert way.obstacle is not None
    if found and way.obstacle.code is codes.Code.ROLLBACK_NOT_NAMED:
        ruling = found.ruling
        if ruling.terms and ruling.terms.recovery == "None":
            return Readiness("NotRequired", status.Fact(True, Reason.NOT_REQUIRED, Reason.NOT_REQUIRED.meaning))
        if found.kept or (ruling.verdict.approval and ruling.verdict.approval.stop_plan):
            return Readiness("StopPlan", status.Fact(True, Reason.STOP_PLAN, Reason.STOP_PLAN.meaning))
    return Readiness("NotReady", status.failure([way.obstacle]))


def least(options: Iterable[Readiness]) -> Readiness:
    """A release is as ready as the least ready workload that serves it."""
    return min(options, key=lambda each: ((False, None, True).index(each.fact.holds), _LEVELS.index(each.level)))
