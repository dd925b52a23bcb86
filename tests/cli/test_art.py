"""The game style's options and defaults. These need Wesnoth's data, but do not start it."""
import struct

from support import CommandTest, cap_memory_and_time, need, read_png
from wesnoth import DATA, field, text_of

need(DATA / "core/terrain-graphics.cfg")


class GameStyle(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.map", text_of(field(4, 4, x1y1="1 Kh", x2y1="Ch", x4y4="2 Kh", x3y3="Ww", x1y4="Mm")))

    def draw(self, *options, of="a.map", command="render"):
        self.fellmap(command, of, *options, "-o", "out.png", code=command == "diff")
        return self.read("out.png")

    def size(self, *options, **more):
        return struct.unpack_from(">II", self.draw(*options, **more), 16)

    def hexes_that_differ(self, first, second, near=(0, 0)):
        """Looks at one pixel of each playable hex, so far from its center."""
        a, b = read_png(first), read_png(second)
        spots = {(x, y): (54 * x + 9 + near[0], 72 * y + 36 * (1 - x % 2) + near[1])
                 for x in range(1, 5) for y in range(1, 5)}
        return {at for at, (x, y) in spots.items() if a[y][x] != b[y][x]}

    def test_is_the_default_only_with_the_game(self):
        self.assertEqual(self.draw(), self.draw("--style", "game"))
        self.assertEqual(self.draw("--game-data", "none"), self.draw("--game-data", "none", "--style", "color"))

    def test_names_the_package_without_the_game(self):
        done = self.fellmap("render", "a.map", "--style", "game", "--game-data", "none", "-o", "a.png", code=1)
        self.assertIn("wesnoth-1.16-data", done.err)
        self.assertEqual(self.files(), ["a.map"])

    def test_has_the_screenshots_geometry_at_any_scale(self):
        self.assertEqual(self.size(), (54 * 4 + 72, 72 * 4 + 108))
        self.assertEqual(self.size("--coordinates"), self.size())
        self.assertEqual(self.size("--cell", 24), (96, 132))
        self.assertEqual(self.size("--cell", 144), (576, 792))

    def test_a_region_shows_the_same_pixels(self):
        whole, part = read_png(self.draw()), read_png(self.draw("--region", "3,3,1x1"))
        self.assertEqual([[pixel[:3] for pixel in row[18:54]] for row in part[:72]],
                         [row[153:189] for row in whole[180:252]])

    def test_threads_change_nothing(self):
        self.assertEqual(self.draw("--threads", 1), self.draw("--threads", 3))

    def test_starts_and_the_grid_are_optional(self):
        self.assertEqual(self.hexes_that_differ(self.draw(), self.draw("--starts")), {(1, 1), (4, 4)})
        lined = self.draw("--outlines")
        self.assertEqual(self.hexes_that_differ(self.draw(), lined), set())
        self.assertEqual(len(self.hexes_that_differ(self.draw(), lined, near=(0, -36))), 16)

    def test_unknown_terrain_shows_its_code(self):
        pictures = [self.draw(of=self.write("b.map", text_of(field(4, 4, x2y2=code)))) for code in ("Zzi", "Zzw")]
        self.assertEqual(set().union(*(self.hexes_that_differ(*pictures, near=(x, 0)) for x in range(-17, 18))),
                         {(2, 2)})

    def test_diff_and_balance_use_it_on_request(self):
        self.write("b.map", text_of(field(4, 4, x1y1="1 Kh", x4y4="2 Kh")))
        for command, more in ("diff", ["b.map"]), ("balance", []):
            self.assertEqual(self.draw(*more, command=command), self.draw(*more, "--style", "color", command=command))
            self.assertEqual(self.size(*more, "--style", "game", command=command)[1], 72 * 4 + 108)

    def test_a_recipe_is_drawn_like_its_map(self):
        self.fellmap("generate", "duel", "--seed", 1, "--style", "game", "--cell", 8, "-o", "d.map", "-o", "d.png")
        self.assertEqual(self.read("d.png"), self.draw("--cell", 8, of="d.map"))

    def test_a_very_large_map_gets_smaller_hexes(self):
        self.write("long.map", text_of(field(1000, 1)))
        self.assertIn("--cell 8", self.fellmap("render", "long.map", "-o", "long.png").err)
        self.assertEqual(struct.unpack_from(">I", self.read("long.png"), 16)[0], 1000 * 6 + 8)

    def test_refuses_past_its_limit(self):
        self.fellmap("new", "large.fell", "--grid", "hex", "--size", "1100x1100", "--fill", "Gg")
        self.assertIn("limit of 1048576 hexes",
                      self.fellmap("render", "large.fell", "--style", "game", "-o", "a.png", code=1,
                                   preexec_fn=cap_memory_and_time).err)
