"""edit, diff, merge, balance, render and install."""
import itertools
import json
import os
import re
import random
import subprocess

from support import EXAMPLE, FELLMAP, read_png
from wesnoth import WesnothTest, field, rows_of, text_of


def neighbors(x, y):
    slant = -1 if x % 2 else 1
    return [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y), (x - 1, y + slant), (x + 1, y + slant)]


class Edit(WesnothTest):
    def edit(self, rows, *operation):
        text = rows if isinstance(rows, str) else text_of(rows)
        result = self.fellmap("edit", "-", *operation, input=text.encode()).out
        return result if isinstance(rows, str) else rows_of(result)

    def test_layers(self):
        for arguments, result in [(["Hh"], "Hh"), (["Hh", "--layer", "base"], "Hh^Fp"), (["^Vh"], "Gg^Vh"),
                                  (["Hh^Vhh", "--layer", "overlay"], "Gg^Vhh"), (["^"], "Gg"),
                                  (["^Vhh", "--layer", "both"], "Hh^Vhh"), (["Yy^Zz"], "Yy^Zz")]:
            self.assertEqual(self.edit(field(2, 2, x1y2="1 Gg^Fp"), "paint", *arguments, "--at", "1,2"),
                             field(2, 2, x1y2=f"1 {result}"))

    def test_a_radius_and_a_fill_follow_the_hexes(self):
        for x in (3, 4):
            ring = {f"x{a}y{b}": "Xu" for a, b in neighbors(x, 3)}
            self.assertEqual(self.edit(field(7, 6), "paint", "Xu", "--at", f"{x},3", "--radius", "1"),
                             field(7, 6, **ring, **{f"x{x}y3": "Xu"}))
            filled = self.edit(field(7, 6, **ring), "fill", "Ww", "--at", "0,0")
            self.assertEqual([row.count("Gg") for row in filled], [0, 0, 0, 1, 0, 0, 0, 0])

    def test_replace(self):
        self.assertEqual(self.edit([["Gg", "Gs^Fp", "Gd^Vh", "Hh"]] * 2, "replace", "!,Gg,!,G*^*", "Aa", "--layer",
                                   "base"),
                         [["Gg", "Aa^Fp", "Aa^Vh", "Hh"]] * 2)

    def test_one_column_on_the_left(self):
        rows = self.edit(field(3, 3, x1y1="1 Kh", x2y1="gate Yy^Zz", x0y2="Ww^Vm"), "resize", "--left", "1")
        self.assertEqual((len(rows[0]), len(rows), rows[1][2], rows[2][3]), (6, 6, "1 Kh", "gate Yy^Zz"))
        self.assertEqual(sum(row.count("Ww^Vm") for row in rows), 1)

    def test_layout_is_kept(self):
        head = "\nborder_size=1\r\nusage=map\r\n\r\n"
        for before, after in [("Gg    ,Gg    , Gg    ", "Gg    ,Hh^Fp , Gg    "), ("Gg,Gg,Gg", "Gg,Hh^Fp,Gg"),
                              ("     Gg,     Gg,     Gg", "     Gg,  Hh^Fp,     Gg"),
                              ("Gg,     Gg,     Gg", "Gg,     Hh^Fp,  Gg"), ("\tGg,\tGg,\tGg", "\tGg,\tHh^Fp,\tGg")]:
            with self.subTest(row=before):
                text = head + "\r\n".join([before] * 3)
                self.assertEqual(self.edit(text, "paint", "Hh^Fp", "--at", "1,1"),
                                 head + "\r\n".join([before, after, before]))
                if "    ,Gg" not in before:
                    self.assertEqual(self.edit(text, "resize", "--top", "1"), head + "\r\n".join([before] * 4))
        self.assertEqual(self.edit("ggg\r\ngCg", "paint", "Hh", "--at", "1,1"), "hgg\r\ngCg")

    def test_a_repeated_start_stays_until_the_start_moves(self):
        rows = field(3, 3, x1y1="1 Kh", x2y2="1 Ke")
        self.assertEqual(self.edit(rows, "paint", "Gg", "--at", "3,3"), rows)
        self.assertEqual(self.edit(rows, "location", "1", "--at", "3,3"),
                         field(3, 3, x1y1="Kh", x2y2="Ke", x3y3="1 Gg"))

    def test_symmetry_copies_starts_and_turns_bridges(self):
        self.assertEqual(self.edit(field(5, 3, x1y1="1 Kh", x2y2="Ww^Bw/", x4y3="2 Ke"), "symmetry", "horizontal"),
                         field(5, 3, x1y1="1 Kh", x5y1="2 Kh", x2y2="Ww^Bw/", x4y2="Ww^Bw\\"))
        for kind, starts in ("6", 6), ("turn3", 3), ("mirror4", 4):
            self.assertEqual(len(self.report("info", self.write("a.map", self.edit(
                text_of(field(15, 15, x3y6="1 Kh")), "symmetry", kind)))["locations"]), starts)

    def test_mask_placement_is_the_games(self):
        self.write("a.mask", "Aa, Hh\n")
        for alignment, places in [("border", [(2, 2), (3, 2), (3, 3), (4, 2)]),
                                  ("even", [(3, 3), (4, 2), (4, 3), (5, 3)]),
                                  ("odd", [(3, 3), (4, 3), (4, 3), (5, 4)]), ("raw", [(3, 3), (4, 3), (4, 3), (5, 3)])]:
            for at, (first, second) in (("3,3", places[:2]), ("4,3", places[2:])):
                self.assertEqual(self.edit(field(6, 6), "mask", "a.mask", "--at", at, "--align", alignment),
                                 field(6, 6, **{"x%dy%d" % first: "Aa", "x%dy%d" % second: "Hh"}))

    def test_a_made_mask_with_rules_from_a_file(self):
        self.write("a.map", text_of(field(3, 3, x3y3="Ww")))
        self.write("b.map", text_of(field(3, 3, x1y1="Hh", x3y3="Hh")))
        self.fellmap("edit", "a.map", "make-mask", "b.map", "-o", "a.mask")
        self.assertEqual(self.rows("a.mask")[1], ["_f", "Hh", "_f", "_f", "_f"])
        self.write("rules.cfg", "[rule]\nold=W*\nuse_old=yes\n[/rule]\n")
        self.fellmap("edit", "a.map", "mask", "a.mask", "--rule", "rules.cfg")
        self.assertEqual(self.rows("a.map"), field(3, 3, x1y1="Hh", x3y3="Ww"))

    def test_square_maps(self):
        self.fellmap("generate", EXAMPLE, "--size", "9x5", "-o", "a.json")
        self.fellmap("edit", "a.json", "rotate", "90", "-o", "b.json")
        before, after = (json.loads(self.read(name))["cells"] for name in ("a.json", "b.json"))
        self.assertEqual(after, [list(column) for column in zip(*reversed(before))])

    def test_a_refusal_leaves_the_file(self):
        self.write("a.map", text_of(field(3, 3)))
        for operation, code in [("paint Hh --at 9,9", 1), ("paint Grassland --at 1,1", 1), ("paint Hh", 2),
                                ("resize --left -3", 1), ("resize --left 99999", 2), ("rotate 90", 1), ("flip up", 2),
                                ("location 1 --remove", 1), ("location a,b --at 1,1", 1),
                                ("flip vertical --at 1,1", 2)]:
            self.fellmap("edit", "a.map", *operation.split(), code=code)
            self.assertEqual(self.rows("a.map"), field(3, 3))


