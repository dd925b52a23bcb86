"""Movement costs in terrain databases, and `balance` with them."""
import json

from support import CommandTest

COSTS = """[Database]
version=2
[Grass]
letter=.
costs=foot:1, skis:4
[Snow]
letter=s
costs=foot:3,skis:1
blocks_sight=yes
[Drift]
letter=d
aliases=Snow
costs=foot:5
[Moor]
letter=m
[^Fence]
costs=skis:no
[^Flowers]
[^Frost]
aliases=-,_bas,Snow
"""


class Walking(CommandTest):
    def costs(self, code, database="db"):
        shown = self.report("terrain", "show", code, "--terrain", database)["terrains"][0]
        return {name: footing["cost"] for name, footing in shown["movetypes"].items()}

    def write_row(self, *codes):
        """A map of one row, with a start at each end."""
        palette = [dict(zip(("terrain", "overlay"), code.split("^"))) for code in codes]
        self.write("row.json", json.dumps({
            "format": "fellmap", "version": 1, "grid": "square", "width": len(codes), "height": 1, "palette": palette,
            "cells": [list(range(len(codes)))], "locations": {"1": [0, 0], "2": [len(codes) - 1, 0]}}))

    def turns(self, *arguments):
        return {movement["name"]: movement["sides"][0]["enemies"][0]["turns"]
                for movement in self.report("balance", *arguments)["movetypes"]}

    def test_own_costs_come_before_aliases_and_the_base(self):
        self.write("db/TerrDB.ini", COSTS)
        for code, foot, skis in [("Grass", 1, 4), ("Drift", 5, 1), ("Moor", 1, 1), ("Snow^Fence", 3, 99),
                                 ("Drift^Flowers", 5, 1), ("Grass^Frost", 3, 4)]:
            self.assertEqual(self.costs(code), {"foot": foot, "skis": skis}, code)

    def test_version_1_ignores_the_keys_until_one_is_set(self):
        self.write("db/TerrDB.ini", "[Database]\nversion=1\n[Grass]\ncosts=12 gold\nblocks_sight=at night\n")
        self.assertEqual(self.costs("Grass"), {})
        self.fellmap("terrain", "new", "new")
        self.fellmap("terrain", "add", "new", "Grass", "costs=foot:2")
        self.assertIn(b"version=2", self.read("new/TerrDB.ini"))
        self.assertEqual(self.costs("Grass", "new"), {"foot": 2})

    def test_bad_values_are_refused(self):
        self.write("db/TerrDB.ini", COSTS)
        for setting in ("costs=foot", "costs=foot:", "costs=:1", "costs=foot:0", "costs=foot:100", "costs=foot:1.5",
                        "costs=foot:1 boat:2", "costs=foot:99999999999", "blocks_sight=maybe"):
            self.fellmap("terrain", "set", "db", "Grass", setting, code=1)
        self.write("db/TerrDB.ini", COSTS.replace("skis:4", "skis:x"))
        self.assertIn("TerrDB.ini:5:", self.fellmap("check", "db", code=1).err)
        self.write("db/TerrDB.ini", COSTS + "".join(f"[T{i}]\ncosts=type{i}:1\n" for i in range(63)))
        self.assertIn("at most 64", self.fellmap("check", "db", code=1).err)

    def test_the_keys_survive_changes(self):
        self.write("db/TerrDB.ini", COSTS)
        self.fellmap("terrain", "save-as", "db", "second")
        self.fellmap("terrain", "copy", "second", "Snow", "Ice")
        self.fellmap("terrain", "set", "second", "Ice", "name=Black ice")
        self.fellmap("terrain", "new", "third")
        self.fellmap("terrain", "merge", "third", "second")
        self.assertEqual(self.costs("Ice", "third"), {"foot": 3, "skis": 1})
        self.assertIn("blocks sight", self.fellmap("terrain", "show", "Ice", "--terrain", "third").out)

    def test_costs_travel_in_worlds_and_tiled_maps(self):
        self.write("db/TerrDB.ini", COSTS)
        self.write_row("Grass", *["Drift"] * 9, "Grass")
        expected = {"foot": 10, "skis": 3}
        self.assertEqual(self.turns("row.json", "--terrain", "db"), expected)
        for name in ("row.fell", "row.tmx"):
            self.fellmap("convert", "row.json", name, "--terrain", "db")
            self.assertEqual(self.turns(name), expected, name)

    def test_balance_on_the_default_set(self):
        self.write_row("Keep", "Castle", "Grass^Village", "River^Bridge", "Mountains", "Forest", "Grass")
        self.assertEqual(self.turns("row.json"), {"foot": 3, "horse": None, "wheels": None, "boat": None, "flying": 2})
        report = self.report("balance", "row.json", "--movetype", "foot:3")
        self.assertEqual((report["village_count"], report["sides"][0]["castle"]), (1, 1))

    def test_costs_bring_no_rules_for_starts(self):
        self.write_row("Grass", "Water", "Grass")
        self.assertNotIn("warning", self.fellmap("check", "row.json").err)
