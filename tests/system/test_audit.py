"""The ledger and the metrics, on the installed chart."""

import json
import pathlib
import re
import time
from datetime import UTC, datetime

from harness import processes
from tests.system import serving

MONITORING = pathlib.Path(__file__).parents[2] / "charts/modelseal/files/monitoring"


def audit(system, *arguments):
    command = ["modelseal", "audit", *arguments, "--home", system.home, "-o", "json"]
    return json.loads(processes.run(command, env=system.cluster.env).stdout)


def test_what_served_is_known_after_its_namespace_and_the_operator_are_gone(system, namespace):
    cluster, site = system.cluster, serving.Site(system.cluster, system.image, namespace)
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    periods = []

    def note(draft, other):
        site.await_promoted(draft)
        serving.eventually(lambda: not site.pods(other))
        time.sleep(1.5)  # Kubernetes' times are whole seconds.
        periods.append((datetime.now(UTC).isoformat(), draft.name))
        time.sleep(1.5)

    for draft, other in ((r6, r7), (r7, r6)):
        site.deploy(draft)
        note(draft, other)
    site.withdraw(r7)
    site.await_rollback()
    note(r6, r7)
    cluster.kubectl("delete", "namespace", namespace)
    restarted = datetime.now(UTC).isoformat()
    cluster.kubectl("rollout", "restart", "deployment/modelseal-operator", "-n", system.home)
    cluster.kubectl("rollout", "status", "deployment/modelseal-operator", "-n", system.home)

    for at, name in periods:
        assert [row["release"] for row in audit(system, "serving", "--at", at, "-n", namespace)] == [name]
    assert audit(system, "serving", "--at", restarted, "-n", namespace) == []
    (replayed,) = audit(system, "replay", "r7", "-n", namespace)
    assert (replayed["then"], replayed["now"], replayed["approvers"]) == ("admitted", "refused", ["ana"])
    assert audit(system, "verify")["verified"]


def test_every_metric_in_the_alerts_and_the_dashboard_is_exposed(system):
    used = {name for path in MONITORING.iterdir() for name in re.findall(r"modelseal_\w+", path.read_text())}
    assert used

    def check():
        pods = [pod for pod in system.cluster.items("pods", system.home) if pod["status"]["phase"] == "Running"]
        pages = "".join(system.cluster.http(pod["status"]["podIP"], 8080, "/metrics").text for pod in pods)
        assert {name.removesuffix("_bucket") for name in used} <= set(re.findall(r"^# TYPE (\w+)", pages, re.M))
        return True

    serving.eventually(check, timeout=30)
