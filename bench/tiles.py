"""Times pictures of icons and converting a TMX beside Tiled's own tools."""
import os
import random
import subprocess
from pathlib import Path

from timing import FELLMAP, ROOT, Result, at_least, at_most, peak_mib, print_head, print_row, seconds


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


def main() -> list[Result]:
    os.environ.update(QT_QPA_PLATFORM="offscreen", HOME=os.getcwd(), XDG_RUNTIME_DIR=os.getcwd())
    small, large, huge = map(write_map, (256, 1024, 2048))
    print_head("Job", "Tiled", "fellmap", "Ratio", "1 thread", "Ratio")
    ratios = []
    for title, theirs, ours in [
        ("256x256 cells of 32 px to PNG", ["tmxrasterizer", "--no-smoothing", small, "theirs.png"],
         ["render", small, "--style", "icons", "-o", "ours.png"]),
        ("2048x2048, TMX to TMX", ["tiled", "--export-map", "tmx", huge, "theirs.tmx"], ["convert", huge, "ours.tmx"]),
    ]:
        peer, both, alone = seconds(theirs, 3), seconds([FELLMAP, *ours]), seconds([FELLMAP, *ours, "--threads", "1"])
        ratios.append(peer / both)
        print_row(title, f"{peer:.2f} s", f"{both * 1000:.0f} ms", f"{ratios[-1]:.1f}", f"{alone * 1000:.0f} ms",
                  f"{peer / alone:.1f}")
    sizes = [Path(name).stat().st_size / 1e6 for name in ("theirs.png", "ours.png")]
    memory = peak_mib([FELLMAP, "render", large, "--style", "icons", "-o", "ours.png"])
    print(f"\nThe 256x256 picture: {sizes[0]:.1f} MB from Tiled, {sizes[1]:.1f} MB from fellmap.")
    print(f"Drawing 1024x1024 cells takes {memory:.0f} MiB.")
    return [at_least(10, "Drawing tiles: times as fast as tmxrasterizer", ratios[0]),
            at_most(1.5, "Drawing tiles: times the size of its PNG", sizes[1] / sizes[0]),
            at_most(200, "Drawing 1024x1024 tiles: MiB", memory),
            at_least(3, "Converting TMX: times as fast as Tiled", ratios[1])]
