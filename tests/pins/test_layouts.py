import hashlib
import os
import shutil

import pytest

from modelseal import errors, limits
from modelseal.pins import hashing


def test_a_pin_is_the_files_sha256_and_size(model, pins):
    contents = {path: (model / path).read_bytes() for path in ("config.json", "empty", "onnx/model.onnx")}
    assert pins == {path: ("sha256:" + hashlib.sha256(data).hexdigest(), len(data)) for path, data in contents.items()}


def test_a_single_file_is_pinned_under_the_name_it_was_given(model, pins, tmp_path):
    link = tmp_path / "weights.onnx"
    link.symlink_to(model / "onnx/model.onnx")
    assert hashing.create(link) == {"weights.onnx": pins["onnx/model.onnx"]}


def test_a_config_map_volume_gives_the_pins_of_a_plain_copy(model, pins, tmp_path):
    volume, twin = tmp_path / "volume", "..2026_08_30_09_00_00.123456789"
    shutil.copytree(model, volume / twin)
    (volume / "..data").symlink_to(twin)
    for name in os.listdir(model):
        (volume / name).symlink_to(f"..data/{name}")
    assert hashing.create(volume) == pins


def test_a_hub_snapshot_may_link_to_its_blobs_and_shared_blobs_but_no_further(pins, model, tmp_path):
    repository = tmp_path / "hub/models--org--name"
    snapshot = repository / "snapshots/abc"
    for folder in (snapshot, repository / "blobs", tmp_path / "hub/blobs/7f"):
        folder.mkdir(parents=True)
    shutil.copy(model / "config.json", tmp_path / "hub/blobs/7f/7f01")
    (repository / "blobs/etag").symlink_to("../../blobs/7f/7f01")
    (snapshot / "config.json").symlink_to("../../blobs/etag")
    assert hashing.create(snapshot) == {"config.json": pins["config.json"]}

    (tmp_path / "hub/notes").touch()
    (snapshot / "notes").symlink_to("../../../notes")
    with pytest.raises(errors.InputError, match="escape: notes"):
        hashing.create(snapshot)


@pytest.mark.parametrize(
    ("path", "ignored"),
    [
        *[(path, True) for path in (".git/HEAD", ".gitattributes", ".cache/huggingface/a", "lost+found/1")],
        *[(path, False) for path in ("onnx/.gitattributes", ".cache/a", ".gitx", "..2026", "..data2", ".a")],
    ],
)
def test_only_the_fixed_list_is_ignored_and_only_at_the_root(model, pins, path, ignored):
    (model / path).parent.mkdir(parents=True, exist_ok=True)
    (model / path).touch()
    assert [problem[:2] for problem in hashing.verify(model, pins)] == ([] if ignored else [(path, "unlisted")])


@pytest.mark.parametrize(
    ("link", "kind"),
    [
        ("../model-2/file", "escape"),
        ("..", "escape"),
        ("nothing", "dangling"),
        ("bad", "loop"),
        (".", "loop"),
        (None, "special"),
    ],
)
def test_a_path_that_is_not_a_file_of_the_model_is_refused_by_name(model, pins, link, kind):
    (model.parent / "model-2").mkdir()
    (model.parent / "model-2/file").touch()
    if link:
        (model / "bad").symlink_to(link)
    else:
        os.mkfifo(model / "bad")
    assert [problem[:2] for problem in hashing.verify(model, pins)] == [("bad", kind)]
    with pytest.raises(errors.InputError, match=f"{kind}: bad"):
        hashing.create(model)


def test_a_name_that_is_not_utf8_is_refused(model):
    (model / os.fsdecode(b"caf\xe9")).touch()
    with pytest.raises(errors.InputError, match=r"misnamed: caf\\udce9"):
        hashing.create(model)


def test_links_that_multiply_folders_stop_at_the_limit(model, monkeypatch):
    monkeypatch.setattr(limits, "PINNED_FILES", 100)
    for level in range(40):
        (model / str(level)).mkdir()
        for name in "ab" if level else "":
            (model / str(level) / name).symlink_to(f"../{level - 1}")
    with pytest.raises(errors.InputError, match="more than 100 folders"):
        hashing.create(model)


@pytest.mark.parametrize("limit", ["PINNED_FILES", "NESTING_DEPTH"])
def test_a_folder_past_a_limit_is_refused(model, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(errors.InputError, match="more than 1 "):
        hashing.create(model)
