"""One run: start the workloads, inject the faults, let everything finish, and read the ledger."""

import asyncio
import random
import time
import uuid

from modelseal.kube import client, resources
from modelseal.ledger import book, exports, queries
from tests.chaos import faults, intruder, invariants, lanes, observer
from tests.chaos import record as records
from tests.chaos import stage as stages


def run(system, seed, count):
    """Returns the record, and the operator's ledger for the same releases."""
    return asyncio.run(_run(system, seed, count))


async def _run(system, seed, count):
    record = records.Record()
    async with client.connect(system.cluster.kubeconfig, timeout=15) as api:
        watcher = observer.Observer(system.cluster, api, record)
        stage = stages.Stage(system, api, watcher, record)
        watching = asyncio.create_task(watcher.run())
        try:
            await _play(stage, seed, count)
        except* stages.StuckError as group:
            record.stuck += map(str, group.exceptions)
        finally:
            record.ended = time.time()
            await asyncio.sleep(invariants.LEDGER_SECONDS)
            watching.cancel()
            await asyncio.wait([watching])
        ledger = await _ledger(stage)
        # After a failure they stay, as evidence.
        if not any(invariants.check(record, ledger).values()):
            for namespace in watcher.namespaces:
                await api.delete(resources.NAMESPACES, namespace)
    return record, ledger


async def _play(stage, seed, count):
    # A Withdrawal cannot be deleted, so a second run on one cluster needs other digests.
    prefix = f"chaos-{uuid.uuid4().hex[:6]}"
    bystander, *busy = everyone = [
        lanes.Plain(stage, "bystander", f"{prefix}-bystander"),
        lanes.Plain(stage, "plain", f"{prefix}-plain", replicas=2),
        lanes.Endpoint(stage, "staged", f"{prefix}-staged", readiness="Staged"),
        lanes.Endpoint(stage, "hot", f"{prefix}-hot", readiness="Hot"),
    ]
    async with asyncio.TaskGroup() as group:
        for lane in everyone:
            group.create_task(lane.promote())

    done = asyncio.Event()
    async with asyncio.TaskGroup() as group:
        intruding = group.create_task(intruder.run(stage, everyone, random.Random(f"{seed} intruder")))
        cycles = [group.create_task(lane.cycle(random.Random(f"{seed} {lane.name}"), done)) for lane in busy]
        await faults.Injector(stage, everyone).run(faults.schedule(count, random.Random(seed)))
        done.set()
        await asyncio.wait(cycles)
        intruding.cancel()
    last = time.time()
    await stage.until("the bystander fell silent", lambda: stage.observer.last_answer[bystander.namespace].asked > last)
    await stage.until("the servers did not all come back", lambda: _servers_are_ready(stage))


def _servers_are_ready(stage):
    deployments = stage.observer.objects("Deployment", stage.system.home).values()
    return all(each["status"].get("readyReplicas") == each["spec"]["replicas"] for each in deployments)


async def _ledger(stage):
    stored = await stage.insist(stage.api.list, resources.LEDGER_SEGMENTS, stage.system.home)
    ledger = book.Book(exports.merge(exports.parse(item, item["metadata"]["name"]) for item in stored))
    served = [
        records.Period(
            # A pod that the ledger thinks unbound served no release, as far as an auditor can tell.
            stage.observer.releases.get(each.bundle) if each.bound else f"unbound {each.release}",
            each.since.timestamp(),
            each.until.timestamp() if each.until else stage.record.ended,
        )
        for each in queries.intervals(ledger)
        if each.namespace in stage.observer.namespaces
    ]
    gaps = [records.Period("", gap.at.timestamp(), gap.until.timestamp()) for gap in ledger.gaps()]
    return records.Ledger(not ledger.reader.problems, served, gaps)
