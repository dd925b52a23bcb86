"""An edit and its inverse give back the same bytes, whatever a text's layout and extras."""
import json
import os
import random

from samples import DUEL, LETTERS, STORY, json_map
from support import CommandTest

SEEDS = range(int(os.environ.get("FELL_ROUND_TRIPS", 25)))
NAMES = ["Grass", "Water", "Hills", "Deep Water", "Forest", "7"]
CODES = ["Gg", "Ww", "Hh^Fp", "Gs^Vh", "Mm", "Wwf"]


def end_lines(rng, lines, allows_blanks=True):
    ends = rng.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = "".join(line + rng.choice(ends) * (2 if allows_blanks and rng.random() < 0.1 else 1) for line in lines)
    return text.rstrip("\r\n") if rng.random() < 0.3 else text


def with_mark(rng, text):
    return "\ufeff" + text if rng.random() < 0.3 else text


def plain_text(rng, grid):
    return with_mark(rng, end_lines(rng, ["".join(row) + rng.choice(["", "", " ", "\t"]) for row in grid]))


def csv(rng, grid):
    separator, quotes, pads = rng.choice(",;\t"), rng.choice([0, 0.3, 1]), rng.choice([[""], ["", " "]])
    left, right = (separator * rng.randrange(3) for _ in range(2))
    width = len(left + right) + len(grid[0])

    def field(name):
        return rng.choice(pads) + (f'"{name}"' if rng.random() < quotes else name) + rng.choice(pads)

    lines = [left + separator.join(map(field, row)) + right for row in grid]
    above = [["sep=" + separator], ["Level one" + separator * (width - 1)], [separator * (width - 1)]]
    lines = [line for part in above if rng.random() < 0.3 for line in part] + lines
    return with_mark(rng, end_lines(rng, lines + [separator * (width - 1)] * rng.randrange(2)))


def json_text(rng, grid):
    palette = sorted({name for row in grid for name in row} | set(rng.sample(NAMES, 1)), key=lambda _: rng.random())
    number = rng.choice([int, int, float])
    fields = {"format": "fellmap", "version": 1, "grid": "square", "width": number(len(grid[0])), "height": len(grid),
              "palette": [{"terrain": name, **({"cost": 3} if rng.random() < 0.3 else {})} for name in palette],
              "cells": [[number(palette.index(name)) for name in row] for row in grid]}
    extras = {"author": "Zoë \"}]", "meta": {"cells": [[1, 2]], "x": [1.50, None]}, "border": 0,
              "locations": rng.choice([{}, {"b": [1, 1]}, {"zoo": [0, 1], "a": [number(1), 0]}]),
              "marks": [{"function": "F", "kind": "evalFn", "cells": [[0, 0], [1, number(1)]]}]}
    items = [*fields.items(), *(item for item in extras.items() if rng.random() < 0.5)]
    rng.shuffle(items)
    text = json.dumps(dict(items), indent=rng.choice([None, 1, "\t"]), ensure_ascii=rng.random() < 0.5,
                      separators=rng.choice([(",", ":"), (", ", ": "), (" , ", " : ")]))
    return with_mark(rng, text.replace("\n", rng.choice(["\n", "\r\n"])) + rng.choice(["", "\n", " \r\n\r\n"]))


def wesnoth(rng, grid):
    gap, width = rng.choice([(", ", 0), (",", 0), (", ", 12), (", ", 9), (",\t", 0)])
    indent, pads_last = rng.choice(["", "", "  ", "\t"]), rng.random() < 0.5
    lines = [indent + gap.join(code.ljust(width) for code in row) for row in grid]
    header = rng.choice(["", "border_size=1\nusage=map\n\n"])
    return header + end_lines(rng, [line if pads_last else line.rstrip() for line in lines], allows_blanks=False)


def scenario(rng, grid):
    return f'# Ours\n[scenario]\n\tmap_data="{wesnoth(rng, grid)}" # The map\n\tturns = 9\r\n[/scenario]'


