"""The names in a release file, turned into records that are joined by digest.

No path and no time goes into a record, so two releases that describe one thing write the same bytes.
"""

import dataclasses
import difflib
import graphlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from modelseal import errors
from modelseal.authoring import components, releasefile
from modelseal.core import records
from modelseal.pins import hashing, hub

_DESCRIPTIVE = ("location", "licence", "provenance", "commit", "contributors", "parameters")
_EDGES = {
    "trained_on": "trained-on",
    "evaluated_on": "evaluated-on",
    "pooled": "pooled",
    "derived_from": "derived-from",
    "code": "used-code",
    "recipe": "used-recipe",
    "environment": "ran-on",
}


class _Link(NamedTuple):
    type: str
    to: str
    field: str
    role: str = ""


@dataclasses.dataclass
class _Node:
    field: str
    """Where the release file describes it."""
    kind: records.Kind
    name: str
    fields: dict[str, Any]
    links: list[_Link]
    edges: tuple[records.Edge, ...] = ()
    """Those of the imported record that it starts from."""


class Graph:
    def __init__(
        self,
        plan: releasefile.ReleaseFile,
        served: Mapping[str, components.Served],
        imported: Iterable[str],
        home: Path,
        progress: hashing.Progress | None = None,
    ) -> None:
        self._home, self._progress = home, progress
        self._nodes: dict[str, _Node] = {}
        self._digests: dict[str, str] = {}
        self._texts = {records.digest(text): text for text in imported}
        self._records = {digest: records.parse(text.encode()) for digest, text in self._texts.items()}
        self._imported: dict[str, list[str]] = {}
        for digest, record in self._records.items():
            self._imported.setdefault(record.name, []).append(digest)

        for role, item in served.items():
            entry = plan.components.get(role, releasefile.Component())
            known = {"content": item.content, "location": item.location}
            self._add(role, self._artifact(f"components.{role}", entry, item.kind, entry.name or item.name, known))
        sections: dict[str, records.Kind | None] = {"datasets": "dataset", "code": "code", "recipes": "recipe"}
        for section, kind in (sections | {"records": None}).items():
            for name, source in getattr(plan, section).items():
                field = f"{section}.{name}"
                self._add(name, self._artifact(field, source, kind, name, self._content(field, source)))
        for name, step in plan.transformations.items():
            self._transformation(name, step)
        self._write()

    def digest(self, name: str, field: str) -> str:
        """That of the record which a name in the release file stands for."""
        if name in self._digests:
            return self._digests[name]
        return self._imported_digest(name, field)

    def record(self, digest: str) -> records.Record:
        return self._records[digest]

    def reached(self, roots: Iterable[str]) -> dict[str, str]:
        """The text of these records and of their ancestors, by digest."""
        found, waiting = {}, list(roots)
        while waiting:
            if (digest := waiting.pop()) not in found and digest in self._texts:
                found[digest] = self._texts[digest]
                waiting += (edge.to for edge in self._records[digest].edges)
        return found

    def unused(self, reached: Mapping[str, str]) -> list[str]:
        return [self._nodes[name].field for name, digest in sorted(self._digests.items()) if digest not in reached]

    def _add(self, name: str, node: _Node) -> None:
        if name in self._nodes:
            raise errors.InputError(f"{node.field}: {self._nodes[name].field} has this name too; rename one")
        self._nodes[name] = node

    def _imported_digest(self, name: str, field: str) -> str:
        found = self._imported.get(name) or [d for d in self._records if len(name) > 14 and d.startswith(name)]
        if len(found) > 1:
            choices = ", ".join(digest[:19] for digest in sorted(found))
            raise errors.InputError(f"{field}: several imported records are named {name}; write one of {choices}")
        if not found:
            nearest = difflib.get_close_matches(name, [*self._nodes, *self._imported], n=1)
            fix = f"did you mean {nearest[0]!r}?" if nearest else "describe it under datasets, code, recipes or records"
            raise errors.InputError(f"{field}: nothing is named {name!r}; {fix}")
        return found[0]

    def _content(self, field: str, source: releasefile.Source) -> dict[str, Any]:
        if not source.path:
            return {"content": source.digest}
        try:
            path, location = self._home / Path(source.path).expanduser(), ""
            if source.path.startswith(hub.SCHEME):
                path, commit = hub.fetch(source.path)
                location = f"{hub.SCHEME}{hub.parse(source.path).repository}@{commit}"
            return {"content": content(path, self._progress), "location": location}
        except errors.InputError as error:
            raise errors.InputError(f"{field}.path: {error}") from error

    def _artifact(
        self, field: str, entry: releasefile.Artifact, kind: records.Kind | None, name: str, known: dict[str, Any]
    ) -> _Node:
        fields, edges = {key: value for key, value in known.items() if value}, tuple[records.Edge, ...]()
        if entry.imported:
            start = self._records[self._imported_digest(entry.imported, f"{field}.imported")]
            if start.content and fields.get("content", start.content) != start.content:
                raise errors.InputError(f"{field}.imported: {start.name} describes other bytes than these")
            inherited = {key: value for key in ("content", *_DESCRIPTIVE) if (value := getattr(start, key))}
            fields, edges, kind = inherited | fields, start.edges, kind or start.kind
        kind = entry.kind or kind
        if kind is None or kind in ("bundle", "transformation"):
            raise errors.InputError(f"{field}.kind: say what it is, such as weights, hardware, compiler or environment")
        return _Node(field, kind, name, fields | _described(entry), list(_links(field, entry)), edges)

    def _transformation(self, name: str, step: releasefile.Transformation) -> None:
        field = f"transformations.{name}"
        links = list(_links(field, step))
        for role, inputs in step.inputs.items():
            links += [_Link("derived-from", each, f"{field}.inputs", role) for each in inputs]
        self._add(name, _Node(field, "transformation", name, _described(step), links))
        for output in step.outputs:
            if output not in self._nodes:
                raise errors.InputError(
                    f"{field}.outputs: {output!r} is neither a served role nor described under datasets or records"
                )
            if "content" not in self._nodes[output].fields:
                raise errors.InputError(f"{field}.outputs: a builder attests to {output}, so give its path or digest")
            self._nodes[output].links.append(_Link("produced-by", name, f"{field}.outputs"))

    def _write(self) -> None:
        graph = {name: [link.to for link in node.links if link.to in self._nodes] for name, node in self._nodes.items()}
        try:
            order = list(graphlib.TopologicalSorter(graph).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1]
            message = f"it comes from itself ({' > '.join(reversed(cycle[-12:]))}); remove one of these steps"
            raise errors.InputError(f"{self._nodes[cycle[0]].field}: {message}") from error
        for name in order:
            node = self._nodes[name]
            edges = (*node.edges, *(self._edge(node, link) for link in node.links))
            record = records.new(node.kind, node.name, edges=edges, **node.fields)
            try:
                text = records.write(record)
            except errors.InputError as error:
                raise errors.InputError(f"{node.field}: {error}") from error
            digest = self._digests[name] = records.digest(text)
            self._texts[digest], self._records[digest] = text, record

    def _edge(self, node: _Node, link: _Link) -> records.Edge:
        digest = self.digest(link.to, link.field)
        kind = self._records[digest].kind
        if (node.kind, link.type, kind) not in records.ALLOWED_EDGES:
            kinds = sorted(to for *start, to in records.ALLOWED_EDGES if start == [node.kind, link.type])
            fix = f"name one of the kind {' or '.join(kinds)}" if kinds else f"a {node.kind} cannot have this field"
            raise errors.InputError(f"{link.field}: {link.to} is of the kind {kind}; {fix}")
        return records.Edge(digest, link.type, link.role)


def content(path: Path, progress: hashing.Progress | None = None) -> str:
    """The digest of a file or a folder, as it would be if it were served."""
    pins = hashing.create(path, progress)
    return records.content_of({name: records.File(pin.digest, "", pin.size) for name, pin in pins.items()})


def _described(entry: releasefile.Described) -> dict[str, Any]:
    fields = {key: getattr(entry, key) for key in _DESCRIPTIVE} | {"contributors": tuple(sorted(entry.contributors))}
    return {key: value for key, value in fields.items() if value}


def _links(field: str, entry: releasefile.Described) -> Iterator[_Link]:
    for key, edge in _EDGES.items():
        for name in getattr(entry, key, ()):
            yield _Link(edge, name, f"{field}.{type(entry).model_fields[key].alias}")
