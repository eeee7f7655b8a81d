"""A short run of `make chaos`, with the faults that are quick to recover from."""

from tests.chaos import invariants, run


def test_promotions_and_rollbacks_hold_their_invariants_through_ten_faults(system):
    record, ledger = run.run(system, seed=0, count=10)
    assert {name: found for name, found in invariants.check(record, ledger).items() if found} == {}
    assert record.counts["faults"] == 10
    assert len(record.rollbacks) >= 3
    assert any(name.startswith("intruders denied") for name in record.counts)
