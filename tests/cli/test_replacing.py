"""Which files a command may replace: every command that writes, against every kind of file."""
import json
import re
import shutil

from samples import DUEL, LETTERS, LEVEL, STORY, json_map, rgb_png
from support import ROOT, CommandTest

# The kind of file that is written, as a suffix and the options for it.
WRITTEN = {"map": ".map", "scenario": ".cfg", "json": ".json", "csv": ".csv", "text": ".txt", "tmx": ".tmx",
           "tmj": ".tmj", "world": ".fell", "picture": ".png", "png16": ".png --to png16", "r16": ".r16",
           "tiff": ".tif", "pgm": ".pgm", "mesh": ".glb"}
TERRAIN = ["json", "csv", "text", "tmx", "tmj", "world"]
HEIGHTS = ["r16", "tiff", "pgm", "mesh", "world"]
COMMANDS = [
    ("convert in.txt OUT", TERRAIN), ("convert in.map -o OUT", ["map", "scenario", "picture"]),
    ("convert in.fell OUT", [*HEIGHTS, "png16"]),
    ("generate island --seed 1 --size 16x16 -o OUT", [*TERRAIN, "map", "scenario", "picture"]),
    ("generate island --seeds 1-2 --size 16x16 -o OUT", ["picture"]),
    ("edit in.txt flip vertical -o OUT", TERRAIN), ("edit in.map paint Mm --at 1,2 -o OUT", ["map", "scenario"]),
    ("merge in.txt in.txt in.txt -o OUT", TERRAIN), ("merge in.map in.map in.map -o OUT", ["map", "scenario"]),
    ("land in.fell raise --at 5,5 --by 1 -o OUT", HEIGHTS),
    ("render in.txt -o OUT", ["picture"]), ("diff in.map in.map -o OUT", ["picture"]),
    ("balance in.map -o OUT", ["picture"]),
    ("new OUT --size 4x4", [*TERRAIN, "map", "scenario"]),
]


class ReplacingTest(CommandTest):
    def fellmap(self, *arguments, **more):
        return super().fellmap(*arguments, "--game-data", "none", **more)

    def make_world(self, name="w.fell"):
        self.fellmap("new", name, "--size", "128x128", "--height", 50)
        self.fellmap("land", name, "route", "road", "--at", "10,10", "--at", "90,10")

    def refused(self, command, *words):
        """Nothing changes, and the message names these."""
        before = self.snapshot()
        message = self.fellmap(*command.split(), code=1).err
        self.assertTrue(self.snapshot() == before, command)
        for word in words:
            self.assertIn(word, message)
        return message


