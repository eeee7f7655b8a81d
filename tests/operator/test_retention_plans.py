"""Which copies the operator makes and drops."""

import pytest

from modelseal import limits
from modelseal.core import claims
from modelseal_operator import retention, sightings
from tests import builder

NOW, DAY = builder.NOW, builder.DAY
SERVED = retention.Use(served=True)


def plan(draft, uses, *extra):
    judge = builder.judge(*draft.policy.manifests(), *extra)
    return retention.plan(judge, builder.NAMESPACE, uses, NOW)


def kept(planned):
    """Each copy's name, and whether it is promoted, in the order of writing."""
    return [(copy.spec.name, copy.spec.promoted_at is not None) for copy in planned.keep]


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (retention.Use(), []),
        (SERVED, [("r6", False), ("r7", True)]),
        (retention.Use(leaving=True), [("r6", False)]),
    ],
)
def test_a_release_is_kept_once_it_has_served_and_after_its_rollback(use, expected):
    r7 = builder.good()
    assert kept(plan(r7, {r7.digest: use}, *r7.releases())) == expected


def test_a_release_that_fails_a_gate_is_not_promoted_by_serving():
    r7 = builder.good()
    r7.evaluation["metrics"] = {"f1": 0.1}
    assert kept(plan(r7, {r7.digest: SERVED}, *r7.releases())) == []


@pytest.mark.parametrize("pruned", [False, True])
def test_settled_copies_are_neither_written_again_nor_dropped(pruned):
    r7 = builder.good()
    copies = [r7.retention(), r7.rollback.retention(promoted=False)]
    assert plan(r7, {r7.digest: SERVED}, *copies, *([] if pruned else r7.releases())) == ([], [])


def test_a_kept_rollback_is_promoted_with_its_template_when_it_serves():
    r6 = builder.Draft("r6")
    use = retention.Use(served=True, templates={"Deployment/triage": "{}"})
    (copy,) = plan(r6, {r6.digest: use}, r6.retention(promoted=False)).keep
    assert (copy.spec.promoted_at, copy.spec.templates, copy.fresh) == (NOW, use.templates, False)


def test_a_restriction_that_joins_the_live_release_is_kept():
    r7 = builder.Draft()
    copy = r7.retention()
    denial = builder.sign("data-office", r7.content("source"), claims.DataUse(NOW, "denied", (builder.USE,)))
    r7.extra_claims = [denial, builder.sign("stranger", r7.digest, claims.Retirement(NOW, "forged"))]
    (revised,) = plan(r7, {}, copy, r7.release()).keep
    assert [each.claim for each in revised.spec.later] == [denial]


@pytest.mark.parametrize(("in_use", "dropped"), [([], [0, 1]), ([0], [1]), ([1], [])])
def test_the_latest_promotions_those_in_use_and_their_rollbacks_stay(in_use, dropped):
    drafts = []
    for number in range(limits.RETAINED_PER_MODEL + 3):
        drafts.append(builder.Draft(f"r{number}", rollback=drafts[-1] if drafts else None))
    copies = [d.retention(promotedAt=(NOW - DAY + n * DAY / 24).isoformat()) for n, d in enumerate(drafts)]
    other_model = builder.Draft("other", model="other").retention(promotedAt=(NOW - 2 * DAY).isoformat())
    planned = plan(drafts[0], {drafts[number].digest: SERVED for number in in_use}, *copies, other_model)
    assert planned == ([], sorted(drafts[number].digest for number in dropped))


def test_a_sighting_keeps_its_first_time_and_goes_with_its_claim():
    old, new, gone = map(builder.sha, ("old", "new", "gone"))
    shards = sightings.plan({old: NOW - DAY, gone: NOW - DAY}, [old, new], NOW)
    assert {claim: at for shard in shards.values() for claim, at in shard.items()} == {old: NOW - DAY, new: NOW}
