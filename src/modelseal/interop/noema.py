"""Reading Noema's trained-artifact manifests, their evaluation metrics and their selection histories."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import msgspec

from modelseal import errors
from modelseal.core import claims, codec, publication, records
from modelseal.interop import foreign, graph

MANIFEST, METRICS, HISTORY = "Noema artifact manifest", "Noema evaluation metrics", "Noema selection history"

_DEVELOPMENT = ("adaptation_validation", "development_only")
_SUPPORT_KINDS: dict[str, records.Kind] = {
    "model_selection_configuration": "recipe",
    "model_selection_search_program": "code",
}
# A history has no date. The claim gets one when it is made a statement.
_UNDATED = datetime.fromtimestamp(0, UTC)


class _File(msgspec.Struct):
    id: str = ""
    path: str = ""
    role: str = ""
    format: str = ""
    sha256: str = ""
    file_sha256: str = ""


class _Split(msgspec.Struct):
    fingerprint_set_sha256: str = ""
    record_count: int | None = None


class _Fingerprints(msgspec.Struct):
    algorithm: str = ""
    disjoint: bool | None = None
    splits: dict[str, _Split] = {}


class _Source(msgspec.Struct):
    recipe_name: str = ""
    recipe_sha256: str = ""


class _Publication(msgspec.Struct):
    selection_history: _File | None = None


class _Manifest(msgspec.Struct):
    id: str
    components: list[_File] = []
    artifact: _File | None = None
    """Schema version 1 has this one file in place of components."""
    contract: _File | None = None
    support_files: list[_File] = []
    source: _Source = msgspec.field(default_factory=_Source)
    training: dict[str, Any] = {}
    publication: _Publication = msgspec.field(default_factory=_Publication)


class _Rule(msgspec.Struct):
    method: Literal["objective_extremum"]
    tie_breaker: Literal["lexicographic_candidate_id"]
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0


class _Candidate(msgspec.Struct):
    id: claims.Text
    status: Literal["completed", "failed", "resource_rejected"]
    configuration_identity_sha256: str = ""
    selection_population_sha256: str = ""
    runtime_component_set_sha256: str = ""
    publication_test_accessed: bool | None = None
    objective_value: float | str | None = None
    failure_reason: str = ""


class _History(msgspec.Struct):
    schema_version: Literal[1]
    objective: claims.Text
    direction: Literal["minimize", "maximize"]
    selection_rule: _Rule
    selected_candidate_id: claims.Text
    candidates: list[_Candidate]
    all_candidates_disclosed: bool = False
    publication_test_accessed: bool | None = None
    selection_population_role: str = ""
    selection_population: _File = msgspec.field(default_factory=_File)
    search_program: _File = msgspec.field(default_factory=_File)


def recognises(document: dict[str, Any]) -> bool:
    evaluation = "split" in document and not document.keys().isdisjoint(
        {"component_sha256", "split_record_fingerprints"}
    )
    return evaluation or str(document.get("kind")).startswith("noema.")


def read(document: dict[str, Any]) -> foreign.Imported:
    kind = document.get("kind", "")
    if kind == "noema.trained_block_artifact":
        return _manifest(foreign.shaped(document, _Manifest, MANIFEST))
    if kind == "noema.model_selection_history":
        return _history(foreign.shaped(document, _History, HISTORY))
    if "split" in document:
        return _metrics(document)
    raise errors.InputError(f"{kind!r:.100} is not a trained-artifact manifest or a selection history")


def relate(results: Sequence[foreign.Imported]) -> None:
    """Give each manifest the metrics and the history that are about it, and say if it is fit to publish."""
    histories = [result for result in results if result.selection]
    for manifest in (result for result in results if result.format == MANIFEST and not result.failures):
        contents = {entry.record.content for entry in manifest.entries}
        for result in results:
            if result.format == METRICS and result.facts.get("component", "") in contents:
                manifest.metrics += result.metrics
        problems = list(_publication(manifest, histories))
        manifest.facts["publicationReady"] = not problems
        state = "runnable as declared, but" if manifest.facts["runnable"] else "not runnable, and"
        manifest.notes += [f"{state} not publication-ready: {problem}" for problem in problems]


def _publication(manifest: foreign.Imported, histories: Sequence[foreign.Imported]) -> Iterator[str]:
    wanted = manifest.facts.get("selectionHistory")
    history = next((history for history in histories if history.file_digest == wanted), None)
    if not manifest.facts["runnable"]:
        yield "a component has no digest"
    if not wanted:
        yield "it names no selection history"
    elif not history or not history.selection:
        yield f"its selection history, the file {codec.short(wanted)}, was not imported with it"
    else:
        yield from _problems(history.selection, manifest.facts.get("componentSet"))


def _problems(selection: claims.Selection, deployed: str | None) -> list[str]:
    return [f"{message} [{code}]" for code, message in publication.problems(selection, deployed)]


def _manifest(manifest: _Manifest) -> foreign.Imported:
    result = foreign.Imported(MANIFEST)
    components = manifest.components or list(filter(None, [manifest.artifact]))
    if not components:
        raise errors.InputError("the manifest has no components")
    nodes = graph.Graph(result)
    settings = {key: value for key, value in manifest.training.items() if key != "split_record_fingerprints"}
    nodes.add("training", graph.Node("transformation", manifest.id, foreign.stated(parameters=settings)))
    if name := manifest.source.recipe_name or manifest.source.recipe_sha256:
        nodes.add("recipe", _file("recipe", _File(name, sha256=manifest.source.recipe_sha256), result))
        nodes.link("training", "used-recipe", "recipe")
    if contract := manifest.contract:
        # Its `sha256` is of the contract's meaning. Only `file_sha256` is of bytes.
        nodes.add("contract", _file("config", _File(contract.id, contract.path, sha256=contract.file_sha256), result))
        nodes.link("training", "derived-from", "contract", "contract")
    for split, key in _splits(manifest.training, manifest.id, nodes):
        nodes.link("training", "trained-on" if split == "train" else "evaluated-on", key, split)
    for item in manifest.support_files:
        nodes.add(f"support {item.path}", _file(_SUPPORT_KINDS.get(item.role, "config"), item, result))
    keys = [f"component {item.id}" for item in components]
    for key, item in zip(keys, components, strict=True):
        nodes.add(key, _file("weights", item, result))
        nodes.link(key, "produced-by", "training")
    nodes.write()

    history = manifest.publication.selection_history
    runnable = all(nodes.written[key].record.content for key in keys)
    result.facts = foreign.stated(
        runnable=runnable,
        componentSet=_component_set(components) if runnable else None,
        selectionHistory=history and result.sha256(history.sha256, "publication.selection_history"),
    )
    result.metrics = [
        foreign.Metric(name.removeprefix("best_validation_"), value, "validation")
        for name, value in _numbers(settings)
        if name.startswith("best_validation_")
    ]
    return result


def _file(kind: records.Kind, item: _File, result: foreign.Imported) -> graph.Node:
    name, parameters = item.id or item.path, foreign.stated(format=item.format, role=item.role)
    content = result.sha256(item.sha256, name)
    return graph.Node(kind, name, foreign.stated(content=content, location=item.path, parameters=parameters))


def _component_set(components: list[_File]) -> str:
    listed = [{"id": c.id, "role": c.role, "format": c.format, "sha256": c.sha256} for c in components]
    return publication.digest_of_components(listed)


def _splits(section: dict[str, Any], owner: str, nodes: graph.Graph) -> Iterator[tuple[str, str]]:
    """Add each split of the data. Its digest is of its rows' fingerprints, which the record says."""
    prints = foreign.shaped(section.get("split_record_fingerprints") or {}, _Fingerprints, "split_record_fingerprints")
    if prints.disjoint is False:
        nodes.result.alerts.append("its training, validation and test data overlap")
    for split, rows in prints.splits.items():
        parameters = foreign.stated(records=rows.record_count, digestOf=f"row fingerprints ({prints.algorithm})")
        content = nodes.result.sha256(rows.fingerprint_set_sha256, f"the {split} split")
        fields = foreign.stated(content=content, parameters=parameters)
        nodes.add(f"split {split}", graph.Node("dataset", f"{owner}/{split}", fields))
        yield split, f"split {split}"


