"""Which withdrawals reach a release, by which path, and what they call for. Gates and impact share this."""

from collections.abc import Iterator, KeysView
from typing import NamedTuple

from modelseal.api import contract
from modelseal.core import case, lineage

Action = contract.Action


class Hit(NamedTuple):
    subject: str
    """The digest that was asked about."""
    name: str
    path: tuple[str, ...]
    exposure: lineage.Exposure
    actions: list[Action]


def hits(subject: case.Case, basis: case.Basis, digests: KeysView[str]) -> Iterator[Hit]:
    """Each use that the release makes of any of these digests: as a record, as bytes or as a rubric."""
    if not digests:
        return
    for graph in basis.lineages:
        for named, digest in _matches(subject, graph, digests):
            exposure = graph.exposure(digest)
            yield Hit(named, graph.records[digest].name, graph.path(digest), exposure, subject.actions(exposure))
    for signed in basis.evaluations:
        if signed.body.rubric in digests:
            name = f"the {signed.body.kind} rubric"
            action = Action.RESCORE if signed.body.predictions else Action.RERUN
            yield Hit(signed.body.rubric, name, ("evaluation", name), lineage.Exposure.EVALUATION, [action])


def _matches(subject: case.Case, graph: lineage.Lineage, digests: KeysView[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a digest that was asked about and the record that answers for it."""
    for named in (digests & graph.records.keys()) | (digests & graph.described.keys()):
        yield named, max(graph.matching(named), key=graph.exposure)
    if graph is subject.release.lineage:
        for named in digests & subject.release.served.keys():
            known = (graph.exposure(digest) for digest in graph.matching(named))
            if lineage.Exposure.SERVED not in known:
                yield named, subject.release.served[named]
    # A builder may have seen inputs that the records leave out, or play down.
    hidden: dict[str, list[str]] = {}
    for output, attestations in subject.outputs(graph):
        for signed in attestations:
            if (build := signed.claim.digest) not in hidden:
                hidden[build] = [named for named in digests & signed.body.inputs if not _went_in(graph, named)]
            yield from ((named, output.digest) for named in hidden[build])


def _went_in(graph: lineage.Lineage, named: str) -> bool:
    floor = min(graph.exposure(graph.root), lineage.Exposure.TRAINING)
    return any(graph.exposure(digest) >= floor for digest in graph.matching(named))
