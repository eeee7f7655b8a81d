"""Which bundle serves which workload, from the pods' own readiness."""

import asyncio
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from modelseal.core import codec, workloads, world
from modelseal.ledger import entries
from modelseal_operator import state as states
from modelseal_operator.ledger import draft

_OWNERS = 5  # followed from one pod; owner references can form a loop


class _Pod(NamedTuple):
    item: states.Object
    workload: str
    """Kept, because a ReplicaSet may be deleted before its pods are."""
    serving: entries.Serving | None


class Observer:
    def __init__(self, state: states.State, pending: draft.Draft) -> None:
        self._state, self._pending = state, pending
        self._ready: dict[str, dict[str, _Pod]] = {}
        """By namespace and name."""
        self._by_bundle: dict[tuple[str, str], set[str]] = {}
        self._doubtful: set[tuple[str, str]] = set()
        """The pods that are unbound, or may be bound by exception. No claim or signer can unbind any other."""
        self._counts: dict[entries.Key, int] = {}
        self._services = {world.key_of(item): item for item in state.of_kind("Service")}
        """As of the change in hand. The state is ahead of it, and traffic may have moved and moved back by then."""

    def saw(self, key: entries.Key) -> bool:
        return key in self._counts

    async def catch_up(self, pods: Iterable[states.Object], unwatched: datetime, now: datetime) -> None:
        """Take in the pods as they are after a gap."""
        stopped: dict[entries.Key, datetime] = {}
        pods = sorted(pods, key=lambda pod: _transition(pod, now))
        for pod in pods:
            at = _transition(pod, now)
            if _is_ready(pod):
                # A standby was ready long before any traffic came.
                self._update(pod, max(at, unwatched) if states.ENDPOINT_LABEL in _labels(pod) else at, now)
            elif at >= unwatched.replace(microsecond=0) and (fact := self._fact(pod, self._workload(pod), now)):
                stopped[fact.key] = at
            await asyncio.sleep(0)
        for key in stopped.keys() - self._counts.keys():
            self._pending.end(key, stopped[key], estimated=True)
        for pod in pods:
            self._note_brief_run(pod, now)

    def observe(self, change: states.Change, now: datetime) -> None:
        if change.key.kind == "Service":
            self._services.pop(change.key, None)
            self._services |= {change.key: change.new} if change.new else {}
        if change.key.kind != "Pod":
            for namespace, name in self._concerned(change):
                self._update(self._ready[namespace][name].item, now, now)
        elif change.new is None:
            self._update(change.old or {}, now, now, gone=True)
        else:
            turned = _is_ready(change.new) != (change.key.name in self._ready.get(change.key.namespace, ()))
            self._update(change.new, _transition(change.new, now) if turned else now, now)
            self._note_brief_run(change.new, now)

    def _concerned(self, change: states.Change) -> list[tuple[str, str]]:
        """The ready pods whose binding or traffic may differ after a change to something else."""
        key, spec = change.key, (change.new or change.old or {}).get("spec", {})
        if key.kind != "Namespace" and change.old and change.new and change.old.get("spec") == spec:
            return []
        match key.kind:
            case "ModelRelease":
                return self._of_bundle(key.namespace, spec["bundle"])
            case "Retention" if "release" in spec:
                return self._of_bundle(spec["release"]["namespace"], spec["release"]["release"]["bundle"])
            case "TrustPolicy" if _checkers(change.old) != _checkers(change.new):
                namespaces = list(self._ready)
            case "Judgement" | "TrustPolicy":
                return list(self._doubtful)
            case "ClosureContract":
                namespaces = [each for each in self._ready if self._state.world.labels.get(each) == key.name]
            case "Namespace":
                namespaces = [key.name] if key.name in self._state.world.labels else []
            case "Service":
                pods = self._ready.get(key.namespace, {}).items()
                return [(key.namespace, name) for name, pod in pods if pod.workload == f"ModelEndpoint/{key.name}"]
            case _:
                return []
        return [(namespace, name) for namespace in namespaces for name in self._ready.get(namespace, ())]

    def _of_bundle(self, namespace: str, bundle: str) -> list[tuple[str, str]]:
        return [(namespace, name) for name in self._by_bundle.get((namespace, bundle), ())]

    def _update(self, pod: states.Object, at: datetime, now: datetime, gone: bool = False) -> None:
        namespace, name = pod["metadata"]["namespace"], pod["metadata"]["name"]
        before = self._ready.get(namespace, {}).pop(name, None)
        if before:
            self._by_bundle[namespace, _bundle(before.item)].discard(name)
            self._doubtful.discard((namespace, name))
        if not gone and _is_ready(pod):
            workload = before.workload if before else self._workload(pod)
            # Once a namespace opts out nothing can be judged, and its pods' departures are next in the queue.
            leaving = namespace not in self._state.world.labels
            fact = before.serving if before and leaving else self._fact(pod, workload, now)
            self._ready.setdefault(namespace, {})[name] = _Pod(pod, workload, fact)
            self._by_bundle.setdefault((namespace, _bundle(pod)), set()).add(name)
            if fact:
                self._counts[fact.key] = self._counts.get(fact.key, 0) + 1
                self._pending.begin(fact, at)
        if before and before.serving:
            key = before.serving.key
            self._counts[key] -= 1
            if not self._counts[key]:
                del self._counts[key]
                self._pending.end(key, at)
        if before and not self._by_bundle[namespace, _bundle(before.item)]:
            del self._by_bundle[namespace, _bundle(before.item)]

    def _note_brief_run(self, pod: states.Object, now: datetime) -> None:
        """A Job's pod can start and finish between two reports from its node, and so never show as ready."""
        status, present = pod.get("status", {}), self._pending.present
        if status.get("phase") not in ("Succeeded", "Failed"):
            return
        runs = [each.get("state", {}).get("terminated", {}) for each in status.get("containerStatuses", ())]
        times = [
            datetime.fromisoformat(run[end]) for run in runs for end in ("startedAt", "finishedAt") if run.get(end)
        ]
        if not times or any("readinessProbe" in container for container in pod["spec"]["containers"]):
            return
        if (fact := self._fact(pod, self._workload(pod), now)) and fact.key not in present.facts:
            last = present.ended.get(fact.key, present.horizon)
            if last is None or min(times) > last:
                self._pending.begin(fact, min(times))
                self._pending.end(fact.key, max(times))

    def _fact(self, pod: states.Object, workload: str, now: datetime) -> entries.Serving | None:
        """None for a standby, and for a pod that the contract exempts."""
        namespace, (kind, _, name) = pod["metadata"]["namespace"], workload.partition("/")
        if kind == "ModelEndpoint":
            selector = self._services.get(world.Key("Service", namespace, name), {}).get("spec", {}).get("selector")
            if not selector or not selector.items() <= _labels(pod).items():
                return None
        admission, bundle = self._state.verifier.admit_manifest(namespace, pod, now), _bundle(pod)
        if _is_ready(pod) and (admission.notices or not admission.bound):
            self._doubtful.add((namespace, pod["metadata"]["name"]))
        return entries.Serving(namespace, workload, bundle, admission.bound) if bundle or not admission.bound else None

    def _workload(self, pod: states.Object) -> str:
        """The pod's topmost controller, as `Kind/name`."""
        kind, name, item = "Pod", pod["metadata"]["name"], pod
        for _ in range(_OWNERS):
            owner = next((each for each in item["metadata"].get("ownerReferences", ()) if each.get("controller")), None)
            if owner is None:
                break
            kind, name = owner["kind"], owner["name"]
            found = self._state.get(kind, pod["metadata"]["namespace"], name)
            suffix = f"-{_labels(pod).get('pod-template-hash')}"
            if found is None and kind == "ReplicaSet" and name.endswith(suffix):
                kind, name = "Deployment", name.removesuffix(suffix)
                found = self._state.get(kind, pod["metadata"]["namespace"], name)
            if found is None and kind == "Deployment" and states.ENDPOINT_LABEL in _labels(pod):
                # An endpoint's old pods outlast their Deployment, still ready but with no traffic.
                kind, name = "ModelEndpoint", _labels(pod)[states.ENDPOINT_LABEL]
            if found is None:
                break
            item = found
        return f"{kind}/{name}"


def _checkers(trust: states.Object | None) -> object:
    return trust and trust["spec"].get("checkerImages", [])


def _labels(pod: states.Object) -> dict[str, str]:
    return dict(pod["metadata"].get("labels", {}))


def _bundle(pod: states.Object) -> str:
    # In Audit mode the annotation can be any text, of any length.
    return workloads.bundle_of(pod)[: len(codec.digest(b""))]


def _condition(pod: states.Object) -> states.Object:
    return next((each for each in pod.get("status", {}).get("conditions", ()) if each["type"] == "Ready"), {})


def _is_ready(pod: states.Object) -> bool:
    return _condition(pod).get("status") == "True"


def _transition(pod: states.Object, now: datetime) -> datetime:
    """When its readiness last changed, by its node's clock."""
    stamp = _condition(pod).get("lastTransitionTime")
    return min(datetime.fromisoformat(stamp), now) if stamp else now
