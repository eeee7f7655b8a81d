"""What `modelseal verify` reads: one object of each kind, from its text to the verdict on all of them."""

import json
import tempfile

from modelseal import files
from modelseal.api import base
from tests import builder
from tests.fuzz import specimens, verdicts

_GOOD = builder.good(specimens.thorough_policy())
_ABOUT, _HOLD = specimens.every_claim(_GOOD)["hold"]
_TEMPLATE = _GOOD.template()
_JOB = {
    "metadata": {"annotations": {base.INPUTS_ANNOTATION: _GOOD.content("source")}},
    "spec": {"containers": [{"name": "train", "image": _GOOD.policy.contract["exemptions"][0]["image"]}]},
}
OBJECTS = {
    manifest["kind"]: manifest
    for manifest in (
        *builder.everything(_GOOD),
        _GOOD.rollback.retention(),
        builder.withdrawal(builder.sha("elsewhere"), effectiveAt=builder.NOW.isoformat()),
        builder.judgement("governance", _ABOUT, _HOLD),
        builder.resource("LineagePack", "shared", {"records": [_GOOD.text("shared")]}, builder.NAMESPACE),
        builder.resource("ModelEndpoint", "triage", {"release": "r7", "ports": [{"port": 80}]}, builder.NAMESPACE),
        {"apiVersion": "v1", "kind": "Pod", **_TEMPLATE, "metadata": _TEMPLATE["metadata"] | {"name": "triage"}},
        {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "train"}, "spec": {"template": _JOB}},
    )
}

CASES = {kind: json.dumps(manifest).encode() for kind, manifest in OBJECTS.items()}
CASES |= {f"{kind} in YAML": files.dump_yaml([OBJECTS[kind]]).encode() for kind in ("ClosureContract", "Deployment")}


def run(case, data):
    with tempfile.NamedTemporaryFile(suffix=".yaml", buffering=0) as file:
        file.write(data)
        read = [manifest for _, manifest in files.manifests([file.name])]
    assert files.parse_documents(files.dump_yaml(read), "written") == read
    others = [manifest for kind, manifest in OBJECTS.items() if kind != case.split()[0]]
    verdicts.judge([*others, *read], may_refuse=True)
    return True
