"""Usage: seeds.py FELLMAP FOLDER. Fills a folder for each fuzz target with samples and findings."""
import gzip
import importlib
import re
import shutil
import sqlite3
import struct
import subprocess
import sys
import tempfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import Iterator, Union

ROOT = Path(__file__).resolve().parent.parent
SEPARATOR = b"\n--8<--\n"
Seeds = Iterator[tuple[str, bytes]]


def files(*patterns: str) -> list[bytes]:
    found = [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    assert found, patterns
    return found


def fellmap(*words: Union[str, Path]) -> None:
    subprocess.run([sys.argv[1], *words], check=True, capture_output=True)


def convert(source: Path, name: str, *options: str) -> bytes:
    fellmap("convert", source, source.with_name(name), "--game-data", "none", *options)
    return source.with_name(name).read_bytes()


def recipes() -> Seeds:
    for text in files("tests/data/features/*/Landscape.txt", "examples/highlands/Landscape.txt"):
        yield "landscape", text
    for text in files("data/recipes/**/*.recipe", "examples/tutorial/*", "tests/data/features/poly/Landscape.txt"):
        yield "recipe", re.sub(rb"size=\d{3,}x\d+", b"size=128x128", text)
    lines = files("tests/data/script_values.txt")[0].splitlines()[1:]
    around = b"\n".join(line for line in lines if b" => " not in line)
    cases = [line.split(b" => ")[0] for line in lines if b" => " in line]
    for start in range(0, len(cases), 8):
        bodies = [case if b";" in case else b"return %s;" % case for case in cases[start:start + 8]]
        calls = b"".join(b"F%d();" % i for i in range(len(bodies)))
        functions = b"".join(b"func F%d(){%s}\n" % pair for pair in enumerate(bodies))
        yield "script", b"%s\n%sfunc ScriptAlgoA(u,v){%s return u>v;}" % (around, functions, calls)


def maps(work: Path) -> Seeds:
    small = work / "small.map"
    small.write_text("Gg, Gg, Ww, Ww, Gg\nGg, 1 Kh, Ch, Gs^Fp, Gg\nHh, Gg^Vh, Mm, 2 Kh, Gg\nGg, Gg, Re, Gg, Gg\n")
    yield "wesnoth", files("examples/ford/*.map")[0]
    for dialect in ("", "-1.12", "-1.3.2", "-1.3.1", "-letters"):
        yield "wesnoth", convert(small, "old.map", "--to", "wesnoth" + dialect, "--lossy")
    scenario = convert(small, "small.cfg")
    yield from (("wesnoth", scenario), ("wml", scenario))
    yield from (("json", convert(small, name)) for name in ("small.json", "small.csv"))
    for extension, tileset in (("tmx", "tsx"), ("tmj", "tsj")):
        text = convert(small, f"small.{extension}", "--cell", "6")
        own = b"".join(path.read_bytes() for path in work.glob(f"*.{tileset}"))
        both = re.sub(rb"[\w.-]+\.ts[xj]", b"terr.tsx", text + SEPARATOR + own)
        yield "tiled", re.sub(rb"[\w.-]+\.png", b"terr.png", both)
    for text in files("tests/data/tiled/*.tmx"):
        yield "tiled", text
        grouped = re.sub(rb"(?s)<layer.*?</layer>", rb'<group id="90" name="g">\g<0></group>', text, count=1)
        yield "tiled", SEPARATOR.join([text, files("tests/data/tiled/terr.tsx")[0], grouped])
    for tileset_text in files("tests/data/tiled/terr.ts?"):
        yield "tiled", files("tests/data/tiled/flips.tmx")[0] + SEPARATOR + tileset_text
    sections = re.sub(rb"[\w-]+\.png", b"a.png", files("data/default/TerrDB.ini")[0]).split(b"\n\n")
    for start in range(3, len(sections), 4):
        yield "terrdb", b"\n\n".join(sections[start:start + 2] + sections[:3])


def bitmaps(work: Path) -> Seeds:
    scenario = work / "A.ocs"
    shutil.copytree(ROOT / "tests/data/scenarios/zoom4", scenario)
    fellmap("generate", scenario, "--size", "7x5", "--seed", "1", "-o", scenario / "Map.bmp", "-o", work / "a.json")
    yield "json", (work / "a.json").read_bytes()
    names = ("Map.bmp", "Material.ocg/TexMap.txt", "Material.ocg/Earth.ocm")
    parts = [(scenario / name).read_bytes() for name in names]
    yield "bmp", parts[0]
    yield "bmp", SEPARATOR.join(parts + files("tests/data/scenarios/simple_random/Scenario.txt"))


def map_scripts() -> Seeds:
    for script in sorted(ROOT.glob("tests/data/map-scripts/features/*/Map.c")):
        paths = [script, *(script.parent / name for name in ("Script.c", "A.ocd/Script.c", "B.ocd/Script.c"))]
        yield "map_script", SEPARATOR.join(path.read_bytes() if path.exists() else b"" for path in paths)


def groups() -> Seeds:
    sys.path.append(str(ROOT / "tests/cli"))
    clonk = importlib.import_module("clonk")
    materials = clonk.entries_of(clonk.DATA / "Material.ocg")
    for name in ("features/linking", "features/after_recipe", "traps/background-other-size"):
        scenario = {key: entry for key, entry in clonk.entries_of(clonk.DATA / name).items() if ".lmap" not in key}
        yield "group", clonk.group(scenario)
        yield "group", clonk.group({"Material.ocg": materials, "S.ocs": scenario})
        yield "group", clonk.packed(clonk.group(scenario))
    yield "group", clonk.group(materials)


def png(depth: int, color: int, interlace: int, rows: bytes, *extra: tuple[bytes, bytes]) -> bytes:
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 2, 2, depth, color, 0, 0, interlace)), *extra,
              (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks)