class RoundTrips(CommandTest):
    def check(self, name, spell, terrains, ids=None):
        is_hex, ids = terrains is CODES, dict(zip(terrains, ids or terrains))
        for seed in SEEDS:
            rng = random.Random(seed)
            width, height = rng.randrange(4, 8, 1 + is_hex) + is_hex, rng.randrange(4, 7)
            grid = [[rng.choice(terrains[:-1]) for _ in range(width)] for _ in range(height)]
            original = self.read(self.write(name, spell(rng, grid)))

            x, y = rng.randrange(width), rng.randrange(height)
            other = rng.choice([terrain for terrain in terrains if terrain != grid[y][x]])
            margins = {side: rng.randrange(3) for side in ("--left", "--top", "--right", "--bottom")}
            margins["--left"] *= 1 + is_hex
            margins["--right"] += 1
            edits = [(["paint", ids[other], "--at", f"{x},{y}"], ["paint", ids[grid[y][x]], "--at", f"{x},{y}"]),
                     (["flip", "horizontal"],) * 2,
                     tuple(["resize", *(f"{side}={sign * count}" for side, count in margins.items())]
                           for sign in (1, -1))]
            if not name.endswith((".txt", ".csv")):
                edits.append((["location", "m", "--at", "2,2"], ["location", "m", "--remove"]))
            for edit, inverse in edits:
                with self.subTest(seed=seed, edit=edit):
                    self.write(name, original)
                    self.fellmap("edit", name, *edit, "--game-data", "none")
                    self.assertNotEqual(self.read(name), original)
                    self.fellmap("edit", name, *inverse, "--game-data", "none")
                    self.assertEqual(self.read(name), original)

    def test_plain_text(self):
        self.check("m.txt", plain_text, ".~fhж", ["Grass", "Water", "Forest", "Hills", "ж"])

    def test_csv(self):
        self.check("m.csv", csv, NAMES)

    def test_json(self):
        self.check("m.json", json_text, NAMES)

    def test_wesnoth(self):
        self.check("m.map", wesnoth, CODES)

    def test_scenario(self):
        self.check("m.cfg", scenario, CODES)

    def test_terrain_database(self):
        for seed in SEEDS:
            rng = random.Random(seed)

            def setting(key, value):
                value = f'"{value}"' if rng.random() < 0.3 else value
                return (rng.choice(["", "  ", "\t"]) + rng.choice([key, key.upper()]) + rng.choice(["=", " = ", ": "])
                        + value + rng.choice(["", " ", " ; why", "\t;; because"]))

            lines = ["; Ours", "[Database]", setting("version", "1"), rng.choice(["[Moor]", " [ Moor ] ; wet"]),
                     setting("type", "other"), "# Its name", setting("name", "High moor"), setting("mine", "1")]
            original = self.read(self.write("DB/TerrDB.ini", with_mark(rng, end_lines(rng, lines))))
            for edit, inverse in [("set DB Moor type=land", "set DB Moor type=other"),
                                  ("set DB Moor name=Bog", "set DB Moor name=High_moor"),
                                  ("set DB Moor color=#102030", "set DB Moor color="),
                                  ("set DB Moor id=Fen", "set DB Fen id=Moor"),
                                  ("add DB Fen name=Fen", "remove DB Fen")]:
                with self.subTest(seed=seed, edit=edit):
                    self.write("DB/TerrDB.ini", original)
                    self.fellmap("terrain", *edit.split())
                    self.assertNotEqual(self.read("DB/TerrDB.ini"), original)
                    self.fellmap("terrain", *(word.replace("_", " ") for word in inverse.split()))
                    self.assertEqual(self.read("DB/TerrDB.ini"), original)


