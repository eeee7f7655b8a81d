"""A template is composed of a bundle's bound fields and someone else's free ones."""

import pytest

from modelseal.core import records
from modelseal.core.binding import compose
from modelseal.core.codes import Code
from tests import builder
from tests.builder import sha
from tests.core.pods import BOUND, CASES, FREE, PROXY, RUN, Pod, bare, draft, edited, refused, without_files


def test_composing_keeps_the_free_fields_of_any_template_and_none_of_its_bound_ones():
    release = draft()
    for name, edit in {**FREE, **{name: edit for name, (edit, _) in CASES.items()}}.items():
        if name not in BOUND[Code.FIELD_REFUSED] | BOUND[Code.SIDECAR_CAN_WRITE] | BOUND[Code.EXEC_REFUSED]:
            pod = compose.template(release.closure, edited(release, edit), release.policy.terms, builder.CHECKER)
            assert refused(release, pod, template=True) == set(), name

    def tune(pod):
        for name in ("resources", "scheduling", "an http probe", "hardening", "a size limit", "a freed mount"):
            FREE[name](pod)
        FREE["a freed secret"](pod)
        pod.add(PROXY)

    tuned = edited(release, tune)
    assert compose.template(release.closure, tuned, release.policy.terms, builder.CHECKER) == tuned


def composed(release, free):
    return Pod(compose.template(release.closure, free, release.policy.terms, builder.CHECKER))


def test_a_template_can_be_composed_from_nothing():
    with_files, bare_minimum = draft(), without_files(draft())
    bare_minimum.container["volumeMounts"].clear()
    bare_minimum.root = {}
    for release in (with_files, bare_minimum):
        assert refused(release, composed(release, {})) == set()
    assert composed(bare_minimum, {}).spec.keys() == {"containers"}
    assert composed(with_files, bare({"image": "nameless"})) == composed(with_files, {})


def test_the_pin_check_is_hardened_and_bounded_unless_the_template_says_otherwise():
    release = draft()
    composed(release, {}).checker["resources"]["limits"].clear()
    checker = composed(release, {}).checker
    assert checker["resources"] == {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}
    assert checker["terminationMessagePolicy"] == "FallbackToLogsOnError"
    assert checker["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "readOnlyRootFilesystem": True,
        "runAsNonRoot": True,
        "seccompProfile": {"type": "RuntimeDefault"},
    }
    assert composed(release, edited(release, FREE["the checker's resources"])).checker["resources"] == {}


def test_composing_leaves_the_bundle_as_it_was():
    release = draft()
    composed(release, edited(release, FREE["a size limit"]))
    assert release.closure.bundle == records.parse(release.bundle_text.encode()).bundle


@pytest.mark.parametrize("probe", ["livenessProbe", "readinessProbe", "startupProbe"])
@pytest.mark.parametrize("handler", ["exec", "grpc", "httpGet", "tcpSocket"])
def test_a_bound_probe_takes_its_timing_from_the_template_and_replaces_its_handler(probe, handler):
    release = draft()
    release.container[probe] = RUN
    offered = bare({"name": "server", probe: {handler: {}, "periodSeconds": 3}})
    assert composed(release, offered).server[probe] == RUN | {"periodSeconds": 3}


def test_bound_privileges_join_the_templates_hardening():
    release = draft()
    sysctls = [{"name": "kernel.msgmax", "value": "1"}]
    release.pod["spec"]["securityContext"] = {"sysctls": sysctls}
    release.container["securityContext"] = {"privileged": True, "capabilities": {"add": ["IPC_LOCK"]}}
    hardened = {"name": "server", "securityContext": {"capabilities": {"drop": ["ALL"]}}}
    pod = composed(release, bare(hardened, securityContext={"fsGroup": 1}))
    assert pod.spec["securityContext"] == {"fsGroup": 1, "sysctls": sysctls}
    assert pod.server["securityContext"] == {"privileged": True, "capabilities": {"drop": ["ALL"], "add": ["IPC_LOCK"]}}


def test_labels_that_the_pod_reads_are_the_bundles():
    release = draft()
    for key in ("app", "unset"):
        release.container["env"].append(
            {"name": key, "valueFrom": {"fieldRef": {"fieldPath": f"metadata.labels['{key}']"}}}
        )
    offered = {"metadata": {"labels": {"app": "x", "unset": "x", "team": "ml"}}}
    assert composed(release, offered)["metadata"]["labels"] == {"app": "triage", "team": "ml"}
    assert composed(release, {})["metadata"]["labels"] == {"app": "triage"}


def test_a_freed_variable_takes_its_namesakes_place():
    release = draft()
    release.container["env"].insert(0, {"name": "OTEL_ENDPOINT", "value": "old"})
    env = composed(release, edited(release, lambda p: p.server["env"][0].update(value="new"))).server["env"]
    assert env == [{"name": "OTEL_ENDPOINT", "value": "new"}, {"name": "THREADS", "value": "1"}]


def test_sidecars_keep_their_placeholders_and_their_volumes():
    release = draft()
    Pod(release.pod).mount("/weights", {"image": {"reference": "a.example/w@" + sha("w"), "pullPolicy": "Always"}})
    pod = Pod(release.template())
    assert pod.volume("extra")["image"]["pullPolicy"] == "Always"
    pod.mount("/tmp", {"emptyDir": {}}, pod.add(PROXY, "initContainers", image="auto"), "scratch")
    pod.mount("/cache", None, pod.add(PROXY, name="second"), "claim-to-come")
    assert composed(release, pod) == pod


def test_a_sidecar_cannot_take_a_bound_containers_name():
    release = draft()
    assert refused(release, composed(release, bare(PROXY | {"name": "server"}))) == set()
