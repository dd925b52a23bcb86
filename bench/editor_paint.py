"""Measures what a brush stroke and a pan cost the editor on a large map, beside a small one."""
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, Tuple

from timing import FELLMAP, Result, at_most, print_head, print_row, start_editor

SIDES = (64, 4096)
STYLES = {"Color": "ctrl+1", "Icons": "ctrl+2"}
RUNS = 9
FRAME = 0.02
QUIET = 0.4

Cost = Tuple[float, float]


def make_map(folder: str, side: int) -> str:
    """Repeats one patchwork, so that both maps show the same."""
    dice = random.Random(1)
    patches = [dice.choices("....--~fhm", k=16) for _ in range(16)]
    rows = ["".join(patch * 4 for patch in row) * (side // 64) + "\n" for row in patches for _ in range(4)]
    Path(folder, "map.txt").write_text("".join(rows) * (side // 64))
    subprocess.run([FELLMAP, "convert", "map.txt", "map.tmx"], cwd=folder, check=True, capture_output=True)
    return "map.tmx"


def cpu_seconds(pid: int) -> Cost:
    """Of the window's thread, and of the whole process. The clock's number is clock_getcpuclockid's."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9, time.clock_gettime(~pid << 3 | 2)


def at_rest(pid: int) -> Cost:
    now = cpu_seconds(pid)
    while True:
        time.sleep(QUIET)
        before, now = now, cpu_seconds(pid)
        if now[1] - before[1] < 0.001:
            return now


def cost(editor: Any, gesture: Callable[[int], None]) -> Cost:
    marks = [at_rest(editor.process.pid)]
    for run in range(RUNS):
        gesture(run)
        marks.append(at_rest(editor.process.pid))
    window, whole = (statistics.median(b[i] - a[i] for a, b in zip(marks, marks[1:])) for i in range(2))
    return window, whole


def drag(editor: Any, button: int, left: int, y: int, step: int) -> None:
    moves = [word for i in range(1, 21) for word in ("sleep", FRAME, "mousemove", left + i * step, y)]
    editor.xdotool("mousemove", left, y, "mousedown", button, *moves, "mouseup", button)


def measure(side: int) -> Dict[Tuple[str, str], Cost]:
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        editor = start_editor(folder, make_map(folder, side))
        try:
            for index, (style, key) in enumerate(STYLES.items()):
                editor.key(key, "ctrl+j")
                editor.type("32\t32\n")
                costs[style, "stroke"] = cost(editor, lambda run: drag(
                    editor, 3 if index else 1, 400, 150 + 40 * run, 32))
                camera = editor.find(type="EditorCanvas")["camera"]
                costs[style, "pan"] = cost(editor, lambda run: drag(
                    editor, 2, 450 if run % 2 else 1090, 300, 32 if run % 2 else -32))
                if not editor.all("• map.tmx") or camera == editor.find(type="EditorCanvas")["camera"]:
                    sys.exit("The editor did not paint or did not pan.")
        finally:
            editor.kill()
    return costs


def main() -> list[Result]:
    small, large = map(measure, SIDES)
    print_head("CPU time", *(f"{side}x{side}" for side in SIDES), "Ratio", "Ratio of the window's thread")
    ratios = []
    for case, (window, whole) in small.items():
        ratios += [large[case][1] / whole, large[case][0] / window]
        print_row(" ".join(case), f"{whole * 1000:.0f} ms", f"{large[case][1] * 1000:.0f} ms",
                  *(f"{ratio:.2f}" for ratio in ratios[-2:]))
    return [at_most(2, "A stroke or pan on 4096x4096: times the cost on 64x64", max(ratios))]
