"""What the operator decides on the way out of a bundle, and what it takes for "rolled back"."""

import itertools

import pytest

from modelseal.core import reasons
from modelseal_operator import eviction, observation, pods, probes, rollbacks

Move = rollbacks.Move
Pod = pods.Pod
Reason = reasons.Reason

MOVES = {
    "an ended release is replaced": ({"ended": True}, Move.REWRITE),
    "even at zero replicas": ({"ended": True, "pods": False}, Move.REWRITE),
    "with no way back it stops": ({"ended": True, "blocked": True}, Move.STOP),
    "a stop is seen through": ({"ended": True, "blocked": True, "pods": False, "begun": True}, Move.STOP),
    "and then left alone": ({"ended": True, "blocked": True, "pods": False}, Move.NOTHING),
    "a good successor is left to roll": ({"ended": True, "named": False, "replaceable": True}, Move.FOLLOW),
    "a refused successor gives way": ({"ended": True, "named": False}, Move.REWRITE),
    "a request is carried out": ({"requested": True}, Move.REWRITE),
    "a request with no way back is refused": ({"requested": True, "blocked": True}, Move.REFUSE),
    "a request about another bundle is refused": ({"requested": True, "named": False}, Move.REFUSE),
    "a request is followed once written": ({"requested": True, "named": False, "begun": True}, Move.FOLLOW),
    "a release reinstated in time stays": ({"begun": True}, Move.GIVE_UP),
    "one reinstated too late does not come back": ({"begun": True, "named": False}, Move.FOLLOW),
}


@pytest.mark.parametrize(("facts", "move"), MOVES.values(), ids=MOVES)
def test_the_next_move(facts, move):
    assert rollbacks.decide(rollbacks.Situation(**facts)) is move


def test_only_an_ending_stops_a_workload_and_only_that_or_a_request_rewrites_it():
    for facts in itertools.product([False, True], repeat=len(rollbacks.Situation._fields)):
        now = rollbacks.Situation(*facts)
        move = rollbacks.decide(now)
        assert move is not Move.STOP or (now.ended and now.blocked)
        assert move is not Move.REWRITE or ((now.ended or now.requested) and not now.blocked)


A, B, SICK = Pod("a"), Pod("b"), Pod("sick", ready=False)
LEAVING, ALMOST_GONE = Pod("leaving", grace=300), Pod("almost-gone", grace=1)
NEW, STARTING, STUCK = Pod("new"), Pod("starting", ready=False), Pod("stuck", ready=False, unschedulable="no GPU")

EVICTIONS = {
    "a rollout is left to its controller": ({"old": [A, B], "new": [STARTING]}, None),
    "a stop takes all at once": ({"old": [A, B, LEAVING], "stop": True}, (Reason.STOPPING, "a b")),
    "the deadline cuts long grace short": (
        {"old": [A, LEAVING, ALMOST_GONE], "overdue": True},
        (Reason.DEADLINE_PASSED, "a leaving"),
    ),
    "a request has no deadline": ({"old": [A], "overdue": True, "ended": False}, None),
    "room is made by one pod": ({"old": [B, A], "new": [STUCK]}, (Reason.MADE_ROOM, "a")),
    "an unready one first": ({"old": [A, SICK], "new": [STUCK]}, (Reason.MADE_ROOM, "sick")),
    "not while one is leaving": ({"old": [A, LEAVING], "new": [STUCK]}, None),
    "nor while one is starting": ({"old": [A], "new": [STUCK, STARTING]}, None),
    "nor for a request": ({"old": [A], "new": [STUCK], "ended": False}, None),
    "an unready pod would block a StatefulSet": (
        {"old": [A, SICK], "replaces_unready": False},
        (Reason.POD_REPLACED, "sick"),
    ),
    "a passive controller is rolled by hand": (
        {"old": [A], "new": [NEW], "wanted": 2, "replaces_ready": False},
        (Reason.POD_REPLACED, "a"),
    ),
    "once the last replacement exists": ({"old": [A], "wanted": 2, "replaces_ready": False}, None),
    "and is good": ({"old": [A], "new": [STARTING], "wanted": 2, "replaces_ready": False}, None),
}


@pytest.mark.parametrize(("facts", "expected"), EVICTIONS.values(), ids=EVICTIONS)
def test_which_pods_are_deleted(facts, expected):
    planned = eviction.plan(eviction.Situation(**facts))
    assert (planned and (planned.reason, " ".join(pod.name for pod in planned.pods))) == expected


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (STARTING, "pod starting is not ready"),
        (STUCK, "no GPU"),
        (LEAVING, "1 of 2"),
        (Pod("x", bound=False), "does not bind"),
        (Pod("x", ready=False, checked=False, pin_failure="head.json differs"), "head.json"),
        (Pod("x", probed=probes.Outcome(False, "answers otherwise")), "answers otherwise"),
    ],
)
def test_a_pod_that_is_not_observed_holds_back_the_report(other, words):
    assert observation.shortfall([A, B], 2) is None
    assert words in observation.shortfall([A, other], 2)


def test_a_ready_pod_that_does_not_bind_holds_it_back_even_as_a_spare():
    assert "does not bind" in observation.shortfall([A, Pod("x", bound=False)], 1)


@pytest.mark.parametrize(
    ("endpoint", "stray"),
    [
        ({"targetRef": {"uid": "new", "name": "new"}}, None),
        ({"targetRef": {"uid": "old", "name": "old"}, "conditions": {"ready": False}}, None),
        ({"targetRef": {"uid": "old", "name": "old"}}, "old is still a ready endpoint"),
        ({}, "10.0.0.1 is still a ready endpoint"),
    ],
)
def test_every_ready_endpoint_must_be_a_restored_pod(endpoint, stray):
    slices = [{"endpoints": None}, {"endpoints": [{"addresses": ["10.0.0.1"], **endpoint}]}]
    assert observation.stray(slices, {"new"}) == stray
