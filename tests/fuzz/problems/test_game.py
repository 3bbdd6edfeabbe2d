from pathlib import Path

import pytest
from browser import opened
from helpers import gridfuzz, setup_of, write
from playwright.sync_api import expect

from gridfuzz.generators.families import keyed_rng

# Finds the fewest moves with nothing but the page's own rules.
SEARCH = """boards => boards.map((cells) => {
  const wins = (steps, left) => left > 0 && [...Object.keys(WAYS), "blast"].some((move) => {
    const step = nextStep(cells, steps, move);
    return step && (step.won || wins([...steps, step], left - 1));
  });
  for (let most = 1; most <= MOST_MOVES; most++) if (wins([firstStep(cells)], most)) return String(most);
  return "-1";
})"""


@pytest.mark.parametrize("name", ["curling", "curling-tnt"])
@pytest.mark.long
def test_levels_rise_and_the_pages_rules_agree_with_the_oracle(name):
    assert gridfuzz("play", name, "--html", "game.html", "--seed", 1).returncode == 0
    setup = setup_of(name)
    boards = setup.families.light_sample(keyed_rng(0, "game"), 400, slowdown=25)
    right = setup.oracle.answers(boards, own=True).array().tolist()
    with opened(Path("game.html")) as page:
        assert page.evaluate(SEARCH, [case.grid for case in boards.cases()]) == right
        levels = page.evaluate("LEVELS")
        pars = [level["par"] for level in levels]
        assert pars == sorted(pars) and pars[0] < pars[-1] == 10
        for level in levels:
            for step in level["steps"][1:]:
                page.keyboard.press("b" if step["says"] == "blast" else f"Arrow{step['says'].title()}")
            assert page.inner_text("#message") == f"Goal in {level['par']}: par!"
            page.keyboard.press("n")
        page.set_viewport_size({"width": 390, "height": 720})
        for control in ("#down", "#undo"):
            expect(page.locator(control)).to_be_in_viewport(ratio=1)
        page.click(".levels button >> nth=4")
        page.keyboard.press(f"Arrow{levels[4]['steps'][1]['says'].title()}")
        assert page.inner_text("#level") == "5" and page.inner_text("#moves") == "1 / 10"
        page.reload()
        assert page.inner_text("#level") == "5" and "leaves the board" in page.inner_text("body")


@pytest.mark.long
def test_a_users_board_is_played_by_touch_with_undo_restart_and_a_best_route():
    write("board.in", "4 3\n2 4 0 1\n0 0 1 0\n0 0 3 0\n0 0\n")
    gridfuzz("play", "curling-tnt", "board.in", "--html", "game.html")
    with opened(Path("game.html"), has_touch=True, viewport={"width": 390, "height": 720}) as page:
        message, sticks = page.locator("#message"), page.locator("#sticks")
        page.tap("#right")
        expect(sticks).to_have_text("1")
        page.tap("#down")
        expect(message).to_contain_text("right beside")
        page.tap("#blast")
        expect(sticks).to_have_text("0")
        expect(page.locator(".wall.gone")).to_have_count(2)
        page.tap("#up")
        expect(message).to_contain_text("slid off")
        page.tap("#undo")
        page.tap("#down")
        expect(message).to_have_text("Goal in 3: par!")
        page.tap("#restart")
        expect(page.locator(".gone")).to_have_count(0)
        page.tap("#right")
        page.tap("#best")
        page.wait_for_selector("#message.won")
        expect(message).to_contain_text("Best route: right, blast, down")
        page.tap("#undo")
        expect(page.locator("#moves")).to_have_text("1 / 10")
        expect(sticks).to_have_text("1")
        # The swipe comes last, because Chromium takes a tap soon after one as meant to stop a fling.
        page.keyboard.press("r")
        page.locator("svg").scroll_into_view_if_needed()
        box, touch = page.locator("svg").bounding_box(), page.context.new_cdp_session(page)
        for kind, right in (("touchStart", 30), ("touchMove", 130), ("touchEnd", None)):
            points = [{"x": box["x"] + right, "y": box["y"] + 30}] if right else []
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page.locator("#moves")).to_have_text("1 / 10")
