"""What a build needs where no image registry is in reach: a Python base image, and wheels."""

import concurrent.futures
import pathlib
import re
import tempfile
import tomllib

from harness import cache, processes

BUILDAH = ["buildah", f"--root={cache.ROOT}/buildah", f"--runroot={cache.ROOT}/buildah-run"]

_SUITE, _PYTHON = "bookworm", "3.11"
_PACKAGES = [
    *["base-files", "bash", "ca-certificates", "coreutils", "dash", "findutils", "grep", "libc-bin"],
    *["libstdc++6", "python3", "python3-pip", "python3-venv", "sed", "tzdata"],
]
# Unpacking packages takes a tenth of the time of installing them. This stands in for their scripts,
# and makes the result behave as python:slim does.
_FINISH = f"""
echo 'root:x:0:0:root:/root:/bin/sh' >/etc/passwd
echo 'root:x:0:' >/etc/group
mkdir -p /usr/local/bin /etc/ssl/certs
cat /usr/share/ca-certificates/mozilla/*.crt >/etc/ssl/certs/ca-certificates.crt
ln -s /usr/bin/python3 /usr/local/bin/python
rm -r /usr/lib/python{_PYTHON}/EXTERNALLY-MANAGED /usr/share/doc /usr/share/locale /usr/share/man
/sbin/ldconfig
python3 -m compileall -q -j0 /usr/lib/python{_PYTHON} /usr/lib/python3
"""
_PATH = "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
BASE = f"localhost/python:{cache.key(_SUITE, _FINISH, *_PACKAGES)}"
_DOWNLOADS = 3


def gather(context: pathlib.Path) -> pathlib.Path | None:
    """Make `BASE` if need be, and return a folder of the wheels that `context` asks for."""
    with concurrent.futures.ThreadPoolExecutor() as pool:
        base = pool.submit(_make_base)
        requirements = _requirements(context)
        wheels = None
        if requirements:
            key = cache.key(_PYTHON, requirements)
            wheels = cache.folder("wheels", key, lambda folder: _download(requirements, folder))
        base.result()
    return wheels


def _make_base() -> None:
    with cache.lock("base"):
        if processes.run([*BUILDAH, "inspect", "--type=image", BASE], check=False).returncode == 0:
            return
        container = processes.run([*BUILDAH, "from", "scratch"]).stdout.strip()
        try:
            with tempfile.TemporaryDirectory() as scratch:
                archive = f"{scratch}/base.tar"
                include = f"--include={','.join(_PACKAGES)}"
                mirror = "http://deb.debian.org/debian"
                processes.run(["mmdebstrap", "--variant=extract", include, _SUITE, archive, mirror])
                processes.run([*BUILDAH, "add", container, archive, "/"])
            processes.run([*BUILDAH, "config", f"--env={_PATH}", "--env=LANG=C.UTF-8", container])
            processes.run([*BUILDAH, "run", "--isolation=chroot", container, "sh", "-ec", _FINISH])
            processes.run([*BUILDAH, "commit", container, BASE])
        finally:
            processes.run([*BUILDAH, "rm", container])


def _requirements(context: pathlib.Path) -> str:
    if (context / "requirements.txt").exists():
        return (context / "requirements.txt").read_text()
    if not (context / "uv.lock").exists():
        return ""
    export = ["uv", "export", "--frozen", "--no-default-groups", "--all-extras", "--no-emit-project"]
    locked = processes.run([*export, "--no-hashes", "--no-header", "--no-annotate"], cwd=context).stdout
    backend = tomllib.loads((context / "pyproject.toml").read_text())["build-system"]["requires"]
    installer = re.findall(r"\buv==[\d.]+", (context / "Dockerfile").read_text())
    return "\n".join([*locked.splitlines(), *backend, *installer])


def _download(requirements: str, folder: pathlib.Path) -> None:
    # pip would judge markers by the Python that runs it, so uv settles the list for the image's.
    target = [f"--python-version={_PYTHON}", "--only-binary=:all:"]
    resolve = ["uv", "pip", "compile", "--no-config", "--no-header", "--no-annotate", *target, "-"]
    pins = processes.run(resolve, stdin=requirements).stdout.split()
    download = ["uv", "tool", "run", "pip", "download", "--no-deps", *target, f"--dest={folder}"]
    # pip fetches one file at a time.
    shares = [share for start in range(_DOWNLOADS) if (share := pins[start::_DOWNLOADS])]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(lambda share: processes.run([*download, *share]), shares))
