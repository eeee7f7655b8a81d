"""Looking after Withdrawals and Judgements: their status, and what must be kept of them."""

import asyncio
from datetime import datetime

from modelseal.api import restrictions
from modelseal.api import retention as kept
from modelseal.core import clock, codes, findings, impact, judgements, reasons, withdrawals, world
from modelseal.kube import resources
from modelseal_operator import state, status, visit

Fact = status.Fact
Reason = reasons.Reason


def withdrawal_state(known: world.World, name: str, spec: restrictions.WithdrawalSpec, time: clock.Clock) -> Fact:
    if spec.effective_at and not time.reached(spec.effective_at):
        return Fact(True, Reason.SCHEDULED, f"It takes effect at {findings.when(spec.effective_at)}.")
    if lifted := withdrawals.lifted_under(known, name, spec, time):
        return Fact(True, Reason.REINSTATED, f"It is lifted under TrustPolicy {', '.join(lifted)}, and no other.")
    return Fact(True, Reason.IN_FORCE, Reason.IN_FORCE.meaning)


async def update_withdrawal(tools: visit.Tools, name: str) -> datetime | None:
    known, time = tools.known, clock.Clock(state.now())
    item = known.get("Withdrawal", "", name)
    spec = known.world.withdrawals.get(item["spec"].get("subject"), {}).get(name) if item else None
    if not item or not spec:
        return None
    # These read every release. A World may be read from another thread.
    if companion := await asyncio.to_thread(withdrawals.companion, known.world, name, spec, time):
        known.wrote(await known.client.create(resources.WITHDRAWALS, companion))
    affected = await asyncio.to_thread(impact.releases, known.verifier, spec.subject, time.now)
    fact = withdrawal_state(known.world, name, spec, time)
    fields = restrictions.WithdrawalStatus(affected=len(affected))
    if await status.write(known, item, fields, status.kstatus(fact), time.now):
        tools.recorder.emit(item, fact.reason, fact.message)
    return time.until


async def update_judgement(tools: visit.Tools, name: str) -> datetime | None:
    known, at, key = tools.known, state.now(), world.Key("Judgement", "", name)
    item, filed = known.get(*key), known.world.judgements.get(key)
    if item is None:
        return None
    if filed is None:
        failed = Fact(False, codes.Code.OBJECT_MALFORMED, known.world.malformed.get(key, ""))
        await status.write(known, item, restrictions.JudgementStatus(), status.kstatus(failed), at)
        return None
    outcome, claim = judgements.verify(known.world, filed, at), filed.claim
    if outcome.findings:
        fact = status.failure(outcome.findings)
    else:
        fact = Fact(True, Reason.VERIFIED, f"{outcome.signer} signed it, and the operator keeps a copy.")
        copy_name = f"judgement-{claim.id[7:]}"
        old = known.world.judgements.get(world.Key("Retention", known.home, copy_name))
        signers = outcome.signers | {policy: ring.spec for policy, ring in (old.keyrings if old else {}).items()}
        seen = (old and old.seen) or known.world.sightings.get(claim.id, at)
        copy = kept.KeptClaim(claim=claim.text, seen_at=seen, signers=signers)
        await tools.store.write(copy_name, kept.RetentionSpec(judgement=copy))
    label = claim.body.label if claim.body else None
    fields = restrictions.JudgementStatus(type=label, signer=outcome.signer or None)
    if await status.write(known, item, fields, status.kstatus(fact), at):
        tools.recorder.emit(item, fact.reason, fact.message, warning=not fact.holds)
    grants = (grant for ring in known.world.trust.values() for who in ring.spec.identities for grant in who.grants)
    return min((grant.not_before for grant in grants if grant.not_before and grant.not_before > at), default=None)
