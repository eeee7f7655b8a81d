"""The hash chain, and the signature on each segment of it."""

import base64
import binascii
import enum
import re
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple, Self

import msgspec

from modelseal import errors
from modelseal.api import ledger
from modelseal.core import codec, records
from modelseal.core.signing import keys
from modelseal.ledger import entries

_DECODER = msgspec.json.Decoder(entries.Entry)


class Head(NamedTuple):
    """The end of a chain: how many entries there are, and the digest of the last."""

    length: int = 0
    digest: str = ""

    def __str__(self) -> str:
        return f"{self.length}:{self.digest}"

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([1-9][0-9]{0,17}):(sha256:[0-9a-f]{64})", text.strip())
        if not match:
            raise errors.InputError(f"{text[:100]!r} is not a head: give the COUNT:sha256:… that audit verify printed")
        return cls(int(match[1]), match[2])


class Fault(enum.StrEnum):
    ENTRY_MALFORMED = "EntryMalformed"
    CHAIN_BROKEN = "ChainBroken"
    ENTRIES_MISSING = "EntriesMissing"
    START_MISSING = "StartMissing"
    SIGNATURE_INVALID = "SignatureInvalid"
    KEY_NOT_PINNED = "KeyNotPinned"
    HEAD_MISSING = "HeadMissing"


class Problem(NamedTuple):
    fault: Fault
    entry: int
    message: str


def link(head: Head, body: entries.Body, now: datetime) -> tuple[str, Head]:
    """The text of the next entry, and the head after it."""
    text = codec.canonical(entries.Entry(head.length, head.digest, now, body)).decode()
    return text, Head(head.length + 1, records.digest(text))


def head_of(segment: ledger.SegmentSpec) -> Head:
    return Head(segment.first + len(segment.entries), records.digest(segment.entries[-1]) if segment.entries else "")


def seal(first: int, texts: list[str], key: keys.PrivateKey) -> ledger.SegmentSpec:
    """One signature serves a segment, as its last digest covers all before it."""
    unsigned = ledger.SegmentSpec(first=first, entries=texts, public_key=key.public.pem, signature="")
    return unsigned.model_copy(update={"signature": base64.b64encode(key.sign(_message(unsigned))).decode()})


def _message(segment: ledger.SegmentSpec) -> bytes:
    return f"modelseal.dev/ledger/v1 {head_of(segment)}".encode()


class Reader:
    """Takes segments in order, hashing their stored bytes, and collects what is wrong with them.

    Without `pinned` fingerprints any key is accepted, so whoever can rewrite every segment can pass.
    Without `saved` heads a cut tail cannot be seen.
    """

    def __init__(self, pinned: Collection[str] = (), saved: Iterable[Head] = ()) -> None:
        self.head = Head()
        self.signers: list[tuple[int, str]] = []
        """Each change of key: the first entry that it signed, and its fingerprint."""
        self._problems: list[Problem] = []
        self._pinned = pinned
        self._unseen = set(saved)

    @property
    def problems(self) -> list[Problem]:
        message = "no entry is the saved head {}: the ledger was cut or rewritten"
        unseen = [Problem(Fault.HEAD_MISSING, head.length - 1, message.format(head)) for head in sorted(self._unseen)]
        return self._problems + unseen

    @property
    def damage(self) -> list[Problem]:
        """The problems that pruning does not explain."""
        return [problem for problem in self.problems if problem.fault is not Fault.START_MISSING]

    def read(self, segment: ledger.SegmentSpec) -> list[entries.Entry]:
        """The entries that can be parsed, sound or not."""
        adjoins = self._check_place(segment.first)
        self._check_signature(segment)
        parsed = []
        for number, text in enumerate(segment.entries, segment.first):
            try:
                entry = _DECODER.decode(text)
            except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
                self._report(Fault.ENTRY_MALFORMED, number, f"it cannot be read: {error}")
            else:
                parsed.append(entry)
                if entry.number != number or (adjoins and entry.previous != self.head.digest):
                    message = "it does not follow the entry before it: one was edited, removed or moved"
                    self._report(Fault.CHAIN_BROKEN, number, message)
            self.head, adjoins = Head(number + 1, records.digest(text)), True
            self._unseen.discard(self.head)
        return parsed

    def _check_place(self, first: int) -> bool:
        expected = self.head.length
        if first > expected == 0:
            message = f"entries 0 to {first - 1} are not here; if they were pruned, add their export with --ledger"
            self._report(Fault.START_MISSING, 0, message)
        elif first > expected:
            self._report(Fault.ENTRIES_MISSING, expected, f"entries {expected} to {first - 1} are missing")
        elif first < expected:
            self._report(Fault.CHAIN_BROKEN, first, "two segments hold different entries with this number")
        return first == expected

    def _check_signature(self, segment: ledger.SegmentSpec) -> None:
        try:
            key = keys.load_public(segment.public_key)
            signed = key.verifies(base64.b64decode(segment.signature, validate=True), _message(segment))
        except errors.InputError, binascii.Error, ValueError:
            signed = False
        if not signed:
            self._report(Fault.SIGNATURE_INVALID, segment.first, "the segment that starts here is not as it was signed")
            return
        if not self.signers or self.signers[-1][1] != key.fingerprint:
            self.signers.append((segment.first, key.fingerprint))
            if self._pinned and key.fingerprint not in self._pinned:
                self._report(Fault.KEY_NOT_PINNED, segment.first, f"from here the key is {key.fingerprint}")

    def _report(self, fault: Fault, entry: int, message: str) -> None:
        # One removed entry shifts all that follow it in its segment.
        if not self._problems or self._problems[-1].fault is not fault or fault is not Fault.CHAIN_BROKEN:
            self._problems.append(Problem(fault, entry, message))
