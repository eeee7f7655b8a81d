"""Withdrawals and judgements: each has a case that passes and one that is refused."""

import json

import pytest

from modelseal import errors
from modelseal.api import contract
from modelseal.core import claims, impact, records, rubrics, statuses
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, USE, Node, judgement, sha, withdrawal
from tests.core.filings import conflict, digest_of, supersede

Action = contract.Action


def status_of(draft, *extra):
    hearing = builder.judge(*draft.policy.manifests(), *draft.releases(), *extra).hearing("prod", NOW)
    subject = hearing.candidate_case(hearing.world.live("prod", draft.name))
    graph = subject.release.lineage
    return {graph.records[digest].name: status for digest, status in statuses.derive(subject, graph).items()}


@pytest.mark.parametrize(
    "subject",
    [
        lambda d: d.digest,
        lambda d: d.record("source"),
        lambda d: d.content("source"),
        lambda d: d.record("train"),
        lambda d: d.content("code"),
        lambda d: d.content("tokenizer"),
        lambda d: d.content("image"),
    ],
)
def test_a_withdrawal_reaches_a_release_by_record_or_by_content(subject):
    draft = builder.Draft()
    found = builder.standing(draft, withdrawal(subject(draft)))
    assert ([finding.code for finding in found.findings], found.ended) == ([Code.WITHDRAWN], True)


def test_a_withdrawal_reaches_one_file_of_many_and_an_image_with_no_record():
    draft = builder.Draft()
    draft.files["vocab.txt"] = ("tokenizer", "vocabulary")
    listed = {p: records.File(sha(t), role, len(t)) for p, (role, t) in draft.files.items() if role == "tokenizer"}
    draft.nodes["tokenizer"].fields["content"] = records.content_of(listed)
    del draft.components["image"]
    assert builder.codes(draft) == set()
    (finding,) = builder.standing(draft, withdrawal(sha("vocabulary"))).findings
    assert (finding.code, finding.path) == (Code.WITHDRAWN, ("r7", "tokenizer-r7"))
    assert builder.codes(draft, withdrawal(draft.content("image"))) == {Code.WITHDRAWN}


def test_a_withdrawal_reaches_an_input_that_only_foreign_provenance_lists():
    draft = builder.Draft()
    ours = claims.Claim(draft.claims["build:head-r7"]).body.build_definition
    extra = claims.Dependency(digest={"sha256": sha("scraped").removeprefix("sha256:")})
    theirs = claims.BuildDefinition("https://ci.example/v1", None, (*ours.resolved_dependencies, extra))
    draft.claims["build:head-r7"] = builder.sign("trainer", draft.content("adapter"), claims.Build(theirs))
    assert builder.codes(draft) == set()
    assert builder.codes(draft, withdrawal(sha("scraped"))) == {Code.WITHDRAWN}


def test_a_scheduled_withdrawal_takes_effect_on_time():
    draft = builder.good()
    later = withdrawal(draft.content("source"), effectiveAt=(NOW + DAY).isoformat())
    judge = builder.judge(*draft.policy.manifests(), *draft.releases(), later)
    memo = judge.memo("prod", draft.digest, NOW)
    assert (memo.standing.admitted, memo.until) == (True, NOW + DAY)
    (finding,) = judge.admit_manifest("prod", draft.template(), NOW + DAY).findings
    assert finding.fix == "Commit its approved rollback, r6, in its place."


def test_a_withdrawal_with_an_unreadable_date_still_holds():
    draft = builder.good()
    judge = builder.judge(*draft.policy.manifests(), *draft.releases())
    with pytest.raises(errors.InputError):
        judge.world.put(withdrawal(draft.content("source"), effectiveAt="0000-01-01T00:00:00Z"))
    assert judge.standing("prod", draft.digest, NOW).ended


def used_as(edge):
    draft = builder.Draft()
    draft.nodes["b"] = Node("dataset", "B", licence="CC-BY-4.0")
    draft.nodes["train"].edges.append((edge, "b"))
    draft.permissions["b"] = {}
    return draft


