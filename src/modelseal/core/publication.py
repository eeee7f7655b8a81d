"""Whether the way a model was selected would stand up in print: a second verdict, beside the six gates.

Three digests stay distinct, and none holds a later one: the component set (what was trained), the
runtime (how it is served) and the package (the bundle).
"""

import contextlib
from collections.abc import Iterator

from modelseal import errors
from modelseal.core import case, claims, closure, codec, codes, findings

Code = codes.Code
Problem = tuple[Code, str]


def component_set(release: closure.Closure) -> str:
    """The digest of the served components but for images, in the form that Noema manifests use."""
    served = {role: release.lineage.records.get(digest) for role, digest in release.components.items()}
    components = [
        {
            "id": record.name,
            "role": role,
            "format": str((record.parameters or {}).get("format", record.kind)),
            "sha256": (record.content or "").removeprefix("sha256:"),
        }
        for role, record in served.items()
        if record and record.kind != "image"
    ]
    return digest_of_components(components)


def digest_of_components(components: list[dict[str, str]]) -> str:
    """Each has an id, a role, a format and a sha256."""
    components = sorted(components, key=lambda component: (component["id"], component["role"]))
    kind = "noema.trained_artifact_runtime_components"
    return codec.digest(codec.canonical({"schema_version": 1, "kind": kind, "components": components}))


def runtime(release: closure.Closure) -> str:
    return codec.digest(codec.canonical(release.bundle.serving if release.bundle else {}))


def judge(subject: case.Case, basis: case.Basis) -> tuple[findings.Finding, ...] | None:
    """Empty if it is ready. None if the contract does not ask and no history is offered."""
    release, filed, wanted = subject.release, subject.docket, subject.terms.publication
    offered = filed.about(claims.Selection, release.digest)
    if not offered and wanted is None:
        return None
    standing = [signed for signed in offered if not filed.lifted(signed)]
    sealed = {name for graph in basis.lineages[1:] for name in (graph.root, *graph.described)}
    found = []
    if not any(filed.relied_on(signed) and not filed.superseded(signed) for signed in standing):
        found.append(findings.Finding(Code.SELECTION_MISSING, release.digest, "it has no selection history"))
    deployed, conflated = component_set(release), [release.digest]
    # A serving spec that was not written as canonical JSON may have no digest.
    with contextlib.suppress(errors.InputError):
        conflated.append(runtime(release))
    for signed in standing:
        flaws = list(problems(signed.body, deployed, wanted.min_replications if wanted else 0))
        if signed.body.population.digest in sealed:
            flaws.append((Code.SELECTED_ON_TEST_SET, "the selection population is the held-out set"))
        if any(each.component_set in conflated for each in signed.body.candidates):
            flaws.append((Code.DIGESTS_CONFLATED, "a runtime or package digest stands for a component set"))
        found += [findings.Finding(code, signed.claim.digest, message) for code, message in flaws]
    return findings.ordered(found)


def problems(history: claims.Selection, deployed: str | None, replications: int = 0) -> Iterator[Problem]:
    """What is wrong with a history in itself. `deployed` is the component set that it should have picked."""
    yield from _disclosure(history)
    if not history.program:
        yield Code.SEARCH_NOT_HASHED, "the search program has no digest"
    if history.population.role != "development":
        yield Code.SELECTED_ON_TEST_SET, f"selection used a {history.population.role} population"
    picked = winner(history)
    if picked is None or picked.id != history.winner:
        yield Code.WINNER_NOT_REPLAYED, f"the rule picks {picked.id if picked else 'nothing'}, not {history.winner}"
    elif deployed and picked.component_set != deployed:
        yield Code.WINNER_NOT_DEPLOYED, f"the deployed components are not those of the winner, {picked.id}"
    registered, reported = {package.id for package in history.packages}, set(history.results)
    for name in sorted(registered ^ reported):
        what = "has no result" if name in registered else "has a result but is not registered"
        yield Code.RESULTS_UNMATCHED, f"the package {name} {what}"
    if (count := count_replications(history)) < replications:
        yield Code.TOO_FEW_REPLICATIONS, f"it has {count} distinct replications, and {replications} are needed"


def _disclosure(history: claims.Selection) -> Iterator[Problem]:
    disclosed = {candidate.id for candidate in history.candidates}
    if not len(disclosed) == len(history.candidates) == history.attempted:
        message = f"{history.attempted} candidates were attempted, and {len(disclosed)} are disclosed once each"
        yield Code.CANDIDATE_UNDISCLOSED, message
    for candidate in history.candidates:
        if isinstance(candidate.objective, float | int) == bool(candidate.failure):
            yield Code.CANDIDATE_UNDISCLOSED, f"{candidate.id} needs either a finite objective or a failure reason"
        if not candidate.configuration:
            yield Code.SEARCH_NOT_HASHED, f"the configuration of {candidate.id} has no digest"
        if candidate.saw_test_set is not False:
            yield Code.SELECTED_ON_TEST_SET, f"{candidate.id} is not stated to have kept away from the test set"


def winner(history: claims.Selection) -> claims.Candidate | None:
    """Replay the rule: the best objective, with those within the tolerance of it tied."""
    sign = 1 if history.direction == "minimize" else -1
    scored = [(sign * c.objective, c) for c in history.candidates if isinstance(c.objective, float | int)]
    best = min((score for score, _ in scored), default=0.0)
    tied = [candidate for score, candidate in scored if score - best <= history.tolerance]
    if history.tie_break == "lowest-id":
        tied.sort(key=lambda candidate: candidate.id)
    return tied[0] if tied else None


def count_replications(history: claims.Selection) -> int:
    """Distinct allowed training manifests with a result, so that one checkpoint evaluated thrice counts once."""
    reported = set(history.results)
    manifests = {package.training_manifest for package in history.packages if package.id in reported}
    return len(manifests.intersection(history.allowed_manifests))
