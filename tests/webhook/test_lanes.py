import asyncio
import threading

from modelseal_webhook import lanes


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
