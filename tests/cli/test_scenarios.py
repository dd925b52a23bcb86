"""Clonk scenario folders."""
import gzip
import json
import shutil
import unittest

from heightmaps import png
from support import ROOT, CommandTest, read_png, to_lmap

DATA = ROOT / "tests/data/scenarios"
SEED = ("--seed", 1234567890)


class Scenarios(CommandTest):
    def world(self, folder, *more):
        return json.loads(self.fellmap("generate", folder, *SEED, "-o", "-", *more).out)

    def copy(self, name):
        return shutil.copytree(DATA / name, self.folder / "a.ocs")

    def test_the_results_of_the_game(self):
        paths = sorted(DATA.glob("*/*.lmap.gz"))
        self.assertEqual(len(paths), 5)
        for path in paths:
            with self.subTest(scenario=path.parent.name):
                world = self.world(path.parent, *["--zoom"] * path.name.startswith("landscape"))
                self.assertTrue(to_lmap(world) == gzip.decompress(path.read_bytes()))

    def test_textures_repeat_across_the_landscape_and_show_what_is_behind_them(self):
        tile = [[(200, 10, 0, 255), (200, 20, 0, 255), (0, 0, 0, 0)],
                [(100, 10, 0, 255), (100, 20, 0, 255), (100, 30, 0, 255)]]
        for path in self.copy("zoom4").glob("Material.ocg/*.png"):
            path.write_bytes(png(tile, color=6))
        settings = self.read("a.ocs/Scenario.txt").replace(b"[Landscape]", b"[Landscape]\nMaterialZoom=1")
        self.write("a.ocs/Scenario.txt", settings)
        self.fellmap("generate", "a.ocs", *SEED, "--style", "game", "-o", "a.png")
        picture, world = read_png(self.read("a.png")), self.world("a.ocs", "--zoom")
        self.assertEqual(world["palette"][world["cells"][0][0]], {"terrain": "Sky"})
        expected = [[picture[0][0] if world["palette"][cell]["terrain"] == "Sky" or not tile[y % 2][x % 3][3] else
                     bytes(tile[y % 2][x % 3][:3]) for x, cell in enumerate(row)]
                    for y, row in enumerate(world["cells"])]
        self.assertTrue(picture == expected)

    def test_names_in_any_case_and_windows_line_ends(self):
        for path in sorted(self.copy("zoom4").rglob("*"), reverse=True):
            if path.suffix in (".txt", ".ocm"):
                path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
            path.rename(path.with_name(path.name.upper()))
        self.assertTrue(to_lmap(self.world("a.ocs", "--zoom")) ==
                        gzip.decompress((DATA / "zoom4/landscape-1234567890.lmap.gz").read_bytes()))

    def test_a_frozen_seed_is_the_same_map(self):
        def names(world):
            return [[(world["palette"][i]["terrain"], world["palette"][i].get("underground")) for i in row]
                    for row in world["cells"]]

        expected = names(self.world(self.copy("zoom4")))
        self.fellmap("generate", "a.ocs", *SEED, "-o", "a.ocs/Map.bmp")
        self.assertEqual(self.report("generate", "a.ocs", "-o", "a.json")["source"], "static")
        self.assertTrue(names(json.loads(self.read("a.json"))) == expected)

    def test_an_unknown_material_gets_a_suggestion(self):
        self.copy("zoom4")
        self.write("a.ocs/Landscape.txt", "map M { overlay { mat=Eartj; }; };")
        self.assertIn("did you mean 'Earth'", self.fellmap("check", "a.ocs", code=1).err)

    def test_textures_are_checked_as_written(self):
        self.copy("zoom4")
        self.write("a.ocs/Landscape.txt", "map M { overlay { tex=averyveryverylongtexture; }; };")
        self.assertIn("unknown texture 'averyveryverylongtexture'", self.fellmap("check", "a.ocs", code=1).err)

    def test_a_picture_does_not_zoom_the_frozen_map(self):
        self.copy("zoom4")
        done = self.fellmap("generate", "a.ocs", "--style", "game", "-o", "a.png", "-o", "a.ocs/Map.bmp", code=2)
        self.assertIn("--zoom", done.err)
        self.assertFalse((self.folder / "a.ocs/Map.bmp").exists())

    def test_only_the_games_names_make_a_pair(self):
        self.copy("zoom4")
        self.fellmap("generate", "a.ocs", "-o", "my_cfg.bmp", "-o", "a.ocs/Map.bmp")
        self.assertEqual(self.files(), ["a.ocs", "my_cfg.bmp"])
        self.assertIn("has a Map.bmp", self.fellmap("generate", "a.ocs", "-o", "a.ocs/MapFg.bmp").err)

    def test_one_bitmap_refuses_a_background_that_it_cannot_hold(self):
        self.copy("zoom4")
        earth = {"terrain": "Earth", "texture": "dflt", "underground": True, "background": "Earth-dflt"}
        self.write("a.json", json.dumps({"format": "fellmap", "version": 1, "grid": "square", "width": 1, "height": 1,
                                         "palette": [earth], "cells": [[0]]}))
        self.assertIn("MapFg.bmp", self.fellmap("convert", "a.json", "a.ocs/Map.bmp", code=1).err)

    def test_check_refuses_only_what_cannot_be_played(self):
        self.write("a/Scenario.txt", "[Landscape]\nExactLandscape=1\n")
        self.assertIn("no map to check", self.fellmap("check", "a").err)
        self.write("a/Scenario.txt", "[Landscape]\nMapWidth=0,0,0\n")
        self.assertIn("MapWidth", self.fellmap("check", "a", code=1).err)

    def test_check_knows_the_range_of_the_zoom(self):
        for zoom, code, message in [("0", 0, "Scenario.txt:2:9: warning: the game keeps MapZoom within 1 to 15"),
                                    ("2,2,0,9", 1, "below 1")]:
            self.write("a/Scenario.txt", f"[Landscape]\nMapZoom={zoom}\n")
            self.assertIn(message, self.fellmap("check", "a", code=code).err)

    def test_a_landscape_is_no_static_map(self):
        self.assertIn("zooms a Map.bmp again", self.fellmap("generate", DATA / "zoom4", "--zoom", "-o", "Map.bmp").err)

    def test_players_widen_the_map(self):
        self.write("a/Scenario.txt", "[Landscape]\nMapWidth=70\nMapPlayerExtend=1\n")
        self.assertEqual([self.world("a", "--players", n)["width"] for n in (1, 3)], [70, 210])

    def test_the_scenarios_own_script_runs(self):
        self.write("a/Scenario.txt", "[Landscape]\nMapWidth=3,0,1,9\nMapHeight=1,0,1,9\n")
        self.write("a/Landscape.txt", "map M { overlay T { algo=script; mat=Rock; }; };")
        self.write("a/script.c", "func ScriptAlgoT(u) { return u == 100; }")
        world = self.world("a")
        self.assertEqual([world["palette"][i]["terrain"] for i in world["cells"][0]], ["Sky", "Rock", "Sky"])
        self.assertNotIn("ScriptAlgoT", self.fellmap("check", "a").err)
        self.write("other.c", "func ScriptAlgoT(u) { return u == 200; }")
        [row] = read_png(self.fellmap("render", "a", "--script", "other.c", "-o", "-").stdout)
        self.assertEqual([pixel == row[0] for pixel in row], [True, True, False])

    def test_check_knows_the_defect_of_the_simple_map(self):
        self.assertIn("defect with Random", self.fellmap("check", self.copy("simple_random")).err)


if __name__ == "__main__":
    unittest.main()
