"""What a contract lets differ from the bundle, and which programs it lets run outside one."""

import posixpath
from collections.abc import Collection, Sequence

from modelseal.api import contract
from modelseal.core.binding import podspec, serving

TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
_TOKEN_FILES = [
    podspec.Projection(serviceAccountToken=podspec.Token("token", expirationSeconds=3607)),
    podspec.Projection(configMap=podspec.Entries("kube-root-ca.crt", items=[podspec.Item("ca.crt", "ca.crt")])),
    podspec.Projection(
        downwardAPI=podspec.Entries(items=[podspec.Item("namespace", fieldRef=podspec.FieldRef("metadata.namespace"))])
    ),
]


def is_token(volume: podspec.Volume | None) -> bool:
    """Whether this is the service-account projection, by its content and not by its name."""
    return volume is not None and volume.projected is not None and volume.projected.sources == _TOKEN_FILES


def prefix(path: str) -> str:
    """What the prefix of every path within this one starts with."""
    return posixpath.normpath("/" + path.lstrip("/")).rstrip("/") + "/"


def within(path: str, folder: str) -> bool:
    return prefix(path).startswith(prefix(folder))


def frees_variable(free: contract.Free, variable: podspec.EnvVar) -> bool:
    secret = variable.valueFrom is not None and variable.valueFrom.secretKeyRef is not None
    return variable.name in free.env or (secret and variable.name in free.secret_env)


def bound_mounts(free: contract.Free, mounts: list[podspec.Mount], pinned: Collection[str]) -> list[podspec.Mount]:
    """Those that are not freed. A freed path never opens a pinned volume, nor lies over one."""
    guarded = [mount.mountPath for mount in mounts if mount.name in pinned]
    return [
        mount
        for mount in mounts
        if mount.mountPath not in free.mounts or any(within(mount.mountPath, path) for path in guarded)
    ]


def program[P: contract.Program](
    programs: Sequence[P], container: podspec.Container, template: bool = False
) -> P | None:
    """The entry that a container is. A placeholder stands for its sidecar only in a template."""
    digest = serving.digest_of(container.image)
    for entry in programs:
        if template and isinstance(entry, contract.Sidecar) and entry.placeholder == container.image:
            return entry
        if (
            digest == serving.digest_of(entry.image)
            and list(container.command) == entry.command
            and (entry.any_args or list(container.args) == entry.args)
            and all(list(hook) in entry.hooks for hook in container.hooks())
        ):
            return entry
    return None
