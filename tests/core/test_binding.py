"""A pod binds only if it equals its bundle in every bound field."""

import json

import pytest

from modelseal.api import base
from modelseal.core import kserve
from modelseal.core.binding import freedom, podspec, serving
from modelseal.core.codes import Code
from tests import builder
from tests.builder import sha
from tests.core.pods import (
    CASES,
    CLAIM,
    FREE,
    PROXY,
    TERMS,
    TOKEN,
    TOKEN_PATH,
    TOOL,
    Pod,
    admit,
    bare,
    draft,
    edited,
    refused,
    without_files,
)


@pytest.mark.parametrize("edit", FREE.values(), ids=FREE)
def test_a_free_field_may_differ(edit):
    release = draft()
    assert refused(release, edited(release, edit)) == set()


@pytest.mark.parametrize(("edit", "code"), CASES.values(), ids=CASES)
def test_a_bound_field_may_not(edit, code):
    release = draft()
    admission = admit(release, edited(release, edit))
    assert {finding.code for finding in admission.findings} == {code}
    assert admission.bound == (code is Code.RELEASE_MISSING)


def test_one_releases_head_with_anothers_tokenizer_is_refused():
    r7 = builder.good()
    pod = Pod(r7.rollback.template())
    pod.volume("modelseal-pins").update(Pod(r7.template()).volume("modelseal-pins"))
    assert refused(r7, pod) == {Code.PIN_CHECK_ALTERED}


def test_a_denial_names_the_variable_and_never_its_value():
    release = draft()
    pod = edited(release, lambda p: p.server["env"].append({"name": "PASSWORD", "value": "hunter2"}))
    (finding,) = admit(release, pod).findings
    assert finding.message == "containers[server].env[PASSWORD] differs from the bundle"


def test_a_placeholder_passes_in_a_template_and_a_debugger_where_exec_is_allowed():
    release = draft(allowExec=True)
    assert refused(release, edited(release, lambda p: p.add(PROXY, image="auto", args=[])), template=True) == set()
    assert refused(release, edited(release, CASES["a targeted debugger"][0])) == set()


def test_the_check_must_follow_the_download():
    release = draft()
    download = {"name": "download", "image": TOOL["image"], "volumeMounts": [{"name": "models", "mountPath": "/m"}]}
    release.pod["spec"]["initContainers"], release.root = [download], {}
    assert Pod(release.template()).checker["args"] == ["--check", "models"]
    assert refused(release, release.template()) == set()
    assert refused(release, edited(release, lambda p: p.spec["initContainers"].reverse())) == {Code.PIN_CHECK_ALTERED}


def test_what_the_downward_api_reads_is_bound():
    release = draft()
    paths = ["metadata.labels['variant']", "metadata.labels['apps.kubernetes.io/pod-index']"]
    release.container["env"] += [
        {"name": f"V{i}", "valueFrom": {"fieldRef": {"fieldPath": p}}} for i, p in enumerate(paths)
    ]
    items = [{"path": "prompt", "fieldRef": {"fieldPath": "metadata.annotations['prompt']"}}]
    Pod(release.pod).mount("/info", {"projected": {"sources": [{"downwardAPI": {"items": items}}]}})
    release.pod["metadata"]["labels"]["variant"] = "a"

    def codes(section, key):
        return refused(release, edited(release, lambda p: p["metadata"][section].update({key: "b"})))

    assert codes("labels", "apps.kubernetes.io/pod-index") == set()
    assert codes("labels", "variant") == codes("annotations", "prompt") == {Code.FIELD_DIFFERS}


def test_a_statefulsets_claim_binds_as_any_claim_and_as_nothing_else():
    release = draft()
    release.container["volumeMounts"].append({"name": "cache", "mountPath": "/cache"})

    def codes(source):
        return refused(release, edited(release, lambda p: p.spec["volumes"].append({"name": "cache", **source})))

    assert refused(release, release.template()) == codes({"persistentVolumeClaim": {"claimName": "cache-0"}}) == set()
    assert codes({"configMap": {"name": "x"}}) == {Code.FIELD_DIFFERS}
    writer = edited(release, lambda p: p.mount("/c", None, p.add(PROXY), "cache"))
    assert refused(release, writer) == {Code.SIDECAR_CAN_WRITE}


