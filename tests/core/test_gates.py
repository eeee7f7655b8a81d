"""The six gates: a good release passes, and each way of spoiling it is refused for its own reason."""

import pytest

from modelseal import errors, limits
from modelseal.core import claims, codes, findings
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, Node, sha
from tests.core import spoilers


def test_a_good_release_passes_every_gate():
    ruling = builder.standing(builder.good()).ruling.verdict
    assert (ruling.findings, ruling.notices, ruling.unjudged) == ((), (), ())
    assert ruling.approvers == ("ana",)
    assert ruling.permitted_uses == (builder.USE,)


ENDING = {
    Code.CLAIM_WITHDRAWN,
    Code.IN_CONFLICT,
    Code.METRIC_FAILS_RUBRIC,
    Code.PERMISSION_EXPIRED,
    Code.USE_DENIED,
    Code.WITHDRAWN,
}


@pytest.mark.parametrize("name", spoilers.SPOILERS)
def test_one_spoiled_thing_is_refused_for_its_own_reason_and_only_positive_evidence_ends_a_release(name):
    spoil, expected = spoilers.SPOILERS[name]
    draft = builder.good()
    found = builder.standing(draft, *(spoil(draft) or ()))
    assert {finding.code for finding in found.findings} == expected
    assert found.ended == bool(expected & ENDING)
    assert all(finding.subject and finding.cause for finding in found.findings)


def test_every_failing_gate_is_reported_at_once_with_its_path_and_fix():
    draft = builder.good()
    draft.files["tokenizer.json"] = ("tokenizer", "another normaliser")
    draft.nodes["tokenizer"].edges.append(("", "code"))
    draft.permissions["source"]["not_after"] = NOW - DAY
    draft.evaluation["metrics"] = {"f1": 0.1}
    draft.approval["rollback"] = sha("r5")
    del draft.permissions["shared"]
    found = builder.standing(draft).findings
    assert [finding.gate for finding in found] == list(codes.SIX_GATES)
    text = findings.refusal("Deployment prod/triage", found, "r7")
    assert text.startswith("Deployment prod/triage refused: bundle r7 fails 6 of 6 gates\n")
    assert "(r7 > head-r7 > train-r7 > prepared-r7 > prepare-r7 > source-r7). Renew it, or retrain." in text


def test_evidence_of_another_bundle_says_which_component_differs():
    r7 = builder.good()
    r8 = builder.Draft("r7", rollback=r7.rollback)
    r8.files["tokenizer.json"] = ("tokenizer", "new")
    r8.nodes["tokenizer"] = Node("tokenizer", "new")
    r8.claims["evaluation"] = r7.claims["evaluation"]
    r8.records.append(r7.bundle_text)
    (finding,) = builder.standing(r8).findings
    assert finding.message.endswith("(r7), which differs in tokenizer")


def test_recovery_is_left_unjudged_without_an_approval():
    draft = builder.good()
    draft.approvers = []
    assert builder.standing(draft).ruling.verdict.unjudged == (codes.Gate.RECOVERY,)


def test_a_denial_is_bounded_and_still_shows_every_gate():
    found = [findings.Finding(code, str(n), "x" * 5000) for code in Code for n in range(30)]
    text = findings.refusal("y" * 5000, findings.ordered(found), "bundle")
    assert len(text) <= limits.DENIAL_CHARS
    assert all(f"\n  {gate}" in text for gate in codes.Gate)


def test_users_text_cannot_forge_a_line_of_a_denial():
    draft = builder.good()
    gone = builder.withdrawal(draft.content("source"), reason="x\n  Time       all is well\x1b[2J")
    text = findings.refusal("Pod", builder.standing(draft, gone).findings)
    assert text.count("\n") == 1
    assert "\x1b" not in text


def test_an_expiry_holds_until_the_instant_before():
    draft = builder.good()
    draft.permissions["source"]["not_after"] = NOW + DAY
    judge = builder.judge(*draft.policy.manifests(), *draft.releases())
    tick = DAY / 86_400_000
    for at, admitted in [(NOW, True), (NOW + DAY - tick, True), (NOW + DAY, False), (NOW, True)]:
        assert judge.standing("prod", draft.digest, at).admitted == admitted


