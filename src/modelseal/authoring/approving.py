"""The terms of an approval, and whether the release would pass with them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from modelseal import errors
from modelseal.authoring import policy as policies
from modelseal.authoring import workspace
from modelseal.core import case, claims, closure, codes, findings, verdict, waivers
from modelseal.core.signing import keys

# Neither is a fault of the release: more approvers can follow, and an approval may start later.
_PENDING = (codes.Code.QUORUM_NOT_MET, codes.Code.APPROVAL_NOT_YET_VALID)


class Request(NamedTuple):
    rollback: str | None
    stop_plan: bool
    scope: Sequence[str]
    conditions: Sequence[str]


class Proposal:
    def __init__(self, target: workspace.Workspace, policy: policies.Policy, request: Request, at: datetime) -> None:
        self._policy, self._at = policy, at
        self.release = target.closure()
        policy.put(self.release)
        subject = policy.case(target.name, at)
        self.evaluations = _evidence(subject)
        self.exceptions = waivers.in_force(subject.docket, self.release.digest, policy.namespace)
        self.body = claims.Approval(
            at,
            policy.terms.use,
            policy.contract_name,
            policy.terms.revision,
            evidence=tuple(sorted(signed.claim.digest for signed in self.evaluations)),
            scope=tuple(request.scope),
            conditions=tuple(request.conditions),
            exceptions=tuple(sorted(signed.claim.digest for signed in self.exceptions)),
        )
        self.joins: list[str] = []
        """Who has approved these very terms already."""
        self.rollback: closure.Closure | None = None
        if any(request) or not self._join(subject, target):
            self._plan(request, target)
        if self.rollback:
            policy.put(self.rollback)

    def _join(self, subject: case.Case, target: workspace.Workspace) -> bool:
        """Take the newest terms that still name today's evidence, and a rollback that is at hand."""
        beside = {other.index().bundle: other for other in target.siblings()}
        for group in subject.approvals:
            theirs = group[0].body
            same = (set(theirs.evidence), set(theirs.exceptions)) == (
                set(self.body.evidence),
                set(self.body.exceptions),
            )
            if same and (theirs.rollback is None or theirs.rollback in beside):
                self.body = msgspec.structs.replace(theirs, issued_at=self._at, not_before=None, not_after=None)
                self.joins = sorted({signed.by for signed in group})
                self.rollback = beside[theirs.rollback].closure() if theirs.rollback else None
                return True
        return False

    def _plan(self, request: Request, target: workspace.Workspace) -> None:
        name = None if request.stop_plan else request.rollback or target.index().rollback
        if not name and not request.stop_plan and self._policy.terms.recovery == "Required":
            raise errors.InputError(
                "the contract needs a way back. Pass --rollback RELEASE or, for a model's first release, --stop-plan."
            )
        self.rollback = target.neighbour(name).closure() if name else None
        digest = self.rollback.digest if self.rollback else None
        self.body = msgspec.structs.replace(self.body, rollback=digest, stop_plan=request.stop_plan)

    def subjects(self) -> list[tuple[str, str]]:
        return [(self.release.name, self.release.digest)]

    def obstacles(self, text: str | None = None) -> list[findings.Finding]:
        """What would fail with this as the only approval. Without one, a stand-in signs these terms."""
        if text is None:
            key = keys.generate()
            self._policy.trust_key("this approver", key.public.pem, self.body.role)
            text = claims.sign(self.subjects(), self.body, key)
        approvals = {claim.text for claim in self.release.claims.parsed[0] if isinstance(claim.body, claims.Approval)}
        self._policy.put(self.release, [*(each for each in self.release.spec.claims if each not in approvals), text])
        found = verdict.judge(self._policy.case(self.release.name, self._at))[0].findings
        return [finding for finding in found if finding.code not in _PENDING]


def _evidence(subject: case.Case) -> list[case.Evaluation]:
    """The newest evaluation by each of the contract's rubrics."""
    newest = []
    for rubric in subject.terms.evaluations:
        current = [signed for signed in subject.evidence(rubric, ()) if not subject.docket.superseded(signed)]
        newest += sorted(current, key=lambda signed: (signed.body.issued_at, signed.claim.digest))[-1:]
    return newest
