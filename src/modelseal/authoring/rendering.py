"""A workspace as manifests. The same workspace always gives the same bytes."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from modelseal import errors, limits
from modelseal.api import base, contract, release, validation
from modelseal.api import endpoint as endpoints
from modelseal.authoring import policy, workspace
from modelseal.core import closure, codec, records, workloads
from modelseal.core.binding import compose, config, podspec

Manifest = dict[str, Any]

_ENVELOPE_BYTES = 2 * limits.KIB


def releases(closures: Sequence[closure.Closure], namespace: str) -> list[Manifest]:
    """The ModelReleases, after the LineagePacks that the large ones need."""
    packs: dict[str, Manifest] = {}
    written = []
    for each in closures:
        spec = each.spec
        if _size(spec.manifest()) > limits.APPLIED_OBJECT_BYTES:
            spec, needed = _split(each, namespace)
            packs |= needed
        written.append(policy.manifest(each.name, spec, namespace))
    return [*(packs[name] for name in sorted(packs)), *written]


def _split(source: closure.Closure, namespace: str) -> tuple[release.ReleaseSpec, dict[str, Manifest]]:
    """What is the release's own stays out of the packs of its ancestors, so that the next release shares them."""
    own = _own(source)
    texts = {records.digest(text): text for text in source.spec.records}
    ancestors = [texts[digest] for digest in sorted(texts.keys() - own)]
    recent = [texts[digest] for digest in sorted(texts.keys() & own)]
    packs = {pack["metadata"]["name"]: pack for pack in (_pack(part, namespace) for part in _parts(ancestors))}
    spec = source.spec.model_copy(update={"records": recent, "packs": sorted(packs)})
    if _size(spec.manifest()) > limits.APPLIED_OBJECT_BYTES:
        packs |= {pack["metadata"]["name"]: pack for pack in (_pack(part, namespace) for part in _parts(recent))}
        spec = spec.model_copy(update={"records": [], "packs": sorted(packs)})
    return spec, packs


def _own(source: closure.Closure) -> set[str]:
    """The bundle, its components, and the transformations that made them."""
    graph, own = source.lineage, {source.digest, *source.components.values()}
    edges = [edge for digest in own if digest in graph.records for edge in graph.records[digest].edges]
    return own | {edge.to for edge in edges if edge.type == "produced-by"}


def _parts(texts: list[str]) -> Iterator[list[str]]:
    """Cut records that are sorted by digest wherever a bit of the digest changes, until each part fits.

    A cut then depends on no record's position, so adding one record changes one pack and leaves the rest.
    """
    waiting = [([(int(records.digest(text)[7:], 16), _size(text) + 1, text) for text in texts], 255)]
    while waiting:
        entries, bit = waiting.pop()
        if len(entries) > 1 and sum(size for _, size, _ in entries) > limits.APPLIED_OBJECT_BYTES - _ENVELOPE_BYTES:
            waiting += [([entry for entry in entries if entry[0] >> bit & 1 == side], bit - 1) for side in (1, 0)]
        elif entries:
            yield [text for _, _, text in entries]


def _pack(texts: list[str], namespace: str) -> Manifest:
    name = "lineage-" + codec.digest(msgspec.json.encode(texts))[7:47]
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": base.API_VERSION, "kind": "LineagePack", "metadata": metadata, "spec": {"records": texts}}


def _size(value: Any) -> int:
    """As kubectl writes it, which spells <, > and & in six bytes."""
    data = msgspec.json.encode(value)
    return len(data) + 5 * sum(map(data.count, b"<>&"))


def oversized(manifests: Sequence[Manifest]) -> list[str]:
    """The objects that only a server-side apply takes."""
    large = (manifest for manifest in manifests if _size(manifest) > limits.APPLIED_OBJECT_BYTES)
    return [f"{manifest['kind']} {manifest['metadata']['name']}" for manifest in large]


def workload(
    source: closure.Closure, index: workspace.Index, namespace: str, terms: contract.ContractSpec, checker_image: str
) -> list[Manifest]:
    """The config, the objects that came with the workload, and last the pinned workload."""
    manifest = _placed(index.workload, namespace, force=True)
    template = next(workloads.templates(manifest))
    template.update(compose.template(source, template, terms, checker_image))
    frozen = [config.manifest(item, namespace) for item in compose.config_maps(source)]
    return [*frozen, *(_companion(other, index, namespace) for other in index.others), manifest]


