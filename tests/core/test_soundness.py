"""A bundle must pin all that its pods read."""

import pytest

from modelseal.api import base
from modelseal.core import records
from modelseal.core.binding import compose, config, pincheck, serving, soundness
from modelseal.core.codes import Code
from tests import builder
from tests.builder import sha
from tests.core.pods import CLAIM, SECRET, TOOL, Pod, admit, bare, draft, edited, refused, without_files


def direct(release):
    release.root = {}
    release.pod["spec"]["volumes"] = [{"name": "models", **CLAIM}]


def beyond_the_checked_folder(release, **mount):
    release.root = {"sub_path": "r7"}
    release.container["volumeMounts"][0].update(mount)


def reads(source):
    return lambda r: r.container["env"].append({"name": "X", "valueFrom": source})


UNSOUND = {
    Code.CONFIG_NOT_PINNED: [
        lambda r: Pod(r.pod).mount("/etc/app", {"configMap": {"name": "mutable"}}),
        lambda r: Pod(r.pod).mount("/etc/app", {"projected": {"sources": [{"configMap": {"name": "mutable"}}]}}),
        lambda r: Pod(r.pod).mount("/etc/app", {"configMap": {"name": r.config_map.name, "optional": True}}),
        lambda r: r.container.update(envFrom=[{"configMapRef": {"name": "mutable"}}]),
        reads({"configMapKeyRef": {"name": "mutable", "key": "k"}}),
    ],
    Code.SECRET_NOT_FREED: [
        reads(SECRET),
        lambda r: r.container.update(envFrom=[{"secretRef": {"name": "s"}}]),
        lambda r: Pod(r.pod).mount("/etc/app", {"secret": {"secretName": "s"}}),
        lambda r: Pod(r.pod).mount("/etc/app", {"projected": {"sources": [{"secret": {"name": "s"}}]}}),
    ],
    Code.FILES_UNPROTECTED: [
        direct,
        lambda r: r.container["volumeMounts"][0].pop("readOnly"),
        lambda r: r.container["volumeMounts"][0].update(subPathExpr="$(X)"),
        lambda r: Pod(r.pod).mount("/raw", None, name="store", readOnly=True),
        lambda r: Pod(r.pod).mount("/models/lora", {"emptyDir": {}}),
        lambda r: r.pod["spec"]["volumes"][0].update(emptyDir=None, **CLAIM),
        lambda r: r.root.update(source="nowhere"),
        lambda r: r.container["volumeMounts"].pop(0),
        lambda r: Pod(r.pod).add(TOOL, "initContainers", volumeMounts=[r.container["volumeMounts"].pop(0)]),
        beyond_the_checked_folder,
        lambda r: beyond_the_checked_folder(r, subPath="r7/../r6"),
        lambda r: r.pod["spec"]["volumes"].pop(0),
        lambda r: Pod(r.pod).mount("/models/lora", None),
        lambda r: Pod(r.pod).mount("/models/", {"emptyDir": {}}),
        lambda r: [r.container["volumeMounts"][0].update(mountPath="/"), Pod(r.pod).mount("/lora", {"emptyDir": {}})],
        lambda r: [
            r.policy.contract.update(allowDirectMount=True),
            r.pod["spec"]["volumes"][0].update(emptyDir=None, **CLAIM),
        ],
        lambda r: beyond_the_checked_folder(r, subPath="r70"),
        lambda r: Pod(r.pod).mount(
            "/m", None, Pod(r.pod).add(TOOL, "initContainers", restartPolicy="Always"), "models"
        ),
    ],
    Code.SERVING_UNBINDABLE: [
        lambda r: Pod(r.pod).mount("/src", {"gitRepo": {"repository": "x"}}),
        lambda r: Pod(r.pod).mount(
            "/i", {"downwardAPI": {"items": [{"path": "l", "fieldRef": {"fieldPath": "metadata.labels"}}]}}
        ),
        lambda r: Pod(r.pod).add(TOOL, name="modelseal-pin-check"),
        lambda r: Pod(r.pod).add(TOOL, name="server"),
        lambda r: Pod(r.pod).mount("/pins", {"emptyDir": {}}, name="modelseal-pins"),
        reads({"fieldRef": {"fieldPath": "metadata.annotations"}}),
        lambda r: Pod(r.pod).add(TOOL, "ephemeralContainers"),
    ],
}


