"""Small documents in each format, written for these tests, and the command line to give them to."""

import hashlib
import json

import click.testing

from modelseal import files
from modelseal.cli import main
from modelseal.core.signing import envelopes, statements
from modelseal.interop import reading, vstd
from tests import builder


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def run(*arguments, **options):
    return click.testing.CliRunner().invoke(main.cli, list(map(str, arguments)), catch_exceptions=False, **options)


def report(*arguments, code=0):
    result = run("import", *arguments, "-o", "json")
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


def save(folder, name, content):
    path = folder / name
    path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=1)).encode())
    return path


def save_manifests(folder, *manifests, name="manifests.yaml"):
    return save(folder, name, files.dump_yaml(manifests))


def read(document):
    (result,) = reading.read(document if isinstance(document, str) else json.dumps(document), "file")
    return result


def named(result):
    return {entry.record.name: entry.record for entry in result.entries}


def edges(result):
    """Each edge as (name, role or else type, name)."""
    names = {entry.digest: entry.record.name for entry in result.entries}
    return {
        (entry.record.name, edge.role if edge.role in ("contains", "depends-on") else edge.type, names[edge.to])
        for entry in result.entries
        for edge in entry.record.edges
    }


def statement(predicate_type, predicate, subject=("model.onnx", "weights")):
    return json.loads(statements.write([(subject[0], "sha256:" + sha(subject[1]))], predicate_type, predicate))


def signed(document, signer="trainer"):
    return envelopes.seal(json.dumps(document).encode(), builder.key(signer))


def component(name, kind="library", **fields):
    return {"type": kind, "bom-ref": name, "name": name} | fields


