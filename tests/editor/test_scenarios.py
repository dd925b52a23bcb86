"""Dragging what a scenario places on its map. Only the numbers of that thing may change."""
from driver import EditorTest
from wesnoth import field, rows_of, text_of

MACROS = """#define CHEST X Y
[item]
x,y={X},{Y}
image=items/chest.png
[/item]
[event]
name=moveto
[filter]
x,y={X},{Y}
[/filter]
[/event]
#enddef
"""


def wml(guard="2,2", twin="5,5", chest="6 3", label=(3, 4), more=""):
    return MACROS + f"""[scenario]
map_file=a.map
{more}[side]
side=2
[unit]
type=Guard
x,y={guard} # by the gate
[/unit]
[unit]
type=Guard
x,y={twin}
[/unit]
[/side]
{{CHEST {chest}}}
[label]
    x={label[0]}
    y={label[1]}
    text=_"Ford"
[/label]
[/scenario]
"""


def whole(**moved):
    return wml(**moved).replace("map_file=a.map", f'map_data="{text_of(field(8, 8))}"')


class Dragging(EditorTest):
    def open(self, text):
        self.write("maps/a.map", text_of(field(8, 8)))
        self.editor = self.start(self.write("a.cfg", text))
        self.editor.key("v")
        self.editor.says("Drag one")
        return self.editor

    def saved(self):
        self.editor.key("ctrl+s")
        self.editor.gone("• a.cfg")
        return self.read("a.cfg").decode()

    def test_drags_change_only_their_numbers_through_saves_undo_and_a_resize(self):
        editor = self.open(wml())
        editor.says("No problems")
        editor.drag((3, 4))
        editor.says("Line 28 of a.cfg")
        editor.says('x=3\n    y=4\n    text=_"Ford"')
        editor.drag((3, 4), (4, 7))
        editor.drag((6, 3), (7, 1))
        editor.drag((2, 2), (5, 5))
        self.assertEqual(self.saved(), wml(guard="5,5", chest="7 1", label=(4, 7)))
        self.assertEqual(rows_of(self.read("maps/a.map")), field(8, 8))

        # Meanwhile the author goes on writing. Of two guards on one hex, the right one goes back.
        self.write("a.cfg", "# more\n" + self.read("a.cfg").decode())
        editor.key("ctrl+z")
        editor.key("ctrl+r")
        editor.type("2\n")
        editor.find("9, 1")
        editor.drag((9, 1), (1, 2))
        self.assertEqual(self.saved(), "# more\n" + wml("4,2", "7,5", "1 2", (6, 7)))
        for _ in range(4):
            editor.key("ctrl+z")
        self.assertEqual(self.saved(), "# more\n" + wml())

    def test_a_scenario_that_holds_its_map_and_a_copy_of_it(self):
        editor = self.open(whole())
        editor.drag((2, 2), (8, 8))
        self.assertEqual(self.saved(), whole(guard="8,8"))
        editor.drag((8, 8), (1, 1))
        editor.key("ctrl+shift+s")
        editor.choose_file("b.cfg")
        editor.find("b.cfg")
        self.assertEqual((self.read("a.cfg").decode(), self.read("b.cfg").decode()),
                         (whole(guard="8,8"), whole(guard="1,1")))

        editor.key("v")
        editor.says("Drag one")
        editor.drag((1, 1))
        editor.says(" of b.cfg")
        editor.key("ctrl+z")
        editor.key("ctrl+s")
        editor.gone("• b.cfg")
        self.assertEqual(self.read("b.cfg").decode(), whole(guard="8,8"))

    def test_a_scenario_that_is_given_the_map_keeps_its_wml_through_later_drags(self):
        def other(guard):
            return whole(guard=guard).replace("Guard", "Archer")
        self.write("b.cfg", other("7,7"))
        editor = self.open(whole())
        editor.key("ctrl+shift+s")
        editor.choose_file("b.cfg", replaces=True)
        editor.gone("a.cfg")
        editor.key("v")
        editor.find("Archer")
        editor.drag((7, 7), (3, 3))
        editor.key("ctrl+s")
        editor.gone("• b.cfg")
        self.assertEqual((self.read("a.cfg").decode(), self.read("b.cfg").decode()), (whole(), other("3,3")))

    def test_a_crash_after_a_save_keeps_the_drags_and_their_undo(self):
        editor = self.open(wml())
        editor.drag((2, 2), (3, 3))
        self.saved()
        editor.drag((3, 3), (4, 3))
        editor.kill()

        editor = self.editor = self.start()
        editor.click("Recover")
        self.assertEqual(self.saved(), wml(guard="4,3"))
        editor.key("ctrl+z")
        editor.key("ctrl+z")
        self.assertEqual(self.saved(), wml())

    def test_what_cannot_move_alone_says_why(self):
        row = "#define ROW Y\n[item]\nx,y=1,{Y}\n[/item]\n[item]\nx,y=2,{Y}\n[/item]\n#enddef\n"
        text = row + wml(more="{ROW 7}\n[item]\nx,y=7-8,8\n[/item]\n[lua]\ncode=<<go(3, 4)>>\n[/lua]\n"
                         "[event]\n[filter]\nx,y=2,7\n[/filter]\n[/event]\n")
        editor = self.open(text)
        for start, end, reason in (((1, 7), (1, 6), "also serves another position"), ((7, 8), (7, 7), "as in a range"),
                                   ((2, 2), (0, 2), "no hex that a unit can stand on")):
            editor.drag(start, end)
            editor.says(reason)
            editor.key("Escape")
        self.assertFalse(editor.all("• a.cfg"))

        # Lua is in the way of a resize, but not of this.
        editor.drag((2, 7), (3, 7))
        editor.says("this [filter] still names 2,7")
        self.assertEqual(self.saved(), text.replace("x,y=2,{Y}", "x,y=3,{Y}"))
