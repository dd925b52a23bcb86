"""The commands' options, outputs and reports."""
import json
import re

from support import EXAMPLE, CommandTest, read_png

SMALL = {"format": "fellmap", "version": 1, "grid": "square", "width": 3, "height": 2, "border": 0,
         "palette": [{"terrain": "Sky"}, {"terrain": "Earth", "texture": "earth", "underground": True},
                     {"terrain": "Gg", "overlay": "Fp"}],
         "cells": [[0, 0, 0], [1, 1, 2]], "locations": {"1": [2, 1]}}


class Usage(CommandTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+)  ", self.fellmap("--help").out, re.M)
        self.assertIn("generate", commands)
        for command in commands:
            self.assertRegex(self.fellmap(command, "--help").out, rf"Examples?:\n  fellmap {command} ")

    def test_wrong_usage_exits_with_2(self):
        generate = ["generate", EXAMPLE, "-o", "a.png"]
        for arguments, cause in [([], "Usage"), (["genrate"], "did you mean 'generate'"),
                                 (["terrain", "lst"], "did you mean 'list'"), (["info", "--bogus"], "error: unknown"),
                                 (["generate"], "too few"), (["generate", EXAMPLE], "-o"),
                                 ([*generate, "--sise", "3x3"], "did you mean --size"),
                                 ([*generate, "--size", "3"], "WxH"), ([*generate, "--seed", "x"], "--seed"),
                                 ([*generate, "--seed", "4294967296"], "range"),
                                 ([*generate, "--seeds", "9-1"], "--seeds"),
                                 ([*generate, "--seeds", "1-5000"], "1024"),
                                 ([*generate, "--seeds", "1-4", "-o", "a.json"], "picture"),
                                 ([*generate, "--threads", "0"], "at least 1"),
                                 ([*generate, "--engine", "doom"], "openclonk"),
                                 ([*generate, "-o", "a.gif"], ".png"),
                                 ([*generate, "-o", "-", "--json"], "standard output"),
                                 (["render", "a.json", "-o", "b.json"], ".png")]:
            with self.subTest(arguments=arguments):
                self.assertIn(cause, self.fellmap(*arguments, code=2).err)
                self.assertEqual(self.files(), [])

    def test_a_recipe_in_place_of_a_map_points_to_generate(self):
        for recipe in (EXAMPLE, self.write("a.recipe", "map A { mat=Grass; };\n")):
            self.assertIn("hint: 'fellmap generate'", self.fellmap("render", recipe, "-o", "a.png", code=1).err)


class Generate(CommandTest):
    def test_a_drawn_seed_is_printed_and_repeats_the_map(self):
        first = self.fellmap("generate", EXAMPLE, "-o", "-")
        seed = re.fullmatch(r"seed: (\d+)\n", first.err)[1]
        self.assertEqual(self.fellmap("generate", EXAMPLE, "-o", "-", "--seed", seed).out, first.out)

    def test_the_picture_shows_the_cells(self):
        self.fellmap("generate", EXAMPLE, "--size", "300x90", "--seed", "2", "-o", "a.PNG", "-o", "ä.json")
        colors = [bytes.fromhex(entry["color"][1:]) for entry in self.report("info", "ä.json")["palette"]]
        cells = json.loads(self.read("ä.json"))["cells"]
        self.assertEqual(read_png(self.read("a.PNG")), [[colors[cell] for cell in row] for row in cells])

    def test_files_do_not_depend_on_threads(self):
        arguments = ["generate", EXAMPLE, "--size", "1200x600", "--seed", "2", "--to", "png", "-o", "-"]
        self.assertEqual(len({self.fellmap(*arguments, "--threads", n).stdout for n in (1, 2, 5)}), 1)

    def test_an_oversized_picture_is_refused_before_anything_is_written(self):
        self.fellmap("generate", EXAMPLE, "--cell", "20000", "-o", "a.json", "-o", "a.png", code=1)
        self.assertEqual(self.files(), [])

    def test_the_scenario_folder_picks_the_engine(self):
        for path, engine in [("A.c4s/Landscape.txt", "legacyclonk"), ("A.C4S/Sect.c4g/Landscape.txt", "legacyclonk"),
                             ("A.ocs/Landscape.txt", "openclonk"), ("Landscape.txt", "openclonk")]:
            self.write(path, "map M { };")
            self.assertEqual(self.report("generate", path, "-o", "a.png")["engine"], engine)

    def test_a_contact_sheet_holds_each_map_and_label(self):
        self.fellmap("generate", EXAMPLE, "--size", "160x60", "--seeds", "1-3,-7", "--cell", "1", "-o", "sheet.png")
        sheet = read_png(self.read("sheet.png"))
        labels = set()
        for place, seed in enumerate([1, 2, 3, -7]):
            self.fellmap("generate", EXAMPLE, "--size", "160x60", "--seed", seed, "-o", "one.png")
            x, y = 8 + place % 2 * 168, 8 + place // 2 * 90
            self.assertTrue([row[x:x + 160] for row in sheet[y:y + 60]] == read_png(self.read("one.png")))
            labels.add(b"".join(b"".join(row[x:x + 160]) for row in sheet[y + 60:y + 82]))
        self.assertEqual(len(labels), 4)

    def test_large_maps_shrink_on_a_sheet(self):
        self.write("L.txt", "map M { overlay { y=50; mat=Rock; }; };")
        self.fellmap("generate", "L.txt", "--size", "2000x400", "--seeds", "1", "-o", "sheet.png")
        self.fellmap("generate", "L.txt", "--size", "500x100", "-o", "one.png")
        self.assertTrue([row[8:508] for row in read_png(self.read("sheet.png"))[8:108]] ==
                        read_png(self.read("one.png")))


