"""Sheets in layouts: adding, templates, stacking, versions, and variants that survive a resize."""
import json
import sqlite3
import struct
import zlib

from support import CommandTest, read_png

# Each layout's columns and rows of tiles.
SHAPES = {"single": (1, 1), "sides-4x4": (4, 4), "blob-12x4": (12, 4), "blob-7x7": (7, 7), "blob-11x5": (11, 5),
          "blob-running": (12, 4), "corners-4x4": (4, 4), "corners-5x3": (5, 3), "lpc": (3, 6),
          "rpgmaker-a2": (2, 3), "rpgmaker-xp": (3, 4), "minitiles": (5, 1)}
CLEAR, RED, BLUE = bytes(4), b"\xff\0\0\xff", b"\0\0\xff\xff"


def png(width, height, color_at):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    rows = b"".join(b"\0" + b"".join(color_at(x, y) for x in range(width)) for y in range(height))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class SheetTest(CommandTest):
    def terrain(self, *arguments, **more):
        return self.fellmap("terrain", *arguments, **more)

    def template(self, database, layout, *settings):
        self.terrain("add", database, "Moss", "letter=o", f"layout={layout}", *settings, "--template")
        return f"{database}/moss.png"

    def size_of(self, image):
        return struct.unpack_from(">II", self.read(image), 16)

    def picture(self, name, *options):
        self.fellmap("render", name, "--style", "icons", *options, "-o", "out.png", "--force")
        return read_png(self.read("out.png"), with_alpha=True)

    def draw(self, cells, database="db"):
        return self.picture(self.write("map.txt", cells), "--terrain", database)

    def keys(self, database, terrain="Moss"):
        section = self.read(f"{database}/TerrDB.ini").decode().split(f"[{terrain}]")[1].split("[")[0]
        return dict(line.split("=") for line in section.splitlines() if line)


class Adding(SheetTest):
    def test_each_template_has_its_shape_and_is_recognized(self):
        for layout, (columns, rows) in SHAPES.items():
            with self.subTest(layout):
                image = self.template(layout, layout)
                self.assertEqual(self.size_of(image), (32 * columns, 32 * rows))
                self.assertEqual(self.report("check", layout)["problems"], [])
                sheet = self.report("terrain", "add", layout + "2", "Moss", f"image={image}")["sheet"]
                self.assertEqual((sheet["layout"], sheet["tile_size"], sheet["painted_in"]), (layout, [32, 32], False))

    def test_a_new_image_brings_its_own_layout(self):
        images = {layout: self.template(layout, layout) for layout in SHAPES if layout != "single"}
        for old, new in zip(images, [*images][1:] + [*images][:1]):
            with self.subTest(old=old, new=new):
                self.terrain("add", old + "2", "Moss", f"image={images[old]}")
                self.terrain("set", old + "2", "Moss", f"image={images[new]}")
                self.assertEqual(self.keys(old + "2")["layout"], new)

    def test_templates_follow_the_keys(self):
        image = self.template("db", "corners-5x3", "tile_size=15", "variants=1,2", "margin=1", "spacing=2")
        self.assertEqual(self.size_of(image), (2 + 10 * 15 + 9 * 2, 2 + 3 * 15 + 2 * 2))
        halves = "table=11 12 13 14 21 22 23 / 24 31 32 33 34 41 42 / 43 44 51 52 53 54"
        self.assertEqual(self.size_of(self.template("halves", "quarters", halves)), (4 * 32, 2 * 32))

    def test_a_template_may_be_too_large(self):
        self.terrain("add", "db", "Moss", "layout=single", "tile_size=4096", "spacing=4096", "at=4096,0",
                     "table=" + "0 " * 4096, "variants=" + "1," * 64, "--template", code=1)
        self.assertEqual(self.files(), [])

    def test_an_empty_folder_becomes_a_database_and_a_full_one_does_not(self):
        (self.folder / "db").mkdir()
        self.template("db", "lpc")
        self.write("notes/a.txt", "a")
        self.terrain("add", "notes", "Moss", "image=db/moss.png", code=1)

    def test_the_color_comes_from_the_art(self):
        self.terrain("add", "db", "Moss", "image=" + self.write("a.png", png(8, 8, lambda x, y: b"\x12\x34\x56\xff")))
        self.assertEqual(self.keys("db")["color"], "#123456")
        self.assertIn("color: none", self.terrain("show", "db", "Background").out)

    def test_an_unknown_shape_is_refused(self):
        image = self.write("a.png", png(37, 23, lambda x, y: RED))
        self.assertIn("no layout", self.terrain("add", "db", "Moss", f"image={image}", code=1).err)
        self.assertIn("37x23", self.terrain("add", "db", "Moss", f"image={image}", "layout=lpc", code=1).err)
        self.assertIn("PNG", self.terrain("add", "db", "Moss", "image=" + self.write("a.png", "text"), code=1).err)
        self.assertEqual(self.files(), ["a.png"])

    def test_a_part_of_the_image_is_not_taken_on_trust(self):
        image = self.template("three", "corners-4x4", "variants=1,1,1")
        self.assertIn("layout=corners-4x4", self.terrain("add", "db", "Moss", f"image={image}", code=1).err)

    def test_a_new_image_drops_the_gaps_of_the_old_one(self):
        self.template("db", "blob-12x4", "margin=2", "spacing=1")
        self.terrain("set", "db", "Moss", "image=" + self.template("plain", "blob-12x4"))
        self.assertFalse({"margin", "spacing"} & set(self.keys("db")))
        self.assertEqual(self.report("check", "db")["problems"], [])

    def test_slivers_are_refused(self):
        self.write("db/moss.png", self.read(self.template("grid", "blob-12x4", "tile_size=16")))
        self.write("db/TerrDB.ini", "[Database]\nversion=1\n[Moss]\ntype=land\nimage=moss.png\n")
        self.assertRegex(self.fellmap("check", "db", code=1).err, r"(?s)slivers of 6x64.*layout=blob-12x4")

    def test_bad_values_change_nothing(self):
        self.template("db", "lpc")
        before = self.snapshot()
        for setting in ("layout=blub", "rank=1e99", "rank=nan", "rank=1.5", "tile_size=0", "tile_size=x", "at=1",
                        "at=-1,2", "margin=99999999999", "spreads=maybe"):
            self.assertIn(setting, self.terrain("set", "db", "Moss", setting, code=1).err)
        self.assertEqual(self.snapshot(), before)

    def test_a_merge_keeps_an_image_and_its_cutting_together(self):
        self.template("plain", "blob-12x4")
        self.template("spaced", "lpc", "margin=3")
        self.terrain("new", "strip")
        self.terrain("add", "strip", "Moss", "letter=o", "type=land", "--template")
        for ours, theirs in ("plain", "spaced"), ("spaced", "plain"), ("strip", "spaced"), ("spaced", "strip"):
            for side, winner in ("ours", ours), ("theirs", theirs):
                with self.subTest(ours=ours, theirs=theirs, side=side):
                    merged = ours + theirs + side
                    self.terrain("save-as", ours, merged)
                    self.terrain("merge", merged, theirs, "--prefer", side)
                    self.assertTrue(self.draw("oo\n", merged) == self.draw("oo\n", winner))


