import os
import pty
import shutil
import subprocess
import sys

import pytest
from click import testing

from modelseal import errors
from modelseal.cli import pins as cli
from modelseal.pins import check, hashing, listing


def invoke(*arguments):
    return testing.CliRunner().invoke(cli.command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def base(model, pins, tmp_path):
    base = tmp_path / "base"
    (base / "pins").mkdir(parents=True)
    for root in ("weights", "adapter"):
        shutil.copytree(model, base / "source" / root)
        (base / "pins" / f"{root}.json").write_bytes(listing.dump(pins))
    return base


def test_a_folder_verifies_against_its_own_list_until_it_changes(model, pins, tmp_path):
    out = tmp_path / "pins.json"
    created = invoke("create", model, "--out", out)
    assert (created.exit_code, created.stderr, out.read_bytes()) == (0, "", listing.dump(pins))
    assert invoke("verify", model, "--pins", out).exit_code == 0
    (model / "extra").touch()
    refused = invoke("verify", model, "--pins", out)
    assert refused.exit_code == 1
    assert "unlisted: extra" in refused.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("create nowhere --out pins.json", "nowhere: No such file"),
        ("create bare --out pins.json", "holds no files"),
        ("create model --out model/config.json", "outside the model"),
        ("create model --out nowhere/pins.json", "does not exist"),
        ("create hf://a/b/c --out pins.json", "not a hub reference"),
        ("verify model --pins model", "cannot read the pin list"),
        ("verify model --pins model/config.json", "not a valid pin list"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(model, pins, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    os.mkdir("bare")
    with pytest.raises(errors.InputError, match=cause):
        invoke(*arguments.split())
    assert hashing.create(model) == pins
    assert not os.path.exists("pins.json")


def test_a_terminal_gets_a_progress_bar(model, tmp_path):
    ours, theirs = pty.openpty()
    code = "from modelseal.cli import pins; pins.command()"
    command = [sys.executable, "-c", code, "create", model, "--out", tmp_path / "pins.json"]
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}, check=True)
        os.set_blocking(ours, False)
        assert b"Hashing" in screen.read(4096)


def test_the_init_container_copies_some_roots_and_checks_others_in_place(base, pins):
    assert check.main(["--base", str(base), "--copy", "weights", "--check", "adapter"]) == 0
    assert os.listdir(base / "target") == ["weights"]
    assert hashing.create(base / "target/weights") == pins


def test_the_init_container_names_the_failures_of_every_root_as_plain_text(base, capsys):
    (base / "pins/weights.json").unlink()
    (base / "source/adapter/a\n\x1b[2Jb\u202e").touch()
    assert check.main(["--base", str(base), "--copy", "weights", "--check", "adapter"]) == 1
    lines = capsys.readouterr().err.splitlines()
    assert "weights.json: cannot read" in lines[0]
    assert lines[1].startswith(r"adapter: unlisted: a\n\x1b[2Jb\u202e: ")


@pytest.mark.parametrize("arguments", [[], ["--copy", ".."], ["--check", "a/b"], ["--check", ""]])
def test_the_init_container_never_passes_without_a_proper_root(arguments, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        check.main(["--base", str(tmp_path), *arguments])


def test_the_init_container_imports_only_the_standard_library():
    code = "import sys; old = set(sys.modules); import modelseal.pins.check; print(*sys.modules.keys() - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    beyond_pins = {name for name in others if not name.startswith(("modelseal.pins", "_missing_stdlib_info"))}
    assert beyond_pins == {"modelseal", "modelseal.errors", "modelseal.limits"}
