"""`modelseal report`: one HTML page."""

from collections.abc import Sequence
from datetime import datetime

import click

from modelseal import errors, files, snapshot
from modelseal.cli import ledgers, options
from modelseal.ledger import book, exports
from modelseal.report import page


@click.command()
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=click.Path())
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The page to write.")
@click.option("--live", is_flag=True, help="Read the cluster, and take only exports from the files.")
@options.at
@ledgers.home
@options.cluster
def command(
    paths: Sequence[str], out: str, live: bool, at: datetime, home: str, kubeconfig: str | None, context: str | None
) -> None:
    """Write one self-contained page: releases and their gates, what served, and each lineage as a graph.

    FILEs are manifests, ledger exports, or both. Without any, it reads the cluster. Exits 1 if the ledger is damaged.
    """
    read = files.manifests(paths)
    segments = [exports.parse(item, origin) for origin, item in read if item["kind"] == exports.KIND]
    sources, warnings = [files.name(path) for path in paths], []
    if live or not paths:
        fleet = snapshot.from_cluster(kubeconfig, context, pods=False)
        sources.append("the cluster")
        try:
            segments += ledgers.Source((), True, home, kubeconfig, context).stored()
        except errors.UnavailableError as error:
            warnings.append(f"The cluster's ledger is left out: {error}")
    else:
        fleet = snapshot.from_manifests((origin, item) for origin, item in read if item["kind"] != exports.KIND)
    ledger = book.Book(exports.merge(segments)) if segments else None
    warnings += ledgers.caveats(ledger) if ledger else ()
    files.write_atomic(out, page.render(fleet.verifier, ledger, at, ", ".join(sources), warnings))
    for warning in warnings:
        ledgers.warn(warning)
    click.echo(f"Wrote {out}.")
    if ledger and ledger.reader.damage:
        raise click.exceptions.Exit(1)
