"""The Service and Deployments of a ModelEndpoint. Any edit to their specs is undone."""

import copy

from modelseal.api import base, endpoint
from modelseal.core import codec, reasons, restore, standing, workloads
from modelseal.core.binding import pincheck
from modelseal.kube import client, resources
from modelseal_operator import state, survey, visit

Object = client.Object

BUNDLE_LABEL = f"{base.GROUP}/serves"


class NameTakenError(client.ApiError):
    def __init__(self, kind: str, name: str) -> None:
        message = f"{kind} {name} belongs to something else. Delete it, or give the endpoint another name."
        super().__init__(409, message, reasons.Reason.NAME_TAKEN)


def labels(name: str, bundle: str | None) -> dict[str, str]:
    return {state.ENDPOINT_LABEL: name, BUNDLE_LABEL: bundle[7:47] if bundle else "nothing"}


def deployment_name(name: str, bundle: str) -> str:
    return f"{name[:36].rstrip('-')}-{codec.digest(f'{name} {bundle}'.encode())[7:17]}"


def service(owner: Object, spec: endpoint.EndpointSpec, bundle: str | None) -> Object:
    name = owner["metadata"]["name"]
    ports = [port.manifest() | {"targetPort": port.target_port or port.port} for port in spec.ports]
    return {"metadata": _metadata(owner, name), "spec": {"selector": labels(name, bundle), "ports": ports}}


def deployment(owner: Object, spec: endpoint.EndpointSpec, template: Object) -> Object:
    name, bundle = owner["metadata"]["name"], workloads.bundle_of(template)
    body = {"replicas": spec.replicas, "selector": {"matchLabels": labels(name, bundle)}, "template": template}
    return {"metadata": _metadata(owner, deployment_name(name, bundle)), "spec": body | {"revisionHistoryLimit": 0}}


def template(
    look: visit.Visit, workload: survey.Workload, spec: endpoint.EndpointSpec, found: standing.Standing, desired: bool
) -> Object:
    """Git's free fields are for the release that git names. Any other keeps those that it served with."""
    bundle = found.ruling.release.digest
    if desired:
        live = look.known.get("Deployment", look.namespace, deployment_name(workload.name, bundle))
        inits = live["spec"]["template"]["spec"].get("initContainers", ()) if live else ()
        checker = next((each["image"] for each in inits if each["name"] == pincheck.CONTAINER), "")
        result = restore.composed(look.judge, look.namespace, found, spec.template, checker)
    else:
        result = restore.template(look.judge, look.namespace, found, workload.title, spec.template, look.at)
    result["metadata"].setdefault("labels", {}).update(labels(workload.name, bundle))
    containers = result["spec"]["containers"]
    if not any("readinessProbe" in container for container in containers):
        # Otherwise a pod is ready before its model has loaded, and traffic would move too soon.
        port = spec.ports[0].target_port or spec.ports[0].port
        containers[0]["readinessProbe"] = {"tcpSocket": {"port": port}, "periodSeconds": 2}
    return result


async def write(look: visit.Visit, resource: resources.Resource, wanted: Object) -> Object:
    """One write, or none if the child is as the last write left it."""
    known, memory, name = look.known, look.tools.children, wanted["metadata"]["name"]
    live = known.get(resource.kind, look.namespace, name) or await known.client.get(resource, name, look.namespace)
    if live is None:
        written = await known.client.create(resource, wanted)
    elif not _is_ours(live, wanted):
        raise NameTakenError(resource.kind, name)
    else:
        # Others' labels and annotations are left alone: controllers and load balancers keep notes there.
        kept = {key: live["metadata"][key] for key in ("annotations", "finalizers", "uid") if key in live["metadata"]}
        ours = wanted["metadata"]
        metadata = ours | kept | {"labels": live["metadata"].get("labels", {}) | ours["labels"]}
        intact = all(live["metadata"].get(key) == metadata[key] for key in ("labels", "ownerReferences"))
        if "deletionTimestamp" in live["metadata"] or (intact and memory.get(kept["uid"]) == (wanted, live["spec"])):
            return live
        written = await known.client.replace(resource, {"metadata": metadata, "spec": wanted["spec"]})
    memory[written["metadata"]["uid"]] = (copy.deepcopy(wanted), written["spec"])
    return known.wrote(written)


def _is_ours(live: Object, wanted: Object) -> bool:
    """By owner, or else by label: a restore from backup gives the endpoint a new uid."""
    owner, name = restore.controller(live), wanted["metadata"]["labels"][state.ENDPOINT_LABEL]
    if owner:
        return (owner["kind"], owner["name"]) == ("ModelEndpoint", name)
    return bool(live["metadata"].get("labels", {}).get(state.ENDPOINT_LABEL) == name)


def _metadata(owner: Object, name: str) -> Object:
    metadata = owner["metadata"]
    reference = {"apiVersion": base.API_VERSION, "kind": "ModelEndpoint", "controller": True}
    return {
        "name": name,
        "namespace": metadata["namespace"],
        "labels": {state.ENDPOINT_LABEL: metadata["name"]},
        "ownerReferences": [reference | {"name": metadata["name"], "uid": metadata["uid"]}],
    }
