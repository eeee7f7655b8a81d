"""Ways to spoil one thing in a good release, each with the exact reason codes that it must get."""

import base64
import json

from modelseal.core import claims, records
from modelseal.core.codes import Code
from modelseal.core.signing import envelopes, statements
from tests import builder
from tests.builder import DAY, NOW, Node, sha

SPOILERS = {}


def spoils(*codes):
    """The function edits a good Draft, and may return further manifests."""

    def register(function):
        SPOILERS[function.__name__] = (function, set(codes))
        return function

    return register


def edit_record(draft, node, old, new):
    """Change a record's text, and let everything above it hash and sign the result."""
    assert old in draft.text(node)
    draft.written[node] = draft.text(node).replace(old, new, 1)


def edit_payload(draft, name, signer, old, new):
    payload = envelopes.parse(draft.claims[name]).payload
    assert old in payload
    draft.claims[name] = envelopes.seal(payload.replace(old, new, 1), builder.key(signer))


def reapprove(draft, **fields):
    body = claims.Claim(draft.claims["approval:ana"]).body
    draft.claims["approval:ana"] = builder.sign("ana", draft.digest, builder.changed(body, **fields))


def twin(draft):
    """The unspoiled release, whose claims a spoiled one can carry."""
    return builder.Draft("r7", rollback=draft.rollback)


def swap_under_approval(draft, node):
    """Everything but the builder's claim is signed anew for the swapped record."""
    draft.nodes[node].fields["content"] = sha("something else")
    draft.claims["build:head-r7"] = twin(draft).claims["build:head-r7"]


# Identity


@spoils(Code.BUNDLE_DIGEST_MISMATCH)
def an_edited_bundle_record(draft):
    release = draft.release()
    release["spec"]["records"][0] = release["spec"]["records"][0].replace("THREADS", "THREADZ")
    return [release]


@spoils(Code.SIGNATURE_INVALID, Code.APPROVAL_MISSING)
def a_flipped_signature_byte(draft):
    bundle = json.loads(draft.claims["approval:ana"])
    entry = bundle["dsseEnvelope"]["signatures"][0]
    signature = bytearray(base64.b64decode(entry["sig"]))
    signature[20] ^= 1
    entry["sig"] = base64.b64encode(signature).decode()
    draft.claims["approval:ana"] = json.dumps(bundle)


@spoils(Code.SIGNER_UNTRUSTED, Code.BUILD_MISSING)
def a_build_by_an_untrusted_builder(draft):
    draft.builder = "stranger"


@spoils(Code.PREDICATE_UNKNOWN, Code.APPROVAL_MISSING)
def a_claim_of_the_wrong_predicate_type(draft):
    edit_payload(draft, "approval:ana", "ana", b"claims/approval/v1", b"claims/opinion/v1")


@spoils(Code.UNKNOWN_FIELD, Code.APPROVAL_MISSING)
def a_misspelt_field_in_a_claim(draft):
    edit_payload(draft, "approval:ana", "ana", b'"notAfter"', b'"notAftre"')


@spoils(Code.UNKNOWN_FIELD)
def an_unknown_field_in_a_record(draft):
    edit_record(draft, "tokenizer", '"kind"', '"colour":"red","kind"')


@spoils(Code.DUPLICATE_KEY, Code.APPROVAL_MISSING)
def a_duplicate_key_in_a_claim(draft):
    edit_payload(draft, "approval:ana", "ana", b'"use":', b'"use":"ads","use":')


@spoils(Code.DUPLICATE_KEY)
def a_duplicate_key_in_a_record(draft):
    edit_record(draft, "tokenizer", '"name":', '"name":"other","name":')


@spoils(Code.RECORD_MALFORMED)
def a_record_that_is_not_json(draft):
    edit_record(draft, "tokenizer", "{", "[")


@spoils(Code.RECORD_MALFORMED)
def a_component_that_carries_a_bundle(draft):
    edit_record(draft, "tokenizer", "{", '{"bundle":{"model":"m","serving":{}},')


@spoils(Code.CLAIM_MALFORMED)
def a_claim_that_is_not_an_envelope(draft):
    draft.extra_claims.append("{}")


@spoils(Code.CLAIM_MALFORMED, Code.EVALUATION_MISSING)
def a_bare_nan_in_the_signed_json(draft):
    edit_payload(draft, "evaluation", "evaluator", b"0.91", b"NaN")


@spoils(Code.CLAIM_MALFORMED, Code.APPROVAL_MISSING)
def a_date_at_the_edge_of_the_calendar(draft):
    edit_payload(draft, "approval:ana", "ana", b'"issuedAt":"' + str((NOW - DAY).year).encode(), b'"issuedAt":"0001')


@spoils(Code.IMAGE_NOT_PINNED, Code.COMPONENT_MISMATCH)
def an_image_by_tag(draft):
    draft.image = "registry.example/triage:r7"


