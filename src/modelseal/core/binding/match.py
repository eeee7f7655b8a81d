"""The comparison of a pod with its bundle. This runs for every pod, so the passing case builds little."""

import functools
from collections.abc import Collection, Iterator
from typing import Any, cast

import msgspec

from modelseal.api import contract
from modelseal.core import codes, findings, records
from modelseal.core.binding import freedom, pincheck, podspec, serving

Code = codes.Code
Finding = findings.Finding
Volumes = dict[str, podspec.Volume]

_SHARED_CHARS = 2048
_SHARED_PARTS = 4096


class _Expected(msgspec.Struct, gc=False):
    image: str
    """`@` and the digest. The repository is free, so a mirror or a rewritten name still binds."""
    values: tuple[Any, ...]
    env: list[podspec.EnvVar]
    mounts: list[podspec.Mount]


class Binding:
    """What pods of one sound bundle must look like under one contract."""

    def __init__(self, bundle: records.Bundle, terms: contract.ContractSpec, checkers: Collection[str]) -> None:
        template = podspec.convert(pincheck.with_check(bundle, ""))
        spec = template.spec
        self._terms = terms
        self._free_env = bool(terms.free.env or terms.free.secret_env)
        self._free_mounts = bool(terms.free.mounts)
        self._checkers = _shared({serving.digest_of(image) for image in checkers})
        self._pinned = pincheck.guarded_volumes(bundle)
        self._pod = _shared(podspec.pod_values(spec))
        self._init = _shared({c.name: self._expect(c) for c in spec.initContainers})
        self._main = {_shared(c.name): self._expect(c) for c in spec.containers}
        self._metadata = [
            (section, key, getattr(template.metadata, section).get(key, "")) for section, key in serving.downward(spec)
        ]
        expected = (*self._init.values(), *self._main.values())
        freed = {m.name for c in spec.every_container() for m in c.volumeMounts}
        freed -= {mount.name for each in expected for mount in each.mounts}
        used = {name for c in spec.every_container() for name in serving.used_volumes(c)} - freed
        declared = {volume.name: volume for volume in spec.volumes}
        # A name that the template leaves undeclared is a StatefulSet's volume claim.
        self._volumes = {_shared(name): _shared(declared.get(name)) for name in used}

    def _expect(self, container: podspec.Container) -> _Expected:
        image = "@" + (serving.digest_of(container.image) or "")
        env, mounts = self._unfreed(container, {})
        values = _shared(podspec.container_values(container))
        return _Expected(_shared(image), values, [_shared(variable) for variable in env], _shared(mounts))

    def _unfreed(
        self, container: podspec.Container, volumes: Volumes
    ) -> tuple[list[podspec.EnvVar], list[podspec.Mount]]:
        env = container.env
        mounts = [
            mount
            for mount in container.volumeMounts
            if mount.mountPath != freedom.TOKEN_PATH or not freedom.is_token(volumes.get(mount.name))
        ]
        if self._free_env:
            env = [variable for variable in env if not freedom.frees_variable(self._terms.free, variable)]
        if self._free_mounts:
            mounts = freedom.bound_mounts(self._terms.free, mounts, self._pinned)
        return env, mounts

    def check(self, pod: podspec.Template, template: bool = False) -> list[Finding]:
        """Every difference between the bundle and a pod or, with `template`, a workload's template."""
        spec = pod.spec
        found: list[Finding] = []
        volumes = {volume.name: volume for volume in spec.volumes}
        if (values := podspec.pod_values(spec)) != self._pod:
            found += _differences("spec", podspec.POD_FIELDS, values, self._pod, Code.FIELD_DIFFERS)
        for section, key, value in self._metadata:
            if getattr(pod.metadata, section).get(key, "") != value:
                found.append(_differs(f"metadata.{section}[{key}]"))
        for section, containers, expected in (
            ("initContainers", spec.initContainers, self._init),
            ("containers", spec.containers, self._main),
        ):
            names = []
            for container in containers:
                if container.name in expected:
                    names.append(container.name)
                    found += self._container(section, container, expected[container.name], volumes)
                else:
                    found += self._sidecar(container, volumes, template)
            if names != list(expected) and (expected is self._init or sorted(names) != sorted(expected)):
                unchecked = pincheck.CONTAINER in expected and names[-1:] != [pincheck.CONTAINER]
                message = f"{section} must be {', '.join(expected)}" + (", in that order" * (len(expected) > 1))
                found.append(Finding(Code.PIN_CHECK_ALTERED if unchecked else Code.FIELD_DIFFERS, section, message))
        for container in spec.ephemeralContainers:
            found += self._sidecar(container, volumes, template)
        for name, wanted in self._volumes.items():
            if (volume := volumes.get(name)) != wanted and not _equivalent(volume, wanted):
                code = Code.PIN_CHECK_ALTERED if name == pincheck.VOLUME else Code.FIELD_DIFFERS
                found.append(_differs(f"volumes[{name}]", code))
        for volume in spec.volumes:
            if volume.image and volume.name not in self._volumes:
                message = f"the image volume {volume.name} is not part of the bundle"
                found.append(Finding(Code.FIELD_REFUSED, f"volumes[{volume.name}]", message))
        return found

    def _container(
        self,
        section: str,
        container: podspec.Container,
        expected: _Expected,
        volumes: Volumes,
    ) -> list[Finding]:
        found, code = [], Code.FIELD_DIFFERS
        if container.name == pincheck.CONTAINER:
            code = Code.PIN_CHECK_ALTERED
            if container.image.partition("@")[2] not in self._checkers:
                message = f"{container.image} is not known as an image of the pin check"
                found.append(Finding(Code.CHECKER_UNTRUSTED, container.image, message))
        elif not container.image.endswith(expected.image):
            found.append(_wrong_image(container))
        values, (env, mounts) = podspec.container_values(container), self._unfreed(container, volumes)
        if values != expected.values or env != expected.env or mounts != expected.mounts:
            names = (*podspec.CONTAINER_FIELDS, "env", "volumeMounts")
            ours, theirs = (*values, env, mounts), (*expected.values, expected.env, expected.mounts)
            found += _differences(f"{section}[{container.name}]", names, ours, theirs, code)
        return found

    def _sidecar(self, container: podspec.Container, volumes: Volumes, template: bool) -> Iterator[Finding]:
        name = container.name
        if not freedom.program(self._terms.sidecars, container, template):
            message = f"container {name} ({container.image}) is neither the bundle's nor a listed sidecar"
            yield Finding(Code.CONTAINER_UNKNOWN, name, message)
            return
        if container.targetContainerName and not self._terms.allow_exec:
            yield Finding(Code.EXEC_REFUSED, name, f"container {name} would enter a bound container's processes")
        rights = container.securityContext
        added = {capability.upper().removeprefix("CAP_") for capability in rights.capabilities.add}
        if rights.privileged or added & _ESCAPES or container.volumeDevices:
            yield Finding(Code.SIDECAR_CAN_WRITE, name, f"sidecar {name} has the privilege to write any volume")
        claims = {_claim(volumes.get(each)) for each in self._volumes} - {None}
        for mount in container.volumeMounts:
            volume = volumes.get(mount.name)
            shared = volume is not None and (volume.hostPath is not None or _claim(volume) in claims)
            if not mount.readOnly and (shared or mount.name in self._volumes):
                yield Finding(Code.SIDECAR_CAN_WRITE, name, f"sidecar {name} can write the volume {mount.name}")


