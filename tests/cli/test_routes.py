"""Bridges, tunnels, found lines and networks, and editing the worlds that have them."""
import json
import math
import random
import shutil
import struct

from heightmaps import SEA, HeightmapTest, grid, steepest


def valley(x, y):
    return 500 + y + 2 * abs(x - 64)


class RouteTest(HeightmapTest):
    def start(self, function, width=128, height=128):
        (self.folder / "w.fell").unlink(missing_ok=True)
        self.world(grid(width, height, function), "w.fell")

    def land(self, order, world="w.fell", **more):
        return self.report("land", world, *order.split(), **more)

    def refusal(self, order):
        return self.fellmap("land", "w.fell", *order.split(), code=1).err

    def routes(self, world="w.fell"):
        return self.report("info", world)["routes"]

    def structures(self, order):
        return self.land(order)["route"]["structures"]


class Structures(RouteTest):
    def test_a_brook_gets_a_bridge_and_stays_as_it_is(self):
        self.start(valley)
        self.land("spring --at 64,120")
        water, heights = self.water(), self.heights("w.fell")
        found = self.land("route track --at 20,60 --at 110,60")
        bridge, = found["route"]["structures"]
        self.assertEqual((bridge["kind"], bridge["from"], bridge["to"]), ("bridge", [61, 60], [66, 60]))
        self.assertGreaterEqual(min(bridge["start_height"], bridge["end_height"]), 56.4)
        self.assertEqual(self.water(), water)
        self.assertEqual([row[62:67] for row in self.heights("w.fell")], [row[62:67] for row in heights])
        # 1000 a tile, and 80 for each meter above the ground.
        self.assertTrue(6000 < bridge["price"] < 6000 + 6 * 80 * 2 and bridge["price"] < found["price"])
        self.assertIn("bridge of 6 tiles from 61,60", self.fellmap("info", "w.fell").out)
        self.assertEqual(self.land("route track --at 20,60 --at 110,60")["price"], 0)
        self.assertEqual(len(self.structures("route track --at 20,61 --at 110,61")), 1)

    def test_a_placed_bridge_is_crossed_and_kept(self):
        self.start(valley)
        self.land("spring --at 64,120")
        self.land("place bridge --at 64,60")
        self.assertEqual(self.land("route track --at 20,60 --at 110,60 --override-locks")["destroyed"], 0)

    def test_ships_get_clearance_and_the_open_sea_is_named(self):
        self.start(lambda x, y: SEA - 20 if abs(x - 100) < (5 if y < 64 else 30) else SEA + 20, 200)
        bridge, = self.structures("route road --at 20,20 --at 180,20")
        self.assertGreaterEqual(min(bridge["start_height"], bridge["end_height"]), 40 - 2 * 1.6)
        self.assertRegex(self.refusal("route road --at 20,110 --at 180,110"), r"tile \d+,110 .* too far from land")
        self.assertLess(min(y for _, y in self.land("route road --at 20,110 --at 180,110 --find")["route"]["tiles"]),
                        84)

    def test_a_tunnel_and_a_viaduct_are_built_on_request(self):
        self.start(lambda x, y: 1000 + max(0, 600 - 60 * abs(x - 35)) - max(0, 500 - 50 * abs(x - 90)))
        line = "route track --at 5,64 --at 120,64"
        earth = self.land(line + " --dry-run")
        built = self.land(line + " --structures")
        self.assertEqual(earth["route"]["structures"], [])
        self.assertEqual([part["kind"] for part in built["route"]["structures"]], ["tunnel", "bridge"])
        self.assertLess(built["price"], earth["price"] / 2)
        self.assertEqual(self.heights("w.fell")[64][35], 1600)

        self.assertIn("would lose its cover", self.refusal("lower --at 35,64 --by 58"))
        self.assertIn("would lose its clearance", self.refusal("raise --at 90,64 --radius 1 --by 58"))
        self.assertEqual(self.structures("route road --at 90,30 --at 90,100"), [])
        self.assertEqual(self.land("remove --at 88,64")["losses"][0]["kind"], "bridge")
        self.assertEqual([len(route.get("structures", [])) for route in self.routes() if route["kind"] == "track"],
                         [1, 0])

    def test_a_route_at_another_height_is_crossed_above_or_below(self):
        self.start(lambda x, y: 1000)
        self.land("route road --at 64,10 --at 64,110")
        for y, height, kind in (30, 110, "bridge"), (80, 88, "tunnel"):
            part, = self.structures(f"route track --at 20,{y} --at 110,{y} --grade 0 --height {height}")
            self.assertEqual((part["kind"], part["start_height"]), (kind, height))
        self.assertIn("structure lock", self.refusal("route track --at 20,55 --at 110,55 --grade 0 --height 103"))
        self.assertEqual(self.routes()[0]["tiles"], [[64, 10], [64, 110]])

    def test_pictures_and_meshes_show_them(self):
        self.start(lambda x, y: 1000 - max(0, 500 - 50 * abs(x - 64)))
        self.land("route road --at 30,64 --at 100,64 --grade 0 --structures")
        self.fellmap("convert", "w.fell", "a.glb", "--region", "62,60,4x8")
        data = self.read("a.glb")
        scene = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
        self.assertEqual(scene["accessors"][0]["max"][1], 100)
        self.assertEqual(scene["accessors"][0]["count"], 5 * 9 + 4 * 8 + 4 * 3 * 24)

        def picture():
            return self.fellmap("render", "w.fell", "--region", "62,62,4x5", "--cell", 8, "-o", "-").stdout
        bridged = picture()
        self.land("remove --whole --at 64,64")
        self.assertNotEqual(picture(), bridged)


