"""`modelseal scan`: what runs today, and would be refused."""

from datetime import datetime

import click

from modelseal import errors, snapshot
from modelseal.api import base
from modelseal.cli import options, results
from modelseal.core import manifests, world


@click.command("scan")
@options.namespace
@click.option("--contract", help="With -n: judge a namespace as if it had opted in to this contract.")
@options.source
@options.at
@options.output("json", "junit")
def command(
    namespace: str | None,
    contract: str | None,
    paths: tuple[str, ...],
    kubeconfig: str | None,
    context: str | None,
    at: datetime,
    output: str,
) -> None:
    """List the workloads and pods that would be refused today, whatever the contract's mode.

    Pods are judged as they run, so those that predate the opt-in show up. Exits 1 if there is any.
    """
    if contract and not namespace:
        raise click.UsageError("--contract needs --namespace.")
    read = options.load(paths, kubeconfig, context)
    if contract:
        if contract not in read.world.contracts:
            raise errors.InputError(f"there is no ClosureContract {contract}")
        labels = {base.CONTRACT_LABEL: contract}
        read.world.put({"kind": "Namespace", "metadata": {"name": namespace, "labels": labels}})
    if namespace and namespace not in read.world.labels:
        raise errors.InputError(f"the namespace {namespace} has not opted in. Pass --contract NAME to try one.")
    spaces = {namespace} if namespace else set(read.world.labels)
    subjects = {world.key_of(each): each for each in (*read.outermost(), *read.of_kind("Pod")) if _runs(each)}
    judged = [manifests.workload(read.verifier, each, at) for key, each in subjects.items() if key.namespace in spaces]
    refused = [result for result in judged if not result.admitted]
    results.echo(refused if output == "text" else judged, output)
    if output == "text":
        click.echo(f"{len(refused)} of {len(judged)} workloads and pods in {len(spaces)} namespaces would be refused.")
    if refused:
        raise click.exceptions.Exit(1)


def _runs(manifest: snapshot.Manifest) -> bool:
    status = manifest.get("status") or {}
    done = any(c["type"] in ("Complete", "Failed") and c["status"] == "True" for c in status.get("conditions") or ())
    return status.get("phase") not in ("Succeeded", "Failed") and not done
