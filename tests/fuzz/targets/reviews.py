"""AdmissionReviews, from the bytes that the webhook receives to those of its answer.

This is about parsing, so the webhook gets a full cache and no cluster. tests/webhook has the real one.
"""

import asyncio
import json
import logging
import time

from modelseal import errors, limits
from modelseal.core import workloads
from modelseal_webhook import cache, reviewer
from tests import builder
from tests.fuzz.targets import manifests

_SECONDS = 20


class _Filled(cache.Cache):
    def age(self):
        return 0.0

    async def catch_up(self, namespace, patience):
        pass


class _Unreachable:
    async def get(self, *arguments):
        raise errors.UnavailableError("there is no cluster")


class _Faults(logging.Handler):
    """The webhook turns an exception into a refusal, and logs it."""

    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


def _review(manifest, operation="CREATE", **fields):
    group, kind = workloads.group_kind(manifest)
    request = {"uid": "0-1", "kind": {"group": group, "kind": kind}, "operation": operation, "object": manifest}
    request |= {"namespace": builder.NAMESPACE, "name": "triage", "userInfo": {"username": "ana"}, "dryRun": False}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request | fields})


def _reviews():
    objects = manifests.OBJECTS
    for kind in ("Pod", "Deployment", "Job", "ConfigMap", "ClosureContract", "TrustPolicy", "Judgement", "LineagePack"):
        yield kind, _review(objects[kind])
    for kind in ("Pod", "Deployment", "ModelRelease"):
        yield f"{kind} update", _review(objects[kind], "UPDATE", oldObject=objects[kind])
    yield "Pod as the API server writes it", json.dumps(json.loads(_review(objects["Pod"])), separators=(",", ":"))
    waiting = builder.Draft("r8").deployment()
    waiting["metadata"]["labels"] = {"app.kubernetes.io/managed-by": "Helm"}
    waiting["spec"]["strategy"] = {"type": "RollingUpdate"}
    yield "from git", _review(waiting)
    yield "exec", _review({"apiVersion": "v1", "kind": "PodExecOptions"}, "CONNECT", subResource="exec")


CASES = {name: review.encode() for name, review in _reviews()}

_cache = _Filled(_Unreachable(), "modelseal")
_cache.world = builder.judge(*(each for kind, each in manifests.OBJECTS.items() if kind in cache.world.KINDS)).world


async def answers(data):
    """That of the fast path, if it has one, and that of the slow path, which goes first and warms the verdict."""
    webhook = reviewer.Reviewer(_Unreachable(), _cache, workloads.TEMPLATE_PATHS)
    full = await webhook.answer(data, time.monotonic(), _SECONDS)
    return webhook.at_once(data, time.monotonic()), full


def run(case, data):
    log, faults = logging.getLogger(reviewer.__name__), _Faults()
    log.addHandler(faults)
    try:
        quick, full = asyncio.run(answers(data))
    finally:
        log.removeHandler(faults)
    assert quick in (None, full), "the fast path and the slow path disagree"
    response = json.loads(full)["response"]
    if not response["allowed"]:
        assert response["status"]["code"] == 403
        assert len(response["status"]["message"]) <= limits.DENIAL_CHARS
    return "ObjectMalformed" not in response["auditAnnotations"].get("reasons", "")
