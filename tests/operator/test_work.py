"""A large fleet must not hold up the Lease, or the one rollback that matters."""

import asyncio

from modelseal_operator import work
from tests.kube import support


@support.synchronous
async def test_a_reached_namespace_overtakes_bystanders_that_wait():
    queue, handled = work.Queue(), []
    keys = [work.Key("Namespace", name) for name in "abc"]
    for key in keys:
        queue.add(key, work.Priority.SERVING)
    queue.add_first(keys[-1])

    async def handle(key):
        handled.append(key.namespace)

    running = asyncio.create_task(queue.run(handle, serving=1))
    await support.until(lambda: len(handled) >= len(keys))
    running.cancel()
    assert handled == ["c", "a", "b"]


@support.synchronous
async def test_other_work_runs_during_a_long_loop(monkeypatch):
    monkeypatch.setattr(work, "_TURN_SECONDS", -1)
    seen = []
    asyncio.get_running_loop().call_soon(seen.append, "other")
    async for item in work.in_turns("ab"):
        seen.append(item)
    assert seen == ["a", "other", "b"]
