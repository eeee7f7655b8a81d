import asyncio
import contextlib
import dataclasses
import itertools
import time

import pytest

from modelseal.kube import client, mirror, resources
from tests.kube import support

MAPS = resources.CONFIG_MAPS


@pytest.fixture(scope="module")
def server(start_apiserver):
    """A private server, because these tests restart it."""
    with start_apiserver() as running:
        yield running


@dataclasses.dataclass
class Scene:
    """An administrator, and a mirror that reaches the same server through a proxy."""

    admin: client.Client
    proxy: support.Proxy
    follower: mirror.Mirror = None
    events: list = dataclasses.field(default_factory=list)
    broken: str | None = None

    async def put(self, name, labels=None, **data):
        await self.admin.apply(MAPS, support.config_map(self.admin, name, labels, **data))

    async def remove(self, name):
        await self.admin.delete(MAPS, name, self.admin.namespace)

    async def expect(self, *events):
        await support.until(lambda: len(self.events) >= len(events))
        assert self.events == list(events)
        self.events.clear()

    async def confirmed_again(self):
        now = time.monotonic()
        await support.until(lambda: self.follower.confirmed_at > now)

    def changed(self, item):
        if item["metadata"]["name"] == self.broken:
            raise ValueError("the handler is broken")
        self.events.append(("change", item["metadata"]["name"], item.get("data")))

    def deleted(self, item):
        self.events.append(("delete", item["metadata"]["name"], item.get("data")))


@contextlib.asynccontextmanager
async def following(server, folder, existing=(), **options):
    async with support.workspace(server) as admin, support.Proxy(server.port) as proxy:
        scene = Scene(admin, proxy)
        for name in existing:
            await scene.put(name, v="old")
        config = support.kubeconfig(server, folder / "config", port=proxy.port)
        async with client.connect(config, timeout=2) as cluster, asyncio.TaskGroup() as tasks:
            options["namespace"] = admin.namespace
            scene.follower = mirror.Mirror(cluster, MAPS, scene.changed, scene.deleted, **options)
            assert not scene.follower.synced
            task = tasks.create_task(scene.follower.run())
            await scene.follower.wait_synced()
            assert scene.events == [("change", name, {"v": "old"}) for name in existing]
            scene.events.clear()
            yield scene
            task.cancel()


@support.synchronous
async def test_changes_arrive_in_order_and_leaving_the_selector_is_a_delete(server, tmp_path):
    async with following(server, tmp_path, ["a"], labels="hidden!=yes") as scene:
        await scene.put("b", {"hidden": "yes"})
        await scene.put("a", v="new")
        await scene.put("c")
        await scene.remove("a")
        await scene.put("c", {"hidden": "yes"})
        new = {"v": "new"}
        await scene.expect(("change", "a", new), ("change", "c", None), ("delete", "a", new), ("delete", "c", None))


@support.synchronous
async def test_an_event_of_many_megabytes_arrives_whole(server, tmp_path):
    async with following(server, tmp_path) as scene:
        # The server writes each of these as a six-byte escape.
        await scene.put("large", v="<" * 1_000_000)
        await scene.expect(("change", "large", {"v": "<" * 1_000_000}))


@support.synchronous
async def test_a_cut_watch_resumes_and_misses_nothing(server, tmp_path):
    async with following(server, tmp_path) as scene:
        scene.proxy.cut()
        await scene.put("brief")
        await scene.remove("brief")
        scene.proxy.down = False
        await scene.expect(("change", "brief", None), ("delete", "brief", None))


@support.synchronous
async def test_what_happened_in_a_forgotten_gap_is_made_up(server, tmp_path, caplog):
    caplog.set_level("DEBUG", mirror.__name__)
    gaps, names = [], ["gone", "reborn", "same"]
    async with following(server, tmp_path, names, watch_seconds=100, on_relist=gaps.append) as scene:
        scene.proxy.cut()
        cut = time.monotonic()
        await scene.remove("gone")
        await scene.remove("reborn")
        await scene.put("reborn", v="new")
        await asyncio.to_thread(server.restart_apiserver)
        scene.proxy.down, outage = False, time.monotonic() - cut
        old = {"v": "old"}
        await scene.expect(("delete", "reborn", old), ("change", "reborn", {"v": "new"}), ("delete", "gone", old))
        assert "answered 410" in caplog.text
        await support.until(lambda: gaps)
        assert [gap >= outage for gap in gaps] == [True]


@support.synchronous
async def test_a_quiet_resource_stays_confirmed_without_being_listed_again(server, tmp_path, monkeypatch):
    async with following(server, tmp_path, ["a"], watch_seconds=1) as scene:
        monkeypatch.delattr(mirror.Mirror, "_list")
        for _ in range(3):
            await scene.confirmed_again()
        assert scene.events == []


@support.synchronous
async def test_a_silent_watch_confirms_nothing_and_is_replaced(server, tmp_path):
    async with following(server, tmp_path, watch_seconds=1) as scene:
        await scene.confirmed_again()
        scene.proxy.silent = True
        silenced = time.monotonic()
        await scene.put("missed")
        await asyncio.sleep(2)
        assert scene.follower.confirmed_at < silenced
        assert scene.events == []
        scene.proxy.silent = False
        await scene.confirmed_again()
        await scene.expect(("change", "missed", None))


@support.synchronous
async def test_a_failing_handler_hides_no_other_object_but_stops_confirmation(server, tmp_path):
    async with following(server, tmp_path, watch_seconds=1) as scene:
        scene.broken = "bad"
        await scene.put("bad")
        await scene.put("good")
        await scene.expect(("change", "good", None))
        confirmed = scene.follower.confirmed_at
        await asyncio.sleep(2.5)
        assert scene.follower.confirmed_at == confirmed
        scene.broken = None
        await scene.confirmed_again()
        await scene.expect(("change", "bad", None))


@support.synchronous
async def test_other_tasks_run_between_the_items_of_a_list(server):
    async with support.workspace(server) as cluster:
        for name in "abc":
            await cluster.create(MAPS, support.config_map(cluster, name))
        turn, turns = 0, []
        follower = mirror.Mirror(cluster, MAPS, lambda _: turns.append(turn), print, namespace=cluster.namespace)
        task = asyncio.create_task(follower.run())
        while not follower.synced:
            turn += 1
            await asyncio.sleep(0)
        task.cancel()
        assert [later > earlier for earlier, later in itertools.pairwise(turns)] == [True, True]


@support.synchronous
async def test_a_server_that_has_lost_etcd_confirms_nothing(server, tmp_path):
    async with following(server, tmp_path, watch_seconds=1) as scene:
        await scene.confirmed_again()
        server._etcd.kill()
        lost = time.monotonic()
        try:
            await asyncio.sleep(3)
            assert scene.follower.confirmed_at < lost
        finally:
            server._etcd.start()
        await scene.confirmed_again()
