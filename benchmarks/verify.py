"""A cold verdict on a closure of 100,000 records, against hashing and parsing the same records.

The target is for the records. The attested cases add signed claims that name every dataset, and are reported beside it.
"""

import base64
import gc
import hashlib
import json
import time
from collections.abc import Callable

from benchmarks import lineages
from modelseal.core.codes import Code
from tests import builder

RECORDS = 100_000
ROUNDS = 5
MOST_OVER_BASELINE = 3


def run(seed: int) -> dict:
    cases = {
        f"{shape}{'_attested' * attested}": _measure(lineages.Large(seed, RECORDS, shape, attested))
        for attested in (False, True)
        for shape in ("wide", "deep")
    }
    worst = max(cases[shape]["over_records"] for shape in ("wide", "deep"))
    return {"cases": cases, "ratio": round(1 / worst, 3), "ok": worst <= MOST_OVER_BASELINE}


def _measure(large: lineages.Large) -> dict:
    def baseline() -> None:
        for text in large.texts:
            data = text.encode()
            hashlib.sha256(data).hexdigest()
            json.loads(data)

    def claims_too() -> None:
        for text in large.manifests[-1]["spec"]["claims"]:
            payload = base64.b64decode(json.loads(text)["dsseEnvelope"]["payload"])
            hashlib.sha256(payload).hexdigest()
            json.loads(payload)

    def cold() -> object:
        judge = builder.judge(*large.manifests)
        found = judge.standing(builder.NAMESPACE, large.draft.digest, builder.NOW)
        assert found.admitted, found.findings[:3]
        assert len(found.ruling.release.lineage.records) > RECORDS
        return judge

    rounds = [(_seconds(baseline), _seconds(claims_too), _seconds(cold)) for _ in range(ROUNDS)]
    judge = builder.judge(*large.manifests, builder.withdrawal(large.sources[0]))
    refusal = judge.standing(builder.NAMESPACE, large.draft.digest, builder.NOW).findings
    assert [finding.code for finding in refusal] == [Code.WITHDRAWN]
    records, claims, ours = map(min, zip(*rounds, strict=True))
    return {
        "records_s": round(records, 3),
        "claims_s": round(claims, 3),
        "modelseal_s": round(ours, 3),
        "over_records": round(ours / records, 2),
        "over_records_and_claims": round(ours / (records + claims), 2),
    }


def _seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    kept = work()
    elapsed = time.perf_counter() - start
    del kept
    return elapsed
