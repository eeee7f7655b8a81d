"""The folder that a check copies into. It ends up holding the pinned files and nothing else."""

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from modelseal import errors
from modelseal.pins import listing, tree

# The server may run as any user, whatever the checker's umask.
_FILE_MODE = 0o644
_FOLDER_MODE = 0o755


def prepare(target: Path, source: Path, paths: Collection[str]) -> list[tree.Problem]:
    """Make the folders for `paths`, or name what is in the way. An earlier run's files are not."""
    folders = {str(parent) for path in paths for parent in PurePosixPath(path).parents}
    try:
        _refuse_overlap(target, source)
        if not target.exists():
            target.mkdir(parents=True)
            target.chmod(_FOLDER_MODE)
        if strays := list(_strays(target, "", paths, folders)):
            return strays
        for folder in sorted(folders - {"."}):
            (target / folder).mkdir(exist_ok=True)
            (target / folder).chmod(_FOLDER_MODE)
    except OSError as error:
        raise unwritable(target, error) from error
    return []


def create(location: Path) -> BinaryIO:
    """Open a new file. An old one is unlinked first, since it may be a hard link to the source."""
    location.unlink(missing_ok=True)
    stream = location.open("xb")
    os.fchmod(stream.fileno(), _FILE_MODE)
    return stream


def discard(location: Path) -> None:
    # The check has failed by now, and its cause matters more than a failed clean-up.
    with contextlib.suppress(OSError):
        location.unlink()


def unwritable(location: Path, error: OSError) -> errors.InputError:
    return errors.InputError(
        listing.printable(f"cannot copy to {location}: {error.strerror}. Give it a writable volume with room.")
    )


def _refuse_overlap(target: Path, source: Path) -> None:
    to, origin = Path(os.path.realpath(target)), Path(os.path.realpath(source))
    # One volume mounted twice has two paths and one inode.
    if to.is_relative_to(origin) or origin.is_relative_to(to) or (to.exists() and to.samefile(origin)):
        raise errors.InputError(listing.printable(f"{target} overlaps {source}. Copy to a separate folder."))


def _strays(folder: Path, prefix: str, files: Collection[str], folders: set[str]) -> Iterator[tree.Problem]:
    with os.scandir(folder) as entries:
        for entry in entries:
            path = prefix + entry.name
            if path in folders and entry.is_dir(follow_symlinks=False):
                yield from _strays(folder / entry.name, path + "/", files, folders)
            elif path != "lost+found" and not (path in files and entry.is_file(follow_symlinks=False)):
                yield tree.Problem(path, "unlisted", "something else put it in the copy's folder")
