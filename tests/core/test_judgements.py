"""Whose judgements count, from when, and for how long."""

import json

import pytest

from modelseal import errors
from modelseal.core import claims, docket, judgements
from modelseal.core.codes import Code
from modelseal.core.signing import envelopes
from tests import builder
from tests.builder import DAY, NOW, judgement, sha, withdrawal
from tests.core import spoilers
from tests.core.filings import conflict, digest_of, kept, outcome, supersede
from tests.signing import authority


def test_a_tombstone_is_noted_and_a_legal_hold_prevents_it():
    draft = builder.Draft()
    source = draft.content("source")
    tombstone = judgement("governance", source, claims.Tombstone(NOW, "all rows", "the DPO", ("training",)))
    hold = judgement("governance", source, claims.Hold(NOW, "litigation"))
    ruling = builder.standing(draft, tombstone).ruling.verdict
    assert (ruling.findings, [notice.code for notice in ruling.notices]) == ((), [Code.ERASED])
    assert "all rows was erased on the authority of the DPO; training can no longer" in ruling.notices[0].message
    assert [finding.code for finding in outcome(tombstone, hold).findings] == [Code.LEGAL_HOLD]
    assert builder.standing(draft, tombstone, hold).ruling.verdict.notices == ()
    assert outcome(tombstone, hold, supersede("governance", digest_of(hold))).findings == ()
    assert outcome(tombstone, hold, kept(tombstone)).findings == ()


def test_a_kept_judgement_outlives_its_object_and_its_signers_key():
    draft = builder.Draft()
    copy = kept(conflict(draft.content("source")))
    draft.policy.trust["identities"].remove(draft.policy.identity("governance"))
    assert builder.codes(draft, conflict(draft.content("source"))) == set()
    assert builder.codes(draft, copy) == {Code.IN_CONFLICT}


@pytest.mark.parametrize(("signer", "code"), [("stranger", Code.SIGNER_UNTRUSTED), ("trainer", Code.SIGNER_LACKS_ROLE)])
def test_a_judgement_says_why_it_does_not_count(signer, code):
    body = claims.Rejection(NOW, "no")
    assert [finding.code for finding in outcome(judgement(signer, sha("x"), body)).findings] == [code]
    assert outcome(judgement("ana", sha("x"), body)).signer == "ana"


def test_a_retired_approvers_claims_stand_only_if_the_cluster_saw_them_in_time():
    draft = builder.Draft()
    draft.approval["issued_at"] = NOW - 100 * DAY
    draft.policy.identity("ana")["grants"][0]["notAfter"] = (NOW - DAY).isoformat()

    def seen(when):
        sightings = {claims.Claim(draft.claims["approval:ana"]).id: when.isoformat()}
        return builder.resource("Retention", "sightings", {"sightings": sightings}, "modelseal")

    backdated = {Code.SIGNER_LACKS_ROLE, Code.APPROVAL_MISSING}
    assert builder.codes(draft, seen(NOW - 2 * DAY)) == set()
    assert builder.codes(draft, seen(NOW - DAY)) == backdated
    assert builder.codes(draft) == backdated


def test_a_kept_judgement_outlives_its_signers_grant():
    draft = builder.Draft()
    dispute = conflict(draft.content("source"))
    draft.policy.identity("governance")["grants"][0]["notAfter"] = (NOW + DAY).isoformat()
    assert builder.codes(draft, dispute, at=NOW + DAY) == set()
    assert builder.codes(draft, dispute, kept(dispute), at=NOW + DAY) == {Code.IN_CONFLICT}


@pytest.mark.parametrize(("days", "prevented"), [(-1, True), (0, True), (1, False)])
def test_a_hold_prevents_only_an_erasure_that_did_not_come_before_it(days, prevented):
    tombstone = judgement("governance", sha("x"), claims.Tombstone(NOW, "all rows", "the DPO", ("training",)))
    hold = kept(judgement("governance", sha("x"), claims.Hold(NOW, "litigation")))
    hold["spec"]["judgement"]["seenAt"] = (NOW + days * DAY).isoformat()
    assert bool(outcome(tombstone, kept(tombstone), hold).findings) == prevented


