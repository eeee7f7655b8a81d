"""`python -m scripts.mutate` breaks the core one thing at a time, and says which breaks no test notices.

See docs/mutation.md.
"""

import ast
import collections
import contextlib
import gc
import itertools
import json
import os
import pathlib
import resource
import shutil
import signal
import sys
import tempfile
import tomllib
import types
from collections.abc import Iterator, Sequence

import click
import coverage
import pytest

from scripts import mutants

ROOT = pathlib.Path(__file__).parents[1]
CORE = pathlib.Path("src/modelseal/core")
EQUIVALENT = ROOT / "tests/core/equivalent_mutants.toml"
KILLERS = ROOT / "build/mutation-killers.json"
TARGETS = (
    *("gates", "binding", "docket", "permissions", "builds", "rubrics", "reach", "waivers", "verdict", "case"),
    *("standing", "verifier", "keyring", "clock", "lineage", "inputs", "facts", "publication", "world"),
)
_CPU_SECONDS_PER_TEST = 3
_MEMORY_BYTES = 4 << 30
_IMPORT = "import"


class Run:
    """A pytest plugin that takes over once the tests are collected, and forks for each mutant."""

    def __init__(self, wanted: Sequence[mutants.Mutant], killers: dict[str, str], tries: int | None) -> None:
        self.wanted, self.killers, self.tries = wanted, killers, tries
        self.survivors: list[mutants.Mutant] = []
        self._tests: dict[str, pytest.Item] = {}
        self._covering: dict[str, dict[int, list[str]]] = {}
        self._recent: dict[str, list[str]] = collections.defaultdict(list)
        self._varied: list[str] = []
        self._functions: dict[tuple[str, str], types.FunctionType] = {}

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            os._exit(1)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Interrupted("the tests cannot be collected")
        self._tests = {item.nodeid: item for item in session.items}
        self._measure_coverage()
        for function in gc.get_objects():
            if isinstance(function, types.FunctionType):
                self._functions[function.__code__.co_filename, function.__code__.co_qualname] = function
        gc.freeze()
        for mutant in self.wanted:
            if killer := self._killer(mutant):
                self.killers[mutant.name] = killer
                self._recent[mutant.module].insert(0, killer)
            else:
                self.survivors.append(mutant)
                self.killers.pop(mutant.name, None)
                click.echo(f"survived, line {mutant.span.start.line}: {mutant.name}")
        return True

    def _measure_coverage(self) -> None:
        modules = {mutant.module for mutant in self.wanted}
        measured = coverage.Coverage(include=f"{CORE}/*", config_file=False)
        if not (child := os.fork()):
            measured.start()
            # The control: if setting constants anew broke a test, every mutant would seem killed.
            measured.switch_context(_IMPORT)
            for module in modules:
                _set_constants(module, ast.parse(_path(module).read_text()))
            for name in self._each(list(self._tests)):
                measured.switch_context(name)
                pathlib.Path("running").write_text(name)
            measured.stop()
            measured.save()
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            pytest.exit(f"{pathlib.Path('running').read_text()} fails with no mutant", 2)
        measured.load()
        for module in modules:
            self._covering[module] = measured.get_data().contexts_by_lineno(str(_path(module)))
        # Each test function's first case, then each one's second, so that a long table crowds nothing out.
        cases = itertools.groupby(self._tests, lambda name: name.partition("[")[0])
        rounds = itertools.zip_longest(*(list(names) for _, names in cases))
        self._varied = [name for names in rounds for name in names if name]

    def _each(self, names: Sequence[str]) -> Iterator[str]:
        """Runs each test after yielding its name. A failure ends the process."""
        for name, following in zip(names, [*names[1:], ""], strict=True):
            yield name
            item = self._tests[name]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=self._tests.get(following))

    def _candidates(self, mutant: mutants.Mutant) -> list[str]:
        """The tests that reach the mutant, likeliest killers first."""
        covering = self._covering[mutant.module]
        reaching: set[str] = set()
        for span in (mutant.span, mutant.statement):
            lines = range(span.start.line, span.end.line + 1)
            reaching = reaching or {name for line in lines for name in covering.get(line, ())}
        if _IMPORT in reaching or not mutant.function:
            reaching = set(self._tests)
        # A test that takes a rare path near the mutant is probably about that code.
        nearness: collections.defaultdict[str, float] = collections.defaultdict(float)
        for line, names in covering.items():
            weight = 1 / len(names) ** 2 / (1 + abs(line - mutant.span.start.line))
            for name in names:
                nearness[name] += weight
        near = sorted(reaching, key=lambda name: (-nearness[name], name))
        recent = [name for name in dict.fromkeys(self._recent[mutant.module]) if name in reaching]
        varied = [name for name in self._varied if name in reaching]
        mixed = itertools.chain.from_iterable(itertools.zip_longest(recent, near, varied))
        likely = dict.fromkeys([self.killers.get(mutant.name), *mixed])
        return [name for name in likely if name in reaching and name in self._tests][: self.tries]

    def _killer(self, mutant: mutants.Mutant) -> str | None:
        """The first test that fails, hangs or runs out of memory."""
        if not (names := self._candidates(mutant)):
            return None
        path = _path(mutant.module)
        tree = ast.parse(mutant.applied_to(path.read_text()))
        function = self._functions[str(path), mutant.function] if mutant.function else None
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
                _install(mutant, tree, function)
                for _ in self._each(names):
                    os.write(writer, b".")
                    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_TEST)
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)
        with open(reader, "rb") as pipe:
            started = len(pipe.read())
        return names[max(started - 1, 0)] if os.waitpid(child, 0)[1] else None


