"""One row for each release: its verdict, its gates and its lineage."""

import dataclasses
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from modelseal.core import codec, codes, findings, standing, verifier
from modelseal.ledger import wording
from modelseal.report import folding

_MEMBERS = 200  # listed for one fold


@dataclasses.dataclass(frozen=True)
class Row:
    namespace: str
    name: str
    bundle: str
    model: str
    admitted: bool
    verdict: str
    gates: dict[codes.Gate, str]
    rollback: str
    expiry: datetime | None
    approvers: Sequence[str]
    evidence: Sequence[str]
    remarks: list[tuple[str, str, Sequence[findings.Finding]]]
    """Groups of findings, each after its look and its heading."""
    graph: dict[str, Any]


def rows(judge: verifier.Verifier, at: datetime) -> Iterator[Row]:
    """Live releases, and retained ones whose ModelRelease is gone."""
    known = judge.world
    for namespace in sorted(known.releases.keys() | known.kept.keys()):
        bundles = {spec.bundle for spec in known.releases.get(namespace, {}).values()}
        hearing = judge.hearing(namespace, at)
        for bundle in sorted(bundles | known.kept.get(namespace, {}).keys()):
            if found := hearing.standing(bundle):
                yield _row(hearing, found)


def _row(hearing: standing.Hearing, found: standing.Standing) -> Row:
    release, verdict = found.ruling.release, found.ruling.verdict
    failing = {finding.gate for finding in found.findings}
    today = found.today.verdict if found.today else verdict
    lapsed = [finding for finding in today.findings if found.admitted]
    causes = sorted(found.findings, key=lambda finding: not finding.ends)
    ends = [end for end in (today.next_expiry, verdict.next_expiry, verdict.permission_ends) if end]
    return Row(
        namespace=hearing.namespace,
        name=release.name,
        bundle=release.digest,
        model=release.bundle.model if release.bundle else "",
        admitted=found.admitted,
        verdict="Refused" if found.findings else "Promoted" if found.promoted else "Admitted",
        gates={
            gate: "fails" if gate in failing else "unjudged" if gate in verdict.unjudged else "passes"
            for gate in codes.SIX_GATES
        },
        rollback=_rollback(hearing, found),
        expiry=min(ends, default=None) if found.admitted else None,
        approvers=verdict.approvers,
        evidence=list(map(wording.evaluation, verdict.evaluations)),
        remarks=[
            ("blocking", "", found.findings),
            ("noted", "It may keep serving, but could not be promoted today:", lapsed),
            ("noted", "", verdict.notices),
        ],
        graph=_plain(folding.fold([release], [finding.subject for finding in causes])),
    )


def _rollback(hearing: standing.Hearing, found: standing.Standing) -> str:
    if not found.rollback:
        approval = found.ruling.verdict.approval
        return "stop serving" if approval and approval.stop_plan else ""
    kept = hearing.kept(found.rollback)
    names = hearing.world.named(hearing.namespace, found.rollback)
    return kept.spec.name if kept else names[0] if names else codec.short(found.rollback)


def _plain(graph: folding.Graph) -> dict[str, Any]:
    nodes = [
        {"name": n.name, "kind": n.kind, "mark": n.mark, "count": len(n.members), "members": n.members[:_MEMBERS]}
        for n in graph.nodes
    ]
    return {"nodes": nodes, "edges": graph.edges}
