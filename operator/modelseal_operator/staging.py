"""Staging: a Job that pulls a rollback's images and runs its pin check, and never starts its server.

The pod is the bundle's own, so admission judges it like any other. Its containers are given a setting, among
the free ones, that fails their creation, which the kubelet tries only after it has pulled the image.
"""

import copy
from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec

from modelseal.api import base
from modelseal.core import codec, findings, reasons, restore, standing
from modelseal.core.binding import pincheck
from modelseal.kube import client, resources
from modelseal_operator import configs, pods, readiness, state, status, survey, visit

Fact = status.Fact
Reason = reasons.Reason

_OUTCOME = f"{base.GROUP}/staging-outcome"
_NO_PROFILE = "modelseal-staging-never-starts"
_AT_ONCE = 2
_INTERRUPTIONS = 3
_RETRY = timedelta(minutes=5)
_TO_START = timedelta(minutes=10)
_TO_FINISH = timedelta(hours=2)
_UNWANTED = (
    "hostname",
    "readinessGates",
    "resourceClaims",
    "resources",
    "schedulingGates",
    "subdomain",
    "topologySpreadConstraints",
)


class _Outcome(msgspec.Struct):
    at: datetime
    failure: str = ""


def key_of(item: client.Object) -> str | None:
    """The value of the staging label, on a Job that has it."""
    found: str | None = item["metadata"].get("labels", {}).get(state.STAGING_LABEL)
    return found if item["kind"] == "Job" else None


def disarmed(template: client.Object, prior: standing.Standing, key: str, claims: dict[str, str]) -> client.Object:
    """A template that no Service selects, that asks for no GPU, and whose servers cannot start."""
    bundle = prior.ruling.release.bundle
    assert bundle is not None
    result = copy.deepcopy(template)
    spec = result["spec"]
    result["metadata"]["labels"] = bundle.serving.get("metadata", {}).get("labels", {}) | {state.STAGING_LABEL: key}
    for field in _UNWANTED:
        spec.pop(field, None)
    spec["affinity"] = {kind: rules for kind, rules in spec.get("affinity", {}).items() if kind == "nodeAffinity"}
    spec |= {"restartPolicy": "Never", "terminationGracePeriodSeconds": 1}
    for container in (*spec.get("initContainers", ()), *spec["containers"]):
        container["imagePullPolicy"] = "Always"
        container.pop("ports", None)
        asked = container.pop("resources", {})
        container["resources"] = {
            side: {name: amount for name, amount in asked.get(side, {}).items() if "/" not in name}
            for side in ("requests", "limits")
        }
    for container in spec["containers"]:
        container["resources"] = {side: {"cpu": "10m", "memory": "16Mi"} for side in ("requests", "limits")}
        security = container.setdefault("securityContext", {})
        if security.get("privileged"):
            # Such a container has no seccomp profile.
            security |= {"runAsNonRoot": True, "runAsUser": 0}
        else:
            security["seccompProfile"] = {"type": "Localhost", "localhostProfile": _NO_PROFILE}
    for volume in spec.get("volumes", ()):
        if "image" in volume:
            volume["image"]["pullPolicy"] = "Always"
    claimed = [{"name": name, "persistentVolumeClaim": {"claimName": claim}} for name, claim in claims.items()]
    spec["volumes"] = [*(each for each in spec.get("volumes", ()) if each["name"] not in claims), *claimed]
    return result


def failure_of(item: client.Object | None, age: timedelta) -> str | None:
    """Why a staging pod has failed; "" if it has done its work, and None if it is too early to say."""
    if item is None:
        return "its pod was refused; see the Job's events" if age >= _TO_START else None
    pod, reported = pods.read(item), item.get("status", {})
    inits, mains = reported.get("initContainerStatuses", []), reported.get("containerStatuses", [])
    if pod.pin_failure:
        return f"its pin check failed: {pod.pin_failure}"
    if pod.pull_failure:
        return f"{pod.pull_failure} cannot be pulled"
    if pod.unschedulable and ("persistentvolumeclaim " in pod.unschedulable or age >= _TO_START):
        return f"its pod cannot be scheduled: {pod.unschedulable}"
    for each in inits:
        if each["name"] != pincheck.CONTAINER and (words := pods.exit_failure(each)):
            return f"{each['name']} failed: {words}"
    if not pod.running:
        return f"its pod ended early: {reported.get('reason', pod.phase)}"
    waiting = [each.get("state", {}).get("waiting", {}) for each in mains]
    complaints = [each.get("message", "") for each in waiting if each.get("reason", "").startswith("CreateContainer")]
    if mains and pod.checked and len(complaints) == len(mains):
        return next((text for text in complaints if _NO_PROFILE not in text and "non-root policy" not in text), "")
    if age >= _TO_START and status.holds(item, "PodReadyToStartContainers") is not True:
        return "its volumes were not mounted in time; see the pod's events"
    return "it did not finish in time" if age >= _TO_FINISH else None


def is_interrupted(job: client.Object, item: client.Object | None) -> bool:
    """Whether its pod was drained, preempted or caught by a node's restart. That says nothing of the rollback."""
    if item is None:
        return bool(job.get("status", {}).get("failed"))
    if "deletionTimestamp" in item["metadata"] or status.holds(item, "DisruptionTarget"):
        return True
    states = [each.get("state", {}) for each in item.get("status", {}).get("initContainerStatuses", ())]
    ended = [each["terminated"] for each in states if "terminated" in each]
    if failed := [each for each in ended if each["exitCode"]]:
        return all(each.get("reason") in ("Unknown", "ContainerStatusUnknown") for each in failed)
    # Once a container has run, the kubelet gives such a pod no second sandbox, and leaves it Pending.
    return bool(ended) and pods.read(item).running and status.holds(item, "PodReadyToStartContainers") is False


