"""An endpoint's pod serves only while its Service selects it, however late the recorder comes to look."""

import asyncio
import types

from modelseal.core import world
from modelseal.ledger import book, entries
from modelseal_operator import state as states
from modelseal_operator.ledger import draft, pods
from tests import builder


def service(serves):
    metadata = {"name": "triage", "namespace": "prod"}
    return {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"selector": {"serves": serves}}}


def test_a_brief_move_of_traffic_is_recorded_and_an_unselected_pod_without_its_deployment_is_not():
    state, r7 = states.State(None, "modelseal"), builder.good()
    for manifest in [*r7.policy.manifests(), *r7.releases()]:
        state.world.put(manifest)
    state.objects["Service"] = {"prod": {"triage": service("r6")}}
    pod = r7.template() | {"apiVersion": "v1", "kind": "Pod"}
    pod["status"] = {"conditions": [{"type": "Ready", "status": "True"}]}
    pod["metadata"] |= {
        "name": "triage-1-abc-x",
        "namespace": "prod",
        "labels": {states.ENDPOINT_LABEL: "triage", "serves": "r7", "pod-template-hash": "abc"},
        "ownerReferences": [{"kind": "ReplicaSet", "name": "triage-1-abc", "controller": True}],
    }
    pending = draft.Draft(types.SimpleNamespace(present=book.Present()))
    observer = pods.Observer(state, pending)

    asyncio.run(observer.catch_up([pod], builder.NOW, builder.NOW))
    assert pending.bodies == []

    for old, new in [(service("r6"), service("r7")), (service("r7"), service("r6"))]:
        observer.observe(states.Change(world.key_of(new), old, new), builder.NOW)
    begin, end = pending.bodies
    assert (begin.fact.workload, begin.fact.bundle) == ("ModelEndpoint/triage", r7.digest)
    assert end == entries.End(builder.NOW, begin.fact.key, False)
