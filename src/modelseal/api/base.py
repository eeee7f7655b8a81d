"""What every kind shares."""

from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import pydantic
from pydantic import Field, alias_generators

GROUP = "modelseal.dev"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"

CONTRACT_LABEL = f"{GROUP}/contract"
BUNDLE_ANNOTATION = f"{GROUP}/bundle"
INPUTS_ANNOTATION = f"{GROUP}/inputs"

Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
Image = Annotated[str, Field(pattern=r"^[^@ ]+@sha256:[0-9a-f]{64}$")]
Name = Annotated[str, Field(min_length=1, max_length=253)]
Time = pydantic.AwareDatetime


class Model(pydantic.BaseModel):
    """Fields are camelCase in manifests, and their docstrings are the CRD's descriptions."""

    model_config = pydantic.ConfigDict(
        alias_generator=alias_generators.to_camel,
        allow_inf_nan=False,
        defer_build=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
    )

    def manifest(self) -> dict[str, Any]:
        """The JSON form. Defaults are spelled out, so that a stored copy keeps its meaning."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


class Condition(Model):
    type: str
    """What the condition is about."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str
    """A reason code."""
    message: str = ""
    """The cause and the fix, for people."""
    last_transition_time: datetime
    """When the status last changed."""
    observed_generation: int | None = None
    """The generation that was judged."""


class Status(Model):
    observed_generation: int = -1
    """The generation that this status describes; -1 until the operator has seen the object."""
    conditions: list[Condition] = []
    """Ready, Reconciling and Stalled as kstatus defines them, and the kind's own."""


class Column(NamedTuple):
    name: str
    path: str
    type: str = "string"
    wide: bool = False


def condition_column(name: str, condition: str, field: str = "status", *, wide: bool = False) -> Column:
    return Column(name, f'.status.conditions[?(@.type=="{condition}")].{field}', wide=wide)


class Kind(Model):
    """A custom resource. The class's name is the kind, and its docstring the CRD's description."""

    plural: ClassVar[str]
    namespaced: ClassVar[bool]
    short_names: ClassVar[tuple[str, ...]] = ()
    columns: ClassVar[tuple[Column, ...]] = ()
    scale: ClassVar[dict[str, str] | None] = None
