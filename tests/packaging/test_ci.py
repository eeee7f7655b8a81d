"""The documented pipelines, with the real kustomize and helm."""

import os
from xml.etree import ElementTree

import pytest
import yaml

from harness import images, processes, tools
from modelseal import files
from tests import builder
from tests.system import manual

WORKFLOW = images.REPOSITORY / "examples/ci/verify.yaml"


def write(path, *documents):
    files.write_atomic(path, files.dump_yaml(documents))


@pytest.fixture
def draft(tmp_path):
    """A good release, laid out in `tmp_path` as in a team's repository."""
    tools.require("kustomize", "helm")
    draft = builder.good()
    write(tmp_path / "policy/policy.yaml", *draft.policy.manifests())
    write(tmp_path / "restrictions/old.yaml", builder.withdrawal(builder.sha("unrelated")))
    for folder in ("models", "chart"):
        write(tmp_path / folder / "release.yaml", *draft.releases(), *draft.config_maps(), draft.deployment())
    write(tmp_path / "models/kustomization.yaml", {"resources": ["release.yaml"]})
    write(tmp_path / "chart/Chart.yaml", {"apiVersion": "v2", "name": "triage", "version": "1.0.0"})
    files.write_atomic(tmp_path / "chart/templates/release.yaml", '{{ .Files.Get "release.yaml" }}')
    (tmp_path / "in-force").symlink_to(".")
    return draft


def verify_step(folder):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["verify"]["steps"]
    script = next(step["run"] for step in steps if step.get("name") == "Verify")
    return processes.run(["bash", "-eo", "pipefail", "-c", script], check=False, cwd=folder).returncode


def failures(folder):
    cases = ElementTree.parse(folder / "modelseal.xml").iter("testcase")
    return {case.get("name"): [failure.get("message") for failure in case.iter("failure")] for case in cases}


def test_the_example_workflow_passes_actionlint():
    tools.require("actionlint")
    assert not processes.run(["actionlint", WORKFLOW]).stdout


def test_the_pages_pipelines_admit_a_good_release(draft, tmp_path):
    manual.Reader("ci.md", None, tmp_path, dict(os.environ)).finish()
    assert failures(tmp_path) == {"ModelRelease prod/r6": [], "ModelRelease prod/r7": [], "Deployment prod/triage": []}


def test_the_workflow_fails_once_a_source_is_withdrawn(draft, tmp_path):
    assert verify_step(tmp_path) == 0
    write(tmp_path / "restrictions/new.yaml", builder.withdrawal(draft.content("source")))
    assert verify_step(tmp_path) == 1
    assert failures(tmp_path)["Deployment prod/triage"] == ["Withdrawn"]


def test_the_workflow_fails_when_nothing_renders(draft, tmp_path):
    (tmp_path / "models/release.yaml").unlink()
    assert verify_step(tmp_path) == 2