class Versions(WesnothTest):
    def test_diff(self):
        self.write("a.map", text_of(field(6, 6, x2y2="1 Kh", x4y4="Mm")))
        self.fellmap("convert", "a.map", "same.map", "--to", "wesnoth-1.12")
        self.assertEqual(self.fellmap("diff", "a.map", "same.map").out, "")
        self.write("b.map", text_of(field(8, 6, x4y2="1 Kh", x6y4="Mm", x5y5="Hh")))
        self.assertRegex(self.fellmap("diff", "a.map", "b.map", "-o", "d.png", code=1).out,
                         r"^5,5: Gg -> Hh\nsize: 6x6 -> 8x6, with 16 cells added and 0 removed; "
                         r"the rest moved by 2,0\n$")
        self.assertIn(b"\xff\x2b\xd6", itertools.chain(*read_png(self.read("d.png"))))

    def test_conflicts_are_named_and_the_map_still_loads(self):
        maps = [self.write(name, text_of(field(4, 4, **cells))) for name, cells in
                [("base", {"x1y1": "1 Kh"}), ("ours", {"x1y1": "1 Kh", "x2y2": "Hh"}),
                 ("theirs", {"x1y1": "Kh", "x2y2": "Mm", "x3y3": "1 Ke"})]]
        self.assertIn("hex 2,2: it was Gg; ours has Hh and theirs Mm",
                      self.fellmap("merge", *maps, "-o", "out", code=1).err)
        self.assertEqual(self.rows("out"), field(4, 4, x1y1="Kh", x2y2="Hh", x3y3="1 Ke"))
        self.fellmap("merge", *maps, "-o", "out", "--prefer", "theirs")
        self.assertEqual(self.rows("out"), self.rows("theirs"))

    def test_a_change_that_the_other_side_crops_is_a_conflict(self):
        maps = [self.write(f"{i}.map", text_of(rows)) for i, rows in
                enumerate([field(6, 4, x1y1="Mm"), field(3, 4, x1y1="Mm"), field(6, 4, x1y1="Mm", x6y2="Hh")])]
        self.assertIn("6,2 of the base", self.fellmap("merge", *maps, "-o", "out.map", code=1).err)

    def test_a_shift_is_followed_and_a_flip_is_a_conflict(self):
        self.write("base.map", text_of(field(31, 30, x20y20="1 Kh")))
        self.fellmap("edit", "base.map", "paint", "Ww", "--at", "9,9", "--radius", "3")
        self.fellmap("edit", "base.map", "paint", "Gg^Vh", "--at", "21,20", "-o", "ours.map")
        self.fellmap("edit", "base.map", "resize", "--left", "2", "--right", "-2", "-o", "theirs.map")
        self.fellmap("merge", "base.map", "ours.map", "theirs.map", "-o", "out.map")
        self.assertEqual(self.rows("out.map")[20][22:24], ["1 Kh", "Gg^Vh"])
        for operation in ("flip horizontal", "flip vertical", "rotate 180"):
            self.fellmap("edit", "base.map", *operation.split(), "-o", "theirs.map")
            done = self.fellmap("merge", "base.map", "ours.map", "theirs.map", "-o", "out.map", code=1)
            self.assertEqual(("flipped" in done.err, self.rows("out.map")), (True, self.rows("ours.map")))
            self.fellmap("merge", "base.map", "base.map", "theirs.map", "-o", "out.map")
            self.assertEqual(self.rows("out.map"), self.rows("theirs.map"))

    def test_git_merges_one_row_and_shows_hexes(self):
        def git(*arguments):
            return subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments],
                                  check=True,
                                  cwd=self.folder, capture_output=True, text=True,
                                  env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}).stdout

        def commit(**cells):
            self.write("a.map", text_of(field(5, 5, **cells)))
            git("add", ".")
            git("commit", "-m", "change")
        git("init", "-b", "main")
        git("config", "merge.fellmap.driver", f"'{FELLMAP}' merge %O %A %B -o %A")
        git("config", "diff.fellmap.command", f"'{FELLMAP}' diff --git")
        self.write(".gitattributes", "*.map merge=fellmap diff=fellmap\n")
        commit()
        git("checkout", "-b", "other")
        commit(x1y2="Hh")
        git("checkout", "main")
        commit(x4y2="Mm")
        git("merge", "other", "-m", "merge")
        self.assertEqual(self.rows("a.map"), field(5, 5, x1y2="Hh", x4y2="Mm"))
        self.assertEqual(git("diff", "HEAD^"), "map a.map\n1,2: Gg -> Hh\n")


