"""Which workloads a rollback can rewrite."""

import pytest

from modelseal.core import restore

OWNER = {"controller": True, "kind": "Predictor", "name": "p"}


@pytest.mark.parametrize(
    ("owners", "found"),
    [(["junk", OWNER], OWNER), ([OWNER | {"controller": False}], None), ([{"controller": True}], None), (None, None)],
)
def test_only_a_whole_reference_names_a_controller(owners, found):
    assert restore.controller({"metadata": {"ownerReferences": owners}}) == found
