"""A pod binds only if it equals its bundle in every bound field."""

import copy

import pytest

from modelseal.api import base
from modelseal.core import claims, records
from modelseal.core.binding import compose, config, freedom, podspec, serving
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, sha

PROXY = {"name": "proxy", "image": "mesh.example/proxy@" + sha("proxy"), "args": ["sidecar"]}
TOOL = {"name": "tool", "image": "tools.example/backup@" + sha("backup"), "command": ["backup"]}
TERMS = {
    "free": {"secretEnv": ["HF_TOKEN"], "env": ["OTEL_ENDPOINT"], "mounts": ["/certs", "/models/extra"]},
    "sidecars": [PROXY | {"placeholder": "auto", "hooks": [["drain"]]}],
    "exemptions": [TOOL],
}
SECRET = {"secretKeyRef": {"name": "hub", "key": "token"}}
TOKEN = [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [{"path": "namespace", "fieldRef": {"fieldPath": "metadata.namespace"}}]}},
]


class Pod(dict):
    """A rendered template, with short cuts to its parts."""

    spec = property(lambda self: self["spec"])
    server = property(lambda self: self.spec["containers"][0])
    checker = property(lambda self: self.spec["initContainers"][-1])

    def volume(self, name):
        return next(volume for volume in self.spec["volumes"] if volume["name"] == name)

    def mount(self, path, source, container=None, name="extra", **fields):
        if source:
            self.spec["volumes"].append({"name": name, **source})
        (container or self.server).setdefault("volumeMounts", []).append({"name": name, "mountPath": path, **fields})

    def add(self, container, section="containers", **fields):
        self.spec.setdefault(section, []).append(copy.deepcopy(container) | fields)
        return self.spec[section][-1]


def draft(**terms):
    return builder.Draft(policy=builder.Policy(**(TERMS | terms)))


def admit(release, pod, *extra, template=False, at=NOW):
    judge = builder.judge(*release.policy.manifests(), *release.releases(), *extra)
    return judge.admit_manifest("prod", pod, at, template)


def refused(release, pod, *extra, **options):
    return {finding.code for finding in admit(release, pod, *extra, **options).findings}


def edited(release, edit):
    pod = Pod(release.template())
    edit(pod)
    return pod


FREE = {
    "nothing": lambda p: None,
    "resources": lambda p: p.server.update(resources={"limits": {"nvidia.com/gpu": 1}}),
    "scheduling": lambda p: p.spec.update(nodeSelector={"pool": "gpu"}, tolerations=[{"operator": "Exists"}]),
    "labels": lambda p: p["metadata"]["labels"].update(team="ml", empty=None),
    "a mirror": lambda p: p.server.update(image="mirror.example/a:tag@" + p.server["image"].split("@")[1]),
    "an http probe": lambda p: p.server.update(readinessProbe={"httpGet": {"port": 8080}}),
    "hardening": lambda p: p.server.update(securityContext={"runAsUser": 1, "capabilities": {"drop": ["ALL"]}}),
    "spelled-out defaults": lambda p: p.spec.update(dnsPolicy="", enableServiceLinks=True, hostNetwork=False),
    "nulls": lambda p: p.server.update(command=None, envFrom=None, lifecycle=None),
    "a default mode": lambda p: p.volume("config")["configMap"].update(defaultMode=0o644),
    "a volume with no source": lambda p: p.volume("models").pop("emptyDir"),
    "a size limit": lambda p: p.volume("models")["emptyDir"].update(sizeLimit="9Gi"),
    "an unmounted volume": lambda p: p.spec["volumes"].append({"name": "idle", "hostPath": {"path": "/"}}),
    "the token": lambda p: p.mount(freedom.TOKEN_PATH, {"projected": {"sources": TOKEN}}, readOnly=True),
    "a freed secret": lambda p: p.server["env"].append({"name": "HF_TOKEN", "valueFrom": SECRET}),
    "a freed variable": lambda p: p.server["env"].insert(0, {"name": "OTEL_ENDPOINT", "value": "x"}),
    "a freed mount": lambda p: p.mount("/certs", {"secret": {"secretName": "tls"}}),
    "a sidecar": lambda p: p.add(PROXY, name="any-name", lifecycle={"preStop": {"exec": {"command": ["drain"]}}}),
    "a sidecar first": lambda p: p.spec["containers"].insert(0, PROXY),
    "a native sidecar": lambda p: p.add(PROXY, "initContainers", restartPolicy="Always"),
    "a sidecar that reads the model": lambda p: p.mount("/m", None, p.add(PROXY), "models", readOnly=True),
    "a sidecar's own volume": lambda p: p.mount("/tmp", {"emptyDir": {}}, p.add(PROXY)),
    "a sidecar's own claim": lambda p: p.mount("/l", {"persistentVolumeClaim": {"claimName": "logs"}}, p.add(PROXY)),
    "a sidecar with NET_ADMIN": lambda p: p.add(PROXY, securityContext={"capabilities": {"add": ["NET_ADMIN"]}}),
    "an ephemeral sidecar": lambda p: p.add(PROXY, "ephemeralContainers"),
    "the checker's resources": lambda p: p.checker.update(resources={}),
}


