"""Scenarios are read within their add-ons, checked and installed."""
import os
import shutil

from addons import CAMPAIGN, AddonTest, meadow, scenario
from support import CommandTest

MOSS = "[terrain_type]\nstring=%s\naliasof=Gt\n[/terrain_type]\n"
TYPES = """[units]
[unit_type]
id=Guard
movement_type=mounted
[/unit_type]
[unit_type]
id=Climber
[base_unit]
id=Guard
[/base_unit]
[movement_costs]
mountains=3
[/movement_costs]
[/unit_type]
[/units]
"""


class Reading(AddonTest):
    def width(self, map_line, *options, path="add-ons/Camp/scenarios/a.cfg"):
        self.write(path, scenario("", map_line=map_line))
        return self.report("info", path, *options)["width"] - 2

    def test_a_path_means_the_file_that_the_game_would_load(self):
        self.write("add-ons/Pack/maps/a.map", meadow(5))
        self.write("add-ons/Pack/maps/b.map", meadow(6))
        for map_line, width in [("{MAP a}", 10), ("map_file=~add-ons/Pack/maps/a.map", 5),
                                ('map_data="{~add-ons/Pack/maps/a.map}"', 5),
                                ("map_file=data/add-ons/Pack/maps/b.map", 6),
                                ('map_data="{./../maps/a.map}"\nmap_file=a.map', 10),
                                ('map_file="a" + ".map"\n[/scenario]\n[+scenario]\nname=x', 10)]:
            self.assertEqual(self.width(map_line), width, map_line)

        self.put("_main.cfg", CAMPAIGN + "[binary_path]\npath=data/add-ons/Pack/\n[/binary_path]\n")
        self.assertEqual((self.width("map_file=b.map"), self.width("map_file=a.map")), (6, 10))

    def test_no_other_file_stands_in_for_a_missing_one(self):
        for map_line in ('map_data="{~add-ons/Gone/maps/a.map}"', "map_file=~add-ons/Gone/maps/a.map"):
            path = self.put("scenarios/a.cfg", scenario("", map_line=map_line))
            self.assertIn("add-on", self.fellmap("edit", path, "paint", "Ww", "--at", "1,1", code=1).err)
        self.put("_main.cfg", CAMPAIGN.replace("binary_path", "other"))
        self.assertIn("[binary_path]", self.fellmap("info", self.put("scenarios/a.cfg", scenario("")), code=1).err)

    def test_a_checkout_may_have_another_name(self):
        shutil.copytree(self.folder / "add-ons/Camp", self.folder / "camp-main")
        self.write("camp-main/maps/a.map", meadow(7))
        self.assertEqual(self.width('map_data="{~add-ons/Camp/maps/a.map}"', path="camp-main/scenarios/a.cfg"), 7)

    def test_conditions_and_libraries(self):
        self.write("add-ons/Lib/loader.cfg", "#define LIB\n#enddef\n" + MOSS % "Yl")
        self.put("VERSION", "1.0")
        self.put("_main.cfg", CAMPAIGN + '[about]\ntext="v"+{./VERSION}\n[/about]\n'
                 "#ifhave ~add-ons/Lib/loader.cfg\n{~add-ons/Lib/loader.cfg}\n#endif\n"
                 "#ifndef LIB\n#error no library\n#endif\n"
                 "#ifhave ~add-ons/Music/_main.cfg\n#error that is not here\n#endif\n"
                 "#ifver WESNOTH_VERSION >= 1.16.2\n" + MOSS % "Yn" + "#endif\n")
        self.put("scenarios/a.cfg", scenario(""))
        self.put("maps/a.map", meadow(x1y1="Yl", x2y2="Yn"))
        self.assertEqual(self.problems("check", "add-ons/Camp"), [])
        self.assertEqual(self.problems("check", "add-ons/Camp", "--game-version", "1.16.1", code=1),
                         [("unknown-terrain", "a.map", 3)])

        shutil.move(self.folder / "add-ons/Lib", self.folder / "Lib")
        self.assertEqual([name for name, *_ in self.problems("check", "add-ons/Camp", code=1)],
                         ["wml-error", "unknown-terrain"])
        self.assertEqual(self.problems("check", "add-ons/Camp", "--terrain", "Lib"), [])

    def test_terrain_may_be_named_more_than_once(self):
        named = [word for code in ("Ya", "Yb") for word in ("--terrain", self.write(f"{code}.cfg", MOSS % code))]
        self.assertEqual(len(self.report("terrain", "show", "Ya", "Yb", *named)["terrains"]), 2)
        self.assertIn("cannot be added", self.fellmap("terrain", "list", *named, "--terrain", "default", code=1).err)

    def test_a_code_of_another_version_is_named_as_such(self):
        path = self.put("maps/a.map", meadow(x1y1="Isa", x2y1="Ww^Bsa/", x3y1="Ias"))
        self.assertEqual([p["hint"].split(";")[0] for p in self.report("check", path)["problems"]], ["it is 'Isa' now"])
        old = self.report("check", path, "--game-version", "1.16", code=1)["problems"]
        self.assertEqual([p["hint"].split(";")[0] for p in old], ["it is new in Wesnoth 1.18"] * 2)
        self.assertIn("Gg, Isa, Ww^Bsa/, Isa",
                      self.fellmap("convert", path, "-", "--to", "wesnoth", "--deprecated").out)
        self.fellmap("check", path, "--game-version", "latest", code=2)


