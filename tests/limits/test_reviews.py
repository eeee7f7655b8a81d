"""The webhook's own limits, at the point where its server hands over a review."""

import asyncio
import json

import pytest

from modelseal import limits
from modelseal.core.codes import Code
from tests import builder
from tests.fuzz.targets import reviews


def response(body):
    return json.loads(asyncio.run(reviews.answers(body))[1])["response"]


@pytest.mark.parametrize("over", [0, 1])
def test_a_review_may_be_as_large_as_the_limit(over):
    answer = response(reviews.CASES["Pod"].ljust(limits.REVIEW_BYTES + over))
    assert (answer["uid"], answer["allowed"]) == ("0-1", not over)
    assert answer["auditAnnotations"].get("reasons") == (Code.LIMIT_EXCEEDED if over else None)


def test_a_deeply_nested_review_is_refused():
    answer = response(reviews.CASES["Pod"].replace(b'"spec": {', b'"spec": {"a": ' + b"[" * limits.MIB, 1))
    assert (answer["status"]["code"], answer["auditAnnotations"]["reasons"]) == (403, Code.OBJECT_MALFORMED)


def test_a_long_denial_is_cut_short_and_says_so():
    review = json.loads(reviews.CASES["Pod"])
    strangers = [{"name": f"c{n}", "image": f"{'x' * 200}@{builder.sha(str(n))}"} for n in range(1000)]
    review["request"]["object"]["spec"]["containers"] += strangers
    message = response(json.dumps(review).encode())["status"]["message"]
    assert len(message) <= limits.DENIAL_CHARS
    assert Code.CONTAINER_UNKNOWN in message and message.endswith("modelseal verify lists them.")
