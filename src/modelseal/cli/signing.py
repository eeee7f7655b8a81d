"""What every signing command shares: a key, or else a statement for another tool to sign."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeVar

import click

from modelseal import errors
from modelseal.cli import options as shared

if TYPE_CHECKING:
    from modelseal.core import claims
    from modelseal.core.signing import keys

F = TypeVar("F", bound=Callable[..., Any])

PASSWORD_VARIABLE = "MODELSEAL_KEY_PASSWORD"


def options(command: F) -> F:
    """`--key` and `--unsigned`. Pass both values to `produce`."""
    text = "Write the statement to this file for cosign attest-blob, and sign nothing."
    command = click.option("--unsigned", type=click.Path(dir_okay=False), help=text)(command)
    text = f"Your private key. If it is encrypted, ${PASSWORD_VARIABLE} or a prompt gives its password."
    return click.option("--key", type=click.Path(dir_okay=False), help=text)(command)


def require(key: str | None, unsigned: str | None) -> None:
    if bool(key) == bool(unsigned):
        raise click.UsageError("Give either --key FILE, or --unsigned FILE to sign with cosign.")


def produce(
    subjects: Sequence[tuple[str, str]], body: "claims.Body", key: str | None, unsigned: str | None
) -> str | None:
    """The signed claim about these (name, digest) pairs, or None once the statement is written."""
    from modelseal import files
    from modelseal.core import claims

    require(key, unsigned)
    if key:
        return claims.sign(subjects, body, load_key(key))
    assert unsigned is not None
    files.write_atomic(unsigned, claims.statement(subjects, body))
    click.echo(f"Wrote the unsigned {body.label} statement to {unsigned}. Sign it with:", err=True)
    click.echo(f"  {cosign_command(unsigned)}", err=True)
    return None


def cosign_command(statement: str) -> str:
    import shlex

    bundle = statement.removesuffix(".json") + ".sigstore.json"
    return shlex.join(["cosign", "attest-blob", "--key", "KEY", "--statement", statement, "--bundle", bundle])


@functools.cache
def _unlock(pem: bytes, path: str, password: str) -> "keys.PrivateKey":
    """Cached, so that a command which signs several claims asks once."""
    from modelseal.core.signing import keys

    try:
        return keys.load_private(pem, os.fsencode(password))
    except keys.PasswordNeededError as error:
        if not sys.stdin.isatty():
            raise errors.InputError(f"{error}: set {PASSWORD_VARIABLE}") from error
        return keys.load_private(pem, os.fsencode(click.prompt(f"Password for {path}", hide_input=True, err=True)))


def load_key(path: str) -> "keys.PrivateKey":
    from modelseal import files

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


def interval(command: F) -> F:
    command = click.option("--until", type=shared.Instant(), help="When it ends.")(command)
    return click.option("--from", "start", type=shared.Instant(), help="When it starts.  [default: at once]")(command)


def check_interval(start: datetime | None, until: datetime | None) -> None:
    if start and until and until <= start:
        raise click.UsageError("--until must be later than --from.")
