"""The recipe page, in the real window."""
import os
import shutil
import subprocess
from pathlib import Path

from driver import EditorTest
from clonk import DATA, SETTINGS, group, packed
from support import EXAMPLE, read_png

ISLE = """size=40x30; terrain=default;
include "parts.recipe";
map M { mat=Water;
overlay { x=50; mat=Grass;
Woods; };
overlay { wdt=20; hgt=20; mat=Desert; };
};
"""
PARTS = "overlay Woods { y=50; mask=1;\noverlay { algo=noise; a=100; mat=Forest; }; };\n"


class RecipeTest(EditorTest):
    def text(self, editor):
        return editor.find(type="GtkSourceView")["text"]

    def colors(self, editor, *cells):
        editor.settle()
        places = editor.places(cells)
        return [read_png(subprocess.check_output(
            ["import", "-window", "root", "-crop", f"1x1+{x}+{y}", "-depth", "8", "-define", "png:color-type=2",
             "-define", "png:compression-filter=0", "png:-"], env=editor.env))[0][0] for x, y in places]

    def choose(self, editor, label, choice):
        editor.click(label, type="GtkDropDown")
        editor.click(choice, type="GtkLabel")

    def assert_saves_the_commands_map(self, editor, extension, *arguments):
        editor.click("Edit as Map")
        editor.gone("Edit as Map")
        editor.settle()
        editor.key("ctrl+shift+s")
        editor.choose_file("edited" + extension)
        editor.until((self.folder / ("edited" + extension)).exists, "the map's file")
        editor.settle()
        self.fellmap("generate", *arguments, "-o", "generated" + extension)
        edited, generated = (self.fellmap("convert", name + extension, "-", "--to", "json").out
                             for name in ("edited", "generated"))
        self.assertTrue(edited == generated)

    def test_typing_breaking_mending_and_picking_a_seed(self):
        editor = self.start()
        editor.key("ctrl+shift+n")
        editor.says("160×140, seed 1, fellmap")
        editor.key("ctrl+a")
        editor.type('size=140x130; include "lands"; map M { height { algo=noise; add=90; }; Seas; Lands; };')
        editor.says("140×130, seed 1")
        cells = [(x, x) for x in range(10, 130, 30)]
        good = self.colors(editor, *cells)
        self.assertGreater(len(set(good)), 1)

        editor.key("Return")
        editor.type("overlay <b>")
        editor.says("Line 2: ")
        editor.says("The last good picture")
        self.assertEqual(self.colors(editor, *cells), good)
        editor.click("Edit as Map")
        editor.says("Cannot Make the Map")
        editor.click("Close", type="GtkLabel")
        editor.key("shift+Home", "BackSpace")
        editor.gone("Line 2: *")

        editor.click("Seed 4")
        editor.says("140×130, seed 4")
        self.assertNotEqual(self.colors(editor, *cells), good)
        editor.key("ctrl+s")
        editor.choose_file("typed")
        editor.find("typed.recipe")
        self.assertEqual(self.read("typed.recipe").decode(), self.text(editor))
        self.assert_saves_the_commands_map(editor, ".fell", "typed.recipe", "--seed", 4)
        editor.quit()

    def test_between_the_picture_and_the_text(self):
        self.write("parts.recipe", PARTS)
        editor = self.start(self.write("isle.recipe", ISLE))
        editor.says("40×30")
        water, desert = self.colors(editor, (10, 20), (3, 3))
        editor.drag((3, 3))
        editor.says("Desert from overlay, line 6")
        shaded, lit = self.colors(editor, (10, 20), (3, 3))
        self.assertEqual(lit, desert)
        self.assertLess(sum(shaded), sum(water))

        editor.key("End", *["Left"] * 6)
        editor.click("Insert Snow")
        self.assertIn("hgt=20; mat=Snow; };", self.text(editor))
        editor.key("End", "Left", "Left", "Left")
        editor.click("Insert Lake")
        self.assertIn("mat=Snow; mat=Lake; };", self.text(editor))
        editor.click("Undo")
        editor.key("ctrl+z")
        self.assertEqual(self.text(editor), ISLE)
        editor.find("isle.recipe")
        editor.says("40×30")

        editor.drag((30, 25))
        editor.says("Forest from overlay in “parts.recipe”, line 2")
        editor.type("/* here */")
        self.assertIn("\n/* here */Woods;", self.text(editor))

    def test_a_scenario_takes_the_unsaved_text(self):
        self.write("Bay.c4s/Scenario.txt", "[Landscape]\nMapWidth=90,10,64,200\nMapHeight=60,0,40,200\n"
                                           "Material=Clay\nLiquid=Clay\n")
        self.write("Bay.c4s/Script.c", "func ScriptAlgoWave(int u, int v) { return v / 100 > 25 + Sin(u / 10, 8); }")
        self.write("Bay.c4s/Material.c4g/TexMap.txt", "1=Clay-Rough\n")
        self.write("Bay.c4s/Material.c4g/Clay.c4m", "[Material]\nName=Clay\nDensity=50\nTextureOverlay=Rough\n")
        editor = self.start("Bay.c4s")
        editor.says("has no map")
        editor.find("Insert Rough")
        editor.key("ctrl+a")
        editor.type("map M { overlay Wave { algo=script; mat=Cley; }; };")
        editor.says("did you mean 'Clay'?")
        editor.key(*["Left"] * 8)
        editor.click("Insert Clay")
        editor.gone("Line 1: *")
        editor.fill("Seed", 77)
        editor.says("×60, seed 77, LegacyClonk")
        editor.hover((20, 55))
        editor.says("Clay from overlay Wave, line 1")
        self.assertFalse((self.folder / "Bay.c4s/Landscape.txt").exists())
        editor.key("ctrl+s")
        editor.find("Bay.c4s")
        self.assert_saves_the_commands_map(editor, ".json", "Bay.c4s", "--seed", 77)

    def test_a_map_script_with_its_players_parameters_and_lines(self):
        shutil.copytree(DATA / "Material.ocg", self.folder / "Bay.ocs/Material.ocg")
        self.write("Bay.ocs/Scenario.txt", SETTINGS % (20, 10))
        self.write("Bay.ocs/StringTblUS.txt", "Deep=Deep <sea>\n")
        self.write("Bay.ocs/ParameterDefs.txt", "[ParameterDef]\nName=Depth\nID=Rows\nDefault=10\n [Options]\n"
                                                "  [Option]\n  Name=Flat\n  Value=10\n"
                                                "  [Option]\n  Name=$Deep$\n  Value=16\n")
        script = ('func Lake() {\n  Draw("Water", nil, [2, 2, 4, 4]); }\nfunc InitializeMap() {\n'
                  '  Resize(20 * GetStartupPlayerCount(), SCENPAR_Rows);\n  Draw("Rock");\n  Lake(); return true; }')
        editor = self.start(self.write("Bay.ocs/Map.c", script)[:-6])
        editor.says("20×10, seed 1, OpenClonk")
        editor.hover((10, 8))
        editor.says("Rock-t1 from line 5")
        editor.drag((3, 3))
        editor.type('Draw("Gold", nil, [0, 0, 1, 1]); ')
        self.assertIn('{\n  Draw("Gold", nil, [0, 0, 1, 1]); Draw("Water"', self.text(editor))
        editor.hover((0, 0))
        editor.says("Gold-t1 from line 2")

        editor.type("Drow(); ")
        editor.says("Line 2: The function 'Drow'")
        editor.key(*["BackSpace"] * 8, "ctrl+s")
        self.choose(editor, "Rows", "Deep <sea>")
        editor.fill("Players", "2\n")
        editor.says("40×16, seed 1")
        self.assert_saves_the_commands_map(editor, ".json", "Bay.ocs", "--seed", 1, "--players", 2, "--set", "Rows=16")

    def test_a_packed_scenario_opens_and_stays_as_it_is(self):
        before = packed(group({"Scenario.txt": (SETTINGS % (20, 10)).encode(),
                               "Map.c": b"func InitializeMap() { return Resize(30, 12); }"}))
        editor = self.start(self.write("Bay.ocs", before))
        editor.says("30×12")
        editor.says("This scenario is packed")
        editor.type("// Mine\n")
        editor.key("ctrl+s")
        editor.choose_file("Map.c")
        editor.until((self.folder / "Map.c").exists, "the copy")
        self.assertEqual((self.read("Bay.ocs"), self.read("Map.c")[:12]), (before, b"// Mine\nfunc"))

    def test_a_landscape_offers_its_scenario(self):
        self.write("Bay.ocs/Scenario.txt", "[Landscape]\nMapWidth=90,0,64,200\nMapHeight=60,0,40,200\n")
        self.write("Bay.ocs/Material.ocg/TexMap.txt", "1=Clay-rough\n")
        self.write("Bay.ocs/Material.ocg/Clay.ocm", "[Material]\nName=Clay\nDensity=50\nTextureOverlay=rough\n")
        editor = self.start(self.write("Bay.ocs/Landscape.txt", "map M { overlay { y=50; mat=Earth; }; };"))
        editor.says("100×50")
        editor.click("Use the Scenario")
        editor.says("Unknown material 'Earth'")
        editor.key("End", *["Left"] * 8)
        editor.click("Insert Clay")
        editor.says("90×60")
        editor.key("ctrl+s")
        editor.find("Bay.ocs")

    def test_size_grid_and_engine(self):
        editor = self.start(self.write("hills.txt", Path(EXAMPLE).read_bytes()), "island")
        editor.fill("Size", "30x20")
        self.choose(editor, "Grid, *", "Wesnoth")
        editor.says("30×20, seed 1, fellmap")
        editor.find("Insert Gg*")
        self.assert_saves_the_commands_map(editor, ".map", "island", "--seed", 1, "--size", "30x20",
                                           "--game-data", "none")
        editor.click("hills.txt")
        editor.says("100×50, seed 1, OpenClonk")
        self.choose(editor, "Engine; *", "LegacyClonk")
        editor.says("100×50, seed 1, LegacyClonk")

    def test_slow_work_starts_rough_and_gives_way(self):
        editor = self.start("island")
        editor.fill("Size", "4000x4000")
        editor.says("A rough picture")
        editor.fill("Size", "200x200")
        editor.says("200×200")
        editor.fill("Size", "4000x4000")
        editor.says("A rough picture")
        editor.click("Edit as Map", settles=False)
        editor.find("Making the map")
        editor.quit()

    def test_a_file_keeps_its_format_and_is_watched(self):
        old = b"// H\xf6hle\r\nmap M {\r\n overlay { algo=script; mat=Earth; };\r\n};"
        marked = b"\xef\xbb\xbf// \xe2\x82\xac\nmap M { };\n"
        self.write("real.txt", old)
        (self.folder / "real.txt").chmod(0o640)
        os.symlink("real.txt", self.folder / "Landscape.txt")
        editor = self.start("Landscape.txt")
        editor.says("// Höhle\r\n")
        editor.says("Line 3: ")
        editor.key("Return")
        editor.find("• Landscape.txt")
        editor.key("ctrl+s")
        editor.gone("• Landscape.txt")
        self.assertEqual(self.read("real.txt"), b"\r\n" + old)
        self.assertEqual((self.folder / "real.txt").stat().st_mode & 0o777, 0o640)

        self.write("real.txt", marked)
        editor.says("The file has changed on disk.")
        editor.key("ctrl+s")
        editor.says("Replace the Changed File?")
        editor.click("Cancel")
        editor.click("Reload")
        editor.key("ctrl+End", "Return", "ctrl+w")
        editor.click("Save", type="GtkLabel")
        editor.gone("Edit as Map")
        self.assertEqual(self.read("real.txt"), marked + b"\n")

    def test_text_survives_a_crash(self):
        copies = self.folder / "home/.local/state/fellmap/recovery"
        editor = self.start(self.write("a.recipe", "map M { };"))
        editor.type("/*a*/")
        editor.key("ctrl+shift+n", "ctrl+a")
        editor.type("/*b*/")
        editor.until(lambda: len(list(copies.glob("*.ini"))) == 2
                     and sorted(c.read_text() for c in copies.glob("*.recipe")) == ["/*a*/map M { };", "/*b*/"])
        editor.kill()
        self.assertEqual(self.read("a.recipe"), b"map M { };")

        editor = self.start(self.write("a.recipe", "map Other { };"))
        editor.click("Recover")
        editor.key("alt+Home")
        editor.find("Never saved")
        self.assertEqual(len(editor.all("Recover", type="GtkLabel")), 1)
        editor.click("Recover")
        self.assertEqual(self.text(editor), "/*b*/")
        editor.key("ctrl+w")
        editor.click("Discard")
        editor.key("ctrl+s")
        editor.click("Replace")
        self.assertEqual(self.read("a.recipe"), b"/*a*/map M { };")
        self.assertEqual(list(copies.iterdir()), [])

    def test_what_cannot_be_opened_is_named(self):
        editor = self.start(self.write("wide.recipe", "map M { };".encode("utf-16")))
        editor.click("Open as Latin-1")
        editor.says("UTF-16")
        editor.click("Close", type="GtkLabel")
        editor.gone("Edit as Map")
        editor.quit()
