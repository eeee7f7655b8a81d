"""The operator's picture of the real API server, where its own writes race with its watches."""

import asyncio
import contextlib

import pytest

from modelseal.api import base
from modelseal.kube import client, resources
from modelseal_operator import state
from tests.kube import support

MAPS = resources.CONFIG_MAPS


@contextlib.asynccontextmanager
async def picture(server):
    """A State, and a ConfigMap of ours that it has seen."""
    async with support.workspace(server) as cluster, asyncio.TaskGroup() as tasks:
        labels = {base.CONTRACT_LABEL: "any"}
        await cluster.patch(resources.NAMESPACES, cluster.namespace, None, {"metadata": {"labels": labels}})
        made = await cluster.create(MAPS, support.config_map(cluster, "one", {state.CONFIG_LABEL: "true"}))
        known = state.State(cluster, cluster.namespace)
        running = tasks.create_task(known.run())
        await known.synced.wait()
        yield known, made
        running.cancel()


@pytest.fixture(autouse=True)
def built_in_kinds_only(monkeypatch):
    monkeypatch.setattr(state, "_OURS", ())


@support.synchronous
async def test_the_late_answer_to_a_write_does_not_bring_a_deleted_object_back_for_good(apiserver, monkeypatch):
    monkeypatch.setattr(state, "_ECHO_SECONDS", 0.05)
    async with picture(apiserver) as (known, made):
        await known.client.delete(MAPS, "one", known.home)
        await support.until(lambda: not known.within("ConfigMap", known.home))
        known.wrote(made)
        assert known.within("ConfigMap", known.home)
        await support.until(lambda: not known.within("ConfigMap", known.home))


@support.synchronous
async def test_an_object_that_someone_has_just_taken_over_is_not_deleted(apiserver):
    async with picture(apiserver) as (known, made):
        taken = await known.client.apply(MAPS, support.config_map(known.client, "one", a="1"), manager="git")
        with pytest.raises(client.ApiError, match="409"):
            await known.delete(made)
        await known.delete(taken)
        assert await known.client.get(MAPS, "one", known.home) is None
