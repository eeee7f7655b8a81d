"""`modelseal init`: a release file, a policy and, if need be, a workload."""

from pathlib import Path

import click

from modelseal.cli import authoring

_PRESETS = click.Choice(["sandbox", "standard", "safety-critical"])


@click.command("init")
@click.argument("model", required=False)
@click.option("--workload", multiple=True, type=click.Path(path_type=Path), help="Your Deployment, and its ConfigMaps.")
@click.option("--from", "manifest", type=click.Path(), help="A serving manifest, to write a pinned copy of.")
@click.option("--image", help="Your server's image, to write a Deployment for.")
@click.option("--preset", type=_PRESETS, default="standard", show_default=True, help="The contract to start from.")
@click.option("--name", help="The model's name.  [default: the workload's or the folder's]")
@click.option("-n", "--namespace", help="Where it will serve.  [default: the workload's, or the model's name]")
@click.option("--use", help="What it is used for.  [default: the model's name]")
@click.option(
    "--volume", "volumes", multiple=True, metavar="NAME=FOLDER", callback=authoring.pairs, help="What a volume holds."
)
@click.option("--in-image", metavar="NAME", help="The container or image volume whose image holds the weights.")
@click.option("--unpinned", multiple=True, metavar="NAME", help="A volume, or a name, that is no model.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=".", help="The folder to write in.")
@authoring.mirrors
def command(
    model: str | None,
    workload: tuple[Path, ...],
    manifest: str | None,
    image: str | None,
    preset: str,
    name: str | None,
    namespace: str | None,
    use: str | None,
    volumes: dict[str, str],
    in_image: str | None,
    unpinned: tuple[str, ...],
    out: Path,
    mirrors: dict[str, str],
) -> None:
    """Start a release from MODEL (a folder, or hf://org/name) and one of --workload, --from and --image.

    No file is ever overwritten.
    """
    from modelseal.authoring import releasefile, scaffold

    if sum(map(bool, (workload, manifest, image))) != 1 or (image and not model):
        raise click.UsageError("Give MODEL with --workload FILE or --image IMAGE, or give --from MANIFEST.")
    for option, value in (("--name", name), ("--namespace", namespace)):
        if value and value != scaffold.label(value):
            raise click.BadParameter(f"Kubernetes needs a name such as {scaffold.label(value)}", param_hint=option)
    scaffold.refuse_existing(out, [releasefile.DEFAULT_NAME])

    start = scaffold.Scaffold(out, preset, volumes, list(unpinned), in_image)
    if model and image:
        name = name or scaffold.label(Path(model.partition("@")[0].partition("#")[0]).resolve().name)
        start.generate(model, image, name)
    else:
        loaded = start.adopt(workload, model) if workload else start.convert(manifest or "", model, mirrors)
        name = name or scaffold.label(loaded.manifest["metadata"]["name"])
        namespace = namespace or loaded.manifest["metadata"].get("namespace")
    written = start.write(name, namespace or name, use or name)

    authoring.say(*start.notes, f"Wrote {', '.join(map(str, written))}")
    build = "modelseal build" + ("" if out == Path() else f" {out}")
    if preset == "sandbox":
        authoring.say(f"Next: {build}")
    else:
        authoring.say(
            f"Next: describe the lineage in {out / releasefile.DEFAULT_NAME}, and set the rubric in the policy.",
            f"Then give each signer a key (modelseal keygen NAME --role ROLE), and run: {build}",
        )
