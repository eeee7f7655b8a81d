import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest

from modelseal import files, limits
from modelseal.authoring import workspace
from modelseal.core import records
from modelseal.pins import hashing
from tests import builder
from tests.authoring import support
from tests.authoring.support import run


def named(closure):
    return {record.name: record for record in closure.shelf.values()}


def test_a_shared_mount_becomes_a_checked_read_only_copy(sandbox):
    sandbox.container["volumeMounts"][0]["subPath"] = "triage/r7/"
    sandbox.build()
    pod = sandbox.pod_spec()
    assert pod["containers"][0]["volumeMounts"] == [{"name": "models", "mountPath": "/m", "readOnly": True}]
    assert {"name": "models", "emptyDir": {}} in pod["volumes"]
    assert sandbox.closure.bundle.roots["models"].sub_path == "triage/r7"
    assert pod["initContainers"][0]["args"] == ["--copy", "models"]


def test_a_mount_of_one_file_stays_a_file(sandbox):
    sandbox.container["volumeMounts"][0] |= {"subPath": "all/model.safetensors", "mountPath": "/m/w"}
    sandbox.plan["volumes"]["models"] = "model/model.safetensors"
    sandbox.build()
    assert sandbox.pod_spec()["containers"][0]["volumeMounts"][0]["subPath"] == "models"
    assert sandbox.closure.files.keys() == {"weights"}


def test_a_volume_that_an_init_container_fills_is_checked_in_place(sandbox):
    sandbox.pod["volumes"] = [{"name": "models", "emptyDir": {}}]
    assert "no init container fills" in sandbox.build(2)
    sandbox.pod["initContainers"] = [{**sandbox.container, "name": "fetch"}]
    sandbox.build()
    fetch, check = sandbox.pod_spec()["initContainers"]
    assert not fetch["volumeMounts"][0].get("readOnly")
    assert check["args"] == ["--check", "models"]


def test_a_base_and_an_adapter_may_both_have_a_config(sandbox):
    for path in ("model/config.json", "lora/config.json", "lora/adapter_model.safetensors"):
        files.write_atomic(path, path)
    sandbox.container["volumeMounts"].append({"name": "lora", "mountPath": "/lora"})
    sandbox.pod["volumes"].append({"name": "lora", "nfs": {"server": "files", "path": "/lora"}})
    assert "the volume lora, which is not pinned" in sandbox.build(2)
    sandbox.plan["volumes"]["lora"] = "lora"
    sandbox.build()
    assert sandbox.pod_spec()["initContainers"][0]["args"] == ["--copy", "lora", "--copy", "models"]
    first = sandbox.closure
    assert first.files.keys() == {"weights", "tokenizer", "config", "adapter", "config-lora"}


@pytest.mark.parametrize("holder", ["server", "models"])
def test_weights_in_an_image_are_pinned_by_its_digest(sandbox, holder):
    weights = "registry.example/weights@" + builder.sha("weights")
    sandbox.pod["volumes"] = [{"name": "models", "image": {"reference": weights}}]
    del sandbox.plan["volumes"]
    assert "no model is pinned" in sandbox.build(2)
    sandbox.plan["components"] = {"weights": {"image": holder}}
    sandbox.build()
    assert "initContainers" not in sandbox.pod_spec()
    assert named(sandbox.closure)["weights"].content == builder.sha("server" if holder == "server" else "weights")


def test_a_hub_subfolder_is_what_the_server_sees(sandbox, stand_in):
    sandbox.pod["volumes"] = [{"name": "models", "emptyDir": {}}]
    sandbox.plan["volumes"]["models"] = "hf://org/chat#onnx/"
    sandbox.build()
    assert sandbox.pod_spec()["containers"][0]["volumeMounts"][0]["subPath"] == "onnx"
    assert list(sandbox.closure.bundle.roots["models"].files) == ["model.onnx"]
    assert named(sandbox.closure)["weights"].location == f"hf://org/chat@{support.COMMIT}"


