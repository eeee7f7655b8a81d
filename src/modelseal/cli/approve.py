"""`modelseal approve`: sign for a bundle, its evidence and its way back."""

import sys
from datetime import datetime, timedelta

import click
import msgspec

from modelseal.authoring import approving
from modelseal.cli import authoring, signing
from modelseal.core import claims, findings

_DEFAULT_LIFE = timedelta(days=90)


@click.command("approve")
@authoring.release
@click.option("--rollback", metavar="RELEASE", help="What serves if this one must go.  [default: the release file's]")
@click.option("--stop-plan", is_flag=True, help="Serving stops if it must go. For a model's first release.")
@click.option("--scope", multiple=True, metavar="COHORT", help="An evaluated cohort that it may serve.")
@click.option("--condition", "conditions", multiple=True, help="A condition to record.")
@signing.interval
@click.option("-y", "--yes", is_flag=True, help="Do not ask, even on a terminal.")
@signing.options
@signing.dated
@authoring.policy
def command(
    release: str | None,
    rollback: str | None,
    stop_plan: bool,
    scope: tuple[str, ...],
    conditions: tuple[str, ...],
    start: datetime | None,
    until: datetime | None,
    yes: bool,
    key: str | None,
    unsigned: str | None,
    at: datetime,
    source: str | None,
    namespace: str | None,
) -> None:
    """Approve a release, by default for 90 days. Exits with 1, and signs nothing, if another gate fails.

    With no terms of your own, you join those that the last approver signed.
    """
    signing.require(key, unsigned)
    signing.check_interval(start, until)
    if rollback and stop_plan:
        raise click.UsageError("Give --rollback or --stop-plan, not both.")
    target, rules = authoring.load(release, source, namespace)
    proposal = approving.Proposal(target, rules, approving.Request(rollback, stop_plan, scope, conditions), at)
    end = until or (start or at) + _DEFAULT_LIFE
    proposal.body = msgspec.structs.replace(proposal.body, not_before=start, not_after=end)
    _show(proposal, end)
    _refuse(target.name, proposal.obstacles())
    if sys.stdin.isatty() and not yes:
        click.confirm("Approve?", abort=True)

    text = signing.produce(proposal.subjects(), proposal.body, key, unsigned)
    if text is None:
        authoring.say(f"Then run: modelseal attach {target.name} BUNDLE")
        return
    signer = rules.signer(claims.Claim(text), at)
    _refuse(target.name, proposal.obstacles(text))
    target.add_claim(text)
    authoring.say(f"{signer} approved {target.name}")
    authoring.what_next(target, rules, at)


def _show(proposal: approving.Proposal, end: datetime) -> None:
    body, release = proposal.body, proposal.release
    rows = [("bundle", release.title), ("use", f"{body.use}, under {body.contract} revision {body.revision}")]
    for signed in proposal.evaluations:
        scores = ", ".join(f"{name} {value}" for name, value in sorted(signed.body.metrics.items()))
        rows.append(("evidence", f"{scores} on {signed.body.cases} cases, by {signed.by}"))
    if proposal.rollback:
        theirs = proposal.rollback.components
        changed = sorted({role for role, _ in theirs.items() ^ release.components.items()})
        rows.append(("rollback", f"{proposal.rollback.title}, which differs in {', '.join(changed) or 'no component'}"))
    else:
        rows.append(("rollback", "none: serving stops"))
    rows += [("scope", cohort) for cohort in body.scope] + [("condition", text) for text in body.conditions]
    rows += [("exception", f"{s.body.code}, by {s.by}: {s.body.reason}") for s in proposal.exceptions]
    rows += [("from", findings.when(body.not_before))] if body.not_before else []
    rows += [("until", findings.when(end)), *(("joining", name) for name in proposal.joins)]
    authoring.say("To approve:", *(f"  {label:<10} {text}" for label, text in rows))


def _refuse(name: str, found: list[findings.Finding]) -> None:
    if found:
        click.echo(findings.refusal(f"Approval of {name}", found))
        raise click.exceptions.Exit(1)
