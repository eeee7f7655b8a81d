"""What a builder attests to: that these outputs came from exactly a transformation's inputs."""

from collections.abc import Iterator
from typing import NamedTuple

from modelseal.core import claims, closure, codec, docket, lineage, records


class Output(NamedTuple):
    """A record that a transformation produced."""

    lineage: lineage.Lineage
    digest: str
    record: records.Record
    transformation: records.Record


def outputs(graph: lineage.Lineage) -> Iterator[Output]:
    for digest, record in graph.produced.items():
        if graph.exposure(digest) > lineage.Exposure.POOL:
            for edge, target in graph.targets(record):
                if edge.type == "produced-by":
                    yield Output(graph, digest, record, target)


def provenance(output: Output, builder: str) -> claims.Build:
    """The predicate that attests to an output as it is recorded. It lists what went in, and nothing that did not."""
    dependencies = {
        name: claims.Dependency(name=record.name, digest=dict([name.partition(":")[::2]]))
        for edge, record in output.lineage.targets(output.transformation)
        if edge.type not in lineage.WEAK_EDGES
        for name in _names(record)
    }
    definition = claims.BuildDefinition(
        claims.BUILD_TYPE,
        {"transformation": output.transformation.name},
        tuple(dependencies[name] for name in sorted(dependencies)),
    )
    return claims.Build(definition, {"builder": {"id": builder}})


def attestations(output: Output, release: closure.Closure, filed: docket.Docket) -> list[docket.Signed[claims.Build]]:
    """The build claims that name an output: by its content digest, or by every one of its files."""
    content = output.record.content
    roles = release.roles.get(output.digest, ())
    files = {file.digest for role in roles for file in release.files.get(role, {}).values()}
    return [
        signed
        for signed in filed.about(claims.Build, content, min(files, default=None))
        if content in signed.claim.subjects or files <= signed.claim.subjects
    ]


def difference(output: Output, build: claims.Build) -> str | None:
    """How the attested inputs differ from the recorded ones."""
    attested = build.inputs
    ours = build.build_definition.build_type == claims.BUILD_TYPE
    used: set[str] = set()
    pooled: set[str] = set()
    for edge, record in output.lineage.targets(output.transformation):
        names = _names(record)
        if edge.type == "pooled":
            pooled.update(names)
        elif edge.type not in lineage.WEAK_EDGES:
            used.update(names)
            # Provenance from other builders rarely lists the machine, and often lists more than the inputs.
            if names and attested.isdisjoint(names) and (ours or edge.type != "ran-on"):
                return f"was not built from the {record.kind} {record.name} that is recorded"
    if output.lineage.whole and (hidden := (attested if ours else attested & pooled) - used):
        return f"was also built from {codec.short(min(hidden))}, which is not recorded as an input"
    return None


def _names(record: records.Record) -> list[str]:
    names = [record.content] if record.content else []
    return [*names, f"gitCommit:{record.commit}"] if record.commit else names
