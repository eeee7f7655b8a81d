import shutil

import huggingface_hub
import pytest
from huggingface_hub import constants

from modelseal import errors
from modelseal.pins import hashing, hub, roles

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ["config.json", "onnx/model_quantized.onnx", "tokenizer.json"]


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))


def test_a_hub_cache_a_local_dir_download_and_a_plain_copy_give_one_list(tmp_path):
    snapshot = hub.fetch(f"hf://{MODEL}@main#{','.join(FILES)}")
    assert snapshot.commit == huggingface_hub.model_info(MODEL).sha
    assert (snapshot.folder / FILES[1]).is_symlink()
    huggingface_hub.snapshot_download(MODEL, allow_patterns=FILES, local_dir=tmp_path / "local")
    shutil.copytree(snapshot.folder, tmp_path / "plain")

    pins = hashing.create(snapshot.folder)
    assert list(pins) == FILES
    assert hashing.create(tmp_path / "local") == hashing.create(tmp_path / "plain") == pins


def test_a_selection_does_not_depend_on_earlier_downloads():
    commit = hub.fetch(f"hf://{MODEL}#tokenizer*.json").commit
    assert list(hashing.create(hub.fetch(f"hf://{MODEL}@{commit}#config.json").folder)) == ["config.json"]


def test_a_subfolder_becomes_the_root():
    snapshot = hub.fetch("hf://sentence-transformers/all-MiniLM-L6-v2#1_Pooling/")
    assert list(hashing.create(snapshot.folder)) == ["config.json"]


def test_a_pattern_that_matches_nothing_is_refused():
    with pytest.raises(errors.InputError, match="no file matches 'onnx'"):
        hub.fetch(f"hf://{MODEL}#config.json,onnx")


def test_a_hub_that_cannot_be_reached_is_not_the_users_mistake(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(errors.UnavailableError, match="could not be downloaded"):
        hub.fetch(f"hf://{MODEL}#config.json")


@pytest.mark.parametrize(
    ("uri", "parts"),
    [
        ("hf://org/name", ("org/name", "main", "", ())),
        ("hf://gpt2@refs/pr/1", ("gpt2", "refs/pr/1", "", ())),
        ("hf://org/name@v1#a/b/", ("org/name", "v1", "a/b", ("a/b/*",))),
        ("hf://org/name#*.json,onnx/", ("org/name", "main", "", ("*.json", "onnx/*"))),
    ],
)
def test_a_reference_is_split_into_its_parts(uri, parts):
    assert hub.parse(uri) == parts


@pytest.mark.parametrize("uri", ["org/name", "hf://", "hf://a/b@", "hf://a/b#../", "hf://a/b#x,", "hf://a/b@.."])
def test_a_malformed_reference_is_refused(uri):
    with pytest.raises(errors.InputError, match="not a hub reference"):
        hub.parse(uri)


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        (
            "weights",
            "model-00001-of-00004.safetensors onnx/model.onnx flora.GGUF model.safetensors.index.json",
        ),
        ("adapter", "adapter_model.safetensors adapter_config.json pytorch_lora_weights.safetensors"),
        ("tokenizer", "tokenizer.model tokenizer_config.json vocab.txt merges.txt spiece.model"),
        ("chat-template", "chat_template.jinja chat_template.json additional_chat_templates/tools.jinja"),
        ("generation-config", "generation_config.json"),
        ("calibration", "calibration.json"),
        ("routing", "config/routing.yaml"),
        ("config", "config.json README.md modeling_custom.py"),
    ],
)
def test_roles_are_proposed_from_the_usual_names(role, paths):
    assert {roles.propose(path) for path in paths.split()} == {role}
