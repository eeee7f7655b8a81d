"""A foreign graph, whose nodes refer to each other by id, turned into records, which do so by digest."""

import dataclasses
import fnmatch
from collections.abc import Iterator
from typing import Any, NamedTuple

from modelseal import errors, limits
from modelseal.core import codec, records
from modelseal.interop import foreign
from modelseal.pins import roles

CONTAINS, DEPENDS_ON = "contains", "depends-on"
"""The roles of derived-from edges for which the source states only composition or dependency."""

_NAME_CHARS = 253
_CYCLE_STEPS = 8
_SAFE_INTEGER = 2**53
_ROLE_KINDS: dict[str, records.Kind] = {
    "adapter": "adapter",
    "calibration": "calibration",
    "chat-template": "prompt",
    "routing": "routing",
    "tokenizer": "tokenizer",
    "weights": "weights",
}
_OTHER_NAMES: dict[records.Kind, str] = {
    "dataset": "*.csv *.tsv *.jsonl *.parquet *.arrow *.tfrecord hf://datasets/* *huggingface.co/datasets/*",
    "image": "oci://* docker://* pkg:docker/* pkg:oci/*",
    "weights": "hf://* pkg:huggingface/*",
    "code": "*.py *.ipynb *.sh *.whl git+* pkg:*",
}


class Link(NamedTuple):
    type: str
    to: str
    role: str = ""


@dataclasses.dataclass(slots=True)
class Node:
    kind: records.Kind
    name: str
    fields: dict[str, Any] = dataclasses.field(default_factory=dict)
    """Those of its record."""
    links: list[Link] = dataclasses.field(default_factory=list)
    exact: str = ""
    """The record's own text, where the document is one of our exports."""


def guess_kind(*names: str) -> records.Kind:
    """For formats that give only a file name or a URI."""
    for name in names:
        if kind := _ROLE_KINDS.get(roles.propose(name)):
            return kind
        for kind, patterns in _OTHER_NAMES.items():
            if any(fnmatch.fnmatchcase(name.lower(), pattern) for pattern in patterns.split()):
                return kind
    return "config"


def exported(text: str, name: str, content: str | None, licence: str | None) -> Node:
    """The record that an export carries, provided that the fields which people read still agree with it."""
    try:
        record = records.parse(text.encode())
    except errors.InputError as error:
        raise errors.InputError(f"the modelseal record of {name} is unreadable: {error}") from error
    same = {
        "name": name == record.name,
        "digest": content in (record.content, record.content or records.digest(text)),
        "licence": licence in (None, record.licence),
    }
    if edited := [field for field, agrees in same.items() if not agrees]:
        raise errors.InputError(
            f"the {edited[0]} of {record.name} was changed after export, and no longer matches the modelseal "
            "record beside it. Change the release and export it again."
        )
    return Node(record.kind, record.name, exact=text)