def test_the_next_expiry_is_the_earliest_and_a_renewal_moves_it():
    draft = builder.good()
    draft.permissions["source"]["not_after"] = NOW + 10 * DAY
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.next_expiry, ruling.permission_ends) == (NOW + 10 * DAY, NOW + 10 * DAY)

    def renewed(start):
        body = claims.DataUse(NOW, "permitted", (builder.USE,), "CC-BY-4.0", "", start, NOW + 200 * DAY)
        return builder.standing(draft, builder.judgement("data-office", draft.content("source"), body)).ruling.verdict

    assert renewed(NOW + 10 * DAY).permission_ends == NOW + 200 * DAY
    assert renewed(NOW + 10 * DAY).next_expiry == NOW + 90 * DAY
    assert renewed(NOW + 11 * DAY).permission_ends == NOW + 10 * DAY


def test_a_metric_on_its_threshold_and_a_whole_number_pass():
    for value in (0.8, 1):
        draft = builder.good()
        draft.evaluation["metrics"] = {"f1": value}
        assert builder.codes(draft) == set()


def test_a_clock_that_runs_seconds_ahead_refuses_nothing():
    draft = builder.good()
    draft.evaluation["issued_at"] = draft.approval["issued_at"] = NOW + DAY / 8640
    assert builder.codes(draft) == set()


def test_approvals_with_different_intervals_make_a_quorum():
    draft = builder.good(builder.Policy(quorum=2))
    draft.approvers = draft.rollback.approvers = ["ana", "ben"]
    spoilers.reapprove(draft, issued_at=NOW, not_after=NOW + DAY)
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.findings, ruling.approvers, ruling.next_expiry) == ((), ("ana", "ben"), NOW + DAY)
    assert builder.codes(draft, at=NOW + DAY) == {Code.APPROVAL_EXPIRED}


def test_one_key_under_two_names_is_refused_as_a_trust_policy():
    policy = builder.Policy()
    policy.identity("ben")["keys"] = policy.identity("ana")["keys"]
    with pytest.raises(errors.InputError, match="share a key"):
        builder.judge(*policy.manifests())


def test_an_unknown_predicate_beside_a_good_release_is_only_noted():
    draft = builder.good()
    draft.extra_claims.append(spoilers.unknown_claim("trainer", draft.digest))
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.findings, [notice.code for notice in ruling.notices]) == ((), [Code.PREDICATE_UNKNOWN])


def test_one_source_may_be_split_into_a_training_and_a_held_out_set():
    draft = builder.good()
    draft.nodes["held-out"].edges.append(("derived-from", "source"))
    assert builder.codes(draft) == set()


def test_the_rollback_is_judged_one_level_deep():
    r6 = builder.Draft("r6")
    r6.approval["rollback"] = sha("long gone")
    assert builder.codes(r6) == {Code.ROLLBACK_MISSING}
    assert builder.codes(builder.Draft("r7", rollback=r6)) == set()


def test_a_stop_plan_stands_when_the_promoted_release_is_of_another_model_or_has_ended():
    first, other, ended = builder.Draft("r7"), builder.Draft("o1", model="other"), builder.Draft("r6")
    gone = builder.withdrawal(ended.digest)
    assert builder.codes(first, other.retention(), ended.retention(), gone) == set()
    assert builder.codes(first, ended.retention(promoted=False)) == set()


def test_a_lenient_contract_drops_each_demand_and_no_other():
    lenient = {"requireBuilds": False, "requirePermissions": False, "separateDuties": False, "recovery": "None"}
    draft = builder.Draft(policy=builder.Policy(**lenient))
    draft.policy.identity("evaluator")["grants"] += [{"role": "builder"}, {"role": "release-approver"}]
    draft.builder, draft.approvers, draft.approval = "evaluator", ["evaluator"], {"stop_plan": False}
    draft.permissions = {"source": {"not_after": NOW + DAY}}
    del draft.claims["build:prepared-r7"]
    assert builder.codes(draft) == set()
    assert builder.codes(draft, at=NOW + DAY) == {Code.PERMISSION_EXPIRED}


@pytest.mark.parametrize(
    ("kind", "code"), [("ClosureContract", Code.CONTRACT_MISSING), ("TrustPolicy", Code.TRUST_MISSING)]
)
def test_missing_policy_refuses_and_ends_nothing(kind, code):
    draft = builder.good()
    judge = builder.judge(*(m for m in draft.policy.manifests() if m["kind"] != kind), *draft.releases())
    found = judge.standing("prod", draft.digest, NOW)
    assert ([finding.code for finding in found.findings], found.ended) == ([code], False)
    assert not judge.admit_manifest("prod", draft.template(), NOW).admitted


