"""What an export describes: one release's records, with what the verifier knows of them at one time."""

import dataclasses
from collections.abc import Iterator
from datetime import datetime

from modelseal import errors
from modelseal.core import claims, records, standing
from modelseal.interop import foreign


@dataclasses.dataclass(frozen=True)
class Subject:
    name: str
    bundle: str
    entries: dict[str, foreign.Entry]
    """By digest, in its order."""
    evaluations: tuple[claims.Evaluation, ...]
    """Only those that a trusted evaluator signed."""
    withdrawn: dict[str, str]
    """The reason, by the record's digest."""
    at: datetime

    def targets(self, entry: foreign.Entry) -> Iterator[tuple[records.Edge, foreign.Entry]]:
        return ((edge, self.entries[edge.to]) for edge in entry.record.edges)


def gather(hearing: standing.Hearing, name: str, at: datetime) -> Subject:
    """The bundle's lineage and that of its held-out sets. The release need not be admissible, only whole."""
    judged = hearing.today(name)
    assert judged is not None
    release = judged.release
    held_out = {claim.body.held_out for claim in release.claims.parsed[0] if isinstance(claim.body, claims.Evaluation)}
    lineages = [release.lineage, *map(release.held_out, sorted(held_out))]
    if broken := [finding for lineage in lineages for finding in lineage.findings]:
        raise errors.InputError(f"{name} cannot be exported, as its lineage is not whole: {broken[0]}")
    if not release.bundle:
        raise errors.InputError(f"{name} cannot be exported: none of its records is its bundle. Render it again.")
    reached = {digest: record for lineage in lineages for digest, record in lineage.records.items()}
    shelved = (text for texts in (release.spec.records, *(pack.texts for pack in release.packs)) for text in texts)
    texts = {records.digest(text): text for text in shelved}
    entries = {digest: foreign.Entry(digest, texts[digest], reached[digest]) for digest in sorted(reached)}
    docket = hearing.cluster_docket()
    withdrawn = {
        digest: spec.reason
        for digest, record in reached.items()
        for named in filter(None, (digest, record.content))
        for _, spec in docket.withdrawals(named)
    }
    return Subject(name, release.digest, entries, judged.verdict.evaluations, withdrawn, at)
