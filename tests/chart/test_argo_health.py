"""Argo CD embeds Lua 5.1. Its controller is not run."""

import json

import pytest
import yaml

from harness import images, processes, tools
from modelseal.api import base, crds

SCRIPTS = yaml.safe_load((images.REPOSITORY / "examples/gitops/argocd/health.yaml").read_text())["data"]
PREFIX = f"resource.customizations.health.{base.GROUP}_"


def literal(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {literal(item)}" for key, item in value.items()) + "}"
    return "{" + ", ".join(map(literal, value)) + "}" if isinstance(value, list) else json.dumps(value)


def status(generation=2, **conditions):
    listed = [{"type": kind, "status": str(holds), "message": f"{kind} says"} for kind, holds in conditions.items()]
    return {"status": {"observedGeneration": generation, "conditions": listed}}


def test_every_kind_with_a_status_has_the_script():
    assert SCRIPTS.keys() == {PREFIX + kind.__name__ for kind in crds.kinds() if "status" in kind.model_fields}
    assert len(set(SCRIPTS.values())) == 1


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "Progressing: Waiting for the modelseal operator"),
        ({"status": {"observedGeneration": -1}}, "Progressing: Waiting for the modelseal operator"),
        (status(1, Ready=True), "Progressing: Waiting for the modelseal operator"),
        ({"status": {"observedGeneration": 2}}, "Progressing: nil"),
        (status(Ready=True, Stalled=False, Reconciling=False), "Healthy: Ready says"),
        (status(Ready=False, Reconciling=True), "Progressing: Reconciling says"),
        (status(Ready="Unknown"), "Progressing: Ready says"),
        (status(Ready=False), "Degraded: Ready says"),
        (status(Ready=True, Stalled=True), "Degraded: Stalled says"),
    ],
)
def test_health_follows_the_kstatus_conditions(fields, expected):
    tools.require("lua5.1")
    # As in Argo CD, the script sees the object and the base functions, and no library.
    program = f"""
        local script = function() {SCRIPTS[PREFIX + "ModelRelease"]} end
        local health = setfenv(script, {{obj = {literal({"metadata": {"generation": 2}} | fields)}, ipairs = ipairs}})()
        io.write(health.status, ": ", tostring(health.message))
    """
    assert processes.run(["lua5.1", "-"], stdin=program).stdout == expected