def test_an_image_volume_is_bound_by_its_digest():
    release = draft()
    Pod(release.pod).mount("/weights", {"image": {"reference": "a.example/w@" + sha("w"), "pullPolicy": "Always"}})

    def codes(reference):
        return refused(release, edited(release, lambda p: p.volume("extra")["image"].update(reference=reference)))

    assert codes("mirror.example/w@" + sha("w")) == set()
    assert codes("a.example/w@" + sha("other")) == codes("a.example/w:latest") == {Code.FIELD_DIFFERS}
    claimed = edited(release, lambda p: p.volume("extra").update(image=None, **CLAIM))
    assert refused(release, claimed) == {Code.FIELD_DIFFERS}


def test_free_fields_and_spelled_out_defaults_leave_the_bundles_digest_alone():
    plain, tuned = draft(), draft()
    tuned.container.update(resources={"limits": {"cpu": 4}}, terminationMessagePath="/dev/termination-log")
    tuned.pod["spec"].update(nodeSelector={"pool": "gpu"}, dnsPolicy="ClusterFirst")
    tuned.pod["spec"]["volumes"].reverse()
    assert plain.digest == tuned.digest


def test_raw_json_and_a_manifest_read_alike():
    raw = b'{"metadata":{"labels":null},"spec":{"containers":[{"name":"a","args":null}]}}'
    assert podspec.decode(raw) == podspec.convert(bare({"name": "a"}))
    assert serving.digest_of("x@" + sha("a") + "\n") is None


def test_a_difference_names_its_field():
    release = draft()
    release.container["env"].append({"name": "V", "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['app']"}}})
    pod = Pod(release.template())
    pod["metadata"]["labels"]["app"] = "other"
    for name in ("the node's network", "args", "a further mount", "a variable's value", "a further variable"):
        CASES[name][0](pod)
    for name in ("an idle check", "another ConfigMap", "the server twice"):
        CASES[name][0](pod)
    assert {finding.subject for finding in admit(release, pod).findings} == {
        "containers",
        "containers[server].args",
        "containers[server].env[LD_PRELOAD, THREADS]",
        "containers[server].volumeMounts",
        "initContainers[modelseal-pin-check].args",
        "metadata.labels[app]",
        "spec.hostNetwork",
        "volumes[config]",
    }


@pytest.mark.parametrize(
    ("free", "edit"),
    [({"env": ["OTEL_ENDPOINT"]}, "a freed variable"), ({"secretEnv": ["HF_TOKEN"]}, "a freed secret")],
)
def test_each_freedom_holds_alone_and_none_by_default(free, edit):
    for terms, expected in [(free, set()), ({}, {Code.FIELD_DIFFERS})]:
        release = draft(free=terms)
        assert refused(release, edited(release, FREE[edit])) == expected


def test_a_template_may_hold_no_stranger_and_a_placeholder_as_any_kind_of_container():
    release = draft()
    assert refused(release, edited(release, CASES["a stranger"][0]), template=True) == {Code.CONTAINER_UNKNOWN}
    pod = edited(release, lambda p: p.add(PROXY, "ephemeralContainers", image="auto"))
    assert (refused(release, pod, template=True), refused(release, pod)) == (set(), {Code.CONTAINER_UNKNOWN})


def test_a_debugger_may_not_write_the_models_claim():
    release = draft()
    pod = edited(release, lambda p: p.mount("/m", CLAIM, p.add(PROXY, "ephemeralContainers")))
    assert refused(release, pod) == {Code.SIDECAR_CAN_WRITE}


def test_the_order_of_init_containers_is_bound_and_that_of_the_others_is_free():
    release = draft()
    for name in ("first", "second"):
        Pod(release.pod).add(TOOL, "initContainers", name=name)
    Pod(release.pod).add(TOOL)
    assert refused(release, edited(release, lambda p: p.spec["containers"].reverse())) == set()
    swapped = edited(release, lambda p: p.spec["initContainers"].insert(0, p.spec["initContainers"].pop(1)))
    assert refused(release, swapped) == {Code.FIELD_DIFFERS}


def test_a_bundle_with_no_files_has_no_pin_check():
    release = without_files(draft())
    assert "initContainers" not in release.template()["spec"]
    assert refused(release, release.template()) == set()
    assert refused(release, edited(release, CASES["no server"][0])) == {Code.FIELD_DIFFERS}


def csi(**attributes):
    return {"csi": {"driver": "buckets.example", "volumeAttributes": attributes}}