class Table(ReplacingTest):
    def existing_files(self):
        """The bytes of each, and the kinds that may take its place."""
        def made(suffix, *command):
            self.fellmap(*[word.replace("OUT", "made" + suffix) for word in command], "--force")
            return self.read("made" + suffix)

        self.make_world()
        tmx = made(".tmx", "convert", "in.txt", "OUT")
        return {
            "empty": (b"", list(WRITTEN)),
            "map": ("border_size=1\nusage=map\n\n" + DUEL, ["map"]),
            "scenario": (STORY, ["scenario"]),
            "json": (json_map(), ["json"]),
            "csv": ("Grass,Water\nHills,Grass\n", ["csv"]),
            "text": ("..~\n.f~\n", ["text"]),
            "tmx": (tmx, ["tmx"]),
            "tmj": (made(".tmj", "convert", "in.txt", "OUT"), ["tmj"]),
            "flat world": (made(".fell", "convert", "in.txt", "OUT"), ["world"]),
            "picture": (made(".png", "render", "in.txt", "-o", "OUT"), ["picture"]),
            "photo": (rgb_png((200, 30, 30)), ["picture"]),
            "heightmap": (made(".png", "convert", "in.fell", "OUT", "--to", "png16"), ["png16", "pgm"]),
            "gray photo": (rgb_png((90, 90, 90)), ["png16", "pgm"]),
            "r16": (bytes(2 * 16 * 16), ["r16"]),
            "tiff": (made(".tif", "convert", "in.fell", "OUT"), ["tiff"]),
            "mesh": (made(".glb", "convert", "in.fell", "OUT", "--region", "0,0,3x3"), ["mesh"]),
            "world with history": (self.read("w.fell"), []),
            "json with an author": (json_map(author="me"), []),
            "csv with a title": ("Level one,\nGrass,Water\n", []),
            "tmx with a layer": (tmx.replace(b"</map>", b'<imagelayer id="9" name="sky"/></map>'), []),
            "foreign tmx": (LEVEL, []),
            "foreign json": ('{"name": "my-game"}', []),
            "spreadsheet": ("item,price\napple,3\n", []),
            "note": ("Dear diary\n", []),
            "word": ("TODO\n", []),
            "recipe": ("map M { overlay { mat=Rock; }; };\n", []),
            "macros": ("#define HERO\n[unit]\ntype=Elf\n[/unit]\n#enddef\n", []),
        }

    def test_every_command_against_every_file(self):
        self.write("in.map", DUEL)
        self.write("in.txt", LETTERS)
        self.fellmap("new", "in.fell", "--size", "128x128", "--height", 40)
        existing = self.existing_files()
        for command, kinds in COMMANDS:
            for kind in kinds:
                suffix, *options = WRITTEN[kind].split()
                name = "out/old" + suffix
                words = command.replace("OUT", name).split() + options
                forces = True
                for title, (contents, takers) in existing.items():
                    with self.subTest(command, kind=kind, over=title):
                        shutil.rmtree(self.folder / "out", ignore_errors=True)
                        old = self.read(self.write(name, contents))
                        if kind in takers and not command.startswith("new"):
                            self.fellmap(*words)
                            self.assertTrue(self.read(name))
                            self.assertEqual(b"MY STORY" in self.read(name), title == "scenario")
                            continue
                        self.assertRegex(self.fellmap(*words, code=1).err, f"{name}: error: .*\n.*--force")
                        self.assertEqual([path.read_bytes() for path in (self.folder / "out").iterdir()], [old])
                        if forces and title in ("note", "world with history"):
                            self.fellmap(*words, "--force")
                            self.assertNotEqual(self.read(name), old)
                            forces = title != "note"

    def test_each_command_can_run_twice(self):
        self.write("in.map", DUEL)
        self.write("in.txt", LETTERS)
        self.make_world("in.fell")
        self.write("extra.json", json_map(author="me", marks=[{"function": "F", "cells": [[0, 0]]}]))
        self.write("title.csv", "Level one,\nGrass,Water\n")
        self.write("story.cfg", STORY)
        more = [("convert extra.json OUT", ["json"]), ("edit extra.json flip horizontal -o OUT", ["json"]),
                ("edit title.csv flip horizontal -o OUT", ["csv"]), ("convert story.cfg OUT", ["scenario"]),
                ("merge story.cfg story.cfg story.cfg -o OUT", ["scenario"]), ("convert in.map OUT", ["csv", "tmx"]),
                ("convert in.map OUT --lossy", ["text"]), ("convert in.fell OUT --to unity", ["r16"]),
                (f"generate {ROOT}/examples/highlands/Landscape.txt --seed 1 -o OUT", ["csv", "json", "picture"])]
        for number, (command, kinds) in enumerate(COMMANDS[:-1] + more):
            for kind in kinds:
                with self.subTest(command, kind=kind):
                    words = command.replace("OUT", f"{number}{kind}{WRITTEN[kind]}").split()
                    self.fellmap(*words)
                    first = self.files()
                    self.fellmap(*words)
                    self.assertEqual(self.files(), first)


