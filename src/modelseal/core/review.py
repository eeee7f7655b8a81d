"""The two ways in which a workload that fails may still be written: by leaving its pods alone, or by waiting."""

from collections.abc import Mapping
from typing import Any

import msgspec

from modelseal.api import base
from modelseal.core import verifier, workloads
from modelseal.core.binding import podspec, serving

_OWNER_LABELS = ("kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name", "argocd.argoproj.io/instance")
_OWNER_ANNOTATIONS = ("argocd.argoproj.io/tracking-id", "meta.helm.sh/release-name")
_BOUND_ANNOTATIONS = (("annotations", base.BUNDLE_ANNOTATION), ("annotations", base.INPUTS_ANNOTATION))


class _Metadata(msgspec.Struct):
    labels: dict[str, Any] | None = None
    annotations: dict[str, Any] | None = None


class _Spec(msgspec.Struct):
    strategy: dict[str, Any] | None = None


class _Deployment(msgspec.Struct):
    metadata: _Metadata
    spec: _Spec


def may_wait(workload: Mapping[str, Any], admission: verifier.Admission) -> bool:
    """Whether a failing workload may be stored while it waits for its release.

    Ownership metadata proves nothing, and need not: the Deployment's ReplicaSet and pods are still refused.
    """
    if workloads.group_kind(workload) != ("apps", "Deployment"):
        return False
    try:
        deployment = msgspec.convert(workload, _Deployment)
    except msgspec.ValidationError:
        return False
    rolls = (deployment.spec.strategy or {}).get("type") != "Recreate"
    ended = any(finding.ends for finding in admission.findings)
    return _synced_from_git(deployment.metadata) and rolls and admission.bound and not ended


def _synced_from_git(metadata: _Metadata) -> bool:
    labels, annotations = metadata.labels or {}, metadata.annotations or {}
    return (
        any(label in labels for label in _OWNER_LABELS)
        or any(annotation in annotations for annotation in _OWNER_ANNOTATIONS)
        or labels.get("app.kubernetes.io/managed-by") == "Helm"
    )


def same_bound_fields(old: podspec.Template, new: podspec.Template) -> bool:
    """Whether an update leaves alone all that a bundle could bind. Such an update is never refused."""
    return _bound_fields(old) == _bound_fields(new)


def _bound_fields(template: podspec.Template) -> tuple[object, ...]:
    spec = _without_free(template.spec)
    for section in ("initContainers", "containers", "ephemeralContainers"):
        setattr(spec, section, [_without_free(container) for container in getattr(spec, section)])
    read = (*_BOUND_ANNOTATIONS, *serving.downward(spec))
    return spec, [getattr(template.metadata, section).get(key) for section, key in read]


def _without_free[S: (podspec.PodSpec, podspec.Container)](struct: S) -> S:
    return msgspec.structs.replace(struct, **dict.fromkeys(_FREE[type(struct)]))


_FREE = {kind: podspec.fields(kind, podspec.Free) for kind in (podspec.PodSpec, podspec.Container)}
