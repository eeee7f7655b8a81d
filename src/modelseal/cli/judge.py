"""`modelseal judge`: sign one claim that stands alone, and write it as a Judgement."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from modelseal import errors, files, snapshot
from modelseal.api import base
from modelseal.cli import authoring, options, signing, subjects
from modelseal.core import claims, codes, docket, impact, judgements, permissions, waivers, world
from modelseal.core.signing import envelopes

Made = tuple[Sequence[str], claims.Body]
"""The digests that a claim is about, and what it says."""

reason = click.option("--reason", required=True, help="Why.")
subject = click.argument("subject")


@click.group("judge", epilog=f"A SUBJECT is {subjects.HELP}.")
def command() -> None:
    """Sign a judgement, and print the manifest to apply.

    Judgements are added, never edited. Names are looked up in the cluster, or in the manifests given with -f.
    If what was read shows that the judgement would not count, it is still printed, and the exit status is 1.
    """


@dataclasses.dataclass
class _Context:
    load: Callable[[], snapshot.Snapshot]
    now: datetime

    def digest(self, text: str) -> str:
        if plain := subjects.without_lookup(text):
            return plain
        read = self.load()
        closures = [each for _, each in impact.closures(read.verifier)]
        filed = [each.claim for each in read.world.judgements.values()]
        named = {key.name: each.claim.digest for key, each in read.world.judgements.items() if key.kind == "Judgement"}
        return named.get(text) or subjects.resolve(text, closures, impact.graph(read.verifier).records, filed)


def _judgement(make: Callable[..., Made]) -> Callable[..., None]:
    """Give a function that words a claim the options, the signing and the output that all share."""

    @signing.options
    @options.source
    @functools.wraps(make)
    def run(
        paths: tuple[str, ...],
        kubeconfig: str | None,
        context: str | None,
        key: str | None,
        unsigned: str | None,
        **own: Any,
    ) -> None:
        signing.require(key, unsigned)
        load = functools.cache(lambda: options.load(paths, kubeconfig, context, pods=False))
        try:
            digests, body = make(_Context(load, datetime.now(UTC)), **own)
        except ValueError as error:
            raise errors.InputError(str(error)) from error
        text = signing.produce([(body.label, digest) for digest in digests], body, key, unsigned)
        if text is None:
            authoring.say("Then run: modelseal judge wrap BUNDLE", err=True)
            return
        manifest = _manifest(text)
        click.echo(files.dump_yaml([manifest]), nl=False)
        if load.cache_info().currsize and load().world.trust:
            _check(load().world, manifest)

    return run


def _check(known: world.World, manifest: snapshot.Manifest) -> None:
    """The cluster accepts a Judgement that counts for nothing. Its signer's key may yet come in the same commit."""
    known.put(manifest)
    if found := judgements.verify(known, known.judgements[world.key_of(manifest)], datetime.now(UTC)).findings:
        authoring.say("As it stands, this would not count:", *(f"  {finding}" for finding in found), err=True)
        raise click.exceptions.Exit(1)


def _manifest(text: str) -> snapshot.Manifest:
    claim = claims.Claim(text)
    if claim.body is None:
        raise errors.InputError(f"its predicate type {claim.predicate_type!r} satisfies nothing")
    metadata = {"name": f"{claim.body.label}-{claim.id[7:19]}"}
    return {"apiVersion": base.API_VERSION, "kind": "Judgement", "metadata": metadata, "spec": {"claim": text}}


@command.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path())
def wrap(paths: tuple[str, ...]) -> None:
    """Turn claims that are already signed, by cosign or by `attest`, into Judgements."""
    made: list[snapshot.Manifest] = []
    for path in paths:
        text = files.read_text(path)
        try:
            if not (signed := envelopes.split(text)):
                raise errors.InputError("is empty")
            made += map(_manifest, signed)
        except errors.InputError as error:
            raise errors.InputError(f"{files.name(path)}: {error}") from error
    click.echo(files.dump_yaml(made), nl=False)


@command.command()
@subject
@click.option("--use", "uses", multiple=True, required=True, help="A use that the decision covers. Repeatable.")
@click.option("--until", type=options.Instant(), help="When the decision ends.")
@click.option("--deny", is_flag=True, help="Deny these uses, in place of permitting them.")
@click.option("--basis", default="", help="The agreement or ground that it rests on.")
@_judgement
def renew(known: _Context, subject: str, uses: tuple[str, ...], until: datetime | None, deny: bool, basis: str) -> Made:
    """Decide again on a dataset's use, citing its licence as declared today. Role: data-office."""
    digest, read = known.digest(subject), known.load()
    graph = impact.graph(read.verifier)
    dockets = [read.verifier.hearing(space, known.now).cluster_docket() for space in read.world.labels or [""]]
    described = {record: graph.records[record] for record in graph.matching(digest)}
    corrections = {permissions.corrected_licence(filed, digest, *described) for filed in dockets}
    licences = set(filter(None, corrections)) or {record.licence for record in described.values()}
    if len(licences) > 1:
        raise errors.InputError(
            f"{subject} is declared as {' and '.join(sorted(licences))}. Run: modelseal judge declare"
        )
    decision = claims.DataUse(
        known.now, "denied" if deny else "permitted", uses, min(licences, default=""), basis, not_after=until
    )
    return [digest], decision


