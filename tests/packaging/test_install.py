"""Installed from a wheel or from git, outside the checkout, the commands author and verify a release."""

import os
import shutil
import zipfile

import pytest

from harness import images, processes, tools
from tests import builder

PACKAGES = ("src", "operator", "webhooks")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as git would commit it."""
    tools.require("uv")
    folder = tmp_path_factory.mktemp("repository")
    for name in PACKAGES:
        shutil.copytree(images.REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(images.REPOSITORY / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message=test"]):
        processes.run(["git", *command], cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source archive, so both are complete."""
    folder = tmp_path_factory.mktemp("dist")
    processes.run(["uv", "build", f"--out-dir={folder}"], cwd=repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_packages(repository, wheel):
    tops = [repository / name for name in PACKAGES]
    wanted = {path.relative_to(top).as_posix() for top in tops for path in top.rglob("*") if path.is_file()}
    assert wanted == {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}


@pytest.mark.parametrize(("source", "command"), [("wheel", "modelseal"), ("git", "kubectl modelseal")])
def test_a_clean_install_authors_and_verifies_a_release(repository, wheel, tmp_path, source, command):
    tools.require("kubectl")
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    processes.run(["uv", "venv", "venv"], cwd=tmp_path)
    processes.run(["uv", "pip", "install", "--python=venv", requirement], cwd=tmp_path)
    programs = tmp_path / "venv/bin"
    (programs / "kubectl").symlink_to(shutil.which("kubectl"))
    env = {"PATH": os.pathsep.join([str(programs), os.defpath]), "HOME": str(tmp_path)}

    def run(arguments, status=0):
        result = processes.run([*command.split(), *arguments.split()], check=False, cwd=tmp_path, env=env)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    (tmp_path / "triage").mkdir()
    (tmp_path / "triage/model.safetensors").write_text("weights")
    run(f"init triage --image registry.example/server@{builder.sha('server')} --preset sandbox")
    policy = tmp_path / "policy.yaml"
    policy.write_text(policy.read_text().replace("quorum: 0", "quorum: 1"))
    run("keygen ana --role release-approver")
    run("build")
    run(f"render --out unsigned.yaml --checker-image {builder.CHECKER}")
    run("verify policy.yaml unsigned.yaml", status=1)
    run("approve --stop-plan --key ana.key")
    run("render --out release.yaml")
    assert "Deployment triage/triage admitted" in run("verify policy.yaml release.yaml")
    run("report policy.yaml release.yaml --out report.html")
    assert "dagre" in (tmp_path / "report.html").read_text()
