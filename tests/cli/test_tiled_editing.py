"""Editing and checking other people's Tiled maps, and our own exports after a visit to Tiled."""
import itertools
import json
import random
import re
import shutil
import xml.etree.ElementTree as ET

from support import need
from tiled import TiledTest, layer, layers_of, objects, png, properties, tag, tileset, tmx, wrong_seams

need(shutil.which("tmxrasterizer") or "tmxrasterizer")
COLORS = ["Sea", "Sand", "Grass"]
# Every mix of two neighboring colors, as the corners clockwise from the northeast. Sea never meets Grass.
CORNERS = sorted({corners for pair in ((1, 2), (2, 3)) for corners in itertools.product(pair, repeat=4)})
SEA, GRASS = (CORNERS.index((color,) * 4) + 1 for color in (1, 3))


def wang_set(corners=CORNERS, names=COLORS):
    return tag("wangset", *(tag("wangcolor", name=name, color="#808080", tile=-1, probability=1) for name in names),
               *(tag("wangtile", tileid=CORNERS.index(one), wangid=",".join(f"0,{color}" for color in one))
                 for one in corners), name="Shore", type="corner", tile=-1)


def shore(corners=CORNERS, **more):
    return tileset(tag("image", source="t.png", width=8 * len(CORNERS), height=8), tag("wangsets", wang_set(corners)),
                   tilecount=len(CORNERS), columns=len(CORNERS), **more)


class LevelTest(TiledTest):
    def setUp(self):
        super().setUp()
        noise = random.Random(1)
        self.write("t.png", png([[(*noise.randbytes(3), 255) for _ in range(8 * len(CORNERS))] for _ in range(8)]))

    def layers(self, name="a.tmx", **more):
        return layers_of(self.folder / name, **more)

    def places(self, name="a.tmx"):
        return [(float(one.get("x", 0)), float(one.get("y", 0))) for one in ET.parse(self.folder / name).iter("object")]


class Painting(LevelTest):
    def test_only_the_chosen_layer_changes(self):
        text = tmx(2, 1, "<!-- mine -->", shore(), layer([[1, 1]], id=1), tag("future", kept="yes"),
                   tag("group", layer([[0, 0]], "Roof", id=2, opacity=0.5), name="House")).replace("\n", "\r\n")
        for choice, expected in ((), text.replace(">1,1<", ">1,8<")), *(
                (("--layer", name), text.replace(">0,0<", ">0,8<")) for name in ("Roof", "house/roof", "2")):
            self.fellmap("edit", self.write("a.tmx", text), "paint", "t_7", "--at", "1,0", *choice)
            self.assertEqual(self.read("a.tmx").decode(), expected)
        self.assertIn("'House/Roof'", self.fellmap("edit", "a.tmx", "paint", "t_7", "--at", "0,0", "--layer", "Attic",
                                                   code=1).err)

    def test_an_infinite_map_is_counted_as_in_tiled(self):
        def level(*gids):
            chunk = tag("chunk", ",".join(map(str, gids)), x=-2, y=-4, width=2, height=2)
            return tmx(9, 9, shore(), tag("layer", tag("data", chunk, encoding="csv")), infinite=1)
        self.fellmap("edit", self.write("a.tmx", level(1, 1, 1, 1)), "paint", "T_7", "--at", "-1,-4")
        self.fellmap("edit", "a.tmx", "paint", "t_8", "--area", "-2,-3,1x1")
        self.assertEqual(self.read("a.tmx").decode(), level(1, 8, 9, 1))
        self.assertIn("from -2,-4 to -1,-3", self.fellmap("edit", "a.tmx", "paint", "t_7", "--at", "0,0", code=1).err)
        self.assertIn("0,-4 is outside",
                      self.fellmap("edit", "a.tmx", "paint", "t_7", "--area", "-2,-4,3x1", code=1).err)

    def test_a_map_called_json_stays_tileds(self):
        self.peer("tiled", "--export-map", "json", self.write("a.tmx", tmx(2, 1, shore(), layer([[1, 1]]))), "a.json")
        self.fellmap("edit", "a.json", "paint", "t_7", "--at", "1,0")
        self.assertEqual(json.loads(self.read("a.json"))["layers"][0]["data"], [1, 8])

    def test_any_strokes_leave_no_wrong_seam(self):
        picks = random.Random(2)
        self.write("a.tmx", tmx(12, 10, shore(), layer([[SEA] * 12] * 10)))
        for _ in range(25):
            color, x, y = picks.randrange(3), picks.randrange(12), picks.randrange(10)
            self.fellmap("edit", "a.tmx", "paint", COLORS[color], "--at", f"{x},{y}")
            rows, = self.layers()
            self.assertEqual(CORNERS[rows[y][x] - 1], (color + 1,) * 4)
            self.assertEqual(wrong_seams(rows, ET.fromstring(wang_set())), [])

    def test_hexes_get_the_tiles_that_fit_their_neighbors(self):
        """Tiled takes a staggered map for a grid that is turned by 45 degrees."""
        self.write("a.tmx", tmx(6, 9, shore(), layer([[SEA] * 6] * 9), orientation="hexagonal", hexsidelength=4,
                                staggeraxis="y", staggerindex="odd"))
        self.fellmap("edit", "a.tmx", "paint", "Sand", "--at", "2,4")
        found = {(x, y): CORNERS[gid - 1].count(2) for y, row in enumerate(self.layers()[0])
                 for x, gid in enumerate(row) if gid != SEA}
        self.assertEqual(found, {(2, 4): 4, (1, 3): 2, (2, 3): 2, (1, 5): 2, (2, 5): 2,
                                 (1, 4): 1, (3, 4): 1, (2, 2): 1, (2, 6): 1})

    def test_what_cannot_be_painted_changes_nothing(self):
        text = tmx(3, 3, shore([one for one in CORNERS if 2 not in one]), layer([[SEA] * 3] * 3))
        for name, cause in ("Grass", "Sea and Grass|Grass and Sea"), ("Lava", "no Wang color"), ("t_99", "or tile"):
            done = self.fellmap("edit", self.write("a.tmx", text), "paint", name, "--at", "1,1", code=1)
            self.assertRegex(done.err, cause)
            self.assertEqual(self.read("a.tmx").decode(), text)

    def test_a_recipe_takes_a_tilesets_colors(self):
        self.write("art/t.tsx", shore().replace("t.png", "../t.png"))
        self.write("a.recipe", "size=12x12; map A { mat=Sea; overlay { x=25; y=25; wdt=50; hgt=50; mat=Grass; }; };")
        self.assertEqual(self.fellmap("generate", "a.recipe", "--seed", 1, "--terrain", "art/t.tsx",
                                      "-o", "a.tmx").err, "")
        rows, = self.layers()
        self.assertEqual((rows[0][0], rows[6][6], wrong_seams(rows, ET.fromstring(wang_set()))), (SEA, GRASS, []))
        self.assertIn(b'source="art/t.tsx"', self.read("a.tmx"))


