"""Build Dockerfiles, with Docker beside kind and with buildah otherwise."""

import os
import pathlib
import shutil
import tempfile
from collections.abc import Mapping

from harness import cache, cluster, ingredients, kind, processes, tools

REPOSITORY = pathlib.Path(__file__).parents[1]


def modelseal(target: cluster.Cluster) -> str:
    """Build modelseal's own image from the work tree, push it and return it by digest."""
    return build(target, REPOSITORY, "modelseal")


def build(target: cluster.Cluster, context: pathlib.Path, name: str, args: Mapping[str, str] | None = None) -> str:
    """Build `context`/Dockerfile, push it as `name` and return `registry/name@sha256:…`."""
    return target.push(bake(context, args), name)


def bake(context: pathlib.Path, args: Mapping[str, str] | None = None) -> str:
    """Build without a cluster, perhaps while one starts. The result is for `Cluster.push`.

    buildah reaches no registry: the Dockerfile gets its base in `ARG BASE`, and `ARG PIP_FLAGS` points
    pip at wheels for the context's requirements.txt or uv.lock, which it must show at /src/wheels.
    """
    args = dict(args or {})
    files = _read_context(context)
    key = cache.key(repr(sorted(args.items())), *(cache.key(name, oct(mode), data) for name, mode, data in files))
    if kind.available():
        image = f"modelseal-harness:{key}"
        processes.run(["docker", "build", *_flags(args), f"--tag={image}", context])
        return image

    def fill(layout: pathlib.Path) -> None:
        with tempfile.TemporaryDirectory(dir=cache.ROOT) as scratch:
            staged = pathlib.Path(scratch)
            for name, mode, content in files:
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(content)
                (staged / name).chmod(mode)
            _buildah(staged, args, layout)

    tools.require(*tools.NATIVE)
    return str(cache.folder("images", cache.key(key, ingredients.base(context)), fill, keep=16))


def _buildah(context: pathlib.Path, args: dict[str, str], layout: pathlib.Path) -> None:
    wheels = ingredients.gather(context)
    args = {"BASE": ingredients.base(context), **args}
    if wheels:
        shutil.copytree(wheels, context / "wheels" / wheels.name, copy_function=os.link)
        # The folder is named by its contents because buildah's layer cache does not look inside mounts.
        args["PIP_FLAGS"] = f"--no-index --find-links /src/wheels/{wheels.name}"
    built = context.with_suffix(".id")
    options = ["--layers", "--isolation=chroot", "--pull-never", f"--iidfile={built}"]
    try:
        # One build of a Dockerfile at a time, so that the next finds the layers they share.
        with cache.lock(f"build-{cache.key((context / 'Dockerfile').read_bytes())}"):
            processes.run([*ingredients.BUILDAH, "build", *options, *_flags(args), context])
        processes.run([*ingredients.BUILDAH, "push", built.read_text(), f"oci:{layout}"])
    finally:
        built.unlink(missing_ok=True)


def _read_context(context: pathlib.Path) -> list[tuple[str, int, bytes]]:
    """Read each file once, so that what is hashed is what is built while the work tree changes.

    Of .dockerignore only one form is understood: `*`, then `!path` for each path to keep.
    """
    ignore = context / ".dockerignore"
    rules = ignore.read_text().splitlines() if ignore.exists() else []
    tops = [context]
    if "*" in rules:
        tops = [context / "Dockerfile", *(context / rule[1:] for rule in rules if rule.startswith("!"))]
    paths = {path for top in tops for path in [top, *top.rglob("*")]}
    return [
        (str(path.relative_to(context)), path.stat().st_mode & 0o777, path.read_bytes())
        for path in sorted(paths)
        if path.is_file() and "__pycache__" not in path.parts
    ]


def _flags(args: Mapping[str, str]) -> list[str]:
    return [f"--build-arg={name}={value}" for name, value in args.items()]
