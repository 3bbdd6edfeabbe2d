"""A contestant's folder, from a table in programs/."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")
# Around each C++ source that has a `solve` and no `main`.
TEMPLATE = """#include <bits/stdc++.h>
using namespace std;
using ll = long long;
#define rep(i, n) for (int i = 0; i < (int)(n); i++)
#define all(v) (v).begin(), (v).end()
SOLVE
int main() { ios::sync_with_stdio(false); cin.tie(nullptr); solve(); }
"""


@dataclass(frozen=True)
class LoopedProblem:
    name: str
    # By their names, whose stems are gen, brute, mine and sample.
    files: Mapping[str, str]
    # A piece of the right solution, and what the wrong one has in its place.
    fault: Sequence[str]
    flags: Sequence[str] = ()
    # What a contestant would put for SIZE in the generator.
    size: int = 0
    # A failing input with the fewest words that the generator can print, as far as a long search of small sizes shows.
    smallest: str = ""

    def file(self, stem: str) -> str:
        return next(name for name in self.files if Path(name).stem == stem)

    def write(self, folder: Path, wrong: bool = True, size: int = 0) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            if wrong and name == self.file("mine"):
                assert text.count(self.fault[0]) == 1, self.name
                text = text.replace(self.fault[0], self.fault[1])
            text = TEMPLATE.replace("SOLVE", text) if "void solve()" in text else text
            (folder / name).write_text(text.replace("SIZE", str(size or self.size)), encoding="utf-8")
        return folder


def looped_problems(table: str) -> list[LoopedProblem]:
    problems = []
    for name, keys in tomllib.loads((PROGRAMS / f"{table}.toml").read_text(encoding="utf-8")).items():
        files = {key: keys.pop(key) for key in list(keys) if "." in key}
        problems.append(LoopedProblem(name, files, **keys))
    return problems
