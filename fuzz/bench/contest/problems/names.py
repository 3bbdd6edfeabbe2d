"""How many different words there are."""

from string import ascii_lowercase

from gridfuzz import Format, Line, Lines, Problem, Word

FORMAT = Format(parts=[Line(N=(1, 200_000)), Lines("words", "N", s=Word(ascii_lowercase, (1, 10**6), total=10**6))])
problem = Problem(name="names", format=FORMAT, oracle="names.cpp", sample="5\nabc\ncab\nba\nabc\nb\n")
