"""`modelseal status`: releases, their gates and their rollbacks, by the verifier and not by stored status."""

import collections
from datetime import datetime
from typing import Any

import click

from modelseal import consequences, errors, files, snapshot
from modelseal.cli import options
from modelseal.core import codec, codes, coverage, findings, manifests, obligations, phases, statuses, verdict, world

Row = dict[str, Any]


@click.command("status")
@click.argument("name", metavar="[RELEASE]", required=False)
@options.namespace
@click.option("--check", is_flag=True, help="Exit 1 if a serving release is refused or an obligation is overdue.")
@options.source
@options.at
@options.output("json")
def command(
    name: str | None,
    namespace: str | None,
    check: bool,
    paths: tuple[str, ...],
    kubeconfig: str | None,
    context: str | None,
    at: datetime,
    output: str,
) -> None:
    """Show each namespace's contract and releases, or one RELEASE in full.

    With -n, the namespace's effective contract is printed with every default filled in.
    """
    read = options.load(paths, kubeconfig, context)
    known = read.world
    serving = collections.defaultdict(list)
    for each in consequences.serving(read):
        serving[each.key.namespace, each.bundle].append(each.name)
    names = [namespace] if namespace else sorted({*known.labels, *(ns for ns in known.releases if known.releases[ns])})
    spaces = [_namespace(read, space, name, serving, at) for space in names]
    spaces = [space for space in spaces if space["releases"] or not name]
    if name and not spaces:
        raise errors.InputError(f"there is no ModelRelease {name}" + (f" in {namespace}" if namespace else ""))
    if check and not any(space["contractName"] or space["releases"] for space in spaces):
        raise errors.InputError(
            f"there is nothing to check: no contract and no release in {namespace or 'any namespace'}"
        )
    if output == "json":
        options.echo_json({"namespaces": spaces})
    elif not spaces:
        click.echo("No namespace has opted in, and there is no release.")
    for space in spaces if output == "text" else ():
        _echo_namespace(space, whole_contract=bool(namespace and not name))
    overdue = any(duty["state"] == "Overdue" for space in spaces for duty in space["obligations"])
    refused = any(row["serving"] and not row["admitted"] for space in spaces for row in space["releases"])
    if check and (overdue or refused):
        raise click.exceptions.Exit(1)


def _namespace(
    read: snapshot.Snapshot, namespace: str, only: str | None, serving: dict[tuple[str, str], list[str]], at: datetime
) -> Row:
    hearing = read.verifier.hearing(namespace, at)
    live = {name: spec.bundle for name, spec in read.world.releases.get(namespace, {}).items()}
    # A release that git has pruned may still serve, or be the rollback.
    kept = {copy.spec.name: bundle for bundle in read.world.kept.get(namespace, {}) if (copy := hearing.kept(bundle))}
    rows = [
        _release(read, namespace, name, bundle, at, detailed=bool(only))
        | {"serving": serving.get((namespace, bundle), [])}
        for name, bundle in sorted((kept | live).items())
        if only in (None, name)
    ]
    duties = [
        each.obligation.manifest() | {"state": each.state, "finding": each.finding and each.finding.as_json()}
        for each in obligations.progress(hearing)
    ]
    return {
        "namespace": namespace,
        "contractName": hearing.contract_name or None,
        "contract": hearing.terms.manifest() if hearing.terms else None,
        "releases": rows,
        "obligations": duties,
    }


