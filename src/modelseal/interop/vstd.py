"""Reading VSTD-DATA-0.1 receipts, and their hypergraphs alone or inside another document."""

import collections
import hashlib
import json
from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from modelseal import errors, limits
from modelseal.core import coverage, impact, records
from modelseal.interop import foreign, graph

VERSION = "VSTD-DATA-0.1"
RECORD_FIELD = "modelseal_record"
CONNECTIVE_FIELD = "modelseal_connective"
"""Marks a transformation that an export adds only because a hypergraph has no plain edges."""

_KINDS: dict[str, records.Kind] = {
    **dict.fromkeys(("CORPUS", "DATASET_SPLIT", "RAW_SOURCE_FILE", "SHARD", "TOKENIZED_CORPUS"), "dataset"),
    **dict.fromkeys(("CHECKPOINT", "MODEL"), "weights"),
    **dict.fromkeys(("DEVICE_IDENTITY", "HARDWARE_EVIDENCE", "HARDWARE_RECEIPT", "TOPOLOGY_SNAPSHOT"), "hardware"),
    **dict.fromkeys(("FIRMWARE_MEASUREMENT", "RUNTIME_MEASUREMENT"), "environment"),
    "ADAPTER": "adapter",
}
_TRAINING = ("TRAINING", "FINE_TUNING", "DISTILLATION")
_EVALUATING = frozenset({"EVAL", "EVALUATION", "TEST", "HOLDOUT"})
_UNSTABLE = ("canonical_digest", "execution_metadata", "provenance")


class _Artifact(msgspec.Struct):
    artifact_id: str
    label: str = ""
    artifact_type: str = "RAW_SOURCE_FILE"
    content_digest: str = ""
    status: Literal["VALID", "CHALLENGED", "STALE", "SUPERSEDED", "REVOKED", "UNKNOWN"] = "UNKNOWN"
    record_count: int | None = None
    rights_id: str = ""
    contributor_id: str = ""
    storage_uris: list[str] = []
    attributes: dict[str, Any] = {}


class _Port(msgspec.Struct):
    artifact_id: str
    role: str = ""


class _Transformation(msgspec.Struct):
    transformation_id: str
    label: str = ""
    transformation_type: str = ""
    status: str = "COMPLETED"
    inputs: list[_Port] = []
    outputs: list[_Port] = []
    software_provenance: dict[str, Any] = {}
    parameters: dict[str, Any] = {}
    execution_environment: dict[str, Any] = {}


class _Contributor(msgspec.Struct):
    contributor_id: str
    name: str = ""


class _Rights(msgspec.Struct):
    rights_id: str
    license_spdx: str = ""
    commercial_allowed: bool | None = None
    usage_restrictions: list[str] = []


class _Conflict(msgspec.Struct):
    subject_id: str
    predicate: str = ""
    competing_values: list[str] = []


class _Hypergraph(msgspec.Struct):
    artifacts: list[_Artifact]
    transformations: list[_Transformation] = []
    contributors: list[_Contributor] = []
    rights: list[_Rights] = []
    conflicts: list[_Conflict] = []


class _Provenance(msgspec.Struct):
    target_name: Any = None
    portable_repository_id: Any = None
    git: dict[str, Any] = {}
    runtime: dict[str, Any] = {}


class _Receipt(msgspec.Struct):
    canonical_digest: str
    hypergraph: _Hypergraph
    receipt_id: str = ""


def recognises(document: dict[str, Any]) -> bool:
    return _is_receipt(document) or next(_hypergraphs(document), None) is not None


