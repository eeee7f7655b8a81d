"""YAML as kubectl reads it, so that a verdict on a file is the verdict on what the cluster receives.

PyYAML's own loader differs on dates, numbers and merges, and has no bound on depth or aliases.
"""

import base64
import dataclasses
import json
import math
import re
from collections.abc import Iterable
from typing import Any

import msgspec
import yaml

from modelseal import errors, limits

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
_UNUSUAL_BREAK = re.compile("[\r\x85\u2028\u2029]")
_TAG = "tag:yaml.org,2002:"
TOO_DEEP = f"nested more than {limits.NESTING_DEPTH} levels deep"
_NO_KEY, _MERGE_KEY = object(), object()


class RefusedError(ValueError):
    """Well-formed text that has no single, bounded meaning as JSON data."""


def read(text: str) -> list[Any]:
    """Every document, with None for an empty one."""
    return _Reader().read(text)


def dump_yaml(documents: Iterable[Any]) -> str:
    """YAML that kubectl, and this module, read back as the same data."""
    plain = [msgspec.to_builtins(document) for document in documents]
    return yaml.dump_all(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)


@dataclasses.dataclass(slots=True)
class _Node:
    """A YAML value, with what it would cost to repeat it."""

    value: Any
    anchor: str | None = None
    size: int = 1
    height: int = 0
    key: Any = _NO_KEY
    written: set[str] | None = None


class _Reader:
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
            except ValueError as error:
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise RefusedError(f"line {line}: {error}") from error
        return self._documents

    def _take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            node = _Node(_scalar(event), event.anchor, 1 + len(event.value) // 100)
            self._add(node, merges=event.value == "<<" and event.implicit[0])
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) >= limits.NESTING_DEPTH:
                raise RefusedError(TOO_DEEP)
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
            raise RefusedError(f"*{anchor} has no complete &{anchor} before it; quote it if it is text")
        self._repeated += node.size
        if self._repeated > limits.YAML_ALIAS_NODES:
            raise RefusedError(f"aliases expand to more than {limits.YAML_ALIAS_NODES:,} values")
        if len(self._open) + node.height > limits.NESTING_DEPTH:
            raise RefusedError(TOO_DEEP)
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
                    raise RefusedError("<< must be given a mapping, or a list of mappings")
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
        raise RefusedError("a key must be text; quote it, or render the template first if this is {{ … }}")
    key = value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
    if key in written:
        raise RefusedError(f"the key {key!r} appears twice in one object; remove one, or add a missing ---")
    written.add(key)
    return key


def _scalar(event: Any) -> Any:
    if event.tag is None and not event.implicit[0]:
        return event.value
    if event.tag is None or event.tag in (_TAG + "int", _TAG + "float", _TAG + "bool", _TAG + "null"):
        value = _resolve(event.value)
        return finite(value, event.value) if isinstance(value, float) else value
    if event.tag in ("!", _TAG + "str", _TAG + "timestamp"):
        return event.value
    if event.tag == _TAG + "binary":
        return base64.b64decode(event.value).decode()
    raise RefusedError(f"the tag {event.tag} is not supported; quote the value if it is text")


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


def finite(value: float, literal: str) -> float:
    if not math.isfinite(value):
        raise RefusedError(f"{literal:.40} is not a finite number, and JSON has no other kind")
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
