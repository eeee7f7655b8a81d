"""What a contract would still ask of imported records, in the one verifier's words."""

import collections
from collections.abc import Mapping, Sequence
from datetime import datetime

from modelseal.api import base
from modelseal.core import codes, findings, records, verifier, world
from modelseal.interop import foreign, graph

Code = codes.Code

_TRIAL = "RELEASE"  # As the fixes then read: modelseal approve RELEASE
_NAMESPACE = "modelseal-import"
_SERVED = frozenset({"adapter", "calibration", "image", "prompt", "routing", "tokenizer", "weights"})
# Imported records come with no workload, files or config, so these would be about the trial and not about them.
_ABOUT_SERVING = frozenset({Code.COMPONENT_MISMATCH, Code.CONFIG_MISSING, Code.ROLE_MISMATCH, Code.SERVING_UNBINDABLE})


def of(results: Sequence[foreign.Imported], known: world.World, contract: str, at: datetime) -> list[findings.Finding]:
    """Judge a trial release that serves what was imported. It is added to `known`."""
    entries = {entry.digest: entry for result in results for entry in result.entries}
    bundles = [entry.text for entry in entries.values() if entry.record.bundle]
    bundle = bundles[0] if len(bundles) == 1 else _trial(entries)
    spec = {
        "bundle": records.digest(bundle),
        "records": [bundle, *(entry.text for entry in entries.values())],
        "claims": [result.claim for result in results if result.claim and result.counts],
    }
    labelled = {"name": _NAMESPACE, "labels": {base.CONTRACT_LABEL: contract}}
    known.put({"apiVersion": "v1", "kind": "Namespace", "metadata": labelled})
    metadata = {"name": _TRIAL, "namespace": _NAMESPACE}
    known.put({"apiVersion": base.API_VERSION, "kind": "ModelRelease", "metadata": metadata, "spec": spec})
    judged = verifier.Verifier(known).hearing(_NAMESPACE, at).today(_TRIAL)
    assert judged is not None
    return [finding for finding in judged.verdict.findings if finding.code not in _ABOUT_SERVING]


def _trial(entries: Mapping[str, foreign.Entry]) -> str:
    """A bundle of whatever nothing else came from, and of the models and their parts inside those."""
    used = {edge.to for entry in entries.values() for edge in entry.record.edges}
    tops = [entry for digest, entry in entries.items() if digest not in used]
    # A lone library meets no requirement and needs no claim, and an SBOM has more than one record can hold.
    served = {e.digest for e in tops if e.record.edges or e.record.kind in (*_SERVED, "dataset")}
    served -= {e.digest for e in tops if e.record.kind in ("bundle", "transformation")}
    waiting, seen = collections.deque(served), set(served)
    while waiting:
        for edge in entries[waiting.popleft()].record.edges:
            if edge.role in (graph.CONTAINS, graph.DEPENDS_ON) and edge.to in entries and edge.to not in seen:
                seen.add(edge.to)
                waiting.append(edge.to)
    served |= {digest for digest in seen if entries[digest].record.kind in _SERVED}
    edges = tuple(records.Edge(digest, "component", str(number)) for number, digest in enumerate(sorted(served)))
    return records.write(records.new("bundle", _TRIAL, edges=edges, bundle=records.Bundle(_TRIAL, {})))
