"""Which pods count as serving, and as bound, however late the recorder comes to look."""

import asyncio
import copy
import types

from modelseal.core import codes, world
from modelseal.ledger import book, entries
from modelseal_operator import state as states
from modelseal_operator.ledger import draft, pods
from tests import builder
from tests.core import filings


def service(serves):
    metadata = {"name": "triage", "namespace": "prod"}
    return {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"selector": {"serves": serves}}}


def running(release):
    state = states.State(None, "modelseal")
    for manifest in [*release.policy.manifests(), *release.releases()]:
        state.world.put(manifest)
    pod = release.template() | {"apiVersion": "v1", "kind": "Pod"}
    pod["metadata"] |= {"name": "triage", "namespace": "prod"}
    pod["status"] = {"conditions": [{"type": "Ready", "status": "True"}]}
    return state, pod, draft.Draft(types.SimpleNamespace(present=book.Present()))


def test_an_exception_binds_a_pod_until_its_signer_is_dropped_and_a_dropped_checker_unbinds_any():
    r7 = builder.good()
    state, pod, pending = running(r7)
    edited = copy.deepcopy(pod)
    edited["metadata"]["name"], edited["spec"]["containers"][0]["args"] = "edited", ["--other"]
    observer, trust = pods.Observer(state, pending), r7.policy.manifests()[-1]
    asyncio.run(observer.catch_up([pod, edited], builder.NOW, builder.NOW))

    def bound_after(old, new):
        state.world.put(new)
        observer.observe(states.Change(world.key_of(new), old, new), builder.NOW)
        return {begin.fact.workload for begin in pending.present.facts.values() if begin.fact.bound}

    assert bound_after(None, filings.waiver(r7.digest, codes.Code.FIELD_DIFFERS)) == {"Pod/triage", "Pod/edited"}
    r7.policy.trust["identities"].remove(r7.policy.identity("on-call"))
    assert bound_after(trust, r7.policy.manifests()[-1]) == {"Pod/triage"}
    r7.policy.trust["checkerImages"] = []
    assert bound_after(trust, r7.policy.manifests()[-1]) == set()


def test_a_brief_move_of_traffic_is_recorded_and_an_unselected_pod_without_its_deployment_is_not():
    r7 = builder.good()
    state, pod, pending = running(r7)
    state.objects["Service"] = {"prod": {"triage": service("r6")}}
    pod["metadata"] |= {
        "name": "triage-1-abc-x",
        "labels": {states.ENDPOINT_LABEL: "triage", "serves": "r7", "pod-template-hash": "abc"},
        "ownerReferences": [{"kind": "ReplicaSet", "name": "triage-1-abc", "controller": True}],
    }
    observer = pods.Observer(state, pending)

    asyncio.run(observer.catch_up([pod], builder.NOW, builder.NOW))
    assert pending.bodies == []

    for old, new in [(service("r6"), service("r7")), (service("r7"), service("r6"))]:
        observer.observe(states.Change(world.key_of(new), old, new), builder.NOW)
    begin, end = pending.bodies
    assert (begin.fact.workload, begin.fact.bundle) == ("ModelEndpoint/triage", r7.digest)
    assert end == entries.End(builder.NOW, begin.fact.key, False)
