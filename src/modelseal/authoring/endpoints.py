"""A workload and its Service, said as a ModelEndpoint."""

from collections.abc import Sequence
from typing import Any

import msgspec

from modelseal import errors
from modelseal.api import base, endpoint, validation
from modelseal.authoring import rendering, workspace
from modelseal.core import workloads
from modelseal.core.binding import podspec

Manifest = rendering.Manifest


class _ContainerPort(msgspec.Struct, rename="camel"):
    container_port: int
    name: str = ""


class _ServicePort(msgspec.Struct, rename="camel"):
    port: int
    name: str = ""
    target_port: int | str = 0


class _ServiceSpec(msgspec.Struct):
    selector: dict[str, str] = {}
    ports: list[_ServicePort] = []
    type: str = "ClusterIP"


def manifests(index: workspace.Index, namespace: str, hot: bool) -> list[Manifest]:
    """A ModelEndpoint in place of the Deployment, its Service and its config."""
    kind, name = index.workload["kind"], index.workload["metadata"]["name"]
    if kind != "Deployment":
        raise errors.InputError(f"a ModelEndpoint runs Deployments, and {name} is a {kind}. Leave out --endpoint.")
    template = next(workloads.templates(index.workload))
    service = _service(index.others, template)
    spec = {"release": index.name, "ports": _ports(service, template), "template": _free_fields(template)}
    spec |= {"replicas": index.workload["spec"]["replicas"]} if "replicas" in index.workload["spec"] else {}
    spec |= {"rollbackReadiness": "Hot"} if hot else {}
    validation.validate(endpoint.EndpointSpec, spec, f"the ModelEndpoint for {name}", at="spec")

    # Clients know the Service's name, and the endpoint's own Service is named after the endpoint.
    identity = {"apiVersion": base.API_VERSION, "kind": "ModelEndpoint"}
    metadata = {"name": (service or index.workload)["metadata"]["name"], "namespace": namespace}
    others = [rendering.companion(other, index, namespace) for other in index.others if other is not service]
    for other in others:
        match other:
            case {"spec": {"scaleTargetRef": {"kind": "Deployment", "name": scaled}}} if scaled == name:
                other["spec"]["scaleTargetRef"] = identity | {"name": metadata["name"]}
    return [*others, identity | {"metadata": metadata, "spec": spec}]


def _read[T](value: Any, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(podspec.tidy(value), kind)
    except msgspec.ValidationError as error:
        raise errors.InputError(f"{where}: {error}. Correct the workload's file, and build again.") from error


def _spec(service: Manifest) -> _ServiceSpec:
    return _read(service.get("spec"), _ServiceSpec, f"Service {service['metadata']['name']}: spec")


def _service(others: Sequence[Manifest], template: Manifest) -> Manifest | None:
    labels = template.get("metadata", {}).get("labels", {}).items()
    services = [other for other in others if workloads.group_kind(other) == ("", "Service")]
    selecting = [service for service in services if (wanted := _spec(service).selector) and wanted.items() <= labels]
    if len(selecting) > 1 or any(_spec(service).type != "ClusterIP" for service in selecting):
        raise errors.InputError(
            f"Service {selecting[-1]['metadata']['name']}: a ModelEndpoint has one ClusterIP Service, and any other "
            "would reach its standby pods. Remove it, and expose the endpoint through an Ingress or a Gateway."
        )
    return selecting[0] if selecting else None


def _ports(service: Manifest | None, template: Manifest) -> list[Manifest]:
    declared: list[_ContainerPort] = []
    for container in template["spec"]["containers"]:
        declared += _read(container.get("ports", []), list[_ContainerPort], f"containers[{container['name']}].ports")
    numbers: dict[int | str, int] = {port.name: port.container_port for port in declared if port.name}
    wanted = _spec(service).ports if service else [_ServicePort(port.container_port, port.name) for port in declared]
    if not wanted:
        raise errors.InputError("a ModelEndpoint needs a port. Give the container one, or add a Service.")
    return [
        {
            "name": port.name or f"port-{port.port}",
            "port": port.port,
            "targetPort": numbers.get(port.target_port, port.target_port or port.port),
        }
        for port in wanted
    ]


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