class Checking(AddonTest):
    def check(self, body, *options, code=0):
        self.put("scenarios/a.cfg", scenario(body))
        return [(name, line) for name, _, line in self.problems("check", "add-ons/Camp", *options, code=code)]

    def test_what_is_wrong_in_a_scenario(self):
        self.put("maps/a.map", meadow(x2y2="Mm", x3y3="gate Gg^Vh"))
        self.put("_main.cfg", CAMPAIGN + TYPES)
        for body, name in [("{GUARD 11 2}", "off-map"), ("[area]\nx=1,12-14\n[/area]", "off-map"),
                           ("#ifdef HARD\n{GUARD 2 2}\n#endif", "impassable-unit"),
                           ("[side]\n[village]\nx,y=4,4\n[/village]\n[/side]", "not-a-village"),
                           ("[item]\nlocation_id=gates\n[/item]", "unknown-location"),
                           ("[terrain]\nterrain=Gg^Vhx\n[/terrain]", "wml-terrain"),
                           ("[area]\nterrain=!,H*,*^Fq\n[/area]", "wml-terrain")]:
            self.assertEqual([found for found, _ in self.check(body)], [name], body)
        for body in ["{GUARD 10 8}{GUARD 999 999}", "[area]\nx,y=0-40,9\n[/area]", "[item]\nlocation_id=gate\n[/item]",
                     "[unit]\ntype=Climber\nx,y=2,2\n[/unit]", "[unit]\ntype=Guard\nx,y=2,2\npassable=yes\n[/unit]",
                     "{GUARD 2 2}\n[terrain]\nx,y=2,2\nterrain=Gg\n[/terrain]", "[area]\nterrain=*^Xm,$old\n[/area]",
                     "[side]\n[village]\nx,y=3,3\n[/village]\n[/side]"]:
            self.assertEqual(self.check(body), [], body)

    def test_broken_wml_is_an_error_only_where_the_game_reads_it(self):
        self.assertEqual(self.check("[side]\n[/sides]", code=1), [("wml-syntax", 5)])
        self.assertEqual(self.check("{GUARD 1}", code=1), [("wml-syntax", 4)])
        self.put("old/b.cfg", scenario("", "b"))
        self.assertEqual(self.check(""), [("missing-file", 3)])

    def test_multiplayer_rules_are_for_multiplayer_maps(self):
        self.put("_main.cfg", CAMPAIGN + "#ifdef MULTIPLAYER\n{./duel.cfg}\n#endif\n")
        self.put("duel.cfg", scenario("", "b", "multiplayer", "map_file=~add-ons/Camp/maps/b.map"))
        self.put("scenarios/a.cfg", scenario(""))
        self.put("maps/b.map", meadow())
        for paths in (["add-ons/Camp"], ["add-ons/Camp/maps/a.map", "add-ons/Camp/maps/b.map"]):
            self.assertEqual(self.problems("check", *paths), [("small-map", "b.map", 1), ("missing-start", "b.map", 1)])

    def test_a_problem_can_be_turned_off_in_three_ways(self):
        twice = "{GUARD 11 2}%s\n{GUARD 12 2}"
        self.assertEqual(self.check(twice % ""), [("off-map", 4), ("off-map", 5)])
        self.assertEqual(self.check(twice % "", "--ignore", "small-map,off-map"), [])
        self.assertEqual(self.check(twice % " # fellmap: ignore off-map (an ambush)"), [("off-map", 5)])
        self.assertEqual(self.check(twice % "\n  # fellmap: ignore small-map, off-map"), [("off-map", 4)])
        self.assertEqual(self.check(twice % " # fellmap: ignore-file off-map"), [])
        for rule, left in [("off-map", 0), ("\ufeff# why\r\n\r\noff-map\tscenarios/*.cfg\r\n", 0), ("off-map a.cfg", 0),
                           ("off-map scenarios", 0), ("off-map maps", 2), ("of-map", 3)]:
            self.put(".fellmapignore", rule)
            self.assertEqual(len(self.check(twice % "")), left, rule)
        self.assertIn("did you mean 'off-map'", self.fellmap("check", "add-ons", "--ignore", "of-map", code=2).err)

    def test_annotations_for_github(self):
        self.put("maps/a,b.map", meadow(x1y1="Gg%"))
        self.put("scenarios/a.cfg", scenario("{GUARD 11 2}"))
        done = self.fellmap("check", "./add-ons", "--github", code=1)
        self.assertEqual((done.err, done.out.split("\n")), ("", [
            "::warning file=add-ons/Camp/scenarios/a.cfg,line=4,col=8,title=off-map::"
            "x=11 in this [unit] is off the 10x8 map",
            "::error file=add-ons/Camp/maps/a%2Cb.map,line=2,col=5,title=unknown-terrain::"
            "unknown terrain 'Gg%25' (hex 1,1)%0Adid you mean 'Gg'?",
            "4 files checked: 1 error, 1 warning", ""]))


