"""Test-case generator and differential checker for grid search problems.

The names here are the whole public API; see docs/api.md.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from .core.errors import NEEDS_LINUX

if TYPE_CHECKING:
    from .api import (
        At,
        Batch,
        Batched,
        Better,
        Blank,
        Case,
        Command,
        Counted,
        Family,
        Format,
        Goal,
        Graph,
        Grid,
        GridfuzzError,
        Layers,
        Line,
        Lines,
        Misreading,
        Problem,
        Queries,
        Real,
        Report,
        Row,
        Step,
        Subtask,
        Tokens,
        Tree,
        Unstated,
        Verdict,
        Vertex,
        Word,
        Wrong,
        case_strategy,
        check,
        file_strategy,
        generate,
        shrink,
        solve,
    )

__all__ = [
    "At",
    "Batch",
    "Batched",
    "Better",
    "Blank",
    "Case",
    "Command",
    "Counted",
    "Family",
    "Format",
    "Goal",
    "Graph",
    "Grid",
    "GridfuzzError",
    "Layers",
    "Line",
    "Lines",
    "Misreading",
    "Problem",
    "Queries",
    "Real",
    "Report",
    "Row",
    "Step",
    "Subtask",
    "Tokens",
    "Tree",
    "Unstated",
    "Verdict",
    "Vertex",
    "Word",
    "Wrong",
    "case_strategy",
    "check",
    "file_strategy",
    "generate",
    "shrink",
    "solve",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `gridfuzz --help` does not wait for numpy.
    if name in __all__:
        if sys.platform == "win32":
            raise ImportError(NEEDS_LINUX)
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module 'gridfuzz' has no attribute {name!r}")
