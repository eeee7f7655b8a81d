"""The report, as headless Chromium draws it."""

import html
import re

from harness import processes, tools
from modelseal.report import folding, graphs, page
from tests import builder

MARKUP = "</script><img src=x onerror=alert(1)>"


def drawn(draft, folder, reason):
    withdrawal = builder.withdrawal(draft.content("source"), reason=reason)
    judge = builder.judge(*draft.policy.manifests(), *draft.releases(), withdrawal)
    path = folder / "report.html"
    path.write_text(page.render(judge, None, builder.NOW, "manifests"))
    tools.require("chromium")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={folder}/profile"]
    return processes.run(["chromium", *flags, "--dump-dom", path.as_uri()]).stdout


def test_markup_in_a_name_or_a_reason_stays_text(tmp_path):
    draft = builder.Draft(MARKUP, rollback=builder.Draft("r6"))
    dom = drawn(draft, tmp_path, f"because {MARKUP}")
    assert 'class="node cause"' in dom
    assert f"because {html.escape(MARKUP)}" in dom
    assert not re.search(r"<img", re.sub(r'="[^"]*"', "", dom))
    assert "<img" not in graphs.mermaid([draft.closure], [])


def test_a_thousand_records_fold_and_the_withdrawn_path_stays(tmp_path):
    draft = builder.good()
    for number in range(1_000):
        draft.nodes[f"shard-{number}"] = builder.Node("dataset", f"shard-{number}", ("derived-from", "shared"))
        draft.nodes["prepare"].edges.append(("derived-from", f"shard-{number}"))
    graph = folding.fold([draft.closure], [draft.content("source")])
    assert sum(len(node.members) for node in graph.nodes) == len(draft.closure.lineage.records)
    marked = [node.name for node in graph.nodes if node.mark]
    assert marked == ["r7", "head-r7", "train-r7", "prepared-r7", "prepare-r7", "source-r7"]
    assert 10 < drawn(draft, tmp_path, "consent was revoked").count('class="node ') < 40
