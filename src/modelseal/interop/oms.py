"""Reading OpenSSF model signatures.

The statement's own subject is a root digest over the files' digests alone. Renaming a file can change what a
model does and leave the root as it was, so only the list is used.
"""

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from modelseal import errors
from modelseal.interop import foreign, graph, intoto
from modelseal.pins import tree

FORMAT = "OpenSSF model signature"


class _Resource(msgspec.Struct):
    name: str
    algorithm: str
    digest: str


class _Serialization(msgspec.Struct):
    method: str = "files"
    hash_type: str = "sha256"


class _Signature(msgspec.Struct):
    resources: list[_Resource]
    serialization: _Serialization


def read(subjects: list[intoto.Resource], predicate: Any) -> foreign.Imported:
    signature = foreign.shaped(predicate, _Signature, FORMAT)
    how = signature.serialization
    if how.method != "files" or any(resource.algorithm != "sha256" for resource in signature.resources):
        raise errors.InputError(
            f"this model was hashed by {how.method} with {how.hash_type}, which gives no file's SHA-256 to pin; "
            "sign it again with model_signing's defaults"
        )
    if len(subjects) != 1:
        raise errors.InputError(f"a model signature has one subject, not {len(subjects)}")
    name = subjects[0].name
    # A model that is a single file lists it as ".".
    result = _listed(name, [(name if item.name == "." else item.name, item.digest) for item in signature.resources])
    root = hashlib.sha256(b"".join(bytes.fromhex(item.digest.strip()[-64:]) for item in signature.resources))
    if root.hexdigest() != subjects[0].digest.get("sha256", "").lower():
        result.refuse("its root digest is not that of the files which it lists")
    return result


def read_early(subjects: list[intoto.Resource], predicate: Any) -> foreign.Imported:
    """Before version 1.0, the files were the statement's subjects."""
    return _listed("model", [(subject.name, subject.digest.get("sha256", "")) for subject in subjects])


def differences(signed: Mapping[str, str], present: Mapping[str, str]) -> Iterator[str]:
    """How a model's files differ from a signed list, by path and digest."""
    for path in sorted(signed.keys() | present.keys()):
        if path not in signed:
            yield f"{path} is not in the signed list"
        elif path not in present:
            yield f"{path} is signed, and missing"
        elif signed[path] != present[path]:
            yield f"{path} is not the file that was signed"


def _listed(name: str, listing: list[tuple[str, str]]) -> foreign.Imported:
    result, files = foreign.Imported(FORMAT), {}
    nodes = graph.Graph(result)
    for path, value in listing:
        if path in files:
            raise errors.InputError(f"the signed list names {path!r:.200} twice")
        if not (digest := result.sha256(value, path)):
            raise errors.InputError(f"the signed list has no SHA-256 digest for {path!r:.200}")
        files[path] = digest
    result.files = {path: digest for path, digest in files.items() if not _ignored(path)}
    if not result.files:
        raise errors.InputError("the signed list holds no file of a model")
    if ignored := len(files) - len(result.files):
        result.notes.append(
            f"{ignored:,} files of git or of the download cache are no part of a model, and were left out"
        )
    nodes.add("model", graph.Node("weights", name))
    for path, digest in result.files.items():
        nodes.add(f"file {path}", graph.Node(graph.guess_kind(path), path, {"content": digest}))
        nodes.link("model", "derived-from", f"file {path}", graph.CONTAINS)
    nodes.write()
    result.facts = {"files": len(result.files), "modelRecord": nodes.written["model"].digest}
    return result


def _ignored(path: str) -> bool:
    """As a pin list ignores it, so that a download and a plain copy give one record."""
    prefixes = itertools.accumulate(path.split("/", 2)[:2], "{}/{}".format)
    return any(tree.IGNORED.fullmatch(prefix) for prefix in prefixes)
