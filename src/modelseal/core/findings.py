"""Why something is refused, and how that is worded for people."""

import collections
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec

from modelseal import errors, limits
from modelseal.core import codec, codes

_PATH_STEPS = 12
_MESSAGE_CHARS = 600
_RANK = {code: index for index, code in enumerate(codes.Code)}


class Finding(msgspec.Struct, frozen=True):
    code: codes.Code
    subject: str
    """The digest or field at fault. An exception names it."""
    message: str
    path: tuple[str, ...] = ()
    """The names of the records from the bundle to the cause."""
    ends: bool = False
    """Positive evidence that the release may no longer serve, as opposed to something missing."""
    advice: str = ""

    @property
    def gate(self) -> codes.Gate:
        return self.code.gate

    @property
    def fix(self) -> str:
        return self.advice or self.code.fix

    @property
    def cause(self) -> str:
        """The message with its path, on one line."""
        where = f" ({route(self.path)})" if len(self.path) > 1 else ""
        return printable(self.message[:_MESSAGE_CHARS].rstrip(".") + where)

    def __str__(self) -> str:
        return f"{self.cause}. {printable(self.fix)} [{self.code}]"

    def as_json(self) -> dict[str, Any]:
        return {
            "gate": self.gate.value,
            "code": self.code.value,
            "subject": self.subject,
            "message": self.cause,
            "fix": self.fix,
            "path": list(self.path),
        }


def unreadable(error: errors.InputError, otherwise: codes.Code, subject: str, what: str) -> Finding:
    """The finding for a record or claim that does not parse."""
    code = otherwise
    if isinstance(error, codec.DuplicateKeyError):
        code = codes.Code.DUPLICATE_KEY
    elif "contains unknown field" in str(error):
        code = codes.Code.UNKNOWN_FIELD
    return Finding(code, subject, f"{what} {codec.short(subject)} is unreadable: {error}")


def ordered(found: Iterable[Finding]) -> tuple[Finding, ...]:
    """By gate, without repeats, and with a bounded number for each code."""
    counts: dict[codes.Code, int] = collections.defaultdict(int)
    kept = []
    for finding in sorted(set(found), key=lambda f: (_RANK[f.code], not f.ends, f.subject, f.message)):
        counts[finding.code] += 1
        if counts[finding.code] <= limits.FINDINGS_PER_CODE:
            kept.append(finding)
    return tuple(kept)


def refusal(what: str, found: Sequence[Finding], bundle: str = "", room: int | None = limits.DENIAL_CHARS) -> str:
    """The text of a refusal. Where it must be cut to fit `room`, every failing gate still shows."""
    gates = {finding.gate for finding in found}
    failed = len(gates.intersection(codes.SIX_GATES))
    head = f"{what} refused"
    if bundle:
        head += f": bundle {bundle} fails {failed} of 6 gates" if failed else f" for bundle {bundle}"
    lines = {finding: f"  {finding.gate:<10} {finding}" for finding in found}
    if room is None:
        return "\n".join([printable(head), *lines.values()])
    firsts = {finding.gate: finding for finding in reversed(found)}
    head = printable(head)[: room // 4]
    room -= len(head) + 100
    shown = {finding: lines[finding][: room // len(gates) - 1] for finding in firsts.values()}
    room -= sum(len(line) + 1 for line in shown.values())
    for finding, line in lines.items():
        if finding not in shown and len(line) < room:
            shown[finding] = line
            room -= len(line) + 1
    body = [shown[finding] for finding in lines if finding in shown]
    if len(shown) < len(lines):
        body.append(f"  … and {len(lines) - len(shown)} more; modelseal verify lists them.")
    return "\n".join([head, *body])


def route(path: Sequence[str]) -> str:
    if len(path) > _PATH_STEPS:
        half = _PATH_STEPS // 2
        path = (*path[:half], "…", *path[-half:])
    return " > ".join(path)


def printable(text: str) -> str:
    """Users' text with its control characters escaped, so that it cannot forge a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def when(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
