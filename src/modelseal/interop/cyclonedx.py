"""Reading CycloneDX bills of materials, in JSON."""

import urllib.parse
from typing import Any

import msgspec

from modelseal import errors
from modelseal.core import codec, records
from modelseal.interop import foreign, graph

RECORD_PROPERTY = "modelseal:record"
WITHDRAWN_PROPERTY = "modelseal:withdrawn"

_KINDS: dict[str, records.Kind] = {
    "application": "code",
    "container": "image",
    "data": "dataset",
    "device": "hardware",
    "device-driver": "environment",
    "firmware": "environment",
    "framework": "code",
    "library": "code",
    "machine-learning-model": "weights",
    "operating-system": "environment",
    "platform": "environment",
}
_DATA_KINDS: dict[str, records.Kind] = {"source-code": "code", "configuration": "config", "definition": "config"}
_LOCATIONS = ("distribution", "source-distribution", "vcs")
_UNREAD = ("services", "formulation", "vulnerabilities", "declarations")


class _Part(msgspec.Struct, rename="camel"):
    pass


class _Hash(_Part):
    alg: str
    content: str


class _Named(_Part):
    id: str = ""
    name: str = ""
    url: str | list[str] = ""
    value: foreign.Scalar = ""
    type: str = ""
    acknowledgement: str = ""


class _Licence(_Part):
    license: _Named = msgspec.field(default_factory=_Named)
    expression: str = ""
    acknowledgement: str = ""


class _Data(_Part):
    ref: str = ""
    key: str = msgspec.field(default="", name="bom-ref")
    type: str = "dataset"
    name: str = ""
    contents: _Named = msgspec.field(default_factory=_Named)


class _Parameters(_Part):
    datasets: list[_Data] = []
    task: str = ""
    architecture_family: str = ""
    model_architecture: str = ""


class _Metric(_Part):
    type: str = ""
    value: foreign.Scalar = ""
    slice: str = ""


class _Analysis(_Part):
    performance_metrics: list[_Metric] = []


class _Card(_Part):
    model_parameters: _Parameters = msgspec.field(default_factory=_Parameters)
    quantitative_analysis: _Analysis = msgspec.field(default_factory=_Analysis)


class _Pedigree(_Part):
    ancestors: list[_Component] = []
    descendants: list[_Component] = []


class _Component(_Part):
    name: foreign.Scalar
    type: str = ""
    key: str = msgspec.field(default="", name="bom-ref")
    group: str = ""
    version: foreign.Scalar = ""
    purl: str = ""
    author: str = ""
    publisher: str = ""
    authors: list[_Named] = []
    supplier: _Named | None = None
    manufacturer: _Named | None = None
    hashes: list[_Hash] = []
    licenses: list[_Licence] = []
    external_references: list[_Named] = []
    properties: list[_Named] = []
    data: list[_Data] | _Data = []
    model_card: _Card = msgspec.field(default_factory=_Card)
    pedigree: _Pedigree = msgspec.field(default_factory=_Pedigree)
    components: list[_Component] = []


class _Metadata(_Part):
    component: _Component | None = None


class _Dependency(_Part):
    ref: str
    depends_on: list[str] = []


class _Bom(_Part):
    spec_version: foreign.Scalar
    serial_number: str = ""
    version: foreign.Scalar = 1
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)
    components: list[_Component] = []
    dependencies: list[_Dependency] = []


def recognises(document: dict[str, Any]) -> bool:
    return str(document.get("bomFormat")).strip().lower() == "cyclonedx"


def read(document: dict[str, Any]) -> foreign.Imported:
    bom = foreign.shaped(document, _Bom, "CycloneDX")
    if not str(bom.spec_version).startswith("1."):
        raise errors.InputError(f"specVersion is {bom.spec_version!r:.20}; write the BOM as CycloneDX 1.5 or 1.6")
    link = f"urn:cdx:{bom.serial_number.removeprefix('urn:uuid:')}/{bom.version}#"
    reader = _Reader(foreign.Imported(f"CycloneDX {bom.spec_version}"), link)
    for component in filter(None, [bom.metadata.component, *bom.components]):
        reader.component(component)
    reader.relate(bom.dependencies)
    reader.graph.write()
    for key, reason in reader.withdrawn.items():
        reader.result.revoked(reader.graph.written[key], reason)
    reader.result.notes += [f"its {section} were not read" for section in _UNREAD if document.get(section)]
    return reader.result


