"""Files that other tools wrote, through the command line."""

import pytest

from modelseal.core import records
from modelseal.core.signing import envelopes, keyless, statements
from tests import builder
from tests.interop import support
from tests.signing import test_samples as signing

FOLDERS = ("signed", "keyless", "provenance", "intoto", "bom", "lineage")
EXPLAINED = {
    "signed/cosign*-sign-*": "sign-blob",
    "signed/py-twosig*": "2 signatures",
    "signed/*.pub": "--public-key",
    "signed/blob.json": "no format",
    "signed/signing-config*": "signing config",
    "*/trusted?root*": "--trusted-root",
    "keyless/a.txt": "Import reads",
    "lineage/*.schema.json": "JSON Schema",
}


def only(samples, path, *options):
    (result,) = support.report(samples / path, *options)["results"]
    return result


def test_every_sample_imports_or_is_explained(samples):
    causes = {path: cause for pattern, cause in EXPLAINED.items() for path in signing.matching(samples, pattern)}
    for path in (path for folder in FOLDERS for path in signing.matching(samples / folder, "*")):
        result = support.run("import", path)
        assert result.exit_code == (2 if path in causes else 0), (path, result.output)
        assert causes.get(path, "") in result.stderr


@pytest.mark.parametrize(("pattern", "key"), signing.SIGNED.items())
def test_a_signed_sample_verifies_with_its_key(samples, pattern, key):
    paths = signing.matching(samples / "signed", pattern)
    results = support.report(*paths, "--public-key", samples / "signed" / key)["results"]
    assert [result["claims"] for result in results] == [[path.read_text().strip()] for path in paths]
    assert {result["signature"]["status"] for result in results} == {"verified"}


@pytest.mark.parametrize("pattern", ["keyless/*.sig", "keyless/*.sigstore.json", "provenance/*.sigstore.json"])
def test_a_keyless_sample_verifies_for_its_identity(samples, pattern):
    for path in signing.matching(samples, pattern):
        issuer, subject = keyless.presented(path.read_text())
        options = ["--trusted-root", samples / "keyless/trusted_root.json", "--certificate-oidc-issuer", issuer]
        assert only(samples, path, *options, "--certificate-identity", subject)["signature"]["status"] == "verified"
        assert support.run("import", path, *options, "--certificate-identity", "x" + subject).exit_code == 1


def test_two_signatures_with_one_root_digest_give_different_models(samples):
    results = support.report(*signing.matching(samples, "signed/oms-smollm-template-*"))["results"]
    files = [{r["digest"] for r in result["records"] if "content" in r["record"]} for result in results]
    assert files[0] != files[1]
    assert len({result["facts"]["modelRecord"] for result in results}) == 2


def test_two_signatures_with_one_root_digest_give_different_bundles(samples):
    """All else is equal, the roles and the models' names too. A signature gives no sizes."""
    roots, bundles = set(), set()
    for path in signing.matching(samples, "signed/oms-smollm-template-*"):
        roots.add(statements.parse(envelopes.parse(path.read_text()).payload).digests)
        listed = support.read(path.read_text()).files
        root = records.Root({name: records.File(digest, "weights", 0) for name, digest in listed.items()})
        bundle = builder.changed(builder.Draft().closure.bundle, roots={"models": root})
        bundles.add(records.digest(records.write(records.new("bundle", "smollm", bundle=bundle))))
    assert (len(roots), len(bundles)) == (1, 2)


def test_the_vstd_samples_give_their_known_answers(samples):
    facts = only(samples, "lineage/vstd-data-0.1-receipt.generated.json")["facts"]
    assert (facts["digestVerified"][:8], facts["status"]) == ("37fd2dbb", {"UNKNOWN": 1})
    facts = only(samples, "lineage/vstd-poisoned-ancestor.generated.json")["facts"]
    assert facts["blastRadius"] == {"artifact:source": ["artifact:corpus", "artifact:intermediate"]}
    assert list(facts["coverage"].values()) == [0, 0, 1, 0, 0, 2, 0.25]


def test_the_noema_samples_give_their_known_answers(samples):
    _, history, manifest = support.report(*signing.matching(samples, "lineage/noema-*"))["results"]
    assert (manifest["facts"]["runnable"], manifest["facts"]["publicationReady"]) == (True, False)
    (score,) = (metric for metric in manifest["metrics"] if metric["name"] == "macro_f1")
    assert (round(score["value"], 4), score["on"]) == (0.8178, "test, 1,728 cases")
    assert history["facts"]["sound"]
    assert manifest["facts"]["componentSet"] in history["unsigned"][0]


def test_the_spdx_models_are_trained_and_tested_on_their_dataset(samples):
    edges = support.edges(support.read((samples / "bom/spdx3-ai-example01.json").read_text()))
    models, uses = ("word-model", "line-model"), ("trained-on", "evaluated-on")
    assert {(model, use, "IAMdataset") for model in models for use in uses} <= edges
