"""The fact that each of our objects stands for."""

import contextlib
from datetime import datetime
from typing import NamedTuple

import msgspec

from modelseal import errors, limits
from modelseal.api import base, restrictions, rollback, validation
from modelseal.core import claims, docket, findings, records, verdict, world
from modelseal.kube import client
from modelseal.ledger import documents, entries, wording
from modelseal_operator import state as states
from modelseal_operator.ledger import draft

KINDS = ("ClosureContract", "TrustPolicy", "Namespace", "Withdrawal", "Retention", "ModelRollback")

_TEXT_CHARS = 2_000


class Statement(NamedTuple):
    fact: entries.Fact
    at: datetime
    documents: list[tuple[str, bytes]] = []


class Observer:
    def __init__(self, state: states.State, pending: draft.Draft) -> None:
        self._state, self._pending = state, pending
        self._stated: dict[world.Key, entries.Key] = {}
        self._seen: set[entries.Key] = set()
        self._lacking_packs: dict[world.Key, states.Object] = {}

    def saw(self, key: entries.Key) -> bool:
        return key in self._seen

    def observe(self, change: states.Change, now: datetime) -> None:
        if change.key.kind == "LineagePack" and change.key.namespace == self._state.home:
            for key, item in list(self._lacking_packs.items()):
                self.observe(states.Change(key, None, item), now)
        if change.key.kind not in KINDS:
            return
        self._lacking_packs.pop(change.key, None)
        statement = None
        # A malformed object counts for nothing in verdicts either.
        with contextlib.suppress(errors.InputError):
            statement = self._statement(change.new, now) if change.new else None
        before = self._stated.pop(change.key, None)
        if before and (not statement or statement.fact.key != before):
            self._seen.discard(before)
            self._pending.end(before, now)
        if statement:
            self._stated[change.key] = statement.fact.key
            self._seen.add(statement.fact.key)
            self._pending.begin(statement.fact, min(statement.at, now), statement.documents)

    def _statement(self, item: states.Object, now: datetime) -> Statement | None:
        metadata = item["metadata"]
        name, created = metadata["name"], datetime.fromisoformat(metadata["creationTimestamp"])
        # The API server sorts managers by time, within each kind of operation.
        managers = [entry["manager"] for entry in metadata.get("managedFields", ()) if not entry.get("subresource")]
        match item["kind"]:
            case "Namespace":
                contract = metadata.get("labels", {}).get(base.CONTRACT_LABEL)
                return Statement(entries.Enrolment(name, contract), now) if contract is not None else None
            case "ClosureContract" | "TrustPolicy":
                world.parse(item)
                document = documents.encode(item["spec"])
                policy = entries.Policy(item["kind"], name, document[0], managers[-1] if managers else "")
                return Statement(self._unless_same(policy), created if metadata["generation"] == 1 else now, [document])
            case "Withdrawal":
                spec = self._withdrawal(item)
                manager = next((manager for manager in managers if manager != client.FIELD_MANAGER), "")
                fact = entries.Withdrawal(
                    name, spec.subject, spec.reason, spec.effective_at, spec.requested_by, manager
                )
                return Statement(self._unless_same(fact), created)
            case "ModelRollback":
                return _rollback(item, now)
        retained: world.Retained = world.parse(item)
        if retained.release:
            return self._release(item, retained.release, now)
        return _judgement(item, retained.judgement, now) if retained.judgement else None

    def _withdrawal(self, item: states.Object) -> restrictions.WithdrawalSpec:
        """The World's copy, which it salvages if the object is malformed."""
        known = self._state.world.withdrawals.get(item["spec"]["subject"], {}).get(item["metadata"]["name"])
        return known or world.parse(item)

    def _unless_same(self, fact: entries.Policy | entries.Withdrawal) -> entries.Fact:
        """Labelling an object changes its managers, and is no news."""
        before = self._pending.present.facts.get(fact.key)
        if before and isinstance(before.fact, type(fact)):
            return before.fact if msgspec.structs.replace(fact, manager=before.fact.manager) == before.fact else fact
        return fact

    def _release(self, item: states.Object, kept: world.Kept, now: datetime) -> Statement:
        spec, raw, known = kept.spec, item["spec"]["release"], self._state.world
        closure, contract, trust = (documents.encode(raw[part]) for part in ("release", "contract", "trust"))
        later = [documents.encode(raw["later"])] if raw.get("later") else []
        stored = {name: self._state.get("LineagePack", kept.home, name) for name in spec.release.packs}
        packs = {name: documents.encode(pack["spec"]) for name, pack in stored.items() if pack}
        if len(packs) < len(stored):
            self._lacking_packs[world.key_of(item)] = item
        ids = map(records.digest, spec.release.claims) if kept.trust.retires else ()
        fact = entries.Release(
            namespace=spec.namespace,
            bundle=spec.release.bundle,
            name=spec.name,
            model=spec.model,
            contract_name=spec.contract_name,
            revision=spec.contract.revision,
            verified_at=spec.verified_at,
            closure=closure[0],
            contract=contract[0],
            trust=trust[0],
            packs={name: digest for name, (digest, _) in packs.items()},
            later=later[0][0] if later else "",
            sightings={claim: known.sightings[claim] for claim in ids if claim in known.sightings},
            promoted_at=spec.promoted_at,
            rollback=spec.rollback,
        )
        begun = self._pending.present.facts.get(fact.key)
        before = begun.fact if begun and isinstance(begun.fact, entries.Release) else None
        news = not before or before.promoted_at != fact.promoted_at
        at = (spec.promoted_at or spec.verified_at) if news else now
        return Statement(self._with_basis(fact, before, kept), at, [closure, contract, trust, *later, *packs.values()])

    def _with_basis(self, fact: entries.Release, before: entries.Release | None, kept: world.Kept) -> entries.Release:
        """Who approved it and on what evidence, so that most questions need no verdict."""
        if before and (before.closure, before.verified_at, before.packs) == (
            fact.closure,
            fact.verified_at,
            fact.packs,
        ):
            return msgspec.structs.replace(
                fact, approvers=before.approvers, evidence=before.evidence, exceptions=before.exceptions
            )
        hearing = self._state.verifier.hearing(fact.namespace, fact.verified_at)
        passed, _ = verdict.judge(hearing.settled_case(kept))
        return msgspec.structs.replace(
            fact,
            approvers=passed.approvers,
            evidence=tuple(wording.evaluation(each)[:_TEXT_CHARS] for each in passed.evaluations),
            exceptions=tuple(f"by {signed.by}, {_why(signed.body)}" for signed in passed.exceptions),
        )


