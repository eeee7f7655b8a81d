"""How `verify` and `scan` print their verdicts."""

from collections.abc import Sequence
from xml.etree import ElementTree

import click

from modelseal.cli import options
from modelseal.core import findings, manifests


def echo(results: Sequence[manifests.Result], output: str) -> None:
    if output == "json":
        admitted = all(result.admitted for result in results)
        options.echo_json({"admitted": admitted, "results": [result.as_json() for result in results]})
    elif output == "junit":
        click.echo(_junit(results))
    else:
        for result in results:
            click.secho(text(result), fg=None if result.admitted else "red")


def text(result: manifests.Result) -> str:
    if result.admitted:
        lines = [findings.printable(f"{result.object} admitted" + (f": bundle {result.title}" * bool(result.title)))]
    else:
        lines = [findings.refusal(result.object, result.findings, result.title, room=None)]
    lines += [f"  {'Note':<10} {notice}" for notice in result.notices]
    if not result.admitted and result.mode != "Enforce":
        lines.append(f"  {'Note':<10} the contract's mode is {result.mode}, so the cluster lets it in all the same.")
    return "\n".join(lines)


def _junit(results: Sequence[manifests.Result]) -> str:
    failures = sum(not result.admitted for result in results)
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", name="modelseal", tests=str(len(results)), failures=str(failures), errors="0"
    )
    for result in results:
        case = ElementTree.SubElement(suite, "testcase", classname="modelseal", name=findings.printable(result.object))
        if not result.admitted:
            codes = ", ".join(dict.fromkeys(finding.code for finding in result.findings))
            ElementTree.SubElement(case, "failure", message=codes).text = text(result)
        elif result.notices:
            ElementTree.SubElement(case, "system-out").text = text(result)
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="unicode", xml_declaration=True)
