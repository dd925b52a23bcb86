"""Messages name the real cause and a way out that exists, and give nothing away."""
import json
import re

from samples import DUEL, LETTERS, STORY, json_map, rgb_png
from support import ROOT, CommandTest, cap_memory_and_time


class MessageTest(CommandTest):
    def fellmap(self, *arguments, **more):
        return super().fellmap(*arguments, "--game-data", "none", **more)


class Hints(MessageTest):
    """Each troubled input goes through each command that takes it."""

    READERS = ["info IN", "check IN", "convert IN out.fell", "convert IN out.map", "convert IN out.txt",
               "convert IN out.csv", "convert IN out.r16", "convert IN out.png --to openttd", "convert IN IN",
               "render IN -o out.png", "render IN -o IN", "render IN -o out.png --style relief",
               "render IN -o out.png --style game", "edit IN flip vertical", "edit IN flip vertical -o out.map",
               "edit IN location {a} --at 1,1 -o out.cfg", "diff IN IN", "merge IN IN IN -o out.map", "balance IN",
               "install IN --addon A --user-data ud", "land IN raise --at 99,99 --by 1 -o out.map",
               "land IN raise --at 10,10 --by 1", "land IN raise --at 99,99 --by 1100 --override-locks --dry-run",
               "generate dress --seed 1 --base IN -o out.txt", "generate IN --seed 1 -o out.bmp",
               "terrain swap IN default", "terrain add IN Moss", "new IN --size 3x3"]

    def inputs(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.fellmap("land", "w.fell", "route", "road", "--at", "10,10", "--at", "90,10")
        self.fellmap("terrain", "new", "DB")
        self.fellmap("terrain", "lock", "DB", "secret")
        files = {"braces.map": DUEL.replace("1 Ke", "1 {M} Ke"), "unknown.map": DUEL.replace("Ww", "Qq"),
                 "old.map": DUEL.replace("Ww", "Ggf"), "letters": "gg?g\ng1gg\ngggg\ngggg\n" * 4,
                 "room.csv": "Floor,Floor",
                 "odd.r16": bytes(1002), "steep.r16": bytes([0, 0, 255, 255]) * (129 * 129 // 2) + bytes(2),
                 "nameless.hgt": b"\x80\0" + bytes(2 * 129 * 129 - 2), "photo.png": rgb_png((200, 9, 9), 128),
                 "photo": rgb_png((9, 9, 9)), "small.png": rgb_png((9, 9, 9)),
                 "Landscape.txt": "map M { overlay S { mat=Rock; algo=script; }; };",
                 "plain.recipe": "map M { mat=Rock; };"}
        return ["w.fell", "DB", *(self.write(name, contents) for name, contents in files.items())]

    def test_each_option_in_a_message_is_one_of_its_command(self):
        names, tried = self.inputs(), set()
        start = self.snapshot()
        for name in names:
            for reader in self.READERS:
                words = reader.replace("IN", name).split()
                done = self.fellmap(*words, code=None)
                self.assertIn(done.returncode, (0, 1, 2), words)
                for path in self.folder.glob("out.*"):
                    path.unlink()
                for kept, contents in start.items():
                    if self.read(kept) != contents:
                        self.write(kept, contents)

                # A quoted command has options of its own.
                for other, rest in re.findall(r"'(?:fellmap )?(convert|new|generate|edit) ([^']*)'", done.err):
                    tried |= {((other, "x", "y"), option) for option in re.findall(r"--[a-z-]+", rest)}
                text = re.sub(r"(?<!\w)'[^'\n]*'", "", done.err) if done.returncode != 2 else ""
                tried |= {(tuple(reader.split()), option) for option in re.findall(r"--[a-z][a-z-]*", text)}

        self.assertGreater(len({option for _, option in tried}), 12)
        for words, option in sorted(tried):
            with self.subTest(" ".join(words), option=option):
                self.assertNotRegex(self.fellmap(*words, option + "=1", code=None).err, "unknown option|takes no")

    def test_each_option_in_the_table_of_wordings_exists(self):
        options = {line.split()[1] for line in (ROOT / "tests/data/promised.txt").read_text().splitlines()
                   if " " in line}
        self.assertEqual(set(re.findall(r"--[a-z][a-z-]*", (ROOT / "apps/cli/wording.c").read_text())) - options, set())


class Usage(MessageTest):
    def test_an_option_out_of_range_exits_with_2(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.write("a.map", DUEL)
        self.write("s.txt", LETTERS)
        land = ["erode --strength 0", "erode --strength 1001", "rivers --breach 11", "erode --ticks 100001",
                "quake --at 9,9 --radius 2049", "quake --at 9,9 --by 7000", "raise --at 9,9 --by -1",
                "raise --at 9,9 --radius 70000 --by 1", "level --at 9,9 --to 7000", "rivers --catchment 0",
                "route road --at 1,1 --at 9,1 --grade 101", "route road --at 1,1 --at 9,1 --height -1"]
        for command in [*("land w.fell " + words for words in land), "new n.json --size 0x4",
                        "new n.json --size 70000x4",
                        "new n.fell --size 128x128 --height 7000", "new n.fell --size 9x9 --height 5",
                        "generate island --size 70000x9 -o n.json", "generate duel --best-of 10001 -o n.map",
                        "render s.txt -o n.png --cell 0", "render s.txt -o n.png --cell 9999999",
                        "render s.txt -o n.png --shrink 131072", "info s.txt --border -1", "check s.txt --size 0x0",
                        "convert w.fell n.r16 --resample 70000x9", "convert w.fell n.fell --resample 9x9",
                        "edit s.txt resize --left 70000", "edit s.txt resize --size 0x3", "history w.fell --limit 0",
                        "balance a.map --movetype smallfoot:0", "balance a.map --movetype smallfoot:99",
                        "info s.txt --threads 0"]:
            with self.subTest(command):
                self.fellmap(*command.split(), code=2)

    def test_reports(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.assertEqual(self.report("convert", self.write("s.txt", LETTERS), "-o", "a.tmx")["outputs"],
                         ["a.tmx", "a.tiles.png"])
        self.assertEqual(self.report("convert", "w.fell", "h.r16")["outputs"], ["h.r16", "h.r16.json"])
        self.assertIs(self.report("land", "w.fell", "raise", "--at", "9,9", "--by", 1, "--dry-run")["changed"], False)

    def test_a_size_past_a_formats_limit_is_refused_before_any_cell_is_made(self):
        self.write("a.map", DUEL)
        for command in ["edit a.map resize --size 60000x60000", "new x.map --size 20000x20000",
                        "new x.tmx --size 20000x20000", "generate island --size 20000x20000 -o x.map"]:
            message = self.fellmap(*command.split(), code=1, preexec_fn=lambda: cap_memory_and_time(512, 1)).err
            self.assertIn("past the limit", message)


class Causes(MessageTest):
    def test_spreadsheets_and_whole_numbers_read_like_the_clean_file(self):
        def read(name, text):
            return self.fellmap("convert", self.write(name, text), "-").out

        clean = read("m.csv", "Grass,7\nHills,Grass\n")
        for text in ["My map\nGrass,7\nHills,Grass\n", "Level 1, the cave;\n;\nGrass;7\nHills;Grass\n",
                     "# Mine\nGrass,7\nHills,Grass",
                     ",,,\n,Grass,7,\n,Hills,Grass,\n,,,\n", "sep=|\r\nGrass|7\r\nHills|Grass\r\n",
                     '"sep=;"\nGrass;7\nHills;Grass\n',
                     "sep=;;\nTitle;\nGrass;7.0\nHills;Grass\n", '"Title",""\n"Grass","7.00"\n"Hills","Grass"\n']:
            self.assertEqual(read("m.csv", text), clean, text)
        self.assertEqual(read("f.json",
                              json_map(cells=[[0.0, 0.0]], width=2.0, palette=[{"terrain": "Grass", "index": 3.0}])),
                         read("m.json", json_map(palette=[{"terrain": "Grass", "index": 3}])))

        self.write("h.r16.json", '{"width": 130.0, "height": 140}')
        self.assertEqual(self.report("info", self.write("h.r16", bytes(36400)))["width"], 129)  # It counts tiles.
        self.fellmap("check", self.write("TerrDB.ini", "[Database]\nversion=1.0\n[A]\ntype=other\nicons=4.0\n"))

    def test_the_real_cause_is_named(self):
        self.write("h.r16.json", '{"width": 130.5, "height": 140}')
        for name, contents, cause in [
                *((name, text.encode(encoding), "UTF-16") for encoding in ("utf-16", "utf-16-be") for name, text in
                  [("u.cfg", STORY), ("u.map", DUEL), ("u.csv", "Grass,Water"), ("u.json", json_map()),
                   ("u.txt", LETTERS)]),
                ("c.json", "# Mine\n" + json_map(), "comment"),
                ("c.json", json_map().replace("[[", "[ // Mine\n["), "comment"),
                ("c.json", json_map().replace('"Grass"', '"Grass" // Mine\n'), "comment"),
                ("c.txt", "..~\n# my map\n", "# comment"), ("c.csv", "Grass,Water\n# my map\n", "# comment"),
                ("c.csv", "Grass\nGrass,Water\n", "cells"), ("c.csv", "Grass,Water\n,Water\n", "empty"),
                ("f.json", json_map(cells=[[0.5, 0]]), '"cells"'), ("h.r16", bytes(36400), '"width"'),
                ("room.csv", "Floor,Floor\nFloor", "cells")]:
            for command in "info", "check":
                with self.subTest(command, name=name, contents=contents[:40]):
                    self.assertIn(cause, self.fellmap(command, self.write(name, contents), code=1).err)

        for text, cause in [(b"[Database]\nversion=1  # checked\n", "'#'"),
                            (b"[Database]\nversion=1\n[A]\ntype=land # wet\n", "'#'"),
                            ("[Database]\nversion=1\n".encode("utf-16"), "UTF-16")]:
            self.assertIn(cause, self.fellmap("check", self.write("TerrDB.ini", text), code=1).err)
        self.assertIn("--lossy", self.fellmap("convert", self.write("room.csv", "Floor,Floor"), "out.map", code=1).err)


class Secrets(MessageTest):
    def test_names_cannot_steer_the_terminal(self):
        escape = "\x1b[31m\x9bx"
        self.write("m.json", json_map(locations={escape: [0, 0]}, palette=[{"terrain": escape}]))
        self.write("n.json", json_map())
        self.write("DB/TerrDB.ini", f"[Database]\nversion=1\n[N]\ntype=other\nname={escape}\ndescription={escape}\n")
        self.write(escape + ".map", DUEL)
        self.fellmap("convert", "m.json", "w.fell")
        self.fellmap("edit", "w.fell", "location", escape, "--at", "1,0")
        for words in [["info", "m.json"], ["diff", "m.json", "n.json"], ["terrain", "list", "DB"],
                      ["terrain", "show", "DB", "N"],
                      ["history", "w.fell"], ["undo", "w.fell"], ["install", escape + ".map", "--user-data", "ud"],
                      ["info", escape],
                      ["edit", "m.json", escape], ["convert", "m.json", "out.txt"], ["terrain", "match", "*", escape]]:
            done = self.fellmap(*words, code=None)
            self.assertIn("?[31m?x", done.out + done.err, words)
            self.assertNotRegex(done.out + done.err, "[\x1b\x9b]", words)
        self.assertIn(escape, json.loads(self.fellmap("convert", "m.json", "-").stdout)["locations"])

    def test_a_file_that_another_names_is_not_quoted(self):
        self.write("dl/e.recipe", 'include "../note.txt";\nmap M {};\n')
        self.write("dl/t.tmx", '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
                               '<tileset firstgid="1" source="../note.txt"/></map>')
        for secret in "token=FAKE-123\n", "FAKE\n", '{"key": FAKE}', "<FAKE/>":
            self.write("note.txt", secret)
            for command in ["check", "dl/e.recipe"], ["generate", "dl/e.recipe", "-o", "x.png"], ["info", "dl/t.tmx"]:
                message = self.fellmap(*command, code=1).err
                self.assertIn("note.txt", message)
                self.assertNotRegex(message, "FAKE|token")

    def test_a_name_that_wml_cannot_hold_is_refused(self):
        self.write("v.cfg", STORY)
        for name in "$var", "{MACRO}", 'a"b', "a<<b":
            self.assertIn("cannot hold location",
                          self.fellmap("edit", "v.cfg", "location", name, "--at", "2,2", code=1).err)
        self.assertEqual(self.read("v.cfg").decode(), STORY)
