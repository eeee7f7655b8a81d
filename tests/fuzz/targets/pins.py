"""Pin lists. One that is read names nothing outside its root, and is written back as the records would write it."""

import json
import posixpath

from modelseal.core import records
from modelseal.pins import listing
from tests import builder

_PATHS = ("config.json", "onnx/model.onnx", "d\u00e9j\u00e0/\U0001f600.txt", "d\u00e9j\u00e0/\uff21.txt", 'a "b"\n')
_LIST = listing.dump({path: listing.Pin(builder.sha(path), len(path)) for path in _PATHS})

CASES = {
    "canonical": _LIST,
    "indented": json.dumps(json.loads(_LIST), indent=2).encode(),
    "utf-16": _LIST.decode().encode("utf-16"),
    "empty": listing.dump({}),
}


def run(case, data):
    pins = listing.parse(data, "pins.json")
    assert all(posixpath.normpath(f"/root/{path}") == f"/root/{path}" for path in pins)
    written = listing.dump(pins)
    assert listing.parse(written, "pins.json") == pins
    assert written == records.listing({path: records.File(pin.digest, "", pin.size) for path, pin in pins.items()})
    return True
