"""A generator prints what it prints by itself; and when steered, only what it could."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from helpers import write

from gridfuzz import GridfuzzError
from gridfuzz.draws import generator as module
from gridfuzz.draws.generator import Generator
from gridfuzz.draws.mutation import biased, mutated
from gridfuzz.draws.recipe import Recipe

SEEDED = "import random, sys\nseed = int(sys.argv[1])\nrandom.seed(seed)\n"
DRAWING = {
    "functions": """
from random import *
p = list(range(9)); shuffle(p)
print(randint(-5, 5), randrange(7), randrange(1, 20, 3), choice("abc"), *p, *sample(range(99), 4), *sample("xyz", 3))
print(random(), uniform(1, 2), gauss(0, 1), getrandbits(70))
print(*choices("ab", [1, 3], k=3), *sample("ab", 3, counts=[2, 2]))
""",
    "objects": "r = random.Random(str(seed))\nprint(r.randint(1, 10**30), r.random(), *r.sample(range(9), 2))",
    "old_numpy": """
import numpy as np
np.random.seed(seed); a = np.arange(5); np.random.shuffle(a)
print(np.random.randint(9), np.random.randint(1, 9, (2, 2)), np.random.rand(2))
print(np.random.uniform(1, 3), a, np.random.normal())
print(np.random.permutation(4), np.random.choice(list("abc"), 2, False))
print(np.random.RandomState(seed).randint(1, [5, 50]))
""",
    "new_numpy": """
from numpy.random import default_rng
r = default_rng(seed); a = [1, 2, 3, 4]; r.shuffle(a)
print(r.integers(1, 9, size=3, endpoint=True), r.integers(2**63, dtype="uint64"), r.random())
print(a, r.permutation([7, 8, 9]))
print(r.choice(5, 3, p=[0.5, 0, 0.2, 0, 0.3]), r.choice([4, 5, 6]), r.uniform(0, 5, 2))
""",
    "thread": "import threading\nthreading.Thread(target=lambda: print(random.random())).start()",
    "own_stream": "out = open(1, 'w')\nout.write(f'{random.random()}\\n')",
    "closes_stdout": "print(random.random())\nsys.stdout.close()",
    "exits": "print(random.random())\nsys.exit()",
    "own_module": "import helper\nhelper.made.append(random.random())\nprint(helper.made)",
    "changes_a_library": "import string\nstring.digits += 'x'\nprint(string.digits, random.random())",
}
PROMISING = """
import random, numpy as np
n = random.randint(2, 30)
p = list(range(n)); random.shuffle(p)
few, r = random.sample(range(40), n), np.random.default_rng()
while (u := random.randint(1, n)) == (v := random.randint(1, n)): pass
kept = sorted(p) == sorted(r.permutation(n)) == list(range(n)) and len(set(few)) == n and 0 <= min(few) <= max(few) < 40
kept &= len(set(r.choice(n, 2, replace=False))) == 2 and 1 not in r.choice(3, n, p=[0.5, 0, 0.5])
kept &= 0 <= r.random() < 1
kept &= random.choices("ab", [1, 0]) == ["a"] and random.randrange(1, 20, 3) % 3 == 1 and 0 <= random.random() < 1
print(n, u, v, *p, *few, kept and 2 <= n <= 30 and u != v)
"""


def generator(text, name="gen.py"):
    made = Generator(write(name, text), sandbox=False)
    assert made.pilot
    return made


def files(made, seeds, recorded=False):
    return [each.data for each in made.print([Recipe(seed) for seed in seeds], recorded)]


@pytest.mark.parametrize("name", DRAWING)
def test_a_seed_gives_the_file_that_the_shell_gets_whether_or_not_it_is_recorded(name):
    write("helper.py", "made = []")
    made, seeds = generator(SEEDED + DRAWING[name]), (11, 12, 13)
    own = [subprocess.check_output([sys.executable, "gen.py", str(seed)]) for seed in seeds]
    assert files(made, seeds) == own == files(made, seeds, recorded=True)


@pytest.mark.parametrize("name", ["functions", "objects", "new_numpy"])
def test_the_draws_alone_give_the_file_again_under_another_seed(name):
    made = generator(SEEDED + DRAWING[name])
    [first] = made.print([Recipe(1)], recorded=True)
    assert next(made.print([Recipe(2).drawing(first.draws)])).data == first.data


def test_steered_draws_keep_every_promise_of_the_library_and_reach_the_ends():
    made, rng = generator(PROMISING), Random(0)
    leaning = [each for each in made.print([biased(rng) for _ in range(300)]) if each.data]
    mutants = [each for each in made.print([mutated(each, rng) for each in leaning]) if each.data]
    assert len(mutants) > 280 and {each.data.split()[-1] for each in (*leaning, *mutants)} == {b"True"}
    assert [each for each in leaning if each.data.startswith(b"30 ") and b" 29 28 27 26 25" in each.data]


def test_a_replay_that_overruns_or_crashes_is_discarded_and_nobody_is_blamed():
    made = generator("import random\nn = random.randint(0, 10**9)\nwhile n == 1: random.random()\nprint(9 // n, n)")
    site = made.pilot[0].draws[0].site
    printed = made.print([Recipe(1, given={site: [n]}) for n in (0, 1, 2)])
    assert [each.data for each in printed] == [b"", b"", b"4 2\n"] and not made.faults


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gen.py", "import random; print(random.random())"),
        ("gen.py", "import random, time; random.seed(int(time.time())); print(random.random())"),
        ("gen.py", "import random; random.seed(input()); print(random.Random().random(), random.random())"),
        ("gen.c", 'int main(int c, char **v) { srand(atoi(v[1])); printf("%d\\n", rand()); }'),
        ("gen.c", 'int main() { srand(time(0)); printf("%d\\n", rand()); }'),
        ("gen.c", 'int main() { printf("%d\\n", rand()); }'),
        # As testlib does.
        ("gen.cpp", 'extern "C" void srand(unsigned) throw() { abort(); }\nint main(int, char **v) { puts(v[1]); }'),
    ],
)
def test_each_seed_gives_a_file_of_its_own_even_if_the_generator_ignores_it(name, text):
    headers = "" if name == "gen.py" else "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
    made = generator(headers + text, name)
    assert len(set(first := files(made, range(1, 41)))) == 40 and first == files(made, range(1, 41))


def test_a_generator_that_hangs_is_named(monkeypatch):
    monkeypatch.setattr(module, "CAPS", replace(module.CAPS, seconds=0.3))
    with pytest.raises(GridfuzzError, match=r"gen\.py, given 1, does not end"):
        generator("while True: pass")
