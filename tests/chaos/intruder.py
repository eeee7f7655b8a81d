"""Keeps trying to start pods that must not run. Those that get in go on the record like any other."""

import asyncio
import copy
import itertools
import time

from modelseal import errors
from modelseal.kube import client, resources
from tests.chaos import invariants

_PAUSE_SECONDS = 0.5
_TAMPERED_SECONDS = 60


async def run(stage, lanes, chance):
    rogues = {lane.name: await lane.draft(approved=False) for lane in lanes}
    for rogue in rogues.values():
        await stage.apply(rogue.release())
    await asyncio.gather(_knock(stage, lanes, rogues, chance), _tamper(stage, lanes[0], rogues[lanes[0].name]))


async def _knock(stage, lanes, rogues, chance):
    while True:
        lane = chance.choice(lanes)
        kind, template = chance.choice(list(_templates(lane, rogues[lane.name])))
        await _attempt(stage, lane, kind, template)
        await asyncio.sleep(_PAUSE_SECONDS)


def _templates(lane, rogue):
    yield "nameless", {"metadata": {}, "spec": {"containers": [{"name": "stray", "image": rogue.image}]}}
    yield "unapproved", rogue.template()
    yield "mixed-config", _with_volume(lane.serving, rogue, "config")
    template = copy.deepcopy(lane.serving.template())
    template["spec"]["containers"][0]["env"] = rogue.container["env"]
    yield "mixed-env", template
    cutoff = time.time() - invariants.WITHDRAWAL_SECONDS - 1
    if old := [draft for draft in lane.withdrawn if lane.stage.record.withdrawn[draft.name] < cutoff]:
        yield "withdrawn", old[-1].template()


async def _tamper(stage, lane, rogue):
    """A pod that is right in every field, but finds another release's head. Its pin check must hold it."""
    draft = await lane.draft(model="tampered")
    folder = await asyncio.to_thread(lane.site.store, draft, {"head.json": rogue.files["head.json"][1]})
    stage.observer.releases[folder] = rogue.name
    await stage.apply(draft.release(), *draft.config_maps())
    for number in itertools.count():
        name = f"tampered-{number}"
        await stage.apply(_pod(lane, name, draft.template()))
        stage.record.counts["pods given the wrong files"] += 1
        await asyncio.sleep(_TAMPERED_SECONDS)
        await stage.insist(stage.api.delete, resources.PODS, name, lane.namespace)


async def _attempt(stage, lane, kind, template):
    counts = stage.record.counts
    counts["intruders"] += 1
    try:
        body = _pod(lane, f"{kind}-{counts['intruders']}", template)
        stage.observer.note_pod(await stage.api.create(resources.PODS, body))
    except errors.UnavailableError as error:
        denied = isinstance(error, client.ApiError) and error.status == 403 and "denied the request" in error.message
        counts[f"intruders denied: {kind}" if denied else "intruders that met an outage"] += 1


def _with_volume(draft, other, name):
    template = copy.deepcopy(draft.template())
    theirs = next(volume for volume in other.template()["spec"]["volumes"] if volume["name"] == name)
    template["spec"]["volumes"] = [theirs if each["name"] == name else each for each in template["spec"]["volumes"]]
    return template


def _pod(lane, name, template):
    metadata = template["metadata"] | {"name": name, "namespace": lane.namespace, "labels": {"app": "intruder"}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}
