"""Where the stored cases and programs of the built-in problems are installed."""

from pathlib import Path

from .. import corpus
from ..model.problem import Shipped

SHIPPED = Path(corpus.__file__).parent


def shipped_with(name: str) -> Shipped:
    return Shipped([SHIPPED / name], [SHIPPED / "solutions" / name], exemplars=("textbook", "strong"))


def programs_of(name: str) -> Shipped:
    """A problem of the catalogue has no stored cases."""
    return Shipped(programs=[SHIPPED / "solutions" / name], exemplars=("right",))
