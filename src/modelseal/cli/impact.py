"""`modelseal impact`: what a digest reaches, and what that calls for."""

import itertools
from datetime import datetime
from typing import Any

import click

from modelseal import consequences, snapshot
from modelseal.api import contract
from modelseal.cli import options, subjects
from modelseal.core import case, codec, findings, impact

_SHOWN = 200


@click.command("impact", epilog=f"SUBJECT is {subjects.HELP}.")
@click.argument("subject")
@options.source
@options.at
@options.output("json", "mermaid", "dot")
def command(
    subject: str, paths: tuple[str, ...], kubeconfig: str | None, context: str | None, at: datetime, output: str
) -> None:
    """List every record, release, rollback target and workload that SUBJECT reaches. It changes nothing."""
    read = options.load(paths, kubeconfig, context)
    graph = impact.graph(read.verifier)
    closures = {(namespace, each.name): each for namespace, each in impact.closures(read.verifier)}
    digest = subjects.resolve(subject, closures.values(), graph.records)
    affected = impact.releases(read.verifier, digest, at)
    if output in ("mermaid", "dot"):
        from modelseal.report import graphs

        click.echo(getattr(graphs, output)([closures[each.namespace, each.name] for each in affected], {digest}))
        return
    report = _report(read, graph, digest, affected, None if output == "json" else _SHOWN)
    if output == "json":
        options.echo_json(report)
    else:
        _echo(report)


def _report(
    read: snapshot.Snapshot, graph: impact.Graph, digest: str, affected: list[impact.Affected], most: int | None
) -> dict[str, Any]:
    def entry(record: str) -> dict[str, str]:
        return {"digest": record, "kind": graph.records[record].kind, "name": graph.records[record].name}

    # A record belongs to no namespace, so the table is the contracts' where they agree, and else the default.
    tables = [terms.on_withdrawal.actions for terms in read.world.contracts.values()]
    table = tables[0] if tables and tables.count(tables[0]) == len(tables) else contract.Actions()
    descendants, ancestors = graph.descendants(digest), graph.ancestors(digest)
    rows = [_release(each, is_record=bool(graph.matching(digest))) for each in affected]
    releases = {(row["namespace"], row["bundle"]): row for row in rows}
    return {
        "subject": digest,
        "records": [entry(record) for record in graph.matching(digest)],
        "releases": rows,
        "workloads": [
            {"object": each.name} | {key: release[key] for key in ("name", "path", "actions")}
            for each in consequences.serving(read)
            if (release := releases.get((each.key.namespace, each.bundle)))
        ],
        "descendantCount": len(descendants),
        "descendants": [
            entry(record)
            | {
                "exposure": step.exposure.name.lower(),
                "actions": case.actions(table, step.exposure),
                "path": graph.path(record, descendants),
            }
            for record, step in itertools.islice(descendants.items(), most)
        ],
        "ancestorCount": len(ancestors),
        "ancestors": [entry(record) for record in ancestors[:most]],
    }


def _release(each: impact.Affected, is_record: bool) -> dict[str, Any]:
    is_key_or_claim = not is_record and each.actions == [contract.Action.REVERIFY]
    return {
        "namespace": each.namespace,
        "name": each.name,
        "bundle": each.bundle,
        "exposure": "claims" if is_key_or_claim else each.worst.exposure.name.lower(),
        "path": each.worst.path,
        "actions": each.actions,
        "rollbackOf": each.rollback_of,
    }


def _echo(report: dict[str, Any]) -> None:
    def actions(row: dict[str, Any]) -> str:
        return ", ".join(row["actions"]) or "nothing"

    def route(row: dict[str, Any]) -> str:
        return findings.route(row["path"])

    names = ", ".join(f"{record['kind']} {record['name']}" for record in report["records"])
    click.echo(findings.printable(f"{report['subject']} {names}".rstrip()))
    tables: dict[tuple[str, ...], list[tuple[str, ...]]] = {
        ("RELEASE", "USED IN", "ACTION", "ROLLBACK OF", "PATH"): [
            (f"{r['namespace']}/{r['name']}", r["exposure"], actions(r), ", ".join(r["rollbackOf"]) or "-", route(r))
            for r in report["releases"]
        ],
        ("WORKLOAD", "RELEASE", "ACTION", "PATH"): [
            (w["object"], w["name"], actions(w), route(w)) for w in report["workloads"]
        ],
        ("DESCENDANT", "KIND", "USED IN", "ACTION", "PATH"): [
            (d["name"], d["kind"], d["exposure"], actions(d), route(d)) for d in report["descendants"]
        ],
        ("ANCESTOR", "KIND", "DIGEST"): [(a["name"], a["kind"], codec.short(a["digest"])) for a in report["ancestors"]],
    }
    for header, rows in tables.items():
        if rows:
            click.echo()
            options.echo_table(header, rows)
    if not report["releases"]:
        click.echo("\nIt reaches no release.")
    if max(report["descendantCount"], report["ancestorCount"]) > _SHOWN:
        counts = f"{report['descendantCount']:,} descendants and {report['ancestorCount']:,} ancestors"
        click.echo(f"\nIt has {counts}; -o json lists them all.")
