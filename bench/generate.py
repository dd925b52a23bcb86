"""Times `fellmap generate` beside the real OpenClonk, and how its time grows with the size."""
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import FELLMAP, SHARED, Result, at_least, at_most, need, print_head, print_row, seconds

CASES = [("oc_GrappleRace", 6000), ("cr_Desert", 2048), ("cr_Ashlands", 768), ("cr_Massif", 768),
         ("oc_Krakatoa", 320)]


def recipe(name: str) -> Path:
    return need(SHARED / "data/clonk/corpus" / name / "Landscape.txt")


def our_seconds(name: str, side: int, threads: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds([FELLMAP, "generate", recipe(name), "--size", f"{side}x{side}", "--seed", "1",
                        "--threads", str(threads), "-o", Path(folder, "map.png")])


def game_seconds(name: str, side: int) -> float:
    timer = need(SHARED / "tools/openclonk-seconds")
    # The game may outlive the timer and keep a core busy. In a PID namespace it ends with the timer.
    return float(subprocess.check_output(["unshare", "--pid", "--fork", "--mount-proc", str(timer), str(recipe(name)),
                                          f"{side}x{side}"]))


def main() -> list[Result]:
    print_head("Recipe", "Size", "OpenClonk", "1 thread", "Ratio", "2 threads", "Ratio", "10 times the cells")
    single, double, growth = [], [], []
    for name, side in CASES:
        game = game_seconds(name, side)
        one, two = our_seconds(name, side, 1), our_seconds(name, side, 2)
        single.append(game / one)
        double.append(game / two)
        growth.append(our_seconds(name, round(side * 10 ** 0.5), 1) / one)
        print_row(name, f"{side}x{side}", f"{game:.2f} s", f"{one * 1000:.0f} ms", f"{single[-1]:.0f}",
                  f"{two * 1000:.0f} ms", f"{double[-1]:.0f}", f"{growth[-1]:.1f} times as long")
    print_row("Geometric mean", "", "", "", f"{geometric_mean(single):.0f}", "", f"{geometric_mean(double):.0f}", "")
    return [at_least(60, "Generating on one thread, worst recipe: times as fast as OpenClonk", min(single)),
            at_least(20, "Generating on one thread, mean: times as fast as OpenClonk", geometric_mean(single)),
            at_least(150, "Generating on two threads, mean: times as fast as OpenClonk", geometric_mean(double)),
            at_most(11, "Generating 10 times the cells: times as long", max(growth))]
