"""TrustPolicy: who may sign what."""

import enum
from typing import Self

import pydantic
from pydantic import Field

from modelseal.api import base


class Role(enum.StrEnum):
    BUILDER = "builder"
    EVALUATOR = "evaluator"
    DATA_OFFICE = "data-office"
    APPROVER = "release-approver"
    EXCEPTION_APPROVER = "exception-approver"
    GOVERNANCE = "governance"


class Grant(base.Model):
    role: Role
    """What the identity may sign."""
    not_before: base.Time | None = None
    """When the grant starts."""
    not_after: base.Time | None = None
    """When it ends. Claims that the cluster first saw before then still stand."""


class Keyless(base.Model):
    issuer: base.Name
    """The OIDC issuer in the signing certificate."""
    subject: str = Field(min_length=1)
    """The certificate's exact subject: an email address or a workflow URL."""


class Identity(base.Model):
    name: base.Name
    """One person, team or pipeline. Quorums and separation of duties count these."""
    keys: list[str] = []
    """Public keys in PEM form. List the old and the new one while rotating."""
    keyless: list[Keyless] = []
    """Sigstore identities, verified offline against trustedRoot."""
    grants: list[Grant] = []
    """The roles that it holds."""

    @pydantic.field_validator("keys")
    @classmethod
    def _public_only(cls, keys: list[str]) -> list[str]:
        if any("PRIVATE KEY" in key for key in keys):
            raise ValueError("this is a private key; list the .pub file's text, and replace the exposed key")
        return keys


class TrustSpec(base.Model):
    identities: list[Identity] = []
    """The signers."""
    trusted_root: str | None = None
    """The JSON text of a Sigstore trusted root. Keyless identities need it."""
    checker_images: list[base.Image] = []
    """Images that may run the pin check, besides those of the installed modelseal versions."""

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({identity.name for identity in self.identities}) < len(self.identities):
            raise ValueError("two identities share a name; merge them")
        if not self.trusted_root and any(identity.keyless for identity in self.identities):
            raise ValueError("a keyless identity needs trustedRoot")
        return self


class TrustPolicy(base.Kind):
    """Identities with their keys, and time-bounded role grants."""

    plural = "trustpolicies"
    namespaced = False
    columns = (base.Column("Identities", ".spec.identities[*].name", wide=True),)

    spec: TrustSpec
    """Who is trusted."""
