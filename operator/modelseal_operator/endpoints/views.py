"""Observe: one look at a ModelEndpoint and its children, and the plan that follows from it."""

from modelseal import errors
from modelseal.api import endpoint
from modelseal.core import codes, workloads
from modelseal.core.binding import podspec
from modelseal.kube import client
from modelseal_operator import children, journal, observation, retention, status, survey, traffic, visit

Code = codes.Code
Fact = status.Fact


class View:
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
        fleets = {bundle: self._fleet(bundle) for bundle in map(bundle_of, self.deployments)}
        service = look.known.get("Service", look.namespace, name)
        selector = service["spec"].get("selector") if service else None
        selected = next((bundle for bundle in fleets if children.labels(name, bundle) == selector), None)
        serving = look.known.world.names.get(retention.endpoint_key(look.namespace, name), selected)
        goal = (
            self.desired if self.may_run(self.desired) and self.desired not in self.held and not self.problem else None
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
            overdue=ended and bool(self.workload.running(serving or "")) and self.entry(serving).is_overdue(),
            hot=self.spec.rollback_readiness == "Hot",
            rollbacks=ways,
            fleets=fleets,
        )

    def _fleet(self, bundle: str) -> traffic.Fleet:
        own, found = self.workload.running(bundle), self.look.standing(bundle)
        retained = not self.look.enforcing or bool(found and found.promoted)
        return traffic.Fleet(sum(pod.good for pod in own), sum(pod.sound for pod in own), retained)

    def may_run(self, bundle: str | None) -> bool:
        """In Warn and Audit modes a failing release serves, as it would from a plain Deployment."""
        found = self.look.standing(bundle)
        if not found or not found.ruling.release.bundle or not self.look.terms(found.ruling.release.digest):
            return False
        return found.admitted or not self.look.enforcing

    def entry(self, bundle: str | None) -> journal.Entry:
        assert bundle is not None
        return journal.Entry(self.look, self.workload, bundle)

    def template(self, bundle: str) -> client.Object:
        found = self.look.standing(bundle)
        assert found is not None
        return children.template(self.look, self.workload, self.spec, found, desired=bundle == self.now.goal)

    async def slices(self) -> list[client.Object]:
        return observation.of_service(await self.look.slices(), self.workload.name)

    async def unobserved(self, bundle: str) -> str | None:
        """What keeps the Service from being seen to send all traffic to this bundle's pods."""
        own = self.workload.running(bundle)
        if short := observation.shortfall(own, self.spec.replicas):
            return short
        if bundle != self.plan.selected:
            return "traffic has yet to move"
        slices, good = await self.slices(), {pod.uid for pod in own if pod.good}
        absent = not good <= observation.ready_endpoints(slices).keys()
        return observation.stray(slices, good) or ("the Service has yet to list its pods" if absent else None)


def bundle_of(deployment: client.Object) -> str:
    return workloads.bundle_of(deployment["spec"]["template"])


def _unreadable(spec: endpoint.EndpointSpec) -> Fact | None:
    try:
        podspec.convert(spec.template)
    except errors.InputError as error:
        return Fact(False, Code.OBJECT_MALFORMED, f"spec.template: {error}")
    return None
