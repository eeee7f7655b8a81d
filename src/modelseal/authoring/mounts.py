"""An ordinary model mount, rewired so that the pin check stands between the storage and the server."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from modelseal import errors, limits
from modelseal.authoring import downloads, releasefile
from modelseal.authoring import workload as workloads
from modelseal.pins import hashing, hub, listing, tree

_SHARED = frozenset({"csi", "hostPath", "nfs", "persistentVolumeClaim"})
_LEAST_ENTRY_BYTES = 108  # What a file takes in a bundle's record, besides its path.

TOO_LARGE = (
    f"a bundle's record holds {limits.RECORD_BYTES // limits.MIB} MiB, which is about 7,000 files. Leave out those "
    "that the server does not read, pack small ones into an archive, or put the model in an image."
)


class Pinned(NamedTuple):
    pins: dict[str, listing.Pin]
    source: str
    sub_path: str
    location: str
    """The hub commit that it came from, if any."""
    file_name: str
    """Set where one file is mounted by itself. The check then knows it by the volume's name."""


def shared(workload: workloads.Workload) -> list[str]:
    """The volumes that a running container reads, and that something other than itself can fill."""
    names = [mount["name"] for container in workload.running() for mount in container.get("volumeMounts", [])]
    volumes = workload.volumes
    return [
        name
        for name in dict.fromkeys(names)
        if name not in volumes
        or _SHARED & volumes[name].keys()
        or ("emptyDir" in volumes[name] and workloads.mounts(workload.preparing(), name))
    ]


def refuse_unpinned(workload: workloads.Workload, plan: releasefile.ReleaseFile, origin: Path) -> None:
    problems = [
        f"the pod reads the volume {name}, which is not pinned. Under `volumes`, give the folder that it holds; "
        "if no model is in it, list it under `unpinned`."
        for name in shared(workload)
        if name not in plan.volumes and name not in plan.unpinned
    ]
    problems += [
        f"{field} names {name}, which the pod would fetch unchecked. Mount it from a volume listed under `volumes` "
        "(modelseal init --from does so for hub models). If it is local, give its absolute path; "
        "if it is no model, list it under `unpinned`."
        for name, field in downloads.named(workload).items()
        if name not in plan.unpinned
    ]
    if problems:
        raise errors.InputError("\n".join(f"{origin}: {problem}" for problem in problems))


def pin(
    workload: workloads.Workload, name: str, entry: releasefile.Volume, home: Path, progress: hashing.Progress | None
) -> Pinned:
    """Hash a volume's files, and edit the workload so that the server sees only checked ones."""
    volume, readers = workload.volumes.get(name), workloads.mounts(workload.running(), name)
    if volume is None or not readers:
        known = ", ".join(v for v in workload.volumes if workloads.mounts(workload.running(), v)) or "none"
        raise errors.InputError(
            f"no container mounts a volume of this name; the pod's are: {known}. "
            "A StatefulSet's own claim cannot be pinned: fill an emptyDir from it in an init container."
        )
    is_shared = bool(_SHARED & volume.keys())
    if not is_shared and not {"emptyDir", "image"} & volume.keys():
        raise errors.InputError("only storage, an emptyDir or an image volume is pinned here; remove this entry")
    if any(mount.get("subPathExpr") for mount in readers):
        raise errors.InputError("it is mounted with subPathExpr, which differs from pod to pod; use subPath")

    folder, location, reference = home / Path(entry.path).expanduser(), "", None
    if entry.path.startswith(hub.SCHEME):
        folder, commit = hub.fetch(entry.path)
        reference = hub.parse(entry.path)._replace(revision=commit)
        location = f"{hub.SCHEME}{reference.repository}@{commit}"
    refuse_enclosing(folder, home)
    paths = tree.walk(folder).files
    if sum(len(path) + _LEAST_ENTRY_BYTES for path in paths) > limits.RECORD_BYTES:
        raise errors.InputError(f"{entry.path} has {len(paths):,} files, and {TOO_LARGE}")
    pins = hashing.create(folder, progress)

    sub_path = posixpath.commonpath([posixpath.normpath("./" + mount.get("subPath", "")) for mount in readers])
    inner = [posixpath.relpath("/" + mount.get("subPath", ""), "/" + sub_path) for mount in readers]
    single = folder.is_file() and _mounts_one_file(volume, readers[0], folder)
    if single:
        pins, inner = {name: pins[folder.name]}, [name] * len(readers)
    for path in set(inner) - {"."}:
        if not any(pinned == path or pinned.startswith(path + "/") for pinned in pins):
            raise errors.InputError(f"the pod mounts the subPath {path}, and {entry.path} has no such file or folder")

    source = f"{name[:56]}-source" if is_shared and not entry.direct else ""
    if source:
        _copy_from(workload, name, source)
        for mount, path in zip(readers, inner, strict=True):
            mount.pop("subPath", None)
            mount.update({"subPath": path} if path != "." else {})
    elif "emptyDir" in volume and not workloads.mounts(workload.preparing(), name):
        if reference is None:
            raise errors.InputError(
                "it is an emptyDir that no init container fills. Add one, mount storage, or give an hf:// reference."
            )
        downloads.add_download(workload, name, reference, entry.download_image)
        sub_path = reference.subfolder
        for mount, path in zip(readers, inner, strict=True):
            mount.pop("subPath", None)
            if (joined := posixpath.normpath(posixpath.join(sub_path, path))) != ".":
                mount["subPath"] = joined
    for mount in readers:
        mount["readOnly"] = True
    return Pinned(pins, source, sub_path, location, folder.name if single else "")


def refuse_enclosing(folder: Path, home: Path) -> None:
    """Each build and each claim would change the files that were pinned."""
    if home.resolve().is_relative_to(folder.resolve()):
        raise errors.InputError(
            f"{folder} holds the release file and its workspace. Give the model a folder of its own."
        )


def _mounts_one_file(volume: workloads.Data, mount: workloads.Data, file: Path) -> bool:
    """As opposed to a folder that holds just this file."""
    host = volume.get("hostPath", {})
    paths = (mount.get("subPath") or host.get("path", ""), mount["mountPath"])
    return host.get("type", "").startswith("File") or file.name in map(posixpath.basename, paths)


def _copy_from(workload: workloads.Workload, name: str, source: str) -> None:
    """The storage gets a new name, and the old one becomes the pod's own copy."""
    if source in workload.volumes:
        raise errors.InputError(f"the name {source} is needed for its storage; rename the volume that has it")
    for mount in workloads.mounts(workload.preparing(), name):
        mount["name"] = source
    workload.volumes[name]["name"] = source
    workload.spec["volumes"].append({"name": name, "emptyDir": {}})
