"""What is imported into a workspace ends up in a release that the verifier judges."""

import json
import pathlib

import pytest

from modelseal.core import claims, codes
from tests.authoring import support as authoring
from tests.interop import support

HERE = pathlib.Path()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def into(project, document, *options, code=0):
    return support.report(support.save(HERE, "foreign", document), "--into", project.plan["name"], *options, code=code)


def test_a_release_file_names_an_imported_model_and_a_withdrawal_of_its_source_reaches_it():
    project = authoring.Project()
    into(project, support.CARD)
    hypergraph = support.hypergraph()
    hypergraph["artifacts"][2]["status"] = "VALID"
    into(project, hypergraph)
    project.plan["components"] = {"weights": {"derivedFrom": "acme/base", "trainedOn": ["clean", "tickets"]}}
    project.plan["datasets"] = {"tickets": {"imported": "acme/tickets", "path": "train.jsonl"}}
    project.build()
    assert {"acme/base", "crawl"} <= {record.name for record in project.closure.lineage.records.values()}
    project.render()
    assert authoring.verdict("out.yaml") == set()
    crawl = "sha256:" + support.sha("crawl")
    authoring.run(f"withdraw {crawl} --reason revoked -f policy.yaml -f out.yaml --out withdrawal.yaml --yes")
    assert authoring.verdict("out.yaml", "withdrawal.yaml", status=1) == {codes.Code.WITHDRAWN}


def test_only_claims_that_a_gate_reads_join_the_release():
    project = authoring.Project()
    project.build()
    build, tests = support.signed(support.provenance()), support.signed(support.tests())
    written = into(project, f"{build}\n{tests}\n")["written"]
    assert project.closure.spec.claims == [build]
    assert pathlib.Path(written[-1]).read_text() == tests
    assert into(project, f"{build}\n{tests}\n")["written"] == written


def test_nothing_is_written_unless_every_document_passes():
    project = authoring.Project()
    key = support.save(HERE, "key.pub", support.builder.key("trainer").public.pem)
    lines = [support.signed(support.provenance(), signer) for signer in ("trainer", "stranger")]
    assert into(project, "\n".join(lines), "--public-key", key, code=1)["written"] == []
    assert not (HERE / "releases").exists()


def test_two_models_with_one_root_digest_are_different_bundles_and_each_matches_its_own_signature():
    project = authoring.Project()
    texts = {name: f"model/{name}" for name in ("model.safetensors", "tokenizer.json")}
    names = ("chat_template.jinja", "chat_template.jinja.off")
    signatures = [support.model_signature([(name, "a template"), *texts.items()]) for name in names]
    assert signatures[0]["subject"] == signatures[1]["subject"]
    bundles = set()
    for name in names:
        path = support.save(HERE / "model", name, "a template")
        project.build()
        bundles.add(project.closure.digest)
        results = into(project, "\n".join(map(support.signed, signatures)))["results"]
        assert [result["facts"]["modelMatches"] for result in results] == [name == other for other in names]
        assert [bool(result["alerts"]) for result in results] == [name != other for other in names]
        path.unlink()
    assert len(bundles) == 2


def test_a_selection_history_becomes_a_statement_about_the_built_bundle():
    project = authoring.Project()
    project.build()
    (path,) = into(project, support.history())["written"]
    claim = claims.Claim(support.signed(json.loads(pathlib.Path(path).read_text())))
    assert (claim.subjects, claim.body.winner) == ({project.closure.digest}, "a")
    assert not project.closure.spec.claims
