"""What a cluster that runs pods offers, whether it is kind or native."""

import abc
import dataclasses
import datetime
import functools
import http.client
import json
import pathlib
import subprocess
from typing import Any

from harness import client, errors, processes

REGISTRY = "localhost:5000"
NODE_FILES = "/var/lib/harness"
KUBELET_LIMITS = {
    "maxPods": 250,
    "kubeAPIQPS": 500,
    "kubeAPIBurst": 1000,
    "registryPullQPS": 0,
    "serializeImagePulls": False,
}
# As PID 1 a shell ignores SIGTERM unless it traps it, and the pod would sit out its grace period.
IDLE = ["/bin/sh", "-c", "trap exit TERM; sleep 2147483647 & wait"]

_MANIFEST_TYPES = [
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
]


@dataclasses.dataclass(frozen=True)
class Response:
    status: int
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return json.loads(self.body)


class Cluster(client.Kubernetes):
    """One node and a registry. All its state is in `directory`, so any process can attach to it."""

    registry = REGISTRY
    """The registry's name as pods see it."""

    def __init__(self, directory: pathlib.Path) -> None:
        super().__init__(directory)
        self._state = json.loads((directory / "cluster.json").read_text())
        self.push_registry = f"127.0.0.1:{self._state['registry_port']}"
        """The same registry as this process sees it."""

    @property
    def env(self) -> dict[str, str]:
        """In it, `modelseal` also finds the registry by the name that pods know."""
        return super().env | {"MODELSEAL_MIRRORS": f"{self.registry}={self.push_registry}"}

    @functools.cached_property
    def busybox(self) -> str:
        """A tiny image with sh, httpd and nc, by digest. With no command, it idles."""
        return self.resolve("busybox:latest")

    def resolve(self, name: str) -> str:
        """Turn `repository:tag` into the `registry/repository@sha256:…` that a pod can use."""
        repository, _, tag = name.removeprefix(f"{self.registry}/").partition(":")
        connection = http.client.HTTPConnection(self.push_registry, timeout=30)
        try:
            accept = {"Accept": ", ".join(_MANIFEST_TYPES)}
            connection.request("HEAD", f"/v2/{repository}/manifests/{tag or 'latest'}", headers=accept)
            digest = connection.getresponse().getheader("Docker-Content-Digest")
        finally:
            connection.close()
        if not digest:
            raise errors.HarnessError(f"the registry has no image {name}")
        return f"{self.registry}/{repository}@{digest}"

    def service_ip(self, name: str, namespace: str = "default") -> str:
        """There is no cluster DNS natively, so Services are reached by address."""
        return self.kubectl("get", "service", name, "-n", namespace, "-o=jsonpath={.spec.clusterIP}").stdout

    def http(self, ip: str, port: int, path: str = "/", body: Any = None, *, timeout: float = 10) -> Response:
        """GET from a Service or pod, or POST `body`: bytes as they are, anything else as JSON.

        Each call is a new connection. No answer raises `ConnectionError` or `TimeoutError`.
        """
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        return self._http(ip, port, path, data, timeout)

    def run(self, argv: processes.Argv, **options: Any) -> processes.Result:
        """Run one of this machine's programs in the node's network. Options are `processes.run`'s."""
        return processes.run(self._in_network(argv), **{"env": self.env, **options})

    def popen(self, argv: processes.Argv, **options: Any) -> subprocess.Popen[Any]:
        """Like `run`, in the background. Options are `subprocess.Popen`'s."""
        return processes.Tethered(self._in_network(argv), **{"env": self.env, **options})

    @abc.abstractmethod
    def push(self, image: str, name: str) -> str:
        """Push what `images.bake` returned as `repository[:tag]`, and return it by digest."""

    @abc.abstractmethod
    def put_on_node(self, source: pathlib.Path, name: str) -> str:
        """Copy a folder to the node, readable by all, and return its path for a hostPath volume.

        Using a name again replaces the contents, and pods that mount it see the change.
        """

    @abc.abstractmethod
    def kill_container(self, container_id: str) -> None:
        """Send SIGKILL to the container that a pod's status names. Raises `HarnessError` if it does not run."""

    @abc.abstractmethod
    def cold_start(self) -> None:
        """Kill every pod and the control plane, as a power cut does, and return when the node is back."""

    @abc.abstractmethod
    def _http(self, ip: str, port: int, path: str, body: bytes | None, timeout: float) -> Response: ...

    @abc.abstractmethod
    def _in_network(self, argv: processes.Argv) -> processes.Argv: ...


def node_is_ready(kubernetes: client.Kubernetes, *, since: datetime.datetime) -> bool:
    """Whether the node takes pods. A status from before `since` is a dead kubelet's, and does not count."""
    node = kubernetes.items("nodes")[0]
    ready = {condition["type"]: condition for condition in node["status"]["conditions"]}["Ready"]
    fresh = datetime.datetime.fromisoformat(ready["lastHeartbeatTime"]) >= since.replace(microsecond=0)
    return fresh and ready["status"] == "True" and not node["spec"].get("taints")
