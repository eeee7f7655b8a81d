"""What a digest means for the workloads that run now, and what withdrawing it would do to them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from modelseal import snapshot
from modelseal.core import restore, workloads, world


class Serving(NamedTuple):
    key: world.Key
    bundle: str

    @property
    def name(self) -> str:
        return f"{self.key.kind} {self.key.namespace}/{self.key.name}"


class Effect(NamedTuple):
    workload: Serving
    release: str
    outcome: Literal["rolls back", "stops", "loses its rollback", "is left running"]
    detail: str


def serving(read: snapshot.Snapshot) -> Iterator[Serving]:
    """Each workload that names a bundle. What a controller made is listed under its owner."""
    for manifest in read.outermost():
        key = world.key_of(manifest)
        for bundle in sorted({workloads.bundle_of(template) for template in workloads.templates(manifest)}):
            if bundle:
                yield Serving(key, bundle)
    for endpoint in read.of_kind("ModelEndpoint"):
        key = world.key_of(endpoint)
        name = spec.get("release") if isinstance(spec := endpoint.get("spec"), dict) else None
        desired = read.world.releases.get(key.namespace, {}).get(str(name))
        served = read.world.names.get(f"{key.namespace}/ModelEndpoint/{key.name}", desired.bundle if desired else "")
        if served:
            yield Serving(key, served)


def of_withdrawal(read: snapshot.Snapshot, withdrawal: snapshot.Manifest, at: datetime) -> list[Effect]:
    """Ask the verifier before and after. The snapshot is left as it was."""
    judge, running = read.verifier, list(serving(read))

    def state(each: Serving) -> tuple[bool, str | None]:
        """Whether it has ended, and the name of its admissible rollback."""
        found = judge.standing(each.key.namespace, each.bundle, at)
        prior = restore.way_back(judge, each.key.namespace, found, at).prior
        return bool(found and found.ended), prior.ruling.release.name if prior else None

    before = [state(each) for each in running]
    read.world.put(withdrawal)
    try:
        after = [state(each) for each in running]
    finally:
        read.world.remove(withdrawal)
    effects = []
    for each, (had_ended, had_rollback), (ended, rollback) in zip(running, before, after, strict=True):
        found = judge.standing(each.key.namespace, each.bundle, at)
        name, mode = found.ruling.release.name if found else "", judge.mode(each.key.namespace)
        if had_ended or not (ended or had_rollback != rollback):
            continue
        if not ended:
            effects.append(Effect(each, name, "loses its rollback", f"{had_rollback} can no longer serve"))
        elif mode != "Enforce":
            effects.append(Effect(each, name, "is left running", f"its contract's mode is {mode}"))
        elif obstacle := restore.unwritable(read.objects[each.key]):
            effects.append(Effect(each, name, "stops", obstacle))
        elif rollback:
            effects.append(Effect(each, name, "rolls back", f"to {rollback}"))
        else:
            why = f"its rollback, {had_rollback}, is reached too" if had_rollback else "it has no admissible rollback"
            effects.append(Effect(each, name, "stops", why))
    return effects
