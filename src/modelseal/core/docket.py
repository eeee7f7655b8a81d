"""Which claims and withdrawals count for one verdict.

Claims that vouch stop counting when they or their keys are withdrawn. Claims that restrict do not,
so no withdrawal can turn a refusal into an admission.
"""

import functools
from collections.abc import Iterable, KeysView, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from modelseal.api import restrictions, trust
from modelseal.core import claims, clock, codec, codes, findings, keyring, records

Code = codes.Code

COMPANION = ".bytes"
"""Ends the name of the Withdrawal that carries another from a record to its bytes."""


class Filed(NamedTuple):
    """A claim from outside the release that is being judged."""

    claim: claims.Claim
    seen: datetime | None = None
    keyrings: Mapping[str, keyring.Keyring] = {}
    """By TrustPolicy, what vouched for it when the operator kept it."""


Index = dict[type[claims.Body], dict[str, tuple[Filed, ...]]]
Withdrawals = Mapping[str, Mapping[str, restrictions.WithdrawalSpec]]
"""By subject, then by name."""


def index(filed: Iterable[Filed]) -> Index:
    """Claims by type, then by subject."""
    built: Index = {}
    for entry in filed:
        if entry.claim.body is not None:
            by_subject = built.setdefault(type(entry.claim.body), {})
            overlap = [subject for subject in entry.claim.subjects if subject in by_subject]
            # Subjects with the same claims share one tuple, so that they can be judged as one.
            earlier = {id(by_subject[subject]): by_subject[subject] for subject in overlap}
            shared = {key: (*entries, entry) for key, entries in earlier.items()}
            joined = {subject: shared[id(by_subject[subject])] for subject in overlap}
            by_subject.update(dict.fromkeys(entry.claim.subjects, (entry,)), **joined)
    return built


class Signed[B: claims.Body](msgspec.Struct, frozen=True):
    """A claim whose signature verifies, from an identity that holds its role."""

    claim: claims.Claim
    body: B
    signer: keyring.Signer
    seen: datetime | None

    @property
    def by(self) -> str:
        return self.signer.identity.name


class Sources(NamedTuple):
    """What the cluster knows besides the release."""

    trust_name: str
    trust: keyring.Keyring | None
    """Today's."""
    judgements: Index
    siblings: Index
    """Claims in other copies of the same release."""
    withdrawals: Withdrawals
    sightings: Mapping[str, datetime]