def _install(mutant: mutants.Mutant, tree: ast.Module, function: types.FunctionType | None) -> None:
    """Swaps a function's code in place, which works beneath any decorator, and sets the constants anew."""
    if function:
        outermost = [node for node in tree.body if getattr(node, "name", "") == mutant.function.partition(".")[0]]
        code = compile(ast.Module(outermost, []), _path(mutant.module), "exec")
        for name in mutant.function.split("."):
            code = next(c for c in code.co_consts if isinstance(c, types.CodeType) and c.co_name == name)
        function.__code__ = code
    _set_constants(mutant.module, tree)


def _set_constants(module: str, tree: ast.Module) -> None:
    assignments = ast.Module([node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)], [])
    exec(compile(assignments, _path(module), "exec"), vars(sys.modules[f"modelseal.core.{module}"]))


def _path(module: str) -> pathlib.Path:
    return pathlib.Path.cwd() / CORE / f"{module.replace('.', '/')}.py"


def _modules(targets: Sequence[str]) -> Iterator[str]:
    for target in targets:
        if _path(target).is_file():
            yield target
        elif (CORE / target).is_dir():
            yield from (f"{target}.{path.stem}" for path in sorted((CORE / target).glob("[a-z]*.py")))
        else:
            raise click.BadParameter(f"{CORE} has no module {target}")


@contextlib.contextmanager
def _copy_of_the_tree() -> Iterator[None]:
    """So that edits made during a run do not reach it."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in ("src", "tests/core"):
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
        found = [m for module in _modules(targets or TARGETS) for m in mutants.of(module, _path(module).read_text())]
        wanted = [mutant for mutant in found if mutant.name not in equivalent]
        run = Run([mutant for mutant in wanted if not (resume and mutant.name in killers)], killers, tries)
        options = ["--import-mode=importlib", "--assert=plain", "--capture=no", "-p", "no:terminal"]
        status = pytest.main(["tests/core", "--ignore=tests/core/test_properties.py", *options], plugins=[run])
    KILLERS.parent.mkdir(exist_ok=True)
    KILLERS.write_text(json.dumps(killers))
    if status:
        raise click.ClickException("the run did not finish; does `pytest tests/core` pass?")
    _summarise(found, wanted, run.survivors)
    sys.exit(1 if run.survivors else 0)


def _summarise(*groups: Sequence[mutants.Mutant]) -> None:
    made, tried, alive = (collections.Counter(mutant.module for mutant in group) for group in groups)
    columns = {"mutants": made, "killed": tried - alive, "equivalent": made - tried, "surviving": alive}
    click.echo(f"\n{'module':<20}" + "".join(f"{title:>12}" for title in columns))
    for module in made:
        click.echo(f"{module:<20}" + "".join(f"{column[module]:>12}" for column in columns.values()))
    click.echo(f"{'all':<20}" + "".join(f"{column.total():>12}" for column in columns.values()))


if __name__ == "__main__":
    main()
