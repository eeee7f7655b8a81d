"""A promoted release is judged by the policy that it passed under, and by today's restrictions."""

import pytest

from modelseal import limits
from modelseal.core import claims, phases, verifier, world
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, USE, judgement, sha


def promoted():
    """A release, its rollback, and a verifier that knows both as retained."""
    draft = builder.good()
    draft.permissions["source"]["not_after"] = NOW + 200 * DAY
    kept = [draft.retention(), draft.rollback.retention(promoted=False)]
    return draft, builder.judge(*draft.policy.manifests(), *draft.releases(), *kept)


def reapply_policy(draft, known):
    for manifest in draft.policy.manifests():
        known.put(manifest)


def prune(draft, known):
    for release in draft.releases():
        known.remove(release)


def tighten_contract(draft, known):
    draft.policy.contract |= {"revision": 2, "quorum": 3, "use": "ads"}
    reapply_policy(draft, known)


def rotate_keys(draft, known):
    draft.policy.trust = {"identities": []}
    reapply_policy(draft, known)


def delete_policy(draft, known):
    for manifest in draft.policy.manifests()[1:]:
        known.remove(manifest)


def lose_rollback(draft, known):
    known.put(builder.withdrawal(draft.rollback.digest))


def vandalise(draft, known):
    known.put(draft.release() | {"spec": {"bundle": draft.digest, "claims": ["junk"]}})


def supersede_source(draft, known):
    known.put(judgement("governance", draft.content("source"), claims.Supersession(NOW, "v4 is out")))


def supersede_approval(draft, known):
    known.put(judgement("ana", draft.claim_digest("approval:ana"), claims.Supersession(NOW, "redone")))


def supersede_build(draft, known):
    known.put(judgement("trainer", draft.claim_digest("build:head-r7"), claims.Supersession(NOW, "rebuilt")))


def let_the_evaluator_build(draft, known):
    draft.policy.identity("evaluator")["grants"].append({"role": "builder"})
    reapply_policy(draft, known)
    known.put(judgement("evaluator", draft.content("adapter"), claims.Claim(draft.claims["build:head-r7"]).body))


def let_the_approver_evaluate(draft, known):
    draft.policy.identity("ana")["grants"].append({"role": "evaluator"})
    reapply_policy(draft, known)
    known.put(judgement("ana", draft.digest, claims.Claim(draft.claims["evaluation"]).body))


def deny_held_out(draft, known):
    known.put(judgement("data-office", draft.content("held-out"), claims.DataUse(NOW, "denied", (USE,))))


CHANGES = [
    prune,
    tighten_contract,
    rotate_keys,
    delete_policy,
    lose_rollback,
    vandalise,
    supersede_source,
    supersede_approval,
    supersede_build,
    let_the_evaluator_build,
    let_the_approver_evaluate,
    deny_held_out,
]


@pytest.mark.parametrize("change", CHANGES)
def test_what_blocks_new_promotions_never_stops_a_restart(change):
    draft, judge = promoted()
    pod = draft.template()
    change(draft, judge.world)
    found = judge.standing("prod", draft.digest, NOW)
    assert not (found.today and found.today.verdict.admitted)
    assert judge.admit_manifest("prod", pod, NOW).admitted
    assert found.rollback == draft.rollback.digest


@pytest.mark.parametrize("change", CHANGES)
def test_a_restriction_or_the_end_of_a_permission_ends_it_all_the_same(change):
    draft, judge = promoted()
    change(draft, judge.world)
    assert judge.standing("prod", draft.digest, NOW + 199 * DAY).admitted
    assert judge.standing("prod", draft.digest, NOW + 200 * DAY).ended
    judge.world.put(builder.withdrawal(draft.content("source")))
    assert judge.standing("prod", draft.digest, NOW).ended


