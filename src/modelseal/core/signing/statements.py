"""in-toto Statements: a typed predicate about subjects that are named by digest."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from modelseal import errors
from modelseal.core import codec

V1 = "https://in-toto.io/Statement/v1"
V0_1 = "https://in-toto.io/Statement/v0.1"

_SHA256 = re.compile(r"[0-9a-f]{64}")


class Subject(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    name: str | None = None
    digest: dict[str, str] = {}


class Statement(msgspec.Struct, frozen=True, gc=False):
    type: str = msgspec.field(name="_type")
    subjects: tuple[Subject, ...] = msgspec.field(name="subject")
    predicate_type: str = msgspec.field(name="predicateType")
    # Left as bytes: its shape depends on the predicate type, which the caller must check first.
    predicate: msgspec.Raw = msgspec.Raw(b"{}")

    @property
    def digests(self) -> tuple[str, ...]:
        """As "sha256:…", of each subject that has a well-formed one."""
        values = [subject.digest.get("sha256", "").lower() for subject in self.subjects]
        return tuple(map("sha256:".__add__, filter(_SHA256.fullmatch, values)))


_ANY = msgspec.json.Decoder()
_STATEMENT = msgspec.json.Decoder(Statement)


def parse(payload: bytes) -> Statement:
    """Read a Statement v1 or v0.1. Whether anyone signed it is not checked."""
    try:
        statement = codec.decode(payload, _STATEMENT)
        # That pass copies the predicate unread, and would miss a duplicate key inside it.
        codec.decode(bytes(statement.predicate), _ANY)
    except codec.DuplicateKeyError:
        raise
    except errors.InputError as error:
        raise errors.InputError(f"not an in-toto statement: {error}") from error
    if statement.type not in (V1, V0_1):
        raise errors.InputError(f"_type is {statement.type!r:.100}, and must be {V1!r} or {V0_1!r}")
    if not statement.subjects:
        raise errors.InputError("the statement has no subject, so it is about nothing")
    return statement


def write(subjects: Sequence[tuple[str, str]], predicate_type: str, predicate: Any) -> bytes:
    """A Statement v1 in RFC 8785 form. Each subject is a name and a "sha256:…" digest."""
    for name, digest in subjects:
        if not re.fullmatch(codec.DIGEST_PATTERN, digest):
            raise errors.InputError(f"the digest of {name!r} must be 'sha256:' and 64 lower-case hex digits")
    return codec.canonical(
        {
            "_type": V1,
            "subject": [
                {"name": name, "digest": {"sha256": digest.removeprefix("sha256:")}} for name, digest in subjects
            ],
            "predicateType": predicate_type,
            "predicate": predicate,
        }
    )
