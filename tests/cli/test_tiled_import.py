"""Reading Tiled's maps."""
import base64
import gzip
import json
import re
import struct
import xml.etree.ElementTree as ET
import zlib

from support import ROOT, cap_memory_and_time, read_png
from tiled import (PLAIN, TiledTest, csv, layer, layers_of, objects, packed, png, properties, spelled, tag, tileset,
                   tmx, zstd_run)

SAMPLES = ROOT / "tests/data/tiled"
ODD_NAME = '<a & "b">; ü'
RED, GREEN, BLUE, CLEAR = (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 255), (0, 0, 0, 0)


def sample_terrain(gid):
    """terr.tsx has a row for each color. The first two tiles of a row have Ground on all sides."""
    row, icon = divmod(gid - 1, 32)
    return "Unexplored" if gid == 0 else ["Water", "Forest", "Mountain", "Ground"][row if icon > 1 else 3]


def sample_cells(name):
    return [[sample_terrain(gid) for gid in row] for row in layers_of(SAMPLES / name)[0]]


def tmj(*layers, **more):
    return json.dumps({"layers": [{"type": "tilelayer", "name": "ground", **one} for one in layers],
                       "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
                       "tilesets": [{"firstgid": 1, "name": "t"}], **more}, indent=1)


class Layers(TiledTest):
    def test_every_encoding_gives_the_same_cells(self):
        for encoding in "csv", "xml", "base64", "zlib", "gzip", "zstd":
            with self.subTest(encoding):
                self.assertEqual(spelled(self.load(SAMPLES / f"enc-{encoding}.tmx")), sample_cells("enc-csv.tmx"))
                self.assertEqual(self.said, "")

    def test_every_encoding_in_json_with_a_json_tileset(self):
        layers = {"array": {"data": sum(layers_of(SAMPLES / "enc-csv.tmx")[0], [])}}
        for encoding in "base64", "zlib", "gzip", "zstd":
            data = ET.parse(SAMPLES / f"enc-{encoding}.tmx").find("layer/data")
            layers[encoding] = {"data": data.text.strip(), "compression": "", **data.attrib}
        for encoding, one in layers.items():
            with self.subTest(encoding):
                text = tmj(one, width=24, height=24, tilesets=[{"firstgid": 1, "source": str(SAMPLES / "terr.tsj")}])
                self.assertEqual(self.cells(text.replace("/", "\\/"), "a.tmj"), sample_cells("enc-csv.tmx"))

    def test_contents_tell_the_format(self):
        texts = {"tmx": tmx(2, 1, PLAIN, layer([[1, 2]])), "tmj": tmj({"data": [1, 2]})}
        for kind, name in ("tmx", "a.xml"), ("tmj", "a.json"), ("tmj", "a"):
            text = "\ufeff\r\n" + texts[kind].replace("\n", "\r\n")
            self.assertEqual(self.cells(text, name), [["t_0", "t_1"]])
            self.assertEqual(self.report("info", name)["format"], kind)
            self.assertEqual(spelled(self.load("-", input=text.encode())), [["t_0", "t_1"]])
        ours = {"layers": 1, **self.load("a")}
        self.assertEqual(self.cells(json.dumps(ours), "b.json"), [["t_0", "t_1"]])

    def test_flips_are_cleared(self):
        self.assertEqual(spelled(self.load(SAMPLES / "flips.tmx")), [["quad_0"] * 9])
        self.assertIn("flip or turn of 8 tiles", self.said)

    def test_the_lowest_tile_is_the_terrain_and_the_highest_the_overlay(self):
        text = tmx(5, 1, PLAIN, layer([[1, 1, 0, 0, 1]]),
                   tag("group", tag("group", layer([[2, 0, 2, 0, 1]])), layer([[3, 0, 3, 0, 0]], offsetx=2)),
                   tag("group", layer([[4] * 5]), visible=0), tag("imagelayer", tag("image", source="sky.png")))
        world = self.load(self.write("a.tmx", text))
        self.assertEqual(spelled(world), [["t_0^t_2", "t_0", "t_1^t_2", "Unexplored", "t_0"]])
        self.assertEqual(len(world["palette"]), 4)
        self.assertEqual(re.findall(r"warning: dropped ([^:\n]*)", self.said),
                         ["1 hidden tile layer", "1 covered tile", "the offset of 1 tile layer", "1 image layer"])

    def test_hidden_layers_count_if_there_are_no_others(self):
        self.assertEqual(self.cells(tmx(1, 1, PLAIN, layer([[2]], visible=0))), [["t_1"]])

    def test_infinite_maps_span_their_chunks(self):
        gids = {}
        for chunk in ET.parse(SAMPLES / "infinite.tmx").iter("chunk"):
            for at, gid in enumerate(chunk.text.split(",")):
                gids[int(chunk.get("x")) + at % 16, int(chunk.get("y")) + at // 16] = int(gid)
        columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*gids))
        self.assertEqual(spelled(self.load(SAMPLES / "infinite.tmx")),
                         [[sample_terrain(gids.get((x, y), 0)) for x in columns] for y in rows])
        self.assertIn("-16,-16", self.said)
        chunks = [{"x": x, "y": 7, "width": 1, "height": 1, "data": [gid]} for x, gid in ((-300, 1), (400, 2))]
        self.assertEqual(self.cells(tmj({"chunks": chunks}, {"chunks": []}, infinite=True), "a.tmj"),
                         [["t_0"] + ["Unexplored"] * 699 + ["t_1"]])

    def test_large_maps_have_no_seams(self):
        rows = [[1 + (x * 7 + y * y) % 50 for x in range(300)] for y in range(520)]
        data = packed(zlib.compress(struct.pack(f"<{300 * 520}I", *sum(rows, []))))
        names = [[f"t_{gid - 1}" for gid in row] for row in rows]
        self.assertTrue(self.cells(tmx(300, 520, PLAIN, data)) == names)
        turned = tmx(300, 520, PLAIN, data, orientation="hexagonal", staggeraxis="y", staggerindex="even")
        self.assertTrue(self.cells(turned) == [list(column) for column in zip(*names)])


