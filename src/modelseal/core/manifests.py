"""The verdict on each object in a set of manifests, as the cluster would reach it."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from modelseal.api import base, endpoint, validation
from modelseal.core import codes, findings, judgements, verifier, workloads, world
from modelseal.core.binding import config

Findings = tuple[findings.Finding, ...]


class Result(NamedTuple):
    key: world.Key
    findings: Findings
    notices: Findings = ()
    title: str = ""
    """The bundle, for people."""
    mode: str = "Enforce"

    @property
    def object(self) -> str:
        return f"{self.key.kind} {self.key.namespace}{'/' * bool(self.key.namespace)}{self.key.name}"

    @property
    def admitted(self) -> bool:
        return not self.findings

    def as_json(self) -> dict[str, Any]:
        return {
            "object": self.object,
            "admitted": self.admitted,
            "mode": self.mode,
            "findings": [finding.as_json() for finding in self.findings],
            "notices": [notice.as_json() for notice in self.notices],
        }


def judge(judged: verifier.Verifier, objects: Iterable[Mapping[str, Any]], at: datetime) -> Iterator[Result]:
    """Releases, workloads, endpoints and Judgements. Other objects show up only if they are at fault."""
    rollbacks = functools.cache(functools.partial(_rollbacks, judged, at))
    for manifest in objects:
        key, group_kind = world.key_of(manifest), workloads.group_kind(manifest)
        if group_kind in workloads.TEMPLATE_PATHS:
            yield workload(judged, manifest, at)
        elif group_kind == (base.GROUP, "ModelRelease"):
            yield _as_rollback(judged, release(judged, key, key.name, at), rollbacks)
        elif group_kind == (base.GROUP, "ModelEndpoint"):
            spec = validation.validate(endpoint.EndpointSpec, manifest.get("spec"), f"{key.kind} {key.name}", at="spec")
            yield release(judged, key, spec.release, at)
        elif key in judged.world.judgements and key.kind == "Judgement":
            yield Result(key, judgements.verify(judged.world, judged.world.judgements[key], at).findings)
        elif group_kind == ("", "ConfigMap") and (found := config.check(manifest)):
            yield Result(key, tuple(found))


def release(judged: verifier.Verifier, key: world.Key, name: str, at: datetime) -> Result:
    """A release on its own merits. Once its bundle is retained, the retained copy speaks for it."""
    namespace, mode = key.namespace, judged.mode(key.namespace)
    spec = judged.world.releases.get(namespace, {}).get(name)
    memo = judged.memo(namespace, spec.bundle, at) if spec else None
    if memo is None:
        message = f"there is no ModelRelease {name} in {namespace}"
        return Result(key, (findings.Finding(codes.Code.RELEASE_MISSING, name, message),), mode=mode)
    if not memo.standing.kept and memo.standing.ruling.release.name != name:
        own = judged.hearing(namespace, at).today(name)
        assert own is not None
        return Result(key, own.verdict.findings, own.verdict.notices, own.release.title, mode)
    return Result(key, memo.admission.findings, memo.admission.notices, memo.admission.title, mode)


def _rollbacks(judged: verifier.Verifier, at: datetime, namespace: str) -> set[str | None]:
    """The bundles that are another's rollback."""
    standings = {s.bundle: judged.standing(namespace, s.bundle, at) for s in judged.world.releases[namespace].values()}
    return {found.rollback for bundle, found in standings.items() if found and found.rollback != bundle}


def _as_rollback(judged: verifier.Verifier, result: Result, rollbacks: Callable[[str], set[str | None]]) -> Result:
    """A release that is there as another's rollback needs five gates. A workload that names it needs six."""
    if not result.findings or any(finding.gate is not codes.Gate.RECOVERY for finding in result.findings):
        return result
    namespace = result.key.namespace
    if judged.world.releases[namespace][result.key.name].bundle not in rollbacks(namespace):
        return result
    advice = "It can serve only as a rollback."
    notices = tuple(msgspec.structs.replace(finding, advice=advice) for finding in result.findings)
    return result._replace(findings=(), notices=(*result.notices, *notices))


def workload(judged: verifier.Verifier, manifest: Mapping[str, Any], at: datetime) -> Result:
    key = world.key_of(manifest)
    templates = list(workloads.templates(manifest)) or [{}]
    admissions = [judged.admit_manifest(key.namespace, each, at, template=key.kind != "Pod") for each in templates]
    found = findings.ordered(finding for admission in admissions for finding in admission.findings)
    notices = findings.ordered(notice for admission in admissions for notice in admission.notices)
    return Result(key, found, notices, admissions[0].title, admissions[0].mode)
