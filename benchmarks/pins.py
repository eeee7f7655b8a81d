"""`modelseal pins verify` against `model_signing verify` and bare threaded hashlib, as whole processes."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from modelseal import limits
from modelseal.pins import listing

WORKLOADS = {"shards": (8, 256 * limits.MIB), "small": (10_000, 4 * limits.KIB)}
ROUNDS = 3
MOST_OVER_HASHLIB = 1.15

_BIN = Path(sys.executable).parent
_THREADED_HASHLIB = """
import hashlib, pathlib, sys
from concurrent import futures

def digest(path):
    with path.open("rb") as stream:
        return f"{hashlib.file_digest(stream, 'sha256').hexdigest()} {path.name}"

with futures.ThreadPoolExecutor() as pool:
    print(*pool.map(digest, pathlib.Path(sys.argv[1]).iterdir()), sep="\\n")
"""


def run(seed: int) -> dict:
    seconds = {name: _measure(random.Random(seed), *shape) for name, shape in WORKLOADS.items()}
    ratio = min(times["model_signing"] / times["modelseal"] for times in seconds.values())
    over_hashlib = seconds["shards"]["modelseal"] / seconds["shards"]["hashlib"]
    return {
        "seconds": seconds,
        "shards_over_hashlib": round(over_hashlib, 3),
        "ratio": round(ratio, 2),
        "ok": ratio > 1 and over_hashlib <= MOST_OVER_HASHLIB,
    }


def _measure(chance: random.Random, count: int, size: int) -> dict[str, float]:
    """Each tool's best time, taking turns on files that are in the page cache."""
    with tempfile.TemporaryDirectory(prefix="modelseal-bench-") as scratch:
        work = Path(scratch)
        model = work / "model"
        _generate(model, chance, count, size)
        commands = _sign_and_pin(work, model)
        times = {tool: [] for tool in commands}
        for _ in range(ROUNDS):
            for tool, command in commands.items():
                start = time.perf_counter()
                _call(*command)
                times[tool].append(time.perf_counter() - start)
        _check_answers(commands, work / "pins.json", chance.choice(sorted(model.iterdir())))
    return {tool: round(min(taken), 3) for tool, taken in times.items()}


def _generate(model: Path, chance: random.Random, count: int, size: int) -> None:
    model.mkdir()
    for number in range(count):
        block = chance.randbytes(min(size, limits.MIB))
        (model / f"part-{number:05}.bin").write_bytes(block * (size // len(block)))
    # Writing back to disk would otherwise compete with the first tool.
    os.sync()


def _sign_and_pin(work: Path, model: Path) -> dict[str, list]:
    private, public, signature, pins = (work / name for name in ("key", "key.pub", "model.sig", "pins.json"))
    key = ec.generate_private_key(ec.SECP256R1())
    pem = serialization.Encoding.PEM
    private.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    public.write_bytes(key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo))
    peer, ours = _BIN / "model_signing", _BIN / "modelseal"
    _call(peer, "sign", "key", model, "--private_key", private, "--signature", signature)
    _call(ours, "pins", "create", model, "--out", pins)
    return {
        "modelseal": [ours, "pins", "verify", model, "--pins", pins],
        "model_signing": [peer, "verify", "key", model, "--public_key", public, "--signature", signature],
        "hashlib": [sys.executable, "-c", _THREADED_HASHLIB, model],
    }


def _check_answers(commands: dict[str, list], pins: Path, victim: Path) -> None:
    pinned = {f"{pin.digest.removeprefix('sha256:')} {path}" for path, pin in listing.load(pins).items()}
    if pinned != set(_call(*commands["hashlib"]).splitlines()):
        raise RuntimeError("the pins differ from hashlib's digests")
    with victim.open("r+b") as stream:
        first = stream.read(1)[0]
        stream.seek(0)
        stream.write(bytes([first ^ 1]))
    for tool in ("modelseal", "model_signing"):
        result = subprocess.run(commands[tool], capture_output=True, text=True)
        if result.returncode != 1 or victim.name not in result.stdout + result.stderr:
            raise RuntimeError(f"{tool} did not name the changed file {victim.name}")


def _call(*command: object) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
