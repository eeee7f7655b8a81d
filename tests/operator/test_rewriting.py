"""Where a rollback goes, what it writes, and whom the written fields are left to."""

import json

import pytest

from modelseal.api import base
from modelseal.core import codes, restore, workloads
from modelseal_operator import rewriting, state
from tests import builder
from tests.system import serving

Code = codes.Code
PATHS = workloads.TEMPLATE_PATHS
SLOT = "Deployment/triage"
BUNDLE = {"f:spec": {"f:template": {"f:metadata": {"f:annotations": {f"f:{base.BUNDLE_ANNOTATION}": {}}}}}}


def way_back(draft, *manifests):
    judge = builder.judge(*draft.policy.manifests(), *manifests)
    found = judge.standing(builder.NAMESPACE, draft.digest, builder.NOW)
    return judge, restore.way_back(judge, builder.NAMESPACE, found, builder.NOW)


@pytest.mark.parametrize(
    ("manifests", "code"),
    [
        (lambda r7: [], Code.RELEASE_MISSING),
        (lambda r7: [r7.retention(rollback=None)], Code.ROLLBACK_NOT_NAMED),
        (lambda r7: [r7.retention()], Code.ROLLBACK_MISSING),
        (lambda r7: [*r7.releases(), builder.withdrawal(r7.content("shared"))], Code.ROLLBACK_FAILS),
    ],
)
def test_why_there_is_no_way_back(manifests, code):
    r7 = builder.good()
    _, way = way_back(r7, *manifests(r7))
    assert (way.prior, way.obstacle.code) == (None, code)


@pytest.mark.parametrize(("history", "node"), [("never served", "now"), ("served", "then"), ("old checker", "then")])
def test_free_fields_are_those_that_served_or_else_the_present_ones(history, node):
    r7 = builder.good()
    r6 = r7.rollback
    r6.pod["spec"]["nodeSelector"], r7.pod["spec"]["nodeSelector"] = {"pool": "then"}, {"pool": "now"}
    served = json.dumps(r6.template())
    if history == "old checker":
        served = served.replace(builder.CHECKER, "registry.example/modelseal@" + builder.sha("unlisted"))
    judge, way = way_back(
        r7, r7.retention(), r6.retention(templates={} if history == "never served" else {SLOT: served})
    )
    template = restore.template(judge, builder.NAMESPACE, way.prior, SLOT, r7.template(), builder.NOW)
    assert (workloads.bundle_of(template), template["spec"]["nodeSelector"]) == (r6.digest, {"pool": node})
    assert judge.admit_manifest(builder.NAMESPACE, template, builder.NOW, template=True).admitted


def test_a_workload_with_an_unknown_controller_is_not_rewritten():
    deployment = builder.Draft().deployment()
    assert restore.unwritable(deployment) is None
    deployment["metadata"]["ownerReferences"] = [{"kind": "Predictor", "name": "p", "controller": True}]
    assert "Predictor/p" in restore.unwritable(deployment)


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("Deployment", {"replicas": 3, "paused": True}, {"replicas": 3}),
        (
            "StatefulSet",
            {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 2}}},
            {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}}},
        ),
        ("StatefulSet", {"updateStrategy": {"type": "OnDelete"}}, {"updateStrategy": {"type": "OnDelete"}}),
        ("DaemonSet", {}, {}),
    ],
)
def test_the_restored_workload_fits_its_selector_and_nothing_holds_it_back(kind, before, after):
    r7 = builder.good()
    result = rewriting.restored(serving.workload(r7, kind, "w", **before), PATHS, lambda *_: r7.rollback.template())
    assert result == serving.workload(r7.rollback, kind, "w", **after)


def test_kubectl_is_told_that_it_applied_the_restored_template():
    r7 = builder.good()
    live = r7.deployment(replicas=5)
    live["metadata"]["annotations"] = {state.LAST_APPLIED: json.dumps(r7.deployment())}
    result = rewriting.restored(live, PATHS, lambda *_: r7.rollback.template())
    assert json.loads(result["metadata"]["annotations"][state.LAST_APPLIED]) == r7.rollback.deployment()


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"spec": null}', '{"spec": {"replicas": 1}}'])
def test_an_odd_last_applied_annotation_does_not_hold_up_a_rollback(text):
    r7 = builder.good()
    live = r7.deployment()
    live["metadata"]["annotations"] = {state.LAST_APPLIED: text}
    assert (
        rewriting.restored(live, PATHS, lambda *_: r7.rollback.template())["spec"] == r7.rollback.deployment()["spec"]
    )


def entry(manager, operation, fields=BUNDLE):
    return {"manager": manager, "operation": operation, "fieldsV1": fields}


@pytest.mark.parametrize(
    ("entries", "heir"),
    [
        ([entry("flux", "Apply"), entry("kubectl-edit", "Update")], ("flux", "Apply")),
        ([entry("hpa", "Apply", {"f:spec": {"f:replicas": {}}}), entry("a:b", "Update")], ("a:b", "Update")),
    ],
)
def test_restored_fields_go_to_whoever_set_the_bundle(entries, heir):
    live = builder.Draft().deployment()
    live["metadata"]["managedFields"] = entries
    ours = entry(rewriting.manager_for(live, PATHS), "Update", {"f:spec": {"f:extra": {}}})
    live["metadata"]["managedFields"] = [*entries, ours]
    assert rewriting.owes(live)

    live["metadata"]["managedFields"] = handed = rewriting.handed_over([*entries, ours])
    assert not rewriting.owes(live)
    (owner,) = [each for each in handed if "f:extra" in each["fieldsV1"]["f:spec"]]
    assert (owner["manager"], owner["operation"]) == heir
    assert "f:template" in owner["fieldsV1"]["f:spec"]
