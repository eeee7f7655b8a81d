"""The walk: how a release uses each record, and the path that a finding gives to it."""

import pytest

from modelseal import limits
from modelseal.core import lineage, records
from modelseal.core.codes import Code
from tests import builder
from tests.builder import Node, sha

Exposure = lineage.Exposure


def walk(draft, root=None, held_out=False):
    return lineage.Lineage(draft.record(root) if root else draft.digest, draft.closure.shelf, held_out)


def names(graph, digests):
    return {graph.records[digest].name for digest in digests}


def with_weak_edges():
    """A probe model that was trained on the side is behind the validation set, and a pool behind that."""
    draft = builder.Draft()
    draft.nodes |= {name: Node("dataset", name) for name in ("side", "crawl", "spare", "dregs")}
    draft.nodes["probe"] = Node("weights", "probe", ("trained-on", "side"), ("pooled", "crawl"))
    draft.nodes["validation"] = Node("dataset", "validation", ("derived-from", "probe"))
    draft.nodes["ranker"] = Node("weights", "ranker", ("evaluated-on", "spare"), ("pooled", "dregs"))
    draft.nodes["crawl"].edges.append(("derived-from", "ranker"))
    draft.nodes["adapter"].edges += [("evaluated-on", "validation"), ("pooled", "source")]
    return draft


@pytest.mark.parametrize(
    ("node", "exposure"),
    [
        ("adapter", Exposure.SERVED),
        ("weights", Exposure.SERVED),
        ("train", Exposure.TRAINING),
        ("source", Exposure.TRAINING),
        ("validation", Exposure.EVALUATION),
        ("side", Exposure.EVALUATION),
        ("crawl", Exposure.POOL),
        ("spare", Exposure.POOL),
        ("dregs", Exposure.POOL),
    ],
)
def test_a_path_is_as_weak_as_its_weakest_edge(node, exposure):
    draft = with_weak_edges()
    assert walk(draft).exposure(draft.record(node)) is exposure


def test_only_a_bundle_serves_and_nothing_behind_a_held_out_set_trained():
    draft = builder.Draft()
    assert walk(draft, "adapter").exposure(draft.record("train")) is Exposure.TRAINING
    assert walk(draft, "adapter", held_out=True).exposure(draft.record("train")) is Exposure.EVALUATION


def test_the_walk_notes_what_was_trained_on_what_was_produced_and_which_bytes_are_described():
    draft = with_weak_edges()
    graph = walk(draft)
    assert (graph.whole, graph.findings, names(graph, graph.trained_on)) == (True, [], {"prepared-r7"})
    assert names(graph, graph.produced) == {"head-r7", "prepared-r7"}
    assert set(graph.described) == {record.content for record in graph.records.values()} - {None}


def test_bytes_lead_to_each_record_that_describes_them():
    draft = builder.Draft()
    for node in ("shared", "prepared"):
        draft.nodes[node].fields["content"] = draft.content("source")
    graph = walk(draft)
    assert sorted(graph.matching(draft.content("source"))) == sorted(
        map(draft.record, ("source", "shared", "prepared"))
    )
    assert list(graph.matching(draft.content("code"))) == [draft.record("code")]


def test_a_path_starts_at_the_root_and_a_long_one_keeps_its_ends(monkeypatch):
    draft = builder.Draft()
    source, end = draft.record("source"), ("prepared-r7", "prepare-r7", "source-r7")
    assert walk(draft).path(source) == ("r7", "head-r7", "train-r7", *end)
    assert walk(draft, "prepared", held_out=True).path(source) == ("evaluation", *end)
    monkeypatch.setattr(limits, "PATH_STEPS", 3)
    assert walk(draft).path(source) == ("r7", "…", *end)
    assert walk(draft, "adapter", held_out=True).path(source) == ("evaluation", "head-r7", "…", *end)


@pytest.mark.parametrize(("root", "depth"), [("source", 0), ("prepare", 1), ("adapter", 4)])
def test_a_lineage_may_be_as_deep_as_the_limit_and_no_deeper(monkeypatch, root, depth):
    draft = with_weak_edges()
    for limit, expected in [(depth, []), (depth - 1, [Code.LIMIT_EXCEEDED])]:
        monkeypatch.setattr(limits, "CLOSURE_DEPTH", limit)
        assert [finding.code for finding in walk(draft, root).findings] == expected


def test_every_bad_edge_is_reported_up_to_a_limit_for_each_code(monkeypatch):
    monkeypatch.setattr(limits, "FINDINGS_PER_CODE", 2)
    data = records.write(records.new("dataset", "data"))
    edges = (*(records.Edge(sha(name), "derived-from") for name in "abc"), records.Edge(sha(data), "used-code"))
    top = records.write(records.new("weights", "top", edges=edges))
    graph = lineage.Lineage(sha(top), records.Shelf([data, top]).by_digest)
    assert [finding.code for finding in graph.findings] == [*[Code.RECORD_MISSING] * 2, Code.EDGE_MISPLACED]
