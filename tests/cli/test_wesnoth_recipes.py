"""The built-in Wesnoth recipes, their themes, and the steps that they are made of."""
import hashlib
import re
from statistics import median

from recipes import Made, RecipeTest, neighbors, pieces
from support import ROOT

WITHOUT_GAME = ("--game-data", "none")
THEMES = ("summer", "autumn", "winter", "desert", "swamp", "cave")
HEXES = "version=2; size=36x28; grid=hex; terrain=wesnoth; "


def is_blocked(code):
    return code.startswith(("X", "Q", "Wo")) or "^X" in code


def steps_from(sources, cells):
    steps, queue = dict.fromkeys(sources, 0), list(sources)
    for cell in queue:
        for near in neighbors(*cell, True):
            if near in cells and near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


class Hexes:
    """The playable part of a map."""

    def __init__(self, made):
        self.codes = {(x, y): code for y, row in enumerate(made.rows[1:-1], 1) for x, code in enumerate(row[1:-1], 1)}
        self.starts = [tuple(at) for _, at in sorted(made.json.get("locations", {}).items())]
        self.edge = {cell for cell in self.codes if any(near not in self.codes for near in neighbors(*cell, True))}

    def where(self, test):
        return {cell for cell, code in self.codes.items() if test(code)}

    def steps(self, *sources):
        return steps_from(sources, self.codes)


class WesnothTest(RecipeTest):
    def generate(self, recipe, seed, *options, path="a.map"):
        report = self.report("generate", recipe, "--seed", seed, "-o", path, "-o", "a.json", "--force", *options,
                             *WITHOUT_GAME)
        self.assertEqual(report["problems"], [], (recipe, seed, options))
        return Hexes(Made(self.read("a.json")))

    def hexes(self, body, seed=1, symmetry="none"):
        return self.generate(self.write("a.recipe", f"{HEXES} symmetry={symmetry}; map M {{ mat=Gg; {body} }};"), seed)

    def villages_first(self):
        report = self.report("balance", "a.map", "--movetype", "smallfoot:5", *WITHOUT_GAME)
        return [side["villages_first"] for side in report["movetypes"][0]["sides"]]

    def assert_fair(self):
        counts = self.villages_first()
        self.assertLessEqual(max(counts) - min(counts), 1, counts)
        self.assertGreater(min(counts), 0)

    def assert_all_reachable(self, made):
        reached = steps_from(made.starts[:1], made.where(lambda code: not is_blocked(code)))
        self.assertLessEqual(made.where(lambda code: not is_blocked(code) and code[0] != "W"), set(reached))


