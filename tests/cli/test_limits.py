"""The limits of docs/limits.md, under caps on memory and processor time.

More of them are with their subjects: recipe errors, scripts, Tiled imports, WML, add-on art and unit/test_land.c.
"""
import json
import sqlite3
import struct
import unittest
import zlib
from contextlib import closing
from itertools import product

from heightmaps import bmp, tiff
from support import EXAMPLE, SANITIZED, CommandTest, cap_memory_and_time, size_of
from tiled import zstd_run

MIB = 1 << 20
DATABASE = "[Database]\nversion=1\n"
LAYER = "map M { overlay T { algo=script; mat=Rock; }; };"
NEEDS_THE_CAP = unittest.skipIf(SANITIZED, "it needs a cap on address space")


def png(width, height, *chunks, bits=8, interlaced=False):
    """A gray one, whose header need not be true."""
    header = struct.pack(">IIBBBBB", width, height, bits, 0, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in [(b"IHDR", header), *chunks, (b"IEND", b"")])


def black(width, height):
    return b"IDAT", zlib.compress(bytes((width + 1) * height))


def bare_tiff(width, height, data, **tags):
    """Of 16 bits, with `data` as its only strip or tile. `t259=8` sets that tag."""
    place = {324: 8, 325: len(data)} if "t322" in tags else {273: 8, 279: len(data)}
    entries = {256: width, 257: height, 258: 16, 262: 1, **place, **{int(key[1:]): tags[key] for key in tags}}
    return (b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(entries)) +
            b"".join(struct.pack("<HHII", key, 4, 1, entries[key]) for key in sorted(entries)) + bytes(4))


def json_map(width=1, height=1, names=("A",), **more):
    return json.dumps({"format": "fellmap", "version": 1, "grid": "square", "width": width, "height": height,
                       "palette": [{"terrain": name} for name in names], "cells": [[0]], **more})


class LimitTest(CommandTest):
    def fellmap(self, *arguments, megabytes=256, **more):
        # Each thread reserves address space, so their number must not depend on the machine.
        return super().fellmap(*arguments, "--threads", 1, preexec_fn=lambda: cap_memory_and_time(megabytes), **more)

    def refused(self, pattern, *arguments, code=1, **more):
        """The command names the cause, and leaves no file behind."""
        with self.subTest(pattern, command=arguments[:3]):
            before = self.files()
            self.assertRegex(self.fellmap(*arguments, code=code, **more).err, f"error: .*{pattern}")
            self.assertEqual(self.files(), before)

    def all_refused(self, causes):
        """Checks all files in one run. `causes` has a pattern for each name."""
        said = self.fellmap("check", *causes, "--game-data", "none", code=1).err
        for name, cause in causes.items():
            self.assertRegex(said, f"(?m)^{name}[:0-9]* error: .*{cause}")

    def hollow(self, name, size):
        """A file of zeros that takes no room."""
        with open(self.folder / self.write(name, ""), "wb") as file:
            file.truncate(size)
        return name

    def blank(self, size, *options, name="w.fell"):
        self.fellmap("new", name, "--force", "--size", size, *options)
        return name


