"""Ways to fail Evidence."""

from modelseal.core import claims, records
from modelseal.core.codes import Code
from tests.builder import Node, sha
from tests.core.spoilers.tools import permit, spoils


@spoils(Code.METRIC_FAILS_RUBRIC)
def an_f1_of_a_tenth_labelled_as_passing(draft):
    draft.evaluation |= {"metrics": {"f1": 0.10}, "result": "pass"}


@spoils(Code.METRIC_FAILS_RUBRIC)
def good_metrics_labelled_as_failing(draft):
    draft.evaluation["result"] = "fail"


@spoils(Code.METRIC_FAILS_RUBRIC)
def a_metric_above_its_ceiling(draft):
    draft.policy.contract["evaluations"][0]["thresholds"][0]["max"] = 0.95
    draft.evaluation["metrics"] = {"f1": 0.99}


@spoils(Code.METRIC_NOT_A_NUMBER)
def nan(draft):
    draft.evaluation["metrics"] = {"f1": "NaN"}


@spoils(Code.METRIC_NOT_A_NUMBER)
def a_null_metric(draft):
    draft.evaluation["metrics"] = {"f1": None}


@spoils(Code.METRIC_MISSING)
def a_missing_metric(draft):
    draft.evaluation["metrics"] = {"accuracy": 0.99}


@spoils(Code.TOO_FEW_CASES)
def too_few_cases(draft):
    draft.policy.contract["evaluations"][0]["minCases"] = 200
    draft.evaluation["cases"] = 199


@spoils(Code.RUBRIC_MISMATCH)
def another_rubric(draft):
    draft.evaluation["rubric"] = records.digest(records.write(records.new("rubric", "lenient")))


@spoils(Code.EVALUATION_FOR_OTHER_USE)
def evidence_for_another_use(draft):
    draft.evaluation["use"] = "ads"


@spoils(Code.EVALUATION_MISSING)
def no_evaluation(draft):
    del draft.claims["evaluation"]


@spoils(Code.EVALUATION_MISSING)
def an_evaluation_of_another_kind(draft):
    draft.evaluation["kind"] = "security"


@spoils(Code.HELD_OUT_IN_TRAINING)
def a_held_out_set_that_is_a_training_ancestor(draft):
    draft.evaluation["held_out"] = draft.record("source")


@spoils(Code.HELD_OUT_IN_TRAINING)
def training_data_described_anew_as_held_out(draft):
    draft.nodes["held-out"].fields["content"] = draft.content("source")


@spoils(Code.HELD_OUT_IN_TRAINING)
def a_held_out_set_cut_from_the_training_set(draft):
    draft.nodes["held-out"].edges.append(("derived-from", "prepared"))


@spoils(Code.HELD_OUT_NOT_ALLOWED)
def a_held_out_set_that_the_contract_does_not_list(draft):
    draft.policy.contract["evaluations"][0]["heldOut"] = [draft.content("held-out")]
    draft.nodes["held-out"].fields["content"] = sha("easier cases")


@spoils(Code.HELD_OUT_NOT_ALLOWED)
def a_held_out_set_that_is_not_data(draft):
    draft.nodes["held-out"] = Node("code", "held-out")


@spoils(Code.SCOPE_NOT_EVALUATED)
def a_scope_wider_than_what_was_evaluated(draft):
    draft.evaluation["cohorts"] = {"english": claims.Cohort(100, {"f1": 0.9})}
    draft.approval["scope"] = ("english", "german")


@spoils(Code.SCOPE_NOT_EVALUATED)
def a_scope_that_takes_in_an_exclusion(draft):
    draft.evaluation |= {"cohorts": {"scans": claims.Cohort(3, {"f1": 0.9})}, "exclusions": ("scans",)}
    draft.approval["scope"] = ("scans",)


@spoils(Code.SCOPE_NOT_EVALUATED)
def no_scope_over_an_evaluation_with_exclusions(draft):
    draft.evaluation["exclusions"] = ("scans",)


@spoils(Code.HELD_OUT_NOT_ALLOWED)
def a_held_out_set_with_no_content(draft):
    draft.nodes["held-out"].fields["content"] = None
    del draft.permissions["held-out"]
    draft.extra_claims.append(permit(draft.record("held-out")))


@spoils(Code.HELD_OUT_IN_TRAINING)
def a_held_out_set_cut_from_training_data_that_has_no_content(draft):
    draft.nodes["stream"] = Node("dataset", "stream", content=None, licence="CC-BY-4.0")
    draft.nodes["train"].edges.append(("trained-on", "stream"))
    draft.nodes["held-out"].edges.append(("derived-from", "stream"))
    draft.extra_claims.append(permit(draft.record("stream")))