def test_a_branch_is_not_taken_from_the_cache_when_the_hub_does_not_answer(sandbox, stand_in, monkeypatch):
    huggingface_hub.snapshot_download("org/chat")
    monkeypatch.setattr(support.StandIn, "do_GET", lambda handler: handler.answer(400, b"{}"))
    sandbox.plan["volumes"]["models"] = "hf://org/chat@main"
    assert "could not be downloaded" in sandbox.build(2)
    sandbox.plan["volumes"]["models"] = f"hf://org/chat@{support.COMMIT}"
    sandbox.build()


@pytest.mark.parametrize(
    ("name", "container"),
    [
        ("gpt2", {"args": ["--model", "gpt2"]}),
        ("models", {"args": ["--model=models"]}),
        ("t5-small", {"env": [{"name": "MODEL_NAME", "value": "t5-small"}]}),
        ("org/chat:Q4_K_M", {"command": ["llama-server", "-hf", "org/chat:Q4_K_M"]}),
        ("org/sql@v2", {"env": [{"name": "LORA_ADAPTERS", "value": "org/sql@v2"}]}),
        ("https://files.example/a.gguf", {"args": ["--model", "https://files.example/a.gguf"]}),
        ("org/chat", {"args": ["--model", "$(WHICH)"], "envFrom": [{"configMapRef": {"name": "a"}}]}),
    ],
)
def test_a_model_that_the_server_would_fetch_stops_the_build(sandbox, name, container):
    sandbox.container |= container
    sandbox.others = [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"WHICH": "org/chat"}}
    ]
    assert f"names {name}, which the pod would fetch unchecked" in sandbox.build(2)
    sandbox.plan["unpinned"] = name
    sandbox.build()


def test_local_paths_labels_and_credentials_by_reference_pass(sandbox):
    sandbox.container["args"] = ["--model", "./m", "--tokenizer", "spiece.model", "--api-key", "$(KEY)", "--hf-token"]
    sandbox.container["env"] = [{"name": "MODEL_NAME", "value": "triage"}]
    assert "Built" in sandbox.build()


def test_too_many_files_are_refused_with_the_fix_and_if_possible_before_hashing(sandbox, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 600)
    assert "the release has 2 files, and a bundle's record holds" in sandbox.build(2)
    monkeypatch.setattr(limits, "RECORD_BYTES", 200)
    monkeypatch.delattr(hashing, "create")
    assert "volumes.models: model has 2 files, and a bundle's record holds" in sandbox.build(2)


def test_config_is_frozen_and_secrets_stay_out_of_the_workspace(sandbox):
    sandbox.container["envFrom"] = [{"configMapRef": {"name": "settings", "optional": True}}]
    sandbox.others = [
        {"apiVersion": "v1", "kind": kind, "metadata": {"name": "settings"}, "data": {"KEY": value}}
        for kind, value in (("ConfigMap", "1"), ("Secret", "aHVudGVyMg=="))
    ]
    assert "Secret settings is left out" in sandbox.build()
    assert sandbox.pod_spec()["containers"][0]["envFrom"][0]["configMapRef"]["name"].startswith("settings-sha256-")
    assert "aHVudGVyMg" not in Path("releases/triage-r1/release.json").read_text()


