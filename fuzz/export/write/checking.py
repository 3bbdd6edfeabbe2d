"""The rule by which outputs are compared, as each judge must be told it."""

from ...judging.checkers import KATTIS_WRONG
from ...model.comparer import TokenComparer
from .package import Package
from .standalone import checker
from .trials import Call, why_it_fails


def rule_in_words(package: Package) -> str | None:
    """If outputs are not simply compared."""
    if not isinstance(comparer := package.kit.comparer, TokenComparer):
        return "the problem's checker"
    rules = [f"a tolerance of {max(comparer.tolerances)}"] if comparer.tolerances else []
    return (
        " and ".join(rules + ["case ignored"] * comparer.ignore_case + ["exact whitespace"] * comparer.minds_spaces)
        or None
    )


def not_carried(package: Package, why: str) -> None:
    package.notes.append(
        f"the data needs {rule_in_words(package)}, which this package does not carry: {why}. Set it up on the judge"
    )


def default_validator_arguments(comparer: TokenComparer) -> list[str]:
    """ICPC's ignores case unless it is told otherwise."""
    absolute, relative = comparer.tolerances or (None, None)
    errors = {"tolerance": absolute} if absolute == relative else {"absolute_tolerance": absolute}
    errors |= {} if absolute == relative else {"relative_tolerance": relative}
    words = [word for kind, error in errors.items() if error is not None for word in (f"float_{kind}", repr(error))]
    return ["case_sensitive"] * (not comparer.ignore_case) + ["space_change_sensitive"] * comparer.minds_spaces + words


def checker_script(package: Package, protocol: str) -> bytes | None:
    """For a checker function, a tolerance or a case rule. None if there is none, or, with a note, if it cannot run."""
    kit, (data, answer) = package.kit, package.example
    if isinstance(kit.comparer, TokenComparer):
        return checker(kit, protocol) if rule_in_words(package) else None
    # It gets to the word too many only by way of every case.
    call = Call(answer + b" more", KATTIS_WRONG, ("input", "answer", "."), {"input": data, "answer": answer})
    if why := why_it_fails(checker(kit, "kattis"), [call], "the checker", package):
        not_carried(package, why)
        return None
    return checker(kit, protocol)
