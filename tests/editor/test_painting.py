"""Painting, selecting and reshaping in the real window. The saved file is what counts."""
import json

from driver import EditorTest
from wesnoth import field, rows_of, text_of


def cells_with(rows, code):
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == code}


class Hexes(EditorTest):
    def open(self, rows):
        self.editor = self.start(self.write("a.map", text_of(rows)))
        return self.editor

    def saved(self):
        self.editor.key("ctrl+s")
        return rows_of(self.read("a.map"))

    def choose(self, code):
        self.editor.key("ctrl+f")
        self.editor.type(code + "\n")

    def test_paint_fill_undo_resize_and_a_custom_code(self):
        editor = self.open(field(12, 10, x2y2="Hh"))
        editor.hover((2, 2))
        editor.says("2, 2   Hills (Hh)")
        editor.drag((5, 0), (5, 11))
        editor.drag((5, 3), button=3)
        editor.key("ctrl+z")
        wall = {(5, y) for y in range(12)}
        self.assertEqual(cells_with(self.saved(), "Ww"), wall)

        editor.click("Rough")
        self.assertFalse(editor.all("Grass (Gg)", type="GtkFlowBoxChild"))
        editor.click("Mountains (Mm)", type="GtkFlowBoxChild")
        editor.key("f")
        editor.drag((9, 5))
        self.assertEqual(cells_with(self.saved(), "Mm"), {(x, y) for x in range(6, 14) for y in range(12)})
        editor.key("ctrl+z", "ctrl+z", "ctrl+y")
        self.assertEqual(cells_with(self.saved(), "Mm"), set())

        editor.click("Add a Terrain Code…")
        editor.type("Zzzzz")
        editor.says("up to four characters")
        editor.key("BackSpace", "Return")
        editor.key("b")
        editor.drag((3, 7))
        editor.click("Problems")
        editor.says("Unknown terrain 'Zzzz'")
        before = self.saved()
        self.assertEqual(cells_with(before, "Zzzz"), {(3, 7)})
        self.assertEqual(cells_with(before, "Ww"), wall)

        self.fellmap("edit", "a.map", "resize", "--left", 3, "-o", "expected.map", "--game-data", "none")
        editor.xdotool("mousemove", *editor.places([(8, 8)])[0], "mousedown", 1)
        editor.key("ctrl+r")
        editor.xdotool("mouseup", 1)
        editor.type("3")
        editor.says("under 20×20")
        editor.key("Return")
        self.assertEqual(self.saved(), rows_of(self.read("expected.map")))
        editor.quit()
        self.assertEqual(list((self.folder / "home/.local/state/fellmap/recovery").iterdir()), [])

    def test_layers_sizes_and_symmetry(self):
        editor = self.open(field(13, 10, x3y3="Hh^Fp", x6y8="Hh"))
        editor.drag((3, 3), holding="shift")
        self.choose("forest")
        editor.find("Forest, pine (^Fp)", type="GtkLabel")
        self.choose("^Vh")
        editor.drag((6, 8))
        editor.key("shift+x", "ctrl+r")
        editor.menu("Continue the edge", "Right button’s terrain")
        editor.says("only an overlay")
        editor.click("Cancel")
        self.choose("_f")
        editor.key("bracketright")
        editor.drag((10, 3))
        editor.key("bracketleft")
        editor.menu("No Symmetry", "Left–Right")
        self.choose("_s")
        editor.key("l")
        editor.drag((2, 5), (5, 9), (2, 7))
        editor.key("o")
        editor.drag((1, 1))
        rows = self.saved()
        self.assertEqual((rows[3][3], rows[8][6]), ("Ww^Fp", "Hh^Vh"))
        self.assertEqual(cells_with(rows, "_f"), {(10, 3), (10, 2), (10, 4), (9, 3), (9, 4), (11, 3), (11, 4)})
        self.assertEqual(cells_with(rows, "_s"), {(x, y) for x in (2, 12) for y in (5, 6, 7)})
        self.assertEqual((rows[1][1], rows[1][13]), ("1 Gg", "2 Gg"))

        editor.drag((1, 1), (1, 9))
        editor.drag((13, 1), button=3)
        editor.click("Name of the Next Location")
        editor.type("gate")
        editor.drag((7, 1))
        rows = self.saved()
        self.assertEqual((rows[1][1], rows[9][1], rows[1][13], rows[1][7]), ("Gg", "1 Gg", "Gg", "gate Gg"))

    def test_favorites_unknown_codes_and_problems(self):
        self.write("home/.config/wesnoth-1.16/preferences", 'encountered_terrain_list="Aa, Dd"\n')
        editor = self.open(field(40, 40, x33y35="Qq^Zz"))
        editor.click("In This Map")
        editor.click("Unknown terrain (Qq^Zz)", type="GtkFlowBoxChild")
        self.assertEqual(len(editor.all(type="GtkFlowBoxChild")), 2)
        editor.click("Keep as a Favorite")
        editor.click("Encountered")
        self.assertEqual([w["tooltip-text"][-4:] for w in editor.all(type="GtkFlowBoxChild")], ["(Dd)", "(Aa)"])
        editor.click("Problems")
        editor.click("Unknown terrain 'Qq^Zz'*")
        x, y, width, height = editor.find(type="EditorCanvas")["box"]
        editor.xdotool("mousemove", int(x + width / 2), int(y + height / 2))
        editor.says("33, 35")
        editor.quit()

        editor = self.open(field(20, 20))
        editor.click("Favorites")
        self.assertEqual([w["tooltip-text"] for w in editor.all(type="GtkFlowBoxChild")], ["Unknown terrain (Qq^Zz)"])


class Squares(EditorTest):
    def saved(self, editor):
        editor.key("ctrl+s")
        world = json.loads(self.read("a.json"))
        return ["".join(world["palette"][cell]["terrain"][0] for cell in row) for row in world["cells"]]

    def test_the_first_stroke_on_a_large_map_counts(self):
        self.fellmap("new", "a.fell", "--size", "4100x4100")
        editor = self.start("a.fell")
        editor.drag((1000, 1000), (1100, 1000))
        editor.until(lambda: editor.all("• a.fell") or editor.all("Repeat that edit*"), "the stroke")

    def test_select_copy_turn_paste_and_replace(self):
        self.fellmap("new", "a.json", "--size", "8x5")
        editor = self.start("a.json")
        editor.drag((0, 0), (0, 2), (1, 2))
        editor.key("w")
        editor.drag((0, 0))
        editor.key("ctrl+x", "ctrl+v", "z")
        editor.drag((2, 2))
        editor.key("x")
        editor.drag((6, 1))
        editor.key("Escape")
        self.assertEqual(self.saved(editor), ["GGGGGWWW", "GWWWGGGW", "GWGGGGGG", "GGGGGGGG", "GGGGGGGG"])

        editor.key("s")
        editor.drag((1, 1))
        editor.key("r")
        editor.drag((0, 0), (1, 4), holding="ctrl")
        editor.key("ctrl+f")
        editor.type("Hills\n")
        editor.key("p")
        editor.drag((0, 0), (5, 4))
        self.assertEqual(self.saved(editor)[:3], ["GGGGGHWW", "GWHHGGGW", "GWGGGGGG"])

        editor.key("Escape", "ctrl+h")
        editor.type("Water\n")
        editor.key("e")
        editor.drag((2, 1))
        self.assertEqual(self.saved(editor)[:3], ["GGGGGHHH", "GHGHGGGH", "GHGGGGGG"])
