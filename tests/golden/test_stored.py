"""Files that an earlier version wrote still open, with the same digests and verdicts.

Nothing under stored/ or in expected.yaml is ever edited or regenerated. If a test here fails, the change breaks files
that users keep. A new claim type, kind or field gets a new file and a new expectation.
"""

import json
import pathlib
import shutil
import typing

import pytest

from modelseal import files
from modelseal.api import crds, trust, validation
from modelseal.core import claims, codec, keyring, records
from modelseal.core.signing import envelopes
from modelseal.ledger import entries, exports
from tests.authoring import support

HERE = pathlib.Path(__file__).parent
STORED = HERE / "stored"
(EXPECTED,) = files.documents(HERE / "expected.yaml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def lines(path):
    return (STORED / path).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def resources():
    return [manifest for _, manifest in files.manifests([STORED / "resources"])]


def test_no_stored_file_has_changed():
    paths = (path for path in STORED.rglob("*") if path.is_file())
    assert {str(p.relative_to(STORED)): codec.digest(p.read_bytes()) for p in paths} == EXPECTED["files"]


def test_records_keep_their_digests_and_are_written_as_before():
    parsed = {text: records.parse(text.encode()) for text in lines("records.jsonl")}
    assert {record.name: records.digest(text) for text, record in parsed.items()} == EXPECTED["records"]
    assert [records.write(record) for record in parsed.values()] == list(parsed)
    assert {record.kind for record in parsed.values()} == records.KINDS
    assert {edge.type for record in parsed.values() for edge in record.edges} == records.EDGE_TYPES


@pytest.mark.parametrize("body", claims.BODIES, ids=lambda body: body.label)
def test_a_claim_keeps_its_digest_and_signer_and_is_written_as_before(body):
    claim = claims.Claim(*lines(f"claims/{body.label}.json"))
    (policy,) = (each for each in resources() if each["kind"] == "TrustPolicy")
    signer = keyring.Keyring(trust.TrustSpec.model_validate(policy["spec"])).signer(claim)
    found = {"digest": claim.digest, "signer": signer.identity.name, "key": signer.key, "role": body.role}
    assert (type(claim.body), found) == (body, EXPECTED["claims"][body.label])
    subjects = [("subject", digest) for digest in claim.subjects]
    assert claims.statement(subjects, claim.body) == envelopes.parse(claim.text).payload


def test_a_pin_list_verifies_and_is_written_as_before():
    support.run("pins verify workspace/model --pins pins.json")
    support.run("pins create workspace/model --out again.json")
    assert files.read_bytes("again.json") == files.read_bytes("pins.json")


@pytest.mark.parametrize("kind", crds.kinds(), ids=lambda kind: kind.__name__)
def test_a_resource_of_each_kind_is_valid(kind):
    specs = [each["spec"] for each in resources() if each["kind"] == kind.__name__]
    assert [validation.validate(kind.model_fields["spec"].annotation, spec, kind.__name__) for spec in specs]


def test_the_api_server_takes_every_resource_whole(start_apiserver):
    with start_apiserver() as server:
        server.kubectl("apply", "--server-side", "-f", HERE.parents[1] / "crds")
        server.kubectl("wait", "--for=condition=Established", "crd", "--all")
        for namespace in ("prod", "modelseal"):
            server.kubectl("create", "namespace", namespace)
        applied = server.kubectl("apply", "--server-side", "--validate=strict", "-R", "-f", STORED / "resources")
    assert applied.stdout.count("serverside-applied") == len(resources())


def verdicts(given, at, status):
    """The reason codes of each object that has any, with those that only give notice in brackets."""
    results = json.loads(support.run(f"verify {given} --at {at} -o json", status))["results"]
    codes = {
        result["object"]: sorted(
            {f["code"] for f in result["findings"]} | {f"({n['code']})" for n in result["notices"]}
        )
        for result in results
    }
    return {name: found for name, found in codes.items() if found}


@pytest.mark.parametrize("name", EXPECTED["verdicts"])
def test_a_verdict_is_as_before(name):
    case = EXPECTED["verdicts"][name]
    given = " ".join(f"resources/{path}.yaml" for path in case["given"])
    assert verdicts(given, case["at"], case["status"]) == case["codes"]


def test_a_workspace_renders_an_admitted_release_and_builds_to_the_same_bundle(monkeypatch):
    monkeypatch.chdir("workspace")
    expected = EXPECTED["workspace"]
    support.run(f"render --out out.yaml --checker-image {expected['checker']} --at {expected['at']}")
    assert verdicts("policy.yaml out.yaml", expected["at"], status=0) == {}
    shutil.rmtree("releases/" + expected["name"])
    support.run("build")
    assert files.documents(f"releases/{expected['name']}/release.json")[0]["bundle"] == expected["bundle"]


def test_a_workload_that_was_rendered_earlier_still_binds(monkeypatch):
    monkeypatch.chdir("workspace")
    assert verdicts("policy.yaml rendered.yaml", EXPECTED["workspace"]["at"], status=0) == {}


def test_a_ledger_export_verifies_and_answers_as_before():
    expected = EXPECTED["ledger"]
    pinned = " ".join(f"--key {key}" for key in expected["keys"])
    support.run(f"audit verify --ledger ledger.jsonl --head {expected['head']} {pinned}")
    for question, answer in expected["answers"].items():
        rows = json.loads(support.run(f"audit {question} --ledger ledger.jsonl -o json"))
        assert [{field: row[field] for field in answer[0]} for row in rows] == answer


def test_the_ledger_export_holds_every_type_of_entry():
    bodies = [json.loads(text)["body"] for segment in exports.read("ledger.jsonl") for text in segment.entries]
    types = {each["type"] for body in bodies for each in (body, body.get("fact", body))}
    assert types == {each.__name__.lower() for each in typing.get_args(entries.Body | entries.Fact)}
