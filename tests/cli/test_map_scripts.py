"""Map.c, against what the real OpenClonk 8.1 built, and without the game."""
import json
import random
import unittest

from clonk import DATA, ClonkTest, random_script, read_index
from support import cap_memory_and_time, read_png

PARAMETERS = "[ParameterDef]\nID=Depth\nDefault=1\n\t[Options]\n\t\t[Option]\n\t\tValue=1\n"


def drawing(body, around=""):
    return f"{around}\nfunc InitializeMap(map) {{\n{body}\nreturn true; }}"


class Results(ClonkTest):
    def test_features_are_the_games(self):
        rows = read_index(DATA / "features/index.tsv")
        self.assertEqual(len({row["file"].split("/")[0] for row in rows}), 23)
        for row in rows:
            self.copy("features/" + row["file"].split("/")[0])
            for evaluator in ("reference", "portable", None):
                with self.subTest(map=row["file"], evaluator=evaluator):
                    report = self.report("generate", "S.ocs", "--game-data", "none", "--seed", row["seed"], "-o",
                                         "a.json", *["--zoom"] * ("landscape" in row["file"]),
                                         *["--evaluator", evaluator] * bool(evaluator), code=int(row["errors"]))
                    self.assert_is(json.loads(self.read("a.json")), DATA / "features" / row["file"])
                    self.assertEqual((report["zoom"], report["source"]), (int(row["zoom"]), "script"))

    def test_shortcuts_change_no_pixel(self):
        for seed in range(6):
            self.scenario(random_script(random.Random(seed), 60))
            self.assertTrue(self.generate("--threads", 3).out == self.generate("--evaluator", "reference").out, seed)

    def test_the_palette_is_as_for_a_static_map(self):
        self.scenario(drawing('Draw("Earth", nil, [0, 0, 1, 1]); Draw("Water:Rock", nil, [1, 0, 1, 1]);'))
        scripted = self.world()
        self.assertEqual(scripted["palette"][1], {"terrain": "Earth", "texture": "t1", "underground": True, "index": 6})
        self.assertIn("still runs this", self.fellmap("generate", "S.ocs", "-o", "S.ocs/MapFg.bmp").err)
        (self.folder / "S.ocs/Map.c").unlink()
        static = self.world()
        self.assertEqual(*[[[world["palette"][cell] for cell in row] for row in world["cells"]]
                           for world in (static, scripted)])

    def test_it_draws_over_a_bitmap(self):
        self.scenario(drawing('Draw("Earth", nil, [0, 1, 4, 1]);'), (4, 2))
        self.fellmap("generate", "S.ocs", "-o", "S.ocs/Map.bmp")
        self.write("S.ocs/Map.c", drawing('Draw("Gold", Duplicate("Earth"), [2, 0, 9, 9]);'))
        self.assertEqual(self.rows(), ["SSSS", "EEGG"])

    def test_a_script_layer_shares_its_statics_with_the_map_script(self):
        self.scenario(drawing('Draw("Gold", nil, [0, 1, seen, 1]);'), (4, 2))
        self.write("S.ocs/Landscape.txt", "map M { overlay T { algo=script; hgt=1px; mat=Rock; }; };")
        self.write("S.ocs/Script.c", "static seen; func ScriptAlgoT(u, v) { return !v && u && ++seen; }")
        self.assertEqual(self.rows(), ["SRRR", "GGGS"])

    def test_players_teams_parameters_and_statics(self):
        bars = ["GetStartupPlayerCount()", "GetStartupTeamCount()", "SCENPAR_Depth", "SCENPAR.Depth", "wide", "FIXED"]
        self.scenario(drawing("".join(f"Draw(ore ?? \"Rock\", nil, [0, {y}, {bar}, 1]);" for y, bar in enumerate(bars)),
                              "static wide, ore; static const FIXED = 2;"), (6, len(bars)))
        self.write("S.ocs/ParameterDefs.txt", PARAMETERS)
        self.write("S.ocs/Teams.txt", "[Teams]\n\t[Team]\n\tid=1\n\t[Team]\n\tid=2\n")
        self.assertEqual([row.count("R") for row in self.rows()], [1, 1, 1, 1, 0, 2])
        chosen = self.rows("--players", 5, "--set", "Depth=3", "--set", "wide=true", "--set", "FIXED=4",
                           "--set", "ore=Gold")
        self.assertEqual([row.count("G") for row in chosen], [5, 2, 3, 3, 1, 4])
        self.assertIn("did you mean 'Depth'", self.generate("--set", "Dept=3", code=1).err)
        self.assertIn("takes a whole number", self.generate("--set", "Depth=deep", code=1).err)

    def test_the_games_scripts_and_a_mods_are_found(self):
        self.scenario("#include Library_Fill\nfunc InitializeMap() { return Fill(Ore()); }", (2, 1))
        self.write("S.ocs/Scenario.txt", "[Definitions]\nDefinition2=Mod.ocd\\Ores.ocd\n[Landscape]\nMapWidth=2,0,1\n")
        self.write("game/System.ocg/Ore.c", 'global func Ore() { return "Rock"; }')
        self.write("game/Objects.ocd/A.ocd/DefCore.txt", "[DefCore]\nid=Library_Fill\n")
        self.write("game/Objects.ocd/A.ocd/Script.c", "func Fill(ore) { return Draw(ore); }")

        def ore(code=0):
            done = self.fellmap("generate", "S.ocs", "--game-data", "game", "--seed", 1, "-o", "-", code=code)
            return json.loads(done.out)["palette"][1]["terrain"], done.err
        self.assertEqual(ore()[0], "Rock")
        self.assertRegex(ore()[1], "Scenario.txt:2:13: warning: .*Mod.ocd")
        self.write("Mod.ocd/Ores.ocd/System.ocg/Ore.c", 'global func Ore() { return "$Ore$"; }')
        self.write("Mod.ocd/Ores.ocd/System.ocg/StringTblUS.txt", "Ore=Gold\r\n")
        self.assertEqual(ore(), ("Gold", ""))
        self.assertRegex(self.generate(code=1).err, "(?s)without Objects.ocd.*--game-data.*function 'Ore'")

    def test_what_a_script_can_ask(self):
        asked = ['GetMaterialVal("Density", "Material", Material("water"))',
                 'GetScenarioVal("MapZoom", "Landscape", 3)',
                 'GetLength(RegexMatch("a-b c", "\\\\w")) + GetLength(RegexMatch("xAy", "(a)(z)?", 3)[0])',
                 'GetLength(Format("%-4d|%5s|%03x|%%|%v", -7, "ab", 10, [1, "é", nil]))']
        self.scenario(drawing("".join(f'Draw("Rock", nil, [0, {y}, {bar}, 1]);' for y, bar in enumerate(asked))),
                      (40, len(asked)))
        self.assertEqual([row.count("R") for row in self.rows()], [25, 15, 6, len('-7  |   ab|00a|%|[1, "é", nil]')])

    def test_texts_and_settings_are_the_games(self):
        """Each value is what OpenClonk 8.1 logs."""
        for expression, expected in [
                ('Format("%i %v", A, {b=2, a=[1, "x"]})', 'A {a = [1, "x"], b = 2}'),
                ('Format("%v|%+d|% d|%+5d", new A {a=1}, 3, 4, -2)', "{Prototype = A, a = 1}|+3| 4|   -2"),
                ('Format("%v", [GetChar("abc", 3), GetChar("abc", -1), GetChar("", 0)])', "[nil, 97, 0]"),
                ('Format("%v", [ParseInt("12x"), ParseInt(" 1"), ParseInt("+3"), ParseInt("")])', "[nil, nil, 3, nil]"),
                ('Format("%v", [ReplaceString("aaa", "aa", "b"), ReplaceString("abc", "", "x")])', '["ba", "axbxcx"]'),
                ('Format("%v", [WildcardMatch("abc", "A*"), WildcardMatch("abc", "*b?")])', "[0, 1]"),
                ('Format("%v", [GetScenarioVal("Title"), GetScenarioVal("NoScan")])', '["12 Monkeys", true]'),
                ('Format("%v", [GetMaterialVal("Instable", "Material", 0), C4M_Solid, A.x, g_y])', "[0, 50, 4, 90]")]:
            self.scenario(f"func InitializeMap() {{ FatalError({expression}); }}")
            self.write("S.ocs/Scenario.txt", self.read("S.ocs/Scenario.txt") + b"NoScan=1\n[Head]\nTitle=12 Monkeys\n")
            self.write("S.ocs/A.ocd/DefCore.txt", "[DefCore]\nid=A\n")
            self.write("S.ocs/A.ocd/Script.c", "static g_y; func Definition(def) { def.x = 4; g_y = 90; Unknown(); }")
            self.assertIn(f"stops itself: {expected}\n", self.generate(code=1).err)

    def test_slips_that_draw_nothing_are_pointed_out_once(self):
        for call, warning in [('Duplicate("Erth")', "did you mean 'Earth'"),
                              ('Draw("Rock", nil, [1, 2, 3])', "an area is"),
                              ('Draw("Rock", {Algo=MAPALGO_Rect, Width=3, Hgt=3})', "without Wdt"),
                              ('Draw("Rock", nil, [0, 0, this.wdt, 3])', "is nil"),
                              ("Resize(0, 50)", "keeps its size")]:
            self.scenario(drawing(f"for (var i; i < 3; i++) {call};"))
            self.assertEqual(self.generate().err.count(warning), 1, call)
        for call, advice in [("Wdt", "this.Wdt"), ('this->Drw("Rock")', "did you mean 'Draw'"),
                             ("SCENPAR_Size", "ID=Size in"), ('SetPixel(1, 1, "Eart")', "'Eart'")]:
            self.scenario(drawing(call + ";"))
            self.assertIn(advice, self.generate(code=1).err)

    def test_the_bitmap_under_a_script_is_not_replaced(self):
        self.scenario(drawing('Draw("Rock", nil, [0, 0, 2, 2]);'))
        freeze = ["generate", "S.ocs/Scenario.txt", "--game-data", "none", "--seed", 1, "-o", "S.ocs/Map.bmp"]
        self.fellmap(*freeze)
        self.assertIn("made from it", self.fellmap(*freeze, code=1).err)

    def test_a_sheet_names_the_seed_of_an_error(self):
        self.scenario(drawing("1 / 0;"))
        self.assertIn("with seed 2, ", self.fellmap("generate", "S.ocs", "--game-data", "none", "--seeds", "1-2",
                                                    "-o", "a.png", code=1).err)

    def test_map_c_sees_the_first_values_of_other_constants(self):
        asked = ["Scenario->Bump()", "seen[0]", "P.a", "P.b[0]", "F", "S", "Me.Self.v", "Loc", "DeepEqual(1, true)",
                 "DeepEqual(nil, 0)"]
        self.scenario(drawing("".join(f'Draw("Rock", nil, [0, {y}, {bar}, 1]);' for y, bar in enumerate(asked)),
                              "static const Me = {v = 4, Self = Me}; local Loc = L + 1;"), (9, len(asked)))
        self.write("S.ocs/ParameterDefs.txt", "[ParameterDef]\nID=X\nDefault=4\n")
        self.write("S.ocs/Script.c", """static const seen = [1], P = {a = L + 1, b = [2]}, L = 5, F = L2 + 1, L2 = 7,
            S = SCENPAR_X + 1; func Bump() { seen[0] += 3; P.b[0] += 4; return F; }""")
        self.assertEqual([row.count("R") for row in self.rows()], [8, 1, 6, 6, 1, 1, 4, 6, 1, 0])

    def test_ordinary_variations_give_the_same_map(self):
        script = drawing('Draw("Rock", {Algo=MAPALGO_RndChecker, Wdt=1, Hgt=1}); // Gr\xfc\xdfe')
        self.scenario(script)
        expected = self.rows()
        for text in (b"\xef\xbb\xbf" + script.encode(), script.replace("\n", "\r\n").encode("latin-1"),
                     script.replace("\n", "\r").replace(" ", "\t").encode()):
            self.write("S.ocs/Map.c", text)
            self.assertEqual((self.rows(), self.rows(path="S.ocs/Map.c")), (expected, expected))
        self.write("S.ocs/Map.c", script.encode("utf-16"))
        self.assertIn("UTF-16", self.generate(code=1).err)

    def test_seeds_do_not_affect_each_other(self):
        self.scenario(drawing('Draw(["Rock-t2", "Gold-t2"][Random(2)]); n++; Draw("Earth", nil, [0, 0, n, 1]);'
                              'Draw("Water", nil, [0, 1, GetPixel(7, 3), 1]);', "static n;"))
        self.fellmap("generate", "S.ocs", "--seeds", "1-8", "-o", "a.png")
        self.fellmap("generate", "S.ocs", "--seeds", "8,7,6,5,4,3,2,1", "-o", "b.png")
        first, second = (sorted(pixel for row in read_png(self.read(name)) for pixel in row)
                         for name in ("a.png", "b.png"))
        self.assertTrue(first == second)

    def test_what_is_no_longer_used_is_freed(self):
        self.scenario(drawing("var keep = [{n = 0}];"
                              "for (var i; i < 400; i++) keep = [{n = keep[0].n + 1}, CreateLayer(nil, 700, 700)];"
                              'for (i = 0; i < 300; i++) CreateArray(200000);'
                              'Draw("Rock", nil, [0, 0, keep[0].n / 100, 1]);'))
        self.assertEqual(self.rows()[0], "RRRRSSSS")


