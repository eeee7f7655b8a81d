"""What auditors ask."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from modelseal.core import closure, findings, impact, lineage, verifier
from modelseal.ledger import book, entries, wording, worlds

# In the order that things which share a second are likely to have happened.
_FACTS = (
    entries.Policy,
    entries.Enrolment,
    entries.Judgement,
    entries.Withdrawal,
    entries.Serving,
    entries.Release,
    entries.Rollback,
)


class Interval(NamedTuple):
    """A workload had a ready pod of one bundle throughout."""

    namespace: str
    workload: str
    release: str
    bundle: str
    bound: bool
    since: datetime
    until: datetime | None
    estimated: bool
    approvers: Sequence[str]
    evidence: Sequence[str]


class Exposure(NamedTuple):
    interval: Interval
    use: str
    path: Sequence[str]


class Replay(NamedTuple):
    release: entries.Release
    at: datetime
    then: Sequence[findings.Finding]
    now: Sequence[findings.Finding]
    """Whether it could serve again: under the terms that it passed, with today's restrictions."""
    anew: Sequence[findings.Finding]
    """Whether it could be promoted for the first time, under today's contract and trust."""


def intervals(ledger: book.Book) -> list[Interval]:
    spans = sorted(ledger.spans(entries.Serving), key=lambda span: span.since)
    return [_interval(ledger, span) for span in spans]


def serving(ledger: book.Book, at: datetime) -> list[Interval]:
    spans = (span for span in ledger.spans(entries.Serving) if span.holds(at))
    return [_interval(ledger, span) for span in sorted(spans, key=lambda span: span.fact.key)]


def _interval(ledger: book.Book, span: book.Span[entries.Serving]) -> Interval:
    fact = span.fact
    release = ledger.release(fact.namespace, fact.bundle, span.since) if fact.bound else None
    return Interval(
        fact.namespace,
        fact.workload,
        wording.release_name(ledger, fact),
        fact.bundle,
        fact.bound,
        span.since,
        span.until,
        span.estimated,
        release.approvers if release else (),
        release.evidence if release else (),
    )


def log(ledger: book.Book) -> list[wording.Line]:
    """Everything, oldest first."""
    lines = [line for kind in _FACTS for span in ledger.spans(kind) for line in wording.of_span(ledger, span)]
    return sorted([*lines, *map(wording.of_event, ledger.events)], key=lambda line: line.at)


def history(ledger: book.Book, workload: str, namespace: str | None) -> list[wording.Line]:
    """What happened to a workload, named as `Kind/name` or `name`, and what befell its releases and namespace."""

    def named(place: str, name: str) -> bool:
        return namespace in (None, place) and workload.lower() in (name.lower(), name.partition("/")[2])

    served = [each for each in intervals(ledger) if named(each.namespace, each.workload)]
    if not served:
        return []
    objects = {(each.namespace, name) for each in served for name in (each.workload, f"ModelRelease/{each.release}")}
    objects |= {(each.namespace, f"Namespace/{each.namespace}") for each in served}
    start = served[0].since
    return [
        line
        for line in log(ledger)
        if (line.namespace, line.object) in objects or (line.object == "ledger" and line.at >= start)
    ]


def closures(judges: Sequence[verifier.Verifier]) -> Iterator[closure.Closure]:
    return (release for judge in judges for _, release in impact.closures(judge))


def exposure(ledger: book.Book, judges: Sequence[verifier.Verifier], subject: str, now: datetime) -> list[Exposure]:
    """Each interval of a bundle that the digest reaches. `judges` are those of `worlds.of_every_release`."""
    reached: dict[str, tuple[lineage.Exposure, Sequence[str]]] = {subject: (lineage.Exposure.SERVED, ())}
    reached |= {
        affected.bundle: max((hit.exposure, hit.path) for hit in affected.hits)
        for judge in judges
        for affected in impact.releases(judge, subject, now)
    }
    return [
        Exposure(each, reached[each.bundle][0].name.lower(), reached[each.bundle][1])
        for each in intervals(ledger)
        if each.bundle in reached
    ]


def replay(ledger: book.Book, releases: Sequence[entries.Release], at: datetime, now: datetime) -> list[Replay]:
    """The verdicts on some releases, judged anew from the recorded bytes."""
    rollbacks = (ledger.release(each.namespace, each.rollback, at) for each in releases if each.rollback)
    needed = list({each.key: each for each in (*filter(None, rollbacks), *releases)}.values())
    parsed: worlds.Parsed = {}
    # Claims that joined a release later may restrict it.
    latest = [ledger.release(each.namespace, each.bundle) or each for each in needed]
    present = worlds.at_time(ledger, latest, now, parsed)
    past = present if (at, needed) == (now, latest) else worlds.at_time(ledger, needed, at, parsed)
    replays = []
    for release in releases:
        today = present.hearing(release.namespace, now).standing(release.bundle)
        then = today if past is present else past.hearing(release.namespace, at).standing(release.bundle)
        assert then and today
        anew = (today.today or today.ruling).verdict.findings
        replays.append(Replay(release, at, then.findings, today.findings, anew))
    return replays
