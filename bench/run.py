"""Usage: run.py [NAME]... Runs benchmarks, and prints one table of their results beside the targets."""
import os
import sys
import tempfile
from typing import Callable
from unittest import mock

import art
import continent
import editor_paint
import editor_recipe
import editor_world
import elevation
import generate
import land
import largest
import map_scripts
import routes
import script
import startup
import tiles
import walk
import wasm
import water
import wesnoth
from timing import ROOT, Result, print_head, print_row

Benchmark = Callable[[], list[Result]]

USUAL: dict[str, Benchmark] = {
    module.__name__: module.main
    for module in (startup, generate, script, map_scripts, wesnoth, art, tiles, land, elevation, water, continent,
                   routes, walk, editor_paint, editor_world, editor_recipe, wasm)}
ON_REQUEST: dict[str, Benchmark] = {"largest_land": largest.land, "largest_water": largest.water}


def run(benchmark: Benchmark) -> list[Result]:
    """In an empty folder, and with an environment of its own."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        os.chdir(folder)
        try:
            return benchmark()
        finally:
            os.chdir(ROOT)


def main(names: list[str]) -> bool:
    known = {**USUAL, **ON_REQUEST}
    if not known.keys() >= set(names):
        sys.exit("The benchmarks are: " + " ".join(known))
    results = [result for name in names or USUAL for result in run(known[name])]
    print_head("Measure", "Result", "Target", "Margin")
    for result in results:
        bound = "at most" if result.is_ceiling else "at least"
        print_row(result.claim, f"{result.value:.3g}", f"{bound} {result.target}",
                  f"{result.margin:.2f}" + " MISSED" * (result.margin < 1))
    return all(result.margin >= 1 for result in results)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
