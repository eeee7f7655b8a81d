"""Find the programs that the harness needs, and install the missing ones."""

import os
import pathlib
import shutil
import sys
import tempfile

from harness import cache, errors, processes

DEFAULT_KUBERNETES = "1.34"
KUBERNETES = os.environ.get("MODELSEAL_KUBERNETES") or DEFAULT_KUBERNETES
PREFIX = cache.ROOT / ("tools" if KUBERNETES == DEFAULT_KUBERNETES else f"tools-{KUBERNETES}")

_SERVERS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet"]
CONDA = {
    **dict.fromkeys(_SERVERS, f"kubernetes-server={KUBERNETES}"),
    "kubectl": f"kubernetes-client={KUBERNETES}",
    "helm": "kubernetes-helm",
    **{name: name for name in ["actionlint", "cosign", "crane", "etcd", "kustomize", "opa", "uv"]},
}
DEBIAN = {
    "/usr/lib/cni/bridge": "containernetworking-plugins",
    "busybox": "busybox-static",
    "h2load": "nghttp2-client",
    "ip": "iproute2",
    **{name: name for name in ["buildah", "chromium", "conntrack", "containerd", "docker-registry"]},
    **{name: name for name in ["iptables", "lua5.1", "mmdebstrap", "runc"]},
}

CHANNEL = ["--override-channels", "--channel", "conda-forge"]
CLIENTS = ["kubectl", "helm"]
CONTROL_PLANE = [*CLIENTS, "etcd", "kube-apiserver", "kube-controller-manager"]
NATIVE = [
    *CONTROL_PLANE,
    *_SERVERS,
    *["crane", "uv", "/usr/lib/cni/bridge", "buildah", "busybox", "conntrack", "containerd"],
    *["docker-registry", "ip", "iptables", "mmdebstrap", "runc"],
]
EVERYTHING = [*CONDA, *DEBIAN, "promtool"]


def activate() -> None:
    """Put this environment's commands and the installed tools first on PATH."""
    ours = [str(pathlib.Path(sys.executable).parent), str(PREFIX / "bin")]
    os.environ["PATH"] = os.pathsep.join(dict.fromkeys([*ours, *os.environ["PATH"].split(os.pathsep)]))


def require(*programs: str) -> None:
    """Have these programs on PATH, or raise `UnavailableError`."""
    if missing := install(*programs):
        raise errors.UnavailableError(explain(missing))


def install(*programs: str) -> list[str]:
    """Install what this user can, and return the programs that are still missing."""
    activate()
    if not _missing(programs):
        return []
    with cache.lock("tools"):
        missing = _missing(programs)
        if shutil.which("micromamba"):
            _install_conda(sorted({CONDA[name] for name in missing if name in CONDA}))
        if shutil.which("apt-get"):
            if os.geteuid() == 0:
                _install_debian(sorted({DEBIAN[name] for name in missing if name in DEBIAN}))
            if "promtool" in missing:
                _unpack_promtool()
    return _missing(programs)


def explain(missing: list[str]) -> str:
    """Why these programs are missing, as a clause that can follow "because"."""
    reasons = []
    if conda := [name for name in missing if name in CONDA]:
        reasons.append(f"micromamba (https://mamba.readthedocs.io) is not on PATH to install {', '.join(conda)}")
    if debian := [name for name in missing if name not in CONDA]:
        reasons.append(f"it takes root on Debian to install {', '.join(debian)}")
    return ", and ".join(reasons)


def _missing(programs: tuple[str, ...]) -> list[str]:
    # Where we can install them, a stray kubectl or etcd of another version must not stand in for ours.
    conda_path = str(PREFIX / "bin") if shutil.which("micromamba") else None
    return [
        name for name in dict.fromkeys(programs) if not shutil.which(name, path=conda_path if name in CONDA else None)
    ]


def _install_conda(packages: list[str]) -> None:
    if packages:
        print(f"Installing from conda-forge into {PREFIX}: {' '.join(packages)}", file=sys.stderr)
        verb = "install" if (PREFIX / "conda-meta").exists() else "create"
        processes.run(["micromamba", verb, "--yes", "--prefix", PREFIX, *CHANNEL, *packages])


def _install_debian(packages: list[str]) -> None:
    if packages:
        print(f"Installing with apt-get: {' '.join(packages)}", file=sys.stderr)
        _update_package_lists()
        processes.run(
            ["apt-get", "install", "--yes", "--no-install-recommends", *packages],
            env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"},
        )


def _unpack_promtool() -> None:
    # conda-forge's Prometheus has no promtool, and installing Debian's would start a server. Unpacking needs no root.
    print(f"Unpacking promtool from Debian's packages into {PREFIX}", file=sys.stderr)
    _update_package_lists()
    for package in ("promtool", "prometheus"):  # before Debian 13, it was part of the second
        with tempfile.TemporaryDirectory() as scratch:
            if processes.run(["apt-get", "download", package], check=False, cwd=scratch).returncode == 0:
                processes.run(["dpkg-deb", "--extract", *pathlib.Path(scratch).glob("*.deb"), scratch])
                (PREFIX / "conda-meta").mkdir(parents=True, exist_ok=True)
                (PREFIX / "bin").mkdir(exist_ok=True)
                shutil.copy(f"{scratch}/usr/bin/promtool", PREFIX / "bin")
                return


def _update_package_lists() -> None:
    # An unrelated source may be down. If one that we need is, the next command says so.
    processes.run(["apt-get", "update"], check=False)
