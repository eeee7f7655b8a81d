"""Reading SPDX 3 documents in JSON-LD, with the AI, dataset and build profiles."""

import collections
from collections.abc import Iterator
from typing import Any

import msgspec

from modelseal import errors
from modelseal.core import codec, records
from modelseal.interop import foreign, graph

_TYPES: dict[str, records.Kind | None] = {
    "ai_AIPackage": "weights",
    "build_Build": "transformation",
    "dataset_DatasetPackage": "dataset",
    "software_File": None,
    "software_Package": None,
    "software_Snippet": "code",
}
_PURPOSES: dict[str, records.Kind] = {
    **dict.fromkeys(("application", "executable", "framework", "install", "library", "module", "source"), "code"),
    **dict.fromkeys(("deviceDriver", "firmware", "operatingSystem", "platform"), "environment"),
    "configuration": "config",
    "container": "image",
    "data": "dataset",
    "device": "hardware",
    "model": "weights",
}
_NEEDS = (
    "dependsOn hasDataFile hasDynamicLink hasOptionalDependency hasPrerequisite hasProvidedDependency hasStaticLink"
)
_HOLDS = "contains expandsTo hasAddedFile hasOptionalComponent"
# By relationship: the type and role of the edge from its `from` to its `to`. SPDX 3.0.0 has hasInputs and hasOutputs.
_FORWARD = {
    **dict.fromkeys(_NEEDS.split(), ("derived-from", graph.DEPENDS_ON)),
    **dict.fromkeys(_HOLDS.split(), ("derived-from", graph.CONTAINS)),
    **dict.fromkeys(("descendantOf", "hasInput", "hasInputs", "modifiedBy", "patchedBy"), ("derived-from", "")),
    "hasHost": ("ran-on", ""),
    "testedOn": ("evaluated-on", ""),
    "trainedOn": ("trained-on", ""),
    "usesTool": ("derived-from", "tool"),
}
_BACKWARD = {
    **dict.fromkeys(("ancestorOf", "configures", "copiedTo", "generates", "hasVariant"), ("derived-from", "")),
    **dict.fromkeys(("hasOutput", "hasOutputs"), ("produced-by", "")),
    "packagedBy": ("derived-from", graph.CONTAINS),
}
_ON_DATA = ("trainedOn", "testedOn")
_LICENSING = ("hasDeclaredLicense", "hasConcludedLicense")
_SETS = {"expandedlicensing_ConjunctiveLicenseSet": " AND ", "expandedlicensing_DisjunctiveLicenseSet": " OR "}
_NOTHING = ("NoAssertionElement", "NoneElement", "NoAssertionLicense", "NOASSERTION")
_REFERENCES = (
    "element",
    "rootElement",
    "from",
    "to",
    "originatedBy",
    "suppliedBy",
    "expandedlicensing_member",
    "expandedlicensing_subjectLicense",
    "expandedlicensing_subjectExtendableLicense",
    "expandedlicensing_subjectAddition",
)
_VALUES = ("verifiedUsing", "ai_hyperparameter", "ai_metric")
_LICENCE_CHARS = 2_000
_LICENCE_DEPTH = 20


class _Hash(msgspec.Struct):
    type: str = "Hash"
    algorithm: str = ""
    value: str = msgspec.field(default="", name="hashValue")


class _Pair(msgspec.Struct):
    key: str
    value: foreign.Scalar = ""


class _Element(msgspec.Struct):
    """The fields that we read, of every class."""

    type: str = ""
    name: foreign.Scalar = ""
    version: foreign.Scalar = msgspec.field(default="", name="software_packageVersion")
    purpose: str = msgspec.field(default="", name="software_primaryPurpose")
    download: str = msgspec.field(default="", name="software_downloadLocation")
    purl: str = msgspec.field(default="", name="software_packageUrl")
    hashes: list[_Hash] | _Hash = msgspec.field(default=[], name="verifiedUsing")
    originators: list[str] = msgspec.field(default=[], name="originatedBy")
    suppliers: list[str] = msgspec.field(default=[], name="suppliedBy")
    hyperparameters: list[_Pair] | _Pair = msgspec.field(default=[], name="ai_hyperparameter")
    metrics: list[_Pair] | _Pair = msgspec.field(default=[], name="ai_metric")
    personal: str = msgspec.field(default="", name="dataset_hasSensitivePersonalInformation")
    confidentiality: str = msgspec.field(default="", name="dataset_confidentialityLevel")
    build_type: str = msgspec.field(default="", name="build_buildType")
    relation: str = msgspec.field(default="", name="relationshipType")
    sources: list[str] = msgspec.field(default=[], name="from")
    targets: list[str] = msgspec.field(default=[], name="to")
    expression: str = msgspec.field(default="", name="simplelicensing_licenseExpression")
    members: list[str] = msgspec.field(default=[], name="expandedlicensing_member")
    or_later: list[str] = msgspec.field(default=[], name="expandedlicensing_subjectLicense")
    extended: list[str] = msgspec.field(default=[], name="expandedlicensing_subjectExtendableLicense")
    addition: list[str] = msgspec.field(default=[], name="expandedlicensing_subjectAddition")


