"""Landscaping in the editor gives the worlds and the prices of `fellmap land`."""
import math
import shutil
import struct

from driver import EditorTest

SIDE = 128


def money(price):
    return f"{price:,.4f}".rstrip("0").rstrip(".")


def height(x, y):
    """A valley that falls to the sea in the west, between uneven hills."""
    return round(250 + 5 * x + 4 * abs(y - 40) + 30 * math.sin(x / 7) * math.sin((y - 40) / 9) ** 2)


class Land(EditorTest):
    def setUp(self):
        super().setUp()
        self.write("valley.r16", b"".join(struct.pack("<H", height(x, y)) for y in range(SIDE) for x in range(SIDE)))
        self.fellmap("convert", "valley.r16", "w.fell")

    def open(self, *orders):
        for order in orders:
            self.fellmap("land", "w.fell", *order.split())
        shutil.copy(self.folder / "w.fell", self.folder / "expected.fell")
        return self.start("w.fell")

    def land(self, order):
        return self.report("land", "expected.fell", *order.split())

    def contents(self, world):
        """The picture stands for the objects, routes and locks."""
        self.fellmap("render", world, "--cell", 6, "--locks", "-o", "picture.png")
        planes = [self.fellmap("convert", world, "-", "--to", "r16", "--plane", plane).stdout
                  for plane in ("height", "water")]
        return planes + [self.read("picture.png"), self.fellmap("convert", world, "-").stdout]

    def assert_saves_the_commands_world(self, editor):
        editor.key("ctrl+s")
        self.assertTrue(self.contents("w.fell") == self.contents("expected.fell"))

    def test_raising_shows_its_price_first_and_the_total_follows_undo(self):
        editor = self.open("place tree --at 80,90 --radius 1")
        first = self.land("raise --at 80,90 --radius 3 --by 12.3")
        editor.fill("Meters", 12.3)
        editor.hover((80, 90), at_vertices=True)
        editor.find("Costs " + money(first["price"]))
        editor.find(f"Moves {first['moved']} vertices")
        editor.find("Destroys tree ×9")
        editor.find("Total cost 0")
        editor.drag((80, 90), at_vertices=True)
        editor.find("Total cost " + money(first["price"]))
        second = self.land("lower --at 100,100 --at 110,105 --radius 3 --by 12.3")
        editor.drag((100, 100), (110, 105), button=3, at_vertices=True)
        both = "Total cost " + money(first["price"] + second["price"])
        editor.find(both)
        editor.key("ctrl+z")
        editor.find("Total cost " + money(first["price"]))
        editor.key("ctrl+y")
        editor.find(both)
        self.assert_saves_the_commands_world(editor)
        editor.quit()

    def test_land_beside_a_river_is_refused_unless_locks_are_overridden(self):
        editor = self.open("spring --at 100,40")
        order = "raise --at 70,45 --radius 3 --by 1"
        reason = self.fellmap("land", "expected.fell", *order.split(), code=1).err.split("error: v")[1].splitlines()[0]
        self.assertIn("river lock", reason)
        editor.hover((70, 45), at_vertices=True)
        editor.find("Refused")
        editor.says(reason)
        editor.drag((70, 45), at_vertices=True)
        self.assertFalse(editor.all("•*"))
        editor.click("Override locks")
        editor.drag((70, 45), at_vertices=True)
        editor.find("Total cost " + money(self.land(order + " --override-locks")["price"]))
        self.assert_saves_the_commands_world(editor)

    def test_a_track_keeps_its_grade_through_a_bend(self):
        editor = self.open()
        editor.key("t")
        editor.click("At most")
        editor.click("Exactly")
        editor.fill("Grade %", 0.5)
        # A route that was begun before a resize is dropped.
        editor.drag((20, 20))
        editor.key("ctrl+r")
        editor.fill("Left", 10)
        editor.says("From 128×128 to 138×128")
        editor.click("Resize", type="GtkLabel")
        editor.key("ctrl+z")
        editor.drag((40, 80), (70, 80), holding="shift")
        editor.drag((90, 100))
        price = self.land("route track --at 40,80 --at 70,80 --at 90,100 --grade 0.5")["price"]
        editor.find("Cost " + money(price))
        self.assert_saves_the_commands_world(editor)
        editor.key("g")
        editor.gone("Height Profile")
        editor.drag((50, 80))
        editor.find("Height Profile")
        start, end = map(float, editor.says("933 m long").split("from ")[1].split(" m")[0].split(" to "))
        self.assertAlmostEqual(end - start, 933 * 0.005, delta=0.15)

    def test_a_way_is_found_across_a_river_and_removed_whole(self):
        editor = self.open("spring --at 100,40")
        editor.key("a")
        editor.click("As drawn")
        editor.click("Find a way")
        price = self.land("route road --at 70,10 --at 80,90 --find")["price"]
        editor.drag((70, 10))
        editor.hover((80, 90))
        editor.find("Costs " + money(price))
        editor.find("Builds 1 bridge")
        editor.drag((80, 90))
        editor.find("Total cost " + money(price))
        self.assert_saves_the_commands_world(editor)
        editor.key("shift+j")
        editor.click("What is there")
        editor.click("Whole routes")
        editor.drag((70, 10))
        self.land("remove --whole --at 70,10")
        editor.menu("World", "Scale Heights…")
        editor.click("Scale")
        self.land("scale --z-scale 0.5")
        self.assert_saves_the_commands_world(editor)

    def test_objects_locks_water_and_weather(self):
        editor = self.open("lower --at 60,100 --radius 4 --to 31")
        for key, place, order in [("j", (100, 20), "place tree --at 100,20"),
                                  ("n", (110, 40), "spring --at 110,40"),
                                  ("k", (30, 110), "lock --at 30,110 --radius 3"),
                                  ("h", (60, 100), "smooth --at 60,100 --radius 3"),
                                  ("q", (90, 90), "quake --at 90,90 --seed 1")]:
            editor.key(key)
            editor.drag(place, at_vertices=key in "khq")
            self.land(order)
        editor.key("v")
        editor.drag((90, 10), (95, 14), holding="shift", at_vertices=True)
        self.land("level --area 90,10,6x5")
        editor.menu("World", "Erode Gently…")
        editor.fill("Seed", 5)
        editor.click("Erode")
        self.land("erode --ticks 160 --seed 5")
        self.assert_saves_the_commands_world(editor)
        editor.key("3")
        editor.says("Looking north")
        editor.quit()

    def test_the_total_stays_with_another_terrain_set(self):
        self.fellmap("terrain", "new", "db")
        editor = self.open()
        editor.drag((60, 90), at_vertices=True)
        editor.menu("File", "Use Another Terrain Set…")
        editor.choose_file("db")
        editor.find("Total cost " + money(self.land("raise --at 60,90 --radius 3 --by 1")["price"]))
        editor.key("ctrl+z")
        editor.find("Total cost 0")

    def test_the_total_survives_a_crash_and_still_follows_undo(self):
        editor = self.open()
        first, second = (self.land(f"raise --at {x},90 --radius 3 --by 1")["price"] for x in (60, 90))
        editor.drag((60, 90), at_vertices=True)
        editor.drag((90, 90), at_vertices=True)
        editor.key("ctrl+z")
        editor.find("Total cost " + money(first))
        editor.kill()

        editor = self.start()
        editor.click("Recover")
        editor.find("Total cost " + money(first))
        editor.key("ctrl+y")
        editor.find("Total cost " + money(first + second))

    def test_paint_shows_at_once_and_a_route_cuts_through_a_mound(self):
        self.write("plain.r16", struct.pack("<H", 500) * SIDE * SIDE)
        self.fellmap("convert", "plain.r16", "plain.fell")
        self.fellmap("land", "plain.fell", "raise", "--at", "64,64", "--radius", 5, "--by", 6)
        editor = self.start("plain.fell")
        editor.key("t")
        editor.click("At most")
        editor.click("Exactly")
        editor.fill("Grade %", 0)
        editor.drag((30, 64), (100, 64))
        editor.says("Deepest cut 6.0 m, highest fill 0.0 m")

        editor.key("b")
        editor.drag((20, 20))
        editor.hover((100, 100))
        painted, bare = (editor.colors((*place, 1, 1)) for place in editor.places([(20, 20), (30, 20)]))
        self.assertNotEqual(painted, bare)

    def test_a_box_crops_the_import(self):
        side = 160
        self.write("ramp.r16", b"".join(struct.pack("<H", 400 + x + 2 * y) for y in range(side) for x in range(side)))
        editor = self.start("ramp.r16")
        editor.says("160×160 vertices")
        editor.drag((5, 5), (150, 150))
        editor.says("147×147 vertices")
        editor.click("Undo the Crop")
        editor.says("160×160 vertices")
        editor.drag((10, 20), (140, 150))
        editor.says("132×132 vertices")
        editor.click("Import")
        editor.find("Total cost 0")
        editor.key("ctrl+s")
        editor.choose_file("part")
        editor.find("part.fell")
        heights = self.fellmap("convert", "part.fell", "-", "--to", "r16").stdout
        self.assertTrue(heights == b"".join(struct.pack("<H", 400 + x + 2 * y)
                                            for y in range(20, 152) for x in range(10, 142)))

    def test_import_and_export(self):
        editor = self.start("valley.r16")
        editor.says("No slope needs repair")
        editor.fill("Size", 50)
        editor.says("outside the limit")
        editor.find("Import", enabled=False)
        editor.fill("Size", "160x140")
        editor.fill("Height scale", 20)
        editor.fill("Sea rise, m", 4)
        facts = self.report("convert", "valley.r16", "expected.fell", "--resample", "160x140", "--z-scale", 20,
                            "--sea-rise", 4)
        editor.says(f"Repair moves {facts['moved']:,} vertices")
        editor.click("Import")
        editor.find("Total cost 0")
        editor.key("ctrl+shift+e")
        editor.click("Export…")
        editor.choose_file("game.png")
        editor.says("OpenTTD, choose the size 128x128")
        self.fellmap("convert", "expected.fell", "expected.png", "--to", "openttd")
        self.assertEqual(self.read("game.png"), self.read("expected.png"))

    def test_a_heightmap_that_is_too_small_for_a_map_opens_enlarged(self):
        self.write("small.pgm", b"P5 64 32 255\n" + bytes(range(64)) * 32)
        editor = self.start("small.pgm")
        editor.says("259×128 vertices, from 64×32 samples")
        editor.find("Import", enabled=True)
