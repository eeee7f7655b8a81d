"""One release's records and claims, parsed. Nothing here depends on policy or time, so it is all cached."""

import functools
from collections.abc import Sequence

from modelseal.api import release
from modelseal.core import claims, codec, lineage, records
from modelseal.core.binding import serving


class Closure:
    def __init__(self, name: str, spec: release.ReleaseSpec, packs: Sequence[records.Shelf] = ()) -> None:
        self.name = name
        self.spec = spec
        self.digest = spec.bundle
        self.packs = packs
        self.own_records = records.Shelf(spec.records)
        self.claims = claims.Folder(spec.claims)
        self._held_out: dict[str, lineage.Lineage] = {}

    @functools.cached_property
    def shelf(self) -> records.Parsed:
        """Every record within reach, whether or not the bundle leads to it."""
        shelves = [pack.by_digest for pack in self.packs]
        if self.spec.records or not shelves:
            shelves.append(self.own_records.by_digest)
        if len(shelves) == 1:
            return shelves[0]
        merged: records.Parsed = {}
        for shelf in shelves:
            merged.update(shelf)
        return merged

    def held_out(self, digest: str) -> lineage.Lineage:
        if digest not in self._held_out:
            self._held_out[digest] = lineage.Lineage(digest, self.shelf, held_out=True)
        return self._held_out[digest]

    @functools.cached_property
    def lineage(self) -> lineage.Lineage:
        return lineage.Lineage(self.digest, self.shelf)

    @functools.cached_property
    def record(self) -> records.Record | None:
        """The bundle's record, unless it is missing, unreadable or not a bundle."""
        record = self.shelf.get(self.digest)
        return record if isinstance(record, records.Record) and record.bundle else None

    @property
    def bundle(self) -> records.Bundle | None:
        return self.record.bundle if self.record else None

    @property
    def title(self) -> str:
        return f"{codec.short(self.digest)} ({self.name})"

    def describe(self, digest: str) -> str:
        """A digest, with its record's name if that is at hand."""
        record = self.shelf.get(digest)
        return codec.short(digest) + (f" ({record.name})" if isinstance(record, records.Record) else "")

    @functools.cached_property
    def components(self) -> dict[str, str]:
        """The digest of the record in each role."""
        edges = self.record.edges if self.record else ()
        return {edge.role: edge.to for edge in edges if edge.type == "component"}

    @functools.cached_property
    def roles(self) -> dict[str, list[str]]:
        """The roles of each component, by its digest."""
        roles: dict[str, list[str]] = {}
        for role, digest in self.components.items():
            roles.setdefault(digest, []).append(role)
        return roles

    @functools.cached_property
    def files(self) -> dict[str, dict[str, records.File]]:
        """The pinned and configured files of each role, by path."""
        by_role: dict[str, dict[str, records.File]] = {}
        for path, file in self.bundle.files() if self.bundle else ():
            by_role.setdefault(file.role, {})[path] = file
        return by_role

    @functools.cached_property
    def served(self) -> dict[str, str]:
        """The record that answers for each served file and image, by the digest of its bytes."""
        served = dict.fromkeys(serving.image_digests(self.bundle.serving) if self.bundle else (), self.digest)
        for _, file in self.bundle.files() if self.bundle else ():
            component = self.components.get(file.role, "")
            served[file.digest] = component if component in self.lineage.records else self.digest
        return served
