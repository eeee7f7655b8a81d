"""What a cluster holds, as far as verdicts depend on it. The CLI fills one from files, the servers from watches.

One thread may change a World while others read it: readers take each collection in one step.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from modelseal import errors
from modelseal.api import base, contract, release, restrictions, retention, trust, validation
from modelseal.core import claims, closure, docket, keyring, records

KINDS = (
    "Namespace",
    "ClosureContract",
    "TrustPolicy",
    "Withdrawal",
    "Judgement",
    "LineagePack",
    "ModelRelease",
    "Retention",
)


class Key(NamedTuple):
    kind: str
    namespace: str
    name: str


def key_of(manifest: Mapping[str, Any]) -> Key:
    metadata = manifest["metadata"]
    return Key(manifest["kind"], metadata.get("namespace", ""), metadata["name"])


class Kept(NamedTuple):
    """A retained release."""

    spec: retention.KeptRelease
    trust: keyring.Keyring
    later: list[docket.Filed]
    home: str
    """The namespace of its packs."""
    created: str = ""
    """The Retention's creationTimestamp."""


class Retained(NamedTuple):
    """A parsed Retention."""

    spec: retention.RetentionSpec
    release: Kept | None
    judgement: docket.Filed | None


class World:
    def __init__(self, home: str | None = None) -> None:
        self.home = home
        """The operator's namespace. Offline there is none, and every Retention at hand is believed."""
        self.labels: dict[str, str] = {}
        """The contract's name, by namespace."""
        self.founded: dict[str, str] = {}
        """Each namespace's creationTimestamp."""
        self.contracts: dict[str, contract.ContractSpec] = {}
        self.trust: dict[str, keyring.Keyring] = {}
        self.withdrawals: dict[str, dict[str, restrictions.WithdrawalSpec]] = {}
        """By subject, then by name."""
        self.judgements: dict[Key, docket.Filed] = {}
        """Live and retained."""
        self.releases: dict[str, dict[str, release.ReleaseSpec]] = {}
        """By namespace, then by name."""
        self.packs: dict[tuple[str, str], records.Shelf] = {}
        """By namespace and name."""
        self.kept: dict[str, dict[str, Kept]] = {}
        """By the namespace that it was verified in, then by bundle."""
        self.sightings: dict[str, datetime] = {}
        self.names: dict[str, str] = {}
        self.checker_images: list[str] = []
        """Those of the installed versions, the newest last."""
        self.malformed: dict[Key, str] = {}
        self.epoch = 0
        """Counts the changes that could alter any verdict."""
        self.epochs: dict[str, int] = {}
        """Counts the changes that could alter a verdict in one namespace."""
        self._objects: dict[Key, tuple[object, Any]] = {}
        self._by_bundle: dict[tuple[str, str], tuple[str, ...]] = {}
        self._closures: dict[tuple[str, str], closure.Closure] = {}
        self._filings = 0
        self._index: tuple[int, docket.Index] = (0, {})

    def put(self, manifest: Mapping[str, Any], origin: str | None = None) -> bool:
        """Add or replace an object of one of KINDS, and say whether it differs from the one before.

        A malformed object raises InputError, and from then on counts as absent.
        """
        key, metadata = key_of(manifest), manifest["metadata"]
        if key.kind == "Retention" and self.home not in (None, key.namespace):
            return False
        label = (metadata.get("labels") or {}).get(base.CONTRACT_LABEL)
        version = (metadata.get("uid"), label if key.kind == "Namespace" else metadata.get("generation"))
        known = self._objects.get(key)
        if known and known[0] == version and version != (None, None):
            return False
        try:
            parsed = (label, _created(manifest)) if key.kind == "Namespace" else parse(manifest, origin)
        except errors.InputError as error:
            self._replace(key, version, _salvage(manifest))
            self.malformed[key] = str(error)
            raise
        self._replace(key, version, parsed)
        return True

    def remove(self, manifest: Mapping[str, Any]) -> None:
        key = key_of(manifest)
        if key in self._objects:
            self._replace(key, None, None)
            del self._objects[key]

    def has(self, key: Key) -> bool:
        return key in self._objects

    def _replace(self, key: Key, version: object, new: Any) -> None:
        """Update the indexes, then the epoch, so that a verdict reached meanwhile is not reused."""
        old = self._objects.get(key, (None, None))[1]
        self._objects[key] = (version, new)
        self.malformed.pop(key, None)
        reach: Iterable[str] | None = None
        match key.kind:
            case "Namespace":
                _set(self.founded, key.name, new and new[1])
                _set(self.labels, key.name, new and new[0])
                reach = [key.name]
            case "ClosureContract":
                _set(self.contracts, key.name, new)
            case "TrustPolicy":
                _set(self.trust, key.name, new)
            case "Withdrawal":
                self._withdrawal(key.name, old, new)
            case "Judgement":
                self._file(key, new)
            case "LineagePack":
                _set(self.packs, (key.namespace, key.name), new)
                reach = None if self.home in (None, key.namespace) else [key.namespace]
            case "ModelRelease":
                self._release(key, old, new)
                reach = [key.namespace]
            case "Retention":
                reach = self._retention(key, old or _NOTHING, new or _NOTHING)
        if reach is None:
            self.epoch += 1
        for namespace in reach or ():
            self.epochs[namespace] = self.epochs.get(namespace, 0) + 1

    def _withdrawal(
        self, name: str, old: restrictions.WithdrawalSpec | None, new: restrictions.WithdrawalSpec | None
    ) -> None:
        if new:
            self.withdrawals[new.subject] = self.withdrawals.get(new.subject, {}) | {name: new}
        if old and (not new or new.subject != old.subject):
            others = {other: spec for other, spec in self.withdrawals[old.subject].items() if other != name}
            _set(self.withdrawals, old.subject, others or None)

    def _file(self, key: Key, filed: docket.Filed | None) -> None:
        _set(self.judgements, key, filed)
        self._filings += 1

    def _release(self, key: Key, old: release.ReleaseSpec | None, new: release.ReleaseSpec | None) -> None:
        _set(self.releases.setdefault(key.namespace, {}), key.name, new)
        self._closures.pop((key.namespace, key.name), None)
        for bundle in {spec.bundle for spec in (old, new) if spec}:
            names = set(self.named(key.namespace, bundle)) - {key.name}
            names |= {key.name} if new and new.bundle == bundle else set()
            _set(self._by_bundle, (key.namespace, bundle), tuple(sorted(names)) or None)

    def _retention(self, key: Key, old: Retained, new: Retained) -> set[str] | None:
        """Returns the namespaces whose verdicts it could alter, or None for all."""
        if new.release:
            self.kept.setdefault(new.release.spec.namespace, {})[new.release.spec.release.bundle] = new.release
        if old.release:
            namespace, bundle = old.release.spec.namespace, old.release.spec.release.bundle
            if self.kept[namespace].get(bundle) is old.release:
                del self.kept[namespace][bundle]
                self._closures.pop((namespace, bundle), None)
        if old.judgement or new.judgement:
            self._file(key, new.judgement)
        if old.spec.checker_images or new.spec.checker_images:
            self.checker_images = new.spec.checker_images
        _update(self.sightings, old.spec.sightings, new.spec.sightings)
        _update(self.names, old.spec.names, new.spec.names)
        sighted = old.spec.sightings != new.spec.sightings and any(ring.retires for ring in self.trust.values())
        if sighted or old.judgement or new.judgement or old.spec.checker_images != new.spec.checker_images:
            return None
        renamed = {name.partition("/")[0] for name, _ in old.spec.names.items() ^ new.spec.names.items()}
        return renamed | {each.release.spec.namespace for each in (old, new) if each.release}

    def named(self, namespace: str, bundle: str) -> tuple[str, ...]:
        """The names of the live releases of one bundle."""
        return self._by_bundle.get((namespace, bundle), ())

    def live(self, namespace: str, name: str) -> closure.Closure | None:
        spec = self.releases.get(namespace, {}).get(name)
        return self._closure((namespace, name), name, spec, namespace) if spec else None

    def retained(self, kept: Kept) -> closure.Closure:
        spec = kept.spec
        return self._closure((spec.namespace, spec.release.bundle), spec.name, spec.release, kept.home)

    def _closure(self, key: tuple[str, str], name: str, spec: release.ReleaseSpec, namespace: str) -> closure.Closure:
        packs = [shelf for pack in spec.packs if (shelf := self.packs.get((namespace, pack)))]
        cached = self._closures.get(key)
        # The operator rewrites a Retention to note a template, which leaves its closure as it was.
        if cached is None or (cached.spec is not spec and cached.spec != spec) or cached.packs != packs:
            cached = self._closures[key] = closure.Closure(name, spec, packs)
        return cached

    def shelves(self) -> Iterator[records.Shelf]:
        """All that hold records: packs, releases and retained copies."""
        yield from list(self.packs.values())
        for namespace, named in list(self.releases.items()):
            yield from (found.own_records for name in list(named) if (found := self.live(namespace, name)))
        for copies in list(self.kept.values()):
            yield from (self.retained(kept).own_records for kept in list(copies.values()))

    def filed(self) -> docket.Index:
        """Every Judgement, by type and subject."""
        filings = self._filings
        if self._index[0] != filings:
            self._index = (filings, docket.index(sorted(self.judgements.values(), key=_unseen)))
        return self._index[1]


