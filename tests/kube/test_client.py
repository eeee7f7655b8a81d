import asyncio
import dataclasses
import subprocess
import sys

import pytest

from modelseal import errors
from modelseal.kube import client, resources, transport
from tests.kube import support

MAPS = resources.CONFIG_MAPS


async def refusal(call):
    with pytest.raises(client.ApiError) as caught:
        await call
    return caught.value


@support.synchronous
async def test_an_object_is_created_changed_and_deleted(apiserver):
    async with support.workspace(apiserver) as cluster:
        where = (MAPS, "one", cluster.namespace)
        assert await cluster.get(*where) is None
        created = await cluster.create(MAPS, support.config_map(cluster, "one", a="1", b="2"))
        assert await cluster.get(*where) == created
        assert (await cluster.replace(MAPS, created | {"data": {"a": "3"}}))["data"] == {"a": "3"}
        assert (await cluster.patch(*where, {"data": {"a": None, "c": "4"}}))["data"] == {"c": "4"}
        move = {"op": "move", "from": "/data/c", "path": "/data/d"}
        assert (await cluster.patch(*where, [move]))["data"] == {"d": "4"}
        assert await cluster.delete(*where, uid=created["metadata"]["uid"])
        assert not await cluster.delete(*where)


@support.synchronous
async def test_a_write_based_on_old_knowledge_is_refused_in_the_servers_words(apiserver):
    async with support.workspace(apiserver) as cluster:
        where = (MAPS, "one", cluster.namespace)
        old = await cluster.create(MAPS, support.config_map(cluster, "one"))
        await cluster.patch(*where, {"data": {"a": "1"}})
        error = await refusal(cluster.create(MAPS, support.config_map(cluster, "one")))
        assert (error.status, error.reason) == (409, "AlreadyExists")
        assert error.message == 'configmaps "one" already exists'
        assert (await refusal(cluster.replace(MAPS, old))).status == 409
        assert (await refusal(cluster.delete(*where, uid="another"))).status == 409
        stale = old["metadata"]["resourceVersion"]
        assert (await refusal(cluster.delete(*where, resource_version=stale))).status == 409


@support.synchronous
async def test_apply_keeps_any_text_and_takes_anothers_field_only_by_force(apiserver):
    text = "😀 é \x7f \x85 \u2028 \ufeff \x00 \n\t/ \\ " * 200
    async with support.workspace(apiserver) as cluster:
        applied = await cluster.apply(MAPS, support.config_map(cluster, "one", a=text), manager="git")
        assert applied["data"] == {"a": text}
        ours = support.config_map(cluster, "one", a="ours")
        assert (await refusal(cluster.apply(MAPS, ours))).status == 409
        assert (await cluster.apply(MAPS, ours, force=True))["data"] == {"a": "ours"}


@support.synchronous
async def test_a_dry_run_changes_nothing(apiserver):
    async with support.workspace(apiserver) as cluster:
        await cluster.create(MAPS, support.config_map(cluster, "one"), dry_run=True)
        assert await cluster.list(MAPS, cluster.namespace) == []


@support.synchronous
async def test_a_list_is_paged_selected_and_typed(apiserver):
    async with support.workspace(apiserver) as cluster:
        for number in range(client.PAGE_SIZE + 1):
            await cluster.create(MAPS, support.config_map(cluster, f"m{number}", {"n": str(number)}))
        items = await cluster.list(MAPS, cluster.namespace)
        assert len({item["metadata"]["name"] for item in items}) == client.PAGE_SIZE + 1
        assert {(item["apiVersion"], item["kind"]) for item in items} == {("v1", "ConfigMap")}
        chosen = await cluster.list(MAPS, labels="n in (1,2)", fields=f"metadata.namespace={cluster.namespace}")
        assert [item["metadata"]["name"] for item in chosen] == ["m1", "m2"]


