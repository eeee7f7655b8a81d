"""From a release file to a workspace."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from modelseal import errors, limits
from modelseal.authoring import components, lineage, mounts, policy, registry, releasefile, workspace
from modelseal.authoring import workload as workloads
from modelseal.core import builds, claims, closure, codec, records
from modelseal.core.binding import config, serving
from modelseal.pins import hashing


class Built(NamedTuple):
    workspace: workspace.Workspace
    served: dict[str, components.Served]
    notes: list[str]
    previous: str | None
    """The bundle that this replaced, if it differs."""


def build(path: Path, mirrors: registry.Mirrors, progress: hashing.Progress | None = None) -> Built:
    plan, home = releasefile.load(path), path.parent
    target = workspace.beside(path, plan.name)
    workload = workloads.load(home / name for name in plan.workload)
    if not plan.volumes and not any(component.image for component in plan.components.values()):
        raise errors.InputError(
            f"{path}: no model is pinned. Under `volumes`, say which volume holds which folder; "
            "for a model inside an image, write `components: {weights: {image: CONTAINER}}`."
        )
    mounts.refuse_unpinned(workload, plan, path)
    # Before the hashing, which can take minutes.
    workloads.resolve_images(workload, mirrors)
    frozen = workloads.freeze_config(workload)

    parts, roots = components.Components(plan), {}
    # In the pod's order, so that the order of a mapping's keys never changes the bundle.
    for name in [name for name in dict.fromkeys([*workload.volumes, *plan.volumes]) if name in plan.volumes]:
        with _naming(f"{path}: volumes.{name}"):
            pinned = mounts.pin(workload, name, plan.volumes[name], home, progress)
        with _naming(str(path)):
            listed = parts.add(name, pinned.pins, pinned.location, pinned.file_name)
        roots[name] = records.Root(listed, pinned.source, pinned.sub_path)
    workloads.resolve_images(workload, mirrors)

    with _naming(str(path)):
        entries = {item.name: parts.add(name, config.pins(item) or {}) for name, item in frozen.items()}
        served = parts.served(workload)
        graph = lineage.Graph(plan, served, target.imported(), home, progress)
        held_out = [graph.digest(name, "heldOut") for name in plan.held_out]
        for record in map(graph.record, held_out):
            if record.kind != "dataset" or not record.content:
                raise errors.InputError(f"heldOut: {record.name} must be a dataset with a path or a digest")
        bound = serving.of(workload.template, keep=[root.source for root in roots.values()])
        edges = tuple(records.Edge(graph.digest(role, role), "component", role) for role in served)
        bundle = records.Bundle(plan.model, bound, roots, entries)
        root = records.new("bundle", plan.name, edges=edges, bundle=bundle)
        if len(codec.canonical(root)) > limits.RECORD_BYTES:
            raise errors.InputError(f"the release has {len(bundle.files()):,} files, and {mounts.TOO_LARGE}")
        text = records.write(root)
    reached = graph.reached([*(edge.to for edge in edges), *held_out])

    index = workspace.Index(
        name=plan.name,
        bundle=records.digest(text),
        policy=plan.policy if plan.policy == policy.CLUSTER else os.path.relpath(home / plan.policy, target.folder),
        namespace=plan.namespace or workload.manifest["metadata"].get("namespace"),
        held_out=held_out,
        rollback=plan.rollback,
        config=list(frozen.values()),
        workload=workload.written(),
        others=workload.others,
    )
    previous = _replace(target, index, [text, *reached.values()])
    notes = [f"{field} is left out: nothing served or held out comes from it." for field in graph.unused(reached)]
    notes += [f"{name} is not pinned, as the release file says." for name in plan.unpinned]
    return Built(target, served, [*workload.notes, *notes], previous)


def _replace(target: workspace.Workspace, index: workspace.Index, texts: list[str]) -> str | None:
    earlier = None
    # Building again is how a damaged workspace is mended.
    with contextlib.suppress(errors.InputError):
        earlier = target.closure()
    changed = earlier if earlier and earlier.digest != index.bundle else None
    if changed and any(changed.digest in claim.subjects for claim in changed.claims.parsed[0]):
        target.cite(changed)
    target.save(index, texts)
    return changed.digest if changed else None


def binds(claim: claims.Claim, release: closure.Closure) -> bool:
    """Whether a claim is about this bundle, or about something in it, as it is now."""
    if isinstance(claim.body, claims.Approval | claims.Evaluation):
        return release.digest in claim.subjects
    shelf = {digest: record for digest, record in release.shelf.items() if isinstance(record, records.Record)}
    if isinstance(claim.body, claims.Build):
        graphs = [release.held_out(digest) for digest, record in shelf.items() if record.content in claim.subjects]
        outputs = [output for graph in graphs for output in builds.outputs(graph) if output.digest == graph.root]
        if outputs:
            return any(builds.difference(output, claim.body) is None for output in outputs)
    known = {*shelf, *release.served, *(record.content for record in shelf.values())}
    known.update(other.digest for other in release.claims.parsed[0])
    return not claim.subjects.isdisjoint(known)


@contextlib.contextmanager
def _naming(origin: str) -> Iterator[None]:
    try:
        yield
    except errors.InputError as error:
        raise errors.InputError(f"{origin}: {error}") from error
