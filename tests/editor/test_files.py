"""Opening, saving, closing and recovering maps in the real window."""
import json

from driver import EditorTest
from support import read_png
from wesnoth import field, rows_of, text_of


class Files(EditorTest):
    def test_work_survives_a_crash_and_the_original_is_untouched(self):
        text = "\ufeff" + text_of(field(8, 8)).replace("\n", "\r\n")
        editor = self.start(self.write("a <b>&.map", text))
        editor.drag((2, 1), (2, 3))
        editor.drag((6, 6))
        editor.kill()
        self.assertEqual(self.read("a <b>&.map").decode(), text)

        editor = self.start("a <b>&.map")
        editor.says("A crash left unsaved work")
        editor.click("Recover")
        editor.find("• a <b>&.map")
        editor.kill()

        editor = self.start()
        editor.click("Recover")
        editor.key("ctrl+z", "ctrl+s")
        expected = text_of(field(8, 8, x2y1="Ww", x2y2="Ww", x2y3="Ww")).replace("\n", "\r\n")
        self.assertEqual(self.read("a <b>&.map").decode(), "\ufeff" + expected)
        editor.key("ctrl+w")
        editor.find("a <b>&.map", type="AdwActionRow")
        self.assertFalse(editor.all("Recover"))

    def test_closing_asks_and_a_change_on_disk_is_noticed(self):
        editor = self.start(self.write("a.map", text_of(field(6, 6))), self.write("b.map", text_of(field(6, 6))))
        editor.drag((1, 1))
        self.write("b.map", text_of(field(6, 6, x4y4="Hh")))
        editor.says("The file has changed on disk.")
        editor.key("ctrl+s")
        editor.says("Replace the Changed File?")
        editor.click("Cancel")
        editor.click("Reload")
        editor.click("Reload", type="GtkLabel")
        editor.drag((2, 2))
        editor.key("ctrl+q")
        editor.click("Cancel")
        self.assertEqual(rows_of(self.read("b.map")), field(6, 6, x4y4="Hh"))
        editor.key("ctrl+q")
        editor.click("Save", settles=False)
        editor.ended()
        self.assertEqual(rows_of(self.read("b.map")), field(6, 6, x4y4="Hh", x2y2="Ww"))

    def test_a_scenario_moves_with_its_map_through_several_saves(self):
        def wml(x, more=""):
            return f"[scenario]\nmap_file=a.map\n[item]\nx,y={x},2\n[/item]\n{more}[/scenario]\n"
        self.write("maps/a.map", text_of(field(7, 6, x2y2="Hh")))
        editor = self.start(self.write("scenarios/a.cfg", wml(2)))
        editor.menu("Map", "Flip Left–Right")
        editor.key("ctrl+s")
        self.assertEqual((self.read("scenarios/a.cfg").decode(), rows_of(self.read("maps/a.map"))[2][6]),
                         (wml(6), "Hh"))

        # Meanwhile the author goes on writing.
        lua = "[lua]\ncode=<<go(3, 4)>>\n[/lua]\n"
        self.write("scenarios/a.cfg", wml(6, lua))
        editor.key("ctrl+z", "ctrl+s")
        editor.says("Some Places Cannot Move with the Map")
        editor.says("a.cfg")
        editor.click("Save Anyway")
        self.assertEqual((self.read("scenarios/a.cfg").decode(), rows_of(self.read("maps/a.map"))[2][2]),
                         (wml(2, lua), "Hh"))

    def test_a_map_outlives_its_file(self):
        text = text_of(field(6, 6, x2y2="Hh"))
        editor = self.start(self.write("a.map", text))
        self.write("a.map", "Gg, Gg\nGg\n")
        editor.key("F5")
        editor.says("Cannot Reload")
        editor.click("Close", type="GtkLabel")
        editor.key("ctrl+e")
        editor.click("Export…")
        editor.find("a-copy.map")
        editor.click("Cancel")
        (self.folder / "a.map").unlink()
        editor.says("The file is no longer on disk.")
        editor.key("ctrl+w")
        editor.click("Save")
        self.assertEqual(self.read("a.map").decode(), text)

    def test_exporting_over_another_kind_of_file_asks_first(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.fellmap("convert", "w.fell", "h.png", "--to", "png16")
        heights = self.read("h.png")
        editor = self.start("w.fell")
        editor.key("ctrl+p")
        editor.fill("Pixels a cell", 1)
        editor.click("Export…")
        editor.choose_file("h.png", replaces=True)
        editor.says("is a heightmap, so")
        self.assertEqual(self.read("h.png"), heights)
        editor.click("Save Anyway")
        editor.says("Exported")
        self.assertNotEqual(self.read("h.png"), heights)

    def test_a_save_that_drops_something_asks_first(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", 50)
        self.fellmap("land", "w.fell", "raise", "--at", "9,9", "--by", 1)
        original = self.read("w.fell")
        editor = self.start("w.fell")
        editor.key("b")
        editor.drag((64, 64))
        editor.key("ctrl+shift+s")
        editor.choose_file("flat.json")
        editor.says("heights")
        editor.click("Cancel")
        self.assertNotIn("flat.json", self.files())
        self.assertEqual(self.read("w.fell"), original)
        editor.key("ctrl+s")
        self.assertEqual(len(self.report("history", "w.fell")["steps"]), 2)
        editor.key("ctrl+shift+s")
        editor.choose_file("flat.json")
        editor.click("Save Anyway")
        world = json.loads(self.read("flat.json"))
        self.assertEqual(world["palette"][world["cells"][64][64]]["terrain"], "Water")

    def test_a_scenario_keeps_its_text_and_exports(self):
        before, after = '[multiplayer]\n  id=x # mine\n  map_data="', '"\n[/multiplayer]\n'
        editor = self.start(self.write("s.cfg", before + text_of(field(4, 4)) + after))
        editor.drag((2, 2))
        editor.key("ctrl+s")
        self.assertEqual(self.read("s.cfg").decode(), before + text_of(field(4, 4, x2y2="Ww")) + after)
        editor.key("ctrl+p")
        editor.type("20\n")
        editor.choose_file("s.png")
        self.fellmap("render", "s.cfg", "--cell", 20, "-o", "expected.png", "--game-data", "none")
        self.assertEqual(read_png(self.read("s.png")), read_png(self.read("expected.png")))

    def test_a_typed_extension_overrides_the_chosen_format(self):
        editor = self.start(self.write("a.map", text_of(field(4, 4))))
        editor.key("ctrl+e")
        editor.click("Export…")
        editor.choose_file("b.json")
        editor.says("Exported")
        self.assertEqual(self.report("info", "b.json")["format"], "json")
        self.assertTrue(self.read("b.json").startswith(b"{"))

    def test_a_bad_file_says_where(self):
        editor = self.start(self.write("bad.map", "Gg, Gg, Gg\nGg, Gg\nGg, Gg, Gg\n"))
        editor.says("bad.map:2")
        editor.click("Close", type="GtkLabel")
        editor.find("Start From a Recipe")
        editor.key("F1")
        editor.says("Close Tab")
        editor.key("Escape")
        editor.quit()

    def test_a_tiled_map_keeps_its_themes_and_lists_its_keys(self):
        self.fellmap("convert", self.write("a.txt", "..~\n.f~\n"), "a.tmx")
        editor = self.start("a.tmx")
        editor.click("Water and Swamps", type="GtkToggleButton")
        editor.find("Deep water (Water)", type="GtkFlowBoxChild")
        self.assertFalse(editor.all("Grass", type="GtkFlowBoxChild"))
        editor.key("F1")
        editor.says("Eraser")
