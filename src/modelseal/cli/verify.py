"""`modelseal verify`: the webhook's verdict, offline."""

from datetime import datetime

import click

from modelseal import errors, snapshot
from modelseal.api import base
from modelseal.cli import options, results
from modelseal.core import codes, impact, manifests


@click.command("verify")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@options.at
@click.option("-n", "--namespace", help="For objects that name none.  [default: the one labelled Namespace]")
@click.option("--contract", help="Judge by this contract where a Namespace is not among the files.")
@options.output("json", "junit", "mermaid", "dot")
def command(paths: tuple[str, ...], at: datetime, namespace: str | None, contract: str | None, output: str) -> None:
    """Give the webhook's verdict on each release and workload in the manifests.

    FILE is a manifest, a folder of them, or - for standard input. Include the contract, its TrustPolicy
    and the labelled Namespace, and any Withdrawals and Judgements: only what is given counts.
    """
    read = snapshot.from_files(paths, namespace)
    judged = [result for result in _judge(read, contract, at) if not _is_outside(read, result)]
    if not judged:
        raise errors.InputError("there is no release or workload to judge, in a namespace that has a contract")
    if output in ("mermaid", "dot"):
        from modelseal.report import graphs

        marked = {finding.subject for result in judged for finding in result.findings}
        click.echo(getattr(graphs, output)([release for _, release in impact.closures(read.verifier)], marked))
    else:
        results.echo(judged, output)
    if not all(result.admitted for result in judged):
        raise click.exceptions.Exit(1)


def _judge(read: snapshot.Snapshot, contract: str | None, at: datetime) -> list[manifests.Result]:
    declared = {key.name for key in read.objects if key.kind == "Namespace"}
    governed = [*read.of_kind("ModelRelease"), *read.of_kind("ModelEndpoint"), *read.workloads()]
    for name in sorted({manifest["metadata"]["namespace"] for manifest in governed} - declared):
        if contract is None:
            raise errors.InputError(
                f"the Namespace {name} is not among the files, so its contract is unknown. "
                f"Add it with the label {base.CONTRACT_LABEL}, or pass --contract NAME."
            )
        read.world.put({"kind": "Namespace", "metadata": {"name": name, "labels": {base.CONTRACT_LABEL: contract}}})
    judged = list(manifests.judge(read.verifier, (read.objects[key] for key in sorted(read.objects)), at))
    for result in judged:
        for finding in result.findings if not _is_outside(read, result) else ():
            if finding.gate is codes.Gate.POLICY:
                raise errors.InputError(f"{result.object} cannot be judged: {finding.cause}. Add its manifest.")
    return judged


def _is_outside(read: snapshot.Snapshot, result: manifests.Result) -> bool:
    """The webhook never sees workloads in a namespace that has not opted in."""
    ours = result.key.kind in ("ModelRelease", "ModelEndpoint", "Judgement", "ConfigMap")
    return not ours and result.key.namespace not in read.world.labels
