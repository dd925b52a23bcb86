"""The presets and the OpenTTD scenario, against the games' rules. test_openttd_peers.py asks the game itself."""
import math
import re

from heightmaps import SEA, HeightmapTest, correlation, grid, hills, png, read_gray_png, tiff, unpack
from openttd import GROUND, HOUSE, ROAD, TREES, VOID, WATER, Scenario, largest_step, levels_of


def cone(width, height, center, radius, ground):
    return grid(width, height, lambda x, y: ground + max(0, round(20 * (radius - math.dist((x, y), center)))))


def extent(rows, lowest):
    """The width and height of what is above `lowest`."""
    return [sum(max(line) > lowest for line in lines) for lines in (zip(*rows), rows)]


class Presets(HeightmapTest):
    def export(self, source, game, *options):
        self.advice = self.fellmap("convert", source, "game.png", "--to", game, *options).err
        return read_gray_png(self.read("game.png"))

    def test_an_island_is_padded_and_other_land_is_cropped_around_its_summit(self):
        grays = self.export(self.world(cone(350, 200, (175, 100), 90, SEA - 20)), "openttd")
        self.assertIn("padded to 512x256", self.advice)
        self.assertAlmostEqual(*extent(grays, 0), delta=1)

        grays = self.export(self.world(cone(350, 256, (310, 128), 30, SEA + 1)), "openttd")
        self.assertIn("cropped to 256x256", self.advice)
        self.assertEqual(extent(grays, min(map(min, grays)))[1], 59)
        self.assertEqual(max(grays[128]), max(map(max, grays)))
        self.assertLess(grays[128].index(max(grays[128])), 245)

        self.fellmap("convert", "in.fell", "a.raw", "--to", "unity")
        self.assertAlmostEqual(*extent(unpack(self.read("a.raw"), 257), SEA + 20), delta=1)
        self.assertEqual(len(self.export("in.fell", "openttd", "--resample", "64x512")), 512)

    def test_cropping_keeps_the_places(self):
        self.world(cone(350, 256, (175, 128), 30, SEA + 1))
        self.fellmap("edit", "in.fell", "location", "Eastport", "--at", "340,100")
        self.assertNotIn("leaves out", self.fellmap("convert", "in.fell", "a.scn").err)
        self.fellmap("edit", "in.fell", "location", "Westport", "--at", "9,100")
        self.assertRegex(self.fellmap("convert", "in.fell", "a.scn").err,
                         "leaves out 1 of the places, such as '.*port'")

    def test_a_scale_that_costs_the_mountains_is_told(self):
        self.world(grid(256, 256, lambda x, y: SEA + 50 * x))
        self.assertIn("has room for 34",
                      self.fellmap("convert", "in.fell", "a.ppm", "--to", "simutrans", "--z-scale", 1).err)
        self.assertIn("slopes lower", self.fellmap("convert", "in.fell", "a.scn", "--z-scale", 3).err)

    def test_openttd_changes_nothing_at_the_printed_peak(self):
        rows = grid(256, 256, lambda x, y: 900 + 800 * math.sin(x / 9) * math.cos(y / 14))
        levels = levels_of(self.export(self.write("a.tif", tiff(rows, "<f")), "openttd"), self.advice)
        self.assertEqual(largest_step(levels), 1)
        self.assertGreater(correlation(levels, rows), 0.99)
        self.assertIn("scaled by 0.11", self.advice)

        rows = grid(128, 128, lambda x, y: 300 + 70 * x)
        self.assertEqual(levels_of(self.export(self.world(rows), "openttd"), self.advice)[5][::10],
                         [0] + [1 + (height - SEA) // 100 for height in rows[5][10::10]])
        self.assertEqual(max(levels_of(self.export("in.fell", "openttd", "--z-scale", 0.1), self.advice)[5]), 9)

    def test_a_legal_heightmap_comes_back_unchanged(self):
        square = grid(128, 128, lambda x, y: min(max(18 - max(abs(x - 64), abs(y - 64)), 0), 15))
        diamond = grid(128, 128, lambda x, y: max(24 - abs(x - 64) - abs(y - 64), 0))
        for levels, step in (square, 17), (diamond, 8):
            grays = [[level * step for level in row] for row in levels]
            self.assertEqual(self.report("convert", self.write("a.png", png(grays)), "w.fell", "--from",
                                         "openttd")["moved"], 0)
            for source in ["w.fell"], ["a.png", "--from", "openttd"]:
                self.assertEqual(self.export(source[0], "openttd", *source[1:]), grays)
                self.assertEqual(levels_of(grays, self.advice), levels)

    def test_dry_land_below_the_sea_stays_land(self):
        self.write("a.tif", tiff(grid(128, 128, lambda x, y: 0 if x < 30 else -4 if 40 < x < 99 and 9 < y < 99 else 3)))
        self.fellmap("convert", "a.tif", "w.fell")
        for source in "a.tif", "w.fell":
            self.assertEqual([gray > 0 for gray in self.export(source, "openttd")[50]], [x >= 30 for x in range(128)])
            row = self.export(source, "simutrans")[50]
            self.assertEqual((row[:30], min(-11 + gray * 44 // 255 for gray in row[30:])), ([0] * 30, -1))

    def test_tiles_share_their_edges(self):
        rows = hills(300, 200)
        told = self.report("convert", self.world(rows), "a.raw", "--to", "unity", "--tiles", 129)
        self.assertEqual(told["outputs"][::2], [f"a_x{x}_y{y}.raw" for y in range(2) for x in range(3)])
        for left in range(3):
            for top in range(2):
                self.assert_close(self.heights(f"a_x{left}_y{top}.raw"),
                                  grid(129, 129, lambda x, y: rows[min(128 * top + y, 199)][min(128 * left + x, 299)]))
        self.assertIn("129", self.fellmap("convert", "in.fell", "a.raw", "--to", "unity", "--tiles", 100, code=1).err)
        self.write("b_x1_y1.png", "A note")
        self.fellmap("convert", "in.fell", "b.png", "--to", "png16", "--tiles", 129, code=1)
        self.assertNotIn("b_x0_y0.png", self.files())

    def test_terrain_as_a_mask(self):
        self.world(hills(257, 257))
        self.fellmap("edit", "in.fell", "paint", "Forest", "--area", "10,20,30x40")
        for _ in range(2):
            self.assertIn("1 is Forest",
                          self.fellmap("convert", "in.fell", "a.png", "--plane", "terrain", "--to", "unity").err)
        data = self.read("a.png")
        self.assertEqual((data[25], data[33:41]), (3, b"\0\0\0\6PLTE"))
        self.assertEqual(read_gray_png(data[:25] + b"\0" + data[26:]),
                         grid(257, 257, lambda x, y: 10 <= x < 40 and 20 <= y < 60))


class Scenarios(HeightmapTest):
    def scenario(self, *arguments):
        self.said = self.fellmap(*arguments, "-o", "a.scn").err
        s = Scenario(self.read("a.scn"))
        self.assertEqual(largest_step(s.levels), 1)
        self.assertEqual(len(s.tiles(VOID)), 2 * (s.width + s.height) - 4)
        rivers = s.rivers()
        for x, y in s.tiles(WATER):
            a, b, c, d = s.corners(x, y)
            if (x, y) in rivers:
                self.assertTrue(max(a, b, c, d) > 0 and ((a, c) == (b, d) or (a, b) == (c, d)), (x, y))
            else:
                self.assertTrue(min(a, b, c, d) == 0 and (s.m5[y][x] == 0 if a + b + c + d == 0 else (a, b) != (d, c)))
        for x, y in s.tiles(ROAD) + s.tiles(HOUSE):
            self.assertEqual(len(set(s.corners(x, y))), 1)
        self.assertLessEqual(set(s.towns().values()), set(s.tiles(ROAD)))
        self.assertGreaterEqual(len(s.tiles(HOUSE)), 4 * len(s.towns()))
        return s

    def test_a_worlds_heights_rivers_and_woods_arrive(self):
        self.fellmap("generate", "island", "--size", "256x256", "--seed", 8, "-o", "w.fell")
        s = self.scenario("convert", "w.fell")
        self.assertGreater(correlation(s.levels, [[max(height, SEA - 100) for height in row]
                                                  for row in self.heights("w.fell")]), 0.97)

        own = {(x, y) for y, row in enumerate(self.water()) for x, level in enumerate(row) if level > SEA}
        for tiles, others, share in (s.rivers(), own, 0.95), (own, s.rivers(), 0.7):
            near = [any((x + dx, y + dy) in others for dx in range(-3, 4) for dy in range(-3, 4)) for x, y in tiles]
            self.assertGreater(sum(near), share * len(near))
        forest = next(entry["cells"]
                      for entry in self.report("info", "w.fell")["palette"] if entry["terrain"] == "Forest")
        self.assertAlmostEqual(len(s.tiles(TREES)) / forest, 1.1, delta=0.25)

    def test_climates(self):
        for number, (climate, species) in enumerate([("temperate", range(12)), ("arctic", range(12, 20)),
                                                     ("tropic", range(20, 32)), ("toyland", range(32, 41))]):
            s = self.scenario("generate", "island", "--size", "128x128", "--seed", 2, "--climate", climate)
            self.assertEqual(s.chunks["PATS"][0][0], number)
            self.assertLessEqual({s.m3[y][x] for x, y in s.tiles(TREES)}, set(species))
            self.assertEqual(any(s.m3[y][x] for x, y in s.tiles(GROUND)), climate == "arctic")
            self.assertEqual(any(s.m5[y][x] >> 2 == 5 for x, y in s.tiles(GROUND)), climate == "tropic")

    def test_elevations_get_rivers_and_a_stored_world_is_left_as_it_is(self):
        self.write("a.tif", tiff(grid(128, 128, lambda x, y: max(0, 2 * abs(x - 64) + y - 20) * (y > 9))))
        rivers = self.scenario("convert", "a.tif").rivers()
        self.assertTrue(all(any((x, y) in rivers for x in range(62, 68)) for y in range(24, 100)))
        self.fellmap("convert", "a.tif", "w.fell")
        self.assertEqual(self.scenario("convert", "w.fell").rivers(), set())
        self.assertIn("no rivers", self.said)

    def test_towns_stand_at_the_locations(self):
        self.world(cone(256, 256, (128, 128), 110, SEA - 20))
        long = "Llanfairpwllgwyngyllgogerychwyrndrobwll"
        for name, at in ("Puigcerd\xe0", "100,60"), (long, "170,150"), ("Atlantis", "5,5"):
            self.fellmap("edit", "in.fell", "location", name, "--at", at)
        s = self.scenario("convert", "in.fell")
        self.assertEqual(set(s.towns()), {"Puigcerd\xe0", long[:31]})
        self.assertLess(math.dist(s.towns()["Puigcerd\xe0"], (100, 60)), 4)
        self.assertTrue(b"Atlantis" in s.chunks["SIGN"][0] and re.search("Atlantis.*sign", self.said))

    def test_only_our_own_scenario_is_replaced(self):
        self.write("a.scn", b"OTTX\x01\x2e\0\0 a player's work")
        self.assertIn("--force", self.fellmap("convert", self.world(hills()), "a.scn", code=1).err)
        self.fellmap("new", "sea.fell", "--size", "128x128", "--height", 5)
        self.assertIn("no dry land", self.fellmap("convert", "sea.fell", "b.scn", code=1).err)
