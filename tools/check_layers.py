#!/usr/bin/env python3
"""Checks that each folder includes only what the architecture allows it to."""
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

ROOT = Path(__file__).resolve().parent.parent

# A layer may use itself and those before it. Each owns the public headers named with it.
LAYERS = {
    "base": "api status context internal/error internal/heap internal/work",
    "grid": "grid internal/rect",
    "terrain": "terrain terrain_set icons internal/code internal/entry",
    "map": "map edit internal/blocks internal/archive",
    "paint": "internal/paint internal/compare internal/stroke",
    "land": "land internal/landscaping internal/water",
    "analyze": "internal/analyze",
    "recipe": "recipe internal/evaluator internal/clonk internal/trace",
    "render": "render internal/picture internal/tiles",
    "io": "fellmap io world heightmap internal/history internal/files internal/document "
          "internal/wesnoth internal/database internal/recipes internal/scenario "
          "internal/terrain_graphics",
}
RANKS = {layer: rank for rank, layer in enumerate(LAYERS)}
OWNERS = {f"fellmap/{header}.h": layer for layer, headers in LAYERS.items() for header in headers.split()}
STANDARD_HEADERS = {f"{name}.h" for name in """assert float immintrin inttypes limits math stdarg stdatomic stdbool
                                               stddef stdint stdio stdlib string""".split()}


def layer_of(path: Path) -> Optional[str]:
    top, folder = path.parts[:2]
    if top == "include":
        return OWNERS.get(path.relative_to(top).as_posix())
    return "io" if top != "src" else folder if folder in LAYERS else None


def fault_in(path: Path, layer: str, header: str, quoted: bool) -> Optional[str]:
    top = path.parts[0]
    if header.startswith("fellmap/"):
        if top == "include" and "internal" in header and "internal" not in path.parts:
            return "an installed header may not use an internal one"
        used = OWNERS.get(header, "io")
    elif not quoted:
        is_portable = top not in ("src", "include") or header in STANDARD_HEADERS
        return None if is_portable else "the core and the public headers use the C library alone"
    else:
        home = ROOT.joinpath(*path.parts[:2 if top == "apps" else 1])
        if ".." in header or not (home / header).is_file():
            return f"from here, only headers in {home.relative_to(ROOT)}/ and include/ can be seen"
        used = header.split("/")[0] if top == "src" else layer
    return f"{layer} may not use {used}" if RANKS[used] > RANKS[layer] else None


def faults() -> Iterator[str]:
    for top in ("include", "src", "io", "apps"):
        for file in sorted((ROOT / top).rglob("*.[ch]")):
            path = file.relative_to(ROOT)
            layer = layer_of(path)
            if layer is None:
                yield f"{path}: error: it belongs to no layer in {Path(__file__).name}"
                continue
            for number, line in enumerate(file.read_text().splitlines(), 1):
                found = re.match(r'\s*#\s*include\s*([<"])(.+?)[>"]', line)
                fault = found and fault_in(path, layer, found[2], found[1] == '"')
                if fault:
                    yield f"{path}:{number}: error: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
