"""Curling 2.0, with or without TNT: depth-first search with one bitboard for each row and each column.

deepening   try one move, then two, and so on, so that a short win ends the search early;
ghost       a lower bound from a game in which the stone may pass through any block or stop before it,
            which allows every real throw whatever has been broken;
rings       the blocks form numbered rings around the goal, and a block of each ring between the stone
            and the goal must be broken first; a throw breaks one, and a blast opens at most three rings;
last-throw  the last throw wins only along a clear line to the goal, which needs no search.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

Array = NDArray[Any]
EMPTY, BLOCK, START, GOAL, TNT = range(5)
DEEPENING, GHOST, RINGS, LAST_THROW = (1 << bit for bit in range(4))
PRUNINGS = {"deepening": DEEPENING, "ghost": GHOST, "rings": RINGS, "last-throw": LAST_THROW}
ALL = sum(PRUNINGS.values())
