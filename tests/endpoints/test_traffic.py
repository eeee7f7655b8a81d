"""Which release an endpoint's Service selects, and which have pods."""

import itertools

import pytest

from modelseal_operator import traffic

Plan = traffic.Plan
UP = traffic.Fleet(good=2, sound=2, retained=True)
HALF = UP._replace(good=1, sound=1)
UNPROBED = UP._replace(good=0)
DOWN = UP._replace(good=0, sound=0)
STEADY = traffic.Situation(2, "r7", "r7", "r7", rollbacks={"r7": "r6", "r8": "r7"})
ENDED = STEADY._replace(goal=None, ended=True)
HELD = STEADY._replace(goal=None, held=True)


def given(base, fleets, **changes):
    return base._replace(fleets=fleets, **changes)


NEW = STEADY._replace(serving=None, selected=None)
PROMOTING = STEADY._replace(goal="r8")
CASES = {
    "a new endpoint selects nothing": (NEW, Plan(None, starting="r7")),
    "with nothing serving, one pod will do": (given(NEW, {"r7": HALF}), Plan("r7")),
    "a candidate waits for all its pods": (given(PROMOTING, {"r7": UP, "r8": HALF}), Plan("r7", starting="r8")),
    "a candidate waits for its probes": (given(PROMOTING, {"r7": UP, "r8": UNPROBED}), Plan("r7", starting="r8")),
    "a candidate waits to be retained": (
        given(PROMOTING, {"r7": UP, "r8": UP._replace(retained=False)}),
        Plan("r7", starting="r8"),
    ),
    "an observed candidate serves": (given(PROMOTING, {"r7": UP, "r8": UP}), Plan("r8")),
    "the old pods become the standby": (given(PROMOTING, {"r7": UP, "r8": UP}, hot=True), Plan("r8", standby="r7")),
    "a refused candidate changes nothing": (given(STEADY, {"r7": UP}, goal=None), Plan("r7")),
    "an edited selector is put back": (given(STEADY, {"r7": UP, "r6": UP}, selected="r6"), Plan("r7")),
    "a standby starts after the serving pods": (given(STEADY, {"r7": HALF}, hot=True), Plan("r7")),
    "a standby stays while they recover": (given(STEADY, {"r7": HALF, "r6": UP}, hot=True), Plan("r7", standby="r6")),
    "a hot rollback cuts over at once": (given(ENDED, {"r7": UP, "r6": UP}, hot=True), Plan("r6")),
    "half a standby beats a withdrawn release": (given(ENDED, {"r7": UP, "r6": HALF}, hot=True), Plan("r6")),
    "a drifted standby takes no traffic": (given(ENDED, {"r7": UP, "r6": DOWN}, hot=True), Plan("r7", starting="r6")),
    "a cold rollback waits for as many pods": (given(ENDED, {"r7": UP, "r6": HALF}), Plan("r7", starting="r6")),
    "pods that made room are not waited for": (given(ENDED, {"r7": HALF, "r6": HALF}), Plan("r6")),
    "the deadline waits for nothing": (given(ENDED, {"r7": UP}, overdue=True), Plan("r6")),
    "a crash after the cut-over does not undo it": (
        given(ENDED, {"r7": UP, "r6": UNPROBED}, selected="r6"),
        Plan("r6"),
    ),
    "a rollback goes before a candidate": (given(ENDED, {"r7": UP, "r8": DOWN}, goal="r8"), Plan("r7", starting="r6")),
    "a ready candidate spares the rollback": (given(ENDED, {"r7": UP, "r8": UP}, goal="r8"), Plan("r8")),
    "with no rollback, serving stops": (given(ENDED, {"r7": UP}, rollbacks={}), Plan("r7", stopped=True)),
    "a stopped endpoint starts a new release": (
        given(ENDED, {}, rollbacks={}, goal="r8"),
        Plan("r7", stopped=True, starting="r8"),
    ),
    "a request waits for the whole standby": (given(HELD, {"r7": UP, "r6": HALF}, hot=True), Plan("r7", starting="r6")),
    "a request with no rollback stops nothing": (given(HELD, {"r7": UP}, rollbacks={}), Plan("r7")),
    "with no replicas, nothing is waited for": (given(PROMOTING, {}, replicas=0), Plan("r8")),
}


@pytest.mark.parametrize(("now", "expected"), CASES.values(), ids=CASES)
def test_the_plan(now, expected):
    assert traffic.plan(now) == expected


def test_an_ended_release_is_never_selected_past_its_deadline_and_no_other_is_ever_stopped():
    fleets = (UP, HALF, UNPROBED, DOWN)
    for old, prior, candidate, goal, hot, ways in itertools.product(
        fleets, fleets, fleets, (None, "r8"), (True, False), (STEADY.rollbacks, {})
    ):
        now = given(STEADY, {"r6": prior, "r7": old, "r8": candidate}, goal=goal, hot=hot, rollbacks=ways)
        assert traffic.plan(now._replace(ended=True, overdue=True)).selected != "r7"
        assert traffic.plan(now).selected in {"r7", goal} - {None}
