"""Keeps the ledger level with the cluster: it appends the difference between what it sees and what is on record."""

import asyncio
import collections
import contextlib
import logging
from datetime import datetime, timedelta

from modelseal import errors, limits
from modelseal.core import reasons, world
from modelseal.ledger import chain, entries
from modelseal_operator import state as states
from modelseal_operator.ledger import draft, journal, objects, pods

_PAUSE_SECONDS = 0.5  # between writes, each of which stores a whole segment
# What an operator saw just before its last write or renewal may have died with it, so a gap starts this much earlier.
_UNWRITTEN = timedelta(seconds=2)
_RETRY_SECONDS = 2
_PRUNING_SECONDS = 60
_BATCH = 500
# The other steps repeat a ModelRollback's phase, which is recorded from the object and so survives a crash.
_STEPS = frozenset(
    {
        reasons.Reason.CONFIG_RESTORED,
        reasons.Reason.TEMPLATE_RESTORED,
        reasons.Reason.TRAFFIC_MOVED,
        reasons.Reason.MADE_ROOM,
        reasons.Reason.DEADLINE_PASSED,
    }
)

_log = logging.getLogger(__name__)

News = states.Change | states.Step


class Recorder:
    """Changes wait in a queue, each with its object as it then was, so that none is too brief to record."""

    def __init__(
        self,
        state: states.State,
        watched_until: datetime | None = None,
        term: int = 0,
        limit: int = limits.LEDGER_BYTES,
    ) -> None:
        self._state, self._watched_until, self._term, self._limit = state, watched_until, term, limit
        self._queue: collections.deque[tuple[datetime, News]] = collections.deque()
        self._listening = False
        self._woken = asyncio.Event()
        self._written: chain.Head | None = None
        self._recorded_until: datetime | None = None
        self._reason = "no operator was watching"
        state.subscribe(self._hear)

    def _hear(self, news: News) -> None:
        if self._listening:
            self._queue.append((states.now(), news))
            self._woken.set()

    async def run(self) -> None:
        while True:
            try:
                await self._record()
            except errors.ModelsealError as error:
                _log.error("the ledger is not recording: %s", error)
                self._reason = str(error)
            finally:
                self._listening = False
                self._queue.clear()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _record(self) -> None:
        log = journal.Journal(self._state.client, self._state.home, self._limit, self._term)
        await log.load(self._written)
        stopped = log.last is not None and isinstance(log.last.body, entries.Notice) and log.last.body.what == "Full"
        while stopped and log.full:
            await asyncio.sleep(_RETRY_SECONDS)
            await log.notice_pruning()

        now, pending = states.now(), draft.Draft(log)
        pending.bodies += log.notices
        unwatched = now
        if log.last:
            unwatched = log.last.recorded_at
            known_until = self._watched_until if log.follows_last_holder else self._recorded_until
            if known_until and not stopped:
                unwatched = max(unwatched, known_until)
            unwatched = min(unwatched, now)
            reason = "the ledger was full" if stopped else self._reason
            pending.bodies.append(entries.Gap(unwatched - _UNWRITTEN, now, reason))
        others, serving = objects.Observer(self._state, pending), pods.Observer(self._state, pending)

        self._listening = True
        held = [item for kind in objects.KINDS for item in self._state.of_kind(kind)]
        running = self._state.of_kind("Pod")
        for count, item in enumerate(held, 1):
            others.observe(states.Change(world.key_of(item), None, item), now)
            await (self._flush(log, pending) if count % _BATCH == 0 else asyncio.sleep(0))
        await serving.catch_up(running, unwatched, now)
        for key in [key for key in log.present.facts if not others.saw(key) and not serving.saw(key)]:
            pending.end(key, now, estimated=True)
        # What changed while we caught up is only in the queue, which a crash loses. The next gap would not cover it.
        pending.bodies = [
            entries.Gap(body.at, states.now(), body.reason) if isinstance(body, entries.Gap) else body
            for body in pending.bodies
        ]
        await self._flush(log, pending)

        while True:
            await self._wait(log)
            self._recorded_until = self._queue[0][0]
            for _ in range(min(len(self._queue), _BATCH)):
                at, news = self._queue.popleft()
                if isinstance(news, states.Change):
                    others.observe(news, at)
                    serving.observe(news, at)
                elif news.reason in _STEPS:
                    step = entries.Step(news.at, news.namespace, news.workload, news.reason.value, news.message)
                    pending.bodies.append(step)
                await asyncio.sleep(0)
            if await self._flush(log, pending) and len(self._queue) < _BATCH:
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _wait(self, log: journal.Journal) -> None:
        while not self._queue:
            self._woken.clear()
            try:
                async with asyncio.timeout(_PRUNING_SECONDS):
                    await self._woken.wait()
            except TimeoutError:
                with contextlib.suppress(errors.UnavailableError):
                    await log.notice_pruning()

    async def _flush(self, log: journal.Journal, pending: draft.Draft) -> bool:
        bodies, pending.bodies = pending.bodies, []
        if bodies:
            await log.append(bodies)
            self._written = log.head
        return bool(bodies)
