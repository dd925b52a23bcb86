"""Times `fellmap render` beside Wesnoth's own screenshot, and a redraw beside a full render."""
import os
import subprocess
import tempfile
from pathlib import Path

from timing import FELLMAP, ROOT, Command, Result, at_least, at_most, need, peak_mib, print_head, print_row, seconds

GAME = Path("/usr/games/wesnoth-1.16")
MAPS = Path("/usr/share/games/wesnoth/1.16/data/multiplayer/maps")


def tiled(source: Path, side: int, folder: Path) -> Path:
    """Repeats a real map, without its starts, until it has that many hexes a side."""
    rows = [[cell.split()[-1] for cell in line.split(",")] for line in source.read_text().splitlines() if "," in line]
    width = len(rows[0]) // 2 * 2
    path = folder / f"{side}.map"
    path.write_text("".join(", ".join(rows[y % len(rows)][x % width] for x in range(side + 2)) + "\n"
                            for y in range(side + 2)))
    return path


def compare(path: Path, runs: int) -> tuple[float, float]:
    folder = path.parent
    game: Command = [GAME, "--nosound", "--userdata-dir", folder, "--userconfig-dir", folder,
                     "--screenshot", path, folder / "game.png"]
    ours: Command = [FELLMAP, "render", path, "--threads", "2", "-o", folder / "ours.png"]
    # This first run also fills the game's cache of preprocessed WML.
    memory = peak_mib(game), peak_mib(ours)
    peer, own = seconds(game, runs), seconds(ours)
    print_row(f"{path.stem}x{path.stem}", f"{peer:.2f} s", f"{own:.2f} s", f"{peer / own:.1f}",
              *(f"{size:.0f} MiB" for size in memory))
    return peer / own, memory[1]


def compare_redraw(path: Path) -> float:
    output = subprocess.run([need(ROOT / "build/bench/bench-redraw"), path], capture_output=True, check=True)
    full, redraw = map(float, output.stdout.split())
    print_head("Map", "Full render", "One hex changed", "Ratio")
    print_row("60x60", f"{full * 1000:.0f} ms", f"{redraw * 1000:.2f} ms", f"{full / redraw:.0f}")
    return full / redraw


def main() -> list[Result]:
    need(GAME)
    source = need(MAPS / "4p_Siege_Castles.map")
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(HOME=name, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        folder = Path(name)
        print_head("Map", "wesnoth --screenshot", "fellmap render", "Ratio", "The game's memory", "fellmap's")
        small, _ = compare(tiled(source, 31, folder), 5)
        large, memory = compare(tiled(source, 200, folder), 1)
        redraw = compare_redraw(tiled(source, 60, folder))
    return [at_least(20, "Drawing 31x31 hexes: times as fast as Wesnoth", small),
            at_least(10, "Drawing 200x200 hexes: times as fast as Wesnoth", large),
            at_most(300, "Drawing 200x200 hexes: MiB", memory),
            at_least(20, "Redrawing one hex: times as fast as all 60x60", redraw)]