class Balance(WesnothTest):
    def test_turns_equal_a_search_turn_by_turn(self):
        costs = {"Gg": 1, "Hh": 2, "Mm": 3, "Wo": 99, "Gg^Vh": 1, "Kh": 1}  # For smallfoot.
        for seed in range(8):
            picks = random.Random(seed)
            rows = [picks.choices(list(costs)[:5], k=14) for _ in range(12)]
            rows[2][2], rows[9][11] = "1 Kh", "2 Kh"
            turns, turn, frontier = {(2, 2): 0}, 0, {(2, 2)}
            while frontier:
                turn += 1
                states = todo = {(place, 4) for place in frontier}
                while todo:
                    todo = {((x, y), left - costs[rows[y][x].split()[-1]]) for place, left in todo
                            for x, y in neighbors(*place)
                            if 0 < x < 13 and 0 < y < 11 and left >= costs[rows[y][x].split()[-1]]} - states
                    states = states | todo
                frontier = {place for place, _ in states} - set(turns)
                turns |= dict.fromkeys(frontier, turn)
            report = self.report("balance", self.write("a.map", text_of(rows)), "--movetype", "smallfoot:4")
            side = report["movetypes"][0]["sides"][0]
            self.assertTrue(side["villages"])
            self.assertEqual([trip["turns"] for trip in side["villages"] + side["enemies"]],
                             [turns.get(tuple(trip["cell"])) for trip in side["villages"]] + [turns.get((11, 9))])

    def test_castles_villages_and_defense(self):
        column = ["Ch", "1 Kh", "Ce", "Gg^Vh", "Hh", "Gg", "Gg^Vh", "Gg", "Gg", "Gg", "Gg", "2 Gg", "Ch"]
        self.write("a.map", text_of([["Gg", code, "Gg"] for code in ["Ch", *column, "Gg"]]))
        report = self.report("balance", "a.map", "--movetype", "smallfoot:6", "-o", "a.png")
        first, second = report["movetypes"][0]["sides"]
        self.assertEqual([side["castle"] for side in report["sides"]], [2, 0])
        self.assertEqual([(side["villages_first"], side["villages_shared"]) for side in (first, second)],
                         [(1, 1), (0, 1)])
        self.assertEqual(first["villages"][1], {"cell": [1, 7], "turns": 1, "steps": 5, "defense": 54})
        self.assertIn("smallfoot, 5 moves", self.fellmap("balance", "a.map").out)


