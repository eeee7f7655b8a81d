"""Act: bring a ModelEndpoint's Service, Deployments and pods into line with the plan."""

import msgspec

from modelseal.core import reasons
from modelseal.kube import resources
from modelseal_operator import children, configs, eviction, journal, observation, rollbacks
from modelseal_operator.endpoints import views

Reason = reasons.Reason

_POLL_SECONDS = 5


def note_uses(view: views.View) -> None:
    look, now = view.look, view.now
    for bundle in {*now.fleets, *view.plan.bundles}:
        look.use(bundle)
    if now.serving:
        look.use(now.serving).leaving |= now.ended or now.held
    for deployment in view.deployments:
        bundle = views.bundle_of(deployment)
        # A standby has not served.
        if bundle in (now.goal, view.plan.selected) and now.fleets[bundle].good:
            look.use(bundle).served = True
            if rollbacks.is_settled(deployment, view.workload.running(bundle)):
                template = msgspec.json.encode(deployment["spec"]["template"], order="sorted").decode()
                look.use(bundle).templates[view.workload.title] = template


async def route(view: views.View) -> None:
    """A rollback moves traffic before any other write. A promotion is remembered first, so no crash undoes it."""
    look, workload, now, plan = view.look, view.workload, view.now, view.plan
    leaving = now.ended or now.held
    if not leaving:
        await look.tools.store.remember_serving(look.namespace, workload.name, plan.serving)
    await children.write(look, resources.SERVICES, children.service(workload.item, view.spec, plan.selected))
    if plan.selected != now.selected and now.selected:
        look.tools.drains.use(workload.item["metadata"]["uid"])
    if leaving and now.serving and (plan.serving != now.serving or workload.running(now.serving) or plan.starting):
        entry, prior = view.entry(now.serving), now.rollbacks.get(now.serving)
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


async def run(view: views.View) -> None:
    """A serving release that is refused for something missing is left exactly as it is."""
    look, workload = view.look, view.workload
    for bundle in filter(view.may_run, view.plan.bundles):
        wanted = children.deployment(workload.item, view.spec, view.template(bundle))
        if bundle not in view.now.fleets:
            await configs.ensure(look, workload, bundle)
        await children.write(look, resources.DEPLOYMENTS, wanted)


async def see_out(view: views.View) -> None:
    look, workload, plan = view.look, view.workload, view.plan
    wanted = {children.deployment_name(workload.name, bundle) for bundle in (*plan.bundles, *_spared(view))}
    # Nodes learn of a new selector a moment after the API server does.
    drained = plan.stopped or look.may(look.tools.drains, workload.item["metadata"]["uid"])
    for deployment in view.deployments:
        unwanted = deployment["metadata"]["name"] not in wanted
        if unwanted and await _is_unused(view, views.bundle_of(deployment), drained):
            await look.delete_owner(deployment)
    present = {pod.bundle for pod in workload.pods if pod.running}
    for bundle in sorted(set(filter(look.ended, present)) | journal.open_bundles(look, workload)):
        await _leave(view, view.entry(bundle), drained)
    if view.desired and view.desired not in view.held:
        for item in view.holds:
            if not journal.is_open(item):
                await journal.lift(look, item)


def _spared(view: views.View) -> list[str]:
    """A candidate keeps its pods when its contract or release goes missing, unless a rollback needs the room."""
    now = view.now
    if now.goal or now.ended or now.held:
        return []
    named = (bundle for bundle in now.fleets if view.desired in (None, bundle))
    return [bundle for bundle in named if bundle not in view.held and not view.look.ended(bundle)]


async def _is_unused(view: views.View, bundle: str, drained: bool) -> bool:
    if view.plan.stopped or not drained:
        return drained
    own = {pod.uid for pod in view.workload.running(bundle)}
    if own.isdisjoint(observation.ready_endpoints(await view.slices())):
        return True
    view.look.again_in(1)
    return False


async def _leave(view: views.View, entry: journal.Entry, drained: bool) -> None:
    look, workload, plan, bundle = view.look, view.workload, view.plan, entry.bundle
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
        waiting = await view.unobserved(target) or observation.lingering(old, look.name_of(bundle))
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
    elif await _is_unused(view, bundle, drained) or entry.is_overdue():
        # Kept-alive connections outlive a selector.
        for pod in old:
            if pod.grace is None or pod.grace > eviction.LAST_GRACE_SECONDS:
                await look.delete_pod(pod, eviction.LAST_GRACE_SECONDS)
