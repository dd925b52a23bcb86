"""Our Tiled maps, as the real Tiled draws and saves them."""
import base64
import json
import random
import shutil
import struct
import xml.etree.ElementTree as ElementTree
import zlib

from support import need, read_png
from test_rows import ODD, world
from tiled import TiledTest

need(shutil.which("tmxrasterizer") or "tmxrasterizer")


def png(width, height, pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    rows = b"".join(b"\0" + pixels[4 * width * y:4 * width * (y + 1)] for y in range(height))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class ExportTest(TiledTest):
    def random_map(self, names, grid, **more):
        picks = random.Random(5)
        return self.write("a.json", world([picks.choices(names, k=13) for _ in range(9)], grid=grid, **more))


class Pixels(ExportTest):
    def assert_same_pixels(self, *options, steps=0):
        self.fellmap("render", "a.json", "--style", "icons", "-o", "ours.png", *options)
        for name in ("a.tmx", "a.tmj"):
            self.fellmap("convert", "a.json", name, *options)
            self.peer("tmxrasterizer", "--no-smoothing", name, "theirs.png")
            self.assertEqual(self.mismatch("ours.png", "theirs.png", steps), 0)

    def test_the_default_set_with_overlays_starts_and_unknown_terrain(self):
        ids = [terrain["id"] for terrain in self.report("terrain", "list", "--terrain", "default")["terrains"]]
        names = [name if name[0] != "^" else "Grass" + name for name in ids] + ["Moor", "Water^Boat"]
        for grid in ("square", "hex"):
            self.random_map(names, grid, locations={"1": [2, 3]})
            self.assert_same_pixels()
            self.assert_same_pixels("--cell", "18", "--seed", "7")

    def test_oblong_icons_with_any_alpha(self):
        noise = random.Random(1)
        self.write("Set/TerrDB.ini", "[Database]\nversion=1\n[Plain]\ncolor=#102030\n[^Mist]\ncolor=#80ffffff\n" +
                   "".join(f"[{name}]\ntype=land\nimage=a.png\nhex_image=b.png\n" for name in ("Land", "^Over")))
        self.write("Set/a.png", png(32 * 12, 20, noise.randbytes(32 * 12 * 20 * 4)))
        self.write("Set/b.png", png(128 * 12, 20, noise.randbytes(128 * 12 * 20 * 4)))
        for grid in ("square", "hex"):
            self.random_map(["Land", "Plain", "Land^Over", "Plain^Over", "Land^Mist"], grid)
            self.assert_same_pixels("--terrain", "Set", steps=2)
            self.assertEqual(json.loads(self.read("a.tmj"))["tileheight"], 20)

    def test_a_wesnoth_map(self):
        self.random_map(["Gg", "Ww", "Hh^Fp", "Gg^Vh", "Kh", "Mm^Xm"], "hex", border=1)
        self.assert_same_pixels("--game-data", "none")


class RoundTrips(ExportTest):
    def test_all_comes_back_also_after_tiled_has_saved_it(self):
        for grid in ("square", "hex"):
            self.random_map(["Grass", "River^Bridge", ODD, f"Water^{ODD}", "^Trees", "a\tb\nc"], grid, border=1,
                            locations={"1": [0, 0], "2": [12, 8], ODD: [3, 4], "even": [4, 8]})
            original = json.loads(self.read("a.json"))
            original["palette"] += [{"terrain": "Earth", "texture": "rough", "underground": True}]
            original["cells"][5][5] = len(original["palette"]) - 1
            original["palette"] += [{"terrain": "Unused"}]
            self.write("a.json", json.dumps(original))
            for ours in ("a.tmx", "a.tmj"):
                self.fellmap("convert", "a.json", ours)
                self.peer("tiled", "--export-map", "tmx", ours, "b.tmx")
                self.peer("tiled", "--export-map", "json", ours, "b.tmj")
                for name in (ours, "b.tmx", "b.tmj"):
                    done = self.fellmap("convert", name, "-")
                    self.assertEqual(json.loads(done.out), original, name)
                    self.assertNotIn("drop", done.err)
                    self.fellmap("edit", name, "paint", "Grass", "--at", "1,1", "-o", f"c{name[1:]}", "--force")

    def test_another_encoding_loses_nothing(self):
        self.random_map(["Grass", "Water"], "square")
        self.fellmap("convert", "a.json", "a.tmj")
        tree = json.loads(self.read("a.tmj"))
        for layer in tree["layers"][:-1]:
            cells = zlib.decompress(base64.b64decode(layer["data"]))
            layer.update(encoding="csv", compression="", data=struct.unpack(f"<{len(cells) // 4}I", cells))
        self.peer("tiled", "--export-map", "tmx", self.write("a.tmj", json.dumps(tree)), "b.tmx")
        self.assertIn(b'encoding="csv"', self.read("b.tmx"))
        for name in ("a.tmj", "b.tmx"):
            self.fellmap("edit", name, "paint", "Grass", "--at", "1,1")

    def test_an_export_carries_its_own_art_and_names(self):
        self.fellmap("terrain", "save-as", "default", "Set")
        self.fellmap("terrain", "set", "Set", "Forest", f"name={ODD}")
        self.random_map(["Grass", "Forest", "River^Bridge"], "square")
        self.fellmap("render", "a.json", "--style", "icons", "-o", "a.png")
        for name in ("a.tmx", "a.tmj"):
            self.fellmap("convert", "a.json", name, "--terrain", "Set")
            self.assertIn(ODD, self.fellmap("info", name).out)
            self.fellmap("edit", name, "location", "1", "--at", "1,1")
            self.fellmap("render", name, "--style", "icons", "-o", "b.png")
            self.assertTrue(read_png(self.read("a.png"), True) == read_png(self.read("b.png"), True))
            self.fellmap("convert", name, "a.txt")
            self.assertEqual(set(self.read("a.txt").decode()), set(".fr\n"))

    def test_the_wang_set_gives_each_joined_side_its_color(self):
        self.fellmap("terrain", "new", "Set")
        for name in "Grass", "River":
            self.fellmap("terrain", "add", "Set", name, f"type={'land' if name == 'Grass' else 'river'}", "--template")
        self.fellmap("convert", self.random_map(["Grass"], "square"), "a.tmx", "--terrain", "Set")
        self.peer("tiled", "--export-map", "tmx", "a.tmx", "b.tmx")
        tileset = ElementTree.parse(self.folder / "b.tmx").find("tileset")
        rivers = [tile for tile in tileset.iter("tile") if tile.find(".//*[@value='River']") is not None]
        wang = tileset.find(".//wangset[@type='edge']")
        names = [color.get("name") for color in wang.iter("wangcolor")]
        sides = {tile.get("tileid"): tile.get("wangid") for tile in wang.iter("wangtile")}
        self.assertEqual((names[0], len(rivers)), ("Grass", 32))
        for icon, tile in enumerate(rivers):
            colors = [names.index("River") + 1 if icon // 2 >> side & 1 else 1 for side in range(4)]
            self.assertEqual(sides[tile.get("id")], ",".join(f"{color},0" for color in colors))
            self.assertEqual(tile.get("probability"), "0" if icon < 2 else None)

    def test_refusals_leave_no_file(self):
        self.random_map(["Grass", "bell\a"], "hex")
        for arguments, cause in [(["a.tmx"], "control character"), (["a.tmj", "--cell", "33"], "even number"),
                                 (["-", "--to", "tmx"], "needs a file")]:
            self.assertIn(cause, self.fellmap("convert", "a.json", *arguments, code=1).err)
        self.assertEqual(self.files(), ["a.json"])
