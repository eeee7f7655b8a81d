"""Whatever one value of a user's file is replaced with, the answer is a result or a message."""

import copy
import random

import pytest
from click import testing

from modelseal import files
from modelseal.cli import main
from tests import builder
from tests.authoring import support

WRONG = (None, 7, "", "text", "/", "../up", [], [None], ["text"], {}, {"text": 1})
TRIES = 120


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


@pytest.mark.parametrize("file", ["deployment.yaml", "modelseal.yaml"])
def test_no_wrong_value_gives_a_traceback(standard, stand_in, file):
    standard.container |= {"ports": [{"name": "http", "containerPort": 80}], "args": ["--model", "/m"]}
    standard.container |= {"env": [{"name": "A", "value": "1"}], "envFrom": [{"configMapRef": {"name": "a"}}]}
    standard.container["readinessProbe"] = {"httpGet": {"port": "http"}}
    standard.container["volumeMounts"][0]["subPath"] = "r7"
    service = {"selector": {"app": "triage"}, "ports": [{"port": 80, "targetPort": "http"}]}
    standard.others = [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"B": "2"}},
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "spec": service},
    ]
    standard.build()
    good = files.documents(file)
    changes = [(path, wrong) for path in places(good) for wrong in WRONG if wrong != "/" or file != "modelseal.yaml"]
    for path, wrong in random.Random(0).sample(changes, min(TRIES, len(changes))):
        holder = spoilt = copy.deepcopy(good)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = wrong
        support.dump(file, *spoilt)
        for command in (["build"], ["render", "--checker-image", builder.CHECKER], ["render", "--endpoint"]):
            result = testing.CliRunner().invoke(main.cli, command)
            assert isinstance(result.exception, SystemExit | None), (path, wrong, command)
            if result.exit_code == 2:
                break
