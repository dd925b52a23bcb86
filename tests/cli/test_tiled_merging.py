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


class Differences(MergeTest):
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
