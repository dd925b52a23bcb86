"""Comparing and merging Tiled maps, also under git."""
import json
import xml.etree.ElementTree as ET

from support import FELLMAP
from tiled import PLAIN, TiledTest, layer, layers_of, objects, properties, tag, tileset, tmx

CHEST = {"id": 1, "name": "chest", "x": 8, "y": 8}


def level(ground=((1, 1, 1), (1, 1, 1)), top=((0, 0, 0), (0, 0, 0)), marks=(CHEST,), music="calm", sets=PLAIN):
    return tmx(3, 2, properties({"music": music}), sets, "<!-- kept -->", layer(ground, id=1), layer(top, "top", id=2),
               objects(*marks, id=3, name="things"), nextlayerid=4, nextobjectid=max(one["id"] for one in marks) + 1)


class MergeTest(TiledTest):
    def merge(self, base, ours, theirs, *options, code=0):
        names = [self.write(f"{name}.tmx", text) for name, text in zip("bot", (base, ours, theirs))]
        self.said = self.fellmap("merge", *names, "-o", "o.tmx", *options, code=code).err
        return self.read("o.tmx").decode()


class Merging(MergeTest):
    def test_cells_objects_and_properties(self):
        ground, top = ((2, 1, 1), (1, 1, 3)), ((0, 4, 0), (0, 0, 0))
        self.assertEqual(self.merge(level(), level(((2, 1, 1), (1, 1, 1)), marks=[{**CHEST, "x": 16}]),
                                    level(((1, 1, 1), (1, 1, 3)), top, [{**CHEST, "name": "box"}], "loud")),
                         level(ground, top, [{**CHEST, "x": 16, "name": "box"}], "loud"))

    def test_two_new_objects_with_one_id(self):
        link = tag("properties", tag("property", name="opens", type="object", value=2))
        theirs = level(marks=[CHEST, {"id": 2, "name": "door"}]).replace('y="8">', 'y="8">' + link)
        merged = ET.fromstring(self.merge(level(), level(marks=[CHEST, {"id": 2, "name": "well"}]), theirs))
        self.assertEqual([(one.get("id"), one.get("name")) for one in merged.iter("object")],
                         [("1", "chest"), ("2", "well"), ("3", "door")])
        self.assertEqual((merged.find(".//property[@name='opens']").get("value"), merged.get("nextobjectid")),
                         ("3", "4"))

    def test_two_new_tilesets_with_one_first_number(self):
        sides = [level(top=top, sets=tileset(tilecount=4) + tileset(firstgid=5, name=name, tilecount=4))
                 for name, top in (("trees", ((6, 0, 0), (0, 0, 0))), ("rocks", ((0, 0, 0), (0, 0, 7))))]
        merged = ET.fromstring(self.merge(level(sets=tileset(tilecount=4)), *sides))
        firsts = {one.get("name"): int(one.get("firstgid")) for one in merged.iter("tileset")}
        self.assertEqual(layers_of(self.folder / "o.tmx")[1], [[6, 0, 0], [0, 0, firsts["rocks"] + 2]])
        self.assertGreaterEqual(firsts["rocks"], 9)

    def test_conflicts_are_named_and_take_the_preferred_side(self):
        ours = level(((2, 1, 1), (1, 1, 1)), music="loud")
        theirs = level(((3, 1, 1), (1, 1, 1)), music="none")
        self.assertEqual(self.merge(level(), ours, theirs, code=1), ours)
        self.assertRegex(self.said, "(?s)music.*cell 0,0")
        self.assertEqual(self.merge(level(), ours, theirs, "--prefer", "theirs"), theirs)

    def test_the_merged_map_is_drawn_like_any_other(self):
        self.merge(level(), level(((2, 1, 1), (1, 1, 1))), level(((1, 1, 1), (1, 1, 3))))
        self.fellmap("merge", "b.tmx", "o.tmx", "t.tmx", "-o", "merged.png")
        self.fellmap("render", "o.tmx", "-o", "expected.png")
        self.assertEqual(self.mismatch("merged.png", "expected.png"), 0)

    def test_one_side_resizes(self):
        ground = ((1, 2, 3), (4, 5, 6))
        self.fellmap("edit", self.write("wide.tmx", level(ground)), "resize", "--left", 1)
        merged = self.merge(level(ground), level(ground, ((0, 7, 0), (0, 0, 0)), [CHEST, {"id": 2, "x": 1, "y": 2}]),
                            self.read("wide.tmx"))
        self.assertEqual(layers_of(self.folder / "o.tmx"), [[[0, 1, 2, 3], [0, 4, 5, 6]], [[0, 0, 7, 0], [0] * 4]])
        self.assertEqual([one.get("x") for one in ET.fromstring(merged).iter("object")], ["16", "9"])

    def test_an_export_is_merged_by_terrain_and_keeps_additions(self):
        self.fellmap("convert", self.write("s.txt", "~~~~\n~..~\n~..~\n~~~~\n"), "a.tmx")
        base = self.read("a.tmx").decode()
        sides = []
        for name, cell in ("Snow", "1,1"), ("Desert", "2,1"):
            for path in self.write("a.tmx", base), "s.txt":
                self.fellmap("edit", path, "paint", name, "--at", cell)
            sides.append(self.read("a.tmx").decode())
        self.assertIn("THEIRS", self.merge(base, sides[0], sides[1].replace("</map>", '<group name="THEIRS"/></map>')))
        self.fellmap("render", "o.tmx", "-o", "merged.png")
        self.fellmap("render", "s.txt", "--style", "icons", "-o", "expected.png")
        self.assertEqual(self.mismatch("merged.png", "expected.png"), 0)


