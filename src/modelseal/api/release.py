"""ModelRelease and LineagePack: a bundle with all that vouches for it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from modelseal import limits
from modelseal.api import base

Phase = Literal["Candidate", "Evaluated", "Promoted", "Retired"]


class Config(base.Model):
    name: base.Name
    """The ConfigMap's name, which ends in the digest of its content."""
    data: dict[str, str] = {}
    """Its text entries."""
    binary_data: dict[str, str] = {}
    """Its binary entries, in base64."""


class ReleaseSpec(base.Model):
    bundle: base.Digest
    """The digest of the bundle record. A release's name is never reused for another bundle."""
    records: list[str] = []
    """Lineage records, byte for byte as they were hashed."""
    packs: list[base.Name] = []
    """LineagePacks in this namespace that hold further records."""
    claims: list[str] = Field([], max_length=limits.CLAIMS_PER_RELEASE)
    """Signed statements, each a Sigstore bundle or a DSSE envelope."""
    config: list[Config] = []
    """The bundle's ConfigMaps, so that a rollback can put them back."""


class ReleaseStatus(base.Status):
    phase: Phase | None = None
    """How far signed decisions have taken the release."""
    bundle: str | None = None
    """The start of the bundle's digest."""
    model: str | None = None
    """The model that it is a release of."""
    rollback: str | None = None
    """The approved rollback release."""
    rollback_readiness: str | None = None
    """Verified, Staged, Hot, StopPlan, NotReady or NotRequired."""
    next_expiry: datetime | None = None
    """When the first thing that it relies on ends."""
    permitted_uses: list[str] = []
    """The uses that all its data is permitted for."""
    notices: list[str] = []
    """Exceptions in force, and other things that do not block it."""


class ModelRelease(base.Kind):
    """One model bundle with its records and claims. `modelseal render` writes it."""

    plural = "modelreleases"
    namespaced = True
    short_names = ("mr",)
    columns = (
        base.Column("Bundle", ".status.bundle"),
        base.Column("Phase", ".status.phase"),
        base.condition_column("Verified", "Verified"),
        base.Column("Rollback", ".status.rollbackReadiness"),
        base.Column("Next expiry", ".status.nextExpiry"),
        base.condition_column("Reason", "Ready", "reason"),
    )

    spec: ReleaseSpec
    """The closure."""
    status: ReleaseStatus = ReleaseStatus()
    """What the operator found. Admission never reads it."""


class PackSpec(base.Model):
    records: list[str]
    """Lineage records, byte for byte as they were hashed."""


class LineagePack(base.Kind):
    """Records that releases share, or that are too many for one object."""

    plural = "lineagepacks"
    namespaced = True

    spec: PackSpec
    """The records."""
