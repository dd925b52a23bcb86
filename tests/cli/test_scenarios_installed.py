"""The scenarios of Debian's openclonk-data, straight from its packed files."""
import hashlib
import json
import shutil
import struct
import subprocess
import unittest

from clonk import DATA, ClonkTest, read_index, to_lmap2
from support import SHARED, need

GAME = need("/usr/share/games/openclonk")
C4GROUP = need("/usr/bin/c4group")
EXPECTED = need(SHARED / "data/clonk/map-scripts/expected")


def indices(data):
    start, _, width, height = struct.unpack_from("<IIii", data, 10)
    return [data[start + y * ((width + 3) & ~3):][:width] for y in range(height)]


class Installed(ClonkTest):
    def with_textures(self, world):
        """A recipe's map names only the textures that the recipe does."""
        for entry in world["palette"][1:]:
            if "index" not in entry and "texture" not in entry and entry["terrain"] != "Sky":
                materials = self.report("terrain", "list", "--terrain", GAME / "Material.ocg")["terrains"]
                entry["texture"] = next(material["description"].split()[-1] for material in materials
                                        if material["id"].lower() == entry["terrain"].lower())
        return world

    def assert_builds(self, row, *more):
        with self.subTest(scenario=row["scenario"], seed=row["seed"], more=more):
            report = self.report("generate", GAME / row["scenario"], "--seed", row["seed"], "-o", "a.json", *more)
            made = to_lmap2(self.with_textures(json.loads(self.read("a.json"))), "tunnel-tunnel")
            self.assertEqual((hashlib.sha256(made).hexdigest()[:len(row["sha256"])], report["zoom"]),
                             (row["sha256"], int(row["zoom"])))

    def test_every_scenario_gives_the_games_map(self):
        rows = read_index(DATA / "installed.tsv")
        self.assertEqual(len({row["scenario"] for row in rows}), 60)
        for row in rows:
            self.assert_builds(row, "--players", 2, *["--zoom"] * (row["what"] == "landscape"))

    def test_map_scripts_with_other_players_and_parameters(self):
        rows = read_index(EXPECTED / "index.tsv")
        self.assertEqual(len(rows), 50)
        for row in rows:
            values = f"{row['parameters']},{row['changed']}".replace("SCEN_TEST", "g_intro_done").split(",")
            self.assert_builds(row, "--players", row["players"], *[f"--set={v}" for v in values if v != "-"])

    def test_check_finds_no_error(self):
        self.assertIn("60 files checked: 0 errors", self.fellmap("check", GAME).out)

    def test_what_the_games_tool_packs_and_unpacks(self):
        self.copy("features/linking")
        subprocess.run([C4GROUP, "S.ocs", "-p"], cwd=self.folder, check=True, capture_output=True)
        self.assertTrue((self.folder / "S.ocs").is_file())
        self.assert_is(self.world(), DATA / "features/linking/map-1.lmap.gz")

    def test_static_maps_keep_their_indices(self):
        for path in GAME.glob("*.ocf"):
            shutil.copy(path, self.folder)
            subprocess.run([C4GROUP, path.name, "-x"], cwd=self.folder, check=True, capture_output=True)
        kept = 0
        for folder in sorted(self.folder.rglob("*.ocs")):
            files = {path.name.lower(): path for path in folder.iterdir()}
            bitmaps = [name for name in ("Map.bmp", "MapFg.bmp", "MapBg.bmp") if name.lower() in files]
            if bitmaps and "map.c" not in files:
                self.fellmap("generate", folder, "--seed", 1, "-o", bitmaps[0])
                for name in bitmaps:
                    self.assertTrue(indices(self.read(name)) == indices(files[name.lower()].read_bytes()), folder)
                    kept += 1
        self.assertGreater(kept, 10)


if __name__ == "__main__":
    unittest.main()
