"""A kind cluster with a registry beside it, for machines that have Docker."""

import contextlib
import datetime
import functools
import json
import os
import pathlib
import shutil
import subprocess
import tempfile

from harness import apiserver, client, cluster, errors, processes, tools

_NODE_IMAGE = "kindest/node:v" + (tools.KUBERNETES if tools.KUBERNETES.count(".") == 2 else f"{tools.KUBERNETES}.0")
_AUDIT_LOG = "/var/log/kubernetes/audit.log"
_CURL_TIMED_OUT = 28
# It waits for its input to close, which happens however the owner ends.
_REMOVE_AFTER_OWNER = 'read -r _; docker rm --force --volumes "$@"'


@functools.cache
def available() -> bool:
    if not (shutil.which("kind") and shutil.which("docker")):
        return False
    return processes.run(["docker", "info"], check=False, timeout=60).returncode == 0


def start(directory: pathlib.Path, *, detach: bool) -> Kind:
    name = f"modelseal-{os.urandom(4).hex()}"
    # Fixed, because Docker would choose another when the container restarts.
    api_port, registry_port = apiserver.free_ports(2)
    state = {"backend": "kind", "name": name, "registry_port": registry_port}
    (directory / "cluster.json").write_text(json.dumps(state))
    started = Kind(directory)
    with contextlib.ExitStack() as on_failure:
        on_failure.enter_context(started)
        if not detach:
            started.end_with_owner()
        started.create(api_port)
        on_failure.pop_all()
    return started


