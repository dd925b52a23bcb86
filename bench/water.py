"""Filling and flow beside RichDEM, which micromamba brings unless FELL_RICHDEM names a Python that has it."""
import os
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import Tuple

from timing import (FELLMAP, ROOT, Command, Result, at_least, at_most, benchmark_terrain, peak_mib, print_head,
                    print_row, seconds)

PEER = """import time, numpy, richdem as R
h = numpy.fromfile("t.r16", "<u2").reshape(4096, 4096)
start = time.perf_counter()
{}
open("seconds", "w").write(str(time.perf_counter() - start))"""
FILL = "R.FillDepressions(R.rdarray(h, no_data=65535), topology='D8')"
FLOW = "R.FlowAccumulation(R.FillDepressions(R.rdarray(h.astype('f8'), no_data=-1), epsilon=True), method='D8')"


def find_richdem() -> Path:
    python = Path(os.environ.get("FELL_RICHDEM", ROOT / "build/richdem/bin/python"))
    if not python.exists():
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", python.parent.parent, "-c", "conda-forge",
                        "python=3.12", "richdem=2.4.3"], check=True)
    return python


def compare(title: str, call: str, ours: Command) -> Tuple[float, float]:
    theirs, mine = [], []
    for _ in range(5):
        their_peak = peak_mib(["env", "OMP_NUM_THREADS=1", find_richdem(), "-c", PEER.format(call)])
        theirs.append(float(Path("seconds").read_text()))
        shutil.copy("t.fell", "w.fell")
        mine.append(seconds([FELLMAP, *ours, "--threads", "2"], 1))
    shutil.copy("t.fell", "w.fell")
    peak = peak_mib([FELLMAP, *ours, "--threads", "2"])
    peer, own = statistics.median(theirs), statistics.median(mine)
    print_row(title, f"{peer:.2f} s", f"{own:.2f} s", f"{peer / own:.1f}", f"{their_peak:.0f} MiB", f"{peak:.0f} MiB")
    return peer / own, their_peak / peak


def main() -> list[Result]:
    subprocess.run([FELLMAP, "convert", benchmark_terrain(), "t.fell", "--sea", "none"], check=True)
    print_head("Job", "RichDEM", "fellmap", "Ratio", "RichDEM's memory", "fellmap's")
    fill, _ = compare("Fill pits", FILL, ["land", "w.fell", "fill-pits", "--connect", "8"])
    flow, memory = compare("Flow from raw heights", FLOW, ["convert", "w.fell", "flow.tif", "--plane", "flow"])
    return [at_least(9, "Filling pits: times as fast as RichDEM", fill),
            at_least(4, "Flow: times as fast as RichDEM", flow),
            at_most(0.25, "Flow: times the memory of RichDEM", 1 / memory)]
