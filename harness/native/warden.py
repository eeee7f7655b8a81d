"""Start a node in new namespaces, and remove every trace when it, or its owner, ends.

Processes, mounts, interfaces and firewall rules vanish with the namespaces. Cgroups and files do not,
which is why this process stays outside.

    python -m harness.native.warden DIRECTORY [OWNER_PID]
"""

import json
import os
import pathlib
import shutil
import signal
import socket
import sys
import threading
import time

from harness import processes
from harness.native import isolation


def main(directory: pathlib.Path, owner: int | None = None) -> None:
    """An owner is the parent process."""
    ended = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: ended.set())

    isolation.remove_abandoned_cgroups()
    cgroup = isolation.cgroup_name(os.getpid())
    # Made here and accepted on inside: the way in, with no route or interface added to this machine.
    with socket.create_server(("127.0.0.1", 0)) as api, socket.create_server(("127.0.0.1", 0)) as registry:
        doors = [api.fileno(), registry.fileno()]
        program = [sys.executable, "-m", "harness.native.node", str(directory), cgroup, *map(str, doors)]
        # bash is PID 1 in there, and reaps what containerd orphans.
        node = processes.Tethered([*isolation.unshare(), "bash", "-c", '"$@"; exit', "init", *program], pass_fds=doors)
        state = {
            "backend": "native",
            "warden_pid": os.getpid(),
            "node_pid": node.pid,
            "registry_port": registry.getsockname()[1],
        }
    try:
        (directory / "cluster.json").write_text(json.dumps(state))
        # Not every build of Python has pidfd_open.
        while not ended.is_set() and node.poll() is None and owner in (None, os.getppid()):
            time.sleep(0.1)
    finally:
        node.kill()
        node.wait()
        processes.eventually(lambda: isolation.remove_cgroup(cgroup))
        for entry in directory.iterdir():
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
            elif entry.name != "log":
                shutil.rmtree(entry)


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]), *map(int, sys.argv[2:]))
