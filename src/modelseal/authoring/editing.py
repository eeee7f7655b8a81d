"""Adding to a policy file in place. Its comments, order and layout stay byte for byte."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from modelseal import errors, files, snapshot
from modelseal.api import trust, validation

Steps = Sequence[str | int]


class PolicyFile:
    """Nothing is written until `save`, and then only a policy that still reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = files.read_text(path)
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        self._text = self._text.replace("\r\n", "\n")
        self._documents = files.parse_documents(self._text, str(path))

    def _trust(self, name: str | None) -> tuple[int, trust.TrustSpec]:
        found = [
            number
            for number, document in enumerate(self._documents)
            if isinstance(document, dict) and document.get("kind") == "TrustPolicy"
            if name is None or (document.get("metadata") or {}).get("name") == name
        ]
        if len(found) != 1:
            raise errors.InputError(f"{self.path}: holds {len(found)} TrustPolicies; name the file that has just one")
        spec = self._documents[found[0]].get("spec")
        return found[0], validation.validate(trust.TrustSpec, spec, str(self.path), at="spec")

    def add_key(self, identity: str, pem: str, roles: Sequence[str]) -> None:
        number, spec = self._trust(None)
        names = [each.name for each in spec.identities]
        if identity not in names:
            entry = {"name": identity, "grants": [{"role": role} for role in roles], "keys": [pem]}
            self._append(number, ("spec", "identities"), entry)
            return
        position = names.index(identity)
        if pem not in spec.identities[position].keys:
            self._append(number, ("spec", "identities", position, "keys"), pem)
        for role in roles:
            if role not in [grant.role for grant in spec.identities[position].grants]:
                self._append(number, ("spec", "identities", position, "grants"), {"role": role})

    def add_checker(self, name: str | None, image: str) -> None:
        self._append(self._trust(name)[0], ("spec", "checkerImages"), image)

    def save(self) -> None:
        snapshot.from_manifests((str(self.path), d) for d in self._documents if isinstance(d, dict) and "kind" in d)
        files.write_atomic(self.path, self._text.replace("\n", self._newline))

    def _append(self, number: int, steps: Steps, item: Any) -> None:
        wanted = copy.deepcopy(self._documents)
        holder = wanted[number]
        for step in steps[:-1]:
            holder = holder[step]
        holder[steps[-1]] = [*holder.get(steps[-1], []), item]
        nodes = [node for node in yaml.compose_all(self._text, yaml.SafeLoader) if not node.tag.endswith(":null")]
        try:
            text = _insert(self._text.removesuffix("\n") + "\n", nodes[number], steps, item)
            intact = files.parse_documents(text, str(self.path)) == wanted
        except errors.InputError, LookupError:
            intact = False
        if not intact:
            where = ".".join(map(str, steps))
            raise errors.InputError(f"{self.path}: its layout cannot be kept. Add to {where}: {json.dumps(item)}")
        self._text, self._documents = text, wanted


def _entries(mapping: yaml.Node) -> dict[str, tuple[yaml.Node, Any]]:
    return {key.value: (key, value) for key, value in mapping.value}


def _insert(text: str, parent: Any, steps: Steps, item: Any) -> str:
    for step in steps[:-1]:
        parent = parent.value[step] if isinstance(step, int) else _entries(parent)[step][1]
    key, items = _entries(parent).get(str(steps[-1]), (None, None))
    if items is None:
        return _extend(text, parent, {steps[-1]: [item]})
    if key is None or items.value or parent.flow_style:
        return _extend(text, items, [item])
    # An empty list in a block mapping, as the presets have, becomes a block list.
    start, end = key.end_mark.index + 1, items.end_mark.index
    line_end = text.index("\n", end) + 1
    return text[:start] + text[end:line_end] + _block([item], key.start_mark.column + 2) + text[line_end:]


def _extend(text: str, collection: Any, more: Any) -> str:
    """Put the entries of `more` after the last one of a mapping or a list."""
    last = _last(collection.value[-1]) if collection.value else None
    if collection.flow_style:
        at = last.end_mark.index if last else collection.start_mark.index + 1
        return text[:at] + ", " * bool(last) + json.dumps(more)[1:-1] + text[at:]
    assert last is not None
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = _last(last.value[-1])
    at = text.index("\n", last.end_mark.index - 1) + 1
    first = collection.value[0]
    if isinstance(first, tuple):
        column = first[0].start_mark.column
    else:
        dash = text.rindex("-", 0, first.start_mark.index)
        column = dash - text.rfind("\n", 0, dash) - 1
    return text[:at] + _block(more, column) + text[at:]


def _last(entry: Any) -> yaml.Node:
    node: yaml.Node = entry[1] if isinstance(entry, tuple) else entry
    return node


def _block(value: Any, column: int) -> str:
    return "".join(" " * column + line for line in files.dump_yaml([value]).splitlines(keepends=True))
