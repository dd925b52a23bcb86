#!/usr/bin/env python3
"""Checks the conventions of CONTRIBUTING.md that neither the compiler nor clang-tidy can."""
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ("include", "src", "io")
EVERYWHERE = (*LIBRARY, "apps", "bench", "examples", "fuzz", "tests", "tools")

# Where to look, for what, and what to do instead.
RULES = [
    (LIBRARY, r'"[^"\n]*(?<![\w-])--[a-z]', "the library names no flag; give the hint a code"),
    ((*LIBRARY, "apps"), r"(strstr|g_str_has_(pre|suf)fix|g_strsplit)\([^;]*?(->|\.)(message|hint)\b",
     "go by the error's code, not by its text"),
    ((*LIBRARY, "apps"), r'fell_terrain_set_find\([^;]*?"Gg"', "ask for the set's conventions"),
    (("apps/cli",), r'\bf?printf\([^;]*%s', "print names with print or print_to, which mask terminal escapes"),
]


def sources(folders: tuple[str, ...]) -> Iterator[tuple[Path, str]]:
    for folder in folders:
        for file in sorted((ROOT / folder).rglob("*.[ch]")):
            yield file.relative_to(ROOT), file.read_text()


def place(path: Path, found: re.Match[str]) -> str:
    return f"{path}:{found.string.count(chr(10), 0, found.start()) + 1}"


def faults() -> Iterator[str]:
    for folders, pattern, advice in RULES:
        for path, text in sources(folders):
            for found in re.finditer(pattern, text):
                yield f"{place(path, found)}: error: {advice}"

    first_places: dict[str, str] = {}
    for path, text in sources(EVERYWHERE):
        for found in re.finditer(r"\b(?:struct|union|enum) (\w+) \{", text):
            first = first_places.setdefault(found[1], place(path, found))
            if first != place(path, found):
                yield f"{place(path, found)}: error: {found[1]} is another type at {first}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