def _companion(manifest: Manifest, index: workspace.Index, namespace: str) -> Manifest:
    """It moves with the workload, unless it names a namespace of its own."""
    together = manifest["metadata"].get("namespace") == index.workload["metadata"].get("namespace")
    return _placed(manifest, namespace, force=together)


def _placed(manifest: Manifest, namespace: str, force: bool) -> Manifest:
    placed = copy.deepcopy(manifest)
    if force or not placed["metadata"].get("namespace"):
        placed["metadata"]["namespace"] = namespace
    return placed


def endpoint(source: closure.Closure, index: workspace.Index, namespace: str, hot: bool) -> list[Manifest]:
    """A ModelEndpoint in place of the Deployment, its Service and its config."""
    kind, name = index.workload["kind"], index.workload["metadata"]["name"]
    if kind != "Deployment":
        raise errors.InputError(f"a ModelEndpoint runs Deployments, and {name} is a {kind}. Leave out --endpoint.")
    template = next(workloads.templates(index.workload))
    service = _service(index.others, template)
    spec = {"release": source.name, "ports": _ports(service, template), "template": _free_fields(template)}
    spec |= {"replicas": index.workload["spec"]["replicas"]} if "replicas" in index.workload["spec"] else {}
    spec |= {"rollbackReadiness": "Hot"} if hot else {}
    validation.validate(endpoints.EndpointSpec, spec, f"the ModelEndpoint for {name}", at="spec")

    # Clients know the Service's name, and the endpoint's own Service is named after the endpoint.
    identity = {"apiVersion": base.API_VERSION, "kind": "ModelEndpoint"}
    metadata = {"name": service["metadata"]["name"] if service else name, "namespace": namespace}
    others = [_companion(other, index, namespace) for other in index.others if other is not service]
    for other in others:
        scaled = (other.get("spec") or {}).get("scaleTargetRef") or {}
        if (scaled.get("kind"), scaled.get("name")) == (kind, name):
            scaled.update(identity, name=metadata["name"])
    return [*others, identity | {"metadata": metadata, "spec": spec}]


def _service(others: Sequence[Manifest], template: Manifest) -> Manifest | None:
    labels = template.get("metadata", {}).get("labels", {}).items()
    services = [other for other in others if workloads.group_kind(other) == ("", "Service")]
    selecting = [s for s in services if (wanted := (s.get("spec") or {}).get("selector")) and wanted.items() <= labels]
    if len(selecting) > 1 or any(service["spec"].get("type", "ClusterIP") != "ClusterIP" for service in selecting):
        raise errors.InputError(
            f"Service {selecting[-1]['metadata']['name']}: a ModelEndpoint has one ClusterIP Service, and any other "
            "would reach its standby pods. Remove it, and expose the endpoint through an Ingress or a Gateway."
        )
    return selecting[0] if selecting else None


def _ports(service: Manifest | None, template: Manifest) -> list[Manifest]:
    declared = [port for container in template["spec"]["containers"] for port in container.get("ports", [])]
    numbers = {port.get("name"): port.get("containerPort") for port in declared}
    wanted = [port | {"port": port.get("containerPort")} for port in declared]
    wanted = (service["spec"].get("ports") or []) if service else wanted
    if not wanted:
        raise errors.InputError("a ModelEndpoint needs a port. Give the container one, or add a Service.")
    ports = []
    for port in wanted:
        target = port.get("targetPort", port.get("port"))
        name = port.get("name") or f"port-{port.get('port')}"
        ports.append({"name": name, "port": port.get("port"), "targetPort": numbers.get(target, target)})
    return ports


def _free_fields(template: Manifest) -> Manifest:
    """So that git shows what can be changed without a new release, and nothing that the bundle overrules."""
    partly_free = ("livenessProbe", "readinessProbe", "securityContext", "startupProbe")
    bound = {*podspec.POD_FIELDS, *podspec.CONTAINER_FIELDS, "env", "image", "volumeMounts", "volumes"}

    def free(fields: Manifest) -> Manifest:
        return {key: value for key, value in fields.items() if key not in bound or key in partly_free}

    spec = free(template["spec"])
    spec |= {section: list(map(free, spec[section])) for section in ("initContainers", "containers") if section in spec}
    volumes = template["spec"].get("volumes", [])
    tuned = [v for v in volumes if "sizeLimit" in v.get("emptyDir", {}) or "pullPolicy" in v.get("image", {})]
    return template | {"spec": spec | ({"volumes": tuned} if tuned else {})}
