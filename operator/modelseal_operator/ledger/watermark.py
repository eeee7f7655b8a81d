"""How far the ledger is complete. The Lease carries it, since it must get out when the ledger's own writes fail."""

from datetime import datetime
from typing import NamedTuple

from modelseal import errors
from modelseal.api import base
from modelseal.ledger import chain

_ANNOTATION = f"{base.GROUP}/recorded"


class Watermark(NamedTuple):
    head: chain.Head
    until: datetime
    """All that the operator heard before this is on record, by that head."""


def read(annotations: dict[str, str]) -> Watermark | None:
    head, _, until = annotations.get(_ANNOTATION, "").partition(" ")
    try:
        return Watermark(chain.Head.parse(head), datetime.strptime(until, "%Y-%m-%dT%H:%M:%S.%f%z"))
    except errors.InputError, ValueError:
        return None


def write(annotations: dict[str, str], head: chain.Head, until: datetime) -> None:
    annotations[_ANNOTATION] = f"{head} {until.isoformat(timespec='microseconds')}"
