"""Which releases the operator keeps a copy of, and the writing of all that it keeps."""

import asyncio
import dataclasses
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec

from modelseal import errors, limits
from modelseal.api import release, retention
from modelseal.core import codec, standing, verifier, world
from modelseal.kube import client, resources
from modelseal_operator import state

_PACK_PREFIX = "retained-"
# The rest of an object is for claims, config and templates.
_INLINE_RECORD_BYTES = limits.RETAINED_OBJECT_BYTES // 4


@dataclasses.dataclass
class Use:
    """What a namespace's workloads do with one bundle."""

    served: bool = False
    leaving: bool = False
    templates: dict[str, str] = dataclasses.field(default_factory=dict)


class Copy(NamedTuple):
    spec: retention.KeptRelease
    fresh: bool
    """Whether it comes from a live release, whose packs have yet to be copied."""


class Plan(NamedTuple):
    keep: list[Copy]
    """Each rollback before the release that counts on it, so that no crash strands one."""
    drop: list[str]


def plan(judge: verifier.Verifier, namespace: str, uses: Mapping[str, Use], at: datetime) -> Plan:
    hearing, kept = judge.hearing(namespace, at), judge.world.kept.get(namespace, {})
    roots = {*uses, *_latest(kept)}
    copies: dict[str, Copy] = {}
    rollbacks: dict[str, str] = {}
    for bundle in sorted({*uses, *kept}):
        if not (found := judge.standing(namespace, bundle, at)):
            continue
        use = uses.get(bundle, Use())
        copy = _revised(hearing, found, use)
        if copy and (not found.kept or copy.spec != found.kept.spec):
            copies[bundle] = copy
        target = copy.spec.rollback if copy else found.rollback
        if target and bundle in roots and (use.leaving or (copy and copy.spec.promoted_at)):
            rollbacks[bundle] = target
    for target in set(rollbacks.values()) - copies.keys():
        prior = None if hearing.kept(target) else hearing.standing(target, recovery=False)
        if prior and prior.admitted and prior.today:
            copies[target] = Copy(_first_copy(hearing, prior.today), fresh=True)

    def rollback_first(bundle: str) -> Iterator[Copy]:
        if copy := copies.pop(bundle, None):
            yield from rollback_first(rollbacks.get(bundle, ""))
            yield copy

    keep = [copy for bundle in sorted(copies) for copy in rollback_first(bundle)]
    needed = {*roots, *rollbacks.values(), *(kept[bundle].spec.rollback for bundle in roots & kept.keys())}
    return Plan(keep, [] if keep else sorted(kept.keys() - needed))


def _latest(kept: Mapping[str, world.Kept]) -> Iterator[str]:
    by_model: dict[str, list[tuple[datetime, str]]] = {}
    for bundle, copy in kept.items():
        if copy.spec.promoted_at:
            by_model.setdefault(copy.spec.model, []).append((copy.spec.promoted_at, bundle))
    for promotions in by_model.values():
        yield from (bundle for _, bundle in sorted(promotions)[-limits.RETAINED_PER_MODEL :])


def _revised(hearing: standing.Hearing, found: standing.Standing, use: Use) -> Copy | None:
    """What the copy of a release should be now, if it should have one."""
    serves, old = use.served and found.admitted, found.kept.spec if found.kept else None
    passing = found.today if found.today and found.today.verdict.admitted else None
    if passing and (_is_renewed(old, passing) if old else serves):
        history = {"promoted_at": old.promoted_at, "templates": old.templates, "later": old.later} if old else {}
        spec, fresh = _first_copy(hearing, passing).model_copy(update=history), True
    elif old:
        spec, fresh = old, False
    else:
        return None
    changes: dict[str, object] = {"later": [*spec.later, *_later(hearing, spec)][: limits.CLAIMS_PER_RELEASE]}
    if serves:
        changes |= {"promoted_at": spec.promoted_at or hearing.time.now, "templates": spec.templates | use.templates}
    return Copy(spec.model_copy(update=changes), fresh)


def _is_renewed(old: retention.KeptRelease, passing: standing.Judged) -> bool:
    return set(old.release.claims) != set(passing.release.spec.claims) or old.rollback != _rollback(passing)


def _rollback(passing: standing.Judged) -> str | None:
    return passing.verdict.approval.rollback if passing.verdict.approval else None


def _first_copy(hearing: standing.Hearing, passing: standing.Judged) -> retention.KeptRelease:
    assert passing.terms is not None and passing.release.bundle is not None
    return retention.KeptRelease(
        namespace=hearing.namespace,
        name=passing.release.name,
        model=passing.release.bundle.model,
        release=passing.release.spec,
        contract_name=hearing.contract_name,
        contract=passing.terms,
        trust=hearing.world.trust[passing.terms.trust_policy].spec,
        verified_at=hearing.time.now,
        rollback=_rollback(passing),
    )


def _later(hearing: standing.Hearing, spec: retention.KeptRelease) -> Iterator[retention.KeptClaim]:
    """Authentic claims that have joined the live release. Taking one out again must not undo it."""
    policy = hearing.terms.trust_policy if hearing.terms else ""
    trusted, held = hearing.world.trust.get(policy), {*spec.release.claims, *(each.claim for each in spec.later)}
    for name in hearing.world.named(hearing.namespace, spec.release.bundle):
        live = hearing.world.live(hearing.namespace, name)
        for claim in live.claims.parsed[0] if live else ():
            if trusted and claim.text not in held and (signer := trusted.signer(claim)):
                held.add(claim.text)
                signers = {policy: trusted.excerpt(signer)}
                yield retention.KeptClaim(claim=claim.text, seen_at=hearing.time.now, signers=signers)


