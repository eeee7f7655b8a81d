"""The data office's decisions on one dataset, for one use."""

import collections
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from modelseal.api import contract
from modelseal.core import claims, clock, codes, docket, findings, lineage, records

Finding = findings.Finding
Decision = docket.Signed[claims.DataUse]


class Permission(NamedTuple):
    """Shared by the datasets that have the same decisions, licence and exposure, so that it is judged once."""

    lineage: lineage.Lineage
    members: list[str]
    needed: bool
    """Whether the contract demands a decision on it."""
    licence: str
    """As declared today: in the record, or in its latest correction."""
    decisions: list[Decision]
    denials: list[Decision]
    """In force for this use."""
    granted: list[Decision]
    """For any use, at any time."""
    permits: list[Decision]
    """For this use, at any time."""
    reopened: Decision | None
    """A permit in force that cites another licence, if none cites today's."""

    @property
    def digest(self) -> str:
        """One member, to stand for all."""
        return self.members[0]

    def report(self, code: codes.Code, before: str, after: str = "", ends: bool = False) -> Iterator[Finding]:
        """One for each member, with its name between `before` and `after`."""
        for digest in self.members:
            yield self.lineage.finding(code, digest, before + self.lineage.records[digest].name + after, ends)


def gather(graph: lineage.Lineage, terms: contract.ContractSpec, filed: docket.Docket) -> Iterator[Permission]:
    """For each dataset that needs a decision, and anything in use that has one."""
    filings = [*filed.filings(claims.DataUse), *filed.filings(claims.Declaration)]
    demanded = terms.require_permissions and graph.whole
    chosen = graph.datasets.copy() if demanded else {}
    spared = {digest for digest, record in graph.produced.items() if not is_source(graph, record)}
    # A decision on some bytes counts whatever kind a record gives them.
    others = {d: r for d, r in graph.records.items() if r.kind != "dataset"} if demanded else graph.records
    for by_subject in filed.filings(claims.DataUse):
        for digest, record in others.items():
            decided = digest in by_subject or record.content in by_subject
            if decided and graph.exposure(digest) > lineage.Exposure.POOL:
                chosen[digest] = record
                spared.add(digest)
    # Datasets are grouped a column at a time, which is quicker than a record at a time.
    names = (chosen, [record.content or "" for record in chosen.values()])
    traits = zip(
        map(spared.__contains__, chosen),
        map(graph.exposures.get, chosen),
        [record.licence for record in chosen.values()],
        *(map(id, map(by_subject.get, column)) for by_subject in filings for column in names),
        strict=True,
    )
    groups = collections.defaultdict(list)
    for digest, trait in zip(chosen, traits, strict=True):
        groups[trait].append(digest)
    for members in groups.values():
        yield of(graph, members, members[0] not in spared, terms.use, filed)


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


def of(graph: lineage.Lineage, members: list[str], needed: bool, use: str, filed: docket.Docket) -> Permission:
    digest, record = members[0], graph.records[members[0]]
    licence = corrected_licence(filed, digest, record.content) or record.licence
    decisions = filed.about(claims.DataUse, digest, record.content)
    denials = [d for d in decisions if use in d.body.uses and _denies(d, filed)]
    granted = [d for d in decisions if d.body.decision == "permitted" and filed.relied_on(d)]
    permits = [d for d in granted if use in d.body.uses]
    current = [d for d in permits if in_force(d.body, filed.time) and not filed.superseded(d)]
    reopened = current[0] if current and all(d.body.licence != licence for d in current) else None
    return Permission(graph, members, needed, licence, decisions, denials, granted, permits, reopened)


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
    denied = {use for d in permission.decisions if _denies(d, filed) for use in d.body.uses}
    return {use for d in current for use in d.body.uses} - denied
