"""etcd and kube-apiserver on loopback: real admission, RBAC and watches, with no root and no pods."""

import contextlib
import http.client
import json
import pathlib
import socket
import ssl
from collections.abc import Sequence
from typing import Any

from harness import client, pki, processes, tools

SERVICE_RANGE = "10.96.0.0/16"
_API_SERVICE_IP = "10.96.0.1"
# One node carries what is usually spread over many, so the default client limits would set the pace.
CLIENT_FLAGS = ["--kube-api-qps=500", "--kube-api-burst=1000", "--leader-elect=false", "--secure-port=0"]


def start(directory: pathlib.Path, *, controllers: bool = False, flags: Sequence[str] = ()) -> ApiServer:
    """Start an API server with extra `flags`.

    With `controllers`, Deployments make ReplicaSets and Pods (which stay Pending), garbage is collected
    and namespaces can be deleted.
    """
    tools.require(*tools.CONTROL_PLANE)
    lone = ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]
    if not controllers:
        # Nothing would create the default service accounts that this plugin insists on.
        lone.append("--disable-admission-plugins=ServiceAccount")
    server = ApiServer(directory.resolve(), free_ports(3), [*lone, *flags], controllers=controllers)
    with contextlib.ExitStack() as on_failure:
        on_failure.enter_context(server)
        server.start()
        on_failure.pop_all()
    return server


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class ApiServer(client.Kubernetes):
    def __init__(
        self, directory: pathlib.Path, ports: Sequence[int], flags: Sequence[str], *, controllers: bool
    ) -> None:
        super().__init__(directory)
        self.port, self._etcd_port, peer_port = ports
        self.pki = directory / "pki"
        log = directory / "log"
        log.mkdir(parents=True, exist_ok=True)
        pki.create(self.pki, ["127.0.0.1", _API_SERVICE_IP])
        pki.write_kubeconfig(self.kubeconfig, self.pki, self.port)
        (directory / "audit-policy.json").write_text(json.dumps(client.AUDIT_POLICY))
        self._etcd = processes.Daemon(self._etcd_command(peer_port), log / "etcd.log")
        self._apiserver = processes.Daemon([*self._apiserver_command(), *flags], log / "apiserver.log")
        self._controllers = (
            processes.Daemon(self._controllers_command(), log / "controllers.log") if controllers else None
        )

    def start(self) -> None:
        self._etcd.start()
        self._etcd.wait_until(self._etcd_revision)
        self.start_apiserver()
        if self._controllers:
            self._controllers.start()
            self._controllers.wait_until(lambda: self._answers("/api/v1/namespaces/default/serviceaccounts/default"))

    def stop(self) -> None:
        if self._controllers:
            self._controllers.kill()
        self.stop_apiserver()
        self._etcd.kill()

    def stop_apiserver(self) -> None:
        self._apiserver.kill()

    def start_apiserver(self) -> None:
        self._apiserver.start()
        self._apiserver.wait_until(lambda: self._answers("/readyz") and self._answers("/api/v1/namespaces/default"))

    def restart_apiserver(self) -> None:
        self.stop_apiserver()
        self.start_apiserver()

    def compact_etcd(self) -> None:
        # etcd answers with an error only if this revision is compacted already, which is as good.
        self._ask_etcd("kv/compaction", {"revision": self._etcd_revision(), "physical": True})

    def _etcd_revision(self) -> Any:
        return self._ask_etcd("maintenance/status", {})["header"]["revision"]

    def _ask_etcd(self, method: str, request: dict[str, Any]) -> Any:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._etcd_port, 30)) as etcd:
            etcd.request("POST", f"/v3/{method}", json.dumps(request))
            return json.load(etcd.getresponse())

    def _answers(self, path: str) -> bool:
        context = ssl.create_default_context(cafile=self.pki / "ca.crt")
        context.load_cert_chain(self.pki / "admin.crt", self.pki / "admin.key")
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=10, context=context)
        with contextlib.closing(connection):
            connection.request("GET", path)
            return connection.getresponse().status == http.HTTPStatus.OK

    def _etcd_command(self, peer_port: int) -> list[str]:
        clients, peers = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{peer_port}"
        return [
            "etcd",
            f"--data-dir={self.directory}/etcd",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        ]

    def _apiserver_command(self) -> list[str]:
        return [
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self._etcd_port}",
            f"--secure-port={self.port}",
            f"--service-cluster-ip-range={SERVICE_RANGE}",
            "--authorization-mode=RBAC",
            "--allow-privileged",
            f"--client-ca-file={self.pki}/ca.crt",
            f"--tls-cert-file={self.pki}/server.crt",
            f"--tls-private-key-file={self.pki}/server.key",
            f"--kubelet-client-certificate={self.pki}/admin.crt",
            f"--kubelet-client-key={self.pki}/admin.key",
            "--kubelet-preferred-address-types=InternalIP",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={self.pki}/accounts.crt",
            f"--service-account-signing-key-file={self.pki}/accounts.key",
            f"--audit-policy-file={self.directory}/audit-policy.json",
            f"--audit-log-path={self.directory}/log/audit.log",
            "--audit-log-maxsize=100000",  # MB; rotation would hide events from `writes`
        ]

    def _controllers_command(self) -> list[str]:
        return [
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            "--use-service-account-credentials",
            f"--root-ca-file={self.pki}/ca.crt",
            f"--service-account-private-key-file={self.pki}/accounts.key",
            f"--flex-volume-plugin-dir={self.directory}/volume-plugins",
            *CLIENT_FLAGS,
        ]
