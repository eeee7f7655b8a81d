import random

import pytest

from modelseal.pins import hashing


@pytest.fixture
def model(tmp_path):
    """A folder with files on both sides of the size at which hashing moves to threads."""
    root = tmp_path / "model"
    (root / "onnx").mkdir(parents=True)
    (root / "config.json").write_text('{"layers": 6}')
    (root / "empty").touch()
    (root / "onnx" / "model.onnx").write_bytes(random.Random(0).randbytes(700_001))
    return root


@pytest.fixture
def pins(model):
    return hashing.create(model)
