"""Every decision as a line of JSON on standard output, and in the metrics. Both are brought up to date in batches."""

import asyncio
import collections
import sys
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

import msgspec
import prometheus_client

from modelseal_webhook import protocol

REVIEWS = prometheus_client.Counter("modelseal_admission_reviews", "Admission reviews.", ["kind", "decision"])
FINDINGS = prometheus_client.Counter("modelseal_admission_findings", "Reviews that failed, by reason code.", ["code"])
SECONDS = prometheus_client.Histogram(
    "modelseal_admission_seconds",
    "Time from a review's arrival to its answer.",
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10),
)
UNLOGGED = prometheus_client.Counter(
    "modelseal_admission_unlogged", "Decisions left out of the log, because nothing was reading it."
)
WATCH_AGE = prometheus_client.Gauge("modelseal_watch_age_seconds", "Time since every watch was last proved current.")
CERTIFICATE_EXPIRY = prometheus_client.Gauge(
    "modelseal_certificate_expiry_timestamp_seconds", "When the serving certificate expires."
)

_BATCH_SECONDS = 0.2
# Counting more at once would hold up the next reviews.
_BATCH_ENTRIES = 500
_BACKLOG = 50_000
_TEXT_CHARS = 253


class _Entry(msgspec.Struct, rename="camel", gc=False):
    """It holds nothing from the object but its bundle, so no variable's value can reach a log."""

    time: datetime
    decision: protocol.Outcome
    kind: str
    namespace: str
    name: str
    operation: str
    subresource: str
    user: str
    uid: str
    dry_run: bool
    bundle: str
    reasons: Sequence[str]
    seconds: float
    level: str = "info"
    message: str = "review"


class Journal:
    def __init__(self, kinds: Collection[str]) -> None:
        self._kinds = kinds
        self._fresh: list[_Entry] = []
        self._timer: asyncio.TimerHandle | None = None
        self._unwritten: list[_Entry] = []
        self._pending = asyncio.Event()
        self._encoder = msgspec.json.Encoder()

    def note(self, request: protocol.Request, decision: protocol.Decision, seconds: float) -> None:
        entry = _Entry(
            datetime.now(UTC),
            decision.outcome,
            request.kind.kind,
            request.namespace,
            request.name,
            request.operation,
            request.sub_resource,
            request.user_info.username,
            request.uid,
            request.dry_run,
            decision.bundle[:_TEXT_CHARS],
            protocol.reasons(decision.findings) if decision.findings else (),
            int(seconds * 1e6) / 1e6,
        )
        if not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_BATCH_SECONDS, self.count)
        self._fresh.append(entry)
        if len(self._fresh) == _BATCH_ENTRIES:
            self.count()

    def count(self) -> None:
        """Bring the metrics up to date, and queue the log's lines."""
        if self._timer:
            self._timer.cancel()
        entries, self._fresh, self._timer = self._fresh, [], None
        for (kind, decision), times in collections.Counter((e.kind, e.decision) for e in entries).items():
            REVIEWS.labels(kind if kind in self._kinds else "other", decision.value).inc(times)
        for code, times in collections.Counter(code for entry in entries for code in entry.reasons).items():
            FINDINGS.labels(code).inc(times)
        for entry in entries:
            SECONDS.observe(entry.seconds)
        if len(self._unwritten) > _BACKLOG:
            UNLOGGED.inc(len(entries))
        else:
            self._unwritten += entries
            self._pending.set()

    async def run(self) -> None:
        while True:
            await self._pending.wait()
            await self.write()

    async def write(self) -> None:
        """From a thread, so that a full pipe stops no review."""
        self._pending.clear()
        entries, self._unwritten = self._unwritten, []
        if entries:
            await asyncio.to_thread(_print, self._encoder.encode_lines(entries))


def _print(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)
    sys.stdout.buffer.flush()