class Hexes(TiledTest):
    def test_odd_maps_gain_a_column(self):
        rows = [[f"hex_{gid - 1}" for gid in row] for row in layers_of(SAMPLES / "hex-even.tmx")[0]]
        self.assertEqual((spelled(self.load(SAMPLES / "hex-even.tmx")), self.said), (rows, ""))
        self.assertEqual(spelled(self.load(SAMPLES / "hex-odd.tmx")), [["Unexplored"] + row for row in rows])
        self.assertIn("added a column", self.said)

    def test_the_same_hexes_touch_and_objects_stay_in_theirs(self):
        def touching(centers):
            return {(a, b) for a, p in centers.items() for b, q in centers.items()
                    if (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 < 80 ** 2}

        for axis, index, start in ((a, i, s) for a in "xy" for i in ("odd", "even") for s in (0, -3, -4, 5)):
            with self.subTest(axis=axis, index=index, start=start):
                def center(x, y):
                    along, across = (x, y) if axis == "x" else (y, x)
                    found = along * 54 + 36, across * 72 + (72 if along % 2 == (index == "odd") else 36)
                    return found if axis == "x" else found[::-1]
                theirs = {f"t_{i}": center(start + i % 4, start + i // 4) for i in range(12)}
                chunk = tag("chunk", csv([range(1, 13)]), x=start, y=start, width=4, height=3)
                marks = [{"name": f"{name} {dx} {dy}", "x": x + dx, "y": y + dy} for name, (x, y) in theirs.items()
                         for dx, dy in ((0, 0), (29, 0), (-29, 0), (0, 29), (0, -29), (20, 20), (-20, 20))]
                world = self.load(self.write("a.tmx", tmx(
                    9, 9, PLAIN, tag("layer", tag("data", chunk, encoding="csv")), objects(*marks), infinite=1,
                    orientation="hexagonal", tilewidth=72, tileheight=72, hexsidelength=36, staggeraxis=axis,
                    staggerindex=index)))
                cells = spelled(world)
                ours = {name: (x * 54, y * 72 + (0 if x % 2 else 36)) for y, row in enumerate(cells)
                        for x, name in enumerate(row) if name != "Unexplored"}
                self.assertEqual((world["grid"], touching(ours)), ("hex", touching(theirs)))
                self.assertEqual({name: cells[y][x] for name, (x, y) in world["locations"].items()},
                                 {mark["name"]: mark["name"].split()[0] for mark in marks})
                self.assertEqual("transposed" in self.said, axis == "y")


class Terrain(TiledTest):
    def colors(self, name):
        self.fellmap("render", name, "-o", "out.png", "--cell", 1, "--style", "color")
        return [tuple(pixel[:3]) for pixel in read_png(self.read("out.png"))[0]]

    def test_properties_come_before_classes_and_wang_colors(self):
        wang = tag("wangsets", tag("wangset", tag("wangcolor", name="Dark Dirt"), tag("wangcolor", name="Ice"), *(
            tag("wangtile", tileid=i, wangid="0,1,0,1,0,2,0,1") for i in range(5))))
        tiles = [tag("tile", properties({"Terrain": "Earth", "texture": "rough", "underground": True}), id=0, type="x"),
                 tag("tile", properties({"terrain": "Gg^Fp"}), id=1), tag("tile", id=2, type="Wall"),
                 tag("tile", id=3, **{"class": "Old, wall"})]
        world = self.load(self.write("a.tmx", tmx(6, 1, tileset(*tiles, wang, name='my [set]; "1"^*!'),
                                                  layer([range(1, 7)]))))
        self.assertEqual(spelled(world), [["Earth", "Gg^Fp", "Wall", "Old__wall", "Dark_Dirt", "my__set____1_____5"]])
        self.assertEqual(world["palette"][0], {"terrain": "Earth", "texture": "rough", "underground": True})
        self.assertEqual(self.said, "")
        self.assertIn("Dark Dirt", self.fellmap("info", "a.tmx").out)

    def test_the_ends_of_a_brush_stroke_keep_its_color(self):
        self.assertEqual(spelled(self.load(SAMPLES / "brushed.tmx")), sample_cells("brushed.tmx"))

    def test_older_tilesets(self):
        types = tag("terraintypes", tag("terrain", name="Sand", tile=-1), tag("terrain", name="Sea", tile=-1))
        wang = tag("wangsets", tag("wangset", tag("wangedgecolor", name="Road"), tag("wangcornercolor", name="Moss"),
                                   tag("wangtile", tileid=2, wangid="0x10101010"),
                                   tag("wangtile", tileid=3, wangid="0x00010001")))
        old = tileset(types, tag("tile", id=0, terrain="0,0,1,0"), tag("tile", id=1, terrain=",,1,"), wang)
        self.assertEqual(self.cells(tmx(4, 1, old, layer([[1, 2, 3, 4]]))), [["Sand", "Sea", "Moss", "Road"]])
        old = {"firstgid": 1, "terrains": [{"name": "Sand"}], "tiles": {"0": {"terrain": [0, -1, 0, 0]}},
               "tileproperties": {"1": {"terrain": "Sea"}}}
        self.assertEqual(self.cells(tmj({"data": [1, 2]}, tilesets=[old]), "a.tmj"), [["Sand", "Sea"]])

    def test_tilesets_of_one_name_stay_apart(self):
        text = tmx(3, 1, tileset(firstgid=10), tileset(tag("image", source="no.png"), tilecount=2), layer([[1, 10, 9]]))
        self.assertEqual(self.cells(text), [["t-2_0", "t_0", "t-2_8"]])
        self.assertIn("1 tile past the end of a tileset", self.said)

    def test_a_missing_tileset_is_a_warning(self):
        self.assertEqual(self.cells(tmx(1, 1, tag("tileset", firstgid=1, source="x/gone.tsx"), layer([[8]]))),
                         [["gone_7"]])
        self.assertRegex(self.said, "warning: the tileset .*gone.tsx is missing, so its tiles are named by")

    def test_colors_come_from_images_beside_the_tileset(self):
        self.write("sets/art/sheet.png", png([[BLUE] * 6, [BLUE, RED, GREEN, BLUE, GREEN, BLUE]]))
        self.write("sets/art/one.png", png([[BLUE, CLEAR]]))
        self.write("sets/sheet.tsx", tag("tileset", tag("image", source="art/sheet.png", trans="0000c8"), name="s",
                                         tilewidth=2, tileheight=1, margin=1, spacing=1))
        self.write("sets/loose.json", json.dumps({"name": "l", "tiles": [{"id": 40, "image": "art/one.png"}]}))
        self.write("maps/a.tmx", tmx(4, 1, tag("tileset", firstgid=1, source="../sets/sheet.tsx"),
                                     tag("tileset", firstgid=3, source="../sets/loose.json"),
                                     layer([[1, 2, 43, 2]]), layer([[0, 0, 0, 43]])))
        colors = self.colors("maps/a.tmx")
        self.assertEqual(colors[:3], [(100, 100, 0), GREEN[:3], BLUE[:3]])
        for found, half in zip(colors[3], (0, 100, 100)):
            self.assertAlmostEqual(found, half, delta=2)

    def test_without_an_image_the_wang_color_shows(self):
        self.write("a.tmx", tmx(2, 1, tag("tileset", firstgid=1, source=SAMPLES / "terr.tsx"), layer([[31, 97]])))
        self.assertEqual(self.colors("a.tmx"), [(0x28, 0x5A, 0xC8), (0x82, 0xBE, 0x5A)])

    def test_other_properties_are_counted(self):
        self.assertEqual(spelled(self.load(SAMPLES / "props.tmx")), [["Ground", "Ground"]])
        self.assertIn("dropped 12 custom properties", self.said)

    def test_named_objects_become_locations(self):
        marks = objects({"name": "a", "x": 1, "y": 9}, {"name": "a", "x": 9, "y": 9}, {"name": "a_2"}, {"x": 1},
                        {"name": "box", "x": 8, "y": 8, "width": 24, "height": 8}, {"name": "far", "x": -1},
                        {"name": "turned", "x": 16, "width": 40, "height": 8, "rotation": 90},
                        {"name": "tile", "gid": 1, "y": 16, "width": 8, "height": 8}, visible=0)
        moved = tag("group", objects({"name": "moved"}, offsetx=16), offsetx=8, offsety=24)
        self.assertEqual(self.load(self.write("a.tmx", tmx(4, 4, PLAIN, marks, moved)))["locations"],
                         {"a": [0, 1], "a_2": [0, 0], "a_3": [1, 1], "box": [2, 1], "turned": [1, 2], "tile": [0, 1],
                          "moved": [3, 3]})
        for words in "1 object without a name", "1 object outside", "shape of 3 objects", "name of 1 object":
            self.assertIn(words, self.said)


class Exports(TiledTest):
    PALETTE = [{"terrain": "Spare"}, {"terrain": "Sea", "texture": "deep", "underground": True},
               {"terrain": "Grass", "overlay": "Tree"}, {"terrain": "Grass"}]

    def export(self, ground, over, version="1", **more):
        head = {"fellmap.version": version, "fellmap.border": "1", "fellmap.palette": json.dumps(self.PALETTE)}
        terrain = [{"id": "Grass", "name": ODD_NAME, "color": "#ff102030", "type": "other", "sisters": "", "icons": 2,
                    "tile": 0}, {"id": "^Tree", "name": "Tree", "color": "#80004000", "type": "none"},
                   {"id": "Sea"}]
        self.write("a.png", png([[GREEN] * 24] * 8))
        entries = [self.PALETTE[3], self.PALETTE[3], self.PALETTE[1], {"overlay": "Tree"}]
        tiles = [tag("tile", properties(entry), id=i) for i, entry in enumerate(entries)]
        return self.write("a.tmx", tmx(
            3, 2, properties(head), tileset(properties({"fellmap.terrain": json.dumps(terrain)}),
                                            tag("image", source="a.png"), *tiles, name="terrain"),
            layer(ground, "terrain"), layer(over, "overlay", **more),
            objects({"name": ODD_NAME, "x": 20, "y": 12}, name="locations", visible=0)))

    def test_nothing_is_lost(self):
        for visible in 0, 1:
            world = self.load(self.export([[1, 2, 3], [3, 1, 1]], [[0, 4, 0], [0, 0, 4]], visible=visible))
            self.assertEqual((world["palette"], world["cells"], world["border"], world["locations"], self.said),
                             (self.PALETTE, [[3, 2, 1], [1, 3, 2]], 1, {ODD_NAME: [2, 1]}, ""))
        self.assertIn(ODD_NAME, self.fellmap("info", "a.tmx").out)

    def test_paint_in_the_wrong_layer_shows_as_in_tiled(self):
        world = self.load(self.export([[1, 0, 4], [0, 3, 1]], [[3, 4, 0], [0, 4, 0]]))
        self.assertEqual(spelled(world), [["Sea", "^Tree", "^Tree"], ["Unexplored", "Sea^Tree", "Grass"]])
        self.assertEqual(world["palette"][:4], self.PALETTE)

    def test_icons_are_cut_from_the_image(self):
        icon = [[RED if x < y else GREEN for x in range(8)] for y in range(8)]
        name = self.export([[1] * 3] * 2, [[0] * 3] * 2)
        self.write("a.png", png([row * 2 + [BLUE] * 8 for row in icon]))
        self.fellmap("render", name, "-o", "out.png", "--style", "icons", "--cell", 8, "--region", "1,0,1x1")
        self.assertEqual([[tuple(pixel[:3]) for pixel in row] for row in read_png(self.read("out.png"))],
                         [[pixel[:3] for pixel in row] for row in icon])

    def test_only_an_export_that_loses_nothing_is_overwritten(self):
        for first, code in (1, 0), (1 | 1 << 31, 1):
            name = self.export([[first, 1, 1], [1] * 3], [[0] * 3] * 2)
            self.fellmap("edit", name, "paint", "Sea", "--at", "1,1", code=code)

    def test_an_export_without_its_image_is_not_overwritten(self):
        name = self.export([[1] * 3] * 2, [[0] * 3] * 2)
        (self.folder / "a.png").unlink()
        self.assertIn("no tile for 'Sea'", self.fellmap("edit", name, "paint", "Sea", "--at", "1,1", code=1).err)

    def test_terrain_is_as_unknown_as_it_was(self):
        """The second map has no set at all."""
        for rows, unknown in ("Grass,Moor\nGrass^Mist,Water", 2), ("Earth,Gold\nCoal,Water", 0):
            self.fellmap("render", self.write("a.csv", rows), "--style", "icons", "-o", "before.png")
            for name in "a.tmx", "a.tmj":
                self.fellmap("convert", "a.csv", name)
                self.assertEqual(len(self.report("check", name, code=min(unknown, 1))["problems"]), unknown)
                self.fellmap("render", name, "--style", "icons", "-o", "after.png")
                self.assertEqual(read_png(self.read("after.png")), read_png(self.read("before.png")))

    def test_a_newer_version_is_refused(self):
        name = self.export([[1] * 3] * 2, [[0] * 3] * 2, version="3")
        self.assertIn("version 3", self.fellmap("info", name, code=1).err)


class Faults(TiledTest):
    def refused(self, text, pattern, name="a.tmx"):
        with self.subTest(pattern):
            done = self.fellmap("info", self.write(name, text), code=1, preexec_fn=cap_memory_and_time)
            self.assertRegex(done.err, pattern)

    def test_the_count_of_cells_must_fit(self):
        for count, word in (3, "few"), (5, "many"):
            data = struct.pack("<I", 1) * count
            for one in (tag("layer", tag("data", "1," * count, encoding="csv")), packed(data, ""),
                        tag("layer", tag("data", '<tile gid="1"/>' * count)), packed(zlib.compress(data)),
                        packed(gzip.compress(data), "gzip"),
                        packed(b"\x28\xb5\x2f\xfd\0\0" + bytes([len(data) << 3 | 1, 0, 0]) + data, "zstd")):
                self.refused(tmx(2, 2, PLAIN, one), rf"a.tmx:3:\d+: error: .*too {word} cells")
            for one in {"data": [1] * count}, {"data": base64.b64encode(data).decode(), "encoding": "base64"}:
                self.refused(tmj(one, height=2), rf"a.tmj:6:\d+: error: .*too {word} cells", "a.tmj")

    def test_bad_files_name_the_cause(self):
        good = tmx(2, 2, PLAIN, layer([[1, 2], [3, 4]]))
        data = zlib.compress(bytes(16))
        for text, pattern in (
                (good.replace("orthogonal", "round"), "orientation"),
                (good.replace("3,4", "3,x").replace("\n", "\r\n"), "a.tmx:4:.*'x' where the number of a tile"),
                (good.replace("3,4", "3,4294967296"), "'4294967296' where"), (good.replace("3,4", "3 4"), "a comma"),
                (good.replace("csv", "hex"), "one of csv, base64"), (good.replace(PLAIN, ""), "in no tileset"),
                (good.replace('width="2"', 'width="3"', 1), "is 2x2, but the map is 3x2"),
                (good.replace('width="2"', 'width="2.5"'), "whole number"), (good[:-6], "ends early"), ("", "bad XML"),
                (PLAIN, "no Tiled map"), (tmx(2, 2, tag("layer")), "has no data"),
                (tmx(2, 2, packed(data, "lzma")), "one of zlib, gzip, zstd"), (tmx(2, 2, packed(data[:-2])), "early"),
                (tmx(2, 2, packed(data[:-1] + b"x")), "damaged"), (tmx(2, 2, packed(data, "zstd")), "damaged"),
                (tmx(2, 2, packed(bytes(17), "")), "middle of a cell"),
                (tmx(2, 2, packed(bytes(16), "")).replace("AAAA", "AA?AA", 1), "where base64 belongs"),
                (tmx(2, 2, properties({"fellmap.palette": "[1]"})), "a.tmx:1:.*fellmap.palette"),
                (tmx(2, 2, tag("tileset", firstgid=1, source="a.tmx")), "no Tiled tileset")):
            self.refused(text, pattern)
        good = tmj({"data": [1, 2]})
        for text, pattern in ((good[:60], "ends early"), (good + "}", "nothing after"), ("[]", "JSON object"),
                              (good.replace('"width"', '"height"'), "twice"), ("{}", "no Tiled map"),
                              (tmj({"data": [1, -2]}), "a.tmj:8:.*'-2'"), (tmj({"type": "tiles"}), "tilelayer")):
            self.refused(text, pattern, "a.tmj")
        self.refused(good[:60], "ends early", "a.json")

    def test_small_files_cannot_claim_much(self):
        bomb = zlib.compress(bytes(1 << 26))
        far = "".join(tag("chunk", "1", x=x, y=0, width=1, height=1) for x in (-40000, 40000))
        for text, pattern in (
                (tmx(65537, 1), "1 to 65536"), (tmx(1, 10 ** 30), "1 to 65536"),
                (tmx(65536, 65536, PLAIN, packed(zlib.compress(b"\1\0\0\0"))), "too few"),
                (tmx(2, 2, packed(bomb)), "too many"), (tmx(2, 2, packed(zstd_run(9999), "zstd")), "too many"),
                (tmx(65536, 65536, packed(zstd_run(1 << 17), "zstd")), "limit for a file of this size"),
                (tmx(1, 1, tag("layer", tag("data", far, encoding="csv")), infinite=1), "not 80001x1"),
                ('<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + tmx(1, 1, "&b;"), "entities"),
                (tmx(1, 1, "<group>" * 9999), "nested more than")):
            self.refused(text, pattern)
        self.refused(tmj(layers=0).replace('"layers": 0', '"layers": ' + '[{"type": "group", "layers": ' * 9999 +
                                           "[]" + "}]" * 9999), "nested more than", "a.tmj")
