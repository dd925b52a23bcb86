"""Files that earlier releases wrote still open whole. test_worlds.py has more on worlds."""
import gzip
import json
import shutil

from support import ROOT, CommandTest, read_png

SAMPLES = ROOT / "tests/data/released/1"


def cells_of(described):
    palette = [entry["terrain"] + "^" + entry.get("overlay", "") for entry in described["palette"]]
    return [[palette[index] for index in row] for row in described["cells"]]


def with_fields_of(old, new):
    """A report without the fields that were added since the old one."""
    if isinstance(old, dict):
        return {key: with_fields_of(old[key], new[key]) for key in old}
    if isinstance(old, list) and len(old) == len(new):
        return [with_fields_of(*pair) for pair in zip(old, new)]
    return new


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
        old = json.loads(self.read("moss.json"))
        self.assertEqual(with_fields_of(old, self.report("terrain", "show", "Moss", "--terrain", "database")), old)


class Version2(CommandTest):
    def test_terrain_database(self):
        """The atlas has four tiles of one pixel, inside a black margin and spacing."""
        database = SAMPLES.parent / "2/database"
        self.assertEqual(self.report("check", database)["problems"], [])
        moss, = self.report("terrain", "list", database, "Moss")["terrains"]
        self.assertEqual([moss[key] for key in ("layout", "rank", "base", "spreads", "sisters", "hex_sisters")],
                         ["single", 2, "Sand", False, ["Sand"], ["Sky"]])

        self.fellmap("render", self.write("map.txt", "~.m\n"), "--terrain", database, "--style", "icons", "--cell", 6,
                     "-o", "map.png")
        self.assertEqual([pixel.hex() for pixel in read_png(self.read("map.png"), with_alpha=True)[0][::6]],
                         ["00000000", "e0d080ff", "406030ff"])

    def test_maps(self):
        shutil.copytree(SAMPLES.parent / "2", self.folder, dirs_exist_ok=True)
        self.write("moor.fell", gzip.decompress(self.read("moor.fell.gz")))
        for name in "moor.json", "moor.tmx", "moor.tmj", "moor.fell":
            with self.subTest(name):
                read = json.loads(self.fellmap("convert", name, "-").stdout)
                self.assertEqual(cells_of(read), [["Sand^", "Moss^", "Moss^", "Sky^"]] * 2)
                self.assertEqual((read["locations"], read["variant_origin"]), ({"1": [1, 1]}, [1, 0]))
                self.assertEqual(self.report("check", name, "--terrain", "database")["errors"], 0)
