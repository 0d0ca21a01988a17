#!/usr/bin/env python3
"""Drives the playground's web build in Chromium, with a mouse and with fingers.

    browser_test.py [unittest's arguments]

It needs Playwright, and `chromium` on the path or named by CHROMIUM. It builds the site, unless
SITE names one. If SCREENSHOTS names a folder, the end of each test is drawn there.
"""

import json
import os
import re
import shutil
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypedDict

from playwright.sync_api import Browser, sync_playwright

import web

Point = tuple[float, float]

# Waiting is counted in frames, so that a slow machine fails nothing.
PATIENCE = 600
# Resolves to the widgets on show once all input has been taken and the layout has settled.
PROBE = """
window.nextWidgets = () => new Promise((resolve) => {
  let quiet = 0;
  window.onWidgets = ({ busy, widgets }) => {
    quiet = busy ? 0 : quiet + 1;
    if (quiet === 3) resolve(widgets);
  };
  addEventListener("error", () => resolve([]));
});
window.onWidgets = () => {};
"""


class Widget(TypedDict):
    role: str
    text: str
    number: float | None
    left: float
    top: float
    right: float
    bottom: float


def across(widget: Widget, share: float = 0.5) -> Point:
    """The point at that share of a widget's width."""
    x = widget["left"] + share * (widget["right"] - widget["left"])
    return x, (widget["top"] + widget["bottom"]) / 2


class PlaygroundTest(unittest.TestCase):
    """Opens the playground afresh for each test, and pauses it."""

    width: ClassVar[int]
    height: ClassVar[int]
    touch: ClassVar[bool] = False
    browser: ClassVar[Browser]
    address: ClassVar[str]

    @classmethod
    def setUpClass(cls) -> None:
        server = web.server(Path(os.environ.get("SITE") or web.build()), 0)
        cls.addClassCleanup(server.server_close)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.shutdown)
        cls.address = f"http://127.0.0.1:{server.server_port}/"
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )

    def setUp(self) -> None:
        context = self.browser.new_context(
            viewport={"width": self.width, "height": self.height},
            has_touch=self.touch,
            device_scale_factor=2 if self.touch else 1,
        )
        self.addCleanup(context.close)
        context.set_default_timeout(120_000)
        self.page = context.new_page()
        self.errors: list[str] = []
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.add_init_script(PROBE)
        self.page.goto(self.address)
        self.click("pause")

    def tearDown(self) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{self.id().split('.', 1)[1]}.png")
        self.assertEqual(self.errors, [])

    def widgets(self) -> list[Widget]:
        widgets: list[Widget] = self.page.evaluate("nextWidgets()")
        self.assertEqual(self.errors, [])
        return widgets

    def until(self, wanted: Callable[[Widget], object], what: str) -> Widget:
        for _ in range(PATIENCE // 3):
            widgets = self.widgets()
            if found := next(filter(wanted, widgets), None):
                return found
        self.fail(f"no {what} among {[widget['text'] for widget in widgets]}")

    def find(self, pattern: str, role: str = "Label") -> Widget:
        return self.until(lambda w: w["role"] == role and re.fullmatch(pattern, w["text"]), pattern)

    def sliders(self) -> dict[str, float | None]:
        return {w["text"]: w["number"] for w in self.widgets() if w["role"] == "Slider"}

    def row(self, label: str) -> list[str]:
        """What stands to the right of a label of the card."""
        _, y = across(first := self.find(label))
        cells = [w for w in self.widgets() if w["role"] == "Label" and w["left"] > first["right"]]
        cells = [cell for cell in cells if cell["top"] < y < cell["bottom"]]
        return [cell["text"] for cell in sorted(cells, key=lambda cell: cell["left"])]

    def click(self, button: str) -> None:
        self.click_at(across(self.find(button, "Button")))

    def click_at(self, point: Point) -> None:
        if self.touch:
            self.page.touchscreen.tap(*point)
        else:
            self.page.mouse.click(*point)
        self.widgets()

    def drag(self, start: Point, end: Point) -> None:
        """A stroke so quick that the page hears of only its middle and its ends."""
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if self.touch:
            session = self.page.context.new_cdp_session(self.page)
            for event, (x, y) in [("Start", start), ("Move", middle), ("Move", end)]:
                touch = {"type": f"touch{event}", "touchPoints": [{"x": x, "y": y}]}
                session.send("Input.dispatchTouchEvent", touch)
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=2)
            self.page.mouse.up()
        self.widgets()

    def assert_nothing_is_cut_off(self) -> None:
        for widget in self.widgets():
            self.assertTrue(widget["left"] >= 0 and widget["right"] <= self.width, widget)
        hint = self.find(r".*ask why\.")
        self.assertLessEqual(hint["bottom"], self.height)


