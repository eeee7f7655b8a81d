"""How completely a lineage is described. It informs people, and never gates."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from modelseal.core import records

_WEIGHTS = (0.25, 0.25, 0.25, 0.15, 0.10)
SOURCE_KINDS = frozenset({"dataset", "weights", "adapter"})


class Coverage(NamedTuple):
    """Shares from 0 to 1. A share of nothing is 0."""

    sources_located: float
    transformations_with_code: float
    records_with_digest: float
    sources_licensed: float
    records_with_contributor: float
    depth: int
    """The longest chain of artifacts, in steps. Transformations between them are not counted."""

    @property
    def summary(self) -> float:
        return round(sum(weight * share for weight, share in zip(_WEIGHTS, self, strict=False)), 4)


def sources(shelf: Mapping[str, records.Record]) -> list[records.Record]:
    """The data and models that come from nothing else on record."""
    return [record for record in shelf.values() if record.kind in SOURCE_KINDS and not record.edges]


def has_code(transformation: records.Record) -> bool:
    return bool(transformation.commit) or any(edge.type == "used-code" for edge in transformation.edges)


def measure(shelf: Mapping[str, records.Record]) -> Coverage:
    """Of records by digest, such as a Lineage's."""
    artifacts = [record for record in shelf.values() if record.kind not in ("bundle", "transformation")]
    origins = sources(shelf)
    return Coverage(
        _share(record.location for record in origins),
        _share(has_code(record) for record in shelf.values() if record.kind == "transformation"),
        _share(record.content for record in artifacts),
        _share(record.licence for record in origins),
        _share(record.contributors or _maker(record, shelf) for record in artifacts),
        _depth(shelf),
    )


def _share(values: Iterable[object]) -> float:
    truths = [bool(value) for value in values]
    return sum(truths) / len(truths) if truths else 0.0


def _maker(record: records.Record, shelf: Mapping[str, records.Record]) -> bool:
    return any(edge.type == "produced-by" and edge.to in shelf and shelf[edge.to].contributors for edge in record.edges)


def _depth(shelf: Mapping[str, records.Record]) -> int:
    depths: dict[str, int] = {}
    stack = list(shelf)
    while stack:
        digest = stack[-1]
        if digest not in depths:
            parents = [edge.to for edge in shelf[digest].edges if edge.to in shelf]
            if pending := [parent for parent in parents if parent not in depths]:
                stack += pending
                continue
            steps = (depths[parent] + (shelf[parent].kind != "transformation") for parent in parents)
            depths[digest] = max(steps, default=0)
        stack.pop()
    return max(depths.values(), default=0)
