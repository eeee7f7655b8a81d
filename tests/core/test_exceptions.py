"""An exception waives one finding, in its scope and for its time."""

import pytest

from modelseal.core import claims, waivers
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, judgement, withdrawal
from tests.core.filings import digest_of, outcome, supersede, waiver


def lapsed():
    draft = builder.Draft()
    draft.permissions["source"]["not_after"] = NOW
    return draft


def test_an_exception_waives_one_finding_and_shows_in_every_verdict():
    draft = lapsed()
    leave = waiver(draft.digest, Code.PERMISSION_EXPIRED)
    judge = builder.judge(*draft.policy.manifests(), draft.release(), leave)
    admission = judge.admit_manifest("prod", draft.template(), NOW)
    (notice,) = admission.notices
    assert (admission.findings, notice.code) == ((), Code.PERMISSION_EXPIRED)
    assert "Waived by on-call" in notice.fix
    assert "Controls: watched" in notice.fix
    assert judge.standing("prod", draft.digest, NOW).ruling.verdict.next_expiry == NOW + DAY
    assert judge.standing("prod", draft.digest, NOW + DAY).ended


@pytest.mark.parametrize(
    "fields", [{"signer": "ana"}, {"namespaces": ("staging",)}, {"not_after": NOW}, {"finding_subject": "another"}]
)
def test_an_exception_outside_its_role_scope_or_time_waives_nothing(fields):
    draft = lapsed()
    assert builder.codes(draft, waiver(draft.digest, Code.PERMISSION_EXPIRED, **fields)) == {Code.PERMISSION_EXPIRED}


def test_an_exception_can_be_superseded_and_waives_no_other_code():
    draft = lapsed()
    leave = waiver(draft.digest, Code.PERMISSION_EXPIRED)
    assert builder.codes(draft, leave, supersede("on-call", digest_of(leave))) == {Code.PERMISSION_EXPIRED}
    assert builder.codes(draft, waiver(draft.digest, Code.APPROVAL_EXPIRED)) == {Code.PERMISSION_EXPIRED}


def test_an_exception_must_name_which_of_several_findings_it_waives():
    draft = lapsed()
    draft.permissions["shared"]["not_after"] = NOW
    assert len(builder.standing(draft, waiver(draft.digest, Code.PERMISSION_EXPIRED)).findings) == 2
    named = waiver(draft.digest, Code.PERMISSION_EXPIRED, finding_subject=draft.record("source"))
    assert [finding.subject for finding in builder.standing(draft, named).findings] == [draft.record("shared")]


def test_an_exception_inside_a_release_counts_only_if_the_approval_lists_it():
    for listed, expected in [(False, {Code.PERMISSION_EXPIRED}), (True, set())]:
        draft = lapsed()
        leave = waiver(draft.digest, Code.PERMISSION_EXPIRED)
        draft.extra_claims.append(leave["spec"]["claim"])
        draft.approval["exceptions"] = (digest_of(leave),) * listed
        assert builder.codes(draft) == expected


def test_no_exception_waives_identity_or_a_withdrawal():
    draft = builder.Draft()
    draft.extra_claims.append("{}")
    gone = [withdrawal(draft.content("source")), withdrawal(draft.claim_digest("approval:ana"))]
    never = {Code.CLAIM_MALFORMED, Code.WITHDRAWN, Code.CLAIM_WITHDRAWN}
    leaves = [waiver(draft.digest, code) for code in (*never, Code.APPROVAL_MISSING)]
    assert builder.codes(draft, *gone, *leaves) == never
    assert [finding.code for finding in outcome(leaves[0]).findings] == [Code.NOT_WAIVABLE]
    assert outcome(leaves[-1]).findings == ()


def test_no_exception_lifts_a_retirement_or_covers_for_what_could_hide_a_withdrawal():
    draft = builder.Draft()
    retirement = judgement("ana", draft.digest, claims.Retirement(NOW, "end of life"))
    assert builder.codes(draft, retirement, waiver(draft.digest, Code.RETIRED)) == {Code.RETIRED}
    for code in (Code.EVIDENCE_WITHDRAWN, Code.RECORD_MISSING, Code.LIMIT_EXCEEDED, Code.CONTRACT_MISSING):
        assert not waivers.can_waive(code)


def test_of_two_exceptions_the_longer_one_is_noted():
    draft = lapsed()
    leaves = [waiver(draft.digest, Code.PERMISSION_EXPIRED, not_after=NOW + days * DAY) for days in (1, 3, 2)]
    idle = waiver(draft.digest, Code.APPROVAL_EXPIRED, not_after=NOW + 4 * DAY)
    ruling = builder.standing(draft, idle, *leaves).ruling.verdict
    assert (ruling.findings, ruling.next_expiry) == ((), NOW + 3 * DAY)
    assert [notice.ends for notice in ruling.notices] == [False]


def test_a_withdrawn_exception_waives_nothing():
    draft = lapsed()
    leave = waiver(draft.digest, Code.PERMISSION_EXPIRED)
    assert Code.PERMISSION_EXPIRED in builder.codes(draft, leave, withdrawal(digest_of(leave)))


def test_a_withdrawn_claim_that_nothing_needs_is_noted_and_ends_nothing():
    draft = builder.Draft()
    draft.approvers = ["ana", "ben"]
    ruling = builder.standing(draft, withdrawal(builder.key("ben").public.fingerprint)).ruling.verdict
    assert (ruling.findings, [(n.code, n.ends) for n in ruling.notices]) == ((), [(Code.CLAIM_WITHDRAWN, False)])


def test_a_claim_that_counts_for_nothing_does_not_stand_in_an_exceptions_way():
    draft = lapsed()
    draft.extra_claims.append(builder.sign("trainer", draft.digest, claims.Rejection(NOW, "not my call")))
    assert builder.codes(draft, waiver(draft.digest, Code.PERMISSION_EXPIRED)) == set()


def test_an_exception_keeps_a_promoted_release_whose_live_copy_is_gone():
    draft = lapsed()
    judge = builder.judge(*draft.policy.manifests(), draft.retention())
    assert judge.standing("prod", draft.digest, NOW).ended
    judge.world.put(waiver(draft.digest, Code.PERMISSION_EXPIRED))
    assert judge.standing("prod", draft.digest, NOW).admitted
