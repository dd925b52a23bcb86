"""Real Tiled projects, drawn and edited beside Tiled's own tools."""
import json
import re
import shutil
import xml.etree.ElementTree as ET

from support import SHARED, need
from tiled import TiledTest, layers_of, wrong_seams

DATA = need(SHARED / "data/tiled")
need(shutil.which("tmxrasterizer") or "tmxrasterizer")


class Projects(TiledTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(DATA, self.folder / "data", copy_function=shutil.copyfile)
        for folder in [self.folder / "data", *(path for path in self.folder.rglob("*") if path.is_dir())]:
            folder.chmod(0o755)
        self.maps = list({path.read_bytes(): path for path in sorted(self.folder.rglob("*.tmx"))}.values())
        self.assertGreaterEqual(len(self.maps), 24)

    def as_tiled_reads(self, path):
        self.peer("tiled", "--export-map", "json", path, path.with_name("read.json"))
        return json.loads(path.with_name("read.json").read_text())

    def test_each_is_drawn_as_tiled_draws_it(self):
        for path in self.maps:
            with self.subTest(path.name):
                # tmxrasterizer reads no templates, and draws shapes.
                bare = path.with_name("bare.tmx")
                self.peer("tiled", "--export-map", "tmx", "--detach-templates", path, bare)
                tree = ET.parse(bare)
                for group in tree.iter("objectgroup"):
                    group[:] = [child for child in group if child.tag != "object" or child.get("gid")]
                tree.write(bare)
                self.peer("tmxrasterizer", bare, "theirs.png")
                self.fellmap("render", path, "-o", "ours.png", "--force")
                self.assertLessEqual(self.mismatch("ours.png", "theirs.png"), 0.001)

    def test_saving_and_resizing_back_change_nothing(self):
        for path in self.maps:
            with self.subTest(path.name):
                copy, expected = path.with_name("copy.tmx"), self.as_tiled_reads(path)
                self.fellmap("convert", path, copy, "--force")
                self.assertTrue(copy.read_bytes() == path.read_bytes())
                for sign in 1, -1:
                    self.fellmap("edit", copy, "resize", "--left", 2 * sign, "--top", 4 * sign, "--right", sign)
                self.assertTrue(self.as_tiled_reads(copy) == expected)

    def test_the_other_syntax_and_back(self):
        for path in self.maps:
            with self.subTest(path.name):
                other, back, expected = path.with_name("a.tmj"), path.with_name("a.tmx"), self.as_tiled_reads(path)
                self.fellmap("convert", path, other, "--force")
                self.fellmap("convert", other, back, "--force")
                self.assertTrue(self.as_tiled_reads(back) == expected)
                # JSON has no whole number as large as one in that sample.
                self.assertTrue(path.name == "props.tmx" or self.as_tiled_reads(other) == expected)

    def test_painting_changes_one_layers_data(self):
        for path in (path for path in self.maps if b"<data" in path.read_bytes()):
            with self.subTest(path.name):
                before = path.read_bytes()
                for name in [entry["terrain"] for entry in self.report("info", path)["palette"]] + ["Unexplored"]:
                    self.fellmap("edit", path, "paint", name, "--at", "0,0")
                    if path.read_bytes() != before:
                        break
                old, now = (re.split(rb"(?s)(<data.*?</data>)", text) for text in (before, path.read_bytes()))
                self.assertEqual([one[:5] for one, other in zip(old, now, strict=True) if one != other], [b"<data"])

    def test_an_island_in_the_desert_has_no_wrong_seam(self):
        desert = self.folder / "data/projects/tiled/examples/desert.tsx"
        for seed in range(5):
            done = self.fellmap("generate", "island", "--size", "96x64", "--seed", seed, "--terrain", desert,
                                "-o", "isle.tmx")
            rows, = layers_of(self.folder / "isle.tmx")
            self.assertEqual(wrong_seams(rows, ET.parse(desert).find(".//wangset")), [])
            self.assertGreater(len({gid for row in rows for gid in row}), 30)
        self.assertIn("Water as Desert", done.err)
        self.assertIn(b'source="data/projects/tiled/examples/desert.tsx"', self.read("isle.tmx"))
