"""Checking who signed an imported document."""

import dataclasses
from datetime import datetime

from modelseal.core import claims, clock, docket, keyring
from modelseal.core.signing import envelopes, keyless
from modelseal.interop import foreign


@dataclasses.dataclass(frozen=True)
class Signers:
    at: datetime
    named: keyring.Keyring | None = None
    """Keys and identities that the user named. With these, every document must be signed."""
    policies: tuple[keyring.Keyring, ...] = ()
    restrictions: docket.Docket | None = None

    def check(self, result: foreign.Imported) -> None:
        if result.claim is None:
            if self.named and not result.failures:
                result.refuse(
                    "it is not signed, so it cannot be verified. Import it with no key to take it as declared"
                )
            return
        if not self.named and not self.policies:
            return
        claim = claims.Claim(result.claim)
        if self.named and (signer := self.named.signer(claim)):
            self._accept(result, claim, signer)
            return
        for policy in self.policies:
            if signer := policy.signer(claim):
                self._accept(result, claim, signer)
                if claim.body and not signer.holds(claim.body.role, None, clock.Clock(self.at)):
                    result.refuse(f"{signer.identity.name} signed it, and does not hold the role {claim.body.role}")
                return
        result.signature = "failed"
        result.refuse(self._why(claim))

    def _accept(self, result: foreign.Imported, claim: claims.Claim, signer: keyring.Signer) -> None:
        result.signature, result.signer = "verified", signer.identity.name
        for what, digest in (("its signer's key", signer.key), ("this statement", claim.digest)):
            for name, spec in self.restrictions.withdrawals(digest) if self.restrictions else ():
                result.refuse(f"{what} is withdrawn by {name}: {spec.reason}")

    def _why(self, claim: claims.Claim) -> str:
        if bundle := envelopes.parse(claim.text).keyless_bundle:
            return f"its keyless signature verifies for no trusted identity under the trusted root; {presented(bundle)}"
        for ring in filter(None, (self.named, *self.policies)):
            if hinted := ring.hinted(claim):
                return (
                    f"it names the key of {hinted.identity.name}, and does not verify: it changed after it was signed"
                )
        return "its signature verifies with none of the trusted keys"


def presented(bundle: str) -> str:
    """What a keyless bundle says of its signer. For messages only."""
    identity = keyless.presented(bundle)
    return "its certificate names {1}, from the issuer {0}".format(*identity) if identity else "it names no identity"
