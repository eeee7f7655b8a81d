"""Records: the immutable nodes of a lineage. Edges are inside the digest, so one digest names an ancestry."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec

from modelseal import errors, limits
from modelseal.core import codec

Kind = Literal[
    "adapter",
    "bundle",
    "calibration",
    "code",
    "compiler",
    "config",
    "dataset",
    "environment",
    "hardware",
    "image",
    "prompt",
    "recipe",
    "routing",
    "rubric",
    "tokenizer",
    "transformation",
    "weights",
]
EdgeType = Literal[
    "component",
    "derived-from",
    "evaluated-on",
    "pooled",
    "produced-by",
    "ran-on",
    "trained-on",
    "used-code",
    "used-recipe",
]
KINDS: frozenset[str] = frozenset(get_args(Kind))
EDGE_TYPES: frozenset[str] = frozenset(get_args(EdgeType))

_ARTIFACTS = KINDS - {"bundle", "transformation"}
_LEARNERS = {"transformation", "weights", "adapter", "tokenizer", "calibration", "prompt", "routing"}
_ENDS: dict[str, tuple[Iterable[str], Iterable[str]]] = {
    "component": ({"bundle"}, _ARTIFACTS),
    "produced-by": (_ARTIFACTS, {"transformation"}),
    "derived-from": (_ARTIFACTS | {"transformation"}, _ARTIFACTS),
    "trained-on": (_LEARNERS, {"dataset"}),
    "evaluated-on": (_LEARNERS, {"dataset"}),
    "pooled": (_LEARNERS | {"dataset"}, {"dataset"}),
    "used-code": ({"transformation"}, {"code"}),
    "used-recipe": ({"transformation"}, {"recipe"}),
    "ran-on": ({"transformation"}, {"image", "environment", "hardware", "compiler"}),
}
ALLOWED_EDGES = frozenset(
    (source, edge, target) for edge, ends in _ENDS.items() for source, target in itertools.product(*ends)
)
"""Each (source kind, edge type, target kind) that a closure may hold."""


class _Stored(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel", gc=False):
    pass


class Edge(_Stored, frozen=True):
    to: str
    type: str = ""
    role: str = ""


class File(_Stored, frozen=True):
    digest: codec.Digest
    role: str
    size: Annotated[int, msgspec.Meta(ge=0, lt=2**53)]  # what canonical JSON can hold


class Root(_Stored, frozen=True):
    """A volume whose files the pin check verifies."""

    files: dict[str, File]
    source: str = ""
    """The shared volume that the files are copied from. Without one they are checked where they lie."""
    sub_path: str = ""
    """The folder, in the volume that the check reads, that holds the files."""


class Bundle(_Stored, frozen=True):
    model: str
    serving: dict[str, Any]
    """The bound part of the pod template."""
    roots: dict[str, Root] = {}
    """By the name of the volume that the server reads."""
    config: dict[str, dict[str, File]] = {}
    """The entries of each ConfigMap, by its content name."""

    def files(self) -> list[tuple[str, File]]:
        groups = (*(root.files for root in self.roots.values()), *self.config.values())
        return [entry for group in groups for entry in group.items()]


class Record(_Stored, frozen=True):
    schema: Literal["modelseal.dev/record/v1"]
    kind: Kind
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=253)]
    content: codec.Digest | None = None
    """The digest of the bytes that it describes. A transformation or a machine has none."""
    edges: tuple[Edge, ...] = ()
    location: str = ""
    licence: str = ""
    """As declared. Whether a use is allowed is a separate, signed decision."""
    provenance: Literal["known", "unknown"] | None = None
    commit: str = ""
    contributors: tuple[str, ...] = ()
    parameters: dict[str, Any] | None = None
    bundle: Bundle | None = None


_decoder = msgspec.json.Decoder(Record)


def new(kind: Kind, name: str, **fields: Any) -> Record:
    return Record("modelseal.dev/record/v1", kind, name, **fields)


def write(record: Record) -> str:
    """The text to store. The order in which edges were listed does not change it."""
    edges = tuple(sorted(set(record.edges), key=lambda edge: (edge.type, edge.role, edge.to)))
    data = codec.canonical(msgspec.structs.replace(record, edges=edges or ()))
    parse(data)
    return data.decode()


def digest(text: str) -> str:
    return codec.digest(text.encode(errors="surrogatepass"))


def parse(data: bytes) -> Record:
    if len(data) > limits.RECORD_BYTES:
        raise errors.InputError(f"a record may have at most {limits.RECORD_BYTES} bytes")
    record = codec.decode(data, _decoder)
    if (record.kind == "bundle") != (record.bundle is not None):
        raise errors.InputError("the field `bundle` belongs to records of kind bundle, and they need it")
    return record


def listing(files: Mapping[str, File]) -> bytes:
    """The pin list of these files, as `modelseal pins create` writes it."""
    pins = {path: {"digest": file.digest, "size": file.size} for path, file in files.items()}
    return codec.canonical({"files": pins, "schema": "modelseal.dev/pins/v1"})


def content_of(files: Mapping[str, File]) -> str:
    """The content digest of a component: its file's own if it has one, else that of its pin list."""
    if len(files) == 1:
        return next(iter(files.values())).digest
    return codec.digest(listing(files))


Parsed = dict[str, Record | errors.InputError]


class Shelf:
    """The records of one object. Nothing is hashed or parsed until a verdict needs it."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    @functools.cached_property
    def by_digest(self) -> Parsed:
        parsed: Parsed = {}
        for text in self.texts:
            data = text.encode(errors="surrogatepass")
            try:
                parsed[codec.digest(data)] = parse(data)
            except errors.InputError as error:
                parsed[codec.digest(data)] = error
        return parsed
