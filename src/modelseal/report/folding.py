"""Lineages as a graph small enough to read: marked paths stay, and crowds fold into one node each."""

import collections
import dataclasses
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from modelseal.core import claims, closure, codec, lineage

_NODES = 32  # besides bundles, marked paths and folds
_SIBLINGS = 4  # more of one kind under one record are folded, once a graph is too large to show whole
_DEPTH = 5  # levels shown of a graph that is too large to show whole
_PATH_ENDS = 3  # steps kept at each end of a long marked path
_PATHS = 3  # marked paths drawn for one lineage; the folds that hold the others are marked

Mark = Literal["", "path", "cause"]


class Member(NamedTuple):
    digest: str
    kind: str
    name: str


@dataclasses.dataclass
class Node:
    """One record, or a fold of several."""

    members: list[Member]
    mark: Mark = ""

    @property
    def name(self) -> str:
        return self.members[0].name if len(self.members) == 1 else f"{len(self.members):,} records"

    @property
    def kind(self) -> str:
        counts = collections.Counter(member.kind for member in self.members)
        if len(counts) == 1:
            return self.members[0].kind
        return ", ".join(kind for kind, _ in counts.most_common(2)) + (", …" if len(counts) > 2 else "")


class Edge(NamedTuple):
    source: int
    target: int
    label: str
    marked: bool


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def fold(closures: Sequence[closure.Closure], marked: Collection[str]) -> Graph:
    """`marked` holds digests of records or of bytes, the gravest first. Every record is in exactly one node."""
    whole = _Whole()
    for release in closures:
        whole.add(release, marked)
    nodes: list[Node] = []
    places: dict[str, int] = {}
    numbers: dict[object, int] = {}
    for digest, group in whole.groups():
        places[digest] = numbers.setdefault(group, len(nodes))
        if places[digest] == len(nodes):
            nodes.append(Node([]))
        node = nodes[places[digest]]
        node.members.append(whole.members[digest])
        if digest in whole.causes:
            node.mark = "cause"
        elif digest in whole.on_path:
            node.mark = node.mark or "path"
    edges: dict[tuple[int, int], Edge] = {}
    for source, targets in whole.targets.items():
        for target, label in targets.items():
            ends = places[source], places[target]
            on_path = (source, target) in whole.steps
            between_folds = all(len(nodes[end].members) > 1 for end in ends)
            if ends[0] != ends[1] and (on_path or not (between_folds or ends in edges)):
                edges[ends] = Edge(*ends, label, on_path)
    return Graph(nodes, list(edges.values()))


class _Whole:
    """The union of some lineages, unfolded."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.targets: dict[str, dict[str, str]] = collections.defaultdict(dict)
        self.causes: set[str] = set()
        self.on_path: set[str] = set()
        self.steps: set[tuple[str, str]] = set()
        self._roots: dict[str, None] = {}
        self._kept: set[str] = set()

    def add(self, release: closure.Closure, marked: Collection[str]) -> None:
        root = release.digest
        self._roots[root] = None
        self._kept.add(root)
        self.members.setdefault(root, Member(root, "bundle", release.name))
        subjects = dict.fromkeys([*marked, *(release.served[digest] for digest in marked if digest in release.served)])
        self._add_lineage(release.lineage, subjects, [])
        bodies = (claim.body for claim in release.claims.parsed[0])
        for digest in sorted({body.held_out for body in bodies if isinstance(body, claims.Evaluation)}):
            if (held_out := release.held_out(digest)).records:
                self.targets[root].setdefault(digest, "evaluated-on")
                self._add_lineage(held_out, subjects, [root])

    def _add_lineage(self, graph: lineage.Lineage, marked: Collection[str], above: list[str]) -> None:
        ends: list[tuple[str, list[str]]] = [(digest, []) for subject in marked for digest in graph.matching(subject)]
        for digest, record in graph.records.items():
            self.members[digest] = Member(digest, record.kind, record.name)
            for edge in record.edges:
                self.targets[digest].setdefault(edge.to, edge.type)
                if edge.to not in graph.records:
                    self.members.setdefault(edge.to, Member(edge.to, "missing", codec.short(edge.to)))
                    ends += [(digest, [edge.to])] if edge.to in marked else []
        self.causes.update(missing[0] if missing else digest for digest, missing in ends)
        for digest, missing in ends[:_PATHS]:
            trail = [*above, *graph.trail(digest), *missing]
            self.on_path.update(trail)
            self.steps.update(itertools.pairwise(trail))
            self._kept.update(trail if len(trail) < 3 * _PATH_ENDS else trail[:_PATH_ENDS] + trail[-_PATH_ENDS:])

    def groups(self) -> Iterator[tuple[str, object]]:
        """Each record, nearest first, with what names its node: its own digest, or its fold."""
        small = len(self.members) <= _NODES
        room = _NODES
        groups: dict[str, object] = {root: root for root in self._roots}
        depths = dict.fromkeys(self._roots, 0)
        queue = collections.deque(self._roots)
        while queue:
            source = queue.popleft()
            yield source, groups[source]
            fresh = [target for target in self.targets.get(source, ()) if target not in groups]
            siblings = collections.Counter(self.members[target].kind for target in fresh)
            for target in fresh:
                kind = self.members[target].kind
                if small or target in self._kept:
                    groups[target] = target
                elif groups[source] != source:
                    groups[target] = groups[source]
                elif siblings[kind] > _SIBLINGS:
                    groups[target] = (source, kind)
                elif room and depths[source] < _DEPTH and target not in self.on_path:
                    groups[target], room = target, room - 1
                else:
                    groups[target] = (source, "")
                depths[target] = depths[source] + 1
            queue.extend(fresh)
