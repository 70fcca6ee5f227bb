"""The one error that the user can put right. It is shown as a message and never as a traceback."""


class BadInput(Exception):
    """A flag, a file or a machine that the game cannot use. The message names the cause."""
