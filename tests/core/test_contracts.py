"""What a contract can demand beyond the basics: rubrics, rules, selection history, inputs and obligations."""

import pytest

from modelseal import errors, limits
from modelseal.api import base, contract
from modelseal.core import claims, codec, coverage, obligations, publication, records, rubrics
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, USE, Node, judgement, sha, withdrawal


def test_each_kind_of_evaluation_is_needed():
    def draft():
        kinds = [{"kind": kind, "thresholds": [{"metric": "f1", "min": 0.8}]} for kind in ("accuracy", "security")]
        return builder.Draft(policy=builder.Policy(evaluations=kinds))

    assert builder.codes(draft()) == set()
    partial = draft()
    del partial.claims["evaluation:security"]
    assert builder.codes(partial) == {Code.EVALUATION_MISSING}


@pytest.mark.parametrize(
    ("cohort", "scores", "expected"),
    [
        ("*", {"en": 0.9, "de": 0.8}, set()),
        ("*", {"en": 0.9, "de": 0.7}, {Code.METRIC_FAILS_RUBRIC}),
        ("*", {}, {Code.METRIC_MISSING}),
        ("en", {"en": 0.9, "de": 0.1}, set()),
        ("fr", {"en": 0.9}, {Code.METRIC_MISSING}),
    ],
)
def test_thresholds_can_hold_for_each_cohort(cohort, scores, expected):
    rubric = {"thresholds": [{"metric": "f1", "min": 0.8, "cohort": cohort}]}
    draft = builder.Draft(policy=builder.Policy(evaluations=[rubric]))
    draft.evaluation["cohorts"] = {name: claims.Cohort(50, {"f1": score}) for name, score in scores.items()}
    draft.approval["scope"] = tuple(scores)
    assert builder.codes(draft) == expected


def ruled(*clauses):
    rules = [{"name": f"rule-{index}", "anyOf": list(facts)} for index, facts in enumerate(clauses)]
    return builder.Draft(policy=builder.Policy(rules=rules, unknownProvenanceUses=[USE]))


def every_source(**fields):
    return lambda d: [d.nodes[node].fields.update(fields) for node in ("shared", "source", "weights")] and None


def revoke_pool(draft):
    draft.nodes["pool"] = Node("dataset", "pool")
    draft.nodes["train"].edges.append(("pooled", "pool"))
    return [withdrawal(draft.content("pool"))]


def erase(draft):
    return [judgement("governance", draft.content("source"), claims.Tombstone(NOW, "rows", "DPO", ("training",)))]


def add_hardware(draft):
    draft.nodes["gpu"] = Node("hardware", "H100")
    draft.nodes["train"].edges.append(("ran-on", "gpu"))


# Each fact, whether it holds for the good release, and an edit that turns it round.
FACTS = {
    "no-revoked-ancestor": (True, revoke_pool),
    "no-erased-ancestor": (True, erase),
    "no-unknown-provenance": (True, every_source(provenance="unknown")),
    "all-ancestors-valid": (False, lambda d: d.permissions.update(weights={})),
    "sources-licensed": (False, every_source(licence="MIT")),
    "licences:MIT,Apache-2.0": (False, every_source(licence="MIT")),
    "sources-located": (False, every_source(location="s3://data")),
    "transformations-have-code": (False, lambda d: d.nodes["prepare"].fields.update(commit="abc123")),
    "predictions-kept": (False, lambda d: d.evaluation.update(predictions=sha("kept"))),
    "has:hardware": (False, add_hardware),
    "publication-ready": (False, lambda d: select(d)),
}


@pytest.mark.parametrize("fact", FACTS)
def test_each_fact_can_hold_and_fail(fact):
    holds, turn = FACTS[fact]
    turned = ruled([fact])
    outcomes = [builder.codes(ruled([fact])), builder.codes(turned, *(turn(turned) or ()))]
    assert outcomes == [set(), {Code.RULE_FAILED}][:: 1 if holds else -1]


def test_rules_are_an_and_of_ors_and_a_failure_names_its_clause():
    draft = ruled(["all-ancestors-valid", "no-revoked-ancestor"], ["all-ancestors-valid", "has:compiler"])
    (finding,) = builder.standing(draft).findings
    assert (finding.code, finding.subject) == (Code.RULE_FAILED, "rule-1")


