"""What is fuzzed. An input's first byte picks one of a target's `CASES`, and the rest replaces that case's document.

A target's `run(case, data)` may raise InputError and nothing else. It returns whether the input got past the parser.
"""

import importlib

from modelseal import errors

NAMES = ("claims", "importers", "manifests", "pins", "records", "reviews")


def load(name):
    return importlib.import_module(f"{__name__}.{name}")


def seeds(target):
    return [bytes([number]) + document for number, document in enumerate(target.CASES.values())]


def execute(target, data):
    cases = list(target.CASES)
    try:
        return bool(data) and target.run(cases[data[0] % len(cases)], data[1:])
    except errors.InputError as error:
        assert str(error).strip(), "a refusal must say why"
        return False
