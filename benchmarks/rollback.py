"""From an accepted Withdrawal to the withdrawn bundle's last answer, beside `kubectl rollout undo`.

Every lane runs the same two pods, pin check included, in a namespace of its own. Their server loads no model, which
favours `rollout undo`. Each wave gives every lane a new release, and then rolls the lanes back one at a time.
"""

import asyncio
import json
import math
import random
import statistics
import subprocess
import sys
import time
import uuid
from typing import NamedTuple

from benchmarks import asking
from harness import clusters, images, install, processes
from modelseal.api import base
from modelseal.core import workloads
from modelseal.core.binding import serving as binding
from modelseal.kube import client, resources
from tests import builder
from tests.system import crowding, serving

WAVES = 3
HOT_LANES = 7
REPLICAS = 2
HOT_P95_MS = 250
HOT_SPEED_UP = 10
STAGED_SLOW_DOWN = 1.2

# kube-proxy syncs at most once a second, so one round's last change would delay the next round's first.
_PROXY_SECONDS = 1.1
_PATIENCE_SECONDS = 280


class Round(NamedTuple):
    last_withdrawn_ms: float
    first_prior_ms: float
    kept_alive_ms: float
    requests: int
    failed: int
    still_open: int
    whole: bool
    """Whether the prior release's config came back with its files."""


class Lane:
    """A ModelEndpoint, at one level of readiness."""

    def __init__(self, system: install.System, level: str) -> None:
        self.cluster, self.image, self.level = system.cluster, system.image, level
        self.namespace = f"bench-{level.lower()}-{uuid.uuid4().hex[:8]}"
        self.site = serving.Site(self.cluster, self.image, self.namespace)
        self.prior = self.current = self._draft("r0")

    def _draft(self, name: str, rollback: builder.Draft | None = None) -> builder.Draft:
        """Python serves, since busybox keeps no connection alive."""
        draft = self.site.draft(name, rollback)
        draft.image = self.image
        draft.nodes["image"].fields["content"] = binding.digest_of(self.image)
        server = f"python -m http.server --protocol HTTP/1.1 --directory /www {serving.PORT} 2>/dev/null"
        draft.container["command"] = ["/bin/sh", "-c", f"trap exit TERM; {server} & wait"]
        return draft

    def release(self, name: str) -> None:
        self.current = self._draft(name, self.prior)
        self.deploy(self.current)

    def deploy(self, draft: builder.Draft) -> None:
        endpoint = self.site.endpoint(draft, replicas=REPLICAS, rollbackReadiness=self.level)
        self.cluster.apply([*draft.releases(), crowding.thrifty(endpoint)])

    def is_ready(self) -> bool:
        status = self.site.get("modelendpoint")["status"]
        wanted = {"serving": self.current.name, "readyReplicas": REPLICAS, "rollbackReadiness": self.level}
        pods = self.cluster.items("pods", self.namespace)
        return wanted.items() <= status.items() and len(pods) == REPLICAS * (2 if self.level == "Hot" else 1)

    async def roll_back(self, api: client.Client) -> None:
        await api.create(resources.WITHDRAWALS, builder.withdrawal(self.current.content("source")))


class UndoLane(Lane):
    """A Deployment with no contract, whose calibration is in a ConfigMap that each release overwrites."""

    def __init__(self, system: install.System) -> None:
        super().__init__(system, "Undo")
        self.cluster.kubectl("label", "namespace", self.namespace, f"{base.CONTRACT_LABEL}-")
        self.deploy(self.prior)
        processes.eventually(self.is_ready, _PATIENCE_SECONDS, interval=1)

    def deploy(self, draft: builder.Draft) -> None:
        workload, (config, pins) = draft.deployment(replicas=REPLICAS), draft.config_maps()
        config = config | {"immutable": False, "metadata": {"name": "config", "namespace": self.namespace}}
        for volume in workload["spec"]["template"]["spec"]["volumes"]:
            if volume["name"] == "config":
                volume["configMap"]["name"] = "config"
        self.cluster.apply([config, pins, crowding.thrifty(workload), self.site.service()])

    def is_ready(self) -> bool:
        bundles = [workloads.bundle_of(pod) for pod in self.cluster.items("pods", self.namespace)]
        ready = self.site.get("deployment")["status"]["readyReplicas"]
        return bundles == [self.current.digest] * REPLICAS and ready == REPLICAS

    async def roll_back(self, api: client.Client) -> None:
        self.cluster.kubectl("rollout", "undo", "deployment/triage", f"--namespace={self.namespace}")


def run(seed: int) -> dict:
    with clusters.running() as cluster:
        return measure(install.install(cluster, images.modelseal(cluster)), seed)