def read(document: dict[str, Any]) -> foreign.Imported:
    if not _is_receipt(document):
        first, *others = _hypergraphs(document)
        if any(other != first for other in others):
            raise errors.InputError("holds several VSTD hypergraphs; save each as a document of its own")
        result = foreign.Imported("VSTD hypergraph", notes=["it is not in a receipt, so no digest covers it"])
        _take(foreign.shaped(first, _Hypergraph, "VSTD hypergraph"), result)
        return result
    if document["schema_version"] != VERSION:
        raise errors.InputError(f"schema_version is {document['schema_version']!r:.50}; only {VERSION} holds a lineage")
    receipt = foreign.shaped(document, _Receipt, f"{VERSION} receipt")
    result = foreign.Imported(f"{VERSION} receipt", facts={"receipt": receipt.receipt_id})
    if (computed := digest(document)) != receipt.canonical_digest:
        result.refuse(
            f"its canonical_digest is {receipt.canonical_digest:.64}, and its content hashes to {computed}: "
            "it changed after it was written"
        )
    else:
        result.facts["digestVerified"] = computed
        _take(receipt.hypergraph, result)
    return result


def digest(receipt: dict[str, Any]) -> str:
    """Of all that stays the same when a receipt is made again elsewhere."""
    origin = foreign.shaped(receipt.get("provenance"), _Provenance, "receipt provenance")
    stable = {field: value for field, value in receipt.items() if field not in _UNSTABLE}
    stable["provenance_stable"] = {
        "target_name": origin.target_name,
        "portable_repository_id": origin.portable_repository_id,
        "git_commit_sha": origin.git.get("commit_sha"),
        "git_branch": origin.git.get("branch"),
        "git_is_dirty": origin.git.get("is_dirty"),
        "runtime_python_version": origin.runtime.get("python_version"),
    }
    return hashlib.sha256(json.dumps(stable, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _is_receipt(document: dict[str, Any]) -> bool:
    version = document.get("schema_version")
    return isinstance(version, str) and version.startswith("VSTD-DATA")


def _hypergraphs(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and all(isinstance(value.get(part), list) for part in ("artifacts", "transformations")):
        yield value
    elif isinstance(value, dict):
        for child in value.values():
            yield from _hypergraphs(child)


def _take(hypergraph: _Hypergraph, result: foreign.Imported) -> None:
    nodes = graph.Graph(result)
    rights, people = _by_id(hypergraph.rights, "rights_id"), _by_id(hypergraph.contributors, "contributor_id")
    artifacts = _by_id(hypergraph.artifacts, "artifact_id")
    for key, artifact in artifacts.items():
        for reference, known in ((artifact.rights_id, rights), (artifact.contributor_id, people)):
            if reference and reference not in known:
                result.notes.append(f"{key} refers to {reference!r:.200}, which is not described in this file")
        node = _artifact(artifact, rights.get(artifact.rights_id), people.get(artifact.contributor_id), result)
        nodes.add(f"artifact {key}", node)
    for step in _by_id(hypergraph.transformations, "transformation_id").values():
        if CONNECTIVE_FIELD not in step.parameters:
            _transformation(step, nodes)
    nodes.write()

    taken = {entry.digest: entry.record for entry in result.entries}
    result.facts["status"] = dict(collections.Counter(artifact.status for artifact in artifacts.values()))
    # VSTD names code inside a transformation, so the records made for it are not among the artifacts to count.
    counted = {entry.digest: entry.record for key, entry in nodes.written.items() if not key.startswith("code ")}
    measured = coverage.measure(counted)
    shares = {name: round(share, 4) for name, share in measured._asdict().items()}
    result.facts["coverage"] = shares | {"summary": measured.summary}
    lineage = impact.Graph(taken)
    for key, artifact in artifacts.items():
        entry = nodes.written[f"artifact {key}"]
        if artifact.status == "REVOKED":
            # Each walk may cross the whole graph, so a file of revoked artifacts must not take one for each.
            reached = lineage.descendants(entry.digest) if len(result.alerts) < limits.FINDINGS_PER_CODE else ()
            names = sorted(taken[digest].name for digest in reached if taken[digest].kind != "transformation")
            result.revoked(entry, f"{key} is REVOKED in its VSTD lineage", names)
            if names:
                result.facts.setdefault("blastRadius", {})[entry.record.name] = names
        elif artifact.status not in ("VALID", "UNKNOWN"):
            result.alerts.append(f"{entry.record.name} is {artifact.status}")
    for conflict in hypergraph.conflicts:
        result.alerts.append(
            f"the {conflict.predicate} of {conflict.subject_id} is in conflict "
            f"({' or '.join(conflict.competing_values)}). To hold releases back, sign it: modelseal judge conflict"
        )


def _by_id[T](items: list[T], field: str) -> dict[str, T]:
    found: dict[str, T] = {}
    for item in items:
        if found.setdefault(key := getattr(item, field), item) != item:
            raise errors.InputError(f"the {field} {key!r:.200} is used for two different things; give each its own")
    return found


def _artifact(
    artifact: _Artifact, rights: _Rights | None, person: _Contributor | None, result: foreign.Imported
) -> graph.Node:
    name, licence = artifact.label or artifact.artifact_id, rights.license_spdx if rights else ""
    content = result.sha256(artifact.content_digest, name)
    if RECORD_FIELD in artifact.attributes:
        return graph.exported(str(artifact.attributes[RECORD_FIELD]), name, content, licence)
    parameters = foreign.stated(
        id=artifact.artifact_id,
        type=artifact.artifact_type,
        records=artifact.record_count,
        declaredStatus=artifact.status,
        declaredCommercialUse=rights and rights.commercial_allowed,
        declaredRestrictions=rights and rights.usage_restrictions,
    )
    fields = foreign.stated(
        content=content,
        licence=licence,
        location=next(iter(artifact.storage_uris), str(artifact.attributes.get("source_repository", ""))),
        # VALID is the writer's own word, and makes nothing known.
        provenance="unknown" if artifact.status == "UNKNOWN" else None,
        contributors=person and (person.name or person.contributor_id,),
        parameters=parameters,
    )
    return graph.Node(_KINDS.get(artifact.artifact_type, "config"), name, fields)


def _transformation(step: _Transformation, nodes: graph.Graph) -> None:
    key, name = f"transformation {step.transformation_id}", step.label or step.transformation_id
    if RECORD_FIELD in step.parameters:
        nodes.add(key, graph.exported(str(step.parameters[RECORD_FIELD]), name, None, None))
        return
    for port in (*step.inputs, *step.outputs):
        if f"artifact {port.artifact_id}" not in nodes.nodes:
            raise errors.InputError(
                f"{name:.200} refers to {port.artifact_id!r:.200}, which is not among the artifacts"
            )
    software = step.software_provenance
    parameters = foreign.stated(
        id=step.transformation_id,
        type=step.transformation_type,
        parameters=step.parameters,
        software=software,
        environment=step.execution_environment,
    )
    nodes.add(key, graph.Node("transformation", name, {"parameters": parameters}))
    if step.status != "COMPLETED":
        nodes.result.alerts.append(f"the transformation {name} is {step.status}")
    script, commit = str(software.get("script", "")), str(software.get("commit_sha", ""))
    if script or commit:
        repository = str(software.get("repository") or software.get("repo") or "")
        code = graph.Node("code", script or repository or commit, foreign.stated(commit=commit, location=repository))
        nodes.add(f"code of {key}", code)
        nodes.link(key, "used-code", f"code of {key}")
    for port in step.inputs:
        source = f"artifact {port.artifact_id}"
        nodes.link(key, _edge(step, port, nodes.nodes[source].kind), source, port.role)
    for port in step.outputs:
        nodes.link(f"artifact {port.artifact_id}", "produced-by", key)


def _edge(step: _Transformation, port: _Port, kind: records.Kind) -> str:
    if kind != "dataset":
        return "derived-from"
    if step.transformation_type == "EVALUATION":
        return "evaluated-on"
    if step.transformation_type in _TRAINING:
        return "trained-on" if _EVALUATING.isdisjoint(port.role.upper().split("_")) else "evaluated-on"
    return "derived-from"
