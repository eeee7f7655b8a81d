"""The one place that reads users' files, and writes files for them.

YAML is read as kubectl reads it, so that a verdict on a file is the verdict on what the cluster receives.
"""

import base64
import codecs
import contextlib
import dataclasses
import json
import math
import os
import pathlib
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import yaml

from modelseal import errors, limits

Path = str | os.PathLike[str]

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"), False),
    **{sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")},
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
}
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,19}|0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+)")
_GO_INTEGERS = range(-(2**63), 2**64)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_JSON_START = re.compile(r"\s*[{\[]")
_JSON_SPACE = re.compile(r"[ \t\r\n]+")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_UNUSUAL_BREAK = re.compile("[\r\x85\u2028\u2029]")
_TAG = "tag:yaml.org,2002:"
_TOO_DEEP = f"nested more than {limits.NESTING_DEPTH} levels deep"
_NO_KEY, _MERGE_KEY = object(), object()


class _RefusedError(Exception):
    """Well-formed text that has no single, bounded meaning as JSON data."""


def name(path: Path) -> str:
    """A path as messages show it."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: Path) -> bytes:
    """The exact bytes of a file, or of standard input for "-"."""
    data = bytearray()
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            # A pipe has no size, so what arrives is counted too.
            size = 0 if path == "-" else os.fstat(stream.fileno()).st_size
            while max(size, len(data)) <= limits.FILE_BYTES:
                if not (chunk := stream.read(limits.MIB)):
                    return bytes(data)
                data += chunk
    except IsADirectoryError as error:
        raise errors.InputError(f"{name(path)}: is a folder; name a file") from error
    except OSError as error:
        raise errors.InputError(f"{name(path)}: cannot be read: {error.strerror}") from error
    raise errors.InputError(f"{name(path)}: is larger than the limit of {limits.FILE_BYTES:,} bytes")


def read_text(path: Path) -> str:
    """The text of a file, without its byte order mark. Line ends are left as they are."""
    data = read_bytes(path)
    # Windows PowerShell writes UTF-16 when it redirects output.
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise errors.InputError(f"{name(path)}: line {line} is not UTF-8 text; save it as UTF-8") from error


def documents(path: Path) -> list[Any]:
    """Every document of a YAML, JSON or JSON Lines file that is not empty."""
    return parse_documents(read_text(path), name(path))


def parse_documents(text: str, origin: str) -> list[Any]:
    return [document for document in _parse(text, origin) if document is not None]


def manifests(paths: Iterable[Path]) -> list[tuple[str, dict[str, Any]]]:
    """Every Kubernetes object in these files and folders, each with where it came from.

    In a folder, hidden entries are passed over, and so are files in which nothing has an apiVersion or kind.
    """
    found: list[tuple[str, dict[str, Any]]] = []
    for path in paths:
        folder = path != "-" and os.path.isdir(path)
        before = len(found)
        for file in _walk(path) if folder else [path]:
            parsed = _parse(read_text(file), name(file))
            if folder and not any(isinstance(d, dict) and d.keys() & {"apiVersion", "kind"} for d in parsed):
                continue
            for number, document in enumerate(parsed, 1):
                if document is not None:
                    origin = f"{name(file)}, document {number}" if len(parsed) > 1 else name(file)
                    found.extend(_objects(document, origin))
        if folder and len(found) == before:
            raise errors.InputError(f"{name(path)}: holds no Kubernetes objects in .yaml, .yml or .json files")
    return found


def dump_yaml(documents: Iterable[Any]) -> str:
    """YAML that kubectl, and this module, read back as the same data."""
    plain = [msgspec.to_builtins(document) for document in documents]
    return yaml.dump_all(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)


def write_atomic(path: Path, data: bytes | str, mode: int = 0o644) -> None:
    """Write a whole file or leave the old one. It never exists with a wider mode, even briefly."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device such as /dev/stdout must be written to, not replaced.
            pathlib.Path(path).write_bytes(content)
            return
        target = pathlib.Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".modelseal-{os.urandom(8).hex()}")
        try:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise errors.InputError(f"{os.fspath(path)}: cannot be written: {error.strerror}") from error


