"""`python -m scripts.mutate` breaks the core one thing at a time, and says which breaks no test notices."""

import collections
import contextlib
import json
import os
import pathlib
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence

import click
import pytest

from scripts.mutate import mutants, patching, runner

ROOT = pathlib.Path(__file__).parents[2]
EQUIVALENT = ROOT / "tests/core/equivalent_mutants.toml"
KILLERS = ROOT / "build/mutation-killers.json"
TARGETS = (
    *("gates", "binding", "docket", "permissions", "builds", "rubrics", "reach", "waivers", "verdict", "case"),
    *("standing", "verifier", "keyring", "clock", "lineage", "inputs", "facts", "publication", "world"),
    *("signing", "claims", "codec", "judgements"),
)
# Those that need no fixture and no other program.
TESTS = ("tests/core", *(f"tests/signing/test_{name}.py" for name in ("envelopes", "keys", "keyless")))


def _modules(targets: Sequence[str]) -> Iterator[str]:
    for target in targets:
        if patching.path(target).is_file():
            yield target
        elif (patching.CORE / target).is_dir():
            yield from (f"{target}.{path.stem}" for path in sorted((patching.CORE / target).glob("[a-z]*.py")))
        else:
            raise click.BadParameter(f"{patching.CORE} has no module {target}")


@contextlib.contextmanager
def _copy_of_the_tree() -> Iterator[None]:
    """So that edits made during a run do not reach it."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in ("src", "tests/core", "tests/signing"):
            shutil.copytree(ROOT / part, part)
        shutil.copy(ROOT / "tests/builder.py", "tests")
        sys.path[:] = [folder, f"{folder}/src", *(entry for entry in sys.path if entry != str(ROOT))]
        yield


@click.command()
@click.argument("targets", nargs=-1)
@click.option("--tries", type=click.IntRange(1), help="Give up on a mutant after this many tests, for a quick look.")
@click.option("--resume", is_flag=True, help="Count the mutants that an earlier run killed as killed.")
def main(targets: Sequence[str], tries: int | None, resume: bool) -> None:
    """Mutate TARGETS, such as `gates` or `binding.match`, or else all that a verdict depends on."""
    equivalent = {name for group in tomllib.loads(EQUIVALENT.read_text()).get("group", ()) for name in group["mutants"]}
    killers = json.loads(KILLERS.read_text()) if KILLERS.exists() else {}
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with _copy_of_the_tree():
        found = [
            m for module in _modules(targets or TARGETS) for m in mutants.of(module, patching.path(module).read_text())
        ]
        wanted = [mutant for mutant in found if mutant.name not in equivalent]
        run = runner.Run([mutant for mutant in wanted if not (resume and mutant.name in killers)], killers, tries)
        options = ["--import-mode=importlib", "--assert=plain", "--capture=no", "-p", "no:terminal"]
        status = pytest.main([*TESTS, "--ignore=tests/core/test_properties.py", *options], plugins=[run])
    KILLERS.parent.mkdir(exist_ok=True)
    KILLERS.write_text(json.dumps(killers))
    if status:
        raise click.ClickException("the run did not finish; does `pytest tests/core tests/signing` pass?")
    _summarise(found, wanted, run.survivors)
    made, modules = {mutant.name for mutant in found}, {mutant.module for mutant in found}
    stale = sorted(name for name in equivalent - made if name.partition(":")[0] in modules)
    for name in stale:
        click.echo(f"listed as equivalent, but the code has changed: {name}")
    sys.exit(1 if run.survivors or stale else 0)


def _summarise(*groups: Sequence[mutants.Mutant]) -> None:
    made, tried, alive = (collections.Counter(mutant.module for mutant in group) for group in groups)
    columns = {"mutants": made, "killed": tried - alive, "equivalent": made - tried, "surviving": alive}
    click.echo(f"\n{'module':<20}" + "".join(f"{title:>12}" for title in columns))
    for module in made:
        click.echo(f"{module:<20}" + "".join(f"{column[module]:>12}" for column in columns.values()))
    click.echo(f"{'all':<20}" + "".join(f"{column.total():>12}" for column in columns.values()))


main()
