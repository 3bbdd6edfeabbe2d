import pytest

import gridfuzz as api
from gridfuzz.core.errors import FormatError
from gridfuzz.core.statement import constraints


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        ("1 ≤ N ≤ 2·10^5", "1 <= N; N <= 2 * 10 ** 5"),
        ("n ⩽ 2×10⁵, m≥2.", "N <= 2 * 10 ** 5; M >= 2"),
        (r"$1 \le N \leq 3 \cdot 10^{5}$", "1 <= N; N <= 3 * 10 ** 5"),
        ("N <= 2e5; M = 1,000,000", "N <= 200000; M == 1000000"),
        ("N <= 200 000", "N <= 200000"),
        ("1 ≤ N, M ≤ 5", "1 <= N; N <= 5; 1 <= M; M <= 5"),
        ("N, M <= 5", "N <= 5; M <= 5"),
        ("N >= 2, M <= 5", "N >= 2; M <= 5"),
        ("1 <= N <= M, 2 <= M", "1 <= N; N <= M; 2 <= M"),
        ("N<=10,100<=M", "N <= 10; 100 <= M"),
        ("N <= min(5,100) and (M == 1 or M == 2N)", "N <= min(5, 100); (M == 1 or M == 2 * N)"),
        ("|a_i| ≤ 10^9", "-10 ** 9 <= row; row <= 10 ** 9"),
        ("\u22125 ≤ A_{i,j} ≠ x[i]", "-5 <= row; row != row"),
    ],
)
def test_a_statements_spelling_is_read(spelled, plain):
    assert set(constraints(spelled, ["N", "M", "row"], "row").terms) == set(plain.split("; "))


@pytest.mark.parametrize("spelled", ["sum(N) <= 200000", "∑n ≤ 2·10^5", "1 <= sum of N < 200001"])
def test_a_sum_is_over_the_cases_of_a_file(spelled):
    assert constraints(spelled, ["N"]) == ([], {"N": 200_000})


def test_a_sum_can_only_be_bounded():
    with pytest.raises(FormatError, match="can only be bounded"):
        constraints("sum(N) == 5", ["N"])


def test_every_command_takes_that_spelling():
    text = api.generate("tempter", where="2 ≤ n, m ≤ 3, sum(N) ≤ 7", seed=1, family="uniform")
    sizes = [list(map(int, line.split()[:2])) for line in text.splitlines()[:-1] if " " in line]
    assert sizes and max(map(max, sizes)) <= 3 and sum(rows for rows, _ in sizes) <= 7