def test_a_supersession_takes_a_role_that_is_held_now():
    draft = builder.Draft()
    draft.policy.identity("on-call")["grants"].append({"role": "governance", "notAfter": NOW.isoformat()})
    assert builder.codes(draft, supersede("on-call", draft.content("source"))) == set()


def test_only_governance_supersedes_a_record_that_is_not_data():
    draft = builder.Draft()
    assert builder.codes(draft, supersede("data-office", draft.content("code"))) == set()


def test_a_judgement_of_an_unknown_type_changes_nothing():
    draft = builder.Draft()
    unknown = builder.resource("Judgement", "scan", {"claim": spoilers.unknown_claim("governance", draft.digest)})
    assert builder.codes(draft, unknown) == set()


def test_a_judgement_may_name_several_subjects_and_each_keeps_its_others():
    draft = builder.Draft()
    source, shared = draft.content("source"), draft.content("shared")
    disputes = [conflict(source), conflict([source, shared]), conflict([shared, sha("unrelated")])]
    assert len(builder.standing(draft, *disputes).findings) == 4


def test_a_signature_counts_whichever_key_its_hint_names():
    draft = builder.Draft()
    bundle = json.loads(draft.claims["approval:ana"])
    draft.claims["approval:ana"] = json.dumps(bundle["dsseEnvelope"])
    assert builder.standing(draft).ruling.verdict.approvers == ("ana",)


def test_an_unreadable_key_is_refused_with_its_identity():
    policy = builder.Policy()
    policy.identity("ben")["keys"] = ["-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----\n"]
    with pytest.raises(errors.InputError, match="a key of ben"):
        builder.judge(*policy.manifests())


def test_a_keyless_identity_counts_by_its_issuer_and_subject_under_the_trusted_root():
    sigstore, draft = authority.Authority(), builder.Draft()
    account = {"issuer": "https://issuer.invalid", "subject": "ana@example.com"}
    payload = envelopes.parse(draft.claims["approval:ana"]).payload
    draft.claims["approval:ana"] = sigstore.sign(payload, account["issuer"], account["subject"])
    assert Code.SIGNER_UNTRUSTED in builder.codes(draft)
    draft.policy.trust["trustedRoot"] = sigstore.trusted_root()
    draft.policy.identity("trainer")["keyless"] = [account | {"subject": "ci@example.com"}]
    draft.policy.identity("ana")["keyless"] = [account]
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    assert judge.standing("prod", draft.digest, NOW).ruling.verdict.approvers == ("ana",)
    ring = judge.world.trust["standard"]
    ana, ben = (ring.excerpt(ring.signers[builder.key(name).public.fingerprint]) for name in ("ana", "ben"))
    assert (ana.trusted_root, ben.trusted_root) == (draft.policy.trust["trustedRoot"], None)
    name = sha('{"issuer":"https://issuer.invalid","subject":"ana@example.com"}')
    assert Code.CLAIM_WITHDRAWN in builder.codes(draft, withdrawal(name))
    draft.policy.trust["trustedRoot"] = authority.Authority().trusted_root()
    judge.world.put(draft.policy.manifests()[2])
    assert not judge.standing("prod", draft.digest, NOW).admitted


def test_a_trusted_root_that_can_verify_nothing_is_refused():
    policy = builder.Policy()
    policy.trust["trustedRoot"] = "{}"
    with pytest.raises(errors.InputError, match=r"^TrustPolicy standard"):
        builder.judge(*policy.manifests())


def test_a_judgement_that_names_no_sha256_digest_says_so():
    payload = claims.statement([("bundle", sha("x"))], claims.Rejection(NOW, "no")).replace(b"sha256", b"sha512")
    manifest = builder.resource("Judgement", "odd", {"claim": envelopes.seal(payload, builder.key("ana"))})
    assert [finding.code for finding in outcome(manifest).findings] == [Code.CLAIM_MALFORMED]


