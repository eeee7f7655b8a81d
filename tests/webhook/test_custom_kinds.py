import pytest

from tests.webhook import kinds


def spoiled(draft):
    template = draft.template()
    template["spec"]["containers"][0]["args"] = ["--other"]
    return template


def test_a_rollout_is_judged_by_its_template_and_may_have_none(server, draft):
    def apply(**spec):
        return server.apply(kinds.workload("Rollout", draft.name, spec), check=False)

    assert "[FieldDiffers]" in apply(template=spoiled(draft)).stderr
    assert apply(workloadRef={"kind": "Deployment", "name": "triage"}).returncode == 0
    assert "[FieldDiffers]" in apply(template=spoiled(draft)).stderr
    assert apply(template=draft.template()).returncode == 0


@pytest.mark.parametrize("role", ["leaderTemplate", "workerTemplate"])
def test_each_template_of_a_leader_worker_set_is_judged_on_create_and_update(server, draft, role):
    good = {"leaderTemplate": draft.template(), "workerTemplate": draft.template()}

    def apply(templates, replicas=2):
        spec = {"replicas": replicas, "leaderWorkerTemplate": templates}
        return server.apply(kinds.workload("LeaderWorkerSet", draft.name, spec), check=False)

    assert "[FieldDiffers]" in apply(good | {role: spoiled(draft)}).stderr
    assert apply(good).returncode == 0
    assert "[FieldDiffers]" in apply(good | {role: spoiled(draft)}).stderr
    assert apply(good, replicas=0).returncode == 0
