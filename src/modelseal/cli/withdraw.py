"""`modelseal withdraw`: show what would happen, ask, and create the Withdrawal."""

import asyncio
import itertools
import re
import sys
from datetime import UTC, datetime

import click

from modelseal import consequences, errors, files, snapshot
from modelseal.api import base, restrictions, validation
from modelseal.cli import options, subjects
from modelseal.core import codec, findings, impact, world


@click.command("withdraw", epilog=f"SUBJECT is {subjects.HELP}.")
@click.argument("subject")
@click.option("--reason", required=True, help="Why it may no longer be relied on.")
@click.option("--at", "effective", type=options.Instant(), help="Take effect then, not now.")
@click.option("--dry-run", is_flag=True, help="Show the consequences, and stop.")
@click.option("--out", type=click.Path(dir_okay=False), help="Write the manifest here for git, and create nothing.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--wait", is_flag=True, help="Wait until no withdrawn pod runs and each rollback is observed.")
@click.option("--timeout", type=click.IntRange(1), default=900, show_default=True, help="Seconds to wait.")
@options.source
def command(
    subject: str,
    reason: str,
    effective: datetime | None,
    dry_run: bool,
    out: str | None,
    yes: bool,
    wait: bool,
    timeout: int,
    paths: tuple[str, ...],
    kubeconfig: str | None,
    context: str | None,
) -> None:
    """Withdraw SUBJECT from the whole cluster. Only a signed reinstatement undoes it."""
    if paths and not (dry_run or out):
        raise click.UsageError("With -f there is no cluster to change. Add --dry-run or --out FILE.")
    if wait and out:
        raise click.UsageError("--out creates nothing, so there is nothing to --wait for.")
    read, now = options.load(paths, kubeconfig, context), datetime.now(UTC)
    closures = [each for _, each in impact.closures(read.verifier)]
    known = impact.graph(read.verifier).records
    digest = subjects.resolve(subject, closures, known)
    # The bytes, and not one record of them, so that describing them anew escapes nothing.
    digest = (known[digest].content or digest) if digest in known else digest
    fields = {"subject": digest, "reason": reason, "effectiveAt": effective}
    spec = validation.validate(restrictions.WithdrawalSpec, fields, "the withdrawal").manifest()
    metadata = {"name": _name(read, subject, digest)}
    manifest = {"apiVersion": base.API_VERSION, "kind": "Withdrawal", "metadata": metadata, "spec": spec}
    at = max(effective or now, now)
    effects = _preview(read, manifest, subject, at)
    if dry_run:
        return
    if out:
        text = files.dump_yaml([manifest])
        options.refuse_overwrite("--out", out, text)
        files.write_atomic(out, text)
        click.echo(f"Wrote {out}. It takes effect when it is applied.")
        return
    if not yes:
        if not sys.stdin.isatty():
            raise errors.InputError("nothing was withdrawn: there is no terminal to ask on. Pass --yes.")
        if not click.confirm("Withdraw it? This cannot be deleted"):
            raise click.exceptions.Exit(1)
    asyncio.run(_create(manifest, kubeconfig, context))
    click.echo(f"Created Withdrawal {metadata['name']}" + (f", from {findings.when(at)}" if at > now else ""))
    if wait:
        from modelseal.cli import waiting

        going = (effect.workload for effect in effects if effect.outcome in ("rolls back", "stops"))
        bundles = {(each.key.namespace, each.bundle) for each in going}
        if not waiting.until_settled(bundles, kubeconfig, context, timeout + (at - now).total_seconds()):
            raise click.exceptions.Exit(1)


def _name(read: snapshot.Snapshot, subject: str, digest: str) -> str:
    stem = "" if subject.startswith("sha256:") else re.sub(r"[^a-z0-9]+", "-", subject.lower())[-40:].strip("-")
    name = f"{stem or 'withdrawal'}-{digest[7:15]}"
    candidates = itertools.chain([name], (f"{name}-{count}" for count in itertools.count(2)))
    return next(each for each in candidates if not read.world.has(world.Key("Withdrawal", "", each)))


def _preview(
    read: snapshot.Snapshot, manifest: snapshot.Manifest, subject: str, at: datetime
) -> list[consequences.Effect]:
    digest = manifest["spec"]["subject"]
    affected, effects = impact.releases(read.verifier, digest, at), consequences.of_withdrawal(read, manifest, at)
    what = digest if subject == digest else f"{subject} ({codec.short(digest)})"
    click.echo(findings.printable(f"{what} reaches {len(affected)} release{'s' * (len(affected) != 1)}."))
    for name, _ in read.verifier.hearing("", at).cluster_docket().withdrawals(digest):
        click.echo(f"The Withdrawal {name} already names it.")
    if affected:
        rows = [
            (f"{each.namespace}/{each.name}", ", ".join(each.actions) or "nothing", findings.route(each.worst.path))
            for each in affected
        ]
        options.echo_table(("RELEASE", "ACTION", "PATH"), rows)
    for effect in effects:
        joint = " " if effect.outcome == "rolls back" else ": "
        line = f"{effect.workload.name} ({effect.release}) {effect.outcome}{joint}{effect.detail}"
        click.secho(findings.printable(line), fg="red" if effect.outcome == "stops" else None)
    if not effects:
        click.echo("No running workload changes.")
    return effects


async def _create(manifest: snapshot.Manifest, kubeconfig: str | None, context: str | None) -> None:
    from modelseal.kube import client, resources

    async with client.connect(kubeconfig, context) as cluster:
        review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
        caller = await cluster.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", review)
        spec = manifest["spec"] | {"requestedBy": caller["status"]["userInfo"]["username"]}
        await cluster.create(resources.WITHDRAWALS, manifest | {"spec": spec})
