"""The error that Pyrope reports to its user."""


class PyropeError(Exception):
    """A fault in the input or the environment. It is shown as one message, with no traceback."""


class SourceError(PyropeError):
    """A fault in a program's text. The message starts with the file and line."""
