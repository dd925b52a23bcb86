"""The art of add-ons and campaigns beside the real game's screenshots."""
import subprocess

from addon_art import ADDON, RULES, assert_habits, image, rule, write_addon
from support import SHARED, need, read_png
from tiled import png
from wesnoth import DATA, GAME, GameTest, field, text_of

need(GAME)
need("/usr/lib/python3/dist-packages/PIL")
LOOKS_LIKE = need(SHARED / "tools/wesnoth-looks-like")
UNPACK = ("import sys, PIL.Image; image = PIL.Image.open('game.png').convert('RGB');"
          "sys.stdout.buffer.write(image.tobytes())")

FUNCTIONS = """~BG(9,200,9) ~BLEND(255,0,0,40%) ~BLIT(terrain/low.png~O(0.5),20,50) ~BW(100) ~CROP(10,20,40,30)
    ~CS(50,-50,20) ~R(90)~G(-90)~B(30) ~FL() ~FL(vert) ~GS ~GS() ~MASK(terrain/low.png,0,20) ~NEG() ~NEG(50,100)
    ~NEG(50,100,150) ~O(200%) ~PLOT_ALPHA() ~ROTATE() ~ROTATE(180) ~SCALE(100,50) ~SCALE_INTO(50,90)
    ~SCALE_SHARP(144,36) ~SEPIA() ~SWAP(blue,red,green) ~WIPE_ALPHA() ~RC(magenta>5) ~RC(magenta>brightgreen)
    ~PAL(magenta>flag_green)""".split()
MAGENTAS = [(0x3F, 0, 0x16, 255), (0xEC, 0, 0x8C, 255), (0xF4, 0x9A, 0xC1, 255), (0xFA, 0xD5, 0xE5, 255)]


class Screenshots(GameTest):
    def screenshot(self, width):
        self.run_game("--screenshot", self.folder / ADDON / "a.map", self.folder / "game.png")
        pixels = subprocess.run(["/usr/bin/python3", "-c", UNPACK], cwd=self.folder, capture_output=True,
                                check=True).stdout
        return [[pixels[at:at + 3] for at in range(start, start + 3 * width, 3)]
                for start in range(0, len(pixels), 3 * width)]

    def test_an_addon_looks_as_in_the_game(self):
        """The habits lie in the first 6 rows, the functions in the next 3, and rules of chance in the rest."""
        places = {(1 + i % 10, 7 + i // 10): function for i, function in enumerate(FUNCTIONS)}
        rules = [rule(f"x,y={x},{y}", "x,y=0,0", large=image(f"trial.png{function}"))
                 for (x, y), function in places.items()]
        rules.append(rule('map="\n, 2\n*, *\n, 1"\nrotations=red,green,blue,red,skip,blue\nprobability=70',
                          "pos=1\ntype=Dd", "pos=2\ntype=Gg\nset_no_flag=taken\n" + image("@R0.png~O(0.5)"),
                          large=image("@V.png~O(0.4)", "variations=trial;wide\ncenter=90,72\nbase=80,50")))
        write_addon(self, RULES + "".join(rules))
        self.write(f"{ADDON}/a.map", text_of(field(10, 12, x9y5="Rr", x2y11="Dd", x5y12="Dd", x8y11="Dd")))
        self.write(f"{ADDON}/images/terrain/trial.png",
                   png([[MAGENTAS[x // 18] if y < 20 else (3 * x, 3 * y, 120, 255 - 2 * x) for x in range(72)]
                        for y in range(72)]))
        self.fellmap("render", f"{ADDON}/a.map", "-o", "ours.png")
        ours = read_png(self.read("ours.png"))
        theirs = self.screenshot(len(ours[0]))
        assert_habits(self, theirs)
        # The middle of a hex, from top to bottom, holds no pixel of its neighbors.
        for x in range(1, 11):
            for y in range(1, 13):
                top = 72 * y - 36 * (x % 2)
                wrong = sum(max(abs(a - b) for a, b in zip(ours[v][u], theirs[v][u])) > 8
                            for v in range(top, top + 72, 2) for u in range(54 * x - 9, 54 * x + 27))
                self.assertLess(wrong, 13, f"{x},{y} {places.get((x, y), '')}")

    def test_a_campaign_map_has_its_own_art(self):
        path = need(DATA / "campaigns/Secrets_of_the_Ancients/maps/17_Mortality.map")
        self.fellmap("check", path, "--terrain", "wesnoth", code=1)
        self.assertEqual(self.fellmap("render", path, "-o", "a.png").err, "")
        done = subprocess.run([LOOKS_LIKE, path, self.folder / "a.png"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_mainline_gives_no_warnings(self):
        for name in ["campaigns/Under_the_Burning_Suns/maps/03_A_Stirring_in_the_Night.map",
                     "campaigns/Sceptre_of_Fire/scenarios/2_Closing_the_Gates.cfg",
                     "campaigns/Secrets_of_the_Ancients/scenarios/04_Becalmed.cfg",
                     "multiplayer/scenarios/2p_Aethermaw.cfg"]:
            self.assertEqual(self.fellmap("render", DATA / name, "--region", "1,1,1x1", "-o", "a.png").err, "")
