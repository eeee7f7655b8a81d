"""Slow work, off the event loop and one job at a time for each namespace, so that none can crowd out the rest."""

import asyncio
import collections
import functools
import gc
import logging
from collections.abc import Callable
from concurrent import futures
from datetime import UTC, datetime

from modelseal.core import verifier

_THREADS = 32
_SETTLE_SECONDS = 0.2

_log = logging.getLogger(__name__)


class Lanes:
    def __init__(self) -> None:
        self._threads = futures.ThreadPoolExecutor(_THREADS, "lane")
        self._turns: dict[str, asyncio.Lock] = collections.defaultdict(asyncio.Lock)

    async def run[T](self, namespace: str, job: Callable[[], T]) -> T:
        turn = self._turns[namespace]
        await turn.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._threads, job)
        # A thread cannot be cancelled, so the lane stays taken even if the caller gives up.
        running.add_done_callback(lambda _: turn.release())
        return await asyncio.shield(running)


async def keep_warm(judge: verifier.Verifier, lanes: Lanes, changed: asyncio.Event) -> None:
    """Reach each release's verdict after a change, before a pod has to wait for it."""
    for namespace in list(judge.world.labels):
        # What is loaded at the start is large and long-lived, and collecting among it would stall reviews.
        gc.freeze()
        await _warm(judge, lanes, namespace)
    gc.freeze()
    _log.info("every verdict is warm")
    while True:
        await changed.wait()
        await asyncio.sleep(_SETTLE_SECONDS)
        changed.clear()
        for namespace in list(judge.world.labels):
            await _warm(judge, lanes, namespace)


async def _warm(judge: verifier.Verifier, lanes: Lanes, namespace: str) -> None:
    known = judge.world
    live = [spec.bundle for spec in known.releases.get(namespace, {}).values()]
    for bundle in [*known.kept.get(namespace, ()), *live]:
        now = datetime.now(UTC)
        if not judge.recall(namespace, bundle, now):
            try:
                await lanes.run(namespace, functools.partial(judge.memo, namespace, bundle, now))
            except Exception:
                _log.exception("could not judge %s in namespace %r", bundle, namespace)
    await asyncio.sleep(0)
