"""A bundle's serving spec: the bound part of a pod template, and what it refers to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from modelseal import errors
from modelseal.api import base
from modelseal.core.binding import podspec

_DIGEST = re.compile(r"@(sha256:[0-9a-f]{64})\Z")
_DOWNWARD = re.compile(r"metadata\.(labels|annotations)\['(.+)'\]")

# Set on each pod by its controller, or bound in its own right.
_PER_POD = frozenset(
    {
        base.BUNDLE_ANNOTATION,
        "apps.kubernetes.io/pod-index",
        "batch.kubernetes.io/job-completion-index",
        "controller-revision-hash",
        "pod-template-hash",
        "statefulset.kubernetes.io/pod-name",
    }
)


def digest_of(image: str) -> str | None:
    match = _DIGEST.search(image)
    return match[1] if match else None


def of(template: Mapping[str, Any], keep: Iterable[str] = ()) -> dict[str, Any]:
    """The serving spec of a template: its free fields gone, and no default spelled out.

    Volumes that no container uses are dropped, but for those to `keep`: the sources of pinned files.
    """
    typed = podspec.convert(template)
    spec, containers = typed.spec, [*typed.spec.initContainers, *typed.spec.containers]
    mounted = {name for container in containers for name in used_volumes(container)}.union(keep)
    spec.volumes = sorted((v for v in spec.volumes if v.name in mounted), key=lambda volume: volume.name)
    for struct in (spec, *containers):
        for name in podspec.fields(type(struct), podspec.Free):
            setattr(struct, name, None)
    metadata: dict[str, dict[str, str]] = {}
    for section, key in downward(spec):
        if value := getattr(typed.metadata, section).get(key):
            metadata.setdefault(section, {})[key] = value
    return {"spec": _sparse(spec)} | ({"metadata": metadata} if metadata else {})


def _sparse(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_sparse(item) for item in value]
    if not isinstance(value, msgspec.Struct):
        return value
    sparse = {}
    for field in msgspec.structs.fields(value):
        default = field.default_factory() if callable(field.default_factory) else field.default
        if (item := getattr(value, field.name)) is not None and item != default:
            sparse[field.name] = _sparse(item)
    return sparse


def images(serving: Mapping[str, Any]) -> list[str]:
    """Of containers and of image volumes. An unreadable spec has none; the Closure gate reports it."""
    try:
        return pod_images(podspec.convert(serving).spec)
    except errors.InputError:
        return []


def pod_images(spec: podspec.PodSpec) -> list[str]:
    volumes = [volume.image.reference for volume in spec.volumes if volume.image]
    return [container.image for container in spec.every_container()] + volumes


def image_digests(serving: Mapping[str, Any]) -> list[str]:
    return [digest for image in images(serving) if (digest := digest_of(image))]


def used_volumes(container: podspec.Container) -> Iterator[str]:
    yield from (mount.name for mount in container.volumeMounts)
    yield from (str(device.get("name")) for device in container.volumeDevices)
    yield from (ref.volumeName for v in container.env if v.valueFrom and (ref := v.valueFrom.fileKeyRef))


def projections(volume: podspec.Volume) -> list[podspec.Volume | podspec.Projection]:
    """The volume, and what it projects: each may hold a configMap, a secret or a downwardAPI."""
    return [volume, *(volume.projected.sources if volume.projected else ())]


def config_maps(spec: podspec.PodSpec) -> Iterator[podspec.KeyRef | podspec.Entries]:
    for container in spec.every_container():
        yield from (ref for v in container.env if v.valueFrom and (ref := v.valueFrom.configMapKeyRef))
        yield from (source.configMapRef for source in container.envFrom if source.configMapRef)
    yield from (p.configMap for volume in spec.volumes for p in projections(volume) if p.configMap)


def field_paths(spec: podspec.PodSpec) -> Iterator[str]:
    """What the pod reads about itself through the downward API."""
    for container in spec.every_container():
        yield from (ref.fieldPath for v in container.env if v.valueFrom and (ref := v.valueFrom.fieldRef))
    for source in (p.downwardAPI for volume in spec.volumes for p in projections(volume) if p.downwardAPI):
        yield from (item.fieldRef.fieldPath for item in source.items if item.fieldRef)


def downward(spec: podspec.PodSpec) -> list[tuple[str, str]]:
    """The bound labels and annotations, as ("labels" or "annotations", key)."""
    matches = (_DOWNWARD.fullmatch(path) for path in field_paths(spec))
    return sorted({(match[1], match[2]) for match in matches if match and match[2] not in _PER_POD})
