"""The errors that reach users, split by whose fault they are."""


class ModelsealError(Exception):
    """No verdict could be reached. The message says why and what to do; the CLI exits with 2."""


class InputError(ModelsealError):
    """A file, object or argument is malformed or past a limit."""


class UnavailableError(ModelsealError):
    """A cluster, registry or hub that the command needs did not answer, or refused it."""
