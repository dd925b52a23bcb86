"""Costs, patterns, masks and the preprocessor, against the running game."""
import os
import random
import subprocess
from pathlib import Path

from support import ROOT, need
from wesnoth import DATA, GAME, GameTest, field, parse_wml, rows_of, text_of

need(GAME)
CODES = ["Gg", "Gs", "Hh", "Ww", "Wwf", "Gg^Fp", "Hh^Vhh", "Ww^Bw|", "Mm^Xm", "Mm", "Ch"]
ITEMS = CODES + ["!", "!", "*", "G*", "W*", "*^F*", "G*^*", "*^*", "H*^V*", "^Fp", "Gg^", "*^", "*g", "W*f", "Mm^*"]


class Rules(GameTest):
    def footings(self, codes, *options):
        return {(terrain["code"], name): (rates["cost"], rates["defense"])
                for terrain in self.report("terrain", "show", *codes, *options)["terrains"]
                for name, rates in terrain["movetypes"].items()}

    def test_costs_and_defense(self):
        ids = [terrain["id"] for terrain in self.report("terrain", "list")["terrains"]]
        bases = [code for code in ids if "^" not in code]
        picks = random.Random(1)
        codes = ids + [picks.choice(bases) + overlay for overlay in ids if overlay[0] == "^" for _ in range(6)]
        codes = sorted({code for code in codes if code[0] != "^"})
        ours = self.footings(codes)
        names = sorted({name for _, name in ours})
        units = "".join(f"[unit_type]\nid=T{name}\nmovement_type={name}\nmovement=99\nhitpoints=1\n[/unit_type]\n"
                        for name in names)
        answers = self.ask("""for name in read("names"):gmatch("%S+") do
                                local unit = wesnoth.units.create{type="T" .. name, random_traits=false}
                                for code in read("codes"):gmatch("%S+") do
                                  say(code, name, unit:movement_on(code), unit:defense_on(code))
                                end
                              end""", f"[units]\n{units}[/units]\n", names=" ".join(names), codes=" ".join(codes))
        games = {(code, name): (min(int(cost), 99), int(defense))
                 for code, name, cost, defense in map(str.split, answers)}
        self.assertEqual((len(names), len(games)), (36, len(ours)))
        self.assertEqual({key: (ours[key], games[key]) for key in ours if ours[key] != games[key]}, {})
        builtin = self.footings(codes, "--game-data", "none", "--game-version", "1.16")
        self.assertEqual({key: (builtin[key], games[key]) for key in builtin if builtin[key] != games[key]}, {})

    def test_the_built_in_table_is_the_games(self):
        def table(*options):
            return {t["id"]: (t["traits"], t["default_base"], t.get("letter"), set(t["themes"]))
                    for t in self.report("terrain", "list", *options)["terrains"]}
        games, builtin = table(), table("--game-data", "none", "--game-version", "1.16")
        self.assertEqual((len(games), set(games)), (256, set(builtin)))
        self.assertEqual({code: (builtin[code], games[code]) for code in games if builtin[code] != games[code]}, {})

    def test_patterns(self):
        picks = random.Random(2)
        patterns = [",".join(picks.choices(ITEMS, k=picks.randint(1, 4))) for _ in range(150)]
        answers = self.ask("""put(read("map"))
                              for pattern in read("patterns"):gmatch("%S+") do
                                local line = {}
                                for x = 1, #read("codes") do
                                  line[x] = tostring(wesnoth.map.matches(x, 1, {terrain=pattern}))
                                end
                                say(table.unpack(line))
                              end""", map=text_of([["Gg", *CODES, "Gg"]] * 3), patterns=" ".join(patterns),
                           codes="x" * len(CODES))
        self.assertEqual(len(answers), len(patterns))
        for pattern, answer in zip(patterns, answers):
            expected = [word == "true" for word in answer.split()]
            ours = self.report("terrain", "match", pattern, *CODES, code=0 if all(expected) else 1)["matches"]
            self.assertEqual(list(ours.values()), expected, pattern)

    def random_masking(self, picks):
        rows = [[picks.choice(CODES) for _ in range(9)] for _ in range(8)]
        mask = [[picks.choice(CODES + ["_f", "_s", "^Vh", "^Fp"]) for _ in range(5)] for _ in range(4)]
        rows[2][2], mask[1][2] = "1 Kh", picks.choice(["1 Kh", "2 Kh", "Kh"])
        choices = {"old": ITEMS, "new": ITEMS, "terrain": ["Re", "^Vo", "Aa^Fpa"], "use_old": ["yes"],
                   "layer": ["base", "overlay", "both"], "replace_if_failed": ["yes"]}
        rules = [{key: picks.choice(values) for key, values in choices.items() if picks.random() < 0.4}
                 for _ in range(picks.randint(0, 3))]
        x, y = picks.randint(1, 7), picks.randint(1, 6)
        return rows, mask, rules, x, y, picks.choice(["border", "even", "odd", "raw"])

    def test_masks(self):
        picks = random.Random(3)
        cases = [self.random_masking(picks) for _ in range(150)]
        lua, files = "", {}
        for i, (rows, mask, rules, x, y, alignment) in enumerate(cases):
            files |= {f"map{i}": text_of(rows), f"mask{i}": text_of(mask)}
            tags = "".join('{"rule", {%s}},' % ",".join(f'{key}="{value}"' for key, value in rule.items())
                           for rule in rules)
            keys = "" if alignment == "border" else f'alignment="{alignment}",'
            lua += f"""put(read("map{i}"))
                       wesnoth.wml_actions.terrain_mask{{x={x}, y={y}, mask=read("mask{i}"), {keys} {tags} }}
                       say((wesnoth.current.map.data:gsub("\\n", ";")))\n"""
        answers = self.ask(lua, **files)
        self.assertEqual(len(answers), len(cases))
        for (rows, mask, rules, x, y, alignment), answer in zip(cases, answers):
            options = [word for rule in rules for word in ("--rule", ";".join(map("=".join, rule.items())))]
            ours = self.fellmap("edit", "-", "mask", self.write("a.mask", text_of(mask)), "--at", f"{x},{y}",
                                "--align", alignment, *options, input=text_of(rows).encode())
            with self.subTest(rules=rules, at=(x, y), alignment=alignment):
                self.assertEqual(rows_of(ours.out), rows_of(answer.replace(";", "\n")))

    def test_the_preprocessor_expands_the_games_graphics_rules(self):
        self.write("rules.cfg", "{core/terrain-graphics/}\n{core/terrain-graphics.cfg}\n")
        self.run_game("--preprocess", self.folder / "rules.cfg", "out", "--preprocess-defines=SKIP_CORE,EDITOR")
        games = parse_wml(self.read("out/rules.cfg").decode())
        tool = Path(os.environ.get("FELL_BUILD", ROOT / "build")) / "tests/preprocess"
        ours = parse_wml(subprocess.check_output([tool, DATA, "1.16.9", self.folder / "rules.cfg", "EDITOR"],
                                                 text=True))
        self.assertEqual(sum(path == ("terrain_graphics",) for path, _ in games), 2697)
        self.assertEqual(len(ours), len(games))
        for our_tag, games_tag in zip(ours, games):
            self.assertEqual(our_tag, games_tag)

    def test_edited_maps_load(self):
        source = self.write("a.map", text_of(field(9, 8, x2y2="1 Kh", x3y3="Ww^Bw/", x4y2="Rr^Pr|o", x0y2="Ket")))
        results = [self.fellmap("edit", source, *operation.split(), "-o", "-").stdout for operation in
                   ["resize --left 3 --top -1", "flip vertical", "rotate 60", "rotate 180", "symmetry both",
                    "symmetry 3", "location gate --at 2,2", "paint ^Vh --at 5,5 --radius 2"]]
        self.assertEqual(self.game_loads(results), [True] * len(results))