@pytest.mark.parametrize("edit", FREE.values(), ids=FREE)
def test_a_free_field_may_differ(edit):
    release = draft()
    assert refused(release, edited(release, edit)) == set()


RUN = {"exec": {"command": ["sh", "-c", "patch"]}}
CLAIM = {"persistentVolumeClaim": {"claimName": "models"}}
BOUND = {
    Code.FIELD_DIFFERS: {
        "command": lambda p: p.server.update(command=["sh"]),
        "args": lambda p: p.server["args"].append("--temperature=2"),
        "working directory": lambda p: p.server.update(workingDir="/tmp"),
        "a variable's value": lambda p: p.server["env"][0].update(value="2"),
        "a further variable": lambda p: p.server["env"].append({"name": "LD_PRELOAD", "value": "x"}),
        "a freed secret as a literal": lambda p: p.server["env"].append({"name": "HF_TOKEN", "value": "x"}),
        "an unfreed secret": lambda p: p.server["env"].append({"name": "OTHER", "valueFrom": SECRET}),
        "envFrom": lambda p: p.server.update(envFrom=[{"configMapRef": {"name": "x"}}]),
        "a hook": lambda p: p.server.update(lifecycle={"postStart": RUN}),
        "a liveness command": lambda p: p.server.update(livenessProbe=RUN),
        "a readiness command": lambda p: p.server.update(readinessProbe=RUN),
        "a startup command": lambda p: p.server.update(startupProbe=RUN),
        "privilege": lambda p: p.server.update(securityContext={"privileged": True}),
        "a capability": lambda p: p.server.update(securityContext={"capabilities": {"add": ["SYS_ADMIN"]}}),
        "a masked file": lambda p: p.server.update(terminationMessagePath="/app/settings.json"),
        "stdin": lambda p: p.server.update(stdin=True),
        "a writable model": lambda p: p.server["volumeMounts"][0].pop("readOnly"),
        "a further mount": lambda p: p.mount("/app", {"emptyDir": {}}),
        "a freed path inside the model": lambda p: p.mount("/models/extra", {"emptyDir": {}}),
        "a freed path into the model": lambda p: p.mount("/certs", None, name="models"),
        "a forged token": lambda p: p.mount(freedom.TOKEN_PATH, {"projected": {"sources": TOKEN[:2]}}),
        "the token elsewhere": lambda p: p.mount("/app", {"projected": {"sources": TOKEN}}),
        "another ConfigMap": lambda p: p.volume("config")["configMap"].update(name="other"),
        "an optional ConfigMap": lambda p: p.volume("config")["configMap"].update(optional=True),
        "remapped keys": lambda p: p.volume("config")["configMap"].update(items=[{"key": "a", "path": "b"}]),
        "a shared model volume": lambda p: p.volume("models").update(emptyDir=None, **CLAIM),
        "a missing volume": lambda p: p.spec["volumes"].remove(p.volume("store")),
        "host aliases": lambda p: p.spec.update(hostAliases=[{"ip": "192.0.2.1", "hostnames": ["hub"]}]),
        "a shared process namespace": lambda p: p.spec.update(shareProcessNamespace=True),
        "no server": lambda p: p.spec.update(containers=[PROXY]),
        "the server twice": lambda p: p.add(p.server),
    },
    Code.IMAGE_DIFFERS: {"another image": lambda p: p.server.update(image="registry.example/triage@" + sha("r6"))},
    Code.IMAGE_NOT_PINNED: {"a tag": lambda p: p.server.update(image="registry.example/triage:r7")},
    Code.PIN_CHECK_ALTERED: {
        "no check": lambda p: p.spec.pop("initContainers"),
        "an idle check": lambda p: p.checker.update(args=[]),
        "a check that does not block": lambda p: p.checker.update(restartPolicy="Always"),
        "a tampered check": lambda p: p.checker.update(env=[{"name": "PYTHONPATH", "value": "/modelseal"}]),
        "other pins": lambda p: p.volume("modelseal-pins")["configMap"].update(name="other"),
    },
    Code.CHECKER_UNTRUSTED: {"another checker": lambda p: p.checker.update(image="x@" + sha("true"))},
    Code.CONTAINER_UNKNOWN: {
        "a stranger": lambda p: p.add(TOOL),
        "a late init container": lambda p: p.add(TOOL, "initContainers"),
        "a debugger": lambda p: p.add(TOOL, "ephemeralContainers"),
        "a sidecar's image with a command": lambda p: p.add(PROXY, command=["sh"]),
        "a sidecar's image with other args": lambda p: p.add(PROXY, args=["other"]),
        "a sidecar with a hook": lambda p: p.add(PROXY, startupProbe=RUN),
        "a placeholder in a pod": lambda p: p.add(PROXY, image="auto"),
    },
    Code.SIDECAR_CAN_WRITE: {
        "the model": lambda p: p.mount("/m", None, p.add(PROXY), "models"),
        "the model's claim by another name": lambda p: p.mount("/m", CLAIM, p.add(PROXY)),
        "the node": lambda p: p.mount("/m", {"hostPath": {"path": "/"}}, p.add(PROXY)),
        "with privilege": lambda p: p.add(PROXY, securityContext={"privileged": True}),
        "with a capability": lambda p: p.add(PROXY, securityContext={"capabilities": {"add": ["cap_sys_admin"]}}),
        "a device": lambda p: p.add(PROXY, volumeDevices=[{"name": "store", "devicePath": "/dev/x"}]),
    },
    Code.EXEC_REFUSED: {
        "a targeted debugger": lambda p: p.add(PROXY, "ephemeralContainers", targetContainerName="server")
    },
    Code.FIELD_REFUSED: {
        "a field from the future": lambda p: p.spec.update(overlayFiles=["x"]),
        "a misspelt field": lambda p: p.server.update(arsg=[]),
        "a mistyped field": lambda p: p.server.update(args="--x"),
        "an image volume": lambda p: p.mount("/certs", {"image": {"reference": "x@" + sha("m")}}),
    },
    Code.RELEASE_MISSING: {
        "an unknown bundle": lambda p: p["metadata"].update(annotations={base.BUNDLE_ANNOTATION: "x"})
    },
    Code.BUNDLE_NOT_NAMED: {
        "no bundle": lambda p: p["metadata"].update(annotations={"modelseal.dev/verified": "true"})
    },
}
CASES = {name: (edit, code) for code, edits in BOUND.items() for name, edit in edits.items()}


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