def _numbers(section: dict[str, Any]) -> list[tuple[str, float]]:
    return [(name, value) for name, value in section.items() if type(value) in (int, float)]


def _metrics(document: dict[str, Any]) -> foreign.Imported:
    result, split = foreign.Imported(METRICS), str(document["split"])
    nodes = graph.Graph(result)
    counts = {name: nodes.nodes[key].fields["parameters"] for name, key in _splits(document, "evaluation", nodes)}
    nodes.write()
    cases = counts.get(split, {}).get("records", document.get("evaluated_frames"))
    component = result.sha256(str(document.get("component_sha256") or ""), "component_sha256")
    result.facts = foreign.stated(component=component, cases=cases)
    on = f"{split}, {cases:,} cases" if isinstance(cases, int) else split
    counted = ("evaluated_frames", "schema_version")
    result.metrics = [foreign.Metric(name, value, on) for name, value in _numbers(document) if name not in counted]
    result.notes.append("metrics count once an evaluator signs them for a bundle: modelseal attest evaluation")
    return result


def _history(history: _History) -> foreign.Imported:
    result = foreign.Imported(HISTORY)
    population = result.sha256(history.selection_population.sha256, "selection_population")
    roles = {history.selection_population_role, history.selection_population.role}
    elsewhere = any(c.selection_population_sha256 != history.selection_population.sha256 for c in history.candidates)
    role: Literal["development", "test", "unknown"] = "unknown"
    if any("test" in stated for stated in roles):
        role = "test"
    elif population and not elsewhere and len(roles) == 1 and roles.issubset(_DEVELOPMENT):
        role = "development"
    result.selection = claims.Selection(
        issued_at=_UNDATED,
        # Unless it says that all are disclosed, the number attempted is not known, and -1 matches no count.
        attempted=len(history.candidates) if history.all_candidates_disclosed else -1,
        candidates=tuple(_candidate(candidate, history, result) for candidate in history.candidates),
        objective=history.objective,
        direction=history.direction,
        population=claims.Population(role, population),
        winner=history.selected_candidate_id,
        program=result.sha256(history.search_program.sha256, "search_program"),
        tolerance=history.selection_rule.tolerance,
    )
    if not history.all_candidates_disclosed:
        result.notes.append("it does not state all_candidates_disclosed: true, so the number attempted is given as -1")
    problems = _problems(result.selection, None)
    result.facts = {
        "winner": history.selected_candidate_id,
        "candidates": len(history.candidates),
        "sound": not problems,
    }
    result.notes += [f"not publication-ready: {problem}" for problem in problems]
    return result


def _candidate(candidate: _Candidate, history: _History, result: foreign.Imported) -> claims.Candidate:
    accesses = (candidate.publication_test_accessed, history.publication_test_accessed)
    completed = candidate.status == "completed"
    return claims.Candidate(
        id=candidate.id,
        objective=candidate.objective_value if completed else None,
        failure="" if completed else candidate.failure_reason,
        configuration=result.sha256(candidate.configuration_identity_sha256, candidate.id),
        component_set=result.sha256(candidate.runtime_component_set_sha256, candidate.id),
        saw_test_set=None if None in accesses and True not in accesses else any(accesses),
    )


def statement(selection: claims.Selection, bundle: tuple[str, str] | None, at: datetime) -> str | None:
    """The unsigned claim, about a release's name and bundle or, lacking one, about the winner's components."""
    winners = [(c.id, c.component_set) for c in selection.candidates if c.id == selection.winner and c.component_set]
    subjects = [bundle] if bundle else winners
    return claims.statement(subjects, msgspec.structs.replace(selection, issued_at=at)).decode() if subjects else None
