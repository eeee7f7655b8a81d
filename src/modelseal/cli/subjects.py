"""From what a person types to a digest."""

import os
import pathlib
import re
from collections.abc import Iterable, Mapping

from modelseal import errors, files, limits
from modelseal.core import claims, closure, codec, records
from modelseal.core.signing import keys

HELP = "a record's or release's name, the start of a digest, or a file or folder (data, a claim, a public key)"


def without_lookup(text: str) -> str | None:
    """The digest, if the text is one or is plainly a path."""
    if re.match(codec.DIGEST_PATTERN, text):
        return text
    return of_path(text) if os.sep in text and os.path.exists(text) else None


def resolve(
    text: str,
    closures: Iterable[closure.Closure],
    others: Mapping[str, object] | None = None,
    filed: Iterable[claims.Claim] = (),
) -> str:
    """A record's name stands for its bytes, so that describing them anew escapes nothing."""
    if plain := without_lookup(text):
        return plain
    releases, shelf = list(closures), dict(others or {})
    for each in {id(shelf): shelf for release in releases for shelf in (*release.packs, release.own_records)}.values():
        shelf.update(each.by_digest)
    known = {digest: record for digest, record in shelf.items() if isinstance(record, records.Record)}
    found: dict[str, str] = {
        record.content or digest: record.kind for digest, record in known.items() if record.name == text
    }
    found |= {release.digest: "bundle" for release in releases if release.name == text}
    if start := re.fullmatch(r"(?:sha256:)?([0-9a-f]{8,64})…?", text):
        digests = {*known, *(record.content for record in known.values() if record.content)}
        digests.update(claim.digest for release in releases for claim in release.claims.parsed[0])
        digests.update(claim.digest for claim in filed)
        found |= {digest: "digest" for digest in digests if digest.startswith(start[1], len("sha256:"))}
    if not found and os.path.exists(text):
        return of_path(text)
    if len(found) > 1:
        choices = "".join(f"\n  {digest} ({kind})" for digest, kind in sorted(found.items())[:20])
        raise errors.InputError(f"{text!r} names {len(found)} different things. Give one of their digests:{choices}")
    if not found:
        raise errors.InputError(f"nothing is known as {text!r}. Give {HELP}.")
    return next(iter(found))


def of_path(text: str) -> str:
    """The digest by which modelseal knows a public key, a claim, or else the bytes."""
    from modelseal.authoring import lineage

    path = pathlib.Path(text)
    if path.is_file() and path.stat().st_size <= limits.CLAIM_BYTES:
        data = files.read_bytes(path)
        if b"PRIVATE KEY-----" in data[:100]:
            raise errors.InputError(f"{path} is a private key. Give its public half, the .pub file.")
        if b"-----BEGIN PUBLIC KEY-----" in data[:100]:
            return keys.load_public(files.read_text(path)).fingerprint
        if b'"payloadType"' in data and b'"signatures"' in data:
            try:
                return claims.Claim(files.read_text(path)).digest
            except errors.InputError as error:
                raise errors.InputError(f"{path}: {error}") from error
    return lineage.content(path)