def test_an_unknown_fact_is_refused_with_the_contract():
    with pytest.raises(errors.InputError, match=r"spec.rules\[0\].anyOf\[0\]"):
        builder.judge(*ruled(["not no-revoked-ancestor"]).policy.manifests())


def candidate(name, objective, components=None, **fields):
    good = {"configuration": sha(name), "component_set": components or sha(f"set-{name}"), "saw_test_set": False}
    return claims.Candidate(name, objective, **(good | fields))


def history(draft, **fields):
    good = {
        "attempted": 3,
        "candidates": (
            candidate("b", 0.2, publication.component_set(draft.closure)),
            candidate("a", 0.3),
            candidate("c", None, failure="out of memory"),
        ),
        "objective": "validation loss",
        "direction": "minimize",
        "population": claims.Population("development", sha("validation")),
        "winner": "b",
        "program": sha("search.py"),
        "packages": (claims.Package("seed-1", sha("m1")), claims.Package("seed-2", sha("m2"))),
        "results": ("seed-1", "seed-2"),
        "allowed_manifests": (sha("m1"), sha("m2")),
    }
    return claims.Selection(NOW, **(good | fields))


def select(draft, **fields):
    draft.extra_claims.append(builder.sign("trainer", draft.digest, history(draft, **fields)))


def with_loser(draft, loser):
    winner, _, failed = history(draft).candidates
    return {"candidates": (winner, loser, failed)}


HISTORIES = [
    (None, lambda d: {}),
    (None, lambda d: with_loser(d, candidate("a", 0.2)) | {"tie_break": "first-listed"}),
    (None, lambda d: with_loser(d, candidate("a", 0.1)) | {"direction": "maximize"}),
    (Code.CANDIDATE_UNDISCLOSED, lambda d: {"attempted": 4}),
    (Code.CANDIDATE_UNDISCLOSED, lambda d: with_loser(d, candidate("c", 0.3))),
    (Code.CANDIDATE_UNDISCLOSED, lambda d: with_loser(d, candidate("a", None))),
    (Code.CANDIDATE_UNDISCLOSED, lambda d: with_loser(d, candidate("a", "NaN"))),
    (Code.SEARCH_NOT_HASHED, lambda d: {"program": None}),
    (Code.SEARCH_NOT_HASHED, lambda d: with_loser(d, candidate("a", 0.3, configuration=None))),
    (Code.SELECTED_ON_TEST_SET, lambda d: with_loser(d, candidate("a", 0.3, saw_test_set=True))),
    (Code.SELECTED_ON_TEST_SET, lambda d: with_loser(d, candidate("a", 0.3, saw_test_set=None))),
    (Code.SELECTED_ON_TEST_SET, lambda d: {"population": claims.Population("test")}),
    (Code.SELECTED_ON_TEST_SET, lambda d: {"population": claims.Population("development", d.content("held-out"))}),
    (Code.WINNER_NOT_REPLAYED, lambda d: {"direction": "maximize"}),
    (Code.WINNER_NOT_REPLAYED, lambda d: with_loser(d, candidate("a", 0.2))),
    (Code.WINNER_NOT_REPLAYED, lambda d: {"tolerance": 0.15}),
    (Code.WINNER_NOT_REPLAYED, lambda d: {"attempted": 1, "candidates": history(d).candidates[2:]}),
    (
        Code.WINNER_NOT_REPLAYED,
        lambda d: with_loser(d, candidate("a", 0.1)) | {"direction": "maximize", "tolerance": 0.15},
    ),
    (Code.WINNER_NOT_DEPLOYED, lambda d: with_loser(d, candidate("a", 0.1)) | {"winner": "a"}),
    (Code.DIGESTS_CONFLATED, lambda d: with_loser(d, candidate("a", 0.3, d.digest))),
    (Code.DIGESTS_CONFLATED, lambda d: with_loser(d, candidate("a", 0.3, publication.runtime(d.closure)))),
    (Code.RESULTS_UNMATCHED, lambda d: {"results": ("seed-1", "seed-2", "lucky")}),
    (Code.RESULTS_UNMATCHED, lambda d: {"packages": (*history(d).packages, claims.Package("hidden", sha("m3")))}),
    (Code.TOO_FEW_REPLICATIONS, lambda d: {"allowed_manifests": (sha("m1"),)}),
    (
        Code.TOO_FEW_REPLICATIONS,
        lambda d: {"packages": tuple(claims.Package(n, sha("m1")) for n in "xyz"), "results": tuple("xyz")},
    ),
]