def recognises(document: dict[str, Any]) -> bool:
    return "spdx.org/rdf/3." in str(document.get("@context")) or "spdxVersion" in document


def read(document: dict[str, Any]) -> foreign.Imported:
    if "spdxVersion" in document:
        raise errors.InputError(
            f"{document['spdxVersion']!s:.20} has no AI or dataset profile; write it as SPDX 3.0.1 or CycloneDX 1.6"
        )
    elements: dict[str, _Element] = {}
    nodes = foreign.listed(document.get("@graph", document))
    by_id = {str(node["@id"]): node for node in nodes if isinstance(node, dict) and "@id" in node}
    for raw in nodes:
        _collect(raw, elements, by_id)
    return _Reader(elements).read()


def _collect(raw: Any, elements: dict[str, _Element], by_id: dict[str, Any]) -> str:
    """File an element under its id. JSON-LD lets one be written out in any place that refers to it."""
    if isinstance(raw, str):
        return raw
    if not isinstance(raw, dict):
        raise errors.InputError(f"not valid SPDX: {raw!r:.50} stands where an element or its id belongs")
    key = str(raw.get("spdxId") or raw.get("@id") or codec.digest(msgspec.json.encode(raw)))
    if not (kind := raw.get("type") or raw.get("@type")):
        if raw.keys() - {"spdxId", "@id"}:
            raise errors.InputError(f"not valid SPDX: the element {key!r:.200} has no type")
        return key
    flat = raw | {"type": kind}
    for field in _REFERENCES:
        if raw.get(field) is not None:
            flat[field] = [_collect(item, elements, by_id) for item in foreign.listed(raw[field])]
    # A flattened document writes even a hash as a node of its own.
    for field in raw.keys() & _VALUES:
        flat[field] = [by_id.get(item, item) if isinstance(item, str) else item for item in foreign.listed(raw[field])]
    element = foreign.shaped(flat, _Element, f"SPDX, in {key!r:.200}")
    if elements.setdefault(key, element) != element:
        raise errors.InputError(
            f"the spdxId {key!r:.200} is used for two different elements, so a reference to it could mean "
            "either; give each its own"
        )
    return key


