"""The web page, opened from the disk in a headless Chromium, against the command."""
import base64
import gzip
import shutil
import subprocess
import tempfile
from pathlib import Path

from browser import CHROMEDRIVER, CHROMIUM, Browser, wait_for
from portable import WASI_LIBC, WASM_BUILD, build_wasm
from support import EXAMPLE, CommandTest, need

for path in CHROMIUM, CHROMEDRIVER, WASI_LIBC, *(shutil.which(name) or name for name in ("clang", "convert")):
    need(path)

PAGE = (WASM_BUILD / "fellmap.html").as_uri()
SMALL = "size=40x30;\n$ore=20; // percent\nmap M { overlay { algo=noise; a=$ore; mat=Rock; }; };\n"
ALT, PAGE_DOWN, ENTER = "\ue00a", "\ue00f", "\ue007"


class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        build_wasm()
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.browser = Browser(Path(folder.name))
        cls.addClassCleanup(cls.browser.close)
        cls.browser.resize(1280, 800)
        cls.browser.call("/url", url=PAGE)

    def setUp(self):
        super().setUp()
        self.browser.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.settle()
        self.browser.click("#look [value=terrain]")
        self.browser.fill("#seed", "5")

    def tearDown(self):
        self.assertEqual(self.browser.call("/se/log", type="browser"), [])

    def settle(self):
        wait_for(lambda: self.browser.get("#stage", "ariaBusy") == "false")

    def enter(self, text, engine="fellmap"):
        self.browser.click(f"#engine [value={engine}]")
        for side in "#width", "#height":
            self.browser.press(side, "\ue009a\ue000\ue003")
        self.browser.fill("#text", text)
        self.settle()

    def pick(self, example):
        self.browser.click(f"#example [value={example}]")
        self.settle()

    def download(self, button, name):
        self.settle()
        self.browser.click(button)
        wait_for((self.folder / name).exists)
        return (self.folder / name).rename(self.folder / f"page-{name}").name

    def problems(self):
        return self.browser.get("#problems", "innerText")

    def assert_same_picture(self, *arguments):
        self.fellmap("generate", *arguments, "--seed", 5, "-o", "command.png")
        page, command = (subprocess.check_output(["convert", self.folder / name, "-alpha", "set", "-depth", "8",
                                                  "rgba:-"])
                         for name in (self.download("#save-picture", "map-5.png"), "command.png"))
        self.assertTrue(page == command)

    def assert_same_map(self, suffix, *arguments):
        self.fellmap("convert", self.download("#save-map", "map-5.fmap"), f"page{suffix}")
        self.fellmap("generate", *arguments, "--seed", 5, "-o", f"command{suffix}")
        self.assertTrue(self.read(f"page{suffix}") == self.read(f"command{suffix}"))

    def test_a_landscape_gives_the_commands_pixels_and_map(self):
        for engine in "openclonk", "legacyclonk":
            self.enter(EXAMPLE.read_text(), engine)
            self.browser.fill("#width", "300")
            self.browser.fill("#height", "140")
            self.assert_same_picture(EXAMPLE, "--size", "300x140", "--engine", engine)
        self.assert_same_map(".json", EXAMPLE, "--size", "300x140", "--engine", engine)
        self.assertEqual(self.read(self.download("#save-text", "Landscape.txt")), EXAMPLE.read_bytes())

    def test_a_built_in_recipe_of_version_1_gives_the_commands_relief(self):
        text = 'version=1; size=256x256; include "island";'
        self.enter(text)
        self.assert_same_picture(self.write("old.recipe", text), "--cell", 4, "--tint", "terrain")

    def test_icons(self):
        text = "terrain=default; size=20x12; map M { overlay { mat=Grass; }; overlay { algo=noise; mat=Water; }; };"
        self.enter(text)
        self.browser.click("#look [value=icons]")
        self.assert_same_picture(self.write("lake.recipe", text), "--style", "icons")

    def test_a_download_becomes_a_wesnoth_map(self):
        self.pick("duel")
        self.browser.fill("#parameters [name=villages]", "6")
        self.fellmap("generate", "duel", "--set", "villages=6", "--seed", 5, "-o", "command.map")
        self.assertEqual(self.read(self.download("#save-map", "map-5.map")), self.read("command.map"))

    def test_an_error_shows_at_its_line(self):
        self.enter(SMALL)
        self.enter("map M {\n\n  overlay { algo=chequer; };\n};", "openclonk")
        self.assertRegex(self.problems(), r"Error in line 3: .*chequer.*\n.*checker")
        self.assertEqual(self.browser.get("#marks .error", "offsetTop"), 2 * self.browser.get("#marks .error",
                                                                                              "offsetHeight"))
        self.browser.press("#problems button", ENTER)
        self.assertTrue(self.browser.get("#text", "value")[self.browser.get("#text", "selectionStart"):]
                        .startswith("chequer"))
        self.assertIn("stale", self.browser.get("#picture", "className"))

    def test_what_needs_files_is_refused_and_markup_stays_text(self):
        self.enter('include "<img src=x>";')
        self.assertIn("'<img src=x>' is none", self.problems())
        self.enter('terrain="<img src=x>"; $a=1; // <img src=x>\nmap M { };')
        self.assertIn("terrain=default", self.problems())
        self.assertIn("<img src=x>", self.browser.get("#parameters", "innerText"))
        self.assertEqual(self.browser.evaluate("document.images.length"), 0)

    def test_a_link_restores_the_state(self):
        def state():
            return self.browser.evaluate("[document.querySelector('canvas').toDataURL(), ...Array.from(document."
                                         "querySelectorAll('main :is(input, select, textarea)'), e => e.value)]")

        self.enter(SMALL + "// Größe & 山 #1")
        self.browser.fill("#parameters [name=ore]", "55")
        self.browser.fill("#width", "33")
        self.browser.fill("#height", "21")
        self.browser.click("#look [value=plain]")
        self.browser.press("#text", ALT + PAGE_DOWN)
        self.settle()
        before, link = state(), self.browser.evaluate("location.href")
        self.assertEqual(before[1:4], ["6", "33", "21"])

        self.pick("highlands")
        self.browser.call("/back")
        wait_for(lambda: state() == before)
        for url in "about:blank", link[:-9]:
            self.browser.call("/url", url=url)
        wait_for(lambda: "damaged" in self.browser.get("#status", "innerText"))
        for url in "about:blank", link:
            self.browser.call("/url", url=url)
        self.settle()
        self.assertEqual(state(), before)

    def test_reloading_keeps_what_was_typed_beside_a_wrong_size(self):
        self.enter(SMALL)
        self.browser.fill("#width", "0")
        self.browser.fill("#text", "// mine")
        self.settle()
        self.browser.call("/refresh")
        wait_for(lambda: "Check the width" in self.browser.get("#status", "innerText"))
        self.assertEqual(self.browser.get("#text", "value"), "// mine")
        self.enter(SMALL)

    def test_a_short_link_with_a_huge_text_is_refused(self):
        for text in b"\n" * 1000000, b"\r" * 1000000, b"x " * 10000000:
            self.enter(SMALL)
            self.browser.call("/url", url=f"{PAGE}#text={base64.urlsafe_b64encode(gzip.compress(text)).decode()}")
            wait_for(lambda: "too large" in self.browser.get("#status", "innerText"))
            self.assertEqual(self.browser.get("#text", "value"), SMALL)

    def test_a_runaway_recipe_blocks_nothing(self):
        slow = "size=6000x6000; map M { " + "height { algo=ridges; warp=9%; octaves=8; add=1; };" * 300 + "};"
        self.enter(SMALL)
        for is_stopped in True, False:
            self.browser.fill("#text", slow)
            wait_for(lambda: not self.browser.get("#stop", "hidden"))
            if is_stopped:
                self.browser.click("#stop")
                self.assertIn("Stopped", self.browser.get("#status", "innerText"))
        self.enter(SMALL)
        self.assertIn("40 × 30", self.browser.get("#status", "innerText"))

    def test_it_fits_a_phone(self):
        self.addCleanup(self.browser.resize, 1280, 800)
        self.enter(SMALL)
        self.browser.resize(340, 700)
        self.assertTrue(self.browser.evaluate(
            "Array.from(document.querySelectorAll('button, input, select, canvas, textarea'))"
            ".every(e => e.getBoundingClientRect().right <= innerWidth)"))
