"""Fuzz one parser with atheris: `python -m tests.fuzz NAME --seconds N`. It needs the `fuzz` dependency group.

A run goes on after a fault, keeps the first input of each kind, and exits 1 if there was any.
"""

import importlib
import os
import pathlib
import random
import sys
import tempfile
import time
import traceback

import atheris
import click

from tests.fuzz import mutation, targets

_INPUT_BYTES = 64 * 1024
_HANG_SECONDS = 30
_MEMORY_MB = 2048


class Run:
    def __init__(self, target, folder, seconds):
        self.target, self.folder, self.seconds = target, folder, seconds
        self.started = time.monotonic()
        self.executions = self.accepted = 0
        self.faults = set()

    def execute(self, data):
        self.executions += 1
        try:
            self.accepted += targets.execute(self.target, data)
        except Exception as error:
            self._keep(data, error)
        if time.monotonic() - self.started > self.seconds:
            self._finish()

    def _keep(self, data, error):
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((frame for frame in reversed(frames) if "site-packages" not in frame.filename), frames[-1])
        kind = f"{type(error).__name__}-{pathlib.Path(frame.filename).stem}-{frame.lineno}"
        if kind not in self.faults:
            self.faults.add(kind)
            (self.folder / f"fault-{kind}").write_bytes(data)
            print(
                f"FAULT {self.folder}/fault-{kind}", *traceback.format_exception(error, limit=-8), sep="\n", flush=True
            )

    def _finish(self):
        print(
            f"{self.executions:,} executions in {self.seconds} s ({time.process_time():.0f} s of CPU), "
            f"{self.accepted:,} past the parser, {len(self.faults)} kinds of fault",
            flush=True,
        )
        # libFuzzer never returns, and would report an ordinary exit as a crash.
        os._exit(bool(self.faults))


def mutate(data, max_size, seed):
    """libFuzzer's own changes rarely leave JSON intact, so most changes are made to the parsed document."""
    chance = random.Random(seed)
    if chance.random() < 0.15:
        return atheris.Mutate(data, max_size)
    return mutation.mutate(data, chance)[:max_size]


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(targets.NAMES))
@click.option("--seconds", default=600, show_default=True)
@click.option("--out", type=click.Path(path_type=pathlib.Path), help="For the corpus and faults.  [default: temporary]")
@click.option("--replay", type=click.File("rb"), help="Run this one input.")
def main(name, seconds, out, replay):
    if replay:
        targets.execute(targets.load(name), replay.read())
        return
    with atheris.instrument_imports(include=["modelseal", "modelseal_webhook"]):
        target = importlib.import_module(f"{targets.__name__}.{name}")
    folder = out or pathlib.Path(tempfile.mkdtemp(prefix=f"modelseal-fuzz-{name}-"))
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(targets.seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    bounds = [f"-max_len={_INPUT_BYTES}", f"-timeout={_HANG_SECONDS}", f"-rss_limit_mb={_MEMORY_MB}"]
    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", "-len_control=0", "-mutate_depth=2", *bounds]
    atheris.Setup(arguments, Run(target, folder, seconds).execute, custom_mutator=mutate)
    atheris.Fuzz()


main()
