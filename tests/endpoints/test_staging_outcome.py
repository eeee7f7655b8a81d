"""What a staging pod's status says about a rollback, and how several outcomes add up."""

from datetime import timedelta

import pytest

from modelseal.core.binding import pincheck
from modelseal_operator import readiness, staging, status
from tests import builder

SOON, LATE, NEVER = timedelta(seconds=5), timedelta(minutes=11), timedelta(hours=3)
PASSED = {"terminated": {"exitCode": 0}}
RUNNING = {"running": {}}


def disarmed():
    draft = builder.Draft()
    draft.container["resources"] = {"limits": {"nvidia.com/gpu": "1"}}
    return draft, staging.disarmed(draft.template(), builder.standing(draft), "key", {})


def pod(check=None, server=None, conditions=None):
    def listed(name, state):
        return [{"name": name, "image": "registry.example/triage", "restartCount": 0, "state": state}] if state else []

    metadata = {"name": "staging", "uid": "1", "creationTimestamp": builder.NOW.isoformat()}
    reported = {
        "conditions": [{"type": "PodReadyToStartContainers", "status": "True"}] if conditions is None else conditions,
        "initContainerStatuses": listed(pincheck.CONTAINER, check),
        "containerStatuses": listed("server", server),
    }
    return {"metadata": metadata, "spec": {"initContainers": [{"name": pincheck.CONTAINER}]}, "status": reported}


def waiting(reason, message=""):
    return {"waiting": {"reason": reason, "message": message}}


def unschedulable(message):
    return pod(conditions=[{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}])


@pytest.mark.parametrize(
    ("item", "age", "words"),
    [
        (None, LATE, "refused"),
        (pod({"terminated": {"exitCode": 1, "message": "tokenizer.json differs"}}), SOON, "tokenizer.json differs"),
        (pod(PASSED, waiting("ErrImagePull")), SOON, "registry.example/triage cannot be pulled"),
        (pod(PASSED, waiting("CreateContainerConfigError", 'secret "hub" not found')), SOON, 'secret "hub"'),
        (unschedulable('persistentvolumeclaim "models" not found'), SOON, '"models" not found'),
        (unschedulable("Insufficient cpu"), LATE, "Insufficient cpu"),
        (pod(conditions=[]), LATE, "volumes were not mounted"),
        (pod(RUNNING), NEVER, "did not finish"),
    ],
)
def test_a_failure_names_its_cause(item, age, words):
    assert words in staging.failure_of(item, age)


@pytest.mark.parametrize(
    ("item", "age"), [(None, SOON), (unschedulable("Insufficient cpu"), SOON), (pod(RUNNING), LATE)]
)
def test_a_slow_pod_is_waited_for(item, age):
    assert staging.failure_of(item, age) is None


NO_SANDBOX = [{"type": "PodReadyToStartContainers", "status": "False"}]


@pytest.mark.parametrize(
    ("failed_pods", "item", "interrupted"),
    [
        (1, None, True),
        (1, pod({"terminated": {"exitCode": 255, "reason": "Unknown"}}, conditions=NO_SANDBOX), True),
        (0, pod(PASSED, waiting("PodInitializing"), NO_SANDBOX), True),
        (0, pod(RUNNING, conditions=[{"type": "DisruptionTarget", "status": "True"}]), True),
        (0, None, False),
        (0, pod(waiting("PodInitializing"), conditions=NO_SANDBOX), False),
        (0, pod(PASSED, waiting("PodInitializing")), False),
        (1, pod({"terminated": {"exitCode": 1, "reason": "Error"}}, conditions=NO_SANDBOX), False),
        (1, pod({"terminated": {"exitCode": 137, "reason": "OOMKilled"}}, conditions=NO_SANDBOX), False),
    ],
)
def test_a_drain_or_a_restart_of_the_node_is_not_held_against_the_rollback(failed_pods, item, interrupted):
    assert staging.is_interrupted({"status": {"failed": failed_pods}}, item) is interrupted


def test_a_staging_pod_is_admitted_but_has_no_gpu_and_no_label_that_a_service_selects():
    draft, template = disarmed()
    judge = builder.judge(*draft.policy.manifests(), *draft.releases())
    assert judge.admit_manifest(builder.NAMESPACE, template, builder.NOW, template=True).admitted
    assert "nvidia.com/gpu" not in str(template)
    assert "app" not in template["metadata"]["labels"]


def test_a_release_is_as_ready_as_its_least_ready_workload():
    ranked = [("NotReady", False), ("Verified", None), ("Verified", True), ("Staged", True), ("Hot", True)]
    levels = [readiness.Readiness(level, status.Fact(holds, level)) for level, holds in ranked]
    assert [readiness.least(reversed(levels[index:])) for index in range(len(levels))] == levels