def test_an_image_volume_is_bound_by_its_digest():
    release = draft()
    Pod(release.pod).mount("/weights", {"image": {"reference": "a.example/w@" + sha("w"), "pullPolicy": "Always"}})

    def codes(reference):
        return refused(release, edited(release, lambda p: p.volume("extra")["image"].update(reference=reference)))

    assert codes("mirror.example/w@" + sha("w")) == set()
    assert codes("a.example/w@" + sha("other")) == codes("a.example/w:latest") == {Code.FIELD_DIFFERS}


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
        beyond_the_checked_folder,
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
        lambda r: Pod(r.pod).add(TOOL, "ephemeralContainers"),
    ],
}


@pytest.mark.parametrize(("edit", "code"), [(edit, code) for code, edits in UNSOUND.items() for edit in edits])
def test_a_bundle_must_pin_all_that_it_reads(edit, code):
    release = draft()
    edit(release)
    assert builder.codes(release) == {code}


@pytest.mark.parametrize("spec", [{}, {"spec": {"containers": [{"name": "s", "future": 1}]}}, {"spec": 3}])
def test_no_pod_binds_to_an_unreadable_serving_spec(spec):
    release = draft()
    pod = release.template()
    record = records.parse(release.bundle_text.encode())
    text = records.write(builder.changed(record, bundle=builder.changed(record.bundle, serving=spec)))
    broken = draft()
    broken.bundle_text = text
    pod["metadata"]["annotations"][base.BUNDLE_ANNOTATION] = broken.digest
    assert Code.SERVING_UNBINDABLE in refused(broken, pod)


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


