"""Bad recipes get a place, a cause and a hint; ordinary ones just work."""
from support import EXAMPLE, CommandTest, cap_memory_and_time

DOUBLING = "overlay T0 { };\n" + "".join(f"overlay T{i + 1} {{ T{i}; T{i}; }};\n" for i in range(40))
BORDERS = "map M { " + "overlay { algo=border; a=9; b=9; turbulence=10; " * 60 + "};" * 61

# The recipe, where the error is, and a part of its message or hint.
REFUSED = [
    ("map M { overlay { x=5-9; }; };", "1:22", "write '5 - 9'"),
    ("map M {\n\toverlay { zoomx=5; }; };", "2:12", "did you mean 'zoomX'?"),
    ("map M { overlay { width=5; }; };", "1:19", "did you mean 'wdt'?"),
    ("map M { overlay { algo=boso; }; };", "1:24", "did you mean 'bozo'?"),
    ("overlay Vein { };\r\nmap M { Vien; };", "2:9", "did you mean 'Vein'?"),
    ("map M { overlay { mat=Earth } };", "1:28", "expected ';'"),
    ("map M { overlay { mat=Sky; }; };", "1:23", "leave out 'mat'"),
    ("map M { overlay {", "1:17", "to close this '{'"),
    ("map M { /* open", "1:9", "close it with */"),
    ("overlay Only { };", "1:18", "expected a map"),
    ("", "1:1", "expected a map"),
    ("map M { };".encode("utf-16"), "1:1", "UTF-16"),
    ("map M { overlay { algo=poly; point { x=1; y=1%; }; }; };", "1:40", "needs a unit"),
    ("overlay A { A; };\nmap M { A; };", "1:13", "inside itself"),
    (DOUBLING + "map M { T40; };", "16:20", "100000 layers"),
    ("map M { " + "overlay { " * 10000 + "};" * 10001, "1:639", "64 levels"),
    ("map M " + "{" * 10000, "1:8", "expected an attribute"),
    ("map M { overlay { algo=random; a=-2; }; };", "1:34", "divides by zero"),
    ("overlay T { wdt=1px; turbulence=10; lambda=9999; }; map M { " + "T; " * 500 + "};", "1:44", "rounds"),
    ("map M { overlay { grp=1; overlay { algo=border; }; }; };", "1:41", "inside a group"),
    ("map M { overlay { turbulence=2000000000; }; };", "1:30", "limit"),
    ("map M { overlay { turbulence=10; lambda=2000000000; }; };", "1:41", "limit"),
    ("map M { overlay { algo=mandel; a=-1; }; };", "1:34", "steps for each cell"),
    (BORDERS, "1:", "steps for each cell"),
]


class Errors(CommandTest):
    def test_refusals_name_place_and_cause(self):
        for text, place, cause in REFUSED:
            for command in (["check"], ["generate", "--seed", "1", "-o", "out.png"]):
                with self.subTest(recipe=text[:60], command=command[0]):
                    done = self.fellmap(*command, self.write("L.txt", text), code=1, preexec_fn=cap_memory_and_time)
                    self.assertRegex(done.err, rf"^L\.txt:{place}\d*: error: ")
                    self.assertIn(cause, done.err)
                    self.assertEqual(self.files(), ["L.txt"])

    def test_the_caret_stands_under_the_fault(self):
        done = self.fellmap("check", self.write("L.txt", "map M {\n\t/* é */ zoomx=5; };"), code=1)
        self.assertEqual(done.err.splitlines()[1:3], ["    \t/* é */ zoomx=5; };", "    \t        ^"])

    def test_sizes_past_the_limits(self):
        for size in ("0x0", "0x10", "10x0", "-5x5", "65537x1"):
            done = self.fellmap("generate", EXAMPLE, "--size", size, "-o", "out.png", code=2)
            self.assertIn("1 to 65536", done.err)
        self.assertIn("warning", self.fellmap("generate", EXAMPLE, "--size", "8193x1", "-o", "out.png").err)

    def test_an_endless_file_is_refused(self):
        for command in (["check"], ["generate", "-o", "a.png"]):
            self.assertIn("MiB", self.fellmap(*command, "/dev/zero", code=1, preexec_fn=cap_memory_and_time).err)

    def test_the_json_report_survives_latin_1(self):
        report = self.report("check", self.write("L.txt", b'map M { /* \xe4" */ foo=1; };'), code=1)
        self.assertEqual([(p["line"], p["column"]) for p in report["problems"]], [(1, 18)])


class OrdinaryFiles(CommandTest):
    def test_saved_any_way_a_recipe_gives_one_map(self):
        clean = EXAMPLE.read_bytes()
        forms = [clean, b"\xef\xbb\xbf" + clean, clean.replace(b"\n", b"\r\n"), clean.replace(b"\n", b"\r"),
                 clean.replace(b"  ", b"\t").rstrip(), b"// H\xf6hle\n/* \xe4\xff */\n\n" + clean, clean + b"\x1a"]
        maps = {self.fellmap("generate", "-", "--seed", "3", "-o", "-", input=form).out for form in forms}
        self.assertEqual(len(maps), 1)

    def test_an_empty_gradient_draws_nothing_as_in_the_game(self):
        self.write("L.txt", "map M { overlay { algo=gradient; wdt=0; mat=A; };"
                            "overlay { algo=gradient; wdt=0; loosebounds=1; rotate=9; mat=A; }; };")
        self.fellmap("generate", "L.txt", "--size", "40000x2", "-o", "a.json")
        self.assertEqual(self.report("info", "a.json")["palette"][0]["cells"], 80000)

    def test_small_layers_count_by_their_area(self):
        self.write("L.txt", "overlay T { wdt=4px; hgt=4px; turbulence=10000; lambda=10; }; map M {" +
                   "T; " * 20000 + "};")
        self.fellmap("check", "L.txt", "--size", "512x512")

    def test_check_warns_without_failing(self):
        for text, warning in [("\ufeffmap M { };", "the game refuses"),
                              ("map A { }; map B { };", "never drawn"),
                              ("map M { }; }; overlay X { };", "closes nothing"),
                              ("map M { overlay { turbulence=5; }; };", "does nothing"),
                              ("map M { overlay { x=9 - 5; }; };", "runs backward"),
                              ("map M { overlay Cave { algo=script; }; };", "ScriptAlgoCave")]:
            with self.subTest(recipe=text):
                self.assertRegex(self.fellmap("check", self.write("L.txt", text)).err, f"warning: .*{warning}")
