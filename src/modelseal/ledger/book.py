"""The ledger folded: what holds at its end, and for questions about the past, every interval."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import msgspec

from modelseal import errors
from modelseal.api import ledger
from modelseal.ledger import chain, documents, entries


class Present:
    """What is on record now. The recorder compares this with what it sees."""

    def __init__(self) -> None:
        self.facts: dict[entries.Key, entries.Begin] = {}
        self.ended: dict[entries.Key, datetime] = {}
        """When each fact that no longer holds last did."""
        self.horizon: datetime | None = None
        """Set if the start was pruned: nothing is known of what ended before this."""

    def apply(self, body: entries.Body) -> None:
        if isinstance(body, entries.Begin):
            self.facts[body.fact.key] = body
            self.ended.pop(body.fact.key, None)
        elif isinstance(body, entries.End) and self.facts.pop(body.key, None) is not None:
            self.ended[body.key] = body.at

    def restore(self, checkpoint: entries.Checkpoint, store: documents.Store) -> None:
        self.facts = {begin.fact.key: begin for begin in _restated(checkpoint, store)}
        self.horizon = checkpoint.at

    def begin(self, fact: entries.Fact, at: datetime) -> entries.Begin | None:
        """The entry that would put a fact on record, if it is not. Intervals of one key never overlap."""
        before = self.facts.get(fact.key)
        if before and before.fact == fact:
            return None
        return entries.Begin(max(at, before.at if before else self.ended.get(fact.key, at)), fact)

    def end(self, key: entries.Key, at: datetime, estimated: bool = False) -> entries.End | None:
        before = self.facts.get(key)
        return entries.End(max(at, before.at), key, estimated) if before else None


def _restated(checkpoint: entries.Checkpoint, store: documents.Store) -> list[entries.Begin]:
    try:
        return msgspec.convert(store.read(checkpoint.document), list[entries.Begin])
    except msgspec.MsgspecError as error:
        raise errors.InputError(f"the checkpoint at entry {checkpoint.start} cannot be read: {error}") from error


@dataclasses.dataclass(slots=True)
class Span[F: entries.Fact]:
    fact: F
    since: datetime
    until: datetime | None = None
    estimated: bool = False
    """Whether it ended in a gap, so that `until` is the latest that it can have."""
    replaced: bool = False
    """Whether it ended because another version began."""

    def holds(self, at: datetime) -> bool:
        return self.since <= at and (self.until is None or at < self.until)


class Book:
    """A whole ledger, or its tail from a checkpoint on."""

    def __init__(self, segments: Iterable[ledger.SegmentSpec], reader: chain.Reader | None = None) -> None:
        self.reader = reader or chain.Reader()
        self.documents = documents.Store()
        self.events: list[entries.Event] = []
        self.checkpoints: list[entries.Checkpoint] = []
        self.since: datetime | None = None
        """The earliest time that it can speak for."""
        self.last_recorded: datetime | None = None
        self._spans: dict[type, list[Span[Any]]] = {}
        self._open: dict[entries.Key, Span[Any]] = {}
        self._first: int | None = None
        for segment in segments:
            for entry in self.reader.read(segment):
                self._take(entry)

    def _take(self, entry: entries.Entry) -> None:
        self.last_recorded = entry.recorded_at
        self._first = entry.number if self._first is None else self._first
        if entry.number == 0:
            self.since = entry.recorded_at
        match body := entry.body:
            case entries.Part():
                self.documents.add(body)
            case entries.Checkpoint():
                self.checkpoints.append(body)
                if self.since is None and body.start >= self._first:
                    self.since = body.at
                    self._spans, self._open = {}, {}
                    for begin in _restated(body, self.documents):
                        self._begin(begin)
            case entries.Begin():
                self._begin(body)
            case entries.End():
                if span := self._open.pop(body.key, None):
                    span.until, span.estimated = body.at, body.estimated
            case _:
                self.events.append(body)

    def _begin(self, begin: entries.Begin) -> None:
        if before := self._open.get(begin.fact.key):
            before.until, before.replaced = begin.at, True
        span = self._open[begin.fact.key] = Span(begin.fact, begin.at)
        self._spans.setdefault(type(begin.fact), []).append(span)

    def spans[F: entries.Fact](self, kind: type[F]) -> list[Span[F]]:
        """In the order recorded."""
        return self._spans.get(kind, [])

    def holding[F: entries.Fact](self, kind: type[F], at: datetime) -> Iterator[F]:
        return (span.fact for span in self.spans(kind) if span.holds(at))

    def gaps(self) -> list[entries.Gap]:
        return [event for event in self.events if isinstance(event, entries.Gap)]

    @functools.cached_property
    def _releases(self) -> dict[tuple[str, str], list[Span[entries.Release]]]:
        versions: dict[tuple[str, str], list[Span[entries.Release]]] = {}
        for span in self.spans(entries.Release):
            versions.setdefault((span.fact.namespace, span.fact.bundle), []).append(span)
        return versions

    def release(self, namespace: str, bundle: str, at: datetime | None = None) -> entries.Release | None:
        """The version on record at a time, or the last. A pod is ready before its promotion: then the first."""
        versions = self._releases.get((namespace, bundle))
        if not versions:
            return None
        return next((span for span in reversed(versions) if at is None or span.since <= at), versions[0]).fact
