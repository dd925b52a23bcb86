"""Terrain databases, and pictures drawn with their icons."""
import json
import os
import struct
import zlib

from support import CommandTest, read_png, room_for

HEAD = "[Database]\nversion=1\n"
BY_HAND = """; My tiles
[Database]
version = 1
author=me

[Sea]
  Type = Water   ; the deep kind
  color=#2f6fd0
  shine=3

; Rivers run into the sea.
[River]
type=river
sisters=Sea, Lake
aliases=Sea
"""


def bmp(colors, side):
    """One row of flat icons."""
    row = b"".join(bytes(color[::-1]) * side for color in colors)
    row += bytes(-len(row) % 4)
    return (struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(row) * side, 54, 40, len(colors) * side, side, 1, 24) +
            row * side)


def png(width, height, pixel):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress((b"\0" + bytes(pixel) * min(width, 999)) * min(height, 99))) +
            chunk(b"IEND", b""))


def world(palette, cells):
    return json.dumps({"format": "fellmap", "version": 1, "grid": "square", "width": len(cells[0]),
                       "height": len(cells), "palette": palette, "cells": cells})


class DatabaseTest(CommandTest):
    def terrain(self, *arguments, **more):
        return self.fellmap("terrain", *arguments, **more)

    def table(self, database="db"):
        return {terrain["id"]: terrain for terrain in self.report("terrain", "list", database)["terrains"]}


