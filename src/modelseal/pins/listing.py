"""The stored pin list, and what a logical path may be."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from modelseal import errors, limits

SCHEMA = "modelseal.dev/pins/v1"

_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
# Python holds the bytes of a name that is not UTF-8 as lone surrogates, which JSON cannot carry.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_LARGEST_JSON_INTEGER = 2**53 - 1


class Pin(NamedTuple):
    digest: str
    size: int


def printable(text: object) -> str:
    """Text with its control characters spelt out, so that a file name cannot forge a log line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def is_logical_path(path: str) -> bool:
    """Whether this is UTF-8 text that names something below a root, in the only way it can be spelt."""
    return not _NOT_TEXT.search(path) and {"", ".", ".."}.isdisjoint(path.split("/"))


def dump(pins: Mapping[str, Pin]) -> bytes:
    """The list as RFC 8785 bytes. For strings and integers, only its UTF-16 key order is not json's own."""
    paths = sorted(pins, key=lambda path: path.encode("utf-16-be"))
    files = {path: {"digest": pins[path].digest, "size": pins[path].size} for path in paths}
    return json.dumps({"files": files, "schema": SCHEMA}, ensure_ascii=False, separators=(",", ":")).encode()


def load(path: Path) -> dict[str, Pin]:
    data = bytearray()
    try:
        with path.open("rb") as stream:
            size = path.stat().st_size
            # In chunks, since one read allocates all that it asks for. A pipe has no size, so what arrives counts too.
            while max(size, len(data)) <= limits.FILE_BYTES and (chunk := stream.read(limits.MIB)):
                data += chunk
    except OSError as error:
        raise errors.InputError(f"{printable(path)}: cannot read the pin list: {error.strerror}") from error
    if max(size, len(data)) > limits.FILE_BYTES:
        raise _invalid(path, f"it is over {limits.FILE_BYTES:,} bytes")
    return parse(bytes(data), path)


def parse(data: bytes, origin: str | Path) -> dict[str, Pin]:
    """Read a list in any JSON layout. `origin` names it in errors."""
    try:
        document = json.loads(data, object_pairs_hook=_without_duplicates)
        _require_fields(document, {"files", "schema"}, "the document")
        if document["schema"] != SCHEMA:
            raise ValueError(f"schema must be {SCHEMA}")
        files = document["files"]
        if not isinstance(files, dict):
            raise ValueError("files must be an object")
        if len(files) > limits.PINNED_FILES:
            raise ValueError(f"it lists more than {limits.PINNED_FILES:,} files")
        return {path: _pin(path, entry) for path, entry in files.items()}
    except RecursionError as error:
        raise _invalid(origin, "it is nested too deeply") from error
    except ValueError as error:
        raise _invalid(origin, str(error)) from error


def _pin(path: str, entry: Any) -> Pin:
    where = f"files[{path!r}]"
    if not is_logical_path(path):
        raise ValueError(f"{where} must be a relative UTF-8 path with no empty, '.' or '..' part")
    _require_fields(entry, {"digest", "size"}, where)
    digest, size = entry["digest"], entry["size"]
    if not isinstance(digest, str) or not _DIGEST.fullmatch(digest):
        raise ValueError(f"{where}.digest must be 'sha256:' and 64 lower-case hex digits")
    if type(size) is not int or not 0 <= size <= _LARGEST_JSON_INTEGER:
        raise ValueError(f"{where}.size must be a whole number of bytes")
    return Pin(digest, size)


def _require_fields(value: Any, fields: set[str], where: str) -> None:
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be an object")
    if value.keys() == fields:
        return
    if unknown := value.keys() - fields:
        raise ValueError(f"{where} has the unknown field {min(unknown)!r}")
    raise ValueError(f"{where} lacks the field {min(fields - value.keys())!r}")


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = {}
    for key, item in pairs:
        if key in value:
            raise ValueError(f"the key {key!r} appears twice")
        value[key] = item
    return value


def _invalid(origin: str | Path, cause: str) -> errors.InputError:
    return errors.InputError(
        printable(f"{origin} is not a valid pin list: {cause}. Write it with: modelseal pins create")
    )
