"""Reading in-toto predicates that describe artifacts: SLSA provenance, test results and releases."""

from typing import Any, Literal

import msgspec

from modelseal.core import records
from modelseal.interop import foreign, graph


class Resource(msgspec.Struct):
    """A ResourceDescriptor."""

    name: str = ""
    uri: str = ""
    digest: dict[str, str] = {}
    download: str = msgspec.field(default="", name="downloadLocation")


class _Definition(msgspec.Struct, rename="camel"):
    build_type: str
    external_parameters: dict[str, Any] = {}
    resolved_dependencies: list[Resource] = []


class _Builder(msgspec.Struct):
    id: str = ""


class _Run(msgspec.Struct):
    builder: _Builder = msgspec.field(default_factory=_Builder)
    metadata: dict[str, Any] = {}


class _Provenance(msgspec.Struct, rename="camel"):
    build_definition: _Definition
    run_details: _Run = msgspec.field(default_factory=_Run)


class _TestResult(msgspec.Struct, rename="camel"):
    result: Literal["PASSED", "WARNED", "FAILED"]
    configuration: list[Resource] = []
    url: str = ""
    passed_tests: list[str] = []
    warned_tests: list[str] = []
    failed_tests: list[str] = []


class _Release(msgspec.Struct, rename="camel"):
    purl: str
    release_id: foreign.Scalar = ""
    package_id: foreign.Scalar = ""


def provenance(subjects: list[Resource], predicate: Any) -> foreign.Imported:
    """A transformation, with what went into it and what came out. SLSA does not say which data trained."""
    build = foreign.shaped(predicate, _Provenance, "SLSA v1 provenance")
    definition, builder = build.build_definition, build.run_details.builder.id
    result = foreign.Imported("SLSA v1 provenance", facts=foreign.stated(builder=builder))
    name = definition.external_parameters.get("transformation") or f"build of {_title(subjects)}"
    parameters = foreign.stated(
        buildType=definition.build_type,
        builder=builder,
        invocationId=build.run_details.metadata.get("invocationId"),
        externalParameters=definition.external_parameters,
    )
    nodes = graph.Graph(result)
    nodes.add("build", graph.Node("transformation", str(name), {"parameters": parameters}))
    for key in _add(nodes, "input", definition.resolved_dependencies):
        nodes.link("build", "used-code" if nodes.nodes[key].kind == "code" else "derived-from", key)
    for key in _add(nodes, "output", subjects):
        nodes.link(key, "produced-by", "build")
    nodes.write()
    if not subjects:
        result.notes.append(
            "this is a bare predicate, so it names no output and satisfies nothing. Sign it about one: "
            "cosign attest-blob --type slsaprovenance1 --predicate FILE OUTPUT"
        )
    return result


def test_result(subjects: list[Resource], predicate: Any) -> foreign.Imported:
    tests = foreign.shaped(predicate, _TestResult, "in-toto test result")
    counts = {"passed": len(tests.passed_tests), "warned": len(tests.warned_tests), "failed": len(tests.failed_tests)}
    result = foreign.Imported("in-toto test result", facts=foreign.stated(result=tests.result, **counts, url=tests.url))
    nodes = graph.Graph(result)
    _add(nodes, "subject", subjects)
    _add(nodes, "configuration", tests.configuration, "rubric")
    nodes.write()
    if tests.result == "FAILED" or tests.failed_tests:
        result.alerts.append(f"tests of {_title(subjects)} FAILED: {', '.join(tests.failed_tests) or 'none is named'}")
    result.notes.append("a test result names no use, held-out set or metric, so it does not count as an evaluation")
    return result


def release(subjects: list[Resource], predicate: Any) -> foreign.Imported:
    published = foreign.shaped(predicate, _Release, "in-toto release")
    facts = foreign.stated(purl=published.purl, releaseId=published.release_id, packageId=published.package_id)
    result = foreign.Imported("in-toto release", facts=facts)
    nodes = graph.Graph(result)
    _add(nodes, "subject", [msgspec.structs.replace(item, uri=item.uri or published.purl) for item in subjects])
    nodes.write()
    result.notes.append("a release statement says what a registry published; it does not count as an approval")
    return result


def _title(subjects: list[Resource]) -> str:
    return min((_name(subject) for subject in subjects), default="an unnamed output")


def _name(resource: Resource) -> str:
    return resource.name or resource.uri or resource.download or min(resource.digest.values(), default="")


def _add(nodes: graph.Graph, group: str, resources: list[Resource], kind: records.Kind | None = None) -> list[str]:
    keys: list[str] = []
    for resource in resources:
        name, digests = _name(resource), resource.digest
        # Older builders give a commit as "sha1", which elsewhere is the digest of a file.
        commit = digests.get("gitCommit") or (digests.get("sha1", "") if resource.uri.startswith("git+") else "")
        content = nodes.result.sha256(digests.get("sha256", ""), name)
        fields = foreign.stated(content=content, commit=commit, location=resource.download or resource.uri)
        guess = graph.guess_kind(resource.name, resource.uri)
        keys.append(f"{group} {len(keys)}")
        nodes.add(keys[-1], graph.Node(kind or ("code" if commit and guess == "config" else guess), name, fields))
    return keys