@pytest.mark.parametrize("required", [True, False])
@pytest.mark.parametrize(("code", "fields"), HISTORIES)
def test_selection_history_is_a_second_verdict_that_a_contract_can_require(code, fields, required):
    draft = builder.Draft(policy=builder.Policy(publication={"required": required, "minReplications": 2}))
    select(draft, **fields(draft))
    ruling, expected = builder.standing(draft).ruling.verdict, {code} - {None}
    assert {finding.code for finding in ruling.publication} == expected
    assert {finding.code for finding in ruling.findings} == (expected if required else set())


def test_no_history_is_runnable_and_not_publication_ready():
    assert builder.standing(builder.Draft()).ruling.verdict.publication is None
    ruling = builder.standing(builder.Draft(policy=builder.Policy(publication={}))).ruling.verdict
    assert (ruling.findings, [finding.code for finding in ruling.publication]) == ((), [Code.SELECTION_MISSING])


def publication_codes(draft, *extra):
    return [finding.code for finding in builder.standing(draft, *extra).ruling.verdict.publication]


def test_a_history_that_no_contract_asks_for_is_judged_with_no_least_number_of_replications():
    draft = builder.Draft()
    select(draft, packages=(), results=())
    assert publication_codes(draft) == []


def test_a_replication_needs_a_result_and_a_history_may_be_checked_before_there_is_a_bundle():
    found = publication.problems(history(builder.Draft(), results=("seed-1",)), None, 2)
    assert [code for code, _ in found] == [Code.RESULTS_UNMATCHED, Code.TOO_FEW_REPLICATIONS]


def test_a_history_vouches_until_it_is_withdrawn_or_superseded_and_counts_against_until_it_is_lifted():
    draft = builder.Draft()
    select(draft, program=None)
    flawed = claims.Claim(draft.extra_claims[0]).digest
    lift = judgement("trainer", flawed, claims.Supersession(NOW, "wrong"))
    both = [Code.SELECTION_MISSING, Code.SEARCH_NOT_HASHED]
    assert publication_codes(draft, lift) == [Code.SELECTION_MISSING]
    assert publication_codes(draft, withdrawal(flawed)) == both
    assert publication_codes(draft, lift, withdrawal(claims.Claim(lift["spec"]["claim"]).digest)) == both


@pytest.mark.parametrize("lost", ["bundle", "tokenizer"])
def test_a_history_is_judged_though_a_record_is_missing(lost):
    draft = builder.Draft()
    select(draft)
    draft.records.remove(draft.bundle_text if lost == "bundle" else draft.text(lost))
    assert publication_codes(draft) == [Code.WINNER_NOT_DEPLOYED]


def test_a_history_is_judged_though_the_serving_spec_has_no_canonical_form():
    draft = builder.Draft()
    draft.bundle_text = draft.bundle_text.replace('"serving":{', f'"serving":{{"odd":{2**60},')
    select(draft)
    assert publication_codes(draft) == []


def test_predictions_are_not_kept_where_nothing_was_evaluated():
    draft = ruled(["predictions-kept"])
    draft.policy.contract["evaluations"] = []
    assert builder.codes(draft) == {Code.RULE_FAILED}


def test_a_licence_in_a_rule_may_have_a_colon():
    draft = ruled(["licences:https://example.com/terms"])
    every_source(licence="https://example.com/terms")(draft)
    assert builder.codes(draft) == set()


def test_the_component_set_leaves_out_the_runtime():
    first, second = builder.Draft(), builder.Draft(image="other.example/x@" + sha("other"))
    assert publication.component_set(first.closure) == publication.component_set(second.closure)
    assert publication.runtime(first.closure) != publication.runtime(second.closure)


