"""What a digest reaches: the records that descend from it, and the releases that rest on it. Nothing changes."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from modelseal import limits
from modelseal.api import contract, trust
from modelseal.core import case, claims, closure, docket, keyring, lineage, reach, records, standing, verdict, verifier

Exposure = lineage.Exposure
Shelf = Mapping[str, records.Record]
_Tiers = dict[Exposure, dict[int, int]]
"""By how they use the subject, the numbers of records, each with that of its next step back."""
_NO_CONTRACT = contract.ContractSpec.model_construct(revision=1, use="", trust_policy="")


class Step(NamedTuple):
    exposure: Exposure
    through: str
    """The next record on the way to the subject."""


class _Descendants(Mapping[str, Step]):
    """What a search found, by digest. Making a million Steps would take several times as long as the search."""

    def __init__(self, digests: list[str], numbers: dict[str, int], tiers: _Tiers) -> None:
        self._digests, self._numbers, self._tiers = digests, numbers, tiers

    def __getitem__(self, digest: str) -> Step:
        number = self._numbers[digest]
        for tier, reached in self._tiers.items():
            if number in reached:
                return Step(tier, self._digests[reached[number]])
        raise KeyError(digest)

    def __iter__(self) -> Iterator[str]:
        return (self._digests[number] for reached in self._tiers.values() for number in reached)

    def __len__(self) -> int:
        return sum(map(len, self._tiers.values()))


class Graph:
    """Records with their edges turned round. Building it is linear; a query costs only what it finds.

    Records are numbered, because a search that looks up digests spends its time waiting for memory.
    """

    def __init__(self, shelf: Mapping[str, object]) -> None:
        self.records = {digest: record for digest, record in shelf.items() if isinstance(record, records.Record)}
        self._digests = list(self.records)
        self._numbers = {digest: number for number, digest in enumerate(self._digests)}
        self._users: list[list[int]] = [[] for _ in self._digests]
        self._weak_users: dict[int, list[tuple[int, Exposure]]] = {}
        self._described: dict[str, list[str]] = {}
        for (digest, number), record in zip(self._numbers.items(), self.records.values(), strict=True):
            if record.content:
                self._described.setdefault(record.content, []).append(digest)
            for edge in record.edges:
                if (used := self._numbers.get(edge.to)) is None:
                    continue
                if edge.type in lineage.WEAK_EDGES:
                    self._weak_users.setdefault(used, []).append((number, lineage.WEAK_EDGES[edge.type]))
                else:
                    self._users[used].append(number)

    def matching(self, subject: str) -> list[str]:
        return [subject] if subject in self.records else sorted(self._described.get(subject, ()))

    def descendants(self, subject: str) -> Mapping[str, Step]:
        """Every record that the subject went into, by any edge."""
        own = [self._numbers[digest] for digest in self.matching(subject)]
        tiers = self._search(own)
        for number in own:
            del tiers[Exposure.TRAINING][number]
        return _Descendants(self._digests, self._numbers, tiers)

    def _search(self, own: list[int]) -> _Tiers:
        """Follow strong edges first, so that each record is reached once, by its strongest path."""
        seen: set[int] = set()
        waiting: _Tiers = {tier: {} for tier in Exposure if tier < Exposure.SERVED}
        waiting[Exposure.TRAINING] = {number: number for number in own}
        users, weak_users = self._users, self._weak_users
        for tier in sorted(waiting, reverse=True):
            reached = waiting[tier] = {number: step for number, step in waiting[tier].items() if number not in seen}
            queue = list(reached)
            for number in queue:
                following = users[number]
                if number in weak_users:
                    following = [*following, *(user for user, cap in weak_users[number] if cap >= tier)]
                    for user, cap in weak_users[number]:
                        if cap < tier:
                            waiting[cap].setdefault(user, number)
                for user in following:
                    if user not in reached and user not in seen:
                        reached[user] = number
                        queue.append(user)
            if any(waiting[lower] for lower in waiting if lower < tier):
                seen.update(reached)
        return waiting

    def ancestors(self, subject: str) -> list[str]:
        found = {digest for start in self.matching(subject) for digest in lineage.Lineage(start, self.records).records}
        return sorted(found.difference(self.matching(subject)))

    def path(self, digest: str, found: Mapping[str, Step]) -> tuple[str, ...]:
        """The names from a descendant back towards the subject."""
        names = [self.records[digest].name]
        while digest in found and len(names) < limits.PATH_STEPS:
            digest = found[digest].through
            names.append(self.records[digest].name)
        return (*names, "…") if digest in found else tuple(names)


class Affected(NamedTuple):
    namespace: str
    name: str
    bundle: str
    hits: list[reach.Hit]
    rollback_of: list[str]
    """The releases that count on this one as their rollback."""

    @property
    def worst(self) -> reach.Hit:
        return max(self.hits, key=lambda hit: hit.exposure)

    @property
    def actions(self) -> list[contract.Action]:
        return list(dict.fromkeys(action for hit in self.hits for action in hit.actions))


def closures(judge: verifier.Verifier) -> Iterator[tuple[str, closure.Closure]]:
    """Every release with its namespace: the live ones, and retained ones that have been pruned."""
    known = judge.world
    for namespace, named in sorted(known.releases.items()):
        yield from ((namespace, found) for name in sorted(named) if (found := known.live(namespace, name)))
    for namespace, kept in sorted(known.kept.items()):
        pruned = (copy for bundle, copy in sorted(kept.items()) if not known.named(namespace, bundle))
        yield from ((namespace, known.retained(copy)) for copy in pruned)


def graph(judge: verifier.Verifier) -> Graph:
    """Of every record at hand, whether or not a release leads to it."""
    merged: records.Parsed = {}
    for pack in list(judge.world.packs.values()):
        merged.update(pack.by_digest)
    for _, release in closures(judge):
        merged.update(release.own_records.by_digest)
    return Graph(merged)


def releases(judge: verifier.Verifier, subject: str, at: datetime) -> list[Affected]:
    """The releases that a digest reaches, by the same search that the Authority gate makes for a withdrawal."""
    everyone = list(closures(judge))
    is_key = any(subject in ring.signers for ring in _keyrings(judge))
    filed = any(entry.claim.digest == subject for entry in list(judge.world.judgements.values()))
    affected = []
    for namespace, release in everyone:
        if is_key or filed or mentions(release, subject):
            examined = _case(judge.hearing(namespace, at), release)
            basis = verdict.judge(examined)[1]
            hits = [*reach.hits(examined, basis, {subject: None}.keys()), *_claim_hits(examined, subject)]
            if hits:
                affected.append(Affected(namespace, release.name, release.digest, hits, []))
    by_bundle = {(each.namespace, each.bundle): each for each in affected}
    touched = {namespace for namespace, _ in by_bundle}
    for namespace, release in everyone:
        for target in _rollbacks(release) if namespace in touched else ():
            found = judge.standing(namespace, release.digest, at) if (namespace, target) in by_bundle else None
            if found and found.rollback == target:
                by_bundle[namespace, target].rollback_of.append(release.name)
    return affected


def _keyrings(judge: verifier.Verifier) -> Iterable[keyring.Keyring]:
    kept = (copy.trust for copies in list(judge.world.kept.values()) for copy in list(copies.values()))
    return (*judge.world.trust.values(), *kept)


def _rollbacks(release: closure.Closure) -> set[str]:
    bodies = (claim.body for claim in release.claims.parsed[0])
    return {body.rollback for body in bodies if isinstance(body, claims.Approval) and body.rollback}


def mentions(release: closure.Closure, subject: str) -> bool:
    """A cheap test that spares most releases a verdict. It may say yes wrongly, but never no."""
    if release.lineage.matching(subject) or subject in release.served:
        return True
    for claim in release.claims.parsed[0]:
        match claim.body:
            case _ if claim.digest == subject:
                return True
            case claims.Build() if subject in claim.body.inputs:
                return True
            case claims.Evaluation(rubric=rubric, held_out=held_out):
                if rubric == subject or release.held_out(held_out).matching(subject):
                    return True
    return False


def _case(hearing: standing.Hearing, release: closure.Closure) -> case.Case:
    """As the operator would judge it. With no policy at hand, the lineage alone still shows what is reached."""
    if kept := hearing.kept(release.digest):
        return hearing.settled_case(kept)
    if candidate := hearing.candidate_case(release, recovery=False):
        return candidate
    sources = docket.Sources("", None, {}, {}, {}, {})
    nothing = docket.Docket(claims.Folder(()), keyring.Keyring(trust.TrustSpec()), sources, hearing.time)
    return case.Case(hearing.namespace, release, "", hearing.terms or _NO_CONTRACT, nothing)


def _claim_hits(examined: case.Case, subject: str) -> Iterator[reach.Hit]:
    """A lost key or claim calls for verifying again. The release ends only if it then fails."""
    for signed in examined.docket.consulted():
        if subject in (signed.claim.digest, signed.signer.key):
            name = f"{signed.by}'s {signed.body.label}"
            path = (examined.release.name, name)
            yield reach.Hit(subject, name, path, Exposure.EVALUATION, [contract.Action.REVERIFY])
