"""When the cluster first saw each claim. A signature has no trusted time, so this stands in for one."""

import asyncio
from collections.abc import Iterable, Mapping
from datetime import datetime

from modelseal.api import retention as kept
from modelseal.core import records
from modelseal.kube import client
from modelseal_operator import retention, state

_PREFIX = "sightings-"
# A shard must fit in one object. A claim with no sighting counts only while its signer's grant lasts.
_PER_SHARD = 8_000

Shards = dict[str, dict[str, datetime]]


def plan(seen: Mapping[str, datetime], present: Iterable[str], at: datetime) -> Shards:
    """Every shard that should exist. Claims that were seen before have first call on the room."""
    shards: Shards = {}
    for claim in sorted(present, key=lambda claim: (claim not in seen, claim)):
        shard = shards.setdefault(_PREFIX + claim[7:9], {})
        if len(shard) < _PER_SHARD:
            shard[claim] = seen.get(claim, at)
    return shards


class Keeper:
    def __init__(self, known: state.State, store: retention.Store) -> None:
        self._known, self._store = known, store
        self._ids: dict[tuple[str, int], list[str]] = {}

    async def update(self) -> None:
        known, ids = self._known, {}
        for kind in ("ModelRelease", "Judgement", "Retention"):
            for item in known.of_kind(kind):
                key = (item["metadata"]["uid"], item["metadata"]["generation"])
                if key not in self._ids:
                    self._ids[key] = [records.digest(text) for text in _claims(item.get("spec", {}))]
                    await asyncio.sleep(0)
                ids[key] = self._ids[key]
        self._ids = ids
        seen = known.world.sightings
        shards = plan(seen, {claim for held in ids.values() for claim in held}, state.now())
        for name, shard in shards.items():
            stored = (known.get("Retention", known.home, name) or {}).get("spec", {}).get("sightings", {})
            if stored.keys() != shard.keys():
                await self._store.write(name, kept.RetentionSpec(sightings=shard))
        for name in known.within("Retention", known.home).keys() - shards.keys():
            if name.startswith(_PREFIX):
                await self._store.remove(name)


def _claims(spec: client.Object) -> list[str]:
    copy = spec.get("release", {})
    single = [spec, spec.get("judgement", {}), *copy.get("later", ())]
    listed = [*spec.get("claims", ()), *copy.get("release", {}).get("claims", ())]
    return [*listed, *(each["claim"] for each in single if "claim" in each)]
