"""`modelseal diff`: what changed between two releases."""

import functools
import os
from collections.abc import Callable

import click

from modelseal import errors, snapshot
from modelseal.cli import options
from modelseal.core import claims, closure, codec, diff, findings, impact


@click.command("diff")
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@options.namespace
@options.source
@options.output("json")
def command(
    old: str,
    new: str,
    namespace: str | None,
    paths: tuple[str, ...],
    kubeconfig: str | None,
    context: str | None,
    output: str,
) -> None:
    """Show what changed from A to B, and which of A's claims no longer bind.

    Each is a release's name, or a manifest file that holds one release and its rollbacks.
    """
    load = functools.cache(lambda: options.load(paths, kubeconfig, context, pods=False))
    before, after = (_release(name, namespace, load) for name in (old, new))
    changes, unbound = diff.changes(before, after), diff.unbound(before, after)
    if output == "json":
        rows = {"changes": [each._asdict() for each in changes], "unbound": [each._asdict() for each in unbound]}
        options.echo_json({"old": before.digest, "new": after.digest} | rows)
        return
    click.echo(findings.printable(f"{before.title} -> {after.title}"))
    if before.digest == after.digest:
        click.echo("They are the same bundle.")
    for change in changes:
        click.echo(findings.printable(f"  {change}"))
    if unbound:
        click.echo("Claims that no longer bind:")
    for claim in unbound:
        click.echo(findings.printable(f"  {claim.type} {codec.short(claim.digest)}: {claim.why}"))


def _release(text: str, namespace: str | None, load: Callable[[], snapshot.Snapshot]) -> closure.Closure:
    if text == "-" or os.path.isfile(text):
        held = list(impact.closures(snapshot.from_files([text]).verifier))
        bodies = [claim.body for _, each in held for claim in each.claims.parsed[0]]
        rollbacks = {body.rollback for body in bodies if isinstance(body, claims.Approval)}
        found = [(space, each) for space, each in held if each.digest not in rollbacks]
    else:
        everyone = impact.closures(load().verifier)
        found = [(space, each) for space, each in everyone if text in (each.name, f"{space}/{each.name}")]
    found = [(space, each) for space, each in found if namespace in (None, space)]
    if not found:
        raise errors.InputError(f"{text}: there is no such release, and no file that holds one")
    if len({each.digest for _, each in found}) > 1:
        names = ", ".join(f"{space}/{each.name}" for space, each in found)
        raise errors.InputError(f"{text} could be any of {names}. Give NAMESPACE/NAME, and -f FILE for a file.")
    release = found[0][1]
    if release.bundle is None:
        raise errors.InputError(f"{text}: no bundle record hashes to {release.digest}")
    return release
