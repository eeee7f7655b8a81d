"""Checking data against a type, with errors that a person can act on."""

import difflib
import typing
from typing import Any

import pydantic

from modelseal import errors, limits


def validate[Model: pydantic.BaseModel](model: type[Model], data: Any, origin: str, at: str = "") -> Model:
    """Check data against a model. The error names each field and its fix, and quotes no value."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        shown = error.errors(include_url=False)[: limits.FINDINGS_PER_CODE]
        lines = [f"{origin}: {_explain(model, problem, at)}" for problem in shown]
        if error.error_count() > len(shown):
            lines.append(f"and {error.error_count() - len(shown)} more")
        raise errors.InputError("\n".join(lines)) from None


def _explain(model: type[pydantic.BaseModel], problem: Any, at: str) -> str:
    location, kind = problem["loc"], problem["type"]
    field = at + "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if kind == "extra_forbidden":
        known = list(_fields_at(model, location[:-1]))
        nearest = difflib.get_close_matches(str(location[-1]), known, n=1)
        fix = f"did you mean {nearest[0]!r}?" if nearest else f"the fields here are {', '.join(known)}"
        message = f"unknown field; {fix}"
    elif kind == "missing":
        message = "is required; add it"
    elif kind in ("model_type", "dict_type"):
        message = "should be a mapping of names to values"
    elif kind == "string_type" and isinstance(problem["input"], int | float):
        message = "should be text, but reads as a number or as true or false; put it in quotes"
    return f"{field.removeprefix('.')}: {message}" if field else str(message)


def _fields_at(annotation: Any, location: tuple[str | int, ...]) -> dict[str, Any]:
    """The fields, by the names that users write, of the model at a place in the data."""
    if not hasattr(annotation, "model_fields"):
        # A list or a dict takes up one step of the location; an optional or annotated type takes none.
        rest = location[1:] if typing.get_origin(annotation) in (list, tuple, dict) else location
        return {k: v for inner in typing.get_args(annotation) for k, v in _fields_at(inner, rest).items()}
    fields = {field.alias or key: field.annotation for key, field in annotation.model_fields.items()}
    return _fields_at(fields.get(location[0], annotation), location[1:]) if location else fields