class Installing(AddonTest):
    def test_a_scenario_is_installed_whole(self):
        body = "# A story\n[label]\nx,y=1,1\n[/label]"
        path = self.put("scenarios/a.cfg", scenario(body, tag="multiplayer", map_line="{MAP a}"))
        self.fellmap("install", path, "--addon", "New", "--user-data", "user")
        self.assertEqual(self.read("user/data/add-ons/New/scenarios/a.cfg").decode(),
                         scenario(body, tag="multiplayer", map_line='map_data="{~add-ons/New/maps/a.map}"'))
        self.fellmap("install", path, "--user-data", "user")
        self.assertEqual(self.read("user/editor/scenarios/a.cfg").decode(),
                         scenario(body, tag="multiplayer", map_line=f'map_data="{meadow()}"'))

    def test_one_that_needs_its_add_on_is_refused(self):
        path = self.put("scenarios/a.cfg", scenario("{GUARD 1 1}"))
        self.assertIn("a.cfg:4:1: error: this needs 'add-ons/Camp/macros.cfg'",
                      self.fellmap("install", path, "--addon", "New", "--user-data", "user", code=1).err)
        self.assertNotIn("user", self.files())


class Finding(CommandTest):
    """Each test has a home folder with games that are newer than any real one."""

    def run_at_home(self, *arguments):
        environment = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        return self.fellmap(*arguments, env={**environment, "HOME": str(self.folder)}).out

    def add_game(self, folder, code, file, text):
        self.write(f"{folder}/data/core/terrain.cfg", MOSS % "Gg" + MOSS % code)
        self.write(f"{folder}/{file}", text)

    def setUp(self):
        super().setUp()
        self.write("a.map", meadow())
        self.add_game(".local/share/Steam/steamapps/common/wesnoth", "Ys", "changelog.md", "## Version 1.40.3\n")
        self.add_game(".local/share/flatpak/app/org.wesnoth.Wesnoth/current/active/files/share/wesnoth", "Yf",
                      "../metainfo/org.wesnoth.Wesnoth.appdata.xml", '<?xml version="1.0"?><release version="1.42.1"/>')

    def test_the_newest_game_unless_another_is_asked_for(self):
        self.assertIn("Yf", self.run_at_home("terrain", "list"))
        self.assertIn("Ys", self.run_at_home("terrain", "list", "--game-version", "1.40"))
        self.write("A/_main.cfg", "#ifver WESNOTH_VERSION == 1.42.1\n" + MOSS % "Yv" + "#endif\n")
        self.assertIn("Yv", self.run_at_home("terrain", "list", "--terrain", "A"))

    def test_each_build_has_its_own_user_folder(self):
        self.write(".local/share/wesnoth/1.14/editor/maps/old.map", "")
        self.assertEqual(self.run_at_home("install", "a.map"),
                         f"{self.folder}/.var/app/org.wesnoth.Wesnoth/data/wesnoth/1.42/sync/editor/maps/a.map\n")
        self.assertEqual(self.run_at_home("install", "a.map", "--game-version", "1.40"),
                         f"{self.folder}/.local/share/wesnoth/1.40/sync/editor/maps/a.map\n")

    def test_preferences_beside_those_of_other_programs(self):
        self.write(".local/share/wesnoth/1.18/editor/maps/old.map", "")
        self.write(".config/wesnoth/preferences", 'encountered_terrain_list="Hh"\n')
        self.write(".local/share/wesnoth/1.40/sync/preferences", 'encountered_terrain_list="Mm"\n')
        self.assertEqual([self.run_at_home("terrain", "encountered", "--game-data", "none", "--game-version", version)
                          for version in ("1.18", "1.40")], ["Hh\n", "Mm\n"])
