"""Scripts, against arithmetic and against what the real OpenClonk 8.1 logged."""
import json
import math
import unittest

from scripts import LAYER, ScriptTest
from support import ROOT

CIRCLE = """#strict
public func ScriptAlgoT(int u, int v, int a, int b) {
  var dx = u / 100 - a, dy = v / 100 - b;
  return(dx * dx + dy**2 < 90 * 90);
}"""


def grid(width, height, is_rock):
    return [[bool(is_rock(x, y)) for x in range(width)] for y in range(height)]


class Results(ScriptTest):
    def test_a_circle_is_the_same_in_every_evaluator_and_engine(self):
        expected = grid(300, 200, lambda x, y: math.hypot(x - 200, y - 95) < 90)
        recipe = LAYER.replace("mat", "a=200; b=95; mat")
        for more in (["--threads", 1], ["--threads", 5], ["--evaluator", "reference"], ["--evaluator", "portable"],
                     ["--engine", "legacyclonk"]):
            self.assertEqual(self.rock(CIRCLE, *more, recipe=recipe, size="300x200"), expected, more)
        self.assertEqual(self.rock(CIRCLE, recipe="size=300x200;" + recipe, size="300x200", name="a.recipe"), expected)

    def test_a_sine_wave(self):
        rows = self.rock("global func ScriptAlgoT(u, v) { return v / 100 > 20 + Sin(u / 100, 16); }", size="400x40")
        self.assertEqual(rows, grid(400, 40, lambda x, y: y > 20 + round(16 * math.sin(math.radians(x)))))

    def test_a_loop_finds_primes(self):
        rows = self.rock("""func ScriptAlgoT(u, v) { return IsPrime(v + u / 100); }
                            private func IsPrime(n) {
                              for (var i = 2; i * i <= n; i++) if (n % i == 0) return false;
                              return n > 1; }""", size="100x50")
        composite = {a * b for a in range(2, 71) for b in range(a, 5000 // a + 1)}
        self.assertEqual(rows, grid(100, 50, lambda x, y: 100 * y + x not in composite | {0, 1}))

    def test_values_are_the_games(self):
        lines = (ROOT / "tests/data/script_values.txt").read_text().splitlines()
        cases = dict(line.split(" => ") for line in lines if " => " in line)
        self.assertGreater(len(cases), 350)
        values = self.values(list(cases), around="\n".join(line for line in lines if " => " not in line))
        self.assertEqual(dict(zip(cases, values)), cases)

    def test_what_openclonk_lacks_runs_only_in_the_other_engines(self):
        script = """static first = 2 * 3; static const A = B, B = C, C = 17 % 5; local zero = 0;
                    global func ScriptAlgoT() { var a = 2, b; a **= 3; a <<= 2; a >>= 1; b ??= 3; b ??= 4;
                      return a == 16 && b == 3 && first == 6 && A == 2 && zero == 0; }"""
        self.assertEqual(self.rock(script, name="a.recipe"), [[True]])
        self.assertRegex(self.run_script(script, code=1).err, "Script.c:2:65: error: OpenClonk 8.1 has no '\\*\\*='")

        around = "static first = 2 * 3; static const REST = 17 % 5;"
        self.assertEqual(self.values(["first", "REST", "return();"], around=around), ["nil", "3", "nil"])
        done = self.run_script(around + "func ScriptAlgoT(u) { return first + REST + Max(1, 2, 3); }")
        for warning in ("1:8: warning: .* leaves 'first' nil", "1:46: warning: .* divides", "1:94: warning: Max"):
            self.assertRegex(done.err, "Script.c:" + warning)

    def test_arrays_strings_and_proplists(self):
        script = """static const Rows = ["ab", "b"], Marks = {b = true};
                    func ScriptAlgoT(u, v) { return Marks[Format("%c", GetChar(Rows[v / 100], u / 100))]; }"""
        self.assertEqual(self.rock(script, size="2x2"), [[False, True], [True, False]])

    def test_legacyclonk_depends_on_strictness(self):
        for strict, expected in (("", [True, True]), ("#strict 2", [True, False]), ("#strict 3", [False, False])):
            script = strict + "\nfunc ScriptAlgoT(u) { var n; 0 && n++; if (u) return n; return (2 > 1) == 1; }"
            self.assertEqual(self.rock(script, "--engine", "legacyclonk", size="2x1"), [expected], strict)

    def test_random_numbers_and_calls_come_as_in_the_game(self):
        """The game logged these calls with their draws. Any other one divides by zero here."""
        calls = [(0, 0, 1, 271206, 45, 55, 1211731423), (0, 0, 2, 2), (100, 0, 1, 440876, -21, 15, -1420674249),
                 (100, 0, 2, 1), (200, 0, 1, 165643, -36, 67, 829135936), (200, 0, 2, 2),
                 (200, 0, 3, 970036, 43, 19, 2013287764), (0, 100, 1, 366538, 38, 72, -508762940), (0, 100, 2, 2),
                 (100, 100, 1, 620518, 42, 73, 1498157813), (100, 100, 2, 0),
                 (200, 100, 1, 971824, 44, 25, -1935701958), (200, 100, 2, 0)]
        script = """func ScriptAlgoA(u, v, a) {
                      var r = Random(1000000), s = RandomX(-50, 50), t = RandomX(90, 10), w = RandomX(4, 4) + Random(0);
                      return Expect(u, v, a, r, s, t, Random(-5)) / (w == 4) * r % 2; }
                    func ScriptAlgoB(u, v, a) { var r = Random(3); return Expect(u, v, a, r) * r; }
                    static count;
                    func Expect(p0, p1, p2, p3, p4, p5, p6) { var n = count++;"""
        for n, call in enumerate(calls):
            script += f"if (n == {n}) return 1 / ({' && '.join(f'p{i} == {v}' for i, v in enumerate(call))});\n"
        recipe = """map M { overlay A { algo=script; a=1; } &
                      overlay B { algo=script; a=2; mat=Rock; overlay A { algo=script; a=3; }; };
                      overlay { grp=1; wdt=1px; overlay { loosebounds=1; x=1px; wdt=1px; }; }; };"""
        self.assertEqual(self.rock(script + "return 1 / 0; }", "--seed", 1798279246, recipe=recipe, size="3x2"),
                         [[False, False, True], [False] * 3])

    def test_a_counter_sees_every_cell_in_turn(self):
        recipe = "map M { overlay T { algo=script; mat=Rock; }; overlay { wdt=5px; }; };"
        rows = self.rock("static n; func Next() { return n++; } func ScriptAlgoT() { return Next() % 7 == 0; }",
                         "--threads", 4, recipe=recipe, size="300x70")
        self.assertEqual(rows, grid(300, 70, lambda x, y: x >= 5 and (300 * y + x) % 7 == 0))

    def test_random_in_the_fellmap_engine_follows_the_seed_alone(self):
        def noise(*more):
            return self.rock("func ScriptAlgoT() { return Random(4) == 0; }", *more, size="200x200", name="a.recipe")
        self.assertEqual(noise("--threads", 1), noise("--threads", 4))
        self.assertNotEqual(noise(), noise("--seed", 2))
        self.assertAlmostEqual(sum(map(sum, noise())), 10000, delta=400)

    def test_what_is_never_called_may_hold_anything(self):
        script = b"""\xef\xbb\xbf#include Library_Goal /* func ScriptAlgoT() {
            */ #appendto CLNK
            static const Table = { a = [1, 2], "b }" = func (x) { return "{"; } }, LIMIT = 1, Name = "a, b;";
            local ActMap = new Base { ScriptAlgoT = 4 };  // func ScriptAlgoT() { Gr\xfc\xdfe
            func Initialize(object o, &r, ...) { [Ein 3" Rohr {|Image=ROCK] o->~Say("\\"}\\\\", '\xe4'); {{ }} }
            protected Script1:
              Message("} \xe4"); return(goto(1));
            func ScriptAlgoHidden() { return [1]; }
            func ScriptAlgoT(u) { [Zeichnet's] return u / 100 == LIMIT; }
            func Last() { if (1) {""".replace(b"\n", b"\r\n")
        recipe = "map M { overlay { overlay Hidden { algo=script; }; } & overlay T { algo=script; mat=Rock; }; };"
        self.assertEqual(self.rock(script, recipe=recipe, size="3x1"), [[False, True, False]])
        self.assertEqual(self.run_script(script, recipe=recipe).err, "")

    def test_a_missing_function_is_false_with_one_warning(self):
        recipe = """overlay Cave { algo=script; mat=Rock; };
                    map M { Cave; Cave; overlay Caev { algo=script; invert=1; x=1px; mat=Rock; evalFn=Tree; }; };"""
        script = "func ScriptAlgoCave() { return 1; }"
        self.assertEqual(self.rock(script, recipe=recipe, size="2x1"), [[False, True]])
        err = self.run_script(script, recipe=recipe).err
        self.assertEqual(err.count("warning"), 3)
        self.assertRegex(err, r"(?s)Landscape.txt:1:21: warning: the script has no function ScriptAlgo,.*a copy")
        self.assertRegex(err, r"(?s)no function ScriptAlgoCaev.*did you mean 'ScriptAlgoCave'.*no function Tree")


class Errors(ScriptTest):
    def refuse(self, body, place, cause, *more, **named):
        done = self.run_script("// A test\nfunc ScriptAlgoT(u, v) {\n" + body + "\n}", *more, code=1,
                               capped=not more, **named)
        self.assertRegex(done.err, f"Script.c:{place}: error: .*{cause}")
        self.assertEqual(done.out, "")
        return done.err

    def test_endless_loops(self):
        for loop in ("while (true) u++;", "for (;;) continue;", "do {} while (1);"):
            self.refuse("  " + loop, "3:3", "limit of 10000000 steps", size="2000x2000")

    def test_the_step_limit_is_exact_and_for_each_call(self):
        self.assertEqual(self.rock("func ScriptAlgoT() { for (var i; i < 10000000; i++); return 1; }", size="2x1"),
                         [[True, True]])
        self.refuse("for (var i; i < 10000001; i++);", "3:1", "steps")

    def test_recursion(self):
        self.refuse("return ScriptAlgoT(u, v);", "3:8", "depth limit of 512")
        self.refuse("return F(60); } func F(n) { return n && F(n - 1) + F(n - 1);", r"3:\d+", "steps")
        deep = "return F(%d); } func F(n) { var a = n, b, c; if (n) return F(n - 1) + a; return -254 * 255 / 2 + 1;"
        self.assertEqual(self.values([deep % 253]), [str(253 * 254 // 2 - 254 * 255 // 2 + 1)])
        self.assertEqual(self.rock("func ScriptAlgoT() {" + deep % 510 + "}"), [[True]])
        self.refuse(deep % 511, "3:61", "depth limit")

    def test_faults_of_arithmetic(self):
        self.refuse("return 1 / u;", "3:10", "division by zero")
        self.refuse("v /= u;", "3:3", "division by zero")
        self.refuse("return Tan(90, 100);", "3:8", "division by zero")
        self.refuse("return (1 << 31) / -1;", "3:18", "overflows")
        self.refuse("return 1 / (u - 400 | v - 400);", "3:10", "zero", "--evaluator", "reference", size="5x5")

    def test_the_error_is_the_same_on_any_number_of_threads(self):
        """The first tiles are slow to fail, and all others fail at once in another line."""
        body = "if (u < 25600 && v < 25600) while (1);\nreturn 1 / 0;"
        for name in ("Landscape.txt", "a.recipe"):
            errors = {self.refuse(body, r"\d+:\d+", "", "--threads", threads, size="1100x600", name=name)
                      for threads in (1, 2, 16)}
            self.assertEqual(len(errors), 1, errors)
            self.assertRegex(errors.pop(), r"it happens in ScriptAlgoT\(\d+, \d+, 0, 0\)")

    def test_what_cannot_be_compiled(self):
        for body, column, cause in [
            ('return "a;', 8, "not closed"), ("var a = [1;", 11, "expected '\\]'"), ("return {a 1};", 11, "'='"),
            ("return GetX();", 8, "function 'GetX'"), ("return Clonk;", 8, "name 'Clonk'"),
            ("return 1.5;", 8, "whole numbers"), ("return 1 ? 2 : 3;", 10, "expected ';', not '\\?'"),
            ("return 12a;", 8, "expected a value"), ("if (u {}", 7, "expected '\\)'"), ("1 + u = 2;", 7, "variable"),
            ("break;", 1, "outside any loop"), ("else;", 1, "expected a value"), ("var 1;", 5, "name of a variable"),
            ("K++; } static const K = 1; func F() {", 2, "variable"),
            ("return a; } local a = b, b = a; func F() {", 19, "depends on itself"),
            ("return A; } local A = Random(2); func F() {", 23, "must be constant"),
            ("return A; } static const A = 1 / 0; func F() {", 32, "division by zero"),
            ("return inherited();", 8, "replaces none"), ("F(); } func F(a, a) {", 18, "two parameters"),
            ("F(); } F: return(1); func G() {", 9, "old style"),
            ("F(); } func F(a,b,c,d,e,f,g,h,i,j,k) {", 35, "at most 10"),
            ("return " + "(" * 5000, r"\d+", "200 levels"), ("return " + "!" * 5000, r"\d+", "200 levels"),
            ("{" * 5000, r"\d+", "200 levels"), ("u=" * 5000, r"\d+", "200 levels"),
            ("".join(f"var a{i};" for i in range(1000)), r"\d+", "1000 variables"),
        ]:
            with self.subTest(body=body[:50]):
                self.refuse(body, f"3:{column}", cause)
        self.assertIn("did you mean 'Sqrt'", self.refuse("return sqrt(u);", "3:8", "'sqrt'"))

    def test_an_open_brace(self):
        self.refuse("if (u) {", "2:24", "never closed")
        done = self.run_script("func F() {\nfunc ScriptAlgoT() { }", code=1)
        self.assertRegex(done.err, "1:10: error: .*never closed")

    def test_check_compiles_without_running(self):
        for name in ("Landscape.txt", "a.recipe"):
            arguments = ["check", self.write(name, LAYER), "--script", "Script.c"]
            self.write("Script.c", "func ScriptAlgoT() { while (1); }")
            self.assertIn("0 errors, 0 warnings", self.fellmap(*arguments).out)
            self.write("Script.c", "func ScriptAlgoT() { F(); }\nfunc F() { GetX(); }")
            self.assertIn("Script.c:2:12: error", self.fellmap(*arguments, code=1).err)
        self.assertIn("none.c", self.fellmap("check", name, "--script", "none.c", code=1).err)
        self.assertIn("limit", self.run_script(" " * (4 << 20) + ";", code=1).err)


class Marks(ScriptTest):
    def assert_marks(self, recipe, size, *expected):
        expected = [dict(zip(("function", "kind", "cells"), marks)) for marks in expected]
        arguments = ["generate", self.write("Landscape.txt", recipe), "--size", size, "--seed", 1]
        self.assertEqual(self.report(*arguments, "-o", "map.png")["marks"], expected)
        self.fellmap(*arguments, "-o", "map.json")
        self.assertEqual(json.loads(self.read("map.json"))["marks"], expected)

    def test_marks_are_the_games(self):
        """The game also called these functions for these cells, in this order."""
        self.assert_marks("""overlay T { wdt=1px; evalFn=E; drawFn=D; mat=Earth; };
                             map M { T; T { x=1px; mask=1; }; T { x=2px; }; overlay { x=2px; wdt=1px; mat=Earth; };
                               overlay { x=3px; wdt=1px; evalFn=A; evalFn=B; drawFn=D; };
                               overlay { x=4px; wdt=1px; mat=Earth; drawFn=A; overlay { mask=1; drawFn=B; }; }; };""",
                          "5x2", ("E", "evalFn", [[2, 1], [1, 1], [0, 1], [2, 0], [1, 0], [0, 0]]),
                          ("D", "drawFn", [[0, 1], [0, 0]]), ("B", "evalFn", [[3, 1], [3, 0]]),
                          ("D", "drawFn", [[3, 1], [3, 0]]), ("A", "drawFn", [[4, 1], [4, 0]]), ("B", "drawFn", []))
        self.assert_marks("""map M { overlay { grp=1; wdt=1px; evalFn=G; drawFn=H;
                               overlay { loosebounds=1; x=1px; wdt=1px; }; }; };""", "3x2",
                          ("G", "evalFn", [[1, 1], [0, 1], [1, 0], [0, 0]]), ("H", "drawFn", [[0, 1], [0, 0]]))

    def test_copies_mark_a_cell_once_and_the_map_still_reads(self):
        self.assert_marks("overlay T { evalFn=E; mat=Rock; }; map M { T; T; overlay { evalFn=F; } & overlay { }; };",
                          "150x100", ("E", "evalFn", [[x, y] for y in range(100) for x in range(150)][::-1]),
                          ("F", "evalFn", []))
        self.fellmap("convert", "map.json", "copy.json")
        self.assertRegex(self.fellmap("convert", "map.json", "copy.csv").err, "warning: the marks .* are dropped")
        self.assertEqual(self.fellmap("convert", "map.json", "copy.png").err, "")
        self.assertEqual(self.read("copy.json"), self.read("map.json"))

    def test_the_fellmap_engine_says_that_it_has_none(self):
        done = self.fellmap("generate", self.write("a.recipe", "map M { drawFn=D; };"), "--seed", 1, "-o", "-")
        self.assertIn("'drawFn' marks cells only in the Clonk engines", done.err)
        self.assertNotIn("marks", json.loads(done.out))


if __name__ == "__main__":
    unittest.main()
