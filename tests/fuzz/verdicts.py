"""The whole verdict on some manifests, worded as users see it."""

import json

from modelseal import limits, snapshot
from modelseal.core import findings, manifests, obligations
from tests import builder


def judge(objects):
    """The Result for each object, by its kind and name."""
    read = snapshot.from_manifests(("file", manifest) for manifest in objects)
    results = list(manifests.judge(read.verifier, read.objects.values(), builder.NOW))
    obligations.progress(read.verifier.hearing(builder.NAMESPACE, builder.NOW))
    for result in results:
        json.dumps(result.as_json(), allow_nan=False)
        if result.findings:
            assert len(findings.refusal(result.object, result.findings, result.title)) <= limits.DENIAL_CHARS
    return {(result.key.kind, result.key.name): result for result in results}
