"""What `check` finds in maps and in an add-on's terrain."""
from support import cap_memory_and_time
from wesnoth import WesnothTest, field, text_of

TERRAIN = """#textdomain mine
#ifdef CAMPAIGN_MINE
{FLOOR a}
{FLOOR b ALIAS=Xu}
#else
{FLOOR c}
#endif
{NEW:BASE Yfa unknown/macro}
"""
MACROS = """#define FLOOR LETTER
#arg ALIAS
Gt#endarg
[terrain_type]
    string=Yf{LETTER}  # a comment
    aliasof={ALIAS}
[/terrain_type]
#enddef
"""


def duel(**cells):
    return text_of(field(20, 20, **{"x3y3": "1 Kh", "x3y4": "Ch", "x18y18": "2 Kh", "x18y17": "Ch", **cells}))


def walled(x, y, code):
    """The six neighbors of a hex in an odd column."""
    return {f"x{x + dx}y{y + dy}": code for dx, dy in [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)]}


class Maps(WesnothTest):
    def problems(self, text, code=0, name="a.map"):
        return self.report("check", self.write(name, text), code=code)["problems"]

    def test_a_sound_map_has_no_problem(self):
        self.assertEqual(self.problems(duel(x9y9="Gg^Vh")), [])

    def test_a_header_that_misleads(self):
        for header, lines in [("border_size=1\nusage=map", []), ("border_size=0\nusage=map", [2]), ("usage=x", [1])]:
            self.assertEqual([p["line"] for p in self.problems(f"{header}\n\n{duel()}")], lines)

    def test_lists_of_terrain_in_wml(self):
        found = self.problems("[terrain]\nterrain=Gg,Hh\n[/terrain]\n[filter_location]\nterrain=Gg,! ,Hh,!\n"
                              "terrain=Gg,!Hh\n[/filter_location]\n[tile]\ntype=!Gg\n[/tile]\n", name="a.cfg")
        self.assertEqual([(p["line"], p["column"]) for p in found], [(2, 9), (6, 9), (9, 6)])
        self.assertIn("!,Gg", self.fellmap("terrain", "match", "!Gg", "Hh", code=1).err)

    def test_every_error_has_line_column_and_hex(self):
        found = self.problems(duel(x2y1="WWg", x4y5="", x5y6="Ggggg", x7y7="Gg, Gg", x21y8="Gg,", x1y9="Fp"), code=1)
        self.assertEqual(sorted((p["line"], p["column"], *p["cell"]) for p in found),
                         [(2, 9, 2, 1), (6, 17, 4, 5), (7, 21, 5, 6), (8, 89, 22, 7), (9, 87, 22, 8), (10, 5, 1, 9)])
        self.assertLessEqual({"did you mean 'Wwg'?", "did you mean 'Gll^Fp'?"}, {p.get("hint") for p in found})

    def test_warnings(self):
        for text, warning in [(duel(x3y3="1 Gg"), "does not start on a keep (hex 3,3)"),
                              (duel(x5y5="1 Kh"), "already at 3,3"), (duel(x18y18="3 Kh"), "side 2 has no start"),
                              (duel(x3y3="Kh", x18y18="Kh"), "no side has a start"),
                              (duel(x9y9="Gg^Vh", **walled(9, 9, "Xu")), "village cannot be reached from"),
                              (duel(x9y9="Gg^Vh", **walled(9, 9, "Wo")), "cannot be reached on foot"),
                              (duel(**{**walled(3, 3, "Xu"), "x3y4": "Xu^Cov"}), "side 2 cannot be reached from"),
                              (duel(x3y4="Gg"), "side 1 has no castle hex"), (duel(x21y4="Gg^Vh"), "in the border"),
                              (duel(x5y5="Xol"), "deprecated"), (duel(x5y5="Hh Gg"), "location's name"),
                              (text_of(field(19, 20, x1y1="1 Kh", x1y2="Ch")), "under 20x20")]:
            with self.subTest(warning=warning):
                [problem] = self.problems(text)
                self.assertIn(warning, problem["message"])

    def test_a_mask_needs_no_starts(self):
        self.assertEqual(self.problems("_f, ^Fp\n_f, Gg\n", name="a.mask"), [])

    def test_what_the_game_refuses_but_we_can_read(self):
        for text, cause in [("\ufeff" + duel(), "byte order mark"), (duel() + "  \n", "only spaces"),
                            ("usage=map\n" + duel(), "header")]:
            [problem] = self.problems(text, code=1)
            self.assertRegex(problem["message"], f"the game refuses.*{cause}")
            done = self.fellmap("convert", "a.map", "-", "--to", "wesnoth")
            self.assertEqual((done.out, cause in done.err), (duel(), True))

    def test_a_file_that_is_no_map_says_so(self):
        for text in ["", "Some notes.\nNothing more than that.\n", "Hello, this is prose, with commas.\n" * 3,
                     b"\x89PNG\0\0", "1,2,3\n4,5,6\n"]:
            [problem] = self.problems(text, code=1)
            self.assertIn("no map", problem["message"])

    def test_odd_characters_are_named(self):
        for cell, cause in [("1\u00a0Kh", "no-break space"), ("1\tKh", "tab"), ("G\u2705", "ASCII")]:
            [problem] = self.problems(duel(x5y5=cell), code=1)
            self.assertIn(cause, problem["message"])

    def test_many_hexes_with_one_fault_are_one_message(self):
        for text, name, count in [(duel().replace("Gg", "Yy"), "unknown-terrain", 22 * 22 - 4),
                                  (duel().replace("\n", ",\n", 5), "map-syntax", 5),
                                  (duel(x0y4="Gg^Vh", x0y5="Gg^Ve"), "village-in-border", 2)]:
            done = self.fellmap("check", self.write("a.map", text), code=None)
            report = self.report("check", "a.map", code=done.returncode)
            self.assertEqual([(p["name"], p["count"]) for p in report["problems"]], [(name, count)])
            self.assertIn(f"and {count - 1} more like it [{name}]", done.err)
            self.assertRegex(done.out, f"{report['errors']} errors?, {report['warnings']} warning")