def bare(*containers, **spec):
    return {"spec": {"containers": list(containers), **spec}}


@pytest.mark.parametrize(
    ("pod", "exempt"),
    [
        (bare(TOOL), True),
        (bare(TOOL, PROXY), True),
        (bare(PROXY), False),
        (bare(), False),
        (bare(TOOL | {"args": ["--serve"]}), False),
        (bare(TOOL | {"image": "tools.example/backup:latest"}), False),
        (bare(TOOL, initContainers=[TOOL | {"command": ["sh"]}]), False),
        (bare(TOOL, volumes=[{"name": "m", "image": {"reference": "x@" + sha("m")}}]), False),
    ],
)
def test_a_pod_with_no_bundle_must_be_exempt_by_image_command_and_args(pod, exempt):
    assert refused(draft(), pod) == (set() if exempt else {Code.BUNDLE_NOT_NAMED})


def test_a_withdrawn_image_is_refused_as_a_sidecar_a_checker_or_an_exempt_program():
    release = draft()
    with_proxy = edited(release, lambda p: p.add(PROXY))
    for pod, image in [(with_proxy, "proxy"), (with_proxy, "checker"), (bare(TOOL), "backup")]:
        assert refused(release, pod, builder.withdrawal(sha(image))) == {Code.WITHDRAWN}


def test_a_withdrawn_bundle_is_named_as_such_when_its_release_is_gone():
    release = draft()
    judge = builder.judge(*release.policy.manifests(), builder.withdrawal(release.digest))
    found = judge.admit_manifest("prod", release.template(), NOW).findings
    assert {finding.code for finding in found} == {Code.WITHDRAWN, Code.RELEASE_MISSING}


def break_glass(subjects, code):
    body = claims.Waiver(NOW, code.value, ("prod",), "outage", ("paired",), NOW + DAY)
    return builder.judgement("on-call", subjects, body)


def test_break_glass_admits_named_images_until_it_expires():
    release, shell = draft(), TOOL | {"command": ["sh"]}
    leave = break_glass(sha("backup"), Code.BUNDLE_NOT_NAMED)
    assert [notice.code for notice in admit(release, bare(shell), leave).notices] == [Code.BUNDLE_NOT_NAMED]
    assert refused(release, bare(shell), leave) == set()
    assert refused(release, bare(shell), leave, at=NOW + DAY) == {Code.BUNDLE_NOT_NAMED}
    for name in ("a", "b", "c", "d"):
        assert refused(release, bare(shell, shell | {"image": "x@" + sha(name)}), leave) == {Code.BUNDLE_NOT_NAMED}


def test_break_glass_can_waive_one_difference_of_a_bound_pod():
    release = draft()
    pod = edited(release, CASES["args"][0])
    admission = admit(release, pod, break_glass(release.digest, Code.FIELD_DIFFERS))
    assert (admission.findings, admission.bound, len(admission.notices)) == ((), True, 1)


def test_a_content_named_config_map_must_hold_its_content_for_good():
    good = config.manifest(config.freeze("triage", {"a": "1"}, {"b": "Ag=="}), "prod")
    assert config.check(good) == config.check({"metadata": {"name": "plain"}, "data": {"a": "1"}}) == []
    moved = {"data": {}, "binaryData": {"a": "MQ==", "b": "Ag=="}}
    for change in ({"data": {"a": "2"}}, {"binaryData": {}}, {"immutable": False}, moved):
        assert [finding.code for finding in config.check(good | change)] == [Code.CONFIG_MISMATCH]


def test_free_fields_and_spelled_out_defaults_leave_the_bundles_digest_alone():
    plain, tuned = draft(), draft()
    tuned.container.update(resources={"limits": {"cpu": 4}}, terminationMessagePath="/dev/termination-log")
    tuned.pod["spec"].update(nodeSelector={"pool": "gpu"}, dnsPolicy="ClusterFirst")
    tuned.pod["spec"]["volumes"].reverse()
    assert plain.digest == tuned.digest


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


def test_raw_json_and_a_manifest_read_alike():
    raw = b'{"metadata":{"labels":null},"spec":{"containers":[{"name":"a","args":null}]}}'
    assert podspec.decode(raw) == podspec.convert(bare({"name": "a"}))
    assert serving.digest_of("x@" + sha("a") + "\n") is None
