"""A work queue. A key says where to look, never what happened, so repeats merge and nothing is lost to a crash."""

import asyncio
import collections
import contextlib
import enum
import heapq
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from modelseal import errors
from modelseal.core import clock
from modelseal_operator import state

# Timers go by the wall clock, which can step while we sleep.
_LONGEST_SLEEP_SECONDS = 5.0
_TURN_SECONDS = 0.005


_log = logging.getLogger(__name__)


class Priority(enum.IntEnum):
    SERVING = 0
    CHANGED = 1
    SWEEP = 2


class Key(NamedTuple):
    kind: str
    namespace: str = ""
    name: str = ""


Handler = Callable[[Key], Awaitable[datetime | None]]
"""Returns when to look again if nothing changes."""


async def in_turns[Item](items: Iterable[Item]) -> AsyncIterator[Item]:
    """For a loop that grows with the fleet. The Lease, the watches and other rollbacks share its thread."""
    began = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - began > _TURN_SECONDS:
            await asyncio.sleep(0)
            began = time.monotonic()


class Backoff:
    """For each key, a delay that doubles with each use."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self._used: dict[Hashable, tuple[float, float]] = {}

    def remaining(self, key: Hashable) -> float:
        moment, delay = self._used.get(key, (0.0, 0.0))
        return max(0.0, moment + delay - time.monotonic())

    def use(self, key: Hashable) -> float:
        now = time.monotonic()
        # Oldest first, as each use moves its key to the end.
        while self._used and now - self._used[oldest := next(iter(self._used))][0] > 2 * self._longest:
            del self._used[oldest]
        delay = min(2 * self._used.pop(key, (0.0, self._first / 2))[1], self._longest)
        self._used[key] = (now, delay)
        return delay

    def reset(self, key: Hashable) -> None:
        self._used.pop(key, None)


class Queue:
    """No key is worked on twice at once. Serving has workers of its own, so it never waits for status work."""

    def __init__(self) -> None:
        self._waiting = {priority: collections.OrderedDict[Key, None]() for priority in Priority}
        self._active: dict[Key, Priority | None] = {}
        self._arrived = {True: asyncio.Event(), False: asyncio.Event()}
        self._due: dict[Key, tuple[datetime, Priority]] = {}
        self._timers: list[tuple[datetime, Key]] = []
        self._timer_set = asyncio.Event()
        self._failures = Backoff(0.2, 30)
        self._hushed_until = 0.0

    def add(self, key: Key, priority: Priority) -> None:
        if key in self._active:
            earlier = self._active[key]
            self._active[key] = priority if earlier is None else min(priority, earlier)
        elif not any(key in self._waiting[each] for each in Priority if each <= priority):
            self._waiting[Priority.SWEEP].pop(key, None)
            self._waiting[priority][key] = None
            self._arrived[priority is Priority.SERVING].set()

    def add_first(self, key: Key) -> None:
        """Ahead of all other work, even if it waits already."""
        self.add(key, Priority.SERVING)
        if key in self._waiting[Priority.SERVING]:
            self._waiting[Priority.SERVING].move_to_end(key, last=False)

    def add_at(self, key: Key, priority: Priority, when: datetime) -> None:
        """The earliest of a key's timers stands."""
        if when < self._due.get(key, (clock.FOREVER,))[0]:
            self._due[key] = (when, priority)
            heapq.heappush(self._timers, (when, key))
            self._timer_set.set()

    def add_after(self, key: Key, priority: Priority, seconds: float) -> None:
        self.add_at(key, priority, state.now() + timedelta(seconds=seconds))

    def hush(self, seconds: float) -> None:
        """Hold back all but serving work, with which it would share the one thread."""
        self._hushed_until = time.monotonic() + seconds

    async def run(self, handler: Handler, serving: int = 16, others: int = 4) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_time())
            for urgent in [True] * serving + [False] * others:
                tasks.create_task(self._work(handler, urgent))

    async def _work(self, handler: Handler, urgent: bool) -> None:
        levels = [priority for priority in Priority if (priority is Priority.SERVING) == urgent]
        while True:
            await asyncio.sleep(0 if urgent else self._hushed_until - time.monotonic())
            priority = next((each for each in levels if self._waiting[each]), None)
            if priority is None:
                self._arrived[urgent].clear()
                await self._arrived[urgent].wait()
                continue
            key, _ = self._waiting[priority].popitem(last=False)
            self._active[key] = None
            await self._handle(handler, key, priority)
            if (again := self._active.pop(key)) is not None:
                self.add(key, again)

    async def _handle(self, handler: Handler, key: Key, priority: Priority) -> None:
        try:
            when = await handler(key)
        except Exception as error:
            expected = isinstance(error, errors.ModelsealError)
            _log.warning("will try %s again: %s", "/".join(filter(None, key)), error, exc_info=not expected)
            self.add_after(key, priority, self._failures.use(key))
        else:
            self._failures.reset(key)
            if when:
                self.add_at(key, priority, when)

    async def _keep_time(self) -> None:
        while True:
            now = state.now()
            while self._timers and self._timers[0][0] <= now:
                when, key = heapq.heappop(self._timers)
                if key in self._due and self._due[key][0] == when:
                    self.add(key, self._due.pop(key)[1])
            wait = (self._timers[0][0] - now).total_seconds() if self._timers else _LONGEST_SLEEP_SECONDS
            self._timer_set.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(wait, _LONGEST_SLEEP_SECONDS)):
                    await self._timer_set.wait()