class Changes(DatabaseTest):
    def test_a_new_database_has_the_two_that_always_stay(self):
        self.terrain("new", "db")
        self.assertEqual(list(self.table()), ["Edge", "Unexplored"])
        for operation in (["new", "db"], ["remove", "db", "Edge"], ["set", "db", "Unexplored", "id=Fog"],
                          ["add", "db", "Edge"], ["add", "db", "a b"], ["add", "db", "A", "color=blue"],
                          ["add", "db", "A", "type=land", "icons=5"], ["add", "db", "A", "image=none.png"],
                          ["new", "wesnoth"]):
            before = self.read("db/TerrDB.ini")
            self.terrain(*operation, code=1)
            self.assertEqual((self.read("db/TerrDB.ini"), self.files()), (before, ["db"]))

    def test_any_text_survives(self):
        self.terrain("new", "db")
        for number, name in enumerate(['<a & "b">; ü', " a ; b ", "two\nlines\\n", "x" * 999, "; " * 300, '"', "#1"]):
            self.terrain("add", "db", f"T{number}", f"name={name}", "cut_rate=2.5")
            self.assertEqual([self.table()[f"T{number}"][key] for key in ("name", "cut_rate")], [name, 2.5])

    def test_saving_changes_only_what_was_set(self):
        for end in ("\n", "\r\n"):
            self.write("db/TerrDB.ini", BY_HAND.replace("\n", end))
            self.assertEqual(self.table()["Sea"]["type"], "water")
            self.assertIn("maps that hold 'Sea'", self.terrain("set", "db", "Sea", "ID=Ocean", "letter=~").err)
            self.assertEqual(self.read("db/TerrDB.ini").decode().replace(end, "\n"),
                             BY_HAND.replace("[Sea]", "[Ocean]").replace("=Sea, ", "=Ocean,").replace("=Sea", "=Ocean")
                             .replace("shine=3\n", "shine=3\nletter=~\n"))

    def test_copy_and_remove(self):
        self.write("db/TerrDB.ini", BY_HAND)
        self.terrain("copy", "db", "Sea", "Lake", "name=Still water")
        self.terrain("remove", "db", "Sea")
        table = self.table()
        self.assertEqual((table["Lake"]["color"], table["River"]["sisters"]), ("#2f6fd0", ["Lake"]))
        self.assertNotIn("Sea", table)
        self.assertIn(b"author=me\n\n; Rivers run into the sea.\n[River]", self.read("db/TerrDB.ini"))

    def test_a_comment_ends_a_value_of_any_length(self):
        for name in "x", "x;y", "x" * 999:
            self.write("db/TerrDB.ini", f"{HEAD}[A]\nname={name}  ; a note\n")
            self.assertEqual(self.table()["A"]["name"], name)

    def test_a_sheet_that_does_not_fit_is_told_at_once(self):
        self.terrain("new", "db")
        self.write("a.bmp", bmp([(0, 0, 0)] * 33, 3))
        self.assertIn("does not divide into 32", self.terrain("add", "db", "A", "type=land", "image=a.bmp").err)
        self.assertEqual(self.terrain("set", "db", "A", "type=other", "icons=33").err, "")

    def test_a_new_database_in_the_current_folder_is_seen_from_it(self):
        inode = self.folder.stat().st_ino
        self.terrain("new", ".")
        self.assertEqual((self.folder.stat().st_ino, self.files()), (inode, ["TerrDB.ini"]))
        self.terrain("new", ".", code=1)

    def test_two_dots_after_a_link_lead_where_the_system_goes(self):
        self.write("real/inner/file", "")
        self.write("db/precious", "keep")
        os.symlink("real/inner", self.folder / "link")
        self.terrain("new", "link/../db/")
        self.assertEqual(len(self.table("real/db")), 2)
        self.terrain("delete", "link/../db", "--yes")
        self.assertEqual((os.listdir(self.folder / "real"), self.read("db/precious")), (["inner"], b"keep"))

    def test_merge_lists_conflicts_and_needs_a_side(self):
        for name, color in (("db", 1), ("other", 2)):
            self.write(f"{name}/TerrDB.ini",
                       f"{HEAD}[Sea]\ncolor=#00000{color}\n[Own{color}]\ntype=other\nimage=a.bmp\n")
            self.write(f"{name}/a.bmp", bmp([(color, 0, 0)] * 2, 4))
        before = self.read("db/TerrDB.ini")
        self.assertIn("conflict over the color of 'Sea'", self.terrain("merge", "db", "other", code=1).err)
        self.assertEqual((self.read("db/TerrDB.ini"), len(list((self.folder / "db").iterdir()))), (before, 2))
        self.terrain("merge", "db", "other", "--prefer", "ours")
        self.assertEqual((self.table()["Sea"]["color"], self.read("db/2-a.bmp")), ("#000001", self.read("other/a.bmp")))
        self.terrain("merge", "db", "other", "--prefer", "theirs")
        self.assertEqual((self.table()["Sea"]["color"], len(list((self.folder / "db").iterdir()))), ("#000002", 3))

    def test_the_lock_guards_changes_but_not_copies(self):
        self.terrain("new", "db", "--template")
        self.terrain("lock", "db", "sesame")
        self.assertNotIn(b"sesame", self.read("db/TerrDB.ini"))
        for operation in (["add", "db", "A"], ["add", "db", "A", "--lock-code", "other"], ["lock", "db", "--remove"],
                          ["delete", "db", "--yes"]):
            self.assertIn("lock", self.terrain(*operation, code=1).err)
        self.terrain("add", "db", "A", "--lock-code", "sesame")
        self.terrain("save-as", "db", "copy")
        self.terrain("add", "copy", "B")
        self.assertEqual(self.report("check", "copy")["problems"], [])

    def test_delete_needs_a_yes_and_stays_inside(self):
        self.terrain("new", "db")
        self.write("precious/file", "keep")
        (self.folder / "db/link").symlink_to("../precious")
        (self.folder / "alias").symlink_to("db")
        for operation in (["db"], ["precious", "--yes"], ["alias", "--yes"], ["alias/", "--yes"]):
            self.terrain("delete", *operation, code=1, input=b"y\n")
        self.terrain("delete", "db", "--yes")
        self.assertEqual((self.files(), self.read("precious/file")), (["alias", "precious"], b"keep"))

    def test_a_save_that_fails_leaves_the_old_database(self):
        self.write("db/TerrDB.ini", BY_HAND)
        self.write("sea.bmp", bmp([(1, 2, 3)] * 32, 8))
        for setting in ("image=sea.bmp", "name=" + "x" * 999):
            self.terrain("set", "db", "Sea", setting, code=1, preexec_fn=room_for(500))
            self.assertEqual([path.read_text() for path in (self.folder / "db").iterdir()], [BY_HAND])


