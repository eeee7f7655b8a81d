"""What `modelseal import` says of what it read."""

import collections
import json
import textwrap
from collections.abc import Sequence
from typing import Any

import click

from modelseal.core import codec, findings
from modelseal.interop import foreign

_ROWS = 20
_SIGNATURES = {
    "none": "none; what it says is only declared",
    "unchecked": "NOT CHECKED; give --policy, --public-key, or --trusted-root with an identity",
    "verified": "verified, by {}",
    "failed": "FAILED",
}


def as_json(result: foreign.Imported) -> dict[str, Any]:
    return {
        "file": result.origin,
        "format": result.format,
        "signature": {"status": result.signature, "signer": result.signer or None},
        "records": [{"digest": e.digest, "record": json.loads(e.text), "text": e.text} for e in result.entries],
        "claims": [result.claim] if result.claim else [],
        "unsigned": [result.statement] if result.statement else [],
        "metrics": [metric._asdict() for metric in result.metrics],
        "facts": result.facts,
        "alerts": result.alerts,
        "failures": result.failures,
        "notes": sorted(set(result.notes)),
    }


def echo(
    results: Sequence[foreign.Imported], contract: str | None, wanted: list[findings.Finding] | None, written: list[str]
) -> None:
    for result in results:
        _describe(result)
        click.echo()
    if wanted is not None:
        _echo(f"Contract {contract} still needs:" if wanted else f"Contract {contract} needs only a built workload.")
        for finding in wanted:
            _echo(f"  {finding.gate:<10} {finding}")
    for path in written:
        _echo(f"Wrote {path}")
    # Last, where they are seen.
    for result in results:
        _some("ALERT", [f"{result.origin}: {alert}" for alert in result.alerts], indent="")
        _some("REFUSED", [f"{result.origin}: {failure}" for failure in result.failures], indent="")


def _describe(result: foreign.Imported) -> None:
    _echo(f"{result.origin}: {result.format}")
    _some("signature", [_SIGNATURES[result.signature].format(result.signer)])
    kinds = collections.Counter(entry.record.kind for entry in result.entries)
    took = [f"{count:,} {kind}" for kind, count in sorted(kinds.items())]
    took += ["the signed claim"] * bool(result.claim) + ["an unsigned claim"] * bool(result.statement)
    _some("took", [", ".join(took) or "nothing"])
    # Models and data first, since a long list is cut short.
    descendants_first = result.entries[::-1]
    shown = sorted(descendants_first, key=lambda entry: entry.record.kind in ("code", "config"))
    _some("record", [_row(entry) for entry in shown])
    _some(
        "metric",
        [
            f"{m.name} = {textwrap.shorten(str(m.value), 80, placeholder=' …')}" + (f" on {m.on}" if m.on else "")
            for m in result.metrics
        ],
    )
    for name, value in result.facts.items():
        _some("fact", [f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"])
    _some("note", sorted(set(result.notes)))


def _row(entry: foreign.Entry) -> str:
    record = entry.record
    details = [codec.short(record.content or ""), record.commit and f"commit {record.commit:.12}", record.licence]
    return f"{record.kind} {record.name}" + (f" ({', '.join(filter(None, details))})" if any(details) else "")


def _some(label: str, lines: Sequence[str], indent: str = "  ") -> None:
    for line in lines[:_ROWS]:
        _echo(f"{indent}{label:<10} {line}")
    if len(lines) > _ROWS:
        _echo(f"{indent}{label:<10} … and {len(lines) - _ROWS:,} more; -o json lists them")


def _echo(line: str) -> None:
    click.echo(findings.printable(line))
