"""Heightmaps in and out, against the formats' rules and brute force."""
import json
import lzma
import math
import random
import re
import struct

from heightmaps import SEA, HeightmapTest, grid, hills, pack, png, read_gray_png, steepest, tiff, unpack
from support import size_of


class Reading(HeightmapTest):
    def test_all_65536_heights_survive(self):
        rows = grid(128, 1400, lambda x, y: min(49 * y + x % 49, 65535))
        self.assertEqual(len({height for row in rows for height in row}), 65536)
        self.world(rows)
        for name, options in [("a.r16", []), ("a.RAW", []), ("a.png", ["--plane", "height"]), ("a.tif", []),
                              ("b.png", ["--to", "png16"]), ("a.pgm", [])]:
            with self.subTest(name):
                self.assertEqual(self.fellmap("convert", "in.fell", name, *options).err, "")
                self.assert_close(self.heights(name), rows)
                self.assertEqual((self.told["moved"], self.told["voids"], self.told["clamped"]), (0, 0, 0))
        self.assertTrue(self.read("a.r16") == pack(rows))
        self.assert_close(read_gray_png(self.read("a.png")), rows)

    def test_a_raw_file_gets_its_size(self):
        square, rows = hills(130, 130), hills()
        self.assert_close(self.heights(self.write("square.raw", pack(square))), square)
        piped = self.fellmap("convert", "-", "-", "--from", "r16", "--to", "r16", input=pack(square))
        self.assertTrue(piped.stdout == pack(square))
        self.write("a.r16", pack(rows[::-1], ">H"))
        self.assertIn("--size", self.fellmap("convert", "a.r16", "a.fell", code=1).err)
        self.assertIn("162000 bytes", self.fellmap("convert", "a.r16", "a.fell", "--size", "300x271", code=1).err)
        self.write("a.r16.json", '\ufeff{"width": 300, "height": 270, "byte_order": "big", "first_row": "south"}')
        self.assert_close(self.heights("a.r16"), rows)
        self.write("a.r16.json", '{"width": 300}')
        self.assertRegex(self.fellmap("info", "a.r16", code=1).err, "a.r16.json: error.*height")
        for size, words in [("300x271", "ends after 270"), ("300x269", "goes on")]:
            self.assertIn(words, self.fellmap("convert", "-", "a.fell", "--from", "r16", "--size", size,
                                              input=pack(rows), code=1).err)
        self.assertNotIn("a.fell", self.files())

    def test_a_size_for_a_file_that_has_one_is_pointed_out(self):
        self.world(hills(130, 130))
        self.fellmap("convert", "in.fell", "a.png", "--to", "png16")
        self.assertIn("hint: --resample", self.fellmap("convert", "a.png", "a.fell", "--size", "128x128").err)

    def test_images_as_people_save_them(self):
        grays = grid(140, 130, lambda x, y: (x + y // 2 + x * y % 3))
        palette = bytes(255 - i for i in range(256) for _ in range(3))

        def each(function):
            return [[function(gray) for gray in row] for row in grays]
        for name, data in [("gray.png", png(grays)), ("adam.png", png(grays, interlaced=True)),
                           ("rgb.png", png(each(lambda g: (g, g, g)), color=2)),
                           ("rgba.png", png(each(lambda g: (g, g, g, 255)), color=6)),
                           ("gamma.png", png(grays, chunks=[(b"gAMA", struct.pack(">I", 100000))])),
                           ("palette.png", png(each(lambda g: 255 - g), color=3, chunks=[(b"PLTE", palette)])),
                           ("deep.png", png(each(lambda g: (10 * g,) * 3), bits=16, color=2)),
                           ("a.pgm", b"P5 # size\r\n140\t130\n255\n" + pack(grays, ">B")),
                           ("a.ppm", "P3\n140 130 255\n" + " ".join(f"{g} {g} {g}" for r in grays for g in r)),
                           ("byte.tif", tiff(grays, ">B"))]:
            with self.subTest(name):
                self.assert_close(self.heights(self.write(name, data)), each(lambda g: 10 * g))
        self.assert_close(self.heights("gray.png", "--range", "100,151"), each(lambda g: 1000 + 2 * g))
        self.assert_close(self.heights("gray.png", "--z-scale", "0.5"), each(lambda g: SEA + 5 * (g - 32)))
        self.assert_close(self.heights("gray.png", "--z-scale", "0.5", "--sea-rise", "-8"),
                          each(lambda g: SEA + 5 * (g - 24)))
        for game, name in [("openttd", "gray.png"), ("simutrans", "a.ppm")]:
            self.assert_close(self.heights(name, "--from", game), each(lambda g: 310 + 10 * g if g else SEA - 1))

    def test_what_a_world_cannot_hold_passes_through_or_is_scaled(self):
        self.write("a.tif", tiff(grid(128, 750, lambda x, y: 9 * y - 90)))
        values = [row[5] for row in self.heights("a.tif", "--sea", "none")]
        low, high = self.sidecar("heights.r16")["range"]
        self.assert_close([[low + value * (high - low) / 65535 for value in values]],
                          [[32 + 9 * y - 90 for y in range(750)]], 0.06)
        self.assertEqual((self.told["clamped"], self.warnings()), (0, ""))

        self.assertEqual([row[5] for row in self.imported("a.tif", "--z-scale", 1)][11:],
                         [min(SEA + 90 * y - 900, 65535) for y in range(11, 750)])
        self.assertEqual(self.told["clamped"], 128 * (7 + 15))
        self.assertIn("above 1024 m", self.warnings())
        self.assertEqual(self.imported("a.tif", "--no-height-warning")[-1][5], round(SEA + 66510 * 0.98))
        self.assertNotIn("1024", self.warnings())
        self.assertIn("8192", self.fellmap("info", "a.tif", "--resample", "128x8193").err)

    def test_a_small_image_is_enlarged_only_for_a_world(self):
        rows = hills(100, 34)
        self.assert_close(self.heights(self.write("a.png", png(rows, 16))), rows)
        self.assertEqual(size_of(self.report("convert", "a.png", "a.fell")), [382, 128])
        self.assertIn("128", self.fellmap("convert", "a.png", "a.fell", "--resample", "127x200", code=2).err)

    def test_bmp(self):
        grays = grid(132, 130, lambda x, y: x + y // 2)
        palette = b"".join(bytes([i, i, i, 0]) for i in range(256))
        for bits, colors in (8, palette), (24, b""):
            pixels = b"".join(bytes([gray] * (bits // 8)) for row in grays[::-1] for gray in row)
            self.write("a.bmp", b"BM" + struct.pack("<IIIIiiHH24x", 54 + len(colors + pixels), 0, 54 + len(colors), 40,
                                                    132, 130, 1, bits) + colors + pixels)
            self.assert_close(self.heights("a.bmp"), [[10 * gray for gray in row] for row in grays])
            self.assertEqual(self.heights("a.bmp", "--from", "openttd")[0][:2], [SEA - 1, SEA])

    def test_colors_that_are_elevations(self):
        meters = grid(150, 140, lambda x, y: 3000 + 3 * x + y / 2)
        expected = [[SEA + 10 * z for z in row] for row in meters]
        for units, code in [("terrain-rgb", lambda z: 10 * (z + 10000)), ("terrarium", lambda z: 256 * (z + 32768))]:
            data = png([[tuple(round(code(z)).to_bytes(3, "big")) for z in row] for row in meters], color=2)
            self.assert_close(self.heights(self.write("a.png", data)), expected)
            self.assertIn(units, self.warnings().lower())
            for form in "picture", "png16":
                self.assertIn("would lose", self.fellmap("convert", self.world(hills()), "a.png",
                                                         *["--to", form] * (form == "png16"), code=1).err)
            piped = ["convert", "-", "-", "--from", "png", "--to", "r16"]
            self.assertIn("--units " + units, self.fellmap(*piped, input=data, code=1).err)
            self.assert_close(unpack(self.fellmap(*piped, "--units", units, input=data).stdout, 150), expected)
        self.heights(self.write("tints.png", png(grid(150, 140, lambda x, y: (90 + x // 3, 200 - x // 2, y)), color=2)))
        self.assertIn("picture in color", self.warnings())

    def test_only_the_sea_that_reaches_the_edge_is_lowered(self):
        draw = random.Random(1)
        for width, height in [(600, 530), (513, 257)]:
            rows = grid(width, height, lambda x, y: draw.choice([0, 0, -1, 1, 2]))
            expected = [[SEA + 10 * z for z in row] for row in rows]
            waiting = [(x, y) for y in range(height) for x in range(width)
                       if x in (0, width - 1) or y in (0, height - 1)]
            seen = set()
            while waiting:
                x, y = waiting.pop()
                if 0 <= x < width and 0 <= y < height and rows[y][x] <= 0 and (x, y) not in seen:
                    seen.add((x, y))
                    expected[y][x] = min(expected[y][x], SEA - 1)
                    waiting += [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            self.assert_close(self.heights(self.write("a.tif", tiff(rows))), expected)
        self.assert_close(self.heights("a.tif", "--sea", "none"), [[SEA + 10 * z for z in row] for row in rows])

    def test_shrinking_averages_and_enlarging_does_not_ring(self):
        stripes = self.write("a.r16", pack(grid(1017, 1017, lambda x, y: 1000 + 40 * (x % 2) + 40 * (y % 2))))
        self.assert_close(self.heights(stripes, "--resample", "128x128"), grid(128, 128, lambda x, y: 1040), 5)
        step = self.write("b.r16", pack(grid(40, 40, lambda x, y: 319 if x + y < 40 else 500)))
        for row in self.heights(step, "--resample", "313x313"):
            self.assertTrue(row == sorted(row) and 319 <= row[0] and row[-1] <= 500)

    def test_repairs_are_reported(self):
        self.write("a.r16", pack(grid(128, 128, lambda x, y: 1500 if (x, y) == (60, 70) else 1000)))

        def cone(x, y):
            return max(1500 - 100 * max(abs(x - 60), abs(y - 70)), 1000)

        def cut(x, y):
            return 1100 if (x, y) == (60, 70) else 1000
        for how, expected, moved, farthest in [("cut", cut, 1, 40), ("fill", cone, 80, 40),
                                               ("balanced", lambda x, y: (cut(x, y) + cone(x, y)) // 2, 81, 20)]:
            self.assert_close(self.heights("a.r16", "--repair", how), grid(128, 128, expected))
            self.assertEqual((self.told["moved"], self.told["largest_move"]), (moved, farthest))
            self.assertRegex(self.warnings(), f"moved {moved} .* {farthest}.0 m")

    def test_bad_files_are_named(self):
        image, picture = tiff(hills(), "<H"), png(hills(), bits=16)
        for name, data, words in [("a.png", picture[:-200], "ends after"), ("a.png", b"GIF89a....", "no PNG"),
                                  ("a.png", picture[:-20] + bytes(4) + picture[-16:], "damaged"),
                                  ("a.tif", image[:-300], "TIFF"), ("a.tif", b"", "empty"),
                                  ("a.pgm", b"P5 70000 200 255 x", "65536"), ("a.pgm", b"P5 200 x", "malformed"),
                                  ("a.pgm", b"P5 200 200 0 x", "maximum"), ("a.hgt", bytes(1000), "square"),
                                  ("a.glb", b"glTF", "only be written")]:
            with self.subTest(words):
                self.assertRegex(self.fellmap("convert", self.write(name, data), "a.fell", code=1).err,
                                 f"{name}: error: .*{words}")
        self.assertIn("holds no map", self.fellmap("check", ".", code=1).err)
        self.fellmap("check", "a.pgm", code=1)
        for options in (["--range", "5"], ["--range", "5,5"], ["--z-scale", "0"], ["--z-scale", "nan"],
                        ["--resample", "0x9"], ["--plane", "height"], ["--to", "hgt"]):
            self.fellmap("convert", "a.pgm", "a.fell", *options, code=2)

    def test_an_edit_does_not_overwrite_a_heightmap(self):
        picture = png(hills(), bits=16)
        self.fellmap("edit", self.write("a.png", picture), "paint", "Forest", "--at", "1,1", code=1)
        self.assertTrue(self.read("a.png") == picture)


class Writing(HeightmapTest):
    def test_land_stays_land_in_8_bits(self):
        rows = grid(128, 256, lambda x, y: 250 + x + 90 * max(y - 5, 0))
        self.world(rows)
        for name, form in [("a.png", "openttd"), ("a.png", "simutrans"), ("a.ppm", "simutrans"), ("a.png", "png8"),
                           ("a.ppm", "ppm")]:
            with self.subTest(name=name, form=form):
                self.fellmap("convert", "in.fell", name, "--to", form)
                data = self.read(name)
                grays = read_gray_png(data) if name == "a.png" else unpack(data[-3 * 128 * 256::3], 128, ">B")
                self.assertTrue(name == "a.png" or re.match(rb"P6\n(#.*\n)?128 256\n255\n", data))
                self.assertGreater(grays[-1][-1], 250)
                self.assertLess(grays[0][69], grays[0][70])
                if form in ("openttd", "simutrans"):
                    self.assertEqual(set(grays[0][:70]), {0})
                back = self.heights(name, "--repair", "balanced")
                self.assert_close(back, rows, 150)
                self.assertEqual([height < SEA for height in back[0]], [height < SEA for height in rows[0]])

    def test_a_range_stretches_the_heights(self):
        rows = hills()
        self.world(rows)
        for name in ("a.r16", "a.png", "a.tif", "a.pgm"):
            self.fellmap("convert", "in.fell", name, "--plane", "height", "--to-range", "20,148.5")
            self.assert_close(self.heights(name), rows)
        self.assert_close(unpack(self.read("a.r16"), 300), [[51 * (h - 200) for h in row] for row in rows])
        self.assertIn("clamped", self.fellmap("convert", "in.fell", "a.r16", "--to-range", "0,50").err)

    def test_presets(self):
        rows = hills(257, 257)
        self.world(rows)
        self.assertIn("X 4096, Y 6553.5, Z 4096", self.fellmap("convert", "in.fell", "u.raw", "--to", "unity").err)
        self.assertTrue(self.read("u.raw") == pack(rows[::-1]))
        self.assert_close(self.heights("u.raw"), rows)
        self.assertIn("257x257", self.fellmap("convert", "in.fell", "g.r16", "--to", "godot").err)
        self.assertEqual(self.sidecar("g.r16"), {"width": 257, "height": 257, "byte_order": "little",
                                                 "first_row": "north", "range": [0, 6553.5]})
        self.assertIn("Z 1280", self.fellmap("convert", "in.fell", "e.r16", "--to", "unreal").err)
        self.assertEqual(len(self.read("e.r16")), 2 * 253 * 253)
        self.fellmap("new", "wide.fell", "--size", "4096x1000", "--height", "40")
        for form, size in [("openttd", (4096, 1024)), ("unreal", (4033, 1009))]:
            self.fellmap("convert", "wide.fell", "a.png", "--to", form)
            self.assertEqual(struct.unpack_from(">II", self.read("a.png"), 16), size)
        self.fellmap("convert", "g.r16", "u.raw", "--to", "unity", "--resample", "33x33")
        self.assertEqual(len(self.read("u.raw")), 2 * 33 * 33)
        self.assertIn("--resample 256x256", self.fellmap("convert", "in.fell", "b.png", "--to", "openttd",
                                                         "--resample", "300x300", code=1).err)

    def test_a_world_is_resampled_and_cropped(self):
        rows = grid(200, 150, lambda x, y: 400 + 60 * x + 30 * y)
        self.world(rows)
        self.fellmap("edit", "in.fell", "paint", "Forest", "--area", "0,0,100x149")
        self.assert_close(self.heights("in.fell", "--resample", "399x299"),
                          grid(399, 299, lambda x, y: 400 + 30 * x + 15 * y))
        self.assert_close(self.heights("in.fell", "--region", "10,20,5x7"), [row[10:16] for row in rows[20:28]])
        self.assertGreater(self.report("convert", "in.fell", "b.fell", "--resample", "128x128", "--z-scale",
                                       1)["moved"], 0)
        self.assertEqual(steepest(self.heights("b.fell")), 100)
        small = json.loads(self.fellmap("convert", "b.fell", "-").stdout)
        self.assertEqual([small["palette"][small["cells"][9][x]]["terrain"] for x in (60, 67)], ["Forest", "Grass"])

    def test_a_region_becomes_a_world(self):
        rows = hills()
        self.world(rows)
        self.fellmap("edit", "in.fell", "paint", "Forest", "--at", "12,21")
        for source in (self.write("a.png", png(rows, 16)), "in.fell"):
            self.assertEqual(size_of(self.report("convert", source, "b.fell", "--region", "10,20,280x130")), [281, 131])
            self.assert_close(self.heights("b.fell"), [row[10:291] for row in rows[20:151]])
        part = json.loads(self.fellmap("convert", "b.fell", "-").stdout)
        self.assertEqual(part["palette"][part["cells"][1][2]]["terrain"], "Forest")
        for region, words in [("0,0,126x200", "127x201 vertices"), ("200,0,130x130", "not inside")]:
            self.assertIn(words, self.fellmap("convert", "in.fell", "c.fell", "--region", region, code=1).err)
        for option in (["--region", "0,0,9x9"], ["--to-range", "0,400"]):
            self.fellmap("convert", "in.fell", "c.json", *option, code=2)

    def test_a_mix_up_of_files_is_pointed_out(self):
        self.world(hills())
        self.fellmap("convert", "in.fell", "picture.png")
        self.assertIn("picture in color", self.fellmap("info", "picture.png").err)
        self.fellmap("convert", "in.fell", "gray.png", "--to-range", "0,6553.5")
        self.assert_close(read_gray_png(self.read("gray.png")), hills())
        for name, is_wrong in [("a.bmp", True), ("a.PNG", False)]:
            told = self.fellmap("convert", "in.fell", name, "--to", "openttd").err
            self.assertEqual("written as a .png" in told, is_wrong)
        for name, data, words in [("N00E000.hgt.xz", lzma.compress(bytes(99)), "unpack"),
                                  ("grid", b"ncols 2\nnrows 1\ncellsize 30\n1.5 2\n", "--from gdal"),
                                  ("download", self.read("gray.png"), "--from png")]:
            self.assertIn(words, self.fellmap("info", self.write(name, data), code=1).err)

    def test_what_is_dropped_or_missing_is_said(self):
        self.world(hills())
        self.fellmap("land", "in.fell", "place", "tree", "--at", "200,200")
        self.fellmap("edit", "in.fell", "paint", "Forest", "--at", "3,3")
        self.assertEqual(self.fellmap("convert", "in.fell", "a.tif").err,
                         "a.tif: warning: this drops the map's terrain, objects\n")
        self.fellmap("convert", "in.fell", "picture.png")
        self.assertNotEqual(self.read("picture.png")[25], 0)
        self.assertEqual(self.heights("in.fell", "--plane", "water")[200], [0] * 300)
        self.assertIn("pipe", self.fellmap("convert", "in.fell", "-", "--to", "tiff", code=1).err)
        self.fellmap("new", "flat.json", "--size", "200x200")
        self.assertIn("no heights", self.fellmap("convert", "flat.json", "b.r16", code=1).err)
        self.assertFalse([name for name in self.files() if name.startswith(("b.", ".fellmap"))])

    def test_the_threads_do_not_matter(self):
        self.write("a.tif", tiff(grid(300, 300, lambda x, y: -32768 if 99 < x < 280 and y > 200 else x * y % 50)))
        for name in ("b.png", "b.tif"):
            files = set()
            for threads in (1, 3):
                self.fellmap("convert", "a.tif", name, "--plane", "height", "--resample", "700x290",
                             "--threads", threads)
                files.add(self.read(name))
            self.assertEqual(len(files), 1)

    def test_a_mesh_has_four_triangles_a_tile(self):
        rows = hills()
        self.fellmap("convert", self.world(rows), "a.glb", "--region", "30,10,6x4")
        data = self.read("a.glb")
        magic, version, size, text = struct.unpack_from("<4sIII", data)
        self.assertEqual((magic, version, size, text % 4), (b"glTF", 2, len(data), 0))
        scene = json.loads(data[20:20 + text])

        def values(index, form):
            accessor = scene["accessors"][index]
            view = scene["bufferViews"][accessor["bufferView"]]
            start = 28 + text + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
            return [struct.unpack_from(form, data, start + i * view.get("byteStride", 4))
                    for i in range(accessor["count"])]
        mesh = scene["meshes"][0]["primitives"][0]
        points, normals = (values(mesh["attributes"][name], "<3f") for name in ("POSITION", "NORMAL"))
        for x, height, z in points:
            corners = [rows[10 + down(z / 16)][30 + across(x / 16)]
                       for across in (math.floor, math.ceil) for down in (math.floor, math.ceil)]
            self.assertAlmostEqual(height, sum(corners) / 40, 4)
        bounds = scene["accessors"][mesh["attributes"]["POSITION"]]
        self.assertEqual([bounds["min"], bounds["max"]], [list(map(end, zip(*points))) for end in (min, max)])
        self.assertTrue(all(abs(math.hypot(*normal) - 1) < 1e-6 and normal[1] > 0.9 for normal in normals))
        indices = [index for index, in values(mesh["indices"], "<I")]
        triangles = {tuple(points[i] for i in indices[at:at + 3]) for at in range(0, len(indices), 3)}
        self.assertEqual([(b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]) for a, b, c in triangles],
                         [128] * (4 * 6 * 4))
        self.assertIn("not inside", self.fellmap("convert", "in.fell", "a.glb", "--region", "0,0,300x9", code=1).err)
        self.fellmap("new", "big.fell", "--size", "2050x2049", "--height", "40")
        self.assertIn("--region", self.fellmap("convert", "big.fell", "a.glb", code=1).err)
