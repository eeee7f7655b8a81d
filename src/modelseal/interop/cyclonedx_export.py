"""Writing a closure as a CycloneDX 1.6 ML-BOM."""

import urllib.parse
import uuid
from typing import Any

from modelseal.core import findings
from modelseal.interop import cyclonedx, foreign, subject

_URI_CHARACTERS = "%/:?#@!$&'()*+,;="
_TYPES = {
    "adapter": "machine-learning-model",
    "bundle": "machine-learning-model",
    "code": "application",
    "compiler": "application",
    "dataset": "data",
    "environment": "platform",
    "hardware": "device",
    "image": "container",
    "transformation": "application",
    "weights": "machine-learning-model",
}


def write(release: subject.Subject, version: str) -> dict[str, Any]:
    """Each record is a component, each edge a dependency. Edge types survive in the record that it carries."""
    components = {digest: _component(entry, release) for digest, entry in release.entries.items()}
    top = components.pop(release.bundle)
    metrics = [
        foreign.stated(type=name, value=str(value), slice=cohort)
        for evaluation in release.evaluations
        for cohort, scores in (("", evaluation.metrics), *((n, c.metrics) for n, c in evaluation.cohorts.items()))
        for name, value in scores.items()
    ]
    if metrics:
        top.setdefault("modelCard", {})["quantitativeAnalysis"] = {"performanceMetrics": metrics}
    timestamp = findings.when(release.at)
    return {
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": uuid.uuid5(uuid.NAMESPACE_URL, f"{release.bundle}@{timestamp}").urn,
        "version": 1,
        "metadata": {
            "timestamp": timestamp,
            "tools": {"components": [{"type": "application", "name": "modelseal", "version": version}]},
            "component": top,
        },
        "components": list(components.values()),
        "dependencies": [
            {"ref": digest, "dependsOn": sorted({edge.to for edge in entry.record.edges})}
            for digest, entry in release.entries.items()
        ],
    }


def _component(entry: foreign.Entry, release: subject.Subject) -> dict[str, Any]:
    record = entry.record
    kind = _TYPES.get(record.kind, "file")
    properties = foreign.stated(
        **{
            "modelseal:kind": record.kind,
            cyclonedx.WITHDRAWN_PROPERTY: release.withdrawn.get(entry.digest),
            cyclonedx.RECORD_PROPERTY: entry.text,
        }
    )
    datasets = [{"ref": digest} for digest in _datasets(entry, release)] if kind == "machine-learning-model" else []
    location = urllib.parse.quote(record.location, safe=_URI_CHARACTERS)
    return {"type": kind, "bom-ref": entry.digest, "name": record.name} | foreign.stated(
        authors=[{"name": name} for name in record.contributors],
        hashes=record.content and [{"alg": "SHA-256", "content": record.content.removeprefix("sha256:")}],
        # As a name, since `id` must be on SPDX's list and a record's licence is free text.
        licenses=record.licence and [{"license": {"name": record.licence, "acknowledgement": "declared"}}],
        externalReferences=location and [{"type": "distribution", "url": location}],
        data=[{"type": "dataset", "name": record.name}] if kind == "data" else None,
        modelCard=datasets and {"modelParameters": {"datasets": datasets}},
        properties=[{"name": name, "value": value} for name, value in properties.items()],
    )


def _datasets(model: foreign.Entry, release: subject.Subject) -> list[str]:
    """What it, or the step that made it, was trained or evaluated on."""
    makers = [target for edge, target in release.targets(model) if edge.type == "produced-by"]
    edges = (edge for entry in (model, *makers) for edge in entry.record.edges)
    found = {edge.to for edge in edges if edge.type in ("trained-on", "evaluated-on")}
    if model.digest == release.bundle:
        found.update(item.held_out for item in release.evaluations if item.held_out in release.entries)
    return sorted(found)