class Finding(RouteTest):
    def test_a_line_goes_around_a_hill_and_through_its_waypoints(self):
        self.start(lambda x, y: 500 + max(0, min(1200, 2400 - 100 * max(abs(x - 128), abs(y - 128)))), 256, 256)
        self.assertEqual(self.land("route track --at 20,128 --at 236,128 --find --dry-run")["price"], 0)
        self.land("route road --at 20,128 --at 128,30 --at 236,128 --find")
        self.assertIn("with a road", self.fellmap("info", "w.fell", "--at", "128.5,30.5").out)

    def test_a_line_winds_up_a_steep_slope_in_wide_bends(self):
        self.start(lambda x, y: 500 + 12 * x, 160, 256)
        found = self.land("route track --at 20,128 --at 140,128 --find")
        self.assertGreater(found["route"]["meters"], 144 / 0.02)
        heights = self.heights("w.fell")
        self.assertAlmostEqual(heights[128][140], 500 + 12 * 140, delta=15)
        self.assertLessEqual(steepest(heights), 100)
        tiles = found["route"]["tiles"]
        legs = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(tiles, tiles[1:])]
        self.assertGreaterEqual(min(max(map(abs, leg)) for leg in legs[1:-1]), 5)
        self.assertTrue(all((a[0] * b[0] + a[1] * b[1]) / math.hypot(*a) / math.hypot(*b) > 0.7 for a,
                            b in zip(legs, legs[1:])))

    def test_a_line_may_cross_itself(self):
        self.start(lambda x, y: 500 + 2 * x + y)
        self.land("route road --at 36,43 --at 43,55 --at 49,47 --at 42,56 --find")
        self.land("route track --at 20,100 --at 80,100 --at 80,70 --at 50,70 --at 50,120 --find")

    def test_no_line_ends_in_the_air(self):
        self.start(lambda x, y: 500 + 60 * min(max(64 - x, 0), 12))
        found = self.land("route road --at 50,64 --at 66,64 --find")["route"]
        self.assertNotIn([66, 64], [part["to"] for part in found["structures"]])
        self.assertLess(self.heights("w.fell")[64][66], 530)

    def test_locks_are_respected_and_named(self):
        self.start(lambda x, y: 500 + (x * 7 + y * 13) % 10 + 40 * (x == 100), 200, 200)
        self.land("lock --area 100,0,1x170")
        line = "route track --at 20,40 --at 180,40 --find"
        self.assertGreaterEqual(max(y for _, y in self.land(line + " --dry-run")["route"]["tiles"]), 170)
        self.land("lock --area 100,0,1x200")
        self.assertRegex(self.refusal(line), r"no way was found.* 100,\d+ is protected \(author lock\)")

    def test_the_budget_buys_a_longer_line_or_names_the_price(self):
        line = "route track --at 10,20 --at 118,20 --find --dry-run"
        self.start(lambda x, y: 500 + max(0, 60 - 10 * abs(x - 64)) * (y < 60))
        price = self.land(line)["price"]
        self.assertEqual(self.land(line + f" --budget {price}")["price"], price)
        self.assertLess(self.land(line + f" --budget {price - 1}")["price"], price)
        self.start(lambda x, y: 500 + max(0, 60 - 10 * abs(x - 64)))
        self.assertEqual(self.land(line + " --budget 5", code=1)["refusal"], "funds")

    def test_lowland_lines_on_a_continent_are_built(self):
        self.fellmap("generate", "continent", "--size", "1024x1024", "--seed", 3, "-o", "w.fell")
        heights, water = self.heights("w.fell"), self.water()
        draw = random.Random(1)
        built = tried = 0
        while tried < 60:
            x, y, angle, length = draw.randrange(1023), draw.randrange(1023), draw.uniform(0, 6.3), draw.uniform(62,
                                                                                                                 150)
            ends = [(x, y), (int(x + length * math.cos(angle)), int(y + length * math.sin(angle)))]
            if all(0 <= x < 1023 and 0 <= y < 1023 and heights[y][x] < 620 and
                   not any(water[y][x:x + 2] + water[y + 1][x:x + 2]) for x, y in ends):
                tried += 1
                built += not self.fellmap("land", "w.fell", "route", "track", "--find", "--dry-run",
                                          *(f"--at={x},{y}" for x, y in ends), code=None).returncode
        self.assertGreaterEqual(built, 57)


