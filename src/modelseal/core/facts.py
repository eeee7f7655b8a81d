"""A contract's own rules: an AND of ORs over named facts.

There is no negation, so a further restriction can only make a fact false.
"""

import functools
from collections.abc import Iterator

from modelseal.core import case, codes, coverage, findings, publication, records, statuses

Status = statuses.Status


def check(subject: case.Case, basis: case.Basis) -> Iterator[findings.Finding]:
    known = _Facts(subject, basis)
    for clause in subject.terms.rules:
        if not any(map(known.holds, clause.any_of)):
            message = f"the rule {clause.name} needs {' or '.join(clause.any_of)}"
            yield findings.Finding(codes.Code.RULE_FAILED, clause.name, message)


class _Facts:
    def __init__(self, subject: case.Case, basis: case.Basis) -> None:
        self._subject, self._basis = subject, basis
        self._graph = subject.release.lineage

    @functools.cached_property
    def _statuses(self) -> dict[str, Status]:
        return statuses.derive(self._subject, self._graph)

    @functools.cached_property
    def _sources(self) -> list[records.Record]:
        return coverage.sources(self._graph.records)

    def holds(self, fact: str) -> bool:
        shelf, evaluations = self._graph.records, self._basis.evaluations
        match fact.split(":", 1):
            case ["no-revoked-ancestor"]:
                return Status.REVOKED not in self._statuses.values()
            case ["all-ancestors-valid"]:
                judged = (digest for digest, record in shelf.items() if record.kind in coverage.SOURCE_KINDS)
                return all(self._statuses[digest] is Status.VALID for digest in judged)
            case ["no-erased-ancestor"]:
                return not statuses.erasures(self._subject, self._graph)
            case ["no-unknown-provenance"]:
                return not self._graph.unknown
            case ["sources-licensed"]:
                return all(record.licence for record in self._sources)
            case ["sources-located"]:
                return all(record.location for record in self._sources)
            case ["transformations-have-code"]:
                return all(coverage.has_code(r) for r in shelf.values() if r.kind == "transformation")
            case ["predictions-kept"]:
                return bool(evaluations) and all(signed.body.predictions for signed in evaluations)
            case ["publication-ready"]:
                return publication.judge(self._subject, self._basis) == ()
            case ["has", kind]:
                return not self._graph.lacking([self._graph.root], lambda _, record: record.kind == kind)
            case ["licences", allowed]:
                return all(record.licence in allowed.split(",") for record in self._sources)
        raise AssertionError(f"the contract's schema let in the fact {fact!r}")