class Graph:
    def __init__(self, result: foreign.Imported) -> None:
        self.result = result
        self.nodes: dict[str, Node] = {}
        self.written: dict[str, foreign.Entry] = {}
        """By id, once `write` has run."""

    def add(self, key: str, node: Node) -> None:
        """An id may be repeated only word for word."""
        known = self.nodes.setdefault(key, node)
        if (known.kind, known.name, known.fields, known.exact) != (node.kind, node.name, node.fields, node.exact):
            raise errors.InputError(
                f"the id {key!r:.200} is used for two different things ({known.name:.100} and {node.name:.100}), "
                "so a reference to it could mean either; give each its own id"
            )
        if known is not node:
            known.links += node.links
        if len(self.nodes) > limits.RECORDS_PER_CLOSURE:
            raise errors.InputError(f"describes more than the limit of {limits.RECORDS_PER_CLOSURE:,} things")

    def link(self, source: str, edge: str, target: str, role: str = "") -> None:
        if missing := [key for key in (source, target) if key not in self.nodes]:
            self.result.notes.append(
                f"{missing[0]!r:.200} is not described in this file, so its {role or edge} relation was left out"
            )
        else:
            self.nodes[source].links.append(Link(edge, target, role))

    def write(self) -> None:
        """Fill the result's entries."""
        for key in self._ancestors_first():
            node = self.nodes[key]
            try:
                self.written[key] = self._entry(node)
            except errors.InputError as error:
                raise errors.InputError(f"{node.name:.100} ({len(node.links):,} relations): {error}") from error
        entries = {entry.digest: entry for entry in self.written.values()}
        self.result.entries = list(entries.values())
        for entry in entries.values():
            for edge in entry.record.edges:
                if edge.to not in entries:
                    self.result.notes.append(f"{entry.record.name} needs {codec.short(edge.to)}, which is not here")
        if bare := sum(map(_lacks_digest, self.result.entries)):
            self.result.notes.append(
                f"{bare:,} of {len(entries):,} records have no SHA-256 digest, so they identify no bytes"
            )

    def _entry(self, node: Node) -> foreign.Entry:
        if node.exact:
            record = records.parse(node.exact.encode())
            stated = {link.to for link in node.links if link.role == DEPENDS_ON or link.type == "produced-by"}
            if {self.written[key].digest for key in stated} - {edge.to for edge in record.edges}:
                raise errors.InputError("it, or something that it rests on, was changed after export; export it again")
            return foreign.Entry(records.digest(node.exact), node.exact, record)
        name = foreign.composed(node.name.strip()) or "unnamed"
        if len(name) > _NAME_CHARS:
            name = "…" + name[1 - _NAME_CHARS :]
        fields = _storable(node.fields)
        if licence := fields.get("licence"):
            fields["licence"] = foreign.composed(licence)
        if contributors := fields.get("contributors"):
            fields["contributors"] = tuple(sorted(set(map(foreign.composed, contributors))))
        record = records.new(node.kind, name, edges=tuple(self._edges(node)), **fields)
        text = records.write(record)
        return foreign.Entry(records.digest(text), text, record)

    def _edges(self, node: Node) -> Iterator[records.Edge]:
        # "Depends on" beside "tested on" says nothing more, and would make test data look like an ingredient.
        specific = {link.to for link in node.links if link.role != DEPENDS_ON}
        for link in sorted(set(node.links)):
            if link.role == DEPENDS_ON and link.to in specific:
                continue
            target = self.written[link.to]
            if (node.kind, link.type, target.record.kind) in records.ALLOWED_EDGES:
                yield records.Edge(target.digest, link.type, link.role)
            else:
                self.result.notes.append(
                    f"a {link.type} edge cannot join {node.kind} {node.name} to "
                    f"{target.record.kind} {target.record.name}, so it was left out"
                )

    def _ancestors_first(self) -> Iterator[str]:
        """Depth first without recursion, since a lineage may be far deeper than the stack."""
        done: set[str] = set()
        used = {link.to for node in self.nodes.values() for link in node.links}
        # Starting from the top keeps the most edges where a cycle of libraries has to be cut.
        for start in sorted(self.nodes, key=lambda key: (key in used, key)):
            if start in done:
                continue
            path, depths = [self._step(start, -1, 0)], {start: 0}
            while path:
                step = path[-1]
                link = next(step.waiting, None)
                if link is None:
                    path.pop()
                    del depths[step.key]
                    done.add(step.key)
                    self.nodes[step.key].links = step.kept
                    yield step.key
                elif link.to in depths:
                    self._cut(path, depths[link.to], link)
                else:
                    step.kept.append(link)
                    if link.to not in done:
                        depths[link.to] = len(path)
                        path.append(self._step(link.to, step.last_other, len(path)))
                if len(path) > limits.CLOSURE_DEPTH:
                    raise errors.InputError(f"its lineage is deeper than the limit of {limits.CLOSURE_DEPTH:,} levels")

    def _step(self, key: str, last_other: int, depth: int) -> _Step:
        node = self.nodes[key]
        return _Step(key, iter(sorted(node.links)), [], last_other if node.kind == "code" else depth)

    def _cut(self, path: list[_Step], start: int, link: Link) -> None:
        """Software packages often need each other. A cycle through anything else is a mistake in the lineage."""
        source, target = self.nodes[path[-1].key].name, self.nodes[link.to].name
        if link.role == DEPENDS_ON and start == len(path) - 1:
            return  # That something depends on itself says nothing.
        if link.role in (CONTAINS, DEPENDS_ON) and path[-1].last_other < start:
            self.result.notes.append(
                f"the packages {source} and {target} are in a dependency cycle, which records cannot hold: "
                f"the edge from {source} to {target} was left out, and a withdrawal will not follow it"
            )
            return
        names = [self.nodes[step.key].name for step in path[start : start + _CYCLE_STEPS]]
        names += ["…"] * (len(path) - start > _CYCLE_STEPS)
        raise errors.InputError(
            f"its relations form a cycle: {' > '.join([*names, target])}. Records cannot cycle, because each holds "
            "the digests of its ancestors. Remove one of these relations, or describe each version separately."
        )


class _Step(NamedTuple):
    key: str
    waiting: Iterator[Link]
    kept: list[Link]
    last_other: int
    """The depth of the last node on the path that is not code."""


def _lacks_digest(entry: foreign.Entry) -> bool:
    record = entry.record
    whole = any(edge.role == CONTAINS for edge in record.edges)
    return not (record.content or record.commit or whole or record.kind in ("bundle", "transformation", "hardware"))


def _storable(value: Any) -> Any:
    """Canonical JSON has no room for a 64-bit seed as a number."""
    if isinstance(value, dict):
        return {key: _storable(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_storable(child) for child in value]
    return str(value) if isinstance(value, int) and abs(value) >= _SAFE_INTEGER else value
