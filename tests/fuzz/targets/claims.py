"""Claims, through a whole verdict: envelopes as they are, and statements signed anew by one who holds the role."""

import json

from modelseal import errors
from modelseal.core import claims
from modelseal.core.signing import envelopes
from tests import builder
from tests.fuzz import specimens, verdicts

_GOOD = builder.good(specimens.thorough_policy())
_SPECIMENS = specimens.every_claim(_GOOD)
_REPLACES = {"approval": "approval:ana", "build": "build:head-r7", "data-use": "use:source", "evaluation": "evaluation"}
_AROUND = [*_GOOD.policy.manifests(), _GOOD.rollback.release(), _GOOD.deployment()]
_WITHDRAWAL = builder.withdrawal(_GOOD.content("source"), "consent")
_APPROVAL = _GOOD.claims["approval:ana"]

CASES = {label: claims.statement([("subject", about)], body) for label, (about, body) in _SPECIMENS.items()} | {
    "sigstore bundle": _APPROVAL.encode(),
    "bare envelope": json.dumps(json.loads(_APPROVAL)["dsseEnvelope"]).encode(),
}


def run(case, data):
    if case in _SPECIMENS:
        text = envelopes.seal(data, builder.key(specimens.signer(_SPECIMENS[case][1])))
        replaced = _REPLACES.get(case)
    else:
        text, replaced = data.decode(errors="replace"), "approval:ana"
    release = _GOOD.release()
    release["spec"]["claims"] = [text, *(own for name, own in _GOOD.claims.items() if name != replaced)]
    around = [*_AROUND, _WITHDRAWAL] if case == "reinstatement" else _AROUND
    admitted = verdicts.judge([*around, release])["ModelRelease", _GOOD.name].admitted
    try:
        claim = claims.Claim(text)
    except errors.InputError:
        assert not admitted, "a release with an unreadable claim was admitted"
        return False
    if admitted and case not in _SPECIMENS:
        assert claim.digest == _GOOD.claim_digest("approval:ana"), "a statement that nobody signed was believed"
    alone = builder.resource("Judgement", "alone", {"claim": text})
    verdicts.judge([*around, _GOOD.release(), _GOOD.retention(), alone])
    return True
