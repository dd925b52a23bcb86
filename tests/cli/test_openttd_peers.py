"""Scenarios in the real OpenTTD, and real land on its way there."""
import json
import subprocess
import zipfile

from heightmaps import HeightmapTest, correlation, read_gray_png, unpack
from openttd import Scenario, largest_step, levels_of
from support import SHARED, need

PLAYS = need(SHARED / "tools/openttd-plays")
TILES = [need(SHARED / f"data/dem/{name}.hgt.zip") for name in ("N42E001", "N41E001")]
need("/usr/games/openttd")


class Game(HeightmapTest):
    def play(self):
        """Runs a.scn for 2,000 ticks, and checks that the game still has what we wrote."""
        done = subprocess.run([PLAYS, "a.scn"], cwd=self.folder, capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stderr)
        found, written = json.loads(done.stdout), Scenario(self.read("a.scn"))
        self.assertEqual([found[key] for key in ("highest", "river", "towns")],
                         [max(map(max, written.levels)), len(written.rivers()), len(written.towns())])
        self.assertGreater(min(found["river"], found["trees"], found["sea"]), 100)
        return written

    def test_generated_worlds_play_in_all_climates(self):
        for seed, climate in enumerate(("temperate", "arctic", "tropic", "toyland"), 1):
            with self.subTest(climate):
                self.fellmap("generate", "island", "--size", "256x256", "--seed", seed, "--climate", climate, "-o",
                             "a.scn")
                self.play()

    def test_the_pyrenees(self):
        north, south = (unpack(zipfile.ZipFile(path).read(path.stem), 1201, ">h") for path in TILES)
        both = north + south[1:]
        source = [[both[round(y * 2400 / 1023)][round(x * 1200 / 511)] for x in range(512)]
                  for y in range(1024)]
        self.write("towns.csv", "name,latitude,longitude\nAndorra la Vella,42.507,1.521\nTarragona,41.119,1.245\n")
        advice = self.fellmap("convert", *TILES, "a.png", "--to", "openttd", "--resample", "512x1024").err
        self.fellmap("convert", *TILES, "a.scn", "--resample", "512x1024", "--places", "towns.csv")
        scenario = self.play()
        self.assertEqual(set(scenario.towns()), {"Andorra la Vella", "Tarragona"})
        for levels in levels_of(read_gray_png(self.read("a.png")), advice), scenario.levels:
            self.assertEqual(largest_step(levels), 1)
            known = [pair for rows in zip(levels, source) for pair in zip(*rows) if pair[1] > -32768]
            self.assertGreater(correlation(*([values] for values in zip(*known))), 0.99)
            # The Pica d'Estats is at 42.667 north and 1.398 east.
            self.assertEqual(max(max(row[201:207]) for row in levels[167:174]), max(map(max, levels)))
