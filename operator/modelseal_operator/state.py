"""The operator's one picture of the cluster, kept current by mirrors."""

import asyncio
import contextlib
import dataclasses
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

import msgspec

from modelseal import errors
from modelseal.api import base
from modelseal.core import reasons, verifier, workloads, world
from modelseal.kube import client, mirror, resources

Object = client.Object
Client = client.Client

ENDPOINT_LABEL = f"{base.GROUP}/endpoint"
CONFIG_LABEL = f"{base.GROUP}/config"
STAGING_LABEL = f"{base.GROUP}/staging"
"""On staging Jobs and their pods, which never serve."""
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

_OURS = (
    resources.CLOSURE_CONTRACTS,
    resources.TRUST_POLICIES,
    resources.WITHDRAWALS,
    resources.JUDGEMENTS,
    resources.LINEAGE_PACKS,
    resources.MODEL_RELEASES,
    resources.RETENTIONS,
    resources.MODEL_ENDPOINTS,
    resources.MODEL_ROLLBACKS,
)
_LABELS = {resources.SERVICES: ENDPOINT_LABEL, resources.CONFIG_MAPS: CONFIG_LABEL}
# Each watch that ends costs two requests, which is most of what an idle operator does.
_WATCH_SECONDS = 30
_STALE_SECONDS = 75
_ECHO_SECONDS = 10

_log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Change:
    """An object was added or changed or, if `new` is None, deleted. The World already knows."""

    key: world.Key
    old: Object | None
    new: Object | None


@dataclasses.dataclass(frozen=True)
class Step:
    """Something that the operator did or observed on the way out of a bundle."""

    at: datetime
    namespace: str
    workload: str
    """As `Kind/name`."""
    reason: reasons.Reason
    message: str
    bundle: str
    """The bundle that is being left."""
    target: str | None = None


Subscriber = Callable[[Change | Step], object]


def now() -> datetime:
    return datetime.now(UTC)


class _Mirror(mirror.Mirror):
    def held(self, namespace: str) -> Iterator[Object]:
        """The objects that were passed over while their namespace had not opted in."""
        return (msgspec.json.decode(seen.content) for key, seen in self._seen.items() if key[0] == namespace)


