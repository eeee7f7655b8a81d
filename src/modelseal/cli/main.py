"""The entry point. A command's module is imported only when it runs, so that `--help` is instant."""

import atexit
import gc
import importlib
import os
import sys

import click

from modelseal import errors

# Each name is a module of this package, with a click command called `command`.
COMMANDS = {
    "init": "Start a release file from a model folder or a serving manifest.",
    "keygen": "Make a signing key.",
    "build": "Hash a release's files and write its records.",
    "attest": "Sign a build, an evaluation or a data-use decision.",
    "approve": "Sign an approval of a release.",
    "attach": "Add claims that another tool signed to a release.",
    "render": "Write a release's manifests.",
    "verify": "Give the webhook's verdict on manifests, offline.",
    "pins": "Record or check the path, size and digest of a model's files.",
    "import": "Turn outside formats into records and claims.",
    "export": "Write a closure as a CycloneDX ML-BOM or a VSTD receipt.",
    "status": "Show releases, their gates and their rollbacks.",
    "scan": "List what runs today and would be refused.",
    "impact": "List what a dataset, claim or key reaches, and what that calls for.",
    "diff": "Show what changed between two releases.",
    "withdraw": "Withdraw a dataset, release, claim or key.",
    "rollback": "Return a workload to its approved rollback, whole.",
    "judge": "Sign an exception, rejection, conflict or other judgement.",
    "audit": "Ask the ledger what served, when, and on whose authority.",
    "report": "Write one HTML page about the fleet.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"modelseal.cli.{cmd_name.replace('import', 'import_')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except errors.ModelsealError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[click.Command(name) for name in COMMANDS],  # Only for "Did you mean".
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="modelseal")
def cli() -> None:
    """Admit only verified model releases to Kubernetes, and roll them back whole.

    Exit status: 0 admitted or done, 1 refused, 2 could not decide.
    """


def main() -> None:
    # What imports make lives until the exit. Searching it for garbage, then and at the exit, took a sixth of `verify`.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    plugin = os.path.basename(sys.argv[0]).startswith("kubectl-")
    cli(prog_name="kubectl modelseal" if plugin else "modelseal")
