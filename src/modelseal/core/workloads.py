"""The kinds that run pods, and where each keeps its pod templates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from modelseal.api import base
from modelseal.core import codec, kserve

Paths = Mapping[tuple[str, str], Sequence[tuple[str, ...]]]
"""By (API group, kind)."""

_TEMPLATE = [("spec", "template")]
TEMPLATE_PATHS: Paths = {
    ("", "Pod"): [()],
    ("", "ReplicationController"): _TEMPLATE,
    ("apps", "DaemonSet"): _TEMPLATE,
    ("apps", "Deployment"): _TEMPLATE,
    ("apps", "ReplicaSet"): _TEMPLATE,
    ("apps", "StatefulSet"): _TEMPLATE,
    ("batch", "CronJob"): [("spec", "jobTemplate", "spec", "template")],
    ("batch", "Job"): _TEMPLATE,
    kserve.KIND: [kserve.PATH],
}


class CustomKind(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """A further kind that the chart's values name."""

    group: str
    version: str
    kind: str
    plural: str
    template_paths: tuple[str, ...]
    """Dotted, such as `spec.template`."""


def custom_kinds(text: str) -> list[CustomKind]:
    """From the JSON that the chart hands to the servers."""
    return codec.decode(text.encode(), msgspec.json.Decoder(list[CustomKind]))


def paths_with(kinds: Iterable[CustomKind]) -> Paths:
    custom = {(kind.group, kind.kind): [tuple(path.split(".")) for path in kind.template_paths] for kind in kinds}
    return {**TEMPLATE_PATHS, **custom}


def group_kind(manifest: Mapping[str, Any]) -> tuple[str, str]:
    return str(manifest.get("apiVersion", "")).rpartition("/")[0], str(manifest.get("kind", ""))


def templates(manifest: Mapping[str, Any], paths: Paths = TEMPLATE_PATHS) -> Iterator[dict[str, Any]]:
    """The object's own templates, not copies. A Pod is its own, and an InferenceService's is derived from it."""
    for path in _present(manifest, paths):
        yield kserve.template(manifest) if group_kind(manifest) == kserve.KIND else at(manifest, path)


def put(manifest: dict[str, Any], index: int, template: Mapping[str, Any], paths: Paths = TEMPLATE_PATHS) -> None:
    """Replace one of the object's templates, if it has so many."""
    for path in _present(manifest, paths)[index : index + 1]:
        node = at(manifest, path)
        new = kserve.predictor(node, template) if group_kind(manifest) == kserve.KIND else dict(template)
        node.clear()
        node.update(new)


def _present(manifest: Mapping[str, Any], paths: Paths) -> list[tuple[str, ...]]:
    return [path for path in paths.get(group_kind(manifest), ()) if isinstance(at(manifest, path), dict)]


def at(node: Any, path: Sequence[str]) -> Any:
    for step in path:
        node = node.get(step) if isinstance(node, dict) else None
    return node


def bundle_of(template: Mapping[str, Any]) -> str:
    """What a pod or a template says that it serves, or "". That alone proves nothing."""
    metadata = template.get("metadata")
    annotations = metadata.get("annotations") if isinstance(metadata, dict) else None
    named = annotations.get(base.BUNDLE_ANNOTATION) if isinstance(annotations, dict) else None
    return named if isinstance(named, str) else ""
