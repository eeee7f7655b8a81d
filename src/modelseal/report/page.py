"""The report: one HTML file that loads nothing and runs only its own script."""

import base64
import hashlib
import importlib.resources
from collections.abc import Iterable
from datetime import datetime, timedelta

import jinja2

from modelseal import errors
from modelseal.core import codes, findings, verifier
from modelseal.ledger import book, queries, worlds
from modelseal.report import fleet, timeline

_SOON = timedelta(days=14)
_EVENTS = 100
_SIGNS = {"passes": "✓", "fails": "✗", "unjudged": "?"}


def render(
    judge: verifier.Verifier, ledger: book.Book | None, at: datetime, source: str, warnings: Iterable[str] = ()
) -> str:
    """Releases come from `judge`, and those that it no longer knows from the ledger."""
    rows = {(row.namespace, row.bundle): row for row in fleet.rows(judge, at)}
    try:
        for past in worlds.of_every_release(ledger, at, besides=rows.keys()) if ledger else ():
            rows = {(row.namespace, row.bundle): row for row in fleet.rows(past, at)} | rows
    except errors.InputError as error:
        warnings = [*warnings, f"Releases that only the ledger knows are left out: {error}"]
    releases = sorted(rows.values(), key=lambda row: (row.admitted, not _expiring(row, at), row.namespace, row.name))
    events = [event for event in queries.log(ledger) if event.at <= at] if ledger else []

    style = _asset("page.css")
    script = f"/* dagre\n{_asset('dagre/LICENSE')}*/\n{_asset('dagre/dagre.min.js')}\n{_asset('page.js')}"
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"when": findings.when, "minute": lambda t: findings.when(t)[:16].replace("T", " ")}
    return environment.from_string(_asset("page.html")).render(
        policy=f"default-src 'none'; base-uri 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
        style=style,
        script=script,
        source=source,
        warnings=warnings,
        at=at,
        soon=_SOON,
        signs=_SIGNS,
        gates=codes.SIX_GATES,
        releases=releases,
        refused=sum(not row.admitted for row in releases),
        expiring=sum(_expiring(row, at) for row in releases),
        ledger=ledger.reader if ledger else None,
        timeline=timeline.of(ledger, {key: row.admitted for key, row in rows.items()}, at) if ledger else None,
        events=events[::-1][:_EVENTS],
    )


def _expiring(row: fleet.Row, at: datetime) -> bool:
    return row.expiry is not None and row.expiry < at + _SOON


def _asset(name: str) -> str:
    return (importlib.resources.files("modelseal.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
