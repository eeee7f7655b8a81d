"""A bundle's ConfigMaps: put back when pods need them, and collected when no release does."""

from modelseal.core import reasons, workloads
from modelseal.core.binding import compose, config
from modelseal.kube import client, resources
from modelseal_operator import state, survey, visit, work

# Helm refuses to take over an object without these, which would block the commit of the restored release.
_HELM_LABEL = "app.kubernetes.io/managed-by"
_HELM_ANNOTATIONS = ("meta.helm.sh/release-name", "meta.helm.sh/release-namespace")


async def ensure(look: visit.Visit, workload: survey.Workload, bundle: str) -> None:
    found, known, owner = look.standing(bundle), look.known, workload.item["metadata"]
    if not found or not found.ruling.release.bundle:
        return
    for item in compose.config_maps(found.ruling.release):
        if known.get("ConfigMap", look.namespace, item.name):
            continue
        if present := await known.client.get(resources.CONFIG_MAPS, item.name, look.namespace):
            if not config.check(present) or not look.enforcing:
                continue
            await known.client.delete(resources.CONFIG_MAPS, item.name, look.namespace, uid=present["metadata"]["uid"])
        body = config.manifest(item, look.namespace)
        body["metadata"]["labels"] = {state.CONFIG_LABEL: "true"}
        if helm := {key: text for key, text in owner.get("annotations", {}).items() if key in _HELM_ANNOTATIONS}:
            body["metadata"]["labels"][_HELM_LABEL] = "Helm"
            body["metadata"]["annotations"] = helm
        try:
            known.wrote(await known.client.create(resources.CONFIG_MAPS, body))
        except client.ApiError as error:
            if error.status != 409:
                raise
        look.tools.recorder.emit(workload.item, reasons.Reason.CONFIG_RESTORED, f"Created ConfigMap {item.name}")


async def collect(look: visit.Visit) -> None:
    """Delete those that we made, that nobody has taken over, and that no release here lists."""
    known, namespace = look.known, look.namespace
    ours = {
        name: item
        for name, item in known.within("ConfigMap", namespace).items()
        if all(entry["manager"] == client.FIELD_MANAGER for entry in item["metadata"].get("managedFields", ()))
    }
    if not ours:
        return
    staged = (t for job in known.within("Job", namespace).values() for t in workloads.templates(job))
    bundles = {*look.uses, *known.world.kept.get(namespace, ()), *map(workloads.bundle_of, staged)} - {""}
    async for bundle in work.in_turns(bundles):
        found = look.standing(bundle)
        if not found or not found.ruling.release.bundle:
            # Its pods may mount any of them.
            return
        for item in compose.config_maps(found.ruling.release):
            ours.pop(item.name, None)
    listed = {item.name for spec in known.world.releases.get(namespace, {}).values() for item in spec.config}
    for name in ours.keys() - listed:
        await known.delete(ours[name])
