"""An evaluator's results: a full report, or a flat table of names and numbers, in JSON, YAML or CSV."""

import csv
import io
import re
from collections.abc import Collection
from typing import Any

from modelseal import errors, files

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
# 1,234 could be either of two numbers, so it is neither.
_DECIMAL_COMMA = re.compile(r"[-+]?(?![1-9]\d{0,2},\d{3}\Z)\d+,\d+([eE][-+]?\d+)?", re.ASCII)
_NOT_FINITE = r"[-+]?\.?(?:nan|inf|infinity)"
_NAMED_NOT_FINITE = re.compile(rf"""([\w.@/-]{{1,100}})["']?\s*:\s*({_NOT_FINITE})\b""", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand|sub) ?)?totals?:?|(sum|average|avg\.?|mean|median|overall):?", re.IGNORECASE)
_REPORT_FIELDS = ("cases", "cohorts", "evaluator", "exclusions", "metrics", "probes", "result", "split")


def read(path: files.Path, needed: Collection[str]) -> tuple[dict[str, Any], list[str]]:
    """Fields of an evaluation claim, and what was left out of them, each with the reason.

    A `needed` metric is never left out: it is a number, or an error.
    """
    origin = files.name(path)
    is_table = origin.lower().endswith((".csv", ".tsv"))
    data, skipped = _table(files.read_text(path), origin, needed) if is_table else (_mapping(path), [])
    if not isinstance(data.get("metrics"), dict):
        report = {key: data.pop(key) for key in _REPORT_FIELDS if key in data and key != "metrics"}
        data = report | {"metrics": data}
    elif unknown := data.keys() - set(_REPORT_FIELDS):
        raise errors.InputError(f"{origin}: {min(unknown)}: unknown field; a report has {', '.join(_REPORT_FIELDS)}")
    cohorts = data.get("cohorts") or {}
    if not isinstance(cohorts, dict):
        raise errors.InputError(f"{origin}: cohorts: should be a mapping of names to their cases and metrics")
    for field, group in {"": data, **{f"cohorts.{name}.": each for name, each in cohorts.items()}}.items():
        if not isinstance(group, dict) or not isinstance(group.get("metrics"), dict):
            raise errors.InputError(f"{origin}: {field}metrics: should be a mapping of names to numbers")
        numbers = {}
        for name, value in group["metrics"].items():
            number = _number(value, f"{origin}: {field}{name}", name in needed)
            if number is None:
                skipped.append(f"{field}{name} (not a number)")
            else:
                numbers[name] = number
        group["metrics"] = numbers
        if "cases" in group:
            group["cases"] = _count(group["cases"], f"{origin}: {field}cases")
    return {key: value for key, value in data.items() if value is not None}, skipped


def _mapping(path: files.Path) -> dict[str, Any]:
    text, origin = files.read_text(path), files.name(path)
    try:
        documents = files.parse_documents(text, origin)
    except errors.InputError as error:
        if "not a finite number" in str(error) and (match := _NAMED_NOT_FINITE.search(text)):
            raise _not_finite(f"{origin}: {match[1]}", match[2]) from error
        raise
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise errors.InputError(f"{origin}: should hold one mapping of metrics to numbers; name a table FILE.csv")
    return documents[0]


def _table(text: str, origin: str, needed: Collection[str]) -> tuple[dict[str, Any], list[str]]:
    """Either a row for each metric, or a row of names above one row of values."""
    text = re.sub(r"\Asep=.\r?\n", "", text)
    delimiter = next((sign for sign in "\t;|" if text.count(sign) > 1), ",")
    try:
        parsed = list(csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise errors.InputError(f"{origin}: not valid CSV: {error}") from error
    rows = [[cell.strip() for cell in row] for row in parsed]
    rows = [row for row in rows if any(row) and not row[0].startswith("#")]
    while len(rows) > 2 and sum(map(bool, rows[0])) == 1:
        del rows[0]  # A title.
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    rows = [[row[column] if column < len(row) else "" for column in used] for row in rows]
    labels = [next(filter(None, row)) for row in rows]
    summaries = [label for label in labels[1:] if _SUMMARY.fullmatch(label) and label not in needed]
    if len(used) > 2 and len(rows) == 2:
        summaries = []  # Under a row of names, it is the only row of values.
    rows = [row for row, label in zip(rows, labels, strict=True) if label not in summaries]
    table = {}
    for name, value in _pairs(rows, origin):
        if name in table:
            raise errors.InputError(f"{origin}: {name} appears twice; remove one")
        if name:
            table["cases" if name.lower() == "cases" else name] = value
    return table, [f"the row {label} (a summary of the others, not a metric)" for label in summaries]


def _pairs(rows: list[list[str]], origin: str) -> list[tuple[str, str]]:
    header = [cell.lower() for cell in rows[0]] if rows else []
    names = [header.index(word) for word in ("metric", "name", "key") if word in header]
    values = [header.index(word) for word in ("value", "score") if word in header]
    if names and values:
        return [(row[names[0]], row[values[0]]) for row in rows[1:]]
    if len(rows) == 2 and (len(header) != 2 or all(map(_NUMBER.match, rows[1]))):
        return list(zip(*rows, strict=True))
    if len(header) == 2:
        return [(name, value) for name, value in rows]
    raise errors.InputError(
        f"{origin}: should have the two columns metric and value, or a row of names above one row of values. "
        f"It has {len(rows)} rows of {max(map(len, rows), default=0)} columns; keep only the results to sign."
    )


def _number(value: Any, where: str, needed: bool) -> float | None:
    text = str(value).strip()
    if re.fullmatch(_NOT_FINITE, text, re.IGNORECASE):
        raise _not_finite(where, text)
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if _NUMBER.fullmatch(text) and abs(float(text)) < float("inf"):
        return float(text)
    if needed:
        raise errors.InputError(f"{where}: {text!r:.40} is not a plain number such as 0.91")
    return None


def _count(value: Any, where: str) -> int:
    text = str(value).strip()
    if not re.fullmatch(r"[0-9]{1,15}(\.00?)?|[0-9](\.[0-9]+)?[eE]\+?0?[0-9]", text) or float(text) % 1:
        raise errors.InputError(f"{where}: {text!r:.40} is not a whole number such as 1200, with no separators")
    return int(float(text))


def _not_finite(where: str, text: str) -> errors.InputError:
    return errors.InputError(f"{where}: is {text}, not a finite number. Fix the evaluation, and run it again.")