def measure(system: install.System, seed: int, waves: int = WAVES, hot_lanes: int = HOT_LANES) -> dict:
    order, lanes = random.Random(seed), []
    rounds: dict[str, list[Round]] = {"Hot": [], "Staged": [], "Undo": []}
    try:
        lanes.append(UndoLane(system))
        lanes.extend(Lane(system, level) for level in ("Staged", *["Hot"] * hot_lanes))
        for wave in range(1, waves + 1):
            for lane in lanes:
                lane.release(f"r{wave}")
            for lane in lanes:
                processes.eventually(lane.is_ready, _PATIENCE_SECONDS, interval=1)
            time.sleep(_PROXY_SECONDS)
            for lane in order.sample(lanes, len(lanes)):
                rounds[lane.level].append(seen := asyncio.run(_round(lane)))
                print(lane.level, seen, file=sys.stderr)
        left_behind = _answers(lanes[0])
    finally:
        for lane in lanes:
            system.cluster.kubectl("delete", "namespace", lane.namespace, "--wait=false")
    return _figures(rounds) | {"rollout_undo_leaves": left_behind}


async def _round(lane: Lane) -> Round:
    argv = [sys.executable, "-I", asking.__file__, lane.cluster.service_ip("triage", lane.namespace)]
    async with client.connect(lane.cluster.kubeconfig) as api:
        with lane.cluster.popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as asker:
            if not asker.stdout.readline():
                raise RuntimeError(f"no requests reach {lane.namespace}")
            await lane.roll_back(api)
            accepted = time.monotonic()
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await asyncio.sleep(_PROXY_SECONDS)
                while lane.current.digest in map(workloads.bundle_of, await api.list(resources.PODS, lane.namespace)):
                    await asyncio.sleep(0.25)
            # A hot lane's Service last changed at the cut-over. The others' changed as their old pods went.
            await asyncio.sleep(0.2 if lane.level == "Hot" else _PROXY_SECONDS)
            seen = json.loads(asker.communicate()[0])

    def times(draft: builder.Draft) -> list[float]:
        return [1000 * (at - accepted) for at, text in seen["answers"] if text == draft.files["head.json"][1]]

    old, new = times(lane.current), times(lane.prior)
    return Round(
        last_withdrawn_ms=round(max(old), 1),
        first_prior_ms=round(min(new), 1),
        kept_alive_ms=round(1000 * (max(seen["ends"], default=time.monotonic()) - accepted)),
        requests=len(seen["answers"]),
        failed=len(seen["answers"]) - len(old) - len(new),
        still_open=seen["still_open"],
        whole=lane.site.answers(lane.prior),
    )


def _answers(lane: Lane) -> list[str]:
    address = lane.cluster.service_ip("triage", lane.namespace)
    return [lane.cluster.http(address, 80, path).text for path in (asking.PATH, "/config/calibration.json")]


def _summary(rounds: list[Round]) -> dict:
    def spread(values: list[float]) -> dict[str, float]:
        ranked = sorted(values)
        return {"median": statistics.median(ranked), "p95": ranked[math.ceil(0.95 * len(ranked)) - 1]}

    return {
        "rollbacks": len(rounds),
        "cut_over_ms": spread([max(each.last_withdrawn_ms, each.first_prior_ms) for each in rounds]),
        "last_withdrawn_answer_ms": spread([each.last_withdrawn_ms for each in rounds]),
        "first_prior_answer_ms": spread([each.first_prior_ms for each in rounds]),
        "kept_alive_ended_ms": spread([each.kept_alive_ms for each in rounds]),
        "kept_alive_left_open": sum(each.still_open for each in rounds),
        "requests": sum(each.requests for each in rounds),
        "failed_requests": sum(each.failed for each in rounds),
        "restored_whole": sum(each.whole for each in rounds),
    }


def _figures(rounds: dict[str, list[Round]]) -> dict:
    """The ratio is the cautious one: the median of `rollout undo` over the hot 95th percentile."""
    hot, staged, undo = (_summary(rounds[level]) for level in ("Hot", "Staged", "Undo"))
    baseline, p95 = undo["cut_over_ms"]["median"], hot["cut_over_ms"]["p95"]
    ratio, slow_down = baseline / p95, staged["cut_over_ms"]["median"] / baseline
    fast = p95 <= HOT_P95_MS and ratio >= HOT_SPEED_UP and slow_down <= STAGED_SLOW_DOWN
    clean = all(
        not each["kept_alive_left_open"] and each["restored_whole"] == each["rollbacks"] for each in (hot, staged)
    )
    return {
        "hot": hot,
        "staged": staged,
        "rollout_undo": undo,
        "staged_over_undo": round(slow_down, 2),
        "ratio": round(ratio, 1),
        "ok": fast and clean and hot["rollbacks"] >= 20 and not hot["failed_requests"],
    }