class AddOns(WesnothTest):
    def setUp(self):
        super().setUp()
        self.write("Mine/_main.cfg", "[campaign]\ndefine=CAMPAIGN_MINE\n[/campaign]\n")
        self.write("Mine/utils/z_macros.cfg", MACROS)

    def test_terrain_comes_from_macros_under_the_campaigns_symbol(self):
        for terrain in (TERRAIN, "\ufeff" + TERRAIN.replace("\n", "\r\n")):
            self.write("Mine/utils/terrain.cfg", terrain)
            self.write("Mine/maps/a.map", duel(x5y5="Yfa", x6y6="Yfb^Fp", x7y7="Yfc"))
            for path in ("Mine", "Mine/maps/a.map"):
                self.assertEqual([p["cell"] for p in self.report("check", path, code=1)["problems"]], [[7, 7]])
            shown = self.report("terrain", "show", "Yfa", "Yfb", "--terrain", "Mine")["terrains"]
            self.assertEqual([terrain["movetypes"]["smallfoot"]["cost"] for terrain in shown], [1, 99])

    def test_faults_in_definitions(self):
        def define(keys):
            return "[terrain_type]\n" + keys.replace(" ", "\n") + "\n[/terrain_type]\n"
        for text, code, line, cause in [
                (define("id=x"), 1, 1, "needs a string"), (define("string=Gq"), 0, 2, "no Y"),
                (define("string=Gg aliasof=Ww"), 0, 2, "already defined"),
                (define("string=Ya aliasof=Nope"), 0, 3, "not defined"),
                (define("string=Ya aliasof=Gt,Ya"), 0, 3, "loop"),
                ("\n[terrain_type]\nstring=Ya\n", 1, 2, "never closed"),
                ("[terrain_type]\nstring=Ya\nname=\"x\n[/terrain_type]", 1, 3, "never closed"),
                ("#ifdef A\n" + define("string=Ya"), 1, 1, "#endif"),
                ("#define A\n{A}\n#enddef\n{A}\n" + define("string=Ya"), 1, 2, "100 levels"),
                ("{FLOOR}\n", 1, 1, "takes 1 argument,")]:
            with self.subTest(cause=cause):
                self.write("Mine/terrain.cfg", text)
                [problem] = self.report("check", "Mine/terrain.cfg", code=code)["problems"]
                self.assertEqual((problem["line"], cause in problem["message"]), (line, True), problem)

    def test_macros_that_multiply_are_refused(self):
        for leaf in ("", "a=" + "b" * 999):
            text = f"#define M0\n{leaf}\n#enddef\n" + "".join(
                f"#define M{i + 1}\n{{M{i}}}{{M{i}}}\n#enddef\n" for i in range(60))
            self.write("Mine/terrain.cfg", text + "[terrain_type]\n{M60}\n[/terrain_type]")
            self.assertIn("256 MiB", self.fellmap("check", "Mine", code=1, preexec_fn=cap_memory_and_time).err)
