"""Which approvals and evaluations a verdict rests on, and which copy of a release rules."""

import pytest

from modelseal import limits
from modelseal.core import claims, codes
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, Node, judgement, sha, withdrawal


def again(draft, name, signer, **fields):
    """Add a changed copy of one of the release's claims, and return its digest."""
    text = builder.sign(signer, draft.digest, builder.changed(claims.Claim(draft.claims[name]).body, **fields))
    draft.extra_claims.append(text)
    return claims.Claim(text).digest


def test_the_newest_approval_that_passes_rules():
    draft = builder.Draft()
    for day in range(2, 6):
        again(draft, "approval:ana", "ben", issued_at=NOW - day * DAY, conditions=(str(day),))
    again(draft, "approval:ana", "ben", issued_at=NOW, evidence=())
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.findings, ruling.approvers) == ((), ("ana",))
    assert ruling.evaluations == (claims.Claim(draft.claims["evaluation"]).body,)


def test_only_so_many_approvals_are_tried(monkeypatch):
    monkeypatch.setattr(limits, "BASES_PER_VERDICT", 1)
    draft = builder.Draft()
    again(draft, "approval:ana", "ben", issued_at=NOW, evidence=())
    assert builder.codes(draft) == {Code.APPROVAL_OF_OTHER_EVIDENCE}


def test_the_nearest_miss_is_reported():
    draft = builder.Draft()
    draft.approval["not_after"] = NOW
    again(draft, "approval:ana", "ben", issued_at=NOW, evidence=())
    assert builder.codes(draft) == {Code.APPROVAL_EXPIRED}


def test_a_miss_that_would_end_the_release_gives_way_to_one_that_would_not():
    draft = builder.Draft()
    draft.policy.contract["onWithdrawal"] = {"actions": {"evaluation": ["Withdraw"]}}
    draft.nodes["other"], draft.permissions["other"] = Node("dataset", "other"), {}
    other = again(draft, "evaluation", "evaluator", held_out=draft.record("other"))
    again(draft, "approval:ana", "ben", evidence=(other,), not_after=NOW, stop_plan=False)
    found = builder.standing(draft, withdrawal(draft.content("held-out")))
    assert ({f.code for f in found.findings}, found.ended) == ({Code.APPROVAL_EXPIRED, Code.ROLLBACK_NOT_NAMED}, False)


def test_an_evaluation_that_was_not_approved_does_not_stand_in_for_one_that_was():
    draft = builder.Draft()
    draft.evaluation["metrics"] = {}
    draft.approval["scope"] = ("german",)
    again(draft, "evaluation", "evaluator", metrics={"f1": 0.9}, cohorts={"german": claims.Cohort(9, {})})
    assert builder.codes(draft) == {Code.METRIC_MISSING, Code.SCOPE_NOT_EVALUATED}


def test_with_no_quorum_no_gate_is_left_unjudged_and_with_no_contract_all_are():
    draft = builder.Draft(policy=builder.Policy(quorum=0, recovery="None"))
    draft.approvers = []
    found = builder.standing(draft)
    assert (found.findings, found.ruling.verdict.unjudged, found.rollback) == ((), (), None)
    unlabelled = builder.judge(draft.release()).standing("prod", draft.digest, NOW)
    assert unlabelled.ruling.verdict.unjudged == codes.SIX_GATES
    (finding,) = unlabelled.findings
    assert (finding.subject, finding.message) == ("", "the namespace prod has no label modelseal.dev/contract")


@pytest.mark.parametrize(("kind", "name"), [("ClosureContract", "standard"), ("TrustPolicy", "standard")])
def test_missing_policy_is_named(kind, name):
    draft = builder.Draft()
    judge = builder.judge(*(m for m in draft.policy.manifests() if m["kind"] != kind), draft.release())
    (finding,) = judge.standing("prod", draft.digest, NOW).findings
    assert (finding.subject, finding.message) == (name, f"there is no {kind} {name}")


