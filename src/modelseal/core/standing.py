"""Where a bundle stands in a namespace: by today's policy, and by the one that it was retained under."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from modelseal.api import contract, trust
from modelseal.core import case, claims, clock, closure, codes, docket, findings, keyring, verdict, world

Code = codes.Code
Findings = verdict.Findings
Verdict = verdict.Verdict


class Judged(msgspec.Struct, frozen=True):
    """A verdict, with what it was about."""

    release: closure.Closure
    terms: contract.ContractSpec | None
    verdict: Verdict


class Standing(msgspec.Struct, frozen=True):
    today: Judged | None
    """The live release under today's contract and trust: whether it could be promoted now."""
    settled: Judged | None
    """The retained copy under its own contract and trust, with today's restrictions."""
    kept: world.Kept | None
    ruling: Judged
    """The one of the two that decides."""
    findings: Findings

    @property
    def admitted(self) -> bool:
        return not self.findings

    @property
    def ended(self) -> bool:
        """Whether there is positive evidence that its running pods must go."""
        return any(finding.ends for finding in self.findings)

    @property
    def promoted(self) -> bool:
        return bool(self.kept and self.kept.spec.promoted_at)

    @property
    def rollback(self) -> str | None:
        """The approved rollback. A retained one outlives the approval that named it."""
        if self.kept and self.kept.spec.rollback:
            return self.kept.spec.rollback
        approval = self.today.verdict.approval if self.today else None
        return approval.rollback if approval else None


class Hearing:
    """The verdicts in one namespace at one instant. Its clock then says how long they hold."""

    def __init__(self, known: world.World, namespace: str, at: datetime) -> None:
        self.world = known
        self.namespace = namespace
        self.time = clock.Clock(at)
        self.contract_name = known.labels.get(namespace, "")
        self.terms = known.contracts.get(self.contract_name)

    def standing(self, bundle: str, recovery: bool = True) -> Standing | None:
        """None if nothing is known of the bundle. Without `recovery`, only five gates are judged."""
        kept = self.kept(bundle)
        live = [judged for name in self.world.named(self.namespace, bundle) if (judged := self.today(name, recovery))]
        today = min(live, key=lambda judged: (not judged.verdict.admitted, not _ends(judged)), default=None)
        settled = None
        if kept:
            subject = self.settled_case(kept)
            settled = Judged(subject.release, subject.terms, verdict.judge(subject)[0])
        ruling = today if today and today.verdict.admitted else settled or today
        if ruling is None:
            return None
        found = ruling.verdict.findings
        if today and self.terms and (stricter := self.terms.on_withdrawal.also_end_on):
            ending = [f for f in today.verdict.findings if f.code in stricter]
            found = findings.ordered([*(f for f in found if f not in ending), *map(_ending, ending)])
        return Standing(today, settled, kept, ruling, found)

    def kept(self, bundle: str) -> world.Kept | None:
        """A promotion is void once its namespace moves to another contract, or is deleted and made again."""
        kept = self.world.kept.get(self.namespace, {}).get(bundle)
        if kept is None or kept.spec.contract_name != self.contract_name:
            return None
        return None if "" < kept.created < self.world.founded.get(self.namespace, "") else kept

    def today(self, name: str, recovery: bool = True) -> Judged | None:
        """The verdict on one ModelRelease, as a candidate."""
        release = self.world.live(self.namespace, name)
        if release is None:
            return None
        subject = self.candidate_case(release, recovery)
        return Judged(release, self.terms, verdict.judge(subject)[0] if subject else self.no_policy())

    def candidate_case(self, release: closure.Closure, recovery: bool = True) -> case.Case | None:
        """None if the contract or its trust is missing."""
        if not self.terms or not (trusted := self.world.trust.get(self.terms.trust_policy)):
            return None
        sources = self._sources(self.terms, docket.index(self._siblings(release)))
        taken = self.world.names.get(f"{self.namespace}/{release.name}")
        neighbours = case.Neighbours(self._fallback, lambda model: self._promoted(model, release.digest))
        return case.Case(
            self.namespace,
            release,
            self.contract_name,
            self.terms,
            docket.Docket(release.claims, trusted, sources, self.time),
            neighbours=neighbours if recovery else None,
            name_taken_by=taken if taken != release.digest else None,
        )

    def settled_case(self, kept: world.Kept) -> case.Case:
        spec, release = kept.spec, self.world.retained(kept)
        sources = self._sources(spec.contract, docket.index(self._siblings(release)))
        return case.Case(
            self.namespace,
            release,
            spec.contract_name,
            spec.contract,
            docket.Docket(release.claims, kept.trust, sources, self.time, spec.verified_at),
            settled_at=spec.verified_at,
            todays_actions=self.terms.on_withdrawal.actions if self.terms else None,
        )

    def cluster_docket(self, besides: docket.Index | None = None) -> docket.Docket:
        """The cluster's own claims and withdrawals, for questions that are about no release."""
        sources = self._sources(self.terms, besides or {})
        return docket.Docket(claims.Folder(()), keyring.Keyring(trust.TrustSpec()), sources, self.time)

    def _sources(self, terms: contract.ContractSpec | None, siblings: docket.Index) -> docket.Sources:
        known, name = self.world, terms.trust_policy if terms else ""
        return docket.Sources(name, known.trust.get(name), known.filed(), siblings, known.withdrawals, known.sightings)

    def _siblings(self, release: closure.Closure) -> Iterator[docket.Filed]:
        """The claims in other copies of the release, live or retained."""
        for name in self.world.named(self.namespace, release.digest):
            other = self.world.live(self.namespace, name)
            if other and other is not release:
                yield from map(docket.Filed, other.claims.parsed[0])
        if kept := self.kept(release.digest):
            yield from kept.later
            retained = self.world.retained(kept).claims.parsed[0]
            yield from (docket.Filed(claim) for claim in retained if _restricts(claim.body))

    def _fallback(self, bundle: str) -> case.Fallback | None:
        other = self.standing(bundle, recovery=False)
        return case.Fallback(other.ruling.release.name, other.findings) if other else None

    def _promoted(self, model: str, besides: str) -> str | None:
        if self.kept(besides):
            return None
        for bundle, kept in sorted(self.world.kept.get(self.namespace, {}).items()):
            if kept.spec.promoted_at and kept.spec.model == model and self.kept(bundle):
                other = self.standing(bundle, recovery=False)
                if other and other.admitted:
                    return kept.spec.name
        return None

    def no_policy(self) -> verdict.Verdict:
        kind, name, code = "ClosureContract", self.contract_name, Code.CONTRACT_MISSING
        if self.terms:
            kind, name, code = "TrustPolicy", self.terms.trust_policy, Code.TRUST_MISSING
        message = self.world.malformed.get(world.Key(kind, "", name), f"there is no {kind} {name}")
        if not self.contract_name:
            message = f"the namespace {self.namespace} has no label modelseal.dev/contract"
        return verdict.undecidable(code, name, message)


def _restricts(body: claims.Body | None) -> bool:
    """Whether dropping the claim from the live release could hide something that has yet to take effect."""
    return isinstance(body, claims.DataUse) and body.decision == "denied"


def _ends(judged: Judged) -> bool:
    return any(finding.ends for finding in judged.verdict.findings)


def _ending(finding: findings.Finding) -> findings.Finding:
    return msgspec.structs.replace(finding, ends=True)