_NOTHING = Retained(retention.RetentionSpec.model_construct(), None, None)
_SPECS: dict[str, type[base.Model]] = {
    "ClosureContract": contract.ContractSpec,
    "Judgement": restrictions.JudgementSpec,
    "LineagePack": release.PackSpec,
    "ModelRelease": release.ReleaseSpec,
    "Retention": retention.RetentionSpec,
    "TrustPolicy": trust.TrustSpec,
    "Withdrawal": restrictions.WithdrawalSpec,
}


def parse(manifest: Mapping[str, Any], origin: str | None = None) -> Any:
    """What a World stores for one of our objects. Raises InputError if it is malformed."""
    key = key_of(manifest)
    origin = origin or f"{key.kind} {key.name}"
    spec = validation.validate(_SPECS[key.kind], manifest.get("spec"), origin, at="spec")
    try:
        match spec:
            case trust.TrustSpec():
                return keyring.Keyring(spec)
            case restrictions.JudgementSpec():
                return docket.Filed(claims.Claim(spec.claim))
            case release.PackSpec():
                return records.Shelf(spec.records)
            case retention.RetentionSpec(release=kept, judgement=judgement):
                later = [_kept_claim(each) for each in kept.later] if kept else []
                copy = (
                    Kept(kept, keyring.Keyring(kept.trust), later, key.namespace, _created(manifest)) if kept else None
                )
                return Retained(spec, copy, _kept_claim(judgement) if judgement else None)
    except errors.InputError as error:
        raise errors.InputError(f"{origin}: {error}") from error
    return spec


