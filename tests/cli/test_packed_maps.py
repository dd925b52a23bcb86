"""The core's packed maps and terrain sets, as the command converts them."""
import json
import shutil
import struct
import zlib

from support import ROOT, CommandTest

SAMPLES = ROOT / "tests/data/released"


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def framed(kind, contents):
    body = b"\x89" + kind + b"\r\n\x1a" + numbers(1) + contents
    return body + struct.pack("<I", zlib.crc32(body))


def grass(side):
    """A map's parts before its planes."""
    return numbers(0, side, side, 0, 1) + b"Grass\0\0\0\0" + numbers(0, 0) + numbers(0) * 6


def terrain(name, sheet=numbers(0)):
    """With two icons, and no key."""
    return name + bytes(14) + numbers(0, 0, 0, 5, 2, 0, 0) + bytes(24) + sheet + numbers(0)


class Packed(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "2", self.folder, dirs_exist_ok=True)

    def picture(self, *arguments):
        self.fellmap("render", *arguments, "-o", "picture.png")
        return self.read("picture.png")

    def test_a_file_written_from_the_manual_is_read(self):
        # Row 0 is 0 1 1: a run of one, a difference of 1, a run of one. Row 1 repeats it.
        rows = bytes([1, 4, 1, 5])
        body = (b"\x89FMAP\r\n\x1a" + numbers(1, 0, 3, 2, 0, 2) + b"Grass\0\0\0\0" + numbers(0)
                + b"Water\0Bridge\0\0\0" + numbers(0, 1) + b"ford\0" + numbers(2, 1) + numbers(0) * 6
                + numbers(1) + rows + numbers(0) * 5 + numbers(0))
        self.write("typed.fmap", body + struct.pack("<I", zlib.crc32(body)))
        read = json.loads(self.fellmap("convert", "typed.fmap", "-", "--to", "json").stdout)
        self.assertEqual(read["cells"], [[0, 1, 1]] * 2)
        self.assertEqual(read["palette"][1], {"terrain": "Water", "overlay": "Bridge"})
        self.assertEqual(read["locations"], {"ford": [2, 1]})

    def test_a_built_world_comes_back_whole(self):
        self.fellmap("generate", "continent", "--size", "128x128", "--seed", 1, "-o", "a.fell")
        self.fellmap("new", "b.fell", "--size", "128x128", "--height", 33)
        self.fellmap("land", "b.fell", "route", "road", "--at", "7,2", "--at", "12,7")
        self.fellmap("land", "b.fell", "place", "tree", "--at", "9,9")
        for name in "a", "b":
            self.fellmap("convert", f"{name}.fell", f"{name}.fmap")
            self.fellmap("convert", f"{name}.fmap", f"{name}-back.fell")
            self.fellmap("diff", f"{name}.fell", f"{name}-back.fell")
            for style in "relief", "icons":
                self.assertEqual(self.picture(f"{name}.fmap", "--style", style, "--cell", 6),
                                 self.picture(f"{name}.fell", "--style", style, "--cell", 6))

    def test_a_map_carries_its_own_art_through_an_edit(self):
        self.fellmap("convert", "moor.json", "moor.fmap", "--terrain", "database")
        for name in "moor.json", "moor.fmap":
            self.fellmap("edit", name, "resize", "--left", 1, "--fill", "Sand", "--terrain", "database")
        expected = self.picture("moor.json", "--terrain", "database", "--style", "icons")
        shutil.rmtree(self.folder / "database")
        self.assertEqual(self.picture("moor.fmap", "--style", "icons"), expected)

    def test_a_packed_set_serves_as_its_database_does(self):
        self.fellmap("terrain", "pack", "database", "moor.fset")
        self.assertEqual(self.picture("moor.json", "--terrain", "moor.fset", "--style", "icons"),
                         self.picture("moor.json", "--terrain", "database", "--style", "icons"))
        self.assertEqual(self.fellmap("terrain", "list", "moor.fset").stdout,
                         self.fellmap("terrain", "list", "database").stdout)

    def test_only_a_file_of_its_kind_is_replaced(self):
        for arguments in ("terrain", "pack", "database", "x.fset"), ("convert", "moor.json", "x.fmap"):
            self.write(arguments[-1], "notes")
            self.assertIn("is not replaced", self.fellmap(*arguments, code=1).err)
            self.fellmap(*arguments, "--force")
            self.fellmap(*arguments)

    def test_an_edit_by_another_set_does_not_drop_the_maps_own(self):
        original = (SAMPLES / "packed/moor.fmap").read_bytes()
        self.write("moor.fmap", original)
        edit = "edit", "moor.fmap", "location", "inn", "--at", "1,1", "--terrain"
        self.assertIn("for one without 'Sky'", self.fellmap(*edit, "default", code=1).err)
        self.fellmap("terrain", "set", "database", "Moss", "image=", "layout=", "color=#00ff00")
        self.assertIn("without the art of 'Moss'", self.fellmap(*edit, "database", code=1).err)
        self.assertEqual(self.read("moor.fmap"), original)

        self.fellmap(*edit, "default", "-o", "other.fmap")
        self.fellmap(*edit, "default", "--force")
        self.assertEqual(self.read("moor.fmap"), self.read("other.fmap"))

    def test_heights_that_break_the_slope_rule_are_named(self):
        # Each row is a run of 6, a step of 100 or 101 and a run of 121. The later ones are a run of 128.
        for step, is_named in (b"\x90\x03", False), (b"\x94\x03", True):
            heights = b"\x0b" + step + b"\xf1\x01" + b"\xff\x01" * 127
            self.write("cliff.fmap", framed(b"FMAP", grass(127) + numbers(0, 0, 1) + heights + numbers(0) * 4))
            for arguments in ("check", "cliff.fmap"), ("convert", "cliff.fmap", "cliff.fell"):
                self.assertEqual("tile 5,0 breaks the slope rule" in self.fellmap(*arguments).err, is_named)

    def test_the_limit_on_art_is_for_all_sheets_together(self):
        small = numbers(1, 1, 1, 2, 0, 1, -1) + b"\x03"
        huge = numbers(1, 1024, 1024, 128, 0, 1, -1) + b"\xff\x3f" * (1 << 15)
        self.write("huge.fset", framed(b"FSET", numbers(2) + terrain(b"A", small) + terrain(b"B", huge) + bytes(8)))
        self.assertIn("134217728 pixels of art", self.fellmap("terrain", "list", "huge.fset", code=1).err)

    def test_terrains_and_movement_types_do_not_multiply(self):
        terrains = numbers(5000) + b"".join(terrain(b"T%d" % i) for i in range(5000))
        for count in 1024, 1025:
            rates = numbers(count) + b"".join(b"m%d\0\0" % i + numbers(0, 1) for i in range(count))
            self.write(f"{count}.fmap", framed(b"FMAP", grass(2) + bytes(24) + numbers(1) + terrains + rates
                                               + numbers(0)))
        self.fellmap("convert", "1024.fmap", "many.fell")
        self.assertLess(len(self.read("many.fell")), 1 << 19)
        self.assertIn("1024 movement types", self.fellmap("info", "1025.fmap", code=1).err)

    def test_a_map_is_not_taken_for_a_terrain_set(self):
        for name in "x.fmap", "x.fell":
            self.fellmap("convert", "moor.json", name, "--terrain", "database")
            for arguments in ("terrain", "pack", name, "x.fset"), ("info", "moor.json", "--terrain", name):
                self.assertIn("is a map, and not a terrain set", self.fellmap(*arguments, code=1).err)

    def test_a_merge_leaves_the_built_in_art_out(self):
        for suffix in "fmap", "fell":
            base, ours, theirs, merged = (f"{name}.{suffix}" for name in ("base", "ours", "theirs", "merged"))
            self.fellmap("convert", self.write("map.txt", "....\n....\n"), base)
            self.fellmap("edit", base, "paint", "Water", "--at", "0,0", "-o", ours)
            self.fellmap("edit", base, "paint", "Hills", "--at", "3,1", "-o", theirs)
            self.fellmap("merge", base, ours, theirs, "-o", merged)
            self.assertLess(len(self.read(merged)), 2 * len(self.read(base)))
            self.fellmap("edit", ours, "paint", "Hills", "--at", "3,1")
            self.assertEqual(self.picture(merged, "--style", "icons"), self.picture(ours, "--style", "icons"))

    def test_damage_is_named(self):
        self.fellmap("convert", "moor.json", "moor.fmap")
        self.write("moor.fmap", self.read("moor.fmap")[:-9])
        self.assertRegex(self.fellmap("info", "moor.fmap", code=1).err, "moor.fmap: .*cut short")

    def test_the_first_version_still_opens(self):
        expected = self.picture("moor.json", "--terrain", "database", "--style", "icons")
        self.assertEqual(self.picture(SAMPLES / "packed/moor.fmap", "--style", "icons"), expected)
        self.assertEqual(self.picture("moor.json", "--terrain", SAMPLES / "packed/moor.fset", "--style", "icons"),
                         expected)
