"""`modelseal render`: the manifests of a release, for git and kubectl apply."""

from datetime import datetime
from pathlib import Path

import click

from modelseal import errors, files, snapshot
from modelseal.authoring import editing, endpoints, policy, registry, rendering
from modelseal.cli import authoring, options


@click.command("render")
@authoring.release
@click.option("--out", type=click.Path(dir_okay=False), help="The file to write.  [default: standard output]")
@click.option("--endpoint", is_flag=True, help="Write a ModelEndpoint in place of the Deployment and its Service.")
@click.option("--hot", is_flag=True, help="With --endpoint: keep the rollback's pods ready.")
@click.option("--checker-image", help="modelseal's image.  [default: the TrustPolicy's last, or else the cluster's]")
@authoring.policy
@authoring.mirrors
@options.at
def command(
    release: str | None,
    out: str | None,
    endpoint: bool,
    hot: bool,
    checker_image: str | None,
    source: str | None,
    namespace: str | None,
    mirrors: dict[str, str],
    at: datetime,
) -> None:
    """Write a release, its rollback, its config and its pinned workload, for one kubectl apply.

    A release that would be refused is written too, with the reasons.
    """
    if hot and not endpoint:
        raise click.UsageError("--hot needs --endpoint.")
    if out:
        options.refuse_overwrite("--out", out, "kind: ModelRelease")
    target, rules = authoring.load(release, source, namespace)
    closures, index = policy.with_rollbacks(target), target.index()
    own = closures[-1]
    manifests = rendering.releases(closures, rules.namespace)
    if endpoint:
        manifests += endpoints.manifests(index, rules.namespace, hot)
    else:
        image = _checker(rules, checker_image, mirrors) if own.bundle and own.bundle.roots else ""
        manifests += rendering.workload(own, index, rules.namespace, rules.terms, image)

    text = files.dump_yaml(manifests)
    if out:
        files.write_atomic(out, text)
        authoring.say(f"Wrote {len(manifests)} objects for the namespace {rules.namespace} to {out}", err=True)
    else:
        click.echo(text.encode(), nl=False)
    large = rendering.oversized(manifests)
    if large:
        authoring.say(f"Too large for a client-side apply, so use --server-side: {', '.join(large)}", err=True)
    if not rules.verdict(target, at).admitted:
        authoring.what_next(target, rules, at, err=True)
    elif out:
        paths = [out] if rules.source == policy.CLUSTER else [rules.source, out]
        apply = "kubectl apply" + " --server-side" * bool(large) + "".join(f" -f {path}" for path in paths)
        authoring.say(f"Next: {apply}", err=True)


def _checker(rules: policy.Policy, asked: str | None, mirrors: registry.Mirrors) -> str:
    """The pin check's image. Offline verdicts know only the policy's list, so a new one is added there."""
    listed = rules.verifier.checker_images(rules.namespace)
    if listed and not asked:
        return listed[-1]
    image = registry.resolve(asked, mirrors) if asked else _installed()
    if image not in listed:
        if not Path(rules.source).is_file():
            raise errors.InputError(f"{image} is not trusted. Add it to the TrustPolicy's checkerImages.")
        edited = editing.PolicyFile(Path(rules.source))
        edited.add_checker(rules.terms.trust_policy, image)
        edited.save()
        authoring.say(f"Added {image} to checkerImages in {rules.source}", err=True)
    return image


def _installed() -> str:
    fix = "Pass --checker-image with the image that the chart runs."
    try:
        images = snapshot.from_cluster(pods=False).world.checker_images
    except errors.ModelsealError as error:
        message = f"the policy lists no image for the pin check, and the cluster cannot say ({error}). {fix}"
        raise errors.UnavailableError(message) from error
    if not images:
        raise errors.UnavailableError(f"neither the policy nor the cluster lists an image for the pin check. {fix}")
    return images[-1]