def _judgement(item: states.Object, filed: docket.Filed, now: datetime) -> Statement:
    claim, document = filed.claim, documents.encode(item["spec"]["judgement"])
    signers = {signer.identity.name for ring in filed.keyrings.values() if (signer := ring.signer(claim))}
    subjects = tuple(sorted(claim.subjects)[: limits.FINDINGS_PER_CODE])
    label = claim.body.label if claim.body else "unknown"
    fact = entries.Judgement(claim.id, label, tuple(sorted(signers)), subjects, document[0], _why(claim.body))
    return Statement(fact, filed.seen or now, [document])


def _why(body: claims.Body | None) -> str:
    if isinstance(body, claims.Waiver):
        scope = f"{body.code} in {', '.join(body.namespaces)} until {findings.when(body.not_after)}"
        return f"{scope}: {body.reason}"[:_TEXT_CHARS]
    return str(getattr(body, "reason", ""))[:_TEXT_CHARS]


def _rollback(item: states.Object, now: datetime) -> Statement | None:
    key = world.key_of(item)
    spec = validation.validate(rollback.RollbackSpec, item["spec"], key.name)
    status = validation.validate(rollback.RollbackStatus, item.get("status", {}), key.name)
    if status.phase is None:
        return None
    workload, source = f"{spec.kind}/{spec.name}", status.source or spec.bundle
    fact = entries.Rollback(
        key.namespace, key.name, workload, status.phase, source, status.target or "", spec.requested
    )
    return Statement(fact, status.finished_at or status.started_at or now)
