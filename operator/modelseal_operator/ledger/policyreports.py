"""One PolicyReport for each workload, where that CRD is installed. A report is written only when it changes."""

import asyncio
import logging
import time
from datetime import datetime

from modelseal import errors, limits
from modelseal.core import clock, codes, verifier, workloads, world
from modelseal.kube import client, resources
from modelseal_operator import state as states

_LABEL = ("app.kubernetes.io/managed-by", "modelseal")
_PAUSE_SECONDS = 2
_RETRY_SECONDS = 60
_RELIST_SECONDS = 600
_CONTENT = ("scope", "summary", "results")
_GATES = (*codes.SIX_GATES, codes.Gate.BINDING, codes.Gate.POLICY)

_log = logging.getLogger(__name__)


class Reporter:
    def __init__(self, state: states.State) -> None:
        self._state = state
        self._kinds = {resource.kind for resource in state.workload_kinds}
        self._active = False
        self._changed: set[world.Key] = set()
        self._failed: dict[world.Key, float] = {}
        """When to try each report again that could not be written."""
        self._written: dict[world.Key, states.Object] = {}
        self._epochs: dict[str, tuple[int, int]] = {}
        self._due = clock.FOREVER
        state.subscribe(self._hear)

    def _hear(self, news: states.Change | states.Step) -> None:
        if self._active and isinstance(news, states.Change) and news.key.kind in self._kinds:
            self._changed.add(news.key)

    async def run(self) -> None:
        while True:
            try:
                await self._report()
            except errors.UnavailableError as error:
                if not (isinstance(error, client.ApiError) and error.status == 404):
                    _log.warning("cannot write PolicyReports: %s", error)
                self._active = False
                await asyncio.sleep(_RETRY_SECONDS)

    async def _report(self) -> None:
        """Start from the reports as they are, which also brings back any that somebody deleted."""
        listed = await self._state.client.list(resources.POLICY_REPORTS, labels="=".join(_LABEL))
        self._written = {
            world.Key(item["scope"]["kind"], item["metadata"]["namespace"], item["scope"]["name"]): item
            for item in listed
            if {"kind", "name"} <= item.get("scope", {}).keys()
        }
        self._active, self._changed, self._epochs = True, set(self._written), {}
        deadline = time.monotonic() + _RELIST_SECONDS
        while time.monotonic() < deadline:
            self._mark_stale()
            while self._changed:
                await self._update(self._changed.pop())
                await asyncio.sleep(0)
            await asyncio.sleep(_PAUSE_SECONDS)

    def _mark_stale(self) -> None:
        """The World counts what could alter a namespace's verdicts, and each verdict says how long it holds."""
        known = self._state.world
        if self._due <= states.now():
            self._epochs, self._due = {}, clock.FOREVER
        epochs = {namespace: (known.epoch, known.epochs.get(namespace, 0)) for namespace in known.labels}
        for namespace, _ in epochs.items() - self._epochs.items():
            for kind in self._kinds:
                self._changed.update(world.Key(kind, namespace, name) for name in self._state.within(kind, namespace))
        self._epochs = epochs
        self._changed.update(key for key, moment in self._failed.items() if moment <= time.monotonic())

    async def _update(self, key: world.Key) -> None:
        cluster, before = self._state.client, self._written.get(key)
        self._failed.pop(key, None)
        workload = self._state.get(*key)
        wanted = self._wanted(workload, states.now()) if workload and self._is_top(workload) else None
        if before and (not wanted or wanted["metadata"]["name"] != before["metadata"]["name"]):
            await cluster.delete(resources.POLICY_REPORTS, before["metadata"]["name"], key.namespace)
            del self._written[key]
        if wanted and not (before and all(before.get(field) == wanted[field] for field in _CONTENT)):
            try:
                await cluster.apply(resources.POLICY_REPORTS, wanted, force=True)
            except client.ApiError as error:
                # A namespace that is being deleted or is out of quota must not hold up the others.
                _log.warning("cannot write the PolicyReport of %s %s/%s: %s", *key, error)
                self._failed[key] = time.monotonic() + _RETRY_SECONDS
            else:
                self._written[key] = wanted

    def _is_top(self, workload: states.Object) -> bool:
        metadata = workload["metadata"]
        owners = (owner["kind"] for owner in metadata.get("ownerReferences", ()) if owner.get("controller"))
        staging = states.STAGING_LABEL in metadata.get("labels", {})
        return not (staging or "deletionTimestamp" in metadata or self._kinds.intersection(owners))

    def _wanted(self, workload: states.Object, now: datetime) -> states.Object | None:
        metadata, judge = workload["metadata"], self._state.verifier
        namespace = metadata["namespace"]
        admissions = [
            judge.admit_manifest(namespace, template, now, workload["kind"] != "Pod")
            for template in workloads.templates(workload, self._state.paths)
        ]
        if not any(admission.bundle or admission.findings for admission in admissions):
            return None
        judged = {codes.Gate.BINDING}
        for admission in admissions:
            if memo := judge.memo(namespace, admission.bundle, now):
                self._due = min(self._due, memo.until)
                judged.update(set(codes.SIX_GATES).difference(memo.standing.ruling.verdict.unjudged))
        policy = self._state.world.labels.get(namespace, "")
        results = [result for gate in _GATES if (result := _result(gate, gate in judged, admissions, policy))]
        owner = {field: (workload | metadata)[field] for field in ("apiVersion", "kind", "name", "uid")}
        outcomes = [result["result"] for result in results]
        return {
            "metadata": {
                "name": f"modelseal-{metadata['uid']}",
                "namespace": namespace,
                "labels": dict([_LABEL]),
                "ownerReferences": [owner],
            },
            "scope": owner | {"namespace": namespace},
            "summary": {outcome: outcomes.count(outcome) for outcome in ("pass", "fail", "warn", "error", "skip")},
            "results": results,
        }


def _result(gate: codes.Gate, judged: bool, admissions: list[verifier.Admission], policy: str) -> states.Object | None:
    found = [finding for admission in admissions for finding in admission.findings if finding.gate is gate]
    noted = [finding for admission in admissions for finding in admission.notices if finding.gate is gate]
    if gate is codes.Gate.POLICY and not found:
        return None
    result: states.Object = {
        "source": "modelseal",
        "policy": policy,
        "rule": gate.value,
        "result": "fail" if found else "warn" if noted else "pass" if judged else "skip",
    }
    if found or noted:
        result["message"] = "\n".join(map(str, found or noted))[: limits.DENIAL_CHARS]
        result["properties"] = {"codes": ",".join(dict.fromkeys(finding.code.value for finding in found or noted))}
    return result
