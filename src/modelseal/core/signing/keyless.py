"""Keyless signatures: a Fulcio certificate and its log entry, checked offline against a pinned root.

`sigstore` is slow to import and most releases are signed with keys, so each function imports it on use.
"""

import base64
import functools
import json
from typing import TYPE_CHECKING

import msgspec

from modelseal import errors
from modelseal.core.signing import envelopes

if TYPE_CHECKING:
    import sigstore.verify

_ISSUER_OID = "1.3.6.1.4.1.57264.1.1"


def check_root(text: str) -> None:
    """Raise InputError unless the text is a Sigstore trusted root that can verify something."""
    _verifier(text)


def verify(envelope: envelopes.Envelope, issuer: str, subject: str, trusted_root: str) -> bool:
    """Whether exactly this identity signed the payload while its certificate was valid.

    What the payload states is not checked. A bad root raises InputError; a bad bundle is just False.
    """
    # sigstore reads an empty issuer as "any issuer".
    if envelope.keyless_bundle is None or not issuer or not subject:
        return False

    import sigstore.models
    import sigstore.verify.policy

    verifier = _verifier(trusted_root)
    identity = sigstore.verify.policy.Identity(identity=subject, issuer=issuer)
    try:
        # sigstore gets the envelope as we read it. So it verifies the very payload that our caller goes on to use,
        # and never meets the URL-safe base64 or the unknown fields that DSSE allows and it does not.
        bundle = json.loads(envelope.keyless_bundle) | {"dsseEnvelope": envelope.dsse()}
        verifier.verify_dsse(sigstore.models.Bundle.from_json(msgspec.json.encode(bundle)), identity)
    except Exception:
        # A malformed bundle raises the errors of whichever library meets it first: all mean "not verified".
        return False
    return True


def presented(bundle: str) -> tuple[str, str] | None:
    """The issuer and subject in a bundle's certificate. Nothing is verified, so they are fit only for messages."""
    from cryptography import x509

    try:
        material = json.loads(bundle)["verificationMaterial"]
        leaf = material.get("certificate") or material["x509CertificateChain"]["certificates"][0]
        extensions = x509.load_der_x509_certificate(base64.b64decode(leaf["rawBytes"])).extensions
        issuer = extensions.get_extension_for_oid(x509.ObjectIdentifier(_ISSUER_OID)).value.public_bytes()
        return issuer.decode(), str(extensions.get_extension_for_class(x509.SubjectAlternativeName).value[0].value)
    except Exception:
        # As in `verify`: each library has errors of its own for a malformed certificate.
        return None


@functools.lru_cache(maxsize=16)
def _verifier(trusted_root: str) -> sigstore.verify.Verifier:
    import sigstore.errors
    import sigstore.models
    import sigstore.verify
    from sigstore_models.trustroot import v1

    try:
        root = sigstore.models.TrustedRoot(v1.TrustedRoot.from_json(trusted_root))
        return sigstore.verify.Verifier(trusted_root=root)
    except (sigstore.errors.Error, ValueError) as error:
        raise errors.InputError(
            f"not a usable Sigstore trusted root ({str(error).splitlines()[0]}): give the whole "
            "trusted_root.json, with its certificate authorities and transparency logs"
        ) from error
