"""Seeded fleets of releases, their pods and their reviews, for the benchmarks and the webhook's tests."""

import asyncio
import random
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from harness import apiserver
from modelseal.kube import client, resources
from tests import builder

Object = dict[str, Any]

RELEASES_PER_NAMESPACE = 50

_CLIENTS = 16


def fleet(seed: int, size: int) -> list[builder.Draft]:
    """Releases that share a source, weights and code. Each second one has the one before as its rollback."""
    chance = random.Random(seed)
    drafts: list[builder.Draft] = []
    for index in range(size):
        if index % RELEASES_PER_NAMESPACE == 0:
            policy = builder.Policy(namespace=f"fleet-{index // RELEASES_PER_NAMESPACE}")
        rollback = drafts[-1] if index % 2 else None
        draft = builder.Draft(f"r{index}-{chance.getrandbits(32):08x}", rollback, policy, model=f"model-{index // 2}")
        draft.container["env"] += [
            {"name": f"SETTING_{number}", "value": f"{chance.getrandbits(64):x}"}
            for number in range(chance.randrange(1, 6))
        ]
        drafts.append(draft)
    return drafts


def install(server: apiserver.ApiServer, drafts: Sequence[builder.Draft]) -> None:
    policies = {draft.policy.namespace: draft.policy for draft in drafts}.values()
    unique = {(each["kind"], each["metadata"]["name"]): each for policy in policies for each in policy.manifests()}
    store(server, unique.values())
    store(server, (draft.release() for draft in drafts))


def store(server: apiserver.ApiServer, manifests: Iterable[Object]) -> None:
    """Apply many objects, in no order and much faster than kubectl."""
    waiting = iter(manifests)

    async def work(cluster: client.Client) -> None:
        for manifest in waiting:
            resource = resources.known(manifest["apiVersion"], manifest["kind"])
            await cluster.apply(resource, manifest, force=True)

    async def run() -> None:
        async with client.connect(server.kubeconfig) as cluster:
            await asyncio.gather(*(work(cluster) for _ in range(_CLIENTS)))

    asyncio.run(run())


def pod(draft: builder.Draft, name: str) -> Object:
    template = draft.template()
    metadata = template["metadata"] | {"name": name, "namespace": draft.policy.namespace}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def pods(chance: random.Random, drafts: list[builder.Draft]) -> list[Object]:
    """One for each release. A tenth were changed after their approval, and their names start with `bad`."""
    spoiled = set(chance.sample(range(len(drafts)), len(drafts) // 10))
    made = [pod(draft, f"{'bad' if n in spoiled else 'good'}-{n}") for n, draft in enumerate(drafts)]
    for number in sorted(spoiled):
        container = made[number]["spec"]["containers"][0]
        container |= chance.choice([{"image": f"other@{builder.sha(str(number))}"}, {"args": ["--other"]}])
    chance.shuffle(made)
    return made


def review(manifest: Object, old: Object | None = None) -> bytes:
    """A review as the API server would word it, but for the object's defaults."""
    group, _, version = manifest["apiVersion"].rpartition("/")
    request = {
        "uid": "00000000-0000-0000-0000-000000000000",
        "kind": {"group": group, "version": version, "kind": manifest["kind"]},
        "operation": "UPDATE" if old else "CREATE",
        "namespace": manifest["metadata"].get("namespace", ""),
        "name": manifest["metadata"]["name"],
        "object": manifest,
        "oldObject": old,
    }
    return msgspec.json.encode({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
