"""Writing a closure as a VSTD-DATA-0.1 receipt.

It claims no more than records do: every artifact is DECLARED, and UNKNOWN unless it is withdrawn.
"""

import collections
import platform
from collections.abc import Iterable
from typing import Any

from modelseal.core import findings
from modelseal.interop import foreign, subject, vstd

Json = dict[str, Any]

_TYPES = {
    "adapter": "ADAPTER",
    "bundle": "SUBMISSION_ARTIFACT",
    "code": "RAW_SOURCE_FILE",
    "dataset": "CORPUS",
    "hardware": "HARDWARE_EVIDENCE",
    "weights": "MODEL",
}
_WEIGHTS = {
    "source_coverage": 0.25,
    "transformation_coverage": 0.25,
    "content_integrity": 0.25,
    "license_coverage": 0.15,
    "contributor_coverage": 0.10,
}


def write(release: subject.Subject, version: str) -> Json:
    hypergraph = _hypergraph(release)
    artifacts, steps = hypergraph["artifacts"], hypergraph["transformations"]
    made, used = _ids(steps, "outputs"), _ids(steps, "inputs")
    roots = [artifact for artifact in artifacts if artifact["artifact_id"] not in made]
    receipt = {
        "schema_version": vstd.VERSION,
        "receipt_id": f"VFY-DATA-{int(release.bundle[7:], 16) % 10**6:06}",
        "dataset_spec": {
            "dataset_id": release.bundle,
            "title": release.name,
            "description": "The lineage of a model release, as its records declare it.",
            "target_artifact_id": release.bundle,
            "status": "IMPLEMENTED_UNVALIDATED",
        },
        "hypergraph": hypergraph,
        "completeness_metrics": _completeness(artifacts, roots, steps),
        "policy_evaluations": [],
        "independent_audit": {
            "overall_verdict": "INDETERMINATE",
            "acyclic_hypergraph": True,  # Records cannot cycle.
            "integrity_passed": True,  # In VSTD: every artifact declares a digest.
            "root_sources_count": len(roots),
            "terminal_outputs_count": len(artifacts) - len(used),
            "transformations_count": len(steps),
            "trusted_computing_base": {"modelseal": version},
            "audit_notes": ["Written by the producer. The described bytes were not hashed again."],
        },
        "provenance": {
            "target_name": release.name,
            "git": {},
            "runtime": {"python_version": platform.python_version()},
            "captured_at_utc": findings.when(release.at),
        },
        "reproducibility": {"highest_demonstrated_level": "NOT_DEMONSTRATED"},
    }
    return receipt | {"canonical_digest": vstd.digest(receipt)}


def _hypergraph(release: subject.Subject) -> Json:
    outputs: dict[str, list[str]] = collections.defaultdict(list)
    for digest, entry in release.entries.items():
        for edge in entry.record.edges:
            if edge.type == "produced-by":
                outputs[edge.to].append(digest)
    artifacts, steps = [], []
    for digest, entry in release.entries.items():
        edges = [edge for edge in entry.record.edges if edge.type != "produced-by"]
        inputs = [{"artifact_id": edge.to, "role": edge.type.upper().replace("-", "_")} for edge in edges]
        if entry.record.kind != "transformation":
            artifacts.append(_artifact(entry, release))
            if inputs:
                steps.append(_step(f"edges:{digest}", entry, inputs, [digest], {vstd.CONNECTIVE_FIELD: True}))
            continue
        # A VSTD transformation needs an input and can have no status, so its own record stands in as an artifact.
        if not inputs or digest in release.withdrawn:
            artifacts.append(_artifact(entry, release))
            inputs.append({"artifact_id": digest, "role": "RECORD"})
        step = _step(f"step:{digest}", entry, inputs, outputs[digest], {vstd.RECORD_FIELD: entry.text})
        for edge, target in release.targets(entry):
            if edge.type == "used-code":
                step["software_provenance"] = foreign.stated(script=target.record.name, commit_sha=target.record.commit)
        steps.append(step)
    people = sorted({artifact["contributor_id"] for artifact in artifacts} - {None})
    licences = sorted({artifact["rights_id"] for artifact in artifacts} - {None})
    return {
        "artifacts": artifacts,
        "transformations": steps,
        "contributors": [{"contributor_id": name, "name": name, "contributor_type": "UNKNOWN"} for name in people],
        # VSTD's own reader takes a missing commercial_allowed for true, and a declared licence permits nothing.
        "rights": [{"rights_id": name, "license_spdx": name, "commercial_allowed": False} for name in licences],
        "conflicts": [],
    }