class Moving(LevelTest):
    def level(self):
        picks = random.Random(3)
        rows = [[[picks.randrange(low, 20) | picks.randrange(8) << 29 for _ in range(5)] for _ in range(4)]
                for low in (1, 0)]
        marks = objects({"id": 1, "gid": 3, "x": 8, "y": 24, "width": 16, "height": 8},
                        {"id": 2, "gid": 4, "x": 24, "y": 8, "width": 8, "height": 8, "rotation": 90})
        return self.write("a.tmx", tmx(5, 4, shore(), layer(rows[0]), layer(rows[1], "top", opacity=0.5), marks))

    def test_a_resize_moves_all_and_adds_empty_cells(self):
        before = self.layers(self.level())
        self.fellmap("edit", "a.tmx", "resize", "--left", 2, "--top", -1)
        self.assertEqual(self.layers(), [[[0, 0] + row for row in rows[1:]] for rows in before])
        self.assertEqual(self.places(), [(24, 16), (40, 0)])

    def test_flips_and_turns_do_to_the_map_what_they_do_to_its_picture(self):
        self.peer("tmxrasterizer", self.level(), "before.png")
        for operation, effect in ((("flip", "horizontal"), ["-flop"]), (("flip", "vertical"), ["-flip"]),
                                  *((("rotate", degrees), ["-rotate", degrees]) for degrees in (90, 180, 270))):
            with self.subTest(operation):
                self.fellmap("edit", "a.tmx", *operation, "-o", "b.tmx", "--force")
                self.peer("tmxrasterizer", "b.tmx", "after.png")
                self.peer("convert", "before.png", *effect, "expected.png")
                self.assertEqual(self.mismatch("after.png", "expected.png"), 0)

    def test_a_symmetry_gives_a_symmetric_picture(self):
        picks = random.Random(4)
        rows = [[picks.randrange(20) | picks.randrange(8) << 29 for _ in range(4)] for _ in range(4)]
        self.write("a.tmx", tmx(4, 4, shore(), layer(rows)))
        for kind, effect in (("horizontal", ["-flop"]), ("vertical", ["-flip"]), ("both", ["-flop"]),
                             ("rotate", ["-rotate", 180]), ("4", ["-rotate", 90])):
            with self.subTest(kind):
                self.fellmap("edit", "a.tmx", "symmetry", kind, "-o", "b.tmx", "--force")
                self.peer("tmxrasterizer", "b.tmx", "after.png")
                self.peer("convert", "after.png", *effect, "expected.png")
                self.assertEqual(self.mismatch("after.png", "expected.png"), 0)
                self.assertEqual(self.layers("b.tmx", mask=-1)[0][0][0], rows[0][0])

    def test_what_cannot_flip_is_refused(self):
        text = tmx(1, 1, shore(), layer([[1]]), tag("imagelayer", tag("image", source="t.png"), name="Sky"))
        self.assertIn("Sky", self.fellmap("edit", self.write("a.tmx", text), "flip", "vertical", code=1).err)
        self.assertEqual(self.read("a.tmx").decode(), text)


