"""Evidence: this exact bundle was evaluated for this use, on unseen data, and its metrics meet the rubric.

The metrics are the evaluator's word. Only the comparison with the rubric is recomputed.
"""

from collections.abc import Iterator

from modelseal.api import contract
from modelseal.core import case, claims, codec, codes, findings, lineage, publication, rubrics

Code = codes.Code
Finding = findings.Finding


def check(subject: case.Case, basis: case.Basis) -> Iterator[Finding]:
    chosen = {signed.body.kind: signed for signed in basis.evaluations}
    for rubric in subject.terms.evaluations:
        yield from _failures(subject, rubric)
        if signed := chosen.get(rubric.kind):
            for code, message in rubrics.shortfalls(rubric, signed.body):
                yield _shortfall(signed, code, message)
            yield from _held_out(subject, rubric, signed)
            yield from _scope(basis, signed)
        else:
            yield _unevaluated(subject, rubric)
    if subject.terms.publication and subject.terms.publication.required and not subject.settled_at:
        yield from publication.judge(subject, basis) or ()


def _shortfall(signed: case.Evaluation, code: Code, message: str) -> Finding:
    message = f"the {signed.body.kind} evaluation fails: {message}"
    return Finding(code, signed.claim.digest, message, ends=code is Code.METRIC_FAILS_RUBRIC)


def _failures(subject: case.Case, rubric: contract.Rubric) -> Iterator[Finding]:
    """A failed evaluation blocks until it is superseded, so that nobody can evaluate until one passes."""
    for signed in subject.scored(rubric):
        failures = [text for code, text in rubrics.shortfalls(rubric, signed.body) if code is Code.METRIC_FAILS_RUBRIC]
        if signed.body.result == "fail" and not failures:
            failures = [f"{signed.by} marked it as failed"]
        if failures and not subject.docket.lifted(signed):
            yield from (_shortfall(signed, Code.METRIC_FAILS_RUBRIC, text) for text in failures)


def _unevaluated(subject: case.Case, rubric: contract.Rubric) -> Finding:
    """The nearest miss says the most."""
    digest, use = subject.release.digest, subject.terms.use
    found = [s.body for s in subject.evaluations if s.body.kind == rubric.kind and subject.docket.relied_on(s)]
    if for_use := [body for body in found if body.use == use]:
        message = (
            f"the {rubric.kind} evaluation used the rubric {codec.short(for_use[0].rubric)}, "
            f"not the contract's {codec.short(rubrics.digest(rubric))}"
        )
        return Finding(Code.RUBRIC_MISMATCH, digest, message)
    if found:
        message = f"it was evaluated for {found[0].use}, not for {use}"
        return Finding(Code.EVALUATION_FOR_OTHER_USE, digest, message)
    if other := subject.other_bundle(claims.Evaluation):
        return Finding(Code.EVALUATION_OF_OTHER_BUNDLE, digest, f"the evaluation is of bundle {other}")
    return Finding(Code.EVALUATION_MISSING, digest, f"no {rubric.kind} evaluation names this bundle")


def _held_out(subject: case.Case, rubric: contract.Rubric, signed: case.Evaluation) -> Iterator[Finding]:
    unseen, trained = subject.release.held_out(signed.body.held_out), subject.release.lineage
    record = unseen.records.get(unseen.root)
    if record is None:
        return
    if record.kind != "dataset" or not record.content or record.content not in (rubric.held_out or [record.content]):
        message = f"{record.name} is not an allowed held-out set"
        yield unseen.finding(Code.HELD_OUT_NOT_ALLOWED, unseen.root, message)
    # Splitting one source into a training and a held-out set is sound; cutting one from the other is not.
    distinct: dict[str, tuple[str, str]] = {}
    for digest, dataset in unseen.datasets.items():
        distinct.setdefault(dataset.content or digest, (digest, dataset.name))
    for named, (digest, name) in distinct.items():
        for twin in trained.matching(named):
            seen = trained.exposure(twin) >= lineage.Exposure.TRAINING
            if seen and (digest == unseen.root or twin in trained.trained_on):
                message = f"the held-out set {record.name} is, or comes from, the training data {name}"
                yield trained.finding(Code.HELD_OUT_IN_TRAINING, twin, message)


def _scope(basis: case.Basis, signed: case.Evaluation) -> Iterator[Finding]:
    evaluated = signed.body.cohorts.keys() - set(signed.body.exclusions)
    if basis.approval and (wider := sorted(set(basis.approval.scope) - evaluated)):
        message = f"it is approved for {', '.join(wider)}, which the {signed.body.kind} evaluation left out"
        yield Finding(Code.SCOPE_NOT_EVALUATED, signed.claim.digest, message)
    elif basis.approval and not basis.approval.scope and signed.body.exclusions:
        excluded = ", ".join(signed.body.exclusions)
        message = f"it is approved with no scope, but the {signed.body.kind} evaluation excludes {excluded}"
        yield Finding(Code.SCOPE_NOT_EVALUATED, signed.claim.digest, message)
