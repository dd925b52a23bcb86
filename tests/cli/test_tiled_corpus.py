"""Other people's Tiled maps, as they are and as Tiled saves them again."""
import shutil

from support import EXAMPLE, ROOT, SHARED, need
from tiled import TiledTest, layers_of, spelled

CORPUS = need(SHARED / "data/tiled/corpus")
need(shutil.which("tiled") or "tiled")


def numbered(name, stem):
    """The cells of a map whose tiles say nothing of their terrain."""
    def spell(stack):
        names = [f"{stem}_{gid - 1}" for gid in stack if gid]
        return "^".join(names[:1] + [over for over in names[1:] if over != names[0]][-1:]) or "Unexplored"
    return [[spell(stack) for stack in zip(*rows)] for rows in zip(*layers_of(CORPUS / name))]


class Corpus(TiledTest):
    def test_tiles_without_terrain_keep_their_numbers(self):
        name = "perspective_walls.tmx"
        self.assertEqual(spelled(self.load(CORPUS / name)), numbered(name, "perspective_walls"))
        name = "test_hexagonal_tile_60x60x30.tmx"
        self.assertEqual(spelled(self.load(CORPUS / name)), [["Unexplored"] + row for row in numbered(name, name[:-4])])
        name = "hexagonal-mini.tmx"
        self.assertEqual(spelled(self.load(CORPUS / name)),
                         [["Unexplored", *column] for column in zip(*numbered(name, "hex_mini"))])

    def test_wang_colors_and_objects(self):
        world = self.load(CORPUS / "orthogonal-outside.tmx")
        ground = layers_of(CORPUS / "orthogonal-outside.tmx")[0]
        found = {(gid - 1, name.split("^")[0]) for rows in zip(ground, spelled(world)) for gid, name in zip(*rows)}
        plain = {150: "Grass", 100: "Dirt", 34: "Dark_Dirt", 171: "Water"}
        self.assertEqual({pair for pair in found if pair[0] in plain}, set(plain.items()))
        self.assertEqual(world["locations"]["player-start"], [12, 10])
        self.assertIn("dropped 23 objects without a name", self.said)

    def test_saving_in_tiled_changes_nothing(self):
        paths = [path for folder in (CORPUS, ROOT / "tests/data/tiled") for path in sorted(folder.glob("*.tmx"))]
        self.assertGreaterEqual(len(paths), 16)
        for path in paths:
            for kind, saved in ("json", "saved.json"), ("tmx", "saved.tmx"):
                with self.subTest(map=path.name, kind=kind):
                    self.peer("tiled", "--export-map", kind, path, saved)
                    self.assertEqual((self.load(saved), self.said.replace(saved, str(path))),
                                     (self.load(path), self.said))

    def test_our_exports_come_back(self):
        self.fellmap("generate", EXAMPLE, "--size", "40x30", "--seed", 1, "-o", "hills.json")
        for original in "hills.json", ROOT / "examples/ford/2p_Ford.map":
            expected = self.load(original)
            for export, kind, saved in ("a.tmx", "json", "b.tmj"), ("a.tmj", "tmx", "b.tmx"):
                self.fellmap("convert", original, export)
                self.peer("tiled", "--export-map", kind, export, saved)
                for path in export, saved:
                    self.assertEqual((self.load(path), self.said), (expected, ""))