def bom(*components, **fields):
    return {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": list(components)} | fields


def ml_bom():
    datasets = [{"ref": "tickets-data"}, {"type": "dataset", "name": "faq", "contents": {"url": "s3://data/faq"}}]
    model = component(
        "triage",
        "machine-learning-model",
        version="1.10",
        hashes=[{"alg": "SHA-256", "content": sha("triage").upper()}, {"alg": "MD5", "content": "0" * 32}],
        licenses=[{"license": {"id": "Apache-2.0"}}],
        pedigree={"ancestors": [{"type": "machine-learning-model", "name": "base"}]},
        components=[component("tokenizer.json", "file")],
        modelCard={
            "modelParameters": {"datasets": datasets},
            "quantitativeAnalysis": {"performanceMetrics": [{"type": "f1", "value": "0.91"}]},
        },
    )
    data = [{"bom-ref": "tickets-data", "type": "dataset"}]
    tickets = component("tickets", "data", data=data, licenses=[{"expression": "MIT OR CC0-1.0"}])
    needs = [{"ref": "triage", "dependsOn": ["onnxruntime", "tickets"]}]
    return bom(tickets, component("onnxruntime"), metadata={"component": model}, dependencies=needs)


def element(kind, name, **fields):
    return {"type": kind, "spdxId": f"urn:{name}", "name": name} | fields


def relation(source, kind, *targets):
    ends = {"from": f"urn:{source}", "to": [to if ":" in to else f"urn:{to}" for to in targets]}
    return element("Relationship", f"{source}-{kind}", relationshipType=kind, **ends)


def spdx(*elements):
    return {"@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld", "@graph": list(elements)}


def ai_spdx():
    hashes = [{"type": "Hash", "algorithm": "sha256", "hashValue": sha("triage")}]
    either = ["https://spdx.org/licenses/MIT", "https://spdx.org/licenses/CC0-1.0"]
    return spdx(
        element("Organization", "Support"),
        element("ai_AIPackage", "triage", verifiedUsing=hashes, ai_metric=[{"key": "f1", "value": "0.91"}]),
        element("ai_AIPackage", "base", suppliedBy="urn:Support"),
        element("dataset_DatasetPackage", "tickets"),
        element("dataset_DatasetPackage", "held-out"),
        element("software_File", "train.py", software_primaryPurpose="source"),
        element("build_Build", "training"),
        element("expandedlicensing_DisjunctiveLicenseSet", "either", expandedlicensing_member=either),
        relation("triage", "trainedOn", "tickets"),
        relation("triage", "testedOn", "held-out"),
        relation("triage", "dependsOn", "held-out"),
        relation("base", "ancestorOf", "triage"),
        relation("training", "hasInput", "train.py", "tickets"),
        relation("training", "hasOutput", "triage"),
        relation("tickets", "hasDeclaredLicense", "either"),
        relation("held-out", "hasConcludedLicense", "https://spdx.org/licenses/MIT"),
    )


CARD = """---
license: other
license_name: acme-1.0
language: [no, en]
library_name: peft
base_model: acme/base
datasets:
  - acme/tickets
model-index:
  - name: triage
    results:
      - dataset: {type: acme/tickets, split: test}
        metrics:
          - {type: f1, value: 0.91}
---
# Triage

A table: | a | b |

---
More: prose: here.
"""


def hypergraph():
    def artifact(name, kind="CORPUS", status="VALID", **fields):
        ids = {"artifact_id": name, "label": name, "artifact_type": kind}
        return ids | {"content_digest": sha(name), "status": status} | fields

    def step(name, kind, inputs, output, **fields):
        ports = [{"artifact_id": source, "role": role} for source, role in inputs.items()]
        ids = {"transformation_id": name, "label": name, "transformation_type": kind}
        return ids | {"inputs": ports, "outputs": [{"artifact_id": output, "role": "OUTPUT"}]} | fields

    code = {"script": "train.py", "commit_sha": "a" * 40}
    return {
        "artifacts": [
            artifact("crawl", status="REVOKED", storage_uris=["s3://crawl"], rights_id="cc", contributor_id="lab"),
            artifact("clean"),
            artifact("exam", status="UNKNOWN"),
            artifact("model", "MODEL"),
        ],
        "transformations": [
            step("filter", "FILTERING", {"crawl": "INPUT"}, "clean"),
            step(
                "train",
                "TRAINING",
                {"clean": "TRAINING_SPLIT", "exam": "TEST_SPLIT"},
                "model",
                software_provenance=code,
            ),
        ],
        "contributors": [{"contributor_id": "lab", "name": "The lab", "contributor_type": "ORGANIZATION"}],
        "rights": [{"rights_id": "cc", "license_spdx": "CC-BY-4.0"}],
    }


def receipt():
    body = {"schema_version": vstd.VERSION, "receipt_id": "VFY-DATA-000001", "hypergraph": hypergraph()}
    body["provenance"] = {"target_name": "triage", "git": {"commit_sha": "b" * 40}, "captured_at_utc": "2026-01-01"}
    return body | {"canonical_digest": vstd.digest(body)}


def provenance():
    code = {"uri": "git+https://git.example/triage@refs/heads/main", "digest": {"gitCommit": "a" * 40}}
    data = {"name": "tickets.csv", "digest": {"sha256": sha("tickets")}}
    definition = {"buildType": "https://ci.example/v1", "externalParameters": {"seed": "7"}}
    predicate = {"buildDefinition": definition | {"resolvedDependencies": [code, data]}}
    return statement("https://slsa.dev/provenance/v1", predicate | {"runDetails": {"builder": {"id": "ci"}}})


def tests(result="PASSED", **fields):
    predicate = {"result": result, "configuration": [{"name": "ci.yaml"}], "passedTests": ["smoke"]} | fields
    return statement("https://in-toto.io/attestation/test-result/v0.1", predicate)


def release():
    return statement("https://in-toto.io/attestation/release/v0.1", {"purl": "pkg:huggingface/acme/triage@1"})


def model_signature(contents=(("config.json", "{}"), ("model.onnx", "weights"))):
    resources = [{"name": name, "algorithm": "sha256", "digest": sha(text)} for name, text in contents]
    root = hashlib.sha256(b"".join(bytes.fromhex(item["digest"]) for item in resources)).hexdigest()
    predicate = {"resources": resources, "serialization": {"method": "files", "hash_type": "sha256"}}
    subject = [{"name": "triage", "digest": {"sha256": root}}]
    return statement("https://model_signing/signature/v1.0", predicate) | {"subject": subject}


def manifest(**fields):
    splits = {"splits": {"train": {"fingerprint_set_sha256": sha("rows"), "record_count": 60}}}
    return {
        "kind": "noema.trained_block_artifact",
        "id": "receiver",
        "components": [{"id": "net", "role": "decoder", "format": "onnx", "path": "net.onnx", "sha256": sha("net")}],
        "source": {"recipe_name": "awgn", "recipe_sha256": sha("recipe")},
        "training": {"seed": 2**63, "best_validation_loss": 0.2, "split_record_fingerprints": splits},
    } | fields


def metrics():
    return {"split": "test", "component_sha256": sha("net"), "macro_f1": 0.75, "evaluated_frames": 40}


def history(**fields):
    def candidate(name, **outcome):
        digests = {"configuration_identity_sha256": sha(name), "selection_population_sha256": sha("validation")}
        return {"id": name, "publication_test_accessed": False} | digests | outcome

    net = f'{{"format":"onnx","id":"net","role":"decoder","sha256":"{sha("net")}"}}'
    winner = sha(f'{{"components":[{net}],"kind":"noema.trained_artifact_runtime_components","schema_version":1}}')
    return {
        "schema_version": 1,
        "kind": "noema.model_selection_history",
        "all_candidates_disclosed": True,
        "publication_test_accessed": False,
        "selection_population_role": "development_only",
        "selection_population": {"role": "development_only", "sha256": sha("validation")},
        "objective": "loss",
        "direction": "minimize",
        "selection_rule": {"method": "objective_extremum", "tie_breaker": "lexicographic_candidate_id"},
        "selected_candidate_id": "a",
        "search_program": {"path": "search.py", "sha256": sha("search")},
        "candidates": [
            candidate("a", status="completed", objective_value=0.2, runtime_component_set_sha256=winner),
            candidate("b", status="completed", objective_value=0.3, runtime_component_set_sha256=sha("other")),
            candidate("c", status="failed", failure_reason="diverged"),
        ],
    } | fields
