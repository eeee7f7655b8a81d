"""`modelseal rollback`: ask the operator to return one workload to its approved rollback."""

import asyncio
from datetime import UTC, datetime
from typing import NoReturn

import click

from modelseal import errors, snapshot
from modelseal.api import rollback
from modelseal.cli import options
from modelseal.core import diff, findings, restore, workloads


@click.command()
@click.argument("workload")
@click.option("-n", "--namespace", help="The workload's namespace, if its name is in several.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--wait", is_flag=True, help="Wait until the rollback is observed.")
@click.option("--timeout", type=click.IntRange(1), default=900, show_default=True, help="Seconds to wait.")
@options.cluster
def command(
    workload: str,
    namespace: str | None,
    dry_run: bool,
    wait: bool,
    timeout: int,
    kubeconfig: str | None,
    context: str | None,
) -> None:
    """Return WORKLOAD, given as NAME or KIND/NAME, to its approved rollback, whole. Nothing is withdrawn."""
    seen, at = snapshot.from_cluster(kubeconfig, context), datetime.now(UTC)
    item = _find(seen, workload, namespace)
    namespace, bundle = item["metadata"]["namespace"], _bundle(item)
    assert namespace is not None
    found = seen.verifier.standing(namespace, bundle, at)
    way = restore.way_back(seen.verifier, namespace, found, at)
    if obstacle := restore.unwritable(item) or way.obstacle:
        _refuse(f"{restore.slot(item)} cannot be rolled back: {obstacle}")
    assert found is not None and way.prior is not None
    old, new = found.ruling.release, way.prior.ruling.release
    for line in (f"{namespace} {restore.slot(item)}: {old.title} -> {new.title}", *diff.changes(old, new)):
        click.echo(findings.printable(line if isinstance(line, str) else f"  {line}"))
    if dry_run:
        return
    spec = rollback.RollbackSpec(kind=item["kind"], name=item["metadata"]["name"], bundle=bundle)
    outcome = asyncio.run(_request(spec, namespace, timeout if wait else 0, kubeconfig, context))
    if wait and outcome != "RolledBack":
        _refuse(f"Not rolled back. See: kubectl get modelrollbacks -n {namespace} -o wide")
    click.echo(f"{'Rolled back' if wait else 'Requested'}. Commit {findings.printable(new.name)}, so that git agrees.")


def _refuse(message: str) -> NoReturn:
    click.echo(findings.printable(message), err=True)
    raise click.exceptions.Exit(1)


def _bundle(item: snapshot.Manifest) -> str:
    named = (workloads.bundle_of(template) for template in workloads.templates(item))
    return next(named, "") or str(item.get("status", {}).get("servingBundle", ""))


def _find(seen: snapshot.Snapshot, workload: str, namespace: str | None) -> snapshot.Manifest:
    kind, _, name = workload.lower().rpartition("/")
    matches = [
        item
        for item in (*seen.of_kind("ModelEndpoint"), *seen.workloads())
        if item["metadata"]["name"] == name and _bundle(item)
        if kind.removesuffix("s") in ("", item["kind"].lower()) and namespace in (None, item["metadata"]["namespace"])
    ]
    if not matches:
        raise errors.InputError(f"no workload {workload} serves a bundle; modelseal status lists those that do")
    if len(matches) > 1:
        choices = ", ".join(f"{restore.slot(item)} -n {item['metadata']['namespace']}" for item in matches)
        raise errors.InputError(f"{workload} is ambiguous; name one of {choices}")
    return matches[0]


async def _request(
    spec: rollback.RollbackSpec, namespace: str, timeout: int, kubeconfig: str | None, context: str | None
) -> str | None:
    """Returns the phase that the request has reached."""
    from modelseal.cli import waiting
    from modelseal.kube import client

    async with client.connect(kubeconfig, context) as cluster:
        resource = await waiting.rollbacks(cluster)
        metadata = {"generateName": f"{spec.name[:50].rstrip('.-')}-", "namespace": namespace}
        record = await cluster.create(resource, {"metadata": metadata, "spec": spec.manifest()})

        async def look() -> tuple[bool, list[str]]:
            latest = await cluster.get(resource, record["metadata"]["name"], namespace)
            if latest is None:
                return True, ["The request was deleted."]
            record.update(latest)
            return not waiting.is_open(record), waiting.progress(record)

        if timeout:
            await waiting.poll(look, timeout)
        phase: str | None = record.get("status", {}).get("phase")
        return phase
