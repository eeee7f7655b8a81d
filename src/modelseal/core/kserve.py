"""A KServe InferenceService as the pod that KServe makes of it in Standard mode, and back.

Only a predictor with its own containers says what will run. One that names a model format takes its image and
arguments from a ServingRuntime, which could change under the same bundle, so `build` folds the runtime in.
If KServe makes another pod than this predicts, that pod is refused: nothing is admitted on this module's word.
"""

import copy
from collections.abc import Mapping
from typing import Any

from modelseal.core.binding import podspec

Data = dict[str, Any]

KIND = ("serving.kserve.io", "InferenceService")
PATH = ("spec", "predictor")
SERVER, MODELCAR = "kserve-container", "modelcar"
URI_VARIABLE, SCHEME = "STORAGE_URI", "oci://"
SOURCE_ANNOTATION = "internal.serving.kserve.io/storage-initializer-sourceuri"
"""On the Deployment's template. KServe's own webhook adds the model's containers to each pod that has it."""

_POD_FIELDS = frozenset(podspec.PodSpec.__struct_fields__)
_NAME_VARIABLE, _MODE_VARIABLE = "INFERENCE_SERVICE_NAME", "MODEL_INIT_MODE"
_PREFETCH, _VOLUME = "modelcar-init", "kserve-provision-location"

# These must equal KServe's to the letter.
_LINK_SCRIPT = "ln -sf /proc/$$$$/root/models /mnt/models && sleep infinity"
_PREFETCH_SCRIPT = (
    "echo 'Pre-fetching modelcar {}: ' && [ -d /models ] && [ \"$$(ls -A /models)\" ] && "
    "echo 'OK ... Prefetched and valid (/models exists)' || "
    "(echo 'NOK ... Prefetched but modelcar is invalid (/models does not exist or is empty)' && exit 1)"
)


def template(service: Mapping[str, Any]) -> Data:
    """The pod, with the model's containers. Malformed parts are left for binding to refuse."""
    predictor = podspec.tidy(service["spec"]["predictor"])
    metadata = {
        section: _mapping(service["metadata"].get(section)) | _mapping(predictor.get(section))
        for section in ("labels", "annotations")
    }
    spec = {field: value for field, value in predictor.items() if field in _POD_FIELDS}
    for container in _entries(spec, "containers"):
        _set(container, "env", {"name": _NAME_VARIABLE, "value": service["metadata"].get("name", "")})
    variables = _entries(_named(spec, "containers", SERVER), "env")
    uri = next((str(each.get("value")) for each in variables if each.get("name") == URI_VARIABLE), "")
    return with_modelcar({"metadata": metadata, "spec": spec}, uri)


def with_modelcar(pod: Data, uri: str) -> Data:
    """Add what KServe's webhook adds to a pod whose model is an image."""
    spec, image = pod["spec"], uri.removeprefix(SCHEME)
    server = _named(spec, "containers", SERVER)
    if not uri.startswith(SCHEME) or not server or _named(spec, "containers", MODELCAR):
        return pod
    mount = {"name": _VOLUME, "mountPath": "/mnt"}
    _set(server, "env", {"name": _MODE_VARIABLE, "value": "async"})
    _set(server, "volumeMounts", dict(mount))
    _set(spec, "volumes", {"name": _VOLUME, "emptyDir": {}})
    _set(
        spec,
        "containers",
        {"name": MODELCAR, "image": image, "args": ["sh", "-c", _LINK_SCRIPT], "volumeMounts": [mount]},
    )
    _set(
        spec,
        "initContainers",
        {"name": _PREFETCH, "image": image, "args": ["sh", "-c", _PREFETCH_SCRIPT.format(image)]},
    )
    spec["shareProcessNamespace"] = True
    return pod


def predictor(present: Mapping[str, Any], pod: Mapping[str, Any]) -> Data:
    """The predictor of which KServe makes this pod. Scaling and its other own settings stay as they are."""
    spec: Data = copy.deepcopy(pod["spec"])
    metadata = pod.get("metadata", {})
    if _named(spec, "containers", MODELCAR):
        server = _named(spec, "containers", SERVER)
        for holder, field, name in (
            (server, "env", _MODE_VARIABLE),
            (server, "volumeMounts", _VOLUME),
            (spec, "volumes", _VOLUME),
            (spec, "containers", MODELCAR),
            (spec, "initContainers", _PREFETCH),
        ):
            _drop(holder, field, name)
        spec.pop("shareProcessNamespace", None)
    for container in spec["containers"]:
        _drop(container, "env", _NAME_VARIABLE)
    own: Data = {
        field: value for field, value in present.items() if field not in {*_POD_FIELDS, "labels", "annotations"}
    }
    return own | spec | {section: metadata[section] for section in ("labels", "annotations") if metadata.get(section)}


def _mapping(value: Any) -> Data:
    return {key: text for key, text in value.items() if "kubectl." not in key} if isinstance(value, dict) else {}


def _entries(holder: Data, field: str) -> list[Data]:
    listed = holder.get(field)
    return [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []


def _named(holder: Data, field: str, name: str) -> Data:
    return next((entry for entry in _entries(holder, field) if entry.get("name") == name), {})


def _set(holder: Data, field: str, entry: Data) -> None:
    if earlier := _named(holder, field, entry["name"]):
        earlier.update(entry)
    elif isinstance(holder.setdefault(field, []), list):
        holder[field].append(entry)


def _drop(holder: Data, field: str, name: str) -> None:
    holder[field] = [entry for entry in _entries(holder, field) if entry.get("name") != name]
    if not holder[field]:
        del holder[field]
