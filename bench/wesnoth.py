"""Times `fellmap check` beside the game's linter, and how the commands' time grows with the map."""
import random
import shutil
import tempfile
from pathlib import Path

from timing import FELLMAP, Command, Result, at_least, at_most, need, print_head, print_row, seconds

DATA = Path("/usr/share/games/wesnoth/1.16/data")
CAMPAIGN = "Heir_To_The_Throne"
CODES = ["Gg"] * 20 + ["Gs", "Hh", "Ww", "Re", "Gs^Fp", "Hh^Fds", "Mm"] * 4 + ["Gg^Vh"]


def compare_with_wmllint(folder: Path) -> float:
    files = sorted(path for pattern in ("*.map", "*.mask") for path in DATA.rglob(pattern))
    for number, path in enumerate(files):
        shutil.copy(path, folder / f"{number}_{path.name}")
    peer = seconds(["/usr/bin/python3", need(DATA / "tools/wmllint"), "-d", folder], runs=3)
    print_head(f"Checking {len(files)} maps and masks", "wmllint -d", "fellmap check", "Ratio", "1 thread", "Ratio")
    cases: dict[str, Command] = {"Copied to one folder": [folder],
                                 "In place, with each campaign's terrain": files}
    ratios = []
    for title, paths in cases.items():
        ours = seconds([FELLMAP, "check", *paths], codes=(0, 1))
        alone = seconds([FELLMAP, "check", *paths, "--threads", "1"], codes=(0, 1))
        ratios.append(peer / ours)
        print_row(title, f"{peer:.2f} s", f"{ours * 1000:.0f} ms", f"{ratios[-1]:.0f}", f"{alone * 1000:.0f} ms",
                  f"{peer / alone:.0f}")
    return min(ratios)


def write_addon(folder: Path, copies: int) -> Path:
    """A campaign of the game, with so many copies of each scenario."""
    addon = Path(shutil.copytree(DATA / "campaigns" / CAMPAIGN, folder / str(copies) / CAMPAIGN,
                                 ignore=shutil.ignore_patterns("images", "sounds", "music")))
    for path in list(addon.glob("scenarios/*.cfg")):
        for number in range(1, copies):
            shutil.copy(path, path.with_stem(f"{path.stem}_{number}"))
    return addon


def compare_on_addons(folder: Path) -> tuple[float, float]:
    """The least lead over wmllint, and how the time grows with the scenarios."""
    small, large = write_addon(folder, 1), write_addon(folder, 10)
    print_head("Checking an add-on", "wmllint -d", "fellmap check", "Ratio")
    ratios = []
    for addon in (DATA / "campaigns" / name for name in ("Two_Brothers", CAMPAIGN, "Under_the_Burning_Suns")):
        peer = seconds(["/usr/bin/python3", need(DATA / "tools/wmllint"), "-d", addon], runs=3)
        ours = seconds([FELLMAP, "check", addon])
        ratios.append(peer / ours)
        print_row(addon.name, f"{peer:.2f} s", f"{ours * 1000:.0f} ms", f"{ratios[-1]:.0f}")
    return min(ratios), seconds([FELLMAP, "check", large]) / seconds([FELLMAP, "check", small])


def write_map(path: Path, side: int) -> Path:
    picks = random.Random(side)
    rows = [picks.choices(CODES, k=side) for _ in range(side)]
    rows[2][2], rows[-3][-3] = "1 Kh", "2 Kh"
    path.write_text("".join(", ".join(row) + "\n" for row in rows))
    return path


def compare_sizes(folder: Path) -> float:
    maps = [write_map(folder / f"{side}.map", side) for side in (316, 1000)]
    out = folder / "out.map"
    cases: dict[str, Command] = {"check": [], "convert": [out], "edit": ["resize", "--left", "1", "-o", out],
                                 "balance": ["--movetype", "smallfoot"]}
    print_head("Command", "316x316", "1000x1000", "Ratio")
    ratios = []
    for name, arguments in cases.items():
        small, large = (seconds([FELLMAP, name, path, *arguments]) for path in maps)
        ratios.append(large / small)
        print_row(name, f"{small * 1000:.0f} ms", f"{large * 1000:.0f} ms", f"{ratios[-1]:.1f}")
    return max(ratios)


def main() -> list[Result]:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        lead, growth = compare_with_wmllint(Path(first)), compare_sizes(Path(second))
        addon_lead, addon_growth = compare_on_addons(Path(second))
    return [at_least(35, "Checking maps: times as fast as wmllint", lead),
            at_most(12, "Wesnoth maps with 10 times the hexes: times as long", growth),
            at_least(10, "Checking an add-on, worst of three: times as fast as wmllint", addon_lead),
            at_most(12, "An add-on with 10 times the scenarios: times as long", addon_growth)]
