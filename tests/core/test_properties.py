"""Properties that must hold for every graph, order and restriction."""

import contextlib
import random

import hypothesis
from hypothesis import strategies as st

from modelseal import errors
from modelseal.core import claims, impact, lineage, records
from modelseal.core.signing import envelopes
from tests import builder
from tests.builder import NOW, USE, judgement, sha, withdrawal
from tests.core import spoilers

Exposure = lineage.Exposure
STRENGTH = {"derived-from": Exposure.TRAINING, "evaluated-on": Exposure.EVALUATION, "pooled": Exposure.POOL}
seeds = st.integers(0, 2**32).map(random.Random)


def random_graph(rng):
    shelf = {}
    for index in range(rng.randint(1, 10)):
        targets = rng.sample(list(shelf), min(len(shelf), rng.randint(0, 3)))
        edges = tuple(records.Edge(target, rng.choice(list(STRENGTH))) for target in targets)
        text = records.write(records.new("weights", f"n{index}", content=sha(str(index)), edges=edges))
        shelf[records.digest(text)] = records.parse(text.encode())
    return shelf


def every_path(shelf, start, goal, weakest=Exposure.TRAINING):
    """The strength of each path, found by trying them all."""
    if start == goal:
        yield weakest
    for edge in shelf[start].edges:
        yield from every_path(shelf, edge.to, goal, min(weakest, STRENGTH[edge.type]))


@hypothesis.settings(max_examples=300)
@hypothesis.given(seeds)
def test_impact_equals_a_brute_force_search_and_the_gates_own_walk(rng):
    shelf = random_graph(rng)
    graph, subject = impact.Graph(shelf), rng.choice(list(shelf))
    strengths = {start: max(every_path(shelf, start, subject), default=None) for start in shelf if start != subject}
    expected = {start: strength for start, strength in strengths.items() if strength is not None}
    found = graph.descendants(shelf[subject].content)
    assert {digest: step.exposure for digest, step in found.items()} == expected
    assert {start: lineage.Lineage(start, shelf).exposure(subject) for start in expected} == expected
    assert all(graph.path(start, found)[-1] == shelf[subject].name for start in expected)
    assert set(graph.ancestors(subject)) == {g for g in shelf if g != subject and list(every_path(shelf, subject, g))}


def spoiled(rng):
    """A release with one thing wrong, or none, and the manifests around it."""
    draft = builder.good()
    spoil = rng.choice([*(spoil for spoil, _ in spoilers.SPOILERS.values()), lambda draft: None])
    return draft, spoil(draft) or []


def restriction(rng, draft, extra):
    texts = [*draft.claims.values(), *(each["spec"]["claim"] for each in extra if each["kind"] == "Judgement")]
    signed = []
    for text in texts:
        with contextlib.suppress(errors.InputError):
            signed.append(claims.Claim(text).digest)
    keys = [builder.key(name).public.fingerprint for name in builder.ROLES]
    data = [*map(records.digest, draft.records), draft.content("source"), draft.content("held-out")]
    positions = (claims.Position("a", "x"), claims.Position("b", "y"))
    return rng.choice(
        [
            lambda: withdrawal(rng.choice(signed)),
            lambda: withdrawal(rng.choice(keys)),
            lambda: withdrawal(rng.choice(data)),
            lambda: judgement("governance", rng.choice(data), claims.Conflict(NOW, "licence", positions)),
            lambda: judgement("governance", rng.choice(data), claims.Supersession(NOW, "old")),
            lambda: judgement("data-office", rng.choice(data), claims.DataUse(NOW, "denied", (USE,))),
            lambda: judgement("ben", draft.digest, claims.Rejection(NOW, "no")),
        ]
    )()


@hypothesis.settings(max_examples=300)
@hypothesis.given(seeds)
def test_no_added_restriction_turns_a_refusal_into_an_admission(rng):
    draft, extra = spoiled(rng)
    if rng.random() < 0.3 and not builder.codes(draft, *extra):
        extra.append(draft.retention())
    refused = False
    for _ in range(4):
        admitted = builder.standing(draft, *extra).admitted
        assert not (refused and admitted)
        refused = not admitted
        extra.append(restriction(rng, draft, extra))


@hypothesis.settings(max_examples=150)
@hypothesis.given(seeds)
def test_the_order_of_records_claims_and_objects_changes_no_verdict(rng):
    draft, extra = spoiled(rng)
    extra += [restriction(rng, draft, extra) for _ in range(rng.randint(0, 2))]
    everything = [*draft.policy.manifests(), *draft.releases(), *extra]
    manifests = list({(each["kind"], each["metadata"]["name"]): each for each in everything}.values())
    before = builder.judge(*manifests).standing("prod", draft.digest, NOW).findings
    rng.shuffle(manifests)
    for manifest in manifests:
        for field in ("records", "claims", "identities"):
            rng.shuffle(manifest.get("spec", {}).get(field, []))
    assert builder.judge(*manifests).standing("prod", draft.digest, NOW).findings == before


@hypothesis.given(seeds)
def test_the_order_of_edges_files_and_roles_changes_no_digest(rng):
    draft = builder.Draft()
    for node in draft.nodes.values():
        rng.shuffle(node.edges)
    for name in ("files", "components"):
        entries = list(getattr(draft, name).items())
        setattr(draft, name, dict(rng.sample(entries, len(entries))))
    assert draft.digest == builder.Draft().digest


JUNK = [b"null", b"[]", b"{}", b"1e999", b'"\\ud800"', b"-1", b'""', b"[" * 5000, b"\xff", b"true", b"9" * 30]


def mangle(rng, data):
    """Put junk in place of one value, or cut a piece out."""
    start = rng.choice([index + 1 for index, byte in enumerate(data) if byte == ord(":")])
    ends = [index for index in range(start, len(data)) if data[index] in b",}"]
    return data[:start] + rng.choice([*JUNK, b""]) + data[rng.choice(ends[:3]) :]


@hypothesis.settings(max_examples=400)
@hypothesis.given(seeds)
def test_a_mangled_record_or_claim_gets_a_verdict_even_when_it_is_signed(rng):
    good, draft = builder.Draft(), builder.Draft()
    if rng.random() < 0.5:
        name = rng.choice(list(draft.claims))
        signer = {"b": "trainer", "u": "data-office", "e": "evaluator", "a": "ana"}[name[0]]
        payload = mangle(rng, envelopes.parse(draft.claims[name]).payload)
        draft.claims[name] = envelopes.seal(payload, builder.key(signer))
    else:
        draft.bundle_text = mangle(rng, good.bundle_text.encode()).decode(errors="replace")
    pod = good.template()
    pod["metadata"]["annotations"]["modelseal.dev/bundle"] = draft.digest
    pod["spec"]["containers"][0]["args"] = ["something else"]
    assert not builder.judge(*draft.policy.manifests(), draft.release()).admit_manifest("prod", pod, NOW).admitted
