"""Decisions on pods, on what makes them, and on ways into them."""

import functools
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec

from modelseal import errors
from modelseal.api import base
from modelseal.core import codes, findings, kserve, leftovers, review, verifier, workloads
from modelseal.core.binding import podspec
from modelseal.kube import client, resources
from modelseal_webhook import cache, lanes, protocol

Code = codes.Code
Paths = Sequence[tuple[str, ...]]

_CATCH_UP_SECONDS = 3
_ATTEMPTS = 3

_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Gate:
    def __init__(self, cluster: client.Client, known: cache.Cache, judge: verifier.Verifier, slow: lanes.Lanes) -> None:
        self._cluster = cluster
        self._cache = known
        self._judge = judge
        self._lanes = slow

    def at_once(self, request: protocol.Request, paths: Paths) -> protocol.Decision | None:
        """The decision, if it takes neither a new verdict nor a look at the API server."""
        now, namespace = datetime.now(UTC), request.namespace
        try:
            templates = _templates(request.object, paths)
        except errors.InputError:
            return None
        admissions, is_template = [], not request.is_pod
        for template in templates:
            if not (memo := self._judge.recall(namespace, _bundle(template) or "", now)):
                return None
            admissions.append(self._judge.bind(namespace, memo, template, now, is_template))
        decision = self._decide(request, paths, templates, admissions)
        return None if decision.findings and (_curable(decision) or _was_restored(request)) else decision

    async def decide(self, request: protocol.Request, paths: Paths) -> protocol.Decision:
        decision = await self._in_lane(request, paths)
        if _curable(decision):
            await self._cache.catch_up(request.namespace, _CATCH_UP_SECONDS)
            decision = await self._in_lane(request, paths)
        return decision

    async def _in_lane(self, request: protocol.Request, paths: Paths) -> protocol.Decision:
        """A slow verdict is reached again if a restriction may have arrived meanwhile."""
        for _ in range(_ATTEMPTS):
            epoch = self._cache.world.epoch
            decision = await self._lanes.run(request.namespace, functools.partial(self._cold, request, paths))
            if epoch == self._cache.world.epoch:
                break
        return decision

    def _cold(self, request: protocol.Request, paths: Paths) -> protocol.Decision:
        try:
            templates = _templates(request.object, paths)
        except errors.InputError as error:
            admission = self._judge.unreadable(request.namespace, error)
            return protocol.Decision(protocol.outcome_in(admission.mode), admission.findings)
        now = datetime.now(UTC)
        admissions = [self._judge.admit(request.namespace, each, now, not request.is_pod) for each in templates]
        decision = self._decide(request, paths, templates, admissions)
        if decision.outcome is protocol.Outcome.DENIED and _was_restored(request):
            workload = protocol.manifest(request.object)
            kinds = {workloads.group_kind(workload): paths}
            if leftovers.cleared(self._judge, request.namespace, workload, kinds, now):
                message = f"{request.what} starts no pod until the operator removes what Helm kept of the rollback"
                return protocol.Decision(protocol.Outcome.DEFERRED, warnings=(message,), bundle=decision.bundle)
        return decision

    def _decide(
        self,
        request: protocol.Request,
        paths: Paths,
        templates: list[podspec.Template],
        admissions: list[verifier.Admission],
    ) -> protocol.Decision:
        if not templates:
            return protocol.ALLOWED
        is_pod, admission = request.is_pod, functools.reduce(_joined, admissions)
        found = admission.findings
        before = _earlier(request, paths) if request.operation == "UPDATE" else None
        if is_pod and before and _bundle(before[0]) != _bundle(templates[0]):
            message = "a pod cannot change its bundle once it exists"
            found += (findings.Finding(Code.FIELD_DIFFERS, base.BUNDLE_ANNOTATION, message, advice="Replace the pod."),)
        if is_pod and not self._cache.current():
            message = f"this webhook replica has not confirmed its restrictions for {self._cache.age():.0f} s"
            found += (findings.Finding(Code.NOT_SYNCED, "webhook", message),)
        if not found:
            return protocol.Decision(bundle=admission.bundle, waived=admission.notices)
        if before and _same_bound_fields(before, templates):
            return protocol.Decision(bundle=admission.bundle)
        outcome = protocol.outcome_in(admission.mode)
        if outcome is protocol.Outcome.DENIED and not is_pod and _may_wait(request, admission):
            outcome = protocol.Outcome.DEFERRED
        return protocol.Decision(outcome, found, (), admission.bundle, admission.title, admission.notices)

    async def enter(self, request: protocol.Request) -> protocol.Decision:
        """`kubectl exec` and `attach`. Their reviews do not carry the pod."""
        known, namespace = self._cache.world, request.namespace
        if known.labels.get(namespace) not in known.contracts:
            await self._cache.catch_up(namespace, _CATCH_UP_SECONDS)
        terms = known.contracts.get(known.labels.get(namespace, ""))
        if terms and terms.allow_exec and self._cache.current():
            return protocol.ALLOWED
        pod = await self._cluster.get(resources.PODS, request.name, namespace)
        if pod and base.BUNDLE_ANNOTATION not in (pod["metadata"].get("annotations") or {}):
            return protocol.ALLOWED
        # A pod that is not there could be, and be bound, by the time the API server connects.
        message = f"{request.sub_resource} could change what a bound pod serves" if pod else "there is no such pod"
        return protocol.failure(Code.EXEC_REFUSED, request.name, message, self._judge.mode(namespace))