@pytest.mark.parametrize(
    ("edge", "actions", "candidate", "promoted"),
    [
        ("trained-on", [Action.RETRAIN, Action.WITHDRAW, Action.REVIEW], {Code.WITHDRAWN}, {Code.WITHDRAWN}),
        ("evaluated-on", [Action.REEVALUATE], {Code.EVIDENCE_WITHDRAWN}, set()),
        ("pooled", [], set(), set()),
    ],
)
def test_the_edge_type_decides_what_a_withdrawal_calls_for(edge, actions, candidate, promoted):
    draft = used_as(edge)
    gone = withdrawal(draft.content("b"))
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    (affected,) = impact.releases(judge, draft.content("b"), NOW)
    assert (affected.actions, affected.worst.path) == (actions, ("r7", "head-r7", "train-r7", "B"))
    assert affected.worst.name == "B"
    assert builder.codes(draft, gone) == candidate
    assert builder.codes(draft, gone, draft.retention()) == promoted


def test_the_contract_can_change_the_impact_table_even_after_a_promotion():
    draft = used_as("pooled")
    kept = draft.retention()
    draft.policy.contract["onWithdrawal"] = {"actions": {"pool": ["Withdraw"], "training": ["Review"]}}
    assert builder.standing(draft, kept, withdrawal(draft.content("b"))).ended
    assert builder.standing(draft, kept, withdrawal(draft.content("source"))).ended
    assert builder.codes(draft, withdrawal(draft.content("source"))) == {Code.EVIDENCE_WITHDRAWN}
    assert builder.standing(draft, withdrawal(draft.content("adapter"))).ended


@pytest.mark.parametrize(("predictions", "action"), [(sha("kept"), Action.RESCORE), (None, Action.RERUN)])
def test_a_changed_rubric_calls_for_rescoring_only_if_predictions_were_kept(predictions, action):
    draft = builder.Draft()
    draft.evaluation["predictions"] = predictions
    rubric = rubrics.digest(draft.policy.terms.evaluations[0])
    (affected,) = impact.releases(builder.judge(*draft.policy.manifests(), draft.release()), rubric, NOW)
    assert affected.actions == [action]
    assert (affected.worst.name, affected.worst.path) == ("the accuracy rubric", ("evaluation", "the accuracy rubric"))
    assert builder.codes(draft, withdrawal(rubric)) == {Code.EVIDENCE_WITHDRAWN}


def test_impact_names_held_out_sets_keys_claims_and_rollback_targets():
    draft = builder.good()
    judge = builder.judge(*draft.policy.manifests(), *draft.releases())

    def reached(subject):
        return {each.name: (each.actions, each.rollback_of) for each in impact.releases(judge, subject, NOW)}

    assert reached(draft.content("held-out")) == {"r6": ([Action.REEVALUATE], ["r7"]), "r7": ([Action.REEVALUATE], [])}
    assert reached(builder.key("ana").public.fingerprint)["r7"] == ([Action.REVERIFY], [])
    assert reached(draft.claim_digest("evaluation")) == {"r7": ([Action.REVERIFY], [])}
    assert reached(builder.key("ben").public.fingerprint) == reached(sha("unrelated")) == {}


@pytest.mark.parametrize(
    "subject", [lambda d: d.claim_digest("approval:ana"), lambda d: builder.key("ana").public.fingerprint]
)
def test_a_withdrawn_claim_or_key_ends_a_release_unless_it_verifies_without(subject):
    draft = builder.Draft()
    found = builder.standing(draft, draft.retention(), withdrawal(subject(draft)))
    assert ({f.code for f in found.findings}, found.ended) == ({Code.CLAIM_WITHDRAWN, Code.APPROVAL_MISSING}, True)
    body = builder.changed(claims.Claim(draft.claims["approval:ana"]).body, issued_at=NOW)
    draft.extra_claims.append(builder.sign("ben", draft.digest, body))
    assert builder.codes(draft, withdrawal(subject(draft))) == set()


