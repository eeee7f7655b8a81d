import itertools

import pytest
from click import testing

from modelseal import files
from modelseal.cli import main


@pytest.fixture
def modelseal():
    """Runs the command. An exception that would reach the user as a traceback fails the test."""

    def run(*args, stdin=None):
        return testing.CliRunner().invoke(main.cli, [str(arg) for arg in args], input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def save(tmp_path):
    """Writes manifests to a new file."""
    counter = itertools.count()

    def write(*manifests):
        path = tmp_path / f"manifests-{next(counter)}.yaml"
        path.write_text(files.dump_yaml(manifests))
        return path

    return write
