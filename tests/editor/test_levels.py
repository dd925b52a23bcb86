"""Tiled maps in the real window. Places on the screen follow from Tiled's description of its orientations."""
import json
import math
import xml.etree.ElementTree as ET

from driver import EditorTest
from tiled import layer, layers_of, png, tag, tmx

SIDE = 32
GREEN, BLUE, RED, YELLOW = "208020", "2040c0", "e02020", "f0e020"
# A tile's id has a bit for each of its corners that is water. Two plain tiles follow those 16.
TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT, TOP_LEFT = 1, 2, 4, 8
GRASS, BRICK, GOLD = 1, 17, 18
COLUMNS = 6


def tile_pixel(tile, x, y):
    if tile >= 16:  # Only a patch, so that tiles do not cover each other where cells overlap.
        return (*bytes.fromhex([RED, YELLOW][tile - 16]), 255 * (10 <= x < 22 and 10 <= y < 22))
    corner = [[TOP_LEFT, TOP_RIGHT], [BOTTOM_LEFT, BOTTOM_RIGHT]][2 * y // SIDE][2 * x // SIDE]
    return (*bytes.fromhex(BLUE if tile & corner else GREEN), 255)


def tileset(wang_tiles):
    colors = [tag("wangcolor", name=name, color="#ff0000", tile=-1) for name in ("Grass", "Water")]
    tiles = [tag("wangtile", tileid=tile, wangid=",".join(f"0,{1 + (tile >> bit & 1)}" for bit in range(4)))
             for tile in wang_tiles]
    return tag("tileset", tag("image", source="art.png", width=COLUMNS * SIDE, height=3 * SIDE),
               tag("wangsets", tag("wangset", *colors, *tiles, name="Coast", type="corner", tile=-1)),
               firstgid=1, name="art", tilewidth=SIDE, tileheight=SIDE, tilecount=18, columns=COLUMNS)


def filled(gid, width=8, height=6):
    return [[gid] * width for _ in range(height)]


def cells_with(rows, gid):
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == gid}


def square_center(x, y):
    return (x + 0.5) * SIDE, (y + 0.5) * SIDE


