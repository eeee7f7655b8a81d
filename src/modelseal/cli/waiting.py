"""Waiting for rollbacks, with their progress on standard error."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import click

from modelseal import errors
from modelseal.api import base
from modelseal.core import findings, workloads
from modelseal.kube import client, resources

_POLL_SECONDS = 0.5


async def rollbacks(cluster: client.Client) -> resources.Resource:
    if resource := await cluster.discover(base.API_VERSION, "ModelRollback"):
        return resource
    raise errors.UnavailableError("modelseal is not installed in this cluster")


def is_open(record: client.Object) -> bool:
    return record.get("status", {}).get("phase") in (None, "Progressing")


def progress(record: client.Object) -> list[str]:
    """The cause, which every message starts with, is a line of its own, so that `poll` shows it once."""
    conditions = record.get("status", {}).get("conditions") or [{"reason": "Waiting", "message": "for the operator"}]
    where = f"{record['metadata']['namespace']} {record['spec']['kind']}/{record['spec']['name']}"
    cause, _, step = conditions[0]["message"].rpartition(". ")
    return [*filter(None, [cause]), f"{where}: {conditions[0]['reason']}: {step}"]


async def poll(look: Callable[[], Awaitable[tuple[bool, list[str]]]], timeout: float) -> bool:
    """Call `look` until it says done, showing each of its lines once."""
    deadline, shown = time.monotonic() + timeout, set[str]()
    while True:
        done, lines = await look()
        for line in lines:
            if line not in shown:
                shown.add(line)
                click.echo(findings.printable(line), err=True)
        if done:
            return True
        if time.monotonic() >= deadline:
            click.echo(f"Gave up waiting after {timeout:.0f} s. See: kubectl get modelrollbacks -A -o wide", err=True)
            return False
        await asyncio.sleep(_POLL_SECONDS)


def until_settled(bundles: set[tuple[str, str]], kubeconfig: str | None, context: str | None, timeout: float) -> bool:
    """Whether, in time, no pod of these (namespace, bundle) pairs runs and each of their rollbacks has an outcome."""

    async def wait() -> bool:
        async with client.connect(kubeconfig, context) as cluster:
            resource = await rollbacks(cluster)

            async def look() -> tuple[bool, list[str]]:
                running, records = 0, []
                for namespace in sorted({namespace for namespace, _ in bundles}):
                    for pod in await cluster.list(resources.PODS, namespace):
                        over = pod.get("status", {}).get("phase") in ("Succeeded", "Failed")
                        running += not over and (namespace, workloads.bundle_of(pod)) in bundles
                    listed = await cluster.list(resource, namespace)
                    records += [each for each in listed if (namespace, each["spec"]["bundle"]) in bundles]
                lines = [line for each in records for line in progress(each)] + [f"Pods still running: {running}"]
                return not running and not any(map(is_open, records)), lines

            return await poll(look, timeout)

    return asyncio.run(wait())
