"""Relief pictures through the command."""
import struct

from support import CommandTest, read_png


class Relief(CommandTest):
    def setUp(self):
        super().setUp()
        self.fellmap("new", "w.fell", "--size", "129x129", "--height", 50)
        self.fellmap("land", "w.fell", "raise", "--at", "60,60", "--by", 200)

    def render(self, *options, world="w.fell"):
        self.fellmap("render", world, "-o", "w.png", *options)
        return self.read("w.png")

    def test_relief_is_the_default_for_heights(self):
        self.assertEqual(self.render(), self.render("--style", "relief", "--threads", 1))
        rows = read_png(self.render())
        self.assertGreater(sum(rows[50][50]), sum(rows[70][70]) + 100)
        rows = read_png(self.render("--style", "color"))
        self.assertEqual(rows[50][50], rows[70][70])

    def test_each_option_shows(self):
        self.fellmap("land", "w.fell", "lock", "--at", "55,55")
        options = [], ["--tint", "terrain"], ["--contours", 0], ["--contours", 2.5], ["--locks"], ["--mesh"]
        pictures = {self.render("--cell", 16, "--region", "50,50,20x20", *more) for more in options}
        self.assertEqual(len(pictures), len(options))

    def test_a_large_world_is_shrunk_unless_told_otherwise(self):
        self.fellmap("new", "wide.fell", "--size", "20001x129", "--height", 50)
        self.assertIn("--shrink 8", self.fellmap("render", "wide.fell", "-o", "w.png").err)
        self.assertEqual(struct.unpack(">II", self.read("w.png")[16:24]), (2500, 16))
        self.assertEqual(struct.unpack(">II", self.render("--shrink", 1, world="wide.fell")[16:24]), (20000, 128))

    def test_wrong_usage_is_named(self):
        for options, cause in [(["--shrink", 3], "power of two"), (["--shrink", 2, "--cell", 4], "no room"),
                               (["--contours", -5], "0 to 6553.5"), (["--mesh"], "--cell 16")]:
            self.assertIn(cause, self.fellmap("render", "w.fell", "-o", "w.png", *options, code=2).err)
        self.fellmap("new", "flat.json", "--size", "9x9")
        self.assertIn("no heights", self.fellmap("render", "flat.json", "-o", "w.png", "--style", "relief", code=1).err)
