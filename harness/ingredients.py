"""What a build needs where no image registry is in reach: a Python base image, and wheels."""

import concurrent.futures
import pathlib
import re
import tempfile
import tomllib

from harness import cache, processes, tools

BUILDAH = ["buildah", f"--root={cache.ROOT}/buildah", f"--runroot={cache.ROOT}/buildah-run"]

_SUITE = "bookworm"
_PACKAGES = [
    *["base-files", "bash", "ca-certificates", "coreutils", "dash", "findutils", "grep", "libc-bin"],
    *["libstdc++6", "sed", "tzdata"],
]
# Unpacking packages takes a tenth of the time of installing them. This stands in for their scripts,
# and makes the result behave as python:slim does.
_FINISH = """
echo 'root:x:0:0:root:/root:/bin/sh' >/etc/passwd
echo 'root:x:0:' >/etc/group
mkdir -p /etc/ssl/certs
cat /usr/share/ca-certificates/mozilla/*.crt >/etc/ssl/certs/ca-certificates.crt
rm -r /usr/share/doc /usr/share/locale /usr/share/man
cd /usr/local
rm -rf conda-meta include man share lib/*.a lib/libicu* lib/libtcl* lib/libtk* lib/tcl* lib/tk* lib/terminfo
/sbin/ldconfig
python3 -m compileall -q -j0 -x '/(tests?|idlelib)/' lib/python3.*/
"""
_PATH = "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_DOWNLOADS = 3


def base(context: pathlib.Path) -> str:
    """The name of the image that stands in for the `python:X-slim` of a Dockerfile."""
    return f"localhost/python:{_python(context)}-{cache.key(_SUITE, _FINISH, *_PACKAGES)}"


def _python(context: pathlib.Path) -> str:
    named = re.search(r"^ARG BASE=python:([\d.]+)-slim$", (context / "Dockerfile").read_text(), re.MULTILINE)
    return named[1] if named else (pathlib.Path(__file__).parents[1] / ".python-version").read_text().strip()


def gather(context: pathlib.Path) -> pathlib.Path | None:
    """Make the base if need be, and return a folder of the wheels that `context` asks for."""
    python = _python(context)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        made = pool.submit(_make_base, base(context), python)
        requirements = _requirements(context)
        wheels = None
        if requirements:
            key = cache.key(python, requirements)
            wheels = cache.folder("wheels", key, lambda folder: _download(requirements, python, folder))
        made.result()
    return wheels


def _make_base(name: str, python: str) -> None:
    """Debian's files, with conda-forge's Python where python:slim has its own."""
    with cache.lock(f"base-{python}"):
        if processes.run([*BUILDAH, "inspect", "--type=image", name], check=False).returncode == 0:
            return
        container = processes.run([*BUILDAH, "from", "scratch"]).stdout.strip()
        try:
            with (
                tempfile.TemporaryDirectory(dir=cache.ROOT) as scratch,
                concurrent.futures.ThreadPoolExecutor() as pool,
            ):
                debian = pool.submit(cache.folder, "debian", cache.key(_SUITE, *_PACKAGES), _unpack_debian)
                place = ["--prefix", f"{scratch}/python", "--relocate-prefix", "/usr/local", "--no-pyc"]
                processes.run(["micromamba", "create", "--yes", *place, *tools.CHANNEL, f"python={python}", "pip"])
                processes.run([*BUILDAH, "add", container, debian.result() / "base.tar", "/"])
                processes.run([*BUILDAH, "add", container, f"{scratch}/python", "/usr/local"])
            processes.run([*BUILDAH, "config", f"--env={_PATH}", "--env=LANG=C.UTF-8", container])
            processes.run([*BUILDAH, "run", "--isolation=chroot", container, "sh", "-ec", _FINISH])
            processes.run([*BUILDAH, "commit", container, name])
        finally:
            processes.run([*BUILDAH, "rm", container])


def _unpack_debian(folder: pathlib.Path) -> None:
    include, mirror = f"--include={','.join(_PACKAGES)}", "http://deb.debian.org/debian"
    processes.run(["mmdebstrap", "--variant=extract", include, _SUITE, folder / "base.tar", mirror])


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


def _download(requirements: str, python: str, folder: pathlib.Path) -> None:
    # pip would judge markers by the Python that runs it, so uv settles the list for the image's.
    target = [f"--python-version={python}", "--only-binary=:all:"]
    resolve = ["uv", "pip", "compile", "--no-config", "--no-header", "--no-annotate", *target, "-"]
    pins = processes.run(resolve, stdin=requirements).stdout.split()
    download = ["uv", "tool", "run", "pip", "download", "--no-deps", *target, f"--dest={folder}"]
    # pip fetches one file at a time.
    shares = [share for start in range(_DOWNLOADS) if (share := pins[start::_DOWNLOADS])]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(lambda share: processes.run([*download, *share]), shares))
