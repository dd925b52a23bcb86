"""Times generating in WebAssembly under Node.js beside the portable kernels on this processor, in CPU time."""
import importlib
import sys

from generate import CASES, recipe
from timing import ROOT, Result, at_most, print_head, print_row

RUNS = 7


def main() -> list[Result]:
    sys.path.append(str(ROOT / "tests/cli"))
    portable = importlib.import_module("portable")
    portable.build_wasm()
    jobs = {name: portable.Job(recipe(name).read_text(errors="replace"), portable.OPENCLONK, width=side, height=side)
            for name, side in CASES}
    jobs.update({name: portable.Job((ROOT / f"data/recipes/{name}.recipe").read_text())
                 for name in ("island", "continent", "cave", "skirmish")})

    print_head("Recipe", "Native, portable", "WebAssembly, portable", "WebAssembly, SIMD", "Ratio")
    ways = (portable.NATIVE, portable.PORTABLE), (portable.WASM, portable.PORTABLE), (portable.WASM, portable.BEST)
    ratios = []
    for name, job in jobs.items():
        # The first runs also wait for the engine's optimizing compiler.
        times = [min(outcome.seconds for outcome in portable.probe(command, [job._replace(kernel=kernel)] * RUNS))
                 for command, kernel in ways]
        ratios.append(times[2] / times[0])
        print_row(name, *(f"{seconds * 1000:.0f} ms" for seconds in times), f"{ratios[-1]:.2f}")
    return [at_most(2, "WebAssembly, worst recipe: times as long as the native portable kernels", max(ratios))]
