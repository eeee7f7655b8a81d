"""Lineages in Mermaid and DOT, folded as in the report."""

import re
from collections.abc import Collection, Sequence

from modelseal.core import closure, findings
from modelseal.report import folding

_RED = "#b42318"
_PALE_RED = "#fee4e2"


def mermaid(closures: Sequence[closure.Closure], marked: Collection[str]) -> str:
    graph = folding.fold(closures, marked)
    lines = ["flowchart LR"]
    for number, node in enumerate(graph.nodes):
        label = f"{_entities(node.name)}<br>{_entities(node.kind)}"
        shape = f'["{label}"]' if len(node.members) == 1 else f'[["{label}"]]'
        lines.append(f"  n{number}{shape}" + (f":::{node.mark}" if node.mark else ""))
    for edge in graph.edges:
        arrow = "==>" if edge.marked else "-->"
        lines.append(f'  n{edge.source} {arrow}|"{_entities(edge.label or "untyped")}"| n{edge.target}')
    lines.append(f"  classDef path stroke:{_RED},stroke-width:2px")
    lines.append(f"  classDef cause stroke:{_RED},stroke-width:2px,fill:{_PALE_RED},color:{_RED}")
    return "\n".join(lines)


def dot(closures: Sequence[closure.Closure], marked: Collection[str]) -> str:
    graph = folding.fold(closures, marked)
    red = f', color="{_RED}", penwidth=2'
    marks = {"": "", "path": red, "cause": f'{red}, style=filled, fillcolor="{_PALE_RED}"'}
    lines = ["digraph lineage {", "  rankdir=LR;", "  node [shape=box];"]
    for number, node in enumerate(graph.nodes):
        shape = ", shape=box3d" if len(node.members) > 1 else ""
        lines.append(f'  n{number} [label="{_escaped(node.name)}\\n{node.kind}"{shape}{marks[node.mark]}];')
    for edge in graph.edges:
        lines.append(
            f'  n{edge.source} -> n{edge.target} [label="{_escaped(edge.label)}"{red if edge.marked else ""}];'
        )
    return "\n".join([*lines, "}"])


def _entities(text: str) -> str:
    """Mermaid reads HTML, Markdown and directives inside labels, so all punctuation but the plainest is spelled."""
    return re.sub(r"[^A-Za-z0-9 .,/-]", lambda match: f"#{ord(match[0])};", findings.printable(text))


def _escaped(text: str) -> str:
    return findings.printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
