"""How deep a record or claim may be does not depend on the stack of whoever reads it."""

import msgspec
import pytest

from modelseal import errors, limits
from modelseal.core import codec

DEPTH = limits.STORED_DEPTH


def is_too_deep(text):
    try:
        codec.decode(text.encode(), msgspec.json.Decoder())
    except errors.InputError as error:
        return "nested too deeply" in str(error)
    return False


@pytest.mark.parametrize("over", [0, 1])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}"), ('["]}",', "]"), (r'["\"]\\",', "]")])
def test_nesting_may_reach_the_limit(opening, closing, over):
    assert is_too_deep(opening * (DEPTH + over) + "0" + closing * (DEPTH + over)) == over


@pytest.mark.parametrize("entry", ["[]", "{}", '"[{"', r'"\"["', r'"\\","["'])
def test_neither_width_nor_text_counts_as_depth(entry):
    assert not is_too_deep(f"[{','.join([entry] * 2 * DEPTH)}]")


def test_a_long_string_has_no_depth():
    assert not is_too_deep(f'"{"[" * 2 * DEPTH}"')


def test_an_unfinished_document_is_measured_too():
    assert is_too_deep("[" * (DEPTH + 1))
