"""Below the limits, eight times the input takes about eight times as long, and not sixty-four."""

import gc
import itertools
import json
import time

import pytest

from modelseal import files
from modelseal.interop import reading
from tests.fuzz import verdicts
from tests.interop import support
from tests.limits import shapes

FACTOR = 8
SLACK = 2


def growth(work, small, large):
    """How many times longer the large input takes. Noise only ever adds time, so a miss is measured again."""
    least = [float("inf")] * 2
    for _ in range(3):
        least = [min(best, seconds(work, given)) for best, given in zip(least, (small, large), strict=True)]
        if least[1] < FACTOR * SLACK * least[0]:
            break
    return least[1] / least[0]


def seconds(work, given):
    gc.disable()
    try:
        started = time.thread_time()
        work(given)
        return time.thread_time() - started
    finally:
        gc.enable()


@pytest.mark.parametrize("name", shapes.SHAPES)
def test_a_verdict_takes_linear_time(name):
    make, size, admitted = shapes.SHAPES[name]
    small = make(size // FACTOR)
    assert verdicts.judge(small)["Deployment", "triage"].admitted == admitted
    assert growth(verdicts.judge, small, make(size)) < FACTOR * SLACK


def cyclonedx(names):
    needs = [{"ref": name, "dependsOn": [following, names[0]]} for name, following in itertools.pairwise(names)]
    return support.bom(*map(support.component, names), dependencies=needs)


def spdx(names):
    relations = (support.relation(name, "trainedOn", f"{name}-data") for name in names)
    return support.spdx(*(support.element("ai_AIPackage", name) for name in names), *relations)


def revoked_chain(names):
    artifact, step = (support.hypergraph()[section][0] for section in ("artifacts", "transformations"))
    artifacts = [artifact | {"artifact_id": name, "label": name, "content_digest": support.sha(name)} for name in names]
    ports = [[{"artifact_id": name, "role": "DATA"}] for name in names]
    steps = [step | {"transformation_id": f"to {b}", "inputs": a, "outputs": b} for a, b in itertools.pairwise(ports)]
    return support.hypergraph() | {"artifacts": artifacts, "transformations": steps}


def card(names):
    return f"---\n{files.dump_yaml([{'datasets': names}])}---\n" + "```\n# a comment\n```\n" * len(names)


def history(names):
    return support.history(candidates=[support.history()["candidates"][0] | {"id": name} for name in names])


def model_signature(names):
    return support.signed(support.model_signature([(name, name) for name in names]))


def envelope_lines(names):
    return "\n".join([support.signed(support.tests())] * (len(names) // 4))


@pytest.mark.parametrize("make", [cyclonedx, spdx, revoked_chain, card, history, model_signature, envelope_lines])
def test_an_import_takes_linear_time(make):
    documents = (make([f"n{number}" for number in range(size)]) for size in (500, 500 * FACTOR))
    texts = (document if isinstance(document, str) else json.dumps(document) for document in documents)
    assert growth(lambda text: reading.read(text, "file"), *texts) < FACTOR * SLACK


@pytest.mark.parametrize(
    "line", ["k{0}: v\n", "---\na: &a [{0}]\nb: *a\n", '{{"a":{0}}}\n', "k{0}: {{<<: {{a: b}}}}\n"]
)
def test_reading_a_file_takes_linear_time(line):
    texts = ("".join(map(line.format, range(size))) for size in (2000, 2000 * FACTOR))
    assert growth(lambda text: files.parse_documents(text, "file"), *texts) < FACTOR * SLACK
