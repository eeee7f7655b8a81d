"""`python -m scripts.reference` writes docs/reference from the code and the chart."""

import pathlib
from collections.abc import Iterator, Sequence

import click

from modelseal.api import crds
from modelseal.cli import main
from modelseal.core import codes, reasons, waivers

ROOT = pathlib.Path(__file__).parents[1]
_NOTICE = "<!-- Written by `make generate`. -->"


def pages() -> dict[pathlib.Path, str]:
    writers = {"cli": _cli, "codes": _codes, "resources": _resources, "chart": _chart}
    return {
        ROOT / f"docs/reference/{name}.md": "\n".join([_NOTICE, *write()]).rstrip() + "\n"
        for name, write in writers.items()
    }


def _table(header: Sequence[str], rows: Iterator[Sequence[str]]) -> Iterator[str]:
    for row in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) + " |"
    yield ""


def _cli() -> Iterator[str]:
    yield from ("# Commands", "", "`kubectl modelseal` is the same program.")
    yield "For shell completion, add this to your shell's start-up file, or its `zsh_source` or `fish_source` form:"
    yield from ("", "```sh", 'eval "$(_MODELSEAL_COMPLETE=bash_source modelseal)"', "```", "")
    yield from _command(main.cli, "modelseal", None)


def _command(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(
        command, parent, name, terminal_width=110, max_content_width=110, **command.context_settings
    )
    yield from (f"## {context.command_path}", "", "```text", command.get_help(context), "```", "")
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _command(command.get_command(context, child), child, context)


def _codes() -> Iterator[str]:
    yield from ("# Reason codes", "", "Denials, conditions, Events and metrics all use these.")
    yield from ("An [exception](../governance.md#exceptions-and-break-glass) can waive those that are marked.", "")
    for gate in codes.Gate:
        yield from (f"## {gate}", "")
        found = (code for code in codes.Code if code.gate is gate)
        yield from _table(("Code", "Fix", "Waivable"), ((f"`{c}`", c.fix, "yes" * waivers.can_waive(c)) for c in found))
    yield from ("## States", "")
    yield from _table(("Reason", "Means"), ((f"`{reason}`", reason.meaning) for reason in reasons.Reason))


def _resources() -> Iterator[str]:
    yield from ("# Fields", "", "`kubectl explain KIND.spec` shows the same.", "")
    for kind in crds.kinds():
        schema = crds.definition(kind)["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        yield from (f"## {kind.__name__}", "", schema["description"], "")
        yield from _table(("Field", "Type", "Default", "Says"), _fields(schema, ""))


def _fields(schema: dict, prefix: str) -> Iterator[tuple[str, ...]]:
    for name, field in schema.get("properties", {}).items():
        if "description" not in field:
            continue
        inner = field.get("items", field)
        path = prefix + name + "[]" * ("items" in field)
        choices = inner.get("enum", ())
        kind = ", ".join(choices) if 0 < len(choices) < 20 else inner.get("format", inner.get("type", "any"))
        default = "required" if name in schema.get("required", ()) else field.get("default", "")
        if "properties" not in inner or prefix:
            yield f"`{path}`", kind, "" if isinstance(default, dict) else _plain(default), field["description"]
        # Conditions are Kubernetes' own, and a retained copy repeats three other kinds.
        if path not in ("status.conditions[]", "spec.release.release", "spec.release.contract", "spec.release.trust"):
            yield from _fields(inner, path + ".")


def _plain(value: object) -> str:
    return (
        ", ".join(value) if isinstance(value, list) else str(value).lower() if isinstance(value, bool) else str(value)
    )


def _chart() -> Iterator[str]:
    yield from ("# Chart values", "", "```yaml", (ROOT / "charts/modelseal/values.yaml").read_text().rstrip(), "```")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
