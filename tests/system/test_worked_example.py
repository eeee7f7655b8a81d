"""The example in docs/governance.md, on the real cluster: its commands, and the output that it prints."""

import pathlib
import re
import shlex
import subprocess
import sys

from harness import images
from tests import builder
from tests.system import serving


def fleet(site):
    def using(name, edge, rollback=None):
        draft = site.draft(name, rollback, model="triage" if rollback else name)
        draft.nodes["b"] = builder.Node("dataset", "B", content=builder.sha(f"{site.namespace}/B"), licence="MIT")
        draft.nodes["prepare" if rollback else "train"].edges.append((edge, "b"))
        draft.permissions["b"] = {}
        return draft

    r7 = using("r7", "derived-from", site.draft("r6"))
    r7.nodes["adapter"].name, r7.nodes["prepared"].name = "A7", "P3"
    edges = {"r5": "trained-on", "experiment": "trained-on", "e1": "evaluated-on", "u1": "pooled"}
    return r7, [using(name, edge) for name, edge in edges.items()]


def test_withdrawing_b_does_what_the_docs_say(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r7, others = fleet(site)
    system.cluster.apply([draft.release() for draft in others])
    site.deploy(r7)
    site.await_promoted(r7)

    page = (images.REPOSITORY / "docs/governance.md").read_text()
    steps = re.search(r"```console\n\$ (.*?)```", page, re.DOTALL)[1].split("\n$ ")
    assert len(steps) == 2
    for step in steps:
        command, *promised = step.splitlines()
        program, *args = shlex.split(command)
        argv = [pathlib.Path(sys.executable).with_name(program), *args]
        done = subprocess.run(argv, env=system.cluster.env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        printed = [line.split() for line in done.stdout.replace(f"{namespace}/", "example/").splitlines()]
        assert all(line.split() in printed for line in promised), done.stdout

    assert not [pod for pod in site.pods(r7) if pod["status"]["phase"] == "Running"]
    site.await_answers(r7.rollback)  # kube-proxy may take a second to follow
    expected = dict.fromkeys(("r5", "r7", "experiment"), "Withdrawn") | {"e1": "EvidenceWithdrawn", "u1": "Verified"}
    serving.eventually(lambda: {name: site.condition("modelrelease", name)["reason"] for name in expected} == expected)
