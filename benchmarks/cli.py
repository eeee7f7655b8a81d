"""How long commands take to run, beyond what Python takes to start."""

import os
import pathlib
import random
import statistics
import subprocess
import sys
import tempfile
import time

from harness import images
from modelseal.pins import hashing, listing

ROUNDS = 25
MOST_SECONDS_MORE = {"verify": 0.4, "help": 0.15, "pin_check": 0.1}

_BIN = pathlib.Path(sys.executable).parent
_FRIDAY = images.REPOSITORY / "examples/friday"


def run(seed: int) -> dict:
    with tempfile.TemporaryDirectory(prefix="modelseal-bench-") as scratch:
        model, pins = pathlib.Path(scratch, "source/model"), pathlib.Path(scratch, "pins")
        model.mkdir(parents=True)
        pins.mkdir()
        (model / "weights").write_bytes(random.Random(seed).randbytes(1024))
        (pins / "model.json").write_bytes(listing.dump(hashing.create(model)))
        friday = [_FRIDAY / "policy.yaml", _FRIDAY / "candidate-a.yaml", "--at", "2026-08-30T09:00:00Z"]
        commands = {
            "python": [sys.executable, "-c", "pass"],
            "verify": [_BIN / "modelseal", "verify", *friday],
            "help": [_BIN / "modelseal", "--help"],
            "pin_check": [_BIN / "modelseal-pin-check", "--base", scratch, "--check", "model"],
        }
        # An install has bytecode, which a work tree may lack. The first round writes it, and is not counted.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        _, *rounds = [{name: _seconds(each, env) for name, each in commands.items()} for _ in range(ROUNDS + 1)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
    more = {name: round(medians[name] - medians["python"], 3) for name in MOST_SECONDS_MORE}
    ratio = min(MOST_SECONDS_MORE[name] / more[name] for name in more)
    return {"python_s": round(medians["python"], 3), "seconds_more": more, "ratio": round(ratio, 2), "ok": ratio >= 1}


def _seconds(command: list, env: dict) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=env, check=True, capture_output=True)
    return time.perf_counter() - start