class Maps(LimitTest):
    @NEEDS_THE_CAP
    def test_the_largest_world_takes_little_memory(self):
        self.assertIn("over 8192", self.fellmap("new", "w.fell", "--size", "65536x65536", "--height", 50).err)
        self.fellmap("land", "w.fell", "raise", "--at", "65535,65535", "--by", 2)
        self.assertEqual(self.report("info", "w.fell", "--at", "65535,65535")["point"]["meters"], 52)
        self.refused("65536", "edit", "w.fell", "resize", "--left", 1)

    def test_sides(self):
        self.assertEqual(self.fellmap("new", "a.json", "--size", "8192x1").err, "")
        self.assertEqual(size_of(self.report("info", self.write("a.txt", "." * 65536))), [65536, 1])
        self.refused("1 to 65536", "new", "b.json", "--size", "1x65537", code=2)
        for size in "127x128", "128x65537":
            self.refused(" to 65536", "new", "w.fell", "--size", size, "--height", 1, code=2)
        self.refused("65536", "edit", "a.json", "resize", "--left", 2 ** 31 - 1, "--right", 2 ** 31 - 1, code=2)
        self.all_refused({self.write("wide.txt", "." * 65537): "65536", self.write("tall.txt", ".\n" * 65537): "65536",
                          self.write("wide.csv", "A," * 65536 + "A"): "65536",
                          self.write("tall.csv", "A\n" * 65537): "65536",
                          self.write("tall.map", "Gg, Gg\n" * 65535): "65534"})

    def test_heights(self):
        self.assertEqual(self.fellmap("new", "w.fell", "--size", "128x128", "--height", 1024).err, "")
        self.assertIn("above 1024 m",
                      self.fellmap("new", "w.fell", "--size", "128x128", "--height", 6553.5, "--force").err)
        self.refused("6553.5", "land", "w.fell", "raise", "--at", "5,5", "--by", 0.1)
        self.refused("6553.5", "new", "w.fell", "--size", "128x128", "--height", 6553.6, code=2)

    def test_palettes_and_locations(self):
        names = [f"T{i:05}" for i in range(65537)]
        places = [(name, [0, 0]) for name in names]
        self.fellmap("info", self.write("a.json", json_map(names=names[1:], locations=dict(places[1:]))))
        self.all_refused({self.write("a.json", json_map(names=names)): "65536",
                          self.write("b.json", json_map(locations=dict(places))): "65536 locations",
                          self.write("a.csv", "".join(f"{name},A\n" for name in names[1:])): "65536 terrains"})

    def test_names(self):
        self.fellmap("info", self.write("a.json", json_map(names=["n" * 255], locations={"n" * 255: [0, 0]})))
        self.all_refused({self.write("a.json", json_map(names=["n" * 256])): "255",
                          self.write("b.json", json_map(locations={"n" * 256: [0, 0]})): "255"})

    def test_file_sizes(self):
        limits = {"a.json": 4096, "a.tmx": 4096, "a.tmj": 4096, "a.bmp": 4096, "a.map": 256, "a.cfg": 256,
                  "a.txt": 256, "a.csv": 256, "a.recipe": 1, "db/TerrDB.ini": 16}
        self.all_refused({self.hollow(name, size * MIB + 1): f"limit of {size} MiB" for name, size in limits.items()})
        self.refused("4 MiB", "check", self.write("L.txt", LAYER), "--script", self.hollow("Script.c", 4 * MIB + 1))

    @NEEDS_THE_CAP
    def test_input_without_end(self):
        self.refused("256 MiB", "info", "/dev/zero", megabytes=1024)
        self.refused("memory", "info", "/dev/zero", "--from", "json")

    def test_what_is_too_large_to_write_or_weigh(self):
        self.blank("4097x4096", "--grid", "hex", "--fill", "Gg", "--game-data", "none")
        self.refused("16777216 cells", "convert", "w.fell", "a.map")
        self.refused("16777216 cells", "balance", "w.fell")
        self.refused("268435456 cells", "convert", self.blank("16385x16384"), "a.tmx")
        self.refused("1073741824", "convert", self.blank("32769x32768"), "Map.bmp")
        self.refused("4194304 tiles", "convert", self.blank("2050x2049", "--height", 50), "a.glb")

    def test_wesnoth_loads_999_hexes_a_side(self):
        check = ["check", "a.map", "--game-data", "none"]
        self.write("a.map", "Gg, Gg, Gg\n" * 1001)
        self.assertIn("0 errors", self.fellmap(*check).out)
        self.write("a.map", "Gg, Gg, Gg\n" * 1002)
        self.refused("1001 hexes a side, its border included", *check)

    def test_sides_to_weigh(self):
        def with_sides(count):
            starts = ", ".join(f"{side + 1} Kh" for side in range(count))
            rim = ", ".join(["Gg"] * (count + 2))
            return "balance", self.write("a.map", f"{rim}\nGg, {starts}, Gg\n{rim}\n"), "--game-data", "none"
        self.assertEqual(len(self.report(*with_sides(100), "--movetype", "smallfoot")["sides"]), 100)
        self.refused("100 sides", *with_sides(101))


