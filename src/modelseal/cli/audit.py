"""`modelseal audit`: questions to the ledger."""

from datetime import UTC, datetime

import click

from modelseal import errors
from modelseal.cli import audit_keeping, audit_rows, ledgers, options, subjects
from modelseal.core import findings
from modelseal.ledger import book, entries, queries, wording, worlds

_output = options.output("json", "csv")


@click.group(
    commands=[audit_keeping.export, audit_keeping.verify, audit_keeping.prune], result_callback=ledgers.exit_if_damaged
)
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
    audit_rows.show(rows, queries.Interval._fields, columns, output)


@command.command()
@click.argument("workload")
@options.namespace
@_output
@ledgers.source
def history(source: ledgers.Source, workload: str, namespace: str | None, output: str) -> None:
    """Show what happened to WORKLOAD, given as KIND/NAME or NAME."""
    if not (lines := queries.history(_open(source), workload, namespace)):
        raise errors.InputError(f"the ledger knows no workload {workload!r}; modelseal audit log shows what it knows")
    audit_rows.show([line._asdict() for line in lines], wording.Line._fields, wording.Line._fields, output)


@command.command()
@click.option("--since", type=options.Instant(), help="Only from this time on.")
@options.namespace
@_output
@ledgers.source
def log(source: ledgers.Source, since: datetime | None, namespace: str | None, output: str) -> None:
    """Show everything, withdrawals and changes of policy included."""
    lines = (line for line in queries.log(_open(source)) if not since or line.at >= since)
    rows = [line._asdict() for line in lines if not namespace or line.namespace in ("", namespace)]
    audit_rows.show(rows, wording.Line._fields, wording.Line._fields, output)


@command.command(help=f"Show where, and for how long, anything that rests on SUBJECT served: {subjects.HELP}.")
@click.argument("subject")
@options.namespace
@_output
@ledgers.source
def exposure(source: ledgers.Source, subject: str, namespace: str | None, output: str) -> None:
    ledger, now = _open(source), datetime.now(UTC)
    judges = list(worlds.of_every_release(ledger, now, candidates=False))
    digest = subjects.resolve(subject, queries.closures(judges))
    rows = [
        each._asdict() | {"seconds": int(((each.until or now) - each.since).total_seconds()), "use": use, "path": path}
        for each, use, path in queries.exposure(ledger, judges, digest, now)
        if namespace in (None, each.namespace)
    ]
    served = (span.fact for span in ledger.spans(entries.Serving))
    if any(not fact.bound or not ledger.release(fact.namespace, fact.bundle) for fact in served):
        ledgers.warn(
            "Some pods were unbound or never promoted, so what they rested on is unknown; see modelseal audit log."
        )
    columns = ("namespace", "workload", "release", "since", "until", "seconds", "use", "path")
    audit_rows.show(rows, (*queries.Interval._fields, "seconds", "use", "path"), columns, output)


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
    audit_rows.show(rows, (*columns, "bundle", "findings"), columns, output)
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
            ledgers.warn(
                f"{place} served {bundle or 'a pod with no bundle'}, which was never promoted and cannot be replayed."
            )
            continue
        moment = at or ((last.promoted_at or last.verified_at) if release else now)
        chosen.setdefault(moment, []).append(ledger.release(place, bundle, moment) or last)
    if release and not chosen:
        raise errors.InputError(f"the ledger knows no release {release!r}; modelseal audit log shows what it knows")
    return chosen


def _replay_row(replayed: queries.Replay, output: str) -> audit_rows.Row:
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


def _open(source: ledgers.Source) -> book.Book:
    return ledgers.checked(source.segments())


def _check_covered(source: ledgers.Source, ledger: book.Book, at: datetime) -> None:
    if ledger.since is None or at < ledger.since:
        if ledger.reader.problems != ledger.reader.damage:
            raise errors.InputError(f"{findings.when(at)} is in pruned segments; add their export with --ledger")
        ledgers.warn("The ledger began after that time, so it knows only of pods that were still there by then.")
    if source.paths and not source.live and ledger.last_recorded and at > ledger.last_recorded:
        ledgers.warn(
            f"The export's last entry is from {findings.when(ledger.last_recorded)}; it knows of no later change."
        )
    for gap in ledger.gaps():
        if gap.at <= at < gap.until:
            ledgers.warn(
                f"Nothing was recorded from {findings.when(gap.at)} to {findings.when(gap.until)}: {gap.reason}."
            )
