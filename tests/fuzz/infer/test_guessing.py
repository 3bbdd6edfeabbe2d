"""From samples to Formats, with no program to ask."""

import pytest
from helpers import gridfuzz, write

import gridfuzz as api
from gridfuzz.bench.inferred.measuring import LAYOUTS, shape_of
from gridfuzz.infer.diff.stated_bounds import with_where
from gridfuzz.infer.guessing.guess import allows, formats_for, guesses
from gridfuzz.infer.guessing.samples import Sample, samples_in
from gridfuzz.infer.guessing.source import format_source, names_in
from gridfuzz.problems import catalogue, load
from gridfuzz.view.words import case_in_words

# Their samples fit a simpler layout, or say nothing of the output. test_probing.py has those that an oracle can settle.
AMBIGUOUS = ("hdu2612", "poj3669", "numbered_squares", "pattern", "width_first")
PROBLEMS = {name: name for name in catalogue()} | {path.stem: path for path in sorted(LAYOUTS.glob("*.py"))}


def data(text):
    return text.replace("/", "\n").encode() + b"\n"


def guessed(*texts):
    return next(guesses([Sample.of(data(text), f"{number}.in") for number, text in enumerate(texts, 1)]))


@pytest.mark.parametrize("name", [name for name in PROBLEMS if name not in AMBIGUOUS])
def test_the_simplest_guess_is_the_true_layout_and_its_source_makes_it_again(name):
    problem = load(PROBLEMS[name])
    fmt = guessed(problem.sample.strip("\n")).format
    assert shape_of(fmt) == shape_of(problem.format)
    again = eval(format_source(fmt), {name: getattr(api, name) for name in api.__all__})
    assert case_in_words(again) == case_in_words(fmt) and shape_of(again) == shape_of(fmt)


def test_a_square_sample_gives_both_orders_with_rows_first():
    formats = formats_for([Sample.of(data("2 2/S#/.."), "")])
    assert [[allows(fmt, data(text)) for text in ("1 2/S#", "2 1/S#")] for fmt in formats[:2]] == [
        [True, False],
        [False, True],
    ]


@pytest.mark.parametrize(
    ("sample", "legal", "illegal"),
    [
        ("2 3/S.#/..G", ["1 2/GS", "2 2/S#/#G"], ["1 3/SSG", "1 2/S.", "1 3/SxG", "5 1/S/./././G"]),
        ("3 4/####/#S.#/####", ["3 3/###/#S#/###"], ["3 3/#.#/#S#/###", "1 1/S"]),
        ("2 3/..#/#../1 2 2 3", ["1 2/../1 2 1 1"], ["1 2/.#/1 1 1 2", "1 2/../1 1 1 1", "1 2/../0 0 0 1"]),
        ("2 3/5 20 7/7 9 30", ["1 2/1 60"], ["1 2/0 5", "1 2/1 61"]),
        ("2 3/0 1 2/0 3 1", ["1 2/3 2"], ["1 3/2 3 4", "1 3/2 2 3"]),
        ("3 4 2/.#../..#./.##.", ["2 2 1/.#/#."], ["1 3 2/...", "2 2 0/../..", "2 2 1/#./.."]),
        ("3 4 3/.*../..*./*..#", ["2 2 1/*./.#"], ["2 2 1/**/.."]),
        ("2 4/a..b/b#Sa", ["1 3/aSa", "1 1/S"], ["1 2/aS"]),
        ("3 3/123/456/780", ["1 2/08"], ["1 2/88"]),
        ("2/8/0 0/7 0/100/0 0/30 50", ["1/2/0 0/1 1"], ["1/2/0 0/1 2"]),
        ("9 3/1 1/3 7/2 5", ["2 1/2 2"], ["2 1/3 1", "2 2/1 1/1 1"]),
    ],
)
def test_what_holds_in_the_sample_is_kept(sample, legal, illegal):
    fmt = guessed(sample).format
    assert [text for text in legal + illegal if allows(fmt, data(text))] == legal


def test_a_second_sample_loosens_the_guess():
    assert allows(guessed("2 3/S.#/..G", "1 4/SS.G").format, data("1 4/SSSG"))


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbf2 3 \r\nS.#\r\n..G\x1a",
        "  2\xa03\n\n  S.#\u200b\n\n  ..G\n\n\n".encode(),
        b"Sample Input 1\nCopy\n2 3\nS.#\n..G\nSample Output 1\n3\n",
    ],
)
def test_a_pasted_sample_is_the_clean_one(text):
    [sample] = samples_in(text, "")
    assert sample.data == data("2 3/S.#/..G") and sample.answer == (b"3\n" if b"Output" in text else None)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([" / "], "1.in: the sample is empty"),
        (["1 1/\0"], "1.in:2: a zero byte"),
        (["1 2/█."], "1.in:2: this line holds U[+]2588"),
        (["3 4/..../.../...."], "1.in:3: expected 4 characters, found 3"),
        (["3 3/1 2 3/4 5/6 7 8"], "1.in:3: expected 3 values, found 2"),
        (["2 2 4/../.#/1 1 2/2 1/1 2/2 2 2"], "1.in:5: expected 3 values, found 2"),
        (["2/2 2/../.#/2 3/.../.."], "1.in:7: expected 3 characters"),
        (["pea soup/rye/oat meal bread/nut cake/fig/" * 2 + "a b c d"], "1.in:[0-9]+: "),
        (["2 2/../.#", "2 2 1/../.#"], "the samples disagree: 2.in:1: expected 2 values, found 3"),
    ],
)
def test_a_bad_sample_is_refused_with_its_line(texts, message):
    with pytest.raises(api.GridfuzzError, match=message):
        guessed(*texts)


