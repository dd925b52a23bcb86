"""Times pictures of icons and converting a TMX beside Tiled's own tools."""
import base64
import os
import random
import struct
import subprocess
import xml.etree.ElementTree as ET
import zlib
from pathlib import Path

from timing import FELLMAP, ROOT, SHARED, Result, at_least, at_most, need, peak_mib, print_head, print_row, seconds


def write_map(side: int) -> str:
    """Pieces of the example island from random places, so that all terrains occur and no row repeats."""
    island = (ROOT / "examples/island/island.txt").read_text().split()
    picks = random.Random(side)
    rows: list[str] = []
    while len(rows) < side:
        corners = [(picks.randrange(len(island[0]) - 8), picks.randrange(len(island) - 8)) for _ in range(side // 8)]
        rows += ["".join(island[y + down][x:x + 8] for x, y in corners) for down in range(8)]
    Path(f"{side}.txt").write_text("\n".join(rows))
    subprocess.run([FELLMAP, "convert", f"{side}.txt", f"{side}.tmx"], check=True)
    return f"{side}.tmx"


def write_stack() -> str:
    """Grass on sand on water."""
    Path("stack.recipe").write_text("size=256x256; map Stack { mat=Water; overlay { algo=noise; scale=6%; a=65; "
                                    "mat=Beach; overlay { algo=noise; scale=4%; a=60; mat=Grass; }; }; };")
    subprocess.run([FELLMAP, "generate", "stack.recipe", "--seed", "1", "-o", "stack.tmx"], check=True)
    return "stack.tmx"


def write_level() -> str:
    """Random pieces of Tiled's outdoor example: its ground, and four layers of its trees and fences."""
    example = need(SHARED / "data/tiled/corpus/orthogonal-outside.tmx")
    root = ET.parse(example).getroot()
    width, height = int(root.attrib["width"]), int(root.attrib["height"])
    ground, fringe = (struct.unpack(f"<{width * height}I", zlib.decompress(base64.b64decode(data.text or "")))
                      for data in root.iter("data"))
    picks = random.Random(1)
    root[:] = root.findall("tileset")
    root.attrib.update(width="512", height="512")
    next(root.iter("image")).set("source", str(example.with_name("buch-outdoor.png")))
    for gids in ground, *[fringe] * 4:
        cells: list[int] = []
        for _ in range(64):
            corners = [picks.randrange(height - 8) * width + picks.randrange(width - 8) for _ in range(64)]
            cells += [gid for down in range(8) for at in corners for gid in gids[at + down * width:][:8]]
        layer = ET.SubElement(root, "layer", name="layer", width="512", height="512")
        ET.SubElement(layer, "data", encoding="csv").text = ",".join(map(str, cells))
    ET.ElementTree(root).write("level.tmx")
    return "level.tmx"


def main() -> list[Result]:
    os.environ.update(QT_QPA_PLATFORM="offscreen", HOME=os.getcwd(), XDG_RUNTIME_DIR=os.getcwd())
    small, large, huge = map(write_map, (256, 1024, 2048))
    stack, level = write_stack(), write_level()
    print_head("Job", "Tiled", "fellmap", "Ratio", "1 thread", "Ratio")
    ratios = []
    for title, theirs, ours in [
        ("256x256 cells of three stacked terrains to PNG", ["tmxrasterizer", stack, "their-stack.png"],
         ["render", stack, "-o", "our-stack.png"]),
        ("512x512 cells of five layers to PNG", ["tmxrasterizer", level, "their-level.png"],
         ["render", level, "-o", "our-level.png"]),
        ("2048x2048, TMX to TMX", ["tiled", "--export-map", "tmx", huge, "theirs.tmx"], ["convert", huge, "ours.tmx"]),
        ("256x256 cells of all terrains to PNG", ["tmxrasterizer", small, "theirs.png"],
         ["render", small, "-o", "ours.png"]),
    ]:
        peer, both, alone = seconds(theirs, 3), seconds([FELLMAP, *ours]), seconds([FELLMAP, *ours, "--threads", "1"])
        ratios.append(peer / both)
        print_row(title, f"{peer:.2f} s", f"{both * 1000:.0f} ms", f"{ratios[-1]:.1f}", f"{alone * 1000:.0f} ms",
                  f"{peer / alone:.1f}")
    sizes = [Path(name).stat().st_size / 1e6 for name in ("theirs.png", "ours.png")]
    memory = peak_mib([FELLMAP, "render", large, "--style", "icons", "-o", "ours.png"])
    level_memory = peak_mib([FELLMAP, "render", level, "-o", "our-level.png"])
    print(f"\nThe picture of all terrains: {sizes[0]:.1f} MB from Tiled, {sizes[1]:.1f} MB from fellmap.")
    print(f"Drawing 1024x1024 cells takes {memory:.0f} MiB, and the five layers {level_memory:.0f} MiB.")
    return [at_least(15, "Drawing stacked tiles: times as fast as tmxrasterizer", ratios[0]),
            at_most(1.5, "Drawing tiles: times the size of its PNG", sizes[1] / sizes[0]),
            at_most(200, "Drawing 1024x1024 tiles: MiB", memory),
            at_least(10, "Drawing five Tiled layers: times as fast as tmxrasterizer", ratios[1]),
            at_most(200, "Drawing five Tiled layers: MiB", level_memory),
            at_least(3, "Converting TMX: times as fast as Tiled", ratios[2])]