@command.command()
@subject
@click.option("--licence", required=True, help="What it should have been declared as.")
@_judgement
def declare(known: _Context, subject: str, licence: str) -> Made:
    """Correct a declared licence, which reopens the decisions that cite the old one. Role: data-office."""
    return [known.digest(subject)], claims.Declaration(known.now, licence)


@command.command()
@click.argument("targets", metavar="SUBJECT...", nargs=-1, required=True)
@click.option(
    "--code", required=True, type=click.Choice([c.value for c in codes.Code]), metavar="CODE", help="To waive."
)
@click.option("--finding", default="", help="The finding's subject, if several have that code.")
@click.option("-n", "--namespace", "spaces", multiple=True, required=True, help="Where it holds. Repeatable.")
@click.option("--control", "controls", multiple=True, required=True, help="A compensating control. Repeatable.")
@click.option("--until", required=True, type=options.Instant(), help="When it expires.")
@reason
@_judgement
def exception(
    known: _Context,
    targets: tuple[str, ...],
    code: str,
    finding: str,
    spaces: tuple[str, ...],
    controls: tuple[str, ...],
    until: datetime,
    reason: str,
) -> Made:
    """Waive one finding about a release or, for a pod with no bundle, its images. Role: exception-approver."""
    if not any(each == code and waivers.can_waive(each) for each in codes.Code):
        raise errors.InputError(f"no exception can waive {code}")
    digests = [known.digest(target.rpartition("@")[2]) for target in targets]
    return digests, claims.Waiver(known.now, code, spaces, reason, controls, until, finding)


def _with_only_a_reason(name: str, body: Callable[[datetime, str], claims.Body], text: str) -> None:
    @command.command(name, help=text)
    @subject
    @reason
    @_judgement
    def make(known: _Context, subject: str, reason: str) -> Made:
        return [known.digest(subject)], body(known.now, reason)


_with_only_a_reason(
    "reject", claims.Rejection, "End a release until the rejection is superseded. Role: release-approver."
)
_with_only_a_reason("retire", claims.Retirement, "End a release for good. Role: release-approver.")
_with_only_a_reason("hold", claims.Hold, "Place a legal hold, which lasts until it is superseded. Role: governance.")


@command.command()
@subject
@click.option("--by", metavar="SUBJECT", help="What replaces it.")
@reason
@_judgement
def supersede(known: _Context, subject: str, by: str | None, reason: str) -> Made:
    """Replace a claim or a source record. Role: governance, or the one that answers for it."""
    return [known.digest(subject)], claims.Supersession(known.now, reason, known.digest(by) if by else None)


@command.command()
@subject
@click.option("--field", required=True, help="What is disputed, such as licence.")
@click.option("--value", "values", type=(str, str), multiple=True, metavar="VALUE EVIDENCE", help="Give two or more.")
@_judgement
def conflict(known: _Context, subject: str, field: str, values: tuple[tuple[str, str], ...]) -> Made:
    """Record competing statements about a record. It blocks until resolved. Role: governance."""
    positions = tuple(claims.Position(value, evidence) for value, evidence in values)
    return [known.digest(subject)], claims.Conflict(known.now, field, positions)


@command.command()
@click.argument("subject", metavar="CONFLICT")
@click.option("--value", required=True, help="What was found to be true.")
@reason
@_judgement
def resolve(known: _Context, subject: str, value: str, reason: str) -> Made:
    """Settle a conflict, given by its Judgement's name or its digest. Role: governance."""
    return [known.digest(subject)], claims.Resolution(known.now, value, reason)


@command.command()
@click.argument("name", metavar="WITHDRAWAL")
@reason
@_judgement
def reinstate(known: _Context, name: str, reason: str) -> Made:
    """Lift one Withdrawal. Nothing rolls forward by itself. Role: governance."""
    names = {name, name + docket.COMPANION}
    digests = [digest for digest, named in known.load().world.withdrawals.items() if names & named.keys()]
    if not digests:
        raise errors.InputError(f"there is no Withdrawal {name}")
    return digests, claims.Reinstatement(known.now, name, reason)


@command.command()
@subject
@click.option("--erased", required=True, help="What was erased.")
@click.option("--authority", required=True, help="On whose authority.")
@click.option("--unreplayable", multiple=True, required=True, help="What can no longer be replayed. Repeatable.")
@_judgement
def tombstone(known: _Context, subject: str, erased: str, authority: str, unreplayable: tuple[str, ...]) -> Made:
    """Record an erasure. A legal hold prevents it. Role: governance."""
    return [known.digest(subject)], claims.Tombstone(known.now, erased, authority, unreplayable)


@command.command()
@click.argument("obligation")
@click.argument("document", type=click.Path(exists=True))
@click.option("--contract", required=True, help="The contract that lists the obligation.")
@_judgement
def deliver(known: _Context, obligation: str, document: str, contract: str) -> Made:
    """Meet a dated obligation with DOCUMENT. Only its digest is recorded. Role: governance."""
    return [subjects.of_path(document)], claims.Deliverable(known.now, contract, obligation)