class Rules(ReplacingTest):
    def test_a_world_keeps_its_history(self):
        self.make_world()
        self.fellmap("convert", "w.fell", "h.png", "--to", "png16")
        for command in "convert h.png w.fell", "convert w.fell w.fell", "generate island --seed 1 -o w.fell":
            self.refused(command, "w.fell", "history")
        self.fellmap("history", "w.fell", "--clear")
        self.refused("convert h.png w.fell", "routes")

    def test_an_input_is_no_output(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.fellmap("convert", "w.fell", "h.png", "--to", "png16")
        self.write("a.map", DUEL)
        self.write("b.map", DUEL.replace("Ww", "Mm"))
        self.fellmap("convert", self.write("s.txt", LETTERS), "t.xml", "--to", "tmx")
        self.fellmap("terrain", "new", "DB", "--template")
        (self.folder / "link.map").symlink_to("b.map")
        self.write("Landscape.txt", "map M { };")
        for command in ["generate dress --base h.png --seed 1 -o h.png", "generate dress --base w.fell -o w.fell",
                        "render h.png -o h.png", "edit a.map make-mask b.map -o b.map",
                        "edit a.map make-mask b.map -o a.map", "edit a.map mask b.map -o link.map",
                        "merge a.map a.map b.map -o b.map", "render t.xml -o t.xml.tiles.png",
                        "render s.txt --terrain DB -o DB/land.png", "generate Landscape.txt -o Landscape.txt"]:
            with self.subTest(command):
                self.refused(command, command.split()[-1], "made from it")
        self.fellmap("convert", "a.map", "a.map")
        self.fellmap("merge", "a.map", "a.map", "b.map", "-o", "a.map")

    def test_a_refusal_names_each_file_and_writes_none(self):
        self.write("notes.txt", "Dear diary")
        self.write("package.json", "{}")
        self.refused("generate island --seed 1 --size 9x9 -o new.png -o notes.txt -o package.json", "notes.txt",
                     "package.json")
        self.refused(f"edit {self.write('s.txt', LETTERS)} flip vertical -o new.csv -o notes.txt -o package.json",
                     "notes.txt", "package.json")

    def test_a_scenario_keeps_its_story(self):
        self.fellmap("convert", self.write("a.map", DUEL), "stub.cfg")
        self.write("story.cfg", STORY)
        self.refused("convert stub.cfg story.cfg", "its own WML")
        self.refused("merge stub.cfg stub.cfg stub.cfg -o story.cfg", "scenario")
        self.fellmap("edit", "stub.cfg", "paint", "Mm", "--at", "1,2", "-o", "story.cfg")
        self.assertEqual(self.read("story.cfg").decode(), STORY.replace("Ww", "Mm"))

    def test_wml_without_a_map_takes_none(self):
        self.write("a.map", DUEL)
        for text in ("[campaign]\nid=a\n[/campaign]\n", "[scenario]\nmap_generation=default\n[/scenario]\n",
                     "[scenario]\nmap_file=missing.map\n[/scenario]\n"):
            self.refused(f"convert a.map {self.write('Camp/_main.cfg', text)}",
                         "error: it is not replaced, since it is no scenario with a map inside it\n")

    def test_companions(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.write("h.r16.json", '{"name": "my-game"}')
        self.refused("convert w.fell h.r16", "h.r16.json")

        self.fellmap("convert", self.write("s.txt", LETTERS), "a.tmx")
        art = self.read("a.tiles.png")
        self.assertEqual(self.report("convert", self.write("a.map", DUEL), "a.tmj")["outputs"],
                         ["a.tmj", "a.tiles-2.png"])
        self.assertEqual(self.report("convert", "a.map", "a.tmj")["outputs"], ["a.tmj", "a.tiles-2.png"])
        shutil.copy(self.folder / "a.tmx", self.folder / "backup.tmx")
        self.fellmap("convert", "a.map", "a.tmx")
        self.assertEqual(self.read("a.tiles.png"), art)

        self.fellmap("convert", "s.txt", "b.tmx")
        painted = self.read(self.write("b.tiles.png", rgb_png((1, 2, 3), 1024)))
        self.fellmap("convert", "s.txt", "b.tmx")
        self.assertEqual(self.read("b.tiles.png"), painted)

        self.write("MapBg.bmp", "someone's")
        self.refused(f"convert {self.write('sky.csv', 'Sky,Sky')} MapFg.bmp", "MapBg.bmp")

    def test_paint_on_borrowed_tiles_outlasts_an_edit(self):
        self.fellmap("generate", ROOT / "examples/highlands/Landscape.txt", "--seed", 1, "--size", "9x9", "-o", "a.tmx")
        painted = self.read(self.write("a.tiles.png", rgb_png((1, 2, 3), 1024)))
        self.assertEqual(self.report("edit", "a.tmx", "flip", "vertical")["outputs"], ["a.tmx"])
        self.assertEqual(self.read("a.tiles.png"), painted)

    def test_a_picture_does_not_replace_a_maps_tiles(self):
        self.write("a.map", DUEL)
        for name in ("i.tmx", "j.tmj"):
            self.fellmap("convert", self.write("s.txt", LETTERS), name)
            image = f"{name[0]}.tiles.png"
            (self.folder / f"{name}.png").symlink_to(image)
            for command in (f"render a.map -o {image}", f"convert a.map {image}", f"diff a.map a.map -o {image}",
                            f"render a.map -o {name}.png"):
                self.refused(command, name, "--force")
        self.fellmap("render", "a.map", "-o", "i.tiles.png", "--force")
        (self.folder / "j.tmj").unlink()
        self.fellmap("render", "a.map", "-o", "j.tiles.png")

    def test_what_was_added_to_an_export_in_tiled(self):
        self.write("s.txt", LETTERS)
        self.fellmap("convert", "s.txt", "a.tmx")
        self.fellmap("convert", "s.txt", "a.tmj")
        tmx, tmj = self.read("a.tmx").decode(), json.loads(self.read("a.tmj"))
        layer = re.search(r"<layer .*?</layer>", tmx, re.DOTALL)[0]
        for name, text, word in [
                ("a.tmx", tmx.replace(layer, layer + layer.replace('"terrain"', '"roofs"')), "roofs"),
                ("a.tmx", tmx.replace("<layer ", '<layer opacity="0.5" '), "opacity"),
                ("a.tmx", tmx.replace("<map ", '<map backgroundcolor="#102030" '), "backgroundcolor"),
                ("a.tmx", tmx.replace("</map>", "<!-- Mine --></map>"), "comments"),
                ("a.tmx", tmx.replace("</map>", '<group name="props"/></map>'), "props"),
                ("a.tmx", re.sub("(<objectgroup .*)/>", r'\1><object name="x" class="Chest"/></objectgroup>', tmx),
                 "class"),
                ("a.tmj", json.dumps({**tmj, "class": "Level"}), "class"),
                ("a.tmj", json.dumps({**tmj, "editorsettings": {"export": {"target": "x"}}}), "editorsettings")]:
            with self.subTest(word):
                self.write(name, text)
                self.refused(f"convert s.txt {name}", word)

    def test_what_was_changed_in_an_export_in_tiled(self):
        self.write("s.txt", LETTERS)
        for name, changes in {
            "a.tmx": [(r'wangid="\d+', 'wangid="0', "Wang"), (r'color="#\w+', 'color="#123456', "Wang"),
                      ('<wangcolor name="', '<wangcolor name="My ', "Wang"), ("<wangtile .*", "", "Wang"),
                      ("(?s)<wangsets>.*</wangsets>", "", "Wang"), (r' probability="[^"]*"', "", "tiles"),
                      ('name="terrain"( type="string")? value="', r"\g<0>My", "tiles"),
                      ('name="terrain" tilewidth', 'name="Mine" tilewidth', "Mine"),
                      ('tilewidth="', 'tilewidth="1', "tile size"), ("<layer ", '<layer locked="1" ', "locked"),
                      ("<objectgroup ", '<objectgroup locked="1" ', "locked"),
                      ('<layer (id="[4-9]")', r'<layer visible="0" \1', "visible")],
            "a.tmj": [(r'("wangid":\[)2', r"\g<1>0", "Wang"), (r'"color":"#\w+', '"color":"#123456', "Wang"),
                      (r'("firstgid":1,\s*"name":)"terrain"', r'\1"Mine"', "Mine"),
                      ('"type":"tilelayer"', r'\g<0>, "locked":true', "locked"),
                      ('"visible":true', '"visible":false', "visible")]}.items():
            self.fellmap("convert", "s.txt", name)
            text = self.read(name).decode()
            for old, new, word in changes:
                with self.subTest(old, name=name):
                    self.assertRegex(text, old)
                    self.write(name, re.sub(old, new, text, count=1))
                    self.refused(f"convert s.txt {name}", word)

    def test_an_exports_own_art(self):
        self.fellmap("terrain", "new", "DB")
        self.fellmap("terrain", "add", "DB", "Moss", "type=land", "--template")
        self.fellmap("convert", self.write("moss.csv", "Moss,Moss"), "a.tmx", "--terrain", "DB")
        self.refused("convert moss.csv a.tmx", "its art")

    def test_installing_never_replaces_an_authors_scenario(self):
        install = "install a.map --addon Camp --user-data ud"
        scenario = "ud/data/add-ons/Camp/scenarios/a.cfg"
        self.write("a.map", DUEL)
        self.fellmap(*install.split())
        self.fellmap("edit", "a.map", "location", 3, "--at", "1,2")
        self.refused(install, "maps/a.map", "--force")
        self.fellmap(*install.split(), "--force")
        self.assertEqual(self.read(scenario).count(b"[side]"), 3)

        written = self.read(self.write(scenario,
                                       self.read(scenario).replace(b"[/multi", b"[label]\n[/label]\n[/multi")))
        self.fellmap("edit", "a.map", "location", 3, "--remove")
        self.assertIn("it has 3 sides, and the map 2 starts", self.fellmap(*install.split(), "--force").err)
        self.assertEqual([self.read(scenario), self.read("ud/data/add-ons/Camp/maps/a.map")], [written, DUEL.encode()])

        self.write(scenario, STORY)
        self.assertIn("scenarios/a_2.cfg", self.fellmap(*install.split(), "--force").out)
        self.assertEqual(self.read(scenario).decode(), STORY)

    def test_names_in_any_script_install_apart(self):
        names = ["Лес", "Луг", "森", "🌲", "🌳"]
        self.fellmap("install", *[self.write(name + ".map", DUEL) for name in names], "--addon", "R", "--user-data",
                     "ud")
        scenarios = list((self.folder / "ud/data/add-ons/R/scenarios").iterdir())
        self.assertEqual(len({re.search("id=(.*)", path.read_text())[1] for path in scenarios}), len(names))

    def test_a_database_goes_to_a_new_folder(self):
        self.write("Art/notes.txt", "Mine")
        self.refused("terrain new Art", "Art", "--force")
        self.refused("terrain save-as default Art", "Art", "--force")
        self.fellmap("terrain", "new", "Art", "--force")
        self.assertEqual(sorted(self.snapshot()), ["Art/TerrDB.ini", "Art/notes.txt"])
