"""YAML means here what it means to kubectl, which is the oracle."""

import json
import random
import subprocess
import time

import pytest

from harness import tools
from modelseal import errors, files, limits

HEAD = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: thing}\n"
SCALARS = """
    2026-08-30 2026-08-30T09:00:00Z 1:30 190:20:30 0644 0o644 089 00 -0 +1 0x1F 0X1f 0b11 -0b11 1_000 _1 1_
    1e3 1E-3 1. .5 -.5 .5_0 ._5 1.10 1.2.3 1e999 0x 1e + . = ~ null Null nULL yes No ON off y N yEs True tRUE
    9223372036854775807 123456789012345678901234567890 NaN inf 100m 1Gi '1' "yes" ٣
"""


def read(text):
    return files.parse_documents(text, "file.yaml")


@pytest.fixture
def kubectl():
    tools.require("kubectl")

    def parse(text):
        command = ["kubectl", "patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "json"]
        result = subprocess.run(command, input=text.encode(), capture_output=True)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return parse


def test_scalars_are_read_as_kubectl_reads_them(kubectl):
    chance = random.Random(1)
    generated = ["".join(chance.choices("0018.+-_exob", k=chance.randint(2, 6))) for _ in range(5000)]
    scalars = [*SCALARS.split(), *generated, "!!str 1", "!!int '1'", "!!binary aGk=", "! 1"]
    text = HEAD + "spec:\n" + "".join(f"- value: {scalar}\n" for scalar in scalars)
    for scalar, ours, theirs in zip(scalars, read(text)[0]["spec"], kubectl(text)["spec"], strict=True):
        assert ours == theirs, scalar
        assert isinstance(ours["value"], bool) == isinstance(theirs["value"], bool), scalar


def test_keys_aliases_and_merges_are_read_as_kubectl_reads_them(kubectl):
    text = HEAD + (
        "keys: {8080: a, on: b, 1.5: c, 2.0: d, 0644: e, 2026-08-30: f, '<<': g}\n"
        "one: &one {a: 1, b: 1}\n"
        "two: &two {b: 2, c: 2}\n"
        "merged: {<<: [*one, *two], a: 3}\n"
        "merged-last: {a: 3, <<: *one}\n"
        "repeated: [*one, &word text, *word]\n"
    )
    assert read(text) == [kubectl(text)]


def test_what_we_write_reads_back_the_same(kubectl):
    chance = random.Random(2)
    pieces = [*SCALARS.split(), *"\n\n\n \t\r\x00\x7f\x85\xa0\u2028\ufeff:#-'\"\\é😀", "---", "...", "<<"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 5))) for _ in range(5000)]
    values = {"keys": dict.fromkeys(texts, 1), "texts": texts, "other": [1e17, 1e-7, 0.1, True, None, [], {}]}
    document = read(HEAD)[0] | values | {"last": "keeps its blank lines\n\n"}
    text = files.dump_yaml([document])
    assert kubectl(text) == document
    assert read(files.dump_yaml([document, document])) == [document, document]


def test_what_we_write_is_easy_to_review():
    shared = {"long": "word " * 50 + "end", "script": "one\ntwo\n"}
    assert files.dump_yaml([{"b": shared, "a": shared}]) == "".join(
        f"{key}:\n  long: {shared['long']}\n  script: |\n    one\n    two\n" for key in "ba"
    )


@pytest.mark.parametrize(
    "text",
    [
        "a: 1\n---\nb: 😀",
        "\ufeff---\r\na: 1\r\n---\r\n# nothing\r\n---\r\nb: 😀\r\n...\r\n",
        '{\n\t"a": 1\n}\n{"b": "\\ud83d\\ude00"}\n',
        '{"a": 1}\n---\n{b: 😀}',
    ],
)
def test_every_way_of_saving_gives_the_same_documents(text):
    assert read(text) == [{"a": 1}, {"b": "😀"}]


def test_an_edit_does_not_show_through_an_alias():
    (document,) = read("a: &shared {list: []}\nb: *shared")
    document["a"]["list"].append(1)
    assert document["b"] == {"list": []}


REFUSED = {
    "line 3: the key 'a' appears twice": "a: 1\nb: 2\na: 3",
    "line 4: the key 'b' appears twice": '{}\n{"a": {\n"b": 1,\n"b": 2}}',
    "the key 'c' appears twice": '{"a": "\\ud83d\\ude00", "c": 1, "d": 1, "c": 2}',
    "the key '1' appears twice": "1: a\n'1': b",
    "line 2: not valid YAML.*not tabs": "a:\n\tb: 1",
    "line 1: .nan is not a finite": "f1: .nan",
    "NaN is not a finite": '{"f1": NaN}',
    "1e999 is not a finite": '{"f1": 1e999}',
    "render the template": "image: {{ .Values.image }}",
    "the tag .* is not supported": "a: !!python/name:os.system ''",
    "no complete &a": "&a [*a]",
    "no complete &b": "&b x\n---\n*b",
    "must be given a mapping": "<<: 1",
    "not text": "a: \x00",
    "characters that are not text": '["\\ud83d"]',
}
BOMBS = {
    "brackets": "[" * 5_000_000,
    "flow": "a: " + "{a: " * 1_000_000,
    "block": "- " * 1_000_000,
    "just too deep": "[" * (limits.NESTING_DEPTH + 1) + "]" * (limits.NESTING_DEPTH + 1),
    "deep by alias": "- &a0 []\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(500)),
    "wide by alias": "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
    "long text by alias": f"- &a {'x' * 1_000_000}\n" + "- *a\n" * 10_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_text_without_one_meaning_is_refused_with_the_cause(cause):
    with pytest.raises(errors.InputError, match=f"^file.yaml: .*{cause}"):
        read(REFUSED[cause])


def test_broken_json_is_not_given_a_second_reading_as_yaml():
    with pytest.raises(errors.InputError, match="line 2: not valid JSON"):
        files.parse_documents("[1\n2]", "file.json")


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_quickly(bomb):
    started = time.process_time()
    with pytest.raises(errors.InputError, match=r"levels deep|aliases expand"):
        read(BOMBS[bomb])
    assert time.process_time() - started < 1


@pytest.mark.parametrize("comment", ["", "# YAML\n"])
def test_nesting_up_to_the_limit_is_read(comment):
    text = "[" * limits.NESTING_DEPTH + "]" * limits.NESTING_DEPTH
    assert read(comment + text) == [json.loads(text)]


def test_an_integer_that_would_be_read_back_as_another_is_not_written():
    largest = [[2**64 - 1, -(2**63)]]
    assert files.parse_documents(files.dump_yaml(largest), "file") == largest
    with pytest.raises(errors.InputError, match="64 bits"):
        files.dump_yaml([2**64 + 1])
