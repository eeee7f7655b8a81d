"""The Lease that makes one replica the operator. kopf has none, and the library's cannot create its object."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator

from modelseal import errors
from modelseal.kube import client, resources
from modelseal_operator import state

NAME = "modelseal-operator"
DURATION_SECONDS = 15
_GIVE_UP_SECONDS = 10
_RENEW_SECONDS = 2

_log = logging.getLogger(__name__)


class LostError(errors.UnavailableError):
    """Another replica may be acting by now."""


@contextlib.asynccontextmanager
async def connect(namespace: str, identity: str) -> AsyncIterator[Lease]:
    """With a client of its own, so that neither a busy operator nor one hung request can lose it."""
    async with client.connect(timeout=_GIVE_UP_SECONDS / 2) as cluster:
        lease = Lease(cluster, namespace, identity)
        try:
            yield lease
        finally:
            await lease.release()


class Lease:
    def __init__(self, cluster: client.Client, namespace: str, identity: str) -> None:
        self._cluster, self._namespace, self._identity = cluster, namespace, identity
        self.notes: dict[str, str] = {}
        """The Lease's annotations. Each renewal writes them, and the next holder starts from them."""
        self._held: client.Object = {}
        self._renewed_at = 0.0

    async def acquire(self) -> None:
        """Wait for the Lease."""
        seen: tuple[str, float] = ("", 0.0)
        while True:
            try:
                found = await self._cluster.get(resources.LEASES, NAME, self._namespace)
                spec = found.get("spec", {}) if found else {}
                # Clocks differ, so a Lease has lapsed only once we have watched it stand still.
                if found and seen[0] != found["metadata"]["resourceVersion"]:
                    seen = (found["metadata"]["resourceVersion"], time.monotonic())
                lapsed = time.monotonic() - seen[1] > spec.get("leaseDurationSeconds", DURATION_SECONDS)
                if lapsed or spec.get("holderIdentity", "") in ("", self._identity):
                    self.notes.update(found["metadata"].get("annotations", {}) if found else {})
                    term = spec.get("leaseTransitions", -1) + 1
                    return await self._write(found, acquireTime=_stamp(), leaseTransitions=term)
            except errors.UnavailableError as error:
                _log.warning("could not take the Lease: %s", error)
            await asyncio.sleep(1)

    async def hold(self) -> None:
        """Renew until cancelled. Raises LostError before anyone else could take over."""
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            try:
                async with asyncio.timeout(self._renewed_at + _GIVE_UP_SECONDS - time.monotonic()):
                    await self._renew()
            except TimeoutError:
                raise LostError(f"the Lease could not be renewed for {_GIVE_UP_SECONDS} s") from None

    async def release(self) -> None:
        with contextlib.suppress(errors.UnavailableError, TimeoutError):
            async with asyncio.timeout(_RENEW_SECONDS):
                found = await self._cluster.get(resources.LEASES, NAME, self._namespace)
                if found and found["spec"].get("holderIdentity") == self._identity:
                    await self._write(found, holderIdentity="")

    async def _renew(self) -> None:
        found: client.Object | None = self._held
        while True:
            try:
                # A write whose answer was lost has left us with an old version.
                found = found or await self._cluster.get(resources.LEASES, NAME, self._namespace)
                if not found or found["spec"].get("holderIdentity") != self._identity:
                    raise LostError("the Lease is no longer ours")
                return await self._write(found)
            except LostError:
                raise
            except errors.UnavailableError as error:
                _log.warning("could not renew the Lease: %s", error)
                found = None
                await asyncio.sleep(0.5)

    async def _write(self, found: client.Object | None, **fields: object) -> None:
        started = time.monotonic()
        body = found or {"metadata": {"name": NAME, "namespace": self._namespace}}
        body = body | {"metadata": body["metadata"] | {"annotations": dict(self.notes)}}
        ours = {"holderIdentity": self._identity, "leaseDurationSeconds": DURATION_SECONDS, "renewTime": _stamp()}
        write = self._cluster.replace if found else self._cluster.create
        self._held = await write(resources.LEASES, body | {"spec": body.get("spec", {}) | ours | fields})
        self._renewed_at = started


def _stamp() -> str:
    return state.now().strftime("%Y-%m-%dT%H:%M:%S.%fZ")
