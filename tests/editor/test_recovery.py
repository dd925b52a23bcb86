"""What comes back after a crash or a quit, in the real window."""
import os
import shutil
from datetime import datetime

from databases import DatabaseEditorTest, blob_rows, png
from clonk import DATA, SETTINGS
from wesnoth import field, rows_of, text_of

TILES = "[Database]\r\nversion=1\r\n\r\n; It stays.\r\n[Moor]\r\nname=High moor\r\ntype=land\r\ncolor=#665544\r\n"


class Recovery(DatabaseEditorTest):
    def setUp(self):
        super().setUp()
        self.state = self.folder / "home/.local/state/fellmap"

    def wait_for_copy(self, editor, pattern, part):
        editor.until(lambda: any(part in copy.read_bytes() for copy in self.state.glob("recovery/" + pattern)),
                     f"{part} in a working copy")

    def test_a_database_comes_back_with_its_new_image(self):
        sheet = png(blob_rows("3366cc"))
        self.write("sea.png", sheet)
        self.write("Tiles/TerrDB.ini", TILES)
        editor = self.start("Tiles")
        editor.click("High moor")
        editor.click("Sheet…")
        editor.click("Choose the sheet for squares")
        editor.choose_file("sea.png")
        editor.click("Save", type="GtkLabel")
        self.wait_for_copy(editor, "*.terrain.ini", b"Tiles")
        editor.kill()
        (self.folder / "sea.png").unlink()
        self.assertEqual(self.read("Tiles/TerrDB.ini").decode(), TILES)

        editor = self.start("Tiles")
        editor.click("Recover")
        editor.find("• Tiles")
        self.save(editor)
        self.assertEqual(self.ini()["Moor"]["image"], "sea.png")
        self.assertEqual(self.read("Tiles/sea.png"), sheet)
        self.assertIn(b"; It stays.\r\n[Moor]\r\n", self.read("Tiles/TerrDB.ini"))
        self.assertEqual(list(self.state.glob("recovery/*")), [])

    def test_recover_all_brings_the_work_its_controls_and_the_other_tabs(self):
        shutil.copytree(DATA / "Material.ocg", self.folder / "Bay.ocs/Material.ocg")
        self.write("Bay.ocs/Scenario.txt", SETTINGS % (20, 10))
        script = "static rows;\nfunc InitializeMap() { return Resize(20 * GetStartupPlayerCount(), rows ?? 10); }"
        self.write("Bay.ocs/Map.c", script)
        self.write("Tiles/TerrDB.ini", TILES)
        editor = self.start(self.write("clean.map", text_of(field(4, 4))), "Tiles", "Bay.ocs",
                            self.write("a.map", text_of(field(6, 6))))
        editor.drag((2, 2))
        editor.click("Tiles", type="GtkLabel")
        editor.click("High moor")
        editor.key("Delete")
        editor.click("Bay.ocs", type="GtkLabel")
        editor.type("/**/")
        editor.fill("Seed", 77)
        editor.fill("Players", "3\n")
        editor.fill("Statics", "rows=14")
        self.wait_for_copy(editor, "*.recipe.ini", b"rows%3D14")
        self.wait_for_copy(editor, "*.terrain.ini", b"Tiles")
        editor.kill()
        then = datetime(2020, 2, 3, 4, 5).timestamp()
        os.utime(next(self.state.glob("recovery/*.terrain")), (then, then))

        editor = self.start()
        editor.find("Changed 2020-02-03 at 04:05")
        self.assertEqual(len(editor.all("Changed 20*")), 3)
        editor.click("Recover All")
        editor.says("60×14, seed 77")
        editor.find("rows=14")
        editor.find("clean.map")
        for name in "Bay.ocs", "Tiles", "a.map":
            editor.click("• " + name, type="GtkLabel")
            editor.key("ctrl+s")
            editor.gone("• " + name)
        self.assertEqual(self.read("Bay.ocs/Map.c").decode(), "/**/" + script)
        self.assertEqual(list(self.ini()), ["Database"])
        self.assertEqual(rows_of(self.read("a.map")), field(6, 6, x2y2="Ww"))

    def test_the_last_tabs_reopen_but_after_a_crash_are_only_offered(self):
        editor = self.start(self.write("gone.recipe", "map M { };"), self.write("a.map", text_of(field(4, 4))), "duel")
        editor.fill("Seed", 5)
        editor.fill("Size", "30x24")
        editor.quit()
        (self.folder / "gone.recipe").unlink()

        editor = self.start()
        editor.says("30×24, seed 5")
        editor.find("a.map")
        self.assertFalse(editor.all("gone.recipe"))
        editor.kill()

        editor = self.start()
        editor.click("Reopen the Last Tabs")
        editor.says("30×24, seed 5")

    def test_a_recent_file_in_the_home_folder_is_listed_without_a_warning(self):
        self.start(self.write("home/a.recipe", "map M { };")).kill()
        self.start().find("~")
