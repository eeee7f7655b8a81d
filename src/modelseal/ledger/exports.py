"""An export: the segments as JSON Lines, which a restore can also `kubectl create`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from modelseal import errors, files
from modelseal.api import base, ledger, validation
from modelseal.ledger import book

KIND = ledger.LedgerSegment.__name__


def name(segment: ledger.SegmentSpec) -> str:
    """Names sort in order, and two writers that start the same segment collide."""
    return f"ledger-{segment.first:012d}"


def manifest(segment: ledger.SegmentSpec) -> dict[str, Any]:
    metadata = {"name": name(segment)}
    return {"apiVersion": base.API_VERSION, "kind": KIND, "metadata": metadata, "spec": segment.manifest()}


def parse(stored: Mapping[str, Any], origin: str) -> ledger.SegmentSpec:
    return validation.validate(ledger.SegmentSpec, stored.get("spec"), origin, at="spec")


def write(segments: Iterable[ledger.SegmentSpec]) -> bytes:
    return msgspec.json.Encoder().encode_lines(map(manifest, segments))


def read(path: files.Path) -> list[ledger.SegmentSpec]:
    segments = [parse(stored, origin) for origin, stored in files.manifests([path]) if stored.get("kind") == KIND]
    if not segments:
        raise errors.InputError(f"{files.name(path)}: holds no {KIND}; write an export with modelseal audit export")
    return segments


def merge(segments: Iterable[ledger.SegmentSpec]) -> list[ledger.SegmentSpec]:
    """In order, with each segment at its longest. Copies that disagree both stay, for the reader to report."""
    merged: list[ledger.SegmentSpec] = []
    for segment in sorted(segments, key=lambda each: (each.first, -len(each.entries))):
        if not merged or not _extends(merged[-1], segment):
            merged.append(segment)
    return merged


def _extends(longer: ledger.SegmentSpec, shorter: ledger.SegmentSpec) -> bool:
    same_start = (longer.first, longer.public_key) == (shorter.first, shorter.public_key)
    return same_start and longer.entries[: len(shorter.entries)] == shorter.entries


def prunable(live: Sequence[ledger.SegmentSpec], exported: Sequence[ledger.SegmentSpec]) -> list[ledger.SegmentSpec]:
    """The oldest live segments that the export holds byte for byte, up to the last checkpoint that they allow."""
    copies = {segment.first: segment for segment in exported}
    saved = 0
    while saved < len(live) and copies.get(live[saved].first) == live[saved]:
        saved += 1
    unsaved = live[min(saved, len(live) - 1)].first if live else 0
    start = max((point.start for point in book.Book(live).checkpoints if point.start <= unsaved), default=0)
    return [segment for segment in live if segment.first < start]
