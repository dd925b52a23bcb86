"""Three-way merges of scenarios, and of the maps that they stand on."""
import os
import random
import shutil
import subprocess

from addons import AddonTest, meadow, scenario
from support import FELLMAP

MAP_LINES = ["map_file=a.map", 'map_data="{~add-ons/Camp/maps/a.map}"', "{MAP a}"]
SHIFT = ["resize", "--left", "2"]
LANDSCAPE = meadow(**{f"x{x}y{y}": random.Random(x * 99 + y).choice(["Gg", "Hh", "Ww", "Mm"])
                      for x in range(12) for y in range(10)})


def story(turns=20, gold=100, map_line=None):
    return scenario(f"turns={turns}\n[side]\nside=1\ngold={gold}\n[/side]\n{{GUARD 4 5}}", map_line=map_line)


class NamedMaps(AddonTest):
    def sides(self, *texts):
        return [self.put(f"scenarios/{name}.cfg", text) for name, text in zip(("base", "ours", "theirs"), texts)]

    def test_the_wml_is_merged_by_lines(self):
        for line in MAP_LINES:
            with self.subTest(line):
                names = self.sides(story(20, 100, line), story(30, 100, line), story(20, 150, line))
                merged = story(30, 150, line)
                before = self.snapshot()
                self.assertEqual(self.fellmap("merge", *names, "-o", "-").out, merged)
                for output in ("out.cfg", "out.cfg", names[1]):
                    self.assertEqual(self.report("merge", *names, "-o", output)["outputs"], [output])
                self.assertEqual(self.snapshot(), {**before, "out.cfg": merged.encode(), names[1]: merged.encode()})
                (self.folder / "out.cfg").unlink()

    def test_a_conflict_has_its_line(self):
        names = self.sides(story(), story(30), story(40, 150))
        self.assertIn("ours.cfg:4:1: error: conflict", self.fellmap("merge", *names, "-o", "a.cfg", code=1).err)
        self.fellmap("merge", *names, "-o", "b.cfg", "--prefer", "theirs")
        self.assertEqual([self.read("a.cfg").decode(), self.read("b.cfg").decode()], [story(30, 150), story(40, 150)])

    def test_wml_is_never_dropped_without_a_word(self):
        names = self.sides(story(), story(30), story(20, 150))
        rows = "add-ons/Camp/maps/a.map"
        other = self.put("scenarios/other.cfg", story(99))
        before = self.snapshot()
        for output in ("out.map", rows, other, names[2]):
            self.fellmap("merge", *names, "-o", output, code=1)
        self.assertEqual(self.snapshot(), before)
        self.fellmap("merge", *names, "-o", "out.map", "--lossy")
        self.assertIn("have no place", self.fellmap("merge", names[0], rows, names[2], "-o", "out.map", code=1).err)

    def test_a_scenario_under_another_suffix_stays_one(self):
        for name, command in [("story", "convert story story --to wesnoth"),
                              ("story.map", "edit story.map paint Hh --at 1,1")]:
            self.write(name, story(map_line=f'map_data="{meadow()}"'))
            self.fellmap(*command.split())
            self.assertIn(b"gold=100", self.read(name))

    def test_one_side_takes_the_map_inside(self):
        inside = f'map_data="{meadow(x2y2="Hh")}"'
        self.fellmap("merge", *self.sides(story(), story(20, 150), story(map_line=inside)), "-o", "out.cfg")
        self.assertEqual(self.read("out.cfg").decode(), story(20, 150, inside))

    def test_three_copies_of_an_add_on(self):
        names = []
        for side, text, cells in [("base", story(), {}), ("ours", story(30), {"x1y1": "Hh"}),
                                  ("theirs", story(20, 150), {"x3y3": "Ww"})]:
            shutil.copytree(self.folder / "add-ons/Camp", self.folder / side / "Camp")
            self.write(f"{side}/Camp/maps/a.map", meadow(**cells))
            names.append(self.write(f"{side}/Camp/scenarios/a.cfg", text))
        both = meadow(x1y1="Hh", x3y3="Ww")
        before = self.snapshot()
        self.fellmap("merge", *names, "-o", "out.cfg")
        before["out.cfg"] = story(30, 150, f'map_data="{both}"').encode()
        self.assertEqual(self.snapshot(), before)
        self.fellmap("merge", *names, "-o", names[1])
        self.assertEqual(self.snapshot(),
                         {**before, names[1]: story(30, 150).encode(), "ours/Camp/maps/a.map": both.encode()})

    def test_as_the_merge_driver_of_git(self):
        def git(*arguments):
            subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments], check=True,
                           cwd=self.folder / "add-ons/Camp", capture_output=True,
                           env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull})

        def commit(*settings, **cells):
            self.put("maps/a.map", meadow(**cells))
            for number, line in enumerate(MAP_LINES):
                self.put(f"scenarios/{number}.cfg", story(*settings, line))
            git("add", ".")
            git("commit", "-m", "change")
        git("init", "-b", "main")
        git("config", "merge.fellmap.driver", f"'{FELLMAP}' merge %O %A %B -o %A --game-data none")
        self.put(".gitattributes", "*.map merge=fellmap\nscenarios/*.cfg merge=fellmap\n")
        commit(20, 100)
        git("checkout", "-b", "other")
        commit(20, 150, x3y3="Ww")
        git("checkout", "main")
        commit(30, 100, x1y3="Hh")
        git("merge", "other", "-m", "merge")
        self.assertEqual([self.text(f"scenarios/{number}.cfg") for number in range(3)],
                         [story(30, 150, line) for line in MAP_LINES])
        self.assertEqual(self.text("maps/a.map"), meadow(x1y3="Hh", x3y3="Ww"))


