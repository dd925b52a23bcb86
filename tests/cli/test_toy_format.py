"""A format that is one file and one row of the table works in every command. See tests/toy."""
import json
from pathlib import Path

from support import FELLMAP, CommandTest

POND = "toy map\n....\n.~~.\n....\n"


class ToyFormat(CommandTest):
    def toy(self, *arguments, **more):
        return self.fellmap(*arguments, program=Path(FELLMAP).parent / "tests/toy/toy-fellmap", **more)

    def test_help_lists_it(self):
        self.assertRegex(self.toy("convert", "--help").out, r"toy .*\.toy")
        self.assertNotIn(".toy", self.fellmap("convert", "--help").out)

    def test_check_finds_it_in_a_folder_and_by_its_contents(self):
        self.write("maps/good.toy", POND)
        self.write("maps/bad.toy", POND.replace("~~", "~x"))
        self.assertRegex(self.toy("check", "maps", code=1).err, r"maps/bad.toy:3:3: error: a cell is")
        self.assertIn("a cell is", self.toy("check", self.write("nameless", POND.replace("~~", "~x")), code=1).err)

    def test_it_is_converted_and_edited(self):
        self.toy("convert", self.write("pond.toy", POND), "pond.csv")
        self.assertEqual(self.read("pond.csv").splitlines()[1], b"Grass,Water,Water,Grass")
        self.toy("edit", "pond.toy", "resize", "--right", 1)
        self.assertEqual(self.read("pond.toy"), b"toy map\n.....\n.~~..\n.....\n")
        self.assertEqual(json.loads(self.toy("info", "pond.toy", "--json").out)["width"], 5)
