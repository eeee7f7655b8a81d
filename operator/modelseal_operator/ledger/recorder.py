"""Keeps the ledger level with the cluster: it appends the difference between what it sees and what is on record."""

import asyncio
import collections
import contextlib
import logging
import time
from datetime import datetime, timedelta

from modelseal import errors, limits
from modelseal.core import reasons, world
from modelseal.ledger import entries
from modelseal_operator import state as states
from modelseal_operator.ledger import draft, journal, objects, pods, watermark

_PAUSE_SECONDS = 0.5  # between writes, each of which stores a whole segment
_UNHEARD = timedelta(seconds=2)  # a watch lags, so a gap starts this much before the watermark
_MARK_SECONDS = 0.5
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

    def __init__(self, state: states.State, notes: dict[str, str], limit: int = limits.LEDGER_BYTES) -> None:
        """`notes` are the Lease's annotations: as its last holder left them, and as each renewal will write them."""
        self._state, self._notes, self._limit = state, notes, limit
        self._queue: collections.deque[tuple[datetime, News]] = collections.deque()
        self._listening = False
        self._woken = asyncio.Event()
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
        log = journal.Journal(self._state.client, self._state.home, self._limit)
        mark = watermark.read(self._notes)
        await log.load(mark.head if mark else None)
        stopped = log.last is not None and isinstance(log.last.body, entries.Notice) and log.last.body.what == "Full"
        while stopped and log.full:
            await asyncio.sleep(_RETRY_SECONDS)
            await log.notice_pruning()

        now, pending = states.now(), draft.Draft(log)
        pending.bodies += log.notices
        unwatched = now
        if log.last:
            # A ledger that was restored from an older copy falls short of the watermark.
            unwatched = min(mark.until if mark and mark.head.length <= log.head.length else log.last.recorded_at, now)
            reason = "the ledger was full" if stopped else self._reason
            pending.bodies.append(entries.Gap(unwatched - _UNHEARD, now, reason))
        others, serving = objects.Observer(self._state, pending), pods.Observer(self._state, pending)

        self._listening = True
        held = [item for kind in objects.KINDS for item in self._state.of_kind(kind)]
        running = self._state.of_kind("Pod")
        for count, item in enumerate(held, 1):
            others.observe(states.Change(world.key_of(item), None, item), now)
            await (self._flush(log, pending, unwatched) if count % _BATCH == 0 else asyncio.sleep(0))
        await serving.catch_up(running, unwatched, now)
        for key in [key for key in log.present.facts if not others.saw(key) and not serving.saw(key)]:
            pending.end(key, now, estimated=True)
        await self._flush(log, pending)

        while True:
            await self._wait(log)
            self._note_blind_spots(log, pending)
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
        looked = time.monotonic()
        while not (self._queue or self._state.blind_spots):
            self._mark(log, states.now())
            self._woken.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_MARK_SECONDS):
                    await self._woken.wait()
            if time.monotonic() - looked > _PRUNING_SECONDS:
                looked = time.monotonic()
                with contextlib.suppress(errors.UnavailableError):
                    await log.notice_pruning()

    def _note_blind_spots(self, log: journal.Journal, pending: draft.Draft) -> None:
        while self._state.blind_spots:
            since, until = self._state.blind_spots.pop()
            pending.bodies.append(entries.Gap(since, until, "the watch on pods was lost"))
            # Should this entry not get written, the next gap covers it.
            mark = watermark.read(self._notes)
            self._mark(log, min(since, mark.until) if mark else since)

    def _mark(self, log: journal.Journal, until: datetime) -> None:
        watermark.write(self._notes, log.head, min(until, self._state.pods_heard_until()))

    async def _flush(self, log: journal.Journal, pending: draft.Draft, until: datetime | None = None) -> bool:
        """Afterwards the ledger is complete `until` then, or else up to the oldest news that still waits."""
        bodies, pending.bodies = pending.bodies, []
        if bodies:
            await log.append(bodies)
        self._mark(log, until or (self._queue[0][0] if self._queue else states.now()))
        return bool(bodies)
