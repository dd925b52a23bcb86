"""Finding tracks on a continent, beside generating it."""
import shutil
import subprocess
from pathlib import Path
from statistics import median

from timing import FELLMAP, Command, Result, at_most, peak_mib, print_head, print_row, seconds

ACROSS = [("400,2600", "3500,2100"), ("1000,3300", "2800,2800")]
# Lines of 150 tiles from west to east, spread over the continent's plains and hills.
SHORT = [(f"{x},{y}", f"{x + 150},{y + 40}") for x, y in [
    (600, 1500), (400, 2200), (700, 2900), (1200, 1400), (1900, 1700), (1800, 1000), (2400, 1150), (2900, 1650),
    (2700, 2500)]]


def finding(world: str, ends: tuple[str, str]) -> Command:
    return [FELLMAP, "land", world, "route", "track", "--at", ends[0], "--at", ends[1], "--find", "--dry-run"]


def main() -> list[Result]:
    # Version 1 of the recipe never changes, so the lines stay on land.
    Path("c.recipe").write_text('include "continent";')
    generating = seconds([FELLMAP, "generate", "c.recipe", "--seed", "3", "--size", "4096x4096", "-o", "c.fell"], 5)
    shutil.copy("c.fell", "large.fell")
    subprocess.run([FELLMAP, "edit", "large.fell", "resize", "--right", "12288", "--bottom", "12288"], check=True,
                   capture_output=True)

    print_head("Track", "Time", "Share of generating", "On 16384x16384")
    across = [seconds(finding("c.fell", ends), 5) for ends in ACROSS]
    for ends, time in zip(ACROSS, across):
        print_row(" to ".join(ends), f"{time:.2f} s", f"{time / generating:.2f}", "")
    short = [(seconds(finding("c.fell", ends)), seconds(finding("large.fell", ends))) for ends in SHORT]
    for ends, (time, large) in zip(SHORT, short):
        print_row(" to ".join(ends), f"{time * 1000:.0f} ms", f"{time / generating:.3f}", f"{large * 1000:.0f} ms")

    return [at_most(1, "Finding a track across 4096x4096: times as long as generating it", max(across) / generating),
            at_most(1024, "Finding a track across 4096x4096: MiB",
                    max(peak_mib(finding("c.fell", ends)) for ends in ACROSS)),
            at_most(0.05, "Finding 150 tiles, median: times as long as generating 4096x4096",
                    median(time for time, _ in short) / generating),
            at_most(0.05, "The same on a world 16 times as large", median(time for _, time in short) / generating)]