def test_build_says_at_once_what_the_contract_would_refuse(sandbox):
    sandbox.container["env"] = [{"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "a", "key": "b"}}}]
    sandbox.plan["volumes"]["models"] = {"path": "model", "direct": True}
    output = sandbox.build(1)
    assert "[SecretNotFreed]" in output
    assert "[FilesUnprotected]" in output


def test_records_do_not_depend_on_the_folder_the_order_or_the_release(standard, folder, monkeypatch):
    standard.build()
    first = set(standard.closure.spec.records)
    shutil.copytree(folder, folder / "elsewhere", ignore=shutil.ignore_patterns("releases"))
    monkeypatch.chdir("elsewhere")
    Path("train.jsonl").rename("moved.jsonl")
    standard.plan["datasets"]["training"]["path"] = "moved.jsonl"
    standard.plan = dict(reversed(standard.plan.items())) | {"name": "triage-r2"}
    standard.build()
    assert [json.loads(text)["kind"] for text in first - set(standard.closure.spec.records)] == ["bundle"]


def test_a_transformation_binds_its_inputs_by_role_and_has_several_outputs(standard):
    standard.plan["records"] = {
        "base": {"kind": "weights", "digest": builder.sha("base"), "location": "hf://org/base"},
        "gpu": {"kind": "hardware", "parameters": {"model": "L4"}},
        "spare": {"kind": "compiler"},
    }
    standard.plan["datasets"]["scraped"] = {"provenance": "unknown"}
    step = {"inputs": {"teacher": "base"}, "environment": "gpu", "pooled": "scraped", "commit": "abc"}
    standard.plan["transformations"]["train"] |= step | {"outputs": ["weights", "tokenizer"]}
    assert "records.spare is left out" in standard.build()
    found = named(standard.closure)
    assert found["weights"].edges == found["tokenizer"].edges
    edges = {(edge.type, edge.role, standard.closure.shelf[edge.to].name) for edge in found["train"].edges}
    assert {("derived-from", "teacher", "base"), ("ran-on", "", "gpu"), ("pooled", "", "scraped")} <= edges
    assert "train made tokenizer, weights" in run("attest build --key trainer.key")


def test_imported_records_are_named_like_any_other(standard):
    corpus = records.write(records.new("dataset", "corpus", licence="ODC-By"))
    card = records.new("weights", "card", licence="MIT", edges=(records.Edge(records.digest(corpus), "trained-on"),))
    workspace.beside(Path("modelseal.yaml"), "any").add_imported([corpus, records.write(card)])
    standard.plan["components"] = {"weights": {"imported": "card"}}
    standard.plan["transformations"]["train"]["evaluatedOn"] = "corpus"
    standard.build()
    assert named(standard.closure)["weights"].licence == "MIT"
    assert corpus in standard.closure.spec.records


def test_a_rebuild_names_the_claims_that_no_longer_bind(standard):
    standard.build()
    standard.attest()
    assert "no longer bind" not in standard.build()
    files.write_atomic("hp", "another recipe")
    output = standard.build()
    stale = {path.name.rpartition("-")[0] for path in standard.claim_files() if str(path) in output}
    assert stale == {"build", "evaluation"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"heldout": "x"}, "heldout: unknown field; did you mean 'heldOut'?"),
        ({"heldOut": "heldout"}, "heldOut: nothing is named 'heldout'; did you mean 'held-out'?"),
        ({"heldOut": "trainer"}, "heldOut: trainer must be a dataset"),
        ({"name": "../up"}, "name: "),
        ({"rollback": "triage-r1"}, "rollback: names this very release"),
        ({"code": {"trainer": "absent.py"}}, "code.trainer.path: absent.py: No such file"),
        ({"code": {"training": "train.py"}}, "code.training: datasets.training has this name too"),
        ({"roles": {"*.npz": "adapter"}}, "roles: no served file matches '*.npz'"),
        ({"components": {"adapter": {}}}, "components.adapter: nothing is served in this role"),
        ({"components": {"weights": {"trainedOn": "trainer"}}}, "weights.trainedOn: trainer is of the kind code"),
        ({"components": {"weights": {"derivedFrom": "weights"}}}, "it comes from itself"),
        ({"records": {"gpu": {}}}, "records.gpu.kind: say what it is"),
        ({"volumes": {"models": "."}}, "volumes.models: . holds the release file and its workspace"),
        ({"volumes": {"models": "model", "modles": "model"}}, "volumes.modles: no container mounts"),
    ],
)
def test_a_mistake_is_named_by_file_and_field(standard, change, message):
    standard.plan |= change
    output = standard.build(2)
    assert output.startswith("Error: modelseal.yaml: ")
    assert message in output
