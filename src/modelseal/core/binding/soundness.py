"""Whether a serving spec pins all that it reads. A pod that equals an unsound spec would prove nothing."""

from collections.abc import Iterator

from modelseal import errors
from modelseal.api import contract
from modelseal.core import codes, findings, records
from modelseal.core.binding import freedom, pincheck, podspec, serving

Code = codes.Code
Finding = findings.Finding

_REFUSED_VOLUMES = podspec.fields(podspec.Volume, podspec.Refused)


def check(bundle: records.Bundle, terms: contract.ContractSpec) -> Iterator[Finding]:
    try:
        spec = podspec.convert(bundle.serving).spec
    except errors.InputError as error:
        yield Finding(Code.SERVING_UNBINDABLE, "serving", f"the serving spec is unreadable: {error}")
        return
    yield from _shape(spec)
    for reference in serving.config_maps(spec):
        if reference.name not in bundle.config or reference.optional:
            message = f"ConfigMap {reference.name} could change or vanish under the same bundle"
            yield Finding(Code.CONFIG_NOT_PINNED, reference.name, message)
    yield from _secrets(spec, bundle, terms.free)
    for name in bundle.roots:
        for problem in _exposures(spec, bundle, name, terms):
            yield Finding(Code.FILES_UNPROTECTED, name, f"the pinned volume {name} {problem}")


def _shape(spec: podspec.PodSpec) -> Iterator[Finding]:
    names = [container.name for container in spec.every_container()]
    problems = [
        f"volume {volume.name} is of the type {kind}, which cannot be bound"
        for volume in spec.volumes
        for kind in _REFUSED_VOLUMES
        if getattr(volume, kind) is not None
    ]
    problems += [
        f"the pod reads all of {path}, which are free; name the keys that it needs"
        for path in serving.field_paths(spec)
        if path in ("metadata.labels", "metadata.annotations")
    ]
    if not spec.containers or spec.ephemeralContainers or len(set(names)) < len(names):
        problems.append("it needs containers with distinct names, none of them ephemeral")
    if pincheck.CONTAINER in names or any(volume.name == pincheck.VOLUME for volume in spec.volumes):
        problems.append(f"the names {pincheck.CONTAINER} and {pincheck.VOLUME} are the pin check's")
    return (Finding(Code.SERVING_UNBINDABLE, "serving", problem) for problem in problems)


def _secrets(spec: podspec.PodSpec, bundle: records.Bundle, free: contract.Free) -> Iterator[Finding]:
    """A Secret can be edited at any time, so only the contract can let one in."""
    secret = {v.name for v in spec.volumes if any(p.secret for p in serving.projections(v))}
    for container in spec.every_container():
        reads = [
            variable.name
            for variable in container.env
            if variable.valueFrom and variable.valueFrom.secretKeyRef and not freedom.frees_variable(free, variable)
        ]
        reads += [f"envFrom {source.secretRef.name}" for source in container.envFrom if source.secretRef]
        mounts = freedom.bound_mounts(free, container.volumeMounts, pincheck.guarded_volumes(bundle))
        reads += [mount.mountPath for mount in mounts if mount.name in secret]
        for name in reads:
            yield Finding(Code.SECRET_NOT_FREED, name, f"container {container.name} reads a Secret as {name}")


def _exposures(spec: podspec.PodSpec, bundle: records.Bundle, name: str, terms: contract.ContractSpec) -> Iterator[str]:
    """The ways in which the server could read other bytes than the check saw."""
    volumes = {volume.name: volume for volume in spec.volumes}
    volume, root = volumes.get(name), bundle.roots[name]
    if volume is None or (root.source and root.source not in volumes):
        yield "is not among the pod's volumes"
        return
    if root.source and not volume.emptyDir:
        yield "must be an emptyDir, to take the copy"
    elif not (volume.emptyDir or volume.image or terms.allow_direct_mount):
        yield "is shared, and the contract does not set allowDirectMount"
    checked = "" if root.source else root.sub_path
    running = [*(c for c in spec.initContainers if c.restartPolicy == "Always"), *spec.containers]
    mounts = [(c, mount) for c in running for mount in c.volumeMounts if mount.name == name]
    if not mounts:
        yield "is mounted by no container"
    for container, mount in mounts:
        if not mount.readOnly and not volume.image:
            yield f"is writable in container {container.name}"
        if mount.subPathExpr or not freedom.within(mount.subPath, checked):
            yield f"is mounted in container {container.name} beyond the folder that is checked"
    for container in running:
        folders = tuple(freedom.prefix(mount.mountPath) for mount in container.volumeMounts if mount.name == name)
        for other in container.volumeMounts if folders else ():
            unpinned = other.name not in bundle.roots and not _is_pinned(volumes.get(other.name))
            if unpinned and freedom.prefix(other.mountPath).startswith(folders):
                yield f"has the volume {other.name} mounted inside it"
        if root.source and any(mount.name == root.source for mount in container.volumeMounts):
            yield f"can be bypassed: container {container.name} mounts its source"


def _is_pinned(volume: podspec.Volume | None) -> bool:
    return volume is not None and bool(volume.configMap or volume.image)
