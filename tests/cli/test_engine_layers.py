"""The fellmap engine's language and shapes."""
import math

from heightmaps import steepest
from recipes import Made, RecipeTest, neighbors, pieces
from support import EXAMPLE, ROOT


def layers(text, size="200x100", head=""):
    return f"size={size}; {head} map M {{ {text} }};"


class Language(RecipeTest):
    def test_what_has_no_chance_in_it_is_drawn_as_the_game_draws_it(self):
        text = """overlay T { x=10px; y=20; wdt=30px; hgt=40; mat=Rock; overlay { algo=border; a=2; b=3; mat=Ore; }; };
                  map M { overlay { algo=checker; zoomX=50; y=50; mat=Earth; tex=rough; }; T; T { x=50; invert=1; };
                    overlay { x=60; } ^ overlay { hgt=30; } & overlay { wdt=90; mat=Sand; sub=0; };
                    overlay { grp=1; invert=1; overlay { wdt=5; }; } & overlay { y=80; }; };"""
        self.write("Landscape.txt", text)
        maps = [self.fellmap("generate", "Landscape.txt", "--size", "200x100", "--seed", 1, "-o", "-", "--engine",
                             engine).stdout for engine in ("openclonk", "fellmap")]
        self.assertEqual(*(Made(text).rows for text in maps))

    def test_every_landscape_is_a_recipe(self):
        for path in [EXAMPLE, *(ROOT / "tests/data").glob("**/Landscape.txt")]:
            self.fellmap("generate", path, "--engine", "fellmap", "--seed", 1, "--size", "60x40", "-o", "-")

    def test_the_games_reject_the_additions(self):
        for text in ("size=9x9; map M {};", "map M { overlay { algo=noise; }; };", "map M { height {}; };",
                     "map M { overlay { warp=3; }; };", 'map M { overlay { mat="A"; }; };', "map M { rivers; };",
                     "$a=1; map M {};", "map M { overlay { x=1.5; }; };"):
            for engine in ("openclonk", "legacyclonk"):
                self.fellmap("generate", self.write("a.txt", text), "--engine", engine, "-o", "-", code=1)
        self.assertEqual(len(self.make("overlay height { mat=A; }; map M { height; };").cells("A")), 5000)

    def test_parameters_and_includes(self):
        self.write("parts/a.recipe", 'size=9x9; $what=Oak; $wide=50; include "b.recipe";')
        self.write("parts/b.recipe", '\ufeffinclude "a.recipe";\r\noverlay Trees { wdt=$wide; mat=$what; };\r\n')
        text = '$wide=20; include "parts/a.recipe"; size=10x10; map M { Trees; };'
        self.assertEqual(len(self.make(text).cells("Oak")), 20)
        self.assertEqual(len(self.make(text, "--set", "what=Gg^Fp", "--set", "wide=70").cells("Gg^Fp")), 70)
        self.assertIn("did you mean 'wide'", self.refusal(text, "--set", "wid=3"))
        self.assertIn("expected a number", self.refusal(text, "--set", "wide=far"))
        self.write("parts/b.recipe", "\n\noverlay Trees { algo=nose; };")
        self.assertRegex(self.refusal(text), r"parts/b.recipe:3:22: error: unknown algorithm[^$]*'noise'")

    def test_the_outer_file_wins_from_below_its_include_too(self):
        self.write("b.recipe", "size=10x10; $wide=50; overlay Trees { wdt=$wide; mat=Oak; }; map Inner { mat=Elm; };")
        for text in ('include "b.recipe"; $wide=20; map M { Trees; };',
                     '$wide=20; map M { overlay { wdt=$wide; mat=Oak; }; }; include "b.recipe";'):
            self.assertEqual(len(self.make(text).cells("Oak")), 20)
            self.assertEqual(len(self.make(text, "--set", "wide=70").cells("Oak")), 70)

    def test_a_stray_file_does_not_change_a_built_in_recipe(self):
        self.write("lands", "not a recipe")
        self.fellmap("generate", "island", "--size", "9x9", "-o", "-")

    def test_what_does_nothing_gets_a_warning(self):
        for text, expected in (("overlay { algo=reach; mat=A; };", "there are no starts"),
                               ("starts { of=Forest; };", "no room for 2 of the 2 keeps"),
                               ("height { add=9; }; sea; sea { of=none; };", "has its water already"),
                               ("height { add=9; }; height { algo=water; add=9; };", "the sea comes only after")):
            self.make(layers(text))
            self.assertIn(expected, self.err)

    def test_extreme_numbers(self):
        for text in ("algo=border; mat=A;",
                     "overlay { algo=noise; wdt=-50; x=99999999999999999999; scale=0.01%; mat=A; };"):
            self.assertEqual(len(self.make(layers(text)).cells("Sky")), 20000)
        self.make(layers("overlay { algo=sin; turbulence=10; lambda=-2000000000; };"))

    def test_many_bases_under_many_overlays(self):
        text = "".join(f'overlay {{ x={i}px; mat="B{i}^*"; }}; overlay {{ x={i}px; mat="^O{i}"; }};'
                       for i in range(300))
        self.assertEqual(self.make(layers(text, "300x1")).rows, [[f"B{i}^O{i}" for i in range(300)]])

    def test_errors_name_the_place_and_a_way_out(self):
        for text, expected in (
                ("version=3; map M {};", "1:9: error: the recipe is for a newer fellmap"),
                ("terrain=default; map M { overlay { mat=Forrest; }; };", "did you mean 'Forest'"),
                ("map M { overlay { add=3; }; };", "height { add=50; }"),
                ("map M { overlay { rivers; }; };", "put it directly inside the map"),
                ("map M { height { add=9; }; erode { strenght=3; }; };", "did you mean 'strength'"),
                ("map M { rivers; };", "'rivers' needs a map with heights"),
                ("map M { overlay { algo=terrain; }; };", "needs a pattern"),
                ("map M { overlay { mat=Gg^Fp; }; };", "in quotes"),
                ('map M { overlay { mat="A; }; };', "1:23: error: this string does not end"),
                ("map M { overlay { x=$far; }; };", "has no default"),
                ('include "islnd"; map M {};', "did you mean the built-in recipe 'island'"),
                ("map M { overlay { algo=noise; octaves=99; }; };", "octaves is 1 to 16"),
                ("symmetry=turn3; map M {};", "1:1: error: a square map turns in 2 or 4 parts"),
                ("symmetry=mirror; map M { starts { count=3; }; };", "cannot hold 3 sides"),
                ("map M { size=9x9; };", "move it above the map"),
                ("map M { $a=1; };", "outside the map"),
                ("map M { height { set=50%; }; };", "set cannot be a percent"),
                ("map M { starts { b=99; }; };", "a castle has 0 to 60 cells"),
                ("map M { height { add=9; }; rivers; sea; };", "1:28: error: rivers need the sea"),
                ('terrain=default; map M { overlay { mat="Fo*"; }; };', "has no 'Fo*'"),
                ('terrain=default; map M { overlay { algo=terrain; of="!Water"; }; };', '"!, Water"'),
                ("overlay S { algo=scatter; }; map M { " + "S & " * 999 + "S; };", "steps for each cell"),
                ("map M { height { overlay { mat=A; }; }; };", "cannot paint inside a height layer")):
            self.assertIn(expected, self.refusal(text))
        self.write("a.recipe", "map M { overlay { algo=noise; count=3; }; };")
        self.assertIn("'count' means nothing to algo=noise", self.fellmap("check", ".").err)

    def test_one_layer_does_not_reshuffle_the_others(self):
        last = "overlay { algo=noise; a=20 - 40; mat=A; }; overlay { algo=scatter; count=9; a=2; mat=B; };"
        results = {frozenset(self.make(layers(first + last)).cells("A", "B")) for first in (
            "", "overlay { algo=noise; x=0 - 50; mat=C; };", "overlay { algo=bozo; mat=A; mask=1; };",
            "overlay { algo=noise; mat=D; }; overlay { algo=scatter; mat=C; };")}
        self.assertEqual(len(results), 1)
        self.assertNotIn(self.make(layers(last), seed=2).cells("A", "B"), results)


