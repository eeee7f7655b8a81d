"""A contract's rubric, as a record that evaluations name and as the test that their metrics must pass."""

import functools
from collections.abc import Iterator

from modelseal.api import contract
from modelseal.core import claims, codes, records

Code = codes.Code
_Bounds = tuple[str, str | None, float | None, float | None]


def record(rubric: contract.Rubric) -> str:
    """The rubric's record. It follows from the thresholds alone, so nobody has to store or type it."""
    return _record(rubric.kind, frozenset((t.metric, t.cohort, t.min, t.max) for t in rubric.thresholds))


def digest(rubric: contract.Rubric) -> str:
    return records.digest(record(rubric))


@functools.lru_cache(maxsize=1024)
def _record(kind: str, thresholds: frozenset[_Bounds]) -> str:
    rows = [dict(zip(("metric", "cohort", "min", "max"), row, strict=True)) for row in sorted(thresholds, key=repr)]
    return records.write(records.new("rubric", kind, parameters={"thresholds": rows}))


def shortfalls(rubric: contract.Rubric, evaluation: claims.Evaluation) -> Iterator[tuple[Code, str]]:
    """Each way in which the metrics miss the rubric. The evaluator's own "pass" is not consulted."""
    if evaluation.cases < rubric.min_cases:
        yield Code.TOO_FEW_CASES, f"it has {evaluation.cases} cases, and {rubric.min_cases} are needed"
    for threshold in rubric.thresholds:
        for label, metrics in _populations(threshold, evaluation):
            value = metrics.get(threshold.metric)
            if threshold.metric not in metrics:
                yield Code.METRIC_MISSING, f"it does not report {label}"
            elif not isinstance(value, float):
                yield Code.METRIC_NOT_A_NUMBER, f"{label} is {value!r}, not a number"
            elif threshold.min is not None and value < threshold.min:
                yield Code.METRIC_FAILS_RUBRIC, f"{label} is {value}, below the rubric's {threshold.min}"
            elif threshold.max is not None and value > threshold.max:
                yield Code.METRIC_FAILS_RUBRIC, f"{label} is {value}, above the rubric's {threshold.max}"


def _populations(threshold: contract.Threshold, evaluation: claims.Evaluation) -> Iterator[tuple[str, claims.Metrics]]:
    if threshold.cohort is None:
        yield threshold.metric, evaluation.metrics
        return
    every = threshold.cohort == "*" and evaluation.cohorts
    for name in evaluation.cohorts if every else (threshold.cohort,):
        cohort = evaluation.cohorts.get(name)
        yield f"{threshold.metric} for the cohort {name}", cohort.metrics if cohort else {}
