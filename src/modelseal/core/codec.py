"""Digests, and JSON that has only one reading."""

import hashlib
import itertools
import json
from typing import Annotated, Any

import msgspec
import rfc8785

from modelseal import errors, limits

DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}$"
Digest = Annotated[str, msgspec.Meta(pattern=DIGEST_PATTERN, max_length=71)]

_encode_sorted = msgspec.json.Encoder(order="sorted").encode
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[{]}"'))


class DuplicateKeyError(errors.InputError):
    """Two readers could take different values from this JSON."""


def digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def short(value: str) -> str:
    """A digest as people read it."""
    return value[:19] + "…" if value.startswith("sha256:") else value


def canonical(value: Any) -> bytes:
    """RFC 8785 bytes of a struct or of plain data."""
    try:
        return rfc8785.dumps(msgspec.to_builtins(value))
    except (rfc8785.CanonicalizationError, RecursionError) as error:
        raise errors.InputError(f"cannot be written as canonical JSON: {error}") from error


def decode[T](data: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    """Parse JSON into the decoder's type, refusing duplicate keys, NaN and runaway nesting."""
    # The parser gives up only when its stack does, which differs by machine, and so would the verdict.
    if len(data) > limits.STORED_DEPTH and _depth(data) > limits.STORED_DEPTH:
        raise errors.InputError("JSON is nested too deeply")
    try:
        value = decoder.decode(data)
        # Bytes that the value reproduces cannot hold a key twice, which spares a second parse.
        if _encode_sorted(value) != data:
            json.loads(data, object_pairs_hook=_refuse_duplicates)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise errors.InputError(str(error)) from error
    return value


def _depth(data: bytes) -> int:
    marks = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_STEPS, _NOT_STRUCTURE)
    outside_strings = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    return max(itertools.accumulate(memoryview(outside_strings).cast("b")), default=0)


def _refuse_duplicates(pairs: list[tuple[str, Any]]) -> None:
    seen = set()
    for key, _ in pairs:
        if key in seen:
            raise DuplicateKeyError(f"the key {key!r} appears twice in one object")
        seen.add(key)
