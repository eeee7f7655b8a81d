"""Merge sources into one training set."""

from collections.abc import Iterable
from pathlib import Path

from . import documents


def prepare(sources: Iterable[Path], out: Path) -> None:
    """Keep the first of the documents that differ only in case or spacing."""
    unique: dict[str, dict] = {}
    for source in sources:
        for row in documents.read(source):
            unique.setdefault(" ".join(row["text"].casefold().split()), row)
    documents.write(out, unique.values())
