"""Measures how long the editor takes from its start to the first picture of a large world, beside a small one."""
import statistics
import subprocess
import time
from pathlib import Path

from timing import FELLMAP, Result, at_most, print_head, print_row, start_editor

SIDES = (1024, 16384)
RUNS = 5


def open_world(name: str) -> tuple[float, float]:
    """Seconds until the whole world is drawn, and the most MiB held by a second after that."""
    editor = start_editor(Path.cwd(), name)
    try:
        editor.find(type="EditorCanvas")
        editor.settle()
        taken = time.monotonic() - editor.started
        time.sleep(1)
        status = Path(f"/proc/{editor.process.pid}/status").read_text()
        return taken, int(status.split("VmHWM:")[1].split()[0]) / 1024
    finally:
        editor.kill()


def main() -> list[Result]:
    print_head("World", "To the first picture", "Memory")
    times, peaks = [], []
    for side in SIDES:
        name = f"{side}.fell"
        subprocess.run([FELLMAP, "generate", "island", "--seed", "1", "--size", f"{side}x{side}", "-o", name],
                       check=True, capture_output=True)
        runs = [open_world(name) for _ in range(RUNS)]
        times.append(statistics.median(taken for taken, _ in runs))
        peaks.append(max(peak for _, peak in runs))
        print_row(f"{side}x{side}", f"{times[-1]:.2f} s", f"{peaks[-1]:.0f} MiB")
    return [at_most(2, "Opening 16384x16384 in the editor: times as long as 1024x1024", times[1] / times[0]),
            at_most(500, "Opening 16384x16384 in the editor: MiB", peaks[1])]