def _shared[T](part: T) -> T:
    """One copy of a part that many bundles have. Fetching each bundle's own from memory was half of a check's time."""
    text = repr(part)
    return part if len(text) > _SHARED_CHARS else cast(T, _copies(text).setdefault(type(part), part))


@functools.lru_cache(_SHARED_PARTS)
def _copies(text: str) -> dict[type, object]:
    return {}


_ESCAPES = frozenset({"ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_PTRACE", "SYS_RAWIO", "DAC_READ_SEARCH"})


def _claim(volume: podspec.Volume | None) -> str | None:
    """What two volumes with different names would have in common if they were the same storage."""
    if volume is None:
        return None
    if storage := volume.persistentVolumeClaim or volume.nfs:
        return storage.claimName or storage.server
    return volume.csi.driver if volume.csi and volume.csi.volumeAttributes else None


def _equivalent(volume: podspec.Volume | None, wanted: podspec.Volume | None) -> bool:
    if volume is None:
        return False
    if wanted is None:
        return volume.persistentVolumeClaim is not None
    if volume.image and wanted.image:
        return serving.digest_of(volume.image.reference) == serving.digest_of(wanted.image.reference)
    return False


def _wrong_image(container: podspec.Container) -> Finding:
    if serving.digest_of(container.image):
        message = f"container {container.name} runs {container.image}, which is not the bundle's image"
        return Finding(Code.IMAGE_DIFFERS, container.image, message)
    return Finding(Code.IMAGE_NOT_PINNED, container.image, f"container {container.name} names {container.image} by tag")


def _differs(field: str, code: Code = Code.FIELD_DIFFERS) -> Finding:
    # Values stay out of the message: a variable may hold a secret, and denials are logged.
    return Finding(code, field, f"{field} differs from the bundle")


def _differences(
    where: str, names: tuple[str, ...], actual: tuple[Any, ...], expected: tuple[Any, ...], code: Code
) -> Iterator[Finding]:
    for name, ours, theirs in zip(names, actual, expected, strict=True):
        if ours == theirs:
            continue
        changed = set()
        if name == "env":
            first, second = ({(variable.name, repr(variable)) for variable in env} for env in (ours, theirs))
            changed = {variable for variable, _ in first ^ second}
        yield _differs(f"{where}.{name}" + (f"[{', '.join(sorted(changed))}]" if changed else ""), code)
