"""After client-side Helm has merged a new release into a restored one."""

import pytest

from modelseal.core import leftovers, workloads
from tests import builder

SHARED, ONLY_R7 = {"name": "SHARED", "value": "yes"}, {"name": "ONLY_R7", "value": "yes"}


@pytest.fixture
def drafts():
    r7 = builder.Draft("r7")
    r9 = builder.Draft("r9", r7, r7.policy)
    r7.container["env"] += [SHARED, ONLY_R7]
    r7.container["workingDir"] = "/r7"
    r9.container["env"].append(SHARED)
    r9.container["resources"] = {"limits": {"nvidia.com/gpu": "1"}}
    return r7, r9


def cleared(r7, r9, note, *variables):
    judge = builder.judge(*r9.policy.manifests(), *r9.releases(), r7.retention())
    merged = r9.deployment()
    merged["metadata"]["annotations"] = {leftovers.NOTE: note} if note else {}
    container = merged["spec"]["template"]["spec"]["containers"][0]
    container |= {"workingDir": "/r7", "env": [*container["env"], ONLY_R7, *variables]}
    return leftovers.cleared(judge, builder.NAMESPACE, merged, workloads.TEMPLATE_PATHS, builder.NOW)


def test_only_what_the_restored_release_binds_and_the_new_one_lacks_is_removed(drafts):
    r7, r9 = drafts
    assert cleared(r7, r9, r7.digest) == [r9.template()]


def test_a_field_that_no_rollback_wrote_is_not_mended(drafts):
    r7, r9 = drafts
    assert cleared(r7, r9, r7.digest, {"name": "MISTAKE", "value": "yes"}) is None


def test_nothing_is_removed_without_a_note_of_that_release(drafts):
    r7, r9 = drafts
    assert [cleared(r7, r9, note) for note in (None, r9.digest, builder.sha("unknown"), "nonsense")] == [None] * 4
