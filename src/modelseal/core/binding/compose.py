"""A whole pod template from a bundle's bound fields and someone else's free ones.

`render`, a rollback to a release that never served, and a ModelEndpoint all build their pods this way.
"""

import copy
from collections.abc import Mapping
from typing import Any

import msgspec

from modelseal.api import base, contract, release
from modelseal.core import closure
from modelseal.core.binding import freedom, pincheck, podspec, serving

_Data = dict[str, Any]
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_HANDLERS = ("exec", "grpc", "httpGet", "tcpSocket")


def config_maps(source: closure.Closure) -> list[release.Config]:
    """Every ConfigMap that the bundle's pods need."""
    assert source.bundle is not None
    own = [item for item in source.spec.config if item.name in source.bundle.config]
    return [*own, pincheck.pin_lists(source.bundle)] if source.bundle.roots else own


def template(
    source: closure.Closure, free: Mapping[str, Any], terms: contract.ContractSpec, checker_image: str
) -> _Data:
    """Whatever `free` says about a bound field is overruled. Containers are paired by name."""
    assert source.bundle is not None
    bound = copy.deepcopy(pincheck.with_check(source.bundle, checker_image))
    result: _Data = podspec.tidy(dict(free))
    metadata, spec = result.setdefault("metadata", {}), result.setdefault("spec", {})
    for section, key in serving.downward(podspec.convert(bound).spec):
        metadata.get(section, {}).pop(key, None)
    for section, entries in bound.get("metadata", {}).items():
        metadata.setdefault(section, {}).update(entries)
    metadata.setdefault("annotations", {})[base.BUNDLE_ANNOTATION] = source.digest

    security, pinned = spec.get("securityContext", {}), pincheck.guarded_volumes(source.bundle)
    _overlay(spec, bound["spec"], (*podspec.POD_FIELDS, "ephemeralContainers"))
    security = _overlay(security, spec.get("securityContext", {}), ("sysctls",))
    _put(spec, "securityContext", security)
    for section in ("initContainers", "containers"):
        _put(spec, section, _containers(bound["spec"].get(section, []), spec.get(section, []), terms, pinned))
    _put(spec, "volumes", _volumes(bound["spec"].get("volumes", []), spec))
    return result


def _put(target: _Data, key: str, value: Any) -> None:
    if value:
        target[key] = value
    else:
        target.pop(key, None)


def _overlay(target: _Data, bound: Mapping[str, Any], keys: tuple[str, ...]) -> _Data:
    for key in keys:
        if key in bound:
            target[key] = bound[key]
        else:
            target.pop(key, None)
    return target


def _containers(
    bound: list[_Data], offered: list[_Data], terms: contract.ContractSpec, pinned: set[str]
) -> list[_Data]:
    names = {container["name"] for container in bound}
    by_name = {container.get("name"): container for container in offered}
    by_name.setdefault(pincheck.CONTAINER, copy.deepcopy(pincheck.FREE_DEFAULTS))
    others = [container for container in offered if container.get("name") not in names]
    sidecars = [c for c in others if freedom.program(terms.sidecars, _typed(c), template=True)]
    return [*(_container(each, by_name.get(each["name"], {}), terms.free, pinned) for each in bound), *sidecars]


def _typed(container: _Data) -> podspec.Container:
    return podspec.convert({"spec": {"containers": [{"name": ""} | container]}}).spec.containers[0]


def _container(bound: _Data, offered: _Data, free: contract.Free, pinned: set[str]) -> _Data:
    typed = _typed(offered)
    result = _overlay({"name": bound["name"], "image": bound["image"]} | offered, bound, podspec.CONTAINER_FIELDS)
    result["image"] = bound["image"]
    for name in _PROBES:
        probe = offered.get(name, {})
        if name in bound:
            probe = _overlay(dict(probe), bound[name], _HANDLERS)
        _put(result, name, probe if name in bound or "exec" not in probe else None)
    security, rights = dict(offered.get("securityContext", {})), bound.get("securityContext", {})
    capabilities = _overlay(dict(security.get("capabilities", {})), rights.get("capabilities", {}), ("add",))
    _put(_overlay(security, rights, ("privileged", "procMount")), "capabilities", capabilities)
    _put(result, "securityContext", security)
    freed_env = [msgspec.to_builtins(v) for v in typed.env if freedom.frees_variable(free, v)]
    unfreed = freedom.bound_mounts(free, [*_typed(bound).volumeMounts, *typed.volumeMounts], pinned)
    freed_mounts = [msgspec.to_builtins(mount) for mount in typed.volumeMounts if mount not in unfreed]
    _put(result, "env", _merged(bound.get("env", []), freed_env, "name"))
    _put(result, "volumeMounts", _merged(bound.get("volumeMounts", []), freed_mounts, "mountPath"))
    return result


def _merged(bound: list[_Data], freed: list[_Data], key: str) -> list[_Data]:
    """The bound entries in their order, with a freed one in place of its namesake."""
    extra = {entry[key]: entry for entry in freed}
    return [*(extra.pop(entry[key], entry) for entry in bound), *extra.values()]


def _volumes(bound: list[_Data], spec: _Data) -> list[_Data]:
    offered = {volume.get("name"): volume for volume in spec.get("volumes", [])}
    volumes = {}
    for volume in bound:
        for kind, free_field in (("emptyDir", "sizeLimit"), ("image", "pullPolicy")):
            if kind in volume:
                _overlay(volume[kind], offered.get(volume["name"], {}).get(kind, {}), (free_field,))
        volumes[volume["name"]] = volume
    for container in (*spec.get("initContainers", []), *spec["containers"]):
        for name in serving.used_volumes(_typed(container)):
            if name not in volumes and name in offered:
                volumes[name] = offered[name]
    return list(volumes.values())