class Stacking(SheetTest):
    def setUp(self):
        """Moss is red on a cell's left half, and clear on its right. Sand is blue."""
        super().setUp()
        self.write("half.png", png(8, 8, lambda x, y: RED if x < 4 else CLEAR))
        self.terrain("add", "db", "Moss", "letter=o", "image=half.png", "layout=single", "rank=1")
        self.terrain("add", "db", "Sand", "letter=.", "color=#0000ff")

    def halves(self, cells):
        return self.draw(cells)[0][::4]

    def test_a_clear_pixel_shows_the_lower_neighbor_or_the_base(self):
        self.assertEqual(self.halves("~o\n"), [CLEAR, CLEAR, RED, CLEAR])
        self.assertEqual(self.halves(".oo\n"), [BLUE, BLUE, RED, BLUE, RED, CLEAR])
        self.terrain("set", "db", "Sand", "spreads=no")
        self.assertEqual(self.halves(".o\n"), [BLUE, BLUE, RED, CLEAR])
        self.terrain("set", "db", "Moss", "base=Sand")
        self.assertEqual(self.halves("oo\n"), [RED, BLUE, RED, BLUE])

    def test_an_overlay_shows_its_ground(self):
        self.terrain("copy", "db", "Moss", "^Tuft")
        row = self.picture(self.write("map.csv", "Sand^Tuft,Sand\n"), "--terrain", "db")[0]
        self.assertEqual(row[::4], [RED, BLUE, BLUE, BLUE])

    def test_a_base_must_be_lower(self):
        self.terrain("set", "db", "Sand", "base=Moss")
        self.assertIn("lower rank", self.fellmap("check", "db", code=1).err)

    def test_a_world_keeps_the_sheets_and_how_they_stack(self):
        self.terrain("add", "db", "Fern", "letter=f", "layout=lpc", "variants=1,0.3", "sisters=Moss", "--template")
        self.terrain("add", "db", "Wall", "letter=w", "layout=minitiles", "base=Sand", "spreads=no", "--template")
        expected = self.draw("~.offf\nwwofff\nw.~fww\n")
        self.fellmap("convert", "map.txt", "w.fell", "--terrain", "db")
        self.assertTrue(self.picture("w.fell") == expected)

        # Version 0.1.0 would misread such sheets, and refuses the file by this number.
        database = sqlite3.connect(self.folder / "w.fell")
        self.assertGreater(database.execute("PRAGMA user_version").fetchone()[0], 1)
        database.close()

        self.terrain("set", "db", "Fern", "rank=-1")
        self.terrain("swap", "w.fell", "db")
        self.assertTrue(self.picture("w.fell") == self.picture("map.txt", "--terrain", "db") != expected)