class Kind(cluster.Cluster):
    def __init__(self, directory: pathlib.Path) -> None:
        super().__init__(directory)
        self._node = f"{self._state['name']}-control-plane"
        self._registry = f"{self._state['name']}-registry"
        self._remover: subprocess.Popen[bytes] | None = None

    def end_with_owner(self) -> None:
        self._remover = subprocess.Popen(
            ["sh", "-c", _REMOVE_AFTER_OWNER, "remover", self._node, self._registry],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def create(self, api_port: int) -> None:
        began = datetime.datetime.now(datetime.UTC)
        (self.directory / "audit-policy.json").write_text(json.dumps(client.AUDIT_POLICY))
        processes.run(
            [
                *["kind", "create", "cluster", f"--name={self._state['name']}", f"--image={_NODE_IMAGE}"],
                *[f"--kubeconfig={self.kubeconfig}", "--config=-"],
            ],
            stdin=json.dumps(_config(self.directory, api_port)),
        )
        publish = f"--publish={self.push_registry}:5000"
        deletable = "--env=REGISTRY_STORAGE_DELETE_ENABLED=true"
        _docker("run", "--detach", "--network=kind", f"--name={self._registry}", publish, deletable, "registry:2")
        hosts = f"/etc/containerd/certs.d/{self.registry}"
        mirror = f'[host."http://{self._registry}:5000"]\n'
        self._on_node("sh", "-c", 'mkdir -p "$0" && cat >"$0/hosts.toml"', hosts, stdin=mirror)
        image = "modelseal-harness:busybox"
        _docker("build", f"--tag={image}", "-", stdin=f"FROM busybox:1.37\nCMD {json.dumps(cluster.IDLE)}\n")
        processes.eventually(lambda: self.push(image, "busybox:latest"))
        processes.eventually(lambda: cluster.node_is_ready(self, since=began), 180)
        processes.eventually(lambda: self.get("serviceaccount", "default"))

    def push(self, image: str, name: str) -> str:
        target = f"{self.push_registry}/{name}"
        _docker("tag", image, target)
        _docker("push", target)
        _docker("rmi", target)
        return self.resolve(name)

    def put_on_node(self, source: pathlib.Path, name: str) -> str:
        path = f"{cluster.NODE_FILES}/{name}"
        self._on_node("sh", "-c", 'mkdir -p "$0" && find "$0" -mindepth 1 -delete', path)
        _docker("cp", f"{source.resolve()}/.", f"{self._node}:{path}")
        self._on_node("chmod", "-R", "a+rX", path)
        return path

    def restart_apiserver(self) -> None:
        # The kubelet starts it again, backing off when this is done often.
        self._on_node("crictl", "stop", "--timeout=0", self._container("kube-apiserver"))
        processes.eventually(lambda: self.kubectl("get", "--raw=/readyz"), 360)

    def compact_etcd(self) -> None:
        pki = "/etc/kubernetes/pki/etcd"
        tls = [f"--cacert={pki}/ca.crt", f"--cert={pki}/server.crt", f"--key={pki}/server.key"]
        etcdctl = ["crictl", "exec", self._container("etcd"), "etcdctl", *tls]
        status = json.loads(self._on_node(*etcdctl, "endpoint", "status", "--write-out=json"))
        self._on_node(*etcdctl, "compact", "--physical", str(status[0]["Status"]["header"]["revision"]))

    def kill_container(self, container_id: str) -> None:
        self._on_node("crictl", "stop", "--timeout=0", container_id.removeprefix("containerd://"))

    def cold_start(self) -> None:
        _docker("kill", self._node)
        began = datetime.datetime.now(datetime.UTC)
        _docker("start", self._node)
        processes.eventually(lambda: cluster.node_is_ready(self, since=began), 360)

    def stop(self) -> None:
        processes.run(["docker", "rm", "--force", "--volumes", self._node, self._registry], check=False)
        (self.directory / "cluster.json").unlink(missing_ok=True)
        if self._remover:
            self._remover.communicate()
            self._remover = None

    def _audit_log(self) -> str:
        return self._on_node("cat", _AUDIT_LOG)

    def _http(self, ip: str, port: int, path: str, body: bytes | None, timeout: float) -> cluster.Response:
        curl = ["curl", "--silent", "--show-error", "--noproxy", "*", "--max-time", str(timeout)]
        curl += ["--write-out", "%{http_code}", "--header", "Content-Type: application/json"]
        curl += [] if body is None else ["--data-binary", "@-"]
        result = subprocess.run(
            ["docker", "exec", "--interactive", self._node, *curl, f"http://{ip}:{port}{path}"],
            input=body or b"",
            capture_output=True,
        )
        if result.returncode:
            failure = TimeoutError if result.returncode == _CURL_TIMED_OUT else ConnectionError
            raise failure(result.stderr.decode())
        return cluster.Response(int(result.stdout[-3:]), result.stdout[:-3])

    def _in_network(self, argv: processes.Argv) -> processes.Argv:
        if not shutil.which("nsenter") or processes.run(["sh", "-c", "sudo -n true"], check=False).returncode:
            raise errors.UnavailableError("joining kind's network needs Linux, and sudo without a password")
        pid = _docker("inspect", "--format={{.State.Pid}}", self._node).strip()
        # The usual kubeconfig names a port that Docker publishes only outside.
        with tempfile.NamedTemporaryFile("w", dir=self.directory, delete=False) as inside:
            inside.write(self.kubeconfig.read_text())
        self.kubectl(
            *["config", f"--kubeconfig={inside.name}", "set-cluster", f"kind-{self._state['name']}"],
            "--server=https://127.0.0.1:6443",
        )
        return [
            *["sudo", "--non-interactive", "--preserve-env", "nsenter", f"--net=/proc/{pid}/ns/net"],
            *[f"--setuid={os.getuid()}", f"--setgid={os.getgid()}", "--"],
            *["env", f"PATH={os.environ['PATH']}", f"KUBECONFIG={inside.name}", *argv],
        ]

    def _container(self, name: str) -> str:
        return self._on_node("crictl", "ps", "--quiet", f"--name=^{name}$").strip()

    def _on_node(self, *argv: str, stdin: str | None = None) -> str:
        return _docker("exec", "--interactive", self._node, *argv, stdin=stdin)


def _docker(*args: str, stdin: str | None = None) -> str:
    return processes.run(["docker", *args], stdin=stdin).stdout


def _config(directory: pathlib.Path, api_port: int) -> client.Object:
    policy = "/etc/kubernetes/audit-policy.json"
    logs = os.path.dirname(_AUDIT_LOG)
    rate = {"extraArgs": {"kube-api-qps": "500", "kube-api-burst": "1000", "leader-elect": "false"}}
    control_plane = {
        "kind": "ClusterConfiguration",
        "apiServer": {
            "extraArgs": {"audit-policy-file": policy, "audit-log-path": _AUDIT_LOG},
            "extraVolumes": [
                {"name": "audit-policy", "hostPath": policy, "mountPath": policy, "pathType": "File"},
                {"name": "audit-log", "hostPath": logs, "mountPath": logs, "pathType": "DirectoryOrCreate"},
            ],
        },
        "controllerManager": rate,
        "scheduler": rate,
    }
    kubelet = {"kind": "KubeletConfiguration", **cluster.KUBELET_LIMITS}
    mount = {"hostPath": str(directory / "audit-policy.json"), "containerPath": policy, "readOnly": True}
    return {
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "kind": "Cluster",
        "networking": {"apiServerPort": api_port},
        "kubeadmConfigPatches": [json.dumps(control_plane), json.dumps(kubelet)],
        "containerdConfigPatches": [
            '[plugins."io.containerd.grpc.v1.cri".registry]\nconfig_path = "/etc/containerd/certs.d"'
        ],
        "nodes": [{"role": "control-plane", "extraMounts": [mount]}],
    }
