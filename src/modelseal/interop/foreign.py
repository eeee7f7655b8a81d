"""What every format's reader shares: its result, and the reading of loosely written fields."""

import dataclasses
import re
import shlex
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from modelseal import errors
from modelseal.core import claims, records

Scalar = str | int | float | bool
"""Text that YAML, or a careless writer, may have left unquoted."""

_NAMES_SHOWN = 10
_SHA256 = re.compile(r"(?:sha256:)?([0-9a-f]{64})")


class Entry(NamedTuple):
    digest: str
    text: str
    record: records.Record


class Metric(NamedTuple):
    name: str
    value: Scalar
    on: str = ""


@dataclasses.dataclass
class Imported:
    """What was taken from one document."""

    format: str
    origin: str = ""
    file_digest: str = ""
    entries: list[Entry] = dataclasses.field(default_factory=list)
    """Ancestors first."""
    claim: str | None = None
    """The signed original."""
    counts: bool = False
    """Whether the claim is of a type that the gates read."""
    statement: str | None = None
    """A claim that was put into our form, and that nobody has signed yet."""
    selection: claims.Selection | None = None
    signature: str = "none"
    """One of none, unchecked, verified and failed."""
    signer: str = ""
    files: dict[str, str] | None = None
    """The digest of each of a model's files, by path, if the document lists them all."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    facts: dict[str, Any] = dataclasses.field(default_factory=dict)
    notes: list[str] = dataclasses.field(default_factory=list)
    """What was left out, or could not be known."""
    alerts: list[str] = dataclasses.field(default_factory=list)
    """Bad news that the document itself brings."""
    failures: list[str] = dataclasses.field(default_factory=list)
    """Checks that did not hold."""

    def refuse(self, why: str) -> None:
        """Nothing is taken from a document that fails a check."""
        self.failures.append(why)
        self.entries, self.metrics, self.claim, self.selection = [], [], None, None

    def revoked(self, entry: Entry, reason: str, reaches: Sequence[str] = ()) -> None:
        """A file cannot withdraw anything, so tell whoever can."""
        command = ["modelseal", "withdraw", entry.record.content or entry.digest, "--reason", reason]
        more = f" and {len(reaches) - _NAMES_SHOWN:,} more" if len(reaches) > _NAMES_SHOWN else ""
        reach = f", and reaches {', '.join(reaches[:_NAMES_SHOWN])}{more}" if reaches else ""
        self.alerts.append(
            f"{entry.record.name} is REVOKED{reach}. Importing withdraws nothing; run: {shlex.join(command)}"
        )

    def sha256(self, value: Scalar, owner: str) -> str | None:
        """A declared digest in our form. A malformed one is noted and left out."""
        if match := _SHA256.fullmatch(str(value).strip().lower()):
            return f"sha256:{match[1]}"
        if value != "":
            self.notes.append(f"{owner}: {value!r:.80} is not a SHA-256 digest of 64 hex digits, so it was left out")
        return None

    def one_sha256(self, values: list[str], owner: str) -> str | None:
        digests = {digest for value in values if (digest := self.sha256(value, owner))}
        if len(digests) > 1:
            raise errors.InputError(f"{owner} has {len(digests)} different SHA-256 digests; keep the right one")
        return min(digests, default=None)


def shaped[T](value: Any, shape: type[T], what: str) -> T:
    """The fields that a reader uses, with their types checked. Null reads as absent."""
    try:
        return msgspec.convert(_without_nulls(value), shape)
    except msgspec.ValidationError as error:
        raise errors.InputError(f"not valid {what}: {error}") from error


def listed[T](value: T | list[T]) -> list[T]:
    """For a field that holds one value or several."""
    return value if isinstance(value, list) else [value]


def stated(**fields: Any) -> dict[str, Any]:
    """Those that are not empty."""
    return {name: value for name, value in fields.items() if value not in (None, "", (), [], {})}


def composed(text: str) -> str:
    """Editors store an accent as one character or as two, and a name is the same either way. A path is not."""
    return unicodedata.normalize("NFC", text)


def joined(licences: list[str]) -> str:
    """Several licences with no stated relation. A comma claims neither AND nor OR."""
    return ", ".join(sorted(set(filter(None, licences)), key=composed))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(child) for key, child in value.items() if child is not None}
    if isinstance(value, list):
        return [_without_nulls(child) for child in value if child is not None]
    return value