def test_a_contract_may_end_promoted_releases_on_more():
    draft, judge = promoted()
    draft.policy.contract["onWithdrawal"] = {"alsoEndOn": ["ApprovalExpired"]}
    reapply_policy(draft, judge.world)
    assert judge.standing("prod", draft.digest, NOW).admitted
    found = judge.standing("prod", draft.digest, NOW + 90 * DAY)
    assert ([finding.code for finding in found.findings], found.ended) == ([Code.APPROVAL_EXPIRED], True)


def test_a_superseded_permission_ends_it_only_once_the_replacement_is_at_hand():
    draft, judge = promoted()
    narrower = judgement("data-office", draft.content("source"), claims.DataUse(NOW, "permitted", ("research",)))
    by = claims.Claim(narrower["spec"]["claim"]).digest
    judge.world.put(judgement("data-office", draft.claim_digest("use:source"), claims.Supersession(NOW, "new", by)))
    assert judge.standing("prod", draft.digest, NOW).admitted
    judge.world.put(narrower)
    assert judge.standing("prod", draft.digest, NOW).ended


def test_a_renewal_counts_by_todays_trust_and_not_by_the_retained_one():
    draft, judge = promoted()
    draft.policy.identity("data-office")["keys"] = [builder.key("new-office").public.pem]
    reapply_policy(draft, judge.world)
    renewal = claims.DataUse(NOW, "permitted", (USE,), "CC-BY-4.0")
    for signer, admitted in [("data-office", False), ("new-office", True)]:
        draft.extra_claims = [builder.sign(signer, draft.content("source"), renewal)]
        judge.world.put(draft.release())
        assert judge.standing("prod", draft.digest, NOW + 300 * DAY).admitted == admitted


def test_a_kept_rejection_outlives_its_removal_from_the_release():
    draft = builder.Draft()
    text = builder.sign("ben", draft.digest, claims.Rejection(NOW, "biased"))
    later = [{"claim": text, "seenAt": NOW.isoformat(), "signers": {}}]
    assert builder.codes(draft, draft.retention(later=later)) == {Code.REJECTED}


def test_a_pod_binds_under_the_retained_contract_or_todays():
    def sidecar(version):
        return {"name": "proxy", "image": "mesh.example/proxy@" + sha(version)}

    draft = builder.Draft(policy=builder.Policy(sidecars=[sidecar("old")]))
    kept = draft.retention()
    draft.policy.contract["sidecars"] = [sidecar("new")]
    judge = builder.judge(*draft.policy.manifests(), kept)
    for version, admitted in [("old", True), ("new", True), ("other", False)]:
        pod = draft.template()
        pod["spec"]["containers"].append(sidecar(version))
        assert judge.admit_manifest("prod", pod, NOW).admitted == admitted


def test_the_installed_versions_may_run_the_pin_check():
    draft = builder.Draft()
    draft.policy.trust["checkerImages"] = []
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    assert not judge.admit_manifest("prod", draft.template(), NOW).admitted
    judge.world.put(builder.resource("Retention", "checkers", {"checkerImages": [builder.CHECKER]}, "modelseal"))
    assert judge.admit_manifest("prod", draft.template(), NOW).admitted


def test_a_retention_counts_only_at_home_under_its_contract_in_the_namespace_that_earned_it():
    draft = builder.Draft()

    def stands(home="modelseal", contract="standard", founded="2026-01-01T00:00:00Z"):
        known, kept, space = world.World(home), draft.retention(), draft.policy.manifests()[0]
        kept["metadata"]["creationTimestamp"] = "2026-01-01T00:00:00Z"
        space["metadata"] |= {"creationTimestamp": founded, "labels": {"modelseal.dev/contract": contract}}
        known.put(space)
        known.put(kept)
        return verifier.Verifier(known).standing("prod", draft.digest, NOW) is not None

    assert stands()
    assert not stands(home="elsewhere")
    assert not stands(contract="safety-critical")
    assert not stands(founded="2026-01-01T00:00:01Z")


