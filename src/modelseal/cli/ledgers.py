"""Where `audit` and `report` get a ledger: the cluster, exports, or both."""

import asyncio
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from modelseal import errors
from modelseal.api import ledger
from modelseal.cli import options
from modelseal.core import findings
from modelseal.ledger import book, chain, exports

_PAGE_SEGMENTS = 20
_DAMAGED = "modelseal.audit.damaged"

home = click.option(
    "--home",
    default="modelseal-system",
    envvar="MODELSEAL_NAMESPACE",
    show_default=True,
    show_envvar=True,
    help="The namespace that modelseal is installed in.",
)


@dataclasses.dataclass(frozen=True)
class Source:
    paths: Sequence[str]
    live: bool
    home: str
    kubeconfig: str | None
    context: str | None

    def segments(self) -> list[ledger.SegmentSpec]:
        found = [segment for path in self.paths for segment in exports.read(path)]
        return exports.merge([*found, *(self.stored() if self.live or not self.paths else ())])

    def stored(self) -> list[ledger.SegmentSpec]:
        """Those in the cluster."""
        if not (found := asyncio.run(self._fetch())):
            raise errors.UnavailableError(
                f"there is no ledger in the namespace {self.home}; if modelseal is installed elsewhere, give --home"
            )
        return exports.merge(found)

    def delete(self, segments: Sequence[ledger.SegmentSpec]) -> None:
        asyncio.run(self._delete(segments))

    async def _fetch(self) -> list[ledger.SegmentSpec]:
        from modelseal.kube import client, resources

        async with client.connect(self.kubeconfig, self.context) as cluster:
            pages = cluster.pages(resources.LEDGER_SEGMENTS, self.home, size=_PAGE_SEGMENTS)
            try:
                return [exports.parse(item, item["metadata"]["name"]) async for page in pages for item in page["items"]]
            except client.ApiError as error:
                if error.status == 404:
                    raise errors.UnavailableError("modelseal is not installed in this cluster") from error
                raise

    async def _delete(self, segments: Sequence[ledger.SegmentSpec]) -> None:
        from modelseal.kube import client, resources

        async with client.connect(self.kubeconfig, self.context) as cluster:
            for segment in segments:
                await cluster.delete(resources.LEDGER_SEGMENTS, exports.name(segment), self.home)


def source(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands the command a Source as its first argument."""
    text = "Read this export, not the cluster. Repeat for more."

    @click.option("--ledger", "paths", multiple=True, type=click.Path(), metavar="FILE", help=text)
    @click.option("--live", is_flag=True, help="Read the cluster as well as the exports.")
    @home
    @options.cluster
    @functools.wraps(command)
    def with_source(**given: Any) -> None:
        command(Source(*(given.pop(field.name) for field in dataclasses.fields(Source))), **given)

    return with_source


def checked(segments: Sequence[ledger.SegmentSpec]) -> book.Book:
    """A damaged ledger still answers, since its answer may be the lead that an auditor needs."""
    read = book.Book(segments)
    for caveat in caveats(read):
        warn(caveat)
    click.get_current_context().meta[_DAMAGED] = bool(read.reader.damage)
    return read


def exit_if_damaged(_: None) -> None:
    if click.get_current_context().meta.get(_DAMAGED):
        click.get_current_context().exit(1)


def warn(text: str) -> None:
    click.echo(f"Warning: {findings.printable(text)}", err=True)


def caveats(read: book.Book) -> Iterator[str]:
    """What a reader must know before relying on any answer."""
    if damage := read.reader.damage:
        yield f"The ledger fails verification, at entry {damage[0].entry}: {damage[0].message}."
    if any(problem.fault is chain.Fault.START_MISSING for problem in read.reader.problems):
        start = f"before {findings.when(read.since)}" if read.since else "in the missing segments"
        yield f"What happened {start} is not here: add the exports of the pruned segments."
    for first, fingerprint in read.reader.signers[1:]:
        yield f"The signing key changed at entry {first}, to {fingerprint}."