def _release(read: snapshot.Snapshot, namespace: str, name: str, bundle: str, at: datetime, detailed: bool) -> Row:
    key, hearing = world.Key("ModelRelease", namespace, name), read.verifier.hearing(namespace, at)
    found = read.verifier.standing(namespace, bundle, at)
    assert found is not None
    today = found.today if found.today and found.today.release.name == name else hearing.today(name)
    pruned, today = today is None, today or found.ruling
    ruling = today.verdict
    result = (
        manifests.Result(key, found.findings, ruling.notices)
        if pruned
        else manifests.release(read.verifier, key, name, at)
    )
    failing = findings.ordered([*result.findings, *ruling.findings])
    prior = read.verifier.standing(namespace, found.rollback, at) if found.rollback else None
    plan = "stop plan" if ruling.approval and ruling.approval.stop_plan else None
    row: Row = {
        "name": name,
        "bundle": today.release.digest,
        "phase": phases.phase(found, today),
        "admitted": result.admitted,
        "gates": {gate.value: _gate(gate, failing, ruling) for gate in codes.SIX_GATES},
        "findings": [finding.as_json() for finding in failing],
        "notices": [notice.as_json() for notice in result.notices],
        "rollback": prior.ruling.release.name if prior else found.rollback or plan,
        # Only the operator can know whether a rollback is staged.
        "rollbackReadiness": (read.objects.get(key, {}).get("status") or {}).get("rollbackReadiness"),
        "nextExpiry": ruling.next_expiry,
        "permittedUses": ruling.permitted_uses,
        "approvers": ruling.approvers,
        "publicationReady": None if ruling.publication is None else not ruling.publication,
        "publicationFindings": [finding.as_json() for finding in ruling.publication or ()],
    }
    if detailed and (subject := hearing.candidate_case(today.release)):
        graph = today.release.lineage
        measured = coverage.measure(graph.records)
        row["coverage"] = measured._asdict() | {"summary": measured.summary}
        row["records"] = [
            {"digest": digest, "kind": graph.records[digest].kind, "name": graph.records[digest].name, "status": status}
            for digest, status in statuses.derive(subject, graph).items()
        ]
    return row


def _gate(gate: codes.Gate, failing: verdict.Findings, ruling: verdict.Verdict) -> str:
    if any(finding.gate is gate for finding in failing):
        return "fails"
    return "not judged" if gate in ruling.unjudged else "holds"


def _echo(text: str) -> None:
    click.echo(findings.printable(text))


def _echo_namespace(space: Row, whole_contract: bool) -> None:
    terms = space["contract"]
    if terms:
        summary = f"contract {space['contractName']} revision {terms['revision']}, use {terms['use']}, {terms['mode']}"
    else:
        summary = f"contract {space['contractName']} is missing" if space["contractName"] else "not opted in"
    _echo(f"Namespace {space['namespace']}: {summary}")
    if whole_contract and terms:
        click.echo("".join(f"  {line}\n" for line in files.dump_yaml([terms]).splitlines()))
    if space["releases"]:
        header = ("RELEASE", "BUNDLE", "PHASE", "ADMITTED", "FAILING", "ROLLBACK", "NEXT EXPIRY", "SERVING")
        options.echo_table(header, map(_columns, space["releases"]))
    for row in space["releases"]:
        _echo_release(row)
    for duty in space["obligations"]:
        source = duty["source"] + ("" if duty["sourceChecked"] else ", not checked")
        _echo(f"Obligation {duty['name']}: {duty['state']}, due {duty['due']} ({source}): {duty['deliverable']}")
    click.echo()


def _columns(row: Row) -> tuple[str, ...]:
    readiness = f" ({row['rollbackReadiness']})" if row["rollbackReadiness"] not in (None, "StopPlan") else ""
    return (
        row["name"],
        codec.short(row["bundle"]),
        row["phase"],
        "yes" if row["admitted"] else "no",
        ", ".join(dict.fromkeys(finding["gate"] for finding in row["findings"])) or "-",
        codec.short(row["rollback"] or "-") + readiness,
        findings.when(row["nextExpiry"]) if row["nextExpiry"] else "-",
        ", ".join(row["serving"]) or "-",
    )


def _echo_release(row: Row) -> None:
    lines = [(finding["gate"], finding) for finding in row["findings"]]
    lines += [("Note", finding) for finding in row["notices"]]
    lines += [("Publish", finding) for finding in row["publicationFindings"] if finding not in row["findings"]]
    if lines or "records" in row:
        _echo(f"{row['name']}:")
    for label, finding in lines:
        _echo(f"  {label:<10} {finding['message']}. {finding['fix']} [{finding['code']}]")
    if "records" in row:
        shares = ", ".join(f"{name.replace('_', ' ')} {round(value, 2):g}" for name, value in row["coverage"].items())
        _echo(f"  Approved by: {', '.join(row['approvers']) or 'nobody'}")
        _echo(f"  Permitted uses: {', '.join(row['permittedUses']) or 'none on record'}")
        if row["publicationReady"] is not None:
            _echo(f"  Publication ready: {'yes' if row['publicationReady'] else 'no'}")
        _echo(f"  Coverage: {shares}")
        rows = ((each["name"], each["kind"], each["status"], codec.short(each["digest"])) for each in row["records"])
        options.echo_table(("RECORD", "KIND", "STATUS", "DIGEST"), rows)
