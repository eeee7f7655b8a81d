"""What a run did and saw, as plain data. Times are seconds since the epoch. Release names are unique in a run."""

import collections
import dataclasses
import math
from typing import NamedTuple


@dataclasses.dataclass
class Period:
    """Of one release."""

    release: str
    since: float
    until: float = math.inf

    def holds(self, at, slack=0.0):
        return self.since - slack <= at <= self.until + slack


@dataclasses.dataclass
class Pod:
    name: str
    release: str | None
    """The one that its annotation names."""
    parts: set[str]
    """The releases that its environment and its ConfigMap come from."""
    files: str | None
    """The release whose folder it reads. Only the pin check can tell, so such a pod may be admitted."""
    created: float
    started: bool = False
    was_ready: bool = False
    stopped: float | None = None
    """When it was first seen to be deleted."""
    restarts: list[float] = dataclasses.field(default_factory=list)


class Answer(NamedTuple):
    asked: float
    service: str | None
    """The Service's namespace, or None if a pod was asked directly."""
    pod: str | None
    """None if nothing answered."""
    parts: tuple[str, ...] = ()
    """The releases of the environment, the head, the tokenizer and the calibration."""


@dataclasses.dataclass
class Rollback:
    source: str
    target: str
    began: float
    observed: float | None = None
    """When the source had no pod left, and the target answered."""
    reported: float | None = None
    """When the operator was seen to say RolledBack."""


@dataclasses.dataclass
class Record:
    approved: set[str] = dataclasses.field(default_factory=set)
    withdrawn: dict[str, float] = dataclasses.field(default_factory=dict)
    wanted: list[Period] = dataclasses.field(default_factory=list)
    """While nothing had replaced or ended a release."""
    served: list[Period] = dataclasses.field(default_factory=list)
    """While a release had a ready pod that its Service selected."""
    pods: dict[str, Pod] = dataclasses.field(default_factory=dict)
    answers: list[Answer] = dataclasses.field(default_factory=list)
    rollbacks: list[Rollback] = dataclasses.field(default_factory=list)
    cold_starts: list[Period] = dataclasses.field(default_factory=list)
    stuck: list[str] = dataclasses.field(default_factory=list)
    """What the run gave up waiting for."""
    counts: collections.Counter = dataclasses.field(default_factory=collections.Counter)
    ended: float = math.inf


class Ledger(NamedTuple):
    """The operator's account."""

    verified: bool
    served: list[Period]
    gaps: list[Period]
