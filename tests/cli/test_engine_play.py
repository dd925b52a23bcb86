"""Symmetry, starts, roads, sampled land and the built-in recipes."""
from recipes import Made, RecipeTest, neighbors, pieces

WITHOUT_GAME = ("--game-data", "none")


class Play(RecipeTest):
    def assert_even(self, path, sides):
        report = self.report("balance", path, *WITHOUT_GAME)
        self.assertEqual(len(report["sides"]), sides)
        for movement in report["movetypes"]:
            figures = {str((side["villages_first"], side["territory"],
                            sorted(trip["turns"] or 0 for trip in side["villages"]),
                            sorted(trip["turns"] or 0 for trip in side["enemies"]))) for side in movement["sides"]}
            self.assertEqual(len(figures), 1)

    def test_every_symmetry_gives_all_sides_the_same(self):
        for symmetry, sides in (("mirror", 2), ("turn2", 2), ("turn3", 3), ("mirror4", 4), ("turn6", 6)):
            for size in ("44x40", "45x41"):
                with self.subTest(symmetry=symmetry, size=size):
                    self.fellmap("generate", "skirmish", "--seed", 1, "--size", size, "-o", "a.map", *WITHOUT_GAME,
                                 *(f"--set={value}" for value in (f"symmetry={symmetry}", f"sides={sides}",
                                                                  f"near={2 * sides}", f"villages={2 * sides}")))
                    self.assert_even("a.map", sides)

    def test_symmetric_land(self):
        rows = self.land("size=161x161; symmetry=turn4; map M { height { algo=noise; add=200; }; erode; };")
        self.assertEqual(rows, [list(row) for row in zip(*rows[::-1])])

    def test_two_to_twelve_sides_pass_the_check(self):
        for sides in range(2, 13):
            self.fellmap("generate", "skirmish", "--seed", sides, "--set", f"sides={sides}", "-o", "a.map",
                         *WITHOUT_GAME)
            self.assertEqual(self.report("check", "a.map", *WITHOUT_GAME)["problems"], [])
            self.assertEqual([side["castle"] for side in self.report("balance", "a.map", *WITHOUT_GAME)["sides"]],
                             [6] * sides)

    def test_roads_join_the_starts_and_bridges_point_along_them(self):
        text = """size=40x30; grid=hex; terrain=wesnoth;
                  map M { overlay { algo=lines; a=2; b=9; rotate=0 - 180; mat=Ww; };
                  starts { count=5; }; roads; };"""
        axes, seen = {"Ww^Bw|": 0, "Ww^Bw/": 1, "Ww^Bw\\": 2}, set()
        for seed in range(6):
            made = self.make(text, *WITHOUT_GAME, seed=seed)
            network = made.cells("Re", "Ch", "Kh", *axes)
            self.assertEqual(len(pieces(network, True)), 1)
            for name, axis in axes.items():
                for cell in made.cells(name):
                    self.assertLessEqual(set(neighbors(*cell, True)[axis::3]), made.cells("Re", "Ch", "Kh", name))
                    seen.add(name)
        self.assertEqual(seen, set(axes))

    def test_a_road_takes_the_cheapest_way(self):
        made = self.make("""size=41x21; terrain=default; map M { overlay { x=30; wdt=40; hgt=70; mat=Mountains; };
                            overlay { x=1px; y=3px; wdt=1px; hgt=1px; mat=Village; };
                            overlay { x=39px; y=3px; wdt=1px; hgt=1px; mat=Village; }; roads { of=Village; }; };""")
        self.assertEqual((len(made.cells("Mountains")), len(pieces(made.cells("Road", "Village")))), (17 * 15, 1))

    def test_a_scatter_in_the_west_gets_its_images(self):
        spots = self.make("size=40x40; symmetry=mirror; map M { overlay { algo=scatter; wdt=40; count=6; mat=A; }; };")
        self.assertEqual(len(spots.cells("A")), 6)
        self.assertEqual(spots.cells("A"), {(39 - x, y) for x, y in spots.cells("A")})

    def test_starts_and_roads_keep_out_of_a_sea_that_is_not_painted(self):
        text = """size=161x161; terrain=default;
                  map M { height { x=35; y=35; wdt=30; hgt=30; set=40; }; starts { count=3; }; roads; };"""
        heights, made = self.land(text), self.make(text)
        self.assertEqual(len(made.cells("Keep")), 3)
        self.assertGreater(min(heights[y][x] for x, y in made.cells("Keep", "Road")), 320)

    def test_without_a_set_the_usual_names_count(self):
        made = self.make("size=60x21; map M { overlay { x=45; wdt=10; mat=River; }; starts { a=90; }; roads; };")
        self.assertEqual((len(made.cells("Castle")), len(made.cells("Bridge"))), (16, 6))

    def test_best_of_picks_the_fairest_seed(self):
        def spread(seed):
            self.fellmap("generate", "skirmish", "--seed", seed, "-o", f"{seed}.map", *WITHOUT_GAME)
            sides = self.report("balance", f"{seed}.map", "--movetype", "smallfoot:5",
                                *WITHOUT_GAME)["movetypes"][0]["sides"]
            return max(side["villages_first"] for side in sides) - min(side["villages_first"] for side in sides)
        spreads = {seed: spread(seed) for seed in range(10, 18)}
        best = self.report("generate", "skirmish", "--seed", 10, "--best-of", 8, "-o", "a.map", *WITHOUT_GAME)["seed"]
        self.assertEqual((spreads[best], self.read("a.map")), (min(spreads.values()), self.read(f"{best}.map")))
        self.assertGreater(max(spreads.values()), spreads[best])
        self.assertIn("no two starts", self.fellmap("generate", "cave", "--best-of", 2, "-o", "-", code=1).err)


