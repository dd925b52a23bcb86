"""The largest world: the benchmark terrain, which wraps around, 16 times each way. Needs 30 GB in TMPDIR."""
import subprocess
import sys
import time
from pathlib import Path
from typing import Tuple

from timing import FELLMAP, Command, Result, at_most, benchmark_terrain, print_head, print_row, seconds

SIDE = 4096


def measure(title: str, arguments: Command, rows: bytes = b"") -> Tuple[float, float]:
    start = time.perf_counter()
    with subprocess.Popen(["time", "-f", "%M", "-o", "peak", FELLMAP, *arguments], stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        assert process.stdin
        for row in range(16 * SIDE if rows else 0):
            process.stdin.write(rows[row % SIDE * 2 * SIDE:(row % SIDE + 1) * 2 * SIDE] * 16)
    if process.returncode:
        sys.exit(f"{title} failed")
    peak = int(Path("peak").read_text()) / 1024
    taken = time.perf_counter() - start
    print_row(title, f"{taken:.2f} s", f"{peak:.0f} MiB")
    return taken, peak


def water() -> list[Result]:
    terrain = benchmark_terrain()
    print_head("65536x65536", "Time", "Memory")
    sea = measure("Import from a pipe, with the sea",
                  ["convert", "-", "big.fell", "--from", "r16", "--size", "65536x65536"], terrain.read_bytes())
    rivers = measure("Rivers", ["land", "big.fell", "rivers"])
    small_sea = seconds([FELLMAP, "convert", terrain, "small.fell"])
    small_rivers = seconds(["sh", "-c", 'cp small.fell w.fell && "$0" land w.fell rivers', FELLMAP])
    ratio = (sea[0] + rivers[0]) / 256 / (small_sea + small_rivers)
    print(f"\nOn 4096x4096 they take {small_sea:.2f} and {small_rivers:.2f} s.")
    print(f"A vertex takes {ratio:.2f} times as long as there.")
    return [at_most(1024, "Sea and rivers on 65536x65536: MiB", max(sea[1], rivers[1])),
            at_most(1.3, "Sea and rivers on 65536x65536: times as long a vertex as on 4096x4096", ratio)]


def land() -> list[Result]:
    rows = benchmark_terrain().read_bytes()
    print_head("65536x65536", "Time", "Memory")
    runs = [measure("Import from a pipe", ["convert", "-", "big.fell", "--from", "r16", "--size", "65536x65536",
                                           "--sea", "none"], rows),
            measure("Raise 4000x4000 vertices", ["land", "big.fell", "raise", "--area", "9000,9000,4000x4000",
                                                 "--by", "50"]),
            measure("A track of 60,000 tiles", ["land", "big.fell", "route", "track", "--at", "9,30000",
                                                "--at", "60009,50000"]),
            measure("An overview", ["render", "big.fell", "-o", "big.png"])]
    print(f"\nThe file has {Path('big.fell').stat().st_size / 1e9:.2f} GB.")
    Path("small.r16").write_bytes(b"".join(rows[2 * SIDE * y:2 * SIDE * y + 2048] for y in range(1024)))
    subprocess.run([FELLMAP, "convert", "small.r16", "small.fell", "--sea", "none"], check=True, capture_output=True)
    small, big = (seconds([FELLMAP, "land", name, "raise", "--at", "512,512", "--by", "0.1"], 31)
                  for name in ("small.fell", "big.fell"))
    print(f"Raising one vertex takes {big * 1000:.1f} ms, and {small * 1000:.1f} ms on 1024x1024.")
    return [at_most(1024, "Land on 65536x65536: MiB", max(peak for _, peak in runs)),
            at_most(2, "Raising a vertex on 65536x65536: times as long as on 1024x1024", big / small)]
