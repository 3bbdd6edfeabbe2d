import socket
from pathlib import Path

import pytest
from helpers import gridfuzz, tool, write

from gridfuzz.model.errors import BuildError
from gridfuzz.programs.build.solution import build
from gridfuzz.programs.build.tools import BuildOptions
from gridfuzz.programs.run.runner import MB, Caps

CAPS = Caps(seconds=10, idle_seconds=10, memory=1024 * MB)
ECHO = 'int n; scanf("%d", &n); printf("%d\\n", n);'
STD = "#include <iostream>\n#include <algorithm>\n#include <cstdio>\nusing namespace std;\n"


def output_of(path, sandbox=False, data=b"7\n"):
    run = build(path, BuildOptions(sandbox=sandbox)).runnable.run(data, CAPS)
    assert run.status == 0, run.errors
    return run.output.split()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("data.cpp", STD + "int data[2]; int main() { cin >> data[0]; cout << data[0]; }"),
        ("end.cpp", STD + "int move, end; int main() { cin >> end; move = end; cout << move; }"),
        ("new_and_old.cpp", STD + "int move; int main() { auto f = [] { cin >> move; }; f(); cout << move; }"),
        ("y1.cpp", "#include <cmath>\n#include <cstdio>\nint y1; int main() { " + ECHO + " y1 = n; }"),
        ("headers.cpp", "int main() { char c[2]; memset(c, 0, 2); " + ECHO + " }"),
        (
            "map.cpp",
            "#include <iostream>\nusing namespace std;\nint map[3]; int main() { memset(map, 0, 4);" + ECHO + "}",
        ),
        ("stream.cpp", "#include <iostream.h>\nvoid main() { __int64 n; cin >> n; cout << n << endl; return; }"),
        ("safe.cpp", '#include "stdafx.h"\nint main() { char c[4]; int n; scanf_s("%1s%d", c, 4, &n); puts(c); }'),
        (
            "gets.cpp",
            '#include <cstdio>\n#include <cstdlib>\nint main() { char s[9]; gets(s); puts(s); system("pause"); }',
        ),
        ("wide.cpp", '#include <cstdio>\nint main() { long long n = -1; scanf("%I64d", &n); printf("%I64d", n); }'),
        ("not_cpp.c", "#include <stdio.h>\n#include <stdlib.h>\nvoid main() { int *new = malloc(4); " + ECHO + " }"),
        (
            "judge.c",
            '#include <stdio.h>\nmain() {\n#ifndef ONLINE_JUDGE\nfreopen("in", "r", stdin);\n#endif\n' + ECHO + "}",
        ),
        ("迷 宫/-解 答.cpp", ("#include <cstdio>\n// 迷宫\nint main() { " + ECHO + " }").encode("gbk")),
        ("sjis.cpp", ("#include <cstdio>\nint main() { // 可能\n" + ECHO + "\n}").encode("shift_jis")),
        ("gbk.py", "# coding: gbk\n# 迷宫\nprint(input())".encode("gbk")),
        ("bom.py", b"\xef\xbb\xbfprint(input())\r\n"),
    ],
)
def test_what_an_old_judge_built_builds_here(name, source):
    assert output_of(write(name, source)) == [b"7"]


def test_java_may_have_any_class_name_a_package_and_gbk_comments():
    tool("javac")
    source = """package a.b; // 迷宫
        class Helper { public class Inner {} }
        public final class Hdu1010 {
            public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt()); }
        }"""
    assert output_of(write("my solution.java", source.encode("gbk"))) == [b"7"]


@pytest.mark.parametrize(
    ("name", "source", "complaint"),
    [
        ("bad.cpp", "int main() {\n  nonsense;\n}", "bad.cpp:2:"),
        ("bad.py", "\ndef (", "bad.py:2:"),
        ("bad.rs", "", "not a known language"),
    ],
)
def test_a_compile_error_names_the_users_file_and_line(name, source, complaint):
    with pytest.raises(BuildError, match=complaint):
        build(write(name, source), BuildOptions())


def test_a_missing_compiler_says_so(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-g++")
    with pytest.raises(BuildError, match=r"needs no-such-g\+\+, which is not installed"):
        build(write("a.cpp", "int main() {}"), BuildOptions())


def test_builds_are_cached_by_content_headers_included():
    source = '#include <stdio.h>\n#include "n.h"\nint main() { printf("%d", N); }'
    write("n.h", "#define N 1")
    first, second = (build(write(name, source), BuildOptions()).runnable for name in ("a.c", "b.c"))
    assert first.command == second.command
    write("n.h", "#define N 2")
    assert output_of(Path("a.c")) == [b"2"]


def test_the_sandbox_hides_files_and_network_and_allows_only_the_scratch_folder(tmp_path):
    tool("bwrap")
    secret = write(tmp_path / "secret", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = write(
            "probe.py",
            "import socket\n"
            f"for attempt in (lambda: open({str(secret)!r}), lambda: open({str(tmp_path / 'out')!r}, 'w'),\n"
            f"        lambda: socket.create_connection({server.getsockname()!r}, 5), lambda: open('scratch', 'w')):\n"
            "    try:\n        attempt()\n        print('yes')\n    except OSError:\n        print('no')\n",
        )
        assert output_of(probe, sandbox=True) == [b"no", b"no", b"no", b"yes"]
        assert not (tmp_path / "out").exists()
        assert output_of(probe) == [b"yes"] * 4
    nosy = write("inner/nosy.c", f'int main() {{ return\n#include "{secret}"\n; }}')
    with pytest.raises(BuildError, match="No such file"):
        build(nosy, BuildOptions(sandbox=True))
    assert output_of(write("echo.c", "#include <stdio.h>\nint main() {" + ECHO + "}"), sandbox=True) == [b"7"]


def test_the_sandbox_refuses_without_bubblewrap():
    run = gridfuzz("check", "tempter", write("a.py", ""), "--sandbox", PATH="/nowhere")
    assert run.returncode == 2 and "needs bubblewrap" in run.err