class Shapes(RecipeTest):
    def test_a_recipe_looks_the_same_at_any_size(self):
        text = layers("""overlay { algo=noise; warp=5; mat=A; overlay { algo=border; a=2; b=2; mat=B; }; };
                         overlay { algo=rndchecker; a=3; turbulence=10; mat=C; };
                         overlay { algo=ellipse; x=20px; wdt=40px; hgt=50; mat=D; };
                         overlay { algo=cells; a=20; mat=E; }; overlay { algo=scatter; count=5; a=6; mat=F; };
                         overlay { algo=terrain; of=F; within=4; } & overlay { y=50; mat=G; };""")
        small, large = self.make(text).rows, self.make(text, "--size", "1800x900").rows
        self.assertGreater(sum(small[y][x] == large[9 * y + 4][9 * x + 4]
                               for y in range(100) for x in range(200)), 19300)

    def test_coordinates_are_wide(self):
        made = self.make("map M { overlay { algo=checker; turbulence=10; rotate=90; mat=A; }; };", "--size", "65000x8")
        changes = [sum(a != b for a, b in zip(made.rows[4][start:start + 999], made.rows[4][start + 1:]))
                   for start in (0, 32500, 64000)]
        self.assertLess(max(changes), 1.3 * min(changes))

    def test_noise_covers_its_share(self):
        for algorithm in ("noise", "ridges", "cells"):
            for share in (10, 65):
                made = self.make(layers(f"overlay {{ algo={algorithm}; scale=5; a={share}; mat=A; }};"))
                self.assertAlmostEqual(len(made.cells("A")) / 200, share, delta=4)

    def test_circles_stay_round_on_hexes(self):
        made = self.make(layers("overlay { algo=ellipse; x=20; y=20; wdt=60; hgt=60; mat=A; };", "80x80"),
                         "--grid", "hex")
        xs, ys = zip(*((x * math.sqrt(0.75), y - x % 2 / 2) for x, y in made.cells("A")))
        self.assertAlmostEqual(max(xs) - min(xs), max(ys) - min(ys), delta=1.2)
        self.assertEqual((made.json["width"], made.json["border"]), (82, 1))

    def test_scatter_has_an_exact_count_and_spacing(self):
        for seed in range(8):
            made = self.make(layers("""overlay { algo=noise; a=30; mat=A;
                                         overlay { algo=scatter; count=12; spacing=15; mat=B; }; };
                                       overlay { algo=scatter; count=5; a=4; y=60; mat=Gold; };
                                       overlay { algo=scatter; count=7; } & overlay { wdt=9; mat=C; };"""), seed=seed)
            self.assertEqual((len(pieces(made.cells("Gold"))), len(made.cells("C"))), (5, 7))
            made = self.make(layers("overlay { algo=scatter; count=40; spacing=15; mat=B; };"), seed=seed)
            spots = sorted(made.cells("B"))
            self.assertEqual(len(spots), 40)
            self.assertGreaterEqual(min(math.dist(a, b) for i, a in enumerate(spots) for b in spots[:i]), 14.99)
        self.make(layers("overlay { algo=scatter; count=9; spacing=999; mat=B; };"))
        self.assertIn("room for only 1 of these 9", self.err)

    def test_discs_equal_brute_force(self):
        text = "overlay Spots { algo=scatter; count=60; spacing=2; a=%s; mat=A; };"
        centers = self.make(layers(text % 0)).cells("A")
        self.assertEqual(self.make(layers(text % 9)).cells("A"), {
            (x, y) for x in range(200) for y in range(100) if any(math.dist((x, y), at) <= 9 for at in centers)})

    def test_distances_to_terrain_equal_brute_force(self):
        text = layers("""overlay { algo=scatter; count=9; mat=A; };
                         overlay { algo=terrain; of=A; within=4; }
                           & overlay { algo=terrain; of="!, A"; mat=B; };""", "90x70")
        made = self.make(text)
        self.assertEqual(made.cells("A", "B"), {(x, y) for x in range(90) for y in range(70)
                                                if any(math.dist((x, y), a) <= 4 for a in made.cells("A"))})
        made = self.make(text, "--grid", "hex")
        near = made.cells("A")
        for _ in range(4):
            near |= {other for cell in near for other in neighbors(*cell, True)}
        self.assertEqual(made.cells("A", "B"), near & made.cells("A", "B", "Sky"))

    def test_bases_and_overlays_are_painted_apart(self):
        text = layers("""mat=Grass; overlay { x=50; mat=Hills; }; overlay { y=50; mat="^Village"; };
                         overlay { wdt=25; mat="Snow^*"; }; overlay { x=75; mat="^"; };""", "4x2", "terrain=default;")
        self.assertEqual(self.make(text).rows, [["Snow", "Grass", "Hills", "Hills"],
                                                ["Snow^Village", "Grass^Village", "Hills^Village", "Hills"]])
        self.assertEqual(self.make(text, "--terrain", "wesnoth", "--game-data", "none").rows[1],
                         ["Aa^Vh", "Gg^Vh", "Hh^Vh", "Hh"])


