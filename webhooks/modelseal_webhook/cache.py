"""The cluster as this replica knows it: watches that fill one World, and reads that run ahead of them."""

import asyncio
import collections
import contextlib
import logging
import math
import time
from collections.abc import Coroutine, Iterable
from typing import Any, NamedTuple

from modelseal import errors, limits
from modelseal.api import base
from modelseal.core import world
from modelseal.kube import client, mirror, resources

_READS_AT_ONCE = 4
_PAGE_SIZE = 50
_LEAST_PAUSE_SECONDS = 0.05
_PAUSE_PER_SECOND_READ = 3

_log = logging.getLogger(__name__)


class _Ahead(NamedTuple):
    """An object that was read before its watch brought it."""

    version: int
    read_at: float


class Cache:
    def __init__(self, cluster: client.Client, home: str) -> None:
        self.world = world.World(home)
        self.changed = asyncio.Event()
        self._cluster = cluster
        scopes: dict[resources.Resource, dict[str, Any]] = {
            resources.NAMESPACES: {"labels": base.CONTRACT_LABEL},
            resources.CLOSURE_CONTRACTS: {},
            resources.TRUST_POLICIES: {},
            resources.WITHDRAWALS: {},
            resources.JUDGEMENTS: {},
            resources.LINEAGE_PACKS: {},
            resources.MODEL_RELEASES: {},
            resources.RETENTIONS: {"namespace": home},
        }
        self._mirrors = [
            mirror.Mirror(cluster, resource, self._on_change, self._on_delete, keep_content=False, **scope)
            for resource, scope in scopes.items()
        ]
        self._confirmed_at = -math.inf
        self._ahead: dict[world.Key, _Ahead] = {}
        self._during_read: dict[str, dict[world.Key, int]] = {}
        """For each namespace that is being read, the versions that the watches have brought since it began."""
        self._queued: dict[str, asyncio.Task[None]] = {}
        self._turns: dict[str, asyncio.Lock] = collections.defaultdict(asyncio.Lock)
        self._rested_at: dict[str, float] = {}
        self._reads = asyncio.Semaphore(_READS_AT_ONCE)

    def tasks(self) -> Iterable[Coroutine[None, None, None]]:
        return [*(each.run() for each in self._mirrors), self._drop_ghosts()]

    async def wait_synced(self) -> None:
        for each in self._mirrors:
            await each.wait_synced()

    def age(self) -> float:
        """Seconds since every watch was last proved current."""
        self._confirmed_at = min(each.confirmed_at for each in self._mirrors)
        return time.monotonic() - self._confirmed_at

    def current(self) -> bool:
        return (
            time.monotonic() - self._confirmed_at < limits.UNCONFIRMED_SECONDS
            or self.age() < limits.UNCONFIRMED_SECONDS
        )

    def _on_change(self, item: client.Object) -> None:
        if self._is_news(item):
            self._put(item)

    def _on_delete(self, item: client.Object) -> None:
        if self._is_news(item):
            self.world.remove(item)
            self.changed.set()

    def _is_news(self, item: client.Object) -> bool:
        key, version = world.key_of(item), _version(item)
        for brought in self._during_read.values():
            brought[key] = version
        if key in self._ahead and version < self._ahead[key].version:
            return False
        self._ahead.pop(key, None)
        return True

    def _put(self, item: client.Object) -> bool:
        try:
            if not self.world.put(item):
                return False
        except errors.InputError as error:
            _log.warning("a stored object is malformed: %s", error)
        self.changed.set()
        return True

    async def _drop_ghosts(self) -> None:
        """An object that was read, and deleted while its watch was down, is in no event and no later list."""
        while True:
            await asyncio.sleep(1)
            proved = time.monotonic() - self.age() - mirror.WATCH_SECONDS
            for key in [key for key, ahead in self._ahead.items() if ahead.read_at < proved]:
                del self._ahead[key]
                self.world.remove({"kind": key.kind, "metadata": {"namespace": key.namespace, "name": key.name}})

    async def catch_up(self, namespace: str, patience: float) -> None:
        """Take in what was applied for a namespace before now, unless that takes too long.

        Callers share the next read to start. One that is under way may have missed their object.
        """
        if namespace not in self._queued:
            self._queued[namespace] = asyncio.create_task(self._read_in_turn(namespace))
        await asyncio.wait([self._queued[namespace]], timeout=patience)

    async def _read_in_turn(self, namespace: str) -> None:
        async with self._turns[namespace]:
            await asyncio.sleep(max(0, self._rested_at.get(namespace, 0) - time.monotonic()))
            async with self._reads:
                del self._queued[namespace]
                started = time.monotonic()
                self._during_read[namespace] = {}
                try:
                    await self._read(namespace)
                except errors.ModelsealError as error:
                    _log.warning("could not read namespace %r ahead of the watches: %s", namespace, error)
                finally:
                    del self._during_read[namespace]
            # The pause grows with the cost, so a stream of refusals cannot keep the API server busy.
            pause = _PAUSE_PER_SECOND_READ * (time.monotonic() - started)
            self._rested_at[namespace] = time.monotonic() + max(pause, _LEAST_PAUSE_SECONDS)

    async def _read(self, namespace: str) -> None:
        known = self.world

        def take(item: client.Object) -> None:
            key, version = world.key_of(item), _version(item)
            newest = max(
                self._during_read[namespace].get(key, 0), self._ahead[key].version if key in self._ahead else 0
            )
            if version > newest and self._put(item):
                self._ahead[key] = _Ahead(version, time.monotonic())

        async def fetch(resource: resources.Resource, name: str) -> None:
            if item := await self._cluster.get(resource, name, namespace):
                take(item)

        await fetch(resources.NAMESPACES, namespace)
        if not (contract := known.labels.get(namespace)):
            return
        await fetch(resources.CLOSURE_CONTRACTS, contract)
        if terms := known.contracts.get(contract):
            with contextlib.suppress(errors.InputError):  # a name that no object can have
                await fetch(resources.TRUST_POLICIES, terms.trust_policy)
        async for page in self._cluster.pages(resources.MODEL_RELEASES, namespace, size=_PAGE_SIZE):
            for item in page["items"]:
                take(item)
        packs = {pack for spec in known.releases.get(namespace, {}).values() for pack in spec.packs}
        if not all(known.has(world.Key("LineagePack", namespace, pack)) for pack in packs):
            async for page in self._cluster.pages(resources.LINEAGE_PACKS, namespace, size=_PAGE_SIZE):
                for item in page["items"]:
                    take(item)


def _version(item: client.Object) -> int:
    return int(item["metadata"]["resourceVersion"])
