"""From a review's bytes to its answer's. Whatever goes wrong in between ends in a refusal."""

import asyncio
import logging
import time

from modelseal import errors, limits
from modelseal.api import base
from modelseal.core import codes, findings, verifier, workloads
from modelseal.kube import client
from modelseal_webhook import cache, lanes, objects, pods, protocol, telemetry

Code = codes.Code

# Checking a larger object on the event loop would hold up other namespaces.
_SMALL_BYTES = 128 * limits.KIB
_WAYS_IN = ("exec", "attach")

_log = logging.getLogger(__name__)


class Reviewer:
    def __init__(self, cluster: client.Client, known: cache.Cache, paths: workloads.Paths) -> None:
        self.judge = verifier.Verifier(known.world)
        self.lanes = lanes.Lanes()
        self.journal = telemetry.Journal({kind for _, kind in paths} | objects.KINDS | {"ConfigMap"})
        self._paths = paths
        self._gate = pods.Gate(cluster, known, self.judge, self.lanes)

    def at_once(self, body: bytes, started: float) -> bytes | None:
        """The answer for a pod or workload whose verdict is at hand. Anything else needs `answer`."""
        if len(body) > _SMALL_BYTES:
            return None
        try:
            request = protocol.read_pod(body) or protocol.read(body)
            paths = self._paths.get((request.kind.group, request.kind.kind))
            decision = self._gate.at_once(request, paths) if paths else None
            return self._conclude(request, decision, started) if decision else None
        except Exception:
            # `answer` meets the same failure, and is the one place that words it.
            return None

    async def answer(self, body: bytes, started: float, seconds: float) -> bytes:
        """Takes at most `seconds`, so that the API server gets a reason and not a timeout."""
        request = protocol.unread(body)
        try:
            if len(body) > limits.REVIEW_BYTES:
                message = f"the review is larger than {limits.REVIEW_BYTES // limits.MIB} MiB"
                finding = findings.Finding(Code.LIMIT_EXCEEDED, "review", message, advice="Make the object smaller.")
                return self._conclude(request, protocol.Decision(protocol.Outcome.DENIED, (finding,)), started)
            request = protocol.read(body)
            async with asyncio.timeout(seconds - (time.monotonic() - started)):
                return self._conclude(request, await self._decide(request), started)
        except errors.InputError as error:
            decision = protocol.failure(Code.OBJECT_MALFORMED, request.name, str(error).replace("\n", "; "))
        except errors.UnavailableError as error:
            decision = protocol.failure(Code.UNDECIDED, request.name, str(error), self._mode(request))
        except TimeoutError:
            message = f"no verdict within {seconds:g} s; a large release may still be being verified"
            decision = protocol.failure(Code.UNDECIDED, request.name, message, self._mode(request))
        except Exception:
            _log.exception("could not review %s", request.what)
            decision = protocol.failure(Code.UNDECIDED, request.name, "the webhook met an internal error")
        return self._conclude(request, decision, started)

    async def _decide(self, request: protocol.Request) -> protocol.Decision:
        group, kind = request.kind.group, request.kind.kind
        if request.operation == "CONNECT" and request.sub_resource in _WAYS_IN:
            request.kind.kind = "Pod"
            return await self._gate.enter(request)
        if paths := self._paths.get((group, kind)):
            return await self._gate.decide(request, paths)
        if (group, kind) == ("", "ConfigMap"):
            return await self.lanes.run(request.namespace, lambda: objects.config_map(request))
        if group == base.GROUP and kind in objects.KINDS:
            return await objects.ours(request, self.judge.world, self.lanes)
        raise errors.InputError(f"this webhook does not review the kind {kind!r}; list it in the chart's workloadKinds")

    def _mode(self, request: protocol.Request) -> str:
        """Modes apply to pods and workloads only."""
        is_workload = (request.kind.group, request.kind.kind) in self._paths
        return self.judge.mode(request.namespace) if is_workload else "Enforce"

    def _conclude(self, request: protocol.Request, decision: protocol.Decision, started: float) -> bytes:
        answer = protocol.answer(request, decision)
        self.journal.note(request, decision, time.monotonic() - started)
        return answer
