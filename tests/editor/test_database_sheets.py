"""Sheets in the database page: choosing one, seeing it sliced, and mending its layout and its tiles."""
from databases import BLOB_12X4, CLEAR, TILE, DatabaseEditorTest, blob_rows, png

TILES = """[Database]
version=2

[Sea]
color=#2040a0

[Sand]
color=#e0d090
rank=1

[Moss]
"""
MOSS = "208040"
MARK = "e11a4d"
LAYOUT = "How the tiles of the square sheet*"
ZONES = {"NW": (0, 0), "N": (1, 0), "NE": (2, 0), "W": (0, 1), "middle": (1, 1), "E": (2, 1),
         "SW": (0, 2), "S": (1, 2), "SE": (2, 2)}


def is_near(color, wanted):
    return all(abs(a - b) < 4 for a, b in zip(bytes.fromhex(color), bytes.fromhex(wanted)))


class SheetTest(DatabaseEditorTest):
    def open_moss(self, keys="", rows=None, button="Sheet…"):
        self.write("Tiles/TerrDB.ini", TILES + keys)
        if rows:
            self.write("Tiles/moss.png", png(rows))
        self.editor = self.start("Tiles")
        self.editor.click("Moss")
        self.editor.click(button)
        return self.editor

    def open_blob(self, keys="", **more):
        return self.open_moss("image=moss.png\nlayout=blob-12x4\n" + keys, blob_rows(MOSS), **more)

    def choose_image(self, rows):
        self.editor.click("Choose the sheet for squares")
        self.editor.choose_file(self.write("art.png", png(rows)))

    def place(self, tile, zone, across):
        def laid_out():  # A new shape takes a frame.
            box = self.editor.find("sheet")["box"]
            return box if box[2] < 1000 and abs(box[2] / across[0] - box[3] / across[1]) < 1 else None
        x, y, width, height = self.editor.until(laid_out, "the sheet's shape")
        return (int(x + (tile[0] + (ZONES[zone][0] + 0.5) / 3) * width / across[0]),
                int(y + (tile[1] + (ZONES[zone][1] + 0.5) / 3) * height / across[1]))

    def click_tile(self, tile, zone="middle", button=1, across=(12, 4)):
        self.editor.focus()
        self.editor.xdotool("mousemove", *self.place(tile, zone, across), "click", button)
        self.editor.settle()

    def marks(self, tile):
        return {zone for zone in ZONES
                if is_near(self.editor.colors((*self.place(tile, zone, (12, 4)), 1, 1))[0], MARK)}

    def saved_moss(self):
        self.editor.click("Save", type="GtkLabel")
        self.save(self.editor)
        self.fellmap("check", "Tiles")
        return self.ini()["Moss"]

    def test_a_chosen_sheet_is_recognized_and_shown_with_its_masks(self):
        editor = self.open_moss()
        self.choose_image(blob_rows(MOSS))
        editor.says("Recognized blob-12x4, with tiles of 16×16 pixels.")
        self.assertEqual(self.marks((8, 0)), {"E", "SE", "S"})
        self.assertEqual(self.marks((0, 1)), {"N", "S"})
        self.assertLessEqual({MOSS, "2040a0"}, set(editor.colors(editor.find("Preview on squares")["box"])))

        _, _, width, height = editor.find("Edit Terrain")["box"]
        self.assertTrue(width <= 1366 and height <= 700, (width, height))
        self.assertEqual(self.saved_moss(),
                         {"image": "art.png", "layout": "blob-12x4", "color": "#" + MOSS, "rank": "1"})
        editor.quit()

    def test_an_unclear_sheet_offers_layouts(self):
        editor = self.open_moss()
        self.choose_image([[MOSS + "ff"] * 12 * TILE] * 4 * TILE)
        editor.says("The layout is not clear.")
        editor.click("blob-running", type="GtkLabel")
        editor.says("The tiles do not look like that layout.")
        self.assertEqual(self.saved_moss()["layout"], "blob-running")

    def test_clicks_change_masks_and_can_be_undone(self):
        editor = self.open_blob()
        self.click_tile((0, 3), "NE")
        editor.says("Tile 0,3: mask 7")
        self.assertEqual(self.marks((0, 3)), {"N", "NE", "E"})
        self.click_tile((0, 3), "N")
        editor.says("Tile 0,3: mask 4")
        editor.key("2")
        editor.says("Tile 0,3: mask 20")
        editor.key("ctrl+z", "ctrl+z", "ctrl+y")
        editor.says("Tile 0,3: mask 4")

        self.click_tile((1, 3), button=3)
        editor.says("Tile 1,3: unused")
        self.click_tile((10, 1))
        editor.click("Unused")
        editor.says("Tile 10,1: mask 0")
        editor.fill("Weight", "0.25\t")

        table = [["-" if mask is None else str(mask) for mask in row] for row in BLOB_12X4]
        table[3][:2], table[1][10] = ["4", "-"], "0*0.25"
        self.assertEqual(self.saved_moss()["table"], " / ".join(map(" ".join, table)))
        editor.key("ctrl+z")
        self.save(editor)
        self.assertNotIn("table", self.ini()["Moss"])

    def test_a_half_tile_changes_its_piece(self):
        editor = self.open_moss("layout=minitiles\n")
        editor.click("Use a blank template")
        self.click_tile((0, 0), "NW", across=(10, 2))
        editor.says("Tile 0,0: piece 51")
        editor.says("the table has no tile for mask 0")
        self.assertFalse(editor.find("Save", type="GtkLabel")["enabled"])
        self.click_tile((8, 0), "SW", across=(10, 2))
        editor.says("Tile 8,0: piece 31")
        self.click_tile((8, 0), "NE", across=(10, 2))
        self.assertEqual(self.saved_moss()["table"], "51 12 31 32 21 22 41 42 11 52 / 13 14 33 34 23 24 43 44 53 54")

    def test_a_table_of_ones_own_is_clicked_together(self):
        editor = self.open_moss("image=moss.png\nlayout=single\n", blob_rows(MOSS, [[0, 17, 68, 255]]))
        editor.choose(LAYOUT, "sides")
        editor.says("needs a tile size")
        editor.fill("Tile size", TILE)
        self.click_tile((0, 0), button=3, across=(4, 1))
        for column, zones in [(1, "NS"), (2, "WE"), (3, "NESW")]:
            for zone in zones:
                self.click_tile((column, 0), zone, across=(4, 1))
        self.assertEqual(self.saved_moss()["table"], "0 5 10 15")

    def test_fields_and_a_click_find_the_layout_in_an_atlas(self):
        plain = [[CLEAR] * 12 * TILE] * TILE
        editor = self.open_moss("image=moss.png\nlayout=sides-4x4\ntable=0 5 10 15\n",
                                plain + blob_rows(MOSS) + blob_rows("a02020"))
        editor.choose(LAYOUT, "blob-12x4")
        editor.fill("Tile size", TILE)
        editor.click("Whole Image")
        self.click_tile((0, 5), across=(12, 9))
        sample = editor.find("Preview on squares")["box"]
        self.assertEqual({MOSS, "a02020"} & set(editor.colors(sample)), {"a02020"})

        editor.fill("Variants", "1,1")
        editor.says("leaves no room at 0,5")
        editor.fill("Place", "0,1")
        self.assertLessEqual({MOSS, "a02020"}, set(editor.colors(sample)))
        editor.fill("Margin", "-1")
        editor.says("Margin: a margin or a spacing is 0 to 4096 pixels")
        editor.key("ctrl+z")
        self.assertEqual(self.saved_moss(), {"image": "moss.png", "layout": "blob-12x4", "tile_size": "16",
                                             "at": "0,1", "variants": "1,1", "color": "#a02020", "rank": "1"})

    def test_a_blank_sheet_is_drawn_in_the_chosen_layout(self):
        editor = self.open_moss()
        editor.choose(LAYOUT, "corners-4x4")
        editor.fill("Spacing", 2)
        editor.click("Use a blank template")
        editor.says("Cut as corners-4x4, with tiles of 32×32 pixels.")
        self.assertEqual(self.saved_moss()["image"], "moss.png")
        self.assertEqual(self.read("Tiles/moss.png")[16:24], (4 * 32 + 3 * 2).to_bytes(4, "big") * 2)

    def test_sisters_and_stacking_are_picked(self):
        editor = self.open_blob("sisters=Ghost, Sea\n", button="Edit…")
        editor.click("Choose the sisters")
        self.assertEqual([box["active"] for box in editor.all(type="GtkCheckButton")].count(True), 2)
        editor.menu("Sand", "Sea")
        editor.key("Escape")
        editor.says("The sister “Ghost” is not in the database.")
        editor.find("Ghost,Sand", type="GtkText")
        editor.fill("Sisters", "Sea")
        editor.menu("Choose the hex sisters", "Sand")
        editor.key("Escape")

        editor.fill("Rank", 2)
        editor.click("Spreads beneath higher neighbors")
        editor.choose("A lower terrain*", "Sand")
        editor.says("Shown on Sand, beside its sister Sea.")
        self.assertEqual(self.saved_moss(), {"image": "moss.png", "layout": "blob-12x4", "sisters": "Sea",
                                             "hex_sisters": "Sand", "rank": "2", "base": "Sand", "spreads": "no"})

    def test_thumbnails_show_the_fill_on_its_base_or_on_a_checkerboard(self):
        self.write("Tiles/moss.png", png(blob_rows(MOSS)))
        self.write("Tiles/dots.png", png([["a02020ff" if x < 8 else CLEAR for x in range(TILE)]] * TILE))
        self.write("Tiles/TerrDB.ini", TILES + "image=moss.png\nlayout=blob-12x4\n[Void]\ncolor=none\n"
                   "[Reeds]\nimage=dots.png\nlayout=single\nrank=2\nbase=Sand\n")
        editor = self.start("Tiles")

        def thumbnail(name):
            _, top, _, height = editor.find(name, type="GtkLabel")["box"]
            return set(editor.colors(next(
                (x + 3, y + 3, width - 6, 26) for x, y, width, _ in (w["box"] for w in editor.all(type="GtkImage"))
                if x < 30 and y <= top + height / 2 <= y + 32)))
        self.assertEqual(thumbnail("Moss"), {MOSS})
        self.assertEqual(thumbnail("Void"), {"b4b4b4", "dcdcdc"})
        self.assertEqual(thumbnail("Reeds"), {"a02020", "e0d090"})