class LevelTest(EditorTest):
    center = staticmethod(square_center)

    def open(self, *children, size=(8, 6), wang_tiles=range(16), **more):
        self.write("art.png", png([[tile_pixel(y // SIDE * COLUMNS + x // SIDE, x % SIDE, y % SIDE)
                                    for x in range(COLUMNS * SIDE)] for y in range(3 * SIDE)]))
        self.text = tmx(*size, tileset(wang_tiles), "<!-- by hand -->", *children,
                        tilewidth=SIDE, tileheight=SIDE, **more)
        self.editor = self.start(self.write("a.tmx", self.text))
        return self.editor

    def on_screen(self, *pixels):
        canvas = self.editor.find(type="EditorCanvas")
        cell, _, shrink, left, top = map(float, canvas["camera"].split()[1:-1])
        scale = cell / SIDE / shrink
        return [(int(canvas["box"][0] - left + x * scale), int(canvas["box"][1] - top + y * scale)) for x, y in pixels]

    def drag_pixels(self, *pixels, **how):
        self.editor.drag_on_screen(self.on_screen(*pixels), **how)

    def drag(self, *cells, **how):
        self.drag_pixels(*(self.center(*cell) for cell in cells), **how)

    def color_at(self, cell):
        return self.editor.colors((*self.on_screen(self.center(*cell))[0], 1, 1))[0]

    def choose_tile(self, gid):
        left, top, width, _ = self.editor.find(type="EditorTileSheet")["box"]
        row, column = divmod(gid - 1, COLUMNS)
        slot = width / COLUMNS
        self.editor.drag_on_screen([(int(left + (column + 0.5) * slot), int(top + (row + 0.5) * slot))])

    def saved(self):
        self.editor.key("ctrl+s")
        self.editor.gone("• a.tmx")
        return layers_of(self.folder / "a.tmx")

    def places(self, name="a.tmx"):
        return {element.get("name"): (float(element.get("x")), float(element.get("y")))
                for element in ET.parse(self.folder / name).iter("object")}


def pond(x, y):
    """Grass, with one cell of water and the shore around it."""
    rows = filled(GRASS)
    shore = [[BOTTOM_RIGHT, BOTTOM_RIGHT | BOTTOM_LEFT, BOTTOM_LEFT],
             [TOP_RIGHT | BOTTOM_RIGHT, 15, TOP_LEFT | BOTTOM_LEFT],
             [TOP_RIGHT, TOP_RIGHT | TOP_LEFT, TOP_LEFT]]
    for row, tiles in zip(rows[y - 1:], shore):
        row[x - 1:x + 2] = [tile + 1 for tile in tiles]
    return rows


THINGS = tag("objectgroup", tag("object", id=1, name="zone", x=32, y=32, width=128, height=96),
             tag("object", tag("point"), id=2, name="spawn", x=80, y=80), name="things")


class Painting(LevelTest):
    def test_a_wang_color_gets_its_shore_and_undo_gives_back_every_byte(self):
        editor = self.open(layer(filled(GRASS)), THINGS)
        self.assertFalse(editor.all("Places") + editor.all("Symmetry While Painting"))
        editor.click("Water (Coast)")
        self.drag((5, 3))
        self.assertEqual((self.color_at((5, 3)), self.color_at((7, 5))), (BLUE, GREEN))
        self.assertEqual(self.saved(), [pond(5, 3)])
        self.assertEqual(self.read("a.tmx").decode(), self.text.replace(layer(filled(GRASS)), layer(pond(5, 3))))

        # The shore was grass before, and painting it as grass again must still count.
        editor.click("Grass (Coast)")
        self.drag((4, 3), (6, 3))
        self.assertEqual(self.saved(), [filled(GRASS)])
        editor.key("ctrl+z")
        self.assertEqual(self.color_at((5, 3)), BLUE)
        editor.key("ctrl+z", "ctrl+s")
        self.assertEqual(self.color_at((5, 3)), GREEN)
        self.assertEqual(self.read("a.tmx").decode(), self.text)
        editor.key("ctrl+y")
        self.assertEqual(self.saved(), [pond(5, 3)])
        editor.quit()

    def test_a_stroke_shows_before_it_ends_and_escape_drops_it(self):
        editor = self.open(layer(filled(GRASS)))
        editor.click("Water (Coast)")
        editor.xdotool("mousemove", *self.on_screen(self.center(2, 2))[0], "mousedown", 1)
        self.assertEqual(self.color_at((2, 2)), BLUE)
        editor.key("Escape")
        editor.xdotool("mouseup", 1)
        self.assertEqual(self.color_at((2, 2)), GREEN)
        self.assertFalse(editor.all("• a.tmx"))

    def test_a_stroke_without_a_transition_is_refused(self):
        editor = self.open(layer(filled(GRASS)), wang_tiles=(0, 15))
        editor.click("Water (Coast)")
        self.drag((5, 3))
        self.assertRegex(editor.says("no transition"), "Grass and Water|Water and Grass")
        editor.key("Escape")
        self.assertEqual(self.color_at((5, 3)), GREEN)
        self.assertFalse(editor.all("• a.tmx"))

    def test_layers_are_listed_chosen_and_hidden(self):
        editor = self.open(layer(filled(GRASS)), tag("group", layer(filled(0), "walls"), layer(filled(0), "roof"),
                                                     name="house"), THINGS)
        boxes = [editor.find(name, type="GtkLabel")["box"] for name in ("things", "house", "roof", "walls", "ground")]
        self.assertEqual(boxes, sorted(boxes, key=lambda box: box[1]))
        self.assertEqual([box[0] > boxes[0][0] for box in boxes], [False, False, True, True, False])

        editor.click("walls", type="GtkLabel")
        editor.find("Painting on walls")
        self.assertFalse(editor.all("• a.tmx"))
        self.choose_tile(BRICK)
        self.drag((1, 4), (3, 4))
        self.drag((2, 4), button=3)
        editor.click("roof", type="GtkLabel")
        self.choose_tile(GOLD)
        self.drag((3, 4))
        self.assertEqual([self.color_at((x, 4)) for x in (1, 2, 3)], [RED, GREEN, YELLOW])
        ground, walls, roof = self.saved()
        self.assertEqual((ground, cells_with(walls, BRICK), cells_with(roof, GOLD)),
                         (filled(GRASS), {(1, 4), (3, 4)}, {(3, 4)}))

        editor.click("Show house")
        self.assertEqual(self.color_at((3, 4)), GREEN)
        self.saved()
        self.assertEqual(ET.parse(self.folder / "a.tmx").find("group").get("visible"), "0")
        editor.key("ctrl+z", "ctrl+z", "ctrl+z")
        editor.find("Painting on walls")
        editor.find("Show house", active=True)
        self.assertEqual(self.color_at((3, 4)), RED)

    def test_copy_and_paste_go_from_one_layer_to_another(self):
        editor = self.open(layer(pond(1, 1)), layer(filled(0), "top"))
        editor.key("r")
        self.drag((0, 0), (2, 2))
        editor.key("ctrl+c")
        editor.click("top", type="GtkLabel")
        editor.key("ctrl+v")
        self.drag((5, 3))
        ground, top = self.saved()
        self.assertEqual((ground, top), (pond(1, 1), [[gid * (gid != GRASS) for gid in row] for row in pond(5, 3)]))


class Orientations(LevelTest):
    def check(self, center, step, **more):
        """`step` is the distance between the centers of two cells that share a side, at most."""
        self.center = center
        editor = self.open(layer(filled(0, 7, 7)), size=(7, 7), **more)
        everywhere = {(x, y) for x in range(7) for y in range(7)}
        ring = {cell for cell in everywhere if 0 < math.dist(center(*cell), center(3, 3)) <= step}
        self.choose_tile(BRICK)
        editor.key("bracketright")
        self.drag((3, 3))
        editor.key("bracketleft")
        self.drag((0, 6))
        editor.says("0, 6   art_16")
        self.assertEqual(cells_with(self.saved()[0], BRICK), ring | {(3, 3), (0, 6)})
        self.assertEqual({cell for cell in ring | {(0, 6), (6, 0)} if self.color_at(cell) == RED}, ring | {(0, 6)})

        self.choose_tile(GOLD)
        editor.key("f")
        self.drag((3, 3))
        self.drag((0, 6), holding="ctrl")
        editor.key("b")
        self.drag((3, 3), max(ring), button=3)  # A drag to a neighbor touches no third cell.
        editor.key("r")
        self.drag((5, 0), (6, 1))
        editor.key("ctrl+comma")
        rows = self.saved()[0]
        self.assertEqual(cells_with(rows, GOLD), ring - {max(ring)})
        self.assertEqual(cells_with(rows, BRICK), {(0, 6), (5, 0), (6, 0), (5, 1), (6, 1)})

    def test_isometric(self):
        self.check(lambda x, y: ((x - y + 7) * 16, (x + y + 1) * 16), 23, orientation="isometric")

    def test_staggered(self):
        self.check(lambda x, y: (x * 32 + 16 + y % 2 * 16, y * 16 + 16), 23,
                   orientation="staggered", staggeraxis="y", staggerindex="odd")

    def test_hexes_in_rows(self):
        self.check(lambda x, y: (x * 32 + 32 - y % 2 * 16, y * 24 + 16), 32,
                   orientation="hexagonal", staggeraxis="y", staggerindex="even", hexsidelength=16)

    def test_hexes_in_columns(self):
        self.check(lambda x, y: (x * 24 + 16, y * 32 + 16 + x % 2 * 16), 32,
                   orientation="hexagonal", staggeraxis="x", staggerindex="odd", hexsidelength=16)


class Objects(LevelTest):
    def test_the_smallest_object_is_dragged_and_nothing_else_changes(self):
        editor = self.open(layer(filled(GRASS)), THINGS)
        editor.key("v")
        self.drag_pixels((80, 80), (200, 150))
        self.drag_pixels((120, 110), (150, 115), holding="ctrl")
        self.saved()
        self.assertEqual(self.places()["zone"], (64, 32))
        self.assertLess(math.dist(self.places()["spawn"], (200, 150)), 2)

        editor.key("ctrl+z", "ctrl+z")
        self.drag_pixels((80, 80), (80, 112), holding="ctrl")
        self.saved()
        self.assertEqual(self.read("a.tmx").decode(), self.text.replace('x="80" y="80"', 'x="80" y="112"'))

    def test_a_map_without_tile_layers_offers_only_its_objects(self):
        editor = self.open(THINGS)
        self.assertFalse(editor.all("Brush") + editor.all("Tileset"))
        self.drag_pixels((80, 80), (112, 80), holding="ctrl")
        self.saved()
        self.assertEqual(self.places(), {"zone": (32, 32), "spawn": (112, 80)})

    def test_our_own_export_shows_what_was_added_and_is_painted_as_terrain(self):
        self.fellmap("convert", self.write("a.txt", "........\n" * 6), "a.tmx", "--cell", SIDE)
        self.write("a.tmx", self.read("a.tmx").decode().replace("</map>", THINGS + "</map>"))
        editor = self.editor = self.start("a.tmx")
        editor.click("Deep water (Water)", type="GtkFlowBoxChild")
        before = self.color_at((6, 4))
        self.drag((6, 4))
        self.assertNotEqual(self.color_at((6, 4)), before)
        editor.click("Layers")
        editor.click("things", type="GtkLabel")
        self.drag_pixels((80, 80), (112, 80), holding="ctrl")
        editor.key("ctrl+s")
        self.assertEqual(self.places(), {"zone": (32, 32), "spawn": (112, 80)})
        world = json.loads(self.fellmap("convert", "a.tmx", "-").stdout)
        self.assertEqual(world["palette"][world["cells"][4][6]]["terrain"], "Water")


class Files(LevelTest):
    def test_resize_and_flip_move_all_layers_and_objects(self):
        top = filled(0)
        top[1][2] = BRICK
        editor = self.open(layer(filled(GRASS)), layer(top, "top"), THINGS)
        editor.click("Water (Coast)", button=3)
        editor.key("ctrl+r")
        editor.type("2\n")
        editor.says("10×6")
        self.assertEqual(self.color_at((4, 1)), RED)
        editor.menu("Map", "Flip Top–Bottom")
        ground, top = self.saved()
        self.assertEqual((ground, cells_with(top, BRICK)), ([[0, 0] + [GRASS] * 8] * 6, {(4, 4)}))
        self.assertEqual(self.places(), {"zone": (96, 64), "spawn": (144, 112)})

    def test_locked_layers_keep_their_tiles_and_objects(self):
        editor = self.open(tag("group", layer(filled(GRASS), "floor"), THINGS, name="house", locked=1))
        self.choose_tile(BRICK)
        self.drag((6, 4))
        editor.says("“floor” is locked")
        editor.key("v")
        self.drag_pixels((80, 80), (112, 80))
        editor.key("ctrl+a")
        editor.key("Delete")
        editor.says("'floor' is locked")
        editor.key("Escape")
        self.assertFalse(editor.all("• a.tmx"))

        editor.click("Lock house")
        editor.key("b")
        self.drag((6, 4))
        self.assertEqual(cells_with(self.saved()[0], BRICK), {(6, 4)})
        self.assertNotIn(b"locked", self.read("a.tmx"))

    def test_an_infinite_map_is_counted_as_in_tiled(self):
        chunk = tag("chunk", ",".join([str(GRASS)] * 256), x=-16, y=32, width=16, height=16)
        editor = self.open(tag("layer", tag("data", chunk, encoding="csv"), name="ground", width=8, height=6),
                           infinite=1)
        editor.xdotool("mousemove", *self.on_screen(self.center(3, 2))[0])
        editor.says("-13, 34   ")

    def test_a_flip_that_cannot_be_kept_says_why(self):
        editor = self.open(layer(pond(1, 1)), orientation="isometric")
        editor.menu("Map", "Flip Left–Right")
        editor.says("cannot be flipped")
        editor.key("Escape")
        self.assertFalse(editor.all("• a.tmx"))

    def test_work_and_its_steps_survive_a_crash_after_a_save(self):
        editor = self.open(layer(filled(GRASS)), layer(filled(0), "top"), THINGS)
        editor.click("Water (Coast)")
        self.drag((5, 3))
        self.saved()
        editor.click("top", type="GtkLabel")
        self.choose_tile(BRICK)
        self.drag((0, 0))
        editor.key("v")
        self.drag_pixels((80, 80), (112, 80), holding="ctrl")
        editor.kill()

        editor = self.editor = self.start()
        editor.click("Recover")
        editor.find("Painting on top")
        ground, top = self.saved()
        self.assertEqual((ground, cells_with(top, BRICK), self.places()["spawn"]), (pond(5, 3), {(0, 0)}, (112, 80)))
        editor.key(*["ctrl+z"] * 4)
        self.saved()
        self.assertEqual(self.read("a.tmx").decode(), self.text)

    def test_a_copy_in_another_folder_finds_its_art(self):
        editor = self.open(layer(filled(GRASS)))
        editor.click("Water (Coast)")
        self.drag((5, 3))
        (self.folder / "maps").mkdir()
        editor.key("ctrl+shift+s")
        editor.choose_file("maps/b.tmj")
        editor.find("b.tmj")
        self.assertEqual(self.color_at((5, 3)), BLUE)
        copy = json.loads(self.read("maps/b.tmj"))
        self.assertEqual((copy["tilesets"][0]["image"], copy["layers"][0]["data"]), ("../art.png", sum(pond(5, 3), [])))
        self.assertEqual(self.read("a.tmx").decode(), self.text)
