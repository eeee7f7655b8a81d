"""A rendered pod, and tables of the edits to it that are free and that are not."""

import copy

from modelseal.api import base
from modelseal.core.codes import Code
from tests import builder
from tests.builder import NOW, sha

PROXY = {"name": "proxy", "image": "mesh.example/proxy@" + sha("proxy"), "args": ["sidecar"]}
TOOL = {"name": "tool", "image": "tools.example/backup@" + sha("backup"), "command": ["backup"]}
TERMS = {
    "free": {
        "secretEnv": ["HF_TOKEN"],
        "env": ["OTEL_ENDPOINT"],
        "mounts": ["/certs", "/certs/own", "/models/extra", "/models-ca", "//models/./odd/"],
    },
    "sidecars": [PROXY | {"placeholder": "auto", "hooks": [["drain"]]}],
    "exemptions": [TOOL],
}
SECRET = {"secretKeyRef": {"name": "hub", "key": "token"}}
TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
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


def without_files(release):
    """All that it serves is in its image and its ConfigMap."""
    release.policy.contract["requires"], release.files = [], {}
    release.components = {role: role for role in ("calibration", "image")}
    del release.container["volumeMounts"][0]
    return release


def admit(release, pod, *extra, template=False, at=NOW):
    judge = builder.judge(*release.policy.manifests(), *release.releases(), *extra)
    return judge.admit_manifest("prod", pod, at, template)


def refused(release, pod, *extra, **options):
    return {finding.code for finding in admit(release, pod, *extra, **options).findings}


def edited(release, edit):
    pod = Pod(release.template())
    edit(pod)
    return pod