def _created(manifest: Mapping[str, Any]) -> str:
    """The API server writes these in UTC to the second, so they sort as text."""
    return str(manifest["metadata"].get("creationTimestamp") or "")


def _unseen(filed: docket.Filed) -> bool:
    """A retained copy goes before the live one, since it knows when the claim arrived."""
    return filed.seen is None


def _kept_claim(kept: retention.KeptClaim) -> docket.Filed:
    keyrings = {name: keyring.Keyring(spec) for name, spec in kept.signers.items()}
    return docket.Filed(claims.Claim(kept.claim), kept.seen_at, keyrings)


def _salvage(manifest: Mapping[str, Any]) -> restrictions.WithdrawalSpec | None:
    """A Withdrawal can be stored with the webhook down. One with an odd date must hold, not vanish."""
    if manifest["kind"] == "Withdrawal":
        with contextlib.suppress(KeyError, TypeError, ValueError):
            spec = manifest["spec"]
            return restrictions.WithdrawalSpec(subject=spec["subject"], reason=spec["reason"])
    return None


def _set(mapping: dict[Any, Any], key: object, value: object) -> None:
    if value is None:
        mapping.pop(key, None)
    else:
        mapping[key] = value


def _update(mapping: dict[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    mapping.update(new)
    for name in old.keys() - new.keys():
        mapping.pop(name, None)
