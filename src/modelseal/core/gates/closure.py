"""Closure: the graph is whole and well typed, and holds all that the contract demands, in the right place."""

from collections.abc import Iterator

from modelseal.api import contract
from modelseal.core import case, closure, codec, codes, facts, findings, lineage, records
from modelseal.core.binding import soundness

Code = codes.Code


def check(subject: case.Case, basis: case.Basis) -> Iterator[findings.Finding]:
    release = subject.release
    for graph in basis.lineages:
        yield from (finding for finding in graph.findings if finding.gate is codes.Gate.CLOSURE)
        if not graph.records and not graph.findings and graph is not release.lineage:
            message = f"no record hashes to the held-out set {codec.short(graph.root)}"
            yield findings.Finding(Code.RECORD_MISSING, graph.root, message)
        if subject.terms.require_builds:
            yield from _builds(subject, graph)
    if not release.bundle:
        return
    yield from _roles(release)
    for requirement in subject.terms.requires if release.lineage.whole else ():
        yield from _requirement(release, requirement)
    for name in release.bundle.config.keys() - {item.name for item in release.spec.config}:
        yield findings.Finding(Code.CONFIG_MISSING, name, f"the release has no copy of ConfigMap {name}")
    if not subject.settled_at:
        yield from facts.check(subject, basis)
    yield from soundness.check(release.bundle, subject.terms)


def _roles(release: closure.Closure) -> Iterator[findings.Finding]:
    assert release.record is not None
    for edge, record in release.lineage.targets(release.record):
        if edge.type != "component":
            continue
        if not edge.role or release.components[edge.role] != edge.to:
            message = f"{record.name} has no role of its own"
        elif edge.role in records.KINDS and edge.role != record.kind:
            message = f"the role {edge.role} is bound to the {record.kind} {record.name}"
        else:
            continue
        yield release.lineage.finding(Code.ROLE_MISMATCH, edge.to, message)
    for role in release.files.keys() - release.components.keys():
        yield findings.Finding(Code.ROLE_MISMATCH, role, f"files are served as {role}, which has no record")


def _requirement(release: closure.Closure, wanted: contract.Requirement) -> Iterator[findings.Finding]:
    graph = release.lineage
    starts = [release.digest]
    if wanted.under:
        starts = [digest for digest in release.components.values() if graph.records[digest].kind == wanted.under]
    for start in graph.lacking(starts, lambda edge, record: _meets(wanted, edge, record)):
        how = f" by a {wanted.via} edge" if wanted.via else ""
        message = f"{graph.records[start].name} reaches no {wanted.kind}{how}"
        yield findings.Finding(Code.REQUIREMENT_UNMET, wanted.kind, message, graph.path(start))


def _meets(wanted: contract.Requirement, edge: records.Edge, record: records.Record) -> bool:
    placed = edge.type == wanted.via if wanted.via else edge.type not in lineage.WEAK_EDGES
    return placed and record.kind == wanted.kind


def _builds(subject: case.Case, graph: lineage.Lineage) -> Iterator[findings.Finding]:
    for output, attestations in subject.outputs(graph):
        differences = [
            subject.difference(output, signed)
            for signed in attestations
            if subject.docket.relied_on(signed) and (subject.settled_at or not subject.docket.superseded(signed))
        ]
        if not differences:
            message = f"no trusted builder attests to {output.record.name}"
            yield graph.finding(Code.BUILD_MISSING, output.digest, message)
        elif None not in differences:
            yield graph.finding(Code.BUILD_MISMATCH, output.digest, f"{output.record.name} {differences[0]}")
