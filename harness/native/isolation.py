"""Keep a node from touching this machine, or another node on it."""

import contextlib
import os
import pathlib
import socket

from harness import processes

BRIDGE = "cni0"
NODE_IP = "10.88.0.1"
POD_RANGE = "10.88.0.0/22"

_CGROUPS = pathlib.Path("/sys/fs/cgroup")
# The kubelet insists on setting these, and they are not namespaced.
_MACHINE_SETTINGS = [
    "vm/overcommit_memory",
    "vm/panic_on_oom",
    "kernel/panic",
    "kernel/panic_on_oops",
    "kernel/keys/root_maxkeys",
    "kernel/keys/root_maxbytes",
]


def unshare() -> list[str]:
    # Version 2 lets no cgroup with processes delegate, so there the node's cgroup hangs from the real root.
    cgroup = [] if _cgroup_v2() else ["--cgroup"]
    return ["unshare", "--net", "--mount", "--uts", "--ipc", "--pid", *cgroup, "--kill-child", "--mount-proc"]


def enter(directory: pathlib.Path, cgroup: str) -> None:
    """Furnish the namespaces that `unshare` made."""
    if os.getppid() != 1 or [name for _, name in socket.if_nameindex() if _is_up(name)]:
        raise SystemExit("a node runs only in the namespaces that its warden makes")
    socket.sethostname("node")
    _make_network()
    _make_cgroup(cgroup)
    _mount("-t", "tmpfs", "tmpfs", "/run")
    for name in ["lib", "log"]:
        (directory / name).mkdir(exist_ok=True)
        _mount("--bind", directory / name, f"/var/{name}")
    for setting in _MACHINE_SETTINGS:
        real, copy = pathlib.Path("/proc/sys", setting), pathlib.Path("/run", setting.replace("/", "."))
        copy.write_text(real.read_text())
        _mount("--bind", copy, real)
    _mount("--make-rshared", "/")


def cgroup_name(warden: int | str) -> str:
    """Each node has its own: kubelets that share a cgroup end each other's pods."""
    return f"modelseal-{os.stat('/proc/self/ns/pid').st_ino}-{warden}"


def remove_cgroup(name: str) -> bool:
    """Return whether it is gone. It cannot go while its processes are still dying."""
    for top in _find_cgroups(name):
        for path, _, _ in os.walk(top, topdown=False):
            with contextlib.suppress(OSError):
                os.rmdir(path)
    return not _find_cgroups(name)


def remove_abandoned_cgroups() -> None:
    """Clean up after wardens that were themselves killed."""
    for name in {path.name for path in _find_cgroups(cgroup_name("*"))}:
        if not pathlib.Path("/proc", name.rpartition("-")[2]).exists():
            remove_cgroup(name)


def _find_cgroups(pattern: str) -> list[pathlib.Path]:
    # Other nodes' cgroups come and go under find, which it reports as errors.
    found = processes.run(["find", _CGROUPS, "-type", "d", "-name", pattern, "-prune"], check=False)
    return [pathlib.Path(line) for line in found.stdout.splitlines()]


def _is_up(interface: str) -> bool:
    return bool(processes.run(["ip", "link", "show", "up", "dev", interface]).stdout)


def _make_network() -> None:
    commands = [
        "link set lo up",
        # A bridge otherwise takes its lowest port's address, and changes it as pods come and go.
        f"link add {BRIDGE} address 02:00:0a:58:00:01 type bridge",
        f"address add {NODE_IP}/{POD_RANGE.partition('/')[2]} dev {BRIDGE}",
        f"link set {BRIDGE} up",
        # It leads nowhere, but Service addresses need some route before they are translated.
        f"route add default dev {BRIDGE}",
    ]
    processes.run(["ip", "-batch", "-"], stdin="\n".join(commands))
    for setting in ["ipv4/ip_forward", "bridge/bridge-nf-call-iptables"]:
        pathlib.Path("/proc/sys/net", setting).write_text("1")


def _make_cgroup(name: str) -> None:
    if _cgroup_v2():
        (_CGROUPS / name).mkdir()
        return
    # Mounted anew in our cgroup namespace, each hierarchy starts at the owner's cgroup, whose limits hold.
    mounts = [line.split() for line in pathlib.Path("/proc/mounts").read_text().splitlines()]
    _mount("-t", "tmpfs", "tmpfs", _CGROUPS)
    for _, path, kind, options, *_ in mounts:
        if kind in ("cgroup", "cgroup2"):
            hierarchy = pathlib.Path(path)
            hierarchy.mkdir(exist_ok=True)
            _mount("-t", kind, "-o", options, kind, hierarchy)
            (hierarchy / name).mkdir()
            if "cpuset" in options.split(","):
                for file in ["cpuset.cpus", "cpuset.mems"]:
                    (hierarchy / name / file).write_text((hierarchy / file).read_text())


def _cgroup_v2() -> bool:
    return (_CGROUPS / "cgroup.controllers").exists()


def _mount(*args: str | pathlib.Path) -> None:
    processes.run(["mount", "--no-mtab", *args])