class Land(LimitTest):
    def test_routes(self):
        zigzag = [word for y in range(18) for word in ("--at", f"{y % 2 * 65000},{4 * y}")]
        self.refused("1048576 tiles", "land", self.blank("65536x128", "--height", 50), "route", "road", *zigzag)

    def test_weather(self):
        self.blank("128x128", "--height", 50)
        self.refused("100000", "land", "w.fell", "erode", "--ticks", 100001, code=2)
        self.refused("1000", "land", "w.fell", "erode", "--strength", 1001, code=2)
        self.refused("2048", "land", "w.fell", "quake", "--at", "5,5", "--radius", 2049, code=2)
        self.refused("6553.5", "land", "w.fell", "quake", "--at", "5,5", "--by", 6553.6, code=2)


class Pictures(LimitTest):
    def test_sides(self):
        self.blank("65536x1", name="a.json")
        widest = self.fellmap("render", "a.json", "--cell", 16, "-o", "-").stdout
        self.assertEqual(struct.unpack_from(">II", widest, 16), (1048576, 16))
        for cell, code in (17, 1), (2 ** 31 - 1, 2):
            self.refused("1048576", "render", "a.json", "--cell", cell, "-o", "a.png", code=code)

    def test_coordinates(self):
        self.blank("1025x1", name="a.json")
        command = ["render", "a.json", "--coordinates", "-o", "a.png"]
        self.refused("1024 cells a side", *command)
        for more, width in (["--region", "0,0,1024x1"], 1024 * 56), (["--cell", 12], 1025 * 12):
            self.fellmap(*command, *more)
            self.assertEqual(struct.unpack_from(">I", self.read("a.png"), 16), (width,))

    def test_contact_sheets(self):
        sheet = ["generate", EXAMPLE, "--size", "4x4", "-o", "a.png", "--seeds"]
        for seeds in "1-1025", "0-2147483647":
            self.assertIn("1024", self.fellmap(*sheet, seeds, code=2).err)
        self.refused("268435456 pixels", *sheet, "1-4", "--cell", 2049)

    def test_tiles_for_tiled(self):
        for cell in 5, 4097:
            self.refused("6 to 4096", "convert", self.write("a.txt", "."), "a.tmx", "--cell", cell)
        self.refused("268435456 pixels", "convert", "a.txt", "a.tmx", "--cell", 4096)


