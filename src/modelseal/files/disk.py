"""Bounded reads and whole writes."""

import contextlib
import json
import os
import pathlib
import sys

from modelseal import errors, limits

Path = str | os.PathLike[str]


def name(path: Path) -> str:
    """A path as messages show it."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: Path) -> bytes:
    """The exact bytes of a file, or of standard input for "-"."""
    data = bytearray()
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            # A pipe has no size, so what arrives is counted too.
            size = 0 if path == "-" else os.fstat(stream.fileno()).st_size
            while max(size, len(data)) <= limits.FILE_BYTES:
                if not (chunk := stream.read(limits.MIB)):
                    return bytes(data)
                data += chunk
    except IsADirectoryError as error:
        raise errors.InputError(f"{name(path)}: is a folder; name a file") from error
    except OSError as error:
        raise errors.InputError(f"{name(path)}: cannot be read: {error.strerror}") from error
    raise errors.InputError(f"{name(path)}: is larger than the limit of {limits.FILE_BYTES:,} bytes")


def read_text(path: Path) -> str:
    """The text of a file, without its byte order mark. Line ends are left as they are."""
    data = read_bytes(path)
    try:
        return data.decode(json.detect_encoding(data))  # Windows PowerShell redirects output as UTF-16.
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise errors.InputError(f"{name(path)}: line {line} is not UTF-8 text; save it as UTF-8") from error


def write_atomic(path: Path, data: bytes | str, mode: int | None = None) -> None:
    """Write a whole file or leave the old one, whose mode it keeps by default. It never has a wider one."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device such as /dev/stdout must be written to, not replaced.
            pathlib.Path(path).write_bytes(content)
            return
        target = pathlib.Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = mode or (target.stat().st_mode & 0o777 if target.exists() else 0o644)
        temporary = target.with_name(f".modelseal-{os.urandom(8).hex()}")
        try:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise errors.InputError(f"{os.fspath(path)}: cannot be written: {error.strerror}") from error