@support.synchronous
async def test_a_request_is_sent_again_when_the_server_says_to_wait(apiserver, monkeypatch):
    monkeypatch.setattr(transport, "_LONGEST_RETRY_SECONDS", 0.3)
    async with support.workspace(apiserver) as cluster:
        metadata = {"name": "one", "namespace": cluster.namespace}
        pod = (resources.PODS, "one", cluster.namespace)
        spec = {"nodeName": "absent", "containers": [{"name": "main", "image": "none"}]}
        await cluster.create(resources.PODS, {"metadata": metadata, "spec": spec})
        running = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        await cluster.patch(*pod, {"status": running}, subresource="status")
        # Until a controller has counted a budget's pods, an eviction gets a 429 with Retry-After.
        budgets = await cluster.discover("policy/v1", "PodDisruptionBudget")
        await cluster.create(budgets, {"metadata": metadata, "spec": {"minAvailable": 1, "selector": {}}})
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": metadata}
        request = ("POST", resources.PODS.path(cluster.namespace, "one", "eviction"), eviction)
        assert (await refusal(cluster.request(*request))).status == 429

        waiting = asyncio.create_task(cluster.request(*request))
        await asyncio.sleep(0.2)
        assert not waiting.done()
        await cluster.delete(budgets, "one", cluster.namespace)
        await waiting
        assert (await cluster.get(*pod))["metadata"]["deletionGracePeriodSeconds"] == 30
        await cluster.delete(*pod, grace_seconds=0)
        assert await cluster.get(*pod) is None


@support.synchronous
async def test_a_read_is_sent_again_when_the_server_is_behind(apiserver, monkeypatch):
    monkeypatch.setattr(transport, "_LONGEST_RETRY_SECONDS", 0)
    async with support.workspace(apiserver) as cluster:
        made = await cluster.create(MAPS, support.config_map(cluster, "one"))
        query = {"resourceVersion": int(made["metadata"]["resourceVersion"]) + 20}
        # The server waits three seconds for that version, and then answers 504 with Retry-After.
        reading = asyncio.create_task(cluster.request("GET", MAPS.path(cluster.namespace, "one"), query=query))
        await asyncio.sleep(3.2)
        for number in range(20):
            await cluster.create(MAPS, support.config_map(cluster, f"m{number}"))
        assert await reading == made


@support.synchronous
async def test_the_built_in_resources_are_as_the_server_describes_them(apiserver):
    built_in = [
        value
        for value in vars(resources).values()
        if isinstance(value, resources.Resource) and value.group not in ("modelseal.dev", "wgpolicyk8s.io")
    ]
    assert resources.DEPLOYMENTS in built_in
    async with client.connect(apiserver.kubeconfig) as cluster:
        for resource in built_in:
            served = (await cluster.request("GET", resources.api_path(resource.api_version)))["resources"]
            assert dataclasses.astuple(resource)[2:] in [(r["name"], r["kind"], r["namespaced"]) for r in served]
        assert await cluster.discover("v1", "Node") == resources.Resource("", "v1", "nodes", "Node", False)
        assert await cluster.discover("apps/v1", "Scale") is None
        assert await cluster.discover("absent.example.com/v1", "Thing") is None


@support.synchronous
async def test_a_cluster_that_is_silent_or_down_is_reported(apiserver, tmp_path):
    async with support.Proxy(apiserver.port) as proxy:
        config = support.kubeconfig(apiserver, tmp_path / "config", port=proxy.port)
        async with client.connect(config, timeout=0.3) as cluster:
            proxy.silent = True
            with pytest.raises(errors.UnavailableError, match=f"{proxy.port} did not answer in time"):
                await cluster.get(resources.NAMESPACES, "default")
            proxy.cut()
            with pytest.raises(errors.UnavailableError, match=f"{proxy.port} cannot be reached"):
                await cluster.get(resources.NAMESPACES, "default")


@pytest.mark.parametrize(("namespace", "name"), [("a", ""), ("a", ".."), ("a", "b/status"), ("..", "b"), (None, "b")])
def test_a_name_cannot_lead_to_another_path(namespace, name):
    with pytest.raises(errors.InputError):
        MAPS.path(namespace, name)


def test_the_generated_models_are_never_imported():
    code = "import sys, modelseal.kube.mirror; sys.exit(any('client.models.' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
