"""What a ModelRelease's status says."""

import pytest

from modelseal.core import codes, reasons
from modelseal_operator import releases, status, visit
from tests import builder

Code = codes.Code
Reason = reasons.Reason
NOW, DAY = builder.NOW, builder.DAY


def describe(draft, *manifests, at=NOW):
    judge = builder.judge(*draft.policy.manifests(), *manifests)
    return releases.describe(judge, builder.NAMESPACE, draft.name, visit.Report(), at)


def promoted(r7):
    return [*r7.releases(), r7.retention(), r7.rollback.retention(promoted=False)]


STATES = {
    "verified": (builder.Draft.releases, 0, ("Ready", Reason.VERIFIED, True, "Verified")),
    "promoted": (promoted, 0, ("Ready", Reason.PROMOTED, True, "Verified")),
    "its rollback is yet to come": (
        lambda r7: [r7.release()],
        0,
        ("Reconciling", Code.ROLLBACK_MISSING, False, "NotReady"),
    ),
    "its approval lapsed after promotion": (promoted, 91, ("Ready", Reason.PROMOTED, False, "Verified")),
    "its approval lapsed before": (builder.Draft.releases, 91, ("Stalled", Code.APPROVAL_EXPIRED, False, "NotReady")),
    "withdrawn": (
        lambda r7: [*promoted(r7), builder.withdrawal(r7.content("source"))],
        0,
        ("Stalled", Code.WITHDRAWN, False, "Verified"),
    ),
    "its rollback is withdrawn": (
        lambda r7: [*promoted(r7), builder.withdrawal(r7.rollback.digest)],
        0,
        ("Ready", Reason.PROMOTED, False, "NotReady"),
    ),
}


@pytest.mark.parametrize(("manifests", "days", "expected"), STATES.values(), ids=STATES)
def test_kstatus_reason_verified_and_rollback_readiness(manifests, days, expected):
    r7 = builder.good()
    fields, facts, _ = describe(r7, *manifests(r7), at=NOW + days * DAY)
    (state,) = [kind for kind in ("Ready", "Reconciling", "Stalled") if kind in facts and facts[kind].holds]
    assert (state, facts["Ready"].reason, facts["Verified"].holds, fields.rollback_readiness) == expected


def test_the_end_of_a_permission_is_announced_fourteen_days_ahead():
    r7 = builder.good()
    r7.permissions["source"] = {"not_after": NOW + 20 * DAY}
    early = describe(r7, *promoted(r7))
    assert "PermissionEnding" not in early.facts
    assert (early.until, early.fields.next_expiry) == (NOW + 6 * DAY, NOW + 20 * DAY)
    notice = describe(r7, *promoted(r7), at=early.until)
    assert notice.facts["PermissionEnding"].holds
    assert notice.until == NOW + 20 * DAY


def test_a_later_look_at_the_same_facts_writes_nothing():
    r7 = builder.good()
    fields, facts, _ = describe(r7, *r7.releases())
    item = {"metadata": {"generation": 1}}
    item["status"] = status.updated(item, fields, facts, NOW)
    assert status.updated(item, fields, facts, NOW + DAY) == item["status"]
