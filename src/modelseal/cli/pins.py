"""`modelseal pins`: list a model's files, or compare a folder with such a list."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from modelseal import errors


@click.group("pins")
def command() -> None:
    """Record or check the path, size and digest of a model's files."""


@command.command()
@click.argument("source", metavar="DIR", type=click.Path())
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="List to write.")
def create(source: str, out: Path) -> None:
    """Pin every file in DIR: a folder, one file, or hf://org/name@revision."""
    from modelseal.cli import options
    from modelseal.pins import hashing, listing

    root = _locate(source)
    name = listing.printable(out)
    if Path(os.path.realpath(out)).is_relative_to(os.path.realpath(root)):
        raise errors.InputError(f"--out {name} would change what it pins. Write it outside the model.")
    if not out.parent.is_dir():
        raise errors.InputError(f"--out {name}: its folder does not exist. Make it first.")
    options.refuse_overwrite("--out", str(out), listing.SCHEMA)
    with progress() as advance:
        pins = hashing.create(root, advance)
    try:
        out.write_bytes(listing.dump(pins))
    except OSError as error:
        raise errors.InputError(f"--out {name} cannot be written: {error.strerror}") from error
    click.echo(f"Pinned {len(pins):,} files ({sum(pin.size for pin in pins.values()):,} bytes) in {name}")


@command.command()
@click.argument("source", metavar="DIR", type=click.Path())
@click.option("--pins", "pin_list", required=True, type=click.Path(path_type=Path), help="List to check.")
def verify(source: str, pin_list: Path) -> None:
    """Name every file in DIR that is changed, missing or unlisted, and exit 1 if there is one."""
    from modelseal.pins import hashing, listing

    pins = listing.load(pin_list)
    root = _locate(source)
    with progress() as advance:
        problems = hashing.verify(root, pins, progress=advance)
    for problem in problems:
        click.echo(str(problem))
    if problems:
        click.echo(listing.printable(f"{source} does not match {pin_list}"))
        raise click.exceptions.Exit(1)
    click.echo(f"All {len(pins):,} pinned files match")


@contextlib.contextmanager
def progress(description: str = "Hashing") -> Iterator[Callable[[int, int], None] | None]:
    """The `progress` argument for `pins.hashing`: a bar on a terminal, and nothing anywhere else."""
    if not sys.stderr.isatty():
        yield None
        return

    import rich.console
    import rich.progress

    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.DownloadColumn(),
        rich.progress.TransferSpeedColumn(),
        rich.progress.TimeRemainingColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda count, total: bar.update(task, advance=count, total=total)


def _locate(source: str) -> Path:
    from modelseal.pins import hub

    if not source.startswith(hub.SCHEME):
        return Path(source)
    snapshot = hub.fetch(source)
    click.echo(f"Using commit {snapshot.commit}", err=True)
    return snapshot.folder
