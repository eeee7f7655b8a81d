"""The data that a training or evaluation pod names, judged by the gates that judge a release's data."""

import re
from collections.abc import Iterator

from modelseal import limits
from modelseal.api import base, release
from modelseal.core import case, closure, codec, codes, docket, findings, records, standing
from modelseal.core.gates import authority, time
from modelseal.core.gates import closure as closure_gate

Code = codes.Code


class Catalogue:
    """What a namespace's releases and packs say about data, so that a Job need only name a digest."""

    def __init__(self, hearing: standing.Hearing) -> None:
        known, namespace = hearing.world, hearing.namespace
        live = [found for name in list(known.releases.get(namespace, ())) if (found := known.live(namespace, name))]
        self.shelf = records.Shelf([])
        for shelf in (
            *(pack for (home, _), pack in list(known.packs.items()) if home == namespace),
            *(each.own_records for each in live),
        ):
            self.shelf.by_digest.update(shelf.by_digest)
        self.described: dict[str, list[str]] = {}
        for digest, record in self.shelf.by_digest.items():
            if isinstance(record, records.Record) and record.content:
                self.described.setdefault(record.content, []).append(digest)
        self.claims = docket.index(docket.Filed(claim) for each in live for claim in each.claims.parsed[0])


def check(hearing: standing.Hearing, catalogue: Catalogue, annotation: str) -> Iterator[findings.Finding]:
    named = sorted(set(annotation.replace(",", " ").split()))
    if not 0 < len(named) <= limits.INPUTS_PER_POD or not all(re.match(codec.DIGEST_PATTERN, d) for d in named):
        message = f"the annotation {base.INPUTS_ANNOTATION} must name 1 to {limits.INPUTS_PER_POD} digests"
        yield findings.Finding(Code.INPUTS_NOT_NAMED, base.INPUTS_ANNOTATION, message)
        return
    undescribed = [d for d in named if d not in catalogue.shelf.by_digest and d not in catalogue.described]
    stand_ins = [records.write(records.new("dataset", codec.short(d), content=d)) for d in undescribed]
    targets = {*map(records.digest, stand_ins), *(d for d in named if d in catalogue.shelf.by_digest)}
    targets.update(digest for content in named for digest in catalogue.described.get(content, ()))
    edges = tuple(records.Edge(digest, "derived-from") for digest in targets)
    job = records.write(records.new("transformation", "this pod", edges=edges))
    run = closure.Closure(
        "this pod", release.ReleaseSpec(bundle=records.digest(job), records=[job, *stand_ins]), [catalogue.shelf]
    )
    assert hearing.terms is not None
    terms = hearing.terms.model_copy(update={"quorum": 0, "require_permissions": True})
    subject = case.Case(hearing.namespace, run, hearing.contract_name, terms, hearing.cluster_docket(catalogue.claims))
    basis = case.Basis((), (), [run.lineage])
    for gate in (closure_gate, authority, time):
        for finding in gate.check(subject, basis):
            # Data with no record declares no licence for a decision to be at odds with.
            if finding.code is not Code.DECISION_REOPENED or finding.subject not in run.own_records.by_digest:
                yield finding
    yield from (finding for finding in run.lineage.findings if finding.gate is codes.Gate.IDENTITY)
