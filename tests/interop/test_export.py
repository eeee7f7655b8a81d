import importlib.resources
import json

import jsonschema
import pytest
import referencing
from verifier.data import receipt as oracle

from harness import images
from modelseal import errors
from tests import builder
from tests.interop import support

FORMATS = ("cyclonedx", "vstd")


@pytest.fixture(scope="module")
def draft():
    """With a record of every shape that either format lacks."""
    made = builder.Draft()
    nodes = made.nodes
    nodes["shared"].fields |= {"location": "s3://data/two words/ü", "contributors": ("Lab", "Ops")}
    nodes["source"].fields["licence"] = "our own, unlisted terms"
    nodes["code"].fields["commit"] = "a" * 40
    nodes["gpu"] = builder.Node("hardware", "gpu", content=None)
    nodes["train"].edges.append(("ran-on", "gpu"))
    nodes["from nothing"] = builder.Node("transformation", "random start")
    nodes["weights"].edges.append(("produced-by", "from nothing"))
    return made


def export(folder, draft, form, *extra):
    path = support.save_manifests(folder, *draft.policy.manifests(), draft.release(), *extra)
    result = support.run("export", draft.name, "--format", form, "-f", path, "--out", folder / "receipt.json")
    assert result.exit_code == 0, result.output
    return json.loads((folder / "receipt.json").read_text())


def test_a_bom_is_valid_by_the_cyclonedx_schema(tmp_path, draft):
    shipped = importlib.resources.files("cyclonedx.schema._res")
    names = ("bom-1.6.SNAPSHOT.schema.json", "spdx.SNAPSHOT.schema.json", "jsf-0.82.SNAPSHOT.schema.json")
    schemas = {f"http://cyclonedx.org/schema/{name}": json.loads((shipped / name).read_text()) for name in names}
    registry = referencing.Registry().with_contents(schemas.items())
    validator = jsonschema.Draft7Validator(next(iter(schemas.values())), registry=registry)
    bom = export(tmp_path, draft, "cyclonedx")
    validator.validate(bom)
    assert not validator.is_valid(bom | {"components": [{"type": "model", "name": "x"}]})
    card = bom["metadata"]["component"]["modelCard"]
    assert card["quantitativeAnalysis"]["performanceMetrics"] == [{"type": "f1", "value": "0.91"}]


def test_metrics_that_no_trusted_evaluator_signed_are_not_exported(tmp_path):
    draft = builder.Draft()
    draft.evaluator = "stranger"
    assert "performanceMetrics" not in json.dumps(export(tmp_path, draft, "cyclonedx"))


@pytest.mark.parametrize("withdrawn", [(), ("source", "train")])
def test_a_receipt_passes_the_reference_validator_and_calls_nothing_valid(tmp_path, draft, withdrawn):
    receipt = export(tmp_path, draft, "vstd", *(builder.withdrawal(draft.record(node)) for node in withdrawn))
    assert oracle.validate_data_receipt(tmp_path) == 0
    statuses = {item["artifact_id"]: item["status"] for item in receipt["hypergraph"]["artifacts"]}
    assert {key for key, status in statuses.items() if status != "UNKNOWN"} == set(map(draft.record, withdrawn))


def test_a_receipt_is_valid_by_the_vstd_schema(tmp_path, draft, samples):
    schema = json.loads((samples / "lineage/vstd_graph_receipt.schema.json").read_text())
    jsonschema.validate(export(tmp_path, draft, "vstd"), schema)


@pytest.mark.parametrize("form", FORMATS)
def test_importing_an_export_gives_the_same_records_and_tells_of_withdrawals(tmp_path, draft, form):
    result = support.read(export(tmp_path, draft, form, builder.withdrawal(draft.content("source"))))
    assert {entry.text for entry in result.entries} == set(draft.records)
    assert [alert.split()[0] for alert in result.alerts] == ["source-r7"]


def test_another_reader_finds_the_lineage_without_our_properties(tmp_path, draft):
    bom = export(tmp_path, draft, "cyclonedx")
    for component in (bom["metadata"]["component"], *bom["components"]):
        del component["properties"]
    theirs, ours = support.edges(support.read(bom)), support.edges(support.read(export(tmp_path, draft, "vstd")))
    assert {(source, target) for source, _, target in theirs} >= {(source, target) for source, _, target in ours}
    assert ("head-r7", "trained-on", "prepared-r7") in theirs


@pytest.mark.parametrize("count", [1, -1], ids=["in the BOM", "in the record too"])
def test_an_edit_to_an_export_is_not_passed_over(tmp_path, draft, count):
    text = json.dumps(export(tmp_path, draft, "cyclonedx")).replace("our own, unlisted terms", "MIT", count)
    with pytest.raises(errors.InputError, match="changed after export"):
        support.read(text)


def test_a_release_that_is_absent_ambiguous_or_not_whole_is_named(tmp_path, draft):
    twin, broken = draft.release(), draft.release()
    twin["metadata"]["namespace"] = "staging"
    broken["metadata"]["name"] = "broken"
    broken["spec"]["records"].remove(draft.text("code"))
    path = support.save_manifests(tmp_path, draft.release(), twin, broken)
    for name, cause in (("r8", "broken, r7"), ("r7", "choose one with -n"), ("broken", "RecordMissing")):
        result = support.run("export", name, "--format", "vstd", "-f", path)
        assert (result.exit_code, cause in result.stderr) == (2, True)
    assert support.run("export", "r7", "-n", "staging", "--format", "vstd", "-f", path).exit_code == 0


def test_a_release_in_a_cluster_exports_as_it_does_from_files(tmp_path, draft, start_apiserver):
    path = support.save_manifests(tmp_path, *draft.policy.manifests(), draft.release())
    command = ("export", draft.name, "--format", "cyclonedx", "--at", builder.NOW.isoformat())
    crds = images.REPOSITORY / "crds"
    with start_apiserver() as server:
        server.kubectl("create", "-f", crds)
        server.kubectl("wait", "--for=condition=Established", "-f", crds)
        server.kubectl("create", "-f", path)
        from_cluster = support.run(*command, "--kubeconfig", server.kubeconfig)
    assert json.loads(from_cluster.stdout) == json.loads(support.run(*command, "-f", path).stdout)
