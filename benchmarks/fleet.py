"""The webhook and the operator at 1,000 releases and at 10,000."""

import collections
import contextlib
import gc
import http.client
import pathlib
import random
import statistics
import sys
import time

from benchmarks import admission, fleets
from harness import apiserver, processes, webhooks
from tests import builder

SMALL, LARGE = 1_000, 10_000
ROUNDS = 3
IDLE_SECONDS = 20
MOST_P99_GROWTH = 1.2
MOST_MIB = 150
MOST_IDLE_SHARE = 0.02

_QUIET_SECONDS = 5


def run(seed: int) -> dict:
    drafts = fleets.fleet(seed, LARGE)
    # Two API servers, so that the two sizes can take turns and meet the same noise.
    with webhooks.cluster() as few:
        fleets.install(few, drafts[:SMALL])
        with webhooks.cluster() as many:
            fleets.install(many, drafts)
            small, large = _webhooks([(few, _cases(seed, drafts[:SMALL])), (many, _cases(seed, drafts))])
            busier = _operator(many, LARGE)
        operator = _operator(few, SMALL)
    growth = {key: round(large[key] / small[key], 2) for key in ("p99_ms", "ready_s", "warm_s", "memory_mib")}
    growth |= {f"operator_{key}": round(busier[key] / operator[key], 2) for key in ("ready_s", "memory_mib")}
    met = {
        "p99": growth["p99_ms"] <= MOST_P99_GROWTH,
        "linear": max(growth.values()) <= LARGE / SMALL,
        "memory": small["memory_mib"] <= MOST_MIB,
        "idle": all(
            each["idle_share_of_core"] < MOST_IDLE_SHARE and not each["idle_writes"] for each in (operator, busier)
        ),
    }
    return {
        "webhook": {SMALL: small, LARGE: large},
        "growth": growth,
        "operator": {SMALL: operator, LARGE: busier},
        "met": met,
        "ratio": round(1 / growth["p99_ms"], 2),
        "ok": all(met.values()),
    }


def _cases(seed: int, drafts: list[builder.Draft]) -> list[admission.Case]:
    reviews = [fleets.review(pod) for pod in fleets.pods(random.Random(seed), drafts)]
    return [admission.case(review) for review in reviews]


def _webhooks(sizes: list[tuple[apiserver.ApiServer, list[admission.Case]]]) -> list[dict]:
    gc.freeze()  # a collection among the drafts would pass for the webhook's latency
    with contextlib.ExitStack() as stack:
        replicas, figures = [], []
        for server, _ in sizes:
            started = time.perf_counter()
            replicas.append(stack.enter_context(webhooks.Webhook(server)))
            replicas[-1].wait_ready()
            ready = time.perf_counter() - started
            replicas[-1].wait_warm()
            figures.append({"ready_s": round(ready, 2), "warm_s": round(time.perf_counter() - started, 2)})
            figures[-1]["warm_cpu_s"] = processes.cpu_seconds(replicas[-1].process.pid)
        turns = [
            (each.context, each.port, "/validate", cases) for each, (_, cases) in zip(replicas, sizes, strict=True)
        ]
        rounds = [[admission.load(*turn) for turn in turns] for _ in range(ROUNDS)]
        for index, replica in enumerate(replicas):
            for key in ("per_second", "p99_ms"):
                figures[index][key] = statistics.median(each[index][key] for each in rounds)
            figures[index]["memory_mib"] = replica.memory_mib()
    return figures


def _operator(server: apiserver.ApiServer, releases: int) -> dict:
    """Renewing its Lease is how it stays the leader, so those writes are counted apart."""
    [port] = apiserver.free_ports(1)
    settings = {
        "MODELSEAL_NAMESPACE": webhooks.HOME,
        "MODELSEAL_IMAGE": builder.CHECKER,
        "MODELSEAL_METRICS_PORT": str(port),
    }
    log, before, started = server.directory / "log/operator.log", len(server.writes()), time.perf_counter()
    with log.open("wb") as out:
        command = [str(pathlib.Path(sys.executable).with_name("modelseal-operator"))]
        process = processes.Tethered(command, env=server.env | settings, stdout=out, stderr=out)
    try:
        processes.eventually(lambda: _has_listed_everything(port, log), 300, interval=0.05)
        written, last_write = collections.Counter(), time.perf_counter()
        ready = last_write - started
        while written["modelreleases"] < releases or time.perf_counter() - last_write < _QUIET_SECONDS:
            if process.poll() is not None or time.perf_counter() - started > 900:
                raise RuntimeError(f"the operator did not settle; it wrote {written}:\n{log.read_text()[-3000:]}")
            time.sleep(releases / SMALL / 2)
            now = _writes(server, before)
            del now["leases"]
            if now != written:
                written, last_write = now, time.perf_counter()
        before, worked = len(server.writes()), processes.cpu_seconds(process.pid)
        time.sleep(IDLE_SECONDS)
        worked, idle = processes.cpu_seconds(process.pid) - worked, _writes(server, before)
        return {
            "ready_s": round(ready, 1),
            "settled_s": round(last_write - started, 1),
            "writes_to_settle": written.total(),
            "memory_mib": processes.memory_mib(process.pid),
            "idle_share_of_core": round(worked / IDLE_SECONDS, 4),
            "idle_lease_renewals": idle.pop("leases", 0),
            "idle_writes": dict(idle),
        }
    finally:
        process.kill()
        process.wait()


def _has_listed_everything(port: int, log: pathlib.Path) -> bool:
    """A standby is ready too, so readiness counts only once it leads."""
    if "holding the Lease" not in log.read_text():
        return False
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, 60)) as connection:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK


def _writes(server: apiserver.ApiServer, skipped: int) -> collections.Counter[str]:
    """By resource, leaving out the API server's own."""
    events = [event for event in server.writes()[skipped:] if event["user"]["username"] != "system:apiserver"]
    return collections.Counter(event["objectRef"]["resource"] for event in events)