class Syntax(DatabaseTest):
    def test_lines_of_every_length_are_read(self):
        for start, end in [("", "\n"), ("\t ", "\r\n")]:
            lines = ["[Database]", "version=1"]
            for length in range(1, 1001):
                lines += [f"[T{length}]".ljust(length), ";" * length, " " * length, "=".rjust(length, "k"),
                          "name=".ljust(length, "x"), f"color=#{length:06x}"]
            self.write("db/TerrDB.ini", "".join(start + line + end for line in lines))
            table = self.table()
            for length in range(6, 1001):
                terrain = table[f"T{length}"]
                self.assertEqual((terrain["name"], terrain["color"]), ("x" * (length - 5), f"#{length:06x}"))

    def test_a_long_line_that_we_wrote_is_read(self):
        self.terrain("new", "db")
        for length in range(190, 202):
            self.terrain("add", "db", f"T{length}", "name=" + "x" * length)
            self.assertEqual(self.table()[f"T{length}"]["name"], "x" * length)

    def test_odd_lines_are_read(self):
        for line, name in [("name:a=b", "a=b"), ("name=a:b", "a:b"), ("\v\f name\v\t= a ", "a"), ("name=a;b", "a;b"),
                           ("name=a ;b", "a"), ("name=a #b", "a #b"), ('name = "a ;b" # c', "a ;b"),
                           ("name=a\n  name=b", "b"), ("name=a\r#name=b\r ;name=c", "a"), ("=b\n:\nname=a", "a"),
                           ("name" + " " * 300 + "=a", "a")]:
            with self.subTest(line=line):
                self.write("db/TerrDB.ini", f"{HEAD} [ A ] rest\n{line}")
                self.assertEqual(self.table()["A"]["name"], name)

    def test_byte_order_marks_start_the_file(self):
        for start in ("\ufeff", "\ufeff\ufeff ; twice\n"):
            self.write("db/TerrDB.ini", f"{start}{HEAD}[A]")
            self.assertIn("A", self.table())

    def test_the_first_bad_line_is_named(self):
        for line in ("[A", "[A ;]", "[A=b", "name", "name ;=a", "name\v;=a", "]", "\ufeff", "x" * 999):
            with self.subTest(line=line):
                self.write("db/TerrDB.ini", f"{HEAD}  {line}\nbad too\n")
                self.assertIn("TerrDB.ini:3:3: error: expected [Id]", self.fellmap("check", "db", code=1).err)


class Check(DatabaseTest):
    def test_each_fault_has_its_line(self):
        self.write("db/odd.bmp", bmp([(0, 0, 0)] * 33, 3))
        self.write("db/bad.png", "no picture")
        self.write("db/huge.png", png(60000, 60000, (0, 0, 0, 0)))
        for text, line, cause in [("[A]\ntype=land\nimage=none.png", 5, "missing"),
                                  ("[A]\ntype=land\nimage=odd.bmp", 5, "does not divide into 32"),
                                  ("[A]\ntype=land\nimage=bad.png", 5, "no sound"),
                                  ("[A]\ntype=land\nimage=huge.png", 5, "limit"),
                                  ("[A]\ntype=land\nimage=../db/odd.bmp", 5, "not inside"),
                                  ("[A]\nsisters=A,B", 4, "sister 'B'"), ("[A]\n[A]", 4, "used twice"),
                                  ("[Aa]\nletter=x\n[x]", 5, "letter"), ("[A]\nfill_rate=1,5", 4, "point"),
                                  ("[A]\naliases=A,Edge", 4, "loop"), ("[A]\nnonsense", 4, "key=value")]:
            with self.subTest(cause=cause):
                self.write("db/TerrDB.ini", HEAD + text)
                [problem] = self.report("check", "db", code=1)["problems"]
                self.assertEqual((problem["line"], cause in problem["message"]), (line, True), problem)

    def test_a_newer_database_is_left_alone(self):
        self.write("db/TerrDB.ini", HEAD.replace("1", "3"))
        self.assertIn("version 3", self.terrain("add", "db", "A", code=1).err)


class Icons(DatabaseTest):
    def test_a_sheet_is_all_it_takes(self):
        self.terrain("new", "db")
        self.write("land.bmp", bmp([(icon // 2, 0, 0) for icon in range(32)], 7))
        self.write("mist.png", png(14, 7, (0, 0, 255, 128)))
        self.terrain("add", "db", "Land", "type=land", "image=land.bmp", "color=#00ff00")
        self.terrain("add", "db", "Sea", "color=#0000ff")
        self.terrain("add", "db", "^Mist", "type=other", "image=mist.png")
        self.write("a.json", world([{"terrain": "Sea"}, {"terrain": "Land"}, {"terrain": "Land", "overlay": "Mist"}],
                                   [[0, 0, 0, 0], [0, 1, 1, 0], [0, 2, 0, 0], [0, 0, 0, 0]]))
        draw = ["render", "a.json", "-o", "a.png", "--style", "icons", "--terrain", "db"]
        for side, options in ((7, []), (20, ["--cell", "20"])):
            self.fellmap(*draw, *options)
            rows = read_png(self.read("a.png"))
            self.assertEqual(len(rows), 4 * side)
            self.assertEqual([tuple(rows[y * side][x * side]) for x, y in ((0, 0), (1, 1), (2, 1), (1, 2))],
                             [(0, 0, 255), (2 + 4, 0, 0), (8, 0, 0), (0, 0, 128)])
        self.fellmap(*draw, "--cell", "2")
        self.assertEqual(tuple(read_png(self.read("a.png"))[2][2]), (0, 255, 0))
        self.assertIn("no sheets for squares", self.fellmap(*draw[:-1], "wesnoth").err)
