"""From news to work: which keys a change wakes, and who handles each key."""

import asyncio
from datetime import datetime, timedelta

from modelseal import errors
from modelseal.core import impact
from modelseal_operator import (
    events,
    namespaces,
    probes,
    releases,
    restrictions,
    retention,
    sightings,
    state,
    survey,
    visit,
    work,
)

Key = work.Key
Priority = work.Priority

# How long status work yields to the cut-overs that a Withdrawal sets off.
_HUSH_SECONDS = 0.3
# Work that reads every release waits for the rest of a commit.
_BATCH_SECONDS = 2
# To count what it affects, each Withdrawal looks at every release. So many looks take a few hundredths of a core.
_RECOUNTS_PER_SECOND = 5_000


class Controller:
    def __init__(self, known: state.State, staging_interval: timedelta) -> None:
        self.known = known
        self.queue = work.Queue()
        self.tools = visit.Tools(known, events.Recorder(known.client), retention.Store(known), staging_interval)
        self.unbound: dict[str, int] = {}
        self._surveyor = survey.Surveyor(known, probes.Prober(self.wake))
        self._sightings = sightings.Keeper(known, self.tools.store)
        self._reports: dict[str, dict[str, visit.Report]] = {}
        self._visited: set[str] = set()
        self._epoch = 0
        self._epochs: dict[str, int] = {}

    async def run(self) -> None:
        await self.known.synced.wait()
        self._epoch, self._epochs = self.known.world.epoch, dict(self.known.world.epochs)
        self.known.subscribe(self._hear)
        self._wake_everything()
        self.queue.add(Key("Store"), Priority.CHANGED)
        await asyncio.gather(self.queue.run(self._handle), self.tools.recorder.run())

    def wake(self, namespace: str) -> None:
        self.queue.add(Key("Namespace", namespace), Priority.SERVING)

    def _hear(self, news: state.Change | state.Step) -> None:
        if isinstance(news, state.Step):
            return
        (kind, namespace, name), known = news.key, self.known.world
        item = news.new or news.old or {}
        if news.new is None:
            self.tools.children.pop(item["metadata"]["uid"], None)
        elif kind in ("ModelRelease", "Withdrawal", "Judgement"):
            self.queue.add(Key(*news.key), Priority.CHANGED)
        edited = not (news.old and news.new) or news.old.get("spec") != news.new.get("spec")
        if kind == "Withdrawal" and edited:
            self.queue.hush(_HUSH_SECONDS)
        if edited and kind in ("ModelRelease", "Judgement", "Retention", "Namespace", "ModelEndpoint"):
            self.queue.add_after(Key("Store"), Priority.CHANGED, _BATCH_SECONDS)
        if kind == "Namespace":
            namespace = name
        elif kind == "Retention":
            spec = item["spec"]
            namespace = spec.get("release", {}).get("namespace", "")
        if self._epoch != known.epoch:
            self._epoch = known.epoch
            if kind == "Withdrawal":
                self.queue.add_first(Key("Subject", "", item["spec"]["subject"]))
            else:
                self._wake_everything()
        elif self._epochs.get(namespace) != known.epochs.get(namespace):
            self._epochs[namespace] = known.epochs[namespace]
            self.wake(namespace)
            self.queue.add(Key("Releases", namespace), Priority.SWEEP)
            pairs = len(known.withdrawals) * sum(map(len, known.releases.values()))
            self.queue.add_after(Key("Recount"), Priority.SWEEP, _BATCH_SECONDS + pairs / _RECOUNTS_PER_SECOND)
        elif namespace and kind != "ModelRelease":
            self.wake(namespace)

    async def _wake_reached(self, subject: str) -> None:
        """A cut-over should not queue behind bystanders. They follow, since a withdrawn key is in no closure."""
        woken = set()
        try:
            async for namespace, release in work.in_turns(impact.closures(self.known.verifier)):
                if namespace not in woken and impact.mentions(release, subject):
                    woken.add(namespace)
                    self.queue.add_first(Key("Namespace", namespace))
        finally:
            self.queue.hush(_HUSH_SECONDS)
            self.queue.add_after(Key("Everything"), Priority.SERVING, _HUSH_SECONDS)

    def _wake_everything(self) -> None:
        objects = self.known.objects
        # Those with endpoints go first, since a hot cut-over is a matter of milliseconds.
        for kind in ("ModelEndpoint", "ModelRollback", *(resource.kind for resource in self.known.workload_kinds)):
            for namespace in objects.get(kind, ()):
                self.wake(namespace)
        for namespace in self.known.world.kept:
            self.wake(namespace)
        for namespace in objects.get("ModelRelease", ()):
            self.queue.add(Key("Releases", namespace), Priority.SWEEP)
        self.queue.add_after(Key("Restrictions"), Priority.SWEEP, _BATCH_SECONDS)

    async def _handle(self, key: Key) -> datetime | None:
        known = self.known
        if not known.is_current():
            raise errors.UnavailableError("the operator's picture of the cluster is out of date")
        match key.kind:
            case "Namespace":
                return await self._visit(key.namespace)
            case "ModelRelease":
                spec = known.world.releases.get(key.namespace, {}).get(key.name)
                report = self._reports.get(key.namespace, {}).get(spec.bundle if spec else "", visit.Report())
                # Without its first visit, a restart would write a poorer status and then the old one again.
                if key.namespace not in self._visited and known.world.kept.get(key.namespace):
                    return state.now() + timedelta(seconds=1)
                return await releases.update(known, self.tools.recorder, key.namespace, key.name, report)
            case "Withdrawal":
                return await restrictions.update_withdrawal(self.tools, key.name)
            case "Judgement":
                return await restrictions.update_judgement(self.tools, key.name)
            case "Subject":
                await self._wake_reached(key.name)
            case "Everything":
                self._wake_everything()
            case "Releases":
                self._sweep("ModelRelease", key.namespace)
            case "Restrictions":
                self._sweep("Judgement")
                self._sweep("Withdrawal")
            case "Recount":
                self._sweep("Withdrawal")
            case "Store":
                await self.tools.store.drop_orphans()
                await self._sightings.update()
                await self.tools.store.collect()
        return None

    def _sweep(self, kind: str, namespace: str = "") -> None:
        for name in self.known.within(kind, namespace):
            self.queue.add(Key(kind, namespace, name), Priority.SWEEP)

    async def _visit(self, namespace: str) -> datetime:
        look = visit.Visit(self.tools, namespace, state.now())
        try:
            found = await self._surveyor.survey(namespace, look.at)
            self.unbound[namespace] = sum(pod.running and not pod.bound for each in found for pod in each.pods)
            failure = await namespaces.tend(look, found)
        finally:
            self._visited.add(namespace)
        before, self._reports[namespace] = self._reports.get(namespace, {}), look.reports
        for bundle in before.keys() | look.reports.keys():
            if before.get(bundle) != look.reports.get(bundle):
                for name in self.known.world.named(namespace, bundle):
                    self.queue.add(Key("ModelRelease", namespace, name), Priority.CHANGED)
        if not found:
            del self._reports[namespace], self.unbound[namespace]
        if failure:
            # A deadline must not wait for the back-off.
            self.queue.add_at(Key("Namespace", namespace), Priority.SERVING, look.until)
            raise failure
        return look.until
