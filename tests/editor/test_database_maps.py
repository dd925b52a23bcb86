"""Maps that use a terrain database: making one, and following the database as it changes."""
import json

from databases import DatabaseEditorTest, blob_rows, png
from support import read_png

TILES = """[Database]
version=2

[Moss]
image=moss.png
layout=blob-12x4
rank=1

[Sea]
color=#2040a0
"""
MOSS, SEA = "208040", "2040a0"


class MapTest(DatabaseEditorTest):
    def new_map(self):
        self.write("Tiles/TerrDB.ini", TILES)
        self.write("Tiles/moss.png", png(blob_rows(MOSS)))
        editor = self.editor = self.start("Tiles")
        editor.key("ctrl+n")
        editor.click("Built in")
        editor.click("Tiles", type="GtkLabel")
        editor.find("Square tiles")
        editor.click("Create")
        editor.find(type="EditorCanvas")
        return editor

    def color_at(self, cell):
        self.editor.xdotool("mousemove", 0, 0)
        return self.editor.colors((*self.editor.places([cell])[0], 1, 1))[0]

    def swatch(self, title):
        x, y, width, height = self.editor.find(title, type="GtkFlowBoxChild")["box"]
        return set(self.editor.colors((x + width / 2 - 16, y + height / 2 - 16, 32, 32)))

    def cells_of(self, terrain):
        saved = json.loads(self.fellmap("convert", "a.fell", "-", "--to", "json").stdout)
        return {(x, y) for y, row in enumerate(saved["cells"]) for x, cell in enumerate(row)
                if saved["palette"][cell]["terrain"] == terrain}

    def test_a_new_map_follows_its_database_and_keeps_its_steps(self):
        editor = self.new_map()
        editor.drag((3, 3))
        editor.drag((8, 3))
        self.assertEqual([self.color_at(cell) for cell in [(3, 3), (5, 5)]], [MOSS, SEA])
        editor.until(lambda: self.swatch("Moss") == {MOSS}, "the swatch")

        editor.key("ctrl+Page_Up")
        editor.click("Sea")
        editor.click("Edit…")
        editor.fill("Name", "Lagoon")
        editor.fill("Color", "#30b0c0\n")
        editor.click("New…")
        editor.type("Ash")
        editor.fill("Themes", "burnt\n")
        editor.key("ctrl+Page_Down")
        self.assertEqual(self.color_at((5, 5)), SEA)

        editor.key("ctrl+Page_Up")
        editor.key("ctrl+s")
        editor.key("ctrl+Page_Down")
        self.assertEqual([self.color_at(cell) for cell in [(3, 3), (5, 5)]], [MOSS, "30b0c0"])
        editor.until(lambda: self.swatch("Lagoon (Sea)") == {"30b0c0"}, "the new swatch")

        editor.key("ctrl+z")
        editor.click("Burnt")
        editor.click("Ash", type="GtkFlowBoxChild")
        editor.drag((6, 6))
        editor.key("ctrl+s")
        editor.choose_file("a.fell")
        self.assertEqual((self.cells_of("Moss"), self.cells_of("Ash")), ({(3, 3)}, {(6, 6)}))

        # A world holds its terrain set, which must be the new one too.
        self.fellmap("render", "a.fell", "-o", "a.png", "--style", "color")
        self.assertEqual(read_png(self.read("a.png"))[2][2].hex(), "30b0c0")
        editor.quit()

    def test_a_saved_map_follows_a_repainted_sheet_and_outlasts_a_broken_one(self):
        editor = self.new_map()
        editor.drag((3, 3))
        editor.key("ctrl+s")
        editor.choose_file("a.fell")
        editor.drag((8, 3))

        self.write("Tiles/moss.png", "no picture")
        editor.says("The map keeps its earlier terrain")
        self.assertEqual(self.color_at((8, 3)), MOSS)
        for color in ["a02020", "a0a020", "a020a0"]:
            self.write("Tiles/moss.png", png(blob_rows(color)))
            editor.until(lambda: self.color_at((8, 3)) == color, "the new art")
        editor.gone("The map keeps*")

        self.save(editor)
        self.assertEqual(self.cells_of("Moss"), {(3, 3), (8, 3)})
        editor.quit()

    def test_a_stroke_redraws_all_the_cells_that_it_changes(self):
        editor = self.new_map()
        editor.key("ctrl+j")
        editor.type("8\t8\n")
        self.assertEqual(editor.find(type="EditorCanvas")["camera"].split()[1], "32")

        # The canvas redraws in squares of 256 pixels, so these two cells lie in different ones.
        editor.drag((7, 5))
        editor.drag((8, 5))
        editor.xdotool("mousemove", 0, 0)
        x, y = editor.places([(7, 5)])[0]
        self.assertEqual(set(editor.colors((x, y, 32, 1))), {MOSS})
