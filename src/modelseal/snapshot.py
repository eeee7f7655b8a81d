"""What the CLI judges: the objects in some files, or those that a cluster holds now."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from modelseal import errors, files
from modelseal.api import base
from modelseal.core import clock, verifier, withdrawals, workloads, world

Manifest = dict[str, Any]
Key = world.Key
World = world.World


@dataclasses.dataclass
class Snapshot:
    world: World = dataclasses.field(default_factory=World)
    objects: dict[Key, Manifest] = dataclasses.field(default_factory=dict)
    """Everything that was read, our own kinds too."""

    @functools.cached_property
    def verifier(self) -> verifier.Verifier:
        return verifier.Verifier(self.world)

    def of_kind(self, kind: str) -> list[Manifest]:
        return [self.objects[key] for key in sorted(self.objects) if key.kind == kind]

    def workloads(self) -> list[Manifest]:
        """The objects that hold a pod template, pods among them."""
        ordered = (self.objects[key] for key in sorted(self.objects))
        return [manifest for manifest in ordered if workloads.group_kind(manifest) in workloads.TEMPLATE_PATHS]

    def outermost(self) -> list[Manifest]:
        """The workloads that people wrote: not those that another one here, or a ModelEndpoint, controls."""
        return [manifest for manifest in self.workloads() if not self._controller(manifest)]

    def _controller(self, manifest: Manifest) -> bool:
        metadata = manifest["metadata"]
        owners = (owner for owner in metadata.get("ownerReferences") or () if isinstance(owner, dict))
        keys = (Key(str(owner.get("kind")), metadata["namespace"], str(owner.get("name"))) for owner in owners)
        return any(key in self.objects for key in keys)


def from_files(paths: Iterable[files.Path], namespace: str | None = None) -> Snapshot:
    """`namespace` is for objects that name none. Unset, it is the only one that opts in, or else `default`."""
    return from_manifests(files.manifests(paths), namespace)


def from_manifests(manifests: Iterable[tuple[str, Manifest]], namespace: str | None = None) -> Snapshot:
    """From (origin, object) pairs, in any order."""
    manifests = list(manifests)
    spaces = [_placed(manifest, "", origin) for origin, manifest in manifests if manifest.get("kind") == "Namespace"]
    opted_in = {
        each["metadata"]["name"] for each in spaces if base.CONTRACT_LABEL in each["metadata"].get("labels", {})
    }
    namespace = namespace or (opted_in.pop() if len(opted_in) == 1 else "default")
    snapshot = Snapshot()
    origins: dict[world.Key, str] = {}
    for origin, manifest in manifests:
        manifest = _placed(manifest, namespace, origin)
        key = world.key_of(manifest)
        if (earlier := snapshot.objects.get(key)) is not None:
            if earlier != manifest:
                raise errors.InputError(
                    f"{origin}: {key.kind} {key.name} is also in {origins[key]}, and the two differ. Keep one of them."
                )
            continue
        snapshot.objects[key], origins[key] = manifest, origin
        if _is_policy(manifest):
            snapshot.world.put(manifest, origin)
    known, now = snapshot.world, clock.Clock(datetime.now(UTC))
    for name, spec in [each for named in known.withdrawals.values() for each in named.items()]:
        if companion := withdrawals.companion(known, name, spec, now):  # as the operator would
            known.put(companion)
    return snapshot


def from_cluster(kubeconfig: str | None = None, context: str | None = None, pods: bool = True) -> Snapshot:
    """Without `pods`, only what verdicts on releases depend on."""
    import asyncio

    return asyncio.run(_fetch(kubeconfig, context, pods))


async def _fetch(kubeconfig: str | None, context: str | None, pods: bool) -> Snapshot:
    import asyncio

    from modelseal.kube import client, resources

    kinds = [("v1" if kind == "Namespace" else base.API_VERSION, kind) for kind in (*world.KINDS, "ModelEndpoint")]
    kinds += [(f"{group}/v1".lstrip("/"), kind) for group, kind in workloads.TEMPLATE_PATHS if pods]
    wanted = filter(None, (resources.known(*kind) for kind in kinds))
    snapshot = Snapshot()
    async with client.connect(kubeconfig, context) as cluster:
        try:
            lists = await asyncio.gather(*(cluster.list(resource) for resource in wanted))
        except client.ApiError as error:
            if error.status == 404:
                raise errors.UnavailableError("modelseal is not installed in this cluster") from error
            raise
    for manifest in (manifest for listed in lists for manifest in listed):
        snapshot.objects[world.key_of(manifest)] = manifest
        if _is_policy(manifest):
            # One namespace's broken object must not hide the others. The World notes it.
            with contextlib.suppress(errors.InputError):
                snapshot.world.put(manifest)
    return snapshot


def _is_policy(manifest: Manifest) -> bool:
    group, kind = workloads.group_kind(manifest)
    return kind in world.KINDS and group == ("" if kind == "Namespace" else base.GROUP)


def _placed(manifest: Manifest, namespace: str, origin: str) -> Manifest:
    """The object with the name and namespace that it would have in a cluster."""
    group, kind = workloads.group_kind(manifest)
    metadata = manifest.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise errors.InputError(f"{origin}: metadata: should be a mapping")
    metadata = {"name": metadata.get("generateName", origin)} | {k: v for k, v in metadata.items() if v is not None}
    for field, wanted in (("name", str), ("namespace", str), ("labels", dict), ("annotations", dict)):
        if not isinstance(metadata.get(field, wanted()), wanted):
            raise errors.InputError(f"{origin}: metadata.{field}: should be {'text' if wanted is str else 'a mapping'}")
    if not isinstance(metadata.get("labels", {}).get(base.CONTRACT_LABEL, ""), str):
        raise errors.InputError(f"{origin}: metadata.labels: {base.CONTRACT_LABEL} should be text; put it in quotes")
    if group == base.GROUP or (kind in _OURS and not group):
        if manifest.get("apiVersion") != base.API_VERSION or kind not in _OURS:
            raise errors.InputError(f"{origin}: {base.API_VERSION} has the kinds {', '.join(sorted(_OURS))}")
        if unknown := manifest.keys() - {"apiVersion", "kind", "metadata", "spec", "status"}:
            raise errors.InputError(f"{origin}: {min(unknown)}: unknown field; does it belong under spec?")
    if kind in _CLUSTER_WIDE:
        metadata.pop("namespace", None)
    elif not metadata.get("namespace"):
        metadata["namespace"] = namespace
    return manifest | {"kind": kind, "metadata": metadata}


_CLUSTER_WIDE = frozenset({"Namespace", "ClosureContract", "TrustPolicy", "Withdrawal", "Judgement"})
_OURS = frozenset({*world.KINDS, "ModelEndpoint", "ModelRollback", "LedgerSegment"}) - {"Namespace"}
