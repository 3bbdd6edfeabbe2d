"""How many pairs of prices add up to at most the budget."""

from gridfuzz import Format, Line, Problem, Real, Row

FORMAT = Format(parts=[Line(N=(2, 200_000), B=Real("0.01", 20_000, 2)), Row("prices", "N", Real("0.01", 10_000, 2))])
problem = Problem(name="prices", format=FORMAT, oracle="prices.cpp", sample="5 4.50\n1.25 3.10 0.99 2.40 4.00\n")