def _walk(folder: Path) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise errors.InputError(f"{error.filename}: cannot be read: {error.strerror}") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(entry for entry in folders if not entry.startswith("."))
        for entry in sorted(names):
            if entry.lower().endswith(MANIFEST_SUFFIXES) and not entry.startswith("."):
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


def _parse(text: str, origin: str) -> list[Any]:
    """Every document, with None for an empty one."""
    text = text.removeprefix("\ufeff")
    try:
        if _JSON_START.match(text):
            try:
                return list(_json_documents(text))
            except json.JSONDecodeError as error:
                # Anything else that starts with a bracket may be YAML in flow style.
                if origin.lower().endswith((".json", ".jsonl")):
                    raise _RefusedError(f"line {error.lineno}: not valid JSON: {error.msg}") from error
        return _YamlReader().read(text)
    except yaml.MarkedYAMLError as error:
        # libyaml's scanner reads ahead of its events, so it may meet its own bound before ours.
        if error.problem == "exceeded maximum nesting depth":
            raise errors.InputError(f"{origin}: {_TOO_DEEP}") from error
        if origin.lower().endswith((".json", ".jsonl")):
            raise errors.InputError(f"{origin}: not valid JSON: remove what stands before its first {{ or [") from error
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        tabs = "; indent with spaces, not tabs" if "\n\t" in text else ""
        message = f"{origin}: line {line}: not valid YAML: {error.problem}{start}{tabs}"
        raise errors.InputError(message) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise errors.InputError(f"{origin}: holds characters that are not text; save it as UTF-8") from error
    except RecursionError as error:
        raise errors.InputError(f"{origin}: {_TOO_DEEP}") from error
    except (_RefusedError, ValueError) as error:
        raise errors.InputError(f"{origin}: {error}") from error