class Versions(SheetTest):
    def test_version_1_may_use_the_later_keys_for_its_own_ends(self):
        self.write("db/a.png", png(16, 8, lambda x, y: RED))
        self.write("db/TerrDB.ini", "[Database]\nversion=1\n[o]\ntype=other\nimage=a.png\nrank=high\nmargin=3\n")
        self.assertIn("needs version=2", self.fellmap("check", "db").err)
        self.assertEqual(self.draw("o\n"), [[RED] * 8] * 8)

    def test_the_alpha_of_a_grounds_color_does_not_count(self):
        self.write("db/TerrDB.ini", "[Database]\nversion=1\n[o]\ncolor=#00ff0000\n")
        self.assertEqual(self.picture(self.write("map.txt", "o\n"), "--terrain", "db", "--cell", 8)[0][0], RED)

    def test_the_version_rises_only_when_it_must(self):
        for number, (setting, version) in enumerate([("type=land", 1), ("rank=1", 2), ("color=none", 2)]):
            changed, merged = f"changed{number}", f"merged{number}"
            self.terrain("new", changed)
            self.terrain("add", changed, "Moss", setting)
            self.terrain("new", merged)
            self.terrain("merge", merged, changed)
            for database in changed, merged:
                self.assertEqual(self.keys(database, "Database")["version"], str(version), setting)

    def test_a_file_from_windows(self):
        self.write("db/TerrDB.ini", "\ufeff[Database]\r\nversion=1\r\n")
        self.template("db", "lpc")
        text = self.read("db/TerrDB.ini").decode()
        self.assertTrue(text.startswith("\ufeff[Database]\r\nversion=2\r\n"))
        self.assertEqual(text.count("\n"), text.count("\r\n"))


class Resizing(SheetTest):
    def setUp(self):
        super().setUp()
        self.write("a.png", png(16 * 8, 8, lambda x, y: bytes([x // 8, 0, 0, 255])))
        self.terrain("new", "db")
        self.terrain("add", "db", "Moss", "type=other", "icons=16", "image=a.png", "hex_image=a.png")

    def start(self, grid="square", **more):
        return self.write("a.json", json.dumps({
            "format": "fellmap", "version": 1, "grid": grid, "width": 8, "height": 6,
            "palette": [{"terrain": "Moss"}], "cells": [[0] * 8] * 6, **more}))

    def resize(self, name, left, top):
        self.fellmap("edit", name, "resize", "--left", left, "--top", top, "--terrain", "db")

    def variants(self, name, grid, left=0, top=0):
        """Of the cells that were first at 3,2 to 7,5. An odd shift moves every other column of hexes down."""
        rows = self.picture(name, "--terrain", "db", "--cell", 8)
        cells = [(x + left, y + top + (grid == "hex" and left % 2 and x % 2 == 0))
                 for x in range(3, 8) for y in range(2, 6)]
        return [rows[8 * y + 8 - 4 * (x % 2)][6 * x + 4] if grid == "hex" else rows[8 * y][8 * x] for x, y in cells]

    def test_the_cells_that_stay_keep_their_variants(self):
        for grid in "square", "hex":
            for name in "b.json", "b.fell":
                for left, top in (1, 0), (2, 3), (-3, -1), (-2, 1):
                    with self.subTest(grid=grid, name=name, left=left, top=top):
                        self.fellmap("convert", self.start(grid), name, "--terrain", "db", "--force")
                        before = self.variants(name, grid)
                        self.assertGreater(len(set(before)), 5)
                        self.resize(name, left, top)
                        self.assertEqual(self.variants(name, grid, left, top), before)

    def test_converting_keeps_the_variants(self):
        before = self.variants(self.start(), "square")
        self.resize("a.json", 3, 1)
        self.fellmap("convert", "a.json", "b.fell", "--terrain", "db")
        self.fellmap("convert", "b.fell", "c.json")
        self.assertEqual(self.variants("c.json", "square", 3, 1), before)

    def test_there_and_back_gives_the_same_bytes(self):
        for grid in "square", "hex":
            before = self.read(self.start(grid))
            self.resize("a.json", 2, 3)
            self.assertEqual(json.loads(self.read("a.json"))["variant_origin"], [2, 3])
            for _ in range(2 * (grid == "square")):
                self.fellmap("edit", "a.json", "flip", "horizontal")
            self.resize("a.json", -2, -3)
            self.assertEqual(self.read("a.json"), before)

    def test_the_origin_is_checked(self):
        self.fellmap("info", self.start(variant_origin=[-3.0, 2.0]))
        for origin in [1], [1, 2, 3], [0.5, 0], [2 ** 32 + 1, 0], [2 ** 23, 0], "1,2":
            self.assertIn("origin", self.fellmap("info", self.start(variant_origin=origin), code=1).err)

    def test_the_farthest_origin_can_be_saved(self):
        self.resize(self.start(variant_origin=[2 ** 23 - 1, 0]), 2, 0)
        self.fellmap("info", "a.json")
