"""Whatever is done to a file, it is read or refused with a message."""

import contextlib
import copy
import json
import random

import pytest

from modelseal import errors, files
from modelseal.core import records
from modelseal.interop import noema, reading
from tests import builder
from tests.interop import support

DOCUMENTS = {
    "cyclonedx": support.ml_bom(),
    "spdx": support.ai_spdx(),
    "card": files.parse_documents(support.CARD.split("---")[1], "card")[0],
    "hypergraph": support.hypergraph(),
    "receipt": support.receipt(),
    "provenance": support.provenance(),
    "tests": support.tests(),
    "release": support.release(),
    "model signature": support.model_signature(),
    "envelope": json.loads(support.signed(support.provenance())),
    "manifest": support.manifest(),
    "metrics": support.metrics(),
    "history": support.history(),
}
ODD = [None, "", " ", "x" * 300, "\n\0", "é", 0, -1, 2**70, 1e300, True, [], [[]], [None], {}, {"a": None}, [{}]]


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mangled(document, chance):
    document = copy.deepcopy(document)
    for _ in range(chance.randint(1, 3)):
        if not (found := list(places(document))):
            break
        (parent, key), (other, other_key) = chance.choice(found), chance.choice(found)
        parent[key] = copy.deepcopy(chance.choice([chance.choice(ODD), other[other_key]]))
        if chance.random() < 0.2:
            del parent[key]
    text = json.dumps(document)
    if chance.random() < 0.1:
        return text[: chance.randrange(len(text))] + chance.choice(["", "}", "\n---\n", text])
    return support.signed(document) if "_type" in document and chance.random() < 0.5 else text


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_mangled_file_gives_sound_records_or_a_message(name):
    chance, read = random.Random(name), 0
    for _ in range(150):
        with contextlib.suppress(errors.InputError):
            results = reading.read(mangled(DOCUMENTS[name], chance), "file")
            noema.relate(results)
            for result in results:
                read += 1
                if result.selection:
                    noema.statement(result.selection, None, builder.NOW)
                kinds = {entry.digest: entry.record.kind for entry in result.entries}
                for entry in result.entries:
                    assert (entry.digest, "\n" in entry.text) == (records.digest(entry.text), False)
                    assert all(
                        (entry.record.kind, e.type, kinds[e.to]) in records.ALLOWED_EDGES for e in entry.record.edges
                    )
    assert read


def test_a_name_cannot_forge_a_line_of_output(tmp_path):
    path = support.save(tmp_path, "bom", support.bom(support.component("a\n  signature  verified\x1b[2J")))
    output = support.run("import", path).output
    assert "\n  signature  verified" not in output and "\x1b" not in output