def test_wrapping_a_withdrawn_claim_anew_does_not_revive_it():
    draft = builder.Draft()
    gone = withdrawal(draft.claim_digest("use:source"))
    draft.claims["use:source"] = json.dumps(json.loads(draft.claims["use:source"])["dsseEnvelope"])
    assert builder.codes(draft) == set()
    assert builder.codes(draft, gone) == {Code.CLAIM_WITHDRAWN, Code.PERMISSION_MISSING}


def test_a_reinstatement_lifts_the_one_withdrawal_that_it_names():
    draft = builder.Draft()
    source = draft.content("source")

    def lift(name, signer="governance"):
        return judgement(signer, source, claims.Reinstatement(NOW, name, "consent was restored"))

    first = withdrawal(source, "first")
    assert builder.codes(draft, first, lift("first")) == set()
    assert builder.codes(draft, first, lift("first", "ana")) == {Code.WITHDRAWN}
    assert builder.codes(draft, first, withdrawal(source, "second"), lift("first")) == {Code.WITHDRAWN}
    assert builder.codes(draft, first, lift("first"), withdrawal(digest_of(lift("first")))) == {Code.WITHDRAWN}
    stolen = withdrawal(builder.key("governance").public.fingerprint, "stolen")
    own = judgement("governance", stolen["spec"]["subject"], claims.Reinstatement(NOW, "stolen", "it is fine"))
    assert builder.codes(draft, first, lift("first"), stolen, own) == {Code.WITHDRAWN}


def test_a_renewal_keeps_a_release_and_its_digest():
    draft = builder.Draft()
    draft.permissions["source"]["not_after"] = NOW
    body = claims.DataUse(NOW, "permitted", (USE,), "CC-BY-4.0")
    assert builder.codes(draft, judgement("data-office", draft.content("source"), body)) == set()
    assert builder.codes(draft, judgement("ana", draft.content("source"), body)) == {Code.PERMISSION_EXPIRED}


@pytest.mark.parametrize(
    ("subject", "owner"),
    [
        (lambda d: d.claim_digest("approval:ana"), "ben"),
        (lambda d: d.claim_digest("evaluation"), "evaluator"),
        (lambda d: d.claim_digest("use:source"), "data-office"),
        (lambda d: d.content("source"), "data-office"),
        (lambda d: d.record("code"), "governance"),
    ],
)
def test_supersession_takes_governance_or_the_role_that_answers_for_the_subject(subject, owner):
    draft = builder.Draft()
    for signer, expected in [(owner, {Code.SUPERSEDED}), ("governance", {Code.SUPERSEDED}), ("on-call", set())]:
        assert builder.codes(draft, supersede(signer, subject(draft))) == expected


def test_a_bundle_and_an_unused_pool_are_never_superseded():
    draft = used_as("pooled")
    assert (
        builder.codes(draft, supersede("governance", draft.digest), supersede("governance", draft.content("b")))
        == set()
    )


def failed_evaluation(draft):
    body = builder.changed(claims.Claim(draft.claims["evaluation"]).body, metrics={"f1": 0.2})
    return judgement("evaluator", draft.digest, body)


@pytest.mark.parametrize(
    ("make", "owner", "code"),
    [
        (lambda d: judgement("ben", d.digest, claims.Rejection(NOW, "biased")), "ana", Code.REJECTED),
        (failed_evaluation, "evaluator", Code.METRIC_FAILS_RUBRIC),
        (
            lambda d: judgement("data-office", d.content("source"), claims.DataUse(NOW, "denied", (USE,))),
            "data-office",
            Code.USE_DENIED,
        ),
    ],
)
def test_a_signed_no_blocks_until_it_is_superseded(make, owner, code):
    draft = builder.Draft()
    refusal = make(draft)
    lift = supersede(owner, digest_of(refusal))
    assert builder.codes(draft, refusal) == {code}
    assert builder.standing(draft, refusal, draft.retention()).ended
    assert builder.codes(draft, refusal, lift) == set()
    assert code in builder.codes(draft, refusal, withdrawal(digest_of(refusal)))
    assert code in builder.codes(draft, refusal, lift, withdrawal(digest_of(lift)))


