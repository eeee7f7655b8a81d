"""`modelseal-pin-check`: the init container that keeps a pod from starting on unapproved files."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from modelseal import errors
from modelseal.pins import hashing, listing


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if not options.copy and not options.check:
        parser.error("name at least one root with --copy or --check")
    passed = [_check(options.base, root, copy=True) for root in options.copy]
    passed += [_check(options.base, root, copy=False) for root in options.check]
    return 0 if all(passed) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="modelseal-pin-check",
        description="Compare each BASE/source/ROOT with the list BASE/pins/ROOT.json.",
        allow_abbrev=False,
    )
    for flag, text in ("--copy", "check while copying to BASE/target/ROOT"), ("--check", "check in place"):
        parser.add_argument(flag, action="append", default=[], type=_root, metavar="ROOT", help=text)
    parser.add_argument("--base", type=Path, default=Path("/modelseal"), help="default: %(default)s")
    return parser


def _root(name: str) -> str:
    if "/" in name or not name.isprintable() or not listing.is_logical_path(name):
        raise argparse.ArgumentTypeError(f"{name!r} is not the name of one folder")
    return name


def _check(base: Path, root: str, *, copy: bool) -> bool:
    try:
        pins = listing.load(base / "pins" / f"{root}.json")
        problems = hashing.verify(base / "source" / root, pins, base / "target" / root if copy else None)
    except errors.InputError as error:
        print(f"{root}: {error}", file=sys.stderr)
        return False
    if not problems:
        print(f"{root}: all {len(pins):,} pinned files match", flush=True)
        return True
    for problem in problems:
        print(f"{root}: {problem}", file=sys.stderr)
    # Last, because the kubelet keeps only the end of the log as the termination message.
    print(
        f"{root}: pin check failed for {len(problems):,} of its paths. "
        "Restore the approved files, or build and approve a new bundle.",
        file=sys.stderr,
    )
    return False
