"""A rating in the terminal, and as a page."""

from collections.abc import Iterator

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from ...judging.verdict import Verdict
from ...model.writing import render
from ...view.pages import fill
from ...view.terminal import plain, table
from .contestants import Contestant
from .rating import Rating

LETTERS = {
    Verdict.PASS: "·",
    Verdict.WRONG_ANSWER: "W",
    Verdict.RUNTIME_ERROR: "R",
    Verdict.TIME_LIMIT: "T",
    Verdict.MEMORY_LIMIT: "M",
    None: " ",
}
KEY = "· passed, W wrong answer, R runtime error, T time limit, M memory limit, blank: not run. zoo/ is shipped."
BAR_WIDTH, MOST_LISTED, MOST_SHOWN_LINES = 16, 12, 60


def in_terminal(rating: Rating) -> Iterator[RenderableType]:
    files = table("", "file", "tests", "cases", "bytes", "nodes", numeric=3)
    for number, row in enumerate(rating.file_rows(), 1):
        tests = "" if row["name"] == row["file"] else row["name"]
        figures = (f"{row[key]:,}" if row[key] is not None else "" for key in ("cases", "bytes", "nodes"))
        files.add_row(*map(plain, (number, row["file"], tests, *figures)))
    yield from (files, "", Columns([_chart(*pair) for pair in rating.spreads().items()], padding=(0, 4)), "")
    if programs := _programs(rating):
        matrix = table("solution", "".join(str(number % 10) for number in range(1, len(rating.files) + 1)))
        for name, verdicts in programs:
            marks = Text("".join(LETTERS[verdict] for verdict in verdicts))
            marks.highlight_regex("[A-Z]", "red")
            matrix.add_row(plain(name), marks)
        yield from (matrix, plain(KEY, "dim"), "")
    for heading, lines in _findings(rating).items():
        if lines:
            yield plain(heading, "bold red")
            yield from (plain(f"  {line}") for line in lines[:MOST_LISTED])
            yield from [plain(f"  and {len(lines) - MOST_LISTED} more")] * (len(lines) > MOST_LISTED)
    if rating.mutants:
        yield plain(_mutants(rating), "bold")
        yield from (plain(f"  {line}") for line in rating.surviving_mutants)
    for number, cases in enumerate(rating.additions, 1):
        text = render(cases).decode()
        yield plain(f"File {number} to add, with {len(cases)} case{'s' * (len(cases) > 1)}", "bold")
        yield plain(text.rstrip() if text.count("\n") <= MOST_SHOWN_LINES else "  (long: --add DIR writes it)")
    yield plain(_summary(rating), "bold")


def as_page(rating: Rating) -> bytes:
    problem = rating.kit.problem
    return fill(
        "report.html",
        __package__,
        title=f"Judge data for {problem.title or problem.name}",
        summary=_summary(rating),
        findings=_findings(rating),
        mutants=rating.mutants and _mutants(rating),
        surviving_mutants=rating.surviving_mutants,
        notes=rating.notes,
        additions=[render(cases).decode() for cases in rating.additions],
        spreads=rating.spreads(),
        programs=_programs(rating),
        files=rating.file_rows(),
        letters=LETTERS,
        key=KEY,
    )


def _summary(rating: Rating) -> str:
    cases = sum(len(file.cases) for file in rating.files)
    size = sum(len(render(file.cases)) for file in rating.files)
    where = f" in {rating.out}, seed {rating.seed}" if rating.out else ""
    verdict = "Nothing known to be wrong survives." if rating.sound else "See the faults listed."
    return f"{len(rating.files)} files, {cases:,} cases, {size / 1000:,.0f} kB{where}. {verdict}"


def _mutants(rating: Rating) -> str:
    killed = (
        f"The data kills {rating.mutants - len(rating.surviving_mutants)} of {rating.mutants} mutants of the oracle"
    )
    return f"{killed}. These survive, and may be right:" if rating.surviving_mutants else f"{killed}."


def _findings(rating: Rating) -> dict[str, list[str]]:
    own = [each for each in rating.contestants if not each.declared]
    return {
        "Illegal inputs": rating.illegal,
        "Wrong or missing answers": rating.wrong_answers,
        "Bounds that no case touches": rating.untouched_bounds,
        "Misreadings that survive": [f"as if {says}" for says in rating.surviving_misreadings.values()],
        "Wrong solutions that survive": [_name(each) for each in rating.survivors],
        "Solutions that do not build": [
            " ".join(each.build_error.splitlines()[:2]) for each in own if each.build_error
        ],
    }


def _name(contestant: Contestant) -> str:
    return f"zoo/{contestant.path.name}" if contestant.declared else str(contestant.path)


def _programs(rating: Rating) -> list[tuple[str, list[Verdict | None]]]:
    built = sorted((each for each in rating.contestants if not each.build_error), key=_place)
    return [(_name(each), [each.verdict_on(file) for file in rating.files]) for each in built]


def _place(contestant: Contestant) -> tuple[bool, bool]:
    return bool(contestant.declared), contestant.declared is not Verdict.PASS


def _chart(name: str, bars: list[tuple[str, int]]) -> RenderableType:
    chart, longest = table(name.lower(), "", "cases", numeric=1), max(count for _, count in bars)
    for label, count in bars:
        chart.add_row(plain(label[:20]), plain("█" * -(-BAR_WIDTH * count // longest), "cyan"), f"{count:,}")
    return chart
