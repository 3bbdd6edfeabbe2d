"""The rule by which outputs are compared, as each judge must be told it."""

from ...judging.checkers import KATTIS_WRONG
from ...model.comparer import TokenComparer
from ...pack.package import FinishedPack
from .standalone import checker
from .trials import Call, why_it_fails


def rule_in_words(package: FinishedPack) -> str | None:
    """If outputs are not simply compared."""
    if not isinstance(comparer := package.setup.comparer, TokenComparer):
        return "the problem's checker"
    rules = [f"a tolerance of {max(comparer.tolerances)}"] if comparer.tolerances else []
    return (
        " and ".join(
            rules
            + (["case ignored"] if comparer.ignore_case else [])
            + (["exact whitespace"] if comparer.minds_spaces else [])
        )
        or None
    )


def not_carried(package: FinishedPack, why: str) -> None:
    package.notes.append(
        f"the data needs {rule_in_words(package)}, which this package does not carry: {why}. Set it up on the judge"
    )


def default_validator_arguments(comparer: TokenComparer) -> list[str]:
    """ICPC's ignores case unless it is told otherwise."""
    absolute, relative = comparer.tolerances or (None, None)
    errors = {"tolerance": absolute} if absolute == relative else {"absolute_tolerance": absolute}
    errors |= {} if absolute == relative else {"relative_tolerance": relative}
    words = [word for kind, error in errors.items() if error is not None for word in (f"float_{kind}", repr(error))]
    return (
        ([] if comparer.ignore_case else ["case_sensitive"])
        + (["space_change_sensitive"] if comparer.minds_spaces else [])
        + words
    )


def checker_script(package: FinishedPack, protocol: str) -> bytes | None:
    """A script that applies the checker function, the tolerance or the case rule.

    None if the problem has none of these; or, with a note, if the script cannot run.
    """
    setup, (data, answer) = package.setup, package.example
    if isinstance(setup.comparer, TokenComparer):
        return checker(setup, protocol) if rule_in_words(package) else None
    # It gets to the word too many only by way of every case.
    call = Call(answer + b" more", KATTIS_WRONG, ("input", "answer", "."), {"input": data, "answer": answer})
    if why := why_it_fails(checker(setup, "kattis"), [call], "the checker", package):
        not_carried(package, why)
        return None
    return checker(setup, protocol)