class Networks(RouteTest):
    def setUp(self):
        super().setUp()
        self.start(lambda x, y: round(600 + 90 * math.sin(x / 9) + 60 * math.cos(y / 11 + x / 30)))

    def test_tracks_run_side_by_side(self):
        for y in 40, 41, 42:
            self.land(f"route track --at 10,{y} --at 115,{y}")
        for shift in 0, 1:
            self.land(f"route track --at {10 + shift},60 --at {60 + shift},110")
        self.assertEqual(len(self.routes()), 5)

    def test_a_second_track_follows_the_first_over_its_structures(self):
        self.start(lambda x, y: 1000 + max(0, 600 - 60 * abs(x - 35)) - max(0, 500 - 50 * abs(x - 90)))
        first, second = (self.structures(f"route track --at 5,{y} --at 120,{y}" + more) for y,
                         more in [(64, " --structures"), (65, "")])
        self.assertEqual([part["kind"] for part in second], ["tunnel", "bridge"])
        for a, b in zip(first, second):
            self.assertAlmostEqual(a["start_height"], b["start_height"], delta=1)

        self.start(lambda x, y: 1000 + max(0, 600 - 60 * abs(x - 50)))
        self.land("route track --at 10,10 --at 100,100 --structures")
        self.assertEqual([part["kind"] for part in self.structures("route track --at 11,10 --at 101,100")], ["tunnel"])

    def test_a_route_is_removed_whole_but_for_its_crossings(self):
        self.land("route track --at 10,40 --at 115,40")
        self.land("route road --at 60,10 --at 60,90")
        self.land("route track --at 30,40 --at 50,80 --find")
        others = self.routes()[1:]
        self.assertEqual(self.land("remove --whole --at 100,40")["routes"], 1)
        self.assertEqual(self.routes(), others)
        self.assertEqual(self.report("info", "w.fell")["objects"]["road"], 81)
        self.assertIn("no route", self.refusal("remove --whole --at 100,40"))


