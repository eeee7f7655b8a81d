"""A workspace as manifests. The same workspace always gives the same bytes."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from modelseal import limits
from modelseal.api import base, contract, release
from modelseal.authoring import policy, workspace
from modelseal.core import closure, codec, records, workloads
from modelseal.core.binding import compose, config

Manifest = dict[str, Any]

_ENVELOPE_BYTES = 2 * limits.KIB


def releases(closures: Sequence[closure.Closure], namespace: str) -> list[Manifest]:
    """The ModelReleases, after the LineagePacks that the large ones need."""
    packs: dict[str, Manifest] = {}
    written = []
    for each in closures:
        spec = each.spec
        if _size(spec.manifest()) > limits.APPLIED_OBJECT_BYTES:
            spec, needed = _split(each, namespace)
            packs |= needed
        written.append(policy.manifest(each.name, spec, namespace))
    return [*(packs[name] for name in sorted(packs)), *written]


def _split(source: closure.Closure, namespace: str) -> tuple[release.ReleaseSpec, dict[str, Manifest]]:
    """What is the release's own stays out of the packs of its ancestors, so that the next release shares them."""
    own = _own(source)
    texts = {records.digest(text): text for text in source.spec.records}
    ancestors = [texts[digest] for digest in sorted(texts.keys() - own)]
    recent = [texts[digest] for digest in sorted(texts.keys() & own)]
    packs = {pack["metadata"]["name"]: pack for pack in (_pack(part, namespace) for part in _parts(ancestors))}
    spec = source.spec.model_copy(update={"records": recent, "packs": sorted(packs)})
    if _size(spec.manifest()) > limits.APPLIED_OBJECT_BYTES:
        packs |= {pack["metadata"]["name"]: pack for pack in (_pack(part, namespace) for part in _parts(recent))}
        spec = spec.model_copy(update={"records": [], "packs": sorted(packs)})
    return spec, packs


def _own(source: closure.Closure) -> set[str]:
    """The bundle, its components, and the transformations that made them."""
    graph, own = source.lineage, {source.digest, *source.components.values()}
    edges = [edge for digest in own if digest in graph.records for edge in graph.records[digest].edges]
    return own | {edge.to for edge in edges if edge.type == "produced-by"}


def _parts(texts: list[str]) -> Iterator[list[str]]:
    """Cut records that are sorted by digest wherever a bit of the digest changes, until each part fits.

    A cut then depends on no record's position, so adding one record changes one pack and leaves the rest.
    """
    waiting = [([(int(records.digest(text)[7:], 16), _size(text) + 1, text) for text in texts], 255)]
    while waiting:
        entries, bit = waiting.pop()
        if len(entries) > 1 and sum(size for _, size, _ in entries) > limits.APPLIED_OBJECT_BYTES - _ENVELOPE_BYTES:
            waiting += [([entry for entry in entries if entry[0] >> bit & 1 == side], bit - 1) for side in (1, 0)]
        elif entries:
            yield [text for _, _, text in entries]


def _pack(texts: list[str], namespace: str) -> Manifest:
    name = "lineage-" + codec.digest(msgspec.json.encode(texts))[7:47]
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": base.API_VERSION, "kind": "LineagePack", "metadata": metadata, "spec": {"records": texts}}


def _size(value: Any) -> int:
    """As kubectl writes it, which spells <, > and & in six bytes."""
    data = msgspec.json.encode(value)
    return len(data) + 5 * sum(map(data.count, b"<>&"))


def oversized(manifests: Sequence[Manifest]) -> list[str]:
    """The objects that only a server-side apply takes."""
    large = (manifest for manifest in manifests if _size(manifest) > limits.APPLIED_OBJECT_BYTES)
    return [f"{manifest['kind']} {manifest['metadata']['name']}" for manifest in large]


def workload(
    source: closure.Closure, index: workspace.Index, namespace: str, terms: contract.ContractSpec, checker_image: str
) -> list[Manifest]:
    """The config, the objects that came with the workload, and last the pinned workload."""
    manifest = _placed(index.workload, namespace, force=True)
    template = next(workloads.templates(manifest))
    workloads.put(manifest, 0, compose.template(source, template, terms, checker_image))
    frozen = [config.manifest(item, namespace) for item in compose.config_maps(source)]
    return [*frozen, *(companion(other, index, namespace) for other in index.others), manifest]


def companion(manifest: Manifest, index: workspace.Index, namespace: str) -> Manifest:
    """It moves with the workload, unless it names a namespace of its own."""
    together = manifest["metadata"].get("namespace") == index.workload["metadata"].get("namespace")
    return _placed(manifest, namespace, force=together)


def _placed(manifest: Manifest, namespace: str, force: bool) -> Manifest:
    placed = copy.deepcopy(manifest)
    if force or not placed["metadata"].get("namespace"):
        placed["metadata"]["namespace"] = namespace
    return placed
