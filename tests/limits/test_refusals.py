"""Input past each limit is refused through the command line, with a message that names the limit."""

import json

import msgspec
import pytest

from modelseal import limits
from modelseal.api import base
from modelseal.core import claims, records
from modelseal.core.codes import Code
from modelseal.core.signing import envelopes
from modelseal.pins import listing
from tests import builder
from tests.fuzz import specimens
from tests.interop import support
from tests.limits import capped, shapes

DEEP = 1_000_000
TOO_DEEP = f"more than {limits.NESTING_DEPTH} levels"
EXPANDS = f"more than {limits.YAML_ALIAS_NODES:,} values"


def bomb(first, repeat):
    return "\n".join([f"a0: &a0 {first}", *(f"a{n + 1}: &a{n + 1} {repeat.replace('*', f'*a{n}')}" for n in range(90))])


BOMBS = {
    "aliases": (bomb("[x, x]", "[*, *, *, *]"), EXPANDS),
    "merges": (bomb("{k: v}", "{<<: [*, *, *, *]}"), EXPANDS),
    "a long text repeated": (f"a: &a {'x' * limits.MIB}\nb: [{'*a, ' * 100_000}]", EXPANDS),
    "depth through aliases": (bomb("x", "[[*]]"), TOO_DEEP),
    "json arrays": ("[" * DEEP + "]" * DEEP, TOO_DEEP),
    "json objects": ('{"a":' * DEEP + "1" + "}" * DEEP, TOO_DEEP),
    "yaml flow": ("a: " + "[" * DEEP, TOO_DEEP),
    "yaml blocks": ("- " * DEEP, TOO_DEEP),
    "yaml keys": ("? " * DEEP, TOO_DEEP),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(manifests):
    with open("manifests.json", "wb") as stream:
        stream.write(msgspec.json.Encoder().encode_lines(manifests))
    return stream.name


def findings(manifests, of="ModelRelease prod/r7", **options):
    result = capped.run("verify", save(manifests), "-o", "json", **options)
    assert result.returncode in (0, 1), result.stderr
    (judged,) = (each for each in json.loads(result.stdout)["results"] if each["object"] == of)
    return judged["findings"]


def messages(manifests, code, **options):
    return [finding["message"] for finding in findings(manifests, **options) if finding["code"] == code]


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused(folder, name):
    text, message = BOMBS[name]
    assert message in capped.refusal("verify", support.save(folder, "bomb.yaml", text))


def test_a_bomb_in_a_model_card_is_refused(folder):
    card = support.save(folder, "README.md", f"---\nlicense: mit\n{BOMBS['aliases'][0]}\n---\n")
    assert EXPANDS in capped.refusal("import", card)


@pytest.mark.parametrize("command", [["verify"], ["import"], ["pins", "verify", ".", "--pins"]], ids=" ".join)
def test_a_huge_file_is_refused_unread(command):
    with open("huge", "wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    assert f"{limits.FILE_BYTES:,} bytes" in capped.refusal(*command, "huge")


def test_an_endless_input_is_refused():
    with open("/dev/zero") as endless:
        message = capped.refusal("verify", "-", stdin=endless, memory=2 * limits.FILE_BYTES)
    assert f"{limits.FILE_BYTES:,} bytes" in message


@pytest.mark.parametrize("over", [0, 1])
def test_a_record_may_be_as_large_as_the_limit(over):
    draft = builder.good()
    draft.written["code"] = draft.text("code").ljust(limits.RECORD_BYTES + over)
    found = messages(builder.everything(draft), Code.RECORD_MALFORMED)
    assert [f"at most {limits.RECORD_BYTES} bytes" in message.replace(",", "") for message in found] == [True] * over


@pytest.mark.parametrize("over", [0, 1])
def test_a_claim_may_be_as_large_as_the_limit(over):
    draft = builder.good()
    draft.claims["evaluation"] = "{" + draft.claims["evaluation"][1:].rjust(limits.CLAIM_BYTES - 1 + over)
    found = messages(builder.everything(draft), Code.CLAIM_MALFORMED)
    assert [f"{limits.CLAIM_BYTES:,} bytes" in message for message in found] == [True] * over


def test_deep_nesting_inside_a_record_or_a_claim_is_a_finding():
    draft, nested = builder.good(), "[" * 100_000 + "]" * 100_000
    draft.written["code"] = draft.text("code").replace("{", '{"parameters":{"a":' + nested + "},", 1)
    draft.extra_claims.append(envelopes.seal(b'{"predicate":%s}' % nested.encode(), builder.key("ana")))
    found = {f["code"] for f in findings(builder.everything(draft)) if "nested too deeply" in f["message"]}
    assert found == {Code.RECORD_MALFORMED, Code.CLAIM_MALFORMED}


def test_a_release_may_have_as_many_claims_as_the_limit():
    draft, hold = builder.good(), claims.Hold(builder.NOW, "litigation")
    room = limits.CLAIMS_PER_RELEASE - len(draft.claims)
    draft.extra_claims += [builder.sign("governance", builder.sha(str(n)), hold) for n in range(room)]
    assert findings(builder.everything(draft)) == []
    draft.extra_claims.append("one more")
    message = capped.refusal("verify", save(builder.everything(draft)))
    assert "spec.claims" in message and f"at most {limits.CLAIMS_PER_RELEASE} " in message


@pytest.mark.parametrize("over", [0, 1])
def test_only_the_newest_terms_of_approval_are_tried(over):
    draft = builder.good()
    good = claims.Claim(draft.claims["approval:ana"]).body
    for number in range(limits.BASES_PER_VERDICT - 1 + over):
        newer = builder.changed(good, issued_at=builder.NOW, evidence=(), conditions=(str(number),))
        draft.extra_claims.append(builder.sign("ana", draft.digest, newer))
    assert [f["code"] for f in findings(builder.everything(draft))] == [Code.APPROVAL_OF_OTHER_EVIDENCE] * over


def ancestry(draft, count, width):
    """Put `count` records above the weights, `width` to a level. Formatting them is far faster than the builder."""
    texts, level = [], []
    for start in range(0, count, width):
        edges = ",".join(f'{{"to":"{digest}","type":"derived-from"}}' for digest in level)
        names = range(start, min(start + width, count))
        added = [f'{{"kind":"code","name":"{name}","schema":"modelseal.dev/record/v1"}}' for name in names]
        added[0] = f'{{"edges":[{edges}],{added[0][1:]}'
        texts += added
        level = list(map(records.digest, added))
    edges = tuple(records.Edge(digest, "derived-from") for digest in level)
    draft.written["weights"] = records.write(records.new("weights", "a", content=draft.content("weights"), edges=edges))
    manifests = [*draft.policy.manifests(), *draft.releases()]
    manifests[-1]["spec"]["records"] += texts
    return manifests


@pytest.mark.parametrize("over", [0, 1])
def test_a_lineage_may_be_as_deep_as_the_limit(over):
    # The weights are one level below the bundle.
    manifests = ancestry(builder.good(), limits.CLOSURE_DEPTH - 1 + over, width=1)
    assert [finding["code"] for finding in findings(manifests)] == [Code.LIMIT_EXCEEDED] * over


def test_a_closure_with_too_many_records_is_refused():
    manifests = ancestry(builder.good(), limits.RECORDS_PER_CLOSURE, width=5000)
    (message,) = messages(manifests, Code.LIMIT_EXCEEDED, memory=2000 * limits.MIB, seconds=60)
    assert f"{limits.RECORDS_PER_CLOSURE} records" in message.replace(",", "")


def test_an_imported_lineage_that_is_too_deep_is_refused(folder):
    names = [str(number) for number in range(limits.CLOSURE_DEPTH + 1)]
    needs = [{"ref": name, "dependsOn": [str(int(name) + 1)]} for name in names[:-1]]
    bom = json.dumps(support.bom(*map(support.component, names), dependencies=needs))
    message = capped.refusal("import", support.save(folder, "bom.json", bom), memory=800 * limits.MIB, seconds=30)
    assert f"{limits.CLOSURE_DEPTH:,} levels" in message


def test_a_pin_list_with_too_many_files_is_refused(folder):
    pins = {"schema": listing.SCHEMA, "files": dict.fromkeys(range(limits.PINNED_FILES + 1), 0)}
    path = support.save(folder, "pins.json", json.dumps(pins))
    assert f"{limits.PINNED_FILES:,} files" in capped.refusal("pins", "verify", ".", "--pins", path)


def test_a_deeply_nested_pin_list_or_folder_is_refused(folder):
    path = support.save(folder, "pins.json", BOMBS["json arrays"][0])
    assert "nested too deeply" in capped.refusal("pins", "verify", ".", "--pins", path)
    folder.joinpath("model", *"d" * (limits.NESTING_DEPTH + 1)).mkdir(parents=True)
    assert f"{limits.NESTING_DEPTH} levels" in capped.refusal("pins", "create", "model", "--out", "new.json")


@pytest.mark.parametrize("over", [0, 1])
def test_a_pod_may_name_as_many_inputs_as_the_limit(over):
    policy = specimens.thorough_policy()
    inputs = ",".join(builder.sha(str(number)) for number in range(limits.INPUTS_PER_POD + over))
    metadata = {"name": "train", "annotations": {base.INPUTS_ANNOTATION: inputs}}
    spec = {"containers": [{"name": "train", "image": policy.contract["exemptions"][0]["image"]}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    found = {finding["code"] for finding in findings([*policy.manifests(), pod], of="Pod prod/train")}
    assert found == {Code.INPUTS_NOT_NAMED if over else Code.PERMISSION_MISSING}


def test_findings_and_their_paths_are_cut_short():
    draft = builder.good()
    shapes.add_sources(draft, 10 * limits.FINDINGS_PER_CODE, permitted=False)
    shapes.add_chain(draft, 10 * limits.PATH_STEPS)
    found = findings([*builder.everything(draft), builder.withdrawal(draft.content("base-0"))])
    assert sum(finding["code"] == Code.PERMISSION_MISSING for finding in found) == limits.FINDINGS_PER_CODE
    (path,) = (finding["path"] for finding in found if finding["code"] == Code.WITHDRAWN)
    assert (path[:2], path[-1], len(path[2:])) == (["r7", "…"], "base-0", limits.PATH_STEPS)
