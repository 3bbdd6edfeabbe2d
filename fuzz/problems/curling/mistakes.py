"""The mistakes that the mistaken search can make."""

from enum import IntEnum, auto


class Mistake(IntEnum):
    NONE = auto()
    ADJACENT_THROW = auto()
    MUST_STOP_ON_GOAL = auto()
    GOAL_BESIDE_BARS = auto()
    EDGE_STOPS = auto()
    START_IS_BLOCK = auto()
    START_BARS = auto()
    BLOCKS_IGNORED = auto()
    BLOCKS_STAY = auto()
    SLIDES_ON = auto()
    STOPS_ON_BLOCK = auto()
    NO_THROW = auto()
    NO_REVERSAL = auto()
    NO_REPEAT = auto()
    NO_SECOND_REST = auto()
    STICKS_IGNORED = auto()
    STICK_RETURNS = auto()
    STICK_KEPT = auto()
    STICK_IS_BLOCK = auto()
    PICKS_ONLY_AT_REST = auto()
    STARTS_ARMED = auto()
    FREE_BLAST = auto()
    WIDE_BLAST = auto()
    # From here on the answer depends on the order of the search.
    NOT_RESTORED = auto()
    FIRST_ROUTE = auto()
    REMEMBERS_POSITIONS = auto()
    REMEMBERS_DEPTHS = auto()
    REMEMBERS_LOWER_DEPTHS = auto()
    # And from here on the search is breadth-first.
    QUEUE_OF_POSITIONS = auto()
    QUEUE_OF_POSITIONS_BUT_START = auto()