class BuiltIn(WesnothTest):
    def test_a_duel_has_what_the_games_own_maps_have(self):
        figures = []
        for seed in range(1, 21):
            made = self.generate("duel", seed)
            self.assert_all_reachable(made)
            self.assertGreaterEqual(len({code.partition("^")[2] for code in made.codes.values() if "^V" in code}), 3)
            percent = 100 / len(made.codes)
            figures.append((len(set(made.codes.values())), len(made.where(lambda code: code[0] == "K")),
                            len(made.where(lambda code: "^X" in code)) * percent,
                            len(made.where(lambda code: code == "Wwf")) * percent,
                            len(made.where(lambda code: "^Tf" in code)) * percent,
                            max(map(len, pieces(made.where(lambda code: "^F" in code), True)))))
        codes, keeps, impassable, fords, mushrooms, forest = map(median, zip(*figures))
        self.assertTrue(codes >= 30 and keeps >= 4 and 2 <= impassable <= 12 and fords >= 6 and mushrooms >= 1 and
                        forest <= 6, (codes, keeps, impassable, fords, mushrooms, forest))

    def test_every_theme_plays_the_same_from_each_side_and_looks_different(self):
        paths = []
        for seed, theme in enumerate(THEMES):
            for recipe in ("duel", "four"):
                with self.subTest(recipe=recipe, theme=theme):
                    paths.append(f"{recipe}-{theme}.map")
                    made = self.generate(recipe, seed, "--set", f"theme={theme}", path=paths[-1])
                    self.assert_all_reachable(made)
                    self.assertFalse(made.where(lambda code: code.startswith("_off")))
                    report = self.report("balance", paths[-1], "--movetype", "all", *WITHOUT_GAME)
                    for movement in report["movetypes"]:
                        self.assertEqual(len({(side["villages_first"], side["territory"])
                                              for side in movement["sides"]}), 1, movement)
                    if recipe == "duel":
                        self.assertEqual(report["symmetry"]["plays_same"], 100, report["symmetry"])
                        self.assertLess(report["symmetry"]["looks_same"], 95)
        self.assertEqual(self.report("check", *paths, *WITHOUT_GAME)["problems"], [])

    def test_without_a_symmetry_the_sides_get_as_many_villages(self):
        for seed in range(1, 21):
            with self.subTest(seed=seed):
                self.assert_all_reachable(self.generate("skirmish", seed, "--set", f"theme={THEMES[seed % 6]}"))
                self.assert_fair()

    def test_the_maps_for_campaigns(self):
        for seed, theme in enumerate(THEMES):
            for recipe, options in (("journey", ("--set", f"theme={theme}")), ("caverns", ())):
                with self.subTest(recipe=recipe, seed=seed):
                    made = self.generate(recipe, seed, *options)
                    self.assert_all_reachable(made)
                    self.assert_fair()
                    self.assertEqual(self.report("check", "a.map", *WITHOUT_GAME)["problems"], [])
                    if recipe == "journey":
                        self.assertGreater(made.starts[1][0] - made.starts[0][0], 40)

    def test_dress_is_fair(self):
        self.fellmap("generate", "island", "--seed", 1, "--size", "200x200", "-o", "a.fell")
        for sides in (2, 3, 4):
            self.generate("dress", sides, "--base", "a.fell", "--set", f"sides={sides}", "--grid", "hex",
                          "--terrain", "wesnoth")
            self.assert_fair()
        done = self.fellmap("generate", "dress", "--base", "a.fell", "--seed", 1, "--size", "64x64", "-o", "-")
        squares = Made(done.stdout)
        self.assertEqual(sum(name.endswith("^Village") for row in squares.rows for name in row), 24)

    def test_the_manuals_recipe_and_a_theme_on_a_base(self):
        text = re.search(r"```\n(version=2;.*?)```", (ROOT / "docs/engine-play.md").read_text(), re.DOTALL)[1]
        summer = self.generate(self.write("a.recipe", text), 1, path="base.map")
        winter = self.generate("themes", 1, "--base", "base.map", "--set", "theme=winter")
        self.assertEqual((winter.starts, winter.where(lambda code: "^V" in code)),
                         (summer.starts, summer.where(lambda code: "^V" in code)))
        self.assertFalse(winter.where(lambda code: code.startswith("Gg")))

    def test_an_unknown_theme_names_the_choices(self):
        mine = self.write("a.recipe", 'version=2; $theme=spring; overlay Other {}; include "duel";')
        for arguments in (("duel", "--set", "theme=spring"), (mine,)):
            err = self.fellmap("generate", *arguments, "-o", "a.map", *WITHOUT_GAME, code=1).err
            self.assertIn("unknown theme 'spring'", err)
            self.assertIn("choose from " + ", ".join(THEMES) + "\n", err)

    def test_a_recipe_of_version_1_keeps_its_map(self):
        for name, digest in (("duel", "6ade314e381692a9"), ("four", "7f5bcb0b9ef1ad33"),
                             ("skirmish", "b215f28ac7cff8f2")):
            for version in ("", "version=1;"):
                self.generate(self.write("a.recipe", f'{version} include "{name}";'), 7)
                self.assertEqual(hashlib.sha256(self.read("a.map")).hexdigest()[:16], digest)


