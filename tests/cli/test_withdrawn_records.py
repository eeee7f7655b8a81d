"""A Withdrawal that names a record reaches the same bytes under any other description."""

import pytest
import yaml

from modelseal import snapshot
from modelseal.core import claims
from modelseal.core.codes import Code
from tests import builder


@pytest.fixture
def drafts():
    first, again = builder.Draft("r7"), builder.Draft("r8")
    again.nodes["source"].fields["content"] = first.content("source")
    return first, again


def codes(drafts, *extra, at=builder.NOW):
    manifests = [*drafts[0].policy.manifests(), *(draft.release() for draft in drafts), *extra]
    read = snapshot.from_manifests(("a test", manifest) for manifest in manifests)
    return {finding.code for finding in read.verifier.standing(builder.NAMESPACE, drafts[1].digest, at).findings}


def test_a_new_record_of_a_withdrawn_records_bytes_is_withdrawn(drafts):
    assert codes(drafts) == set()
    assert codes(drafts, builder.withdrawal(drafts[0].record("source"))) == {Code.WITHDRAWN}
    assert codes(drafts, builder.withdrawal(drafts[0].record("source"), "n" * 253)) == {Code.WITHDRAWN}
    assert codes(drafts, builder.withdrawal(drafts[0].record("train"))) == set()


def test_a_scheduled_one_reaches_the_bytes_at_its_time(drafts):
    later = builder.NOW + builder.DAY
    gone = builder.withdrawal(drafts[0].record("source"), effectiveAt=later.isoformat())
    assert (codes(drafts, gone), codes(drafts, gone, at=later)) == (set(), {Code.WITHDRAWN})


@pytest.mark.parametrize(("signer", "expected"), [("governance", set()), ("ana", {Code.WITHDRAWN})])
def test_one_that_is_lifted_gets_no_companion(drafts, signer, expected):
    record = drafts[0].record("source")
    lift = builder.judgement(signer, record, claims.Reinstatement(builder.NOW, "gone", "consent is back"))
    assert codes(drafts, builder.withdrawal(record, "gone"), lift) == expected


def test_one_reinstatement_lifts_it_and_its_companion(drafts, modelseal, save, tmp_path):
    both = [
        builder.withdrawal(drafts[0].record("source"), "gone"),
        builder.withdrawal(drafts[0].content("source"), "gone.bytes"),
    ]
    key = tmp_path / "signer.key"
    key.write_bytes(builder.key("governance").pem(None))
    files = save(*drafts[0].policy.manifests(), *both)
    lift = modelseal("judge", "reinstate", "gone", "--reason=consent is back", f"--key={key}", "-f", files)
    assert (codes(drafts, *both), codes(drafts, *both, yaml.safe_load(lift.stdout))) == ({Code.WITHDRAWN}, set())
