"""Admission goes on through restarts and rotations, and comes back by itself from a cold start."""

import asyncio
import base64
import contextlib

import pytest

from harness import install
from modelseal.kube import client, resources
from tests.system import disruption, serving

CLIENTS = 50


@pytest.fixture
def site(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    serving.eventually(lambda: disruption.enforces(site))
    return site


@pytest.fixture
def draft(site):
    draft = site.draft("r7")
    site.cluster.apply([*draft.releases(), *draft.config_maps()])
    return draft


def test_200_deployments_from_50_clients_all_pass_through_a_rolling_restart(system, site, draft):
    cluster, old = system.cluster, disruption.server_pods(system, "webhook").keys()

    def old_replicas():
        """How many are left, and how many of those have not been told to stop."""
        left = [pod for name, pod in disruption.server_pods(system, "webhook").items() if name in old]
        return len(left), sum("deletionTimestamp" not in pod["metadata"] for pod in left)

    moments = [
        lambda: old_replicas()[1] < 2,
        lambda: old_replicas()[1] == 0,
        lambda: old_replicas()[0] < 2,
        lambda: old_replicas()[0] == 0,
    ]

    async def apply_in_waves():
        async with contextlib.AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(client.connect(cluster.kubeconfig)) for _ in range(CLIENTS)]
            for wave, moment in enumerate(moments):
                await asyncio.to_thread(serving.eventually, moment)
                deployments = [draft.deployment(f"d-{wave}-{index}", replicas=0) for index in range(CLIENTS)]
                await asyncio.gather(
                    *(api.apply(resources.DEPLOYMENTS, each) for api, each in zip(clients, deployments, strict=True))
                )

    with disruption.steady_reviews(cluster, draft.deployment()) as outcomes:
        cluster.kubectl("rollout", "restart", "deployment/modelseal-webhook", f"--namespace={system.home}")
        asyncio.run(apply_in_waves())
    assert set(outcomes) == {None}
    assert len(cluster.items("deployments", site.namespace)) == 200
    assert disruption.enforces(site)


def test_an_upgrade_that_rotates_the_certificate_and_its_ca_fails_no_review(system, site, draft):
    cluster = system.cluster

    def secret():
        return cluster.get("secret", "modelseal-webhook-tls", system.home)["data"]

    def published():
        (bundle,) = set(install.ca_bundles(cluster))
        return base64.b64decode(bundle)

    first, replicas = base64.b64decode(secret()["ca.crt"]), disruption.server_pods(system, "webhook").keys()
    with disruption.steady_reviews(cluster, draft.deployment()) as outcomes:
        try:
            install.install(cluster, system.image, {"certificates": {"lifetimeSeconds": 90}})
            # A new bundle makes the API server drop its connections, so the new certificate is really checked.
            serving.eventually(lambda: first not in published())
            assert disruption.enforces(site)
        finally:
            short_lived = secret()["tls.crt"]
            install.install(cluster, system.image)
            serving.eventually(lambda: secret()["tls.crt"] != short_lived)
    assert set(outcomes) == {None}
    assert disruption.server_pods(system, "webhook").keys() == replicas


def test_after_a_cold_start_the_webhook_does_not_block_its_own_pods(system, site, draft):
    cluster = system.cluster
    # With their pods gone and their controller held back, the servers must pass admission with no webhook running.
    quota = ["quota", "no-pods", f"--namespace={system.home}"]
    cluster.kubectl("create", *quota, "--hard=pods=0")
    try:
        cluster.kubectl("delete", "pods", "--all", "--force", f"--namespace={system.home}")
        cluster.cold_start()
        assert "failed calling webhook" in disruption.try_stray_pod(site).stderr
    finally:
        cluster.kubectl("delete", *quota)
    serving.eventually(lambda: disruption.enforces(site))
    disruption.await_servers(system)
    site.deploy(draft)
    site.await_promoted(draft)
