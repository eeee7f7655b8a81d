"""A builder's provenance, ours or another tool's, must name an output and its recorded inputs."""

import pytest

from modelseal.core import builds, claims, records
from modelseal.core.codes import Code
from modelseal.core.signing import envelopes, statements
from tests import builder
from tests.builder import Node, sha


def attest(draft, subjects, *digests):
    """Another tool's provenance for the adapter, in place of ours."""
    dependencies = tuple(claims.Dependency(digest=dict([digest.split(":")])) for digest in digests)
    body = claims.Build(claims.BuildDefinition("https://ci.example/v1", None, dependencies))
    draft.claims["build:head-r7"] = builder.sign("trainer", subjects, body)


def inputs(draft, *nodes):
    return [draft.content(node) for node in nodes or ("prepared", "weights", "code", "recipe")]


def test_our_provenance_names_its_builder_its_transformation_and_each_input():
    draft = builder.Draft()
    draft.nodes["code"].fields["commit"] = "abc123"
    output = next(each for each in builds.outputs(draft.closure.lineage) if each.record.kind == "adapter")
    body = builds.provenance(output, "ci")
    definition = body.build_definition
    assert (body.run_details, definition.external_parameters) == (
        {"builder": {"id": "ci"}},
        {"transformation": "train-r7"},
    )
    assert body.inputs == {*inputs(draft), "gitCommit:abc123"}
    assert {each.name for each in definition.resolved_dependencies} == {
        "prepared-r7",
        "encoder",
        "train.py",
        "recipe-r7",
    }


@pytest.mark.parametrize(("edge", "kind"), [("ran-on", "hardware"), ("pooled", "dataset")])
def test_foreign_provenance_may_leave_out_the_machine_and_the_pool_and_nothing_else(edge, kind):
    draft = builder.Draft()
    draft.nodes["beside"] = Node(kind, "beside")
    draft.nodes["train"].edges.append((edge, "beside"))
    attest(draft, draft.content("adapter"), *inputs(draft))
    assert builder.codes(draft) == set()
    attest(draft, draft.content("adapter"), *inputs(draft)[1:])
    assert builder.codes(draft) == {Code.BUILD_MISMATCH}


def test_code_may_be_attested_by_its_commit_and_a_machine_has_nothing_to_attest():
    draft = builder.Draft()
    draft.nodes["code"].fields["commit"] = "abc123"
    draft.nodes["gpu"] = Node("hardware", "H100", content=None)
    draft.nodes["train"].edges.append(("ran-on", "gpu"))
    assert builder.codes(draft) == set()
    attest(draft, draft.content("adapter"), "gitCommit:abc123", *inputs(draft, "prepared", "weights", "recipe"))
    assert builder.codes(draft) == set()


def test_provenance_may_name_an_output_by_every_one_of_its_files():
    draft = builder.Draft()
    draft.files["bias.json"] = ("adapter", "bias")
    listed = {p: records.File(sha(t), role, len(t)) for p, (role, t) in draft.files.items() if role == "adapter"}
    draft.nodes["adapter"].fields["content"] = records.content_of(listed)
    files = [file.digest for file in listed.values()]
    assert builder.codes(draft) == set()
    for subjects, expected in [(files, set()), (files[:1], {Code.BUILD_MISSING}), (files[1:], {Code.BUILD_MISSING})]:
        attest(draft, subjects, *inputs(draft))
        assert builder.codes(draft) == expected


def test_data_that_was_only_pooled_needs_no_provenance_no_decision_and_no_known_origin():
    draft = builder.Draft()
    draft.nodes["crawl"] = Node("transformation", "crawl")
    draft.nodes["pool"] = Node("dataset", "pool", ("produced-by", "crawl"), provenance="unknown")
    draft.nodes["train"].edges.append(("pooled", "pool"))
    assert "build:pool" not in draft.claims
    assert builder.codes(draft) == set()


