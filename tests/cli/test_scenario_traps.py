"""Files of a scenario that OpenClonk 8.1 reads in a surprising way. All results are the game's."""
import unittest

from clonk import DATA, ClonkTest
from support import read_png


class Traps(ClonkTest):
    def test_the_games_maps_with_a_word_on_each_trap(self):
        for name, warning in [("background-other-size", "background is 35x34"), ("bom-before-section", "byte order"),
                              ("empty-fields", "as MapZoom=10,0,0,100"), ("empty-value", "as MapWidth=0,0,64"),
                              ("space-before-equals", "blank is part of the name"), ("map-c-not-run", "^$"),
                              ("texmap-index-twice", "TexMap.txt:3:1: .* 7 comes again"), ("shape-stamp", "^$"),
                              ("initializemap-in-script-c", "^$")]:
            with self.subTest(trap=name):
                self.copy("traps/" + name)
                more = ["--zoom"] if name == "shape-stamp" else ["--players", 2]
                self.assert_is(self.world(*more), DATA / "traps" / name / "game-1.lmap.gz")
                self.assertRegex(self.generate(*more).err, warning)
                self.assertRegex(self.fellmap("check", "S.ocs").err, warning)

    def test_bitmaps_that_the_game_cannot_read_are_refused_and_can_be_mended(self):
        for name, cause in [("bmp-short-palette", "under 256 colors"), ("bmp-top-down", "crashes the game")]:
            self.copy("traps/" + name)
            self.assertIn(cause, self.generate(code=1).err)
            self.assertIn(cause, self.fellmap("check", "S.ocs", code=1).err)
            self.fellmap("convert", "S.ocs/Map.bmp", "Mended.bmp", "--terrain", "S.ocs/Material.ocg")
            (self.folder / "Mended.bmp").replace(self.folder / "S.ocs/Map.bmp")
            self.assertEqual(self.world()["width"], 41)

    def test_lines_of_the_settings(self):
        for text, expected, warning in [
                ("[Landscape]\nMapWidth=90\n  MapHeight=70\nMapZoom= 0x5 , 0\n", [90, 70, 1], "as MapZoom=0,"),
                ("[Landscape]\n\tMapWidth=90;3\n\tMapHeight=70 # c\n\tMapZoom=abc\n", [90, 70, 1], "as MapZoom=0,"),
                ("[Head]\n [Landscape]\n MapWidth=90\n", [100, 50, 8], "part of [Head]"),
                ("[Landscape]\nMapWidth=90\nMapWidth=80\nMapPlayerExtend=2\n[Landscape]\nMapHeight=70\n", [180, 50, 8],
                 "only the first 'Landscape'"),
                ("[Landscape] x\nMapWidth\t=90\nMapHeight=7x,,70\nMapPlayerExtend= 1\nMapZoom=+3.5,1\n", [180, 40, 3],
                 "as MapHeight=7,0,40"),
                ("[Landscape]\nMapWidth=90\nMapPlayerExtend=true\n; c\n MapHeight=70\n", [90, 70, 8], "Extend=0")]:
            self.copy(None)
            self.write("S.ocs/Scenario.txt", text)
            report = self.report("generate", "S.ocs", "--seed", 1, "--players", 2, "-o", "a.json")
            self.assertEqual([report["width"], report["height"], report["zoom"]], expected, text)
            self.assertIn(warning, self.generate().err)

    def test_lines_of_the_texture_table(self):
        self.scenario("func InitializeMap() { for (var i; i < 12; i++) SetPixel(i, 0, 20 + i); return true; }", (12, 1))
        self.write("S.ocs/Material.ocg/TexMap.txt",
                   "\ufeff20=Rock-t1\n21 =Rock-t1\n22= Rock-t1\n23=Rock-t1 \n  24=Rock-t1\n25=Rock-t1\r\n26=Rock-t1\n"
                   "26=Nope-t1\n27=Rock-t1 # c\n #28=Rock-t1\n29=Rock\n30=Water-t1-t2\n31=Rock-t1-t2\n")
        self.assertEqual(self.rows(), ["####RR####WR"])
        told = self.fellmap("check", "S.ocs").err
        self.assertEqual([line for line in range(1, 14) if f"TexMap.txt:{line}:1: warning" in told],
                         [1, 2, 3, 4, 7, 8, 9, 11])

    def test_a_landscape_pixel_shows_four_of_the_texture(self):
        """The texture is a checker that repeats every 64 pixels."""
        def period(*more):
            self.fellmap("generate", "S.ocs", "--seed", 1, "--style", "game", "-o", "a.png", *more)
            row = read_png(self.read("a.png"))[-1]
            return next(shift for shift in range(1, 99) if row[shift:] == row[:-shift])
        self.copy("traps/texture-scale")
        self.assertEqual((period(), period("--cell", 2)), (16, 32))
        self.write("S.ocs/Scenario.txt", self.read("S.ocs/Scenario.txt") + b"MaterialZoom=8\n")
        self.assertEqual(period(), 8)


if __name__ == "__main__":
    unittest.main()
