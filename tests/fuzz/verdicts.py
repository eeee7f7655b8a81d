"""The whole verdict on some manifests, worded as users see it."""

import json

from modelseal import errors, limits, snapshot
from modelseal.core import findings, manifests, obligations
from tests import builder


def judge(objects, may_refuse=False):
    """The Result for each object, by its kind and name."""
    read = snapshot.from_manifests(("file", manifest) for manifest in objects)
    try:
        results = list(manifests.judge(read.verifier, read.objects.values(), builder.NOW))
    except errors.InputError as error:
        # Records and claims are opaque to the API server, so a bad one is stored, and must get a verdict.
        if not may_refuse:
            raise AssertionError("there is no verdict") from error
        raise
    obligations.progress(read.verifier.hearing(builder.NAMESPACE, builder.NOW))
    for result in results:
        json.dumps(result.as_json(), allow_nan=False)
        if result.findings:
            assert len(findings.refusal(result.object, result.findings, result.title)) <= limits.DENIAL_CHARS
    return {(result.key.kind, result.key.name): result for result in results}
