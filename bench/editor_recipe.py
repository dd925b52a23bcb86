"""Measures how long the editor's window takes to answer while it generates a slow recipe."""
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, List, Tuple

from timing import FELLMAP, SHARED, Result, at_most, need, print_head, print_row, seconds, start_editor

RECIPE = SHARED / "data/clonk/corpus/oc_Krakatoa/Landscape.txt"
SIDE = 1024
SEEDS = range(2, 7)


def delays_until(editor: Any, words: str) -> Tuple[List[float], float]:
    """Asks the window for its widgets until it shows the words. Gives each delay, and the whole time."""
    delays = []
    start = time.perf_counter()
    while True:
        asked = time.perf_counter()
        widgets = editor.widgets()
        delays.append(time.perf_counter() - asked)
        if any(words in widget.get("text", "") for widget in widgets):
            return delays, time.perf_counter() - start
        if asked - start > 120:
            sys.exit(f"The editor never said '{words}'.")
        time.sleep(0.01)


def measure(editor: Any) -> Tuple[List[float], List[float], List[float]]:
    editor.says("seed 1")
    editor.key("ctrl+g")  # Without the gallery, the editor has the same work as the command.
    at_rest = [delays_until(editor, "seed 1")[1] for _ in range(20)]
    editor.fill("Size", f"{SIDE}x{SIDE}")
    editor.says(f"{SIDE}×{SIDE}")
    editor.fill("Seed", 1)
    delays: List[float] = []
    times = []
    for seed in SEEDS:
        editor.xdotool("key", "Up")
        more, whole = delays_until(editor, f"{SIDE}×{SIDE}, seed {seed}")
        delays += more
        times.append(whole)
    return at_rest, delays, times


def main() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        command = statistics.median(
            seconds([FELLMAP, "generate", need(RECIPE), "--size", f"{SIDE}x{SIDE}", "--seed", str(seed),
                     "-o", Path(folder, "map.png")], runs=1) for seed in SEEDS)
        editor = start_editor(folder, RECIPE)
        try:
            at_rest, delays, times = measure(editor)
        finally:
            editor.kill()
    print_head(f"oc_Krakatoa at {SIDE}x{SIDE}", "Time")
    for title, value in [("`fellmap generate`", command),
                         ("From a new seed to the sharp picture", statistics.median(times)),
                         ("The window's answer at rest", statistics.median(at_rest)),
                         (f"Its median of {len(delays)} answers while generating", statistics.median(delays)),
                         ("Its longest", max(delays))]:
        print_row(title, f"{value * 1000:.0f} ms")
    return [at_most(100, "The window's slowest answer while generating: ms", max(delays) * 1000)]
