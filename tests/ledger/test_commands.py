import csv
import io
import json

from click import testing

from benchmarks import commands, fleets
from modelseal.cli import main
from modelseal.core.signing import envelopes
from modelseal.ledger import chain, entries, exports
from tests import builder


def exported(path, *workloads):
    head, texts = chain.Head(), []
    for workload in workloads:
        begin = entries.Begin(builder.NOW, entries.Serving("prod", workload, builder.sha("bundle")))
        text, head = chain.link(head, begin, builder.NOW)
        texts.append(text)
    path.write_bytes(exports.write([chain.seal(0, texts, builder.key("ledger"))]))
    return path


def audit(*arguments):
    return testing.CliRunner().invoke(main.cli, ["audit", *map(str, arguments)], catch_exceptions=False)


def test_no_csv_cell_is_a_formula(tmp_path):
    result = audit("serving", "--ledger", exported(tmp_path / "ledger", "=1+1", " @SUM(1)"), "-o", "csv")
    assert {row["workload"] for row in csv.DictReader(io.StringIO(result.stdout))} == {"'=1+1", "' @SUM(1)"}


def test_a_damaged_ledger_answers_with_a_warning_and_exit_status_1(tmp_path):
    path = exported(tmp_path / "ledger", "Deployment/one", "Deployment/two")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert audit("verify", "--ledger", path).exit_code == 0
    path.write_bytes(path.read_bytes().replace(b"/one", b"/six"))
    verified, answered = audit("verify", "--ledger", path), audit("serving", "--ledger", path)
    assert (verified.exit_code, answered.exit_code) == (1, 1)
    assert "ChainBroken" in verified.stdout
    assert "fails verification" in answered.stderr
    reported = testing.CliRunner().invoke(main.cli, ["report", str(path), "--out", str(tmp_path / "page")])
    assert (reported.exit_code, "fails verification" in (tmp_path / "page").read_text()) == (1, True)


def test_a_replay_checks_each_signature_once(tmp_path, monkeypatch):
    drafts, checked, signed_by = fleets.fleet(1, 2), [], envelopes.signed_by
    next(commands.audit(drafts, tmp_path))
    monkeypatch.setattr(envelopes, "signed_by", lambda *given: checked.append(given) or signed_by(*given))
    result = audit("replay", drafts[1].name, "--ledger", tmp_path / "ledger.jsonl", "-o", "json")
    assert [(row["then"], row["now"]) for row in json.loads(result.stdout)] == [("admitted", "refused")]
    assert len(checked) == sum(len(draft.claims) for draft in drafts)


def test_exposure_lists_both_bundles_that_had_one_name(tmp_path):
    drafts = fleets.fleet(1, 2)
    drafts[1].name = drafts[0].name
    next(commands.audit(drafts, tmp_path))
    result = audit("exposure", "shared-source", "--ledger", tmp_path / "ledger.jsonl", "-o", "json")
    assert [row["bundle"] for row in json.loads(result.stdout)] == [draft.digest for draft in drafts]


def test_an_export_never_overwrites_entries_that_it_lacks(tmp_path):
    older, other = exported(tmp_path / "older", "Deployment/one"), exported(tmp_path / "other", "Deployment/two")
    before = older.read_bytes()
    assert audit("export", "--ledger", other, "--out", older).exit_code == 2
    assert older.read_bytes() == before