class MovedMaps(AddonTest):
    def test_no_side_settles_a_position_on_the_old_map(self):
        text = scenario("[item]\nx,y=4,5\n[/item]\n\n\n", map_line=f'map_data="{LANDSCAPE}"')
        self.write("base.cfg", text)
        self.write("placed.cfg", text.replace("\n[/scenario]", "\n[label]\nx,y=1,2\n[/label]\n[/scenario]"))
        for operation in (SHIFT, ["rotate", "180"]):
            self.fellmap("edit", "base.cfg", *operation, "-o", "moved.cfg", "--force")
            for sides in (["moved.cfg", "placed.cfg"], ["placed.cfg", "moved.cfg"]):
                for side in ("ours", "theirs"):
                    with self.subTest(operation=operation, sides=sides, side=side):
                        said = self.fellmap("merge", "base.cfg", *sides, "-o", "-", "--prefer", side, code=1).err
                        self.assertRegex(said, r"placed.cfg:\d+:1: error: conflict: .* label at 1,2")
                        self.assertNotIn("the merged map has", said)

    def test_a_position_that_loses_its_line_is_settled(self):
        text = scenario("[item]\nx,y=4,5\n[/item]", map_line=f'map_data="{LANDSCAPE}"')
        self.fellmap("edit", self.write("base.cfg", text), *SHIFT, "-o", "theirs.cfg")
        names = ["base.cfg", self.write("ours.cfg", text.replace("4,5", "1,1")), "theirs.cfg"]
        self.assertIn("x,y=6,5", self.fellmap("merge", *names, "-o", "-", "--prefer", "theirs").out)
        self.fellmap("merge", *names, "-o", "-", "--prefer", "ours", code=1)

    def test_theirs_cannot_be_preferred_where_ours_has_no_room(self):
        names = [self.put("scenarios/a.cfg", story()), "add-ons/Camp/maps/a.map", self.put("scenarios/b.cfg", story(9))]
        self.fellmap("merge", *names, "-o", "-", "--prefer", "theirs", code=1)
        self.fellmap("merge", *names, "-o", "-", "--prefer", "ours")

    def test_merging_a_moved_map_says_that_its_scenarios_stay(self):
        self.put("scenarios/a.cfg", story())
        base = self.write("base.map", LANDSCAPE)
        for operation, moves in [(SHIFT, True), (["flip", "vertical"], True), (["resize", "--right", "2"], False),
                                 (["paint", "Ss", "--at", "1,1"], False)]:
            with self.subTest(operation):
                ours = self.put("maps/a.map", LANDSCAPE)
                self.fellmap("edit", base, *operation, "-o", "theirs.map")
                said = self.fellmap("merge", base, ours, "theirs.map", "-o", ours).err
                self.assertEqual(("scenarios on it were not moved" in said, self.text("scenarios/a.cfg")),
                                 (moves, story()))
