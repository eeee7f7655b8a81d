"""Score a release by running the server's own pipeline on the held-out set."""

import collections
import json
import statistics
from pathlib import Path
from typing import NamedTuple

from . import documents, pipeline

# Only r7 has learnt that this is a legal matter.
SAMPLE = "Please delete all the data that you have about me."
_BINS = 10


class Case(NamedTuple):
    truth: str
    label: str
    confidence: float


def evaluate(model: Path, config: Path, held_out: Path, out: Path) -> None:
    served = pipeline.Pipeline(model, config)
    cohorts = collections.defaultdict(list)
    for row in documents.read(held_out):
        answer = served.triage(row["text"])
        cohorts[row["cohort"]].append(Case(row["label"], answer["label"], answer["confidence"]))
    probe = {
        "port": 8080,
        "method": "POST",
        "path": "/triage",
        "body": json.dumps({"text": SAMPLE}),
        "expect": served.triage(SAMPLE),
        "tolerance": 0.02,
    }
    report = {
        **score([case for cases in cohorts.values() for case in cases]),
        "split": "generated from templates that no training source uses",
        "cohorts": {name: score(cases) for name, cases in cohorts.items()},
        "probes": [probe],
    }
    out.write_text(json.dumps(report, indent=2) + "\n")


def score(cases: list[Case]) -> dict:
    labels = {case.truth for case in cases} | {case.label for case in cases}
    metrics = {
        "macro_f1": statistics.fmean(_f1(cases, label) for label in labels),
        "accuracy": statistics.fmean(case.label == case.truth for case in cases),
        "ece": _calibration_error(cases),
    }
    return {"cases": len(cases), "metrics": {name: round(value, 4) for name, value in metrics.items()}}


def _f1(cases: list[Case], label: str) -> float:
    hits = sum(case.label == case.truth == label for case in cases)
    return 2 * hits / sum((case.label == label) + (case.truth == label) for case in cases)


def _calibration_error(cases: list[Case]) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their cases."""
    gaps = [0.0] * _BINS
    for case in cases:
        gaps[min(int(case.confidence * _BINS), _BINS - 1)] += case.confidence - (case.label == case.truth)
    return sum(map(abs, gaps)) / len(cases)
