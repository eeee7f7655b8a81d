"""docs/formats.md keeps step with the types."""

import pathlib

import msgspec
import pytest

from modelseal.core import claims, records

PAGE = (pathlib.Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")


def fields(struct):
    return {field.encode_name for field in msgspec.structs.fields(struct)}


def test_every_record_field_kind_and_edge_is_specified():
    assert [
        name for name in fields(records.Record) | records.KINDS | records.EDGE_TYPES if f"`{name}`" not in PAGE
    ] == []


@pytest.mark.parametrize("body", claims.BODIES, ids=lambda body: body.label)
def test_a_claim_type_is_specified_with_its_role_and_fields(body):
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{body.label}` | `{body.role}`"))
    assert set(row.split("`")[5::2]) == fields(body) - {"issuedAt"}
