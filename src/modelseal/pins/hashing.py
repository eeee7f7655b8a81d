"""Make a folder's pins, or check a folder against them."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from pathlib import Path

from modelseal import errors, limits
from modelseal.pins import listing, target, tree

Problem = tree.Problem
# Called from several threads with the bytes just read and the bytes in all.
Progress = Callable[[int, int], None]

_THREADS = 8
# Small enough to stay in the processor's cache between the read and the hash.
_CHUNK_BYTES = 256 * limits.KIB
# Below this, handing the interpreter lock between threads costs more than the hash.
_THREADED_BYTES = 64 * limits.KIB


def create(root: Path, progress: Progress | None = None) -> dict[str, listing.Pin]:
    """The pins of a folder, or of one file under its own name."""
    files, problems = tree.walk(root)
    pins: dict[str, listing.Pin] = {}
    if not problems:
        pins, problems = _hash_all(files, None, progress)
    if problems:
        lines = [f"  {problem}" for problem in sorted(problems)[: limits.FINDINGS_PER_CODE]]
        heading = f"{listing.printable(root)} cannot be pinned. Fix or remove {len(problems):,} of its paths:"
        raise errors.InputError("\n".join([heading, *lines]))
    if not pins:
        raise errors.InputError(f"{listing.printable(root)} holds no files. Name the model's folder.")
    return dict(sorted(pins.items()))


def verify(
    root: Path, pins: Mapping[str, listing.Pin], copy_to: Path | None = None, progress: Progress | None = None
) -> list[Problem]:
    """Every way in which `root` differs from `pins`, by path.

    With `copy_to`, the bytes that are hashed are also written there, so a later change to `root` cannot
    reach the copy. The copy is whole only if no problem is returned.
    """
    files, problems = tree.walk(root)
    absent = pins.keys() - files.keys() - {problem.path for problem in problems}
    problems += [Problem(path, "missing", "it is pinned but not there") for path in absent]
    candidates = {}
    for path, file in files.items():
        if path not in pins:
            problems.append(Problem(path, "unlisted", "it is there but not pinned"))
        elif file.size != pins[path].size:
            problems.append(Problem(path, "changed", f"{file.size:,} bytes, pinned as {pins[path].size:,}"))
        else:
            candidates[path] = file

    if copy_to and not problems:
        problems += target.prepare(copy_to, root, pins)
    if problems:
        # The rest is still hashed, so that one run names every file.
        copy_to = None

    found, unread = _hash_all(candidates, copy_to, progress)
    changed = [
        Problem(path, "changed", f"{pin.digest}, pinned as {pins[path].digest}")
        for path, pin in found.items()
        if pin != pins[path]
    ]
    if copy_to:
        for problem in unread + changed:
            target.discard(copy_to / problem.path)
    return sorted(problems + unread + changed)


class _ReadError(Exception):
    """The source failed, as opposed to the copy."""

    def __init__(self, cause: OSError) -> None:
        self.cause = cause


def _hash_all(
    files: Mapping[str, tree.File], copy_to: Path | None, progress: Progress | None
) -> tuple[dict[str, listing.Pin], list[Problem]]:
    total = sum(file.size for file in files.values())
    pins: dict[str, listing.Pin] = {}
    problems: list[Problem] = []

    def advance(count: int) -> None:
        if progress:
            progress(count, total)

    def hash_one(path: str) -> None:
        try:
            if copy_to:
                pins[path] = _copy(files[path], copy_to / path, advance)
            else:
                pins[path] = _hash(files[path], advance)
        except _ReadError as error:
            problems.append(tree.unreadable(path, error.cause))

    large = [path for path, file in files.items() if file.size >= _THREADED_BYTES]
    # Largest first, so that no thread starts a long file when the others are done.
    large.sort(key=lambda path: files[path].size, reverse=True)
    pool = futures.ThreadPoolExecutor(_THREADS)
    try:
        jobs = [pool.submit(hash_one, path) for path in large]
        for path, file in files.items():
            if file.size < _THREADED_BYTES:
                hash_one(path)
        for job in jobs:
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return pins, problems


def _copy(file: tree.File, location: Path, advance: Callable[[int], None]) -> listing.Pin:
    try:
        with target.create(location) as stream:
            return _hash(file, advance, stream.write)
    except OSError as error:
        target.discard(location)
        raise target.unwritable(location, error) from error


def _hash(
    file: tree.File, advance: Callable[[int], None], write: Callable[[bytes], object] | None = None
) -> listing.Pin:
    hasher = hashlib.sha256()
    size = 0
    for chunk in _chunks(file):
        hasher.update(chunk)
        if write:
            write(chunk)
        size += len(chunk)
        advance(len(chunk))
    if size != file.size:
        raise _ReadError(OSError("its size changed while it was read"))
    return listing.Pin("sha256:" + hasher.hexdigest(), size)


def _chunks(file: tree.File) -> Iterator[bytes]:
    """The file's bytes, and one more if it has grown: a file that keeps growing cannot fill the copy."""
    remaining = file.size + 1
    try:
        # The path may have become a link or a pipe since the walk.
        descriptor = os.open(file.location, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            while chunk := os.read(descriptor, min(remaining, _CHUNK_BYTES)):
                remaining -= len(chunk)
                yield chunk
        finally:
            os.close(descriptor)
    except OSError as error:
        raise _ReadError(error) from error
