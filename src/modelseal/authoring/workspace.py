"""A built release as plain files, which can be committed or passed from one signer to the next.

    releases/imported.jsonl        records from `modelseal import`, which any release may name
    releases/NAME/release.json     the bundle's digest, its config, and its workload's free fields
    releases/NAME/records.jsonl    its records, one a line
    releases/NAME/cited.jsonl      other bundles that its claims name, so that a refusal can say what differs
    releases/NAME/claims/*.json    one signed claim each

It holds digests, and neither weights nor data.
"""

import functools
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from modelseal import errors, files
from modelseal.api import base, release, validation
from modelseal.authoring import releasefile
from modelseal.core import claims, codec, records
from modelseal.core import closure as closures

RELEASES = "releases"
_INDEX = "release.json"


class Index(base.Model):
    name: releasefile.ObjectName
    bundle: base.Digest
    policy: str
    """The policy file, relative to the workspace, or `cluster`."""
    namespace: str | None = None
    held_out: list[base.Digest] = []
    rollback: str | None = None
    config: list[release.Config] = []
    workload: dict[str, Any]
    """Only its free fields count."""
    others: list[dict[str, Any]] = []
    """The objects that came with the workload."""


class Workspace:
    """Claims may be added before the first build. All else needs one."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder = Path(os.path.relpath(folder))
        self._name = name

    @functools.cached_property
    def name(self) -> str:
        """The release's, which a copied or renamed folder keeps."""
        return self._name or (self.index().name if self.built else self.folder.resolve().name)

    @property
    def built(self) -> bool:
        return (self.folder / _INDEX).is_file()

    def index(self) -> Index:
        path = self.folder / _INDEX
        if not self.built:
            raise errors.InputError(f"{self.name} is not built: there is no {path}. Run: modelseal build")
        documents = files.documents(path)
        return validation.validate(Index, documents[0] if documents else None, str(path))

    def records(self) -> list[str]:
        return [*_lines(self.folder / "records.jsonl"), *_lines(self.folder / "cited.jsonl")]

    def claim_files(self) -> dict[Path, str]:
        return {path: files.read_text(path).strip() for path in sorted((self.folder / "claims").glob("*.json"))}

    def closure(self) -> closures.Closure:
        index = self.index()
        texts = sorted(set(self.claim_files().values()))
        fields = {"bundle": index.bundle, "records": sorted(set(self.records())), "claims": texts}
        spec = validation.validate(release.ReleaseSpec, fields | {"config": index.config}, str(self.folder))
        found = closures.Closure(self.name, spec)
        if found.bundle is None:
            raise errors.InputError(
                f"{self.folder / 'records.jsonl'}: no line hashes to the bundle {codec.short(index.bundle)}. "
                "Restore the file, or run: modelseal build"
            )
        return found

    def save(self, index: Index, texts: Iterable[str]) -> None:
        """Replace what was built. Claims stay."""
        _write_lines(self.folder / "records.jsonl", texts)
        # The workload keeps its nulls and its order, which the model's own dump would not.
        data = index.manifest() | {"workload": index.workload, "others": index.others}
        files.write_atomic(self.folder / _INDEX, json.dumps(data, indent=2, ensure_ascii=False) + "\n")

    def add_claim(self, text: str) -> Path:
        """Store a signed claim, once however often it is added. Raises InputError if it is not one."""
        claim = claims.Claim(text.strip())
        path = self.folder / "claims" / f"{claim.body.label if claim.body else 'other'}-{claim.id[7:19]}.json"
        files.write_atomic(path, claim.text + "\n")
        return path

    def cite(self, other: closures.Closure) -> None:
        """Keep another bundle's own record, for the claims here that are about it."""
        path = self.folder / "cited.jsonl"
        bundle = [text for text in other.spec.records if records.digest(text) == other.digest]
        _write_lines(path, [*_lines(path), *bundle])

    def imported(self) -> list[str]:
        return _lines(self.folder.resolve().parent / "imported.jsonl")

    def add_imported(self, texts: Iterable[str]) -> Path:
        """Store records that release files can then refer to by name."""
        path = Path(os.path.relpath(self.folder.resolve().parent / "imported.jsonl"))
        _write_lines(path, [*self.imported(), *texts])
        return path

    def siblings(self) -> list[Workspace]:
        """The other built releases beside this one."""
        found = (Workspace(path.parent) for path in sorted(self.folder.resolve().parent.glob(f"*/{_INDEX}")))
        return [other for other in found if other.folder.resolve() != self.folder.resolve()]

    def neighbour(self, reference: str) -> Workspace:
        """Another release: by the name of one beside this, or as `find` takes it."""
        return next((other for other in self.siblings() if other.name == reference), None) or find(reference)


def beside(release_file: Path, name: str) -> Workspace:
    return Workspace(release_file.parent / RELEASES / name, name)


def find(reference: str | None = None) -> Workspace:
    """From a release's name, its workspace, its release file or that file's folder. By default, ./modelseal.yaml."""
    path = Path(reference or ".")
    for folder in (path, RELEASES / path):
        if os.path.isfile(folder / _INDEX):
            return Workspace(folder)
    path = releasefile.locate(reference)
    return beside(path, releasefile.load(path).name)


def _lines(path: Path) -> list[str]:
    # Not splitlines(): a record may hold U+2028, and a checkout on Windows adds carriage returns.
    lines = files.read_text(path).split("\n") if path.exists() else []
    return [line.strip() for line in lines if line.strip()]


def _write_lines(path: Path, texts: Iterable[str]) -> None:
    files.write_atomic(path, "".join(f"{text}\n" for text in sorted(set(texts))))
