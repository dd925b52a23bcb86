"""Runs the commands that the README and the manual show, a page at a time, and follows their links."""
import lzma
import re
import shutil
from pathlib import Path

from programs import BUILD, ProgramTest
from support import EXAMPLE, FELLMAP, ROOT, SHARED, need

ELEVATION = need(SHARED / "data/dem")
need("/usr/share/games/openclonk/Material.ocg")
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FORD = ROOT / "examples/ford/2p_Ford.map"
# A block that the reader is told to save: "Save this as `NAME`:".
SAVED_FILE = re.compile(r"[Ss]ave this as `([^`]+)`:\n\n```\w*\n(.*?)^```", re.DOTALL | re.MULTILINE)

# CI runs the other targets of make itself, and the editor has its own tests.
SHELL = """
set -e
make() {
    if [ "$1" = install ]; then cmake --install "$BUILD" --prefix "${2#PREFIX=}"; else grep "^$1:" "$MAKEFILE"; fi
}
fellmap() { command fellmap "$@" || { [ $? = 1 ] && [ "$1" = diff ]; }; }
fellmap-editor() { for word; do [[ $word = --* || -e $word ]]; done; }
set -x
"""


class Manual(ProgramTest):
    def lay_out_scenario(self):
        self.write("Valley.ocs/Landscape.txt", EXAMPLE.read_bytes())
        self.write("Valley.ocs/Scenario.txt", "[Landscape]\nMapWidth=100\nMapHeight=60\nMapZoom=8\n")
        self.write("Valley.ocs/ParameterDefs.txt", "[ParameterDef]\nID=MapSize\nDefault=1\n")

    def provide(self, commands, text):
        """Makes the files that the reader is taken to have."""
        copies = {**{name: ELEVATION / name for name in ("salish_coast.tif", "N41E001.hgt.zip", "N42E001.hgt.zip")},
                  **dict.fromkeys(("duel.map", "old.map", "new.map"), FORD),
                  **{path.name: path for path in ROOT.glob("examples/tutorial/*")}}
        island = ["generate", "island", "--seed", 1, "--size"]
        makers = {
            **{name: lambda name=name: self.write(name, copies[name].read_bytes()) for name in copies},
            "N44W072.hgt": lambda: self.write("N44W072.hgt", lzma.open(ELEVATION / "N44W072.hgt.xz").read()),
            "towns.csv": lambda: self.write("towns.csv", "name,latitude,longitude\nManresa,41.725,1.826\n"),
            "sketch.png": lambda: self.fellmap(*island, "128x128", "--to", "png8", "-o", "sketch.png"),
            "w.fell erode": lambda: self.fellmap(*island, "400x300", "-o", "w.fell"),
            "01_Ford.cfg": lambda: self.write("scenarios/01_Ford.cfg",
                                              f'[scenario]\nmap_data="{FORD.read_text()}"\n[/scenario]\n'),
            "Valley.ocs": self.lay_out_scenario,
            "encountered": lambda: self.write(".config/wesnoth-1.16/preferences", 'encountered_terrain_list="Gg"\n'),
            "git config": lambda: self.run_tool("git", "init")}
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        for mention, make in makers.items():
            if mention in commands:
                make()
        for name, contents in SAVED_FILE.findall(text):
            self.write(name, contents)

    def test_commands(self):
        for page in PAGES:
            text = page.read_text()
            commands = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
            with self.subTest(page.name):
                self.setUp()
                self.provide(commands, text)
                self.run_tool("env", "-i", f"HOME={self.folder}", f"PATH={Path(FELLMAP).parent}:/usr/bin:/bin",
                              f"BUILD={BUILD}", f"MAKEFILE={ROOT}/Makefile", "bash", "-c", SHELL + commands)

    def test_links(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]
                    self.assertIn(anchor, anchors, page.name)
