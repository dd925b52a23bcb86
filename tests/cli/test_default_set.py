"""The built-in terrain set and its art."""
import configparser
import itertools
import json
import random

from support import CommandTest, read_png

IDS = """Edge Unexplored Grass Water Shallow River Lake Canal Beach Farmland Forest Hills Mountains Peaks Swamp Steppe
Tundra Desert Snow Road Track Bridge Village Castle Keep Bedrock Cave Dirt Lava
^Road ^Track ^Bridge ^Trees ^Village""".split()
STEPS = {"square": [(0, -32), (32, 0), (0, 32), (-32, 0)],
         "hex": [(0, -32), (24, -16), (24, 16), (0, 32), (-24, 16), (-24, -16)]}
BOX = set(itertools.product(range(32), repeat=2))
# The pixels whose middles lie within the outline.
OUTLINES = {"square": BOX, "hex": {(x, y) for x, y in BOX if abs(x - 15.5) + abs(y - 15.5) / 2 < 16}}
BLOB_12X4 = """16 20 84 80 213 92 116 87 28 125 124 112 / 17 21 85 81 29 127 253 113 31 119 - 245 /
1 5 69 65 23 223 247 209 95 255 221 241 / 0 4 68 64 117 71 197 93 7 199 215 193"""
AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
# River mouths, a wide river, shallows beside deep water, and dirt in a cave.
JOINS = """\
~~~~~~~~~~~~XXXXXX
~--~~~~~~~~~XXXXXX
~-....rr~~~~XuueeX
~-.....r..~~XuuXeX
~~..rrrr..~~XXXXeX
~~..rrrr.~~~XXXXXX
~~......~~~~XXXXXX
~~~~~~~~~~~~XXXXXX
"""


def world(grid, palette, cells):
    return json.dumps({"format": "fellmap", "version": 1, "grid": grid, "width": len(cells[0]), "height": len(cells),
                       "palette": palette, "cells": cells})


def seam(grid, side):
    """Each pixel on that side, with the one that it touches in the neighbor's icon."""
    across, down = STEPS[grid][side]
    return [((x, y), beyond) for x, y in OUTLINES[grid] for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0))
            if (beyond := (x + dx - across, y + dy - down)) in OUTLINES[grid]]


def meetings(grid, side):
    """The pairs of icons that meet on that side, where both have the same cells at its ends."""
    count = len(STEPS[grid])
    back = side + count // 2

    def flanks(icon, at, turn):
        return [icon >> 1 + (at + offset) % count & 1 for offset in (-turn, 0, turn)]
    icons = range(2 << count)
    return [(ours, theirs) for ours in icons for theirs in icons
            if flanks(ours, side, 1)[1] and flanks(ours, side, 1) == flanks(theirs, back, -1)]


def blob_mask(cells, x, y):
    """A diagonal counts only if both sides beside it do."""
    has = [(x + dx, y + dy) in cells for dx, dy in AROUND]
    return sum((has[i] and (i % 2 == 0 or has[i - 1] and has[(i + 1) % 8])) << i for i in range(8))


def blob_meetings(dx, dy):
    """All pairs of masks that a cell and its neighbor in that direction can have."""
    pair = {(0, 0), (dx, dy)}
    others = sorted({(x + u, y + v) for x, y in pair for u, v in AROUND} - pair)
    patches = (pair | set(itertools.compress(others, bits)) for bits in itertools.product((0, 1), repeat=len(others)))
    return {(blob_mask(cells, 0, 0), blob_mask(cells, dx, dy)) for cells in patches}


def difference(first, second):
    """Of two RGBA pixels, as they look on black."""
    return sum(abs(a * first[3] - b * second[3]) for a, b in zip(first[:3], second[:3])) / 255


def is_blue(color):
    return color[2] > color[0] + 48


def is_green(color):
    return color[1] > color[0] + 24 and color[1] > color[2] + 24


