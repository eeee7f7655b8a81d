"""The pin check's init container. It is derived from the bundle, and stays outside the bundle's digest."""

from typing import Any

from modelseal.api import release
from modelseal.core import records
from modelseal.core.binding import config

CONTAINER = "modelseal-pin-check"
VOLUME = "modelseal-pins"
_BASE = "/modelseal"

FREE_DEFAULTS: dict[str, Any] = {
    "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}},
    "securityContext": {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "readOnlyRootFilesystem": True,
        "runAsNonRoot": True,
        "seccompProfile": {"type": "RuntimeDefault"},
    },
    # The name of a failing file reaches `kubectl describe` and the operator this way.
    "terminationMessagePolicy": "FallbackToLogsOnError",
}


def pin_lists(bundle: records.Bundle) -> release.Config:
    """The ConfigMap that the check reads."""
    data = {f"{name}.json": records.listing(root.files).decode() for name, root in bundle.roots.items()}
    return config.freeze("pins", data)


def guarded_volumes(bundle: records.Bundle) -> set[str]:
    """The volumes that the check reads or writes."""
    return {VOLUME, *bundle.roots, *(root.source for root in bundle.roots.values())}


def with_check(bundle: records.Bundle, image: str) -> dict[str, Any]:
    """The serving spec with the check as its last init container, after all that can write the files."""
    if not bundle.roots:
        return bundle.serving
    args: list[str] = []
    mounts: list[dict[str, Any]] = [{"name": VOLUME, "mountPath": f"{_BASE}/pins", "readOnly": True}]
    for name, root in sorted(bundle.roots.items()):
        args += ["--copy" if root.source else "--check", name]
        source = {"name": root.source or name, "mountPath": f"{_BASE}/source/{name}", "readOnly": True}
        mounts.append(source | ({"subPath": root.sub_path} if root.sub_path else {}))
        if root.source:
            mounts.append({"name": name, "mountPath": f"{_BASE}/target/{name}"})
    container = {
        "name": CONTAINER,
        "image": image,
        "command": [CONTAINER],
        "args": args,
        "volumeMounts": mounts,
    }
    spec = bundle.serving["spec"]
    added = {
        "initContainers": [*spec.get("initContainers", []), container],
        "volumes": [
            *spec.get("volumes", []),
            {"name": VOLUME, "configMap": {"name": pin_lists(bundle).name}},
        ],
    }
    return bundle.serving | {"spec": spec | added}
