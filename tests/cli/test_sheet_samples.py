"""Other people's sheets each become an island with two commands, which Tiled draws as we do."""
import shutil

from support import SHARED, need, read_png
from tiled import TiledTest

need(shutil.which("tmxrasterizer") or "tmxrasterizer")
SHEETS = need(SHARED / "data/sheets")
ISLAND = "~~~~~~~\n" * 2 + "~~ooo~~\n" * 3 + "~~~~~~~\n" * 2

# The layout, the size of a tile, and whether a background is painted in.
SAMPLES = {
    "A/buch_floating_islands_corners_and_sides": ("blob-12x4", 16, True),
    "A/template_corners": ("corners-4x4", 64, True),
    "A/template_corners_alt": ("corners-5x3", 64, True),
    "A/template_corners_and_sides": ("blob-12x4", 64, True),
    "A/template_sides": ("sides-4x4", 64, True),
    "A/webtyler_minitiles_grass": ("minitiles", 16, True),
    "B/4x4": ("sides-4x4", 16, False),
    "B/gms": ("blob-running", 16, True),
    "B/grass4x4plusout": ("blob-12x4", 16, True),
    "B/grassrpgmaker": ("rpgmaker-a2", 16, True),
    "B/mini": ("minitiles", 16, False),
    "C/wangblob": ("blob-7x7", 32, True),
    "D/demo-output": ("blob-11x5", 16, False),
    "E/DemoGrassTiles": ("corners-4x4", 16, False),
    "F/tileset_standard": ("corners-4x4", 64, True),
    "G/dirt": ("lpc", 32, False),
    "G/grass": ("lpc", 32, False),
    "G/lava": ("lpc", 32, False),
    "G/water": ("lpc", 32, False),
    "G/watergrass": ("lpc", 32, True),
    "H/World": ("rpgmaker-xp", 16, True),
}


class Samples(TiledTest):
    def assert_island(self, name, layout, side, is_painted_in, *settings):
        database = name.replace("/", "-")
        sheet = self.report("terrain", "add", database, "Moss", f"image={SHEETS / name}.png", "letter=o",
                            *settings)["sheet"]
        self.assertEqual((sheet["layout"], sheet["tile_size"], sheet["painted_in"]),
                         (layout, [side, side], is_painted_in))
        self.assertEqual(self.report("check", database)["problems"], [])

        self.fellmap("render", self.write("island.txt", ISLAND), "--terrain", database, "--style", "icons",
                     "-o", database + ".png")
        rows = read_png(self.read(database + ".png"), with_alpha=True)
        self.assertEqual((len(rows), len(rows[0])), (7 * side, 7 * side))
        self.assertEqual(rows[side // 2][side // 2][3], 255 * is_painted_in)
        self.assertEqual({pixel[3] for row in rows[3 * side:4 * side] for pixel in row[3 * side:4 * side]}, {255})

        self.fellmap("convert", "island.txt", database + ".tmx", "--terrain", database)
        self.peer("tmxrasterizer", database + ".tmx", "theirs.png")
        self.assertEqual(self.mismatch(database + ".png", "theirs.png", steps=1), 0)

    def test_each_is_recognized(self):
        for name, facts in SAMPLES.items():
            with self.subTest(name):
                self.assert_island(name, *facts)

    def test_an_atlas_with_gaps_and_an_order_of_its_own(self):
        self.assert_island("C/tmw_desert_spacing", "corners", 32, True, "layout=corners", "tile_size=32", "margin=1",
                           "spacing=1", "table=2 6 4 / 3 15 12 / 1 9 8 13 11 / - - - 14 7")

    def test_hexes_and_diamonds_are_not_taken_for_squares(self):
        for name in "C/hexmini.png", "F/tileset_iso.png":
            self.fellmap("terrain", "add", "db", "Moss", f"image={SHEETS / name}", code=1)
