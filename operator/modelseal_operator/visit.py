"""One look at one namespace: what every step needs at hand, and the few acts that they share."""

import dataclasses
from datetime import datetime, timedelta

from modelseal.api import contract
from modelseal.core import clock, codec, reasons, restore, standing
from modelseal.kube import client, resources
from modelseal_operator import events, pods, readiness, retention, state, status, survey, work

Reason = reasons.Reason
_ROUTINE = (Reason.CONFIG_RESTORED, Reason.TEMPLATE_RESTORED, Reason.TRAFFIC_MOVED, Reason.ROLLED_BACK)


@dataclasses.dataclass
class Tools:
    """What outlives a visit. It only paces the work, so losing it changes no outcome."""

    known: state.State
    recorder: events.Recorder
    store: retention.Store
    staging_interval: timedelta
    evictions: work.Backoff = dataclasses.field(default_factory=lambda: work.Backoff(2, 2))
    drains: work.Backoff = dataclasses.field(default_factory=lambda: work.Backoff(2, 2))
    replacements: work.Backoff = dataclasses.field(default_factory=lambda: work.Backoff(30, 3600))
    nudges: work.Backoff = dataclasses.field(default_factory=lambda: work.Backoff(2, 300))
    first_seen: dict[str, dict[tuple[str, str], datetime]] = dataclasses.field(default_factory=dict)
    """By namespace, when each rollback was noticed. It stands in for a ModelRollback that cannot be written."""
    children: dict[str, tuple[client.Object, client.Object]] = dataclasses.field(default_factory=dict)
    """By uid, what was last asked for an endpoint's child, and the spec that the API server made of it."""
    interruptions: dict[tuple[str, str], set[str]] = dataclasses.field(default_factory=dict)
    """By namespace and staging key, the uids of the Jobs that were cut short since one last had an outcome."""
    volumes_lost: dict[str, datetime] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass
class Report:
    """What a bundle's pods add to its release's status."""

    rollback: readiness.Readiness | None = None
    pods: status.Fact | None = None


class Visit:
    def __init__(self, tools: Tools, namespace: str, at: datetime) -> None:
        self.tools, self.namespace, self.at = tools, namespace, at
        self.known = tools.known
        self.judge = tools.known.verifier
        self.enforcing = self.judge.mode(namespace) == "Enforce"
        self.until = clock.FOREVER
        self.uses: dict[str, retention.Use] = {}
        self.reports: dict[str, Report] = {}
        self.staging_wanted: set[str] = set()
        self._slices: list[client.Object] | None = None

    def again_at(self, when: datetime) -> None:
        self.until = min(self.until, when)

    def again_in(self, seconds: float) -> None:
        self.again_at(state.now() + timedelta(seconds=seconds))

    def is_due(self, when: datetime) -> bool:
        """If not, the namespace is visited again when it is."""
        if when > self.at:
            self.again_at(when)
        return when <= self.at

    def may(self, pace: work.Backoff, key: object) -> bool:
        if wait := pace.remaining(key):
            self.again_in(wait)
        return not wait

    def standing(self, bundle: str | None) -> standing.Standing | None:
        memo = self.judge.memo(self.namespace, bundle, self.at) if bundle else None
        if memo is None:
            return None
        self.again_at(memo.until)
        return memo.standing

    def admitted(self, bundle: str | None) -> bool:
        return bool((found := self.standing(bundle)) and found.admitted)

    def ended(self, bundle: str | None) -> bool:
        """The only ground for touching a running workload unasked."""
        return bool((found := self.standing(bundle)) and found.ended and self.enforcing)

    def name_of(self, bundle: str) -> str:
        return found.ruling.release.name if (found := self.standing(bundle)) else codec.short(bundle)

    def terms(self, bundle: str) -> contract.ContractSpec | None:
        today = self.judge.hearing(self.namespace, self.at).terms
        return today or (found.ruling.terms if (found := self.standing(bundle)) else None)

    def way_back(self, bundle: str) -> restore.WayBack:
        way = restore.way_back(self.judge, self.namespace, self.standing(bundle), self.at)
        self.again_at(way.until)
        return way

    def use(self, bundle: str) -> retention.Use:
        return self.uses.setdefault(bundle, retention.Use())

    def report(self, bundle: str) -> Report:
        return self.reports.setdefault(bundle, Report())

    def step(
        self, workload: survey.Workload, reason: Reason, message: str, bundle: str, target: str | None = None
    ) -> None:
        self.tools.recorder.emit(workload.item, reason, message, warning=reason not in _ROUTINE)
        self.known.publish(state.Step(state.now(), self.namespace, workload.title, reason, message, bundle, target))

    async def slices(self) -> list[client.Object]:
        """Read afresh, as they are what "observed" means."""
        if self._slices is None:
            self._slices = await self.known.client.list(resources.ENDPOINT_SLICES, self.namespace)
        return self._slices

    async def delete_pod(self, pod: pods.Pod, grace_seconds: int | None = None) -> None:
        try:
            await self.known.client.delete(
                resources.PODS, pod.name, self.namespace, uid=pod.uid, grace_seconds=grace_seconds
            )
        except client.ApiError as error:
            # A StatefulSet has already given the name to another pod.
            if error.status != 409:
                raise

    async def delete_owner(self, item: client.Object) -> None:
        """In the foreground, so that its pods have an owner for as long as they run."""
        metadata = item["metadata"]
        if "deletionTimestamp" in metadata:
            return
        place = (self.known.resource(item), metadata["name"], self.namespace)
        try:
            await self.known.client.delete(*place, uid=metadata["uid"], foreground=True)
        except client.ApiError as error:
            # Another has its name by now.
            if error.status != 409:
                raise
