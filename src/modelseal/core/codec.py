"""Digests, and JSON that has only one reading."""

import hashlib
import json
from typing import Annotated, Any

import msgspec
import rfc8785

from modelseal import errors

DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}$"
Digest = Annotated[str, msgspec.Meta(pattern=DIGEST_PATTERN, max_length=71)]

_encode_sorted = msgspec.json.Encoder(order="sorted").encode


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
    try:
        value = decoder.decode(data)
        # Bytes that the value reproduces cannot hold a key twice, which spares a second parse.
        if _encode_sorted(value) != data:
            json.loads(data, object_pairs_hook=_refuse_duplicates)
    except RecursionError as error:
        raise errors.InputError("JSON is nested too deeply") from error
    except (msgspec.MsgspecError, ValueError) as error:
        raise errors.InputError(str(error)) from error
    return value


def _refuse_duplicates(pairs: list[tuple[str, Any]]) -> None:
    seen = set()
    for key, _ in pairs:
        if key in seen:
            raise DuplicateKeyError(f"the key {key!r} appears twice in one object")
        seen.add(key)
