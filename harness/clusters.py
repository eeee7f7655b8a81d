"""Start whichever cluster this machine can run, or attach to one that runs."""

import contextlib
import json
import os
import pathlib
import tempfile
from collections.abc import Iterator

from harness import cluster, errors, kind, native, tools


def prepare() -> None:
    """Install what a cluster needs here, or raise `UnavailableError`."""
    if kind.available():
        tools.require(*tools.CLIENTS)
    elif native.available():
        tools.require(*tools.NATIVE)
    else:
        raise errors.UnavailableError("pods need either kind and a running Docker engine, or root on Debian")


def start(directory: pathlib.Path, *, detach: bool = False) -> cluster.Cluster:
    """Start a cluster in an empty folder. Unless detached, it ends when this process does."""
    prepare()
    directory.mkdir(parents=True, exist_ok=True)
    if any(directory.iterdir()):
        raise errors.HarnessError(f"{directory} is not empty; name a new folder")
    backend = kind if kind.available() else native
    started: cluster.Cluster = backend.start(directory.resolve(), detach=detach)
    return started


def attach(directory: pathlib.Path) -> cluster.Cluster:
    state = directory / "cluster.json"
    if not state.exists():
        raise errors.HarnessError(f"no cluster runs in {directory}; run: python -m harness up {directory}")
    tools.activate()
    if json.loads(state.read_text())["backend"] == "kind":
        return kind.Kind(directory.resolve())
    return native.Native(directory.resolve())


@contextlib.contextmanager
def running(directory: pathlib.Path | None = None) -> Iterator[cluster.Cluster]:
    """The cluster that MODELSEAL_CLUSTER names, or else a new one for the length of the block.

    A new one leaves its logs in `directory`, or nothing at all without one.
    """
    if reused := os.environ.get("MODELSEAL_CLUSTER"):
        yield attach(pathlib.Path(reused))
        return
    with (
        tempfile.TemporaryDirectory(prefix="modelseal-") as scratch,
        start(directory or pathlib.Path(scratch)) as started,
    ):
        yield started