def test_bytes_with_several_records_count_by_their_strongest_use():
    for index in range(4):
        draft = builder.Draft()
        draft.nodes["twin"] = Node("dataset", f"twin-{index}", content=draft.content("source"))
        draft.nodes["train"].edges.append(("pooled", "twin"))
        assert builder.standing(draft, withdrawal(draft.content("source"))).ended


def test_a_record_that_is_reached_twice_counts_by_its_strongest_path():
    draft = builder.Draft()
    draft.nodes["adapter"].edges += [("pooled", "source"), ("evaluated-on", "shared")]
    for node in ("source", "shared"):
        assert builder.standing(draft, withdrawal(draft.content(node))).ended


def test_the_copy_that_passes_rules_and_failing_that_the_one_that_ends():
    draft = builder.Draft()
    broken = builder.resource("ModelRelease", "a-copy", {"bundle": draft.digest}, "prod")
    assert builder.standing(draft, broken).ruling.release.name == "r7"
    assert builder.standing(draft, broken, withdrawal(draft.content("source"))).ended


def test_the_live_copy_rules_while_it_passes_and_the_retained_one_after():
    draft = builder.Draft()
    now, later = (builder.standing(draft, draft.retention(), at=at) for at in (NOW, NOW + 90 * DAY))
    assert (now.ruling is now.today, later.ruling is later.settled) == (True, True)
    assert builder.standing(draft).settled is None
    assert now.today.terms == now.settled.terms == draft.policy.terms


def test_a_release_that_was_retained_with_no_rollback_takes_todays():
    r7 = builder.good()
    kept = r7.retention(rollback=None)
    assert builder.standing(r7, kept).rollback == r7.rollback.digest
    assert builder.judge(*r7.policy.manifests(), kept).standing("prod", r7.digest, NOW).rollback is None
    r7.claims["approval:ana"] = builder.sign("ana", sha("another"), claims.Claim(r7.claims["approval:ana"]).body)
    assert builder.standing(r7, kept).rollback is None


def test_a_promoted_release_keeps_its_stop_plan_when_a_later_one_is_promoted():
    r7 = builder.good()
    assert builder.standing(r7.rollback, r7.retention(), r7.rollback.retention()).today.verdict.admitted


def test_a_void_promotion_does_not_stand_in_a_stop_plans_way():
    old = builder.Draft("r6")
    assert builder.codes(builder.Draft(), old.release(), old.retention(contractName="earlier")) == set()


def test_an_ended_release_names_its_way_back_only_if_that_is_admitted():
    draft = builder.good()

    def fixes(*extra):
        judge = builder.judge(*draft.policy.manifests(), *draft.releases(), *extra)
        return {finding.code: finding.fix for finding in judge.admit_manifest("prod", draft.template(), NOW).findings}

    superseded = judgement("governance", draft.content("source"), claims.Supersession(NOW, "v4 is out"))
    assert fixes(superseded, judgement("ben", draft.digest, claims.Rejection(NOW, "biased"))) == {
        Code.REJECTED: f"{Code.REJECTED.fix} Commit its approved rollback, r6, in its place.",
        Code.SUPERSEDED: Code.SUPERSEDED.fix,
    }
    assert fixes(withdrawal(draft.content("shared")))[Code.WITHDRAWN] == Code.WITHDRAWN.fix
    alone = builder.judge(*draft.policy.manifests(), draft.release(), withdrawal(draft.digest))
    assert Code.WITHDRAWN.fix in {
        finding.fix for finding in alone.admit_manifest("prod", draft.template(), NOW).findings
    }


def test_an_admission_names_its_bundle_and_release():
    draft = builder.Draft()
    admission = builder.judge(*draft.policy.manifests(), draft.release()).admit_manifest("prod", draft.template(), NOW)
    assert (admission.bundle, admission.title, admission.bound) == (draft.digest, draft.closure.title, True)
