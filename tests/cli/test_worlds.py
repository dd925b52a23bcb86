"""World files: what they hold, their history, and that nothing breaks them."""
import fcntl
import gzip
import json
import random
import sqlite3
import struct
import subprocess
import time

from heightmaps import hills, pack, unpack
from support import FELLMAP, ROOT, CommandTest, labels_of, room_for, size_of


class WorldTest(CommandTest):
    def hills(self, side=300):
        noise = random.Random(1)
        self.write("hills.r16", struct.pack(f"<{side * side}H", *noise.choices(range(9000, 9090), k=side * side)))
        self.fellmap("convert", "hills.r16", "w.fell", "--size", f"{side}x{side}")

    def heights(self, name="w.fell"):
        return self.fellmap("convert", name, "-", "--to", "r16").stdout

    def land(self, *arguments, **more):
        return self.report("land", "w.fell", *arguments, **more)


class Contents(WorldTest):
    def test_a_hex_map_comes_back_with_its_terrain_and_can_be_edited_and_undone(self):
        ford = ROOT / "examples/ford/2p_Ford.map"
        self.fellmap("convert", ford, "w.fell", "--game-data", "none")
        self.assertEqual(self.report("balance", "w.fell"), self.report("balance", ford, "--game-data", "none"))
        self.assertTrue(self.report("edit", "w.fell", "resize", "--left", "1")["changed"])
        self.fellmap("edit", "w.fell", "paint", "Xu^Zz", "--at", "3,3", "-o", "./w.fell")
        self.assertFalse(self.report("edit", "w.fell", "paint", "Xu^Zz", "--at", "3,3")["changed"])
        self.assertEqual(labels_of(self.report("undo", "w.fell", "--steps", "2"))[1], "resize --left 1")
        self.fellmap("convert", "w.fell", "back.map")
        self.assertEqual(self.read("back.map"), ford.read_bytes())
        self.assertEqual(self.files(), ["back.map", "w.fell"])

    def test_the_set_is_a_copy_until_it_is_swapped(self):
        self.fellmap("terrain", "new", "Set")
        self.fellmap("terrain", "add", "Set", "Moor", "type=land", "fill_rate=3", "--template")
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", "50", "--terrain", "Set", "--fill", "Moor")
        draw = ["render", "w.fell", "--style", "icons", "--region", "0,0,2x2", "-o", "-"]
        picture = self.fellmap(*draw, "--terrain", "Set").stdout
        self.fellmap("terrain", "set", "Set", "Moor", "fill_rate=5", "image=")
        step = ["raise", "--at", "9,9", "--by", "0.1", "--dry-run"]
        self.assertEqual((self.land(*step)["price"], self.fellmap(*draw).stdout), (12.12, picture))
        self.assertEqual(self.report("terrain", "list", "w.fell", "Moor")["terrains"][0]["fill_rate"], 3)
        self.fellmap("terrain", "swap", "w.fell", "Set")
        self.assertEqual(self.land(*step)["price"], 20.2)
        self.fellmap("undo", "w.fell")
        self.assertEqual(self.land(*step)["price"], 12.12)

    def test_a_world_of_unknown_terrain_has_no_set(self):
        self.fellmap("new", "a.json", "--size", "2x2", "--fill", "Zork")
        self.fellmap("convert", "a.json", "w.fell")
        self.assertIn("no terrain set", self.fellmap("terrain", "list", "w.fell", code=1).err)

    def test_version_1_opens_whole(self):
        self.write("w.fell", gzip.decompress((ROOT / "tests/data/worlds/version-1.fell.gz").read_bytes()))
        self.fellmap("check", "w.fell")
        found = self.report("info", "w.fell")
        self.assertEqual((found["width"], found["height"], found["locations"]), (299, 127, {"Port": [7, 8]}))
        self.assertEqual((found["heights"]["lowest"], found["heights"]["highest"]), (50, 85))
        self.assertEqual(found["routes"], [{"kind": "track", "grade": 0.5, "tiles": [[10, 100], [280, 100]]}])
        self.assertEqual(found["objects"], {"track": 271, "tree": 1})
        self.assertEqual([entry["cells"] for entry in found["palette"] if entry["terrain"] == "Bedrock"], [1])
        self.assertEqual(self.read("w.fell")[60:64], b"\0\0\0\1")
        self.assertEqual(labels_of(self.report("redo", "w.fell")), ["lower --at 20,20 --by 5"])
        self.assertEqual(self.read("w.fell")[60:64], b"\0\0\0\2")
        self.fellmap("undo", "w.fell", "--steps", "6")
        self.assertEqual(self.heights(), struct.pack("<H", 500) * 300 * 128)

    def test_version_2_opens_whole(self):
        self.write("w.fell", gzip.decompress((ROOT / "tests/data/worlds/version-2.fell.gz").read_bytes()))
        self.fellmap("check", "w.fell")
        route, = self.report("info", "w.fell")["routes"]
        self.assertEqual(route["tiles"], [[15, 64], [125, 64]])
        self.assertEqual([(part["kind"], part["start_height"]) for part in route["structures"]],
                         [("tunnel", 50), ("bridge", 50)])
        self.fellmap("undo", "w.fell", "--steps", "4")
        self.assertEqual(self.heights(), struct.pack("<H", 500) * 128 * 128)

    def test_version_1_keeps_uneven_heights(self):
        self.write("w.fell", gzip.decompress((ROOT / "tests/data/worlds/version-1-hills.fell.gz").read_bytes()))
        self.assertTrue(self.heights() == pack(hills(260, 128)))

    def test_history_is_capped_and_frees_its_room(self):
        self.hills()
        self.fellmap("history", "w.fell", "--limit", "1")
        sizes = []
        for _ in range(30):
            self.land("raise", "--area", "0,0,300x300", "--by", "0.1")
            sizes.append((self.folder / "w.fell").stat().st_size)
        found = self.report("history", "w.fell")
        self.assertTrue(5 < len(found["steps"]) < 20 and found["bytes"] <= 1 << 20, found)
        self.assertLess(sizes[-1], sizes[20] * 1.05)
        self.assertEqual(self.report("history", "w.fell", "--clear")["steps"], [])
        self.assertIn("nothing to undo", self.fellmap("undo", "w.fell", code=1).err)


