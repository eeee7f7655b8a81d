"""The claims that a builder, an evaluator and a data office sign, with every digest filled in."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from modelseal import errors, files
from modelseal.api import contract
from modelseal.authoring import lineage as lineages
from modelseal.core import builds, case, claims, closure, codec, lineage, permissions, publication, records, rubrics


class Draft(NamedTuple):
    subjects: list[tuple[str, str]]
    body: claims.Body
    summary: str


def _graphs(release: closure.Closure, held_out: Sequence[str]) -> list[lineage.Lineage]:
    return [release.lineage, *map(release.held_out, held_out)]


def _chosen(wanted: Collection[str], known: Collection[str], what: str) -> Collection[str]:
    if unknown := set(wanted) - set(known):
        raise errors.InputError(f"this release has no {what} {min(unknown)}; it has: {', '.join(known) or 'none'}")
    return wanted or known


def provenance(release: closure.Closure, held_out: Sequence[str], only: Collection[str], builder: str) -> list[Draft]:
    """One for each transformation, about all its outputs."""
    steps: dict[str, dict[str, builds.Output]] = {}
    for graph in _graphs(release, held_out):
        for output in builds.outputs(graph):
            if output.record.content:
                steps.setdefault(records.write(output.transformation), {})[output.digest] = output
    groups = sorted((list(step.values()) for step in steps.values()), key=lambda group: group[0].transformation.name)
    chosen = _chosen(only, [group[0].transformation.name for group in groups], "transformation")
    drafts = []
    for outputs in groups:
        if (name := outputs[0].transformation.name) in chosen:
            subjects = sorted((output.record.name, output.record.content or "") for output in outputs)
            summary = f"{name} made {', '.join(name for name, _ in subjects)}"
            drafts.append(Draft(subjects, builds.provenance(outputs[0], builder), summary))
    return drafts


def data_use(
    subject: case.Case, held_out: Sequence[str], only: Collection[str], at: datetime, **terms: Any
) -> list[Draft]:
    """One for each dataset named or, by default, for each source."""
    datasets: dict[str, records.Record] = {}
    sources: set[str] = set()
    for graph in _graphs(subject.release, held_out):
        datasets |= graph.datasets
        sources |= {digest for digest, record in graph.datasets.items() if permissions.is_source(graph, record)}
    _chosen(only, sorted(record.name for record in datasets.values()), "dataset")
    drafts = []
    for digest, record in sorted(datasets.items(), key=lambda item: (item[1].name, item[0])):
        if record.name in only if only else digest in sources:
            licence = permissions.corrected_licence(subject.docket, digest, record.content) or record.licence
            body = claims.DataUse(at, licence=licence, **terms)
            summary = (
                f"{record.name} ({licence or 'no declared licence'}) is {body.decision} for {', '.join(body.uses)}"
            )
            drafts.append(Draft([(record.name, record.content or digest)], body, summary))
    return drafts


def rubric(terms: contract.ContractSpec, kind: str | None) -> contract.Rubric:
    found = [each for each in terms.evaluations if kind in (None, each.kind)]
    if len(found) != 1:
        kinds = ", ".join(each.kind for each in terms.evaluations)
        fix = f"Pass --kind with one of: {kinds}" if kinds else "Add a rubric under its `evaluations`."
        raise errors.InputError(f"the contract has {len(found)} rubrics that this could be scored by. {fix}")
    return found[0]


def held_out_set(release: closure.Closure, held_out: Sequence[str], name: str | None) -> str:
    named = {release.held_out(digest).records[digest].name: digest for digest in held_out if digest in release.shelf}
    chosen = list(_chosen([name] if name else [], named, "held-out set"))
    if len(chosen) != 1:
        fix = f"Pass --held-out with one of: {', '.join(named)}" if named else "Set `heldOut` in the release file."
        raise errors.InputError(f"{release.name} has {len(named)} held-out sets. {fix}")
    return named[chosen[0]]


def evaluation(report: dict[str, Any], scored_by: contract.Rubric, origin: str, **fields: Any) -> claims.Evaluation:
    fixed = {"kind": scored_by.kind, "rubric": rubrics.digest(scored_by)}
    return _convert(report | fixed | fields, claims.Evaluation, origin)


def selection(path: Path, release: closure.Closure, at: datetime) -> claims.Selection:
    """From a history that names files where the claim has digests."""
    documents = files.documents(path)
    if len(documents) != 1 or not isinstance(history := documents[0], dict):
        raise errors.InputError(f"{path}: should hold one mapping; docs/signing.md shows a selection history")

    def digest(value: Any) -> Any:
        if isinstance(value, dict):
            return codec.digest(codec.canonical(value))
        if not isinstance(value, str) or re.fullmatch(codec.DIGEST_PATTERN, value):
            return value
        return lineages.content(path.parent / value)

    def fill(entries: Any, key: str, source: str | None = None) -> None:
        for entry in entries if isinstance(entries, list) else [entries]:
            if isinstance(entry, dict) and (source or key) in entry:
                entry[key] = digest(entry.pop(source or key))

    fill(history, "program")
    fill(history.get("population"), "digest", "path")
    fill(history.get("candidates"), "configuration")
    fill(history.get("packages"), "trainingManifest")
    if isinstance(history.get("allowedManifests"), list):
        history["allowedManifests"] = list(map(digest, history["allowedManifests"]))
    for candidate in history["candidates"] if isinstance(history.get("candidates"), list) else ():
        if isinstance(candidate, dict) and candidate.get("id") == history.get("winner"):
            candidate.setdefault("componentSet", publication.component_set(release))
    return _convert(history | {"issuedAt": at}, claims.Selection, str(path))


def _convert[B: claims.Body](data: dict[str, Any], kind: type[B], origin: str) -> B:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise errors.InputError(f"{origin}: {error}") from error