class Terrain(LimitTest):
    def with_sheet(self, image):
        self.write("db/a.png", image)
        return "check", self.write("db/TerrDB.ini", DATABASE + "[A]\ntype=other\nicons=2\nimage=a.png\n")

    def test_sections(self):
        self.write("db/TerrDB.ini", DATABASE + "[Edge]\n[Unexplored]\n" + "".join(f"[T{i}]\n" for i in range(4093)))
        self.assertEqual(len(self.report("terrain", "list", "db")["terrains"]), 4095)
        before = self.read("db/TerrDB.ini")
        self.refused("4096 sections", "terrain", "add", "db", "More")
        self.assertEqual(self.read("db/TerrDB.ini"), before)
        self.refused("4096 sections", "check", self.write("db/TerrDB.ini", before + b"[More]\n"))
        self.refused("4096 sections", "check", self.write("db/TerrDB.ini", DATABASE + "[A]\n" * 4000000))
        self.refused("524288 lines", "check", self.write("db/TerrDB.ini", DATABASE + "\n" * 16000000))

    def test_a_database_does_not_outgrow_its_file(self):
        before = DATABASE + "[A]\n" + ("; " + "x" * 1021 + "\n") * (16 * 1024 - 1)
        self.write("db/TerrDB.ini", before)
        self.refused("16 MiB", "terrain", "set", "db", "A", "description=" + "x" * 1024)
        self.assertTrue(self.read("db/TerrDB.ini") == before.encode())

    def test_ids(self):
        self.fellmap("terrain", "new", "db")
        self.fellmap("terrain", "add", "db", "n" * 48)
        self.refused("48", "terrain", "add", "db", "n" * 49)

    def test_sheets(self):
        self.fellmap(*self.with_sheet(png(2048, 4096, black(2048, 4096))))
        self.refused("4096 pixels", *self.with_sheet(png(2048, 4097, black(2048, 4097))))
        for image in png(8194, 8192, black(1, 1)), bmp(8194, 8192):
            self.refused("67108864 pixels", *self.with_sheet(image))

    def test_aliases(self):
        def cost(levels, ways):
            codes = [f"Y{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(levels)] + ["Gt"]
            self.write("a.cfg", "".join(f"[terrain_type]\nstring={code}\naliasof={','.join([under] * ways)}\n"
                                        "[/terrain_type]\n" for code, under in zip(codes, codes[1:])))
            shown = self.report("terrain", "show", "Yaa", "--terrain", "a.cfg", "--game-data", "none")
            return shown["terrains"][0]["movetypes"]["smallfoot"]["cost"]
        self.assertEqual([cost(90, 1), cost(110, 1), cost(8, 2), cost(60, 2)], [1, 99, 1, 99])


class Recipes(LimitTest):
    def refused_recipe(self, pattern, text, *options):
        self.refused(pattern, "generate", self.write("a.recipe", text), "--seed", 1, "-o", "a.json", *options)

    def test_includes(self):
        for i in range(1, 17):
            self.write(f"{i}.recipe", f'include "{i + 1}.recipe";')
        self.write("17.recipe", "map M { };")
        self.fellmap("check", "1.recipe")
        self.refused_recipe("16", 'include "1.recipe";')

    def test_layers_and_their_work(self):
        doubling = "overlay T0 { };" + "".join(f"overlay T{i + 1} {{ T{i}; T{i}; }};" for i in range(40))
        self.refused_recipe("100000 layers", doubling + "map M { T40; };")
        self.refused_recipe("64 levels", "map M { " + "overlay { " * 65 + "};" * 66)
        for pattern, layer in [("1000000", "algo=scatter; count=1000001;"), ("10000", "turbulence=10; lambda=10001;"),
                               ("4000000 steps", "algo=mandel; a=4000001;")]:
            self.refused_recipe(pattern, f"map M {{ overlay {{ mat=A; {layer} }}; }};")

    def test_play(self):
        for text in ("symmetry=mirror; map M { overlay { algo=noise; mat=Forest; }; };",
                     "map M { starts { count=2; }; };", "map M { roads { mat=Road; }; };",
                     "map M { overlay { algo=reach; mat=Forest; }; };"):
            self.refused_recipe("4096x4096", "terrain=default;" + text, "--size", "4097x4096")
        self.refused_recipe("4096x4096", "size=128x128; map M { height { set=50; }; };", "--grid", "hex",
                            "--size", "4097x4096")
        self.refused_recipe("12", "terrain=default; map M { starts { count=13; }; };")
        self.refused_recipe("60", "terrain=default; map M { starts { count=2; b=61; }; };")

    def test_scripts(self):
        def check(body):
            self.write("Script.c", f"func ScriptAlgoT() {{ {body} }}")
            return "check", self.write("L.txt", LAYER), "--script", "Script.c"
        self.fellmap(*check("".join(f"var v{i};" for i in range(990))))
        self.refused("1000 variables", *check("".join(f"var v{i};" for i in range(1001))))
        for body in "return " + "(" * 100000, "{" * 100000 + "}" * 100000, "return " + "!" * 100000:
            self.refused("200 levels", *check(body))

    def test_the_zoomed_landscape(self):
        self.write("A.ocs/Landscape.txt", "map M { };")
        self.write("A.ocs/Scenario.txt", "[Landscape]\nMapZoom=10\n")
        self.refused("65536", "generate", "A.ocs", "--size", "6554x1", "--zoom", "--seed", 1, "-o", "a.png")


class Claims(LimitTest):
    """Small files whose header promises much."""

    def test_sizes_past_the_limit(self):
        for side in 65537, 2 ** 31 - 1:
            self.write("a.r16.json", json.dumps({"width": side, "height": side}))
            files = {"a.png": png(side, side, black(1, 1)), "a.pgm": f"P5 {side} {side} 255 x", "a.r16": "xx",
                     "a.tif": bare_tiff(side, 200, b"xx"), "a.bmp": bmp(side, -side), "a.json": json_map(side, side)}
            self.all_refused({self.write(name, contents): "65536" for name, contents in files.items()})

    def test_the_largest_size_without_its_data(self):
        side = 65536
        self.write("a.r16.json", json.dumps({"width": side, "height": side}))
        self.all_refused({self.write("a.png", png(side, side, black(1, 1))): "damaged",
                          self.write("a.pgm", f"P5 {side} {side} 255 x"): "ends",
                          self.write("a.ppm", f"P3 {side} {side} 255 1"): "ends",
                          self.write("a.tif", bare_tiff(side, side, b"xx", t259=8)): "no sound TIFF",
                          self.write("a.bmp", bmp(side, side)): "truncated", self.write("a.r16", "xx"): "bytes",
                          self.write("a.json", json_map(side, side)): "row 0"})

    def test_what_cannot_be_read_in_bands(self):
        self.refused("512 MiB", "info", self.write("a.png", png(16384, 16385, black(1, 1), bits=16, interlaced=True)))
        self.refused("512 MiB", "info", self.write("a.tif", bare_tiff(200, 200, b"xx", t322=16384, t323=16400)))
        self.write("a.tif", bare_tiff(65536, 4097, b"xx", t259=8, t279=512 * MIB + 2))
        with open(self.folder / "a.tif", "ab") as file:
            file.truncate(513 * MIB)
        self.refused("512 MiB", "info", "a.tif")

    def test_a_spacing_that_would_enlarge_much(self):
        spacing, projected = (33550, [160.0, 160.0, 0.0]), (34735, [1, 1, 0, 1, 1024, 0, 1, 1])
        self.write("a.tif", tiff([[0] * 20] * 20, tags=[spacing, (33922, [0.0] * 6), projected]))
        self.assertEqual(size_of(self.report("convert", "a.tif", "w.fell")), [153, 153])
        self.write("strip.pgm", b"P5 3000 2 255 " + bytes(6000))
        self.refused("too narrow", "convert", "strip.pgm", "w.fell")
        self.refused("65536", "convert", "a.tif", "w.fell", "--resample", "65537x128", code=2)


class Expansion(LimitTest):
    """Small files that unpack to gigabytes."""
    TEXT = zlib.compress(b"x" * 7 * MIB)

    @NEEDS_THE_CAP
    def test_texts_in_a_png_are_not_unpacked(self):
        for chunk in (b"zTXt", b"a\0\0" + self.TEXT), (b"iTXt", b"a\0\1\0\0\0" + self.TEXT):
            self.write("db/a.png", png(128, 128, *[chunk] * 900, black(128, 128)))
            self.write("db/TerrDB.ini", DATABASE + "[A]\ntype=other\nicons=2\nimage=a.png\n")
            with self.subTest(chunk[0]):
                self.assertEqual(size_of(self.report("info", "db/a.png")["heights"]), [128, 128])
            with self.subTest(chunk[0]):
                self.assertEqual(self.report("check", "db")["problems"], [])

    @NEEDS_THE_CAP
    def test_pixels_past_the_last_row_are_not_kept(self):
        packer = zlib.compressobj()
        start, more = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
        endless = start + more * 4096
        self.write("a.png", png(128, 128, (b"IDAT", endless)))
        self.write("db/a.png", self.read("a.png"))
        self.write("db/TerrDB.ini", DATABASE + "[A]\ntype=other\nicons=2\nimage=a.png\n")
        self.refused("more data than", "info", "a.png")
        self.assertEqual(self.report("check", "db")["problems"], [])
        self.write("a.tif", bare_tiff(128, 128, endless, t259=8))
        self.assertEqual(self.report("info", "a.tif")["heights"]["highest"], 0)

    def test_each_part_of_a_world(self):
        self.blank("128x128", "--height", 50)
        self.fellmap("land", "w.fell", "raise", "--at", "5,5", "--by", 1)
        good = self.read("w.fell")
        blocks = zstd_run(1 << 15)[6:]
        with closing(sqlite3.connect(self.folder / "w.fell")) as world:
            parts = [part for part, in world.execute("SELECT id FROM blobs")]
        causes = {}
        for part, (claim, cause) in product(parts, [(1 << 32, "too large"), (100, "damaged")]):
            frame = b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", claim) + blocks
            blob = struct.pack("<I", zlib.crc32(struct.pack("<q", part) + frame)) + frame
            name = self.write(f"w{part}-{claim}.fell", good)
            with closing(sqlite3.connect(self.folder / name, isolation_level=None)) as world:
                world.execute("PRAGMA synchronous = OFF")
                world.execute("UPDATE blobs SET data = ? WHERE id = ?", (blob, part))
            causes[name] = cause
        self.all_refused(causes)