class State:
    """Holds our own kinds and Namespaces and, from opted-in namespaces only, pods and workloads.

    Objects are shared: read them, and never change them. Their managedFields, if any, say only who and when.
    """

    def __init__(self, cluster: Client, home: str, custom: Sequence[workloads.CustomKind] = ()) -> None:
        self.client = cluster
        self.home = home
        self.world = world.World(home)
        self.verifier = verifier.Verifier(self.world)
        self.paths = workloads.paths_with(custom)
        self.synced = asyncio.Event()
        """Set once every kind has been listed. Until then, an absence means nothing."""
        self.blind_spots: list[tuple[datetime, datetime]] = []
        """When pods may have come and gone unseen. The ledger takes them out."""
        self.objects: dict[str, dict[str, dict[str, Object]]] = {}
        """By kind, namespace ("" if it has none) and name."""
        built_in = [resources.known(f"{group}/v1".lstrip("/"), kind) for group, kind in workloads.TEMPLATE_PATHS]
        self._custom = [resources.Resource(k.group, k.version, k.plural, k.kind, True) for k in custom]
        self.workload_kinds = [resource for resource in (*built_in, *self._custom) if resource]
        """Pods among them."""
        self._scoped = (*self.workload_kinds, *_LABELS)
        self._mirrors = {resource: self._mirror(resource) for resource in (resources.NAMESPACES, *_OURS, *self._scoped)}
        self._resources = {(r.api_version, r.kind): r for r in self._mirrors}
        self._subscribers: list[Subscriber] = []
        self._written: dict[world.Key, tuple[int, float]] = {}

    def subscribe(self, callback: Subscriber) -> None:
        """Be told of each Change and Step from now on. The callback must not block."""
        self._subscribers.append(callback)

    def publish(self, news: Change | Step) -> None:
        for callback in self._subscribers:
            try:
                callback(news)
            except Exception:
                _log.exception("a subscriber failed")

    def get(self, kind: str, namespace: str, name: str) -> Object | None:
        return self.within(kind, namespace).get(name)

    def within(self, kind: str, namespace: str = "") -> Mapping[str, Object]:
        return self.objects.get(kind, {}).get(namespace, {})

    def of_kind(self, kind: str) -> list[Object]:
        return [item for named in self.objects.get(kind, {}).values() for item in named.values()]

    def resource(self, item: Object) -> resources.Resource:
        return self._resources[item["apiVersion"], item["kind"]]

    def is_current(self) -> bool:
        """Whether all that verdicts depend on was confirmed lately. A renewal may hide in an outage."""
        oldest = min(self._mirrors[resource].confirmed_at for resource in (resources.NAMESPACES, *_OURS))
        return time.monotonic() - oldest < _STALE_SECONDS

    def pods_heard_until(self) -> datetime:
        return now() - timedelta(seconds=self._mirrors[resources.PODS].seconds_behind)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            first, *others = self._mirrors.values()
            tasks.create_task(first.run())
            await first.wait_synced()
            for each in others:
                tasks.create_task(each.run())
            for resource, each in self._mirrors.items():
                if resource not in self._custom or await self._is_served(resource):
                    await each.wait_synced()
            self.synced.set()
            await self._drop_ghosts()

    def wrote(self, item: Object) -> Object:
        """Take in the answer to a write, so that the next plan does not have to wait for its echo."""
        key, version = world.key_of(item), _version(item)
        known = self.get(*key)
        if known is None or _version(known) < version:
            self._written[key] = (version, time.monotonic())
            self._put(item)
        return item

    def forget(self, item: Object) -> None:
        """Take in a deletion."""
        key = world.key_of(item)
        old = self.get(*key)
        if old is None or old["metadata"]["uid"] != item["metadata"]["uid"]:
            return
        self._written.pop(key, None)
        named = self.objects[key.kind][key.namespace]
        del named[key.name]
        if not named:
            del self.objects[key.kind][key.namespace]
        if key.kind in world.KINDS:
            self.world.remove(old)
        self.publish(Change(key, old, None))

    async def delete(self, item: Object) -> None:
        """Delete an object as we know it. If it has changed since, the grounds may not hold, and this is a 409."""
        metadata = item["metadata"]
        place = (self.resource(item), metadata["name"], metadata["namespace"])
        await self.client.delete(*place, uid=metadata["uid"], resource_version=metadata["resourceVersion"])
        self.forget(item)

    async def _drop_ghosts(self) -> None:
        """A write's answer can arrive after its object's deletion, or both can fall in a gap between watches."""
        while True:
            unechoed = dict(self._written)
            await asyncio.sleep(_ECHO_SECONDS)
            for key, written in unechoed.items():
                if self._written.get(key) == written and (item := self.get(*key)):
                    with contextlib.suppress(errors.UnavailableError):
                        if await self.client.get(self.resource(item), key.name, key.namespace) is None:
                            self.forget(item)

    async def _is_served(self, resource: resources.Resource) -> bool:
        """The chart may name a kind whose CRD is not installed yet."""
        while True:
            try:
                return await self.client.discover(resource.api_version, resource.kind) is not None
            except errors.UnavailableError as error:
                _log.warning("cannot tell whether the cluster has %s: %s", resource.plural, error)
                await asyncio.sleep(1)

    def _mirror(self, resource: resources.Resource) -> _Mirror:
        return _Mirror(
            self.client,
            resource,
            self._watched,
            self.forget,
            namespace=self.home if resource is resources.RETENTIONS else None,
            labels=_LABELS.get(resource),
            watch_seconds=mirror.WATCH_SECONDS if resource is resources.WITHDRAWALS else _WATCH_SECONDS,
            keep_content=resource in self._scoped,
            on_relist=self._was_blind if resource is resources.PODS else None,
        )

    def _was_blind(self, seconds: float) -> None:
        self.blind_spots.append((now() - timedelta(seconds=seconds), now()))

    def _watched(self, item: Object) -> None:
        key = world.key_of(item)
        version, moment = self._written.get(key, (0, 0.0))
        if _version(item) < version and time.monotonic() - moment < _ECHO_SECONDS:
            return
        self._written.pop(key, None)
        if self.resource(item) in self._scoped and key.namespace not in self.world.labels:
            self.forget(item)
        elif _version(item) != version:
            self._put(item)

    def _put(self, item: Object) -> None:
        key = world.key_of(item)
        if (old := self.get(*key)) and old["metadata"]["uid"] != item["metadata"]["uid"]:
            self.forget(old)
            old = None
        _slim(item)
        if old and key.kind in world.KINDS and old.get("spec") == item.get("spec"):
            # The World holds the old strings, and a status write should not double them.
            item["spec"] = old.get("spec")
        self.objects.setdefault(key.kind, {}).setdefault(key.namespace, {})[key.name] = item
        opted_in = key.name in self.world.labels
        if key.kind in world.KINDS:
            try:
                self.world.put(item)
            except errors.InputError as error:
                _log.warning("%s", error)
        self.publish(Change(key, old, item))
        if key.kind == "Namespace" and opted_in != (key.name in self.world.labels):
            for resource in self._scoped:
                for held in self._mirrors[resource].held(key.name):
                    self._watched(held)


def _version(item: Object) -> int:
    return int(item["metadata"]["resourceVersion"])


def _slim(item: Object) -> None:
    metadata = item["metadata"]
    metadata.get("annotations", {}).pop(LAST_APPLIED, None)
    for entry in metadata.get("managedFields", ()):
        entry.pop("fieldsV1", None)
    if item["kind"] in ("Pod", "ModelRelease", "LineagePack", "Retention"):
        metadata.pop("managedFields", None)
    if item["kind"] == "ConfigMap":
        item.pop("data", None)
        item.pop("binaryData", None)
