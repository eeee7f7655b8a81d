"""A World follows every change to its objects, and a change discards only the verdicts that it could alter."""

import re

import pytest

from modelseal import errors
from modelseal.core import claims, verifier, world
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, judgement, resource, sha, withdrawal


def versioned(manifest, uid="a", generation=1):
    return manifest | {"metadata": manifest["metadata"] | {"uid": uid, "generation": generation}}


def retention(name="kept", **spec):
    return resource("Retention", name, spec, "modelseal")


def codes(judge, draft):
    return {finding.code for finding in judge.admit_manifest("prod", draft.template(), NOW).findings}


def test_an_object_is_read_again_only_if_it_is_another_or_has_changed():
    known, gone = world.World("modelseal"), withdrawal(sha("x"))
    versions = [("a", 1), ("a", 1), ("a", 2), ("b", 2)]
    assert [known.put(versioned(gone, *version)) for version in versions] == [True, False, True, True]
    assert [known.put(gone), known.put(gone), known.has(world.key_of(gone))] == [True, True, True]
    assert known.put(resource("Retention", "forged", {}, "prod")) is False
    known.remove(gone)
    known.remove(gone)
    assert not known.has(world.key_of(gone))


def test_a_namespace_changes_with_its_label():
    known = world.World()
    for name in ("standard", "strict"):
        assert known.put(versioned(builder.Policy(name).manifests()[0]))
        assert known.labels == {"prod": name}
    known.put({"kind": "Namespace", "metadata": {"name": "prod"}})
    assert known.labels == {}


def test_a_malformed_object_counts_as_absent_and_the_refusal_says_why():
    draft = builder.Draft()
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    broken = versioned(resource("ClosureContract", "standard", {"subject": sha("x"), "reason": "none"}))
    with pytest.raises(errors.InputError, match=r"^ClosureContract standard"):
        judge.world.put(broken)
    assert not judge.world.put(broken)
    (finding,) = judge.standing("prod", draft.digest, NOW).findings
    assert (finding.code, finding.subject, "revision" in finding.message) == (Code.CONTRACT_MISSING, "standard", True)
    judge.world.put(draft.policy.manifests()[1])
    assert (codes(judge, draft), judge.world.malformed) == (set(), {})
    with pytest.raises(errors.InputError, match=r"^policy\.yaml"):
        judge.world.put(broken, "policy.yaml")


@pytest.mark.parametrize("spec", [None, {}, {"subject": "x", "reason": "none"}])
def test_a_withdrawal_of_nothing_is_an_error(spec):
    known = world.World()
    with pytest.raises(errors.InputError):
        known.put(resource("Withdrawal", "odd", spec))
    assert known.withdrawals == {}


def test_each_withdrawal_holds_until_it_is_itself_removed():
    draft = builder.Draft()
    first, second = (withdrawal(draft.content("source"), name) for name in ("first", "second"))
    judge = builder.judge(*draft.policy.manifests(), draft.release(), first, second, second)
    assert len(judge.standing("prod", draft.digest, NOW).findings) == 2
    judge.world.remove(first)
    assert (codes(judge, draft), list(judge.world.withdrawals[draft.content("source")])) == (
        {Code.WITHDRAWN},
        ["second"],
    )
    judge.world.put(withdrawal(sha("other"), "second"))
    assert (codes(judge, draft), list(judge.world.withdrawals)) == (set(), [sha("other")])


def test_a_judgement_counts_from_the_moment_it_is_filed_live_or_kept_until_it_is_removed():
    draft = builder.Draft()
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    live = judgement("ben", draft.digest, claims.Rejection(NOW, "biased"))
    kept = retention(judgement=live["spec"] | {"seenAt": NOW.isoformat(), "signers": {}})
    for manifest in (live, kept):
        judge.world.put(manifest)
        assert codes(judge, draft) == {Code.REJECTED}
        judge.world.remove(manifest)
        assert codes(judge, draft) == set()


def test_a_release_that_is_pointed_at_another_bundle_no_longer_holds_the_first():
    first, second = builder.Draft("r6"), builder.Draft("r7")
    judge = builder.judge(*first.policy.manifests(), first.release())
    assert codes(judge, first) == set()
    judge.world.put(first.release() | {"spec": second.release()["spec"]})
    assert (codes(judge, first), codes(judge, second)) == ({Code.RELEASE_MISSING}, set())
    assert (judge.world.named("prod", first.digest), judge.hearing("prod", NOW).today("r7")) == ((), None)
    assert judge.hearing("empty", NOW).today("r6") is None


def test_a_retention_counts_as_it_was_last_written_until_it_is_removed():
    draft = builder.Draft()
    judge = builder.judge(*draft.policy.manifests())
    for promoted in (False, True):
        judge.world.put(draft.retention(promoted))
        assert judge.standing("prod", draft.digest, NOW).promoted is promoted
    closure = judge.standing("prod", draft.digest, NOW).ruling.release
    judge.world.put(draft.retention(templates={"Deployment/triage": "{}"}))
    assert judge.standing("prod", draft.digest, NOW).ruling.release is closure
    judge.world.put(draft.retention(release=draft.release()["spec"] | {"config": []}))
    assert codes(judge, draft) == {Code.CONFIG_MISSING}
    judge.world.remove(draft.retention())
    assert codes(judge, draft) == {Code.RELEASE_MISSING}


