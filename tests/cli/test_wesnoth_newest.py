"""Wesnoth 1.18: its terrain, its screenshots, and its scenarios as they are played."""
import os
import subprocess
from pathlib import Path

from support import ROOT, CommandTest, need, read_png
from wesnoth import field, text_of

# Where it is installed, or else where .ci/run has unpacked it.
PREFIX = Path("/usr") if Path("/usr/games/wesnoth-1.18").exists() else ROOT / "build/wesnoth-1.18/usr"
GAME = need(PREFIX / "games/wesnoth-1.18")
DATA = need(PREFIX / "share/games/wesnoth/1.18")
MOVEMENT_TYPES = ("smallfoot", "mounted", "woodland", "dwarvishfoot", "swimmer", "fly")


class Newest(CommandTest):
    def draw(self, name, *options):
        self.assertEqual(self.fellmap("render", name, "--game-data", DATA, "-o", "out.png", *options).err, "")
        return read_png(self.read("out.png"))

    def test_the_built_in_table_is_the_games(self):
        def table(data):
            terrains = self.report("terrain", "list", "--game-data", data)["terrains"]
            codes = [("Hh" if t["id"][0] == "^" else "") + t["id"] for t in terrains]
            shown = self.report("terrain", "show", *codes, "--game-data", data)["terrains"]
            return {t["id"]: (t["traits"], t["default_base"], set(t["themes"]),
                              [rates["movetypes"][name] for name in MOVEMENT_TYPES])
                    for t, rates in zip(terrains, shown)}
        games, builtin = table(DATA), table("none")
        self.assertEqual((len(games), set(games)), (284, set(builtin)))
        self.assertEqual({code: (builtin[code], games[code]) for code in games if builtin[code] != games[code]}, {})

        marked = (DATA / "data/core/terrain-graphics.cfg").read_text()
        for code, (traits, *_) in games.items():
            pattern = "*^Uf*" if code.startswith("^Uf") else code
            self.assertEqual("deprecated" in traits, f"{{EDITOR_DEPRECATED {pattern}}}" in marked, code)

    def test_a_picture_is_the_games_screenshot(self):
        codes = ["Isr", "Xur", "Ww^Wkf", "Gg^Qhh", "Dd^Dc", "Ww^Bsa|", "Aa^Vka", "Rrd", "Exos", "Xuf", "Ias", "Gg^_mh"]
        name = self.write("a.map", text_of(field(8, 6, **{f"x{1 + i % 4 * 2}y{1 + i // 4 * 2}": code
                                                          for i, code in enumerate(codes)})))
        subprocess.run(["xvfb-run", "-a", GAME, "--nosound", "--data-dir", DATA, "--userdata-dir", self.folder / "home",
                        "--screenshot", self.folder / name, self.folder / "game.png"], capture_output=True, check=True,
                       env={**os.environ, "HOME": str(self.folder), "SDL_AUDIODRIVER": "dummy"}, timeout=200)
        self.draw(name)
        differ = subprocess.run(["compare", "-metric", "AE", "-fuzz", "4%", "game.png", "out.png", "null:"],
                                cwd=self.folder, capture_output=True, text=True).stderr
        self.assertLess(float(differ.split()[0]), 0.001 * (54 * 8 + 72) * (72 * 6 + 108))

    def changed_hexes(self, before, after):
        """Those with a difference near their middle or their lower edge, where a label is."""
        return {(x, y) for x in range(1, 7) for y in range(1, 5)
                for left, top in [(54 * x - 27, 72 * y - 36 * (x % 2))]
                if any(before[top + v][left + 22:left + 52] != after[top + v][left + 22:left + 52]
                       for v in range(20, 62))}

    def test_a_scenario_as_it_is_played(self):
        def played(wml, *options):
            rows = text_of(field(6, 4, x1y1="1 Kh", x5y1="Gg^Vh"))
            self.write("a.cfg", f'[scenario]\nmap_data="{rows}"\n{wml}\n[/scenario]\n')
            return self.draw("a.cfg", "--as-played", *options)

        def prestart(wml):
            return f"[side]\n[/side]\n[event]\nname=prestart\n{wml}\n[/event]"
        bare = played("")
        for wml, hexes in [("[side]\ntype=Mage\n[/side]", {(1, 1)}),
                           ("[side]\n[/side]\n{STARTING_VILLAGES 1 4}", {(5, 1)}),
                           ("[side]\n[/side]\n{STARTING_VILLAGES 1 3}", set()),
                           (prestart("{GENERIC_UNIT 1 Ghoul 3 3}"), {(3, 3)}),
                           ("{PLACE_IMAGE items/chest.png 4 2}", {(4, 2)}), ("{SET_LABEL 2 3 Mill}", {(2, 3)}),
                           ("[event]\nname=turn 2\n{GENERIC_UNIT 1 Ghoul 3 3}\n[/event]", set())]:
            self.assertEqual(self.changed_hexes(bare, played(wml)), hexes, wml)

        def count(picture, channel):
            return sum(color[channel] > 60 + max(color[:channel] + color[channel + 1:]) for row in picture
                       for color in row)
        red, blue = (played(f"[side]\ntype=Spearman\nx,y=3,3\ncolor={color}\n[/side]") for color in ("red", "blue"))
        self.assertGreater(count(red, 0), 20 + count(blue, 0))
        self.assertGreater(count(blue, 2), 20 + count(red, 2))

        # A statue is gray, so without an ellipse nothing shows its side's color.
        def statue(status, action=""):
            unit = f"[unit]\nid=a\ntype=Spearman\nx,y=3,3\nellipse=none\n[status]\n{status}\n[/status]\n[/unit]\n"
            return played(prestart(unit + action))
        stone, flesh = statue("petrified=yes"), statue("")
        self.assertEqual(self.changed_hexes(bare, stone), {(3, 3)})
        self.assertLessEqual(count(stone, 0), count(bare, 0))
        self.assertGreater(count(flesh, 0), 20 + count(bare, 0))
        self.assertTrue(statue("", "[petrify]\nid=a\n[/petrify]") == stone)
        self.assertTrue(statue("petrified=yes", "[unpetrify]\nid=a\n[/unpetrify]") == flesh)

        # The game's schedule gives the first watch red=-75, green=-45 and blue=-13.
        night = played("{DEFAULT_SCHEDULE}", "--time", "first_watch")
        self.assertEqual(list(night[250][150]), [max(day + by, 0) for day, by in zip(bare[250][150], (-75, -45, -13))])
        self.assertEqual(played("{DEFAULT_SCHEDULE}\ncurrent_time=4"), night)

    def test_players_do_not_see_the_editors_marks(self):
        plain = self.draw(self.write("a.map", text_of(field(6, 4))))
        name = self.write("a.map", text_of(field(6, 4, x2y2="Gg^Xo")))
        self.assertEqual((self.changed_hexes(plain, self.draw(name)), self.draw(name, "--as-played")),
                         ({(2, 2)}, plain))