class Steps(WesnothTest):
    def test_streams_run_from_the_edge_to_the_edge_or_to_a_lake(self):
        for seed in range(12):
            lake = "overlay { algo=ellipse; x=40; y=40; wdt=20; hgt=20; mat=Wo; };" * (seed % 2)
            made = self.hexes(f"starts; {lake} streams {{ count=4; mat=Ww; }};", seed,
                              ("none", "turn2", "mirror")[seed % 3])
            water, streams = made.where(lambda code: code[0] == "W"), made.where(lambda code: code == "Ww")
            self.assertGreater(len(streams), 25)
            self.assertTrue(all(piece & made.edge for piece in pieces(water, True)))
            self.assertLess(len(streams & made.edge), 13)
            from_edge, from_starts = made.steps(*made.edge), made.steps(*made.starts)
            for cell in streams:
                self.assertGreaterEqual(from_starts[cell], 4)
                if from_edge[cell] > 1:
                    self.assertGreater(len(water.intersection(neighbors(*cell, True))), 1, (seed, cell))

    def test_lanes_are_separate_ways(self):
        for seed in range(6):
            for symmetry, count, expected in (("none", 1, 1), ("none", 2, 2), ("turn2", 2, 3)):
                made = self.hexes(f"starts {{ rotate=270; }}; roads {{ count={count}; scale=3; }};", seed, symmetry)
                near = made.steps(*made.starts)
                lanes = pieces({cell for cell in made.where(lambda code: code == "Re") if near[cell] > 10}, True)
                self.assertEqual(len(lanes), expected, (seed, symmetry))

    def test_each_side_gets_its_forward_keeps(self):
        for symmetry, sides in (("none", 3), ("turn2", 2), ("mirror", 2)):
            made = self.hexes(f"starts {{ count={sides}; }}; keeps {{ count=2; b=3; keep=Ke; castle=Ce; }};", 2,
                              symmetry)
            steps = [made.steps(start) for start in made.starts]
            keeps = made.where(lambda code: code == "Ke")
            self.assertEqual(sorted(min(range(sides), key=lambda side: steps[side][keep]) for keep in keeps),
                             sorted(list(range(sides)) * 2))
            self.assertEqual(sorted(map(len, pieces(made.where(lambda code: code[0] in "KC"), True))),
                             [4] * 2 * sides + [7] * sides)

    def test_villages_keep_their_distances_and_their_terrain(self):
        made = self.hexes("""overlay { algo=noise; scale=2; a=30; mat=Hh; }; starts { count=3; };
                             villages { count=9; of=Gg; a=4; b=7; spacing=3; };""")
        villages, steps = made.where(lambda code: "^V" in code), made.steps(*made.starts)
        self.assertEqual((len(villages), self.villages_first()), (9, [3, 3, 3]))
        for village in villages:
            self.assertEqual(made.codes[village], "Gg^Vh")
            self.assertIn(steps[village], range(4, 8))
            self.assertGreaterEqual(made.steps(*villages - {village})[village], 3)

    def test_villages_move_to_the_poorer_side_and_stay_what_they_are(self):
        made = self.hexes("""overlay { algo=scatter; x=22; y=10; wdt=16; hgt=80; count=8; mat="^Ve"; };
                             starts { rotate=270; }; villages;""")
        self.assertEqual((len(made.where(lambda code: code == "Gg^Ve")), self.villages_first()), (8, [4, 4]))

    def test_vary_ends_the_symmetry(self):
        made = self.hexes("overlay { wdt=20; mat=Hh; }; vary { mat=Xu; }; overlay { x=25; wdt=10; mat=Aa; };",
                          symmetry="mirror")
        self.assertEqual([{x < 18 for x, _ in made.where(lambda code: code == name)} for name in ("Hh", "Aa", "Xu")],
                         [{True, False}, {True}, {False}])

    def test_refusals(self):
        for body, message in (("villages;", "no sides to give villages to"), ("keeps;", "no sides to give keeps to"),
                              ("starts; villages { mat=Hh; };", "knows no village"),
                              ("starts; keeps { count=9; };", "at most 8 keeps"),
                              ("starts; keeps { b=7; };", "0 to 6 cells"),
                              ("starts; roads { count=9; };", "at most 8 lanes"),
                              ("streams { count=65; };", "at most 64 streams")):
            self.assertIn(message, self.refusal(f"{HEXES} map M {{ {body} }};", *WITHOUT_GAME))
