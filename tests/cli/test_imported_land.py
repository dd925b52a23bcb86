"""What an import makes of land by default: its scale, its coast and its lakes."""
import math

from heightmaps import SEA, HeightmapTest, correlation, grid, hills, png, steepest, tiff, utm


def two_peaks(x, y):
    return (20 + 1400 * math.exp(-math.hypot(x - 50, y - 50) ** 2 / 150) +
            900 * math.exp(-math.hypot(x - 120, y - 120) ** 2 / 2000))


def valley(x, y):
    """A level lake at 200 m, with an outflow to the south."""
    bowl = 200 + max(math.hypot(x - 100, y - 80) - 40, 0) / 2
    return min(bowl, 200 - max(y - 121, 0) / 3 + abs(x - 100)) if y > 110 else bowl


class Scale(HeightmapTest):
    def test_steep_land_keeps_its_shape(self):
        rows = grid(180, 180, two_peaks)
        found = self.imported(self.write("a.tif", tiff(rows, "<f")))
        factor = self.told["z_scale"]
        self.assertIn(f"scaled by {factor}", self.warnings())
        self.assertEqual(steepest(found), 100)
        self.assertGreater(correlation(found, rows), 0.999)
        self.assertAlmostEqual(found[50][50], SEA + 10 * factor * rows[50][50], delta=0.04 * 10 * factor * 1400)
        self.assertEqual(max(map(max, found)), found[50][50])

        self.imported("a.tif", "--z-scale", 1)
        self.assertGreater(self.told["largest_move"], 500)
        self.assertNotIn("scaled", self.warnings())
        self.assertIn("slope rule", self.fellmap("convert", "a.tif", "b.fell", "--repair", "none", code=1).err)

    def test_a_lone_mountain_keeps_its_summit_and_a_spike_does_not_count(self):
        self.write("a.tif", tiff(grid(400, 400, lambda x, y: 10 + max(0, 600 - 40 * math.hypot(x - 99, y - 99))), "<f"))
        self.assertGreater(max(map(max, self.imported("a.tif"))), SEA + 0.85 * 6100 * self.told["z_scale"])
        self.imported(self.write("a.tif", tiff(grid(200, 200, lambda x, y: 900 if x == y == 99 else 10 + x))))
        self.assertEqual((self.told["z_scale"], self.told["moved"]), (1, 1))

    def test_data_that_only_passes_through_is_not_repaired(self):
        rows = grid(129, 129, lambda x, y: round(two_peaks(x, y)))
        self.write("a.tif", tiff(rows))
        for name, form in [("b.tif", "tiff"), ("b.png", "png16"), ("b.raw", "unity"), ("b.r16", "godot")]:
            self.fellmap("convert", "a.tif", name, "--to", form)
            self.assert_close(self.heights(name), [[SEA + 10 * z for z in row] for row in rows])
        self.assertEqual(self.report("info", "a.tif")["heights"]["highest"], 32 + max(map(max, rows)))

    def test_a_world_is_scaled_too(self):
        rows = grid(257, 257, lambda x, y: 330 + 80 * x)
        self.world(rows)
        halved = [[SEA + (height - SEA) / 2 for height in row] for row in rows]
        self.assert_close(self.heights("in.fell", "--z-scale", 0.5), halved)
        self.assert_close(self.imported("in.fell", "--z-scale", 0.5), halved)
        # Half as many tiles rise by 160 steps each.
        self.imported("in.fell", "--resample", "129x129")
        self.assertEqual((self.told["z_scale"], self.told["moved"]), (0.62, 0))


class Coast(HeightmapTest):
    def test_the_sea_has_a_floor_and_low_land_behind_a_dyke_stays_dry(self):
        self.write("a.tif",
                   tiff(grid(200, 130, lambda x, y: 0 if x < 60 else -4 if 70 < x < 150 and 9 < y < 120 else 3)))
        row = self.imported("a.tif")[65]
        self.assertEqual((row[59], row[100]), (SEA - 1, SEA - 40))
        self.assertTrue(row[:60] == sorted(row[:60]) and row[30] < SEA - 100)
        self.assertEqual(self.water()[65], [SEA] * 60 + [0] * 140)
        self.imported("a.tif", "--sea", "all")
        self.assertEqual(self.water()[65][100], SEA)

    def test_the_sea_goes_on_into_missing_data(self):
        self.imported(self.write("a.tif",
                                 tiff(grid(256, 256, lambda x, y: math.nan if y < 128 else max(x - 200, 0)), "<f")))
        water = self.water()
        self.assertEqual((water[60][100], water[140][100], water[120][250]), (SEA, SEA, 0))

    def test_missing_data_around_an_island_is_the_sea_but_a_hole_in_it_is_land(self):
        def island(x, y):
            distance = math.hypot(x - 80, y - 80)
            return math.nan if distance > 60 or distance < 5 else 121 - 2 * distance
        heights = self.imported(self.write("a.tif", tiff(grid(160, 160, island), "<f")))
        self.assertEqual([[bool(level) for level in row] for row in self.water()],
                         grid(160, 160, lambda x, y: math.hypot(x - 80, y - 80) > 60))
        self.assertGreater(heights[80][80], SEA + 1000)

    def test_a_collar_of_zeros_is_missing_data_beside_high_land_only(self):
        for land, options, voids in [(1500, [], 390), (1500, ["--sea", "connected"], 0), (50, [], 0),
                                     (50, ["--nodata", 0], 390)]:
            found = self.imported(self.write("a.tif", tiff(grid(130, 130, lambda x, y: land * (x > 2)))), *options)
            self.assertEqual(self.told["voids"], voids)
            self.assertEqual(found[9][0] == SEA + 10 * land, voids > 0)
        self.assertIn("--nodata 0", self.fellmap("convert", "a.tif", "b.fell").err)


