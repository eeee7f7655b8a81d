import asyncio
import threading
import time
from concurrent import futures

from benchmarks import fleets, lineages
from harness import processes, webhooks
from modelseal_webhook import lanes
from tests import builder


def test_a_namespace_full_of_slow_work_holds_up_no_other():
    async def run():
        slow, finish = lanes.Lanes(), threading.Event()
        crowd = [asyncio.create_task(slow.run("huge", lambda: finish.wait(10))) for _ in range(100)]
        await asyncio.sleep(0)
        try:
            assert await asyncio.wait_for(slow.run("small", lambda: "done"), 5) == "done"
            assert not any(task.done() for task in crowd)
        finally:
            finish.set()
            await asyncio.gather(*crowd)

    asyncio.run(run())


def test_a_small_release_is_admitted_while_a_huge_one_is_being_verified(server, draft):
    large = lineages.Large(1, 40_000, "wide", attested=False)
    *policy, release = large.manifests
    del large.draft.closure  # a small stand-in, which would give the pod another bundle
    texts = release["spec"].pop("records")
    packs = {f"pack-{number}": texts[number::37] for number in range(37)}
    release["spec"]["packs"] = list(packs)
    small, huge = (fleets.review(fleets.pod(each, "p")) for each in (draft, large.draft))
    with webhooks.Webhook(server) as replica, futures.ThreadPoolExecutor() as pool:
        server.apply(policy)
        fleets.store(server, [builder.resource("LineagePack", n, {"records": t}, "prod") for n, t in packs.items()])
        replica.wait_warm()
        fleets.store(server, [release])
        started, waits = time.monotonic(), []
        verdict = pool.submit(processes.eventually, lambda: replica.ask(huge)["allowed"])
        while not verdict.done():
            asked = time.monotonic()
            assert replica.ask(small)["allowed"]
            waits.append(time.monotonic() - asked)
        assert verdict.result()
        assert max(waits) < (time.monotonic() - started) / 2
    server.kubectl("delete", "--namespace=prod", "modelreleases,lineagepacks", "--all", "--wait=false")
