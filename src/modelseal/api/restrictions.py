"""Withdrawal and Judgement: statements that hold cluster-wide, whatever a release leaves out."""

from pydantic import Field

from modelseal.api import base


class WithdrawalSpec(base.Model):
    subject: base.Digest
    """The digest of some bytes, a record, a claim or a public key."""
    reason: str = Field(min_length=1, max_length=2_000)
    """Why it may no longer be relied on."""
    effective_at: base.Time | None = None
    """From when. At once if unset."""
    requested_by: base.Name | None = None
    """The Kubernetes user who creates it. The API server refuses any other name."""


class WithdrawalStatus(base.Status):
    affected: int | None = None
    """How many releases it reaches."""


class Withdrawal(base.Kind):
    """A digest that may no longer be relied on. Only a signed reinstatement lifts it."""

    plural = "withdrawals"
    namespaced = False
    columns = (
        base.Column("Subject", ".spec.subject", wide=True),
        base.condition_column("State", "Ready", "reason"),
        base.Column("Releases", ".status.affected", "integer"),
        base.Column("Reason", ".spec.reason"),
    )

    spec: WithdrawalSpec
    """What is withdrawn. It cannot be edited."""
    status: WithdrawalStatus = WithdrawalStatus()
    """What it reaches."""


class JudgementSpec(base.Model):
    claim: str
    """A signed statement: a Sigstore bundle or a DSSE envelope."""


class JudgementStatus(base.Status):
    type: str | None = None
    """The type of the claim."""
    signer: str | None = None
    """The identity that signed it."""


class Judgement(base.Kind):
    """One signed claim that stands alone: a renewal, supersession, conflict, exception or reinstatement."""

    plural = "judgements"
    namespaced = False
    columns = (
        base.Column("Type", ".status.type"),
        base.Column("Signer", ".status.signer"),
        base.condition_column("Verified", "Ready"),
    )

    spec: JudgementSpec
    """The claim."""
    status: JudgementStatus = JudgementStatus()
    """Whether a trusted identity with the right role signed it."""
