"""Records, through a whole verdict. All above the record is hashed and signed anew, so that every gate reads it."""

import copy

from modelseal.api import base
from modelseal.core import records
from tests import builder
from tests.fuzz import specimens, verdicts

_GOOD = builder.good(specimens.thorough_policy())
_GOOD.nodes["source"].fields |= {"location": "s3://data", "provenance": "known", "contributors": ("lab",)}
_GOOD.nodes["adapter"].fields["parameters"] = {"format": "json", "rank": 8}
_GOOD.nodes["code"].fields["commit"] = "a" * 40
_AROUND = [*_GOOD.policy.manifests(), _GOOD.rollback.release()]
_DEPLOYMENT = _GOOD.deployment()
_, _SELECTION = specimens.every_claim(_GOOD)["selection"]

CASES = {"bundle": _GOOD.bundle_text.encode()} | {node: _GOOD.text(node).encode() for node in _GOOD.nodes}


def run(case, data):
    draft, text = builder.Draft(rollback=_GOOD.rollback), data.decode(errors="replace")
    draft.nodes = _GOOD.nodes
    if case == "bundle":
        draft.bundle_text = text
    else:
        draft.written[case] = text
    # The builder signs an output by its content, which a spoiled record may lack.
    if not all(record.content for record in draft.closure.lineage.produced.values()):
        draft.claims = _GOOD.claims
    draft.extra_claims.append(builder.sign("trainer", draft.digest, _SELECTION))
    deployment = copy.deepcopy(_DEPLOYMENT)
    deployment["spec"]["template"]["metadata"]["annotations"][base.BUNDLE_ANNOTATION] = draft.digest
    admitted = verdicts.judge([*_AROUND, draft.release(), deployment])["ModelRelease", draft.name].admitted
    readable = isinstance(draft.closure.shelf[records.digest(text)], records.Record)
    assert readable or not admitted, "a release with an unreadable record was admitted"
    return readable
