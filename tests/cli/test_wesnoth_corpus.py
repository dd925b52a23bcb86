"""Real maps of every era, from the game's history and from add-ons."""
from support import SHARED, need
from wesnoth import GAME, GameTest, rows_of

need(GAME)
CORPUS = need(SHARED / "data/wesnoth")
LETTERS = sorted((CORPUS / "letters").iterdir())
FILES = sorted(path for path in CORPUS.glob("*/*") if path.name not in ("README.map", "terrain.cfg"))


class Corpus(GameTest):
    def convert(self, path, *options, to="wesnoth"):
        return self.fellmap("convert", path, "-", "--to", to, *options).stdout

    def test_old_maps_become_what_the_games_converter_makes(self):
        paths = LETTERS + [CORPUS / "v1.3/3p_Island_of_the_Horatii"]
        results = [self.convert(path) for path in paths]
        for path, result in zip(paths, results):
            with self.subTest(map=path.name):
                self.assertEqual(rows_of(result), rows_of((CORPUS / f"wmllint-1.4-output/{path.name}.map").read_text()))
        self.assertEqual(self.game_loads(results), [True] * 11)

    def test_letters_come_back(self):
        for path in LETTERS:
            self.write("a.map", self.convert(path))
            self.assertEqual(self.convert("a.map", to="wesnoth-letters").split(b"\n")[:-1],
                             path.read_bytes().splitlines())

    def test_the_games_maps_of_1_8_load_after_converting(self):
        paths = [path for path in FILES if path.parent.name in ("v1.3", "v1.8")]
        self.assertEqual(self.game_loads([self.convert(path) for path in paths]), [True] * len(paths))

    def test_dialects_are_told_apart(self):
        formats = {str(path.relative_to(CORPUS)): self.report("info", path)["format"] for path in FILES}
        self.assertEqual({formats[f"letters/{path.name}"] for path in LETTERS}, {"wesnoth-letters"})
        self.assertEqual([formats[name] for name in ("v1.3/3p_Island_of_the_Horatii", "v1.3/2p_Blitz.map",
                                                     "v1.8/swamp2.map", "addon-bmr/x_shop.map")],
                         ["wesnoth-1.3.1", "wesnoth", "wesnoth-1.12", "wesnoth"])
        self.assertIn("no map", self.fellmap("check", CORPUS / "v1.8/README.map", code=1).err)

    def test_one_hex_changes_one_line_and_comes_back(self):
        for path in FILES:
            with self.subTest(map=path.name):
                original = path.read_bytes()
                name = self.write(path.name, original)
                self.fellmap("edit", name, "paint", "Dd^Do", "--at", "3,3")
                pairs = list(zip(original.split(b"\n"), self.read(name).split(b"\n")))
                self.assertEqual(sum(a != b for a, b in pairs), 1)
                [change] = self.report("diff", path, name, code=1)["cells"]
                self.fellmap("edit", name, "paint", change["before"], "--at", "3,3")
                self.assertEqual(self.fellmap("diff", path, name).out, "")
                if path.parent.name != "wmllint-1.4-output":  # Its padding is ragged.
                    self.assertEqual(self.read(name), original)

    def test_check_picks_up_an_add_ons_terrain(self):
        def unknown(addon, *options, code):
            problems = self.report("check", CORPUS / addon, *options, code=code)["problems"]
            return {problem["message"].split("'")[1] for problem in problems if problem["severity"] == "error"}
        self.assertEqual(unknown("addon-loti", code=0), set())
        self.assertEqual(unknown("addon-iftu-2008", code=1), {"Ggf"})  # A core code of 2008.
        for addon in ("addon-iftu-2008", "addon-loti"):
            self.assertTrue(unknown(addon, "--terrain", "wesnoth", code=1) - {"Ggf"})
