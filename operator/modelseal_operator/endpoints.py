"""A ModelEndpoint: observe its pods, ask traffic.py for the plan, and act on its children and status only."""

import msgspec

from modelseal import errors
from modelseal.api import endpoint, validation
from modelseal.core import codes, findings, reasons, standing, workloads
from modelseal.core.binding import podspec
from modelseal.kube import client, resources
from modelseal_operator import (
    children,
    configs,
    eviction,
    journal,
    observation,
    readiness,
    retention,
    rollbacks,
    staging,
    status,
    survey,
    traffic,
    visit,
)

Code = codes.Code
Fact = status.Fact
Reason = reasons.Reason

_POLL_SECONDS = 5


async def tend(look: visit.Visit, workload: survey.Workload) -> None:
    item = workload.item
    if "deletionTimestamp" in item["metadata"]:
        return
    if look.namespace not in look.known.world.labels:
        refusal = status.failure(look.judge.hearing(look.namespace, look.at).no_policy().findings)
        await status.write(look.known, item, endpoint.EndpointStatus(), status.kstatus(refusal), look.at)
        return
    await _Turn(look, workload, validation.validate(endpoint.EndpointSpec, item["spec"], workload.title, "spec")).take()


class _Turn:
    def __init__(self, look: visit.Visit, workload: survey.Workload, spec: endpoint.EndpointSpec) -> None:
        self.look, self.workload, self.problem = look, workload, _unreadable(spec)
        # A broken template must not stand in the way of a rollback.
        self.spec = spec.model_copy(update={"template": {}}) if self.problem else spec
        known, namespace = look.known.world, look.namespace
        live = known.releases.get(namespace, {}).get(spec.release)
        self.desired = known.names.get(f"{namespace}/{spec.release}") if live is None else live.bundle
        self.deployments = [member for member in workload.members if member["kind"] == "Deployment"]
        self.holds = journal.holds(look, workload)
        self.held = {item["spec"]["bundle"] for item in self.holds} if look.enforcing else set()
        self.now = self._observe()
        self.plan = traffic.plan(self.now)

    def _observe(self) -> traffic.Situation:
        look, name = self.look, self.workload.name
        fleets = {bundle: self._fleet(bundle) for bundle in map(_bundle, self.deployments)}
        service = look.known.get("Service", look.namespace, name)
        selector = service["spec"].get("selector") if service else None
        selected = next((bundle for bundle in fleets if children.labels(name, bundle) == selector), None)
        serving = look.known.world.names.get(retention.endpoint_key(look.namespace, name), selected)
        goal = (
            self.desired if self._may_run(self.desired) and self.desired not in self.held and not self.problem else None
        )
        ways: dict[str, str] = {}
        pending = list(filter(None, (serving, goal)))
        for depth, bundle in enumerate(pending):
            if prior := look.way_back(bundle).prior:
                ways[bundle] = prior.ruling.release.digest
                pending += [ways[bundle]] if depth == 0 else []
        ended = look.ended(serving)
        return traffic.Situation(
            self.spec.replicas,
            goal,
            serving,
            selected,
            ended=ended,
            held=serving in self.held,
            overdue=ended and bool(self.workload.running(serving or "")) and self._entry(serving).is_overdue(),
            hot=self.spec.rollback_readiness == "Hot",
            rollbacks=ways,
            fleets=fleets,
        )

    def _fleet(self, bundle: str) -> traffic.Fleet:
        own, found = self.workload.running(bundle), self.look.standing(bundle)
        retained = not self.look.enforcing or bool(found and found.promoted)
        return traffic.Fleet(sum(pod.good for pod in own), sum(pod.sound for pod in own), retained)

    def _may_run(self, bundle: str | None) -> bool:
        """In Warn and Audit modes a failing release serves, as it would from a plain Deployment."""
        found = self.look.standing(bundle)
        if not found or not found.ruling.release.bundle or not self.look.terms(found.ruling.release.digest):
            return False
        return found.admitted or not self.look.enforcing

    def _entry(self, bundle: str | None) -> journal.Entry:
        assert bundle is not None
        return journal.Entry(self.look, self.workload, bundle)

    async def take(self) -> None:
        self._note_uses()
        refusal = None
        for act in (self._route, self._run, self._see_out):
            try:
                await act()
            except client.ApiError as error:
                reason = Reason.NAME_TAKEN if isinstance(error, children.NameTakenError) else Reason.WRITE_REFUSED
                self.problem = self.problem or Fact(
                    False if reason is Reason.NAME_TAKEN else None, reason, error.message
                )
                refusal = refusal or error
        await self._report()
        if refusal:
            raise refusal

    def _note_uses(self) -> None:
        look, now = self.look, self.now
        for bundle in {*now.fleets, *self.plan.bundles}:
            look.use(bundle)
        if now.serving:
            look.use(now.serving).leaving |= now.ended or now.held
        for deployment in self.deployments:
            bundle, own = _bundle(deployment), self.workload.running(_bundle(deployment))
            # A standby has not served.
            if bundle in (now.goal, self.plan.selected) and now.fleets[bundle].good:
                look.use(bundle).served = True
                if rollbacks.is_settled(deployment, own):
                    template = msgspec.json.encode(deployment["spec"]["template"], order="sorted").decode()
                    look.use(bundle).templates[self.workload.title] = template

    async def _route(self) -> None:
        """A rollback moves traffic before any other write. A promotion is remembered first, so no crash undoes it."""
        look, workload, now, plan = self.look, self.workload, self.now, self.plan
        leaving = now.ended or now.held
        if not leaving:
            await look.tools.store.remember_serving(look.namespace, workload.name, plan.serving)
        await children.write(look, resources.SERVICES, children.service(workload.item, self.spec, plan.selected))
        if plan.selected != now.selected and now.selected:
            look.tools.drains.use(workload.item["metadata"]["uid"])
        if leaving and now.serving and (plan.serving != now.serving or workload.running(now.serving) or plan.starting):
            entry, prior = self._entry(now.serving), now.rollbacks.get(now.serving)
            if prior and (not entry.begun or entry.target != prior):
                message = f"{rollbacks.cause(look, now.serving)}. Rolling back to {look.name_of(prior)}"
                await entry.record(Reason.ROLLING_BACK, message, prior)
        if plan.serving and plan.serving != now.serving:
            message = f"The Service now selects {look.name_of(plan.serving)}"
            if leaving:
                look.step(workload, Reason.TRAFFIC_MOVED, message, now.serving or "", plan.serving)
                await look.tools.store.remember_serving(look.namespace, workload.name, plan.serving)
            else:
                look.tools.recorder.emit(workload.item, Reason.TRAFFIC_MOVED, message)

    async def _run(self) -> None:
        """A serving release that is refused for something missing is left exactly as it is."""
        look, workload = self.look, self.workload
        for bundle in filter(self._may_run, self.plan.bundles):
            wanted = children.deployment(workload.item, self.spec, self._template(bundle))
            if bundle not in self.now.fleets:
                await configs.ensure(look, workload, bundle)
            await children.write(look, resources.DEPLOYMENTS, wanted)

    def _template(self, bundle: str) -> client.Object:
        found = self.look.standing(bundle)
        assert found is not None
        return children.template(self.look, self.workload, self.spec, found, desired=bundle == self.now.goal)

    async def _see_out(self) -> None:
        look, workload, plan = self.look, self.workload, self.plan
        wanted = {children.deployment_name(workload.name, bundle) for bundle in (*plan.bundles, *self._spared())}
        # Nodes learn of a new selector a moment after the API server does.
        drained = plan.stopped or look.may(look.tools.drains, workload.item["metadata"]["uid"])
        for deployment in self.deployments:
            if deployment["metadata"]["name"] not in wanted and await self._is_unused(_bundle(deployment), drained):
                await look.delete_owner(deployment)
        present = {pod.bundle for pod in workload.pods if pod.running}
        for bundle in sorted(set(filter(look.ended, present)) | journal.open_bundles(look, workload)):
            await self._leave(self._entry(bundle), drained)
        if self.desired and self.desired not in self.held:
            for item in self.holds:
                if not journal.is_open(item):
                    await journal.lift(look, item)

    def _spared(self) -> list[str]:
        """A candidate keeps its pods when its contract or release goes missing, unless a rollback needs the room."""
        now = self.now
        if now.goal or now.ended or now.held:
            return []
        named = (bundle for bundle in now.fleets if self.desired in (None, bundle))
        return [bundle for bundle in named if bundle not in self.held and not self.look.ended(bundle)]

    async def _is_unused(self, bundle: str, drained: bool) -> bool:
        if self.plan.stopped or not drained:
            return drained
        own = {pod.uid for pod in self.workload.running(bundle)}
        if own.isdisjoint(observation.ready_endpoints(await self._slices())):
            return True
        self.look.again_in(1)
        return False

    async def _slices(self) -> list[client.Object]:
        return observation.of_service(await self.look.slices(), self.workload.name)

    async def _leave(self, entry: journal.Entry, drained: bool) -> None:
        look, workload, plan, bundle = self.look, self.workload, self.plan, entry.bundle
        old, ended, why = workload.running(bundle), look.ended(bundle), rollbacks.cause(look, bundle)
        obstacle = way.cause if (way := look.way_back(bundle).obstacle) else "the endpoint does not serve this bundle"
        target = entry.target
        if plan.stopped and bundle == plan.serving:
            await entry.record(Reason.STOPPING if old else Reason.STOPPED, f"{why}. Serving stops: {obstacle}")
        elif not entry.begun and entry.requested:
            await entry.record(
                Reason.ROLLBACK_REFUSED, obstacle if look.enforcing else "the contract's mode is not Enforce"
            )
        elif target and target in (plan.serving, plan.starting) and not plan.stopped:
            waiting = await self._unobserved(target) or observation.lingering(old, look.name_of(bundle))
            if waiting:
                await entry.record(Reason.ROLLING_BACK, f"{why}. {waiting}", target)
                look.again_in(_POLL_SECONDS)
            else:
                await entry.record(Reason.ROLLED_BACK, f"{why}. Only {look.name_of(target)} serves", target)
        elif not (old and ended):
            await entry.record(Reason.OVERTAKEN, f"{why}. The endpoint has moved on")
        if not (old and ended):
            return
        if bundle == plan.selected:
            new = workload.running(plan.starting or "")
            await eviction.carry_out(look, workload, bundle, eviction.Situation(old, new, overdue=entry.is_overdue()))
        elif await self._is_unused(bundle, drained) or entry.is_overdue():
            # Kept-alive connections outlive a selector.
            for pod in old:
                if pod.grace is None or pod.grace > eviction.LAST_GRACE_SECONDS:
                    await look.delete_pod(pod, eviction.LAST_GRACE_SECONDS)

    async def _unobserved(self, bundle: str) -> str | None:
        """What keeps the Service from being seen to send all traffic to this bundle's pods."""
        own = self.workload.running(bundle)
        if short := observation.shortfall(own, self.spec.replicas):
            return short
        if bundle != self.plan.selected:
            return "traffic has yet to move"
        slices, good = await self._slices(), {pod.uid for pod in own if pod.good}
        absent = not good <= observation.ready_endpoints(slices).keys()
        return observation.stray(slices, good) or ("the Service has yet to list its pods" if absent else None)

    async def _ready(self) -> Fact:
        look, plan, desired = self.look, self.plan, self.desired
        instead = f"{look.name_of(plan.selected)} serves." if plan.selected else "Nothing serves."
        found = look.standing(desired)
        if self.problem:
            return self.problem
        if not desired or not found:
            message = f"there is no ModelRelease {self.spec.release} in {look.namespace}"
            return Fact(None, Code.RELEASE_MISSING, f"{instead} {findings.Finding(Code.RELEASE_MISSING, '', message)}")
        if not self.now.goal:
            reason, why = self._why_not(found)
            return Fact(False, reason, f"{instead} {why}")
        if waiting := await self._unobserved(desired):
            own = self.workload.running(desired)
            if any(pod.pin_failure for pod in own):
                return Fact(False, Reason.PIN_CHECK_FAILED, f"{instead} {waiting}")
            if any(pod.probed.passed is False for pod in own):
                return Fact(False, Reason.DRIFTED, f"{instead} {waiting}")
            look.again_in(_POLL_SECONDS)
            return Fact(None, Reason.PROGRESSING, f"{instead} For {self.spec.release}, {waiting}")
        return Fact(True, Reason.SERVING, instead)

    def _why_not(self, desired: standing.Standing) -> tuple[str, str]:
        """Why the release that git names may not serve. "Rolled back" and "stopped" are said only once observed."""
        plan, name, bundle = self.plan, self.spec.release, desired.ruling.release.digest
        held, ended = bundle in self.held, self.look.ended(bundle)
        if held:
            why = f"A rollback from {name} was asked for. Name another release, or delete the ModelRollback."
            refusal = Fact(False, Reason.ROLLED_BACK, why)
        else:
            refusal = status.failure(desired.findings)
            why = f"{name} is refused: {refusal.message}"
        # The pods count too, since a quota may have refused the record.
        if journal.open_bundles(self.look, self.workload) or ((held or ended) and self.workload.running(bundle)):
            return Reason.STOPPING if plan.stopped else Reason.ROLLING_BACK, why
        if plan.stopped:
            return Reason.STOPPED, why
        returned = ended and plan.selected and plan.selected == desired.rollback
        return Reason.ROLLED_BACK if returned else refusal.reason, why

    async def _readiness(self, bundle: str) -> readiness.Readiness:
        look, way = self.look, self.look.way_back(bundle)
        level, terms = readiness.by_gates(look.standing(bundle), way), look.terms(bundle)
        if not way.prior or not way.prior.kept or not terms or look.ended(bundle):
            return level
        target, name = way.prior.ruling.release.digest, way.prior.ruling.release.name
        if self.now.hot:
            own = self.workload.running(target)
            short = observation.shortfall(own, self.spec.replicas)
            broken = any(p.pin_failure or p.pull_failure or p.unschedulable or p.probed.passed is False for p in own)
            if not short:
                level = readiness.Readiness("Hot", Fact(True, Reason.HOT, f"The standby pods of {name} are ready"))
            elif broken:
                level = readiness.Readiness(
                    "NotReady", Fact(False, Reason.STAGING_FAILED, f"Of the standby {name}, {short}")
                )
            else:
                level = readiness.Readiness("Verified", Fact(None, Reason.STAGING, f"Of the standby {name}, {short}"))
        elif "Staged" in (self.spec.rollback_readiness, terms.rollback_readiness):
            level = await staging.tend(look, self.workload, way.prior, self._template(target))
        report = look.report(bundle)
        report.rollback = readiness.least([level, report.rollback or level])
        return level

    async def _report(self) -> None:
        look, item, bundle = self.look, self.workload.item, self.plan.selected
        ready, found = await self._ready(), look.standing(bundle)
        level = await self._readiness(bundle) if bundle else None
        own = [pod for pod in self.workload.running(bundle or "") if not pod.terminating]
        fields = endpoint.EndpointStatus(
            desired=self.spec.release,
            serving=look.name_of(bundle) if bundle else None,
            serving_bundle=bundle,
            rollback=look.name_of(found.rollback) if found and found.rollback else None,
            rollback_readiness=level.level if level else None,
            replicas=len(own),
            ready_replicas=sum(pod.good for pod in own),
            selector=",".join(f"{key}={value}" for key, value in children.labels(self.workload.name, bundle).items()),
        )
        facts = status.kstatus(ready) | ({"RollbackReady": level.fact} if level else {})
        if await status.write(look.known, item, fields, facts, look.at) and status.changed(item, "Ready", ready):
            look.tools.recorder.emit(item, ready.reason, ready.message, warning=ready.holds is False)


def _bundle(deployment: client.Object) -> str:
    return workloads.bundle_of(deployment["spec"]["template"])


def _unreadable(spec: endpoint.EndpointSpec) -> Fact | None:
    try:
        podspec.convert(spec.template)
    except errors.InputError as error:
        return Fact(False, Code.OBJECT_MALFORMED, f"spec.template: {error}")
    return None
