import copy
import json
import random
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from modelseal import files
from modelseal.cli import main
from tests import builder


def codes(result):
    return {each["object"]: [f["code"] for f in each["findings"]] for each in json.loads(result.stdout)["results"]}


def test_a_good_release_exits_0_from_any_files_in_any_order(modelseal, save):
    manifests = builder.everything(builder.good())
    together = modelseal("verify", save(*manifests), "-o", "json")
    apart = modelseal("verify", *(save(each) for each in reversed(manifests)), "-o", "json")
    assert (together.exit_code, together.stdout) == (0, apart.stdout)
    assert codes(together) == {"Deployment prod/triage": [], "ModelRelease prod/r6": [], "ModelRelease prod/r7": []}


def test_a_refusal_exits_1_and_has_the_documented_json(modelseal, save):
    draft = builder.good()
    result = modelseal(
        "verify", save(*builder.everything(draft), builder.withdrawal(draft.content("source"))), "-ojson"
    )
    report = json.loads(result.stdout)
    assert (result.exit_code, report["admitted"]) == (1, False)
    assert report["results"][0]["findings"][0].keys() >= {"gate", "code", "subject", "message", "fix"}


def test_standard_input_with_a_bom_crlf_and_empty_documents_reads_alike(modelseal):
    text = "\ufeff---\n# Source: chart\n---\n" + files.dump_yaml(builder.everything(builder.good())).replace(
        "\n", "\r\n"
    )
    assert modelseal("verify", "-", stdin=text.encode()).exit_code == 0


def test_junit_has_a_case_for_each_object_and_keeps_markup_as_text(modelseal, save):
    draft = builder.good()
    gone = builder.withdrawal(draft.content("source"), reason="</failure><b>\x01")
    suite = ElementTree.fromstring(modelseal("verify", save(*builder.everything(draft), gone), "-o", "junit").stdout)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert "</failure><b>" in suite[0][0].text


@pytest.mark.parametrize(("form", "start"), [("mermaid", "flowchart"), ("dot", "digraph")])
def test_the_lineage_can_be_drawn(modelseal, save, form, start):
    path = save(*builder.everything(builder.good()))
    for command in (("verify", path), ("impact", "source-r7", "-f", path)):
        drawn = modelseal(*command, "-o", form).stdout
        assert drawn.startswith(start)
        assert "source-r7" in drawn


@pytest.mark.parametrize(
    ("kind", "hint"),
    [("Namespace", "--contract"), ("ClosureContract", "ClosureContract"), ("TrustPolicy", "TrustPolicy")],
)
def test_missing_policy_exits_2_and_says_what_to_add(modelseal, save, kind, hint):
    result = modelseal("verify", save(*(m for m in builder.everything(builder.good()) if m["kind"] != kind)))
    assert (result.exit_code, hint in result.stderr) == (2, True)


def test_a_contract_can_be_named_for_manifests_without_namespaces(modelseal, save):
    manifests = builder.everything(builder.good())[1:]
    for manifest in manifests:
        manifest["metadata"].pop("namespace", None)
    assert modelseal("verify", save(*manifests), "--contract", "standard").exit_code == 0


def test_nothing_to_judge_is_not_a_pass(modelseal, save):
    assert modelseal("verify", save(*builder.Policy().manifests())).exit_code == 2


def test_a_rollback_needs_no_rollback_of_its_own_unless_it_is_deployed(modelseal, save):
    r7 = builder.good()
    r8 = builder.Draft("r8", rollback=r7)
    manifests = [*r8.policy.manifests(), r7.release(), r8.release()]
    assert modelseal("verify", save(*manifests, r8.deployment())).exit_code == 0
    assert codes(modelseal("verify", save(*manifests, r7.deployment()), "-o", "json"))["Deployment prod/triage"] == [
        "RollbackMissing"
    ]


def test_a_misspelt_field_names_the_file_the_field_and_the_fix(modelseal, save):
    path = save(*builder.Policy(qourum=2).manifests())
    result = modelseal("verify", path)
    assert result.exit_code == 2
    assert all(part in result.stderr for part in (path.name, "spec.qourum", "did you mean 'quorum'"))


def test_two_different_objects_of_one_name_are_refused(modelseal, save):
    result = modelseal("verify", save(*builder.Policy().manifests()), save(*builder.Policy(quorum=2).manifests()))
    assert (result.exit_code, "the two differ" in result.stderr) == (2, True)


@pytest.mark.parametrize("time", ["30/08/2026", "2026-08-30T09:00", "0001-01-01", "soon"])
def test_an_ambiguous_time_is_refused(modelseal, save, time):
    assert modelseal("verify", save(*builder.everything(builder.good())), "--at", time).exit_code == 2


def places(value):
    """Every (container, key) in a manifest."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("command", ["verify", "status -f", "scan -f", "impact source-r7 -f", "diff r6 r7 -f"])
def test_no_mangled_manifest_gives_a_traceback(modelseal, command):
    draft, rng = builder.good(), random.Random(command)
    endpoint = builder.resource("ModelEndpoint", "triage", {"release": "r7"}, "prod")
    good = [*builder.everything(draft), builder.withdrawal(builder.sha("x")), draft.retention(), endpoint]
    good[-4] |= {"status": {"conditions": [{"type": "Available", "status": "True"}]}}
    for _ in range(150):
        manifests = copy.deepcopy(good)
        spots = list(places(rng.choice(manifests)))
        holder, key = rng.choice(spots[: rng.choice([12, len(spots)])])
        holder[key] = rng.choice([None, [], {}, 7, "", "x", [1], {"a": []}, True, 1e300])
        assert modelseal(*command.split(), "-", stdin=json.dumps({"kind": "List", "items": manifests})).exit_code < 3


def test_offline_commands_load_no_cluster_library(save):
    script = (
        "import sys; from modelseal.cli import main\n"
        f"main.cli(['verify', {str(save(*builder.everything(builder.good())))!r}], standalone_mode=False)\n"
        "[main.cli.get_command(None, name) for name in main.COMMANDS]\n"
        "sys.exit(', '.join({'kubernetes', 'kopf', 'aiohttp', 'sigstore'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize("name", main.COMMANDS)
def test_every_listed_command_exists(modelseal, name):
    assert modelseal(name, "--help").stdout.startswith("Usage:")