def bare(*containers, **spec):
    return {"spec": {"containers": list(containers), **spec}}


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
    "the token": lambda p: p.mount(TOKEN_PATH, {"projected": {"sources": TOKEN}}, readOnly=True),
    "a freed secret": lambda p: p.server["env"].append({"name": "HF_TOKEN", "valueFrom": SECRET}),
    "a freed variable": lambda p: p.server["env"].insert(0, {"name": "OTEL_ENDPOINT", "value": "x"}),
    "a freed mount": lambda p: p.mount("/certs", {"secret": {"secretName": "tls"}}),
    "a sidecar": lambda p: p.add(PROXY, name="any-name", lifecycle={"preStop": {"exec": {"command": ["drain"]}}}),
    "a sidecar that sleeps": lambda p: p.add(PROXY, lifecycle={"preStop": {"sleep": {"seconds": 1}}}),
    "a sidecar first": lambda p: p.spec["containers"].insert(0, PROXY),
    "a native sidecar": lambda p: p.add(PROXY, "initContainers", restartPolicy="Always"),
    "a sidecar that reads the model": lambda p: p.mount("/m", None, p.add(PROXY), "models", readOnly=True),
    "a sidecar's own volume": lambda p: p.mount("/tmp", {"emptyDir": {}}, p.add(PROXY)),
    "a sidecar's own claim": lambda p: p.mount("/l", {"persistentVolumeClaim": {"claimName": "logs"}}, p.add(PROXY)),
    "a sidecar with NET_ADMIN": lambda p: p.add(PROXY, securityContext={"capabilities": {"add": ["NET_ADMIN"]}}),
    "an ephemeral sidecar": lambda p: p.add(PROXY, "ephemeralContainers"),
    "a sidecar's own share": lambda p: p.mount("/l", {"nfs": {"server": "logs", "path": "/"}}, p.add(PROXY)),
    "a sidecar's claim to come": lambda p: p.mount("/l", None, p.add(PROXY)),
    "a sidecar that reads the node": lambda p: p.mount("/l", {"hostPath": {"path": "/"}}, p.add(PROXY), readOnly=True),
    "a freed mount beside the model": lambda p: p.mount("/models-ca", {"secret": {"secretName": "ca"}}),
    "a freed mount inside a freed one": lambda p: [
        p.mount(path, {"emptyDir": {}}, name=path[-3:]) for path in ("/certs", "/certs/own")
    ],
    "an empty log path": lambda p: p.server.update(terminationMessagePath=""),
    "the checker's resources": lambda p: p.checker.update(resources={}),
}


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
        "a forged token": lambda p: p.mount(TOKEN_PATH, {"projected": {"sources": TOKEN[:2]}}),
        "the token elsewhere": lambda p: p.mount("/app", {"projected": {"sources": TOKEN}}),
        "another ConfigMap": lambda p: p.volume("config")["configMap"].update(name="other"),
        "an optional ConfigMap": lambda p: p.volume("config")["configMap"].update(optional=True),
        "remapped keys": lambda p: p.volume("config")["configMap"].update(items=[{"key": "a", "path": "b"}]),
        "a shared model volume": lambda p: p.volume("models").update(emptyDir=None, **CLAIM),
        "a missing volume": lambda p: p.spec["volumes"].remove(p.volume("store")),
        "host aliases": lambda p: p.spec.update(hostAliases=[{"ip": "192.0.2.1", "hostnames": ["hub"]}]),
        "a shared process namespace": lambda p: p.spec.update(shareProcessNamespace=True),
        "no server": lambda p: p.spec.update(containers=[PROXY]),
        "a claim in the token's place": lambda p: p.mount(TOKEN_PATH, CLAIM),
        "an undeclared token": lambda p: p.mount(TOKEN_PATH, None),
        "a freed secret from a ConfigMap": lambda p: p.server["env"].append(
            {"name": "HF_TOKEN", "valueFrom": {"configMapKeyRef": {"name": "hub", "key": "token"}}}
        ),
        "a freed path into the model, oddly spelt": lambda p: p.mount("//models/./odd/", {"emptyDir": {}}),
        "a hook on stopping": lambda p: p.server.update(lifecycle={"preStop": RUN}),
        "an unmasked /proc": lambda p: p.server.update(securityContext={"procMount": "Unmasked"}),
        "a raw device": lambda p: p.server.update(volumeDevices=[{"name": "store", "devicePath": "/dev/x"}]),
        "a restart policy": lambda p: p.server.update(restartPolicy="Never"),
        "restart rules": lambda p: p.server.update(restartPolicyRules=[{"action": "Restart"}]),
        "stdin once": lambda p: p.server.update(stdinOnce=True),
        "a terminal": lambda p: p.server.update(tty=True),
        "a subfolder": lambda p: p.server["volumeMounts"][0].update(subPath="old"),
        "a computed subfolder": lambda p: p.server["volumeMounts"][0].update(subPathExpr="$(X)"),
        "mount propagation": lambda p: p.server["volumeMounts"][0].update(mountPropagation="HostToContainer"),
        "another medium": lambda p: p.volume("models")["emptyDir"].update(medium="Memory"),
        "another claim": lambda p: p.volume("store")["persistentVolumeClaim"].update(claimName="other"),
        "an image in a volume's place": lambda p: p.volume("config").update(configMap=None, image={"reference": "x"}),
        "name servers": lambda p: p.spec.update(dnsConfig={"nameservers": ["192.0.2.1"]}),
        "the DNS policy": lambda p: p.spec.update(dnsPolicy="Default"),
        "service links": lambda p: p.spec.update(enableServiceLinks=False),
        "the node's IPC": lambda p: p.spec.update(hostIPC=True),
        "the node's network": lambda p: p.spec.update(hostNetwork=True),
        "the node's processes": lambda p: p.spec.update(hostPID=True),
        "sysctls": lambda p: p.spec.update(securityContext={"sysctls": [{"name": "kernel.msgmax", "value": "1"}]}),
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
    Code.CHECKER_UNTRUSTED: {
        "another checker": lambda p: p.checker.update(image="x@" + sha("true")),
        "a tag that looks like the checker's digest": lambda p: p.checker.update(image=sha("checker")),
    },
    Code.CONTAINER_UNKNOWN: {
        "a stranger": lambda p: p.add(TOOL),
        "a late init container": lambda p: p.add(TOOL, "initContainers"),
        "a debugger": lambda p: p.add(TOOL, "ephemeralContainers"),
        "a sidecar's image with a command": lambda p: p.add(PROXY, command=["sh"]),
        "a sidecar's image with other args": lambda p: p.add(PROXY, args=["other"]),
        "a sidecar with a hook": lambda p: p.add(PROXY, startupProbe=RUN),
        "a sidecar with a hook on starting": lambda p: p.add(PROXY, lifecycle={"postStart": RUN}),
        "a sidecar with a hook on stopping": lambda p: p.add(PROXY, lifecycle={"preStop": RUN}),
        "a sidecar with a liveness command": lambda p: p.add(PROXY, livenessProbe=RUN),
        "a sidecar with a readiness command": lambda p: p.add(PROXY, readinessProbe=RUN),
        "a sidecar's args in another image": lambda p: p.add(PROXY, image=TOOL["image"]),
        "a placeholder in a pod": lambda p: p.add(PROXY, image="auto"),
    },
    Code.SIDECAR_CAN_WRITE: {
        "the model": lambda p: p.mount("/m", None, p.add(PROXY), "models"),
        "the model's claim by another name": lambda p: p.mount("/m", CLAIM, p.add(PROXY)),
        "the node": lambda p: p.mount("/m", {"hostPath": {"path": "/"}}, p.add(PROXY)),
        "with privilege": lambda p: p.add(PROXY, securityContext={"privileged": True}),
        "with a capability": lambda p: p.add(PROXY, securityContext={"capabilities": {"add": ["cap_sys_admin"]}}),
        **{
            f"with {name}": lambda p, name=name: p.add(PROXY, securityContext={"capabilities": {"add": [name]}})
            for name in ("ALL", "SYS_MODULE", "SYS_PTRACE", "SYS_RAWIO", "DAC_READ_SEARCH")
        },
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
