"""The ledger's segments in the cluster: read once, then appended to by compare-and-swap."""

import asyncio
import base64
import logging
import time
from collections.abc import Iterable
from datetime import datetime

import prometheus_client

from modelseal import errors, limits
from modelseal.api import ledger
from modelseal.core.signing import keys
from modelseal.kube import client, resources
from modelseal.ledger import book, chain, documents, entries, exports
from modelseal_operator import state as states

KEY_SECRET = "modelseal-ledger-key"

_KEY_FIELD = "key.pem"
_PAGE_SEGMENTS = 20
_PATIENCE_SECONDS = 60
_CHECKPOINTS = 16  # in a full ledger; pruning can leave as little as one such share

BYTES = prometheus_client.Gauge("modelseal_ledger_bytes", "The size of the ledger's entries in the cluster.")
LIMIT = prometheus_client.Gauge("modelseal_ledger_limit_bytes", "The size at which the ledger stops recording.")

_log = logging.getLogger(__name__)


class StaleError(errors.UnavailableError):
    """Nothing more can be appended until the ledger has been read again."""


class Journal:
    def __init__(self, cluster: client.Client, home: str, limit: int) -> None:
        self.present = book.Present()
        self.head = chain.Head()
        self.last: entries.Entry | None = None
        """The last entry that was found."""
        self.notices: list[entries.Notice] = []
        """What reading found that should go on record."""
        self._cluster, self._home, self._limit = cluster, home, limit
        self._sizes: dict[str, int] = {}
        self._documents: set[str] = set()
        self._tail: ledger.SegmentSpec | None = None
        self._version = ""
        self._start = 0
        self._extendable = False
        self._since_checkpoint = 0
        self._checkpoint_bytes = 0
        self._key: keys.PrivateKey

    @property
    def full(self) -> bool:
        return sum(self._sizes.values()) + limits.LEDGER_SEGMENT_BYTES > self._limit

    async def load(self, written: chain.Head | None) -> None:
        """`written` is a head that is known to have been stored."""
        self._key = await self._signing_key()
        reader = chain.Reader(saved=[written] if written else ())
        noticed: set[str] = set()
        parts = documents.Store()
        async for page in self._cluster.pages(resources.LEDGER_SEGMENTS, self._home, size=_PAGE_SEGMENTS):
            for item in page["items"]:
                self._stored(item)
                assert self._tail
                for entry in reader.read(self._tail):
                    self._fold(entry, parts)
                    noticed.update([entry.body.detail] if isinstance(entry.body, entries.Notice) else ())
                await asyncio.sleep(0)
        self.head = reader.head
        if self._tail and not self._tail.entries:
            self.head = self.head._replace(length=self._tail.first + 1)
        ours = self._tail is not None and self._tail.public_key == self._key.public.pem
        if not ours:
            self.notices.append(entries.Notice(states.now(), "NewKey", f"signing with {self._key.public.fingerprint}"))
        pruned = written is not None and written.length <= self._start
        if damage := [each for each in reader.damage if not (pruned and each.fault is chain.Fault.HEAD_MISSING)]:
            detail = f"entry {damage[-1].entry}: {damage[-1].message}"
            _log.error("the ledger fails verification at %s", detail)
            self.notices += [] if detail in noticed else [entries.Notice(states.now(), "Damaged", detail)]
        # Signing a damaged segment again would make the damage look authentic.
        self._extendable = ours and not damage
        self._measure()

    def _fold(self, entry: entries.Entry, parts: documents.Store) -> None:
        self._start = self._start if self.last else entry.number
        body, awaiting_checkpoint = entry.body, self._start > 0 and not self.present.horizon
        self.last = entry
        self.present.apply(body)
        if isinstance(body, entries.Part):
            if awaiting_checkpoint:
                parts.add(body)
            if body.index + 1 == body.count:
                self._documents.add(body.document)
        elif isinstance(body, entries.Checkpoint):
            self._since_checkpoint = 0
            if awaiting_checkpoint and body.start >= self._start:
                self.present.restore(body, parts)

    async def _signing_key(self) -> keys.PrivateKey:
        secret = await self._cluster.get(resources.SECRETS, KEY_SECRET, self._home)
        if secret is None:
            data = {_KEY_FIELD: base64.b64encode(keys.generate().pem(None)).decode()}
            metadata = {"name": KEY_SECRET, "namespace": self._home}
            secret = await self._cluster.create(resources.SECRETS, {"metadata": metadata, "data": data})
        try:
            return keys.load_private(base64.b64decode(secret.get("data", {}).get(_KEY_FIELD, "")), None)
        except errors.InputError as error:
            raise errors.InputError(f"Secret {KEY_SECRET}: {_KEY_FIELD} is unusable; restore or delete it") from error

    def parts(self, digest: str, data: bytes) -> list[entries.Part]:
        """What to append for a document: nothing if it is on record. The caller must append them."""
        if digest in self._documents:
            return []
        self._documents.add(digest)
        return documents.split(digest, data)

    async def append(self, bodies: Iterable[entries.Body]) -> None:
        """`present` must already include these, and nothing after them."""
        await self._write(bodies)
        if self._since_checkpoint > max(self._limit // _CHECKPOINTS, 4 * self._checkpoint_bytes):
            digest, data = documents.encode(list(self.present.facts.values()))
            checkpoint = entries.Checkpoint(states.now(), digest, self.head.length)
            self._extendable, self._since_checkpoint = False, 0
            await self._write([*documents.split(digest, data), checkpoint])
            self._checkpoint_bytes, self._since_checkpoint = self._since_checkpoint, 0

    async def _write(self, bodies: Iterable[entries.Body]) -> None:
        now, head = states.now(), self.head
        tail = self._tail if self._tail and self._extendable and not self._tail.closed else None
        first, texts = (tail.first, list(tail.entries)) if tail else (head.length, [])
        size = _size(texts)
        for body in bodies:
            text, following = chain.link(head, body, now)
            if texts and size + len(text.encode()) > limits.LEDGER_SEGMENT_BYTES:
                await self._commit(first, texts)
                first, texts, size = head.length, [], 0
            if not texts and self.full:
                await self.notice_pruning()
                if self.full:
                    await self._stop(now)
            texts.append(text)
            head, size = following, size + len(text.encode())
        await self._commit(first, texts)

    async def _stop(self, now: datetime) -> None:
        detail = "recording stops until room is made with modelseal audit export and modelseal audit prune"
        text, _ = chain.link(self.head, entries.Notice(now, "Full", detail), now)
        await self._commit(self.head.length, [text])
        raise StaleError(f"the ledger is full: {detail}")

    async def _commit(self, first: int, texts: list[str]) -> None:
        if first + len(texts) == self.head.length:
            return
        if self._tail and self._tail.first != first and not self._tail.closed:
            await self._put(self._tail.model_copy(update={"closed": True}))
        segment = chain.seal(first, texts, self._key)
        await self._put(segment)
        self.head, self._extendable = chain.head_of(segment), True
        self._measure()

    async def _put(self, segment: ledger.SegmentSpec) -> None:
        """Repeating a write is safe: it carries a version, so one that did land is refused the second time."""
        body = exports.manifest(segment)
        body["metadata"] |= {"namespace": self._home}
        replacing = self._tail is not None and self._tail.first == segment.first
        body["metadata"] |= {"resourceVersion": self._version} if replacing else {}
        write = self._cluster.replace if replacing else self._cluster.create
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                try:
                    return self._stored(await write(resources.LEDGER_SEGMENTS, body))
                except client.ApiError as error:
                    if error.status not in (404, 409):
                        raise
                found = await self._cluster.get(resources.LEDGER_SEGMENTS, exports.name(segment), self._home)
                break
            except errors.UnavailableError:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(1)
        if found is None or exports.parse(found, "the ledger") != segment:
            raise StaleError("something else changed the ledger")
        return self._stored(found)

    def _stored(self, item: client.Object) -> None:
        name = item["metadata"]["name"]
        self._tail, self._version = exports.parse(item, name), item["metadata"]["resourceVersion"]
        size = _size(self._tail.entries)
        self._since_checkpoint += size - self._sizes.get(name, 0)
        self._sizes[name] = size

    async def notice_pruning(self) -> None:
        """Pruning takes the oldest first, so one read says whether there has been any."""
        for name in list(self._sizes)[:-1]:
            if await self._cluster.get(resources.LEDGER_SEGMENTS, name, self._home):
                break
            del self._sizes[name]
        self._measure()

    def _measure(self) -> None:
        BYTES.set(sum(self._sizes.values()))
        LIMIT.set(self._limit)


def _size(texts: Iterable[str]) -> int:
    return sum(len(text.encode()) for text in texts)
