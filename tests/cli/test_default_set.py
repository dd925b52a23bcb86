"""The built-in terrain set and its art."""
import configparser
import itertools
import json
import struct

from support import CommandTest, read_png

IDS = """Edge Unexplored Grass Water Shallow River Lake Canal Beach Farmland Forest Hills Mountains Peaks Swamp Desert
Snow Road Track Bridge Village Castle Keep Bedrock Cave Dirt Lava ^Road ^Track ^Bridge ^Trees ^Village""".split()
STEPS = {"square": [(0, -32), (32, 0), (0, 32), (-32, 0)],
         "hex": [(0, -32), (24, -16), (24, 16), (0, 32), (-24, 16), (-24, -16)]}
BOX = set(itertools.product(range(32), repeat=2))
# The pixels whose middles lie within the outline.
OUTLINES = {"square": BOX, "hex": {(x, y) for x, y in BOX if abs(x - 15.5) + abs(y - 15.5) / 2 < 16}}


def world(grid, palette, cells):
    return json.dumps({"format": "fellmap", "version": 1, "grid": grid, "width": len(cells[0]), "height": len(cells),
                       "palette": palette, "cells": cells})


def alphas(png):
    """From each color of a PNG's palette to the alphas that it has there."""
    colors, opacity = (png[at + 4:at + 4 + struct.unpack_from(">I", png, at - 4)[0]]
                       for at in (png.index(b"PLTE"), png.index(b"tRNS")))
    found = {}
    for index, alpha in enumerate(opacity):
        found.setdefault(colors[3 * index:3 * index + 3], set()).add(alpha)
    return found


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


class Art(CommandTest):
    def setUp(self):
        super().setUp()
        self.fellmap("terrain", "save-as", "default", "db")
        self.ini = configparser.ConfigParser()
        self.ini.read(self.folder / "db/TerrDB.ini")

    def sheet(self, name, grid):
        return self.read("db/" + self.ini[name]["hex_image" if grid == "hex" else "image"])

    def test_icons_cover_exactly_their_outline(self):
        for name, (grid, outline) in itertools.product(IDS, OUTLINES.items()):
            with self.subTest(name=name, grid=grid):
                rows, alpha = read_png(self.sheet(name, grid)), alphas(self.sheet(name, grid))
                inside, outside = ({value for color in {color for x, y in part for color in rows[y][x::32]}
                                    for value in alpha[color]} for part in (outline, BOX - outline))
                self.assertLessEqual(outside, {0})
                self.assertLessEqual({0, 255} if name[0] == "^" else inside, inside if name[0] == "^" else {255})

    def test_shores_and_ways_go_on_in_the_next_icon(self):
        """Where grass ends on one side of a seam, it ends on the other, give or take a slant."""
        names = "Water Shallow River Lake Canal Road Track Desert Snow Dirt Bedrock".split()
        for name, grid in itertools.product(names, STEPS):
            green = [[is_green(color) for color in row] for row in read_png(self.sheet(name, grid))]
            for side in range(len(STEPS[grid]) // 2):
                pairs = seam(grid, side)
                worst = max(sum(green[y][32 * ours + x] != green[v][32 * theirs + u] for (x, y), (u, v) in pairs)
                            for ours, theirs in meetings(grid, side))
                with self.subTest(name=name, grid=grid, side=side):
                    self.assertLessEqual(worst, 5)

    def test_what_stands_on_a_seam_has_both_halves(self):
        """A tree or a mountain that only one icon draws would make a sharper step than any within."""
        for name, grid in itertools.product(["Forest", "Hills", "Mountains", "Swamp", "Cave", "Lava"], STEPS):
            rows = read_png(self.sheet(name, grid))

            def step(ours, x, y, theirs, u, v):
                return sum(abs(a - b) for a, b in zip(rows[y][32 * ours + x], rows[v][32 * theirs + u]))
            for side in range(len(STEPS[grid]) // 2):
                pairs, icons = seam(grid, side), meetings(grid, side)[::7]
                dx, dy = STEPS[grid][side]
                dx, dy = (1, 0) if dx else (0, dy // 32)
                across = sum(step(ours, *a, theirs, *b) for ours, theirs in icons for a, b in pairs)
                within = sum(step(ours, x, y, ours, x - dx, y - dy) + step(theirs, u, v, theirs, u + dx, v + dy)
                             for ours, theirs in icons for (x, y), (u, v) in pairs) / 2
                with self.subTest(name=name, grid=grid, side=side):
                    self.assertLess(across, 1.5 * within)
