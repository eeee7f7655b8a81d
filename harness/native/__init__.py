"""A one-node cluster made of plain processes, in namespaces of its own. It needs root.

This module is the owner's handle. `warden` stays outside the namespaces and cleans up;
`node` runs inside them.
"""

import concurrent.futures
import contextlib
import ctypes
import http.client
import os
import pathlib
import shutil
import signal
import socket
import subprocess
import sys
from typing import Any

from harness import cluster, errors, processes

CONTROL_PORT = 7000
REPOSITORY = pathlib.Path(__file__).parents[2]
_CLONE_NEWNET = 0x40000000


def available() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def start(directory: pathlib.Path, *, detach: bool) -> Native:
    (directory / "log").mkdir()
    log = directory / "log/node.log"
    owner = [] if detach else [str(os.getpid())]
    with log.open("wb") as output:
        warden = subprocess.Popen(
            [sys.executable, "-m", "harness.native.warden", str(directory), *owner],
            cwd=REPOSITORY,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        processes.eventually(lambda: (directory / "ready").exists() or warden.poll() is not None, 300)
    except BaseException:
        warden.terminate()
        warden.wait()
        raise
    if warden.poll() is not None:
        raise errors.HarnessError(f"the cluster did not start:\n{log.read_text()[-5000:]}")
    return Native(directory, warden)


class Native(cluster.Cluster):
    def __init__(self, directory: pathlib.Path, warden: subprocess.Popen[Any] | None = None) -> None:
        super().__init__(directory)
        self._warden = warden
        self._network = f"/proc/{self._state['node_pid']}/ns/net"

    def push(self, image: str, name: str) -> str:
        processes.run(["crane", "push", image, f"{self.push_registry}/{name}"])
        return self.resolve(name)

    def put_on_node(self, source: pathlib.Path, name: str) -> str:
        path = f"{cluster.NODE_FILES}/{name}"
        target = self.directory / "lib" / os.path.relpath(path, "/var/lib")
        target.mkdir(parents=True, exist_ok=True)
        processes.run(["find", target, "-mindepth", "1", "-delete"])
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
        processes.run(["chmod", "-R", "a+rX", target])
        return path

    def restart_apiserver(self) -> None:
        self._order("restart_apiserver")

    def compact_etcd(self) -> None:
        self._order("compact_etcd")

    def kill_container(self, container_id: str) -> None:
        # Asking containerd takes long enough for the victim to finish the step that it was meant to die in.
        cgroup, killed = f"/{container_id.removeprefix('containerd://')}\n", False
        for path in pathlib.Path("/proc").glob("[0-9]*/cgroup"):
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                if cgroup in path.read_text():
                    os.kill(int(path.parent.name), signal.SIGKILL)
                    killed = True
        if not killed:
            raise errors.HarnessError(f"no process runs in {container_id}")

    def cold_start(self) -> None:
        self._order("cold_start")

    def stop(self) -> None:
        pid = self._state["warden_pid"]

        def is_running() -> bool:
            # After a reboot or a kill, the recorded number may be another process's.
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                return os.fsencode(self.directory) in pathlib.Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")
            return False

        if is_running():
            os.kill(pid, signal.SIGTERM)
            processes.eventually(lambda: not is_running(), 120)
        if self._warden:
            self._warden.wait()

    def _order(self, fault: str) -> None:
        response = self.http("127.0.0.1", CONTROL_PORT, f"/{fault}", b"", timeout=300)
        if response.status != http.HTTPStatus.OK:
            raise errors.HarnessError(f"{fault} failed:\n{response.text}")

    def _in_network(self, argv: processes.Argv) -> processes.Argv:
        return ["nsenter", f"--net={self._network}", "--", *argv]

    def _http(self, ip: str, port: int, path: str, body: bytes | None, timeout: float) -> cluster.Response:
        # A socket stays in the network where it was made. A thread that then ends goes there to make it.
        with concurrent.futures.ThreadPoolExecutor(1) as visitor:
            inside = visitor.submit(self._make_socket).result()
        with inside, contextlib.closing(http.client.HTTPConnection(ip, port)) as connection:
            inside.settimeout(timeout)
            connection.sock = inside
            try:
                inside.connect((ip, port))
                method = "GET" if body is None else "POST"
                connection.request(method, path, body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                return cluster.Response(response.status, response.read())
            except TimeoutError:
                raise
            except (OSError, http.client.HTTPException) as error:
                raise ConnectionError(f"{ip}:{port}{path}: {error!r}") from error

    def _make_socket(self) -> socket.socket:
        with open(self._network) as network:
            if ctypes.CDLL(None, use_errno=True).setns(network.fileno(), _CLONE_NEWNET):
                raise OSError(ctypes.get_errno(), "cannot enter the cluster's network")
        return socket.socket()