def test_a_retained_release_reads_its_packs_from_the_operators_namespace():
    draft = builder.Draft()
    spec = draft.release()["spec"]
    judge = verifier.Verifier(world.World("modelseal"))
    for manifest in (*draft.policy.manifests(), draft.retention(release=spec | {"records": [], "packs": ["all"]})):
        judge.world.put(manifest)
    for namespace, admitted in [("prod", False), ("modelseal", True)]:
        judge.world.put(resource("LineagePack", "all", {"records": spec["records"]}, namespace))
        assert judge.standing("prod", draft.digest, NOW).admitted == admitted


def test_names_and_checker_images_count_until_their_retention_is_removed():
    draft = builder.Draft()
    draft.policy.trust["checkerImages"] = []
    checkers, names = retention("checkers", checkerImages=[builder.CHECKER]), retention(names={"prod/r7": sha("old")})
    judge = builder.judge(*draft.policy.manifests(), draft.release(), checkers)
    assert codes(judge, draft) == set()
    judge.world.put(names)
    assert codes(judge, draft) == {Code.NAME_REUSED}
    judge.world.put(retention(names={"prod/r7": draft.digest}))
    assert (codes(judge, draft), judge.world.names) == (set(), {"prod/r7": draft.digest})
    judge.world.remove(names)
    judge.world.remove(checkers)
    assert (codes(judge, draft), judge.world.names) == ({Code.CHECKER_UNTRUSTED}, {})


def test_a_sighting_counts_at_once_where_a_grant_has_ended():
    draft = builder.Draft()
    draft.policy.identity("ana")["grants"][0]["notAfter"] = NOW.isoformat()
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    seen = retention(sightings={claims.Claim(draft.claims["approval:ana"]).id: (NOW - DAY).isoformat()})
    assert Code.SIGNER_LACKS_ROLE in codes(judge, draft)
    judge.world.put(seen)
    assert codes(judge, draft) == set()
    judge.world.remove(seen)
    assert Code.SIGNER_LACKS_ROLE in codes(judge, draft)


def test_a_change_elsewhere_leaves_a_verdict_at_hand():
    draft, other = builder.Draft(), builder.Draft(policy=builder.Policy(namespace="staging"))
    judge = verifier.Verifier(world.World("modelseal"))
    for manifest in (*draft.policy.manifests(), draft.release()):
        judge.world.put(manifest)
    memo = judge.memo("prod", draft.digest, NOW)
    for manifest in (
        other.policy.manifests()[0],
        other.release(),
        other.retention(),
        resource("LineagePack", "all", {"records": other.records}, "staging"),
        retention("names", names={"staging/r7": other.digest}),
        retention("sightings", sightings={sha("x"): NOW.isoformat()}),
    ):
        judge.world.put(manifest)
        assert judge.recall("prod", draft.digest, NOW) is memo, manifest["metadata"]
    judge.world.put(resource("LineagePack", "all", {"records": other.records}, "prod"))
    assert judge.recall("prod", draft.digest, NOW) is None


def test_what_changes_nothing_leaves_a_verdict_at_hand_even_where_grants_end():
    draft, other = builder.Draft(), builder.Draft(policy=builder.Policy(namespace="staging"))
    draft.policy.identity("ana")["grants"][0]["notAfter"] = (NOW + DAY).isoformat()
    judge = builder.judge(*draft.policy.manifests(), draft.release())
    memo, index = judge.memo("prod", draft.digest, NOW), judge.world.filed()
    judge.world.put(other.retention())
    judge.world.remove(withdrawal(sha("never made")))
    assert judge.recall("prod", draft.digest, NOW) is memo
    assert judge.world.filed() is index


def one_of_each(draft):
    return [
        *draft.policy.manifests(),
        withdrawal(sha("x")),
        judgement("governance", sha("x"), claims.Hold(NOW, "litigation")),
        resource("LineagePack", "all", {"records": ["packed"]}, "prod"),
        draft.release(),
        draft.rollback.retention(),
    ]


def test_every_kind_is_held_and_records_are_found_in_packs_releases_and_retained_copies():
    draft = builder.good()
    manifests = one_of_each(draft)
    assert {manifest["kind"] for manifest in manifests} == set(world.KINDS)
    shelves = builder.judge(*manifests).world.shelves()
    assert [shelf.texts for shelf in shelves] == [["packed"], draft.records, draft.rollback.records]


def test_each_release_is_parsed_once_and_keeps_its_name():
    draft, others = builder.good(), [builder.Draft("r8").release(), builder.Draft("r5").retention()]
    known = builder.judge(*one_of_each(draft), *others).world

    def closures():
        return [known.live("prod", "r7"), known.live("prod", "r8"), *map(known.retained, known.kept["prod"].values())]

    assert [closure.name for closure in closures()] == ["r7", "r8", "r6", "r5"]
    assert closures() == closures()


@pytest.mark.parametrize("judged", [False, True])
def test_nothing_stays_of_a_release_that_is_removed(judged):
    draft = builder.Draft("short-lived")
    manifests = [draft.release(), draft.retention(), *(retention(n, names={"prod/short-lived": sha(n)}) for n in "ab")]
    judge = builder.judge(*draft.policy.manifests(), *manifests)
    if judged:
        judge.standing("prod", draft.digest, NOW)
    for manifest in manifests:
        judge.world.remove(manifest)
    assert not re.search(f"short-lived|{draft.digest}", repr(vars(judge.world)))