class Restructuring(MergeTest):
    GROUND, PAINTED, TOP = ((1, 1, 1), (1, 1, 1)), ((2, 1, 1), (1, 1, 1)), ((0, 0, 0), (0, 0, 0))

    def tree(self, text):
        """The layers and objects by their paths."""
        def paths(element, above):
            for child in element:
                if child.tag in ("layer", "group", "objectgroup", "object"):
                    yield above + child.get("name")
                    yield from paths(child, above + child.get("name") + "/")
        return list(paths(ET.fromstring(text), ""))

    def test_one_side_groups_layers_that_the_other_paints(self):
        def stack(ground, grouped, *more):
            first = layer(ground, id=1)
            return tmx(3, 2, PLAIN, tag("group", tag("group", first, id=4, name="in"), id=3, name="out") if grouped
                       else first, layer(self.TOP, "top", id=2), *more)
        sky = layer(self.TOP, "sky", id=3)
        for base, grouped in (False, True), (True, False):
            for step in 1, -1:
                sides = [stack(self.PAINTED, base, sky.replace('id="3"', 'id="5"') if base else sky),
                         stack(self.GROUND, grouped)][::step]
                merged = self.merge(stack(self.GROUND, base), *sides)
                self.assertEqual(self.tree(merged),
                                 (["out", "out/in", "out/in/ground"] if grouped else ["ground"]) + ["top", "sky"])
                self.assertEqual(layers_of(self.folder / "o.tmx")[0], [[2, 1, 1], [1, 1, 1]])
                ids = [one.get("id") for one in ET.fromstring(merged).iter() if one.get("id")]
                self.assertEqual(len(ids), len(set(ids)))

    def test_an_object_goes_to_a_new_layer(self):
        base = tmx(3, 2, objects(CHEST, id=1, name="old"))
        moved = tmx(3, 2, objects(id=1, name="old"), objects(CHEST, id=2, name="new"))
        for step in 1, -1:
            merged = self.merge(base, *[base.replace('x="8"', 'x="9"'), moved][::step])
            self.assertEqual(self.tree(merged), ["old", "new", "new/chest"])
            self.assertIn('x="9"', merged)
        removed = tmx(3, 2, objects(id=1, name="old"))
        self.assertEqual(self.tree(self.merge(base, removed, moved, code=1)), ["old", "new"])
        self.assertEqual(self.tree(self.merge(base, moved, removed, code=1)), ["old", "new", "new/chest"])
        said = self.fellmap("diff", self.write("a.tmx", base), self.write("b.tmx", moved), code=1).stdout.decode()
        self.assertEqual(said, "layer new: added\nobject 1 (chest), parent: layer old -> layer new\n")

    def test_tiled_gives_ids_to_an_old_map(self):
        def old(ground, top, *ids):
            return tmx(3, 2, PLAIN, layer(ground, **dict(zip(["id"], ids))),
                       layer(top, "top", **dict(zip(["id"], ids[1:]))))
        top = ((0, 0, 0), (0, 0, 3))
        self.assertEqual(self.merge(old(self.GROUND, self.TOP), old(self.PAINTED, self.TOP, 1, 2),
                                    old(self.GROUND, top, 1, 2)), old(self.PAINTED, top, 1, 2))

    def test_objects_without_ids_are_known_by_their_places(self):
        a, b, c = ({"x": x, "y": 0} for x in (1, 2, 3))
        sides = [tmx(3, 2, objects(*each)) for each in ((a, b, c), (b, c), (a, {**b, "type": "lava"}, c))]
        self.assertEqual(self.merge(*sides), tmx(3, 2, objects({**b, "type": "lava"}, c)))

    def test_a_removed_tileset_stays_only_if_it_is_used(self):
        both = tileset(tilecount=4) + tileset(firstgid=5, name="u", tilecount=4)
        for gid, names in (6, ["t", "u"]), (2, ["t"]):
            for step in 1, -1:
                sides = [level(top=((gid, 0, 0), (0, 0, 0)), sets=both), level(sets=tileset(tilecount=4))][::step]
                merged = ET.fromstring(self.merge(level(sets=both), *sides))
                self.assertEqual([one.get("name") for one in merged.iter("tileset")], names)

    def test_a_tileset_is_moved(self):
        here, there = (tag("tileset", firstgid=1, source=path) for path in ("t.tsx", "art/t.tsx"))
        self.assertEqual(self.merge(level(sets=here), level(self.PAINTED, sets=here), level(sets=there)),
                         level(self.PAINTED, sets=there))

    def test_a_change_that_is_cropped_away_is_a_conflict(self):
        def row(*gids):
            return tmx(len(gids), 1, PLAIN, layer([gids], id=1))
        self.assertEqual(self.merge(row(1, 2, 3, 4), row(2, 3, 4), row(9, 2, 3, 8), code=1), row(2, 3, 8))
        self.assertIn("cell 0,0", self.said)

    def test_tiled_rounds_what_it_moves(self):
        def row(x, *gids):
            return tmx(len(gids), 1, PLAIN, layer([gids], id=1), objects({**CHEST, "x": x}, id=2))
        self.assertEqual(self.merge(row(95.3333, 1, 2, 3), row(103.333, 0, 1, 2, 3), row(4, 1, 2, 3)),
                         row(12, 0, 1, 2, 3))

    def test_both_sides_extend_an_infinite_map(self):
        def saved(name, *columns):
            chunks = (tag("chunk", ",".join("1" * 256), x=x, y=0, width=16, height=16) for x in columns)
            self.write("in.tmx", tmx(9, 9, tileset(tag("tile", id=0)),
                                     tag("layer", tag("data", *chunks, encoding="csv"), id=1, width=9, height=9),
                                     infinite=1))
            self.fellmap("convert", "in.tmx", name)
            tree = json.loads(self.read(name))
            tree["layers"][0]["width"] = max(columns) + 16 - min(columns)
            return self.write(name, json.dumps(tree))
        self.fellmap("merge", saved("b.tmj", 0), saved("o.tmj", 0, 16), saved("t.tmj", -32, 0), "-o", "o.tmj")
        chunks = json.loads(self.read("o.tmj"))["layers"][0]["chunks"]
        self.assertEqual(sorted(one["x"] for one in chunks), [-32, 0, 16])


