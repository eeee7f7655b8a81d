"""One operator at a time, on the real API server and with every period shortened."""

import asyncio

import pytest

from modelseal.kube import resources
from modelseal_operator import lease
from tests.kube import support


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(lease, "_RENEW_SECONDS", 0.2)


async def renewed(cluster):
    return (await cluster.get(resources.LEASES, lease.NAME, cluster.namespace))["spec"]["renewTime"]


@support.synchronous
async def test_one_hung_request_does_not_lose_the_lease(apiserver, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(lease, "_GIVE_UP_SECONDS", 4)
    async with support.workspace(apiserver) as cluster, support.Proxy(apiserver.port) as proxy:
        monkeypatch.setenv("KUBECONFIG", str(support.kubeconfig(apiserver, tmp_path / "config", port=proxy.port)))
        async with lease.connect(cluster.namespace, "one") as held:
            await held.acquire()
            before, proxy.silent = await renewed(cluster), True
            holding = asyncio.create_task(held.hold())
            await support.until(lambda: "did not answer in time" in caplog.text or holding.done())
            proxy.silent = False
            while await renewed(cluster) == before and not holding.done():
                await asyncio.sleep(0.05)
            assert holding.cancel()


@support.synchronous
async def test_the_next_holder_gets_the_notes_and_the_last_one_stops(apiserver):
    async with support.workspace(apiserver) as cluster:
        first, second = (lease.Lease(cluster, cluster.namespace, name) for name in ("one", "two"))
        await first.acquire()
        first.notes["recorded"] = "noon"
        waiting = asyncio.create_task(second.acquire())
        assert not (await asyncio.wait([waiting], timeout=0.2))[0]
        await first.release()
        await waiting
        assert second.notes == {"recorded": "noon"}
        with pytest.raises(lease.LostError, match="no longer ours"):
            await first.hold()