def test_a_rejection_in_one_copy_of_a_release_binds_the_others():
    draft = builder.Draft()
    copy = draft.release()
    copy["metadata"]["name"] = "copy"
    copy["spec"]["claims"].append(builder.sign("ben", draft.digest, claims.Rejection(NOW, "biased")))
    assert builder.codes(draft, copy) == {Code.REJECTED}


def test_a_broken_copy_of_a_release_blocks_nothing():
    draft = builder.Draft()
    copy = builder.resource("ModelRelease", "a-copy", {"bundle": draft.digest, "claims": ["junk"]}, "prod")
    assert builder.codes(draft, copy) == set()


def test_a_conflict_blocks_until_a_resolution_names_it():
    draft = builder.Draft()
    dispute = conflict(draft.content("source"))
    assert builder.standing(draft, dispute, draft.retention()).ended
    assert builder.codes(draft, dispute) == {Code.IN_CONFLICT}
    settled = claims.Resolution(NOW, "MIT", "the owner confirmed it")
    assert builder.codes(draft, dispute, judgement("governance", digest_of(dispute), settled)) == set()
    assert builder.codes(draft, dispute, judgement("ana", digest_of(dispute), settled)) == {Code.IN_CONFLICT}
    with pytest.raises(ValueError, match="two different values"):
        claims.Conflict(NOW, "licence", (claims.Position("MIT", "a"), claims.Position("MIT", "b")))


@pytest.mark.parametrize(("edge", "candidate"), [("evaluated-on", {Code.IN_CONFLICT}), ("pooled", set())])
def test_a_conflict_follows_the_impact_table(edge, candidate):
    draft = used_as(edge)
    assert builder.codes(draft, conflict(draft.content("b"))) == candidate
    assert builder.codes(draft, conflict(draft.content("b")), draft.retention()) == set()


def test_correcting_a_declared_licence_reopens_the_decision():
    draft = builder.Draft()
    source = draft.content("source")
    correction = judgement("data-office", source, claims.Declaration(NOW, "CC-BY-NC-4.0"))
    older = judgement("data-office", source, claims.Declaration(NOW - DAY, "CC-BY-4.0"))
    assert builder.codes(draft, correction, older) == {Code.DECISION_REOPENED}
    assert builder.codes(draft, correction, draft.retention()) == set()
    again = judgement("data-office", source, claims.DataUse(NOW, "permitted", (USE,), "CC-BY-NC-4.0"))
    assert builder.codes(draft, correction, again) == set()


def test_unknown_provenance_narrows_use_and_known_lineage_never_widens_it():
    def uses(provenance, tolerated):
        draft = builder.Draft(policy=builder.Policy(unknownProvenanceUses=tolerated))
        draft.nodes["source"].fields["provenance"] = provenance
        draft.permissions["source"]["uses"] = (USE, "research", "ads")
        draft.permissions["shared"]["uses"] = (USE, "research")
        ruling = builder.standing(draft).ruling.verdict
        return {finding.code for finding in ruling.findings}, ruling.permitted_uses

    assert uses("known", ["ads"]) == (set(), ("research", USE))
    assert uses("unknown", [USE, "ads"]) == (set(), (USE,))
    assert uses("unknown", ["research"]) == ({Code.PROVENANCE_UNKNOWN}, ("research",))


def test_a_records_status_is_derived_and_unstated_is_unknown():
    draft = builder.Draft()
    source = draft.content("source")
    sound = status_of(draft)
    assert [sound[name] for name in ("source-r7", "head-r7", "train-r7", "encoder")] == ["valid"] * 3 + ["unknown"]
    denial = judgement("data-office", source, claims.DataUse(NOW, "denied", (USE,)))
    for restriction, expected in [
        (withdrawal(source), "revoked"),
        (denial, "revoked"),
        (conflict(source), "challenged"),
        (supersede("governance", source), "superseded"),
        (judgement("data-office", source, claims.Declaration(NOW, "GPL-3.0")), "stale"),
    ]:
        derived = status_of(draft, restriction)
        assert (derived["source-r7"], derived["head-r7"], derived["shared-source"]) == (expected, "stale", "valid")
