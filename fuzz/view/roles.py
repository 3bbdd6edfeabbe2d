"""How a cell should look, guessed from its place in the Format."""

from ..model.format import SMALL_ALPHABET, Format


def role(fmt: Format, code: int) -> str:
    """The counted symbols are the start, the goal and items; the first other symbol but one is a wall."""
    counted = [marker.code for marker in fmt.markers]
    if code in counted:
        return ("start", "goal", "item")[min(counted.index(code), 2)]
    if len(fmt.terrain) >= SMALL_ALPHABET:
        return "number"
    if code == fmt.plain:
        return "floor"
    return "wall" if code == next(other for other in fmt.terrain if other != fmt.plain) else "other"
