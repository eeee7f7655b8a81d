"""Where a rollback goes, and the pod template that it writes. The operator acts on this; a dry run shows it."""

import copy
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from modelseal.core import clock, codec, codes, findings, standing, verifier, workloads
from modelseal.core.binding import compose

Code = codes.Code
Template = dict[str, Any]

_FIXED_TEMPLATES = {("", "Pod"), ("batch", "Job")}


class WayBack(NamedTuple):
    """Either the admissible rollback, or why there is none."""

    prior: standing.Standing | None
    obstacle: findings.Finding | None = None
    until: datetime = clock.FOREVER
    """When the answer could change with nothing else changing."""


def way_back(judge: verifier.Verifier, namespace: str, found: standing.Standing | None, at: datetime) -> WayBack:
    if found is None:
        return WayBack(None, findings.Finding(Code.RELEASE_MISSING, "", "no release holds the bundle"))
    release, target = found.ruling.release, found.rollback
    if target in (None, release.digest):
        message = f"the approval of {release.name} names no other release to roll back to"
        return WayBack(None, findings.Finding(Code.ROLLBACK_NOT_NAMED, release.digest, message))
    assert target is not None
    memo = judge.memo(namespace, target, at)
    if memo is None:
        message = f"no release in {namespace} holds the approved rollback {codec.short(target)}"
        return WayBack(None, findings.Finding(Code.ROLLBACK_MISSING, target, message))
    # A rollback needs no rollback of its own.
    prior = memo.standing if memo.standing.admitted else judge.hearing(namespace, at).standing(target, recovery=False)
    assert prior is not None
    if prior.admitted:
        return WayBack(prior, None, memo.until)
    first = next((finding for finding in prior.findings if finding.ends), prior.findings[0])
    message = f"the rollback {prior.ruling.release.name} fails {first.gate}: {first.cause}"
    return WayBack(None, findings.Finding(Code.ROLLBACK_FAILS, target, message), memo.until)


def controller(manifest: Mapping[str, Any]) -> dict[str, Any] | None:
    """The owner reference, if it is whole: a file, unlike the API server, may hold anything there."""
    owners = manifest["metadata"].get("ownerReferences")
    for owner in owners if isinstance(owners, list) else ():
        match owner:
            case {"controller": True, "kind": str(), "name": str()}:
                return dict(owner)
    return None


def unwritable(workload: Mapping[str, Any]) -> str | None:
    """Why a topmost known owner cannot be given another template. An unknown one above it would undo the write."""
    if owner := controller(workload):
        return f"it is controlled by {owner['kind']}/{owner['name']}, which modelseal cannot rewrite"
    if workloads.group_kind(workload) in _FIXED_TEMPLATES:
        return f"a {workload['kind']} cannot be given another template"
    return None


def slot(workload: Mapping[str, Any], index: int = 0) -> str:
    """The name under which a workload's template is retained."""
    return f"{workload['kind']}/{workload['metadata']['name']}" + (f"#{index}" if index else "")


def template(
    judge: verifier.Verifier, namespace: str, prior: standing.Standing, name: str, free: Template, at: datetime
) -> Template:
    """The template that served in this slot, else the bundle with the given free fields. Admission would pass it,
    if it passes any."""
    options = []
    for option in _templates(judge, namespace, prior, name, free):
        if judge.admit_manifest(namespace, option, at, template=True).admitted:
            return option
        options.append(option)
    return options[-1]


def composed(
    judge: verifier.Verifier, namespace: str, found: standing.Standing, free: Mapping[str, Any], checker: str = ""
) -> Template:
    """A `checker` that is still listed is kept, so that an upgrade of modelseal restarts no model."""
    terms = judge.world.contracts.get(judge.world.labels.get(namespace, "")) or found.ruling.terms
    assert terms is not None
    listed = judge.checker_images(namespace)
    sound = [image for image in listed if image.partition("@")[2] not in judge.world.withdrawals] or listed or [""]
    return compose.template(
        found.ruling.release, copy.deepcopy(free), terms, checker if checker in sound else sound[-1]
    )


def _templates(
    judge: verifier.Verifier, namespace: str, prior: standing.Standing, name: str, free: Template
) -> Iterator[Template]:
    if prior.kept and name in prior.kept.spec.templates:
        served = msgspec.json.decode(prior.kept.spec.templates[name])
        yield served
        yield composed(judge, namespace, prior, served)
    yield composed(judge, namespace, prior, free)
