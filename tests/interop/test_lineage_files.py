import json

import pytest
from verifier.data import models

from modelseal import errors
from modelseal.core import codes
from tests.interop import support

Code = codes.Code


def test_a_hypergraph_keeps_how_each_input_was_used():
    result = support.read(support.receipt())
    assert support.edges(result) == {
        ("clean", "produced-by", "filter"),
        ("filter", "derived-from", "crawl"),
        ("model", "produced-by", "train"),
        ("train", "trained-on", "clean"),
        ("train", "evaluated-on", "exam"),
        ("train", "used-code", "train.py"),
    }
    found = support.named(result)
    assert (found["clean"].provenance, found["exam"].provenance) == (None, "unknown")
    assert "declaredCommercialUse" not in found["crawl"].parameters


def test_blast_radius_and_coverage_agree_with_the_reference_implementation():
    oracle = models.ProvenanceHypergraph.from_dict(support.hypergraph())
    facts = support.read({"specimen": {"hypergraph": support.hypergraph()}}).facts
    assert facts["blastRadius"] == {"crawl": oracle.blast_radius("crawl")}
    ours, theirs = facts["coverage"], oracle.compute_completeness().to_dict()
    # It takes the shortest path from a source, which here is the one from the exam.
    assert (ours.pop("depth"), theirs.pop("lineage_depth")) == (2, 1)
    assert list(ours.values()) == list(theirs.values())


def test_a_revoked_source_is_the_last_thing_said_with_the_command_to_run(tmp_path):
    result = support.run("import", support.save(tmp_path, "receipt", support.receipt()))
    last = result.output.splitlines()[-1]
    assert (result.exit_code, last[:5]) == (0, "ALERT")
    assert "crawl is REVOKED, and reaches clean, model" in last
    assert f"modelseal withdraw sha256:{support.sha('crawl')} --reason" in last


def test_nothing_is_taken_from_a_receipt_that_changed(tmp_path):
    receipt = support.receipt()
    receipt["provenance"]["captured_at_utc"] = "not covered by the digest"
    assert support.read(receipt).entries
    receipt["hypergraph"]["artifacts"][0]["status"] = "VALID"
    (result,) = support.report(support.save(tmp_path, "receipt", receipt), code=1)["results"]
    assert not result["records"]
    assert "changed after it was written" in result["failures"][0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda g: g["transformations"][0]["inputs"][0].update(artifact_id="model"), "Records cannot cycle"),
        (lambda g: g["transformations"][0]["inputs"][0].update(artifact_id="gone"), "not among the artifacts"),
        (lambda g: g["artifacts"].append(g["artifacts"][0] | {"status": "VALID"}), "two different things"),
        (lambda g: g["artifacts"][0].update(status="revoked"), r"artifacts\[0\].status"),
    ],
)
def test_a_broken_hypergraph_is_refused_with_its_cause(spoil, cause):
    hypergraph = support.hypergraph()
    spoil(hypergraph)
    with pytest.raises(errors.InputError, match=cause):
        support.read(hypergraph)


def test_a_manifest_with_no_history_is_runnable_and_not_publication_ready(tmp_path):
    other = support.metrics() | {"component_sha256": support.sha("another model"), "macro_f1": 0.99}
    documents = {"manifest": support.manifest(), "metrics": support.metrics(), "other": other}
    result = support.report(*(support.save(tmp_path, *item) for item in documents.items()))["results"][0]
    assert (result["facts"]["runnable"], result["facts"]["publicationReady"]) == (True, False)
    assert [tuple(metric.values()) for metric in result["metrics"]] == [
        ("loss", 0.2, "validation"),
        ("macro_f1", 0.75, "test, 40 cases"),
    ]


def published(folder, history, bound=None):
    path = support.save(folder, "history", history)
    reference = {"selection_history": {"sha256": bound or support.sha(path.read_text())}}
    return support.report(support.save(folder, "manifest", support.manifest(publication=reference)), path)["results"]


def test_a_sound_history_becomes_an_unsigned_claim_and_makes_its_manifest_ready(tmp_path):
    manifest, history = published(tmp_path, support.history())
    assert manifest["facts"]["publicationReady"]
    assert not history["claims"]
    assert json.loads(history["unsigned"][0])["predicate"]["winner"] == "a"
    assert not published(tmp_path, support.history(), support.sha("another file"))[0]["facts"]["publicationReady"]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"all_candidates_disclosed": False}, Code.CANDIDATE_UNDISCLOSED),
        ({"publication_test_accessed": True}, Code.SELECTED_ON_TEST_SET),
        ({"publication_test_accessed": None}, Code.SELECTED_ON_TEST_SET),
        ({"selection_population_role": "publication_test"}, Code.SELECTED_ON_TEST_SET),
        ({"search_program": {}}, Code.SEARCH_NOT_HASHED),
        ({"selected_candidate_id": "b"}, Code.WINNER_NOT_REPLAYED),
        ({"selected_candidate_id": "b", "direction": "maximize"}, Code.WINNER_NOT_DEPLOYED),
    ],
)
def test_a_flawed_history_is_not_publication_ready(tmp_path, change, code):
    manifest, _ = published(tmp_path, support.history(**change))
    assert not manifest["facts"]["publicationReady"]
    assert any(f"[{code}]" in note for note in manifest["notes"])
