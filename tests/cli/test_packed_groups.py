"""Packed groups, which this suite packs itself from the format's description."""
import gzip
import unittest

from clonk import DATA, ClonkTest, entries_of, group, group_header, group_line, packed
from support import cap_memory_and_time

EXPECTED = DATA / "features/linking/map-1.lmap.gz"


class Packed(ClonkTest):
    def setUp(self):
        super().setUp()
        self.entries = entries_of(self.copy("features/linking", "Folder.ocs"))

    def test_wherever_a_folder_is(self):
        materials = {"Material.ocg": self.entries.pop("Material.ocg")}
        whole = group({**self.entries, **materials})
        self.write("A.ocs", packed(whole))
        self.write("Gzip.ocs", gzip.compress(whole))
        self.write("Members.ocs", packed(whole[:999]) + gzip.compress(b"") + gzip.compress(whole[999:]))
        self.write("F.ocf", packed(group({"Sound.ogg": b"x" * 700000, "In.ocf": {"B.ocs": self.entries}, **materials})))
        self.write("G.ocf/C.ocs", packed(group(self.entries)))
        self.write("G.ocf/Material.ocg", packed(group(materials["Material.ocg"])))
        for path in ("A.ocs", "A.ocs/", "A.ocs/Map.c", "Gzip.ocs", "Members.ocs", "F.ocf/In.ocf/B.ocs",
                     "F.ocf/in.OCF/b.ocs", "G.ocf/C.ocs"):
            with self.subTest(path=path):
                self.assert_is(self.world(path=path), EXPECTED)
        self.assertIn("Rock", self.fellmap("terrain", "list", "--terrain", "F.ocf/Material.ocg").out)

    def test_files_in_a_group_and_the_other_engine(self):
        recipe = b"map M { overlay { algo=rndchecker; a=2; mat=Rock; }; };"
        bitmap = (DATA / "traps/shape-stamp/Map.bmp").read_bytes()
        self.write("F.c4f", packed(group({"A.c4s": {"Scenario.txt": b"", "Landscape.txt": recipe},
                                          "B.c4s": {"Scenario.txt": b"", "Map.bmp": bitmap}})))
        self.write("Plain.c4s/Landscape.txt", recipe)
        self.assertEqual(self.report("generate", "F.c4f/A.c4s", "-o", "a.png")["engine"], "legacyclonk")
        for inner in ("", "/Landscape.txt"):
            self.assertEqual(self.rows(path="F.c4f/A.c4s" + inner), self.rows(path="Plain.c4s" + inner))
        self.assertEqual(self.report("info", "F.c4f/B.c4s/Map.bmp")["width"], self.world(path="F.c4f/B.c4s")["width"])

    def test_check_looks_inside(self):
        bad = {**self.entries, "Landscape.txt": b"map M {\noverlay { mat=; }; };"}
        self.write("F.ocf/Bad.ocs", packed(group(bad)))
        self.write("F.ocf/G.ocf", packed(group({"Good.ocs": self.entries, "Worse.ocs": bad})))
        done = self.fellmap("check", "F.ocf", code=1)
        self.assertRegex(done.err, "(?s)F.ocf/Bad.ocs/Landscape.txt:2:.*F.ocf/G.ocf/Worse.ocs/Landscape.txt:2:")
        self.assertIn("3 files checked: 2 errors", done.out)

    def test_wrong_paths_and_writing(self):
        before = packed(group({"Valley.ocs": self.entries}))
        self.write("F.ocf", before)
        self.assertIn("did you mean 'Valley.ocs'", self.generate(path="F.ocf/Vally.ocs", code=1).err)
        self.assertIn("Valley.ocs", self.generate(path="F.ocf", code=1).err)
        self.assertIn("packed",
                      self.fellmap("generate", "F.ocf/Valley.ocs", "-o", "F.ocf/Valley.ocs/Map.bmp", code=1).err)
        self.fellmap("generate", "F.ocf/Valley.ocs", "-o", "F.ocf", "--to", "json", code=1)
        self.assertEqual(self.read("F.ocf"), before)

    def test_damage_and_limits(self):
        whole = packed(group(self.entries))
        deep = {}
        for _ in range(40):
            deep = {"A.ocd": deep}
        for data, cause in [(b"", "neither a folder nor"), (whole[:len(whole) // 2], "cut short"),
                            (whole[:-8] + b"\0" * 8, "data is wrong"), (packed(b"x" * 999), "header is wrong"),
                            (packed(group(deep)), "nested past the limit"),
                            (packed(group_header(2 ** 31 - 1)), "limit of 200000 files"),
                            (packed(group_header(1) + group_line("a.ogg", 2 ** 31)), "limit of 1024 MiB"),
                            (packed(group_header(1) + group_line("Map.c", 2 ** 29)), "limit of 256 MiB"),
                            (packed(group_header(1) + group_line("A.ocd", 9, True) + group({})), "smaller than")]:
            self.write("A.ocs", data)
            done = self.generate("--threads", 2, path="A.ocs", code=1, preexec_fn=cap_memory_and_time)
            self.assertRegex(done.err, f"A.ocs: error: .*{cause}")

    def test_a_name_leads_nowhere_else(self):
        self.write("Outside.ocd/System.ocg/a.c", "global func InitializeMap() { FatalError(); }")
        self.write("A.ocs", packed(group({"Scenario.txt": b"[Definitions]\nDefinition1=..\\Outside.ocd\n",
                                          "../Outside.ocd": {}, "..": {}})))
        self.assertEqual(self.report("generate", "A.ocs", "-o", "a.png")["source"], "simple")


if __name__ == "__main__":
    unittest.main()
