"""A path across 1024x1024 cells, beside scikit-image's route_through_array; and `balance` on a large map."""
import random
import subprocess
import sys
from pathlib import Path

from timing import FELLMAP, ROOT, Result, at_least, need, print_head, print_row, seconds

SIDE = 1024
# Prints the cost and the median seconds, for 4 and for 8 neighbors. Its cost includes the first cell.
PEER = f"""
import statistics, time, numpy
from skimage.graph import route_through_array
costs = numpy.fromfile("costs.bin", numpy.uint8).reshape({SIDE}, {SIDE}).astype(float)
costs[costs == 99] = -1
for diagonals in (False, True):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        _, cost = route_through_array(costs, (0, 0), ({SIDE - 1}, {SIDE - 1}), diagonals, geometric=diagonals)
        times.append(time.perf_counter() - start)
    print(cost - (0 if diagonals else costs[0, 0]), statistics.median(times))
"""


def write_map(patch: int) -> None:
    """Square patches of the default set's terrain, a tenth of them water, with grass at both ends of the path."""
    draw = random.Random(1)
    rows = [list("".join(letter * patch for letter in draw.choices(".fhmw~", [4, 2, 1, 1, 1, 1], k=SIDE // patch)))
            for _ in range(SIDE // patch)]
    rows[0][:patch] = rows[-1][-patch:] = "." * patch
    Path("map.txt").write_text("".join(("".join(row) + "\n") * patch for row in rows))


def figures(*command: str) -> list[list[float]]:
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return [[float(word) for word in line.split()] for line in lines]


def main() -> list[Result]:
    program = need(ROOT / "build/bench/bench-walk")
    ratios: dict[int, list[float]] = {4: [], 8: []}
    print_head("Patches", "Neighbors", "Cost", "scikit-image's", "Walker", "Path", "scikit-image", "Reach", "Regions")
    for patch in (1, 16):
        write_map(patch)
        ours = figures(str(program), "map.txt", "costs.bin")
        theirs = figures("/usr/bin/python3", "-c", PEER)
        for neighbors, (cost, making, path, reach, regions), (peer_cost, peer) in zip(ratios, ours, theirs):
            print_row(f"{patch}x{patch}", neighbors, cost / 100, f"{peer_cost:.2f}", f"{making * 1000:.1f} ms",
                      f"{path * 1000:.1f} ms", f"{peer * 1000:.0f} ms", f"{reach * 1e6:.1f} us",
                      f"{regions * 1000:.1f} ms")
            # Its diagonals cut corners, so only the costs with 4 neighbors can be compared.
            if neighbors == 4 and cost != 100 * peer_cost:
                sys.exit("The paths differ in cost.")
            ratios[neighbors].append(peer / (making + path))

    subprocess.run([FELLMAP, "generate", "four", "--seed", "1", "--size", "999x999", "-o", "four.map"], check=True,
                   capture_output=True)
    print(f"\nbalance at 999x999: {seconds([FELLMAP, 'balance', 'four.map'], 5):.2f} s")
    return [at_least(5, f"A path across 1024x1024, {neighbors} neighbors: times as fast as scikit-image", min(found))
            for neighbors, found in ratios.items()]
