"""Times `fellmap info` on a small map, beside a program that does nothing and with GDAL loaded."""
from timing import FELLMAP, ROOT, Command, Result, at_least, at_most, print_head, print_row, seconds

RUNS = 501


def main() -> list[Result]:
    info: Command = [FELLMAP, "info", ROOT / "examples/island/island.txt"]
    nothing, ours = seconds(["/bin/true"], RUNS), seconds(info, RUNS)
    module = next(FELLMAP.parent.glob("libfellmap-gdal*"))
    usual, linked = (seconds(["env", f"LD_PRELOAD={loaded}", *info], 51) for loaded in ("", module))
    print_head("/bin/true", "info on a small map", "With GDAL loaded")
    print_row(*(f"{time * 1000:.2f} ms" for time in (nothing, ours, linked)))
    return [at_most(5, "`info` on a small map: times as long as /bin/true", ours / nothing),
            at_least(2, "Starting a command that needs no GDAL: times as fast as with it", linked / usual)]
