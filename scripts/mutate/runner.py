"""A pytest plugin that takes over once the tests are collected, and forks for each mutant."""

import ast
import collections
import gc
import itertools
import os
import pathlib
import pickle
import resource
import signal
from collections.abc import Iterable, Iterator, Sequence

import click
import pytest

from scripts.mutate import mutants, patching

_CPU_SECONDS_PER_TEST = 5
_MEMORY_BYTES = 4 << 30
_IMPORT = "import"


class Run:
    def __init__(self, wanted: Sequence[mutants.Mutant], killers: dict[str, str], tries: int | None) -> None:
        self.wanted, self.killers, self.tries = wanted, killers, tries
        self.survivors: list[mutants.Mutant] = []
        self._tests: dict[str, pytest.Item] = {}
        self._causing: dict[str, dict[patching.Event, list[str]]] = {}
        """By module, the tests that cause each event."""
        self._recent: dict[str, list[str]] = collections.defaultdict(list)

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            os._exit(1)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Interrupted("the tests cannot be collected")
        # Each test function's first case, then each one's second, so that a long table crowds nothing out.
        tables = itertools.groupby(session.items, lambda item: item.nodeid.partition("[")[0])
        items = {item.nodeid: item for item in session.items}
        self._tests = {name: items[name] for name in _in_turn(*([i.nodeid for i in cases] for _, cases in tables))}
        patching.functions()
        self._watch()
        gc.freeze()
        for mutant in self.wanted:
            if killer := self._killer(mutant):
                self.killers[mutant.name] = killer
                self._recent[mutant.module + mutant.function].insert(0, killer)
            else:
                self.survivors.append(mutant)
                self.killers.pop(mutant.name, None)
                click.echo(f"survived, line {mutant.span.start.line}: {mutant.name}")
        return True

    def _watch(self) -> None:
        """Also the control: if patching alone broke a test, every mutant would seem killed."""
        running, result = pathlib.Path("running"), pathlib.Path("events.pickle")
        if not (child := os.fork()):
            watchers = {module: patching.Watcher(module) for module in {mutant.module for mutant in self.wanted}}
            self._note(watchers, _IMPORT)
            for name in self._tests:
                running.write_text(name)
                self._run(name)
                self._note(watchers, name)
            result.write_bytes(pickle.dumps(self._causing))
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            raise click.ClickException(f"{running.read_text()} fails with no mutant")
        self._causing = pickle.loads(result.read_bytes())

    def _note(self, watchers: dict[str, patching.Watcher], test: str) -> None:
        for module, watcher in watchers.items():
            patching.forget(module)
            causing = self._causing.setdefault(module, {})
            while watcher.events:
                causing.setdefault(watcher.events.pop(), []).append(test)

    def _run(self, name: str) -> None:
        """A failure ends the process."""
        item = self._tests[name]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)

    def _candidates(self, mutant: mutants.Mutant) -> list[str]:
        """The tests that reach the mutant's statement, likeliest killers first. Signing answers to its own alone."""
        causing, start, line = self._causing[mutant.module], mutant.statement.start, mutant.span.start.line
        reaching = set(causing.get((start.line, start.column, "ran"), ()))
        if _IMPORT in reaching or not mutant.function:
            reaching = set(self._tests)
        folder = "tests/signing/" if mutant.module.startswith("signing.") else "tests/"
        reaching = {name for name in reaching if name.startswith(folder)}
        # A test that takes a rare turn near the mutant is probably about that code.
        nearness: collections.defaultdict[str, float] = collections.defaultdict(float)
        for event, names in causing.items():
            weight = 1 / len(names) / (1 + abs(event[0] - line)) ** 2
            for name in names if abs(event[0] - line) < 30 else ():
                nearness[name] += weight
        turns = sorted((names for event, names in causing.items() if line <= event[0] <= mutant.span.end.line), key=len)
        near = sorted(reaching, key=lambda name: (-nearness[name], name))
        likely = _in_turn(self._recent[mutant.module + mutant.function], *turns[:3], near)
        ordered = dict.fromkeys([self.killers.get(mutant.name, ""), *likely])
        return [name for name in ordered if name in reaching][: self.tries]

    def _killer(self, mutant: mutants.Mutant) -> str | None:
        """The first test that fails, hangs or runs out of memory."""
        if not (names := self._candidates(mutant)):
            return None
        tree = ast.parse(mutant.applied_to(patching.path(mutant.module).read_text()))
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
                patching.install(mutant.module, tree)
                for name in names:
                    os.write(writer, b".")
                    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_TEST)
                    self._run(name)
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)
        with open(reader, "rb") as pipe:
            started = len(pipe.read())
        return names[max(started - 1, 0)] if os.waitpid(child, 0)[1] else None


def _in_turn(*lists: Iterable[str]) -> Iterator[str]:
    return (name for names in itertools.zip_longest(*lists) for name in names if name)
