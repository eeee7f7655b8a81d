import json

import hypothesis
import pytest
import rfc8785
from hypothesis import strategies

from modelseal import errors, limits
from modelseal.pins import listing

DIGEST = "sha256:" + "ab" * 32
ENTRY = {"digest": DIGEST, "size": 1}


def document(files, **fields):
    return json.dumps({"files": files, "schema": "modelseal.dev/pins/v1", **fields}).encode()


@hypothesis.settings(derandomize=True, deadline=None, database=None)
@hypothesis.given(
    strategies.dictionaries(
        strategies.text().filter(listing.is_logical_path), strategies.integers(0, 2**53 - 1), max_size=6
    )
)
@hypothesis.example({"\ufb33": 1, "\U0001f600": 2, '\x7f\x1f\n"\\\u2028': 3})
def test_a_list_is_written_as_rfc_8785_and_reads_back(sizes):
    pins = {path: listing.Pin(DIGEST, size) for path, size in sizes.items()}
    files = {path: {"digest": DIGEST, "size": size} for path, size in sizes.items()}
    assert listing.dump(pins) == rfc8785.dumps({"schema": "modelseal.dev/pins/v1", "files": files})
    assert listing.parse(listing.dump(pins), "pins.json") == pins


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_that_an_editor_saved_reads_the_same(encoding):
    text = json.dumps(json.loads(document({"é": ENTRY})), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert listing.parse(text.encode(encoding), "pins.json") == {"é": (DIGEST, 1)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "Expecting value"),
        (b"\xff{}", "decode"),
        (b"[]", "must be an object"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b'{"files": {}}', "lacks the field 'schema'"),
        (b'{"files": {"a": {}, "a": {}}}', "'a' appears twice"),
        (document({}, schema="v2"), "schema must be"),
        (document({}, ignore=[]), "unknown field 'ignore'"),
        (document([]), "files must be an object"),
        (document({"a": {**ENTRY, "mode": 1}}), "unknown field 'mode'"),
        *[(document({path: ENTRY}), "relative") for path in ("/a", "../a", "a/..", "a//b", "./a", "", "\0")],
        (document({"\ud800": ENTRY}), "UTF-8"),
        *[(document({"a": {**ENTRY, "digest": bad}}), "digest") for bad in (DIGEST + "\n", "md5:00", 1)],
        *[(document({"a": {**ENTRY, "size": bad}}), "size") for bad in (-1, 1.5, True, "1", 2**53)],
    ],
)
def test_a_malformed_list_is_refused_with_its_name_and_cause(data, cause):
    with pytest.raises(errors.InputError, match=f"^list.json .*{cause}"):
        listing.parse(data, "list.json")


def test_a_list_past_a_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "PINNED_FILES", 1)
    assert listing.parse(document({"a": ENTRY}), "pins.json").keys() == {"a"}
    with pytest.raises(errors.InputError, match="more than 1 files"):
        listing.parse(document({"a": ENTRY, "b": ENTRY}), "pins.json")
    with (tmp_path / "weights").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(errors.InputError, match="it is over"):
        listing.load(tmp_path / "weights")
