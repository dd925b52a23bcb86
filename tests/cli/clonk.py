"""What the tests of Clonk scenarios share."""
import csv
import gzip
import json
import shutil
import struct

from support import ROOT, CommandTest

DATA = ROOT / "tests/data/map-scripts"
SETTINGS = "[Definitions]\nLocalOnly=1\n[Landscape]\nMapWidth=%d,0,1\nMapHeight=%d,0,1\n"


def to_lmap2(world, tunnel="tunnel-t1"):
    """`tunnel` is the usual background."""
    def legend_line(entry):
        front = entry["terrain"] + ("-" + entry["texture"] if "texture" in entry else "")
        return f"{front} {entry.get('background', tunnel if entry.get('underground') else 'sky')}".lower()
    names, legend = [legend_line(entry) for entry in world["palette"]], {}
    cells = bytes(legend.setdefault(names[cell], len(legend)) for row in world["cells"] for cell in row)
    return "\n".join([f"LMAP2 {world['width']} {world['height']} {len(legend)}", *legend, ""]).encode() + cells


def read_index(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def group_header(count):
    plain = bytearray(b"RedWolf Design GrpFolder".ljust(28, b"\0") + struct.pack("<iii", 1, 2, count)).ljust(204, b"\0")
    plain[0::3], plain[2::3] = plain[2::3], plain[0::3]
    return bytes(byte ^ 237 for byte in plain)


def group_line(name, size, is_group=False):
    return (name.encode().ljust(264, b"\0") + struct.pack("<II", is_group, size)).ljust(316, b"\0")


def group(entries):
    """From a dict of names to bytes or to further dicts."""
    contents = {name: group(entry) if isinstance(entry, dict) else entry for name, entry in entries.items()}
    table = [group_line(name, len(contents[name]), isinstance(entry, dict)) for name, entry in entries.items()]
    return b"".join([group_header(len(entries)), *table, *contents.values()])


def packed(data):
    return b"\x1e\x8c" + gzip.compress(data, 1)[2:]


def entries_of(folder):
    return {path.name: entries_of(path) if path.is_dir() else path.read_bytes() for path in sorted(folder.iterdir())}


class ClonkTest(CommandTest):
    """Runs without the game."""

    def copy(self, name, to="S.ocs"):
        shutil.rmtree(self.folder / to, ignore_errors=True)
        shutil.copytree(DATA / "Material.ocg", self.folder / to / "Material.ocg")
        if name:
            shutil.copytree(DATA / name, self.folder / to, dirs_exist_ok=True)
        return self.folder / to

    def scenario(self, script, size=(8, 4)):
        self.copy(None)
        self.write("S.ocs/Scenario.txt", SETTINGS % size)
        self.write("S.ocs/Map.c", script)

    def generate(self, *more, path="S.ocs", seed=1, **named):
        return self.fellmap("generate", path, "--game-data", "none", "--seed", seed, "-o", "-", *more, **named)

    def world(self, *more, **named):
        return json.loads(self.generate(*more, **named).out)

    def rows(self, *more, **named):
        """Each cell is the first letter of its material."""
        world = self.world(*more, **named)
        return ["".join(world["palette"][cell]["terrain"][0] for cell in row) for row in world["cells"]]

    def assert_is(self, world, expected, **named):
        self.assertTrue(to_lmap2(world, **named) == gzip.decompress(expected.read_bytes()))
