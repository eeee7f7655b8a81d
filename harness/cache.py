"""What is kept between runs. Any of it may be deleted while nothing runs."""

import contextlib
import fcntl
import hashlib
import os
import pathlib
import shutil
from collections.abc import Callable, Iterator

ROOT = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache") / "modelseal"


def key(*inputs: str | bytes) -> str:
    total = hashlib.sha256()
    for item in inputs:
        total.update(hashlib.sha256(item.encode() if isinstance(item, str) else item).digest())
    return total.hexdigest()[:16]


@contextlib.contextmanager
def lock(name: str) -> Iterator[None]:
    """Exclude other threads and processes."""
    (ROOT / "locks").mkdir(parents=True, exist_ok=True)
    with (ROOT / "locks" / name).open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def folder(kind: str, name: str, fill: Callable[[pathlib.Path], None], *, keep: int = 12) -> pathlib.Path:
    """Return a cached folder, which `fill` makes once. An interrupted `fill` leaves no entry."""
    path = ROOT / kind / name
    with lock(f"{kind}-{name}"):
        if not path.exists():
            partial = path.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            fill(partial)
            partial.rename(path)
        path.touch()
    with lock(kind):
        entries = [entry for entry in path.parent.iterdir() if not entry.suffix]
        for unused in sorted(entries, key=os.path.getmtime)[:-keep]:
            shutil.rmtree(unused)
    return path