@pytest.mark.parametrize("signer", ["ana", "ben"])
def test_a_signature_is_checked_once_and_with_the_hinted_key_first(monkeypatch, signer):
    checked, signed_by = [], envelopes.signed_by
    monkeypatch.setattr(envelopes, "signed_by", lambda *pair: checked.append(pair) or signed_by(*pair))
    ring = builder.judge(*builder.Policy().manifests()).world.trust["standard"]
    known, unknown = (claims.Claim(builder.sign(name, sha("x"), claims.Hold(NOW, "no"))) for name in (signer, "eve"))
    for _ in range(2):
        assert (ring.signer(known).identity.name, ring.signer(unknown)) == (signer, None)
        assert len(checked) == 1 + len(builder.ROLES)


def test_a_signature_that_one_policy_trusts_counts_for_nothing_under_another():
    draft = builder.Draft()
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    assert judge.standing("prod", draft.digest, NOW).admitted
    draft.policy.trust["identities"].remove(draft.policy.identity("ana"))
    judge.world.put(draft.policy.manifests()[2])
    found = judge.standing("prod", draft.digest, NOW).findings
    assert {finding.code for finding in found} == {Code.SIGNER_UNTRUSTED, Code.APPROVAL_MISSING}


def test_a_failed_evaluation_is_all_that_a_supersession_is_asked_to_lift():
    draft = builder.Draft()
    replaced = supersede("evaluator", draft.claim_digest("evaluation"))
    assert builder.codes(draft, replaced, withdrawal(digest_of(replaced))) == {Code.SUPERSEDED}


def test_a_judgement_is_verified_by_its_own_kept_copy_once_its_signers_grant_has_ended():
    first, second = (judgement("governance", sha("x"), claims.Hold(NOW, reason)) for reason in "ab")
    policy = builder.Policy()
    policy.identity("governance")["grants"][0]["notAfter"] = NOW.isoformat()
    assert outcome(first, kept(first), policy=policy).signer == "governance"
    refused = outcome(second, kept(first), policy=policy)
    assert ([finding.code for finding in refused.findings], refused.signer) == ([Code.SIGNER_LACKS_ROLE], "")


@pytest.mark.parametrize("name", ["earlier", "the-later"])
def test_a_policy_that_does_not_know_the_signer_adds_nothing_to_the_reason(name):
    rejection = judgement("trainer", sha("x"), claims.Rejection(NOW, "no"))
    found = outcome(rejection, builder.resource("TrustPolicy", name, {})).findings
    assert [finding.code for finding in found] == [Code.SIGNER_LACKS_ROLE]


def test_a_judgement_can_be_verified_before_it_is_filed():
    rejection = docket.Filed(claims.Claim(builder.sign("ana", sha("x"), claims.Rejection(NOW, "no"))))
    for others in ([], [judgement("ben", sha("y"), rejection.claim.body)]):
        known = builder.judge(*builder.Policy().manifests(), *others).world
        assert judgements.verify(known, rejection, NOW).signer == "ana"


def test_a_hold_prevents_nothing_but_a_tombstone():
    assert outcome(conflict(sha("x")), judgement("governance", sha("x"), claims.Hold(NOW, "litigation"))).findings == ()


def test_a_kept_hold_prevents_a_tombstone_after_its_signer_is_gone():
    policy = builder.Policy()
    hold = kept(judgement("governance", sha("x"), claims.Hold(NOW, "litigation")))
    policy.identity("governance")["keys"] = [builder.key("successor").public.pem]
    tombstone = judgement("successor", sha("x"), claims.Tombstone(NOW, "all rows", "the DPO", ("training",)))
    assert [finding.code for finding in outcome(tombstone, hold, policy=policy).findings] == [Code.LEGAL_HOLD]


@pytest.mark.parametrize(("name", "expected"), [("gone.bytes", set()), ("gone.too", {Code.WITHDRAWN})])
def test_a_reinstatement_lifts_its_withdrawals_companion_too(name, expected):
    draft = builder.Draft()
    back = judgement("governance", draft.content("source"), claims.Reinstatement(NOW, "gone", "a false alarm"))
    assert builder.codes(draft, withdrawal(draft.content("source"), name), back) == expected
