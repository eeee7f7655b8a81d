"""Every format that `modelseal import` reads, through the YAML and JSON reader, to records that are sound."""

import json

from modelseal import files
from modelseal.core import records
from modelseal.core.signing import envelopes
from modelseal.interop import noema, reading
from tests import builder
from tests.interop import support

_STATEMENTS = {
    "provenance": support.provenance(),
    "tests": support.tests(),
    "release": support.release(),
    "model signature": support.model_signature(),
    "attested bom": support.statement("https://cyclonedx.org/bom", support.ml_bom()),
}
_DOCUMENTS = _STATEMENTS | {
    "cyclonedx": support.ml_bom(),
    "spdx": support.ai_spdx(),
    "front matter": files.parse_documents(support.CARD.split("---")[1], "card")[0],
    "hypergraph": support.hypergraph(),
    "receipt": support.receipt(),
    "envelope": json.loads(support.signed(support.provenance())),
    "manifest": support.manifest(),
    "metrics": support.metrics(),
    "history": support.history(),
    "related": [support.manifest(), support.metrics(), support.history()],
}

CASES = {
    **{name: json.dumps(document).encode() for name, document in _DOCUMENTS.items()},
    **{f"signed {name}": json.dumps(document).encode() for name, document in _STATEMENTS.items()},
    "card": support.CARD.encode(),
    "yaml": files.dump_yaml([support.manifest(), support.history()]).encode(),
    "aliases": b"base_model: &a [a/b, !!str 1]\nx: &b {license: mit, n: 0x1_f}\n<<: *b\ndatasets: *a\nt: |\n  a\n",
}


def run(case, data):
    text = envelopes.seal(data, builder.key("trainer")) if case.startswith("signed") else data.decode(errors="replace")
    results = reading.read(text, "file")
    noema.relate(results)
    for result in results:
        if result.selection:
            noema.statement(result.selection, None, builder.NOW)
        json.dumps([result.facts, result.metrics], allow_nan=False)
        kinds = {entry.digest: entry.record.kind for entry in result.entries}
        for entry in result.entries:
            assert entry.digest == records.digest(entry.text) and "\n" not in entry.text
            assert all((entry.record.kind, e.type, kinds[e.to]) in records.ALLOWED_EDGES for e in entry.record.edges)
    return True
