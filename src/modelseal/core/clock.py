"""The time of a verdict."""

from datetime import UTC, datetime

FOREVER = datetime.max.replace(tzinfo=UTC)


class Clock:
    """One instant, which notes every instant it is compared with.

    Gates learn the time in no other way, so their verdict is the same throughout [since, until).
    That is how long it may be reused, and when the operator must look again.
    """

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.since = datetime.min.replace(tzinfo=UTC)
        self.until = FOREVER

    def reached(self, instant: datetime) -> bool:
        if instant <= self.now:
            self.since = max(self.since, instant)
            return True
        self.until = min(self.until, instant)
        return False

    def started(self, not_before: datetime | None) -> bool:
        return not_before is None or self.reached(not_before)

    def ended(self, not_after: datetime | None) -> bool:
        """An interval excludes its end: what expires at this instant has expired."""
        return not_after is not None and self.reached(not_after)
