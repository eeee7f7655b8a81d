"""LedgerSegment: a slice of the audit ledger."""

from pydantic import Field

from modelseal.api import base


class SegmentSpec(base.Model):
    first: int = Field(ge=0)
    """The number of its first entry."""
    entries: list[str]
    """The entries, byte for byte as they were hashed. Each holds the digest of the one before."""
    public_key: str
    """The key that signed it, in PEM form."""
    signature: str
    """In base64, over the number and digest of its last entry."""
    closed: bool = False
    """Set before the next segment is made, so that two writers cannot fork the chain."""


class LedgerSegment(base.Kind):
    """A slice of the audit ledger. The operator writes these; `modelseal audit` reads them."""

    plural = "ledgersegments"
    namespaced = True
    columns = (base.Column("First entry", ".spec.first", "integer"), base.Column("Closed", ".spec.closed", "boolean"))

    spec: SegmentSpec
    """The entries and their signature."""
