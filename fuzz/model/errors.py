"""Errors that are the user's to fix. The command line prints them without a traceback."""

NEEDS_LINUX = "gridfuzz needs Linux; on Windows, install and run it inside WSL"


class GridfuzzError(Exception):
    """Bad usage, bad input or a missing tool."""


class InputError(GridfuzzError):
    """An illegal input file. The message names the file, the line and the cause."""


class ProblemError(GridfuzzError):
    """A mistake in a problem's definition, or an oracle that failed."""


class BuildError(GridfuzzError):
    """A program that cannot be compiled or started."""


class DisagreementError(GridfuzzError):
    """The oracle contradicts itself, or the problem's fast solver."""
