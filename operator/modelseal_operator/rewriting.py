"""Writing the prior template into a workload that git owns, so that git's next apply leaves nothing of it.

An apply removes only the fields that it believes to be its own. So the restored template is entered in
kubectl's last-applied annotation, and its fields are handed to the manager that owned the bundle annotation.
Client-side Helm heeds neither, so its workloads get a note, and are cleared after it.
"""

import copy
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from modelseal.api import base
from modelseal.core import kserve, leftovers, restore, workloads
from modelseal.kube import client
from modelseal_operator import state

Object = client.Object
Chooser = Callable[[int, Object], Object | None]
"""From a template's index and its present content, the one to put in its place, if any."""

# The API server credits a write to its own manager, whose name therefore carries the heir through a crash.
_FOR = f"{client.FIELD_MANAGER}-for:"
_MANAGER_CHARS = 128


def restored(live: Object, paths: workloads.Paths, choose: Chooser) -> Object:
    """The workload with its templates replaced, and nothing left that would hold the change back."""
    result = copy.deepcopy(live)
    annotations = result["metadata"].get("annotations", {})
    applied = _parsed(annotations.get(state.LAST_APPLIED))
    selector = result["spec"].get("selector") or {}
    labels = selector if result["kind"] == "ReplicationController" else selector.get("matchLabels", {})
    present = list(workloads.templates(live, paths))
    for index, current in enumerate(present):
        if (template := choose(index, copy.deepcopy(current))) is None:
            continue
        # The selector cannot change, and the template may have served an earlier workload of this name.
        template.setdefault("metadata", {}).setdefault("labels", {}).update(labels if len(present) == 1 else {})
        for target in (result, applied):
            if isinstance(target, dict):
                workloads.put(target, index, template, paths)
    if applied is not None:
        annotations[state.LAST_APPLIED] = json.dumps(applied, separators=(",", ":"), sort_keys=True) + "\n"
    if workloads.group_kind(live) == ("apps", "Deployment"):
        result["spec"].pop("paused", None)
    strategy = result["spec"].get("updateStrategy", {})
    if workloads.group_kind(live) == ("apps", "StatefulSet") and strategy.get("type") == "RollingUpdate":
        # Below a partition, or with none, a deleted pod would be made again from the withdrawn revision.
        strategy.setdefault("rollingUpdate", {})["partition"] = 0
    return result


def manager_for(live: Object, paths: workloads.Paths) -> str:
    """The name to write under. It names the heir: whoever set the bundle, an applier before an updater."""
    inner = ("annotations",) if workloads.group_kind(live) == kserve.KIND else ("metadata", "annotations")
    places = [(*path, *inner, base.BUNDLE_ANNOTATION) for path in paths[workloads.group_kind(live)]]
    owners = [
        entry
        for entry in live["metadata"].get("managedFields", ())
        if any(workloads.at(entry.get("fieldsV1"), [f"f:{step}" for step in place]) is not None for place in places)
    ]
    heir = max(owners, key=lambda entry: (entry["operation"] == "Apply", entry.get("time", "")), default=None)
    if heir is None:
        return client.FIELD_MANAGER
    name: str = heir["manager"]
    return name if name.startswith(_FOR) else f"{_FOR}{heir['operation']}:{name}"[:_MANAGER_CHARS]


def owes(item: Object) -> bool:
    """Whether fields of a rollback have yet to be handed over."""
    return any(entry.get("manager", "").startswith(_FOR) for entry in item["metadata"].get("managedFields", ()))


def handed_over(entries: Sequence[Object]) -> list[Object]:
    result = [copy.deepcopy(entry) for entry in entries if not entry["manager"].startswith(_FOR)]
    for ours in (entry for entry in entries if entry["manager"].startswith(_FOR)):
        operation, _, name = ours["manager"].removeprefix(_FOR).partition(":")
        same = (e for e in result if (e["manager"], e["operation"], e.get("subresource")) == (name, operation, None))
        if heir := next(same, None):
            heir["fieldsV1"] = _union(heir["fieldsV1"], ours["fieldsV1"])
        else:
            result.append(ours | {"manager": name, "operation": operation})
    return result


async def rewrite(known: state.State, workload: Object, bundle: str, choose: Chooser) -> Object | None:
    """One write, which fails if the workload changes meanwhile. None if there was nothing to change."""
    resource, metadata = known.resource(workload), workload["metadata"]
    live = await known.client.get(resource, metadata["name"], metadata["namespace"])
    if live is None or restore.unwritable(live):
        return None
    wanted = restored(live, known.paths, choose)
    if list(workloads.templates(wanted, known.paths)) == list(workloads.templates(live, known.paths)):
        return None
    annotations, manager = wanted["metadata"].get("annotations", {}), manager_for(live, known.paths)
    if "meta.helm.sh/release-name" in annotations and not manager.startswith(f"{_FOR}Apply:"):
        annotations[leftovers.NOTE] = bundle
    return await _patch(known, live, {"/spec": wanted["spec"], "/metadata/annotations": annotations}, manager)


async def clear(known: state.State, workload: Object, templates: Sequence[Object]) -> None:
    """Write what `leftovers.cleared` gave, and take the note off."""
    wanted = copy.deepcopy(workload)
    for index, template in enumerate(templates):
        workloads.put(wanted, index, template, known.paths)
    note = {"op": "remove", "path": "/metadata/annotations/" + leftovers.NOTE.replace("/", "~1")}
    await _patch(known, workload, {"/spec": wanted["spec"]}, client.FIELD_MANAGER, note)


async def hand_over(known: state.State, workload: Object) -> None:
    place = (known.resource(workload), workload["metadata"]["name"], workload["metadata"]["namespace"])
    while (live := await known.client.get(*place)) and owes(live):
        try:
            await _patch(known, live, {"/metadata/managedFields": handed_over(live["metadata"]["managedFields"])})
        except client.ApiError as error:
            # Its controller is busy writing its status.
            if error.status == 409:
                continue
            raise
        return


async def _patch(
    known: state.State, live: Object, values: Mapping[str, Any], manager: str = client.FIELD_MANAGER, *more: Object
) -> Object:
    metadata = live["metadata"]
    values = {"/metadata/resourceVersion": metadata["resourceVersion"], **values}
    patch = [{"op": "add", "path": path, "value": value} for path, value in values.items()]
    place = (known.resource(live), metadata["name"], metadata["namespace"])
    return known.wrote(await known.client.patch(*place, [*patch, *more], manager=manager))


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text) if text else None
    except ValueError:
        return None


def _union(one: Object, other: Object) -> Object:
    """Of two field sets. An empty node is a member; a node with children is one only if it has "."."""
    merged = one | other
    for key in one.keys() & other.keys():
        merged[key] = _union(one[key], other[key])
        if merged[key] and not (one[key] and other[key]):
            merged[key]["."] = {}
    return merged
