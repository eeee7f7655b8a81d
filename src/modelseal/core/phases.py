"""A release's phase. It follows from signed decisions, so nobody can set it."""

from modelseal.api import release
from modelseal.core import codes, standing

TRANSITIONS: dict[release.Phase, dict[str, release.Phase]] = {
    "Candidate": {"evaluation": "Evaluated", "retirement": "Retired"},
    "Evaluated": {"promotion": "Promoted", "retirement": "Retired"},
    "Promoted": {"retirement": "Retired"},
    "Retired": {},
}
"""Every move there is. A promotion is an approval that the operator has verified and seen serving."""


def phase(found: standing.Standing | None, judged: standing.Judged) -> release.Phase:
    verdict = judged.verdict
    # A promotion was made on an evaluation, even if today's contract asks for another.
    promoted = found is not None and found.promoted
    failures = (*verdict.findings, *(found.findings if found else ()))
    unproven = {codes.Gate.IDENTITY, codes.Gate.EVIDENCE, codes.Gate.POLICY}
    evaluated = bool(verdict.evaluations) and not any(finding.gate in unproven for finding in verdict.findings)
    decisions = {
        "evaluation": promoted or evaluated,
        "promotion": promoted,
        "retirement": any(finding.code is codes.Code.RETIRED for finding in failures),
    }
    current: release.Phase = "Candidate"
    for decision, made in decisions.items():
        if made:
            current = TRANSITIONS[current].get(decision, current)
    return current