def test_one_matching_claim_among_several_is_enough():
    draft = builder.Draft()
    draft.extra_claims.append(draft.claims["build:head-r7"])
    attest(draft, draft.content("adapter"), sha("something else"))
    assert builder.codes(draft) == set()


@pytest.mark.parametrize("foreign", [False, True])
@pytest.mark.parametrize("edge", ["pooled", "evaluated-on"])
def test_an_attested_input_cannot_be_played_down_to_escape_a_withdrawal(edge, foreign):
    honest, draft = builder.Draft(), builder.Draft()
    for each, how in [(honest, "trained-on"), (draft, edge)]:
        each.nodes["scraped"], each.permissions["scraped"] = Node("dataset", "scraped"), {}
        each.nodes["train"].edges.append((how, "scraped"))
    assert builder.codes(draft) == set()
    draft.claims["build:head-r7"] = honest.claims["build:head-r7"]
    if foreign:
        attest(draft, draft.content("adapter"), sha("scraped"), *inputs(draft))
    assert builder.codes(draft) == (set() if foreign and edge == "evaluated-on" else {Code.BUILD_MISMATCH})
    assert builder.standing(draft, builder.withdrawal(sha("scraped"))).ended


def test_a_withdrawn_input_is_reported_once_and_by_how_it_was_used():
    draft = builder.Draft()
    draft.nodes["raw"], draft.permissions["raw"] = Node("dataset", "raw"), {}
    draft.nodes["split"] = Node("transformation", "split", ("derived-from", "raw"))
    draft.nodes["held-out"].edges.append(("produced-by", "split"))
    (output,) = builds.outputs(draft.closure.held_out(draft.record("held-out")))
    draft.extra_claims.append(builder.sign("trainer", draft.content("held-out"), builds.provenance(output, "ci")))
    for node, code in [("raw", Code.EVIDENCE_WITHDRAWN), ("source", Code.WITHDRAWN)]:
        (finding,) = builder.standing(draft, builder.withdrawal(draft.content(node))).findings
        assert (finding.code, finding.path[-1]) == (code, draft.nodes[node].name)


def test_an_image_may_be_a_transformations_output_and_an_output_may_have_other_edges():
    draft = builder.Draft()
    draft.nodes["bake"] = Node("transformation", "bake", ("used-code", "code"))
    draft.nodes["image"].edges += [("produced-by", "bake"), ("derived-from", "weights")]
    assert [each.transformation.name for each in builds.outputs(draft.closure.lineage)].count("encoder") == 0
    assert builder.codes(draft) == set()


def test_null_in_foreign_provenance_means_empty():
    draft = builder.Draft()
    listed = [{"name": None, "uri": None, "digest": {"sha256": digest[7:]}} for digest in inputs(draft)]
    for dependencies, expected in [([*listed, {"digest": None}], set()), (None, {Code.BUILD_MISMATCH})]:
        definition = {"buildType": "https://ci.example/v1", "resolvedDependencies": dependencies}
        predicate = {"buildDefinition": definition, "runDetails": None}
        payload = statements.write([("head", draft.content("adapter"))], claims.Build.predicate_type(), predicate)
        draft.claims["build:head-r7"] = envelopes.seal(payload, builder.key("trainer"))
        assert builder.codes(draft) == expected


def test_one_claim_for_two_transformations_must_match_each():
    draft = builder.Draft()
    build = claims.Claim(draft.claims.pop("build:head-r7")).body
    del draft.claims["build:prepared-r7"]
    draft.extra_claims.append(builder.sign("trainer", inputs(draft, "adapter", "prepared"), build))
    assert [(f.code, f.path[-1]) for f in builder.standing(draft).findings] == [(Code.BUILD_MISMATCH, "prepared-r7")]


def test_an_input_whose_record_is_missing_is_reported_as_that_alone():
    draft = builder.Draft()
    release = draft.release()
    release["spec"]["records"].remove(draft.text("code"))
    assert builder.codes(draft, release) == {Code.RECORD_MISSING}