def test_no_pass_outlives_what_it_rested_on():
    draft = builder.good()
    everything = [*draft.policy.manifests(), *draft.releases()]
    judge = builder.judge(*everything)
    unsigned = draft.release()
    unsigned["spec"]["claims"].remove(draft.claims["approval:ana"])
    for manifest in everything:
        assert judge.admit_manifest("prod", draft.template(), NOW).admitted
        judge.world.remove(manifest)
        assert not judge.admit_manifest("prod", draft.template(), NOW).admitted, manifest["kind"]
        judge.world.put(manifest)
    assert judge.admit_manifest("prod", draft.template(), NOW).admitted
    judge.world.put(unsigned)
    assert not judge.admit_manifest("prod", draft.template(), NOW).admitted


def test_only_signed_decisions_move_the_phase():
    def phase(draft, *extra):
        found = builder.standing(draft, *extra)
        return phases.phase(found, found.today)

    draft, unevaluated, failed = builder.Draft(), builder.Draft(), builder.Draft()
    del unevaluated.claims["evaluation"]
    failed.evaluation["metrics"] = {"f1": 0.1}
    retirement = judgement("ana", draft.digest, claims.Retirement(NOW, "end of life"))
    claimed = unevaluated.release() | {"status": {"phase": "Promoted"}}
    assert phase(unevaluated, claimed) == phase(failed) == "Candidate"
    assert phase(draft) == phase(draft, draft.retention(promoted=False)) == "Evaluated"
    assert phase(draft, draft.retention()) == "Promoted"
    assert phase(draft, retirement) == phase(draft, draft.retention(), retirement) == "Retired"


def test_a_retired_release_is_never_promoted_again():
    draft = builder.Draft()
    retirement = judgement("ana", draft.digest, claims.Retirement(NOW, "end of life"))
    undo = judgement("governance", claims.Claim(retirement["spec"]["claim"]).digest, claims.Supersession(NOW, "undo"))
    assert (
        builder.codes(draft, retirement, undo) == builder.codes(draft, retirement, draft.retention()) == {Code.RETIRED}
    )
    assert builder.standing(draft, retirement).ended


def test_a_contract_may_end_a_promoted_release_on_its_evaluation_data_alone():
    draft = builder.Draft()
    draft.nodes["validation"], draft.permissions["validation"] = builder.Node("dataset", "validation"), {}
    draft.nodes["adapter"].edges.append(("evaluated-on", "validation"))
    draft.policy.contract["onWithdrawal"] = {"actions": {"training": [], "evaluation": ["Withdraw"]}}
    denial = judgement("data-office", draft.content("validation"), claims.DataUse(NOW, "denied", (USE,)))
    assert builder.standing(draft, draft.retention(), denial).ended


@pytest.mark.parametrize(("licence", "start"), [("MIT", NOW + 2 * DAY), ("", NOW)])
def test_a_further_permission_never_ends_it_whichever_licence_it_cites(licence, start):
    draft = builder.Draft()
    draft.permissions["source"]["not_after"] = NOW + 2 * DAY
    source = draft.content("source")
    correction = judgement("data-office", source, claims.Declaration(NOW, "MIT"))
    further = judgement("data-office", source, claims.DataUse(NOW, "permitted", (USE,), licence, not_before=start))
    for at in (NOW, NOW + 3 * DAY):
        assert builder.codes(draft, draft.retention(), correction, further, at=at) == set()


def test_a_scheduled_denial_outlives_its_removal_from_the_release():
    draft = builder.Draft()
    denial = claims.DataUse(NOW, "denied", (USE,), not_before=NOW + DAY)
    draft.extra_claims.append(builder.sign("data-office", draft.content("source"), denial))
    kept = draft.retention()
    draft.extra_claims.clear()
    assert builder.codes(draft, kept) == set()
    assert builder.codes(draft, kept, at=NOW + DAY) == {Code.USE_DENIED}


def test_what_the_retained_copy_vouches_for_does_not_help_the_live_one():
    draft = builder.Draft()
    kept = draft.retention()
    del draft.claims["use:source"], draft.claims["approval:ana"]
    found = builder.standing(draft, kept).today.verdict.findings
    assert {finding.code for finding in found} == {Code.PERMISSION_MISSING, Code.APPROVAL_MISSING}


