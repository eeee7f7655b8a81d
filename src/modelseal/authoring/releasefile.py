"""`modelseal.yaml`: the one file that a person edits. docs/authoring.md is its reference."""

import contextlib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field

from modelseal import errors, files
from modelseal.api import base, validation
from modelseal.core import records

DEFAULT_NAME = "modelseal.yaml"


def _object_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*", name):
        raise ValueError("Kubernetes takes only lower-case letters, digits, hyphens and dots, as in triage-r7")
    return name


ObjectName = Annotated[str, Field(max_length=253), pydantic.AfterValidator(_object_name)]
Names = Annotated[list[base.Name], pydantic.BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
"""One name, or a list of them."""


class _Section(base.Model):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        """A bare string is the `path`, and a key with nothing after it is as good as absent."""
        if isinstance(value, str) and "path" in cls.model_fields:
            return {"path": value}
        if isinstance(value, dict):
            known = {field.alias for field in cls.model_fields.values()}
            return {key: item for key, item in value.items() if item is not None or key not in known}
        return {} if value is None else value


class Volume(_Section):
    path: Annotated[str, Field(min_length=1)]
    """The folder, file or hf:// reference that holds what the pod sees at the mount."""
    direct: bool = False
    download_image: str | None = None


class Described(_Section):
    """What any record may say."""

    location: str = ""
    licence: str = ""
    provenance: Literal["known", "unknown"] | None = None
    commit: str = ""
    contributors: Names = []
    parameters: dict[str, Any] | None = None
    trained_on: Names = []
    evaluated_on: Names = []
    pooled: Names = []


class Artifact(Described):
    kind: records.Kind | None = None
    derived_from: Names = []
    imported: base.Name | None = None
    """An imported record to start from."""


class Source(Artifact):
    path: Annotated[str, Field(min_length=1)] | None = None
    digest: base.Digest | None = None

    @pydantic.model_validator(mode="after")
    def _one_content(self) -> Self:
        if self.path and self.digest:
            raise ValueError("give path or digest, not both")
        return self


class Component(Artifact):
    name: base.Name | None = None
    image: base.Name | None = None
    """The container or image volume whose image holds it."""


class Transformation(Described):
    inputs: dict[str, Names] = {}
    """By role. A plain list gives them none."""
    code: Names = []
    recipe: Names = []
    environment: Names = []
    outputs: Annotated[Names, Field(min_length=1)]

    @pydantic.field_validator("inputs", mode="before")
    @classmethod
    def _by_role(cls, value: Any) -> Any:
        return {"": value} if isinstance(value, str | list) else value


class ReleaseFile(_Section):
    name: ObjectName
    model: base.Name
    workload: Annotated[Names, Field(min_length=1)]
    policy: base.Name = "policy.yaml"
    namespace: ObjectName | None = None
    volumes: dict[str, Volume] = {}
    unpinned: Names = []
    roles: dict[str, base.Name] = {}
    components: dict[base.Name, Component] = {}
    datasets: dict[base.Name, Source] = {}
    code: dict[base.Name, Source] = {}
    recipes: dict[base.Name, Source] = {}
    records: dict[base.Name, Source] = {}
    transformations: dict[base.Name, Transformation] = {}
    held_out: Names = []
    rollback: ObjectName | None = None

    @pydantic.model_validator(mode="after")
    def _not_its_own_rollback(self) -> Self:
        if self.rollback == self.name:
            raise ValueError("rollback: names this very release; name the one before it, or give this a new name")
        return self


def load(path: Path) -> ReleaseFile:
    documents = files.documents(path)
    if len(documents) != 1:
        raise errors.InputError(f"{path}: holds {len(documents)} YAML documents, and a release file is one")
    if isinstance(documents[0], dict) and "apiVersion" in documents[0]:
        raise errors.InputError(f"{path}: is a manifest, not a release file. Run: modelseal init --from {path}")
    return validation.validate(ReleaseFile, documents[0], str(path))


def locate(reference: str | None) -> Path:
    """From its path, its folder, or the name of the release that a YAML file in this folder describes."""
    path = Path(reference or ".")
    for candidate in (path, path / DEFAULT_NAME):
        if os.path.isfile(candidate):
            return candidate
    if not reference:
        raise errors.InputError(f"there is no {DEFAULT_NAME} here. Name a release, or start one: modelseal init")
    for candidate in sorted(Path().glob("*.y*ml")):
        with contextlib.suppress(errors.InputError):
            if load(candidate).name == reference:
                return candidate
    raise errors.InputError(f"{reference}: is no release file, and no release of that name is in this folder")
