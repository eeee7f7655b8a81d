"""A short, seeded run of each fuzz target, which needs no atheris."""

import random

import pytest

from tests import builder
from tests.fuzz import mutation, specimens, targets, verdicts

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


def test_the_release_that_is_mutated_is_admitted_as_it_stands():
    """Otherwise no target could notice a spoiled one being admitted."""
    results = verdicts.judge(builder.everything(builder.good(specimens.thorough_policy())))
    assert results["ModelRelease", "r7"].admitted and results["Deployment", "triage"].admitted
