"""The one exception that sail raises for bad input."""


class SailError(ValueError):
    """Raised for bad input. The message is one line that gives the cause, then the fix.

    It names a parameter in backticks, as in `text_column` or `force=True`. The command shows the
    option of the same name in its place.
    """