class Database(CommandTest):
    def test_it_has_its_terrains_and_checks_clean(self):
        self.assertEqual([terrain["id"] for terrain in self.report("terrain", "list", "default")["terrains"]], IDS)
        self.assertIn("Deep water", self.fellmap("terrain", "show", "Water", "--terrain", "default").out)
        self.fellmap("terrain", "save-as", "default", "copy")
        self.assertIn("0 errors, 0 warnings", self.fellmap("check", "default").out)
        done = self.fellmap("check", "copy")
        self.assertIn("0 errors, 0 warnings", done.out + done.err)

    def test_it_cannot_be_changed(self):
        self.fellmap("terrain", "new", "db")
        for operation in (["new", "default"], ["add", "default", "A"], ["set", "default", "Grass", "name=A"],
                          ["copy", "default", "Grass", "A"], ["remove", "default", "Grass"], ["lock", "default", "a"],
                          ["merge", "default", "db"], ["delete", "default", "--yes"], ["save-as", "db", "default"]):
            self.assertIn("terrain save-as", self.fellmap("terrain", *operation, code=1).err)
            self.assertEqual(self.files(), ["db"])

    def test_a_folder_of_its_name_is_another_database(self):
        self.fellmap("terrain", "new", "./default")
        self.assertEqual(len(self.report("terrain", "list", "./default")["terrains"]), 2)
        self.assertEqual(len(self.report("terrain", "list", "default")["terrains"]), len(IDS))
        self.fellmap("terrain", "delete", "default", "--yes", code=1)
        self.assertEqual(self.files(), ["default"])

    def test_copies_give_the_same_picture(self):
        self.fellmap("terrain", "save-as", "default", "copy")
        self.fellmap("terrain", "new", "merged")
        self.fellmap("terrain", "merge", "merged", "default", "--prefer", "theirs")
        palette = [{"terrain": "Grass", "overlay": name[1:]} if name[0] == "^" else {"terrain": name} for name in IDS]
        for grid in STEPS:
            self.write("map.json", world(grid, palette, [list(range(len(IDS)))] * 2))
            pictures = set()
            for database in ("default", "copy", "merged"):
                self.fellmap("render", "map.json", "-o", "map.png", "--style", "icons", "--terrain", database)
                pictures.add(self.read("map.png"))
            self.assertEqual(len(pictures), 1)
            self.assertGreater(len({color for row in read_png(pictures.pop()) for color in row}), 4 * len(IDS))


class ArtTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.fellmap("terrain", "save-as", "default", "db")
        self.ini = configparser.ConfigParser()
        self.ini.read(self.folder / "db/TerrDB.ini")

    def sheet(self, name, grid):
        return self.read("db/" + self.ini[name]["hex_image" if grid == "hex" else "image"])


