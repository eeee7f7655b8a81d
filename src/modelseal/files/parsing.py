"""From YAML, JSON or JSON Lines to data, or to an error that names the line."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import yaml

from modelseal import errors, limits
from modelseal.files import disk, kubeyaml

_JSON_START = re.compile(r"\s*[{\[]")
_JSON_SPACE = re.compile(r"[ \t\r\n]+")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def documents(path: disk.Path) -> list[Any]:
    """Every document of a YAML, JSON or JSON Lines file that is not empty."""
    return parse_documents(disk.read_text(path), disk.name(path))


def parse_documents(text: str, origin: str) -> list[Any]:
    return [document for document in parse(text, origin) if document is not None]


def parse(text: str, origin: str) -> list[Any]:
    """Every document, with None for an empty one."""
    is_json = origin.lower().endswith((".json", ".jsonl"))
    try:
        if _JSON_START.match(text):
            try:
                return list(_json_documents(text))
            except json.JSONDecodeError as error:
                # Anything else that starts with a bracket may be YAML in flow style.
                if is_json:
                    raise kubeyaml.RefusedError(f"line {error.lineno}: not valid JSON: {error.msg}") from error
        return kubeyaml.read(text)
    except yaml.MarkedYAMLError as error:
        # libyaml's scanner reads ahead of its events, so it may meet its own bound before ours.
        if error.problem == "exceeded maximum nesting depth":
            raise errors.InputError(f"{origin}: {kubeyaml.TOO_DEEP}") from error
        if is_json:
            raise errors.InputError(f"{origin}: not valid JSON: remove what stands before its first {{ or [") from error
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        tabs = "; indent with spaces, not tabs" if "\n\t" in text else ""
        message = f"{origin}: line {line}: not valid YAML: {error.problem}{start}{tabs}"
        raise errors.InputError(message) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise errors.InputError(f"{origin}: holds characters that are not text; save it as UTF-8") from error
    except RecursionError as error:
        raise errors.InputError(f"{origin}: {kubeyaml.TOO_DEEP}") from error
    except ValueError as error:
        raise errors.InputError(f"{origin}: {error}") from error


def _json_documents(text: str) -> Iterator[Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        value = dict(pairs)
        if len(value) < len(pairs):
            key = next(key for (key, _), kept in zip(pairs, [*value, None], strict=False) if key != kept)
            raise kubeyaml.RefusedError(f"the key {key!r} appears twice in one object; remove one")
        return value

    def number(literal: str) -> float:
        return kubeyaml.finite(float(literal), literal)

    decoder = json.JSONDecoder(object_pairs_hook=unique, parse_float=number, parse_constant=number)
    text, position = text.rstrip(), 0
    while position < len(text):
        if space := _JSON_SPACE.match(text, position):
            position = space.end()
        start = position
        try:
            document, position = decoder.raw_decode(text, start)
        except kubeyaml.RefusedError:
            # The JSON parser's hooks know no position; the YAML reader raises the same refusal with its line.
            with contextlib.suppress(yaml.YAMLError):
                kubeyaml.read("\n" * text.count("\n", 0, start) + text[start:])
            raise
        level = [document]
        for _ in range(limits.NESTING_DEPTH + 1):
            nested = [value for value in level if isinstance(value, dict | list)]
            level = [child for value in nested for child in (value.values() if isinstance(value, dict) else value)]
            if not nested:
                break
        else:
            raise kubeyaml.RefusedError(kubeyaml.TOO_DEEP)
        if _SURROGATE.search(text, start, position):
            msgspec.json.encode(document)  # Raises on half a surrogate pair, which nothing can store.
        yield document