@spoils(Code.COMPONENT_MISMATCH)
def a_file_that_its_record_does_not_describe(draft):
    draft.files["tokenizer.json"] = ("tokenizer", "another normaliser")


@spoils(Code.COMPONENT_MISMATCH)
def a_further_file_in_a_role(draft):
    draft.files["chat_template.jinja"] = ("tokenizer", "{{ prompt }}")


@spoils(Code.COMPONENT_MISMATCH)
def a_file_that_hides_behind_a_namesake(draft):
    draft.files["calibration.json"] = ("calibration", "never described")


@spoils(Code.CONFIG_MISMATCH)
def edited_config_in_the_release(draft):
    release = draft.release()
    release["spec"]["config"][0]["data"]["calibration.json"] = "warmer"
    return [release]


@spoils(Code.NAME_REUSED)
def a_name_that_stood_for_another_bundle(draft):
    return [builder.resource("Retention", "names", {"names": {"prod/r7": sha("an older r7")}}, "modelseal")]


# Closure


@spoils(Code.RECORD_MISSING)
def a_transitive_edge_cut_from_a_stored_record(draft):
    release = draft.release()
    cut = json.loads(draft.text("prepare"))
    del cut["edges"][0]
    texts = release["spec"]["records"]
    texts[texts.index(draft.text("prepare"))] = json.dumps(cut)
    del release["spec"]["claims"][list(draft.claims).index("use:shared")]
    return [release]


@spoils(Code.BUILD_MISMATCH)
def a_transitive_edge_removed_and_hashed_anew(draft):
    draft.nodes["prepare"].edges.remove(("derived-from", "source"))
    draft.claims["build:prepared-r7"] = twin(draft).claims["build:prepared-r7"]


@spoils(Code.EDGE_UNTYPED)
def an_untyped_edge(draft):
    draft.nodes["tokenizer"].edges.append(("", "code"))


@spoils(Code.EDGE_MISPLACED)
def a_misplaced_edge(draft):
    draft.nodes["tokenizer"].edges.append(("trained-on", "code"))


@spoils(Code.REQUIREMENT_UNMET)
def a_required_kind_only_under_the_rollback(draft):
    draft.nodes["train"].edges.remove(("used-recipe", "recipe"))


@spoils(Code.REQUIREMENT_UNMET)
def a_required_kind_under_another_component(draft):
    draft.nodes["train"].edges.remove(("used-recipe", "recipe"))
    draft.nodes["tokenizer"].edges.append(("derived-from", "recipe"))


@spoils(Code.REQUIREMENT_UNMET)
def training_data_by_the_wrong_relation(draft):
    draft.nodes["train"].edges[0] = ("derived-from", "prepared")


@spoils(Code.ROLE_MISMATCH, Code.COMPONENT_MISMATCH)
def swapped_component_roles(draft):
    draft.components |= {"weights": "tokenizer", "tokenizer": "weights"}


@spoils(Code.ROLE_MISMATCH)
def a_served_file_with_no_record(draft):
    draft.files["prompt.txt"] = ("prompt", "be nice")


@spoils(Code.BUILD_MISMATCH)
def swapped_training_data(draft):
    swap_under_approval(draft, "prepared")


@spoils(Code.BUILD_MISMATCH)
def swapped_code(draft):
    swap_under_approval(draft, "code")


@spoils(Code.BUILD_MISMATCH)
def a_swapped_recipe(draft):
    swap_under_approval(draft, "recipe")


@spoils(Code.APPROVAL_OF_OTHER_BUNDLE, Code.EVALUATION_OF_OTHER_BUNDLE)
def a_swapped_recipe_that_the_builder_attests(draft):
    draft.nodes["recipe"].fields["content"] = sha("something else")
    draft.claims.update({name: twin(draft).claims[name] for name in ("evaluation", "approval:ana")})


@spoils(Code.BUILD_MISSING)
def no_build_claim(draft):
    del draft.claims["build:prepared-r7"]


@spoils(Code.BUILD_MISSING)
def a_superseded_build_claim(draft):
    return [builder.judgement("trainer", draft.claim_digest("build:head-r7"), claims.Supersession(NOW, "wrong"))]


@spoils(Code.CONFIG_MISSING)
def a_release_without_its_config(draft):
    return [draft.release() | {"spec": draft.release()["spec"] | {"config": []}}]


@spoils(Code.RECORD_MISSING)
def a_held_out_set_with_no_record(draft):
    draft.evaluation["held_out"] = sha("nowhere")


# Authority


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


# Time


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


# Evidence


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


# Recovery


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


def unknown_claim(signer, subject):
    payload = statements.write([("subject", subject)], "https://example.com/scan/v1", {"clean": True})
    return envelopes.seal(payload, builder.key(signer))