class Differences(MergeTest):
    def test_the_order_of_layers(self):
        stack = [layer([[1]], "low", id=1), layer([[1]], "high", id=2)]
        said = self.fellmap("diff", self.write("a.tmx", tmx(1, 1, PLAIN, *stack)),
                            self.write("b.tmx", tmx(1, 1, PLAIN, *stack[::-1])), code=1).stdout.decode()
        self.assertEqual(said, "map, order: layer low below layer high -> layer high below layer low\n")

    def test_each_change_is_listed(self):
        after = level(top=((0, 0, 0), (0, 4, 0)), marks=[{**CHEST, "x": 9}, {"id": 2, "name": "well"}], music="loud")
        changes = self.report("diff", self.write("a.tmx", level()), self.write("b.tmx", after), code=1)["changes"]
        self.assertEqual([(one["what"], one["cell"], one["before"], one["after"]) for one in changes],
                         [("", None, "calm", "loud"), ("tile", [1, 1], None, "t_3"), ("x", None, "8", "9"),
                          ("", None, None, "")])
        for change, word in zip(changes, ("music", "top", "chest", "well")):
            self.assertIn(word, change["owner"])

    def test_the_syntax_plays_no_part(self):
        self.fellmap("convert", self.write("a.tmx", level()), "a.tmj")
        tree = {**json.loads(self.read("a.tmj")), "future": {"list": [1, "a \\\" b"]}}
        self.fellmap("convert", self.write("a.tmj", json.dumps(tree, indent=3)), "b.tmx")
        self.fellmap("convert", "b.tmx", "b.tmj")
        self.assertEqual(json.loads(self.read("b.tmj")), tree)
        for name in "b.tmx", "b.tmj":
            self.fellmap("diff", "a.tmj", name)


