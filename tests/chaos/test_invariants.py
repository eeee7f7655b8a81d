"""Each of the chaos run's checks can fail: a good record, with one thing spoiled."""

import collections
import random

import pytest

from tests.chaos import faults, invariants
from tests.chaos import record as records


@pytest.fixture
def record():
    """r7 replaces r6 at 100, and is withdrawn at 200."""

    def pod(name, release, created, stopped):
        return records.Pod(name, release, {release}, release, created, started=True, was_ready=True, stopped=stopped)

    def periods():
        return [records.Period("r6", 0, 100), records.Period("r7", 100, 200), records.Period("r6", 200)]

    return records.Record(
        approved={"r6", "r7"},
        withdrawn={"r7": 200},
        wanted=periods(),
        served=periods(),
        pods={
            each.name: each for each in [pod("a", "r6", 0, 101), pod("b", "r7", 100, 201), pod("c", "r6", 200, None)]
        },
        answers=[records.Answer(150, "prod", "b", ("r7",) * 4), records.Answer(199, "prod", None)],
        rollbacks=[records.Rollback("r7", "r6", 200, observed=203, reported=204)],
        cold_starts=[records.Period("", 250, 260)],
        ended=300,
    )


@pytest.fixture
def ledger():
    served = [records.Period("r6", 0, 101), records.Period("r7", 101, 199), records.Period("r6", 202, 300)]
    return records.Ledger(True, served, [records.Period("", 20, 60)])


def broken(record, ledger):
    return [name for name, found in invariants.check(record, ledger).items() if found]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, []),
        ({"release": None, "parts": set(), "files": None}, ["unverified pods started"]),
        ({"release": "r8", "parts": {"r8"}, "files": "r8"}, ["unverified pods started"]),
        ({"release": "r7", "parts": {"r7"}, "files": "r7", "created": 230}, ["unverified pods started"]),
        ({"parts": {"r6", "r7"}}, ["mixed packages"]),
        ({"files": "r7"}, ["mixed packages"]),
        ({"files": "r7", "started": False}, []),
        ({"stopped": 240}, ["healthy pods stopped"]),
        ({"restarts": [240]}, ["healthy pods stopped"]),
        ({"restarts": [255]}, []),
        ({"stopped": 255}, ["healthy pods stopped"]),
    ],
)
def test_a_pod_breaks_the_invariant_that_it_should(record, ledger, fields, expected):
    vars(record.pods["c"]).update(fields)
    assert broken(record, ledger) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (records.Answer(210, "prod", "c", ("r6", "r6", "r6", "r7")), "mixed packages"),
        (records.Answer(210, None, "c", ("r6", "r6", "r6")), "mixed packages"),
        (records.Answer(210, "prod", "b", ("r7",) * 4), "rollbacks unfinished"),
    ],
)
def test_an_answer_breaks_the_invariant_that_it_should(record, ledger, answer, expected):
    record.answers.append(answer)
    assert broken(record, ledger) == [expected]


@pytest.mark.parametrize("field", ["observed", "reported"])
def test_a_rollback_must_be_both_observed_and_reported(record, ledger, field):
    setattr(record.rollbacks[0], field, None)
    assert broken(record, ledger) == ["rollbacks unfinished"]


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda good: good._replace(verified=False), "does not verify"),
        (lambda good: good._replace(served=good.served[:2]), "lacks"),
        (lambda good: good._replace(served=good.served[::2]), "answered, and is not in the ledger"),
        (lambda good: good._replace(served=[*good.served, records.Period("r7", 199, 220)]), "only the ledger has"),
        (lambda good: good._replace(gaps=[records.Period("", 0, 300)]), "nothing to compare"),
    ],
)
def test_a_wrong_ledger_is_noticed(record, ledger, spoil, complaint):
    assert complaint in " ".join(invariants.check(record, spoil(ledger))["ledger disagreements"])


def test_the_ledger_may_miss_what_served_within_a_gap(record, ledger):
    record.served.append(records.Period("r7", 30, 50))
    assert broken(record, ledger) == []
    assert broken(record, ledger._replace(gaps=[])) == ["ledger disagreements"]


def test_a_seed_fixes_the_faults_and_a_hundred_hold_every_kind():
    plan = faults.schedule(100, random.Random(1))
    assert plan == faults.schedule(100, random.Random(1)) != faults.schedule(100, random.Random(2))
    kinds = collections.Counter(kind for kind, _ in plan)
    assert (kinds.total(), len(kinds)) == (100, 8)