class Docket:
    def __init__(
        self,
        own: claims.Folder,
        trusted: keyring.Keyring,
        sources: Sources,
        time: clock.Clock,
        settled_at: datetime | None = None,
    ) -> None:
        self.time = time
        self.invalid: list[findings.Finding] = []
        """The release's own claims that are unreadable or not authentic."""
        self.discounted: list[findings.Finding] = []
        """Authentic claims that count for nothing. They explain a refusal, and cause none."""
        self._sources = sources
        self._signed: dict[str, Signed[Any] | None] = {}
        self._alone: dict[tuple[type[claims.Body], str], set[str]] = {}
        self._lapsed: dict[str, bool] = {}
        readable, unreadable = own.parsed
        for subject, error in unreadable.items():
            self.invalid.append(findings.unreadable(error, Code.CLAIM_MALFORMED, subject, "claim"))
        self._own = [signed for claim in readable if (signed := self._admit(claim, trusted, settled_at))]
        own_index = index(Filed(signed.claim) for signed in self._own)
        self._indexes = (own_index, sources.siblings, sources.judgements)

    def _admit(self, claim: claims.Claim, trusted: keyring.Keyring, settled_at: datetime | None) -> Signed[Any] | None:
        what = f"{claim.body.label if claim.body else 'claim'} {codec.short(claim.digest)}"
        signer = trusted.signer(claim)
        if signer is None:
            if hinted := trusted.hinted(claim):
                code, message = (
                    Code.SIGNATURE_INVALID,
                    f"{hinted.identity.name}'s signature on {what} is wrong",
                )
            else:
                code, message = Code.SIGNER_UNTRUSTED, f"no trusted identity signed {what}"
            self.invalid.append(findings.Finding(code, claim.digest, message))
        elif claim.body is None:
            message = f"{what} has the predicate type {claim.predicate_type!r}, which satisfies nothing"
            self.discounted.append(findings.Finding(Code.PREDICATE_UNKNOWN, claim.digest, message))
        elif signed := self._with_role(claim, signer, settled_at):
            self._signed[claim.id] = signed
            return signed
        else:
            message = f"{signer.identity.name} signed {what} without holding the role {claim.body.role}"
            self.discounted.append(findings.Finding(Code.SIGNER_LACKS_ROLE, claim.digest, message))
        return None

    def _with_role(self, claim: claims.Claim, signer: keyring.Signer, seen: datetime | None) -> Signed[Any] | None:
        assert claim.body is not None
        seen = self._sources.sightings.get(claim.id, seen)
        # Any role may supersede; `supersessions` checks that it is the right one for the target.
        roles = tuple(trust.Role) if type(claim.body) is claims.Supersession else (claim.body.role,)
        held = [grant for grant in signer.identity.grants if grant.role in roles]
        held = [grant for grant in held if signer.holds(grant.role, seen, self.time)]
        if not held:
            return None
        if len(roles) > 1:
            signer = signer._replace(identity=signer.identity.model_copy(update={"grants": held}))
        return Signed(claim, claim.body, signer, seen)

    def authenticate(self, filed: Filed) -> Signed[Any] | None:
        """Claims from outside the release are passed over if they do not verify: anyone may file one."""
        claim = filed.claim
        if self._signed.get(claim.id) is None:
            for trusted in (self._sources.trust, filed.keyrings.get(self._sources.trust_name)):
                signer = trusted.signer(claim) if trusted else None
                if signer and (signed := self._with_role(claim, signer, filed.seen)):
                    self._signed[claim.id] = signed
                    break
        return self._signed.get(claim.id)

    def own[B: claims.Body](self, kind: type[B]) -> list[Signed[B]]:
        """The release's own claims of one type, whatever they are about."""
        return [signed for signed in self._own if type(signed.body) is kind]

    def about[B: claims.Body](self, kind: type[B], *subjects: str | None) -> list[Signed[B]]:
        found: dict[str, Signed[B]] = {}
        for claims_by_type in self._indexes:
            if by_subject := claims_by_type.get(kind):
                for subject in subjects:
                    for filed in by_subject.get(subject or "", ()):
                        if signed := self.authenticate(filed):
                            found[signed.claim.id] = signed
        return [found[name] for name in sorted(found)]

    def consulted(self) -> list[Signed[Any]]:
        """The authentic claims that the gates have looked at so far."""
        return [signed for signed in self._signed.values() if signed]

    def stands_alone(self, signed: Signed[Any]) -> bool:
        """Whether it was filed as a Judgement, which takes cluster-wide rights."""
        key = (type(signed.body), min(signed.claim.subjects))
        if key not in self._alone:
            self._alone[key] = {filed.claim.id for filed in self._sources.judgements.get(key[0], {}).get(key[1], ())}
        return signed.claim.id in self._alone[key]

    def filings(self, kind: type[claims.Body]) -> list[Mapping[str, tuple[Filed, ...]]]:
        """The claims of one type by subject, authentic or not."""
        return [by_type[kind] for by_type in self._indexes if kind in by_type]

    def subjects(self, kind: type[claims.Body]) -> list[KeysView[str]]:
        """All that claims of this type are about, to intersect with a lineage."""
        return [by_subject.keys() for by_subject in self.filings(kind)]

    @functools.cached_property
    def withdrawn_subjects(self) -> KeysView[str]:
        return self._sources.withdrawals.keys()

    def withdrawals(self, subject: str) -> list[tuple[str, restrictions.WithdrawalSpec]]:
        """Those in force on a digest, with their names."""
        started = self._started(subject)
        if not started:
            return []
        lifted = self.reinstated(subject)
        return [(name, spec) for name, spec in started if name not in lifted]

    def reinstated(self, subject: str) -> set[str]:
        """The names of the Withdrawals that are lifted from a digest."""
        # A reinstatement cannot vouch for its own key, so reinstatements play no part in this test.
        return {
            signed.body.withdrawal + suffix
            for signed in self.about(claims.Reinstatement, subject)
            if not self._started(signed.signer.key) and not self._started(signed.claim.digest)
            for suffix in ("", COMPANION)
        }

    def _started(self, subject: str) -> list[tuple[str, restrictions.WithdrawalSpec]]:
        named = self._sources.withdrawals.get(subject, {})
        return [(name, named[name]) for name in sorted(named) if self.time.started(named[name].effective_at)]

    def relied_on(self, signed: Signed[Any]) -> bool:
        """Whether a claim may still vouch for anything."""
        if signed.claim.id not in self._lapsed:
            self._lapsed[signed.claim.id] = False
            for subject, what in ((signed.claim.digest, "is"), (signed.signer.key, "has a key that is")):
                for name, spec in self.withdrawals(subject):
                    self._lapsed[signed.claim.id] = True
                    message = f"{signed.by}'s {signed.body.label} {what} withdrawn by {name}: {spec.reason}"
                    self.discounted.append(findings.Finding(Code.CLAIM_WITHDRAWN, subject, message, ends=True))
        return not self._lapsed[signed.claim.id]

    def vouching[B: claims.Body](self, kind: type[B], *subjects: str | None) -> list[Signed[B]]:
        return [signed for signed in self.about(kind, *subjects) if self.relied_on(signed)]

    def supersessions(self, role: trust.Role, *subjects: str | None) -> list[Signed[claims.Supersession]]:
        """Those signed by governance, or by the role that answers for the subject."""
        return [
            signed
            for signed in self.about(claims.Supersession, *subjects)
            if any(grant.role in (role, trust.Role.GOVERNANCE) for grant in signed.signer.identity.grants)
        ]

    def record_supersessions(self, digest: str, record: records.Record) -> list[Signed[claims.Supersession]]:
        """A bundle is never superseded: it is withdrawn or retired."""
        role = trust.Role.DATA_OFFICE if record.kind == "dataset" else trust.Role.GOVERNANCE
        return [] if record.kind == "bundle" else self.supersessions(role, digest, record.content)

    def superseded(self, signed: Signed[Any]) -> list[Signed[claims.Supersession]]:
        """What ends a claim that vouches."""
        return self.supersessions(signed.body.role, signed.claim.digest)

    def lifted(self, signed: Signed[Any]) -> bool:
        """Whether a claim that restricts has been superseded."""
        return any(self.relied_on(supersession) for supersession in self.superseded(signed))

    def open_conflicts(self, *subjects: str | None) -> list[Signed[claims.Conflict]]:
        conflicts = self.about(claims.Conflict, *subjects)
        return [signed for signed in conflicts if not self.vouching(claims.Resolution, signed.claim.digest)]

    def holds_against(self, tombstone: Signed[Any]) -> list[Signed[claims.Hold]]:
        """The legal holds that prevent an erasure. One that arrived after it cannot undo it."""
        return [
            hold
            for hold in self.about(claims.Hold, *tombstone.claim.subjects)
            if not self.lifted(hold) and (tombstone.seen is None or (hold.seen and hold.seen <= tombstone.seen))
        ]

    def erasures(self, *subjects: str | None) -> list[Signed[claims.Tombstone]]:
        return [signed for signed in self.about(claims.Tombstone, *subjects) if not self.holds_against(signed)]
