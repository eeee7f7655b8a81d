"""Ways to fail Recovery."""

from modelseal.core.codes import Code
from tests.builder import NOW, sha
from tests.core.spoilers.tools import spoils


@spoils(Code.ROLLBACK_MISSING)
def a_rollback_that_is_missing(draft):
    draft.approval["rollback"] = sha("r5")


@spoils(Code.ROLLBACK_IS_SELF)
def a_rollback_that_is_the_release_itself(draft):
    draft.approval["rollback"] = draft.digest


@spoils(Code.ROLLBACK_FAILS)
def a_rollback_that_fails_a_gate(draft):
    draft.rollback.permissions["source"]["not_after"] = NOW


@spoils(Code.ROLLBACK_NOT_NAMED)
def an_approval_with_no_plan(draft):
    draft.approval["rollback"] = None


@spoils(Code.STOP_PLAN_NOT_ALLOWED)
def a_stop_plan_where_a_promoted_release_could_serve(draft):
    draft.approval |= {"rollback": None, "stop_plan": True}
    return [draft.rollback.retention()]
