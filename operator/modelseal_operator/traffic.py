"""Plan: which release a ModelEndpoint's Service selects, and which have pods."""

from collections.abc import Mapping
from typing import NamedTuple


class Fleet(NamedTuple):
    """The pods of one bundle."""

    good: int = 0
    sound: int = 0
    """Those that are good, or would be but for a probe that is still out."""
    retained: bool = False


class Situation(NamedTuple):
    replicas: int
    goal: str | None
    """The bundle that git names, if it may serve."""
    serving: str | None
    """The bundle that the operator remembers."""
    selected: str | None = None
    """The bundle that the Service names. Anyone may have edited that."""
    ended: bool = False
    held: bool = False
    """Whether a rollback from the serving bundle was asked for."""
    overdue: bool = False
    hot: bool = False
    rollbacks: Mapping[str, str] = {}
    """The admissible rollback of each bundle."""
    fleets: Mapping[str, Fleet] = {}
    """For each bundle that has a Deployment."""


class Plan(NamedTuple):
    serving: str | None
    stopped: bool = False
    starting: str | None = None
    """A candidate, or a rollback, whose pods must come up before traffic moves."""
    standby: str | None = None

    @property
    def selected(self) -> str | None:
        return None if self.stopped else self.serving

    @property
    def bundles(self) -> list[str]:
        return [bundle for bundle in dict.fromkeys((self.selected, self.starting, self.standby)) if bundle]


def plan(now: Situation) -> Plan:
    serving, prior = now.serving, now.rollbacks.get(now.serving or "")
    if now.goal and now.goal != serving and _is_up(now, now.goal):
        serving = now.goal
    elif (now.ended or now.held) and prior:
        if not _takes_over(now, prior):
            # A candidate would compete with the rollback for room.
            return Plan(serving, starting=prior)
        serving = prior
    elif now.ended:
        return Plan(serving, stopped=True, starting=now.goal)
    standby = now.rollbacks.get(serving or "") if now.hot else None
    # A standby must not take the room that the serving pods need.
    if standby not in now.fleets and now.fleets.get(serving or "", Fleet()).good < now.replicas:
        standby = None
    return Plan(serving, starting=now.goal if now.goal != serving else None, standby=standby)


def _is_up(now: Situation, candidate: str) -> bool:
    """It is retained first, with its rollback. With nothing else to serve, one pod is better than none."""
    fleet = now.fleets.get(candidate, Fleet())
    needed = now.replicas if now.fleets.get(now.serving or "", Fleet()).sound else min(1, now.replicas)
    return fleet.good >= needed and (fleet.retained or not now.replicas)


def _takes_over(now: Situation, prior: str) -> bool:
    fleet, old = now.fleets.get(prior, Fleet()), now.fleets.get(now.serving or "", Fleet())
    if now.overdue or not old.sound or (fleet.sound and now.selected == prior):
        return True
    if now.hot and now.ended and fleet.sound:
        return True
    return fleet.good >= min(now.replicas, old.sound)