class Render(WesnothTest):
    def colors_in(self, name, *options):
        self.fellmap("render", name, "-o", "a.png", *options)
        return set(itertools.chain(*read_png(self.read("a.png"))))

    def test_starts_have_their_sides_colors(self):
        rows = text_of(field(2, 1, x1y1="1 Kh", x2y1="2 Kh"))
        red, blue, teal, own = b"\xff\x00\x00", b"\x2e\x41\x9b", b"\x30\xcb\xc0", b"\x12\x34\x56"
        self.assertLessEqual({red, blue}, self.colors_in(self.write("a.map", rows)))
        self.write("a.cfg", f'[scenario]\nmap_data="{rows}"\n[side]\ncolor=teal\n[/side]\n'
                            "[side]\ncolor=mine\nside=2\n[/side]\n"
                            "[color_range]\nid=mine\nrgb=123456,FFFFFF,000000,FF0000\n[/color_range]\n[/scenario]")
        self.assertEqual(self.colors_in("a.cfg") & {red, blue, teal, own}, {teal, own})

    def test_text_shows_only_for_unknown_terrain_and_coordinates(self):
        def has_text(code, *options):
            colors = self.colors_in(self.write("a.map", text_of(field(1, 1, x1y1=code))), "--cell", "72", *options)
            return any(min(color) > 240 for color in colors)
        self.assertEqual([has_text("Hh"), has_text("Yy"), has_text("Hh", "--coordinates")], [False, True, True])


class Install(WesnothTest):
    def test_sides_past_the_games_nine_colors_bring_their_own(self):
        self.write("many.map", text_of(field(20, 1, **{f"x{side}y1": f"{side} Kh" for side in range(1, 21)})))
        self.fellmap("install", "many.map", "--addon", "Many", "--user-data", ".")
        wml = self.read("data/add-ons/Many/scenarios/many.cfg").decode()
        ranges = dict(re.findall(r"(?s)\[color_range]\s+id=(\w+).*?rgb=(\w{6}),\w{6},\w{6},\w{6}\n", wml))
        colors = {int(side): ranges[name] for side, name in re.findall(r"side=(\d+)[^[]*color=(\w+)", wml)}
        self.assertEqual((list(colors), len(set(colors.values()))), (list(range(10, 21)), 11))
        self.assertEqual(colors[10], "FFF35A")  # The game's gold.

    def test_nothing_is_overwritten_unasked(self):
        (self.folder / ".local/share/wesnoth/1.18").mkdir(parents=True)
        home = {**os.environ, "HOME": str(self.folder), "XDG_DATA_HOME": ""}
        installed = ".local/share/wesnoth/1.18/editor/maps/duel.map"
        self.fellmap("install", self.write("duel", "hh\nhh\n"), env=home)
        self.fellmap("install", "duel", env=home)
        self.assertIn("--force", self.fellmap("install", self.write("duel", "gg\ngg\n"), env=home, code=1).err)
        self.assertEqual(self.rows(installed)[0], ["Hh"] * 4)
        self.fellmap("install", "duel", "--force", env=home)
        self.assertEqual(self.rows(installed), field(2, 2))

    def test_a_map_that_the_game_would_refuse_is_not_installed(self):
        self.fellmap("install", self.write("a.map", text_of(field(2, 2, x1y1="Yy"))), "--user-data", "u", code=1)
        self.fellmap("install", self.write("a.map", text_of(field(2, 2, x1y1="1 Kh"))), "--user-data", "u",
                     "--addon", "../up", code=1)
        self.assertIn("ASCII letters",
                      self.fellmap("install", "a.map", "--user-data", "u", "--addon", "Мой", code=1).err)
        self.assertEqual(self.files(), ["a.map"])
