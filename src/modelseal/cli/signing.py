"""What every signing command shares: a key, or else a statement for another tool to sign."""

import functools
import os
import shlex
import sys
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from modelseal import errors, files
from modelseal.cli import options as shared
from modelseal.core import claims
from modelseal.core.signing import keys

PASSWORD_VARIABLE = "MODELSEAL_KEY_PASSWORD"


def options[F: Callable[..., Any]](command: F) -> F:
    """`--key` and `--unsigned`. Pass both values to `produce`."""
    text = "Write the statement to this file for cosign attest-blob, and sign nothing."
    command = click.option("--unsigned", type=click.Path(dir_okay=False), help=text)(command)
    text = f"Your private key. If it is encrypted, ${PASSWORD_VARIABLE} or a prompt gives its password."
    return click.option("--key", type=click.Path(dir_okay=False), help=text)(command)


def require(key: str | None, unsigned: str | None) -> None:
    if bool(key) == bool(unsigned):
        raise click.UsageError("Give either --key FILE, or --unsigned FILE to sign with cosign.")


def produce(
    subjects: Sequence[tuple[str, str]], body: claims.Body, key: str | None, unsigned: str | None
) -> str | None:
    """The signed claim about these (name, digest) pairs, or None once the statement is written."""
    if key:
        return claims.sign(subjects, body, _load_key(key))
    assert unsigned is not None
    shared.refuse_overwrite("--unsigned", unsigned, '"predicateType"')
    files.write_atomic(unsigned, claims.statement(subjects, body))
    bundle = unsigned.removesuffix(".json") + ".sigstore.json"
    click.echo(
        f"Wrote the unsigned {body.label} statement to {unsigned}. To sign it, and send nothing to a public log:\n"
        "  cosign signing-config create --out sc.json && cosign trusted-root create --out tr.json\n"
        "  cosign attest-blob --key KEY --signing-config sc.json --trusted-root tr.json "
        + shlex.join(["--statement", unsigned, "--bundle", bundle]),
        err=True,
    )
    return None


@functools.cache
def _unlock(pem: bytes, path: str, password: str) -> keys.PrivateKey:
    """Cached, so that a command which signs several claims asks once."""
    try:
        return keys.load_private(pem, os.fsencode(password))
    except keys.PasswordNeededError as error:
        if not sys.stdin.isatty():
            raise errors.InputError(f"{error}: set {PASSWORD_VARIABLE}") from error
        return keys.load_private(pem, os.fsencode(click.prompt(f"Password for {path}", hide_input=True, err=True)))


def _load_key(path: str) -> keys.PrivateKey:
    pem = files.read_bytes(path)
    try:
        return _unlock(pem, path, os.environ.get(PASSWORD_VARIABLE, ""))
    except errors.InputError as error:
        raise errors.InputError(f"{path}: {error}") from None


def _whole_second(_context: click.Context, _parameter: click.Parameter, value: datetime | None) -> datetime:
    return value or datetime.now(UTC).replace(microsecond=0)


dated = click.option(
    "--at", type=shared.Instant(), callback=_whole_second, help="Date the claim, and judge, then.  [default: now]"
)


def interval[F: Callable[..., Any]](command: F) -> F:
    command = click.option("--until", type=shared.Instant(), help="When it ends.")(command)
    return click.option("--from", "start", type=shared.Instant(), help="When it starts.  [default: at once]")(command)


def check_interval(start: datetime | None, until: datetime | None) -> None:
    if start and until and until <= start:
        raise click.UsageError("--until must be later than --from.")
