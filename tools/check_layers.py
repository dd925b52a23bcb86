#!/usr/bin/env python3
"""Checks that each folder uses only itself and those before it, so that there is no circle."""
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

ROOT = Path(__file__).resolve().parent.parent

# The folders of the core, each with the headers in include/fellmap that it owns.
CORE = {
    "base": "api status codes context internal/error internal/work internal/heap",
    "grid": "grid internal/rect internal/motion",
    "terrain": "terrain terrain_set icons internal/code internal/entry internal/conventions internal/blend",
    "map": "map edit internal/blocks internal/archive internal/attachment internal/georeference "
           "internal/tracking",
    "pack": "pack",
    "paint": "paint internal/stroke internal/symmetry",
    "land": "land internal/landscaping internal/water",
    "compare": "compare",
    "walk": "walk",
    "analyze": "balance internal/inspect",
    "recipe": "recipe internal/evaluator internal/clonk internal/completion "
              "internal/script_set internal/trace",
    "tiling": "sheets tiler internal/sheets internal/tiles",
    "render": "render internal/picture",
}
# "." is the files in io/ itself: the interface of a format.
IO = """base image gdal . assets/terrdb assets/tiled assets/recipes assets/clonk assets/wesnoth/wml
        assets/wesnoth/scenario assets/wesnoth/graphics assets/wesnoth assets formats/world formats/rows formats/json
        formats/tiled formats/heightmap formats/openttd formats/clonk formats/picture formats/wesnoth formats
        workspace""".split()
EDITOR = "base canvas map land level scenario map_page import recipe database shell".split()

LAYERS = [*(Path("src", name) for name in CORE), *(Path("io", name) for name in IO), Path("apps/cli"),
          *(Path("apps/editor", name) for name in EDITOR)]
OWNERS = {f"fellmap/{header}.h": Path("src", layer) for layer, headers in CORE.items() for header in headers.split()}
STANDARD_HEADERS = {f"{name}.h" for name in """arm_neon assert float immintrin inttypes limits math stdarg stdatomic
                                               stdbool stddef stdint stdio stdlib string wasm_simd128""".split()}
SYSTEM_HEADERS = re.compile(r"(sys/.*|linux/.*|unistd|fcntl|ftw|glob|dirent|signal|dlfcn|pthread|termios)\.h")
# The library's calls to the operating system, and the command's own signals.
SYSTEM_FILES = {Path("io/base/system.c"), Path("apps/cli/process.c")}
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def layer_of(path: Path) -> Optional[Path]:
    """Inside the core, a folder's own folders count as part of it."""
    folder = Path(*path.parts[:2]) if path.parts[0] == "src" else path.parent
    return folder if folder in LAYERS else None


def order_fault(user: Path, used: Optional[Path]) -> Optional[str]:
    return f"{user} may not use {used}" if used and LAYERS.index(used) > LAYERS.index(user) else None


def public_header_fault(path: Path, header: str, quoted: bool) -> Optional[str]:
    if not header.startswith("fellmap/"):
        return None if header in STANDARD_HEADERS and not quoted else "a public header uses the C library alone"
    if "internal" in header and "internal" not in path.parts:
        return "an installed header may not use an internal one"
    owner = OWNERS.get(path.relative_to("include").as_posix())
    return order_fault(owner, OWNERS.get(header, Path("io"))) if owner else None


def include_fault(path: Path, layer: Path, header: str, quoted: bool) -> Optional[str]:
    top = path.parts[0]
    if quoted:
        home = Path(*path.parts[:2 if top == "apps" else 1])
        if ".." in header or not (ROOT / home / header).is_file():
            return f"from here, only headers in {home}/ and include/ can be seen"
        return order_fault(layer, layer_of(home / header))
    if header.startswith("fellmap/"):
        return order_fault(layer, OWNERS.get(header, Path("io"))) if top == "src" else None
    if top == "src" and header not in STANDARD_HEADERS:
        return "the core uses the C library alone"
    if SYSTEM_HEADERS.fullmatch(header) and path not in SYSTEM_FILES:
        return "calls to the operating system belong in io/base/system.c"
    return None


def include_faults(path: Path, text: str) -> Iterator[str]:
    layer = layer_of(path)
    is_public = path.parts[0] == "include"
    if not layer and not is_public:
        yield f"{path}: error: its folder has no place in {Path(__file__).name}"
    for number, line in enumerate(text.splitlines(), 1):
        found = re.match(r'\s*#\s*include\s*([<"])(.+?)[>"]', line)
        if not found:
            continue
        header, quoted = found[2], found[1] == '"'
        fault = (public_header_fault(path, header, quoted) if is_public
                 else layer and include_fault(path, layer, header, quoted))
        if fault:
            yield f"{path}:{number}: error: {fault}"


def call_faults(texts: dict[Path, str]) -> Iterator[str]:
    """The public headers show a folder of io/ more than it may use, so its calls are checked too."""
    sources = {path: COMMENT_OR_STRING.sub("", text) for path, text in texts.items()
               if path.parts[0] == "io" and path.suffix == ".c"}
    homes = {name: layer_of(path) for path, code in sources.items()
             for name in re.findall(r"^(?!static)(?:\w.*[ *])?(fell_\w+)\(", code, re.MULTILINE)}
    for path, code in sources.items():
        layer = layer_of(path)
        for name in sorted(set(re.findall(r"\bfell_\w+", code))):
            fault = layer and order_fault(layer, homes.get(name))
            if fault:
                yield f"{path}: error: {fault}, as it does by {name}"


def faults() -> Iterator[str]:
    texts = {file.relative_to(ROOT): file.read_text() for top in ("include", "src", "io", "apps")
             for file in sorted((ROOT / top).rglob("*.[ch]"))}
    for path, text in texts.items():
        yield from include_faults(path, text)
    yield from call_faults(texts)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
