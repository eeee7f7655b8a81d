"""/metrics, /healthz and /readyz."""

import collections
import math
from collections.abc import Callable, Iterator
from datetime import datetime

import prometheus_client
from aiohttp import web
from prometheus_client import core, registry

from modelseal_operator import state, status

LEADER = prometheus_client.Gauge("modelseal_leader", "Whether this replica holds the Lease.")
ROLLBACKS = prometheus_client.Counter("modelseal_rollbacks", "Rollbacks that have finished.", ["result"])
for _result in ("RolledBack", "Stopped", "Superseded", "Refused"):
    ROLLBACKS.labels(_result)


class Fleet(registry.Collector):
    """Figures that are counted when they are asked for."""

    def __init__(self, known: state.State, unbound_pods: Callable[[], int]) -> None:
        self._known, self._unbound_pods = known, unbound_pods

    def collect(self) -> Iterator[core.GaugeMetricFamily]:
        releases = [item for item in self._known.of_kind("ModelRelease") if item.get("status", {}).get("phase")]
        counts = collections.Counter((r["status"]["phase"], status.holds(r, "Verified") is True) for r in releases)
        family = core.GaugeMetricFamily("modelseal_releases", "ModelReleases.", labels=["phase", "verified"])
        for (phase, verified), count in counts.items():
            family.add_metric([phase, str(verified).lower()], count)
        yield family

        serving = [item for item in releases if item["status"]["phase"] == "Promoted" and status.holds(item, "Ready")]
        not_ready = sum(status.holds(item, "RollbackReady") is False for item in serving)
        expiries = [_seconds(item["status"]["nextExpiry"]) for item in serving if "nextExpiry" in item["status"]]
        progress = [item.get("status", {}) for item in self._known.of_kind("ModelRollback")]
        started = [_seconds(each["startedAt"]) for each in progress if each.get("phase") == "Progressing"]
        now = state.now().timestamp()
        for name, text, value in (
            ("rollbacks_not_ready", "Promoted releases whose rollback is not ready.", not_ready),
            (
                "next_expiry_timestamp_seconds",
                "The first expiry of a promoted release.",
                min(expiries, default=math.inf),
            ),
            ("oldest_rollback_seconds", "The age of the oldest unfinished rollback.", now - min(started, default=now)),
            ("unbound_pods", "Running pods that are neither bound to a bundle nor exempt.", self._unbound_pods()),
        ):
            yield core.GaugeMetricFamily(f"modelseal_{name}", text, value)


def _seconds(instant: str) -> float:
    return datetime.fromisoformat(instant).timestamp()


async def serve(port: int, ready: Callable[[], bool]) -> web.AppRunner:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n") if ready() else web.Response(status=503, text="not synced\n")

    async def metrics(_: web.Request) -> web.Response:
        headers = {"Content-Type": prometheus_client.CONTENT_TYPE_LATEST}
        return web.Response(body=prometheus_client.generate_latest(), headers=headers)

    application = web.Application()
    application.add_routes([web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)])
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, port=port).start()
    return runner
