"""Ways to fail Time."""

from datetime import timedelta

from modelseal.core.codes import Code
from tests.builder import DAY, NOW
from tests.core.spoilers.tools import spoils


@spoils(Code.PERMISSION_EXPIRED)
def a_permission_that_ends_this_instant(draft):
    draft.permissions["source"]["not_after"] = NOW


@spoils(Code.PERMISSION_NOT_YET_VALID)
def a_permission_that_starts_tomorrow(draft):
    draft.permissions["source"]["not_before"] = NOW + DAY


@spoils(Code.APPROVAL_EXPIRED)
def an_approval_that_ends_this_instant(draft):
    draft.approval["not_after"] = NOW


@spoils(Code.APPROVAL_NOT_YET_VALID)
def an_approval_that_starts_tomorrow(draft):
    draft.approval["not_before"] = NOW + DAY


@spoils(Code.APPROVAL_NOT_YET_VALID)
def an_approval_dated_tomorrow(draft):
    draft.approval["issued_at"] = NOW + DAY


@spoils(Code.EVALUATION_IN_FUTURE)
def an_evaluation_dated_in_the_future(draft):
    draft.evaluation["issued_at"] = NOW + DAY / 288


@spoils(Code.EVALUATION_EXPIRED)
def an_evaluation_past_the_contracts_age(draft):
    draft.policy.contract["evaluations"][0]["maxAgeDays"] = 30
    draft.evaluation["issued_at"] = NOW - 30 * DAY


@spoils(Code.PERMISSION_NOT_YET_VALID)
def a_permission_that_runs_from_tomorrow_until_next_week(draft):
    draft.permissions["source"] |= {"not_before": NOW + DAY, "not_after": NOW + 7 * DAY}


@spoils(Code.APPROVAL_NOT_YET_VALID)
def an_approval_dated_just_past_the_skew(draft):
    draft.approval["issued_at"] = NOW + timedelta(seconds=61)


@spoils(Code.EVALUATION_IN_FUTURE)
def an_evaluation_dated_just_past_the_skew(draft):
    draft.evaluation["issued_at"] = NOW + timedelta(seconds=61)
