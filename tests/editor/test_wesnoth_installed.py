"""A map made from nothing in the editor, with the game's art, is played by the real game."""
from driver import EditorTest
from support import need
from wesnoth import DATA, GAME, GameTest, field, rows_of

need(GAME)
need(DATA)


class FromNothing(EditorTest, GameTest):
    def test_the_game_loads_it(self):
        editor = self.start(game=True)
        editor.key("ctrl+n")
        editor.type("20\t22\n")
        editor.key("bracketright")
        for code, cell in ("Ch", (4, 4)), ("Kh", (4, 4)), ("^Vh", (9, 9)):
            editor.key("ctrl+f")
            editor.type(code + "\n")
            editor.drag(cell)
            editor.key("bracketleft")
        editor.key("o")
        editor.drag((4, 4))
        editor.menu("Map", "Make Symmetric…", "Left–Right", "Half Turn", "Apply")
        editor.says("No problems")
        editor.menu("File", "Install in Wesnoth…")
        editor.fill("User folder", self.folder / "home")
        editor.fill("Name", "Mine\n")
        editor.says("Installed")

        text = self.read("home/editor/maps/Mine.map").decode()
        rows = rows_of(text)
        self.assertEqual((len(rows), len(rows[0])), (len(field(20, 22)), 22))
        self.assertEqual((rows[4][4], rows[19][17], rows[9][9], rows[3][4]), ("1 Kh", "2 Kh", "Gg^Vh", "Ch"))
        answers = self.ask('put(read("m")) local s = wesnoth.current.map.special_locations[2] '
                           'say(s[1], s[2], wesnoth.current.map[{12, 14}])', m=text)
        self.assertEqual(answers, ["17 19 Gg^Vh"])