class Land(WorldTest):
    def setUp(self):
        super().setUp()
        self.fellmap("new", "w.fell", "--size", "170x128", "--height", "50")

    def height_at(self, x, y):
        return struct.unpack_from("<H", self.heights(), 2 * (y * 170 + x))[0]

    def test_a_dry_run_and_a_refusal_leave_the_file_alone(self):
        before = self.read("w.fell")
        found = self.land("raise", "--at", "9,9", "--by", "10.1", "--dry-run")
        self.assertEqual((found["moved"], found["volume"], found["extent"]),
                         (9, 2790.4, {"x": 8, "y": 8, "width": 3, "height": 3}))
        self.assertEqual(found["price"], 4 * (101 * 100 + 101 * 102 // 2 + 8 * 101) / 100)
        self.assertEqual(self.land("raise", "--at", "9,9", "--by", "10.1", "--budget", found["price"] - 0.01,
                                   code=1)["refusal"], "funds")
        self.assertEqual(self.land("lower", "--at", "9,9", "--by", "50.1", code=1)["refusal"], "range")
        self.assertEqual(self.read("w.fell"), before)
        self.land("raise", "--at", "9,9", "--by", "10.1", "--budget", found["price"])

    def test_bedrock_protects_its_corners_from_players(self):
        self.fellmap("edit", "w.fell", "paint", "Bedrock", "--at", "10,10")
        refusal = self.fellmap("land", "w.fell", "raise", "--at", "13,11", "--by", "20.1", code=1).err
        self.assertRegex(refusal, r"vertex 11,10 is protected \(bedrock lock\).* 13,11")
        self.land("raise", "--at", "13,11", "--by", "20")
        self.land("raise", "--at", "13,11", "--by", "1", "--override-locks")

    def test_exact_grades_round_the_running_total(self):
        self.land("route", "track", "--at", "10,10", "--at", "19,10", "--grade", "0.5")
        self.assertEqual([self.height_at(x, 11) - 500 for x in range(10, 16)], [0, 1, 2, 2, 3, 4])
        self.land("route", "road", "--at", "30,30", "--at", "39,39", "--grade", "-10", "--height", "60")
        self.assertEqual([self.height_at(*at) for at in [(30, 30), (31, 30), (30, 31), (40, 40)]], [600, 589, 589, 374])

    def test_routes_cross_on_the_level_and_break_where_they_are_removed(self):
        self.land("raise", "--at", "50,50", "--radius", "6", "--by", "3")
        self.land("route", "road", "--at", "50,10", "--at", "50,90")
        self.land("route", "track", "--at", "10,50", "--at", "90,50", "--max-grade", "1")
        self.assertEqual(self.land("raise", "--at", "20,50", "--by", "1", code=1)["refusal"], "protected")
        self.assertEqual(self.land("remove", "--area", "19,50,2x1")["destroyed"], 2)
        self.land("raise", "--at", "20,50", "--by", "1")
        self.assertEqual([route["tiles"] for route in self.report("info", "w.fell")["routes"]],
                         [[[50, 10], [50, 90]], [[10, 50], [18, 50]], [[21, 50], [90, 50]]])

    def test_routes_cross_and_join_one_that_climbs(self):
        self.land("route", "road", "--at", "40,50", "--at", "60,50", "--grade", "5")
        road = [self.height_at(x, 50) for x in range(40, 62)]
        self.land("route", "track", "--at", "50,10", "--at", "50,90", "--max-grade", "2")
        self.land("route", "road", "--at", "45,50", "--at", "45,70")
        rows = unpack(self.heights(), 170)
        self.assertEqual((rows[50][40:62], rows[51][40:62]), (road, road))
        middle = [(row[50] + row[51]) / 2 for row in rows[10:92]]
        self.assertLessEqual(max(abs(a - b) for a, b in zip(middle, middle[1:])), 4)  # 2% is 3.2 steps a tile.
        for grade in (["--grade", "0"], ["--max-grade", "2", "--height", "50"]):
            self.assertEqual(self.land("route", "track", "--at", "55,48", "--at", "55,60", *grade,
                                       code=1)["refusal"], "protected")

    def test_the_letter_case_of_a_kind_does_not_count(self):
        self.fellmap("terrain", "new", "Set")
        self.fellmap("terrain", "add", "Set", "Grass", "buildings=Inn, ROAD")
        self.fellmap("terrain", "swap", "w.fell", "Set")
        for x, kind in enumerate(["inn", "Inn", "Tree"]):
            self.land("place", kind, "--at", f"{x},5")
        self.land("route", "Road", "--at", "1,1", "--at", "3,1")
        self.assertIn("as a route", self.fellmap("land", "w.fell", "place", "road", "--at", "9,9", code=1).err)
        self.assertEqual(self.report("info", "w.fell")["objects"], {"inn": 2, "tree": 1, "road": 3})

    def test_writing_a_world_over_itself_keeps_its_history(self):
        (self.folder / "link.fell").symlink_to("w.fell")
        self.land("raise", "--at", "5,5", "--by", "1", "-o", "link.fell")
        self.fellmap("edit", "w.fell", "paint", "Forest", "--at", "3,3", "-o", "w.fell", "--to", "fell")
        shrink = ["convert", "w.fell", "w.fell", "--resample", "128x128"]
        self.assertIn("lose its history", self.fellmap(*shrink, code=1).err)
        self.assertEqual(len(self.report("history", "w.fell")["steps"]), 2)
        self.assertEqual(size_of(self.report(*shrink, "--lossy")), [128, 128])

    def test_objects_obey_the_terrain_and_cost_a_fee_to_clear(self):
        self.fellmap("edit", "w.fell", "paint", "Forest", "--area", "0,0,20x20")
        self.assertIn("allows no house", self.fellmap("land", "w.fell", "place", "house", "--at", "5,5", code=1).err)
        bare = self.land("raise", "--at", "5,5", "--by", "1", "--dry-run")["price"]
        self.land("place", "tree", "--at", "5,5", "--triangle", "north", "--triangle", "west")
        self.assertEqual([self.report("info", "w.fell", "--at", at)["point"].get("object")
                          for at in ("5.5,5.1", "5.5,5.9")], ["tree", None])
        found = self.land("raise", "--at", "5,5", "--by", "1")
        fee = self.report("terrain", "list", "default", "Forest")["terrains"][0]["clearing_rate"]
        self.assertAlmostEqual(found["price"], bare + fee)
        self.assertEqual(found["losses"], [{"kind": "tree", "tile": [5, 5]}] * 2)
        self.land("place", "house", "--at", "50,50")
        self.assertIn("taken by a house", self.fellmap("land", "w.fell", "place", "farm", "--at", "50,50", code=1).err)

    def test_limits_and_wrong_usage(self):
        self.assertIn("above 1024 m", self.fellmap("land", "w.fell", "level", "--at", "1,1", "--to", "1025").err)
        self.assertEqual(self.land("raise", "--at", "1,1", "--by", "1", "--no-height-warning")["problems"], [])
        self.assertIn("128 to 65536", self.fellmap("new", "a.fell", "--size", "127x128", "--height", "1", code=2).err)
        self.assertIn("170x128", self.fellmap("land", "w.fell", "smooth", "--at", "170,0", code=1).err)
        for wrong in (["raise", "--at", "1,1"], ["raise", "--by", "1"], ["raise", "--at", "1,1", "--by", "0.05"],
                      ["place", "--at", "1,1"], ["route", "--at", "1,1"], ["smooth", "--at", "1,1", "--by", "1"]):
            self.fellmap("land", "w.fell", *wrong, code=2)

    def test_other_commands_do_not_pass_over_heights(self):
        self.land("raise", "--at", "5,5", "--by", "1", "-o", "b.fell")
        self.assertEqual(self.report("diff", "w.fell", "b.fell", code=1)["land"], 1)
        self.assertIn("drops the heights", self.fellmap("convert", "w.fell", "w.json").err)
        self.assertIn("cannot be merged",
                      self.fellmap("merge", "w.json", "w.fell", "b.fell", "-o", "c.fell", code=1).err)


class Mishaps(WorldTest):
    EDIT = ["land", "w.fell", "raise", "--area", "20,20,260x260", "--by", "7"]

    def states(self):
        self.hills()
        original, before = self.read("w.fell"), self.heights()
        start = time.perf_counter()
        self.fellmap(*self.EDIT)
        return original, before, self.heights(), time.perf_counter() - start

    def test_a_kill_at_any_moment_leaves_the_world_as_before_or_after(self):
        original, before, after, seconds = self.states()
        moments = random.Random(1)
        for _ in range(200):
            self.write("w.fell", original)
            with subprocess.Popen([FELLMAP, *self.EDIT], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
                time.sleep(moments.uniform(0.2, 1.1) * seconds)
                process.kill()
            self.assertIn(self.heights(), (before, after))
            (self.folder / "w.fell-journal").unlink(missing_ok=True)

    def test_a_full_disk_leaves_the_world_as_before(self):
        original, before, _, _ = self.states()
        for room in (0, 5000, len(original), len(original) + 30000):
            self.write("w.fell", original)
            done = self.fellmap(*self.EDIT, code=1, preexec_fn=room_for(room))
            self.assertIn("w.fell: error: cannot write it", done.err)
            self.assertEqual((self.heights(), self.report("history", "w.fell")["steps"]), (before, []))

    def test_a_second_writer_is_told_and_quick_ones_take_turns(self):
        self.fellmap("new", "w.fell", "--size", "128x128", "--height", "50")
        step = ["land", "w.fell", "raise", "--at", "1,1", "--by", "1"]
        with open(self.folder / "w.fell") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assertIn("another program is changing it", self.fellmap(*step, code=1).err)
            self.fellmap(*step, "--dry-run")
        writers = [subprocess.Popen([FELLMAP, *step], cwd=self.folder, stdout=subprocess.DEVNULL) for _ in range(4)]
        done = sum(writer.wait() == 0 for writer in writers)
        self.assertEqual(self.report("info", "w.fell", "--at", "1,1")["point"]["meters"], 50 + done)

    def test_a_bad_file_is_named_as_such_and_left_alone(self):
        self.hills()
        good = self.read("w.fell")
        database = sqlite3.connect(self.folder / "w.fell")
        database.execute("PRAGMA user_version = 3")
        database.close()
        for contents, cause in [(self.read("w.fell"), "newer fellmap"), (good[:-1], "truncated"), (b"", "truncated"),
                                (good[:len(good) // 8192 * 4096], "truncated"), (b"hello" * 999, "no world file"),
                                (good[:30000] + bytes(8192) + good[38192:], "damaged")]:
            self.write("w.fell", contents)
            for command in (self.EDIT, ["check", "w.fell"]):
                self.assertRegex(self.fellmap(*command, code=1).err, f"w.fell: error: .*{cause}")
            self.assertEqual(self.read("w.fell"), contents)

    def test_check_finds_damage_that_no_read_meets(self):
        self.hills()
        self.assertEqual(self.report("check", "w.fell")["problems"], [])

        # SQLite's header has the size of a page at 16, and their number at 28. The new page belongs to nothing.
        good = self.read("w.fell")
        page = int.from_bytes(good[16:18], "big")
        self.write("w.fell", good[:28] + (len(good) // page + 1).to_bytes(4, "big") + good[32:] + bytes(page))
        self.fellmap("convert", "w.fell", "out.r16")
        self.assertIn("damaged: its pages do not fit together", self.fellmap("check", "w.fell", code=1).err)

    def test_no_flipped_bit_goes_unnoticed(self):
        self.hills(130)
        self.land("raise", "--at", "5,5", "--by", "30")
        good, expected = self.read("w.fell"), self.heights()
        flips = random.Random(2)
        for _ in range(150):
            at = flips.randrange(len(good) // 4096) * 4096 + flips.choice([flips.randrange(120), flips.randrange(4096)])
            self.write("w.fell", good[:at] + bytes([good[at] ^ 1 << flips.randrange(8)]) + good[at + 1:])
            done = subprocess.run([FELLMAP, "convert", "w.fell", "out.r16", "--json"], cwd=self.folder,
                                  capture_output=True, timeout=60)
            self.assertTrue(json.loads(done.stdout)["problems"] if done.returncode else
                            self.read("out.r16") == expected)
