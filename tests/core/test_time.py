"""When a release's permissions, approvals and evaluations hold, and when the first of them ends."""

from datetime import timedelta

import pytest

from modelseal.core import claims, clock, findings
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, USE, judgement, sha
from tests.core.spoilers import tools


def expiries(draft, *extra, at=NOW):
    ruling = builder.standing(draft, *extra, at=at).ruling.verdict
    return ruling.next_expiry, ruling.permission_ends


def approve(draft, name, **fields):
    body = builder.changed(claims.Claim(draft.claims["approval:ana"]).body, **fields)
    draft.extra_claims.append(builder.sign(name, draft.digest, body))


def test_a_clock_may_run_one_minute_ahead():
    draft = builder.Draft()
    draft.evaluation["issued_at"] = draft.approval["issued_at"] = NOW + timedelta(minutes=1)
    assert builder.codes(draft) == set()


def test_nothing_expires_that_has_no_end():
    draft = builder.Draft()
    draft.approval["not_after"] = None
    assert expiries(draft) == (None, None)


def test_what_has_already_ended_is_not_the_next_expiry():
    draft = builder.Draft()
    draft.policy.contract["evaluations"][0]["maxAgeDays"] = 1
    draft.permissions["source"]["not_after"] = NOW
    assert expiries(draft) == (NOW + 90 * DAY, None)


def test_the_held_out_sets_permission_blocks_promotions_and_ends_nothing():
    draft = builder.Draft()
    draft.permissions["held-out"]["not_after"] = NOW + DAY
    assert expiries(draft) == (NOW + DAY, None)
    found = builder.standing(draft, at=NOW + DAY)
    assert ([finding.code for finding in found.findings], found.ended) == ([Code.PERMISSION_EXPIRED], False)
    assert builder.codes(draft, draft.retention(), at=NOW + DAY) == set()


def test_each_evaluation_ages_by_its_own_rubric():
    thresholds = [{"metric": "f1", "min": 0.8}]
    rubrics = [{"thresholds": thresholds}, {"kind": "security", "thresholds": thresholds, "maxAgeDays": 5}]
    draft = builder.Draft(policy=builder.Policy(evaluations=rubrics))
    assert expiries(draft) == (NOW + 4 * DAY, None)
    (finding,) = builder.standing(draft, at=NOW + 4 * DAY).findings
    assert (finding.code, finding.subject) == (Code.EVALUATION_EXPIRED, draft.claim_digest("evaluation:security"))


def test_a_quorum_lasts_as_long_as_its_longest_lived_approvals():
    draft = builder.Draft()
    draft.approval["not_after"] = NOW + DAY
    approve(draft, "ben", not_after=NOW + 2 * DAY)
    assert expiries(draft)[0] == NOW + 2 * DAY
    assert builder.codes(draft, at=NOW + DAY) == set()
    approve(draft, "ana", not_after=NOW + 3 * DAY, issued_at=NOW)
    assert expiries(draft)[0] == NOW + 3 * DAY


@pytest.mark.parametrize("issued", [NOW, NOW - 2 * DAY])
def test_only_the_lapsed_approval_of_a_quorum_is_reported(issued):
    draft = builder.Draft(policy=builder.Policy(quorum=2))
    approve(draft, "ben", issued_at=issued, not_after=NOW)
    (finding,) = builder.standing(draft).findings
    assert (finding.code, finding.subject) == (Code.APPROVAL_EXPIRED, claims.Claim(draft.extra_claims[0]).digest)


def test_a_superseded_permission_does_not_count_for_a_candidate_whatever_replaces_it():
    draft = builder.Draft()
    replaced = claims.Supersession(NOW, "new", sha("yet to come"))
    assert builder.codes(draft, judgement("data-office", draft.claim_digest("use:source"), replaced)) == {
        Code.SUPERSEDED
    }


def test_a_permission_that_is_superseded_by_nothing_ends_a_promoted_release():
    draft = builder.Draft()
    gone = judgement("data-office", draft.claim_digest("use:source"), claims.Supersession(NOW, "a mistake"))
    assert builder.standing(draft, draft.retention(), gone).ended


def test_a_gap_before_the_next_permission_ends_a_promoted_release():
    draft = builder.Draft()
    draft.extra_claims.append(tools.permit(draft.content("source"), not_before=NOW + DAY))
    gone = judgement("data-office", draft.claim_digest("use:source"), claims.Supersession(NOW, "from tomorrow"))
    found = builder.standing(draft, draft.retention(), gone)
    assert ([finding.code for finding in found.findings], found.ended) == ([Code.PERMISSION_NOT_YET_VALID], True)


def test_renewals_chain_whatever_order_they_come_in():
    draft = builder.Draft()
    draft.permissions["source"]["not_after"] = NOW + DAY
    for day in range(1, 9):
        interval = {"not_before": NOW + day * DAY, "not_after": NOW + (day + 1) * DAY}
        draft.extra_claims.append(tools.permit(draft.content("source"), **interval))
    assert expiries(draft) == (NOW + 9 * DAY, NOW + 9 * DAY)


@pytest.mark.parametrize("fields", [{"not_before": NOW + DAY}, {"not_after": NOW}, {"uses": ("ads",)}])
def test_a_denial_holds_only_in_its_interval_and_for_its_uses(fields):
    draft = builder.Draft()
    denial = claims.DataUse(NOW, "denied", **({"uses": (USE,)} | fields))
    assert builder.codes(draft, judgement("data-office", draft.content("source"), denial)) == set()


def test_a_verdict_is_reused_only_between_the_instants_that_it_looked_at():
    time = clock.Clock(NOW)
    assert [time.reached(NOW + days * DAY) for days in (-1, -2, 1, 2)] == [True, True, False, False]
    assert (time.since, time.until) == (NOW - DAY, NOW + DAY)
    draft = builder.Draft()
    draft.approval["not_before"] = NOW
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    assert judge.recall("prod", draft.digest, NOW) is None
    memo = judge.memo("prod", draft.digest, NOW)
    assert judge.memo("prod", draft.digest, NOW) is judge.recall("prod", draft.digest, NOW + DAY) is memo
    assert judge.recall("prod", draft.digest, NOW - DAY) is judge.recall("prod", draft.digest, NOW + 90 * DAY) is None


def test_an_early_approval_says_when_it_starts():
    draft = builder.Draft()
    draft.approval["not_before"] = NOW + DAY
    (finding,) = builder.standing(draft).findings
    assert finding.message == f"ana's approval starts {findings.when(NOW + DAY)}"
