"""The one exception that sail raises for bad input."""


class SailError(ValueError):
    """Something that the user can mend. The message is one line: the cause, then the fix."""