class Git(MergeTest):
    def git(self, *arguments):
        return self.peer("git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments).decode()

    def test_a_merge_of_two_branches(self):
        """Git gives the driver copies in the top folder, from where the map's paths lead nowhere."""
        sets = tag("tileset", firstgid=1, source="../art/t.tsx")
        self.write("art/t.tsx", tileset(tilecount=9))
        self.write(".gitattributes", "*.tmx merge=fellmap diff=fellmap\n")
        self.git("init", "-b", "main")
        self.git("config", "merge.fellmap.driver", f"{FELLMAP} merge %O %A %B -o %A")
        self.git("config", "diff.fellmap.command", f"{FELLMAP} diff --git")
        well, door = {"id": 2, "name": "well"}, {"id": 2, "name": "door"}
        for switch, text in ((["-B", "main"], level(sets=sets)),
                             (["-b", "theirs"], level(((1, 1, 1), (1, 1, 3)), marks=[CHEST, door], sets=sets)),
                             (["main"], level(((2, 1, 1), (1, 1, 1)), marks=[CHEST, well], sets=sets))):
            self.git("checkout", *switch)
            self.write("maps/a.tmx", text)
            self.git("add", "-A")
            self.git("commit", "-m", "change")

        self.git("merge", "theirs", "-m", "merge")
        self.assertEqual(self.git("status", "--short"), "")
        self.assertEqual(layers_of(self.folder / "maps/a.tmx")[0], [[2, 1, 1], [1, 1, 3]])
        merged = ET.parse(self.folder / "maps/a.tmx")
        self.assertEqual([one.get("name") for one in merged.iter("object")], ["chest", "well", "door"])
        self.assertEqual(merged.find("tileset").get("source"), "../art/t.tsx")
        self.assertRegex(self.git("diff", "HEAD~1"), r"(?s)ground 2,1: t_0 -> t_2.*door.*added")
