"""Start a node in new namespaces, and remove every trace when it, or its owner, ends.

Processes, mounts, interfaces and firewall rules vanish with the namespaces. Cgroups and files do not,
which is why this process stays outside.

    python -m harness.native.warden DIRECTORY [OWNER_PID]
"""

import json
import os
import pathlib
import select
import shutil
import signal
import socket
import sys

from harness import processes
from harness.native import isolation


def main(directory: pathlib.Path, owners: list[int]) -> None:
    signalled, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.fileno())
    signal.signal(signal.SIGTERM, lambda *_: None)
    endings = [signalled.fileno(), *map(os.pidfd_open, owners)]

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
        select.select([*endings, os.pidfd_open(node.pid)], [], [])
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
    main(pathlib.Path(sys.argv[1]), [int(pid) for pid in sys.argv[2:]])
