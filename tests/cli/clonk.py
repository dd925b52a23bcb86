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


def random_algorithm(dice, depth):
    """The text of a tree, which may read the layers `a`, `b` and the map itself."""
    def number(low, high):
        return dice.randint(low, high) * (40000 if dice.random() < 0.01 else 1)

    def pair(low, high):
        return dice.choice([dice.randint(low, high), [dice.randint(low, high), dice.randint(low, high)]])

    def operands(count):
        return "[" + ", ".join(random_algorithm(dice, depth - 1) for _ in range(count)) + "]"
    corners, empty = dice.randint(0, 6), dice.randint(0, 1)
    leaves = [lambda: dice.choice(["a", "b", "a", "b", "this"]),
              lambda: f"RndChecker, Wdt={number(-3, 9)}, Hgt={number(0, 9)}, Ratio={number(0, 90)}",
              lambda: f"Rect, X={number(-30, 40)}, Y={number(-30, 30)}, Wdt={number(-5, 99)}, Hgt={number(0, 80)}",
              lambda: f"Ellipsis, X={number(0, 70)}, Y={number(0, 50)}, Wdt={number(-9, 30)}, Hgt={number(0, 30)}",
              lambda: f"Polygon, X={[number(-20, 90) for _ in range(corners)]}, Wdt={number(-1, 4)}, Empty={empty}, "
                      f"Y={[number(-20, 70) for _ in range(corners)]}, Open={empty * dice.randint(0, 1)}",
              lambda: f"Lines, X={dice.randint(1, 6)}, Y={dice.randint(-6, 6)}, OffX={dice.randint(-9, 9)}, "
                      f"Distance={dice.randint(0, 15)}"]
    offset = f"OffX={number(-20, 40)}, OffY={number(-20, 30)}"
    branches = [lambda: f"{dice.choice(['And', 'Or'])}, Op={operands(dice.randint(0, 3))}",
                lambda: f"Not, Op={operands(1)}", lambda: f"Xor, Op={operands(2)}",
                lambda: f"Offset, {offset}, Op={operands(1)}",
                lambda: f"Scale, X={number(-200, 300)}, Y={number(0, 200)}, {offset}, Op={operands(1)}",
                lambda: f"Rotate, R={dice.randint(-400, 400)}, {offset}, Op={operands(1)}",
                *[lambda: f"Turbulence, Amplitude={pair(-4, 20)}, Scale={pair(0, 16)}, Iterations={dice.randint(0, 5)},"
                          f" Op={operands(1)}"] * 3,
                lambda: f"Border, {dice.choice(['Wdt', 'Top', 'Left'])}={pair(-4, 4)}, Op={operands(1)}"]
    text = dice.choice(branches if depth > 0 and dice.random() < 0.85 else leaves)()
    return f"{{Algo=MAPALGO_{text}}}" if "," in text else text


def random_script(dice, count):
    """Shows so many random trees, each in a strip of 70x50."""
    lines = ['a = CreateLayer(nil, 60, 45); a->Draw("Rock", {Algo=MAPALGO_RndChecker, Wdt=7, Hgt=5});',
             'b = CreateLayer(nil, 70, 50); b->Draw("^Water", {Algo=MAPALGO_Ellipsis, X=30, Y=20, Wdt=25, Hgt=14});',
             f"Resize(70, {50 * count});"]
    functions = []
    for n in range(count):
        tree = random_algorithm(dice, 4)
        colored = f"{{Algo=MAPALGO_And, Op=[{{Algo=MAPALGO_Or, Op=[a, b]}}, {tree.replace('Xor', 'And')}]}}"
        call = f'Draw("Gold", {tree})' if n % 4 else f"Blit({colored})"
        functions.append(f'func Tree{n}() {{ Draw("Earth", nil, [9, 9, 30, 20]); {call}; return this; }}')
        lines.append(f"Blit({{Algo=MAPALGO_Offset, OffY={50 * n}, Op=CreateLayer(nil, 70, 50)->Tree{n}()}});")
    return "\n".join(["static a, b;", *functions, "func InitializeMap() {", *lines, "return true; }"])
