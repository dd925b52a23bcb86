"""Heightmaps against GDAL and Assimp, and real elevation data."""
import json
import lzma
import math
import shutil
import subprocess

from heightmaps import SEA, HeightmapTest, correlation, grid, hills, pack, steepest, tiff, unpack, utm
from support import SHARED, need, size_of

DATA = need(SHARED / "data/dem")
for program in ("gdalinfo", "gdal_translate", "gdalwarp", "assimp"):
    need(shutil.which(program) or program)


class Peers(HeightmapTest):
    def run_peer(self, *arguments):
        done = subprocess.run(list(map(str, arguments)), cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def samples(self, path, width, *options):
        self.run_peer("gdal_translate", "-q", "-of", "ENVI", "-ot", "Float32", *options, path, "samples.bin")
        return unpack(self.read("samples.bin"), width, "=f")

    def test_gdal_reads_our_files(self):
        rows = hills()
        self.world(rows)
        for name in ("a.tif", "a.png", "a.pgm"):
            self.fellmap("convert", "in.fell", name, "--plane", "height")
            self.assert_close(self.samples(name, 300), rows)
        info = json.loads(self.run_peer("gdalinfo", "-json", "a.tif"))
        self.assertEqual(info["geoTransform"], [0, 16, 0, 0, 0, -16])
        self.assertNotIn("noDataValue", info["bands"][0])
        self.assert_close(self.samples("a.tif", 300, "-unscale"), [[(h - SEA) / 10 for h in row] for row in rows], 1e-4)

    def test_we_read_gdals_files(self):
        rows = hills()
        self.fellmap("convert", self.world(rows), "a.tif")
        for options in ["COMPRESS=LZW PREDICTOR=2", "COMPRESS=ZSTD TILED=YES BLOCKXSIZE=64 BLOCKYSIZE=48",
                        "COMPRESS=PACKBITS ENDIANNESS=BIG", "COMPRESS=LZMA BIGTIFF=YES", "COMPRESS=LERC",
                        "COMPRESS=DEFLATE BLOCKYSIZE=270"]:
            for kind in ([], ["-unscale", "-ot", "Float32"], ["-b", "1", "-b", "1"]):
                with self.subTest(options=options, kind=kind):
                    self.run_peer("gdal_translate", "-q", *kind, *[w for o in options.split() for w in ("-co", o)],
                                  "a.tif", "b.tif")
                    self.assert_close(self.heights("b.tif", "--sea", "none"), rows)
        self.run_peer("gdal_translate", "-q", "a.tif", "b.png")
        self.assert_close(self.heights("b.png"), rows)
        self.assertTrue(self.fellmap("convert", "-", "-", "--from", "tiff", "--to", "r16",
                                     input=self.read("a.tif")).stdout == pack(rows))

    def test_we_read_what_gdal_reads(self):
        self.write("a.tif", tiff(grid(140, 130, lambda x, y: -999 if 20 < x < 30 and y < 9 else 400 + x + 2 * y),
                                 tags=[*utm(), (42113, "-999")]))
        kinds = {"scaled.tif": "-ot UInt16 -a_scale 0.25 -a_offset -20 -a_nodata 0", "a.asc": "", "a.bil": "-of EHdr",
                 "a.nc": "", "a.img": "", "a.vrt": "", "a.gpkg": "", "a.sdat": "-of SAGA", "cog.tif": "-of COG",
                 "side.tif": "-co PROFILE=BASELINE -co TFW=YES", "point.tif": "-mo AREA_OR_POINT=Point",
                 "mask.tif": "-mask mask,1 -a_nodata none", "nine.tif": "-ot UInt16 -co NBITS=10 -a_nodata 0",
                 "inner.tif": "-mask mask,1 -a_nodata none --config GDAL_TIFF_INTERNAL_MASK YES",
                 "feet.tif": "-a_srs EPSG:32631+6360"}
        for name, options in kinds.items():
            with self.subTest(name):
                subprocess.run(["gdal_translate", "-q", *options.split(), "a.tif", name], cwd=self.folder, check=True,
                               capture_output=True)
                unit = 12000 / 3937 if name == "feet.tif" else 10
                theirs = self.samples(name, 140, "-unscale", "-b", 1)[9:]
                self.assert_close(self.heights(name)[9:], [[SEA + unit * z for z in row] for row in theirs], 0.501)
                self.assertEqual(self.told["voids"], 81)

    def test_gdal_finds_our_place_on_earth(self):
        self.write("a.tif", tiff(hills(), tags=utm(16)))
        self.run_peer("gdalwarp", "-q", "-t_srs", "+proj=laea +lat_0=45 +lon_0=3 +datum=WGS84", "-tr", 16, 16,
                      "-dstnodata", -1, "a.tif", "b.tif")
        for name in "a.tif", "b.tif":
            self.fellmap("convert", name, "w.fell")
            for source in name, "w.fell":
                self.fellmap("convert", source, "ours.tif")
                theirs, ours = (json.loads(self.run_peer("gdalinfo", "-json", "-proj4", path))
                                for path in (name, "ours.tif"))
                self.assertEqual(ours["coordinateSystem"]["proj4"], theirs["coordinateSystem"]["proj4"])
                self.assert_close([ours["geoTransform"]], [theirs["geoTransform"]], 1e-6)

    def test_tiles_in_two_projections_are_joined(self):
        self.write("N44W072.hgt", lzma.decompress((DATA / "N44W072.hgt.xz").read_bytes()))
        self.run_peer("gdal_translate", "-q", "-srcwin", 0, 0, 600, 1201, "N44W072.hgt", "west.tif")
        self.run_peer("gdalwarp", "-q", "-t_srs", "EPSG:32619", "-r", "cubic", "-tr", 40, 40, "N44W072.hgt", "utm.tif")
        options = ["--box", "-71.7,44.2,-71.3,44.4", "--resample", "481x241"]
        self.fellmap("convert", "west.tif", "utm.tif", "joined.tif", *options)
        self.assertGreater(correlation(self.heights("joined.tif", *options[2:]), self.heights("N44W072.hgt", *options)),
                           0.9995)

    def test_lake_umbagog_is_wet(self):
        self.write("N44W072.hgt", lzma.decompress((DATA / "N44W072.hgt.xz").read_bytes()))
        self.fellmap("convert", "N44W072.hgt", "w.fell", "--box", "-71.14,44.68,-71,44.84")
        for _ in range(2):
            # The data has the lake at 378 m.
            wet = sum(row.count(SEA + 3780) + row.count(SEA + 3781) for row in self.water())
            self.assertAlmostEqual(wet * 16 ** 2 / 1e6, 28, delta=4)
            self.fellmap("land", "w.fell", "rivers")

    def test_sparse_and_color_tiffs(self):
        self.write("a.tif", tiff(grid(300, 300, lambda x, y: -9999 if y < 256 else 50), tags=[(42113, "-9999")]))
        for tiled in ("YES", "NO"):
            self.run_peer("gdal_translate", "-q", "-co", "SPARSE_OK=YES", "-co", "TILED=" + tiled, "a.tif", "b.tif")
            self.assert_close(self.heights("b.tif"), grid(300, 300, lambda x, y: SEA + 500))
            self.assertEqual(self.told["voids"], 256 * 300)
        self.write("a.tif", tiff(grid(200, 130, lambda x, y: x), "<B"))
        for options in ["PHOTOMETRIC=RGB", "INTERLEAVE=BAND", "COMPRESS=JPEG -co PHOTOMETRIC=YCBCR"]:
            self.run_peer("gdal_translate", "-q", *["-b", "1"] * 3, "-co", *options.split(), "a.tif", "b.tif")
            self.assert_close(self.heights("b.tif"), grid(200, 130, lambda x, y: 10 * x), 20 * ("JPEG" in options))

    def test_the_transparent_rim_of_a_warped_tiff_is_void(self):
        self.write("a.tif", tiff(grid(130, 130, lambda x, y: 200),
                                 tags=[(33550, [16.0, 16.0, 0.0]), (33922, [0.0] * 6)]))
        for kind in ("Int16", "Float32"):
            self.run_peer("gdalwarp", "-q", "-overwrite", "-dstalpha", "-ot", kind, "-tr", 16, 16,
                          "-te", -160, -2080, 2080, 0, "a.tif", "b.tif")
            self.assert_close(self.heights("b.tif"), grid(140, 130, lambda x, y: SEA + 2000))
            self.assertEqual(self.told["voids"], 10 * 130)

    def test_assimp_reads_the_mesh(self):
        self.fellmap("convert", self.world(hills()), "a.glb", "--region", "5,5,40x30")
        info = self.run_peer("assimp", "info", "a.glb")
        self.assertRegex(info, rf"Faces: +{4 * 40 * 30}\n")
        self.assertRegex(info, r"Maximum point +\(640\.0+ \S+ 480\.0+\)")

    def test_the_white_mountains(self):
        self.write("N44W072.hgt", lzma.decompress((DATA / "N44W072.hgt.xz").read_bytes()))
        source = self.samples("N44W072.hgt", 1201)
        # At 44.5 degrees, a degree of WGS 84 is 79,529 m across and 111,122 m down.
        summit = self.heights("N44W072.hgt", "--region", "3364,4967,200x200")
        self.assertEqual(size_of(self.told), [4972, 6946])
        self.assertAlmostEqual(max(map(max, summit)), SEA + 10 * max(map(max, source)), delta=10)
        self.assert_close(self.heights("N44W072.hgt", "--resample", "1201x1201", "--z-scale", "0.01"),
                          [[SEA + z / 10 for z in row] for row in source], 0.501)

    def test_true_scale_does_not_depend_on_the_projection(self):
        self.write("N44W072.hgt", lzma.decompress((DATA / "N44W072.hgt.xz").read_bytes()))
        # UTM, Web Mercator, New Hampshire's plane in feet, and degrees. The box is 7,953 by 11,112 m.
        for system in (32619, 3857, 3437, 4326):
            self.run_peer("gdalwarp", "-q", "-overwrite", "-t_srs", f"EPSG:{system}", "-te_srs", "EPSG:4326",
                          "-te", -71.55, 44.45, -71.45, 44.55, "-ts", 200, 200, "N44W072.hgt", "a.tif")
            width, height = size_of(self.report("convert", "a.tif", "a.r16"))
            self.assertAlmostEqual(math.hypot(width, height) * 16 / math.hypot(7953, 11112), 1, delta=0.01)

    def test_the_coast_stays_in_place(self):
        path = DATA / "salish_coast.tif"
        found = self.heights(path, "--resample", "477x361", "--z-scale", "0.01")
        self.assert_close([[height < SEA for height in row[::4]] for row in found[::4]],
                          [[z < 0 or (z == 0 and height < SEA) for z, height in zip(row, ours[::4])]
                           for row, ours in zip(self.samples(path, 120), found[::4])])
        self.imported(path, "--resample", "477x361", "--z-scale", 1)
        self.assertEqual(self.told["clamped"], 2735)

    def test_a_mask_becomes_gentle_land_or_sea(self):
        path = DATA / "luxembourg_nodata.tif"
        found = self.heights(path)
        self.assertEqual(self.told["voids"], 3942)
        self.assertTrue(SEA + 1410 <= min(map(min, found)) and max(map(max, found)) <= SEA + 5470)
        self.assertLess(steepest([row[-100:] for row in found[:100]]), 10)
        self.assertEqual(self.heights(path, "--voids", "sea")[0][-1], SEA - 1)
