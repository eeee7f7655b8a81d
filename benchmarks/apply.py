"""The latency that a webhook adds to creating pods through a real API server: ours against a tuned OPA."""

import asyncio
import gc
import itertools
import statistics
import time

from benchmarks import fleets, peers
from harness import processes, webhooks
from modelseal.kube import client, resources

CLIENTS = 50
ROUNDS = 6


def run(seed: int) -> dict:
    with peers.stage(seed) as stage:
        urls = {"none": None, "modelseal": stage.webhook.url, "opa": f"https://127.0.0.1:{stage.opa_port}/"}
        rounds, orders = {name: [] for name in urls}, list(itertools.permutations(urls.items()))
        gc.freeze()  # a collection here would pass for a server's latency
        for number in range(ROUNDS):
            # The API server slows as it fills, so each takes every place in the order.
            for name, url in orders[number % len(orders)]:
                _register(stage, url)
                rounds[name].append(asyncio.run(_create(stage, f"{name}-{number}", guarded=url is not None)))
    mean_ms = {name: round(1000 * statistics.median(each), 2) for name, each in rounds.items()}
    ours, theirs = (mean_ms[name] - mean_ms["none"] for name in ("modelseal", "opa"))
    return {
        "mean_ms": mean_ms,
        "added_ms": {"modelseal": round(ours, 2), "opa": round(theirs, 2)},
        # Within the noise, a webhook can seem to add nothing. Such a run proves nothing.
        "ratio": round(theirs / ours, 2) if ours > 0 else None,
        "ok": 0 < ours <= theirs / 2,
    }


def _register(stage: peers.Stage, url: str | None) -> None:
    """Return once the API server asks this webhook, or none."""
    server = stage.server
    server.kubectl("delete", "validatingwebhookconfiguration/modelseal", "--ignore-not-found")
    bad = next(pod for pod in stage.pods if pod["metadata"]["name"].startswith("bad"))
    processes.eventually(lambda: server.apply(bad, "--dry-run=server"))
    if url:
        server.apply(webhooks.configuration(server, url))
        processes.eventually(lambda: "denied" in server.apply(bad, "--dry-run=server", check=False).stderr)


async def _create(stage: peers.Stage, suffix: str, guarded: bool) -> float:
    """The mean seconds to create a good pod. A refusal skips etcd and would flatter a webhook, so is only checked."""
    latencies = []

    async def create(cluster: client.Client, pod: fleets.Object) -> bool:
        metadata = pod["metadata"] | {"name": f"{pod['metadata']['name']}-{suffix}"}
        try:
            await cluster.create(resources.PODS, pod | {"metadata": metadata})
        except client.ApiError as error:
            if "denied the request" not in error.message:
                raise
            return False
        return True

    async def work(cluster: client.Client) -> None:
        for pod in good:
            started = time.perf_counter()
            if not await create(cluster, pod):
                raise RuntimeError(f"{pod['metadata']['name']} was refused")
            latencies.append(time.perf_counter() - started)

    good = (pod for pod in stage.pods if pod["metadata"]["name"].startswith("good"))
    async with client.connect(stage.server.kubeconfig) as cluster:
        await asyncio.gather(*(work(cluster) for _ in range(CLIENTS)))
        for pod in stage.pods:
            if guarded and pod["metadata"]["name"].startswith("bad") and await create(cluster, pod):
                raise RuntimeError(f"{pod['metadata']['name']} was admitted")
    return statistics.mean(latencies)
