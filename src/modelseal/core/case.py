"""All that the gates look at. Gathering happens here, so that each gate only decides."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from modelseal.api import contract
from modelseal.core import builds, claims, closure, docket, findings, lineage, permissions, records, rubrics

Build = docket.Signed[claims.Build]
Attested = list[tuple[builds.Output, list[Build]]]
Evaluation = docket.Signed[claims.Evaluation]
Approvals = Sequence[docket.Signed[claims.Approval]]
"""Approvals that agree on their terms."""


class Fallback(NamedTuple):
    """A release that could be rolled back to, and what the other five gates say of it."""

    name: str
    findings: Sequence[findings.Finding]


class Neighbours(NamedTuple):
    """The other releases in the namespace, judged on demand."""

    by_digest: Callable[[str], Fallback | None]
    promoted: Callable[[str], str | None]
    """The name of another admissible promoted release of this model."""


@dataclasses.dataclass
class Case:
    namespace: str
    release: closure.Closure
    contract_name: str
    terms: contract.ContractSpec
    docket: docket.Docket
    settled_at: datetime | None = None
    """For a retained release, when it passed. Its approvals and evaluations are then not judged again."""
    todays_actions: contract.Actions | None = None
    neighbours: Neighbours | None = None
    """None leaves Recovery out: rollbacks are judged one level deep."""
    name_taken_by: str | None = None
    _outputs: dict[str, Attested] = dataclasses.field(default_factory=dict)
    _differences: dict[tuple[str, int, str], str | None] = dataclasses.field(default_factory=dict)
    _decisions: dict[str, list[permissions.Permission]] = dataclasses.field(default_factory=dict)

    def actions(self, exposure: lineage.Exposure) -> list[contract.Action]:
        """What a withdrawal calls for. Today's contract can only add to a retained one."""
        tables = (self.terms.on_withdrawal.actions, *filter(None, [self.todays_actions]))
        return list(dict.fromkeys(action for table in tables for action in actions(table, exposure)))

    def ends(self, graph: lineage.Lineage, digest: str) -> bool:
        """Whether losing this record ends a serving release."""
        return contract.Action.WITHDRAW in self.actions(graph.exposure(digest))

    def outputs(self, graph: lineage.Lineage) -> Attested:
        """What a lineage's transformations made, with the build claims that name it."""
        if graph.root not in self._outputs:
            self._outputs[graph.root] = [
                (output, builds.attestations(output, self.release, self.docket)) for output in builds.outputs(graph)
            ]
        return self._outputs[graph.root]

    def difference(self, output: builds.Output, build: Build) -> str | None:
        """It is the same for all the outputs of one transformation, of which there may be many."""
        key = (output.lineage.root, id(output.transformation), build.claim.digest)
        if key not in self._differences:
            self._differences[key] = builds.difference(output, build.body)
        return self._differences[key]

    @functools.cached_property
    def builders(self) -> set[str]:
        return {signed.by for _, attested in self.outputs(self.release.lineage) for signed in attested}

    @functools.cached_property
    def evaluations(self) -> list[Evaluation]:
        """Those of this bundle, withdrawn or not."""
        return self.docket.about(claims.Evaluation, self.release.digest)

    def scored(self, rubric: contract.Rubric) -> list[Evaluation]:
        """The evaluations for this use by this rubric."""
        wanted = (rubric.kind, self.terms.use, rubrics.digest(rubric))
        return [e for e in self.evaluations if (e.body.kind, e.body.use, e.body.rubric) == wanted]

    def evidence(self, rubric: contract.Rubric, approvals: Approvals) -> list[Evaluation]:
        """The evaluations that a verdict rests on: those that were approved, failing that any."""
        usable = [signed for signed in self.scored(rubric) if self.docket.relied_on(signed)]
        named = approvals[0].body.evidence if approvals else ()
        return [signed for signed in usable if signed.claim.digest in named] or usable

    def eligible(self, approvals: Approvals) -> Approvals:
        """The approvals of those who neither built nor evaluated the bundle."""
        if not self.terms.separate_duties or self.settled_at:
            return approvals
        involved = self.builders | {signed.by for signed in self.evaluations}
        return [signed for signed in approvals if signed.by not in involved]

    @functools.cached_property
    def approvals(self) -> list[Approvals]:
        """The groups that name this use and contract: the release's own first, then the newest."""
        wanted = (self.terms.use, self.contract_name, self.terms.revision)
        groups: dict[object, list[docket.Signed[claims.Approval]]] = {}
        found = self.docket.vouching(claims.Approval, self.release.digest)
        own = {signed.claim.id for signed in self.docket.own(claims.Approval)}
        for signed in sorted(found, key=lambda s: (s.claim.id in own, s.body.issued_at, s.claim.digest), reverse=True):
            if (signed.body.use, signed.body.contract, signed.body.revision) == wanted:
                groups.setdefault(signed.body.terms(), []).append(signed)
        return list(groups.values())

    def other_bundle(self, kind: type[claims.Body]) -> str | None:
        """The bundle that the release's claims of this type are about, if it is not this one."""
        release = self.release
        stray = [s.claim.subjects for s in self.docket.own(kind) if release.digest not in s.claim.subjects]
        digest = min((subject for subjects in stray for subject in subjects), default=None)
        if digest is None:
            return None
        other = release.shelf.get(digest)
        if not isinstance(other, records.Record):
            return release.describe(digest)
        theirs = {(edge.role, edge.to) for edge in other.edges}
        roles = sorted({role for role, _ in theirs.symmetric_difference(release.components.items())})
        return f"{release.describe(digest)}, which differs in {', '.join(roles) or 'how it is served'}"

    def decisions(self, graph: lineage.Lineage) -> list[permissions.Permission]:
        if graph.root not in self._decisions:
            self._decisions[graph.root] = list(permissions.gather(graph, self.terms, self.docket))
        return self._decisions[graph.root]


@dataclasses.dataclass(frozen=True)
class Basis:
    """One way in which a release might pass: a group of approvals, and an evaluation for each rubric."""

    approvals: Approvals
    evaluations: Sequence[Evaluation]
    lineages: Sequence[lineage.Lineage]
    """The bundle's, then those of the held-out sets."""

    @property
    def approval(self) -> claims.Approval | None:
        return self.approvals[0].body if self.approvals else None


def actions(table: contract.Actions, exposure: lineage.Exposure) -> list[contract.Action]:
    return {
        lineage.Exposure.SERVED: [contract.Action.WITHDRAW, contract.Action.REVIEW],
        lineage.Exposure.TRAINING: table.training,
        lineage.Exposure.EVALUATION: table.evaluation,
        lineage.Exposure.POOL: table.pool,
    }[exposure]
