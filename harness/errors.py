"""The two ways in which the harness fails."""


class UnavailableError(Exception):
    """This machine cannot do that. The message says what it lacks."""


class HarnessError(Exception):
    """Something that should have worked did not. The message carries the program's own output."""
