import os
import stat

import pytest

from modelseal import errors
from modelseal.pins import hashing

WEIGHTS = "onnx/model.onnx"


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[-1] ^= 1
    path.write_bytes(data)


def kinds(problems):
    return {problem.path: problem.kind for problem in problems}


@pytest.mark.parametrize("copy", [False, True])
def test_one_run_names_every_changed_missing_and_unlisted_file(model, pins, tmp_path, copy):
    flip_a_byte(model / WEIGHTS)
    (model / "empty").write_text("longer")
    (model / "config.json").unlink()
    (model / "chat_template.jinja").touch()
    assert kinds(hashing.verify(model, pins, tmp_path / "copy" if copy else None)) == {
        WEIGHTS: "changed",
        "empty": "changed",
        "config.json": "missing",
        "chat_template.jinja": "unlisted",
    }


def test_progress_adds_up_to_the_total(model, pins):
    calls = []
    assert hashing.verify(model, pins, progress=lambda *call: calls.append(call)) == []
    assert {total for _, total in calls} == {sum(count for count, _ in calls)} == {700_014}


def test_a_copy_is_readable_by_any_user_whatever_the_umask(model, pins, tmp_path):
    copy = tmp_path / "copy"
    umask = os.umask(0o077)
    try:
        assert hashing.verify(model, pins, copy) == []
    finally:
        os.umask(umask)
    assert hashing.create(copy) == pins
    for path in (copy, *copy.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o755 if path.is_dir() else 0o644)


def test_a_rerun_repairs_a_half_filled_copy(model, pins, tmp_path):
    copy = tmp_path / "copy"
    (copy / "onnx").mkdir(parents=True)
    (copy / WEIGHTS).write_bytes(bytes(pins[WEIGHTS].size))
    (copy / "config.json").hardlink_to(model / "config.json")
    assert hashing.verify(model, pins, copy) == []
    assert hashing.create(model) == pins
    flip_a_byte(model / "config.json")
    assert hashing.create(copy) == pins


def test_a_changed_file_is_not_left_in_the_copy(model, pins, tmp_path):
    flip_a_byte(model / WEIGHTS)
    assert kinds(hashing.verify(model, pins, tmp_path / "copy")) == {WEIGHTS: "changed"}
    assert not (tmp_path / "copy" / WEIGHTS).exists()


def test_the_copy_holds_the_bytes_that_were_hashed_though_the_source_changes(model, tmp_path):
    source = model / "config.json"
    pins = hashing.create(source)
    assert hashing.verify(source, pins, tmp_path / "copy", lambda *_: flip_a_byte(source)) == []
    assert hashing.create(tmp_path / "copy") == pins != hashing.create(source)


def test_a_file_that_keeps_growing_fails(model):
    source = model / WEIGHTS

    def grow(count, total):
        with source.open("ab") as stream:
            stream.write(bytes(count))

    assert kinds(hashing.verify(source, hashing.create(source), progress=grow)) == {"model.onnx": "unreadable"}


@pytest.mark.parametrize("name", ["chat_template.jinja", "onnx", "config.json"])
def test_a_link_left_in_the_copy_fails_and_is_not_written_through(model, pins, tmp_path, name):
    copy, elsewhere = tmp_path / "copy", tmp_path / "elsewhere"
    copy.mkdir()
    elsewhere.mkdir()
    (copy / name).symlink_to(elsewhere)
    assert kinds(hashing.verify(model, pins, copy)) == {name: "unlisted"}
    assert os.listdir(elsewhere) == []


@pytest.mark.parametrize("to", [".", "..", "onnx/copy"])
def test_a_copy_may_not_overlap_its_source(model, pins, to):
    with pytest.raises(errors.InputError, match="overlaps"):
        hashing.verify(model, pins, model / to)
    assert hashing.create(model) == pins


def test_a_target_that_cannot_be_written_is_named(model, pins, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(errors.InputError, match=r"cannot copy to .*file"):
        hashing.verify(model, pins, tmp_path / "file")
