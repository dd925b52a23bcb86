"""Terrain databases in the editor's real window, judged by the files that it saves."""
from databases import DatabaseEditorTest

TILES = """[Database]
version=1

; A comment that must stay.
[Moor]
name=High <b>moor</b> & bog
letter=m
type=land
color=#665544 ; peat
mood=bleak

[Brook]
letter=b
type=river
sisters=Moor
"""


class DatabaseTest(DatabaseEditorTest):
    def open(self, text=TILES):
        self.write("Tiles/TerrDB.ini", text)
        return self.start("Tiles")

    def test_a_new_database_with_every_field(self):
        self.fellmap("terrain", "new", "Art", "--template")
        editor = self.start()
        editor.click("New Terrain Database")
        self.assertFalse(editor.find("Delete", type="GtkButton")["enabled"])
        editor.click("New…")
        editor.type("Moor\to\tHigh moor\tWet; windy\t")
        for label, text in [("Color", "#665544"), ("Sisters", "Edge"), ("Themes", "flat\t2.5\tEdge\t3\thouse\t4")]:
            editor.fill(label, text)
        editor.click("Sheet")
        editor.click("Choose the sheet for squares")
        editor.choose_file("Art/river.png")
        editor.click("Use a blank template*")
        editor.says("Blank template")
        editor.click("Save", type="GtkLabel")
        editor.key("ctrl+s")
        editor.choose_file("Tiles")
        editor.find("Tiles")
        self.assertEqual(list(self.ini()), ["Database", "Edge", "Unexplored", "Moor"])
        self.assertEqual(self.ini()["Moor"], {
            "letter": "o", "name": "High moor", "description": '"Wet; windy"', "type": "land", "color": "#665544",
            "sisters": "Edge", "image": "river.png", "hex_image": "moor-hex.png", "themes": "flat",
            "cut_rate": "2.5", "aliases": "Edge", "fill_rate": "3", "buildings": "house", "clearing_rate": "4"})
        self.assertEqual(self.read("Tiles/river.png"), self.read("Art/river.png"))
        self.fellmap("check", "Tiles")
        editor.quit()

    def test_rename_copy_delete_and_undo(self):
        editor = self.open()
        editor.click("High <b>moor</b> & bog", times=2)
        editor.key("Return")
        editor.gone("Edit Terrain")
        self.assertFalse(editor.all("• *"))
        editor.click("Edit…")
        editor.fill("Id", "Fen")
        editor.says("Maps that hold “Moor”")
        editor.key("Return")
        editor.click("Copy…")
        editor.click("Choose a color")
        editor.click(box=editor.all(type="GtkColorSwatch")[20]["box"], times=2)
        editor.gone("Custom")
        editor.click("Save", type="GtkLabel")
        self.save(editor)
        self.assertIn(TILES.replace("Moor", "Fen").encode(), self.read("Tiles/TerrDB.ini"))
        copy = self.ini()["Fen2"]
        self.assertEqual(set(copy), {"name", "type", "color", "mood"})
        self.assertRegex(copy["color"], "^#(?!665544)[0-9a-f]{6} ; peat$")

        editor.click("m")
        editor.key("Delete")
        editor.key("Delete")
        editor.says("1 terrain")
        editor.key("ctrl+z")
        self.save(editor)
        self.assertEqual(list(self.ini()), ["Database", "Brook", "Fen2"])
        self.assertNotIn("sisters", self.ini()["Brook"])

    def test_a_refused_change_loses_nothing(self):
        self.write("Other/TerrDB.ini", "[Database]\nversion=1\n[Ash]\n[Marsh]\nletter=m\n")
        self.write("notes.png", "no picture")
        editor = self.open()
        editor.click("Edit…")
        editor.fill("Name", "Heath")
        for label, bad, good, message in [("Letter", "b", "m", "'Moor' and 'Brook' cannot both have the letter 'b'"),
                                          ("Id", "Brook", "Moor", "already has a terrain 'Brook'"),
                                          ("Cut rate", "-1", "", "Cut rate: a rate is a number")]:
            editor.fill(label, bad + "\n")
            editor.says(message)
            editor.fill(label, good)
        editor.click("Sheet")
        editor.click("Choose the sheet for hexes")
        editor.choose_file("notes.png")
        editor.says("Hex sheet: ")
        self.assertFalse(editor.find("Save", type="GtkLabel")["enabled"])
        editor.click("Remove the hex sheet")
        editor.click("Save", type="GtkLabel")

        editor.menu("Data", "Merge Another Database…")
        editor.choose_file("Other/TerrDB.ini")
        editor.says("'Moor' and 'Marsh' cannot both have the letter 'm'")
        editor.click("Close", type="GtkLabel")
        self.save(editor)
        self.assertEqual(self.read("Tiles/TerrDB.ini").decode(), TILES.replace("High <b>moor</b> & bog", "Heath"))
        self.assertEqual([path.name for path in (self.folder / "Tiles").iterdir()], ["TerrDB.ini"])

    def test_merging_offers_both_sides(self):
        self.write("Other/TerrDB.ini", "[Database]\nversion=1\n[Ash]\nletter=a\n[Brook]\nletter=k\n")
        editor = self.open()
        for choice, letter in [("Keep Ours", "b"), ("Take Theirs", "k")]:
            editor.menu("Data", "Merge Another Database…")
            editor.choose_file("Other/TerrDB.ini")
            editor.says("Conflict over the letter of 'Brook'")
            editor.click(choice)
            self.save(editor)
            self.assertEqual((self.ini()["Brook"]["letter"], self.ini()["Ash"]["letter"]), (letter, "a"))

    def test_lock_save_as_and_delete(self):
        editor = self.open()
        editor.menu("Data", "Set Lock Code…")
        editor.type("sesame\tsesame\n")
        self.save(editor)
        self.assertIn("locked", self.fellmap("terrain", "remove", "Tiles", "Brook", code=1).err)
        editor.key("ctrl+shift+s")
        editor.choose_file("Copy")
        editor.gone("Tiles")
        self.assertEqual(self.read("Copy/TerrDB.ini").decode(), TILES)

        editor.menu("Data", "Load Database…")
        editor.choose_file("Tiles/TerrDB.ini")
        editor.menu("Data", "Delete Database…")
        editor.type("barley\n")
        editor.says("That is not its lock code")
        editor.type("sesame\n")
        editor.says("everything in it")
        editor.click("Cancel")
        self.assertIn("Tiles", self.files())
        editor.menu("Data", "Delete Database…", "Delete Folder")
        editor.gone("Tiles")
        self.assertEqual(self.files(), ["Copy", "home"])
        editor.quit()

    def test_what_others_write_is_not_lost(self):
        self.fellmap("terrain", "new", "Art", "--template")
        editor = self.open()
        editor.click("Sheet…")
        editor.click("Use a blank template*")
        editor.click("Save", type="GtkLabel")
        self.save(editor)
        painted = self.read("Art/river.png")
        self.assertNotEqual(self.read("Tiles/moor.png"), painted)
        self.write("Tiles/moor.png", painted)
        editor.click("Copy…")
        editor.key("Return")
        self.save(editor)
        self.assertEqual(self.read("Tiles/moor.png"), painted)

        editor.key("Delete")
        self.fellmap("terrain", "add", "Tiles", "Ash")
        editor.says("The file has changed on disk.")
        editor.key("ctrl+s")
        editor.says("Replace the Changed File?")
        editor.menu("Cancel", "Reload", "Discard Changes")
        editor.says("4 terrains")
        editor.key("Delete")
        self.save(editor)
        self.assertEqual(list(self.ini()), ["Database", "Moor", "Moor2", "Ash"])

    def test_a_faulty_file_from_windows_is_mended(self):
        def from_windows(text):
            return ("\ufeff" + text.replace("\n", "\r\n")).encode()
        editor = self.open(from_windows(TILES.replace("type=land", "type=lnad\nsisters=A,B,C,D,E,F")))
        editor.click("All Problems")
        editor.says("the sister 'F' is not in the database")
        editor.click("Close", type="GtkLabel")
        editor.click("Sheet…")
        editor.choose("The order of the icons*", "land")
        editor.click("Terrain")
        editor.fill("Sisters", "\n")
        editor.gone("All Problems")
        editor.key("ctrl+w")
        editor.click("Save", type="GtkLabel")
        editor.gone("Data")
        self.assertEqual(self.read("Tiles/TerrDB.ini"), from_windows(TILES))

    def test_columns_sort_and_move_and_the_built_in_database_is_copied(self):
        editor = self.open(TILES + "image=lost.png\n")
        editor.says("TerrDB.ini:16:1: the image 'lost.png' is missing")

        def order(axis, *names):
            return sorted(names, key=lambda name: editor.find(name, type="GtkLabel")["box"][axis])
        self.assertEqual(order(1, "b", "m"), ["m", "b"])
        # At two places, since a double click sorts only once.
        x, y, _, _ = editor.find("Id")["box"]
        for offset, expected in [(3, ["b", "m"]), (30, ["m", "b"])]:
            editor.xdotool("mousemove", int(x + offset), int(y + 5), "click", 1)
            editor.settle()
            self.assertEqual(order(1, "b", "m"), expected)
        (x, y, _, _), target = editor.find("Type")["box"], editor.find("Color")["box"][0]
        editor.xdotool("mousemove", int(x + 9), int(y + 5), "mousedown", 1)
        for step in (x - 30, target + 30, target + 9):
            editor.xdotool("mousemove", int(step), int(y + 5))
            editor.settle()
        editor.xdotool("mouseup", 1)
        editor.until(lambda: order(0, "Id", "Type") == ["Type", "Id"], "the column to move")

        editor.menu("Data", "Load Built-in Database")
        editor.says("Built in")
        editor.key("ctrl+s")
        editor.choose_file("Mine")
        editor.find("Mine")
        self.fellmap("terrain", "save-as", "default", "Expected")
        for path in (self.folder / "Expected").iterdir():
            self.assertEqual(self.read("Mine/" + path.name), path.read_bytes())
