"""Worlds rebuilt from the ledger, so that the one verifier can judge what the cluster no longer holds."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

from modelseal.api import base
from modelseal.core import closure, records, verifier, world
from modelseal.ledger import book, entries

_HOME = "ledger"

Parsed = dict[str, closure.Closure]
"""By document. Worlds that are given the same one parse each record, and check each signature, once between them."""


def at_time(ledger: book.Book, releases: Iterable[entries.Release], at: datetime, parsed: Parsed) -> verifier.Verifier:
    """These releases, amid the policies and restrictions that were on record at a time.

    A namespace that is not opted in by then keeps the contract that its release passed under.
    """
    known = _restricted(ledger, at)
    enrolled = {fact.namespace: fact.contract_name for fact in ledger.holding(entries.Enrolment, at)}
    for release in releases:
        _add(known, ledger, release, enrolled.get(release.namespace, release.contract_name), parsed)
    return verifier.Verifier(known)


def of_every_release(
    ledger: book.Book, at: datetime, besides: Collection[tuple[str, str]] = (), candidates: bool = True
) -> Iterator[verifier.Verifier]:
    """Each release on record by a time, under the contract that it passed. A namespace may have had several.

    Without `candidates` they are only retained, which spares asking whether each could be promoted today.
    """
    latest = {span.fact.key: span.fact for span in ledger.spans(entries.Release) if span.since <= at}
    by_contract: dict[str, dict[str, list[entries.Release]]] = {}
    for release in latest.values():
        if (release.namespace, release.bundle) not in besides:
            by_contract.setdefault(release.namespace, {}).setdefault(release.contract_name, []).append(release)
    groups = [list(each.values()) for each in by_contract.values()]
    parsed: Parsed = {}
    for turn in range(max(map(len, groups), default=0)):
        known = _restricted(ledger, at)
        for release in (release for group in groups if turn < len(group) for release in group[turn]):
            _add(known, ledger, release, release.contract_name, parsed, candidates)
        yield verifier.Verifier(known)


def _restricted(ledger: book.Book, at: datetime) -> world.World:
    known, read = world.World(_HOME), ledger.documents.read
    for policy in ledger.holding(entries.Policy, at):
        _put(known, policy.kind, "", policy.name, read(policy.document))
    for fact in ledger.holding(entries.Withdrawal, at):
        spec = {"subject": fact.subject, "reason": fact.reason, "effectiveAt": fact.effective_at}
        _put(known, "Withdrawal", "", fact.name, spec)
    for judgement in ledger.holding(entries.Judgement, at):
        _put(known, "Retention", _HOME, judgement.id, {"judgement": read(judgement.document)})
    return known


def _add(
    known: world.World,
    ledger: book.Book,
    release: entries.Release,
    contract_name: str,
    parsed: Parsed,
    candidate: bool = True,
) -> None:
    """As the operator retained it, and as a candidate beside that."""
    read, namespace = ledger.documents.read, release.namespace
    known.put({"kind": "Namespace", "metadata": {"name": namespace, "labels": {base.CONTRACT_LABEL: contract_name}}})
    # Packs go by digest here, as one name may have stood for several.
    for pack in release.packs.values():
        for place in (_HOME, namespace):
            if (place, pack) not in known.packs:
                _put(known, "LineagePack", place, pack, read(pack))
    spec = read(release.closure) | {"packs": list(release.packs.values())}
    kept = {
        "namespace": namespace,
        "name": release.name,
        "model": release.model,
        "release": spec,
        "contractName": release.contract_name,
        "contract": read(release.contract),
        "trust": read(release.trust),
        "verifiedAt": release.verified_at,
        "promotedAt": release.promoted_at,
        "rollback": release.rollback,
        "later": read(release.later) if release.later else [],
    }
    sightings = dict.fromkeys(map(records.digest, spec.get("claims", ())), release.verified_at) | release.sightings
    sightings = {claim: min(seen, known.sightings.get(claim, seen)) for claim, seen in sightings.items()}
    _put(known, "Retention", _HOME, f"{namespace}/{release.bundle}", {"release": kept, "sightings": sightings})
    if candidate:
        _put(known, "ModelRelease", namespace, release.name, spec)
    retained = known.retained(known.kept[namespace][release.bundle])
    for copy in filter(None, (retained, known.live(namespace, release.name))):
        first = parsed.setdefault(release.closure, copy)
        copy.claims, copy.own_records = first.claims, first.own_records


def _put(known: world.World, kind: str, namespace: str, name: str, spec: Any) -> None:
    known.put({"kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}, f"the ledger's {name}")
