"""What client-side Helm leaves of a restored release when it applies another.

Helm removes only the fields of its own last manifest, which a rollback cannot edit. The new bundle says which bound
fields are not Helm's. Nothing says so of a free field: Helm sends the same patch whether its chart has one or not.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from modelseal import errors
from modelseal.api import base
from modelseal.core import restore, verifier, workloads

NOTE = f"{base.GROUP}/restored"
"""On such a workload, the bundle that a rollback wrote. It proves nothing: what is left must still be admitted."""

_MERGE_KEYS = ("mountPath", "devicePath", "ip", "name")


def cleared(
    judge: verifier.Verifier, namespace: str, workload: Mapping[str, Any], paths: workloads.Paths, at: datetime
) -> list[restore.Template] | None:
    """The templates without leftovers, if they have moved on from a restored release and are then admitted."""
    restored = workloads.at(workload, ("metadata", "annotations", NOTE))
    templates = list(workloads.templates(workload, paths)) if restored else []
    if not templates or not isinstance(restored, str) or restored in map(workloads.bundle_of, templates):
        return None

    def admitted(template: restore.Template) -> bool:
        return judge.admit_manifest(namespace, template, at, template=True).admitted

    def under(bundle: str, template: restore.Template) -> restore.Template:
        found = judge.standing(namespace, bundle, at)
        usable = found and found.ruling.release.bundle and found.ruling.terms
        return restore.composed(judge, namespace, found, template) if found and usable else {}

    try:
        result = [
            each if admitted(each) else _without(each, under(restored, each), under(workloads.bundle_of(each), each))
            for each in templates
        ]
    except errors.InputError:
        return None
    return result if all(map(admitted, result)) else None


def _without(live: Any, old: Any, new: Any) -> Any:
    """`live`, less the fields and list entries that `old` has and `new` lacks."""
    if all(isinstance(each, dict) for each in (live, old, new)):
        kept = (key for key in live if key in new or key not in old)
        return {key: _without(live[key], old.get(key), new.get(key)) for key in kept}
    lists = [_keyed(each) for each in (live, old, new)]
    return list(_without(*lists).values()) if all(lists) else live


def _keyed(entries: Any) -> dict[str, Any] | None:
    """A list that Helm merges, by its merge key."""
    if isinstance(entries, list):
        for key in _MERGE_KEYS:
            keyed = {entry[key]: entry for entry in entries if isinstance(entry, dict) and key in entry}
            if len(keyed) == len(entries):
                return keyed
    return None
