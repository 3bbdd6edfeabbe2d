"""How many cases a default `check` gets through with one case a file, and how many of them at full size."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from ..rows import GRIDFUZZ, Bench, Figure, command_json
from .fault import PROBLEMS, edited

SMALL = ("--where", "R*C <= 100", "--no-sanitize")
FORKS, LEAST_SHARE, LEAST_PYTHON_RATE = 3000, 0.65, 300
LEAST_CASES, LEAST_FULL_SIZE, TURNS = 3000, 20, 5
ROOMS_IN_CPP = """#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)
#define sz(x) (int)(x).size()
int main() {
    ios::sync_with_stdio(false), cin.tie(nullptr);
    int rows, cols, rooms = 0, largest = 0;
    cin >> rows >> cols;
    vector<string> grid(rows);
    for (auto &line : grid) cin >> line;
    // LOG
    rep(cell, rows * cols) {
        vector<pair<int, int>> room;
        auto enter = [&](int r, int c) {
            if (r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.') grid[r][c] = '#', room.push_back({r, c});
        };
        enter(cell / cols, cell % cols);
        rep(next, sz(room)) {
            auto [r, c] = room[next];
            enter(r + 1, c), enter(r - 1, c), enter(r, c + 1), enter(r, c - 1);
        }
        rooms += !room.empty(), largest = max(largest, sz(room));
    }
    cout << rooms << ' ' << largest << '\\n';
}
"""
WITH_SCANF = {
    "ios::sync_with_stdio(false), cin.tie(nullptr);": "char text[1001];",
    "cin >> rows >> cols;": 'scanf("%d %d", &rows, &cols);',
    "cin >> line;": 'scanf("%s", text), line = text;',
    "cout << rooms << ' ' << largest << '\\n';": 'printf("%d %d\\n", rooms, largest);',
}
ROOMS_IN_PYTHON = """rows, cols = map(int, input().split())
floor = {(r, c) for r in range(rows) for c, cell in enumerate(input()) if cell == "."}
areas = []
while floor:
    room = [floor.pop()]
    for r, c in room:
        room += (beside := floor & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)})
        floor -= beside
    areas.append(len(room))
print(len(areas), max(areas, default=0))
"""
# It forks the statically linked program, which is the cheapest start there is, and does nothing else.
BARE_FORKING = """#include <sys/wait.h>
#include <unistd.h>
__attribute__((constructor(101))) static void forks() {
    for (int run = 0; run < FORKS; run++, wait(0))
        if (lseek(0, 0, SEEK_SET), !fork()) return;
    _exit(0);
}
"""


def rates(bench: Bench) -> Iterator[Figure]:
    """All on `rooms`, whose boards go up to 1000×1000. The builds are cached by the time that each row is measured."""
    if Path(bench.name) != PROBLEMS / "rooms.py":
        return
    problem = _written(bench, "rooms.py", Path(bench.name).read_text().replace("oracle=rooms", 'oracle="oracle.cpp"'))
    _written(bench, "oracle.cpp", ROOMS_IN_CPP)
    cpp, python = _written(bench, "mine.cpp", ROOMS_IN_CPP), _written(bench, "mine.py", ROOMS_IN_PYTHON)
    cold, warm = (_rate(bench, problem, cpp) for _ in range(2))
    bare = _bare_rate(bench)
    measured = f"{warm:,.0f}/s, {warm / bare:.0%}; {cold:,.0f}/s with its builds"
    baseline = f"bare forking {bare:,.0f}/s"
    target, met = f"≥ {LEAST_SHARE:.0%}", warm >= LEAST_SHARE * bare
    yield Figure("C++ solution and oracle, up to 100 cells", measured, baseline, target, met)
    yield _against_scanf(bench, problem, cpp)
    rate = _rate(bench, problem, python)
    yield Figure("a Python solution", f"{rate:,.0f}/s", "", f"≥ {LEAST_PYTHON_RATE}/s", rate >= LEAST_PYTHON_RATE)
    for oracle, file in (("C++", problem), ("Python", Path(bench.name))):
        yield _at_full_size(bench, file, oracle)


def _written(bench: Bench, name: str, text: str) -> Path:
    (bench.scratch / name).write_text(text, encoding="utf-8")
    return bench.scratch / name


def _rate(bench: Bench, problem: Path, solution: Path) -> float:
    report, _ = command_json(GRIDFUZZ, bench, "check", problem, solution, *SMALL)
    assert report["verdict"] == "pass"
    return float(report["cases"] / report["seconds"])


def _against_scanf(bench: Bench, problem: Path, unsynced: Path) -> Figure:
    """The median of runs by turns, since the machine's load drifts."""
    programs = unsynced, _written(bench, "scanf.cpp", edited(unsynced, WITH_SCANF))
    turns = [[_rate(bench, problem, each) for each in programs] for _ in range(TURNS)]
    ours, plain = map(median, zip(*turns, strict=True))
    name, measured = "with sync_with_stdio(false)", f"{ours:,.0f}/s, {ours / plain:.0%}"
    return Figure(name, measured, f"with scanf {plain:,.0f}/s", "≥ 85%", ours >= 0.85 * plain)


def _bare_rate(bench: Bench) -> float:
    """Cases a second on all cores, at two forks a case."""
    source, program = _written(bench, "bare.cpp", ROOMS_IN_CPP + BARE_FORKING), bench.scratch / "bare"
    subprocess.run(["g++", "-O2", "-static", f"-DFORKS={FORKS}", source, "-o", program], check=True)
    board, started = _written(bench, "board", "5 5\n" + ".#.#.\n" * 5), time.monotonic()
    files = [os.open(board, os.O_RDONLY) for _ in range(bench.options.jobs)]
    for process in [subprocess.Popen([program], stdin=file, stdout=subprocess.DEVNULL) for file in files]:
        process.wait()
    for file in files:
        os.close(file)
    return FORKS * len(files) / 2 / (time.monotonic() - started)


def _at_full_size(bench: Bench, problem: Path, oracle: str) -> Figure:
    """The solution writes down each full-size board that it is given, and which of its builds it is."""
    log = _written(bench, "sizes", "")
    # Only a fork server's children have a fourth file.
    build = '(fcntl(4, F_GETFD) < 0 ? "fresh" : "traced")'
    logging = f'if (rows * cols >= 800000) ofstream("{log}", ios::app) << {build} << endl;'
    logging = f"#ifndef __SANITIZE_ADDRESS__\n{logging}\n#endif"
    text = ROOMS_IN_CPP.replace("// LOG", "\n" + logging).replace("using", "#include <fcntl.h>\nusing")
    for _ in range(2):
        log.write_text("")
        report, _ = command_json(GRIDFUZZ, bench, "check", problem, _written(bench, "logging.cpp", text))
    compared, scouted = map(log.read_text().count, ("fresh", "traced"))
    cases = report["cases"] - report["coverage"]["families"].get("exhaustive", 0)
    measured = f"{cases:,} cases; at full size {compared} compared, {scouted} traced"
    target, met = f"≥ {LEAST_CASES:,}; ≥ {LEAST_FULL_SIZE}", cases >= LEAST_CASES and compared >= LEAST_FULL_SIZE
    return Figure(f"1000×1000, a {oracle} oracle", measured, "", target, met)
