from pathlib import Path

from browser import opened
from helpers import gridfuzz, write


def test_the_terminal_draws_the_route():
    shown = gridfuzz("show", "curling", stdin=b"5 2\n2 0 0 1 0\n0 0 3 0 0\n0 0\n").out
    assert " S  →  1  x  ·" in shown and "route: right, down" in shown and "answer: 2" in shown


def test_cells_crumble_as_the_page_steps_through_a_route():
    gridfuzz("show", "tempter", "--html", "route.html", stdin=b"2 2 3\nSD\n..\n2 2 2\nSD\n..\n0 0 0\n")
    with opened(Path("route.html")) as page:
        assert page.locator("dd.answer").all_inner_texts() == ["YES", "NO"]
        for crumbled in (1, 2, 3):
            page.click("text=Next")
            assert page.locator(".crumbled").count() == crumbled
        page.click("text=Back")
        assert page.inner_text("output") == "2 of 3: second 2"


def test_a_programs_output_and_name_stay_text():
    hostile = "</pre><script>alert(1)</script>\x1b[2J[red]"
    solution = write("<b>'x.py", f"print({hostile!r})")
    run = gridfuzz("check", "curling", solution, "--cases", 10, "--html", "failure.html")
    assert "\x1b" not in run.out + run.err and r"\x1b[2J[red]" in run.out
    with opened(Path("failure.html")) as page:
        assert page.inner_text("dd.got").startswith("</pre><script>") and page.inner_text("h2").endswith("<b>'x.py")
