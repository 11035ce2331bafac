"""The one exception that the command line turns into a message."""


class MnistError(Exception):
    """Bad input, described in one line that names the cause."""
