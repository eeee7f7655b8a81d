"""One source in a million records, and a withdrawal that reaches 1,000 releases on two replicas."""

import asyncio
import contextlib
import gc
import itertools
import json
import multiprocessing
import pathlib
import random
import time
from collections.abc import Iterator
from concurrent import futures
from typing import NamedTuple

from benchmarks import fleets, lineages
from harness import webhooks
from modelseal.core import impact, records
from modelseal.kube import client, resources
from tests import builder

RECORDS = 1_000_000
RELEASES = 1_000
REPLICAS = 2
QUERY_SECONDS = 1
REFUSAL_MS = 250
STALL_MS = 100


class Answer(NamedTuple):
    asked: float
    answered: float
    allowed: bool


def run(seed: int) -> dict:
    withdrawal = _withdrawal(seed)
    # A fresh process for each, since a million records leave a heap that would slow what follows.
    with futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        queries = {shape: pool.submit(_query, seed, shape).result() for shape in ("wide", "deep")}
    margin = min(
        QUERY_SECONDS / max(each["query_s"] for each in queries.values()),
        REFUSAL_MS / withdrawal["refusing_after_ms"],
        STALL_MS / withdrawal["longest_review_ms"],
    )
    return {"query": queries, "withdrawal": withdrawal, "ratio": round(margin, 2), "ok": margin >= 1}


def _query(seed: int, shape: str) -> dict:
    """A source in the wide lineage went into a few records. The oldest in the deep one went into all of them."""
    large = lineages.Large(seed, RECORDS, shape, attested=False)
    source = random.Random(seed).choice(large.sources) if shape == "wide" else large.sources[0]
    started = time.perf_counter()
    graph = impact.Graph(records.Shelf(large.draft.records).by_digest)
    loaded = time.perf_counter() - started
    gc.collect()
    started = time.perf_counter()
    found = graph.descendants(source)
    seconds = time.perf_counter() - started
    if large.draft.digest not in found or large.draft.record("tokenizer") in found:
        raise RuntimeError("the source went into the bundle and not into its tokenizer, but the query differs")
    return {"descendants": len(found), "load_s": round(loaded, 2), "query_s": round(seconds, 6)}


def _withdrawal(seed: int) -> dict:
    """Each replica is asked about one release after another, and on a second connection about a bystander."""
    drafts = fleets.fleet(seed, RELEASES)
    bystander = builder.Draft("bystander", policy=builder.Policy(namespace="apart"))
    bystander.nodes["shared"] = builder.Node("dataset", "another-source", licence="CC-BY-4.0")
    reached = [fleets.review(fleets.pod(draft, "p")) for draft in random.Random(seed).sample(drafts, RELEASES)]
    spared = fleets.review(fleets.pod(bystander, "p"))
    with webhooks.cluster() as server, contextlib.ExitStack() as stack:
        fleets.install(server, [*drafts, bystander])
        replicas = [stack.enter_context(webhooks.Webhook(server)) for _ in range(REPLICAS)]
        for replica in replicas:
            replica.wait_warm()
        gc.freeze()  # a collection here would pass for a stall there
        with futures.ThreadPoolExecutor(2 * REPLICAS) as pool:
            sweeps = [pool.submit(_until_all_refused, replica, reached) for replica in replicas]
            others = [pool.submit(_meanwhile, replica, spared, sweeps) for replica in replicas]
            sent = asyncio.run(_withdraw(server.kubeconfig, drafts[0].content("shared")))
            swept, beside = ([each.result() for each in group] for group in (sweeps, others))
    if not all(answers[0].allowed for answers in swept):
        raise RuntimeError("a release was refused before its withdrawal")
    answers = [answer for each in (*swept, *beside) for answer in each if answer.answered > sent]
    return {
        # From before the write to the first refusal, after which the replica admitted none of them.
        "refusing_after_ms": _ms(max(each[-RELEASES].answered for each in swept) - sent),
        "asked_about_all_after_ms": _ms(max(each[-1].answered for each in swept) - sent),
        "longest_review_ms": _ms(max(answer.answered - answer.asked for answer in answers)),
    }


async def _withdraw(kubeconfig: pathlib.Path, subject: str) -> float:
    async with client.connect(kubeconfig) as cluster:
        await cluster.create(resources.WITHDRAWALS, builder.withdrawal(subject), dry_run=True)
        await asyncio.sleep(1)
        sent = time.perf_counter()
        await cluster.create(resources.WITHDRAWALS, builder.withdrawal(subject))
        return sent


def _until_all_refused(replica: webhooks.Webhook, reviews: list[bytes]) -> list[Answer]:
    answers, refused, deadline = [], 0, time.perf_counter() + 60
    for answer in _ask(replica, reviews):
        answers.append(answer)
        if (refused and answer.allowed) or answer.answered > deadline:
            raise RuntimeError("a withdrawn release was admitted")
        refused += not answer.allowed
        if refused == len(reviews):
            break
    return answers


def _meanwhile(replica: webhooks.Webhook, review: bytes, sweeps: list[futures.Future]) -> list[Answer]:
    answers = []
    for answer in _ask(replica, [review]):
        answers.append(answer)
        if not answer.allowed:
            raise RuntimeError("a release that the withdrawal does not reach was refused")
        if all(sweep.done() for sweep in sweeps):
            break
        time.sleep(0.005)
    return answers


def _ask(replica: webhooks.Webhook, reviews: list[bytes]) -> Iterator[Answer]:
    with contextlib.closing(replica.connect()) as connection:
        for review in itertools.cycle(reviews):
            asked = time.perf_counter()
            connection.request("POST", "/validate", review)
            response = json.load(connection.getresponse())["response"]
            if not response["allowed"] and "Withdrawn" not in response["auditAnnotations"]["reasons"].split(","):
                raise RuntimeError(f"refused for another reason: {response}")
            yield Answer(asked, time.perf_counter(), response["allowed"])


def _ms(seconds: float) -> float:
    return round(1000 * seconds, 1)
