"""The editor offers a format that is one file and one row of the table. See tests/toy."""
from driver import BUILD, EditorTest


class ToyFormat(EditorTest):
    def test_it_is_in_the_export_list(self):
        editor = self.start(self.write("pond.csv", "Grass,Water\nGrass,Grass\n"),
                            program=BUILD / "tests/toy/toy-editor")
        editor.key("ctrl+e")
        editor.click("Tiled TMX")
        editor.key("End")
        editor.click("Toy map")
        editor.click("Export…")
        editor.choose_file("pond.toy")
        editor.until((self.folder / "pond.toy").exists)
        self.assertEqual(self.read("pond.toy"), b"toy map\n.~\n..\n")