def _json_documents(text: str) -> Iterator[Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        value = dict(pairs)
        if len(value) < len(pairs):
            key = next(key for (key, _), kept in zip(pairs, [*value, None], strict=False) if key != kept)
            raise _RefusedError(f"the key {key!r} appears twice in one object; remove one")
        return value

    def number(literal: str) -> float:
        return _finite(float(literal), literal)

    decoder = json.JSONDecoder(object_pairs_hook=unique, parse_float=number, parse_constant=number)
    text, position = text.rstrip(), 0
    while position < len(text):
        if space := _JSON_SPACE.match(text, position):
            position = space.end()
        start = position
        try:
            document, position = decoder.raw_decode(text, start)
        except _RefusedError:
            # The JSON parser's hooks know no position; the YAML reader raises the same refusal with its line.
            with contextlib.suppress(yaml.YAMLError):
                _YamlReader().read("\n" * text.count("\n", 0, start) + text[start:])
            raise
        level = [document]
        for _ in range(limits.NESTING_DEPTH + 1):
            nested = [value for value in level if isinstance(value, dict | list)]
            level = [child for value in nested for child in (value.values() if isinstance(value, dict) else value)]
            if not nested:
                break
        else:
            raise _RefusedError(_TOO_DEEP)
        if _SURROGATE.search(text, start, position):
            msgspec.json.encode(document)  # Raises on half a surrogate pair, which nothing can store.
        yield document


@dataclasses.dataclass(slots=True)
class _Node:
    """A YAML value, with what it would cost to repeat it."""

    value: Any
    anchor: str | None = None
    size: int = 1
    height: int = 0
    key: Any = _NO_KEY
    written: set[str] | None = None


class _YamlReader:
    """Builds data from libyaml's events. Its own composer recurses in C, and crashes on deep input."""

    def __init__(self) -> None:
        self._documents: list[Any] = []
        self._open: list[_Node] = []
        self._anchors: dict[str, _Node] = {}
        self._repeated = 0

    def read(self, text: str) -> list[Any]:
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            try:
                self._take(event)
            except (_RefusedError, ValueError) as error:
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise _RefusedError(f"line {line}: {error}") from error
        return self._documents

    def _take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            node = _Node(_scalar(event), event.anchor, 1 + len(event.value) // 100)
            self._add(node, merges=event.value == "<<" and event.implicit[0])
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) >= limits.NESTING_DEPTH:
                raise _RefusedError(_TOO_DEEP)
            mapping = isinstance(event, yaml.MappingStartEvent)
            self._open.append(_Node({} if mapping else [], event.anchor, 1, 1, written=set() if mapping else None))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._add(self._open.pop())
        elif isinstance(event, yaml.AliasEvent):
            self._add(self._repeat(str(event.anchor)))
        elif isinstance(event, yaml.DocumentEndEvent):
            self._anchors.clear()

    def _repeat(self, anchor: str) -> _Node:
        if (node := self._anchors.get(anchor)) is None:
            raise _RefusedError(f"*{anchor} has no complete &{anchor} before it; quote it if it is text")
        self._repeated += node.size
        if self._repeated > limits.YAML_ALIAS_NODES:
            raise _RefusedError(f"aliases expand to more than {limits.YAML_ALIAS_NODES:,} values")
        if len(self._open) + node.height > limits.NESTING_DEPTH:
            raise _RefusedError(_TOO_DEEP)
        return _Node(node.value, None, node.size, node.height)

    def _add(self, node: _Node, merges: bool = False) -> None:
        if node.anchor:
            self._anchors[node.anchor] = node
        if not self._open:
            # Callers edit what they read, and an edit must not show through an alias.
            self._documents.append(_unshared(node.value) if self._anchors else node.value)
            return
        parent = self._open[-1]
        parent.size += node.size
        parent.height = max(parent.height, node.height + 1)
        if parent.written is None:
            parent.value.append(node.value)
        elif parent.key is _NO_KEY:
            parent.key = _MERGE_KEY if merges else _key(node.value, parent.written)
        elif parent.key is _MERGE_KEY:
            for source in reversed(node.value) if isinstance(node.value, list) else [node.value]:
                if not isinstance(source, dict):
                    raise _RefusedError("<< must be given a mapping, or a list of mappings")
                parent.value.update(source)
            parent.key = _NO_KEY
        else:
            parent.value[parent.key], parent.key = node.value, _NO_KEY


def _unshared(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unshared(child) for key, child in value.items()}
    return [_unshared(child) for child in value] if isinstance(value, list) else value


def _key(value: Any, written: set[str]) -> str:
    if value is None or isinstance(value, dict | list):
        raise _RefusedError("a key must be text; quote it, or render the template first if this is {{ … }}")
    key = value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
    if key in written:
        raise _RefusedError(f"the key {key!r} appears twice in one object; remove one, or add a missing ---")
    written.add(key)
    return key


def _scalar(event: Any) -> Any:
    if event.tag is None and not event.implicit[0]:
        return event.value
    if event.tag is None or event.tag in (_TAG + "int", _TAG + "float", _TAG + "bool", _TAG + "null"):
        value = _resolve(event.value)
        return _finite(value, event.value) if isinstance(value, float) else value
    if event.tag in ("!", _TAG + "str", _TAG + "timestamp"):
        return event.value
    if event.tag == _TAG + "binary":
        return base64.b64decode(event.value).decode()
    raise _RefusedError(f"the tag {event.tag} is not supported; quote the value if it is text")


def _resolve(text: str) -> Any:
    """What an unquoted scalar means to kubectl: YAML 1.1's words, Go's numbers, and no dates."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    # After a leading dot, Go takes an underscore only between digits.
    digits = re.sub(r"(?<=\d)_(?=\d)", "", text) if text[0] == "." else text.replace("_", "")
    base = 8 if _OCTAL.fullmatch(digits) else 0
    if (base or _INTEGER.fullmatch(digits)) and (integer := int(digits, base)) in _GO_INTEGERS:
        return integer
    return float(digits) if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)) else text


def _finite(value: float, literal: str) -> float:
    if not math.isfinite(value):
        raise _RefusedError(f"{literal:.40} is not a finite number, and JSON has no other kind")
    return value


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # PyYAML quotes by itself what only it would misread, such as dates.
    ambiguous = not isinstance(_resolve(text), str) or _UNUSUAL_BREAK.search(text)
    return dumper.represent_scalar(_TAG + "str", text, '"' if ambiguous else "|" if "\n" in text else None)


def _represent_integer(dumper: _Dumper, integer: int) -> yaml.ScalarNode:
    if integer not in _GO_INTEGERS:
        raise errors.InputError(
            f"the number {integer!s:.40} has more than 64 bits, so kubectl would alter it; quote it"
        )
    return dumper.represent_int(integer)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(int, _represent_integer)
