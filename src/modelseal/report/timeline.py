"""What served when, as bars on one axis. Positions are percentages of its length."""

import dataclasses
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from modelseal.core import findings
from modelseal.ledger import book, entries, queries

_INTERVALS = 1_000
_TICKS = 6


class Tick(NamedTuple):
    left: float
    label: str


class Bar(NamedTuple):
    left: float
    width: float
    look: str
    label: str
    title: str


class Lane(NamedTuple):
    name: str
    bars: list[Bar]


@dataclasses.dataclass
class Timeline:
    start: datetime
    end: datetime
    omitted: int
    lanes: list[Lane] = dataclasses.field(default_factory=list)

    @property
    def ticks(self) -> list[Tick]:
        length = self.end - self.start
        form = "%Y-%m-%d" if length.days >= _TICKS else "%d %b %H:%M" if length > timedelta(hours=1) else "%H:%M:%S"
        instants = (self.start + length * step / _TICKS for step in range(_TICKS))
        return [Tick(self._place(instant), instant.astimezone(UTC).strftime(form)) for instant in instants]

    def bar(self, since: datetime, until: datetime | None, look: str, label: str, title: str) -> Bar:
        left = self._place(since)
        period = f" to {findings.when(until)}" if until and until > since else "" if until else " onwards"
        width = round(self._place(until or self.end) - left, 2)
        return Bar(left, width, look, label, f"{title}, {findings.when(since)}{period}")

    def _place(self, instant: datetime) -> float:
        return round(100 * min(max((instant - self.start) / (self.end - self.start), 0), 1), 2)


def of(ledger: book.Book, admitted: Mapping[tuple[str, str], bool], at: datetime) -> Timeline | None:
    """`admitted` is today's verdict, by namespace and bundle. None if nothing has served."""
    every = [interval for interval in queries.intervals(ledger) if interval.since <= at]
    shown = sorted(every, key=lambda interval: interval.until or at)[-_INTERVALS:]
    if not shown:
        return None
    start = min(interval.since for interval in shown)
    line = Timeline(start, max(at, start + timedelta(seconds=_TICKS)), len(every) - len(shown))
    # Bundles overlap during a rollout, so a workload takes as many lanes as it then needs.
    lanes: dict[str, list[Lane]] = {}
    for interval in sorted(shown, key=lambda interval: interval.since):
        verdict = admitted.get((interval.namespace, interval.bundle)) if interval.bound else None
        look = {True: "admitted", False: "refused", None: "unverified"}[verdict]
        bar = line.bar(interval.since, interval.until, look, interval.release, interval.release)
        name = f"{interval.namespace}/{interval.workload}"
        own = lanes.setdefault(name, [])
        free = next((lane for lane in own if lane.bars[-1].left + lane.bars[-1].width <= bar.left + 0.01), None)
        if free is None:
            own.append(free := Lane("" if own else name, []))
        free.bars.append(bar)
    line.lanes = [lane for name in sorted(lanes) for lane in lanes[name]]
    withdrawals = [
        line.bar(span.since, span.since, "withdrawal", "", f"{span.fact.name}: {span.fact.reason}")
        for span in ledger.spans(entries.Withdrawal)
        if start <= span.since <= at
    ]
    gaps = [line.bar(g.at, g.until, "gap", "", g.reason) for g in ledger.gaps() if start <= g.until and g.at <= at]
    line.lanes += [Lane(name, bars) for name, bars in (("Withdrawals", withdrawals), ("Gaps", gaps)) if bars]
    return line
