"""Follow one resource by listing and then watching it, and know how recently that was proved current."""

import asyncio
import contextlib
import logging
import math
import random
import time
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from modelseal import errors
from modelseal.kube import client, resources

WATCH_SECONDS = 10

# A page is decoded in one step, during which nothing else runs, and a process never gives all of its memory back.
_PAGE_SIZE = 100
_FIRST_DELAY_SECONDS = 0.1
_LONGEST_DELAY_SECONDS = 2.0
_IDENTITY = ("namespace", "name", "uid", "resourceVersion")

_log = logging.getLogger(__name__)

Handler = Callable[[client.Object], object]


class _Seen(NamedTuple):
    uid: str
    version: str
    # As JSON: smaller than dicts, and out of reach of a handler that edits what it is given.
    content: bytes


class Mirror:
    """Calls `on_change` with each new or changed object, and `on_delete` with the last state of a gone one.

    `synced` turns true once the first whole list has been handed over, and stays so. `confirmed_at` is the
    `time.monotonic()` of the last proof that the handlers had seen everything; in health it is at most about
    `watch_seconds` old. A handler that raises is called again later, and until then nothing is confirmed.

    A later list cannot show what came and went since the last news, so `on_relist` gets that span in seconds.
    Without `keep_content` no copy is held, and `on_delete` may get no more than an object's kind and identity.
    """

    def __init__(
        self,
        cluster: client.Client,
        resource: resources.Resource,
        on_change: Handler,
        on_delete: Handler,
        *,
        namespace: str | None = None,
        labels: str | None = None,
        fields: str | None = None,
        watch_seconds: int = WATCH_SECONDS,
        keep_content: bool = True,
        on_relist: Callable[[float], object] | None = None,
    ) -> None:
        self.resource = resource
        self.confirmed_at = -math.inf
        self._cluster = cluster
        self._on_change = on_change
        self._on_delete = on_delete
        self._namespace = namespace
        self._labels = labels
        self._fields = fields
        self._watch_seconds = watch_seconds
        self._keep_content = keep_content
        self._on_relist = on_relist
        self._heard_at = self._failed_at = -math.inf
        self._seen: dict[tuple[str, str], _Seen] = {}
        self._version: str | None = None
        self._complete = True
        self._synced = asyncio.Event()

    @property
    def synced(self) -> bool:
        return self._synced.is_set()

    @property
    def seconds_behind(self) -> float:
        """The time since the last news, if the watch has failed since then, and otherwise 0."""
        heard = max(self._heard_at, self.confirmed_at)
        return time.monotonic() - heard if self.synced and self._failed_at > heard else 0

    async def wait_synced(self) -> None:
        await self._synced.wait()

    async def run(self) -> None:
        """Follow the resource until cancelled, through any outage."""
        failures = 0
        while True:
            try:
                # A list is the quickest proof after an outage, and the only one if watches keep breaking.
                if self._version is None or time.monotonic() - self.confirmed_at > 2 * self._watch_seconds:
                    await self._list()
                await self._watch()
                failures = 0
            except errors.UnavailableError as error:
                if isinstance(error, client.ApiError) and error.status == 410:
                    self._version = None
                level = logging.DEBUG if failures else logging.WARNING
                _log.log(level, "lost track of %s, and will keep trying: %s", self.resource.plural, error)
                failures, self._failed_at = failures + 1, time.monotonic()
                delay = min(_FIRST_DELAY_SECONDS * 2 ** min(failures - 1, 10), _LONGEST_DELAY_SECONDS)
                await asyncio.sleep(delay * random.uniform(0.5, 1))

    async def _list(self) -> None:
        started = time.monotonic()
        self._version, self._complete = None, True
        vanished = set(self._seen)
        pages = self._cluster.pages(
            self.resource, self._namespace, labels=self._labels, fields=self._fields, size=_PAGE_SIZE
        )
        async for page in pages:
            for item in page["items"]:
                vanished.discard(_key(item))
                self._change(item)
                await asyncio.sleep(0)
        for key in vanished:
            self._delete(msgspec.json.decode(self._seen[key].content))
            await asyncio.sleep(0)
        self._version = page["metadata"]["resourceVersion"]
        if self._on_relist and self.synced:
            self._on_relist(time.monotonic() - max(self._heard_at, self.confirmed_at))
        self._confirm(started)

    async def _watch(self) -> None:
        assert self._version is not None
        started = time.monotonic()
        events = self._cluster.watch(
            self.resource,
            self._namespace,
            since=self._version,
            seconds=self._watch_seconds,
            labels=self._labels,
            fields=self._fields,
        )
        async with contextlib.aclosing(events):
            async for event in events:
                version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] == "DELETED":
                    self._delete(event["object"])
                elif event["type"] != "BOOKMARK":
                    self._change(event["object"])
                self._version, self._heard_at = version, time.monotonic()
                await asyncio.sleep(0)
        ended = time.monotonic()
        # An event proves nothing, as it may come from a backlog. Nor does an early end: that is how the
        # server drops a reader that has fallen behind.
        if ended - started < 0.9 * self._watch_seconds:
            raise errors.UnavailableError("the API server ended the watch early")
        # A server cut off from etcd goes on serving quiet watches from its cache, but cannot answer a list.
        # Labels are left out, because the server would scan for a match.
        pages = self._cluster.pages(self.resource, self._namespace, fields=self._fields, size=1)
        async with contextlib.aclosing(pages):
            newest = (await anext(pages))["metadata"]["resourceVersion"]
        if int(newest) < int(self._version):
            # etcd was restored from a backup, and a watch from its future would stay quiet.
            self._version = None
        else:
            self._confirm(ended)

    def _confirm(self, moment: float) -> None:
        if self._complete:
            self.confirmed_at = moment
            self._synced.set()

    def _change(self, item: client.Object) -> None:
        key, uid, version = _key(item), item["metadata"]["uid"], item["metadata"]["resourceVersion"]
        if before := self._seen.get(key):
            if (before.uid, before.version) == (uid, version):
                return
            if before.uid != uid:
                self._delete(msgspec.json.decode(before.content))
        seen = _Seen(uid, version, msgspec.json.encode(item if self._keep_content else _identity(item)))
        if self._tell(self._on_change, item):
            self._seen[key] = seen

    def _delete(self, item: client.Object) -> None:
        key = _key(item)
        if self._tell(self._on_delete, item):
            self._seen.pop(key, None)

    def _tell(self, handler: Handler, item: client.Object) -> bool:
        namespace, name = _key(item)
        try:
            handler(item)
        except Exception:
            # One bad object must not hide the others, nor may the mirror pass for current without it.
            _log.exception("could not take in %s %r in namespace %r", self.resource.kind, name, namespace)
            self._complete = False
            return False
        return True


def _identity(item: client.Object) -> client.Object:
    metadata = {field: value for field, value in item["metadata"].items() if field in _IDENTITY}
    return {"kind": item["kind"], "metadata": metadata}


def _key(item: client.Object) -> tuple[str, str]:
    return item["metadata"].get("namespace", ""), item["metadata"]["name"]
