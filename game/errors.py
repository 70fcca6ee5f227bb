"""The one error that is the user's to mend, shown as a message and never as a traceback."""


class BadInput(Exception):
    """A flag, a file or a machine that the game cannot use. The message names the cause."""
