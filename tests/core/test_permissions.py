"""Each source is judged by its own decisions, even where one claim covers many."""

import pytest

from modelseal.core import claims
from modelseal.core.codes import Code
from tests import builder
from tests.builder import NOW, USE, Node, judgement
from tests.core import filings
from tests.core.spoilers import tools

BOTH = ("shared", "source")


def under_one_claim(draft, **fields):
    for node in BOTH:
        del draft.permissions[node]
    draft.extra_claims.append(tools.permit([draft.content(node) for node in BOTH], **fields))
    return draft


def blamed(draft, *extra):
    return {(finding.code, finding.path[-1], finding.ends) for finding in builder.standing(draft, *extra).findings}


def decision(subject, verdict="denied", use=USE):
    return judgement("data-office", subject, claims.DataUse(NOW, verdict, (use,), "CC-BY-4.0"))


def test_a_lapsed_claim_is_reported_for_each_source_that_it_covers():
    expected = {(Code.PERMISSION_EXPIRED, name, True) for name in ("shared-source", "source-r7")}
    assert blamed(under_one_claim(builder.Draft(), not_after=NOW)) == expected


@pytest.mark.parametrize("node", BOTH)
@pytest.mark.parametrize("naming", [builder.Draft.record, builder.Draft.content])
def test_a_denial_or_a_correction_singles_out_one_source(node, naming):
    draft = under_one_claim(builder.Draft())
    subject, name = naming(draft, node), draft.nodes[node].name
    assert blamed(draft, decision(subject)) == {(Code.USE_DENIED, name, True)}
    correction = judgement("data-office", subject, claims.Declaration(NOW, "MIT"))
    assert blamed(draft, correction) == {(Code.DECISION_REOPENED, name, False)}


def test_a_source_with_another_licence_is_judged_apart():
    draft = builder.Draft()
    draft.nodes["source"].fields["licence"] = "MIT"
    assert blamed(under_one_claim(draft)) == {(Code.DECISION_REOPENED, "source-r7", False)}


def test_a_source_that_only_evaluated_is_judged_apart():
    draft = builder.Draft()
    draft.nodes["prepare"].edges[1] = ("evaluated-on", "source")
    assert blamed(under_one_claim(draft, not_after=NOW)) == {
        (Code.PERMISSION_EXPIRED, "shared-source", True),
        (Code.PERMISSION_EXPIRED, "source-r7", False),
    }


def test_a_source_with_no_decision_does_not_pass_as_the_data_prepared_from_it():
    draft = builder.Draft()
    draft.nodes["source"].fields["licence"] = ""
    del draft.permissions["source"]
    assert blamed(draft) == {(Code.PERMISSION_MISSING, "source-r7", False)}


@pytest.mark.parametrize("crawled", [False, True])
def test_only_a_transformation_passes_permissions_down(crawled):
    draft = builder.Draft()
    draft.nodes["copy"] = Node("dataset", "copy", ("derived-from", "shared"))
    draft.nodes["crawl"] = Node("transformation", "crawl")
    draft.nodes["source"].edges += [("derived-from", "copy"), *[("produced-by", "crawl")] * crawled]
    draft.permissions["copy"] = {}
    del draft.permissions["source"]
    assert blamed(draft) == {(Code.PERMISSION_MISSING, "source-r7", False)}


def test_a_denial_is_no_permission_even_once_it_is_lifted():
    draft = builder.Draft()
    del draft.permissions["source"]
    denial = decision(draft.content("source"))
    lift = filings.supersede("data-office", filings.digest_of(denial))
    assert blamed(draft, denial, lift) == {(Code.PERMISSION_MISSING, "source-r7", False)}


def test_what_needs_no_decision_is_not_held_to_one_for_another_use():
    draft = builder.Draft()
    assert blamed(draft, decision(draft.content("weights"), "permitted", "ads")) == set()


@pytest.mark.parametrize("naming", [builder.Draft.record, builder.Draft.content])
def test_a_denial_counts_for_what_needs_no_decision(naming):
    draft = builder.Draft()
    draft.extra_claims.append(decision(naming(draft, "weights"))["spec"]["claim"])
    assert blamed(draft) == {(Code.USE_DENIED, "encoder", True)}


def test_a_denial_of_what_was_only_pooled_refuses_nothing():
    draft = builder.Draft(policy=builder.Policy(requirePermissions=False))
    draft.nodes["pool"] = Node("dataset", "pool")
    draft.nodes["train"].edges.append(("pooled", "pool"))
    assert blamed(draft, decision(draft.content("pool"))) == set()


def test_the_permitted_uses_are_those_that_every_source_has_now():
    draft = builder.Draft()
    source, uses = draft.content("source"), ("denied", "lapsed", "relicensed", "superseded", "open")
    draft.permissions["shared"]["uses"] = (USE, *uses)
    replaced = decision(source, "permitted", "superseded")
    extra = [
        *(decision(source, "permitted", use) for use in ("denied", "open")),
        decision(source, "denied", "denied"),
        judgement("data-office", source, claims.DataUse(NOW, "permitted", ("lapsed",), "CC-BY-4.0", not_after=NOW)),
        judgement("data-office", source, claims.DataUse(NOW, "permitted", ("relicensed",), "MIT")),
        replaced,
        filings.supersede("data-office", filings.digest_of(replaced)),
    ]
    assert builder.standing(draft, *extra).ruling.verdict.permitted_uses == ("open", USE)


def test_where_no_decision_is_demanded_no_use_is_said_to_be_permitted():
    draft = builder.Draft(policy=builder.Policy(requirePermissions=False, unknownProvenanceUses=[USE]))
    draft.nodes["source"].fields["provenance"] = "unknown"
    ruling = builder.standing(draft).ruling.verdict
    assert (ruling.findings, ruling.permitted_uses) == ((), ())


def test_no_exception_stands_in_for_a_withdrawn_permission():
    draft = builder.Draft()
    leave = filings.waiver(draft.digest, Code.PERMISSION_MISSING)
    assert builder.codes(draft, leave, builder.withdrawal(draft.claim_digest("use:source"))) == {Code.CLAIM_WITHDRAWN}