class JsonMaps(CommandTest):
    def test_any_layout_converts_to_the_same_map(self):
        backward = dict(reversed(SMALL.items()))
        for text in [json.dumps(SMALL), json.dumps(backward, separators=(",", ":")),
                     "\ufeff" + json.dumps(SMALL, indent="\t").replace("\n", "\r\n") + "\r\n\r\n"]:
            self.assertEqual(json.loads(self.fellmap("convert", "-", "-", input=text.encode()).out), SMALL)

    def test_info_counts_cells(self):
        report = self.report("info", self.write("a.json", json.dumps(SMALL)))
        self.assertEqual([entry["cells"] for entry in report["palette"]], [3, 2, 1])
        self.assertEqual((report["width"], report["height"], report["locations"]), (3, 2, {"1": [2, 1]}))
        self.assertRegex(self.fellmap("info", "a.json").out, r"2 +33\.3% +Earth-earth \(underground\)")

    def test_a_map_that_is_not_for_a_war_game_needs_no_start(self):
        for locations, is_for_play in ({"inn": [2, 1]}, False), ({"2": [2, 1]}, True):
            self.write("a.json", json.dumps({**SMALL, "palette": [{"terrain": "Gg"}] * 3, "locations": locations}))
            self.assertEqual("no start" in self.fellmap("check", "a.json", "--terrain", "wesnoth").err, is_for_play)
        self.write("Tiles/TerrDB.ini", "[Database]\nversion=2\n[Lawn]\ncolor=#208040\n")
        self.write("a.map", "Lawn, Lawn, Lawn\n" * 3)
        self.assertNotIn("start", self.fellmap("check", "a.map", "--terrain", "Tiles").err)

    def test_render_draws_a_region(self):
        self.write("a.json", json.dumps(SMALL))
        self.fellmap("render", "a.json", "-o", "all.png")
        self.fellmap("render", "a.json", "-o", "part.png", "--style", "color", "--cell", "2", "--region", "1,1,2x1")
        _, left, right = read_png(self.read("all.png"))[1]
        self.assertEqual(read_png(self.read("part.png")), [[left, left, right, right]] * 2)
        self.assertIn("not inside", self.fellmap("render", "a.json", "-o", "b.png", "--region", "1,1,3x1", code=1).err)
        self.assertIn("1048576", self.fellmap("render", "a.json", "-o", "b.png", "--cell", "400000", code=1).err)

    def test_faults_are_named(self):
        for change, cause in [({"version": 2, "cells": {"new": 1}}, "version 2"), ({"format": "x"}, "no map"),
                              ({"width": 4}, "row 0 has 3 cells"), ({"height": 3}, "2 rows"),
                              ({"height": 1}, "after the last row"), ({"width": 70000}, "65536"),
                              ({"width": 65536, "height": 65536}, "row 0"), ({"width": "3"}, "whole number"),
                              ({"cells": [[0, 0, 0], [1, 1, 3]]}, "past the palette"),
                              ({"cells": [[0, 0, 0], [1, 1, -1]]}, "palette index"),
                              ({"cells": [0, 0, 0, 1, 1, 2]}, "a row"), ({"cells": None}, "rows"),
                              ({"palette": []}, "palette"), ({"palette": [{"texture": "a"}]}, "terrain"),
                              ({"grid": "round"}, "grid"), ({"border": 2}, "border"),
                              ({"locations": {"1": [3, 0]}}, "outside"), ({"locations": {"1": 5}}, "column, row")]:
            with self.subTest(change=change):
                self.write("a.json", json.dumps({**SMALL, **change}, indent=1))
                self.assertRegex(self.fellmap("info", "a.json", code=1).err, rf"^a.json:\d+:\d+: error: .*{cause}")

    def test_a_file_cut_anywhere_is_refused(self):
        text = json.dumps(SMALL).encode()
        for length in range(0, len(text), 5):
            self.assertIn("error", self.fellmap("info", "-", input=text[:length], code=1).err)

    def test_unknown_fields_are_reported(self):
        self.write("a.json", json.dumps({"author": {"cells": 1}, **SMALL}))
        self.assertIn("drops the fields", self.fellmap("convert", "a.json", "b.csv").err)
        self.write("a.json", json.dumps({**SMALL, "palette": [{"terrain": name, "color": 1} for name in "abc"]}))
        self.assertIn("drops the fields", self.fellmap("convert", "a.json", "c.csv").err)

    def test_check_walks_folders(self):
        self.write("pack/A.ocs/LANDSCAPE.TXT", "map M { };")
        self.write("pack/B.ocs/Landscape.txt", "map M {")
        self.write("pack/B.ocs/Title.txt", "not a recipe")
        self.write("pack/map.json", " " * 9000 + json.dumps(SMALL))
        self.write("pack/package.json", "{}")
        (self.folder / "pack/loop").symlink_to(".")
        report = self.report("check", "pack", code=1)
        self.assertEqual((report["files"], report["errors"]), (3, 1))
        (self.folder / "empty").mkdir()
        self.assertIn("holds no", self.fellmap("check", "empty", code=1).err)
