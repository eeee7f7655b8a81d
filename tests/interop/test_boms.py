import json
import unicodedata

import pytest

from modelseal import errors, files, limits
from tests.interop import support
from tests.interop.support import bom, component, element, relation, spdx


def test_a_cyclonedx_model_keeps_its_data_parts_ancestors_and_dependencies():
    result = support.read(support.ml_bom())
    assert support.edges(result) == {
        ("triage", "trained-on", "tickets"),
        ("triage", "trained-on", "faq"),
        ("triage", "derived-from", "base"),
        ("triage", "contains", "tokenizer.json"),
        ("triage", "depends-on", "onnxruntime"),
    }
    found = support.named(result)
    assert (found["triage"].content, found["triage"].licence) == ("sha256:" + support.sha("triage"), "Apache-2.0")
    assert (found["tickets"].licence, found["faq"].location) == ("MIT OR CC0-1.0", "s3://data/faq")
    assert found["tokenizer.json"].kind == "tokenizer"
    assert result.metrics == [("f1", "0.91", "triage")]


def test_spdx_relationships_become_edges_in_their_own_direction():
    result = support.read(support.ai_spdx())
    assert support.edges(result) == {
        ("triage", "trained-on", "tickets"),
        ("triage", "evaluated-on", "held-out"),
        ("triage", "derived-from", "base"),
        ("triage", "produced-by", "training"),
        ("training", "used-code", "train.py"),
        ("training", "derived-from", "tickets"),
    }
    found = support.named(result)
    assert (found["tickets"].licence, found["base"].contributors) == ("CC0-1.0 OR MIT", ("Support",))


@pytest.mark.parametrize("document", [support.ml_bom(), support.ai_spdx(), support.CARD])
def test_what_is_only_declared_gains_no_digest_provenance_or_claim(document):
    result = support.read(document)
    assert {entry.record.content for entry in result.entries} <= {None, "sha256:" + support.sha("triage")}
    assert {entry.record.provenance for entry in result.entries} == {None}
    assert (result.claim, result.statement, result.signature) == (None, None, "none")
    assert any("no SHA-256 digest" in note for note in result.notes)


def test_a_concluded_licence_is_not_taken_for_the_declared_one():
    record = support.named(support.read(support.ai_spdx()))["held-out"]
    assert (record.licence, record.parameters) == ("", {"concludedLicence": "MIT"})


def test_a_cyclonedx_licence_that_was_concluded_is_kept_apart_too():
    licences = [{"license": {"id": "MIT", "acknowledgement": "concluded"}}, {"license": {"id": "CC0-1.0"}}]
    record = support.named(support.read(bom(component("a", licenses=licences))))["a"]
    assert (record.licence, record.parameters) == ("CC0-1.0", {"concludedLicence": "MIT"})


def test_a_bom_link_into_the_same_bom_finds_its_dataset():
    serial = "3e671687-395b-41f5-a30f-a58921a69b79"
    card = {"modelParameters": {"datasets": [{"ref": f"urn:cdx:{serial}/2#my%20data"}]}}
    parts = component("m", "machine-learning-model", modelCard=card), component("my data", "data")
    result = support.read(bom(*parts, serialNumber=f"urn:uuid:{serial}", version=2))
    assert support.edges(result) == {("m", "trained-on", "my data")}


@pytest.mark.parametrize(
    ("kind", "edge"),
    [
        ("hasInputs", ("a", "derived-from", "b")),
        ("patchedBy", ("a", "derived-from", "b")),
        ("expandsTo", ("a", "contains", "b")),
        ("hasOptionalDependency", ("a", "depends-on", "b")),
        ("packagedBy", ("b", "contains", "a")),
        ("configures", ("b", "derived-from", "a")),
    ],
)
def test_an_spdx_relationship_that_a_withdrawal_must_follow_is_an_edge(kind, edge):
    packages = (element("dataset_DatasetPackage", name) for name in "ab")
    assert support.edges(support.read(spdx(*packages, relation("a", kind, "b")))) == {edge}


def test_an_spdx_hash_may_be_a_node_of_its_own():
    node = {"@id": "_:h", "type": "Hash", "algorithm": "sha256", "hashValue": support.sha("a")}
    result = support.read(spdx(element("ai_AIPackage", "a", verifiedUsing=["_:h"]), node))
    assert support.named(result)["a"].content == "sha256:" + support.sha("a")


def test_spdx_elements_may_be_written_where_they_are_referred_to():
    inline = relation("model", "trainedOn") | {"to": element("dataset_DatasetPackage", "data")}
    document = element("SpdxDocument", "document", element=[element("software_Package", "model"), inline])
    result = support.read(document | {"@context": spdx()["@context"]})
    assert support.edges(result) == {("model", "trained-on", "data")}


@pytest.mark.parametrize(
    "document",
    [
        bom(component("m", "machine-learning-model", modelCard={"modelParameters": {"datasets": [{"ref": "urn:d"}]}})),
        spdx(element("ai_AIPackage", "m"), relation("m", "trainedOn", "d")),
    ],
)
def test_training_data_that_is_described_elsewhere_is_not_lost(document):
    result = support.read(document)
    assert support.edges(result) == {("m", "trained-on", "urn:d")}
    assert any("not described" in note for note in result.notes)


