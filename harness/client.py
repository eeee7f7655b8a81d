"""What every Kubernetes of the harness offers, with or without a node."""

import abc
import json
import os
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any, Self

from harness import processes

Object = dict[str, Any]

AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "verbs": ["create", "update", "patch", "delete", "deletecollection"]}],
}


class Kubernetes(abc.ABC):
    """An administrator's view of an API server. As a context manager, it stops on the way out."""

    def __init__(self, directory: pathlib.Path) -> None:
        self.directory = directory
        self.kubeconfig = directory / "kubeconfig"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def env(self) -> dict[str, str]:
        """The environment in which any Kubernetes client talks to this API server."""
        caches = {"KUBECACHEDIR": str(self.directory / "kubectl-cache")}
        return {**os.environ, **caches, "KUBECONFIG": str(self.kubeconfig)}

    def kubectl(self, *args: Any, stdin: str | None = None, check: bool = True) -> processes.Result:
        return processes.run(["kubectl", *args], stdin=stdin, check=check, env=self.env)

    def helm(self, *args: Any, stdin: str | None = None, check: bool = True) -> processes.Result:
        return processes.run(["helm", *args], stdin=stdin, check=check, env=self.env)

    def apply(self, objects: Object | Iterable[Object], *flags: str, check: bool = True) -> processes.Result:
        """`kubectl apply` one object, or several in their order."""
        items = [objects] if isinstance(objects, Mapping) else list(objects)
        manifest = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        return self.kubectl("apply", *flags, "--filename=-", stdin=manifest, check=check)

    def get(self, kind: str, name: str, namespace: str = "default") -> Object | None:
        """Return the object, or None if there is none."""
        found = self.kubectl("get", kind, name, "-n", namespace, "--ignore-not-found", "-o=json").stdout
        return json.loads(found) if found else None

    def items(self, kind: str, namespace: str = "default", selector: str = "") -> list[Object]:
        found = self.kubectl("get", kind, "-n", namespace, f"--selector={selector}", "-o=json").stdout
        return list(json.loads(found)["items"])

    def writes(self) -> list[Object]:
        """The audit log: one event for each write so far, refused ones included."""
        # What follows the last newline is an event that is still being written.
        return [json.loads(line) for line in self._audit_log().split("\n")[:-1]]

    def expire_watches(self) -> None:
        """Cut every watch, and answer 410 Gone to each that resumes."""
        # A watch at the very latest revision could resume, so move the revision on.
        self.kubectl("annotate", "--overwrite", "namespace/kube-public", f"expired={os.urandom(4).hex()}")
        self.compact_etcd()
        # Watches are served from the API server's cache, which only a restart empties.
        self.restart_apiserver()

    def _audit_log(self) -> str:
        return (self.directory / "log/audit.log").read_text()

    @abc.abstractmethod
    def restart_apiserver(self) -> None:
        """Kill the API server, and return when its successor is ready."""

    @abc.abstractmethod
    def compact_etcd(self) -> None:
        """Drop all of etcd's history."""

    @abc.abstractmethod
    def stop(self) -> None:
        """End every process. The logs stay in `directory`."""