class Lakes(HeightmapTest):
    def setUp(self):
        super().setUp()
        self.write("a.tif", tiff(grid(200, 200, valley), "<f"))

    def assert_lake(self, world="w.fell", center=(100, 80), radius=40):
        wrong = [(x, y) for y, row in enumerate(self.water(world)) for x, level in enumerate(row)
                 if math.hypot(x - center[0], y - center[1]) < radius - 2 and level != SEA + 2000]
        self.assertEqual(wrong, [])

    def test_a_level_hollow_becomes_a_lake_that_stays(self):
        self.assertEqual(steepest(self.imported("a.tif")) <= 100 and self.told["lakes"], 1)
        self.assert_lake()
        self.assertAlmostEqual(self.report("info", "w.fell")["heights"]["wet"], math.pi * 40 ** 2, delta=150)
        self.fellmap("convert", "w.fell", "part.fell", "--region", "20,10,170x150")
        self.assert_lake("part.fell", (80, 70))
        self.fellmap("convert", "a.tif", "large.fell", "--resample", "399x399")
        self.assert_lake("large.fell", (200, 160), 78)
        for _ in range(2):
            self.fellmap("land", "w.fell", "rivers", "--catchment", 500)
            self.assert_lake()
        self.assertGreater(max(self.water()[190]), 0)

    def test_the_same_lakes_at_any_scale(self):
        self.write("b.tif", tiff(grid(200, 200, lambda x, y: 50 + math.hypot(x - 99, y - 99) / 9), "<f"))
        for name, count in ("a.tif", 1), ("b.tif", 0):
            self.assertEqual(self.report("convert", name, "w.fell", "--z-scale", 0.02)["lakes"], count)

    def test_a_lake_that_the_edge_cuts(self):
        self.write("a.tif", tiff(grid(200, 200, lambda x, y: 200 + max(x - 80, 0)), "<f", utm()))
        self.assertEqual(self.report("convert", "a.tif", "w.fell")["lakes"], 1)

    def test_water_lies_over_the_heightmap(self):
        self.write("a.tif", tiff(grid(200, 200, valley), "<f", utm(30)))
        for plane in "height", "water", "terrain":
            self.fellmap("convert", "a.tif", f"{plane}.r16", "--plane", plane, "--to", "godot")
            self.assertEqual(len(self.read(f"{plane}.r16")), 2 * 200 * 200)
        self.assertEqual(self.heights("water.r16")[80][100], SEA + 2000)

    def test_a_mask_with_classes_or_a_world_file(self):
        self.write("a.tif", tiff(grid(200, 200, lambda x, y: valley(x, y) + x * y % 3), "<f", utm()))
        for other in 3, 255:
            rows = grid(200, 200, lambda x, y: other if x < 3 else int(math.hypot(x - 100, y - 80) < 38))
            self.fellmap("convert", "a.tif", "w.fell", "--water-mask", self.write("mask.png", png(rows)))
            self.assert_lake(radius=37)
        self.write("mask.png", png([row[:150] for row in rows[:130]]))
        self.write("mask.pgw", "16\n0\n0\n-16\n500008\n4999992\n")
        self.fellmap("convert", "a.tif", "w.fell", "--water-mask", "mask.png")
        self.assert_lake(radius=37)

    def test_other_level_ground_stays_dry(self):
        self.write("mesa.tif", tiff(grid(200, 200, lambda x, y: 400 - valley(x, y)), "<f"))
        self.write("plain.tif", tiff(grid(200, 200, lambda x, y: 50 + max(0, 30 - math.hypot(x - 99, y - 99))), "<f"))
        self.fellmap("convert", "a.tif", "dry.fell", "--no-lakes")
        self.fellmap("convert", "dry.fell", "export.r16")
        for name in "mesa.tif", "plain.tif", "dry.fell", "export.r16":
            self.fellmap("convert", name, "b.fell")
            self.assertEqual(self.report("info", "b.fell")["heights"]["wet"], 0, name)

    def test_a_water_mask(self):
        self.write("a.tif", tiff(grid(200, 200, lambda x, y: valley(x, y) + x * y % 3), "<f"))
        self.assertEqual(self.report("convert", "a.tif", "w.fell")["lakes"], 0)
        for side, white in (200, 1), (400, 255):
            self.write("mask.png", png(grid(side, side, lambda x,
                                            y: white * (math.hypot(x * 200 / side - 100, y * 200 / side - 80) < 38))))
            self.fellmap("convert", "a.tif", "w.fell", "--water-mask", "mask.png")
            self.assert_lake(radius=37)
        self.assertIn("gone.png", self.fellmap("convert", "a.tif", "w.fell", "--water-mask", "gone.png", code=1).err)
        self.assertIn("only to reading",
                      self.fellmap("convert", self.world(hills()), "b.fell", "--water-mask", "mask.png").err)
