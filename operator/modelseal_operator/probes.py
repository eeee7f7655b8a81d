"""Probes: asking a pod what the evaluated bundle was asked. They catch a server that loaded something else."""

import asyncio
import ipaddress
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import aiohttp
import msgspec
import yarl

from modelseal import limits
from modelseal.core import claims

_TIMEOUT_SECONDS = 10
_REPEAT_SECONDS = 300
_LONGEST_RETRY_SECONDS = 30
_AT_ONCE = 16


class Outcome(NamedTuple):
    passed: bool | None
    """False only for a wrong answer. No answer is evidence of nothing."""
    message: str = ""


PASSED = Outcome(True)
PENDING = Outcome(None, "has yet to answer its probes")


class Target(NamedTuple):
    uid: str
    restarts: int
    address: str
    probes: Sequence[claims.Probe]


def matches(probe: claims.Probe, answer: bytes) -> bool:
    if isinstance(probe.expect, str) and answer == probe.expect.encode():
        return True
    try:
        return _close(msgspec.json.decode(answer), probe.expect, probe.tolerance)
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError, OverflowError:
        return False


def _close(actual: Any, expected: Any, tolerance: float) -> bool:
    if type(actual) in (int, float) and type(expected) in (int, float):
        return bool(abs(actual - expected) <= tolerance)
    if type(actual) is not type(expected):
        return False
    if isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(_close(actual[k], expected[k], tolerance) for k in expected)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(
            _close(*pair, tolerance) for pair in zip(actual, expected, strict=True)
        )
    return bool(actual == expected)


def is_pod_address(address: str) -> bool:
    """Whoever may write a pod's status could otherwise aim a probe at the operator itself, or at its node."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return not (parsed.is_loopback or parsed.is_link_local or parsed.is_unspecified or parsed.is_multicast)


async def ask(session: aiohttp.ClientSession, address: str, probe: claims.Probe) -> Outcome:
    """No message quotes the answer: a status is no place for what a model says."""
    what = f"{probe.method} {probe.path}"
    origin = yarl.URL.build(scheme="http", host=address, port=probe.port)
    try:
        async with session.request(
            probe.method,
            yarl.URL(f"{origin}{probe.path}", encoded=True),
            data=probe.body.encode() or None,
            headers={"Content-Type": "application/json", "Accept-Encoding": "identity"},
            allow_redirects=False,
            auto_decompress=False,
            timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS),
        ) as response:
            if not 200 <= response.status < 300:
                return Outcome(None, f"answers the probe {what} with status {response.status}")
            answer = bytearray()
            async for chunk in response.content.iter_any():
                answer += chunk
                if len(answer) > limits.PROBE_ANSWER_BYTES:
                    return Outcome(None, f"answers the probe {what} with over {limits.PROBE_ANSWER_BYTES} bytes")
    except aiohttp.ClientError, TimeoutError:
        return Outcome(None, f"does not answer the probe {what}; a NetworkPolicy must let the operator in")
    if matches(probe, bytes(answer)):
        return PASSED
    return Outcome(False, f"answers the probe {what} otherwise than the evaluated bundle did")


class Prober:
    """Probes each ready pod in the background, again and again, and calls `wake` with its namespace on news."""

    def __init__(self, wake: Callable[[str], object]) -> None:
        self._wake = wake
        self._tasks: dict[str, dict[tuple[str, int], asyncio.Task[None]]] = {}
        self._outcomes: dict[tuple[str, int], Outcome] = {}
        self._room = asyncio.Semaphore(_AT_ONCE)

    def outcome(self, namespace: str, target: Target) -> Outcome:
        if not is_pod_address(target.address):
            return Outcome(None, "has no address that may be probed")
        key, tasks = (target.uid, target.restarts), self._tasks.setdefault(namespace, {})
        if key not in tasks:
            tasks[key] = asyncio.create_task(self._follow(namespace, target))
        return self._outcomes.get(key, PENDING)

    def keep(self, namespace: str, wanted: Collection[tuple[str, int]]) -> None:
        """Stop probing the namespace's other pods, whose addresses may pass to strangers."""
        tasks = self._tasks.get(namespace, {})
        for key in tasks.keys() - wanted:
            tasks.pop(key).cancel()
            self._outcomes.pop(key, None)
        if not tasks:
            self._tasks.pop(namespace, None)

    async def _follow(self, namespace: str, target: Target) -> None:
        key, retry = (target.uid, target.restarts), 0.5
        while True:
            outcome = PASSED
            async with self._room, aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
                for probe in target.probes:
                    if not (outcome := await ask(session, target.address, probe)).passed:
                        break
            before = self._outcomes.get(key, PENDING)
            # Silence overturns no answer.
            if outcome != before and (outcome.passed is not None or before.passed is None):
                self._outcomes[key] = outcome
                self._wake(namespace)
            retry = min(2 * retry, _LONGEST_RETRY_SECONDS)
            await asyncio.sleep(_REPEAT_SECONDS if outcome.passed is not None else retry)