@pytest.mark.parametrize(
    ("store", "written", "same"),
    [
        ({"nfs": {"server": "files", "path": "/models"}}, {"nfs": {"server": "files", "path": "/"}}, True),
        ({"nfs": {"server": "files", "path": "/models"}}, {"nfs": {"server": "logs", "path": "/models"}}, False),
        (csi(bucket="models"), csi(bucket="models", prefix="r7"), True),
        (csi(), csi(), False),
    ],
)
def test_a_sidecar_may_not_write_the_models_storage_under_another_name(store, written, same):
    release = builder.Draft(policy=builder.Policy(**TERMS), source=store)
    pod = edited(release, lambda p: p.mount("/m", written, p.add(PROXY)))
    assert refused(release, pod) == ({Code.SIDECAR_CAN_WRITE} if same else set())


@pytest.mark.parametrize(
    "use",
    [
        {"volumeDevices": [{"name": "raw", "devicePath": "/dev/x"}]},
        {"env": [{"name": "X", "valueFrom": {"fileKeyRef": {"volumeName": "raw", "path": "env", "key": "X"}}}]},
    ],
)
def test_a_volume_that_is_used_and_not_mounted_is_bound(use):
    release = draft()
    release.container.update(use)
    release.pod["spec"]["volumes"].append({"name": "raw", "persistentVolumeClaim": {"claimName": "raw"}})
    assert refused(release, release.template()) == set()
    assert refused(release, edited(release, lambda p: p.volume("raw").update(CLAIM))) == {Code.FIELD_DIFFERS}


@pytest.mark.parametrize(
    "key",
    [
        base.BUNDLE_ANNOTATION,
        "apps.kubernetes.io/pod-index",
        "batch.kubernetes.io/job-completion-index",
        "controller-revision-hash",
        "pod-template-hash",
        "statefulset.kubernetes.io/pod-name",
    ],
)
def test_what_a_controller_sets_on_each_pod_is_not_bound(key):
    paths = (f"metadata.labels['{key}']", "metadata.name", "metadata.labels['variant']")
    env = [{"name": "V", "valueFrom": {"fieldRef": {"fieldPath": path}}} for path in paths]
    assert serving.downward(podspec.convert(bare({"name": "a", "env": env})).spec) == [("labels", "variant")]


def test_a_manifest_reads_as_the_api_server_would_store_it():
    def pod(label, divisor, **empty):
        env = [
            {"name": "A", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": divisor}}},
            {"name": "B", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name", **empty.get("ref", {})}}},
        ]
        hook = {"preStop": {"httpGet": {"port": 80, **empty.get("get", {})}}}
        metadata = {"labels": {"a": label}, "annotations": {"b": label}}
        return bare({"name": "", "env": env, "lifecycle": hook}) | {"metadata": metadata}

    loose = pod(None, 1, ref={"apiVersion": ""}, get={"scheme": ""})
    assert podspec.convert(loose) == podspec.decode(json.dumps(pod("", "1")).encode())


def test_every_difference_is_reported_at_once():
    release, names = draft(), ("another image", "args", "a debugger", "a device")
    pod = edited(release, lambda p: [CASES[name][0](p) for name in names])
    assert {(finding.code, finding.subject) for finding in admit(release, pod).findings} == {
        (Code.IMAGE_DIFFERS, pod.server["image"]),
        (Code.FIELD_DIFFERS, "containers[server].args"),
        (Code.CONTAINER_UNKNOWN, "tool"),
        (Code.SIDECAR_CAN_WRITE, "proxy"),
    }


def test_a_bundle_may_mount_a_token_of_its_own():
    release = draft()
    Pod(release.pod).mount(TOKEN_PATH, {"projected": {"sources": TOKEN[:1]}})
    assert refused(release, release.template()) == set()


@pytest.mark.parametrize(
    ("path", "folder", "inside"),
    [
        ("a", "", True),
        ("/a/b", "a", True),
        ("//a/./b/", "/a/", True),
        ("/a/../../a", "/a", True),
        ("/a/../b", "/a", False),
        ("/ab", "/a", False),
        ("/a", "/aX", False),
        ("/Xa", "/a", False),
    ],
)
def test_paths_are_compared_as_the_kubelet_resolves_them(path, folder, inside):
    assert freedom.within(path, folder) == inside


def test_a_template_is_judged_with_the_model_that_kserve_will_add_and_a_pod_as_it_stands():
    release = draft()
    release.container["name"] = kserve.SERVER
    pod = release.template()
    pod["metadata"]["annotations"][kserve.SOURCE_ANNOTATION] = "oci://a.example/other@" + sha("other")
    assert Code.CONTAINER_UNKNOWN in refused(release, pod, template=True)
    assert refused(release, pod) == set()