class BuiltWorlds(RouteTest):
    def setUp(self):
        super().setUp()
        self.start(valley, 160, 160)
        self.land("spring --at 64,150")
        self.land("route track --at 20,60 --at 110,60")

    def test_a_region_keeps_routes_objects_locks_and_rivers(self):
        self.land("place tree --at 30,30")
        self.land("lock --at 40,40")
        self.fellmap("convert", "w.fell", "part.fell", "--region", "10,5,130x130")
        self.fellmap("edit", "w.fell", "resize", "--left", -10, "--top", -5, "--right", -19, "--bottom", -24, "-o",
                     "cropped.fell")
        self.fellmap("diff", "part.fell", "cropped.fell")
        self.assertEqual(self.routes("part.fell")[0]["structures"][0]["from"], [51, 55])
        self.assertEqual(self.report("diff", "w.fell", "part.fell", code=1)["land"], 1)  # The new spring.

        water = self.water("part.fell")
        self.land("spring --at 5,120", "part.fell")
        self.land("spring --remove --at 5,120", "part.fell")
        self.assertEqual(self.water("part.fell")[:-1], water[:-1])

    def test_a_drained_polder_stays_dry(self):
        self.start(lambda x, y: SEA + 30 if 40 <= x < 45 or x > 140 or not 10 < y < 140 else SEA - 20, 160, 160)
        self.land("drain --at 100,80")
        self.fellmap("convert", "w.fell", "part.fell", "--region", "0,0,150x150")
        self.fellmap("edit", "w.fell", "rotate", 180)
        self.assertEqual((self.water("part.fell")[80][100], self.water()[79][59]), (0, 0))

    def test_rivers_stay_through_a_resize_also_when_they_settle_again(self):
        self.fellmap("generate", "continent", "--size", "512x512", "--seed", 3, "-o", "a.fell")
        self.fellmap("edit", "a.fell", "resize", "--left", 10, "--top", 3, "-o", "b.fell")
        found = self.report("diff", "a.fell", "b.fell", code=1)
        self.assertEqual((found["cells"], found["land"], found["offset"]["x"]), ([], 0, 10))
        for world in "a.fell", "b.fell":
            self.land("rivers --catchment 900 --breach 0", world)
        self.assertTrue([row[10:] for row in self.water("b.fell")[3:]] == self.water("a.fell"))

    def test_scaling_takes_the_water_and_the_bridges_along(self):
        bridge = self.routes()[0]["structures"][0]
        wet = self.report("info", "w.fell")["heights"]["wet"]
        self.fellmap("convert", "w.fell", "half.fell", "--z-scale", 0.5)
        self.land("scale --z-scale 0.5")
        self.fellmap("diff", "w.fell", "half.fell")
        route, = self.routes()
        self.assertAlmostEqual(route["structures"][0]["start_height"], 32 + (bridge["start_height"] - 32) / 2,
                               delta=0.06)
        self.assertEqual((route["max_grade"], self.report("info", "w.fell")["heights"]["wet"]), (1, wet))
        self.assertEqual(self.heights("w.fell")[10][10], SEA + (valley(10, 10) - SEA) / 2)
        self.assertIn("more than 10 m", self.refusal("scale --z-scale 90"))

    def test_a_mask_brings_its_heights_but_moves_nothing_that_is_built(self):
        self.fellmap("new", "sea.fell", "--size", "256x256", "--height", 10)
        self.fellmap("new", "hill.fell", "--size", "128x128", "--height", 50)
        self.fellmap("edit", "sea.fell", "mask", "hill.fell", "--at", "20,20")
        self.assertEqual(self.heights("sea.fell")[50][15:22], [100, 100, 200, 300, 400, 500, 500])
        self.assertEqual(self.water("sea.fell")[50][17:21], [SEA, SEA, 0, 0])
        self.assertIn("structure lock",
                      self.fellmap("edit", "w.fell", "mask", "hill.fell", "--at", "20,20", code=1).err)

    def merge(self, ours, theirs, *options, code=0):
        for name, orders in ("ours.fell", ours), ("theirs.fell", theirs):
            shutil.copy(self.folder / "w.fell", self.folder / name)
            for order in orders:
                self.land(order, name)
        return self.fellmap("merge", "w.fell", "ours.fell", "theirs.fell", "-o", "out.fell", "--force", *options,
                            code=code).err

    def test_two_peoples_work_is_merged(self):
        ours = ["route road --at 10,100 --at 120,100", "place tree --at 5,5", "remove --at 30,60"]
        theirs = ["place house --at 9,9", "raise --at 130,20 --radius 3 --by 20", "remove --at 100,60",
                  "lock --at 99,99"]
        self.merge(ours, theirs)
        for order in theirs:
            self.land(order, "ours.fell")
        self.fellmap("diff", "ours.fell", "out.fell")
        self.fellmap("check", "out.fell")

    def test_a_merge_into_ours_is_one_undo_step(self):
        self.merge(["place tree --at 5,5"], ["route road --at 10,100 --at 120,100"])
        self.fellmap("edit", "theirs.fell", "resize", "--left", 4)
        self.fellmap("merge", "w.fell", "ours.fell", "theirs.fell", "-o", "out.fell", "--force")
        self.fellmap("merge", "w.fell", "ours.fell", "theirs.fell", "-o", "ours.fell")
        self.fellmap("diff", "ours.fell", "out.fell")
        self.fellmap("undo", "ours.fell", "--steps", 2)
        self.fellmap("diff", "ours.fell", "w.fell")

    def test_a_new_route_keeps_its_crossing_with_a_removed_one(self):
        self.merge(["remove --whole --at 25,60"], ["route road --at 30,10 --at 30,100"])
        self.assertEqual([route["tiles"] for route in self.routes("out.fell")], [[[30, 10], [30, 100]]])

    def test_a_route_that_loses_a_conflict_goes_whole(self):
        viaduct = "route track --at 10,100 --at 50,100 --height 90 --grade 0 --structures"
        for other in ["raise --at 30,100 --radius 1 --by 25",
                      "route road --at 30,80 --at 30,130 --height 91 --grade 0 --structures"]:
            self.assertIn("took its room", self.merge([viaduct], [other], code=1))
            self.fellmap("diff", "ours.fell", "out.fell")
            self.merge([viaduct], [other], "--prefer", "theirs")
            self.fellmap("diff", "theirs.fell", "out.fell")

    def test_a_flip_conflicts_with_any_other_change(self):
        self.start(lambda x, y: 500 + 30 * (x == y == 20))
        self.merge([], ["route road --at 10,80 --at 40,80"])
        self.fellmap("edit", "ours.fell", "flip", "horizontal")
        merging = ["merge", "w.fell", "ours.fell", "theirs.fell", "-o", "out.fell", "--force"]
        self.assertIn("ours flipped or turned", self.fellmap(*merging, code=1).err)
        self.fellmap("merge", "w.fell", "w.fell", "ours.fell", "-o", "out.fell", "--force")
        self.fellmap("diff", "ours.fell", "out.fell")

    def test_conflicts_are_named_by_their_place(self):
        ours = ["raise --at 20,20 --by 5", "place house --at 130,130"]
        theirs = ["raise --at 20,20 --by 8", "lower --at 130,130 --by 1", "raise --at 100,20 --by 3"]
        said = self.merge(ours, theirs, code=1)
        self.assertIn("conflict at vertex 20,20: both sides moved the land", said)
        self.assertRegex(said, "conflict at vertex 130,130: one side built there")
        self.assertEqual([self.heights("out.fell")[20][x] - valley(x, 20) for x in (20, 100)], [50, 30])
        self.merge(ours, theirs, "--prefer", "theirs")
        self.assertEqual(self.heights("out.fell")[20][20] - valley(20, 20), 80)
        self.assertNotIn("house", self.report("info", "out.fell")["objects"])