async def tend(
    look: visit.Visit, workload: survey.Workload, prior: standing.Standing, template: client.Object
) -> readiness.Readiness:
    """Each finished Job stays, suspended and without its pod, as the note of its outcome until the next has one."""
    release = prior.ruling.release
    key = codec.digest(f"{workload.title} {release.digest}".encode())[7:27]
    look.staging_wanted.add(key)
    everyone = [job for job in look.known.within("Job", look.namespace).values() if key_of(job) and _lives(job)]
    jobs = sorted((job for job in everyone if key_of(job) == key), key=lambda job: job["metadata"]["name"])
    if jobs and _outcome(jobs[-1]) is None:
        jobs[-1] = await _follow(look, key, jobs[-1])
    done = [job for job in jobs if _outcome(job)]
    for job in jobs:
        if job is not jobs[-1] and job not in done[-1:]:
            await look.delete_owner(job)
    last = _outcome(done[-1]) if done else None
    busy = [job for job in everyone if _outcome(job) is None]
    if len(done) == len(jobs) and _is_stale(look, last) and len(busy) < _AT_ONCE:
        try:
            await configs.ensure(look, workload, release.digest)
            await _start(look, workload, key, disarmed(template, prior, key, _claims(workload.item)))
        except client.ApiError as error:
            last = _Outcome(look.at, error.message)
            look.again_in(30)
    if last is None:
        return readiness.Readiness("Verified", Fact(None, Reason.STAGING, f"{release.name} is being staged"))
    if last.failure:
        message = f"{release.name} could not be staged for {workload.title}: {findings.printable(last.failure)}"
        return readiness.Readiness("NotReady", Fact(False, Reason.STAGING_FAILED, message))
    return readiness.Readiness("Staged", Fact(True, Reason.STAGED, f"{release.name} is staged"))


async def collect(look: visit.Visit, staged: Sequence[survey.Workload]) -> None:
    for workload in staged:
        ended = [pod for pod in workload.pods if pod.running and not pod.terminating and look.ended(pod.bundle)]
        # Anyone can put the label on a Job, so it must shield no pod.
        for pod in ended:
            await look.delete_pod(pod)
        if key_of(workload.item) not in look.staging_wanted:
            await look.delete_owner(workload.item)


def _lives(job: client.Object) -> bool:
    return "deletionTimestamp" not in job["metadata"]


def _outcome(job: client.Object) -> _Outcome | None:
    try:
        return msgspec.json.decode(job["metadata"].get("annotations", {}).get(_OUTCOME, ""), type=_Outcome)
    except msgspec.DecodeError:
        return None


def _is_stale(look: visit.Visit, last: _Outcome | None) -> bool:
    if last is None or last.at < look.tools.volumes_lost.get(look.namespace, last.at):
        return True
    interval = look.tools.staging_interval
    return look.is_due(last.at + (min(interval, _RETRY) if last.failure else interval))


def _claims(item: client.Object) -> dict[str, str]:
    """A StatefulSet's own volumes, as its first pod has them."""
    names = [each["metadata"]["name"] for each in item["spec"].get("volumeClaimTemplates", ())]
    first = item["spec"].get("ordinals", {}).get("start", 0)
    return {name: f"{name}-{item['metadata']['name']}-{first}" for name in names}


async def _start(look: visit.Visit, workload: survey.Workload, key: str, template: client.Object) -> None:
    owner = workload.item
    metadata = {
        "name": f"modelseal-staging-{key}-{int(look.at.timestamp())}",
        "namespace": look.namespace,
        "labels": {state.STAGING_LABEL: key},
        # For the garbage collector only: the workload does not control it.
        "ownerReferences": [
            {
                "apiVersion": owner["apiVersion"],
                "kind": workload.kind,
                "name": workload.name,
                "uid": owner["metadata"]["uid"],
            }
        ],
    }
    # The deadline is for an operator that has gone.
    spec = {"backoffLimit": 0, "activeDeadlineSeconds": 2 * int(_TO_FINISH.total_seconds()), "template": template}
    look.known.wrote(await look.known.client.create(resources.JOBS, {"metadata": metadata, "spec": spec}))


async def _follow(look: visit.Visit, key: str, job: client.Object) -> client.Object:
    metadata = job["metadata"]
    started = datetime.fromisoformat(metadata["creationTimestamp"])
    everyone = look.known.within("Pod", look.namespace).values()
    pod = next((item for item in everyone if (restore.controller(item) or {}).get("uid") == metadata["uid"]), None)
    failure = failure_of(pod, look.at - started)
    if is_interrupted(job, pod):
        cut_short = look.tools.interruptions.setdefault((look.namespace, key), set())
        cut_short.add(metadata["uid"])
        if len(cut_short) < _INTERRUPTIONS:
            await look.delete_owner(job)
            return job
        failure = f"its pod was evicted, deleted or lost with its node {_INTERRUPTIONS} times running"
    if failure is None:
        look.is_due(started + _TO_START)
        look.is_due(started + _TO_FINISH)
        return job
    look.tools.interruptions.pop((look.namespace, key), None)
    note = msgspec.json.encode(_Outcome(look.at, failure)).decode()
    patch = {"metadata": {"annotations": {_OUTCOME: note}}, "spec": {"suspend": True}}
    return look.known.wrote(await look.known.client.patch(resources.JOBS, metadata["name"], look.namespace, patch))
