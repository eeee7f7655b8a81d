"""`modelseal attach`: add claims that were signed elsewhere."""

import os
from datetime import datetime

import click

from modelseal import errors, files
from modelseal.authoring import building
from modelseal.cli import authoring, options
from modelseal.core import claims
from modelseal.core.signing import envelopes


@click.command("attach")
@click.argument("arguments", metavar="[RELEASE] FILE...", nargs=-1, required=True)
@authoring.policy
@options.at
def command(arguments: tuple[str, ...], source: str | None, namespace: str | None, at: datetime) -> None:
    """Add signed claims to a release: from cosign, from CI's SLSA provenance, or from another release.

    A FILE holds a Sigstore bundle or a DSSE envelope, or several as JSON Lines. All are added, or none.
    """
    first = arguments[0]
    named = len(arguments) > 1 and first != "-" and (not os.path.isfile(first) or first.endswith((".yaml", ".yml")))
    target, rules = authoring.load(first if named else None, source, namespace)
    release, accepted = target.closure(), []
    for path in arguments[named:]:
        content = files.read_text(path)
        try:
            parsed = [claims.Claim(text) for text in envelopes.split(content)]
            if not parsed:
                raise errors.InputError("is empty")
            for claim in parsed:
                if claim.body is None:
                    raise errors.InputError(
                        f"the predicate type {claim.predicate_type!r:.100} satisfies nothing. Try: modelseal import"
                    )
                accepted.append((claim, claim.body.label, rules.signer(claim, at)))
        except errors.InputError as error:
            raise errors.InputError(f"{files.name(path)}: {error}") from error

    beside = {other.index().bundle: other for other in target.siblings()}
    for claim, label, signer in accepted:
        authoring.say(f"Attached {signer}'s {label} as {target.add_claim(claim.text)}")
        if not building.binds(claim, release):
            others = [beside[digest] for digest in sorted(claim.subjects & beside.keys())]
            for other in others:
                target.cite(other.closure())
            about = others[0].name if others else "other bytes, or other inputs"
            authoring.say(f"  It is about {about}, and does not count for {target.name}.")
    authoring.what_next(target, rules, at)
