"""Climate, flood plains, and land that keeps the slope rule by itself."""
import itertools
import statistics

from heightmaps import SEA, unpack
from recipes import Made, RecipeTest

# A ridge from north to south, on land that falls to a sea on each side.
RIDGE = """size=256x256; terrain=default; map M { height { set=20; };
  height { x=8; wdt=84; y=-900; hgt=1900; falloff=100%; add=40; };
  height { algo=noise; scale=20; add=6; }; height { x=38; wdt=24; y=-900; hgt=1900; falloff=100%; add=120; }; sea;"""


def tiles_of(heights):
    return [tile for upper, lower in zip(heights, heights[1:]) for tile in zip(upper, upper[1:], lower, lower[1:])]


def east_share(cells):
    return sum(x >= 128 for x, _ in cells) / len(cells)


class LandTest(RecipeTest):
    def water(self):
        self.fellmap("convert", "a.fell", "water.r16", "--plane", "water")
        return unpack(self.read("water.r16"), self.sidecar("water.r16")["width"])

    def terrain(self):
        return Made(self.fellmap("convert", "a.fell", "-").stdout)


class Climate(LandTest):
    def test_it_freezes_toward_the_pole(self):
        """The manual's formula gives 0 degrees at a latitude of 61.1."""
        for north, south in (80, 40), (-40, -80):
            made = self.make(f"size=256x256; map M {{ height {{ set=33; }}; climate {{ north={north}; south={south};"
                             "lapse=0; }; overlay { algo=temperature; b=0; mat=Snow; }; };")
            cold = made.cells("Snow")
            self.assertAlmostEqual(len(cold) / 255 ** 2, (80 - 61.1) / 40, delta=0.03)
            self.assertEqual(statistics.mean(y for _, y in cold) < 128, north > 0)

    def test_the_highest_land_is_colder_by_the_lapse(self):
        heights = self.land(RIDGE + "climate { north=0; south=0; lapse=40; };"
                            "overlay { algo=temperature; b=8; mat=Snow; }; };")
        halfway = (max(map(max, heights)) + SEA) / 2
        self.assertAlmostEqual(min(heights[y][x] for x, y in self.terrain().cells("Snow")), halfway, delta=60)

    def test_the_lee_is_dry_and_the_mean_is_as_stated(self):
        for wind, is_east_dry in (270, True), (90, False), (300, True):
            made = self.make(RIDGE + f"climate {{ wind={wind}; rain=500; }}; overlay {{ algo=water; mat=Water; }};"
                             "overlay { algo=water; invert=1; mask=1; overlay { algo=rain; a=500; mat=Forest; };"
                             "overlay { algo=rain; b=30%; mat=Desert; }; }; };")
            land = len(made.cells("Grass", "Forest", "Desert"))
            self.assertAlmostEqual(east_share(made.cells("Desert")), is_east_dry, delta=0.05)
            self.assertAlmostEqual(len(made.cells("Desert")) / land, 0.3, delta=0.02)
            self.assertAlmostEqual(len(made.cells("Forest")) / land, 0.5, delta=0.15)

    def test_rain_feeds_the_rivers(self):
        shares = [east_share(self.make(RIDGE + climate + "erode; rivers { catchment=0.4%; }; };").cells("River"))
                  for climate in ("climate { wind=270; };", "", "climate { wind=90; };")]
        self.assertLess(shares[0] + 0.15, shares[1])
        self.assertLess(shares[1] + 0.15, shares[2])

    def test_it_must_come_before_what_selects_by_it(self):
        self.assertIn("'climate' step", self.refusal(RIDGE + "overlay { algo=rain; a=5; mat=Forest; }; };"))


