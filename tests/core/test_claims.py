"""What a claim may state, and the names that stored claims rely on."""

from datetime import UTC, datetime

import pytest

from modelseal import errors
from modelseal.core import claims, codec
from modelseal.core.codes import Code
from tests import builder
from tests.builder import NOW, USE, sha


@pytest.mark.parametrize("field", ["issued_at", "not_before", "not_after"])
def test_a_date_must_be_plausible(field):
    def dated(year):
        dates = {"issued_at": NOW, field: datetime(year, 1, 1, tzinfo=UTC)}
        return claims.DataUse(decision="permitted", uses=(USE,), **dates)

    assert [getattr(dated(year), field).year for year in (1970, 9000)] == [1970, 9000]
    for year in (1969, 9001):
        with pytest.raises(ValueError, match="not a plausible date"):
            dated(year)


def test_a_conflict_needs_two_different_values():
    with pytest.raises(ValueError, match="two different values"):
        claims.Conflict(NOW, "licence", (claims.Position("MIT", "the card"), claims.Position("MIT", "the site")))


def test_nothing_is_written_that_could_not_be_read():
    with pytest.raises(errors.InputError, match="reason"):
        claims.statement([("bundle", sha("x"))], claims.Rejection(NOW, ""))


def test_provenance_is_slsa_v1_with_a_build_type_of_our_own():
    claim = claims.Claim(builder.Draft().claims["build:head-r7"])
    assert claim.predicate_type == claims.Build.predicate_type() == "https://slsa.dev/provenance/v1"
    assert claim.body.build_definition.build_type == "https://modelseal.dev/build/v1"


@pytest.mark.parametrize(
    "terms",
    [
        {"rollback": sha("r5")},
        {"stop_plan": True},
        {"scope": ("a",)},
        {"conditions": ("a",)},
        {"exceptions": (sha("a"),)},
    ],
)
def test_approvals_that_differ_in_a_term_make_no_quorum(terms):
    draft = builder.good()
    draft.policy.contract["quorum"] = 2
    body = claims.Claim(draft.claims["approval:ana"]).body
    draft.extra_claims.append(builder.sign("ben", draft.digest, builder.changed(body, **terms)))
    assert Code.QUORUM_NOT_MET in builder.codes(draft)


def test_only_a_digest_is_shortened():
    assert [codec.short(each) for each in ("sha256:" + "a" * 64, "b" * 64)] == ["sha256:aaaaaaaaaaaa…", "b" * 64]