class Drawing(LevelTest):
    def test_layers_look_as_in_tiled(self):
        rows = [[1 + x + 3 * y | (x + 3 * y) % 8 << 29 for x in range(3)] for y in range(3)]
        big = tileset(tag("tileoffset", x=3, y=-2), tag("image", source="t.png", width=8 * len(CORNERS), height=8),
                      firstgid=100, name="big", tilewidth=20, tileheight=8)
        parts = [shore(), big, layer(rows),
                 tag("group", layer([[0, 100, 0]] * 3, tintcolor="#ff8040", offsetx=2), opacity=0.6, offsety=3),
                 layer(rows[::-1], visible=0),
                 *(tag("imagelayer", tag("image", source="t.png"), offsety=9, opacity=0.3, **more)
                   for more in ({}, {"offsetx": 0}))]
        hexes = {"orientation": "hexagonal", "hexsidelength": 4, "staggerindex": "odd"}
        for head in ({}, {"renderorder": "left-up"}, {"orientation": "isometric", "tilewidth": 16},
                     {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "even"},
                     {**hexes, "staggeraxis": "x"}, {**hexes, "staggeraxis": "y"}):
            with self.subTest(head):
                upright = re.sub(r"\d{9,}", lambda gid: str(int(gid[0]) & 0xCFFFFFFF), "".join(parts))
                self.write("a.tmx", tmx(3, 3, upright if "hexsidelength" in head else "".join(parts), **head))
                self.fellmap("render", "a.tmx", "-o", "ours.png")
                self.peer("tmxrasterizer", "a.tmx", "theirs.png")
                self.assertEqual(self.mismatch("ours.png", "theirs.png"), 0)


class Exports(LevelTest):
    def test_an_edit_keeps_what_was_added_and_tiles_as_an_export_does(self):
        self.fellmap("convert", self.write("s.txt", "~~~~\n~..~\n~..~\n~~~~\n"), "a.tmx")
        added = "<!-- mine -->" + objects({"id": 55, "type": "Dragon", "x": 70, "y": 41}, name="Spawns", id=80)
        self.write("a.tmx", self.read("a.tmx").decode().replace("</map>", added + "</map>"))
        for name in "a.tmx", "s.txt":
            self.fellmap("edit", name, "paint", "Snow", "--at", "1,1")
        self.assertIn(added, self.read("a.tmx").decode())
        self.fellmap("render", "s.txt", "--style", "icons", "-o", "expected.png")
        self.peer("tmxrasterizer", "--hide-layer", "Spawns", "a.tmx", "theirs.png")
        self.assertEqual(self.mismatch("theirs.png", "expected.png"), 0)


class Checking(LevelTest):
    def test_each_fault_is_found(self):
        def door(target):
            return tag("properties", tag("property", name="door", type="object", value=target))

        good = tmx(2, 1, properties({"music": "a"}), shore(), layer([[1, 2]], id=1),
                   tag("objectgroup", tag("object", door(2), id=1), tag("object", id=2), id=2),
                   nextlayerid=3, nextobjectid=3)
        for old, new, names in (("", "", []), ("t.png", "gone.png", ["missing-file"]),
                                ("1,2<", "1,99<", ["stray-tile"]),
                                ('<object id="2"', '<object id="2" template="gone.tx"', ["missing-file"]),
                                ('<object id="1"', '<object id="2"', ["duplicate-id"]),
                                (door(2), door(7), ["broken-reference"])):
            with self.subTest(new):
                self.write("maps.tmx", good.replace(old, new))
                found = self.report("check", ".", code=len(names))["problems"]
                self.assertEqual([problem["name"] for problem in found], names)

    def test_an_image_that_has_grown_has_more_tiles(self):
        """Tiled goes by the image, whatever size the tileset states."""
        for gid, code in (len(CORNERS), 0), (len(CORNERS) + 1, 1):
            self.write("a.tmx", tmx(1, 1, tileset(tag("image", source="t.png", width=8, height=8)), layer([[gid]])))
            self.fellmap("check", "a.tmx", code=code)
            self.fellmap("edit", "a.tmx", "paint", f"t_{gid - 1}/h", "--at", "0,0", code=code)

    def test_of_json_files_only_maps_are_checked(self):
        self.peer("tiled", "--export-map", "json", self.write("a.tmx", tmx(1, 1, shore(), layer([[1]]))), "a.json")
        self.peer("tiled", "--export-tileset", "json", self.write("t.tsx", shore()), "t.json")
        self.write("network.json", '{"layers": [3, 4]}')
        self.assertIn("2 files checked: 0 errors", self.fellmap("check", ".").stdout.decode())

    def test_very_many_objects_and_faults(self):
        """More named objects than a map has locations, and all with one id."""
        self.write("a.tmx", tmx(1, 1, objects(*[{"id": 1, "name": "coin", "x": 1, "y": 1}] * 70000)))
        found = self.report("check", "a.tmx", code=1)["problems"]
        self.assertEqual({problem["name"] for problem in found}, {"duplicate-id"})
        self.assertIn(f"and {69999 - len(found)} more", found[-1]["message"])
