"""`modelseal build`: hash a release's files and write its records."""

from datetime import UTC, datetime

import click

from modelseal.cli import authoring, options, pins


@click.command("build")
@authoring.release
@authoring.policy
@authoring.mirrors
def command(release: str | None, source: str | None, namespace: str | None, mirrors: dict[str, str]) -> None:
    """Pin a release's files, config and images, and write its records to releases/NAME.

    RELEASE is a release file, its folder or the release's name; by default, ./modelseal.yaml.
    Exits with 1 if the contract would refuse the bundle whoever signed it.
    """
    from modelseal.authoring import building, policy, releasefile
    from modelseal.core import codec, codes

    with pins.progress() as advance:
        built = building.build(releasefile.locate(release), mirrors, advance)
    target = built.workspace
    closure = target.closure()
    authoring.say(f"Built {target.name} as bundle {codec.short(closure.digest)} in {target.folder}")
    rows = [(f"  {role}", item.kind, item.summary) for role, item in built.served.items()]
    options.echo_table(("  ROLE", "KIND", "SERVED AS"), rows)
    authoring.say(*built.notes)
    if built.previous:
        authoring.say(f"It replaces bundle {codec.short(built.previous)}. If that was promoted, give this a new name.")
    stored = {text: path for path, text in target.claim_files().items()}
    if stale := [stored[claim.text] for claim in closure.claims.parsed[0] if not building.binds(claim, closure)]:
        authoring.say("These claims no longer bind, and can be deleted:", *(f"  {path}" for path in sorted(stale)))

    rules, now = policy.Policy(target, source, namespace), datetime.now(UTC)
    authoring.what_next(target, rules, now)
    unsigned = (codes.Code.BUILD_MISSING, codes.Code.BUILD_MISMATCH)
    if any(f.gate is codes.Gate.CLOSURE and f.code not in unsigned for f in rules.verdict(target, now).findings):
        raise click.exceptions.Exit(1)
