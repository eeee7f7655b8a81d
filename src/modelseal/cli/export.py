"""`modelseal export`: a release's closure in another tool's format."""

import importlib.metadata
import json
from datetime import datetime

import click

from modelseal import errors, files
from modelseal.cli import options
from modelseal.interop import cyclonedx_export, subject, vstd_export

_WRITERS = {"cyclonedx": cyclonedx_export.write, "vstd": vstd_export.write}


@click.command("export")
@click.argument("name", metavar="RELEASE")
@click.option("--format", "form", required=True, type=click.Choice(list(_WRITERS)), help="What to write.")
@click.option("--out", type=click.Path(dir_okay=False), help="Write this file, not standard output.")
@options.namespace
@options.source
@options.at
def command(
    name: str,
    form: str,
    out: str | None,
    namespace: str | None,
    paths: tuple[str, ...],
    kubeconfig: str | None,
    context: str | None,
    at: datetime,
) -> None:
    """Write the closure of the ModelRelease RELEASE as a CycloneDX 1.6 ML-BOM or a VSTD-DATA-0.1 receipt."""
    loaded = options.load(paths, kubeconfig, context, pods=False)
    releases = {space: named for space, named in loaded.world.releases.items() if namespace in (None, space)}
    homes = sorted(space for space, named in releases.items() if name in named)
    if not homes:
        known = ", ".join(sorted({other for named in releases.values() for other in named})[:20]) or "none"
        raise errors.InputError(f"there is no ModelRelease {name!r}; those found are: {known}")
    if len(homes) > 1:
        raise errors.InputError(f"{name} is in the namespaces {', '.join(homes)}; choose one with -n")
    release = subject.gather(loaded.verifier.hearing(homes[0], at), name, at)
    text = json.dumps(_WRITERS[form](release, importlib.metadata.version("modelseal")), indent=2)
    if out:
        files.write_atomic(out, text + "\n")
        click.echo(f"Wrote {len(release.entries):,} records to {out}")
    else:
        click.echo(text)
