"""Where a Withdrawal is lifted, and the companion that carries it from a record to that record's bytes."""

from typing import Any

from modelseal.api import base, restrictions
from modelseal.core import claims, clock, docket, records, world

_NAME_CHARS = 253


def lifted_under(known: world.World, name: str, spec: restrictions.WithdrawalSpec, time: clock.Clock) -> list[str]:
    """A reinstatement counts under the TrustPolicies that know its signer, so it may hold for only some."""
    lifted = []
    for policy, ring in sorted(known.trust.items()):
        sources = docket.Sources(policy, ring, known.filed(), {}, known.withdrawals, known.sightings)
        if name in docket.Docket(claims.Folder(()), ring, sources, time).reinstated(spec.subject):
            lifted.append(policy)
    return lifted


def companion(
    known: world.World, name: str, spec: restrictions.WithdrawalSpec, time: clock.Clock
) -> dict[str, Any] | None:
    """The Withdrawal of a withdrawn record's bytes, if that is still to be made.

    Without it, a new record of the same bytes would escape. It is an object of its own so that it outlives the record.
    """
    own = name[: _NAME_CHARS - len(docket.COMPANION)].rstrip(".-") + docket.COMPANION
    if known.has(world.Key("Withdrawal", "", own)):
        return None
    found = (shelf.by_digest.get(spec.subject) for shelf in known.shelves())
    content = next((record.content for record in found if isinstance(record, records.Record)), None)
    if not content or (known.trust and len(lifted_under(known, name, spec, time)) == len(known.trust)):
        return None
    terms = restrictions.WithdrawalSpec(subject=content, reason=spec.reason, effective_at=spec.effective_at)
    return {"apiVersion": base.API_VERSION, "kind": "Withdrawal", "metadata": {"name": own}, "spec": terms.manifest()}
