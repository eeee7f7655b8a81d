"""`modelseal audit`: questions to the ledger, and its export, verification and pruning."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from modelseal import errors, files
from modelseal.api import ledger as ledger_api
from modelseal.cli import ledgers, options, subjects
from modelseal.core import findings
from modelseal.core.signing import keys
from modelseal.ledger import book, chain, entries, exports, queries, wording, worlds

Row = Mapping[str, Any]

_output = options.output("json", "csv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\N{FULLWIDTH EQUALS SIGN}")
_PROBLEMS = 20
_DAMAGED = "modelseal.audit.damaged"


@click.group()
def command() -> None:
    """Ask the ledger what served, when, and on whose authority.

    Every command verifies what it reads, and exits with 1 if the ledger is damaged.
    """


@command.command()
@click.option("--at", type=options.Instant(), help="As of this time.  [default: now]")
@options.namespace
@_output
@ledgers.source
def serving(source: ledgers.Source, at: datetime | None, namespace: str | None, output: str) -> None:
    """List what was serving at a time, who approved it, and on what evidence."""
    ledger, at = _open(source), at or datetime.now(UTC)
    _check_covered(source, ledger, at)
    rows = [each._asdict() for each in queries.serving(ledger, at) if namespace in (None, each.namespace)]
    columns = ("namespace", "workload", "release", "bound", "since", "until", "approvers", "evidence")
    _show(rows, queries.Interval._fields, columns, output)


@command.command()
@click.argument("workload")
@options.namespace
@_output
@ledgers.source
def history(source: ledgers.Source, workload: str, namespace: str | None, output: str) -> None:
    """Show what happened to WORKLOAD, given as KIND/NAME or NAME."""
    if not (lines := queries.history(_open(source), workload, namespace)):
        raise errors.InputError(f"the ledger knows no workload {workload!r}; modelseal audit log shows what it knows")
    _show([line._asdict() for line in lines], wording.Line._fields, wording.Line._fields, output)


@command.command()
@click.option("--since", type=options.Instant(), help="Only from this time on.")
@options.namespace
@_output
@ledgers.source
def log(source: ledgers.Source, since: datetime | None, namespace: str | None, output: str) -> None:
    """Show everything, withdrawals and changes of policy included."""
    lines = (line for line in queries.log(_open(source)) if not since or line.at >= since)
    rows = [line._asdict() for line in lines if not namespace or line.namespace in ("", namespace)]
    _show(rows, wording.Line._fields, wording.Line._fields, output)


@command.command(help=f"Show where, and for how long, anything that rests on SUBJECT served: {subjects.HELP}.")
@click.argument("subject")
@options.namespace
@_output
@ledgers.source
def exposure(source: ledgers.Source, subject: str, namespace: str | None, output: str) -> None:
    ledger, now = _open(source), datetime.now(UTC)
    judges = list(worlds.of_every_release(ledger, now))
    digest = subjects.resolve(subject, queries.closures(judges))
    rows = [
        each._asdict() | {"seconds": int(((each.until or now) - each.since).total_seconds()), "use": use, "path": path}
        for each, use, path in queries.exposure(ledger, judges, digest, now)
        if namespace in (None, each.namespace)
    ]
    served = (span.fact for span in ledger.spans(entries.Serving))
    if any(not fact.bound or not ledger.release(fact.namespace, fact.bundle) for fact in served):
        _warn("Some pods were unbound or never promoted, so what they rested on is unknown; see modelseal audit log.")
    columns = ("namespace", "workload", "release", "since", "until", "seconds", "use", "path")
    _show(rows, (*queries.Interval._fields, "seconds", "use", "path"), columns, output)


@command.command()
@click.argument("release", required=False)
@click.option("--at", type=options.Instant(), help="The time to replay.  [default: RELEASE's promotion, else now]")
@options.namespace
@_output
@ledgers.source
def replay(
    source: ledgers.Source, release: str | None, at: datetime | None, namespace: str | None, output: str
) -> None:
    """Judge RELEASE (a name or a bundle's digest), or all that was serving, then and now.

    NOW says whether it could serve again. ANEW says whether it could be promoted under today's contract and trust.
    """
    ledger, now = _open(source), datetime.now(UTC)
    if at:
        _check_covered(source, ledger, at)
    replays = [
        replayed
        for moment, releases in _chosen(ledger, release, namespace, at, now).items()
        for replayed in queries.replay(ledger, releases, moment, now)
    ]
    columns = ("namespace", "release", "at", "then", "now", "anew", "approvers", "evidence")
    rows = [_replay_row(each, output) for each in replays]
    _show(rows, (*columns, "bundle", "findings"), columns, output)
    for each in replays if output == "text" else ():
        anew = () if each.now else each.anew
        for when, found in (("then", each.then), ("now", each.now), ("as a new promotion", anew)):
            if found:
                click.echo("\n" + findings.refusal(f"{each.release.namespace}/{each.release.name}, {when},", found))


def _chosen(
    ledger: book.Book, release: str | None, namespace: str | None, at: datetime | None, now: datetime
) -> dict[datetime, list[entries.Release]]:
    """The releases to replay, by the time to replay them at."""
    if release:
        known = (span.fact for span in ledger.spans(entries.Release))
        wanted = {(fact.namespace, fact.bundle) for fact in known if release in (fact.name, fact.bundle)}
    else:
        wanted = {(each.namespace, each.bundle) for each in queries.serving(ledger, at or now)}
    chosen: dict[datetime, list[entries.Release]] = {}
    for place, bundle in sorted(each for each in wanted if namespace in (None, each[0])):
        if not (last := ledger.release(place, bundle)):
            _warn(
                f"{place} served {bundle or 'a pod with no bundle'}, which was never promoted and cannot be replayed."
            )
            continue
        moment = at or ((last.promoted_at or last.verified_at) if release else now)
        chosen.setdefault(moment, []).append(ledger.release(place, bundle, moment) or last)
    if release and not chosen:
        raise errors.InputError(f"the ledger knows no release {release!r}; modelseal audit log shows what it knows")
    return chosen


def _replay_row(replayed: queries.Replay, output: str) -> Row:
    release = replayed.release
    verdicts = {"then": replayed.then, "now": replayed.now, "anew": replayed.anew}
    return {
        "namespace": release.namespace,
        "release": release.name,
        "bundle": release.bundle,
        "at": replayed.at,
        **{when: "refused" if found else "admitted" for when, found in verdicts.items()},
        "approvers": release.approvers,
        "evidence": release.evidence,
        "findings": {when: [finding.as_json() for finding in found] for when, found in verdicts.items()}
        if output == "json"
        else [f"{when}: {finding.code}" for when, found in verdicts.items() for finding in found],
    }


@command.command()
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The file to write.")
@ledgers.source
def export(source: ledgers.Source, out: str) -> None:
    """Write the ledger to one file, which every other command can read offline."""
    segments = source.segments()
    ledger = _noted(book.Book(segments))
    # The file may be the only copy of segments that have since been pruned.
    if _holds_more(out, segments):
        raise errors.InputError(f"{out} holds entries that this export lacks; choose another file, or add --ledger")
    files.write_atomic(out, exports.write(segments))
    click.echo(f"Wrote {sum(len(each.entries) for each in segments)} entries to {out}.\nHead: {ledger.reader.head}")


@command.command()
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


@command.command()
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


def _holds_more(path: str, segments: Sequence[ledger_api.SegmentSpec]) -> bool:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    merged = exports.merge([*segments, *exports.read(path)])
    return [each.entries for each in merged] != [each.entries for each in segments]


def _fingerprint(key: str) -> str:
    return key if key.startswith("sha256:") else keys.load_public(files.read_text(key)).fingerprint


def _open(source: ledgers.Source) -> book.Book:
    return _noted(book.Book(source.segments()))


def _noted(ledger: book.Book) -> book.Book:
    for caveat in ledgers.caveats(ledger):
        _warn(caveat)
    click.get_current_context().meta[_DAMAGED] = bool(ledger.reader.damage)
    return ledger


@command.result_callback()
def _exit(_: None) -> None:
    """A damaged ledger still answers, since its answer may be the lead that an auditor needs."""
    if click.get_current_context().meta.get(_DAMAGED):
        click.get_current_context().exit(1)


def _check_covered(source: ledgers.Source, ledger: book.Book, at: datetime) -> None:
    if ledger.since is None or at < ledger.since:
        if ledger.reader.problems != ledger.reader.damage:
            raise errors.InputError(f"{findings.when(at)} is in pruned segments; add their export with --ledger")
        _warn("The ledger began after that time, so it knows only of pods that were still there by then.")
    if source.paths and not source.live and ledger.last_recorded and at > ledger.last_recorded:
        _warn(f"The export's last entry is from {findings.when(ledger.last_recorded)}; it knows of no later change.")
    for gap in ledger.gaps():
        if gap.at <= at < gap.until:
            _warn(f"Nothing was recorded from {findings.when(gap.at)} to {findings.when(gap.until)}: {gap.reason}.")


def _warn(text: str) -> None:
    click.echo(f"Warning: {findings.printable(text)}", err=True)


def _show(rows: Sequence[Row], fields: Sequence[str], columns: Sequence[str], output: str) -> None:
    """`columns` are the fields that people see."""
    if output == "json":
        options.echo_json(rows)
    elif output == "csv":
        click.echo(_csv([fields, *([_cell(row, field) for field in fields] for row in rows)]), nl=False)
    elif rows:
        table = ([_marked(row, column) or "-" for column in columns] for row in rows)
        options.echo_table([column.upper() for column in columns], table)
    else:
        click.echo("Nothing is on record.", err=True)


def _cell(row: Row, field: str) -> str:
    match value := row[field]:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return findings.when(value)
        case list() | tuple():
            return (" > " if field == "path" else "; ").join(value)
    return str(value)


def _marked(row: Row, field: str) -> str:
    return ("by " if field == "until" and row["estimated"] else "") + _cell(row, field)


def _csv(rows: Iterable[Sequence[str]]) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such a cell gains an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = map(findings.printable, row)
        writer.writerow(f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in cells)
    return text.getvalue()