def _artifact(entry: foreign.Entry, release: subject.Subject) -> Json:
    record = entry.record
    return {
        "artifact_id": entry.digest,
        "label": record.name,
        "artifact_type": _TYPES.get(record.kind, "CONFIG"),
        # VSTD demands a digest. Where no bytes are described, the artifact is the record itself.
        "content_digest": (record.content or entry.digest).removeprefix("sha256:"),
        "status": "REVOKED" if entry.digest in release.withdrawn else "UNKNOWN",
        "evidence_class": "DECLARED",
        "rights_id": record.licence or None,
        "contributor_id": ", ".join(record.contributors) or None,
        "storage_uris": [record.location] if record.location else [],
        "attributes": {
            "kind": record.kind,
            "digest_of": "content" if record.content else "record",
            vstd.RECORD_FIELD: entry.text,
        },
    }


def _step(key: str, entry: foreign.Entry, inputs: list[dict[str, str]], outputs: list[str], parameters: Json) -> Json:
    trains = any(port["role"] == "TRAINED_ON" for port in inputs)
    return {
        "transformation_id": key,
        "label": entry.record.name,
        # The vocabulary has no "other", and these two say the least.
        "transformation_type": "TRAINING"
        if trains
        else ("WORKLOAD_EXECUTION" if entry.record.kind == "transformation" else "EVIDENCE_BINDING"),
        "inputs": inputs,
        "outputs": [{"artifact_id": digest, "role": "OUTPUT"} for digest in outputs],
        "software_provenance": {},
        "parameters": parameters,
        "execution_environment": {},
        "evidence_class": "DECLARED",
    }


def _ids(steps: Iterable[Json], side: str) -> set[str]:
    return {port["artifact_id"] for step in steps for port in step[side]}


def _completeness(artifacts: list[Json], roots: list[Json], steps: list[Json]) -> Json:
    """By VSTD's definitions, over the hypergraph: its validator recomputes them, and they differ from ours."""

    def share(items: list[Json], field: str) -> float:
        return sum(bool(item[field]) for item in items) / max(len(items), 1)

    shares = {
        "source_coverage": share(roots, "storage_uris"),
        "transformation_coverage": share(steps, "software_provenance"),
        "content_integrity": share(artifacts, "content_digest"),
        "license_coverage": share(roots, "rights_id"),
        "contributor_coverage": share(artifacts, "contributor_id"),
    }
    overall = 0.0
    for name, weight in _WEIGHTS.items():
        overall += shares[name] * weight  # Not sum(), whose rounding depends on Python's version.
    rounded = {name: round(value, 4) for name, value in (shares | {"overall_completeness": overall}).items()}
    return rounded | {"lineage_depth": _depth(roots, steps)}


def _depth(roots: list[Json], steps: list[Json]) -> int:
    """The most steps that any artifact is from its nearest source."""
    users: dict[str, list[int]] = collections.defaultdict(list)
    for number, step in enumerate(steps):
        for port in step["inputs"]:
            users[port["artifact_id"]].append(number)
    level = {root["artifact_id"] for root in roots}
    seen, depth = set(level), -1
    while level:
        level = _ids((steps[number] for number in {n for key in level for n in users[key]}), "outputs") - seen
        seen |= level
        depth += 1
    return depth
