"""Looking after workloads whose release is in good standing."""

from datetime import timedelta

from modelseal.core import leftovers, reasons, records, workloads
from modelseal.kube import client
from modelseal_operator import configs, pods, rewriting, status, survey, visit

Reason = reasons.Reason

_PATIENCE = timedelta(seconds=10)
# A container that keeps crashing is replaced no faster than this.
_SHORTEST_LIFE = timedelta(seconds=30)
_REFUSALS = ("ReplicaSetCreateError", "FailedCreate")


async def tend(look: visit.Visit, workload: survey.Workload) -> None:
    living = [pod for pod in workload.pods if pod.bundle and pod.running and not pod.terminating]
    for pod in living:
        _report(look, workload, pod)
    if not look.enforcing:
        return
    stuck = {pod.bundle for pod in living if not pod.ready and look.is_due(pod.created + _PATIENCE)}
    for bundle in stuck:
        if (found := look.standing(bundle)) and found.admitted and found.kept:
            await configs.ensure(look, workload, bundle)
    await _replace(look, workload, [pod for pod in living if pod.controlled and look.admitted(pod.bundle)])
    if templates := leftovers.cleared(look.judge, look.namespace, workload.item, look.known.paths, look.at):
        await rewriting.clear(look.known, workload.item, templates)
        if templates != workload.templates:
            look.tools.recorder.emit(workload.item, Reason.NUDGED, "Removed what Helm had kept of the restored release")
        return
    for item in (workload.item, *workload.members):
        await _nudge(look, item)


def _report(look: visit.Visit, workload: survey.Workload, pod: pods.Pod) -> None:
    report = look.report(pod.bundle)
    if pod.pin_failure or pod.probed.passed is False:
        reason = Reason.PIN_CHECK_FAILED if pod.pin_failure else Reason.DRIFTED
        look.tools.recorder.emit(workload.item, reason, pod.trouble, warning=True)
        report.pods = status.Fact(False, reason, pod.trouble)
    elif pod.good and report.pods is None:
        report.pods = status.Fact(True, Reason.SERVING, Reason.SERVING.meaning)


def mounts_directly(bundle: records.Bundle) -> bool:
    """Whether the server reads files that can change after their check. A container restart runs no check."""
    volumes = {volume["name"]: volume for volume in bundle.serving["spec"].get("volumes", ())}
    return any(volumes.get(name, {}).keys().isdisjoint({"emptyDir", "image"}) for name in bundle.roots)


async def _replace(look: visit.Visit, workload: survey.Workload, living: survey.Pods) -> None:
    pace, key = look.tools.replacements, workload.item["metadata"]["uid"]
    for pod in living:
        found = look.standing(pod.bundle)
        bundle = found.ruling.release.bundle if found else None
        if pod.probed.passed is False and look.may(pace, key):
            pace.use(key)
            why = "it answered a probe wrongly"
        elif pod.restarts and bundle and mounts_directly(bundle) and look.is_due(pod.created + _SHORTEST_LIFE):
            why = "it restarted, and read its files with no pin check"
        else:
            continue
        await look.delete_pod(pod)
        look.tools.recorder.emit(workload.item, Reason.POD_REPLACED, f"Deleted pod {pod.name}: {why}", warning=True)


async def _nudge(look: visit.Visit, item: client.Object) -> None:
    """A refused controller backs off for minutes, or gives up. Clearing its complaint wakes it, and leaves no trace."""
    if workloads.group_kind(item) not in (("apps", "Deployment"), ("apps", "ReplicaSet")):
        return
    conditions, metadata = item.get("status", {}).get("conditions", []), item["metadata"]
    own = _REFUSALS[item["kind"] == "ReplicaSet"]
    rest = [each for each in conditions if each.get("reason") != own or "modelseal" not in each.get("message", "")]
    template = item["spec"]["template"]
    if rest == conditions or not look.admitted(workloads.bundle_of(template)):
        return
    if not look.judge.admit_manifest(look.namespace, template, look.at, template=True).admitted:
        return
    if look.may(look.tools.nudges, metadata["uid"]):
        look.tools.nudges.use(metadata["uid"])
        patch = {"metadata": {"resourceVersion": metadata["resourceVersion"]}, "status": {"conditions": rest}}
        place = (look.known.resource(item), metadata["name"], look.namespace)
        look.known.wrote(await look.known.client.patch(*place, patch, subresource="status"))
        look.tools.recorder.emit(item, Reason.NUDGED, "Its release now verifies, so its controller may try again")
