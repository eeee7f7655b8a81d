"""`hf://org/name@revision#selection`: a model on the Hugging Face hub, as a local folder."""

import contextlib
import fnmatch
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from modelseal import errors
from modelseal.pins import listing, tree

SCHEME = "hf://"

_REFERENCE = re.compile(
    r"hf://(?P<repository>[\w.-]+(/[\w.-]+)?)(@(?P<revision>[^#\s]+))?(#(?P<selection>.+))?", re.ASCII
)
_PATTERN_SIGNS = re.compile(r"[*?\[,]")


class Reference(NamedTuple):
    repository: str
    revision: str
    subfolder: str  # Becomes the root. Empty for the whole repository.
    patterns: tuple[str, ...]  # Of the files to take. Empty for all.


class Snapshot(NamedTuple):
    folder: Path  # Holds the selected files and no others.
    commit: str


def parse(uri: str) -> Reference:
    """A selection is one subfolder, written with a final slash, or file patterns separated by commas."""
    match = _REFERENCE.fullmatch(uri)
    if match:
        repository, revision, selection = match["repository"], match["revision"] or "main", match["selection"]
        patterns = tuple(selection.split(",")) if selection else ()
        if all(listing.is_logical_path(part.removesuffix("/")) for part in (revision, *patterns)):
            if selection and selection.endswith("/") and not _PATTERN_SIGNS.search(selection):
                return Reference(repository, revision, selection[:-1], (selection + "*",))
            patterns = tuple(pattern + "*" if pattern.endswith("/") else pattern for pattern in patterns)
            return Reference(repository, revision, "", patterns)
    raise errors.InputError(
        f"{uri!r} is not a hub reference. Write hf://org/name@revision, "
        "and to take only a part add #subfolder/ or #pattern,pattern"
    )


def fetch(uri: str) -> Snapshot:
    """Download what is not cached yet, with the user's own hub token and endpoint."""
    reference = parse(uri)
    if not re.fullmatch("[0-9a-f]{40}", reference.revision):
        # If the hub did not answer, snapshot_download would quietly give what the branch held when last cached.
        reference = reference._replace(revision=resolve(reference.repository, reference.revision))
    snapshot = _download(reference)
    paths = tree.walk(snapshot).files if snapshot.is_dir() else {}
    for pattern in reference.patterns:
        if not fnmatch.filter(paths, pattern):
            raise errors.InputError(
                f"{uri!r}: no file matches {pattern!r}. Check its spelling, and end a folder with a slash."
            )
    return Snapshot(snapshot / reference.subfolder, snapshot.name)


def resolve(repository: str, revision: str) -> str:
    """The commit that a branch or tag names now. Nothing is downloaded."""
    import huggingface_hub

    with _explained(repository, revision):
        return str(huggingface_hub.model_info(repository, revision=revision).sha)


def _download(reference: Reference) -> Path:
    import huggingface_hub

    with _explained(reference.repository, reference.revision):
        cache = None
        if reference.patterns and not reference.subfolder:
            # The usual cache's snapshot also holds whatever else was once downloaded from that commit.
            selection = hashlib.sha256(",".join(sorted(reference.patterns)).encode()).hexdigest()
            cache = huggingface_hub.cached_assets_path("modelseal", "selections", selection[:16])
        folder = huggingface_hub.snapshot_download(
            reference.repository,
            revision=reference.revision,
            allow_patterns=list(reference.patterns) or None,
            cache_dir=cache,
        )
    return Path(folder)


@contextlib.contextmanager
def _explained(repository: str, revision: str) -> Iterator[None]:
    from huggingface_hub import errors as hub_errors

    name = f"{SCHEME}{repository}@{listing.printable(revision)}"
    try:
        yield
    except (
        hub_errors.HFValidationError,
        hub_errors.RepositoryNotFoundError,
        hub_errors.RevisionNotFoundError,
    ) as error:
        raise errors.InputError(
            f"{name} was not found. Check the name and revision; for a private or gated model, set HF_TOKEN."
        ) from error
    except Exception as error:
        # Transport errors arrive as the types of whichever HTTP client this version of the library uses.
        cause = listing.printable(str(error).partition("\n")[0])
        raise errors.UnavailableError(f"{name} could not be downloaded: {cause}") from error
