"""An add-on's graphics rules, over a tiny game of our own."""
import unittest

from addon_art import (ADDON, BLUE, GREEN, RED, RULES, WHITE, assert_habits, color_at, image, plain, put, rule,
                       write_addon)
from support import SANITIZED, CommandTest, cap_memory_and_time, read_png
from wesnoth import field, text_of

MAIN = f"{ADDON}/_main.cfg"


def square_rule(side, tile):
    """That tile, on so many hexes each way."""
    return rule('map="' + "".join("\n" + ", " * (y % 2) + ", ".join("1" * (side // 2)) for y in range(2 * side)) + '"',
                "pos=1\n" + tile)


class AddonArt(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("game/core/terrain.cfg",
                   "".join(f"[terrain_type]\nid={code}\nstring={code}\n[/terrain_type]\n" for code in ("Gg", "Rr")))
        self.write("game/core/terrain-graphics/macros.cfg",
                   "#define BASE NAME\n" +
                   rule("", "x,y=0,0\nset_no_flag=base\n[image]\nname={NAME}.png\n[/image]") + "#enddef\n")
        self.write("game/core/terrain-graphics.cfg", "{BASE sand/desert}\n")
        self.write("game/core/images/terrain/sand/desert.png", plain(GREEN))
        write_addon(self, RULES)

    def render(self, name=f"{ADDON}/a.map", code=0):
        return self.fellmap("render", name, "--game-data", "game", "-o", "out.png", "--threads", 2, code=code,
                            preexec_fn=cap_memory_and_time).err

    def picture(self, *name):
        self.render(*name)
        return read_png(self.read("out.png"))

    def assert_tells(self, wml, place, message, code=0):
        """`place` is a text on the line at fault."""
        self.write(MAIN, wml)
        line = wml[:wml.index(place)].count("\n") + 1
        self.assertRegex(self.render(code=code), rf"_main.cfg:{line}:\d+: {'error' if code else 'warning'}: {message}")

    def test_has_the_games_habits(self):
        assert_habits(self, self.picture())

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        messages, picture = self.render(), self.read("out.png")
        for path in self.folder.rglob("*.cfg"):
            path.write_bytes(b"\xEF\xBB\xBF" + path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual((self.render(), self.read("out.png")), (messages, picture))

    def test_a_checkout_may_have_another_name(self):
        write_addon(self, "{~add-ons/Own/rules.cfg}\n")
        self.write(f"{ADDON}/rules.cfg", put(1, 1, "twice.png"))
        (self.folder / ADDON).rename(self.folder / "checkout")
        self.assertEqual(color_at(self.picture("checkout/a.map"), 1, 1), GREEN)

    def test_a_campaign_of_the_game_lends_its_images(self):
        self.write("game/campaigns/Old/images/terrain/old.png", plain(BLUE))
        write_addon(self, "[binary_path]\npath=data/campaigns/Old\n[/binary_path]\n" + put(1, 1, "old.png"))
        self.assertEqual(color_at(self.picture(), 1, 1), BLUE)

    def test_a_scenarios_rules_come_last_and_are_its_own(self):
        """The order is that of a running game, since --screenshot takes only maps."""
        write_addon(self, put(3, 1, "red.png") + "{./s.cfg}\n")
        scenario = self.write(f"{ADDON}/s.cfg", "[scenario]\nmap_file=a.map\n" + put(3, 1, "blue.png") +
                              put(1, 1, "green.png", "has_flag=base") + "[/scenario]\n")
        for name, colors in (scenario, [GREEN, BLUE]), (f"{ADDON}/a.map", [WHITE, RED]):
            rows = self.picture(name)
            self.assertEqual([color_at(rows, x, 1) for x in (1, 3)], colors)

    def test_a_scenario_keeps_a_macro_that_a_later_file_withdraws(self):
        write_addon(self, "#define SPOT\n" + put(1, 1, "red.png") + "#enddef\n{./s.cfg}\n#undef SPOT\n"
                          "#ifdef SPOT\n" + put(2, 1, "red.png") + "#endif\n")
        rows = self.picture(self.write(f"{ADDON}/s.cfg", "[scenario]\nmap_file=a.map\n{SPOT}\n[/scenario]\n"))
        self.assertEqual([color_at(rows, x, 1) for x in (1, 2)], [RED, WHITE])

    def test_a_broken_rule_is_told_and_the_rest_is_drawn(self):
        for wml, place, message in [
            (put(1, 1, "red.png", keys="rotations=n,s"), "rotations", "rotations takes 6 names, not 2"),
            (put(1, 1, "red.png", keys="probability=half"), "half", "probability takes a number"),
            (rule('map="1, Gg"', "pos=1"), "map", "a rule's map holds"),
            (rule('map="1"', "pos=2"), "pos", "the rule's map has no anchor 2"),
            (rule("", "type=Gg"), "[tile]", r"this \[tile\] has neither"),
            (rule("", "x,y=0,-1"), "[tile]", "the game ignores"),
            (rule("", "x,y=0,0", large=image("red.png", "center=9")), "center", "center takes two numbers"),
            (put(1, 1, ""), "[image]", r"this \[image\] has no name"),
            (put(1, 1, "red@V.png"), "@V", "this name has @V"),
            (put(1, 1, "none.png"), "[terrain_graphics]", "there is no image 'terrain/none.png'"),
            ("\n{BASE none}\n", "{BASE", "there is no image 'terrain/none.png'"),
            ("\n    {BASSE red}\n", "{BASSE", "there is no macro 'BASSE'"),
            (put(1, 1, "red.png~MASK(none.png)"), "~", "there is no image 'none.png'"),
            (put(1, 1, "red.png~WHAT()"), "~", "~WHAT is not drawn"),
            (put(1, 1, "red.png~GS"), "~", "this function is written ~GS"),
            (put(1, 1, "red.png~O()"), "~", "~O takes at least 1 argument\n"),
            (put(1, 1, "red.png~RC(FF0000>none)"), "~", "there is no color range 'none'"),
            (put(1, 1, "red.png~PAL(FF0000)"), "~", "this function is written ~PAL"),
        ]:
            with self.subTest(message):
                self.assert_tells(wml + put(1, 2, "blue.png"), place, message)
                self.assertEqual(color_at(read_png(self.read("out.png")), 1, 2), BLUE)

    def test_what_cannot_be_read_is_an_error(self):
        self.write(f"{ADDON}/images/terrain/text.png", "text")
        for wml, place, message in [
            ("#define LOOP\n" + put(1, 1, "red.png") + "{LOOP}\n#enddef\n{LOOP}\n", "{LOOP}", ".*call itself"),
            ("[terrain_graphics]\n[tile]\n[/terrain_graphics]\n", "[/", r"expected \[/tile\]"),
            ("\n{BASE}\n", "{", "macro 'BASE' takes 1 argument"),
            (put(1, 1, "text.png"), "text", "terrain/text.png: "),
            (put(1, 1, "red.png~SCALE(9999,9999)"), "~", ".*past the limit"),
            (put(1, 1, "red.png~GS()~BLIT(terrain/red.png~CROP(0,0,4096,4096))"), "~", ".*past the limit"),
        ]:
            with self.subTest(message):
                self.assert_tells(wml, place, message, code=1)
                self.assertNotIn("out.png", self.files())

    def test_the_size_of_a_rule_is_limited(self):
        for wml in square_rule(66, "type=Gg"), rule("", "x,y=1001,0"):
            self.assert_tells(wml, "[terrain_graphics]", "this rule is past the limit of 4096 hexes, at most 1000")

    def test_all_rules_together_are_limited(self):
        flags = ",".join(f"f{i}" for i in range(1100))
        self.assert_tells(square_rule(64, f"set_flag={flags}"), "[terrain_graphics]", ".*limit of 4194304", code=1)

    @unittest.skipIf(SANITIZED, "it shows only under a cap on address space")
    def test_one_rule_cannot_fill_the_memory_with_marks(self):
        self.write(MAIN, square_rule(64, "set_flag=mine"))
        self.assertIn("limit of 67108864", self.render(self.write(f"{ADDON}/a.map", text_of(field(400, 400))), code=1))

    def test_the_size_of_a_hex_is_limited(self):
        self.assertIn("4096 pixels", self.fellmap("render", f"{ADDON}/a.map", "--game-data", "game", "--cell", 4100,
                                                  "-o", "out.png", code=1, preexec_fn=cap_memory_and_time).err)

    def test_only_the_top_images_of_a_hex_are_drawn(self):
        for count, shows in (255, True), (256, False):
            write_addon(self, put(1, 1, "red.png") + put(1, 1, "blue.png~CROP(0,0,72,9)") * count)
            self.assertEqual(color_at(self.picture(), 1, 1) == RED, shows)
