"""The latency that a webhook adds to creating pods through a real API server: ours against a tuned OPA."""

import asyncio
import contextlib
import gc
import itertools
import statistics
import time

from benchmarks import fleets, floor, peers
from harness import apiserver, processes, webhooks
from modelseal.kube import client, resources

CLIENTS = 50
ROUNDS = 24


def run(seed: int) -> dict:
    with peers.stage(seed) as stage, contextlib.ExitStack() as stack:
        urls = {"none": None, "modelseal": stage.webhook.url, "opa": f"https://127.0.0.1:{stage.opa_port}/"}
        urls["floor"] = stack.enter_context(floor.url(stage.server))
        # An API server slows as it fills, so each has one to itself, and they take turns.
        servers = {name: stack.enter_context(apiserver.start(stage.server.directory / name)) for name in urls}
        for name, url in urls.items():
            _prepare(stage, servers[name], url)
        gc.freeze()  # a collection here would pass for a server's latency
        rounds = asyncio.run(_take_turns(servers, stage.pods))
    mean_ms = {name: round(1000 * statistics.mean(each), 2) for name, each in rounds.items()}
    added = {name: round(mean_ms[name] - mean_ms["none"], 2) for name in ("modelseal", "opa", "floor")}
    ours, theirs = added["modelseal"], added["opa"]
    return {
        "mean_ms": mean_ms,
        "added_ms": added,
        # Within the noise, a webhook can seem to add nothing. Such a run proves nothing.
        "ratio": round(theirs / ours, 2) if ours > 0 else None,
        "ok": 0 < ours <= theirs / 2,
    }


def _prepare(stage: peers.Stage, server: apiserver.ApiServer, url: str | None) -> None:
    """Return once the API server asks this webhook, or none."""
    opted_in = stage.server.items("namespaces", selector="modelseal.dev/contract")
    server.apply([each | {"metadata": {key: each["metadata"][key] for key in ("name", "labels")}} for each in opted_in])
    if url:
        server.apply(webhooks.configuration(stage.server, url))
        processes.eventually(lambda: _has_asked(server, stage.pods[0]))


def _has_asked(server: apiserver.ApiServer, pod: fleets.Object) -> bool:
    server.apply(pod, "--dry-run=server", check=False)
    return 'name="workloads.modelseal.dev"' in server.kubectl("get", "--raw", "/metrics").stdout


def _named(start: str, pods: list[fleets.Object]) -> list[fleets.Object]:
    return [pod for pod in pods if pod["metadata"]["name"].startswith(start)]


async def _take_turns(servers: dict[str, apiserver.ApiServer], pods: list[fleets.Object]) -> dict[str, list[float]]:
    """Only good pods are timed. A refusal skips etcd and would flatter a webhook, so is only checked."""
    async with contextlib.AsyncExitStack() as stack:
        clients = {name: await stack.enter_async_context(client.connect(servers[name].kubeconfig)) for name in servers}
        rounds, orders = {name: [] for name in servers}, itertools.cycle(itertools.permutations(servers))
        for number in range(ROUNDS + 1):
            for name in next(orders):
                rounds[name].append(await _mean_seconds(clients[name], _named("good", pods), number))
        for name, pod in itertools.product(("modelseal", "opa"), _named("bad", pods)):
            try:
                await clients[name].create(resources.PODS, pod)
            except client.ApiError as error:
                if "denied the request" not in error.message:
                    raise
            else:
                raise RuntimeError(f"{name} admitted {pod['metadata']['name']}")
    # The first round opens the connections.
    return {name: each[1:] for name, each in rounds.items()}


async def _mean_seconds(cluster: client.Client, pods: list[fleets.Object], number: int) -> float:
    latencies, waiting = [], iter(pods)

    async def work() -> None:
        for pod in waiting:
            metadata, started = pod["metadata"] | {"name": f"{pod['metadata']['name']}-{number}"}, time.perf_counter()
            await cluster.create(resources.PODS, pod | {"metadata": metadata})
            latencies.append(time.perf_counter() - started)

    await asyncio.gather(*(work() for _ in range(CLIENTS)))
    return statistics.mean(latencies)
