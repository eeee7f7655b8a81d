"""One input for each kind of fault that fuzzing has found."""

import pytest

from tests.fuzz import targets

FOUND = {
    "a file too large for canonical JSON": ("records", "bundle", b'"size":7', b'"size":9007199254740992'),
    "a huge number in the serving spec": ("records", "bundle", b'"serving":{', b'"serving":{"a":9007199254740992,'),
    "a number in a ConfigMap": ("manifests", "ConfigMap", b'"data": {', b'"data": {"n": 1, '),
    "an endpoint whose spec is text": ("manifests", "ModelEndpoint", b'"spec": {', b'"spec": "x", "status": {'),
    "an integer that YAML alters": ("manifests", "Deployment", b'"replicas": 1', b'"replicas": 18446744073709551617'),
    "a strategy that is text": ("reviews", "from git", b'{"type": "RollingUpdate"}', b'"x"'),
    "labels that are text": ("reviews", "from git", b'{"app.kubernetes.io/managed-by": "Helm"}', b'"x"'),
}


@pytest.mark.parametrize("name", FOUND)
def test_it_now_ends_in_a_verdict_or_a_message(name):
    target_name, case, old, new = FOUND[name]
    target = targets.load(target_name)
    assert old in target.CASES[case]
    targets.execute(target, bytes([list(target.CASES).index(case)]) + target.CASES[case].replace(old, new, 1))
