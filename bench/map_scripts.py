"""Times each of OpenClonk's scenarios that has a Map.c, from the packed file, beside the game."""
import csv
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean

from timing import FELLMAP, SHARED, Command, Result, at_least, at_most, need, peak_mib, print_head, print_row, seconds

GAME_DATA = Path("/usr/share/games/openclonk")


def is_game_running(scenario: Path) -> bool:
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            words = path.read_bytes().split(b"\0")
            if words[0] == b"/usr/games/openclonk" and bytes(scenario) in words:
                return True
    return False


def game_seconds(scenario: Path) -> float:
    """The life of the game's own process, which the tool ends once the map exists. Its set-up does not count."""
    tool = subprocess.Popen([need(SHARED / "tools/openclonk-map"), scenario, "1", "1", "game.lmap"],
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seen = []
    while tool.poll() is None:
        if is_game_running(scenario):
            seen.append(time.perf_counter())
        time.sleep(0.03)
    if tool.returncode or not seen:
        sys.exit(f"The game built no map for {scenario}.")
    return seen[-1] - seen[0]


def main() -> list[Result]:
    index = need(SHARED / "data/clonk/map-scripts/expected/index.tsv").read_text().splitlines()
    print_head("Scenario", "OpenClonk", "fellmap", "Ratio", "Memory", "64 seeds")
    ratios, memory, growth = [], [], []
    for name in sorted({row["scenario"] for row in csv.DictReader(index, delimiter="\t")}):
        scenario = need(GAME_DATA) / name
        one: Command = [FELLMAP, "generate", scenario, "--seed", "1", "-o", "one.png"]
        many: Command = [FELLMAP, "generate", scenario, "--seeds", "1-64", "-o", "many.png"]
        game, ours = game_seconds(scenario), seconds(one, runs=5)
        ratios.append(game / ours)
        memory.append(peak_mib(one))
        growth.append(seconds(many, runs=1) / ours)
        print_row(scenario.stem, f"{game:.1f} s", f"{ours * 1000:.0f} ms", f"{ratios[-1]:.0f}",
                  f"{memory[-1]:.0f} MiB", f"{growth[-1]:.1f} times as long")
    print_row("Geometric mean", "", "", f"{geometric_mean(ratios):.0f}", "", "")
    return [at_least(20, "A packed scenario with a Map.c, worst: times as fast as OpenClonk", min(ratios)),
            at_most(200, "The same: MiB", max(memory)),
            at_most(20, "The same, 64 seeds: times as long as one", max(growth))]
