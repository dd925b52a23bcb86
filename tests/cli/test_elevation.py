"""Georeferenced data, which goes through GDAL: what its numbers mean, joining, cutting, and the place on Earth."""
import gzip
import io
import json
import math
import os
import socket
import zipfile
from pathlib import Path

from heightmaps import SEA, HeightmapTest, degrees, grid, hills, keys, pack, png, spacing, tiff, utm
from support import FELLMAP, need, size_of

MODULE = need(next(Path(FELLMAP).parent.glob("libfellmap-gdal*"), "the module for GDAL"))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def vrt(source):
    return ('<VRTDataset rasterXSize="130" rasterYSize="130"><VRTRasterBand dataType="Int16" band="1"><SimpleSource>'
            f'<SourceFilename relativeToVRT="{int(source == "a.tif")}">{source}</SourceFilename>'
            '<SourceProperties RasterXSize="130" RasterYSize="130" DataType="Int16" BlockXSize="130" BlockYSize="1"/>'
            '</SimpleSource></VRTRasterBand></VRTDataset>')


class Meaning(HeightmapTest):
    def test_the_units_of_a_tiff(self):
        rows = grid(130, 128, lambda x, y: 400 + x + 2 * y)
        meters = [[SEA + 10 * z for z in row] for row in rows]
        scaled = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>'
        in_feet = scaled.replace("SCALE", "UNITTYPE").replace("scale", "unittype").replace("0.5", "ft")
        for kind, tags, options, expected in [
                *[(kind, [], [], meters) for kind in ("<h", ">h", "<i", "<I", ">f", "<d", "<q")],
                ("<H", [*spacing(16, 16), (42113, "65535")], [], rows),
                ("<H", [*spacing(16, 16), keys(model=1)], [], meters),
                ("<H", [], ["--units", "meters"], meters), ("<h", [], ["--units", "steps"], rows),
                ("<H", [(42112, scaled)], [], [[SEA + 5 * z for z in row] for row in rows]),
                ("<h", [(42112, in_feet)], [], [[round(SEA + 3.048 * z) for z in row] for row in rows]),
                ("<h", [(34264, [16.0, 0, 0, 0, 0, 16] + [0] * 9 + [1])], [], meters[::-1])]:
            with self.subTest(kind=kind, tags=tags, options=options):
                self.assert_close(self.heights(self.write("a.tif", tiff(rows, kind, tags)), *options), expected)

    def test_bytes_on_earth_are_meters(self):
        self.assert_close(self.heights(self.write("a.tif", tiff(grid(130, 130, lambda x, y: 2 + x), "<B", utm()))),
                          grid(130, 130, lambda x, y: SEA + 20 + 10 * x))

    def test_a_quarter_turn_loses_nothing(self):
        rows = grid(40, 30, lambda x, y: 100 + x * y % 17)
        turned = [(34264, [0.0, 32, 0, 0, -16, 0] + [0] * 9 + [1]), keys(model=1)]
        self.fellmap("convert", self.write("a.tif", tiff(list(zip(*rows)), tags=turned)), "b.tif")
        self.fellmap("convert", self.write("c.tif", tiff(rows, tags=[*spacing(32, 16), keys(model=1)])), "d.tif")
        self.assert_close(self.heights("b.tif"), self.heights("d.tif"))

    def test_true_scale(self):
        rows = grid(101, 81, lambda x, y: 100 + x + 2 * y)
        mercator_60 = 6378137 * math.asinh(math.tan(math.radians(60)))
        # At 60 degrees, a degree of WGS 84 is 55,800 m across and 111,412 m down.
        for tags, size in [([*spacing(32, 48), keys(model=1)], [201, 241]),
                           ([*spacing(32 / .3048006, 48 / .3048006), keys(model=1, system=2263)], [201, 241]),
                           ([*spacing(64, 64, mercator_60 + 2560), keys(model=1, system=3857)], [202, 161]),
                           ([*spacing(.001, .001, 60.04), keys(model=2)], [350, 558])]:
            found = self.heights(self.write("a.tif", tiff(rows, tags=tags)))
            self.assert_close(found, grid(*size, lambda x, y: SEA + 1000 + 1000 * x / (size[0] - 1) +
                                          1600 * y / (size[1] - 1)), 0.501)

    def test_hgt(self):
        rows = grid(1201, 1201, lambda x, y: -32768 if (x, y) == (600, 7) else 5 + x // 4)
        self.write("s60e010.SRTMGL3.hgt", pack(rows, ">h"))
        # At 59.5 degrees, a degree of WGS 84 is 56,639 m across and 111,404 m down.
        self.assertEqual(size_of(self.report("convert", "s60e010.SRTMGL3.hgt", "a.r16", "--region", "0,0,9x9")),
                         [3541, 6964])
        found = self.heights(self.write("tile.hgt", pack(rows, ">h")))
        self.assert_close(found, grid(1201, 1201, lambda x, y: SEA + 50 + x // 4 * 10), 3)
        self.assertIn("latitude", self.warnings())
        self.assertEqual(self.told["voids"], 1)

    def test_voids(self):
        def is_void(x, y):
            return math.hypot(x - 250, y - 260) < 40 or (x * 7 + y * 13) % 101 == 0 and 0 < x < 399 and 0 < y < 339
        plane = grid(400, 340, lambda x, y: SEA + 1000 + 5 * x + 2 * y)
        for void, tags in [(math.nan, []), (-3.4028234e38, [(42113, "-3.4e+38")]), (-99.9, [(42113, "-99.9")])]:
            self.write("a.tif", tiff(grid(400, 340, lambda x, y: void if is_void(x, y) else 100 + x / 2 + y / 5),
                                     "<f", tags))
            self.assert_close(self.heights("a.tif"), plane, 10)
            self.assertEqual(self.told["voids"], sum(map(sum, grid(400, 340, is_void))))
        self.assertEqual(self.heights("a.tif", "--voids", "sea")[260][250], SEA - 1)
        self.assertIn("no data", self.fellmap("info", "a.tif", "--voids", "refuse", code=1).err)
        self.write("one.png", png(grid(300, 128, lambda x, y: (77, 255) if (x, y) == (299, 3) else (0, 0)), color=4))
        self.assert_close(self.heights("one.png"), grid(300, 128, lambda x, y: 770))
        self.write("none.tif", tiff(grid(128, 128, lambda x, y: -32768)))
        self.assertIn("no data", self.fellmap("info", "none.tif", code=1).err)

    def test_data_too_coarse_for_true_scale_keeps_its_proportions(self):
        self.write("a.tif", tiff(hills(41, 21), "<H", spacing(300, 200)))
        self.assertEqual(size_of(self.report("convert", "a.tif", "a.fell")), [382, 128])

    def test_packed_files(self):
        rows = grid(130, 130, lambda x, y: 100 + x + 2 * y)
        expected = [[SEA + 10 * z for z in row] for row in rows]
        dem, counts = tiff(rows, tags=utm()), tiff(grid(130, 130, lambda x, y: 3), tags=utm())
        text = "NCOLS 130\r\nNROWS\t130\r\nxllcorner 0\r\nyllcorner 0\r\ncellsize 16\r\n" + "".join(
            " ".join(map(str, row)) + "\r\n" for row in rows)
        for name, data in [("a.tif.gz", gzip.compress(dem)), ("a.ASC", text),
                           ("a}b.zip", zipped({"a.tif": dem})), ("b.asc.gz", gzip.compress(text.encode())),
                           ("a.zip", zipped({"x/tile_num.tif": counts, "x/tile_dem.tif": dem, "README": "Hello"}))]:
            with self.subTest(name):
                self.assert_close(self.heights(self.write(name, data)), expected)
        self.assertEqual(len(self.files()), 7)
        for name, data, words in [("two.zip", zipped({"a.tif": dem, "b.tif": counts}), "both a.tif and b.tif"),
                                  ("map.zip", zipped({"a.map": "Gg"}), "unpack"),
                                  ("a.gz", gzip.compress(b"Gg"), "unpack"),
                                  ("cut.tif.gz", gzip.compress(dem)[:200], "cut.tif.gz: error")]:
            self.assertIn(words, self.fellmap("info", self.write(name, data), code=1).err)

    def test_nothing_is_fetched(self):
        self.write("a.tif", tiff(grid(130, 130, lambda x, y: 7)))
        self.assertEqual(self.heights(self.write("local.vrt", vrt("a.tif")))[9][9], SEA + 70)
        self.assertIn("gone.tif", self.fellmap("info", self.write("lost.vrt", vrt("gone.tif")), code=1).err)
        with socket.create_server(("127.0.0.1", 0)) as server:
            address = f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"
            for source in address, "/vsicurl/" + address, f"/vsizip//vsicurl_streaming/{address}.zip/a.tif":
                self.assertIn("only local files", self.fellmap("info", self.write("a.vrt", vrt(source)), code=1).err)
            server.setblocking(False)
            self.assertRaises(BlockingIOError, server.accept)

    def test_without_gdal(self):
        rows = hills(130, 130)
        self.write("theirs.tif", tiff(rows, tags=utm()))
        self.fellmap("convert", "theirs.tif", "w.fell")
        self.fellmap("convert", "w.fell", "ours.tif")
        expected = pack(self.heights("w.fell"))
        self.write("broken/" + MODULE.name, "This is found first.")
        alone = {**os.environ, "LD_LIBRARY_PATH": str(self.folder / "broken")}
        self.assertIn("libgdal-dev", self.fellmap("info", "theirs.tif", env=alone, code=1).err)
        self.assertIn("130x130", self.fellmap("info", "w.fell", env=alone).out)
        self.assertEqual(self.fellmap("convert", "ours.tif", "-", "--to", "r16", env=alone).stdout, expected)
        self.assertIn("place on Earth", self.fellmap("convert", "w.fell", "again.tif", env=alone).err)
        self.assertEqual(self.fellmap("convert", self.write("plain.tif", tiff(rows, "<H")), "-", "--to", "r16",
                                      env=alone).stdout, pack(rows))


def slope(longitude, latitude):
    return 1000 + 100 * (longitude - 10) + 300 * (latitude - 50)


class Tiles(HeightmapTest):
    def tile(self, name, west, north, side=50, shift=0):
        """One degree of a plane."""
        rows = grid(side, side, lambda x, y: slope(west + (x + 0.5) / side, north - (y + 0.5) / side))
        return self.write(name, tiff(rows, "<f", degrees(west + shift, north, 1 / side)))

    def assert_plane(self, inputs, box, size, tolerance=0.51):
        """`box` goes through the outer samples."""
        self.fellmap("convert", *inputs, "joined.tif")
        found = self.heights("joined.tif", "--resample", "{}x{}".format(*size))
        west, south, east, north = box
        self.assert_close(found, grid(*size, lambda x, y: SEA + 10 * slope(
            west + (east - west) * x / (size[0] - 1), north - (north - south) * y / (size[1] - 1))), tolerance)

    def test_tiles_are_joined_and_cut(self):
        tiles = [self.tile(f"{west}-{north}.tif", west, north) for west in (11, 10) for north in (51, 52)]
        self.assert_plane(tiles, (10.01, 50.01, 11.99, 51.99), (100, 100))
        self.assert_plane([*tiles, "--box", "10.5,50.8,11.3,51.2"], (10.51, 50.81, 11.29, 51.19), (40, 20))
        self.assert_plane([self.write("all.zip", zipped({name: self.read(name) for name in tiles}))],
                          (10.01, 50.01, 11.99, 51.99), (100, 100))
        self.assertEqual(self.report("convert", *tiles[:3], "-o", "a.tif")["voids"], 2500)

    def test_a_coarse_tile_takes_the_grid_of_a_fine_one(self):
        self.assert_plane([self.tile("a.tif", 10, 51), self.tile("b.tif", 11, 51, 100)],
                          (10.005, 50.005, 11.995, 50.995), (200, 100), 21)

    def test_shrinking_while_reading_averages(self):
        self.assertEqual(size_of(self.report("convert", self.tile("a.tif", 10, 51, 1000), "b.tif", "--resample",
                                             "33x33")),
                         [33, 33])
        self.assert_plane(["b.tif"], (10.01, 50.01, 10.99, 50.99), (33, 33), 31)

    def test_the_date_line(self):
        tiles = [self.tile("a.tif", 10, 51, shift=169), self.tile("b.tif", 11, 51, shift=-191)]
        self.assert_plane(tiles, (10.01, 50.01, 11.99, 50.99), (100, 50))
        self.assert_plane([*tiles, "--box", "179.5,50,-179.5,51"], (10.51, 50.01, 11.49, 50.99), (50, 50))
        earth = self.report("info", "joined.tif")["earth"]
        self.assertEqual([round(earth[side], 2) for side in ("west", "east")], [179.51, -179.51])

    def test_slips_are_named_and_lose_nothing(self):
        near, far = self.tile("a.tif", 10, 51), self.tile("b.tif", 30, 61)
        self.write("plain.png", png(hills(), 16))
        before = self.snapshot()
        for arguments, words, code in [([near, far, "c.r16"], "far apart", 1), ([near, far], "place on Earth", 1),
                                       ([near, "plain.png", "c.r16"], "plain.png: error: it does not say where", 1),
                                       ([near, "gone.tif", "c.r16"], "gone.tif: error", 1),
                                       ([near, far, "-o", far], "made from it", 1),
                                       ([near, "c.r16", "--box", "50,10,51,11"], "10.000,50.000,11.000,51.000", 1),
                                       ([near, "c.r16", "--box", "10,51,11,50"], "WEST,SOUTH", 2),
                                       (["plain.png", "c.r16", "--box", "1,2,3,4"], "no coordinate system", 1)]:
            with self.subTest(words):
                self.assertIn(words, self.fellmap("convert", *arguments, code=code).err)
        self.assertEqual(self.snapshot(), before)


class Place(HeightmapTest):
    def setUp(self):
        super().setUp()
        rows = grid(201, 151, lambda x, y: 500 + 40 * math.exp(-((x - 50) ** 2 + (y - 30) ** 2) / 200))
        self.write("a.tif", tiff(rows, "<f", degrees(9.9999, 0.0301, 0.0002)))
        self.fellmap("convert", "a.tif", "w.fell")

    def assert_summit_in_place(self, path):
        rows = self.heights(path)
        _, x, y = max((height, x, y) for y, row in enumerate(rows) for x, height in enumerate(row))
        earth = self.report("info", path, "--at", f"{x},{y}")["earth"]
        self.assertAlmostEqual(earth["longitude"], 10.01, delta=0.00025)
        self.assertAlmostEqual(earth["latitude"], 0.024, delta=0.00025)

    def test_it_follows_the_land(self):
        earth = self.report("info", "w.fell")["earth"]
        self.assertEqual([round(earth[side], 6) for side in ("west", "south", "east", "north")], [10, 0, 10.04, 0.03])
        self.assertIn("longitude 10.0000 to 10.0400", self.fellmap("info", "w.fell").out)
        for edit in ["resize", "--left", -9, "--top", 20], ["flip", "horizontal"], ["rotate", 90]:
            self.fellmap("edit", "w.fell", *edit)
            self.assert_summit_in_place("w.fell")
        for options in [], ["--resample", "400x300"], ["--region", "10,100,200x160"], ["--box", "10,0.005,10.025,0.03"]:
            for name in "b.fell", "b.tif":
                self.fellmap("convert", "w.fell", name, *options)
                self.assert_summit_in_place(name)
        self.fellmap("undo", "w.fell")
        self.assert_summit_in_place("w.fell")

    def test_named_places(self):
        point = {"type": "Feature", "properties": {"id": "7", "name": "Puigcerd\xe0"},
                 "geometry": {"type": "Point", "coordinates": [10.01, 0.024]}}
        for name, text in [("a.csv", "name,lat,lon\nPuigcerd\xe0,0.024,10.01\nParis,48.8,2.3\n"),
                           ("b.CSV", "\ufeffLongitude;Latitude;Name\r\n\r\n10,01;0,024;Puigcerd\xe0\r\n"),
                           ("a.geojson", json.dumps({"type": "FeatureCollection", "features": [point]}))]:
            with self.subTest(name):
                done = self.fellmap("convert", "w.fell", "b.fell", "--places", self.write(name, text))
                self.assertEqual("Paris" in done.err, "Paris" in text)
                # The map is 278 by 207 tiles.
                self.assertEqual(self.report("info", "b.fell")["locations"], {"Puigcerd\xe0": [69, 41]})
        self.fellmap("convert", "a.tif", "b.fell", "--places",
                     self.write("c.csv", "name,y,x\nA,.01,10.01\nA,.02,10.01\n"))
        self.assertEqual(list(self.report("info", "b.fell")["locations"]), ["A", "A 2"])
        self.write("c.csv", "id,city_name,x,y,lat,lon\n" + "".join(f"7,{name},5e5,9e6,.01,10.01\n"
                                                                   for name in ("A", "A 2", "A")))
        self.fellmap("convert", "a.tif", "c.fell", "--places", "c.csv")
        self.assertEqual(sorted(self.report("info", "c.fell")["locations"]), ["A", "A 2", "A 3"])

        for text, words in [(b"name,lat,lon\nA,10.01,0.024\n", "lies on the map"),
                            (b"A,0.024,10.01\n", "name the columns"),
                            (b"name,lat,lon\nPuigcerd\xe0,0.024,10.01\n", "UTF-8")]:
            self.assertIn(words, self.fellmap("convert", "w.fell", "c.fell", "--places", self.write("d.csv", text),
                                              code=1).err)
        self.assertIn("no place on Earth",
                      self.fellmap("convert", self.world(hills()), "c.fell", "--places", "a.csv", code=1).err)
