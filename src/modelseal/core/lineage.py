"""The walk from one record to all its ancestors.

Records are keyed by the hash of their own bytes, which hold their edges, so a cycle cannot be written.
"""

import enum
import functools
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence

from modelseal import errors, limits
from modelseal.core import codec, codes, findings, records

Code = codes.Code
Shelf = Mapping[str, records.Record | errors.InputError]


class Exposure(enum.IntEnum):
    """How a release uses a record. A path is as weak as its weakest edge; the strongest path counts."""

    POOL = 0
    EVALUATION = 1
    TRAINING = 2
    SERVED = 3


WEAK_EDGES = {"evaluated-on": Exposure.EVALUATION, "pooled": Exposure.POOL}


class Lineage:
    """What one root reaches, and what is wrong with the graph. It depends on no policy and no time."""

    def __init__(self, root: str, shelf: Shelf, held_out: bool = False) -> None:
        self.root = root
        self.records: dict[str, records.Record] = {}
        self.produced: dict[str, records.Record] = {}
        """The records that a transformation made."""
        self.trained_on: set[str] = set()
        self.findings: list[findings.Finding] = []
        self.whole = True
        """Whether every edge resolved. If not, that is reported, and what follows from it is not."""
        self._held_out = held_out
        self._child: dict[str, str] = {}
        self.exposures: dict[str, Exposure] = {}
        """Of each record whose exposure is not TRAINING."""
        record = shelf.get(root)
        if isinstance(record, records.Record):
            self._walk(record, shelf)
        elif record is not None:
            self.findings.append(findings.unreadable(record, Code.RECORD_MALFORMED, root, "record"))

    def _walk(self, top: records.Record, shelf: Shelf) -> None:
        """Follow strong edges first, so that each record is reached once, by its strongest path."""
        reached, child, allowed = self.records, self._child, records.ALLOWED_EDGES
        waiting: dict[Exposure, list[tuple[str, str, records.Record]]] = {e: [] for e in Exposure}
        waiting[Exposure.EVALUATION if self._held_out else Exposure.TRAINING].append((self.root, "", top))
        for tier in (Exposure.TRAINING, Exposure.EVALUATION, Exposure.POOL):
            level, depth, weak = waiting[tier], 0, tier < Exposure.TRAINING
            while level:
                following = []
                for digest, source, record in level:
                    if digest in reached:
                        continue
                    reached[digest], child[digest], deepest = record, source, depth
                    if weak:
                        self.exposures[digest] = tier
                    elif depth <= 1 and top.kind == "bundle":
                        self.exposures[digest] = Exposure.SERVED
                    for edge in record.edges:
                        target = shelf.get(edge.to)
                        if type(target) is not records.Record:
                            self._unresolved(digest, edge, shelf)
                            continue
                        if (record.kind, edge.type, target.kind) not in allowed:
                            self._misplaced(digest, edge, target)
                        if edge.type == "produced-by":
                            self.produced[digest] = record
                        elif edge.type == "trained-on" and not weak:
                            self.trained_on.add(edge.to)
                        if edge.type in WEAK_EDGES and WEAK_EDGES[edge.type] < tier:
                            waiting[WEAK_EDGES[edge.type]].append((edge.to, digest, target))
                        elif edge.to not in reached:
                            following.append((edge.to, digest, target))
                if deepest > limits.CLOSURE_DEPTH or len(reached) > limits.RECORDS_PER_CLOSURE:
                    bounds = f"{limits.RECORDS_PER_CLOSURE} records or {limits.CLOSURE_DEPTH} levels"
                    self.findings.append(self.finding(Code.LIMIT_EXCEEDED, self.root, f"over {bounds}"))
                    return
                level, depth = following, depth + 1

    def _unresolved(self, source: str, edge: records.Edge, shelf: Shelf) -> None:
        error, self.whole = shelf.get(edge.to), False
        if isinstance(error, Exception):
            message = findings.unreadable(error, Code.RECORD_MALFORMED, edge.to, "record")
            self._report(message.code, source, edge.to, message.message)
        else:
            what = f"its {edge.type} edge points at {codec.short(edge.to)}, which no record hashes to"
            self._report(Code.RECORD_MISSING, source, edge.to, f"{self.records[source].name}: {what}")

    def _misplaced(self, source: str, edge: records.Edge, target: records.Record) -> None:
        record = self.records[source]
        if edge.type in records.EDGE_TYPES:
            message = f"a {edge.type} edge cannot join {record.kind} {record.name} to {target.kind} {target.name}"
            self._report(Code.EDGE_MISPLACED, source, source, message)
        else:
            message = f"the edge from {record.name} to {target.name} has the type {edge.type!r}"
            self._report(Code.EDGE_UNTYPED, source, source, message)

    def _report(self, code: Code, source: str, subject: str, message: str) -> None:
        if sum(finding.code is code for finding in self.findings) < limits.FINDINGS_PER_CODE:
            self.findings.append(findings.Finding(code, subject, message, self.path(source)))

    def finding(self, code: Code, digest: str, message: str, ends: bool = False) -> findings.Finding:
        """A finding about one record, with the path to it."""
        return findings.Finding(code, digest, message, self.path(digest), ends)

    def trail(self, digest: str, most: int = limits.RECORDS_PER_CLOSURE) -> list[str]:
        """The digests from the root to this record, or the last `most` of them."""
        trail: list[str] = []
        while digest and len(trail) < most:
            trail.append(digest)
            digest = self._child[digest]
        return trail[::-1]

    def path(self, digest: str) -> tuple[str, ...]:
        """The names along the trail. A long one keeps its ends, so that a finding costs little."""
        trail = self.trail(digest, limits.PATH_STEPS)
        start = ["evaluation"] if self._held_out else []
        start += [self.records[self.root].name, "…"] if trail[0] != self.root else []
        return (*start, *(self.records[step].name for step in trail))

    def exposure(self, digest: str) -> Exposure:
        return self.exposures.get(digest, Exposure.TRAINING)

    @functools.cached_property
    def described(self) -> dict[str, Sequence[str]]:
        """For each digest of bytes, the records that describe them."""
        # Most bytes have one record, and a list for each would keep the garbage collector busy.
        index: dict[str, Sequence[str]] = {}
        twins: dict[str, list[str]] = {}
        for digest, record in self.records.items():
            if record.content and (first := index.setdefault(record.content, (digest,))[0]) != digest:
                twins.setdefault(record.content, [first]).append(digest)
        index.update(twins)
        return index

    @functools.cached_property
    def datasets(self) -> dict[str, records.Record]:
        """Those that were used, not merely pooled."""
        return {
            digest: record
            for digest, record in self.records.items()
            if record.kind == "dataset" and self.exposures.get(digest) is not Exposure.POOL
        }

    @functools.cached_property
    def unknown(self) -> list[str]:
        """The records in use whose provenance is recorded as unknown."""
        marked = (digest for digest, record in self.records.items() if record.provenance == "unknown")
        return [digest for digest in marked if self.exposure(digest) > Exposure.POOL]

    def named_in(self, subjects: Iterable[KeysView[str]]) -> list[str]:
        """The records that any of these sets names, as a record or as content."""
        found: set[str] = set()
        for named in subjects:
            if named:
                found.update(named & self.records.keys())
                found.update(d for content in named & self.described.keys() for d in self.described[content])
        return sorted(found)

    def matching(self, subject: str) -> Sequence[str]:
        """The records that a digest names, as a record or as content."""
        return [subject] if subject in self.records else self.described.get(subject, [])

    def targets(self, record: records.Record) -> Iterator[tuple[records.Edge, records.Record]]:
        """A record's edges that resolve."""
        for edge in record.edges:
            if target := self.records.get(edge.to):
                yield edge, target

    def lacking(self, starts: list[str], wanted: Callable[[records.Edge, records.Record], bool]) -> list[str]:
        """The starts with no wanted edge among the records that really went into them. They share one walk."""
        found: dict[str, bool] = {}
        stack = list(starts)
        while stack:
            if (digest := stack[-1]) not in found:
                targets = list(self.targets(self.records[digest]))
                below = [edge.to for edge, _ in targets if edge.type not in WEAK_EDGES]
                met = any(wanted(edge, target) for edge, target in targets) or any(map(found.get, below))
                if not met and (pending := [each for each in below if each not in found]):
                    stack += pending
                    continue
                found[digest] = met
            stack.pop()
        return [start for start in starts if not found[start]]