class Relief(LandTest):
    def test_a_share_of_land(self):
        for share in 15, 50, 85:
            heights = self.land("size=256x256; map M { height { algo=noise; add=60; };"
                                f"height {{ land={share}; }}; }};", "--force")
            self.assertAlmostEqual(sum(h >= SEA for row in heights for h in row) / 256 ** 2 * 100, share, delta=0.5)

    def test_a_grade_limits_what_a_layer_adds(self):
        """10% is 1.6 m from vertex to vertex."""
        hill = "size=201x201; map M { height { algo=ellipse; falloff=100%; add=200; grade=10; }; };"
        for side in 201, 301:
            row = self.land(hill, "--size", f"{side}x{side}", "--force")[side // 2]
            self.assertAlmostEqual(max(b - a for a, b in zip(row, row[1:])), 16, delta=1)
        self.assertEqual(max(map(max, self.land(hill, "--size", "601x601", "--force"))), 2000)

    def test_rivers_wind_on_level_plains(self):
        valley = ("size=400x400; terrain=default; map M { height { set=30; };"
                  "height { x=-900; wdt=1900; y=-100; hgt=200; falloff=100%; add=14; };"
                  "height { x=-50; wdt=100; y=-900; hgt=1900; falloff=100%; add=20; };"
                  "height { x=50; wdt=100; y=-900; hgt=1900; falloff=100%; add=20; }; sea;")
        for step, winds in ("", False), ("plains { catchment=20%; scale=8%; };", True):
            heights = self.land(valley + step + "rivers { catchment=20%; }; };", "--force")
            river = [(x, y) for y, row in enumerate(self.water()) for x, wet in enumerate(row)
                     if wet and 190 <= y < 300]
            self.assertEqual(len({y for _, y in river}), 110)
            self.assertEqual(len(river) > 140, winds)
            level = max(len(list(run)) for _, run in itertools.groupby(heights[250][160:240]))
            self.assertEqual(level > 12, winds)

    def test_rivers_on_symmetric_land_are_symmetric(self):
        images = {"mirror": lambda rows: [row[::-1] for row in rows],
                  "turn2": lambda rows: [row[::-1] for row in rows[::-1]],
                  "turn4": lambda rows: [list(row) for row in zip(*rows[::-1])]}
        for (symmetry, image), side in zip(images.items(), (256, 257, 200)):
            with self.subTest(symmetry):
                heights = self.land(f"size={side}x{side}; terrain=default; symmetry={symmetry}; map M {{"
                                    "height { algo=noise; add=90; }; erode; rivers; };", "--force")
                water, terrain = self.water(), self.terrain()
                self.assertGreater(len(terrain.cells("River")), 300)
                for rows in heights, water, terrain.rows:
                    self.assertTrue(image(rows) == rows)
                self.assertEqual(self.report("check", "a.fell")["problems"], [])

    def test_within_reaches_at_least_the_next_cell(self):
        for size in "52x52", "50x50", "12x12":
            made = self.make("size=256x256; terrain=default; map M { mat=Water;"
                             "overlay { algo=ellipse; x=10; y=10; wdt=80; hgt=80; mat=Grass; };"
                             "overlay { algo=terrain; of=Grass; } &"
                             "overlay { algo=terrain; of=Water; within=5; mat=Beach; }; };", "--size", size)
            water = made.cells("Water")
            self.assertEqual(made.cells("Beach"), {(x, y) for x, y in made.cells("Grass", "Beach")
                                                   if water & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}})


class Continent(LandTest):
    def test_it_has_lakes_and_climates_and_no_planed_mountains(self):
        for seed in 1, 2:
            self.fellmap("generate", "continent", "--seed", seed, "-o", "a.fell", "-o", "a.r16", "--force")
            land = sorted((tile for tile in tiles_of(unpack(self.read("a.r16"), 1024)) if min(tile) >= SEA), key=sum)
            highest = land[3 * len(land) // 4:]
            self.assertLess(sum(max(tile) - min(tile) >= 99 for tile in highest) / len(highest), 0.05)

            cells = {entry["terrain"]: entry["cells"] for entry in self.report("info", "a.fell")["palette"]}
            self.assertTrue(0.005 < cells["Lake"] / len(land) < 0.03)
            for name in "Desert", "Steppe", "Forest", "Tundra", "Snow":
                self.assertGreater(cells[name] / len(land), 0.01, name)