def test_a_transformation_may_have_many_role_bound_inputs_and_outputs():
    def draft():
        made = builder.Draft()
        made.nodes["train"].edges[1] = ("derived-from", "weights", "teacher")
        made.nodes["train"].fields |= {"commit": "abc123", "parameters": {"epochs": 3}, "contributors": ("ml-team",)}
        made.nodes["calibration"].edges.append(("produced-by", "train", "temperature"))
        return made

    assert builder.codes(draft()) == set()
    half = draft()
    del half.claims["build:calibration-r7"]
    assert builder.codes(half) == {Code.BUILD_MISSING}


TRAINER = {"name": "train", "image": "ml.example/train@" + sha("train"), "command": ["train"]}


def run_job(draft, inputs, *extra):
    draft.policy.contract["exemptions"] = [TRAINER | {"anyArgs": True, "requireInputs": True}]
    pod = {
        "metadata": {"annotations": {base.INPUTS_ANNOTATION: ", ".join(inputs)}},
        "spec": {"containers": [TRAINER | {"args": ["--epochs=3"]}]},
    }
    judge = builder.judge(*draft.policy.manifests(), draft.release(), *extra)
    return {finding.code for finding in judge.admit_manifest("prod", pod, NOW).findings}


def test_a_training_pod_must_name_inputs_that_are_permitted_and_not_withdrawn():
    draft = builder.Draft()
    draft.permissions["held-out"]["not_after"] = NOW
    prepared, fresh = draft.content("prepared"), sha("fresh data")
    permit = judgement("data-office", fresh, claims.DataUse(NOW, "permitted", (USE,), "MIT"))
    assert run_job(draft, [prepared, draft.record("shared"), fresh], permit) == set()
    assert run_job(draft, []) == run_job(draft, ["train-v3"]) == {Code.INPUTS_NOT_NAMED}
    assert run_job(draft, [fresh]) == {Code.PERMISSION_MISSING}
    assert run_job(draft, [draft.content("held-out")]) == {Code.PERMISSION_EXPIRED}
    assert run_job(draft, [fresh], permit, withdrawal(fresh)) == {Code.WITHDRAWN}
    assert run_job(draft, [prepared], withdrawal(draft.content("source"))) == {Code.WITHDRAWN}


def test_an_obligation_is_watched_then_overdue_and_never_bears_on_admission():
    duty = {"name": "summary", "due": (NOW + DAY).isoformat(), "deliverable": "a data summary", "source": "the licence"}
    draft = builder.Draft(policy=builder.Policy(obligations=[duty]))

    def state(at, *extra):
        (progress,) = obligations.progress(builder.judge(*draft.policy.manifests(), *extra).hearing("prod", at))
        return progress.state, progress.finding and progress.finding.code

    def deliver(signer="governance", contract="standard"):
        return judgement(signer, sha("summary.pdf"), claims.Deliverable(NOW, contract, "summary"))

    overdue = ("Overdue", Code.OBLIGATION_OVERDUE)
    assert state(NOW) == ("Watched", None)
    assert state(NOW + DAY) == state(NOW + DAY, deliver("ana")) == state(NOW + DAY, deliver(contract="x")) == overdue
    assert state(NOW + DAY, deliver()) == ("Delivered", None)
    assert builder.codes(draft, at=NOW + DAY) == set()


def test_coverage_describes_and_never_gates():
    draft = builder.Draft()
    draft.nodes["source"].fields["location"] = "s3://data"
    draft.nodes["train"].fields["contributors"] = ("ml-team",)
    measured = coverage.measure(draft.closure.lineage.records)
    assert measured == pytest.approx((1 / 3, 1 / 2, 1, 2 / 3, 1 / 10, 3))
    assert measured.summary == round(0.25 / 3 + 0.25 / 2 + 0.25 + 0.15 * 2 / 3 + 0.10 / 10, 4)
    assert coverage.measure({}).summary == 0
    assert builder.codes(draft) == set()


