"""`add s` adds a word, and `count s` asks how many of those added begin with it."""

from string import ascii_lowercase

from gridfuzz import Format, Line, Problem, Queries, Word

WORD = {"s": Word(ascii_lowercase, (1, 500_000), total=500_000)}
FORMAT = Format(parts=[Line(Q=(1, 100_000)), Queries("commands", "Q", dict.fromkeys(("add", "count"), WORD))])
problem = Problem(
    name="lexicon",
    format=FORMAT,
    oracle="lexicon.cpp",
    sample="6\nadd hack\nadd hacker\ncount hac\nadd cake\ncount hak\ncount c\n",
)
