"""The data office's decisions on one dataset, for one use."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from modelseal.api import contract
from modelseal.core import claims, clock, docket, lineage, records

Decision = docket.Signed[claims.DataUse]


class Permission(NamedTuple):
    lineage: lineage.Lineage
    digest: str
    record: records.Record
    needed: bool
    """Whether the contract demands a decision on it."""
    licence: str
    """As declared today: in the record, or in its latest correction."""
    denials: list[Decision]
    """In force for this use."""
    granted: list[Decision]
    """For any use, at any time."""
    permits: list[Decision]
    """For this use: those that cite today's licence if there are any, else the rest."""

    @property
    def reopened(self) -> bool:
        return bool(self.permits) and self.permits[0].body.licence != self.licence


def gather(graph: lineage.Lineage, terms: contract.ContractSpec, filed: docket.Docket) -> Iterator[Permission]:
    """For each dataset that needs a decision or has one."""
    decided = set(graph.named_in(filed.subjects(claims.DataUse)))
    for digest, record in graph.datasets.items():
        needed = terms.require_permissions and graph.whole and is_source(graph, record)
        if needed or digest in decided:
            yield of(graph, digest, needed, terms.use, filed)


def is_source(graph: lineage.Lineage, dataset: records.Record) -> bool:
    """Only a builder's word passes permissions down, so a bare derived-from edge spares no decision."""
    return not any(
        source.kind == "dataset" and inner.type not in lineage.WEAK_EDGES
        for edge, transformation in graph.targets(dataset)
        if edge.type == "produced-by"
        for inner, source in graph.targets(transformation)
    )


def corrected_licence(filed: docket.Docket, *subjects: str | None) -> str | None:
    corrections = filed.about(claims.Declaration, *subjects)
    latest = max(corrections, key=lambda signed: (signed.body.issued_at, signed.claim.digest), default=None)
    return latest.body.licence if latest else None


def of(graph: lineage.Lineage, digest: str, needed: bool, use: str, filed: docket.Docket) -> Permission:
    record = graph.records[digest]
    licence = corrected_licence(filed, digest, record.content) or record.licence
    decisions = filed.about(claims.DataUse, digest, record.content)
    denials = [d for d in decisions if use in d.body.uses and _denies(d, filed)]
    granted = [d for d in decisions if d.body.decision == "permitted" and filed.relied_on(d)]
    permits = [d for d in granted if use in d.body.uses]
    citing = [d for d in permits if d.body.licence == licence]
    return Permission(graph, digest, record, needed, licence, denials, granted, citing or permits)


def _denies(decision: Decision, filed: docket.Docket) -> bool:
    denied = decision.body.decision == "denied"
    return denied and in_force(decision.body, filed.time) and not filed.lifted(decision)


def in_force(body: claims.DataUse, time: clock.Clock) -> bool:
    return time.started(body.not_before) and not time.ended(body.not_after)


def end(permits: list[Decision], now: datetime) -> datetime:
    """When the cover that holds now runs out. A renewal that starts in time extends it."""
    covered = now
    for body in sorted((d.body for d in permits), key=lambda body: body.not_before or now):
        if (body.not_before or now) <= covered:
            covered = max(covered, body.not_after or clock.FOREVER)
    return covered


def uses(permission: Permission, filed: docket.Docket) -> set[str]:
    """Every use that the dataset is permitted for now."""
    current = [
        d
        for d in permission.granted
        if d.body.licence == permission.licence and in_force(d.body, filed.time) and not filed.superseded(d)
    ]
    decisions = filed.about(claims.DataUse, permission.digest, permission.record.content)
    denied = {use for d in decisions if _denies(d, filed) for use in d.body.uses}
    return {use for d in current for use in d.body.uses} - denied