@pytest.mark.parametrize(
    ("sample", "part"),
    [
        ("4/2 1/2 3/4 3", 'Tree("edges", "N")'),
        ("4/7 7 2 9/1 0 5/1 2 5/3 2 8", 'Tree("edges", "N", base=0, W='),
        ("4/2 1/3 1/4 3", 'Tree("edges", "N", directed="up", earlier=True)'),
        ("4/3 1/3 2/2 4", 'Tree("edges", "N", directed=True, root="any")'),
        ("4 2/2 1/2 3/3 4", 'Tree("edges", "N", directed=True, root="K")'),
        ("3/2 ab/5 cabba/3 bcb", "len(s) == K"),
        ("4/9 2 1/7 2 3/8 4 3", 'Tree("edges", "N", vertices_last=True, W='),
        ("4 4 1 3/1 2/2 3/3 1/3 4", 'Graph("edges", "N", "M", connected=True)'),
        ("4 4 1 3/1 2/2 3/3 1/3 4", 'K=Vertex("N"), T=Vertex("N")'),
        ("5 4/1 2/2 1/3 1/5 4", 'Graph("edges", "N", "M", directed=True)'),
        ("6 4/3 1/3 2/5 4/2 6", 'Graph("edges", "N", "M", directed=True, one_parent=True, acyclic=True)'),
        ("5/1 2/2 3/3 1/4 1/5 4", 'Graph("edges", "N", "N", connected=True, directed="up", one_parent=True)'),
        ("5 3/1 4/2 4/3 5", 'Graph("edges", "N", "M", directed="up", one_parent=True, acyclic=True)'),
        ("5/1 1 2 3", 'Tree("row", "N", parents="row", earlier=True)'),
        ("5/2 1 3 5 4", 'Row("row", "N", (1, "N"), distinct=True)'),
        ("6/2 3 7 8 20 21", "sorted=True"),
        ("3 12/7 1 4", 'sum="K"'),
        ("5/1 2 3 4 5", 'Row("row", "N", (1, "min(10, N)")),'),
        ("3 50/tea 4/bread 11/jam 7", 's=Word("abdejmrt", (1, 10))'),
        ("3/0.5 2/0.25 3/1 9", 'X=Real("0.01", "1", 2)'),
        ("3 9/4 1 2 5 9/0/2 7 7", "values=Counted("),
        ("9 4/push 3/pop/push 5/top", '"pop": {}, "push": {"X": '),
    ],
)
def test_a_structure_is_told_from_its_sample_and_its_source_makes_it_again(sample, part):
    source = format_source(fmt := guessed(sample).format)
    assert part in source and allows(fmt, data(sample))
    assert case_in_words(eval(source, {name: getattr(api, name) for name in names_in(fmt)})) == case_in_words(fmt)


@pytest.mark.parametrize(
    ("sample", "where", "legal", "illegal"),
    [
        (
            "4 4/1 2 3/2 3 1/3 1 2/3 4 2",
            "2 ≤ n ≤ 10^5, m ≤ 2·10^5, 1 ≤ u, v ≤ n, 0 ≤ w ≤ 10^9",
            "2 1/1 2 0",
            "2 1/1 3 1",
        ),
        ("2 9/tea 4/bread 11", "1 ≤ |s| ≤ 100, Σ|s| ≤ 40", "1 1/" + "a" * 40 + " 1", "1 1/" + "a" * 41 + " 1"),
        ("3/0.5 2/0.25 3/1 9", "-5 ≤ X ≤ 5", "1/-4.99 2", "1/5.01 2"),
        ("5/2 1 3 5 4", "N ≤ 20", "12/" + " ".join(map(str, range(1, 13))), "2/1 1"),
        ("5/2 1 3 5 4", "1 ≤ a_i ≤ 1000", "2/1 2", "2/1 1001"),
    ],
)
def test_where_bounds_a_structure(sample, where, legal, illegal):
    fmt = with_where(guessed(sample), where).guess.format
    assert allows(fmt, data(legal)) and not allows(fmt, data(illegal))


@pytest.mark.parametrize(
    ("where", "bounded", "legal", "illegal"),
    [
        ("R*C <= 9", True, ["9 1 1" + "/1" * 9], ["2 5 1" + "/1 1 1 1 1" * 2]),
        ("0 <= K <= 99 and -5 <= grid <= 10**18", False, ["1 1 0/-5", f"1 1 99/{10**18}"], ["1 1 100/1", "1 1 1/-6"]),
        ("C >= 7", False, ["1 7 1/" + "1 " * 7], ["1 6 1/" + "1 " * 6]),
        ("K > R", False, ["1 1 2/1"], ["1 1 1/1"]),
    ],
)
def test_where_replaces_the_bounds_that_it_names(where, bounded, legal, illegal):
    stated = with_where(guessed("2 3 2/5 20 7/7 9 30"), where)
    assert stated.every_size == bounded
    assert [text for text in legal + illegal if allows(stated.guess.format, data(text))] == legal


def test_where_lists_the_names_that_it_knows():
    with pytest.raises(api.GridfuzzError, match=r"names n, .* \(C, R\)"):
        with_where(guessed("2 3/S.#/..G"), "n <= 5")


def test_new_writes_the_guess_as_a_problem_file():
    write("in/1.in", data("2/1 3/S.#/2 2/../S#"))
    assert gridfuzz("new", "mine", "--sample", "in").returncode == 0
    write("in/2.in", api.generate("mine.py", family="uniform", seed=1)), write("in/3.in", data("1/1 2/SS"))
    run = gridfuzz("validate", "mine.py", "in")
    assert run.returncode == 1 and run.out.count("legal") == 2 and "3.in:3: too many 'S'" in run.err
