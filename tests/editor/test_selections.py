"""Moving, flipping and keeping what is selected, and what a map's page remembers."""
import json

from driver import EditorTest
from wesnoth import field, rows_of, text_of


class Squares(EditorTest):
    def open(self, *rows):
        names = {"G": "Grass", "W": "Water", "H": "Hills"}
        self.fellmap("new", "a.json", "--size", f"{len(rows[0])}x{len(rows)}")
        for x, y, letter in ((x, y, c) for y, row in enumerate(rows) for x, c in enumerate(row) if c != "G"):
            self.fellmap("edit", "a.json", "paint", names[letter], "--at", f"{x},{y}")
        self.editor = self.start("a.json")
        return self.editor

    def saved(self):
        self.editor.key("ctrl+s")
        self.editor.gone("• a.json")
        world = json.loads(self.read("a.json"))
        return ["".join(world["palette"][cell]["terrain"][0] for cell in row) for row in world["cells"]]

    def test_drag_flip_and_turn_leave_what_they_pass_over(self):
        editor = self.open("WGGGGG", "WWGHGG", "GGGGGG", "GGGGGG")
        editor.key("r")
        editor.drag((0, 0), (1, 1))
        editor.drag((0, 0), (1, 0), (2, 0))
        self.assertEqual(self.saved(), ["GGWGGG", "GGWWGG", "GGGGGG", "GGGGGG"])
        editor.drag((2, 0), (5, 2))
        editor.drag((5, 2), (4, 2))
        editor.menu("Map", "Flip Left–Right")
        self.assertEqual(self.saved(), ["GGGGGG", "GGGHGG", "GGGGGW", "GGGGWW"])
        editor.key("z")
        self.assertEqual(self.saved()[2:], ["GGGGWG", "GGGGWW"])
        editor.key("ctrl+z")
        self.assertEqual(self.saved()[2:], ["GGGGGW", "GGGGWW"])

    def test_another_terrain_set_keeps_the_steps(self):
        self.fellmap("terrain", "new", "db")
        editor = self.open("GGG", "GGG")
        editor.drag((0, 0))
        self.saved()
        editor.drag((1, 1))
        editor.menu("File", "Use Another Terrain Set…")
        editor.choose_file("db")
        editor.find("• a.json")
        editor.key("ctrl+z")
        editor.gone("• a.json")
        editor.key("ctrl+y")
        self.assertEqual(self.saved(), ["WGG", "GWG"])
        editor.key("ctrl+z")
        editor.key("ctrl+z")
        self.assertEqual(self.saved(), ["GGG", "GGG"])
        editor.quit()
        self.assertEqual(list((self.folder / "home/.local/state/fellmap/recovery").iterdir()), [])

    def test_fit_fills_the_view(self):
        self.fellmap("new", "a.fell", "--size", "700x700")
        editor = self.start("a.fell")
        (_, top), (_, bottom) = editor.places([(0, 0), (700, 700)], at_vertices=True)
        self.assertAlmostEqual(bottom - top, editor.find(type="EditorCanvas")["box"][3], delta=12)


class Hexes(EditorTest):
    def saved(self, editor, name="a.map"):
        editor.key("ctrl+s")
        editor.gone("• " + name)
        return rows_of(self.read(name))

    def test_a_flip_asks_before_it_adds_a_row_and_takes_only_the_selection(self):
        editor = self.start(self.write("a.map", text_of(field(8, 6, x1y2="1 Kh", x2y2="Gg^Bw/", x7y5="Hh"))))
        editor.menu("Map", "Flip Left–Right")
        editor.says("From 8×6 to 8×7. It gains a row")
        editor.click("Cancel")
        editor.key("r")
        editor.drag((1, 1), (3, 3))
        editor.menu("Map", "Flip Left–Right")
        self.assertEqual(self.saved(editor), field(8, 6, x3y2="1 Kh", x2y2="Gg^Bw\\", x7y5="Hh"))
        for _ in range(6):
            editor.key("z")
        editor.key("x")
        self.assertEqual(self.saved(editor), field(8, 6, x1y2="1 Kh", x2y2="Gg^Bw/", x7y5="Hh"))
        editor.key("Escape")
        editor.menu("Map", "Flip Left–Right", "Flip")
        self.assertEqual(len(self.saved(editor)), 7 + 2)

    def test_a_stamp_and_the_symmetry_outlive_the_editor(self):
        editor = self.start(self.write("a.map", text_of(field(9, 8, x1y2="Hh", x2y2="Hh", x3y2="Hh", x2y3="Mm"))))
        editor.key("w")
        editor.drag((2, 2))
        editor.key("ctrl+m")
        editor.type("Ridge / low\n")
        editor.menu("No Symmetry", "Left–Right")
        editor.quit()

        self.write("a.map", text_of([["Ww"] * 11] * 10))
        editor = self.start("a.map")
        editor.menu("Stamps", "Ridge / low")
        editor.drag((2, 5))
        hills = {(x, y) for y, row in enumerate(self.saved(editor)) for x, cell in enumerate(row) if cell != "Ww"}
        self.assertEqual(hills, {(x, 5) for x in (1, 2, 3, 7, 8, 9)})
        editor.menu("Stamps", "Delete Ridge / low", "Delete", "Stamps")
        editor.says("Select some cells")

    def test_tied_villages_are_counted_and_a_search_has_its_own_heading(self):
        editor = self.start(self.write("a.map", text_of(field(9, 5, x1y3="1 Kh", x9y3="2 Kh", x5y3="Gg^Vh"))))
        editor.key("ctrl+b")
        self.assertEqual([line.split()[1:4] for line in editor.says("Tied").splitlines()[1:]],
                         [["1", "0", "1"], ["2", "0", "1"]])
        editor.click("Favorites")
        editor.key("ctrl+f")
        editor.type("hill")
        editor.says("Search Results")
        self.assertFalse(editor.all("Favorites", type="GtkLabel"))