def needs(**wanted):
    return [{"ref": source, "dependsOn": list(targets)} for source, targets in wanted.items()]


def test_a_cycle_of_libraries_is_cut_and_named():
    result = support.read(bom(*map(component, "abc"), dependencies=needs(c="ac", a="b", b="a")))
    assert support.edges(result) == {("c", "depends-on", "a"), ("a", "depends-on", "b")}
    assert any("the edge from b to a was left out" in note for note in result.notes)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (bom(component("a", "data"), component("b"), dependencies=needs(a="b", b="a")), "cycle: a > b > a"),
        (bom(component("a"), component("b", "data"), dependencies=needs(a="b", b="a")), "Records cannot cycle"),
        (spdx(element("ai_AIPackage", "a"), relation("a", "descendantOf", "a")), "cycle: a > a"),
        (bom(component("a"), component("a", version="2")), "'a' is used for two different things"),
        (spdx(element("ai_AIPackage", "a"), element("software_File", "a")), "two different elements"),
        (bom(component("a", hashes=[{"alg": "SHA-256", "content": c * 64} for c in "01"])), "2 different SHA-256"),
        (bom({"type": "library"}), r"`name` - at `\$.components\[0\]`"),
        (bom(specVersion="2.0"), "1.5 or 1.6"),
        ({"name": "a package", "license": "MIT"}, "no format that import reads"),
        ({"spdxVersion": "SPDX-2.3"}, "SPDX 3.0.1"),
        ("<bom xmlns='http://cyclonedx.org/schema/bom/1.6'/>", "is XML"),
        (
            spdx(
                element("expandedlicensing_ConjunctiveLicenseSet", "l", expandedlicensing_member=["urn:l"]),
                relation("a", "hasDeclaredLicense", "l"),
            ),
            "contains itself",
        ),
    ],
)
def test_a_bom_with_no_single_meaning_is_refused_with_its_cause(document, cause):
    with pytest.raises(errors.InputError, match=cause):
        support.read(document)


def test_a_malformed_hash_is_left_out_and_named():
    result = support.read(bom(component("a", hashes=[{"alg": "SHA-256", "content": "abc..."}])))
    assert support.named(result)["a"].content is None
    assert any("'abc...' is not a SHA-256" in note for note in result.notes)


def reordered(value):
    if isinstance(value, dict):
        return {key: reordered(value[key]) for key in reversed(value)}
    return [reordered(item) for item in reversed(value)] if isinstance(value, list) else value


@pytest.mark.parametrize("document", [support.ml_bom(), support.ai_spdx(), support.hypergraph()])
def test_order_and_spelling_do_not_change_the_records(document):
    forms = [reordered(document), json.dumps(document, indent="\t").replace("\n", "\r\n"), files.dump_yaml([document])]
    expected = {entry.text for entry in support.read(document).entries}
    assert all({entry.text for entry in support.read(form).entries} == expected for form in forms)


def test_a_chain_deeper_than_the_stack_is_read_up_to_the_limit(monkeypatch):
    names = [f"d{number}" for number in range(2_000)]
    chain = needs(**{name: [parent] for name, parent in zip(names[1:], names, strict=False)})
    document = bom(*(component(name, "data") for name in names), dependencies=chain)
    assert len(support.read(document).entries) == len(names)
    monkeypatch.setattr(limits, "CLOSURE_DEPTH", 1_000)
    with pytest.raises(errors.InputError, match="deeper than the limit"):
        support.read(document)


@pytest.mark.parametrize(
    "text", [*(support.CARD.replace("\n", end) for end in ("\n", "\r\n", "\r")), support.CARD.split("---")[1]]
)
def test_a_model_card_gives_its_base_data_licence_and_metrics(text):
    result = support.read(text)
    assert support.edges(result) == {
        ("triage", "derived-from", "acme/base"),
        ("triage", "trained-on", "acme/tickets"),
        ("triage", "evaluated-on", "acme/tickets/test"),
    }
    found = support.named(result)
    assert (found["triage"].kind, found["triage"].licence) == ("adapter", "acme-1.0")
    assert found["acme/tickets"].location == "hf://datasets/acme/tickets"
    assert result.metrics == [("f1", 0.91, "acme/tickets test")]


def test_a_dataset_card_is_named_by_its_title():
    card = "---\ntask_categories: [qa]\nsource_datasets: [original, extended|squad]\n---\n```\n# no\n```\n# Quiz\n"
    result = support.read(card)
    assert support.edges(result) == {("Quiz", "derived-from", "squad")}
    assert support.named(result)["Quiz"].kind == "dataset"


@pytest.mark.parametrize(
    "text",
    [
        support.CARD.replace("acme", "acmé"),
        json.dumps(
            bom(component("café", author="Zoë", licenses=[{"license": {"name": "Libérée"}}])), ensure_ascii=False
        ),
    ],
    ids=["card", "bom"],
)
def test_the_way_accents_are_saved_changes_no_record(text):
    composed, decomposed = (support.read(unicodedata.normalize(form, text)).entries for form in ("NFC", "NFD"))
    assert composed == decomposed


def test_a_version_that_looks_like_a_date_is_kept_as_typed():
    (entry,) = support.read(bom(component("tickets", version="01/02/2024"))).entries
    assert entry.record.parameters == {"version": "01/02/2024"}
