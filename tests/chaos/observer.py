"""Fills the record from watches and traffic of its own. It asks the verifier nothing."""

import asyncio
import collections
import json
import pathlib
import subprocess
import sys
import time
from datetime import datetime

from modelseal.api import base
from modelseal.kube import mirror, resources
from modelseal_operator import state
from tests.chaos import record as records
from tests.system import serving

STEPS = (
    "release retained",
    "staging begun",
    "endpoint's Deployment created",
    "release withdrawn",
    "rollback begun",
    "config restored",
    "template restored",
    "traffic moved",
    "ended pod stopping",
)
_WATCHED = (
    resources.PODS,
    resources.SERVICES,
    resources.DEPLOYMENTS,
    resources.CONFIG_MAPS,
    resources.SECRETS,
    resources.LEASES,
    resources.MODEL_RELEASES,
    resources.RETENTIONS,
    resources.MODEL_ROLLBACKS,
)


def is_ready(pod):
    return any(each["type"] == "Ready" and each["status"] == "True" for each in pod["status"].get("conditions", ()))


def bundle_of(item):
    return item["metadata"].get("annotations", {}).get(base.BUNDLE_ANNOTATION)


class Observer:
    def __init__(self, cluster, api, record):
        self.record, self.namespaces = record, set()
        self.releases = {}
        """Their names, by bundle digest, ConfigMap name and folder."""
        self.on_step = None
        self.last_answer = {}
        """Of each Service that ever gave one, by namespace."""
        self._objects = collections.defaultdict(dict)
        self._serving = collections.defaultdict(dict)
        self._mirrors = [mirror.Mirror(api, each, self._change, self._delete) for each in _WATCHED]
        program = [sys.executable, pathlib.Path(__file__).with_name("traffic.py")]
        self._traffic = cluster.popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)

    async def run(self):
        try:
            await asyncio.gather(asyncio.to_thread(self._listen), *(each.run() for each in self._mirrors))
        finally:
            self._traffic.stdin.close()
            self._traffic.wait()

    def objects(self, kind, namespace):
        return self._objects[kind, namespace]

    def pods(self, namespace, release):
        return [pod for pod in self.objects("Pod", namespace).values() if self.releases.get(bundle_of(pod)) == release]

    def step(self, name):
        assert name in STEPS
        if self.on_step:
            self.on_step(name)

    def note_pod(self, item):
        spec, now = item["spec"], time.time()
        volumes = {volume["name"]: volume for volume in spec.get("volumes", ())}
        parts = {each["value"] for each in spec["containers"][0].get("env", ()) if each["name"] == "RELEASE"}
        parts |= {self.releases.get(each["configMap"]["name"]) for name, each in volumes.items() if name == "config"}
        files = self.releases.get(volumes.get("store", {}).get("hostPath", {}).get("path"))
        created = datetime.fromisoformat(item["metadata"]["creationTimestamp"]).timestamp()
        new = records.Pod(item["metadata"]["name"], self.releases.get(bundle_of(item)), parts, files, created)
        pod = self.record.pods.setdefault(item["metadata"]["uid"], new)
        for server in item["status"].get("containerStatuses", ()):
            pod.started |= any(s.keys() & {"running"} or _ran(s) for s in (server["state"], server["lastState"]))
            pod.restarts += [now] * (server["restartCount"] - len(pod.restarts))
        if is_ready(item) and not pod.was_ready:
            pod.was_ready = True
            print(item["status"]["podIP"], serving.PORT, file=self._traffic.stdin)
        if "deletionTimestamp" in item["metadata"] and not pod.stopped:
            pod.stopped = now
            if self._rollback("source", pod.release):
                self.step("ended pod stopping")
        return pod

    def _listen(self):
        for line in self._traffic.stdout:
            asked, service, pod, parts = json.loads(line)
            answer = records.Answer(asked, service, pod, tuple(parts))
            if service and pod:
                self.last_answer[service] = answer
            if pod or service in self.last_answer:
                self.record.answers.append(answer)

    def _rollback(self, end, release):
        """The unreported rollback that has this source or target."""
        return next((r for r in self.record.rollbacks if getattr(r, end) == release and not r.reported), None)

    def _change(self, item):
        kind, namespace, name = item["kind"], item["metadata"]["namespace"], item["metadata"]["name"]
        before = self._objects[kind, namespace].get(name)
        self._objects[kind, namespace][name] = item
        if kind == "Retention" and "release" in item["spec"]:
            self.step("release retained")
        if namespace not in self.namespaces:
            return
        match kind:
            case "Pod":
                self.note_pod(item)
                if not before and state.STAGING_LABEL in item["metadata"].get("labels", {}):
                    self.step("staging begun")
            case "Service" if not before:
                print(item["spec"]["clusterIP"], 80, namespace, file=self._traffic.stdin)
            case "Service" if before["spec"]["selector"] != item["spec"]["selector"]:
                self.step("traffic moved")
            case "ConfigMap" if not before and self._rollback("target", self.releases.get(name)):
                self.step("config restored")
            case "Deployment" if not before and "ownerReferences" in item["metadata"]:
                self.step("endpoint's Deployment created")
            case "Deployment" if before and before["spec"]["template"] != item["spec"]["template"]:
                if self._rollback("target", self.releases.get(bundle_of(item["spec"]["template"]))):
                    self.step("template restored")
            case "ModelRollback" if rollback := self._rollback("source", self.releases.get(item["spec"]["bundle"])):
                phase = item.get("status", {}).get("phase")
                if phase == "RolledBack":
                    rollback.reported = time.time()
                elif phase and not (before or {}).get("status", {}).get("phase"):
                    self.step("rollback begun")
        self._note_serving(namespace)

    def _delete(self, item):
        namespace = item["metadata"]["namespace"]
        self._objects[item["kind"], namespace].pop(item["metadata"]["name"], None)
        if item["kind"] == "Pod" and namespace in self.namespaces:
            pod = self.note_pod(item)
            pod.stopped = pod.stopped or time.time()
            self._note_serving(namespace)

    def _note_serving(self, namespace):
        selectors = [each["spec"]["selector"].items() for each in self.objects("Service", namespace).values()]
        present = {
            self.releases.get(bundle_of(pod))
            for pod in self.objects("Pod", namespace).values()
            if is_ready(pod) and any(each <= pod["metadata"].get("labels", {}).items() for each in selectors)
        }
        periods = self._serving[namespace]
        for release in periods.keys() - present:
            periods.pop(release).until = time.time()
        for release in present - periods.keys():
            periods[release] = records.Period(release, time.time())
            self.record.served.append(periods[release])


def _ran(container_state):
    """The kubelet also calls a container terminated if its pod was deleted before it could start."""
    return bool(container_state.get("terminated", {}).get("startedAt"))
