import pytest

from tests.authoring import support


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working directory, and none of the developer's own credentials or clusters."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-cluster"))
    monkeypatch.delenv("MODELSEAL_KEY_PASSWORD", raising=False)
    monkeypatch.delenv("DOCKER_CONFIG", raising=False)
    return tmp_path


@pytest.fixture
def sandbox():
    return support.Project()


@pytest.fixture
def standard():
    return support.Project("standard")


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    with support.stand_in(monkeypatch, tmp_path) as address:
        yield address
