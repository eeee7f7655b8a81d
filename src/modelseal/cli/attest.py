"""`modelseal attest`: what a builder, an evaluator and a data office sign."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click
import msgspec

from modelseal import errors, files
from modelseal.authoring import drafts, lineage, metrics
from modelseal.cli import authoring, signing
from modelseal.core import claims, codes, findings, publication, rubrics


class _Desk:
    """One signer, with a workspace and its policy."""

    def __init__(
        self,
        release: str | None,
        source: str | None,
        namespace: str | None,
        key: str | None,
        unsigned: str | None,
        at: datetime,
    ) -> None:
        signing.require(key, unsigned)
        self.key, self.unsigned, self.at = key, unsigned, at
        self.target, self.policy = authoring.load(release, source, namespace)
        self.release, self.held_out = self.target.closure(), self.target.index().held_out

    def sign(self, wanted: Sequence[drafts.Draft]) -> None:
        for number, draft in enumerate(wanted, 1):
            unsigned = self.unsigned
            if unsigned and len(wanted) > 1:
                unsigned = f"{unsigned.removesuffix('.json')}-{number}.json"
            if text := signing.produce(draft.subjects, draft.body, self.key, unsigned):
                signer = self.policy.signer(claims.Claim(text), self.at)
                self.target.add_claim(text)
                authoring.say(f"{signer} signed: {draft.summary}")
        if self.unsigned:
            authoring.say(f"Then run: modelseal attach {self.target.name} BUNDLE...")
        else:
            authoring.what_next(self.target, self.policy, self.at)

    def sign_about_bundle(self, body: claims.Body, summary: str) -> None:
        self.sign([drafts.Draft([(self.release.name, self.release.digest)], body, summary)])


@click.group("attest")
def command() -> None:
    """Sign a build, an evaluation, a data-use decision or a selection history.

    Each needs only the release's workspace, the policy and the signer's own key.
    """


def _attestation(name: str) -> Callable[[Callable[..., None]], click.Command]:
    def register(function: Callable[..., None]) -> click.Command:
        return command.command(name)(authoring.release(signing.options(signing.dated(authoring.policy(function)))))

    return register


@_attestation("build")
@click.option("--transformation", "only", multiple=True, help="Only this one.  [default: all]")
@click.option("--builder", default="https://modelseal.dev/builders/cli", help="The builder's id in the provenance.")
def build(only: tuple[str, ...], builder: str, **shared: Any) -> None:
    """State that each transformation made its outputs from its recorded inputs."""
    desk = _Desk(**shared)
    if not (wanted := drafts.provenance(desk.release, desk.held_out, only, builder)):
        raise errors.InputError(f"{desk.target.name} has nothing to attest. Describe its `transformations`, and build.")
    desk.sign(wanted)


@_attestation("data-use")
@click.option("--dataset", "only", multiple=True, help="Only this one.  [default: every source]")
@click.option("--use", "uses", multiple=True, help="What it may be used for.  [default: the contract's use]")
@click.option("--deny", is_flag=True, help="Refuse the use.")
@click.option("--basis", default="", help="The agreement or ground that the decision rests on.")
@signing.interval
def data_use(
    only: tuple[str, ...],
    uses: tuple[str, ...],
    deny: bool,
    basis: str,
    start: datetime | None,
    until: datetime | None,
    **shared: Any,
) -> None:
    """Decide whether the release's data may be used."""
    signing.check_interval(start, until)
    if deny and not only:
        raise click.UsageError("--deny needs --dataset: a denial ends every release that was trained on the data.")
    desk = _Desk(**shared)
    desk.policy.put(desk.release)
    wanted = drafts.data_use(
        desk.policy.case(desk.release.name, desk.at),
        desk.held_out,
        only,
        desk.at,
        decision="denied" if deny else "permitted",
        uses=uses or (desk.policy.terms.use,),
        basis=basis,
        not_before=start,
        not_after=until,
    )
    if not wanted:
        raise errors.InputError(f"{desk.target.name} records no data. Describe its `datasets`, and build.")
    end = f" until {findings.when(until)}" if until else ", with no end date"
    desk.sign([draft._replace(summary=draft.summary + end) for draft in wanted])


@_attestation("evaluation")
@click.option("--metrics", "path", required=True, type=click.Path(), help="The results, as JSON, YAML or CSV.")
@click.option("--cases", type=click.IntRange(min=1), help="How many cases they rest on, if the file does not say.")
@click.option("--kind", help="Which of the contract's rubrics, if it has several.")
@click.option("--held-out", metavar="NAME", help="Which held-out set, if the release has several.")
@click.option("--predictions", type=click.Path(), help="Kept predictions, which another rubric could score.")
def evaluation(
    path: str, cases: int | None, kind: str | None, held_out: str | None, predictions: str | None, **shared: Any
) -> None:
    """State how this very bundle scored. Results that miss the rubric are signed as a fail, with exit status 1."""
    desk = _Desk(**shared)
    rubric, origin = drafts.rubric(desk.policy.terms, kind), files.name(path)
    report, skipped = metrics.read(path, {threshold.metric for threshold in rubric.thresholds})
    if cases and report.setdefault("cases", cases) != cases:
        raise errors.InputError(f"{origin}: cases: is {report['cases']}, and --cases says {cases}")
    if "cases" not in report:
        raise errors.InputError(f"{origin}: does not say how many cases were scored. Add `cases`, or pass --cases.")
    body = drafts.evaluation(
        report,
        rubric,
        origin,
        issuedAt=desk.at,
        use=desk.policy.terms.use,
        heldOut=drafts.held_out_set(desk.release, desk.held_out, held_out),
        predictions=lineage.content(Path(predictions)) if predictions else None,
    )
    shortfalls = list(rubrics.shortfalls(rubric, body))
    if gaps := [text for code, text in shortfalls if code is not codes.Code.METRIC_FAILS_RUBRIC]:
        reported = ", ".join(body.metrics) or "nothing"
        raise errors.InputError(f"{origin}: {'; '.join(gaps)}. It reports {reported:.200}. Nothing was signed.")
    if shortfalls:
        body = msgspec.structs.replace(body, result="fail")
    if skipped:
        authoring.say(f"Left out: {', '.join(skipped)}")
    scores = ", ".join(f"{name} {value}" for name, value in sorted(body.metrics.items()))
    desk.sign_about_bundle(body, f"{desk.release.title} scored {scores} on {body.cases} cases: {body.result}")
    if body.result == "fail":
        raise click.exceptions.Exit(1)


@_attestation("selection")
@click.argument("history", required=False, type=click.Path(dir_okay=False))
def selection(history: str | None, **shared: Any) -> None:
    """Disclose every candidate that was tried, from the file HISTORY. RELEASE may be left out."""
    if history is None:
        history, shared["release"] = shared["release"], None
    if history is None:
        raise click.UsageError("Name the history's file.")
    desk = _Desk(**shared)
    body, wanted = drafts.selection(Path(history), desk.release, desk.at), desk.policy.terms.publication
    deployed = publication.component_set(desk.release)
    if flaws := list(publication.problems(body, deployed, wanted.min_replications if wanted else 0)):
        authoring.say(f"{history} is not ready for publication, and nothing was signed:")
        authoring.say(*(f"  {message} [{code}]" for code, message in flaws))
        raise click.exceptions.Exit(1)
    desk.sign_about_bundle(body, f"{body.winner} was selected from {body.attempted} candidates")
