"""Files that earlier releases wrote still open whole. test_worlds.py has more on worlds."""
import gzip
import json
import shutil

from support import ROOT, CommandTest

SAMPLES = ROOT / "tests/data/released/1"


def cells_of(described):
    palette = [entry["terrain"] + "^" + entry.get("overlay", "") for entry in described["palette"]]
    return [[palette[index] for index in row] for row in described["cells"]]


class Version1(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)
        self.expected = json.loads(self.read("pond.json"))

    def described(self, *arguments):
        return json.loads(self.fellmap(*arguments).stdout)

    def test_maps(self):
        self.write("pond.fell", gzip.decompress(self.read("pond.fell.gz")))
        for name in "pond.json", "pond.tmx", "pond.tmj", "pond.fell":
            with self.subTest(name):
                read = self.described("convert", name, "-")
                self.assertEqual(cells_of(read), cells_of(self.expected))
                self.assertEqual(read["locations"], {"1": [1, 1]})
                self.assertEqual(self.fellmap("check", name).err.count("error:"), 0)

    def test_recipe(self):
        made = self.described("generate", "pond.recipe", "--size", "8x6", "--seed", 1, "-o", "-")
        self.assertEqual(cells_of(made), cells_of(self.expected))

    def test_terrain_database(self):
        self.assertEqual(self.report("terrain", "show", "Moss", "--terrain", "database"),
                         json.loads(self.read("moss.json")))