class _Reader:
    def __init__(self, result: foreign.Imported, link: str) -> None:
        """`link` starts each BOM-Link to this very document."""
        self.result, self._link = result, link
        self.graph = graph.Graph(result)
        self.withdrawn: dict[str, str] = {}
        self._owners: dict[str, str] = {}
        """The component that holds each `data` entry, which may be referred to in its place."""
        self._datasets: list[tuple[str, _Data]] = []

    def component(self, component: _Component) -> str:
        key = component.key or _key(component)
        properties = {item.name: str(item.value) for item in component.properties}
        node = self._node(component, properties.get(RECORD_PROPERTY))
        self.graph.add(key, node)
        if WITHDRAWN_PROPERTY in properties:
            self.withdrawn[key] = properties[WITHDRAWN_PROPERTY]
        self._owners |= {data.key: key for data in foreign.listed(component.data) if data.key}
        self._datasets += [(key, data) for data in component.model_card.model_parameters.datasets]
        for metric in component.model_card.quantitative_analysis.performance_metrics:
            on = f"{node.name}, {metric.slice}" if metric.slice else node.name
            self.result.metrics.append(foreign.Metric(metric.type, metric.value, on))
        for part in component.components:
            self.graph.link(key, "derived-from", self.component(part), graph.CONTAINS)
        for ancestor in component.pedigree.ancestors:
            self.graph.link(key, "derived-from", self.component(ancestor))
        for descendant in component.pedigree.descendants:
            self.graph.link(self.component(descendant), "derived-from", key)
        return key

    def relate(self, dependencies: list[_Dependency]) -> None:
        """Once every component is known, since a reference may point ahead."""
        targets = [(model, data.ref or self._inline(data)) for model, data in self._datasets]
        for model, reference in targets:
            target = self._resolve(reference)
            if target not in self.graph.nodes:
                # Training data that is described elsewhere still needs a permission.
                self.result.notes.append(f"the dataset {reference!r:.200} is not described in this file")
                self.graph.add(target, graph.Node("dataset", reference))
            # The specification defines these as the data "used to train and evaluate": the stronger is assumed.
            edge = "trained-on" if self.graph.nodes[target].kind == "dataset" else "derived-from"
            self.graph.link(model, edge, target)
        for dependency in dependencies:
            for target in dependency.depends_on:
                self.graph.link(self._resolve(dependency.ref), "derived-from", self._resolve(target), graph.DEPENDS_ON)

    def _resolve(self, reference: str) -> str:
        if reference.startswith(self._link) and reference not in self.graph.nodes:
            reference = urllib.parse.unquote(reference.removeprefix(self._link))
        return reference if reference in self.graph.nodes else self._owners.get(reference, reference)

    def _inline(self, data: _Data) -> str:
        key, location = data.key or _key(data), next(iter(foreign.listed(data.contents.url)), "")
        if key not in self._owners:
            kind = _DATA_KINDS.get(data.type, "dataset")
            self.graph.add(key, graph.Node(kind, data.name or location, {"location": location}))
        return key

    def _node(self, component: _Component, exact: str | None) -> graph.Node:
        name = "/".join(filter(None, (component.group, str(component.name))))
        hashes = [item.content for item in component.hashes if item.alg.upper().replace("-", "") == "SHA256"]
        content = self.result.one_sha256(hashes, name)
        licence, concluded = (
            foreign.joined([_licence(item) for item in component.licenses if _is_concluded(item) is wanted])
            for wanted in (False, True)
        )
        if exact is not None:
            return graph.exported(exact, name, content, licence)
        data, card = foreign.listed(component.data), component.model_card.model_parameters
        kind = _KINDS.get(component.type) or graph.guess_kind(name)
        if component.type == "data" and data and all(item.type in _DATA_KINDS for item in data):
            kind = _DATA_KINDS[data[0].type]
        urls = [item.url for wanted in _LOCATIONS for item in component.external_references if item.type == wanted]
        urls = [*(item.contents.url for item in data), *urls, component.purl]
        parties = [*component.authors, component.supplier, component.manufacturer]
        names = {component.author, component.publisher, *(party.name for party in parties if party)}
        parameters = foreign.stated(
            version=str(component.version),
            purl=component.purl,
            task=card.task,
            architectureFamily=card.architecture_family,
            architecture=card.model_architecture,
            concludedLicence=concluded,
        )
        fields = foreign.stated(
            content=content,
            licence=licence,
            location=next((url for some in urls for url in foreign.listed(some) if url), ""),
            contributors=tuple(sorted(names - {""})),
            parameters=parameters,
        )
        return graph.Node(kind, name, fields)


def _licence(item: _Licence) -> str:
    return item.expression or item.license.id or item.license.name or foreign.joined(foreign.listed(item.license.url))


def _is_concluded(item: _Licence) -> bool:
    """By the BOM's author, and not declared by the component's."""
    return "concluded" in (item.acknowledgement, item.license.acknowledgement)


def _key(part: _Part) -> str:
    """For what has no bom-ref, so that its place in the file does not matter."""
    return codec.digest(msgspec.json.encode(part))
