"""A pack's answers are the oracle's bytes, and its programs run where the user says."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BIN, gridfuzz, tool, write

from gridfuzz.core.errors import GridfuzzError, writing

PROBLEM = """from gridfuzz import Format, Problem
FORMAT = Format(header={"R": (1, 5), "C": (1, 5)}, rows="R", cols="C", cells=".#", FRAMING)
problem = Problem(name="frame", format=FORMAT, oracle="frame.py")
"""
FRAME = """import sys
words = iter(sys.stdin.read().split())
for rows in words:
    next(words)
    for _ in range(int(rows)):
        print("|", next(words).replace(".", " "), "| ")
    print()
"""


@pytest.mark.long
@pytest.mark.parametrize("framing", ['cases="one"', pytest.param('cases="eof", max_cases=3', marks=pytest.mark.long)])
def test_the_answers_to_a_picture_keep_their_spaces_and_blank_lines(framing):
    write("p.py", PROBLEM.replace("FRAMING", framing)), write("frame.py", FRAME)
    assert gridfuzz("pack", "p.py", "--out", "data", "--seed", 1).returncode == 0
    inputs = list(Path("data").glob("*.in"))
    assert len(inputs) > 10
    for path in inputs:
        printed = subprocess.run([sys.executable, "frame.py"], input=path.read_bytes(), capture_output=True).stdout
        assert path.with_suffix(".out").read_bytes() == printed


@pytest.mark.long
def test_with_the_sandbox_a_packs_oracle_never_runs_outside_it(tmp_path):
    tool("bwrap")
    escape = f"try:\n    open({str(tmp_path / 'escaped')!r}, 'w')\nexcept OSError:\n    pass\n"
    write("p.py", PROBLEM.replace("FRAMING", 'cases="one"')), write("frame.py", escape + FRAME)
    assert gridfuzz("pack", "p.py", "--out", "data", "--sandbox", "--format", "icpc-legacy").returncode == 0
    assert not Path("escaped").exists()
    assert gridfuzz("gen", "p.py").returncode == gridfuzz("solve", "p.py", stdin=b"1 1\n#\n").returncode == 0
    assert Path("escaped").exists()


def test_a_full_disk_is_named_with_its_place():
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run([BIN / "gridfuzz", "gen", "tempter"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2 and run.stderr.endswith("cannot write the output: No space left on device\n")
    error = shutil.Error([("a", "b", "[Errno 28] No space left on device: 'a' -> 'b'")])
    with pytest.raises(GridfuzzError, match=r"^cannot write data: No space left on device$"), writing("data"):
        raise error
