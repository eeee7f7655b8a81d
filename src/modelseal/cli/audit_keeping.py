"""`modelseal audit export`, `verify` and `prune`: keeping the ledger."""

import os
from collections.abc import Sequence

import click

from modelseal import errors, files
from modelseal.api import ledger as api
from modelseal.cli import ledgers, options
from modelseal.core import findings
from modelseal.core.signing import keys
from modelseal.ledger import book, chain, exports

_PROBLEMS = 20


@click.command()
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The file to write.")
@ledgers.source
def export(source: ledgers.Source, out: str) -> None:
    """Write the ledger to one file, which every other command can read offline."""
    segments = source.segments()
    ledger = ledgers.checked(segments)
    # The file may be the only copy of segments that have since been pruned.
    if _holds_more(out, segments):
        raise errors.InputError(f"{out} holds entries that this export lacks; choose another file, or add --ledger")
    files.write_atomic(out, exports.write(segments))
    click.echo(f"Wrote {sum(len(each.entries) for each in segments)} entries to {out}.\nHead: {ledger.reader.head}")


@click.command()
@click.option("--head", "heads", multiple=True, help="A head that verify or export printed earlier.")
@click.option("--key", "pinned", multiple=True, help="Accept only this signing key: a fingerprint or a PEM file.")
@options.output("json")
@ledgers.source
def verify(source: ledgers.Source, heads: Sequence[str], pinned: Sequence[str], output: str) -> None:
    """Check every digest and signature, and print the head to save for next time."""
    reader = chain.Reader({_fingerprint(key) for key in pinned}, map(chain.Head.parse, heads))
    for segment in source.segments():
        reader.read(segment)
    problems = reader.problems
    if output == "json":
        signers = [{"from": first, "fingerprint": key} for first, key in reader.signers]
        found = [problem._asdict() for problem in problems]
        options.echo_json({"verified": not problems, "head": str(reader.head), "keys": signers, "problems": found})
    else:
        for problem in problems[:_PROBLEMS]:
            click.echo(findings.printable(f"Entry {problem.entry}: {problem.message} [{problem.fault}]"))
        click.echo("The ledger fails verification." if problems else f"Verified {reader.head.length} entries.")
        click.echo(f"Head: {reader.head}")
        for first, key in reader.signers:
            click.echo(f"Key:  {key} (from entry {first}{'' if pinned else '; not pinned with --key'})")
    if problems:
        click.get_current_context().exit(1)


@click.command()
@click.argument("export_file", metavar="EXPORT", type=click.Path(dir_okay=False, exists=True))
@ledgers.home
@options.cluster
def prune(export_file: str, home: str, kubeconfig: str | None, context: str | None) -> None:
    """Delete from the cluster the old segments that EXPORT holds, if it verifies."""
    source = ledgers.Source((), True, home, kubeconfig, context)
    exported, live = exports.read(export_file), source.stored()
    for segments in (exported, [*exported, *live]):
        if damage := book.Book(exports.merge(segments)).reader.damage:
            click.echo(f"Nothing was deleted. Entry {damage[0].entry}: {findings.printable(damage[0].message)}")
            click.get_current_context().exit(1)
    old = exports.prunable(live, exported)
    source.delete(old)
    click.echo(f"Deleted {len(old)} of {len(live)} segments.")
    if old:
        click.echo(f"Keep {export_file}: it may be their only copy.")


def _holds_more(path: str, segments: Sequence[api.SegmentSpec]) -> bool:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    merged = exports.merge([*segments, *exports.read(path)])
    return [each.entries for each in merged] != [each.entries for each in segments]


def _fingerprint(key: str) -> str:
    return key if key.startswith("sha256:") else keys.load_public(files.read_text(key)).fingerprint
