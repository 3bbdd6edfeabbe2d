"""Errors that are the user's to fix. The command line prints them without a traceback."""


class GridfuzzError(Exception):
    """Bad usage, bad input or a missing tool."""


class InputError(GridfuzzError):
    """An illegal input file. The message names the file, the line and the cause."""


class ProblemError(GridfuzzError):
    """A mistake in a problem's definition, or an oracle that failed."""


class BuildError(GridfuzzError):
    """A program that cannot be compiled or started."""


class DisagreementError(GridfuzzError):
    """The problem's fast solver and its oracle gave different answers."""