class Sampling(RecipeTest):
    def test_rivers_stay_connected(self):
        for seed in range(3):
            self.fellmap("generate", "island", "--seed", seed, "--size", "300x300", "-o", "a.fell")
            for options in (["--resample", "37x41"], ["--resample", "50x44", "--grid", "hex"],
                            ["--resample", "150x150"]):
                made = Made(self.fellmap("convert", "a.fell", "-", *options).stdout)
                self.assertGreater(len(made.cells("River")), 20)
                for piece in pieces(made.cells("River", "Lake", "Water"), made.is_hex):
                    self.assertTrue(piece & made.cells("Water"))

    def test_a_base_is_dressed_and_keeps_the_rest(self):
        self.fellmap("generate", "duel", "--seed", 1, "-o", "a.map", *WITHOUT_GAME)
        before = Made(self.fellmap("convert", "a.map", "-").stdout)
        after = self.make('map M { overlay { algo=terrain; of="G*"; mat=Aa; }; };', "--base", "a.map", *WITHOUT_GAME)
        self.assertEqual(after.rows, [["Aa" if name[0] == "G" and "^" not in name else name for name in row]
                                      for row in before.rows])
        self.assertEqual(after.json["locations"], before.json["locations"])

    def test_a_base_of_tiles_gets_wesnoths_terrain(self):
        self.fellmap("generate", "island", "--seed", 1, "--size", "20x20", "-o", "a.tmx")
        self.fellmap("generate", self.write("a.recipe", "map M {};"), "--base", "a.tmx", "-o", "a.map", *WITHOUT_GAME)
        self.assertIn(b"Wo, Wo", self.read("a.map"))

    def test_heights_on_a_base_let_its_water_answer(self):
        self.fellmap("new", "b.fell", "--size", "128x128", "--height", "30")
        self.land("map M { height { x=50; add=5; }; };", "--base", "b.fell")
        self.assertEqual(self.report("info", "a.fell")["heights"]["wet"], 64 * 128)


class BuiltIn(RecipeTest):
    def test_each_is_clean_and_the_same_on_any_threads(self):
        names = {recipe["name"] for recipe in self.report("recipes")["recipes"]} - {"lands", "biomes", "dress"}
        self.assertLessEqual({"island", "continent", "archipelago", "duel", "four", "cave"}, names)
        for name in names:
            with self.subTest(recipe=name):
                self.write("copy.recipe", self.fellmap("recipes", name).stdout)
                self.assertEqual(self.report("check", "copy.recipe", *WITHOUT_GAME)["problems"], [])
                small = ["--size", "400x300"] if name == "continent" else []
                self.assertEqual(self.report("generate", name, "--seed", 5, "-o", "a.png", "--threads", 1, *small,
                                             *WITHOUT_GAME)["problems"], [])
                self.fellmap("generate", "copy.recipe", "--seed", 5, "-o", "b.png", "--threads", 3, "--evaluator",
                             "portable", *small, *WITHOUT_GAME)
                self.assertEqual(self.read("a.png"), self.read("b.png"))

    def test_one_run_serves_every_game(self):
        self.fellmap("generate", "island", "--seed", 1, "-o", "a.fell", "-o", "a.map", "-o", "a.r16", *WITHOUT_GAME)
        self.assertEqual(self.report("check", "a.map", "a.fell", *WITHOUT_GAME)["errors"], 0)
        self.assertEqual(len(self.read("a.r16")), 2 * 512 * 512)