def test_records_may_come_from_packs_in_any_order():
    draft = builder.good()
    release = draft.release()
    texts = release["spec"].pop("records")
    release["spec"]["packs"] = ["a", "b"]
    judge = builder.judge(*draft.policy.manifests(), draft.rollback.release(), release)
    judge.world.put(builder.resource("LineagePack", "a", {"records": texts[:5]}, "prod"))
    judge.world.put(builder.resource("LineagePack", "b", {"records": texts[5:]}, "elsewhere"))
    assert Code.RECORD_MISSING in {finding.code for finding in judge.standing("prod", draft.digest, NOW).findings}
    judge.world.put(builder.resource("LineagePack", "b", {"records": texts[5:]}, "prod"))
    assert judge.standing("prod", draft.digest, NOW).admitted


@pytest.mark.parametrize(("limit", "fits"), [("CLOSURE_DEPTH", 5), ("RECORDS_PER_CLOSURE", 13)])
def test_a_closure_past_a_limit_is_refused(monkeypatch, limit, fits):
    draft = builder.Draft()
    draft.release()
    monkeypatch.setattr(limits, limit, fits)
    assert builder.codes(draft) == set()
    monkeypatch.setattr(limits, limit, fits - 1)
    assert builder.codes(draft) == {Code.LIMIT_EXCEEDED}


def test_a_role_need_not_be_named_after_a_kind():
    draft = builder.Draft()
    draft.components["runtime"] = draft.components.pop("image")
    assert builder.codes(draft) == set()


def test_an_unreadable_bundle_record_is_reported_as_that_alone():
    draft = builder.Draft(policy=builder.Policy(quorum=0, recovery="None", evaluations=[]))
    release = builder.resource("ModelRelease", "r7", {"bundle": sha("["), "records": ["["]}, "prod")
    found = builder.judge(*draft.policy.manifests(), release).standing("prod", sha("["), NOW).findings
    assert [finding.code for finding in found] == [Code.RECORD_MALFORMED]


def test_an_approver_who_built_it_is_passed_over_if_the_others_make_a_quorum():
    draft = builder.Draft()
    draft.policy.identity("trainer")["grants"].append({"role": "release-approver"})
    draft.approvers = ["trainer", "ana"]
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.findings, ruling.approvers) == ((), ("ana",))


def test_data_that_was_only_used_to_evaluate_may_be_held_out():
    draft = builder.Draft()
    draft.nodes["train"].edges.append(("evaluated-on", "held-out"))
    assert builder.codes(draft) == set()


def test_a_scope_may_leave_out_what_the_evaluation_excludes():
    draft = builder.Draft()
    draft.evaluation |= {"cohorts": {"english": claims.Cohort(100, {"f1": 0.9})}, "exclusions": ("scans",)}
    draft.approval["scope"] = ("english",)
    assert builder.codes(draft) == set()


def test_a_failed_evaluation_is_reported_by_its_metric():
    draft = builder.Draft()
    draft.evaluation |= {"metrics": {"f1": 0.1}, "result": "fail"}
    (finding,) = builder.standing(draft).findings
    assert finding.message.endswith("f1 is 0.1, below the rubric's 0.8")


def test_a_permission_for_another_use_says_which():
    draft = builder.Draft()
    draft.permissions["source"]["uses"] = ("research",)
    (finding,) = builder.standing(draft).findings
    assert finding.message == "source-r7 is permitted for research, not for triage"


def test_a_conflict_gives_both_positions():
    draft = builder.Draft()
    (finding,) = builder.standing(draft, *spoilers.authority.a_conflict_that_names_the_record(draft)).findings
    assert finding.message == "the licence of source-r7 is in conflict: MIT or GPL-3.0"


def test_a_stop_plan_for_a_bundle_with_no_record_is_not_judged():
    draft = builder.Draft()
    assert builder.codes(draft, *spoilers.identity.an_edited_bundle_record(draft)) == {Code.BUNDLE_DIGEST_MISMATCH}


def test_a_failing_rollback_is_named_with_its_gate():
    draft = builder.good()
    spoilers.recovery.a_rollback_that_fails_a_gate(draft)
    (finding,) = builder.standing(draft).findings
    assert finding.message.startswith("the rollback r6 fails Time: permission for source-r6 ended")
