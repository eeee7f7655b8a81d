import io
import os
import subprocess
import sys

import pydantic
import pytest

from modelseal import errors, files, limits
from modelseal.api import validation

POD = "apiVersion: v1\nkind: Pod\n"


class Source(pydantic.BaseModel, extra="forbid"):
    name: str
    valid_until: str | None = pydantic.Field(None, alias="validUntil")


class Release(pydantic.BaseModel, extra="forbid"):
    sources: list[Source] | None = None
    roles: dict[str, Source] = {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(tmp_path, encoding):
    (tmp_path / "file").write_bytes("é\r\n".encode(encoding))
    assert files.read_text(tmp_path / "file") == "é\r\n"


def test_a_dash_is_standard_input_and_has_the_same_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", len(POD))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(POD.encode())))
    assert files.manifests(["-"]) == [("standard input", {"apiVersion": "v1", "kind": "Pod"})]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(POD.encode() + b"\n")))
    with pytest.raises(errors.InputError, match="standard input: is larger"):
        files.read_text("-")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent", "No such file"),
        (".", "is a folder"),
        ("latin", "line 2 is not UTF-8"),
        ("huge", "is larger"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, cause):
    (tmp_path / "latin").write_bytes("a\né".encode("latin-1"))
    with open(tmp_path / "huge", "wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(errors.InputError, match=f"{tmp_path / name}: .*{cause}"):
        files.read_text(tmp_path / name)


def test_a_folder_gives_each_object_with_its_origin(tmp_path, monkeypatch):
    tree = {
        "a.yaml": f"{POD}---\n---\n{POD}",
        "values.yaml": "replicas: 1",
        "notes.txt": POD,
        ".git/hidden.yaml": POD,
        "sub/b.json": '{"apiVersion": "v1", "kind": "List", "items": [{"kind": "Secret"}]}',
        "sub/c.yml": "{apiVersion: v1, kind: ServiceList, items: [{}]}",
    }
    monkeypatch.chdir(tmp_path)
    for name, text in tree.items():
        files.write_atomic(f"app/{name}", text)
    assert [(origin, item["kind"]) for origin, item in files.manifests(["app"])] == [
        ("app/a.yaml, document 1", "Pod"),
        ("app/a.yaml, document 3", "Pod"),
        ("app/sub/b.json, item 1", "Secret"),
        ("app/sub/c.yml, item 1", "Service"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("just words", "is not a Kubernetes object"),
        (f"{POD}---\napiVersion: v1", "document 2: has no kind"),
        ("{apiVersion: v1, kind: List, items: [{}]}", "item 1: has no kind"),
        ("{apiVersion: v1, kind: List, items: 3}", "items must be a list"),
    ],
)
def test_what_is_not_an_object_is_refused(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(errors.InputError, match=cause):
        files.manifests([tmp_path / "a.yaml"])


def test_a_folder_without_objects_is_refused(tmp_path):
    with pytest.raises(errors.InputError, match="no Kubernetes objects"):
        files.manifests([tmp_path])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"source": []}, "source: unknown field; did you mean 'sources'?"),
        (
            {"sources": [{"name": "a", "valid_until": "b"}]},
            "valid_until: unknown field; did you mean 'validUntil'?",
        ),
        (
            {"roles": {"a": {"name": "a", "x": "hunter2"}}},
            "a.x: unknown field; the fields here are name, validUntil",
        ),
        ({"sources": [{}]}, "sources[0].name: is required"),
        ({"sources": [{"name": 1.1}]}, "put it in quotes"),
        ("hunter2", "should be a mapping"),
    ],
)
def test_invalid_data_names_the_file_the_field_and_the_fix_but_no_value(data, message):
    with pytest.raises(errors.InputError, match=r"^release\.yaml: ") as caught:
        validation.validate(Release, data, "release.yaml")
    assert message in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_write_follows_a_link_and_sets_a_mode_that_later_writes_keep(tmp_path):
    (tmp_path / "key").write_text("old")
    (tmp_path / "link").symlink_to("key")
    files.write_atomic(tmp_path / "link", b"new", mode=0o600)
    files.write_atomic(tmp_path / "key", b"new")
    assert (tmp_path / "key").read_text() == "new"
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(errors.InputError, match="file: cannot be written: No space"):
        files.write_atomic(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.write_atomic(tmp_path / "pipe", "text")
        assert reader.read() == b"text"


def test_reading_files_does_not_import_pydantic():
    code = "import sys, modelseal.files; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_json_file_with_a_comment_on_top_is_not_called_yaml():
    with pytest.raises(errors.InputError, match="not valid JSON: remove what stands before"):
        files.parse_documents('// exported\n{\n"a": 1}', "bom.json")