class Heights(RecipeTest):
    def test_set_add_and_cap(self):
        rows = self.land(layers("""height { set=50; }; height { x=50; add=2.5; }; height { y=50; set=58; };
                                   height { x=75; cap=51; };""", "201x129"))
        self.assertEqual([rows[y][x] for y in (9, 99) for x in (0, 120, 200)], [500, 525, 510, 580, 580, 510])

    def test_heights_stay_in_range_between_layers(self):
        self.assertEqual(self.land(layers("height { add=-50; }; height { add=40; };", "128x128"))[9][9], 400)

    def test_noise_that_covers_nothing_raises_nothing(self):
        rows = self.land(layers("height { algo=noise; scale=3; a=0; add=9; };", "300x300"))
        self.assertEqual(max(map(max, rows)), 0)

    def test_a_falloff_is_soft_and_a_cliff_obeys_the_slope_rule(self):
        rows = self.land(layers("height { set=40; }; height { algo=ellipse; falloff=100%; add=100; };", "201x201"))
        self.assertEqual([rows[100][x] for x in (0, 50, 100, 200)], [400, 900, 1400, 400])
        self.assertEqual(steepest(self.land(layers("height { algo=cells; set=3000; };", "200x200"))), 100)

    def test_layers_select_by_height_slope_and_water(self):
        text = layers("""height { x=-100; y=-500; wdt=400; hgt=1100; falloff=100%; add=40; }; height { x=80; add=9; };
                         overlay { algo=height; a=25; b=35; mat=Beach; }; overlay { algo=water; a=9; mat=Water; };
                         overlay { algo=slope; a=30; mat=Hills; };""", "201x129", "terrain=default;")
        heights, made = self.land(text), self.make(text)
        for x, name in enumerate(made.rows[64]):
            west, east = heights[64][x:x + 2]
            self.assertEqual(name, "Hills" if east - west >= 48 else "Water" if west <= 230 else
                             "Beach" if 500 <= west + east <= 700 else "Grass")
        self.assertEqual(len(set(made.rows[64])), 4)

    def test_percents_rank_the_dry_land(self):
        made = self.make(layers("height { algo=noise; add=90; }; overlay { algo=water; mat=W; }; "
                                "overlay { algo=height; a=80%; mat=A; };", "200x200"))
        self.assertAlmostEqual(len(made.cells("A")) / len(made.cells("A", "Grass")), 0.2, delta=0.01)
