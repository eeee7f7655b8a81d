"""A short, seeded run of each fuzz target, which needs no atheris."""

import random

import pytest

from tests.fuzz import mutation, targets

RUNS = 200


@pytest.mark.parametrize("name", targets.NAMES)
def test_every_seed_gets_past_the_parser(name):
    target = targets.load(name)
    assert [case for case, document in target.CASES.items() if not target.run(case, document)] == []


@pytest.mark.parametrize("name", targets.NAMES)
def test_a_mutated_input_ends_in_a_verdict_or_a_message(name):
    target, chance = targets.load(name), random.Random(name)
    seeds = targets.seeds(target)
    accepted = sum(targets.execute(target, mutation.mutate(chance.choice(seeds), chance)) for _ in range(RUNS))
    assert 0 < accepted < RUNS