def tiff(bits: int, kind: int, is_tiled: bool) -> bytes:
    """Elevations of 16x16 samples 30 m apart, with a value for voids. The command writes neither tiles nor voids."""
    samples = struct.pack("<256" + ("f" if kind == 3 else "h"), *(i % 37 * 3 - 9 for i in range(256)))
    scale, keys = struct.pack("<3d", 30, 30, 0), struct.pack("<12H", 1, 1, 0, 2, 1024, 0, 1, 1, 3076, 0, 1, 9001)
    at = 8 + len(scale) + len(keys)
    layout = {322: 16, 323: 16, 324: at, 325: len(samples)} if is_tiled else {273: at, 278: 16, 279: len(samples)}
    numbers = {256: 16, 257: 16, 258: bits, 259: 1, 262: 1, 277: 1, 339: kind, **layout}
    tags = sorted([(tag, 4, 1, value) for tag, value in numbers.items()] +
                  [(33550, 12, 3, 8), (34735, 3, 12, 8 + len(scale)), (42113, 2, 3, int.from_bytes(b"-9", "little"))])
    return (b"II*\0" + struct.pack("<I", at + len(samples)) + scale + keys + samples + struct.pack("<H", len(tags)) +
            b"".join(struct.pack("<HHII", *tag) for tag in tags) + bytes(4))


def with_small_pages(path: Path) -> bytes:
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA page_size = 512; VACUUM")
    return path.read_bytes()


def land(work: Path) -> Seeds:
    world = work / "land.fell"
    fellmap("new", world, "--size", "128x128", "--height", "33")
    fellmap("land", world, "lower", "--at", "0,9", "--radius", "3", "--by", "5")
    fellmap("land", world, "route", "road", "--at", "7,2", "--at", "12,7")
    fellmap("land", world, "place", "tree", "--at", "9,9")
    yield "world", with_small_pages(world)
    fellmap("land", world, "spring", "--at", "5,10")
    yield "world", with_small_pages(world)
    yield "packed", convert(world, "a.fmap")
    yield from (("packed", contents) for contents in files("tests/data/released/packed/*"))
    old = work / "old.fell"
    old.write_bytes(gzip.decompress(files("tests/data/worlds/*.gz")[0]))
    yield "world", with_small_pages(old)
    convert(work / "small.tmx", "small.fell")
    fellmap("edit", work / "small.fell", "resize", "--size", "5x4", "--game-data", "none")
    yield "world", with_small_pages(work / "small.fell")
    for name, kind in (("a.png", "png16"), ("a.tif", "tiff")):
        yield "heightmap", convert(world, name, "--to", kind)
    for name in ("a.pgm", "a.ppm"):
        yield "heightmap", convert(world, name, "--region", "0,5,4x3")
    yield "heightmap", convert(world, "a.r16", "--region", "0,5,4x3") + SEPARATOR + (work / "a.r16.json").read_bytes()
    yield "heightmap", struct.pack(">9h", 5, 0, -3, 80, -32768, 20, 0, 300, 12)
    yield "heightmap", b"P2\n2 2 9\n0 3\n# a comment\n9 1\n"
    yield "heightmap", png(8, 4, 1, b"\0\x10\xff" b"\0\x20\0" b"\0\x30\xff\x40\xff")
    yield "heightmap", png(1, 3, 0, b"\0\x80\0\x40", (b"PLTE", b"\0\0\0\xff\x80\0"))
    yield from (("heightmap", tiff(32, 3, True)), ("heightmap", tiff(16, 2, False)))


def main() -> None:
    folder = Path(sys.argv[2])
    shutil.rmtree(folder, ignore_errors=True)
    for kept in ("samples", "findings"):
        shutil.copytree(ROOT / "fuzz" / kept, folder, dirs_exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        seeds = [*recipes(), *maps(work), *bitmaps(work), *land(work), *map_scripts(), *groups()]
        for number, (target, contents) in enumerate(seeds):
            (folder / target).mkdir(exist_ok=True)
            # Erosion takes seconds under a sanitizer, even on the smallest land.
            prefix = "canceled-" if target == "recipe" and b"erode" in contents else ""
            (folder / target / f"{prefix}seed-{number}").write_bytes(contents)


if __name__ == "__main__":
    main()