def test_rules_and_selection_history_bear_on_promotions_and_not_on_restarts():
    draft = ruled(["no-erased-ancestor"])
    draft.policy.contract["publication"] = {"required": True}
    select(draft)
    replaced = judgement("trainer", claims.Claim(draft.extra_claims[0]).digest, claims.Supersession(NOW, "wrong"))
    assert builder.codes(draft, replaced, *erase(draft)) == {Code.RULE_FAILED, Code.SELECTION_MISSING}
    assert builder.codes(draft, replaced, *erase(draft), draft.retention()) == set()


def test_a_rubrics_record_holds_every_threshold_in_whatever_order_they_are_listed():
    thresholds = [{"metric": "f1", "min": 0.8}, {"metric": "f1", "cohort": "en", "max": 0.9}]
    (text,) = {
        rubrics.record(contract.Rubric.model_validate({"thresholds": t})) for t in (thresholds, thresholds[::-1])
    }
    assert records.parse(text.encode()).parameters == {
        "thresholds": [
            {"metric": "f1", "cohort": "en", "min": None, "max": 0.9},
            {"metric": "f1", "cohort": None, "min": 0.8, "max": None},
        ]
    }


def test_a_metric_may_have_only_a_ceiling_and_lie_on_it():
    draft = builder.Draft(policy=builder.Policy(evaluations=[{"thresholds": [{"metric": "f1", "max": 0.91}]}]))
    assert builder.codes(draft) == set()


def test_a_training_pods_inputs_are_bounded_and_must_be_readable_and_whole(monkeypatch):
    draft = builder.Draft()
    permitted = [draft.content(node) for node in ("shared", "source", "held-out")]
    monkeypatch.setattr(limits, "INPUTS_PER_POD", 2)
    assert run_job(draft, permitted[:1]) == run_job(draft, permitted[:2]) == set()
    assert run_job(draft, permitted) == {Code.INPUTS_NOT_NAMED}
    cut = records.write(records.new("weights", "cut", edges=(records.Edge(sha("nowhere"), "derived-from"),)))
    pack = builder.resource("LineagePack", "odd", {"records": ["[", cut]}, "prod")
    assert run_job(draft, [sha("[")], pack) == {Code.RECORD_MALFORMED}
    assert run_job(draft, [sha(cut)], pack) == {Code.RECORD_MISSING}
    pack["metadata"]["namespace"] = "elsewhere"
    assert run_job(draft, [sha(cut)], pack) == {Code.PERMISSION_MISSING}


def test_a_training_pod_needs_permissions_even_where_releases_do_not():
    draft = builder.Draft(policy=builder.Policy(requirePermissions=False))
    draft.permissions["source"]["licence"] = "MIT"
    assert run_job(draft, [sha("fresh data")]) == {Code.PERMISSION_MISSING}
    assert run_job(draft, [draft.content("source")]) == {Code.DECISION_REOPENED}


def test_a_training_pod_is_judged_by_the_releases_that_are_there_now():
    draft = builder.Draft(policy=builder.Policy(exemptions=[TRAINER | {"requireInputs": True}]))
    pod = {"spec": {"containers": [TRAINER]}}
    judge = builder.judge(*draft.policy.manifests())
    assert [finding.code for finding in judge.admit_manifest("prod", pod, NOW).findings] == [Code.INPUTS_NOT_NAMED]
    pod["metadata"] = {"annotations": {base.INPUTS_ANNOTATION: draft.content("source")}}
    assert not judge.admit_manifest("prod", pod, NOW).admitted
    judge.world.put(draft.release())
    assert judge.admit_manifest("prod", pod, NOW).admitted


def test_the_component_set_is_written_as_noema_manifests_write_it():
    draft = builder.Draft()
    draft.nodes["weights"].fields["parameters"] = {"format": "onnx"}
    draft.nodes["tokenizer"].fields["content"] = None
    named = {"calibration": "calibration-r7", "weights": "encoder", "adapter": "head-r7", "tokenizer": "tokenizer-r7"}
    components = [
        {"id": name, "role": role, "format": "onnx" if role == "weights" else role, "sha256": sha(name)[7:]}
        for role, name in named.items()
    ]
    components[-1]["sha256"] = ""
    document = {"schema_version": 1, "kind": "noema.trained_artifact_runtime_components", "components": components}
    assert publication.component_set(draft.closure) == codec.digest(codec.canonical(document))
