"""What a scenario places on its map moves with it."""
import random
import re

from addons import MACROS, AddonTest, filters_in, hexes_of, meadow, scenario
from wesnoth import rows_of, text_of

SHIFT = ["resize", "--left", "2", "--top", "3"]


def tag(name, body):
    return f"[{name}]\n{body}\n[/{name}]\n"


class Moving(AddonTest):
    def moved(self, body, *operation):
        """The body of a scenario after its map has been changed."""
        self.put("maps/a.map", meadow())
        self.fellmap("edit", self.put("scenarios/a.cfg", scenario(body)), *(operation or SHIFT))
        return "\n".join(self.text("scenarios/a.cfg").split("\n")[3:-2])

    def assert_listed(self, body, line, cause, *operation):
        """It is refused with nothing written, and a lossy edit gives the same list."""
        self.put("maps/a.map", meadow())
        path = self.put("scenarios/a.cfg", scenario(body))
        before = self.snapshot()
        refused = self.report("edit", path, *(operation or SHIFT), code=1)["problems"][:-1]
        self.assertEqual(self.snapshot(), before)
        warned = self.report("edit", path, *(operation or SHIFT), "--lossy")["problems"]
        for listing in (refused, warned):
            self.assertEqual([(p["name"], p["line"]) for p in listing], [("cannot-move", line)], listing)
            self.assertIn(cause, listing[0]["message"])

    def test_every_kind_of_position(self):
        for old, new in [
                ("[unit]\nx,y= 4 , 5 # here\ngoto_x=1\ngoto_y=\"2\"\n[/unit]",
                 "[unit]\nx,y= 6 , 8 # here\ngoto_x=3\ngoto_y=\"5\"\n[/unit]"),
                ("[time_area]\nx=1-3, 7\ny=0-infinity,02\n[/time_area]",
                 "[time_area]\nx=3-5, 9\ny=3-infinity,05\n[/time_area]"),
                ("[move_unit]\nto_x,to_y=9,1\n[/move_unit]", "[move_unit]\nto_x,to_y=11,4\n[/move_unit]"),
                ("[micro_ai]\nwaypoint_x=1,2\nwaypoint_y=3,4\n[/micro_ai]",
                 "[micro_ai]\nwaypoint_x=3,4\nwaypoint_y=6,7\n[/micro_ai]"),
                ("[filter]\ny=2-4\n[/filter]", "[filter]\ny=5-7\n[/filter]"),
                ("[filter]\nx,y=$x1,2-$y1\n[/filter]", "[filter]\nx,y=$x1,5-$y1\n[/filter]"),
                ("[variable]\nname=unit.x\ngreater_than=4\n[/variable]",
                 "[variable]\nname=unit.x\ngreater_than=6\n[/variable]"),
                ("[terrain_mask]\nx,y=1,1\n[/terrain_mask]", "[terrain_mask]\nx,y=3,4\n[/terrain_mask]"),
                ("{PAIR 4 (5)}", "{PAIR 6 (8)}"),
                ("#define AT\n#arg X\n1#endarg\n{GUARD {X} 2}\n#enddef\n{AT}{AT X=7}",
                 "#define AT\n#arg X\n3#endarg\n{GUARD {X} 5}\n#enddef\n{AT}{AT X=9}"),
                ("#ifdef HARD\n{GUARD 1 1}\n#else\n{GUARD 2 2}\n#endif\n#ifdef DEBUG_MODE\n{GUARD 3 3}\n#endif",
                 "#ifdef HARD\n{GUARD 3 4}\n#else\n{GUARD 4 5}\n#endif\n#ifdef DEBUG_MODE\n{GUARD 5 6}\n#endif")]:
            with self.subTest(old):
                self.assertEqual(self.moved(old), new)
                self.assertEqual(self.text("macros.cfg"), MACROS)

    def test_what_is_no_position_stays(self):
        for body in ["[story]\n[part]\n[image]\nx,y=4,5\n[/image]\n[/part]\n[/story]", "[scroll]\nx,y=4,5\n[/scroll]",
                     "[unit]\nx,y=recall,recall\ngoto_x,goto_y=0,0\n[/unit]", "[item]\nx,y=$x1,$list[2].y\n[/item]",
                     "[effect]\n[attack_anim]\n[frame]\nx,halo_y=1,2\n[/frame]\n[/attack_anim]\n[/effect]",
                     "# {GUARD 1 1}\n[message]\nmessage=\"x,y=4,5\"\n[/message]", "[gold]\namount=4\n[/gold]",
                     "[lua]\ncode=<<local x = u.x -- near 4,5\n>>\n[/lua]"]:
            with self.subTest(body):
                self.assertEqual(self.moved(body), body)

    def test_negative_numbers_stay(self):
        for body in ["[unit]\ngoto_x,goto_y=-1,-1\n[/unit]", "[item]\nx,y=-1,-1\n[/item]", "{GUARD 4 -999}",
                     "[variable]\nname=x1\ngreater_than=-1\n[/variable]"]:
            for operation in (SHIFT, ["resize", "--left", "1"], ["flip", "vertical"]):
                with self.subTest(body, operation=operation):
                    self.assertEqual(self.moved(body, *operation), body)
        stuck = '[item]\nx=-1\ny="$(2+2)"\n[/item]'
        self.assertEqual(self.moved(stuck, *SHIFT, "--lossy"), stuck)

    def test_a_table_of_offsets_stays_whole(self):
        def table(*rows):
            values = "".join(f"[value]\nx,y={row}\n[/value]\n" for row in rows)
            return f"[set_variables]\nname=t\n{values}[/set_variables]"
        steps = table("1,0", "-1,0", "0,-1", "0,1")
        self.assertEqual(self.moved(steps), steps)
        self.assert_listed(steps, 10, "steps", "flip", "horizontal")
        self.assertEqual(self.moved(table("4,5", "-1,-1")), table("6,8", "-1,-1"))

    def test_what_cannot_move_is_listed(self):
        self.assert_listed("[lua]\ncode=<<wesnoth.units.get(4, 5)>>\n[/lua]", 5, "Lua")
        self.put("lua/a.lua", "if unit.x == 4 then end")
        self.assert_listed("[lua]\ncode=<<wesnoth.require '~add-ons/Camp/lua/a.lua'>>\n[/lua]", 5, "Lua")
        self.assert_listed("[filter]\nformula=\"loc = loc(4,5)\"\n[/filter]", 5, "formula")
        self.assert_listed("\n{GUARD \"$(2+2)\" 5}", 5, "arithmetic")
        self.assert_listed("[set_variable]\nname=n\nrand=1..4\n[/set_variable]\n{GUARD $n $n}", 6, "variable")
        self.assert_listed("#define BOTH N\n{GUARD {N} {N}}\n#enddef\n{BOTH 4}", 7, "another position")
        self.assert_listed("{PLACE_IMAGE a.png 4 5}", 4, "macro is unknown")
        self.assert_listed("#ifver WESNOTH_VERSION < 1.2\n{GUARD 4 5}\n#endif", 4, "never taken")
        self.assert_listed("[replace_map]\nmap_file=b.map\n[/replace_map]", 4, "another map")
        self.assert_listed("[side]\nshroud_data=\"|01\"\n[/side]", 5, "shroud")
        self.assert_listed("{GUARD 2 5}", 4, "cropped", "resize", "--left", "-2")
        self.assert_listed("{GUARD 10 5}", 4, "cropped", "resize", "--right", "-1")
        self.assert_listed("[terrain_mask]\nx,y=1,1\n[/terrain_mask]", 5, "mask", "flip", "horizontal")
        self.assert_listed("[filter_adjacent]\nadjacent=n\n[/filter_adjacent]", 5, "direction", "rotate")
        self.assert_listed("[item]\nx,y=$x1,4\n[/item]", 5, "other coordinate", "resize", "--left", "1")

    def test_a_number_that_reaches_a_position_through_variables_is_listed(self):
        """In each case, the one line with a 6 is to be listed."""
        def put(name, value, key="value"):
            return tag("set_variable", f"name={name}\n{key}={value}")

        def use(x):
            return tag("item", f"x={x}\ny=$y1")
        split = tag("set_variables", "name=xs\n" + tag("split", "list=6,4,5\nkey=v"))
        for body in [
                tag("for", "start=6\nend=$x1\n" + tag("do", use("$i"))),
                tag("for", "variable=n\nend=6\n" + tag("do", use("$n|"))),
                put("foo", 6) + put("bar", "$foo") + use("$bar"),
                use("$c") + put("c", "b", "to_variable") + put("b", "$a") + put("a", 6),
                put("a", 6) + use('"$($x1 + $a)"'), put("a", '"$($x1 + 6)"') + use("$a"),
                put("a", 6) + put("unit.x", "$a"), put("a", 6) + tag("variable", "name=x1\nequals=$a"),
                put("a", "$x1") + tag("variable", "name=a\nequals=6"),
                put("a", "$x1") + tag("switch", "variable=a\n" + tag("case", "value=6")),
                split + use("$xs[0].v"), split + tag("foreach", "array=xs\n" + tag("do", use("$this_item.v"))),
                split + tag("set_variables", "name=ys\nto_variable=xs") + use("$ys[$i].v"),
                split + tag("set_variable", "name=all\n" + tag("join", "variable=xs\nkey=v")) + use("$all"),
                tag("set_variables", "name=t\n" + tag("value", "column=6\ngold=5")) + use("$t.column"),
                tag("variables", "a=6\nb=5") + use("$a"),
                tag("unit", tag("variables", "post=6")) + use("$unit.variables.post"),
                tag("message", "variable=a\n" + tag("option", "value=6")) + use("$a")]:
            with self.subTest(body):
                self.assert_listed(body, 4 + body[:body.index("6")].count("\n"), "variable")

    def test_a_switch_on_a_coordinate_moves(self):
        body = tag("switch", "variable=x1\n" + tag("case", "value={}") + tag("case", "value={},{}"))
        self.assertEqual(self.moved(body.format(5, 6, 8)), body.format(7, 8, 10))

    def test_variables_without_a_typed_coordinate_are_not_listed(self):
        item = tag("item", "x,y=$spots[$i].x,$spots[$i].y")
        for body in [tag("store_locations", "variable=spots") + tag("for", "start=0\nend=3\n" + tag("do", item)),
                     tag("store_unit", "variable=u") + tag("set_variable", "name=a\nvalue=$u.x")
                     + tag("item", "x,y=$a,$u.y"),
                     tag("set_variable", 'name=gap\nvalue="$($x1 - $x2)"') + tag("variable", "name=gap\nequals=2"),
                     tag("foreach", "array=this_item.list\n" + tag("do", tag("item", "x,y=$this_item.v,$y1")))]:
            with self.subTest(body):
                self.assertEqual(self.moved(body), body)

    def test_a_shared_macro_moves_only_if_all_its_users_share_the_map(self):
        self.put("macros.cfg", MACROS + "#define CAMP_GUARD\n{GUARD 4 5}\n#enddef\n")
        self.put("maps/b.map", meadow())
        self.put("scenarios/b.cfg", scenario("{CAMP_GUARD}", "b"))
        self.assert_listed("{CAMP_GUARD}\n{GUARD 1 1}", MACROS.count("\n") + 2, "other maps share")
        self.assertEqual(("{GUARD 4 5}" in self.text("macros.cfg"), "{GUARD 3 4}" in self.text("scenarios/a.cfg")),
                         (True, True))

        self.put("scenarios/b.cfg", scenario("{CAMP_GUARD}\n{GUARD 2 2}", "b", map_line="{MAP a}"))
        self.put("unused/c.cfg", scenario("{GUARD 3 3}", "c", map_line="map_file=a.map"))
        outputs = self.report("edit", "add-ons/Camp/maps/a.map", *SHIFT)["outputs"]
        self.assertEqual(sorted(name.split("/")[-1] for name in outputs),
                         ["a.cfg", "a.map", "b.cfg", "c.cfg", "macros.cfg"])
        self.assertEqual([re.findall(r"GUARD (\d+ \d+)", self.text(name)) for name in
                          ("macros.cfg", "scenarios/b.cfg", "unused/c.cfg")], [["6 8"], ["4 5"], ["5 6"]])

    def test_areas_keep_their_hexes_under_every_motion(self):
        """Each hex has a name in the map, which tells where it has gone."""
        operations = ["resize --left 1", "resize --left 3 --top 1", "flip horizontal", "flip vertical", "rotate 60",
                      "rotate 120", "rotate 180", "rotate 300"]
        for seed, operation in enumerate(operations * 2):
            picks = random.Random(seed)
            width, height = picks.randint(5, 9), picks.randint(5, 9)
            self.put("maps/a.map", text_of([[f"h{x}_{y} Gg" if 0 < x <= width and 0 < y <= height else "Gg"
                                             for x in range(width + 2)] for y in range(height + 2)]))

            def item(size):
                low, high = sorted(picks.randint(1, size) for _ in range(2))
                return picks.choice([f"{low}", f"{low}-{high}", f"{low}-99"])
            layouts = ["x={x}\n  y={y}", "y={y}\nx={x}", "x,y={x},{y}", "x={x}", "y={y}", "x={x},{u}\ny={y},{v}"]
            body = "".join("[area]\n" + layout.format(x=item(width), y=item(height), u=item(width), v=item(height))
                           + "\n[/area]\n" for layout in layouts * 4)
            after = self.moved_with_names(body, operation)
            rows = rows_of(self.text("maps/a.map"))
            names = {(x, y): tuple(map(int, cell.split()[0][1:].split("_")))
                     for y, row in enumerate(rows) for x, cell in enumerate(row) if " " in cell}
            for old, new in zip(filters_in(body), filters_in(after), strict=True):
                with self.subTest(operation=operation, old=old, new=new):
                    self.assertEqual({names[cell] for cell in hexes_of(new, len(rows[0]), len(rows)) if cell in names},
                                     hexes_of(old, width, height) & set(names.values()))

    def moved_with_names(self, body, operation):
        self.fellmap("edit", self.put("scenarios/a.cfg", scenario(body)), *operation.split())
        return self.text("scenarios/a.cfg")

    def test_a_range_that_breaks_up_in_a_call(self):
        odd = ["resize", "--left", "1"]
        area = "#define AREA KEYS\n[area]\n{KEYS}\n[/area]\n#enddef\n"
        self.assertEqual(self.moved("{GUARD 1-2 3}", *odd), "{GUARD 2,3 3,4}")
        self.assertEqual(self.moved(area + "{AREA x,y=1-2,3}", *odd), area + "{AREA (x=2,3\n       y=3,4)}")
        self.assert_listed("{PAIR 1-2 3}", 4, "no room", *odd)

    def test_a_map_inside_its_scenario_and_the_way_back(self):
        for line_end in ("\n", "\r\n"):
            text = ("\ufeff" + scenario("{PAIR 4 5}\n[area]\nx=1-9\ny=0-9\n[/area]",
                                        map_line=f'map_data="\n{meadow()}"')).replace("\n", line_end)
            path = self.put("scenarios/a.cfg", text)
            self.fellmap("edit", path, *SHIFT)
            self.assertEqual((self.report("info", path)["width"], "{PAIR 6 8}" in self.text("scenarios/a.cfg")),
                             (14, True))
            self.fellmap("edit", path, "resize", "--left", "-2", "--top", "-3")
            self.assertEqual(self.text("scenarios/a.cfg"), text)

    def test_an_odd_shift_and_its_opposite_leave_more_rows(self):
        """Half of the columns slide down a row each time, and no hex may be lost."""
        self.moved("", "resize", "--left", "1")
        self.fellmap("edit", "add-ons/Camp/maps/a.map", "resize", "--left", "-1")
        rows = rows_of(self.text("maps/a.map"))
        self.assertEqual((len(rows[0]), len(rows) > 10), (12, True))

    def test_a_loose_scenario_beside_its_map(self):
        self.write("loose/a.cfg", scenario("[item]\nx,y=4,5\n[/item]"))
        self.fellmap("edit", self.write("loose/a.map", meadow()), *SHIFT)
        self.assertIn(b"x,y=6,8", self.read("loose/a.cfg"))

    def test_through_symbolic_links(self):
        camp = "add-ons/Camp"
        self.put("scenarios/a.cfg", scenario("{GUARD 4 5}"))
        for link, target in [("link.map", f"{camp}/maps/a.map"), ("twice.map", "link.map"), ("far", f"{camp}/maps"),
                             ("link.cfg", f"{camp}/scenarios/a.cfg")]:
            (self.folder / link).symlink_to(target)
        for count, name in enumerate(["link.map", "twice.map", "far/a.map", "link.cfg"], 1):
            self.fellmap("edit", name, *SHIFT)
            self.assertEqual(self.text("scenarios/a.cfg"), scenario(f"{{GUARD {4 + 2 * count} {5 + 3 * count}}}"), name)

    def test_a_map_that_two_add_ons_share_by_a_link(self):
        self.put("scenarios/a.cfg", scenario("{GUARD 4 5}"))
        self.write("add-ons/Other/_main.cfg", "{./b.cfg}\n")
        other = self.write("add-ons/Other/b.cfg", scenario("[item]\nx,y=1,2\n[/item]", map_line='map_data="{./b.map}"'))
        (self.folder / "add-ons/Other/b.map").symlink_to("../Camp/maps/a.map")
        self.fellmap("edit", other, *SHIFT)
        self.assertEqual((b"x,y=3,5" in self.read(other), "{GUARD 6 8}" in self.text("scenarios/a.cfg")), (True, True))

    def test_a_copy_takes_its_wml_along_and_changes_nothing_else(self):
        for map_line in ("map_file=a.map", "{MAP a}", 'map_data="{~add-ons/Camp/maps/a.map}"'):
            path = self.put("scenarios/a.cfg", scenario("{GUARD 4 5}", map_line=map_line))
            before = self.snapshot()
            for _ in range(2):
                self.fellmap("edit", path, *SHIFT, "-o", "copy.cfg")
            self.assertEqual(self.read("copy.cfg").decode(),
                             scenario("{GUARD 6 8}", map_line=f'map_data="{meadow(12, 11)}"'))
            self.fellmap("edit", path, "flip", "vertical", "-o", "copy.cfg", code=1)
            (self.folder / "copy.cfg").unlink()
            self.assertEqual(self.snapshot(), before)

    def test_diff_shows_what_has_moved_on_the_map(self):
        old = self.put("scenarios/a.cfg", scenario("{GUARD 4 5}\n[label]\nx,y=1,1\ntext=Mill\n[/label]"))
        new = "add-ons/Camp/scenarios/new.cfg"
        self.put("maps/a.map", meadow(x2y2="Hh", x5y3="Ww", x7y7="Mm"))
        self.fellmap("edit", old, *SHIFT, "-o", new)
        self.assertIn("2 placements moved with the cells", self.fellmap("diff", old, new, code=1).out)
        self.put("scenarios/new.cfg", self.text("scenarios/a.cfg").replace("4 5", "4 6"))
        self.assertIn("unit Guard: 4,5 -> 4,6 (add-ons/Camp/scenarios/new.cfg:4)",
                      self.fellmap("diff", old, new, code=1).out)
        self.assertEqual([(p["kind"], p["before"], p["after"]) for p in self.report("diff", old, new, code=1)
                          ["placements"]], [("unit", [[4, 5]], [[4, 6]])])

    def test_a_merge_does_not_leave_a_new_unit_behind(self):
        rows = meadow(x2y2="Hh", x5y3="Ww", x7y7="Mm")
        base = self.write("base.cfg", scenario("[item]\nx,y=4,5\n[/item]\n\n\n", map_line=f'map_data="{rows}"'))
        self.fellmap("edit", base, *SHIFT, "-o", "ours.cfg")
        self.write("theirs.cfg", self.read(base).replace(b"\n[/scenario]", b"\n[unit]\nx,y=1,2\n[/unit]\n[/scenario]"))
        done = self.fellmap("merge", base, "ours.cfg", "theirs.cfg", "-o", "merged.cfg", code=1)
        self.assertRegex(done.err, r"theirs.cfg:\d+:1: .*conflict: .* this unit at 1,2")
