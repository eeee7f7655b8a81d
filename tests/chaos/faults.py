"""The faults, and the seeded order in which they come."""

import asyncio
import collections
import contextlib
import time

from harness import errors as harness_errors
from modelseal.kube import resources
from tests.chaos import observer
from tests.chaos import record as records
from tests.chaos import stage as stages

# In a hundred, and what each holds until it is over. Faults that hold different things overlap.
_MIX = {
    "cut_watches": (38, "network"),
    "delete_contract": (22, "contract"),
    "kill_operator": (18, "operator"),
    "kill_webhook": (14, "webhook"),
    # A new certificate is served only after the operator has watched it stand for a while.
    "rotate_certificate": (3, "operator"),
    "restart_apiserver": (2, "control plane"),
    "expire_watches": (2, "control plane"),
    "cold_start": (1, "control plane"),
}
_SECRET = "modelseal-webhook-tls"
_PAUSE_SECONDS = 1
_KUBELET_SECONDS = 60


def schedule(count, chance):
    """The mix is exact, so that every hundred faults hold each kind."""
    kinds = [kind for kind, (share, _) in _MIX.items() for _ in range(share * count // 100)]
    kinds += ["cut_watches"] * (count - len(kinds))
    chance.shuffle(kinds)
    return [(kind, chance.random()) for kind in kinds]


def _pick(items, draw):
    return items[int(draw * len(items))]


class Injector:
    """Each fault takes a seeded number below one, for its choices, and calls `_done` as it strikes."""

    def __init__(self, stage, lanes):
        self._stage, self._lanes, self._cluster = stage, lanes, stage.system.cluster
        self._steps = collections.Counter(dict.fromkeys(observer.STEPS, 0))
        self._killed = set()

    async def run(self, plan):
        running = {}
        try:
            for kind, draw in plan:
                held = _MIX[kind][1]
                if held in running:
                    await running[held]
                running[held] = asyncio.create_task(getattr(self, kind)(draw))
                await asyncio.sleep(_PAUSE_SECONDS)
            await asyncio.gather(*running.values())
            # A run with kills enough for every step does not end before each has had one.
            if sum(kind == "kill_operator" for kind, _ in plan) >= len(self._steps):
                await self._kill_at_missed_steps()
        finally:
            for task in running.values():
                task.cancel()

    async def _kill_at_missed_steps(self):
        for _ in range(2 * len(self._steps)):
            if all(self._steps.values()):
                return
            await self.kill_operator(0, choosy_seconds=60)
        raise stages.StuckError(f"no kill fell at: {[step for step, kills in self._steps.items() if not kills]}")

    async def kill_operator(self, draw, choosy_seconds=8):
        """At the next step that has had the fewest kills, or after a while at any step, or failing that, at rest."""
        stage, watcher = self._stage, self._stage.observer
        while True:
            await stage.until("no operator came back", self._leader)
            since, struck = time.monotonic(), asyncio.get_running_loop().create_future()

            def on_step(step, since=since, struck=struck):
                rare = self._steps[step] == min(self._steps.values())
                if not struck.done() and (rare or time.monotonic() - since > choosy_seconds):
                    struck.set_result(step)

            watcher.on_step = on_step
            await asyncio.wait([struck], timeout=2 * choosy_seconds)
            watcher.on_step, step = None, struck.result() if struck.done() else None
            if (pod := self._leader()) and (how := await self._kill(pod)):
                break
        self._steps.update([step] if step else [])
        stage.record.counts[f"operator killed at: {step or 'no step'}"] += 1
        self._done("kill_operator", f"{how}, at: {step or 'no step'}")

    async def kill_webhook(self, draw):
        """It does not wait for the last one's successor, so at times no replica is left."""
        how = None
        while not how:
            pods = await self._stage.until("no webhook came back", lambda: self._servers("webhook"))
            how = await self._kill(_pick(pods, draw))
        self._done("kill_webhook", how)

    async def cut_watches(self, draw):
        """Reset every connection between the node and one server."""
        while True:
            pods = await self._stage.until("no server came back", lambda: self._servers("operator", "webhook"))
            pod = _pick(pods, draw)
            command = ["ss", "--kill", "--tcp", "--numeric", "--no-header", "dst", pod["status"]["podIP"]]
            if cut := (await asyncio.to_thread(self._cluster.run, command)).stdout.count("ESTAB"):
                return self._done("cut_watches", f"{cut} connections of {pod['metadata']['name']}")
            await asyncio.sleep(1)

    async def delete_contract(self, draw):
        stage, lane = self._stage, _pick(self._lanes, draw)
        await stage.insist(stage.api.delete, resources.CLOSURE_CONTRACTS, lane.site.policy.name)
        self._done("delete_contract", lane.name)
        await asyncio.sleep(3)
        await stage.apply(*lane.site.policy.manifests())

    async def rotate_certificate(self, draw):
        """Deleting the Secret makes the operator change the certificate and its CA."""
        stage = self._stage

        def served():
            return "tls.crt" in stage.observer.objects("Secret", stage.system.home).get(_SECRET, {}).get("data", {})

        await stage.insist(stage.api.delete, resources.SECRETS, _SECRET, stage.system.home)
        self._done("rotate_certificate")
        await stage.until("the TLS Secret never went", lambda: not served())
        await stage.until("no new certificate was issued", served)

    async def restart_apiserver(self, draw):
        self._done("restart_apiserver")
        await asyncio.to_thread(self._cluster.restart_apiserver)

    async def expire_watches(self, draw):
        self._done("expire_watches")
        await asyncio.to_thread(self._cluster.expire_watches)

    async def cold_start(self, draw):
        period = records.Period("", time.time())
        self._stage.record.cold_starts.append(period)
        self._done("cold_start")
        await asyncio.to_thread(self._cluster.cold_start)
        # The kubelet reports the restarts only as it gets round to each pod.
        period.until = time.time() + _KUBELET_SECONDS

    def _servers(self, *components):
        """The ready ones that no fault has struck."""
        pods = self._stage.observer.objects("Pod", self._stage.system.home)
        return [
            pod
            for _, pod in sorted(pods.items())
            if pod["metadata"]["labels"].get("app.kubernetes.io/component") in components
            and observer.is_ready(pod)
            and "deletionTimestamp" not in pod["metadata"]
            and pod["status"]["containerStatuses"][0]["containerID"] not in self._killed
        ]

    def _leader(self):
        """A standby is ready too, but killing it would test nothing."""
        lease = self._stage.observer.objects("Lease", self._stage.system.home).get("modelseal-operator", {})
        holder = lease.get("spec", {}).get("holderIdentity")
        return next((pod for pod in self._servers("operator") if pod["metadata"]["name"] == holder), None)

    async def _kill(self, pod):
        """Returns how, or None if it was dead already. A second crash would cost minutes of the kubelet's back-off."""
        stage, container = self._stage, pod["status"]["containerStatuses"][0]
        self._killed.add(container["containerID"])
        if container["restartCount"]:
            name = pod["metadata"]["name"]
            gone = await stage.insist(stage.api.delete, resources.PODS, name, stage.system.home, grace_seconds=0)
            return "force-deleted" if gone else None
        with contextlib.suppress(harness_errors.HarnessError):
            self._cluster.kill_container(container["containerID"])
            return "SIGKILL"
        return None

    def _done(self, kind, detail=""):
        counts, busy = self._stage.record.counts, {lane.activity for lane in self._lanes} - {None}
        counts.update(["faults", f"faults: {kind.replace('_', ' ')}", *(f"faults during a {each}" for each in busy)])
        self._stage.say(f"fault {counts['faults']}: {kind.replace('_', ' ')} {detail}")
