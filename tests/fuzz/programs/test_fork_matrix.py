"""The ways in which contestants read, write and exit. On each, a forked run is a fresh run, byte for byte."""

from contextlib import closing

import pytest
from helpers import write

from gridfuzz.programs.build.serving import new_server
from gridfuzz.programs.build.solution import build
from gridfuzz.programs.build.tools import BuildOptions
from gridfuzz.programs.run.runner import MB, Caps

CAPS = Caps(seconds=20, idle_seconds=20, memory=2048 * MB, output=MB)
# So many lines are written: none, a few, and more than any buffer holds.
COUNTS = (3, 0, 20_000, 2)

C_READS = [
    'scanf("%d", &n);',
    "for (int c; (c = getchar()) > 32;) n = 10 * n + c - 48;",
    "for (int c; (c = getchar_unlocked()) > 32;) n = 10 * n + c - 48;",
    "fread(text, 1, 99, stdin), n = atoi(text);",
    "fgets(text, 99, stdin), n = atoi(text);",
    "read(0, text, 99), n = atoi(text);",
    'fscanf(fopen("/dev/stdin", "r"), "%d", &n);',
    "n = atoi((char *)mmap(0, 99, PROT_READ, MAP_PRIVATE, 0, 0));",
]
C_WRITES = [
    'EACH printf("%d\\n", i);',
    "EACH putchar_unlocked(48 + i % 10);",
    'EACH sprintf(text, "%d\\n", i), write(1, text, strlen(text));',
    'setvbuf(stdout, 0, _IOFBF, 1 << 20); EACH puts("x");',
    'out = fopen("/dev/stdout", "w"); EACH fprintf(out, "%d\\n", i);',
    'freopen("/dev/stdout", "w", stdout); EACH puts("x");',
    "left = n, atexit(late);",
    'EACH puts("x"); fclose(stdout);',
]
C_EXITS = ["return 0;", "exit(0);", "return 3;", "_exit(0);", "fflush(0), _Exit(0);", "abort();", "return 256;"]
C_SOURCE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define EACH for (int i = 0; i < n; i++)
char text[100];
int n, left;
FILE *out;
void late(void) { while (left--) puts("late"); }
"""
CPP_READS = [
    "cin >> n;",
    "{ string line; getline(cin, line), n = stoi(line); }",
    "n = *istream_iterator<int>(cin);",
    "{ stringstream all; all << cin.rdbuf(), all >> n; }",
    'ifstream("/dev/stdin") >> n;',
    'scanf("%d", &n);',
]
CPP_WRITES = [
    "EACH cout << i << '\\n';",
    "EACH cout << i << endl;",
    'cout << n << endl; EACH cout << "x\\n";',
    'EACH cout << i << " ", printf("%d\\n", i);',
    "EACH cout.rdbuf()->sputc('x');",
    "cout << fixed << setprecision(3); EACH cout << i / 7.0 << '\\n', cerr << i;",
    "printer.left = n;",
    "thread([] { EACH cout << i << '\\n'; }).join();",
    '{ static ofstream file("/dev/stdout"); EACH file << i; }',
    "EACH wcout << i << L'\\n';",
]
CPP_EXITS = [*C_EXITS, "throw 1;", "cout.flush(), quick_exit(0);"]
CPP_SOURCE = """#include <bits/stdc++.h>
#include <unistd.h>
using namespace std;
#define EACH for (int i = 0; i < n; i++)
int n;
struct Printer { int left; ~Printer() { while (left--) cout << "late\\n"; } } printer;
"""
UNSYNC = "ios::sync_with_stdio(false), cin.tie(nullptr)"
# A function keeps the globals alive until they are collected.
PYTHON_SOURCE = "import atexit, fileinput, io, os, sys, threading\ndef size(): return os.fstat(0).st_size\n"
PYTHON_READS = [
    "n = int(input())",
    "n = int(sys.stdin.readline())",
    "n = int(sys.stdin.buffer.read())",
    "n = int(open(0).read())",
    "n = int(io.BytesIO(os.read(0, os.fstat(0).st_size)).readline())",
    "n = int(next(fileinput.input()))",
    "n = int(open('/dev/stdin').read())",
]
PYTHON_WRITES = [
    "print(*range(n), sep='\\n')",
    "sys.stdout.buffer.write(b'x' * n)",
    "os.write(1, b'x' * n)",
    "print(n, flush=True); out = open(1, 'w', closefd=False); out.write('x' * n)",
    "with open('/dev/stdout', 'w') as file: file.write('x' * n)",
    "sys.stdout = io.StringIO(); atexit.register(lambda: os.write(1, sys.stdout.getvalue().encode())); print('x' * n)",
    "sys.stdout = open(1, 'w', buffering=1 << 20); print('x' * n)",
    "threading.Thread(target=lambda: print('x' * n)).start()",
    "late = type('Late', (), {'__del__': lambda self: print('x' * n)})()",
    "print(*{str(i) for i in range(n)}, __name__); sys.stdout.close()",
]
PYTHON_EXITS = [
    "pass",
    "exit()",
    "sys.exit('')",
    "sys.exit(3)",
    "raise SystemExit(None)",
    "os._exit(0)",
    "1 / 0",
    "sys.excepthook = lambda *_: sys.exit(43); 1 / 0",
    "sys.exit(256)",
]


def native(head, *stages, first=""):
    """One program has every way, and its input chooses among them. That spares hundreds of builds."""
    chosen = "".join(
        f"switch (way / {10**place} % 10) {{"
        + "".join(f"case {at}: {text} break;\n" for at, text in enumerate(ways))
        + "}"
        for place, ways in enumerate(stages)
    )
    # The way is at the file's end, where looking does not disturb the reading.
    way = "char last[5] = {0}; pread(0, last, 4, 12); int way = atoi(last);"
    return f"{head}int main() {{ {first}; {way}\n{chosen} }}\n"


def python(*stages):
    chosen = "".join(
        f"if way // {10**place} % 10 == {at}:\n    {text}\n"
        for place, ways in enumerate(stages)
        for at, text in enumerate(ways)
    )
    return f"{PYTHON_SOURCE}way = size() - 12\n{chosen}"


C, CPP, PYTHON = (
    (C_READS, C_WRITES, C_EXITS),
    (CPP_READS, CPP_WRITES, CPP_EXITS),
    (PYTHON_READS, PYTHON_WRITES, PYTHON_EXITS),
)
EARLY = f"{CPP_SOURCE}int early = ({UNSYNC}, 0);\n"
PROGRAMS = {
    "plain.c": (native(C_SOURCE, *C), C),
    "synced.cpp": (native(CPP_SOURCE, *CPP), CPP),
    "unsynced.cpp": (native(CPP_SOURCE, *CPP, first=UNSYNC), CPP),
    "unsynced_before_main.cpp": (native(EARLY, *CPP), CPP),
    "plain.py": (python(*PYTHON), PYTHON),
}


def inputs(name, reads, writes, exits):
    """Each way to write with each way to exit. The ways to read and the counts go by turns."""
    pairs = [(write, end) for write in range(len(writes)) for end in range(len(exits))]
    for turn, (writing, ending) in enumerate(pairs):
        way = turn % len(reads) + 10 * writing + 100 * ending
        for count in COUNTS if not ending else COUNTS[turn % len(COUNTS) :][:1]:
            yield f"{count}\n".ljust(12).encode() + (b" " * way if name.endswith(".py") else b"%04d" % way)


@pytest.mark.long
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_forked_run_has_the_bytes_and_the_status_of_a_fresh_one(name):
    source, stages = PROGRAMS[name]
    program, files = build(write(name, source), BuildOptions(sandbox=False)).runnable, list(inputs(name, *stages))
    with closing(new_server(program, CAPS)) as server:
        forked = [(run.output, run.status) for run in server.runs(files, CAPS.seconds)]
    fresh = [(run.output, run.status) for run in (program.run(data, CAPS) for data in files)]
    assert [data for data, one, other in zip(files, forked, fresh, strict=True) if one != other] == []
    assert len({status for _, status in fresh}) >= 3 and sum(len(output) >= 20_000 for output, _ in fresh) >= 8


def test_each_fork_draws_its_own_random_numbers():
    source = write("a.py", "import random, numpy.random\nprint(random.random(), numpy.random.random())")
    with closing(new_server(build(source, BuildOptions(sandbox=False)).runnable, CAPS)) as server:
        numbers = [word for run in server.runs([b"\n"] * 3, CAPS.seconds) for word in run.output.split()]
    assert len(set(numbers)) == 6
