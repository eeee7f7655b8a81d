"""Decisions on modelseal's own kinds, which apply in any order, and on ConfigMaps that are named by their content."""

import asyncio
import contextlib
import copy
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from modelseal import errors
from modelseal.api import contract
from modelseal.core import codec, codes, keyring, standing, world
from modelseal.core.binding import config
from modelseal_webhook import lanes, protocol

KINDS = frozenset({"ClosureContract", "Judgement", "LineagePack", "ModelRelease", "TrustPolicy"})

_PREVIEW_SECONDS = 2.0
# No namespace can have this name, so previews wait only for each other.
_PREVIEW_LANE = "/preview"
_NAMED = 10


class _Metadata(msgspec.Struct):
    name: str


class _Object(msgspec.Struct):
    kind: str
    metadata: _Metadata


class _ConfigMap(_Object, rename="camel"):
    data: dict[str, str] | None = None
    binary_data: dict[str, str] | None = None


def _manifest(raw: msgspec.Raw, shape: type[_Object]) -> dict[str, Any]:
    manifest = protocol.manifest(raw)
    try:
        msgspec.convert(manifest, shape)
    except msgspec.ValidationError as error:
        raise errors.InputError(f"the object is unreadable: {error}") from error
    return manifest


def config_map(request: protocol.Request) -> protocol.Decision:
    """No mode softens this: a ConfigMap that lied today would be believed once the namespace enforces."""
    found = config.check(_manifest(request.object, _ConfigMap))
    return protocol.Decision(protocol.Outcome.DENIED, found) if found else protocol.ALLOWED


async def ours(request: protocol.Request, known: world.World, slow: lanes.Lanes) -> protocol.Decision:
    parsed = await slow.run(request.namespace, lambda: _parse(request))
    if request.kind.kind == "ModelRelease" and request.operation == "UPDATE":
        before = protocol.manifest(request.old_object).get("spec", {}).get("bundle")
        if before != parsed.bundle:
            message = f"this name stands for bundle {codec.short(str(before))}"
            return protocol.failure(codes.Code.NAME_REUSED, request.name, message)
    if isinstance(parsed, contract.ContractSpec | keyring.Keyring):
        return protocol.Decision(warnings=await _preview(request.name, parsed, known, slow))
    return protocol.ALLOWED


def _parse(request: protocol.Request) -> Any:
    manifest = _manifest(request.object, _Object)
    return world.parse(manifest | {"kind": request.kind.kind})


async def _preview(
    name: str, policy: contract.ContractSpec | keyring.Keyring, known: world.World, slow: lanes.Lanes
) -> list[str]:
    """Which releases pass today and would not with this contract or trust, as far as time allows."""
    # The copy shares the parsed closures and checked signatures, which no policy alters.
    changed = copy.copy(known)
    if isinstance(policy, contract.ContractSpec):
        changed.contracts = known.contracts | {name: policy}
        contracts = {name}
    else:
        changed.trust = known.trust | {name: policy}
        contracts = {each for each, terms in known.contracts.items() if terms.trust_policy == name}
    releases = [
        (namespace, release)
        for namespace, label in known.labels.items()
        if label in contracts
        for release in known.releases.get(namespace, ())
    ]
    deadline = time.monotonic() + _PREVIEW_SECONDS
    results: list[str | None] = []

    def compare() -> None:
        for result in _losses(releases, known, changed):
            results.append(result)
            if time.monotonic() > deadline:
                return

    if releases:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(slow.run(_PREVIEW_LANE, compare), _PREVIEW_SECONDS)
    checked = list(results)
    losses = [line for line in checked if line]
    warnings = losses[:_NAMED]
    if len(losses) > _NAMED:
        warnings.append(f"{len(losses) - _NAMED} more releases would stop passing; modelseal status lists them")
    if len(checked) < len(releases):
        warnings.append(f"there was time to check {len(checked)} of {len(releases)} releases against this change")
    return warnings


def _losses(releases: list[tuple[str, str]], known: world.World, changed: world.World) -> Iterator[str | None]:
    now = datetime.now(UTC)
    for namespace, name in releases:
        after = standing.Hearing(changed, namespace, now).today(name)
        failing = after.verdict.findings if after else ()
        before = standing.Hearing(known, namespace, now).today(name) if failing else None
        lost = before and before.verdict.admitted
        yield f"ModelRelease {namespace}/{name} would stop passing: {failing[0]}" if lost else None
