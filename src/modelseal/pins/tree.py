"""Which files a model's folder holds, by logical path, however they are stored."""

import errno
import os
import re
import stat
from pathlib import Path
from typing import Literal, NamedTuple

from modelseal import errors, limits
from modelseal.pins import listing

Kind = Literal["changed", "missing", "unlisted", "escape", "loop", "dangling", "special", "misnamed", "unreadable"]

# Matched against the whole logical path, so the same names further down are ordinary files.
IGNORED = re.compile(
    r"\.cache/huggingface|\.git|\.gitattributes|\.github|\.gitignore|lost\+found"
    r"|\.\.data|\.\.[0-9]{4}(_[0-9]{2}){5}\.[0-9]+"
)
_HUB_REPOSITORY = re.compile(r"(models|datasets|spaces)--.+")


class Problem(NamedTuple):
    """Why one path keeps a folder from being pinned, or from matching its pins."""

    path: str
    kind: Kind
    detail: str

    def __str__(self) -> str:
        return listing.printable(f"{self.kind}: {self.path}: {self.detail}")


class File(NamedTuple):
    location: str  # Absolute, with every link resolved.
    size: int


class Tree(NamedTuple):
    files: dict[str, File]
    problems: list[Problem]


def walk(root: Path) -> Tree:
    """Every file under `root`, and every path that is refused. A single file is listed by its own name."""
    try:
        location = os.path.realpath(root, strict=True)
        status = os.stat(location)
    except OSError as error:
        raise errors.InputError(
            listing.printable(f"{root}: {error.strerror}. Name the model's folder or file.")
        ) from error
    walker = _Walker(location)
    if stat.S_ISDIR(status.st_mode):
        walker.enter(location, "", (location,))
    else:
        walker.visit(location, root.name, ())
    return walker.tree


def unreadable(path: str, error: OSError) -> Problem:
    return Problem(path, "unreadable", error.strerror or str(error))


def _boundaries(root: Path) -> list[Path]:
    """Where links may lead: the root and, from a hub snapshot, its repository and the shared blobs."""
    for folder in root.parents:
        if folder.name == "snapshots" and _HUB_REPOSITORY.fullmatch(folder.parent.name):
            return [folder.parent, folder.parent.parent / "blobs"]
    return [root]


class _Walker:
    def __init__(self, root: str) -> None:
        self.tree = Tree({}, [])
        self._root = root
        self._boundaries = tuple(os.path.join(folder, "") for folder in _boundaries(Path(root)))
        self._folders = 0

    def enter(self, folder: str, prefix: str, ancestors: tuple[str, ...]) -> None:
        # Folders count too: links between them can multiply without reaching any file.
        self._folders += 1
        self._limit(self._folders, limits.PINNED_FILES, "folders")
        self._limit(len(ancestors), limits.NESTING_DEPTH, "levels of folders")
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = prefix + entry.name
                    if not IGNORED.fullmatch(path):
                        self.visit(entry.path, path, ancestors)
        except OSError as error:
            self.tree.problems.append(unreadable(prefix.rstrip("/") or ".", error))

    def visit(self, location: str, path: str, ancestors: tuple[str, ...]) -> None:
        try:
            problem = self._add(location, path, ancestors)
        except FileNotFoundError:
            problem = Problem(path, "dangling", "it leads to nothing")
        except OSError as error:
            looped = error.errno == errno.ELOOP
            problem = Problem(path, "loop", "its links never end") if looped else unreadable(path, error)
        if problem:
            self.tree.problems.append(problem)
        self._limit(len(self.tree.files) + len(self.tree.problems), limits.PINNED_FILES, "files")

    def _add(self, location: str, path: str, ancestors: tuple[str, ...]) -> Problem | None:
        if not listing.is_logical_path(path):
            return Problem(path, "misnamed", "its name is not UTF-8")
        status = os.lstat(location)
        if stat.S_ISLNK(status.st_mode):
            status = os.stat(location)
            location = os.path.realpath(location, strict=True)
            if not os.path.join(location, "").startswith(self._boundaries):
                return Problem(path, "escape", f"it links to {location}, outside the model's folder")
        if stat.S_ISREG(status.st_mode):
            self.tree.files[path] = File(location, status.st_size)
        elif not stat.S_ISDIR(status.st_mode):
            return Problem(path, "special", "it is a pipe, socket or device")
        elif location in ancestors:
            return Problem(path, "loop", "it leads back to a folder that holds it")
        else:
            self.enter(location, path + "/", (*ancestors, location))
        return None

    def _limit(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise errors.InputError(
                listing.printable(f"{self._root} holds more than {limit:,} {what}. Pin a smaller folder.")
            )
