"""The answers of `modelseal audit`, as a table, JSON or CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import click

from modelseal.cli import options
from modelseal.core import findings

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\N{FULLWIDTH EQUALS SIGN}")


def show(rows: Sequence[Row], fields: Sequence[str], columns: Sequence[str], output: str) -> None:
    """`columns` are the fields that people see."""
    if output == "json":
        options.echo_json(rows)
    elif output == "csv":
        click.echo(_csv([fields, *([_cell(row, field) for field in fields] for row in rows)]), nl=False)
    elif rows:
        table = ([_marked(row, column) or "-" for column in columns] for row in rows)
        options.echo_table([column.upper() for column in columns], table)
    else:
        click.echo("Nothing is on record.", err=True)


def _cell(row: Row, field: str) -> str:
    match value := row[field]:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return findings.when(value)
        case list() | tuple():
            return (" > " if field == "path" else "; ").join(value)
    return str(value)


def _marked(row: Row, field: str) -> str:
    return ("by " if field == "until" and row["estimated"] else "") + _cell(row, field)


def _csv(rows: Iterable[Sequence[str]]) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such a cell gains an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = map(findings.printable, row)
        writer.writerow(f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in cells)
    return text.getvalue()