@pytest.mark.parametrize(("edit", "code"), [(edit, code) for code, edits in UNSOUND.items() for edit in edits])
def test_a_bundle_must_pin_all_that_it_reads(edit, code):
    release = draft()
    edit(release)
    found = builder.standing(release).findings
    assert {finding.code for finding in found} == {code}
    assert all((finding.subject == "serving") == (code is Code.SERVING_UNBINDABLE) for finding in found)


@pytest.mark.parametrize("spec", [{}, {"spec": {"containers": [{"name": "s", "future": 1}]}}, {"spec": 3}])
def test_no_pod_binds_to_an_unreadable_serving_spec(spec):
    release = draft()
    pod = release.template()
    record = records.parse(release.bundle_text.encode())
    text = records.write(builder.changed(record, bundle=builder.changed(record.bundle, serving=spec)))
    broken = draft()
    broken.bundle_text = text
    pod["metadata"]["annotations"][base.BUNDLE_ANNOTATION] = broken.digest
    assert (Code.SERVING_UNBINDABLE, "serving") in {(f.code, f.subject) for f in admit(broken, pod).findings}


def test_a_direct_mount_a_checked_subfolder_and_freed_secrets_are_sound():
    shared, nested, secretive = draft(allowDirectMount=True), draft(), draft()
    direct(shared)
    beyond_the_checked_folder(nested, subPath="r7/onnx")
    secretive.container["env"].append({"name": "HF_TOKEN", "valueFrom": SECRET})
    Pod(secretive.pod).mount("/certs", {"secret": {"secretName": "tls"}})
    for release in (shared, nested, secretive):
        assert refused(release, release.template()) == set()
    assert Pod(nested.template()).checker["volumeMounts"][1]["subPath"] == "r7"
    other = edited(secretive, lambda p: p.volume("extra")["secret"].update(secretName="rotated"))
    assert refused(secretive, other) == set()


def test_a_content_named_config_map_must_hold_its_content_for_good():
    good = config.manifest(config.freeze("triage", {"a": "1"}, {"b": "Ag=="}), "prod")
    assert config.check(good) == config.check({"metadata": {"name": "plain"}, "data": {"a": "1"}}) == []
    moved = {"data": {}, "binaryData": {"a": "MQ==", "b": "Ag=="}}
    for change in ({"data": {"a": "2"}}, {"binaryData": {}}, {"immutable": False}, moved):
        assert [finding.code for finding in config.check(good | change)] == [Code.CONFIG_MISMATCH]


IMAGE = {"image": {"reference": "a.example/w@" + sha("w")}}


def from_an_image(release):
    release.root = {}
    release.pod["spec"]["volumes"] = [{"name": "models", **IMAGE}]
    del release.container["volumeMounts"][0]["readOnly"]


SOUND = {
    "files in an image volume": from_an_image,
    "a copied subfolder": lambda r: r.root.update(sub_path="r7"),
    "pinned config inside the model": lambda r: r.container["volumeMounts"][1].update(mountPath="/models/config"),
    "an image inside the model": lambda r: Pod(r.pod).mount("/models/lora", IMAGE),
    "scratch space beside the model": lambda r: Pod(r.pod).mount("/models2", {"emptyDir": {}}),
    "a step that reads the source": lambda r: Pod(r.pod).mount(
        "/s", None, Pod(r.pod).add(TOOL, "initContainers"), "store"
    ),
    "pinned config as variables": lambda r: r.container.update(envFrom=[{"configMapRef": {"name": r.config_map.name}}]),
    "its own limits": lambda r: Pod(r.pod).mount(
        "/i", {"downwardAPI": {"items": [{"path": "cpu", "resourceFieldRef": {"resource": "limits.cpu"}}]}}
    ),
}


@pytest.mark.parametrize("edit", SOUND.values(), ids=SOUND)
def test_a_bundle_that_pins_all_that_it_reads_binds_its_pods(edit):
    release = draft()
    edit(release)
    assert refused(release, release.template()) == set()


