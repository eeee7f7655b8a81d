"""Reading Hugging Face model and dataset cards: Markdown with YAML front matter."""

import re
from typing import Any

import msgspec

from modelseal.core import records
from modelseal.interop import foreign, graph

_FRONT_MATTER = re.compile(r"\A(\s*---[ \t]*\n.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"^(?:```.*?^```|#[ \t]+(?:Model Card for |Dataset Card for )?([^\n]+))", re.DOTALL | re.MULTILINE)
_MODEL_KEYS = frozenset({"base_model", "datasets", "library_name", "model-index", "model_name", "pipeline_tag"})
_DATASET_KEYS = frozenset({"configs", "dataset_info", "size_categories", "source_datasets", "task_categories"})
_SHARED_KEYS = frozenset({"language", "license", "tags"})

_Names = list[foreign.Scalar] | foreign.Scalar


class _Dataset(msgspec.Struct):
    type: foreign.Scalar = ""
    name: foreign.Scalar = ""
    config: foreign.Scalar = ""
    split: foreign.Scalar = ""
    revision: foreign.Scalar = ""


class _Metric(msgspec.Struct):
    type: foreign.Scalar = ""
    name: foreign.Scalar = ""
    value: Any = ""


class _Result(msgspec.Struct):
    dataset: _Dataset = msgspec.field(default_factory=_Dataset)
    metrics: list[_Metric] | _Metric = []


class _Index(msgspec.Struct):
    name: foreign.Scalar = ""
    results: list[_Result] = []


class _Card(msgspec.Struct):
    model_name: foreign.Scalar = ""
    pretty_name: foreign.Scalar = ""
    license: _Names = []
    license_name: foreign.Scalar = ""
    license_link: str = ""
    datasets: _Names = []
    source_datasets: _Names = []
    base_model: _Names = []
    base_model_relation: str = ""
    library_name: _Names = ""
    pipeline_tag: _Names = ""
    index: list[_Index] | _Index = msgspec.field(default=[], name="model-index")


def split(text: str) -> tuple[str, str] | None:
    """The front matter and the title, if the text starts as a card does."""
    text = re.sub(r"\r\n?", "\n", text) if text.lstrip().startswith("---") else ""
    match = _FRONT_MATTER.match(text)
    if not match:
        return None
    titles = (found[1] for found in _TITLE.finditer(text, match.end()) if found[1])
    return match[1], next(titles, "").strip()


def recognises(document: dict[str, Any], front_matter: bool) -> bool:
    if not front_matter:
        # Many other files have a `license` or `datasets`.
        return not document.keys().isdisjoint(_MODEL_KEYS - {"datasets", "model_name"})
    return "kind" not in document and not document.keys().isdisjoint(_MODEL_KEYS | _DATASET_KEYS | _SHARED_KEYS)


def read(document: dict[str, Any], title: str = "") -> foreign.Imported:
    card = foreign.shaped(document, _Card, "card metadata")
    about_data = document.keys().isdisjoint(_MODEL_KEYS) and not document.keys().isdisjoint(_DATASET_KEYS)
    result = foreign.Imported("Hugging Face dataset card" if about_data else "Hugging Face model card")
    adapter = card.base_model_relation == "adapter" or card.library_name in ("peft", "adapter-transformers")
    kind: records.Kind = "dataset" if about_data else "adapter" if adapter else "weights"
    indexes = foreign.listed(card.index)
    name = card.model_name or card.pretty_name or next((index.name for index in indexes), "") or title
    name = name or ("dataset" if about_data else "model")
    licences = [str(card.license_name or item) if item.lower() == "other" else item for item in _names(card.license)]
    parameters = foreign.stated(library=card.library_name, task=card.pipeline_tag, licenceLink=card.license_link)
    nodes = graph.Graph(result)
    nodes.add("", graph.Node(kind, str(name), foreign.stated(licence=foreign.joined(licences), parameters=parameters)))

    for base in _names(card.base_model):
        nodes.link("", "derived-from", _hub(nodes, "weights", base), card.base_model_relation)
    for dataset in _names(card.datasets):
        nodes.link("", "trained-on", _hub(nodes, "dataset", dataset))
    for source in _names(card.source_datasets):
        if source not in ("original", "extended"):
            nodes.link("", "derived-from", _hub(nodes, "dataset", source.removeprefix("extended|")))
    for entry in (entry for index in indexes for entry in index.results):
        data = entry.dataset
        if dataset := str(data.type or data.name):
            part = foreign.stated(config=str(data.config), split=str(data.split), revision=str(data.revision))
            nodes.link("", "evaluated-on", _hub(nodes, "dataset", dataset, **part))
        on = " ".join(filter(None, (dataset, str(data.config), str(data.split))))
        for metric in foreign.listed(entry.metrics):
            value = metric.value if isinstance(metric.value, foreign.Scalar) else str(metric.value)
            result.metrics.append(foreign.Metric(str(metric.type or metric.name), value, on))
    nodes.write()
    return result


def _names(value: _Names) -> list[str]:
    return [name for item in foreign.listed(value) if (name := str(item).strip())]


def _hub(nodes: graph.Graph, kind: records.Kind, name: str, **part: str) -> str:
    """Add what a card names by its id on the hub. Cards also hold local paths and prose here."""
    name = foreign.composed(name)
    on_hub = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name)
    location = f"hf://{'datasets/' * (kind == 'dataset')}{name}" if on_hub else ""
    key = repr((kind, name, part))
    label = "/".join([name, *(part[field] for field in ("config", "split") if field in part)])
    nodes.add(key, graph.Node(kind, label, foreign.stated(location=location, parameters=part)))
    return key
