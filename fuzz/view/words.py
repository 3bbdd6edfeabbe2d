"""A Format in plain words."""

from ..model.format import Format


def framing_in_words(fmt: Format, cases_per_file: int) -> str:
    return {
        "one": "The input holds one case.",
        "count": f"The first line holds the number of cases, from 1 to {cases_per_file}. The cases follow.",
        "terminator": f"The input holds from 1 to {cases_per_file} cases, and ends with the line {fmt.terminator}.",
        "eof": f"The input holds from 1 to {cases_per_file} cases, up to the end of the file.",
    }[fmt.cases] + (" An empty line lies between two cases." if fmt.gap else "")


def case_in_words(fmt: Format) -> list[str]:
    """A paragraph for each part, and one for the rules."""
    rules = [f"It always holds that {fmt.where}."] if fmt.where else []
    rules += [f"Over all the cases, {each} adds up to at most {most}." for each, most in fmt.layout.totals]
    return [*filter(None, (part.description() for part in fmt.layout.parts)), *([" ".join(rules)] if rules else [])]
