"""The Kubernetes objects in files and folders."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from modelseal import errors
from modelseal.files import disk, parsing

_SUFFIXES = (".yaml", ".yml", ".json")


def manifests(paths: Iterable[disk.Path]) -> list[tuple[str, dict[str, Any]]]:
    """Every Kubernetes object in these files and folders, each with where it came from.

    In a folder, hidden entries are passed over, and so are files in which nothing has an apiVersion or kind.
    """
    found: list[tuple[str, dict[str, Any]]] = []
    for path in paths:
        folder = path != "-" and os.path.isdir(path)
        before = len(found)
        for file in _walk(path) if folder else [path]:
            parsed = parsing.parse(disk.read_text(file), disk.name(file))
            if folder and not any(isinstance(d, dict) and d.keys() & {"apiVersion", "kind"} for d in parsed):
                continue
            for number, document in enumerate(parsed, 1):
                if document is not None:
                    origin = f"{disk.name(file)}, document {number}" if len(parsed) > 1 else disk.name(file)
                    found.extend(_objects(document, origin))
        if folder and len(found) == before:
            raise errors.InputError(f"{disk.name(path)}: holds no Kubernetes objects in .yaml, .yml or .json files")
    return found


def _walk(folder: disk.Path) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise errors.InputError(f"{error.filename}: cannot be read: {error.strerror}") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(entry for entry in folders if not entry.startswith("."))
        for entry in sorted(names):
            if entry.lower().endswith(_SUFFIXES) and not entry.startswith("."):
                yield os.path.join(parent, entry)


def _objects(document: Any, origin: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(document, dict):
        raise errors.InputError(f"{origin}: is not a Kubernetes object, which has an apiVersion and a kind")
    for field in ("apiVersion", "kind"):
        if not isinstance(document.get(field), str) or not document[field]:
            raise errors.InputError(f"{origin}: has no {field}, which every Kubernetes object needs")
    # kubectl applies the items of anything that has them, whatever its kind.
    if not isinstance(document.get("items"), list) and document["kind"] != "List":
        yield origin, document
        return
    if not isinstance(items := document.get("items") or [], list):
        raise errors.InputError(f"{origin}: items must be a list of objects")
    implied = {"apiVersion": document["apiVersion"], "kind": document["kind"].removesuffix("List")}
    for number, item in enumerate(items, 1):
        yield from _objects(implied | item if isinstance(item, dict) else item, f"{origin}, item {number}")