class Desktop(PlaygroundTest):
    # Short enough for the panel to scroll.
    width, height = 1024, 600

    def test_no_text_is_cut_off_in_any_scene(self) -> None:
        for scene in ["siege", "dungeon", "herd", "flock", "formation", "skirmish", "survivors"]:
            self.click(scene)
            self.click("step")
            self.assert_nothing_is_cut_off()

    def test_dragging_the_scrollbar_scrolls_and_moves_no_slider(self) -> None:
        before, slider = self.sliders(), self.find("radius", "Slider")
        x, y = slider["right"] + 9, across(slider)[1]
        self.drag((x, y), (x, y + 100))
        self.assertLess(self.find("radius", "Slider")["top"], slider["top"] - 50)
        self.assertEqual(self.sliders(), before)

    def test_a_slider_that_is_released_outside_the_window_lets_go(self) -> None:
        slider = self.find("max_speed", "Slider")
        self.drag(across(slider), (-50, slider["top"]))
        self.page.mouse.move(*across(slider, 0.8))
        self.assertEqual(self.sliders()["max_speed"], 0)

    def test_tuning_and_walls_outlast_a_change_of_scene(self) -> None:
        self.click_at(across(self.find("max_speed", "Slider"), 0.8))
        self.click("wall")
        self.drag((700, 100), (900, 100))
        sliders, walls = self.sliders(), self.find("walls: .*")["text"]
        self.assertNotIn(sliders["max_speed"], [4, None])
        self.assertNotEqual(walls, "walls: 3")
        self.click("herd")
        self.find("walls: 3")
        self.click("horde")
        self.assertEqual((self.sliders(), self.find("walls: .*")["text"]), (sliders, walls))

    def test_a_quick_stroke_of_the_eraser_rubs_out_tiles(self) -> None:
        self.click("dungeon")
        before = int(self.find("walls: .*")["text"].split()[1])
        self.click("erase")
        self.drag((320, 120), (1000, 480))
        self.assertLess(int(self.find("walls: .*")["text"].split()[1]), before - 15)

    def test_a_saved_tuning_loads(self) -> None:
        self.click_at(across(self.find("max_speed", "Slider"), 0.8))
        tuned = self.sliders()
        with self.page.expect_download() as download:
            self.click("save")
        self.assertEqual(download.value.suggested_filename, "horde.tuning.json")
        self.click("default")
        self.assertNotEqual(self.sliders(), tuned)
        with self.page.expect_file_chooser() as chooser:
            self.click("load")
        chooser.value.set_files(download.value.path())
        self.until(lambda widget: widget["number"] == tuned["max_speed"], "loaded speed")
        self.assertEqual(self.sliders(), tuned)

    def test_copied_is_said_only_when_the_clipboard_took_it(self) -> None:
        self.page.context.grant_permissions([])
        self.click_at(across(self.find("copy", "Button")))
        self.find("The clipboard refused.*")
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.click("copy")
        self.find("Copied")
        copied = json.loads(self.page.evaluate("navigator.clipboard.readText()"))
        self.assertEqual(copied["max_speed"], 4)

    def test_a_click_in_a_pause_gives_a_card_that_adds_up(self) -> None:
        self.click("restart")
        self.click("step")
        self.click_at((430, 230))
        self.find(r"agent \d+ in the next step")
        terms = ["goal", "push", "avoidance", "limits", "walls", "contacts"]
        rows = [[float(cell) for cell in self.row(term)] for term in terms]
        for column, total in enumerate(self.row("velocity")):
            self.assertAlmostEqual(sum(row[column] for row in rows), float(total))
        self.assertEqual(self.row("target"), ["agent 0"])
        self.assert_nothing_is_cut_off()

    def test_a_box_selects_units_and_a_right_click_orders_them(self) -> None:
        self.click("skirmish")
        self.drag((295, 60), (600, 530))
        self.find("selected 49")
        self.page.mouse.click(700, 400, button="right")
        self.find("under orders 49")

    def test_the_survivor_shoots_monsters_until_the_game_is_restarted(self) -> None:
        self.page.keyboard.press("7")
        self.find("dawn in 60 s")
        self.click("pause")
        self.find(r"kills [1-9]\d*")
        self.click("pause")
        self.page.keyboard.press("r")
        self.find("kills 0")


class Phone(PlaygroundTest):
    width, height, touch = 390, 760, True

    def test_the_scene_has_the_whole_width_until_the_menu_is_opened(self) -> None:
        self.assertEqual(self.sliders(), {})
        toolbar, status = self.find("erase", "Button"), self.find("Moving.*")
        self.assertGreater(status["top"] - toolbar["bottom"], 0.7 * self.height)
        self.assert_nothing_is_cut_off()
        self.click("menu")
        self.assertGreater(self.find("SCENE")["top"], self.height / 2)
        self.assert_nothing_is_cut_off()

    def test_a_swipe_up_a_slider_scrolls_and_one_along_it_slides(self) -> None:
        self.click("menu")
        before, slider = self.sliders(), self.find("agents", "Slider")
        x, y = across(slider, 0.2)
        self.drag((x, y), (x + 10, y - 80))
        self.until(lambda w: w["role"] == "Slider" and w["top"] < slider["top"] - 79, "scroll")
        self.assertEqual(self.sliders(), before)
        slider = self.find("radius", "Slider")
        self.drag(across(slider), across(slider, 1))
        self.assertEqual(self.sliders(), before | {"radius": 1})

    def test_a_finger_selects_units_and_a_tap_orders_them(self) -> None:
        self.click("menu")
        self.click("skirmish")
        self.click("menu")
        self.drag((5, 150), (180, 600))
        self.find("selected 49")
        self.click_at((230, 420))
        self.find("under orders 49")


if __name__ == "__main__":
    unittest.main()