def _templates(raw: msgspec.Raw | podspec.Template, paths: Paths) -> list[podspec.Template]:
    """A custom kind may leave out a template, as a Rollout does that refers to a Deployment."""
    if isinstance(raw, podspec.Template):
        return [raw]
    if kserve.PATH in paths and workloads.group_kind(manifest := protocol.manifest(raw)) == kserve.KIND:
        return [podspec.convert(each) for each in workloads.templates(manifest)]
    found = []
    try:
        for path in paths:
            node: msgspec.Raw | None = raw
            for step in path:
                node = _members(node).get(step) if node else None
            if node:
                found.append(podspec.decode(node))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise errors.InputError(str(error)) from error
    return found


def _earlier(request: protocol.Request, paths: Paths) -> list[podspec.Template] | None:
    try:
        return _templates(request.old_object, paths)
    except errors.InputError:
        return None


def _same_bound_fields(old: list[podspec.Template], new: list[podspec.Template]) -> bool:
    return len(old) == len(new) and all(map(review.same_bound_fields, old, new, strict=True))


def _bundle(template: podspec.Template) -> str | None:
    return template.metadata.annotations.get(base.BUNDLE_ANNOTATION)


def _joined(first: verifier.Admission, second: verifier.Admission) -> verifier.Admission:
    """The verdict on two templates of one workload. It names the bundle of one that fails."""
    return msgspec.structs.replace(
        second if first.admitted else first,
        findings=findings.ordered([*first.findings, *second.findings]),
        notices=findings.ordered([*first.notices, *second.notices]),
        bound=first.bound and second.bound,
    )


def _was_restored(request: protocol.Request) -> bool:
    return request.operation == "UPDATE" and not request.is_pod and leftovers.NOTE.encode() in bytes(request.old_object)


def _may_wait(request: protocol.Request, admission: verifier.Admission) -> bool:
    return admission.bound and review.may_wait(protocol.manifest(request.object), admission)


def _curable(decision: protocol.Decision) -> bool:
    """Whether an object that was applied a moment ago, and that no watch has brought yet, could lift a refusal."""
    if decision.outcome not in (protocol.Outcome.DENIED, protocol.Outcome.DEFERRED):
        return False
    found = {finding.code for finding in decision.findings}
    if Code.WITHDRAWN in found or Code.NOT_SYNCED in found:
        return False
    return Code.RELEASE_MISSING in found or any(code.gate is not codes.Gate.BINDING for code in found)
