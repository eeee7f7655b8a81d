"""Closures, contracts and other bulky things: named by digest, compressed, and split to fit segments."""

import zlib
from typing import Any

import msgspec

from modelseal import errors, limits
from modelseal.core import codec
from modelseal.ledger import entries

_PART_BYTES = limits.LEDGER_SEGMENT_BYTES // 8


def encode(value: Any) -> tuple[str, bytes]:
    """A document's digest and bytes."""
    data = msgspec.json.encode(value, order="deterministic")
    return codec.digest(data), data


def split(digest: str, data: bytes) -> list[entries.Part]:
    packed = zlib.compress(data)
    starts = range(0, len(packed), _PART_BYTES)
    return [entries.Part(digest, n, len(starts), packed[at : at + _PART_BYTES]) for n, at in enumerate(starts)]


class Store:
    """The documents whose parts have all been seen."""

    def __init__(self) -> None:
        self._whole: dict[str, bytes] = {}
        self._parts: list[bytes] = []

    def add(self, part: entries.Part) -> None:
        # Parts are written in a run. A crash may cut one short, and it is then written again from its start.
        self._parts = [*self._parts, part.data] if part.index else [part.data]
        if len(self._parts) == part.count:
            self._whole[part.document] = b"".join(self._parts)

    def read(self, digest: str) -> Any:
        if digest not in self._whole:
            raise errors.InputError(
                f"the document {codec.short(digest)} is in a pruned segment; add its export, with --ledger FILE --live"
            )
        try:
            data = zlib.decompressobj().decompress(self._whole[digest], limits.FILE_BYTES)
        except zlib.error:
            data = b""
        if codec.digest(data) != digest:
            raise errors.InputError(f"the document {codec.short(digest)} is damaged; run modelseal audit verify")
        return msgspec.json.decode(data)
