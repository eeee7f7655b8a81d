"""Run every daemon of a node, inside its namespaces, and inject faults on request.

python -m harness.native.node DIRECTORY CGROUP API_LISTENER_FD REGISTRY_LISTENER_FD
"""

import datetime
import http.server
import os
import pathlib
import shutil
import signal
import socket
import sys
import tempfile
import traceback

from harness import apiserver, cluster, native, processes
from harness.native import isolation, relay, settings


class Node:
    def __init__(self, directory: pathlib.Path, cgroup: str, api_port: int) -> None:
        # etcd waits for every write to reach the disk, so it gets memory instead.
        pathlib.Path("/run/etcd").mkdir(mode=0o700)
        (directory / "etcd").symlink_to("/run/etcd")
        flags = [f"--advertise-address={isolation.NODE_IP}"]
        self._server = apiserver.ApiServer(directory, [api_port, 2379, 2380], flags, controllers=True)

        def daemon(argv: list[str]) -> processes.Daemon:
            return processes.Daemon(argv, directory / "log" / f"{argv[0]}.log")

        self._registry = daemon(settings.registry())
        self._containerd = daemon(settings.containerd())
        self._scheduler = daemon(settings.scheduler(self._server))
        self._kubelet = daemon(settings.kubelet(self._server, cgroup))
        self._proxy = daemon(settings.proxy(self._server))
        self._daemons = [self._registry, self._containerd, self._scheduler, self._kubelet, self._proxy]

    def boot(self) -> None:
        began = datetime.datetime.now(datetime.UTC)
        self._registry.start()
        self._containerd.start()
        self._server.start()
        self._containerd.wait_until(lambda: processes.run(["ctr", "version"]))
        for daemon in [self._kubelet, self._scheduler, self._proxy]:
            daemon.start()
        self._registry.wait_until(lambda: processes.run(["crane", "catalog", cluster.REGISTRY]))
        self._kubelet.wait_until(lambda: cluster.node_is_ready(self._server, since=began))
        self._proxy.wait_until(lambda: processes.run(["iptables", "-t", "nat", "-S", "KUBE-SERVICES"]))

    def restart_apiserver(self) -> None:
        self._server.restart_apiserver()

    def compact_etcd(self) -> None:
        self._server.compact_etcd()

    def cold_start(self) -> None:
        # This reaches only our own PID namespace, and spares its init and this process.
        os.kill(-1, signal.SIGKILL)
        self._server.stop()
        for daemon in self._daemons:
            daemon.kill()
        self.boot()


def push_busybox() -> None:
    """The image for instant test pods, which also serves as every pod's sandbox."""
    with tempfile.TemporaryDirectory(dir="/run") as scratch:
        root = pathlib.Path(scratch, "root")
        (root / "bin").mkdir(parents=True)
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)
        shutil.copy("/bin/busybox", root / "bin")
        for applet in set(processes.run(["busybox", "--list"]).stdout.split()) - {"busybox"}:
            (root / "bin" / applet).symlink_to("busybox")
        # Fixed times give the same digest in every cluster.
        processes.run(["tar", "--mtime=@0", "--sort=name", "-C", root, "-cf", f"{scratch}/layer.tar", "."])
        processes.run(["crane", "append", "-f", f"{scratch}/layer.tar", "-t", settings.BUSYBOX])
    platform = "linux/" + processes.run(["dpkg", "--print-architecture"]).stdout.strip()
    changes = [f"--set-platform={platform}", f"--cmd={','.join(cluster.IDLE)}", "--env=PATH=/bin"]
    processes.run(["crane", "mutate", settings.BUSYBOX, *changes, "-t", settings.BUSYBOX])


def serve_faults(node: Node) -> http.server.HTTPServer:
    faults = {f"/{fault.__name__}": fault for fault in [node.restart_apiserver, node.compact_etcd, node.cold_start]}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            status, report = http.HTTPStatus.OK, ""
            try:
                faults[self.path]()
            except Exception:
                status, report = http.HTTPStatus.INTERNAL_SERVER_ERROR, traceback.format_exc()
            self.send_response(status)
            self.end_headers()
            self.wfile.write(report.encode())

    return http.server.HTTPServer(("127.0.0.1", native.CONTROL_PORT), Handler)


def main(directory: pathlib.Path, cgroup: str, api: socket.socket, registry: socket.socket) -> None:
    os.umask(0o022)
    isolation.enter(directory, cgroup)
    # The API server has the same port inside as outside, so one kubeconfig works in both networks.
    api_port = api.getsockname()[1]
    relay.start(api, api_port)
    relay.start(registry, settings.REGISTRY_PORT)
    node = Node(directory, cgroup, api_port)
    node.boot()
    push_busybox()
    faults = serve_faults(node)
    (directory / "ready").touch()
    faults.serve_forever(poll_interval=60)


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]), sys.argv[2], *(socket.socket(fileno=int(fd)) for fd in sys.argv[3:]))