class OneEdit(CommandTest):
    def test_only_the_cell_changes(self):
        for name, before, after in [
                ("m.csv", "\ufeffGrass;Water\r\nGrass;Water\r\n", "\ufeffHills;Water\r\nGrass;Water\r\n"),
                ("m.txt", "\ufeff.~ \r\n\r\n.~", "\ufeffh~ \r\n\r\n.~")]:
            self.fellmap("edit", self.write(name, before), "paint", "Hills", "--at", "0,0")
            self.assertEqual(self.read(name).decode(), after)
        self.fellmap("edit", self.write("m.json", json_map(author="me")), "paint", "Hills", "--at", "0,0")
        self.assertEqual(json.loads(self.read("m.json")),
                         json.loads(json_map(author="me", palette=[{"terrain": "Grass"}, {"terrain": "Hills"}],
                                             cells=[[1, 0]])))

    def test_a_comment_stays_after_its_value(self):
        self.write("DB/TerrDB.ini", "[Database]\nversion=1\n[Moor]\ntype=other ; why\nname=A ; for now\n")
        self.fellmap("terrain", "set", "DB", "Moor", "type=land", "name=")
        self.assertEqual(self.read("DB/TerrDB.ini"), b"[Database]\nversion=1\n[Moor]\ntype=land ; why\n; for now\n")

    def test_marks_move_with_the_map(self):
        self.write("m.json", json_map(marks=[{"function": "F", "cells": [[0, 0], [1, 0]]}]))
        for edit, cells in [("resize --left 2 --top 1", [[2, 1], [3, 1]]), ("rotate 90", [[0, 2], [0, 3]]),
                            ("resize --bottom -1", [[0, 2]])]:
            self.fellmap("edit", "m.json", *edit.split())
            self.assertEqual(json.loads(self.read("m.json"))["marks"][0]["cells"], cells)

    def test_an_edit_that_the_format_cannot_hold_is_refused(self):
        self.write("s.txt", LETTERS)
        for edit, word in ("location 1 --at 0,0", "locations"), ("paint Grass^Road --at 0,0", "overlays"):
            self.assertIn(word, self.fellmap("edit", "s.txt", *edit.split(), code=1).err)


class Merging(CommandTest):
    def merge(self, suffix, base, ours, theirs, *options, code=0):
        names = [self.write(side + suffix, text) for side, text in (("b", base), ("o", ours), ("t", theirs))]
        self.message = self.fellmap("merge", *names, "-o", names[1], *options, code=code).err
        return self.read(names[1]).decode()

    def test_json_fields(self):
        def palette(**more):
            return [{"terrain": "Grass", **more}]

        base = json_map(gone=1, title="A", palette=palette())
        ours = json_map(gone=1, title="B", palette=[*palette(), {"terrain": "Hills"}], cells=[[0, 1]])
        theirs = json_map(title="A", author="THEIRS", palette=palette(cost=2))
        self.assertEqual(json.loads(self.merge(".json", base, ours, theirs)), json.loads(
            json_map(title="B", author="THEIRS", palette=[*palette(cost=2), {"terrain": "Hills"}], cells=[[0, 1]])))

        titles = [json_map(title=title) for title in "ABC"]
        self.assertEqual(self.merge(".json", *titles, code=1), titles[1])
        self.assertIn('"title"', self.message)
        self.assertEqual(self.merge(".json", *titles, "--prefer", "theirs"), titles[2])

    def test_text_around_the_rows(self):
        header = "border_size=1\nusage=map\n\n" + DUEL
        self.assertEqual(self.merge(".map", header, header.replace("Ww", "Mm"), header.replace("=map", "=mask")),
                         header.replace("Ww", "Mm").replace("=map", "=mask"))
        self.assertEqual(self.merge(".csv", "A,\nGrass,Water\n", "A,\nHills,Water\n", "B,\nGrass,Grass\n"),
                         "B,\nHills,Grass\n")
        self.assertEqual(self.merge(".cfg", STORY, STORY.replace("MY", "OUR"), STORY.replace("MY", "THEIR"), code=1),
                         STORY.replace("MY", "OUR"))
        self.assertIn("o.cfg:10:1: error: conflict", self.message)

    def test_changes_to_different_lines_of_a_scenario(self):
        for seed in SEEDS:
            rng = random.Random(seed)
            versions = [[], [], [], []]  # The base, ours, theirs and the merge.
            for number in range(30):
                side, old = rng.randrange(3), [f"key{number}=1"]
                new = rng.choice([[], [f"key{number}=2"], [*old, "more=1", "more=1"]]) if side else old
                for version, lines in enumerate(versions):
                    lines += [*(new if version in (side, 3) else old), f"# Part {number}"]
            *sides, merged = (STORY.replace("# MY STORY", "\n".join(lines)) for lines in versions)
            self.assertEqual(self.merge(".cfg", *sides), merged)

    def test_their_terrain_set(self):
        for side in "bot":
            self.fellmap("convert", self.write("s.txt", LETTERS), side + ".fell")
        self.fellmap("terrain", "save-as", "default", "DB")
        self.fellmap("terrain", "set", "DB", "Grass", "name=Lawn")
        self.fellmap("terrain", "swap", "t.fell", "DB")
        self.fellmap("merge", "b.fell", "o.fell", "t.fell", "-o", "m.fell")
        self.assertIn("Lawn", self.fellmap("terrain", "show", "m.fell", "Grass").out)
