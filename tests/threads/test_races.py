"""Each parallel path of the command, on several threads under ThreadSanitizer."""
import os
import pty
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "cli"))

from heightmaps import hills, pack  # noqa: E402
from support import EXAMPLE, FELLMAP, ROOT, CommandTest  # noqa: E402
from wesnoth import DATA, field, text_of  # noqa: E402

FORD = ROOT / "examples/ford/2p_Ford.map"
# Before 2.76, GLib hands its own blocks from thread to thread out of the sanitizer's sight.
os.environ["G_SLICE"] = "always-malloc"
os.environ["TSAN_OPTIONS"] = f"suppressions={Path(__file__).with_name('races.supp')}"


class Races(CommandTest):
    def fellmap(self, *arguments, **more):
        """Fails on any report of the sanitizer."""
        return super().fellmap(*arguments, "--threads", 4, **more)

    def test_the_clonk_engines_and_scripts(self):
        self.fellmap("generate", EXAMPLE, "--size", "600x300", "--cell", 3, "-o", "a.png", "-o", "a.fell")
        self.fellmap("generate", EXAMPLE, "--seeds", "1-4", "--cell", 1, "-o", "sheet.png")
        self.write("L.txt", "map M { overlay T { algo=script; mat=Rock; }; };")
        for body, code in ("u > v", 0), ("1 / (v - 5000)", 1):
            self.write("S.c", f"func ScriptAlgoT(u, v) {{ return {body}; }}")
            self.fellmap("generate", "L.txt", "--script", "S.c", "--size", "300x100", "-o", "a.json", code=code)
        self.fellmap("generate", ROOT / "tests/data/scenarios/zoom4", "--style", "game", "-o", "zoomed.png")

    def test_the_fellmap_engine(self):
        self.fellmap("generate", "island", "--seed", 1, "--size", "300x270", "-o", "a.fell")
        self.fellmap("generate", "cave", "--seed", 1, "-o", "cave.json")
        self.fellmap("generate", "dress", "--base", "a.fell", "--seed", 1, "--best-of", 2, "-o", "a.tmx")
        self.fellmap("render", "a.tmx", "--style", "icons", "--coordinates", "--region", "0,0,12x40", "-o", "a.png")

    def test_land_water_and_heightmaps(self):
        self.write("a.r16", pack(hills(520, 270)))
        self.fellmap("convert", "a.r16", "w.fell", "--size", "520x270")
        for order in (["raise", "--area", "100,20,400x240", "--by", "1", "--override-locks"], ["fill-pits"],
                      ["rivers"], ["erode", "--ticks", "2"], ["erode", "--strength", "5"],
                      ["quake", "--at", "256,256", "--radius", "40", "--by", "1"]):
            self.fellmap("land", "w.fell", *order)
        self.fellmap("edit", "w.fell", "resize", "--left", 3)
        self.fellmap("info", "w.fell")
        self.fellmap("check", "w.fell")
        self.fellmap("render", "w.fell", "--cell", 2, "-o", "relief.png")
        for name, *options in ("b.tif",), ("b.png", "--to", "png16", "--resample", "600x600"), ("b.glb",):
            self.fellmap("convert", "w.fell", name, *options)
        self.fellmap("convert", "b.png", "c.fell", "--resample", "300x300")
        self.fellmap("convert", "b.tif", "c.r16")

    def test_a_check_of_many_files(self):
        for name in "w.fell", "a.tmx":
            self.fellmap("convert", FORD, name, "--game-data", "none")
        for copy in range(3):
            shutil.copytree(ROOT / "examples", self.folder / f"all/{copy}")
            shutil.copytree(ROOT / "tests/data/scenarios/zoom4", self.folder / f"all/{copy}.ocs")
            self.write(f"all/{copy}.fell", self.read("w.fell"))
            self.write(f"all/{copy}.tmx", self.read("a.tmx"))
            self.write(f"all/{copy}.map", text_of(field(3, 3, x1y1="Zork")))
        self.write("all/a.tiles.png", self.read("a.tiles.png"))
        self.fellmap("terrain", "save-as", "default", "all/set")
        self.assertEqual(self.report("check", "all", code=1)["errors"], 3)

    def test_the_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [FELLMAP, "generate", EXAMPLE, "--size", "900x600", "--threads", "4", "-o", "a.png"]
        done = subprocess.run(command, cwd=self.folder, stderr=terminal, timeout=120,
                              env={**os.environ, "TSAN_OPTIONS": "log_path=stdout"})
        self.assertEqual(done.returncode, 0)

    @unittest.skipUnless(DATA.exists(), "Wesnoth is not installed")
    def test_wesnoths_art(self):
        self.fellmap("render", FORD, "--style", "game", "--region", "0,0,8x16", "-o", "a.png")
