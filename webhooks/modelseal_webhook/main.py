"""`modelseal-webhook`: the admission server. docs/admission.md lists its settings."""

import asyncio
import logging
import os
import signal
import sys
from typing import NoReturn

import uvloop

from modelseal import errors, logs
from modelseal.core import workloads
from modelseal.kube import client, mirror, resources
from modelseal_webhook import cache, lanes, reviewer, server

# Time for every node to stop sending new connections to a pod that is ending.
_DRAIN_SECONDS = 5
# A review needs the interpreter several times, and each time waits this long for a thread that is verifying.
_SWITCH_SECONDS = 0.0005

_log = logging.getLogger(__name__)


def main() -> NoReturn:
    logs.setup()
    sys.setswitchinterval(_SWITCH_SECONDS)
    status = 2
    try:
        uvloop.run(_run())
        status = 0
    except* (errors.ModelsealError, OSError) as failures:
        _log.error("cannot serve: %s", failures.exceptions[0])
    except* Exception:
        _log.exception("stopped by an internal error")
    # A thread may be deep in a verdict that nobody waits for any more, and an ordinary exit would join it.
    os._exit(status)


def _port(variable: str, default: int) -> int:
    text = os.environ.get(variable, str(default))
    if not text.isdecimal() or int(text) > 65535:
        raise errors.InputError(f"{variable} must be a port number")
    return int(text)


async def _run() -> None:
    paths = workloads.paths_with(workloads.custom_kinds(os.environ.get("MODELSEAL_WORKLOAD_KINDS") or "[]"))
    secret = os.environ.get("MODELSEAL_TLS_SECRET") or "modelseal-webhook-tls"
    address, port = os.environ.get("MODELSEAL_ADDRESS", ""), _port("MODELSEAL_PORT", 8443)
    metrics_port = _port("MODELSEAL_METRICS_PORT", 8080)
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)

    async with client.connect() as cluster:
        home = os.environ.get("MODELSEAL_NAMESPACE") or cluster.namespace
        known = cache.Cache(cluster, home)
        reviews = reviewer.Reviewer(cluster, known, paths)
        ports = server.Server(known, reviews)
        # A deleted Secret leaves the last certificate in service.
        named = f"metadata.name={secret}"
        tls = mirror.Mirror(cluster, resources.SECRETS, ports.certificate.take, _ignore, namespace=home, fields=named)
        async with asyncio.TaskGroup() as group:
            jobs = [
                *known.tasks(),
                tls.run(),
                reviews.journal.run(),
                _keep_warm(known, reviews),
                ports.plain.run(address, metrics_port),
                ports.serve_reviews(address, port),
            ]
            tasks = [group.create_task(job) for job in jobs]
            await stopping.wait()
            await _drain(ports, reviews)
            for task in tasks:
                task.cancel()


def _ignore(_: client.Object) -> None:
    pass


async def _keep_warm(known: cache.Cache, reviews: reviewer.Reviewer) -> None:
    await known.wait_synced()
    _log.info("synced")
    await lanes.keep_warm(reviews.judge, reviews.lanes, known.changed)


async def _drain(ports: server.Server, reviews: reviewer.Reviewer) -> None:
    _log.info("draining")
    ports.secure.leaving = True
    await asyncio.sleep(_DRAIN_SECONDS)
    # Each review ends by its own deadline, and the kubelet's grace period bounds the rest.
    while ports.secure.unanswered:
        await asyncio.sleep(0.05)
    reviews.journal.count()
    await reviews.journal.write()