def test_newer_approvals_cannot_crowd_out_the_one_that_it_passed_with(monkeypatch):
    monkeypatch.setattr(limits, "BASES_PER_VERDICT", 1)
    draft = builder.Draft()
    other = builder.changed(claims.Claim(draft.claims["approval:ana"]).body, issued_at=NOW, evidence=())
    assert builder.codes(draft, draft.retention(), judgement("ben", draft.digest, other)) == set()


def test_a_grant_that_ends_after_the_promotion_still_vouches_for_it():
    draft = builder.Draft()
    draft.policy.identity("ana")["grants"][0]["notAfter"] = (NOW + DAY).isoformat()
    assert Code.SIGNER_LACKS_ROLE in builder.codes(draft, at=NOW + DAY)
    assert builder.codes(draft, draft.retention(), at=NOW + DAY) == set()


def test_its_own_claims_keep_the_roles_that_they_passed_with():
    draft = builder.Draft()
    rejection = builder.sign("ben", draft.digest, claims.Rejection(NOW, "biased"))
    lift = builder.sign("ben", claims.Claim(rejection).digest, claims.Supersession(NOW, "I misread it"))
    draft.extra_claims += [rejection, lift]
    kept = draft.retention()
    draft.policy.identity("ben")["grants"] = [{"role": "builder"}]
    draft.policy.contract["revision"] = 2
    assert builder.codes(draft, kept) == set()


def test_ending_on_more_replaces_a_finding_and_keeps_the_others():
    draft = builder.Draft(policy=builder.Policy(onWithdrawal={"alsoEndOn": ["ApprovalExpired"]}))
    draft.approval["not_after"] = NOW
    del draft.permissions["source"]
    found = {(finding.code, finding.ends) for finding in builder.standing(draft).findings}
    assert found == {(Code.APPROVAL_EXPIRED, True), (Code.PERMISSION_MISSING, False)}
    assert (
        builder.judge(*draft.policy.manifests(), builder.Draft().retention())
        .standing("prod", draft.digest, NOW)
        .admitted
    )


def test_a_retention_counts_where_a_date_of_creation_is_unknown():
    draft = builder.Draft()
    space, kept = draft.policy.manifests()[0], draft.retention()
    space["metadata"] |= {"uid": "new", "creationTimestamp": "2026-01-01T00:00:00Z"}
    assert builder.standing(draft, space, kept).promoted
    kept["metadata"]["creationTimestamp"] = "2026-01-01T00:00:00Z"
    assert builder.standing(draft, kept).promoted


def test_a_retained_checker_image_still_runs_the_pin_check():
    draft = builder.Draft()
    kept = draft.retention()
    draft.policy.trust["checkerImages"] = []
    assert builder.judge(*draft.policy.manifests(), kept).admit_manifest("prod", draft.template(), NOW).admitted


def test_a_rejection_in_the_release_ends_it_once_its_signer_is_given_the_role():
    draft = builder.Draft()
    draft.extra_claims.append(builder.sign("on-call", draft.digest, claims.Rejection(NOW, "biased")))
    kept = draft.retention()
    assert builder.codes(draft, kept) == set()
    draft.policy.identity("on-call")["grants"].append({"role": "release-approver"})
    assert [finding.code for finding in builder.standing(draft, kept).findings if finding.ends] == [Code.REJECTED]


def test_a_promoted_release_needs_no_rollback_of_its_own_to_rule_out_a_stop_plan():
    policy = builder.Policy(onWithdrawal={"alsoEndOn": ["RollbackMissing"]})
    old = builder.Draft("r6", rollback=builder.Draft("r5", policy=policy))
    assert builder.codes(builder.Draft(policy=policy), old.release(), old.retention()) == {Code.STOP_PLAN_NOT_ALLOWED}
