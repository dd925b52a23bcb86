"""An installed copy works after it has been moved, and keeps what was promised."""
import json
import os
import re
import shlex

from programs import BUILD, ProgramTest
from support import ROOT, SANITIZED

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(fellmap QUIET COMPONENTS missing)
if(fellmap_FOUND)
  message(FATAL_ERROR "A component that does not exist was found")
endif()
find_package(fellmap REQUIRED COMPONENTS io)
foreach(kind io io-shared)
  if(TARGET fellmap::${{kind}})
    add_executable(${{kind}} "{ROOT}/examples/convert.c")
    target_link_libraries(${{kind}} fellmap::${{kind}})
  endif()
endforeach()
"""
PROMISED = set((ROOT / "tests/data/promised.txt").read_text().splitlines())


class Install(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_tool("cmake", "--install", BUILD, "--prefix", "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")
        self.lib = next(self.prefix.rglob("pkgconfig")).parent

    def build(self, example, *modules, static=False):
        flags = self.run_tool("pkg-config", "--cflags", "--libs", *modules, *["--static"] * static,
                              PKG_CONFIG_PATH=str(self.lib / "pkgconfig"))
        self.run_tool(os.environ.get("CC", "cc"), ROOT / f"examples/{example}.c", "-o", example, *["-static"] * static,
                      *shlex.split(os.environ.get("CFLAGS", "") + " " + flags))
        return "./" + example

    def assert_converts(self, program):
        self.run_tool(program, self.write("a.map", "Gg, Gg, Gg\nGg, 1 Kh, Gg\nGg, Gg, Gg\n"), "a.json")
        self.assertEqual(json.loads(self.read("a.json"))["locations"], {"1": [1, 1]})
        (self.folder / "a.json").unlink()

    def test_the_examples_build_with_pkg_config(self):
        self.assertIn("####", self.run_tool(self.build("print_map", "fellmap", static=not SANITIZED)))
        self.assert_converts(self.build("convert", "fellmap-io"))
        *turns, end = self.run_tool(self.build("game_loop", "fellmap")).splitlines()
        # Ten vertices, and then eight more a turn, each rise by 10 steps at a rate of 4.
        vertex = sum(4 * (1 + step / 100) for step in range(1, 11))
        self.assertEqual([turn.split(";")[0] for turn in turns], [f"paid {n * vertex:.0f}" for n in (10, 8, 8)])
        east, west = 2, 8
        self.assertEqual([int(icon) // 2 for icon in turns[-1].split()[3:]], [east] + [east | west] * 10 + [west])
        self.assertIn("not enough funds", end)

    def test_the_dungeon_needs_the_core_alone(self):
        lines = self.run_tool(self.build("dungeon", "fellmap", static=not SANITIZED)).splitlines()
        before, (blocked, dug, _), after, walked = lines[:16], lines[16:19], lines[19:35], lines[35]
        self.assertEqual(blocked, "There is no way to the treasure.")
        changes = [pair for pair in zip("".join(before), "".join(after)) if pair[0] != pair[1]]
        self.assertEqual(changes, [("#", ".")] * int(re.search(r"\d+", dug)[0]))

        reached, edge = set(), [(0, 8)]
        for x, y in edge:
            if 0 <= x < 60 and 0 <= y < 16 and after[y][x] != "#" and (x, y) not in reached:
                reached.add((x, y))
                edge += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        self.assertIn((59, 8), reached)
        self.assertGreaterEqual(int(re.search(r"\d+", walked)[0]), 59)

    def test_a_program_writes_what_the_command_writes(self):
        program, ford = self.folder / self.build("convert", "fellmap-io"), ROOT / "examples/ford/2p_Ford.map"
        for folder in "ours", "command":
            (self.folder / folder).mkdir()
        for name in "a.tmx", "a.png", "a.map", "a.json":
            self.run_tool(program, ford, "ours/" + name)
            self.fellmap("convert", ford, "command/" + name)
        self.assertIn("a.tiles.png", os.listdir(self.folder / "ours"))
        self.run_tool("diff", "-r", "ours", "command")

    def test_a_program_keeps_an_exports_art(self):
        self.fellmap("terrain", "new", "DB")
        self.fellmap("terrain", "add", "DB", "Moss", "type=land", "--template")
        self.fellmap("convert", self.write("moss.csv", "Moss,Moss"), "a.tmx", "--terrain", "DB", "--cell", 16)
        art = self.read("a.tiles.png")
        self.run_tool(self.build("convert", "fellmap-io"), "a.tmx", "a.tmx")
        self.assertEqual(self.read("a.tiles.png"), art)

    def test_a_program_edits_a_scenario_in_place(self):
        rows = ["Gg, Gg, Gg, Gg, Gg"] * 5
        scenario = '[scenario] # Ours\n  map_data="{}"\n  turns=9\n[/scenario]\n'
        self.write("a.cfg", scenario.format("\n".join(rows)))
        self.run_tool(self.build("document", "fellmap-io"), "a.cfg", "Ww^Bw|")
        rows[1:4] = "Gg, Gg, Ww, Gg, Gg", "Gg, Ww, Ww, Ww, Gg", "Gg, Ww, Ww, Ww, Gg"
        self.assertEqual(self.read("a.cfg").decode(), scenario.format("\n".join(rows).replace("Ww", "Ww^Bw|")))

    def test_an_example_builds_with_cmake(self):
        self.write("user/CMakeLists.txt", PROJECT)
        self.run_tool("cmake", "-GNinja", "-S", "user", "-B", "user/build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_tool("cmake", "--build", "user/build")
        for kind in ["io"] if SANITIZED else ["io", "io-shared"]:
            self.assert_converts("user/build/" + kind)

    def test_the_command_starts_without_fonts_and_image_loaders(self):
        for program in BUILD / "fellmap", self.prefix / "bin/fellmap":
            dynamic = self.run_tool("readelf", "--dynamic", program)
            self.assertIn("libglib", dynamic)
            self.assertNotRegex(dynamic, "pango|cairo|pixbuf|gobject|tiff|sqlite")
            # An empty entry would stand for the working folder.
            self.assertTrue(all(re.search(r"path: \[(.*)\]", dynamic)[1].split(":")))

    def test_built_in_recipes_and_art_need_no_checkout(self):
        self.run_tool(self.prefix / "bin/fellmap", "generate", "island", "--size", "32x32", "-o", "a.tmx")
        self.assertIn("a.tiles.png", self.files())

    def test_functions_and_options_are_those_that_were_promised(self):
        self.assertFalse((self.prefix / "include/fellmap/internal").exists())
        headers = "".join(path.read_text() for path in (self.prefix / "include/fellmap").iterdir())
        declared = set(re.findall(r"^FELL_API [^(]*?(\w+)\(", headers, re.MULTILINE))
        exported = self.run_tool("nm", "-D", "--defined-only", *self.lib.glob("libfellmap*.so"))
        self.assertEqual(declared - set(exported.split()), set())
        options = {f"{command} {option}" for command in self.complete("") if command.isalpha()
                   for option in self.complete(command, "--")}
        self.assertEqual(declared | options, PROMISED)

    def complete(self, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _fellmap; echo "${COMPREPLY[@]}"'
        return self.run_tool("bash", "-c", script, self.prefix / "share/bash-completion/completions/fellmap",
                             self.prefix / "bin/fellmap", *words).split()

    def test_completion_and_the_man_page(self):
        self.write("isle.recipe", "")
        for words, offered in [(["re"], ["recipes", "render", "redo"]), (["render", "--sty"], ["--style"]),
                               (["render", "--style", "i"], ["icons"]), (["render", "-o", ""], []),
                               (["land", "w.fell", "l"], ["lower", "level", "lock"]),
                               (["terrain", "s"], ["show", "set", "save-as", "swap"]),
                               (["edit", "a", "f"], ["fill", "flip"]), (["generate", "is"], ["isle.recipe", "island"])]:
            self.assertEqual(self.complete(*words), offered)
        page = (self.prefix / "share/man/man1/fellmap.1").read_text().replace("\\&", "").replace("\\-", "-")
        common, *sections = page.split(".SS fellmap ")
        texts = {section.split()[0]: common + section for section in sections}
        for command, option in (line.split() for line in PROMISED if " " in line):
            self.assertRegex(texts[command], rf"\.B (-., )?{option}\s")
