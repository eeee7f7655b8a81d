import json

import pytest

from examples.friday import make
from modelseal import files, snapshot
from tests.authoring.support import run


@pytest.fixture(params=["committed", "made again"])
def friday(request, folder):
    if request.param == "committed":
        return make.SOURCE.parent
    make.make(folder)
    return folder


def verify(friday, candidate, status):
    command = f"verify {friday}/policy.yaml {friday}/{candidate}.yaml --at 2026-08-30T09:00:00Z -o json"
    return {(f["gate"], f["code"]) for r in json.loads(run(command, status))["results"] for f in r["findings"]}


def test_of_two_candidates_with_the_same_weights_one_fails_exactly_three_gates(friday):
    assert verify(friday, "candidate-a", 0) == set()
    assert verify(friday, "candidate-b", 1) == {
        ("Evidence", "EvaluationOfOtherBundle"),
        ("Authority", "ApprovalOfOtherBundle"),
        ("Time", "PermissionExpired"),
    }
    a = snapshot.from_files([friday / "candidate-a.yaml"]).world.live("prod", "triage-r7")
    b = snapshot.from_files([friday / "candidate-b.yaml"]).world.live("prod", "triage-r8")
    assert a.files["weights"] == b.files["weights"]
    assert a.files["tokenizer"] != b.files["tokenizer"]


def test_the_committed_bundles_are_those_that_the_script_makes(folder):
    make.make(folder)
    for name in make.OUTPUTS[1:]:
        assert files.documents(folder / name)[-1] == files.documents(make.SOURCE.parent / name)[-1]
