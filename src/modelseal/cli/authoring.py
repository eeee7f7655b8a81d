"""Options and output that the authoring commands share."""

import shlex
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from modelseal.authoring import policy as policies
    from modelseal.authoring import workspace

release = click.argument("release", required=False)


def policy[F: Callable[..., Any]](command: F) -> F:
    command = click.option("-n", "--namespace", help="In place of the release file's.")(command)
    text = "The policy's file or folder, or `cluster`, in place of the release file's."
    return click.option("--policy", "source", metavar="FILE", help=text)(command)


def pairs(_context: click.Context, parameter: click.Parameter, values: Iterable[str]) -> dict[str, str]:
    parsed = {name: value for name, _, value in (each.partition("=") for each in values)}
    if not all([*parsed, *parsed.values()]):
        raise click.BadParameter(f"write {parameter.metavar}")
    return parsed


mirrors = click.option(
    "--mirror",
    "mirrors",
    multiple=True,
    metavar="REGISTRY=HOST",
    envvar="MODELSEAL_MIRRORS",
    show_envvar=True,
    callback=pairs,
    help="Look up this registry's tags at another host.",
)


def load(
    reference: str | None, source: str | None, namespace: str | None
) -> tuple[workspace.Workspace, policies.Policy]:
    from modelseal.authoring import policy as policies
    from modelseal.authoring import workspace

    target = workspace.find(reference)
    return target, policies.Policy(target, source, namespace)


def say(*lines: str, err: bool = False) -> None:
    from modelseal.core import findings

    for line in lines:
        click.echo(findings.printable(line), err=err)


def what_next(target: workspace.Workspace, rules: policies.Policy, at: datetime, err: bool = False) -> None:
    """Say what is still to be signed, or wrong."""
    from modelseal.core import codes

    code, name = codes.Code, target.name
    reference = name if str(target.folder) == f"releases/{name}" else shlex.quote(str(target.folder))
    approve = f"approve {reference}"
    if rules.terms.recovery == "Required" and not target.index().rollback:
        approve += " --stop-plan"
    unevaluated = {code.EVALUATION_MISSING, code.EVALUATION_OF_OTHER_BUNDLE}
    steps = [
        (f"attest build {reference}", {code.BUILD_MISSING, code.BUILD_MISMATCH}),
        (f"attest data-use {reference}", {code.PERMISSION_MISSING, code.DECISION_REOPENED}),
        (f"attest evaluation {reference} --metrics FILE", unevaluated),
        (approve, {code.APPROVAL_MISSING, code.APPROVAL_OF_OTHER_BUNDLE, code.APPROVAL_OF_OTHER_EVIDENCE}),
        (f"approve {reference}", {code.QUORUM_NOT_MET}),
    ]
    found = rules.verdict(target, at).findings
    pending = {each for _, group in steps for each in group}
    faults = [finding for finding in found if finding.code not in pending]
    if faults:
        say(f"As it stands, {rules.namespace} would refuse {name}:", err=err)
        say(*(f"  {finding.gate:<10} {finding}" for finding in faults), err=err)
    present = {finding.code for finding in found}
    unsigned = [f"  modelseal {step} --key KEY" for step, group in steps if group & present]
    if unsigned:
        say("Still to be signed:", *unsigned, err=err)
    elif not faults and not err:
        say(f"{name} passes all six gates. Next: modelseal render {reference} --out deploy/{name}.yaml")
