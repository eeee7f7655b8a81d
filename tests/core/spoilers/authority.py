"""Ways to fail Authority."""

from modelseal.core import claims
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, sha
from tests.core.spoilers.tools import permit, reapprove, spoils, twin


@spoils(Code.SIGNER_LACKS_ROLE, Code.APPROVAL_MISSING)
def a_valid_signer_without_the_role(draft):
    draft.approvers = ["data-office"]


@spoils(Code.SIGNER_LACKS_ROLE, Code.APPROVAL_MISSING)
def a_role_that_has_not_started(draft):
    draft.policy.identity("ben")["grants"][0]["notBefore"] = (NOW + DAY).isoformat()
    draft.approvers = ["ben"]


@spoils(Code.QUORUM_NOT_MET)
def one_signer_counted_twice(draft):
    draft.policy.contract["quorum"] = 2
    draft.rollback.approvers = ["ana", "ben"]
    draft.policy.identity("ana")["keys"].append(builder.key("ana-2").public.pem)
    draft.approvers = ["ana", "ana-2"]


@spoils(Code.QUORUM_NOT_MET)
def approvers_who_disagree_on_conditions(draft):
    draft.policy.contract["quorum"] = 2
    draft.rollback.approvers = ["ana", "ben"]
    draft.approvers = ["ana", "ben"]
    reapprove(draft, conditions=("weekdays only",))


@spoils(Code.DUTIES_NOT_SEPARATED)
def one_identity_that_trains_and_approves(draft):
    draft.policy.identity("trainer")["grants"].append({"role": "release-approver"})
    draft.approvers = ["trainer"]


@spoils(Code.DUTIES_NOT_SEPARATED)
def one_identity_that_evaluates_and_approves(draft):
    draft.policy.identity("evaluator")["grants"].append({"role": "release-approver"})
    draft.approvers = ["evaluator"]


@spoils(Code.DUTIES_NOT_SEPARATED)
def one_identity_that_trains_and_evaluates(draft):
    draft.policy.identity("trainer")["grants"].append({"role": "evaluator"})
    draft.evaluator = "trainer"


@spoils(Code.APPROVAL_MISSING)
def no_approval(draft):
    draft.approvers = []


@spoils(Code.APPROVAL_FOR_OTHER_USE)
def an_approval_for_another_use(draft):
    draft.approval["use"] = "ads"


@spoils(Code.APPROVAL_OF_OTHER_CONTRACT)
def an_approval_of_another_revision(draft):
    draft.approval["revision"] = 2


@spoils(Code.APPROVAL_OF_OTHER_CONTRACT)
def an_approval_under_another_contract(draft):
    draft.approval["contract"] = "sandbox"


@spoils(Code.APPROVAL_OF_OTHER_EVIDENCE)
def a_swapped_held_out_set(draft):
    draft.nodes["held-out"].fields["content"] = sha("easier cases")
    draft.claims["approval:ana"] = twin(draft).claims["approval:ana"]


@spoils(Code.PERMISSION_MISSING)
def a_source_with_no_decision(draft):
    del draft.permissions["source"]


@spoils(Code.PERMISSION_MISSING)
def a_held_out_set_with_no_decision(draft):
    del draft.permissions["held-out"]


@spoils(Code.PERMISSION_MISSING)
def a_source_that_only_says_it_derives_from_a_permitted_one(draft):
    draft.nodes["source"].edges.append(("derived-from", "shared"))
    del draft.permissions["source"]


@spoils(Code.PERMISSION_FOR_OTHER_USE)
def a_permission_for_another_use(draft):
    draft.permissions["source"]["uses"] = ("research",)


@spoils(Code.USE_DENIED)
def a_denial_beside_a_permission(draft):
    return [builder.judgement("data-office", draft.content("source"), claims.DataUse(NOW, "denied", (builder.USE,)))]


@spoils(Code.USE_DENIED)
def a_denial_of_prepared_data(draft):
    draft.permissions["prepared"] = {"decision": "denied"}


@spoils(Code.DECISION_REOPENED)
def a_decision_that_cites_another_licence(draft):
    draft.permissions["source"]["licence"] = "MIT"


@spoils(Code.PROVENANCE_UNKNOWN)
def a_source_of_unknown_provenance(draft):
    draft.nodes["source"].fields["provenance"] = "unknown"


@spoils(Code.WITHDRAWN)
def a_withdrawn_source(draft):
    return [builder.withdrawal(draft.content("source"))]


@spoils(Code.CLAIM_WITHDRAWN, Code.BUILD_MISSING)
def a_withdrawn_build_claim(draft):
    return [builder.withdrawal(draft.claim_digest("build:head-r7"))]


@spoils(Code.CLAIM_WITHDRAWN, Code.EVALUATION_MISSING)
def a_withdrawn_evaluation(draft):
    return [builder.withdrawal(draft.claim_digest("evaluation"))]


@spoils(Code.IN_CONFLICT)
def a_conflict_that_names_the_record(draft):
    positions = (claims.Position("MIT", "the README"), claims.Position("GPL-3.0", "the LICENSE file"))
    return [builder.judgement("governance", draft.record("source"), claims.Conflict(NOW, "licence", positions))]


@spoils(Code.USE_DENIED)
def a_denial_that_names_the_record(draft):
    return [builder.judgement("data-office", draft.record("source"), claims.DataUse(NOW, "denied", (builder.USE,)))]


@spoils(Code.DECISION_REOPENED)
def a_corrected_licence_that_names_the_record(draft):
    return [builder.judgement("data-office", draft.record("source"), claims.Declaration(NOW, "MIT"))]


@spoils(Code.PERMISSION_MISSING)
def a_source_whose_transformation_only_pooled_data(draft):
    draft.nodes["prepare"].edges = [("pooled", "source"), ("used-code", "code")]


@spoils(Code.APPROVAL_OF_OTHER_EVIDENCE)
def an_approval_that_names_no_evidence(draft):
    draft.approval["evidence"] = ()


@spoils(Code.APPROVAL_MISSING)
def no_approval_of_an_evaluation_with_exclusions(draft):
    draft.approvers, draft.evaluation["exclusions"] = [], ("scans",)


@spoils(Code.USE_DENIED, Code.ROLLBACK_FAILS)
def a_denial_of_the_base_weights(draft):
    return [builder.judgement("data-office", draft.content("weights"), claims.DataUse(NOW, "denied", (builder.USE,)))]


@spoils(Code.USE_DENIED)
def denied_data_that_is_recorded_as_config(draft):
    draft.nodes["source"].kind = "config"
    del draft.permissions["source"]
    return a_denial_that_names_the_record(draft)


@spoils(Code.DECISION_REOPENED)
def a_decision_on_the_right_licence_that_has_lapsed(draft):
    draft.permissions["source"]["licence"] = "MIT"
    draft.extra_claims.append(permit(draft.content("source"), not_after=NOW))


@spoils(Code.DECISION_REOPENED)
def a_decision_on_the_right_licence_that_is_superseded(draft):
    draft.permissions["source"]["licence"] = "MIT"
    right = permit(draft.content("source"))
    draft.extra_claims.append(right)
    return [builder.judgement("data-office", claims.Claim(right).digest, claims.Supersession(NOW, "a mistake"))]
