"""Ways to spoil one thing in a good release, each with the exact reason codes that it must get."""

from tests.core.spoilers import authority, closure, evidence, identity, recovery, time
from tests.core.spoilers.tools import SPOILERS, reapprove, unknown_claim

__all__ = ["SPOILERS", "authority", "closure", "evidence", "identity", "reapprove", "recovery", "time", "unknown_claim"]