class _Reader:
    def __init__(self, elements: dict[str, _Element]) -> None:
        self.elements = elements
        self.result = foreign.Imported("SPDX 3")
        self.graph = graph.Graph(self.result)
        self._licences: dict[str, str] = {}

    def read(self) -> foreign.Imported:
        licences: dict[tuple[str, str], list[str]] = collections.defaultdict(list)
        for source, relation, target in self._relations():
            if relation in _LICENSING:
                licences[source, relation].append(self._licence(target))
        for key, element in self.elements.items():
            if element.type in _TYPES:
                declared, concluded = (foreign.joined(licences[key, relation]) for relation in _LICENSING)
                self.graph.add(key, self._node(key, element, declared, concluded))
        for source, relation, target in self._relations():
            if relation in _ON_DATA and source in self.graph.nodes:
                self._model_and_data(source, target)
        unread: collections.Counter[str] = collections.Counter()
        for source, relation, target in self._relations():
            if relation in _FORWARD:
                edge, role = _FORWARD[relation]
                self._link(source, edge, target, role)
            elif relation in _BACKWARD:
                edge, role = _BACKWARD[relation]
                self._link(target, edge, source, role)
            elif relation not in _LICENSING:
                unread[relation] += 1
        self.graph.write()
        if unread:
            counts = ", ".join(f"{relation} ({count})" for relation, count in sorted(unread.items()))
            self.result.notes.append(f"these relationships are not read as lineage, and were left out: {counts}")
        return self.result

    def _relations(self) -> Iterator[tuple[str, str, str]]:
        for key, element in self.elements.items():
            if element.relation and len(element.sources) != 1:
                raise errors.InputError(f"not valid SPDX: the relationship {key!r:.200} needs exactly one `from`")
            if element.type.endswith("Relationship") and not (element.relation and element.targets):
                self.result.notes.append(f"the relationship {key!r:.200} has no relationshipType or no `to`")
            for target in element.targets if element.relation else ():
                if not target.endswith(_NOTHING):
                    yield element.sources[0], element.relation, target

    def _link(self, source: str, edge: str, target: str, role: str = "") -> None:
        nodes = self.graph.nodes
        if any(key in self.elements and key not in nodes for key in (source, target)):
            kinds = " and ".join(self.elements[key].type for key in (source, target) if key in self.elements)
            self.result.notes.append(f"a relation between {kinds} joins no two artifacts, so it was left out")
            return
        if source in nodes and target in nodes:
            if nodes[target].kind == "transformation":
                edge, role = "produced-by", ""
            elif (nodes[source].kind, edge, nodes[target].kind) == ("transformation", "derived-from", "code"):
                edge = "used-code"
        self.graph.link(source, edge, target, role)

    def _model_and_data(self, source: str, target: str) -> None:
        """Being trained on something says more about what a package is than its purpose does."""
        if target not in self.graph.nodes:
            self.result.notes.append(f"the dataset {target!r:.200} is not described in this file")
            self.graph.add(target, graph.Node("dataset", target))
        implied: dict[str, records.Kind] = {source: "weights", target: "dataset"}
        for key, kind in implied.items():
            if self.graph.nodes[key].kind in ("code", "config"):
                self.graph.nodes[key].kind = kind

    def _node(self, key: str, element: _Element, declared: str, concluded: str) -> graph.Node:
        name = str(element.name) or key
        kind = _TYPES[element.type] or _PURPOSES.get(element.purpose)
        hashes = [
            h.value for h in foreign.listed(element.hashes) if (h.type, h.algorithm.lower()) == ("Hash", "sha256")
        ]
        parties = {self._name(party) for party in (*element.originators, *element.suppliers)}
        parameters = foreign.stated(
            version=str(element.version),
            purl=element.purl,
            buildType=element.build_type,
            hyperparameters={pair.key: pair.value for pair in foreign.listed(element.hyperparameters)},
            sensitivePersonalInformation=element.personal,
            confidentiality=element.confidentiality,
            # The BOM's author concluded it. Only the data office's signed decision permits a use.
            concludedLicence=concluded,
        )
        fields = foreign.stated(
            content=self.result.one_sha256(hashes, name),
            licence=declared,
            location=element.purl if element.download in ("", "NONE", "NOASSERTION") else element.download,
            contributors=tuple(sorted(parties)),
            parameters=parameters,
        )
        self.result.metrics += [foreign.Metric(pair.key, pair.value, name) for pair in foreign.listed(element.metrics)]
        fallback = "code" if element.type == "software_Package" else graph.guess_kind(name)
        return graph.Node(kind or fallback, name, fields)

    def _name(self, key: str) -> str:
        return str(self.elements[key].name or key) if key in self.elements else key

    def _licence(self, key: str, depth: int = 0) -> str:
        """As a licence expression."""
        if key not in self._licences:
            if depth > _LICENCE_DEPTH or len(text := self._expression(key, depth + 1)) > _LICENCE_CHARS:
                raise errors.InputError(f"the licence {key!r:.200} contains itself, or is too long to be one")
            self._licences[key] = "" if text in _NOTHING else text
        return self._licences[key]

    def _expression(self, key: str, depth: int) -> str:
        element = self.elements.get(key, _Element())
        if element.type in _SETS:
            text = _SETS[element.type].join(sorted(self._licence(member, depth) for member in element.members))
            return f"({text})" if depth > 1 else text
        if element.or_later:
            return self._licence(element.or_later[0], depth) + "+"
        if element.extended:
            return " WITH ".join(self._licence(part, depth) for part in (*element.extended, *element.addition))
        _, listed, identifier = key.partition("://spdx.org/licenses/")
        if key.endswith("NoneLicense"):
            return "NONE"
        return element.expression or (identifier if listed else self._name(key))
