"""Retention: what the operator keeps in its own namespace, so that pruning changes no verdict."""

from modelseal.api import base, contract, release, trust


class KeptClaim(base.Model):
    claim: str
    """The signed statement."""
    seen_at: base.Time
    """When the operator verified it."""
    signers: dict[str, trust.TrustSpec]
    """For each TrustPolicy that vouched for it, the part of that policy which did."""


class KeptRelease(base.Model):
    namespace: base.Name
    """Where it was verified."""
    name: base.Name
    """The ModelRelease's name."""
    model: str
    """The model that it is a release of."""
    release: release.ReleaseSpec
    """Its closure. The packs are in the operator's namespace."""
    contract_name: base.Name
    """The contract that it passed under."""
    contract: contract.ContractSpec
    """That contract's terms at the time."""
    trust: trust.TrustSpec
    """The trust that it passed under."""
    verified_at: base.Time
    """When it passed."""
    promoted_at: base.Time | None = None
    """When a ready pod was first bound to it. Unset for a rollback that has not served."""
    rollback: base.Digest | None = None
    """The approved rollback bundle."""
    templates: dict[str, str] = {}
    """The pod template that served, as JSON, by the workload's `Kind/name`."""
    later: list[KeptClaim] = []
    """Claims that joined the ModelRelease after it passed."""


class RetentionSpec(base.Model):
    release: KeptRelease | None = None
    """A promoted release, or its approved rollback."""
    judgement: KeptClaim | None = None
    """A verified Judgement."""
    sightings: dict[str, base.Time] = {}
    """When the cluster first saw each claim, by the digest of its text."""
    names: dict[str, base.Digest] = {}
    """The bundle that each promoted release's `namespace/name` stands for."""
    checker_images: list[base.Image] = []
    """The image of each modelseal version that has run here. Any of them may run the pin check."""


class Retention(base.Kind):
    """The operator's own copy of something it verified. Only those in its namespace count."""

    plural = "retentions"
    namespaced = True
    columns = (
        base.Column("From", ".spec.release.namespace"),
        base.Column("Release", ".spec.release.name"),
        base.Column("Promoted", ".spec.release.promotedAt"),
    )

    spec: RetentionSpec
    """What is kept."""
