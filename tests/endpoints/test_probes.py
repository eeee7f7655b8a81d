"""How an answer is compared with the evaluated one, and which addresses count as a pod's."""

import asyncio

import aiohttp
import pytest
from aiohttp import test_utils, web

from modelseal import limits
from modelseal.core import claims
from modelseal_operator import probes


@pytest.mark.parametrize(
    ("expect", "tolerance", "answer", "same"),
    [
        ("billing", 0, b"billing", True),
        ("billing", 0, b'"billing"', True),
        ("billing", 0, b"refund", False),
        ({"a": 1, "b": [0.5]}, 0, b'{"b": [0.50], "a": 1.0}', True),
        ({"score": 0.5}, 0.01, b'{"score": 0.505}', True),
        ({"score": 0.5}, 0.01, b'{"score": 0.52}', False),
        ({"score": 0.5}, 0.01, b'{"score": 0.5, "more": 1}', False),
        ([1, 2], 0, b"[1]", False),
        (1, 1, b"true", False),
        (0.5, 1, b"NaN", False),
        (0.5, 1, b"9" * 400, False),
        ("billing", 0, b"\xff", False),
        ([], 0, b"[" * 100_000, False),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_answer_matches_exactly_or_within_the_tolerance(expect, tolerance, answer, same):
    assert probes.matches(claims.Probe(80, "/", expect, tolerance=tolerance), answer) is same


@pytest.mark.parametrize("address", ["", "example.com", "127.0.0.1", "::1", "::ffff:127.0.0.1", "fe80::1", "0.0.0.0"])
def test_only_an_address_that_a_pod_could_have_is_accepted(address):
    assert not probes.is_pod_address(address)
    assert probes.is_pod_address("10.244.0.7")


@pytest.mark.parametrize(
    ("response", "passed"),
    [
        ({"text": "billing"}, True),
        ({"text": "private words"}, False),
        ({"status": 503, "text": "private words"}, None),
        ({"status": 302, "headers": {"Location": "/right"}}, None),
        ({"body": b"x" * (limits.PROBE_ANSWER_BYTES + 1)}, None),
    ],
    ids=["right", "wrong", "unavailable", "redirected", "too long"],
)
def test_only_a_wrong_answer_counts_against_a_pod_and_it_is_never_quoted(response, passed):
    async def answer(request):
        return web.Response(**({"text": "billing"} if request.path == "/right" else response))

    async def ask():
        async with test_utils.RawTestServer(answer) as server, aiohttp.ClientSession() as session:
            return await probes.ask(session, server.host, claims.Probe(server.port, "/", "billing"))

    outcome = asyncio.run(ask())
    assert outcome.passed is passed
    assert "private" not in outcome.message
