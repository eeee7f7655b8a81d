"""The workloads. Each has a namespace of its own, and is promoted and rolled back for as long as faults come."""

import asyncio
import itertools
import math
import time

from modelseal.kube import resources
from tests import builder
from tests.chaos import observer
from tests.chaos import record as records
from tests.system import serving

# One answer holds every part, so it shows a mix that separate requests could not.
_PROGRAM = "#!/bin/sh\necho; hostname; echo env-$RELEASE; cd /www; grep -h . models/*.json config/*.json; echo end"
_SETUP = f"mkdir /www/cgi-bin; echo '{_PROGRAM}' > /www/cgi-bin/answer; chmod +x /www/cgi-bin/answer; "
_ENDINGS = ("withdraw", "withdraw", "withdraw", "withdraw", "request", "keep")


class Plain:
    """A Deployment, with a Service and ConfigMaps from git."""

    kind = "Deployment"

    def __init__(self, stage, name, namespace, replicas=1, readiness="Verified"):
        self.stage, self.name, self.namespace = stage, name, namespace
        self.replicas, self.readiness = replicas, readiness
        level = "Verified" if readiness == "Hot" else readiness
        self.site = serving.Site(stage.system.cluster, stage.system.image, namespace, rollbackReadiness=level)
        self.serving = None
        self.activity = None
        self.withdrawn = []
        self._numbers = itertools.count()
        stage.observer.namespaces.add(namespace)

    async def draft(self, rollback=None, approved=True, model="triage"):
        draft = await asyncio.to_thread(self.site.draft, f"{self.name}{next(self._numbers)}", rollback, model)
        draft.container["command"][-1] = _SETUP + draft.container["command"][-1]
        draft.container["env"].append({"name": "RELEASE", "value": draft.name})
        if approved:
            self.stage.record.approved.add(draft.name)
        else:
            draft.approvers = []
        folder = draft.pod["spec"]["volumes"][1]["hostPath"]["path"]
        self.stage.observer.releases |= dict.fromkeys([draft.digest, draft.config_map.name, folder], draft.name)
        return draft

    async def cycle(self, chance, done):
        """The first round always ends in a withdrawal, so that even the shortest run has one."""
        ending = "withdraw"
        while True:
            prior = self.serving
            await self.promote()
            if ending != "keep":
                await self.roll_back(prior, requested=ending == "request")
            if done.is_set():
                return
            ending = chance.choice(_ENDINGS)

    async def promote(self):
        prior, draft = self.serving, await self.draft(self.serving)
        self.activity = "promotion"
        await self.stage.apply(draft.release())
        # A hot standby is the pods that served, so they must outlive the promotion.
        self._want(draft, prior if self.readiness == "Hot" else None)
        await self.stage.apply(*self.manifests(draft))
        await self.stage.until(f"{draft.name} never came to serve alone", lambda: self._serves(draft, prior))
        await self.stage.until(f"{draft.name} was never promoted", lambda: self._status(draft, "phase") == "Promoted")
        if prior:
            await self.settle(draft, prior)
        self.serving, self.activity = draft, None
        self.stage.record.counts["promotions"] += 1
        self.stage.say(f"promoted {draft.name}")

    async def roll_back(self, prior, requested):
        stage, draft = self.stage, self.serving
        self.activity = "rollback"
        self._want(prior)
        rollback = records.Rollback(draft.name, prior.name, time.time())
        stage.record.rollbacks.append(rollback)
        if requested:
            spec = {"kind": self.kind, "name": draft.model, "bundle": draft.digest}
            await stage.apply(builder.resource("ModelRollback", draft.name, spec, self.namespace))
        else:
            await stage.apply(builder.withdrawal(draft.content("source")))
            stage.record.withdrawn[draft.name] = time.time()
            self.withdrawn.append(draft)
            stage.observer.step("release withdrawn")
        await stage.until(
            f"{draft.name} never gave way to {prior.name}",
            lambda: self._serves(prior, draft) and not stage.observer.pods(self.namespace, draft.name),
        )
        rollback.observed = time.time()
        await stage.until(f"the rollback from {draft.name} was never reported", lambda: rollback.reported)
        self.serving, self.activity = prior, None
        stage.say(f"rolled back {draft.name} in {rollback.observed - rollback.began:.1f} s")

    def manifests(self, draft):
        return [*draft.config_maps(), draft.deployment(replicas=self.replicas), self.site.service()]

    async def settle(self, draft, prior):
        """Prune the old config, as git would, so that a rollback has to bring it back."""
        await self.stage.insist(self.stage.api.delete, resources.CONFIG_MAPS, prior.config_map.name, self.namespace)

    def _want(self, *drafts):
        """From now on these releases' pods must not stop, and those of this lane's others may."""
        record, now, names = self.stage.record, time.time(), {draft.name for draft in drafts if draft}
        for period in record.wanted:
            if period.until == math.inf and period.release.rstrip("0123456789") == self.name:
                if period.release in names:
                    names.remove(period.release)
                else:
                    period.until = now
        record.wanted += [records.Period(name, now) for name in names]

    def _serves(self, draft, other):
        watcher = self.stage.observer
        answer = watcher.last_answer.get(self.namespace)
        ready = sum(map(observer.is_ready, watcher.pods(self.namespace, draft.name)))
        lingering = other and self.readiness != "Hot" and watcher.pods(self.namespace, other.name)
        return answer and answer.parts[:1] == (draft.name,) and ready >= self.replicas and not lingering

    def _status(self, draft, field):
        release = self.stage.observer.objects("ModelRelease", self.namespace).get(draft.name, {})
        return release.get("status", {}).get(field)


class Endpoint(Plain):
    kind = "ModelEndpoint"

    def manifests(self, draft):
        return [self.site.endpoint(draft, replicas=self.replicas, rollbackReadiness=self.readiness)]

    async def settle(self, draft, prior):
        await self.stage.until(
            f"the rollback of {draft.name} never became {self.readiness}",
            lambda: self._status(draft, "rollbackReadiness") == self.readiness,
        )
