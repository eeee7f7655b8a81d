"""What a bundle serves, grouped into one component for each role."""

import fnmatch
import posixpath
import typing
from collections.abc import Mapping
from typing import NamedTuple

from modelseal import errors
from modelseal.authoring import registry, releasefile
from modelseal.authoring import workload as workloads
from modelseal.core import records
from modelseal.core.binding import serving
from modelseal.pins import roles


class Served(NamedTuple):
    kind: records.Kind
    name: str
    content: str
    summary: str
    location: str = ""


class Components:
    """Add each volume and ConfigMap, then ask what is `served`."""

    def __init__(self, plan: releasefile.ReleaseFile) -> None:
        self._plan = plan
        self._files: dict[str, dict[str, records.File]] = {}
        self._kinds: dict[str, records.Kind] = {}
        self._locations: dict[str, str] = {}
        self._unmatched = set(plan.roles)

    def add(
        self, group: str, pins: Mapping[str, tuple[str, int]], location: str = "", file_name: str = ""
    ) -> dict[str, records.File]:
        """A proposed role that an earlier group has gets this group's name added, as in `config-lora`."""
        taken, listed = set(self._files), {}
        for path, (digest, size) in sorted(pins.items()):
            chosen = self._override(group, file_name or path)
            proposed = chosen or roles.propose(file_name or path)
            role = f"{proposed}-{group}" if not chosen and proposed in taken else proposed
            if path in self._files.setdefault(role, {}):
                raise errors.InputError(f"roles: two files named {path} have the role {role}; set {group}/{path} apart")
            self._files[role][path] = listed[path] = records.File(digest, role, size)
            self._kinds[role] = _kind(proposed)
            self._locations[role] = "" if role in taken else location
        return listed

    def _override(self, group: str, path: str) -> str | None:
        names = (path, f"{group}/{path}")
        matching = [p for p in self._plan.roles if any(p == name or fnmatch.fnmatchcase(name, p) for name in names)]
        self._unmatched.difference_update(matching)
        # The longest, so that the order of a mapping's keys never matters.
        return self._plan.roles[max(matching, key=lambda pattern: (len(pattern), pattern))] if matching else None

    def served(self, workload: workloads.Workload) -> dict[str, Served]:
        if self._unmatched:
            raise errors.InputError(f"roles: no served file matches {min(self._unmatched)!r}; correct or remove it")
        found = {
            role: Served(self._kinds[role], role, records.content_of(files), _summary(files), self._locations[role])
            for role, files in self._files.items()
        }
        images = {name: holder[key] for name, holder, key in workloads.images(workload)}
        first = next(iter(images))
        by_role: dict[str, str] = {}
        for name, image in images.items():
            if image not in by_role.values():
                by_role["image" if name == first else f"image-{name}"] = image
        for role, component in self._plan.components.items():
            if component.image and component.image not in images:
                raise errors.InputError(f"components.{role}.image: must be one of {', '.join(images)}")
            by_role |= {role: images[component.image]} if component.image else {}
        for role, image in by_role.items():
            if role in found:
                raise errors.InputError(f"roles: {role} is both an image and files; give the files another role")
            own = role == "image" or role.startswith("image-")
            name = posixpath.basename(registry.repository(image)) + "-image" if own else role
            found[role] = Served("image" if own else _kind(role), name, serving.digest_of(image) or "", image)
        if unknown := self._plan.components.keys() - found.keys():
            raise errors.InputError(
                f"components.{min(unknown)}: nothing is served in this role. The roles are {', '.join(sorted(found))}; "
                "give a file another under `roles`."
            )
        return dict(sorted(found.items()))


def _kind(role: str) -> records.Kind:
    kind = "prompt" if role == "chat-template" else role.partition("-")[0]
    return typing.cast(records.Kind, kind) if kind in records.KINDS - {"bundle", "transformation"} else "config"


def _summary(files: Mapping[str, records.File]) -> str:
    return ", ".join(list(files)[:3]) + (f" and {len(files) - 3:,} more" if len(files) > 3 else "")
