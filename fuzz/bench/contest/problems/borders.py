"""The sum, over a word's prefixes, of the longest proper border of each."""

from string import ascii_lowercase

from gridfuzz import Format, Line, Problem, Word

FORMAT = Format(parts=[Line(s=Word(ascii_lowercase, (1, 10**6)))])
problem = Problem(name="borders", format=FORMAT, oracle="borders.cpp", sample="abacabab\n")
