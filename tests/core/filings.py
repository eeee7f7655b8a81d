"""Judgements for tests to file."""

from modelseal.core import claims, judgements, world
from tests import builder
from tests.builder import DAY, NOW, judgement


def digest_of(manifest):
    return claims.Claim(manifest["spec"]["claim"]).digest


def supersede(signer, subject, by=None):
    return judgement(signer, subject, claims.Supersession(NOW, "replaced", by))


def waiver(subject, code, signer="on-call", **fields):
    good = {"namespaces": ("prod",), "reason": "outage", "controls": ("watched",), "not_after": NOW + DAY}
    return judgement(signer, subject, claims.Waiver(NOW, code.value, **(good | fields)))


def conflict(subject):
    positions = (claims.Position("MIT", "the README"), claims.Position("GPL-3.0", "the LICENSE file"))
    return judgement("governance", subject, claims.Conflict(NOW, "licence", positions))


def outcome(manifest, *others, policy=None):
    known = builder.judge(*(policy or builder.Policy()).manifests(), *others, manifest).world
    return judgements.verify(known, known.judgements[world.key_of(manifest)], NOW)


def kept(manifest):
    signers = {name: spec.manifest() for name, spec in outcome(manifest).signers.items()}
    spec = {"judgement": {"claim": manifest["spec"]["claim"], "seenAt": NOW.isoformat(), "signers": signers}}
    return builder.resource("Retention", "kept-" + manifest["metadata"]["name"], spec, "modelseal")