class HexArt(ArtTest):
    def test_icons_cover_exactly_their_outline(self):
        for name in IDS:
            with self.subTest(name=name):
                rows = read_png(self.sheet(name, "hex"), with_alpha=True)
                inside, outside = ({color[3] for x, y in part for color in rows[y][x::32]}
                                   for part in (OUTLINES["hex"], BOX - OUTLINES["hex"]))
                self.assertLessEqual(outside, {0})
                self.assertLessEqual({0, 255} if name[0] == "^" else inside, inside if name[0] == "^" else {255})

    def test_shores_and_ways_go_on_in_the_next_icon(self):
        """Where grass ends on one side of a seam, it ends on the other, give or take a slant."""
        names = "Water Shallow River Lake Canal Road Track Desert Snow Dirt Bedrock".split()
        for name in names:
            green = [[is_green(color) for color in row] for row in read_png(self.sheet(name, "hex"))]
            for side in range(len(STEPS["hex"]) // 2):
                pairs = seam("hex", side)
                worst = max(sum(green[y][32 * ours + x] != green[v][32 * theirs + u] for (x, y), (u, v) in pairs)
                            for ours, theirs in meetings("hex", side))
                with self.subTest(name=name, side=side):
                    self.assertLessEqual(worst, 5)

    def test_what_stands_on_a_seam_has_both_halves(self):
        """A tree or a mountain that only one icon draws would make a sharper step than any within."""
        for name in "Forest Hills Mountains Swamp Cave Lava".split():
            rows = read_png(self.sheet(name, "hex"))

            def step(ours, x, y, theirs, u, v):
                return sum(abs(a - b) for a, b in zip(rows[y][32 * ours + x], rows[v][32 * theirs + u]))
            for side in range(len(STEPS["hex"]) // 2):
                pairs, icons = seam("hex", side), meetings("hex", side)[::7]
                dx, dy = STEPS["hex"][side]
                dx, dy = (1, 0) if dx else (0, dy // 32)
                across = sum(step(ours, *a, theirs, *b) for ours, theirs in icons for a, b in pairs)
                within = sum(step(ours, x, y, ours, x - dx, y - dy) + step(theirs, u, v, theirs, u + dx, v + dy)
                             for ours, theirs in icons for (x, y), (u, v) in pairs) / 2
                with self.subTest(name=name, side=side):
                    self.assertLess(across, 1.5 * within)


class SquareArt(ArtTest):
    def blobs(self):
        return [name for name in IDS if self.ini[name].get("layout", "").startswith("blob")]

    def icons(self, name):
        """From each mask to its icons, as rows of pixels. The masks are those that the database states."""
        rows, found = read_png(self.sheet(name, "square"), with_alpha=True), {}
        for y, line in enumerate(self.ini[name].get("table", BLOB_12X4).split("/")):
            for x, mask in enumerate(line.split()):
                if mask != "-":
                    icon = [row[32 * x:32 * x + 32] for row in rows[32 * y:32 * y + 32]]
                    found.setdefault(int(mask), []).append(icon)
        return found

    def seams(self, first, second, depth=1):
        """For all icons that can meet: the lines of pixels in each, from their seam inward."""
        for dx, dy in ((1, 0), (0, 1)):
            def lines(icons, places):
                return {mask: [tuple(tuple(icon[at] if dy else (row[at] for row in icon)) for at in places)
                               for icon in variants] for mask, variants in icons.items()}
            ours, theirs = lines(first, range(31, 31 - depth, -1)), lines(second, range(depth))
            yield from {pair for a, b in blob_meetings(dx, dy) for pair in itertools.product(ours[a], theirs[b])}

    def render(self, text):
        self.fellmap("render", self.write("map.txt", text), "--style", "icons", "-o", "map.png")
        return read_png(self.read("map.png"), with_alpha=True)

    def test_rims_go_on_in_the_next_icon(self):
        """Where a ground ends on one side of a seam, it ends on the other, give or take a slant."""
        for name in "Water Shallow River Lake Canal Beach Desert Snow Dirt Cave Bedrock Lava".split():
            icons = self.icons(name)
            worst = max(sum(abs(a[3] - b[3]) > 128 for a, b in zip(ours, theirs))
                        for (ours,), (theirs,) in self.seams(icons, icons))
            with self.subTest(name=name):
                self.assertLessEqual(worst, 4)

    def test_no_seam_is_sharper_than_the_art_beside_it(self):
        """Half a tree, or a texture that does not go on, would be. Masonry has joints on its seams."""
        for name in sorted(set(self.blobs()) - {"Canal", "Castle", "Keep"}):
            icons = self.icons(name)
            across = within = 0
            for ours, theirs in self.seams(icons, icons, depth=2):
                across += sum(map(difference, ours[0], theirs[0]))
                within += (sum(map(difference, *ours)) + sum(map(difference, *theirs))) / 2
            with self.subTest(name=name):
                self.assertLess(across, 1.5 * within)

    def test_sister_waters_share_their_waterline(self):
        waters = {name: self.icons(name) for name in ("Shallow", "River", "Lake", "Canal")}

        def is_wet(color):
            return color[3] == 255 and color[2] > color[0] + 8
        for first, second in itertools.permutations(waters, 2):
            worst = max(sum(is_wet(a) != is_wet(b) for a, b in zip(ours, theirs))
                        for (ours,), (theirs,) in self.seams(waters[first], waters[second]))
            with self.subTest(first=first, second=second):
                self.assertLessEqual(worst, 6)

    def test_ways_go_on_in_the_next_icon(self):
        for name, side in itertools.product(["Road", "Track", "^Road", "^Track"], (1, 2)):
            rows, pairs = read_png(self.sheet(name, "square"), with_alpha=True), seam("square", side)
            worst = max(sum(abs(rows[y][32 * ours + x][3] - rows[v][32 * theirs + u][3]) > 128
                            for (x, y), (u, v) in pairs) for ours, theirs in meetings("square", side))
            with self.subTest(name=name, side=side):
                self.assertLessEqual(worst, 2)

    def test_no_mix_of_terrains_leaves_a_hole(self):
        """Each pair has a block of cells, which also meets the blocks around it."""
        letters = [self.ini[name]["letter"] for name in IDS if name[0] != "^"]
        choose = random.Random(1).choice
        text = "".join("".join(choose(first + second) for second in letters for _ in range(2)) + "\n"
                       for first in letters for _ in range(2))
        self.assertEqual({color[3] for row in self.render(text) for color in row}, {255})

    def test_grass_stays_out_of_caves_and_open_water(self):
        rows = self.render(JOINS)

        def area(left, top, right, bottom):
            return [color for row in rows[int(32 * top):int(32 * bottom)]
                    for color in row[int(32 * left):int(32 * right)]]
        self.assertFalse(any(map(is_green, area(11, 0, 18, 8))))
        for name, box in dict(sea=(0, 0, 11, 1.6), mouth=(7, 1, 11, 2.6), river=(5, 4.4, 7, 5.6)).items():
            with self.subTest(name=name):
                self.assertTrue(all(map(is_blue, area(*box))))

    def test_shallows_deepen_gradually(self):
        rows = self.render("--~~\n" * 8)
        greens = [sum(row[x][1] for row in rows) / len(rows) for x in range(128)]
        self.assertGreater(greens[0] - greens[-1], 30)
        self.assertLess(max(abs(a - b) for a, b in zip(greens, greens[1:])), 6)

    def test_grounds_meet_without_grass_between(self):
        grass = {color for row in read_png(self.sheet("Grass", "square"), with_alpha=True) for color in row
                 if is_green(color)}
        for pair in itertools.combinations("dsbeuX~-lr", 2):
            rows = self.render("{0}{0}{1}\n{0}{1}{1}\n{1}{1}{0}\n".format(*pair))
            with self.subTest(pair=pair):
                self.assertFalse(grass & {color for row in rows for color in row})
