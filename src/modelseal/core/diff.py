"""What changed between two releases, and which of the older one's claims no longer bind."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from modelseal.core import builds, claims, closure, codec, records


class Change(NamedTuple):
    part: str
    """component, file, serving or lineage."""
    name: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        if self.old is None or self.new is None:
            return f"{self.part} {self.name}: {'added' if self.old is None else 'removed'} {self.old or self.new}"
        return f"{self.part} {self.name}: {self.old} -> {self.new}"


class Unbound(NamedTuple):
    type: str
    digest: str
    why: str


def changes(old: closure.Closure, new: closure.Closure) -> list[Change]:
    views = {"component": _components, "file": _files, "serving": _serving, "lineage": _ancestors}
    found = []
    for part, view in views.items():
        before, after = view(old), view(new)
        differing = (name for name in sorted(before.keys() | after.keys()) if before.get(name) != after.get(name))
        found += [Change(part, name, before.get(name), after.get(name)) for name in differing]
    return found


def unbound(old: closure.Closure, new: closure.Closure) -> list[Unbound]:
    """The old release's claims that say nothing about the new one. Signatures are not checked here."""
    held_out = [c.body.held_out for c in new.claims.parsed[0] if isinstance(c.body, claims.Evaluation)]
    graphs = [new.lineage, *map(new.held_out, held_out)]
    outputs = [output for graph in graphs for output in builds.outputs(graph)]
    found = []
    for claim in old.claims.parsed[0]:
        why = None
        if not any(graph.matching(subject) for graph in graphs for subject in claim.subjects):
            names = [_name(old, subject) for subject in sorted(claim.subjects)[:3]]
            why = f"it is about {', '.join(names)}"
        elif isinstance(claim.body, claims.Build):
            made = [output for output in outputs if output.record.content in claim.subjects]
            differences = [f"{o.record.name} {text}" for o in made if (text := builds.difference(o, claim.body))]
            why = differences[0] if differences else None
        if why and claim.body:
            found.append(Unbound(claim.body.label, claim.digest, why))
    return sorted(found)


def _name(release: closure.Closure, subject: str) -> str:
    named = release.lineage.matching(subject)
    return release.lineage.records[named[0]].name if named else release.describe(subject)


def _components(release: closure.Closure) -> dict[str, str]:
    return {role: release.describe(digest) for role, digest in release.components.items()}


def _files(release: closure.Closure) -> dict[str, str]:
    return {
        f"{path} ({role})": codec.short(file.digest)
        for role, files in release.files.items()
        for path, file in files.items()
    }


def _ancestors(release: closure.Closure) -> dict[str, str]:
    served = {release.digest, *release.components.values()}
    by_name: dict[str, list[str]] = {}
    for digest, record in release.lineage.records.items():
        if digest not in served:
            by_name.setdefault(_label(record), []).append(codec.short(digest))
    return {name: ", ".join(sorted(digests)) for name, digests in by_name.items()}


def _label(record: records.Record) -> str:
    return f"{record.kind} {record.name}"


def _serving(release: closure.Closure) -> dict[str, str]:
    return dict(_leaves(release.bundle.serving if release.bundle else {}, ""))


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping) and (value or not path):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list) and value and all(isinstance(item, Mapping) and "name" in item for item in value):
        for item in value:
            label = item.get("mountPath", item["name"])
            yield from _leaves({k: v for k, v in item.items() if v != label}, f"{path}[{label}]")
    else:
        yield path, value if isinstance(value, str) else codec.canonical(value).decode()
