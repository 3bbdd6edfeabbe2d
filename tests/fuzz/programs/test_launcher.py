import sys
import uuid
from pathlib import Path

import pytest
from helpers import processes_with, write

from gridfuzz.programs.run import runner
from gridfuzz.programs.run.runner import MB, Caps, Runner


@pytest.mark.parametrize("hidden", ["/children", "/proc"])
def test_an_endless_loop_and_its_children_are_ended_where_proc_says_less(hidden, monkeypatch):
    real = Path(runner.__file__).with_name("launcher.py").read_text()
    blind = f"""import builtins, os
def without(function, failure):
    return lambda path, *more: function(failure if {hidden!r} in str(path) else path, *more)
builtins.open, os.access, os.listdir = (without(each, "/none") for each in (open, os.access, os.listdir))
"""
    monkeypatch.setattr(runner, "__file__", str(write("launcher.py", blind + real).absolute()))
    mark, blinded = str(uuid.uuid4().int)[:12], Runner()
    command = ["/bin/sh", "-c", f"/bin/sleep {mark} & {sys.executable} -c 'while 1: pass' {mark}"]
    run = blinded.run(command, b"", Caps(seconds=0.1, idle_seconds=1, memory=512 * MB), Path.cwd(), {})
    blinded.close()
    assert run.stopped == "time" and not processes_with(mark)
