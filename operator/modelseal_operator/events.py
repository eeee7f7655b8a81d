"""Kubernetes Events. They are for people, so none delays or fails the work that it tells of."""

import asyncio
import contextlib
import logging

from modelseal import errors
from modelseal.core import codec, findings
from modelseal.kube import client, resources
from modelseal_operator import state

_BACKLOG = 2_000
_MESSAGE_CHARS = 1_000

_log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, cluster: client.Client) -> None:
        self._cluster = cluster
        self._pending: asyncio.Queue[client.Object] = asyncio.Queue(_BACKLOG)
        self._recent: dict[str, None] = {}

    def emit(self, item: client.Object, reason: str, message: str, *, warning: bool = False) -> None:
        """The same words about the same generation of an object make one Event, across restarts too."""
        metadata, message = item["metadata"], message[:_MESSAGE_CHARS]
        identity = f"{metadata['uid']} {metadata.get('generation')} {reason} {message}"
        name = f"{item['kind'].lower()}.{codec.digest(identity.encode())[7:31]}"
        if name in self._recent:
            return
        self._recent[name] = None
        if len(self._recent) > _BACKLOG:
            del self._recent[next(iter(self._recent))]
        subject = {key: metadata[key] for key in ("name", "namespace", "uid") if key in metadata}
        _log.info("%s", message, extra={"reason": str(reason), "object": "/".join(filter(None, _place(item)))})
        now = findings.when(state.now())
        event = {
            "metadata": {"name": name, "namespace": metadata.get("namespace", "default")},
            "involvedObject": subject | {"apiVersion": item["apiVersion"], "kind": item["kind"]},
            "type": "Warning" if warning else "Normal",
            "reason": str(reason),
            "message": message,
            "source": {"component": "modelseal-operator"},
            "count": 1,
            "firstTimestamp": now,
            "lastTimestamp": now,
        }
        with contextlib.suppress(asyncio.QueueFull):
            self._pending.put_nowait(event)

    async def run(self) -> None:
        while True:
            event = await self._pending.get()
            try:
                await self._cluster.create(resources.EVENTS, event)
            except errors.UnavailableError as error:
                if not isinstance(error, client.ApiError) or error.status != 409:
                    _log.warning("could not record an Event: %s", error)


def _place(item: client.Object) -> tuple[str, str, str]:
    return item["kind"], item["metadata"].get("namespace", ""), item["metadata"]["name"]