def test_a_freed_path_inside_the_model_lets_no_secret_in():
    release = draft()
    Pod(release.pod).mount("/models/extra", {"secret": {"secretName": "s"}})
    assert builder.codes(release) == {Code.SECRET_NOT_FREED, Code.FILES_UNPROTECTED}


def test_one_pinned_volume_may_lie_inside_another():
    release = draft()
    Pod(release.pod).mount("/models/lora", {"emptyDir": {}}, name="lora", readOnly=True)
    bundle = release.closure.bundle
    nested = builder.changed(bundle, roots=bundle.roots | {"lora": records.Root({})})
    assert list(soundness.check(nested, release.policy.terms)) == []


def test_the_pin_check_reads_its_lists_and_sources_read_only_and_writes_only_its_copies():
    files = {"a.bin": records.File(sha("a"), "weights", 1)}
    roots = {"models": records.Root(files, "store", "r7"), "lora": records.Root(files)}
    bundle = records.Bundle("triage", bare({"name": "server"}), roots)
    lists = pincheck.pin_lists(bundle)
    assert lists.name.startswith("pins-sha256-")
    assert lists.data == dict.fromkeys(("models.json", "lora.json"), records.listing(files).decode())
    spec = pincheck.with_check(bundle, builder.CHECKER)["spec"]
    assert spec["volumes"] == [{"name": "modelseal-pins", "configMap": {"name": lists.name}}]
    assert spec["initContainers"] == [
        {
            "name": "modelseal-pin-check",
            "image": builder.CHECKER,
            "command": ["modelseal-pin-check"],
            "args": ["--check", "lora", "--copy", "models"],
            "volumeMounts": [
                {"name": "modelseal-pins", "mountPath": "/modelseal/pins", "readOnly": True},
                {"name": "lora", "mountPath": "/modelseal/source/lora", "readOnly": True},
                {"name": "store", "mountPath": "/modelseal/source/models", "readOnly": True, "subPath": "r7"},
                {"name": "models", "mountPath": "/modelseal/target/models"},
            ],
        }
    ]


def test_a_config_map_is_named_by_its_text_and_its_bytes():
    item = config.freeze("x" * 200, {}, {"b": "Ag=="})
    assert item.name == "x" * 180 + "-" + sha('{"binaryData":{"b":"Ag=="},"data":{}}').replace(":", "-")
    assert config.is_intact(item)
    assert config.pins(config.freeze("x", {"a": "1"}, {"b": "Ag=="})) == {"a": (sha("1"), 1), "b": (sha("\x02"), 1)}
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "immutable": True, "binaryData": {"b": "Ag=="}}
    assert config.manifest(item, None) == manifest | {"metadata": {"name": item.name}}
    assert config.manifest(item, "prod")["metadata"]["namespace"] == "prod"
    assert config.check(config.manifest(item, None)) == config.check({"metadata": {"generateName": "x-"}}) == []


def test_config_that_the_bundle_does_not_name_is_ignored():
    release = draft()
    manifest = release.release()
    manifest["spec"]["config"].append({"name": config.freeze("old", {}).name, "data": {"a": "1"}})
    found = builder.standing(release, manifest)
    assert found.admitted
    wanted = [release.config_map, pincheck.pin_lists(release.closure.bundle)]
    assert compose.config_maps(found.ruling.release) == wanted
    assert compose.config_maps(without_files(draft()).closure) == wanted[:1]


def test_the_serving_spec_holds_only_what_is_bound_and_no_default():
    env = [
        {"name": "V", "valueFrom": {"fieldRef": {"fieldPath": f"metadata.labels['{key}']"}}} for key in ("a", "unset")
    ]
    server = {"name": "server", "env": env, "volumeMounts": [{"name": "used", "mountPath": "/u"}]}
    volumes = [{"name": name, "emptyDir": {}} for name in ("idle", "used", "kept")]
    pod = bare(server | {"tty": False, "livenessProbe": {"tcpSocket": {}}}, volumes=volumes, nodeName="n")
    assert serving.of(pod | {"metadata": {"labels": {"a": "1", "b": "2"}}}, keep=["kept"]) == {
        "metadata": {"labels": {"a": "1"}},
        **bare(server, volumes=volumes[:0:-1]),
    }
    assert serving.of(bare({"name": "server"})) == bare({"name": "server"})
