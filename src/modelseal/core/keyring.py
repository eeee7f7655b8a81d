"""Who signed a claim, by one TrustPolicy."""

from datetime import datetime
from typing import NamedTuple

from modelseal import errors
from modelseal.api import trust
from modelseal.core import claims, clock, codec, records
from modelseal.core.signing import envelopes, keyless, keys


class Signer(NamedTuple):
    identity: trust.Identity
    key: str
    """The digest by which a Withdrawal names the key, or the keyless identity."""

    def holds(self, role: trust.Role, seen: datetime | None, time: clock.Clock) -> bool:
        """Whether it held the role at some time since the cluster first saw the claim.

        The claim's own date plays no part: a key's holder can write any.
        """
        for grant in self.identity.grants:
            if grant.role == role and time.started(grant.not_before):
                in_time = seen is not None and grant.not_after is not None and seen < grant.not_after
                if in_time or not time.ended(grant.not_after):
                    return True
        return False


def keyless_digest(identity: trust.Keyless) -> str:
    return codec.digest(codec.canonical({"issuer": identity.issuer, "subject": identity.subject}))


class Keyring:
    def __init__(self, spec: trust.TrustSpec) -> None:
        self.spec = spec
        self.retires = any(grant.not_after for identity in spec.identities for grant in identity.grants)
        """Whether any grant ends, so that it matters when a claim was first seen."""
        self.signers: dict[str, Signer] = {}
        self._keys: dict[str, keys.PublicKey] = {}
        self._keyless: dict[str, trust.Keyless] = {}
        self._root = spec.trusted_root or ""
        self._root_digest = records.digest(self._root)
        if self._root:
            keyless.check_root(self._root)
        for identity in spec.identities:
            for pem in identity.keys:
                try:
                    key = keys.load_public(pem)
                except errors.InputError as error:
                    raise errors.InputError(f"spec.identities: a key of {identity.name}: {error}") from error
                self._keys[key.fingerprint] = key
                self._add(Signer(identity, key.fingerprint))
            for account in identity.keyless:
                self._keyless[keyless_digest(account)] = account
                self._add(Signer(identity, keyless_digest(account)))

    def _add(self, signer: Signer) -> None:
        other = self.signers.setdefault(signer.key, signer).identity.name
        if other != signer.identity.name:
            raise errors.InputError(
                f"spec.identities: {other} and {signer.identity.name} share a key, so one signer would "
                "count as two; give one identity both roles"
            )

    def signer(self, claim: claims.Claim) -> Signer | None:
        for name, verified in tuple(claim.verified.items()):
            if verified and name in self._keys:
                return self.signers[name]
        envelope = envelopes.parse(claim.text)
        # The hint is unsigned, so it only picks the key to try first.
        for name in sorted(self._keys, key=lambda name: name != envelope.key_hint):
            if name not in claim.verified:
                claim.verified[name] = envelopes.signed_by(envelope, self._keys[name])
            if claim.verified[name]:
                return self.signers[name]
        for name, account in self._keyless.items():
            if (check := name + self._root_digest) not in claim.verified:
                claim.verified[check] = keyless.verify(envelope, account.issuer, account.subject, self._root)
            if claim.verified[check]:
                return self.signers[name]
        return None

    def hinted(self, claim: claims.Claim) -> Signer | None:
        """Who the claim says signed it. For messages only."""
        return self.signers.get(envelopes.parse(claim.text).key_hint)

    def excerpt(self, signer: Signer) -> trust.TrustSpec:
        """The part of the policy that vouches for one signer."""
        root = self.spec.trusted_root if signer.identity.keyless else None
        return trust.TrustSpec(identities=[signer.identity], trusted_root=root)
