"""Observe: one namespace's pods, grouped under the workloads that own them."""

import dataclasses
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any

from modelseal.core import restore, verifier, workloads, world
from modelseal.kube import client
from modelseal_operator import pods, probes, state, work

Pods = list[pods.Pod]

_DEEPEST_OWNER = 8


@dataclasses.dataclass
class Workload:
    item: client.Object
    """The topmost owner that the operator knows."""
    templates: list[client.Object]
    members: list[client.Object] = dataclasses.field(default_factory=list)
    """What stands between it and its pods."""
    pods: Pods = dataclasses.field(default_factory=list)

    @property
    def kind(self) -> str:
        return str(self.item["kind"])

    @property
    def name(self) -> str:
        return str(self.item["metadata"]["name"])

    @property
    def title(self) -> str:
        return restore.slot(self.item)

    @property
    def named(self) -> set[str]:
        """The bundles that its templates name."""
        return set(filter(None, map(workloads.bundle_of, self.templates)))

    def running(self, bundle: str) -> Pods:
        return [pod for pod in self.pods if pod.running and pod.bundle == bundle]


def top(known: state.State, item: client.Object) -> client.Object:
    """The topmost known owner of a pod or a workload, or itself. That says where to act, and proves nothing."""
    for _ in range(_DEEPEST_OWNER):
        reference = restore.controller(item)
        owner = reference and known.get(reference["kind"], item["metadata"]["namespace"], reference["name"])
        if not reference or not owner or owner["metadata"]["uid"] != reference["uid"]:
            break
        if owner["kind"] != "ModelEndpoint" and workloads.group_kind(owner) not in known.paths:
            break
        item = owner
    return item


def is_caught_up(item: client.Object) -> bool:
    """Whether its controller has seen its present spec. Not every kind says so."""
    seen = item.get("status", {}).get("observedGeneration")
    return seen is None or not str(seen).isdecimal() or int(seen) >= item["metadata"].get("generation", 0)


def wanted_pods(item: client.Object) -> int:
    if item["kind"] == "DaemonSet":
        return int(item.get("status", {}).get("desiredNumberScheduled", 0))
    replicas = item["spec"].get("replicas", 0)
    return replicas if isinstance(replicas, int) else 0


class Surveyor:
    def __init__(self, known: state.State, prober: probes.Prober) -> None:
        self._known, self._prober = known, prober
        self._read: dict[str, dict[Any, pods.Pod]] = {}

    async def survey(self, namespace: str, at: datetime) -> list[Workload]:
        """All of one instant, though comparing the pods with their bundles takes longer."""
        known = self._known
        found: dict[world.Key, Workload] = {}

        def workload_of(item: client.Object) -> Workload:
            owner = top(known, item)
            if (key := world.key_of(owner)) not in found:
                found[key] = Workload(owner, list(workloads.templates(owner, known.paths)))
            return found[key]

        for kind in {"ModelEndpoint", *(resource.kind for resource in known.workload_kinds)} - {"Pod"}:
            for item in known.within(kind, namespace).values():
                if (workload := workload_of(item)).item is not item:
                    workload.members.append(item)
        items = list(known.within("Pod", namespace).values())
        owners = {item["metadata"]["uid"]: workload_of(item) for item in items}
        async for pod in self._pods(namespace, items, at):
            owners[pod.uid].pods.append(pod)
        return [found[key] for key in sorted(found)]

    async def _pods(self, namespace: str, items: Sequence[client.Object], at: datetime) -> AsyncIterator[pods.Pod]:
        """Only a pod that changed, or whose release may have, is compared with its bundle again."""
        judge = self._known.verifier
        before, after, probed = self._read.pop(namespace, {}), {}, set()
        async for item in work.in_turns(items):
            epochs = (judge.world.epoch, judge.world.epochs.get(namespace))
            memo = judge.memo(namespace, bundle, at) if (bundle := workloads.bundle_of(item)) else None
            key = (item["metadata"]["uid"], item["metadata"]["resourceVersion"], epochs, memo and memo.until)
            pod = after[key] = before.get(key) or _bind(judge, namespace, item, memo, at)
            evaluations = memo.standing.ruling.verdict.evaluations if memo and memo.standing.admitted else ()
            if pod.sound and (asked := [probe for evaluation in evaluations for probe in evaluation.probes]):
                target = probes.Target(pod.uid, pod.restarts, item["status"].get("podIP", ""), asked)
                probed.add((pod.uid, pod.restarts))
                pod = dataclasses.replace(pod, probed=self._prober.outcome(namespace, target))
            yield pod
        self._prober.keep(namespace, probed)
        if after:
            self._read[namespace] = after


def _bind(
    judge: verifier.Verifier, namespace: str, item: client.Object, memo: verifier.Memo | None, at: datetime
) -> pods.Pod:
    pod = pods.read(item)
    admission = judge.admit_manifest(namespace, {"metadata": item["metadata"], "spec": item["spec"]}, at)
    comparable = bool(memo and memo.bindings) or not pod.bundle
    return dataclasses.replace(pod, bound=comparable and admission.bound)
