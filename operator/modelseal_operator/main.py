"""`modelseal-operator`: wait for the Lease, work while it is held, and exit when it is lost."""

import asyncio
import dataclasses
import logging
import os
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta
from typing import Any, cast

import kopf
import prometheus_client
import uvloop

from modelseal import errors, logs
from modelseal.core import workloads
from modelseal.kube import client
from modelseal_operator import certificates, checkers, controller, handlers, lease, ledger, metrics, state, work

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Settings:
    home: str
    identity: str
    image: str
    port: int
    staging_interval: timedelta
    custom_kinds: list[workloads.CustomKind]

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> Settings:
        for name in ("MODELSEAL_NAMESPACE", "MODELSEAL_IMAGE"):
            if not environment.get(name):
                raise errors.InputError(f"{name} is not set; the chart sets it")
        return cls(
            home=environment["MODELSEAL_NAMESPACE"],
            identity=environment.get("POD_NAME") or f"{socket.gethostname()}-{os.getpid()}",
            image=environment["MODELSEAL_IMAGE"],
            port=_number(environment, "MODELSEAL_METRICS_PORT", 8080),
            staging_interval=timedelta(seconds=_number(environment, "MODELSEAL_STAGING_SECONDS", 3600)),
            custom_kinds=workloads.custom_kinds(environment.get("MODELSEAL_WORKLOAD_KINDS") or "[]"),
        )


def _number(environment: Mapping[str, str], name: str, default: int) -> int:
    text = environment.get(name) or str(default)
    if not text.isdecimal() or not int(text):
        raise errors.InputError(f"{name} should be a positive whole number")
    return int(text)


def main() -> None:
    logs.setup()
    # kopf logs a line for each event that it hands us.
    logging.getLogger("kopf.objects").setLevel(logging.WARNING)
    try:
        uvloop.run(_run(Settings.read(os.environ)))
    except errors.ModelsealError as error:
        _log.error("%s", error)
        sys.exit(1)


async def _run(settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with client.connect() as cluster, lease.connect(settings.home, settings.identity) as lock:
        known = state.State(cluster, settings.home, settings.custom_kinds)
        acquiring = asyncio.create_task(lock.acquire())
        # A standby is ready, or a rolling update would wait for it for ever.
        server = await metrics.serve(settings.port, lambda: not acquiring.done() or known.synced.is_set())
        try:
            await asyncio.wait([acquiring, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
            if not stop.is_set():
                acquiring.result()
                await _lead(settings, known, lock, stop)
        finally:
            acquiring.cancel()
            await server.cleanup()


async def _lead(settings: Settings, known: state.State, lock: lease.Lease, stop: asyncio.Event) -> None:
    _log.info("holding the Lease as %s", settings.identity)
    metrics.LEADER.set(1)
    running = controller.Controller(known, settings.staging_interval)
    prometheus_client.REGISTRY.register(metrics.Fleet(known, lambda: sum(running.unbound.values())))

    async def add_checker() -> None:
        image = await checkers.own_image(known.client, known.home, settings.image, settings.identity)
        await checkers.add(known.client, known.home, image)

    helpers = [
        asyncio.create_task(_supervised("the checker list", add_checker)),
        asyncio.create_task(_supervised("certificates", lambda: certificates.run(known.client, known.home))),
        asyncio.create_task(_supervised("the ledger", lambda: ledger.run(known, lock.notes))),
    ]
    vital = [asyncio.create_task(each) for each in (lock.hold(), known.run(), running.run())]
    framework = asyncio.create_task(
        kopf.operator(
            registry=handlers.registry(running),
            settings=handlers.settings(),
            standalone=True,
            # kopf would look up the user's name, and the image's user has none.
            identity=cast(Any, settings.identity),
            clusterwide=True,
            stop_flag=stop,
        )
    )
    done, _ = await asyncio.wait([*vital, framework], return_when=asyncio.FIRST_COMPLETED)
    for task in (*vital, *helpers):
        task.cancel()
    stop.set()
    await asyncio.wait([*vital, *helpers, framework], timeout=5)
    for task in done:
        # On its way out, kopf cancels every task that began after it did.
        if not task.cancelled():
            task.result()


async def _supervised(what: str, run: Callable[[], Awaitable[object]]) -> None:
    """Start it again after a failure. Rollbacks do not depend on it, and must not fall with it."""
    failures = work.Backoff(1, 60)
    while True:
        try:
            await run()
        except Exception as error:
            _log.warning("%s failed: %s", what, error, exc_info=not isinstance(error, errors.ModelsealError))
            await asyncio.sleep(failures.use(what))
        else:
            return


if __name__ == "__main__":
    main()
