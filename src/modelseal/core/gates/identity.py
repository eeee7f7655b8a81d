"""Identity: every digest recomputes, and every signature verifies against a trusted identity.

It does not show that the described bytes exist anywhere. The pin check and the container runtime do that.
"""

from collections.abc import Iterator

from modelseal.core import case, closure, codec, codes, findings, records
from modelseal.core.binding import config, serving

Code = codes.Code


def check(subject: case.Case, basis: case.Basis) -> Iterator[findings.Finding]:
    release = subject.release
    yield from subject.docket.invalid
    for graph in basis.lineages:
        yield from (finding for finding in graph.findings if finding.gate is codes.Gate.IDENTITY)
    if subject.name_taken_by:
        message = f"the name {release.name} was promoted as bundle {codec.short(subject.name_taken_by)}"
        yield findings.Finding(Code.NAME_REUSED, release.name, message)
    if release.bundle:
        yield from _components(release, release.bundle)
        yield from _config(release, release.bundle)
    elif not release.lineage.findings:
        message = f"no bundle record hashes to {codec.short(release.digest)}"
        yield findings.Finding(Code.BUNDLE_DIGEST_MISMATCH, release.digest, message)


def _components(release: closure.Closure, bundle: records.Bundle) -> Iterator[findings.Finding]:
    """Each role's record describes the very files, or the very image, that the role serves."""
    for image in serving.images(bundle.serving):
        if not serving.digest_of(image):
            yield findings.Finding(Code.IMAGE_NOT_PINNED, image, f"the bundle names the image {image} by tag")
    images = serving.image_digests(bundle.serving)
    for role, digest in release.components.items():
        if record := release.lineage.records.get(digest):
            files = release.files.get(role)
            if record.content not in ([records.content_of(files)] if files else images):
                message = f"{record.name} does not describe what the bundle serves as {role}"
                yield release.lineage.finding(Code.COMPONENT_MISMATCH, digest, message)
    if sum(map(len, release.files.values())) < len(bundle.files()):
        message = "two files share one role and one path"
        yield findings.Finding(Code.COMPONENT_MISMATCH, release.digest, message)


def _config(release: closure.Closure, bundle: records.Bundle) -> Iterator[findings.Finding]:
    for item in release.spec.config:
        listed = {key: (file.digest, file.size) for key, file in bundle.config.get(item.name, {}).items()}
        if item.name in bundle.config and not (config.is_intact(item) and config.pins(item) == listed):
            message = f"the release's copy of ConfigMap {item.name} is not what the bundle names"
            yield findings.Finding(Code.CONFIG_MISMATCH, item.name, message)
