import re

import numpy as np
import pytest
from formats import FORMATS
from helpers import cases

from gridfuzz import Batch, Format, GridfuzzError
from gridfuzz.core.errors import InputError
from gridfuzz.generators.generic import uniform
from gridfuzz.model.answers import Answers, split_output
from gridfuzz.model.reading import Reader, read_bytes
from gridfuzz.model.writing import render
from gridfuzz.problems import load

CLEAN = b"2 3 1\nSD.\n.X.\n0 0 0\n"


@pytest.mark.parametrize("fmt", FORMATS.values(), ids=FORMATS)
def test_what_is_written_reads_back_and_is_strictly_legal(fmt):
    batch = uniform(fmt, np.random.default_rng(0), fmt.cases_per_file())
    text = render(batch)
    Reader(fmt, text, "f").validate(strict=True)
    assert Reader(fmt, text, "f").whole().keys() == batch.keys()
    assert Batch.of(fmt, batch.cases()).keys() == batch.keys()


def test_text_is_exact():
    assert render(cases("curling", "2 1/2 3/3 2/0 1 2/3 0 0")) == b"2 1\n2 3\n3 2\n0 1 2\n3 0 0\n0 0\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (CLEAN.replace(b"\n", b"\r\n"), "f:1: a carriage return"),
        (b"\xef\xbb\xbf" + CLEAN, "f:1: a byte-order mark"),
        (CLEAN.replace(b"SD.\n", b"SD.\n\n"), "f:3: a blank line"),
        (CLEAN.replace(b".X.", b".X.  "), "f:3: trailing whitespace"),
        (CLEAN.replace(b"2 3", b"2\t 3"), "f:1: extra whitespace"),
        (CLEAN.replace(b"2 3", b"02 3"), "f:1: should be written exactly as '2 3 1'"),
        (CLEAN + b"\x1a", "f:5: a Ctrl-Z (U+001A)"),
        (CLEAN.replace(b"0 0\n", b"0\xc2\xa00\n").replace(b"\n", b"\r\n"), "f:4: a non-breaking space (U+00A0)"),
        (CLEAN[:-1], "f:4: no newline"),
        (CLEAN[:-6], "f:3: the terminator '0 0 0' is missing"),
    ],
)
def test_untidy_files_read_like_clean_ones_but_are_not_strict(text, complaint):
    assert render(load("tempter").reader(text, "f").whole()) == CLEAN
    with pytest.raises(InputError, match=re.escape(complaint)):
        load("tempter").reader(text, "f").validate(strict=True)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("tempter", "2 2 1/SD/...", "f:3: row 2 has 3 cells, expected 2"),
        ("tempter", "2 2 1/SD/.S", "f:3: too many 'S'"),
        ("tempter", "2 2 1/S./..", "f:1: case 1 has 0 'D'"),
        ("tempter", "2 2 1/SD/.?", "f:3: unknown symbol '?'"),
        ("tempter", "7 2 1/SD/..", "f:1: N is 7, outside the range 2 to 6"),
        ("tempter", "2 2 50/SD/..", "f:1: T is 50"),
        ("tempter", "2 2 1/SD", "f:2: the file ends after 1 of the 2 rows"),
        ("tempter", "99999999999999999999 2 1", "f:1: N is 99999999999999999999"),
        ("tempter", "9" * 5000 + " 2 1", "f:1: expected the header"),
        ("tempter", "2 2 1/SD/../0 0 0/2 2 1", "f:5: text after the terminator"),
        ("tempter", "", "f:1: the file is empty"),
        ("tempter", "2\0 \0", "f:1: a zero byte"),
        ("curling", "3 1/2 3 4", "f:2: unknown symbol '4'"),
        ("curling", "2 1/2 3/" * 101, "f:201: 101 cases, but a file may hold at most 100"),
        ("curling-tnt", "6 1/2 3 4 4 4 4", "f:2: too many 4"),
    ],
)
def test_an_illegal_file_gets_its_line_and_cause(name, text, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        load(name).reader(text.replace("/", "\n").encode(), "f").validate()


@pytest.mark.parametrize(
    ("text", "complaint"), [(b"2\n1 0\n5\n", "ends after 1 of the 2"), (b"1\n1 0\n5\n1 0\n", "text after")]
)
def test_a_leading_count_must_be_true(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Reader(FORMATS["count"], text, "f").validate()


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(GridfuzzError, match="larger than the limit of 64 MB"):
        read_bytes(tmp_path / "big")


def test_numbered_answers_are_written_and_taken_apart_again():
    fmt = FORMATS["count"]
    output = Answers.of(fmt, [7, "no way", (1, 2)]).output_from(9)
    assert output == b"Case #9: 7\nCase #10: no way\nCase #11: 1 2\n"
    assert [each.text for each in split_output(fmt, output, 3)] == ["7", "no way", "1 2"]
    assert split_output(fmt, output + b"debug\n", 3) is None


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"rows": "R"}, "not a header field"),
        ({"header": {"N": (3, 1)}}, "needs (low, high)"),
        ({"header": {"N": (1, 10**6)}}, "past the limit"),
        ({"cells": "..#"}, "repeats a character"),
        ({"counts": {"S": 1}}, "not in cells"),
        ({"counts": {"#": 99}}, "no board is large enough"),
        ({"terminator": "2"}, "also a legal header"),
        ({"cases": "many"}, "cases is"),
    ],
)
def test_a_mistaken_format_says_what_is_wrong(mistake, complaint):
    with pytest.raises(GridfuzzError, match=re.escape(complaint)):
        Format(**{"header": {"N": (1, 3)}, "rows": "N", "cols": "N", "cells": ".#", **mistake})
