"""Finding, completing and exporting on the recipe page, and copying a packed scenario."""
import struct

from driver import EditorTest
from clonk import SETTINGS, group, packed

HALVES = "size=8x4; terrain=default;\nmap M { mat=Water; overlay { y=50; mat=Grass; }; };\n"


class RecipeTools(EditorTest):
    def text(self, editor):
        return editor.find(type="GtkSourceView")["text"]

    def test_the_start_page_has_the_campaign_recipes_in_its_one_row(self):
        editor = self.start()
        self.assertEqual(len({editor.find(name, type="GtkLabel")["box"][1] for name in ("Island", "Caverns")}), 1)
        editor.click("Journey")
        editor.says("52×24, seed 1")

    def test_find_and_replace(self):
        text = "// Water, water, Waterfall\nmap M { mat=Water; };\n"
        editor = self.start(self.write("a.recipe", text))
        editor.key("ctrl+f")
        editor.type("Water")
        editor.find("1 of 4")
        editor.key("Return")
        editor.find("2 of 4")
        editor.click("Replace with")
        editor.type("Lake\n")
        self.assertEqual(self.text(editor), text.replace("water", "Lake"))
        editor.click("Whole words")
        editor.click("Replace All")
        editor.key("ctrl+s")
        editor.find("a.recipe")
        self.assertEqual(self.read("a.recipe"), b"// Lake, Lake, Waterfall\nmap M { mat=Lake; };\n")
        editor.key("ctrl+z")
        self.assertEqual(self.text(editor), text.replace("water", "Lake"))
        editor.key("ctrl+y")
        editor.quit()

    def test_attributes_algorithms_and_materials_are_completed(self):
        editor = self.start(self.write("a.recipe", "terrain=default; map M { "))
        editor.key("End")
        editor.type("};")
        editor.find("Insert Desert")
        editor.key("Left", "Left")
        for typed, word in [("turb", "turbulence"), ("10; algo=rndc", "rndchecker"), ("; mat=des", "Desert"),
                            ("; erode { s", "strength")]:
            editor.type(typed)
            editor.until(lambda: editor.all(type="GtkSourceCompletionList"), "the list")
            editor.settle()
            self.assertFalse(editor.all("sub"))  # A layer has that, but no step.
            editor.key("Down", *["Down"] * (word == "strength"), "Return")
            editor.until(lambda: word in self.text(editor), word)
        self.assertEqual(self.text(editor),
                         "terrain=default; map M { turbulence=10; algo=rndchecker; mat=Desert; erode { strength=};")

    def test_export_completes_the_name_and_asks_before_replacing(self):
        self.write("out.csv", "Snow\n")
        editor = self.start(self.write("a.recipe", HALVES))
        editor.says("8×4")
        editor.click("Export…")
        editor.find("Tiled TMX")
        editor.choose(None, "CSV")
        editor.click("Export…")
        editor.choose_file("out")
        editor.says("“out.csv” already exists")
        self.assertEqual(self.read("out.csv"), b"Snow\n")
        editor.click("Replace")
        editor.says("Exported “out.csv”")
        self.assertEqual(self.read("out.csv").decode().split(),
                         [",".join([name] * 8) for name in ("Water", "Water", "Grass", "Grass")])
        self.assertFalse((self.folder / "out").exists())

    def test_a_refused_export_goes_on_with_the_chosen_materials(self):
        self.write("game/Material.ocg/TexMap.txt", "7=Clay-rough\n")
        self.write("game/Material.ocg/Clay.ocm", "[Material]\nName=Clay\nDensity=50\nTextureOverlay=rough\n")
        editor = self.start(self.write("Landscape.txt", "map M { mat=Clay; tex=rough; sub=0; };"))
        editor.says("100×50")
        editor.click("Export…")
        editor.find("Clonk Map.bmp")
        editor.click("Export…")
        editor.choose_file("Map")
        editor.says("TexMap.txt")
        editor.click("Use Another Terrain Set…")
        editor.choose_file("game/Material.ocg")
        editor.says("Exported “Map.bmp”")
        bitmap = self.read("Map.bmp")
        self.assertEqual(set(bitmap[struct.unpack_from("<I", bitmap, 10)[0]:]), {7})

    def test_a_scenario_is_chosen_in_its_packed_folder_and_saved_as_a_copy(self):
        settings, script = (SETTINGS % (20, 10)).encode(), b"func InitializeMap() { return Resize(30, 12); }"
        before = packed(group({"Bay.ocs": {"Scenario.txt": settings, "Map.c": script, "Sect.ocg": {"a.ogg": b"a"}},
                               "Cove.ocs": {"Scenario.txt": settings},
                               "System.ocg": {"Shared.c": b"// Shared"}}))
        editor = self.start(self.write("Seas.ocf", before))
        editor.find("Cove.ocs")
        editor.click("Bay.ocs/Map.c")
        editor.says("30×12")
        editor.type("// Mine\n")
        editor.key("ctrl+s")
        editor.choose_file("Mine")
        editor.find("Mine.ocs")
        copy = self.folder / "Mine.ocs"
        self.assertEqual({str(path.relative_to(copy)): path.read_bytes() for path in copy.rglob("*") if path.is_file()},
                         {"Scenario.txt": settings, "Map.c": b"// Mine\n" + script, "Sect.ocg/a.ogg": b"a",
                          "System.ocg/Shared.c": b"// Shared"})
        self.assertEqual(self.read("Seas.ocf"), before)
