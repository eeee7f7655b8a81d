"""Options and output that several commands share."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from modelseal import errors

if TYPE_CHECKING:
    from modelseal import snapshot


class Instant(click.ParamType[datetime]):
    """An ISO 8601 time. A bare date is its start in UTC; a time of day must name its zone."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        if isinstance(value, datetime):
            return value
        try:
            instant = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            self.fail(f"{value!r} is not a time such as 2026-08-30 or 2026-08-30T09:00:00Z", param, ctx)
        if instant.tzinfo is None and len(value.strip()) > len("2026-08-30"):
            self.fail(f"{value!r} names no time zone; end it in Z or an offset such as +02:00", param, ctx)
        if not 1970 <= instant.year < 9000:
            self.fail(f"{value!r} is not a plausible date", param, ctx)
        return instant.replace(tzinfo=instant.tzinfo or UTC)


at = click.option(
    "--at", type=Instant(), default=lambda: datetime.now(UTC), help="Judge as of this time.  [default: now]"
)
namespace = click.option("-n", "--namespace", help="Only this namespace.")


def output[F: Callable[..., Any]](*formats: str) -> Callable[[F], F]:
    """`-o`, with text as the default."""
    choice = click.Choice(["text", *formats])
    return click.option("-o", "--output", type=choice, default="text", show_default=True, help="Output format.")


def cluster[F: Callable[..., Any]](command: F) -> F:
    command = click.option("--context", help="The kubeconfig context to use.")(command)
    return click.option("--kubeconfig", type=click.Path(), help="In place of $KUBECONFIG.")(command)


def source[F: Callable[..., Any]](command: F) -> F:
    """`-f FILE`, or else the cluster. Pass the three values to `load`."""
    text = "Read these manifests, not the cluster. Repeat for more; a folder or - works too."
    return click.option("-f", "--file", "paths", multiple=True, type=click.Path(), help=text)(cluster(command))


def load(paths: Sequence[str], kubeconfig: str | None, context: str | None, pods: bool = True) -> snapshot.Snapshot:
    from modelseal import snapshot

    return snapshot.from_files(paths) if paths else snapshot.from_cluster(kubeconfig, context, pods)


def refuse_overwrite(option: str, path: str, own: str) -> None:
    """A file may be replaced only if it holds the text `own`, which marks it as this command's earlier output."""
    from modelseal import files

    if os.path.isfile(path) and (old := files.read_bytes(path)) and own.encode() not in old:
        raise errors.InputError(
            f"{option} {path}: holds something else, so it is not overwritten. Delete it, or name another."
        )


def echo_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, default=_isoformat))


def _isoformat(value: datetime) -> str:
    return value.astimezone(UTC).isoformat().replace("+00:00", "Z")


def echo_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns as kubectl prints them."""
    from modelseal.core import findings

    cells = [[findings.printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    click.echo("\n".join("   ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells))