class Faults(ClonkTest):
    def refuse(self, body, cause, around=""):
        self.scenario(drawing(body, around))
        done = self.generate("--threads", 2, code=1, preexec_fn=lambda: cap_memory_and_time(seconds=10))
        self.assertRegex(done.err, f"Map.c:\\d+:\\d+: error: .*{cause}")
        return done

    def test_an_error_gives_the_call_stack_and_the_map_that_the_game_keeps(self):
        done = self.refuse('Draw("Rock");\nOuter();', "division by zero",
                           "func Inner(n) { return 1 / n; }\nfunc Outer() { Inner(); }")
        self.assertIn("S.ocs/Map.c:1:26: error", done.err)
        self.assertIn("it happens in Inner at Map.c:1, called from Outer at Map.c:2, called from InitializeMap at "
                      "Map.c:5", done.err)
        self.assertEqual(json.loads(done.out)["palette"][1]["terrain"], "Rock")
        self.assertIn("division by zero", self.fellmap("check", "S.ocs", code=1).err)

    def test_errors_that_the_game_has(self):
        for body, cause in [('"a" + 1;', "'\\+' takes numbers, not a string"), ("Draw(5);", "argument 1 of Draw"),
                            ("var a = []; a[-1] = 1;", "before the array's start"), ("Global.x = 1;", "read-only"),
                            ('Draw("Rock", {});', "MAPALGO_ constants"), ('Draw("Rock", {Algo=32});', "one algorithm"),
                            ("var p = {}; p.Prototype = p;", "its own prototype"), ('FatalError("no");', "no"),
                            ('SetPixel(0, 0, "Nope");', "not know the material"),
                            ("CreateLayer(nil, -1, 1);", "cannot be")]:
            with self.subTest(body=body):
                self.assertTrue(self.refuse(body, cause).out)

    def test_no_map_is_made_where_the_games_is_not_known(self):
        for body, cause in [('eval("1");', "function 'eval'"), ("CreateObject();", "function 'CreateObject'"),
                            ("map->GetX();", "function 'GetX'"), ("Drow();", "did you mean 'Draw'"),
                            ("total = 1;", "name 'total'"), ("if (1 {}", "expected '\\)'"),
                            ("Blit({Algo=MAPALGO_Rect, Wdt=1, Hgt=1});", "leftover memory")]:
            with self.subTest(body=body):
                self.assertEqual(self.refuse(body, cause).out, "")

    def test_limits(self):
        for body, cause in [("while (true);", "50000000 steps"), ("InitializeMap();", "depth limit of 512"),
                            ("var a = []; a[1000000] = 1;", "1000000 elements"),
                            ("CreateArray(2000000000);", "1000000 elements"),
                            ("var a = [1]; while (1) a[0:0] = a;", "1000000 elements"),
                            ("var a; while (1) a = [a, CreateArray(99999)];", "256 MiB"),
                            ("while (1) CreateArray(999999);", "steps"), ("Resize(10001, 1);", "10000 a side"),
                            ('var s = "ab"; while (1) s = Format("%s%s", s, s);', "1048576 bytes"),
                            ('while (1) Draw("Rock", {Algo=MAPALGO_Turbulence, Op=this, Iterations=9});', "limit"),
                            ('Draw("Rock", {Algo=MAPALGO_Border, Wdt=-2000000000, Op=this});', "tests of a pixel"),
                            ('FindPosition({}, "Gold", nil, 2000000000);', "tests of a pixel"),
                            ('var a = {Algo=MAPALGO_Not}; a.Op = a; Draw("Rock", a);', "1000 levels"),
                            ('var a = map; for (var i; i < 99; i++) a = {Algo=31, Op=[a, a]}; Draw("Rock", a);',
                             "parts"),
                            ("var a = [], b = []; a[0] = a; b[0] = b; DeepEqual(a, b);", "200 levels"),
                            ("var p; while (1) p = {Prototype = p};", "prototypes"),
                            ('RegexMatch(Format("%040d!", 0), "(0+)+$");', "cannot be run")]:
            with self.subTest(body=body):
                self.assertEqual(self.refuse(body, cause).out, "")

    def test_what_would_hide_the_map_is_said(self):
        for script, code, message in [("fun InitializeMap() {}", 1, "1:1: error: expected a declaration"),
                                      ("func A() {\nfunc InitializeMap() {}", 1, "1:10: error: .*never closed"),
                                      ("func Initializemap() {}", 0, "no function InitializeMap"),
                                      ('func InitializeMap() { Draw("Sky"); }', 1, "does not return true"),
                                      (drawing('Draw("Rok");'), 0, "(?s)3:1: warning: unknown material.*'Rock'"),
                                      (drawing("", "#include Nope"), 0, "1:10: warning: no definition")]:
            self.scenario(script)
            self.assertRegex(self.generate(code=code).err, message)

    def test_check_reads_functions_that_this_seed_does_not_reach(self):
        self.scenario(drawing("", "func Rare() { Drow(); }"))
        self.assertEqual(self.generate().err, "")
        self.assertIn("Map.c:1:15: warning: the function 'Drow'", self.fellmap("check", "S.ocs").err)
        self.scenario(drawing("", "func Rare() { var 1; }"))
        self.assertIn("Map.c:1:19: error", self.fellmap("check", "S.ocs/Map.c", code=1).err)


if __name__ == "__main__":
    unittest.main()
