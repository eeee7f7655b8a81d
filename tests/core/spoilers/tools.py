"""The table of spoilers, and the edits that several of them share."""

from modelseal.core import claims, records
from modelseal.core.signing import envelopes, statements
from tests import builder
from tests.builder import NOW, sha

SPOILERS = {}


def spoils(*codes):
    """The function edits a good Draft, and may return further manifests."""

    def register(function):
        SPOILERS[function.__name__] = (function, set(codes))
        return function

    return register


def edit_record(draft, node, old, new):
    """Change a record's text, and let everything above it hash and sign the result."""
    assert old in draft.text(node)
    draft.written[node] = draft.text(node).replace(old, new, 1)


def edit_payload(draft, name, signer, old, new):
    payload = envelopes.parse(draft.claims[name]).payload
    assert old in payload
    draft.claims[name] = envelopes.seal(payload.replace(old, new, 1), builder.key(signer))


def reapprove(draft, **fields):
    body = claims.Claim(draft.claims["approval:ana"]).body
    draft.claims["approval:ana"] = builder.sign("ana", draft.digest, builder.changed(body, **fields))


def twin(draft):
    """The unspoiled release, whose claims a spoiled one can carry."""
    return builder.Draft("r7", rollback=draft.rollback)


def swap_under_approval(draft, node):
    """Everything but the builder's claim is signed anew for the swapped record."""
    draft.nodes[node].fields["content"] = sha("something else")
    draft.claims["build:head-r7"] = twin(draft).claims["build:head-r7"]


def unknown_claim(signer, subject):
    payload = statements.write([("subject", subject)], "https://example.com/scan/v1", {"clean": True})
    return envelopes.seal(payload, builder.key(signer))


def add_edge(draft, edge):
    """To the bundle's own record."""
    record = records.parse(draft.bundle_text.encode())
    draft.bundle_text = records.write(builder.changed(record, edges=(*record.edges, edge)))


def permit(subject, **fields):
    return builder.sign("data-office", subject, claims.DataUse(NOW, "permitted", (builder.USE,), "CC-BY-4.0", **fields))
