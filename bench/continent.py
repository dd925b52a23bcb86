"""A whole world with rivers, beside OpenTTD generating one of that size."""
from pathlib import Path

from timing import FELLMAP, Result, at_least, at_most, peak_mib, print_head, print_row, seconds

SETTINGS = """[difficulty]
number_towns=4
industry_density=0
terrain_type=2
[game_creation]
map_x=12
map_y=12
land_generator=1
custom_town_number=1
tree_placer=0
amount_of_rivers=2
"""


def main() -> list[Result]:
    Path("o.cfg").write_text(SETTINGS)
    theirs = seconds(["env", f"HOME={Path.cwd()}", "unshare", "-n", "/usr/games/openttd", "-x", "-c", "./o.cfg", "-v",
                      "null:ticks=1", "-s", "null", "-m", "null", "-g", "-G", "1"], 3)
    make = ["generate", "continent", "--seed", "1", "-o", "c.fell", "--size"]
    ours = seconds([FELLMAP, *make, "4096x4096"], 5)
    peak = peak_mib([FELLMAP, *make, "16384x16384"])
    print_head("Job", "OpenTTD", "fellmap", "Ratio", "Memory at 16384x16384")
    print_row("4096x4096 with rivers", f"{theirs:.1f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}", f"{peak:.0f} MiB")
    return [at_least(12, "A world with rivers: times as fast as OpenTTD", theirs / ours),
            at_most(1024, "A world of 16384x16384: MiB", peak)]