def release_name(namespace: str, bundle: str) -> str:
    return f"release-{namespace}-{bundle[7:]}"


def endpoint_key(namespace: str, name: str) -> str:
    """Under this key, `World.names` has the bundle that an endpoint serves. No release's name holds a slash."""
    return f"{namespace}/ModelEndpoint/{name}"


def _hashed(prefix: str, text: str, length: int) -> str:
    return f"{prefix}-{codec.digest(text.encode())[7 : 7 + length]}"


def _outlived(copy: client.Object, namespace: client.Object | None) -> bool:
    return not namespace or copy["metadata"]["creationTimestamp"] < namespace["metadata"]["creationTimestamp"]


class Store:
    """Writes to the operator's own namespace."""

    def __init__(self, known: state.State) -> None:
        self._known = known
        # A pack that has been copied, and is not yet named by its Retention, must not be collected.
        self._lock = asyncio.Lock()

    async def write(self, name: str, spec: retention.RetentionSpec) -> None:
        known = self._known
        old, body = known.get("Retention", known.home, name), spec.manifest()
        if len(msgspec.json.encode(body)) > limits.RETAINED_OBJECT_BYTES:
            raise errors.InputError(f"Retention {name} would pass {limits.RETAINED_OBJECT_BYTES} bytes")
        metadata = {"name": name, "namespace": known.home}
        if old is None:
            known.wrote(await known.client.create(resources.RETENTIONS, {"metadata": metadata, "spec": body}))
        elif old["spec"] != body:
            metadata = {key: value for key, value in old["metadata"].items() if key != "managedFields"}
            known.wrote(await known.client.replace(resources.RETENTIONS, {"metadata": metadata, "spec": body}))

    async def remove(self, name: str, resource: resources.Resource = resources.RETENTIONS) -> None:
        if old := self._known.get(resource.kind, self._known.home, name):
            await self._known.delete(old)

    async def keep(self, copy: Copy) -> None:
        spec = copy.spec
        async with self._lock:
            if copy.fresh:
                spec = spec.model_copy(update={"release": await self._brought_home(spec.namespace, spec.release)})
            if spec.promoted_at:
                await self._reserve(f"{spec.namespace}/{spec.name}", spec.release.bundle)
            await self.write(release_name(spec.namespace, spec.release.bundle), retention.RetentionSpec(release=spec))

    async def remember_serving(self, namespace: str, endpoint: str, bundle: str | None) -> None:
        key = endpoint_key(namespace, endpoint)
        if bundle:
            await self.write(_hashed("endpoint", key, 32), retention.RetentionSpec(names={key: bundle}))
        else:
            await self.remove(_hashed("endpoint", key, 32))

    async def collect(self) -> None:
        """Delete the packs that no copy names, and what was kept for endpoints that are gone."""
        known = self._known
        async with self._lock:
            specs = [item["spec"] for item in known.within("Retention", known.home).values()]
            named = {pack for spec in specs for pack in spec.get("release", {}).get("release", {}).get("packs", ())}
            for name in known.within("LineagePack", known.home).keys() - named:
                if name.startswith(_PACK_PREFIX):
                    await self.remove(name, resources.LINEAGE_PACKS)
        for key in list(known.world.names):
            namespace, is_endpoint, name = key.partition("/ModelEndpoint/")
            if is_endpoint and not known.get("ModelEndpoint", namespace, name):
                await self.remember_serving(namespace, name, None)

    async def drop_orphans(self) -> None:
        """A promotion belongs to one life of a namespace, so its copy must be younger than the namespace."""
        known = self._known
        for name, item in list(known.within("Retention", known.home).items()):
            namespace = item["spec"].get("release", {}).get("namespace")
            if not namespace or not _outlived(item, known.get("Namespace", "", namespace)):
                continue
            # The cache may be behind, and this cannot be undone.
            if _outlived(item, await known.client.get(resources.NAMESPACES, namespace)):
                await self.remove(name)

    async def _reserve(self, key: str, bundle: str) -> None:
        if key not in self._known.world.names:
            shard = _hashed("names", key, 2)
            names = (self._known.get("Retention", self._known.home, shard) or {}).get("spec", {}).get("names", {})
            await self.write(shard, retention.RetentionSpec(names=names | {key: bundle}))

    async def _brought_home(self, namespace: str, spec: release.ReleaseSpec) -> release.ReleaseSpec:
        shelves = (self._known.world.packs.get((namespace, name)) for name in spec.packs)
        packs, records = [shelf.texts for shelf in shelves if shelf], spec.records
        if sum(map(len, records)) > _INLINE_RECORD_BYTES:
            packs, records = [*packs, records], []
        names = []
        for texts in packs:
            names.append(name := _PACK_PREFIX + codec.digest(msgspec.json.encode(texts))[7:])
            if not self._known.get("LineagePack", self._known.home, name):
                body = {"metadata": {"name": name, "namespace": self._known.home}, "spec": {"records": texts}}
                self._known.wrote(await self._known.client.create(resources.LINEAGE_PACKS, body))
        return spec.model_copy(update={"packs": names, "records": records})
