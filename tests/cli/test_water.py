"""Sea, rivers and weather through the command."""
import os

from heightmaps import HeightmapTest, grid, pack, read_gray_png, unpack
from support import labels_of


def coast(x, y):
    """Sea in the west, a valley that runs into it, and a pit below sea level in the northeast."""
    return min(250 + 3 * x + 4 * abs(y - 100), 280 + 40 * max(abs(x - 150), abs(y - 30)))


class Water(HeightmapTest):
    def start(self, *options):
        self.fellmap("convert", self.world(grid(200, 160, coast)), "in.r16")
        self.fellmap("convert", "in.r16", "w.fell", *options)

    def land(self, *arguments, **more):
        return self.report("land", "w.fell", *arguments, **more)

    def water(self, name="w.fell"):
        return unpack(self.fellmap("convert", name, "-", "--to", "r16", "--plane", "water").stdout, 200)

    def test_the_three_kinds_of_sea(self):
        for sea, expected in (("all", (320, 320)), ("connected", (320, 0)), ("none", (0, 0))):
            self.start("--sea", sea)
            self.assertEqual((self.water()[100][5], self.water()[30][150]), expected)
            self.fellmap("convert", "w.fell", "same.fell", "--resample", "200x160")
            self.assertEqual(self.water("same.fell"), self.water())
        self.fellmap("new", "sunk.fell", "--size", "128x128", "--height", "31.9")
        self.assertEqual(self.report("info", "sunk.fell")["heights"]["wet"], 128 * 128)

    def test_a_dry_run_tells_what_would_flood_and_be_lost(self):
        self.start("--sea", "connected")
        self.land("level", "--area", "148,28,5x5", "--to", "30")
        self.land("place", "tree", "--at", "151,31")
        before = self.read("w.fell")
        trench = ["lower", "--at", "5,100", "--at", "148,28", "--radius", "1", "--to", "31"]
        self.assertEqual(self.land(*trench, code=1)["refusal"], "protected")
        plan = self.land(*trench, "--override-locks", "--dry-run")
        self.assertEqual((plan["losses"], self.read("w.fell")), ([{"kind": "tree", "tile": [151, 31]}], before))
        dry = sum(row.count(0) for row in self.water())
        self.assertIn(f"{plan['flooded']} vertices flood",
                      self.fellmap("land", "w.fell", *trench, "--override-locks").out)
        self.assertEqual(sum(row.count(0) for row in self.water()), dry - plan["flooded"])

    def test_a_spring_runs_to_the_sea_and_is_undone(self):
        self.start()
        dry = self.water()
        self.assertEqual(self.land("spring", "--at", "120,100")["rivers"], 120 - 23)
        self.assertFalse(self.land("spring", "--at", "120,100")["changed"])
        self.assertEqual(self.water()[100][24:121], [coast(x, 100) for x in range(24, 121)])
        self.assertIn("river lock", self.fellmap("land", "w.fell", "raise", "--at", "60,102", "--by", "1", code=1).err)
        self.assertIn("touches the sea", self.fellmap("land", "w.fell", "spring", "--at", "5,100", code=1).err)
        self.assertIn("has no spring", self.fellmap("land", "w.fell", "spring", "--at", "9,9", "--remove", code=1).err)
        self.fellmap("undo", "w.fell")
        self.assertEqual(self.water(), dry)

    def test_rivers_report_their_reaches(self):
        self.fellmap("new", "w.fell", "--size", "200x160", "--height", "40")
        report = self.land("rivers")
        self.assertGreater(report["reach_count"], 0)
        self.assertEqual({(reach["lowest"], reach["highest"]) for reach in report["reaches"]}, {(40, 40)})
        self.assertEqual(self.report("info", "w.fell")["reaches"], report["reaches"])

    def test_flow_counts_what_drains_through_each_vertex(self):
        self.world(grid(200, 160, lambda x, y: 1000 - y), "w.fell")
        self.fellmap("convert", "w.fell", "flow.png", "--plane", "flow", "--region", "50,0,9x20")
        rows = read_gray_png(self.read("flow.png"))
        self.assertEqual([rows[y][0] for y in (1, 2, 4, 16)], [0, 2048, 4096, 8192])
        self.assertIn("as it is", self.fellmap("convert", "w.fell", "flow.glb", "--plane", "flow", code=1).err)

    def test_working_data_that_outgrows_memory_goes_to_a_file(self):
        self.write("in.r16", b"".join(pack([[6000 - y]]) * 5200 for y in range(5200)))
        self.fellmap("convert", "in.r16", "w.fell")
        flow = ["--plane", "flow", "--region", "5000,0,40x5199"]
        self.fellmap("convert", "in.r16", "memory.png", *flow)
        self.assertIn("TMPDIR", self.fellmap("convert", "w.fell", "file.png", *flow, code=1,
                                             env={**os.environ, "TMPDIR": "missing"}).err)
        self.fellmap("convert", "w.fell", "file.png", *flow, env={**os.environ, "TMPDIR": "."})
        self.assertEqual(self.read("file.png"), self.read("memory.png"))
        self.assertEqual(self.files(), ["file.png", "in.r16", "memory.png", "w.fell"])

    def test_cropping_opens_a_pit_to_the_sea(self):
        self.start("--sea", "connected")
        self.land("level", "--area", "148,28,5x5", "--to", "30")
        self.land("place", "tree", "--at", "151,31")
        self.land("place", "tree", "--at", "100,100")
        self.assertIn("destroys 1 object", self.fellmap("edit", "w.fell", "resize", "--top", "-30").err)
        self.assertEqual(self.water()[1][151], 320)
        self.fellmap("undo", "w.fell")
        self.assertEqual(self.water()[31][151], 0)

    def test_resampling_says_that_it_drops_the_springs(self):
        self.start()
        crop = ["convert", "w.fell", "part.fell", "--resample", "150x150"]
        self.assertNotIn("springs", self.fellmap(*crop).err)
        self.land("spring", "--at", "120,100")
        self.assertIn("drops the map's springs", self.fellmap(*crop).err)
        self.assertIn("springs:   0", self.fellmap("land", "part.fell", "rivers", "--catchment", "99999").out)

    def test_a_drawn_seed_is_kept_in_the_history(self):
        self.start()
        seed = self.land("quake", "--at", "100,100")["seed"]
        shaken = self.water(), self.fellmap("convert", "w.fell", "-", "--to", "r16").stdout
        self.assertEqual(labels_of(self.report("undo", "w.fell")), [f"quake --at 100,100 --seed {seed}"])
        self.land("quake", "--at", "100,100", "--seed", seed)
        self.assertEqual((self.water(), self.fellmap("convert", "w.fell", "-", "--to", "r16").stdout), shaken)

    def test_wrong_usage(self):
        self.start()
        for arguments in (["rivers", "--at", "1,1"], ["fill-pits", "--connect", "6"], ["rivers", "--breach", "11"],
                          ["quake"], ["erode", "--ticks", "3", "--strength", "50"], ["drain"]):
            self.fellmap("land", "w.fell", *arguments, code=2)
