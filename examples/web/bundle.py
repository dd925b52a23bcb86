"""Usage: bundle.py BRIDGE.wasm OUTPUT.html. Joins the page into one file, which also works from a disk."""
import base64
import gzip
import hashlib
import json
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def examples() -> list[dict[str, str]]:
    """Those beside the built-in recipes, with the names of the page's fields."""
    clonk = {"group": "Clonk", "name": "highlands", "engine": "openclonk", "width": "480", "height": "240",
             "text": read(HERE.parent / "highlands/Landscape.txt")}
    return [clonk, *({"group": "Tutorial", "name": path.stem, "engine": "fellmap", "text": read(path)}
                     for path in sorted((HERE.parent / "tutorial").glob("*.recipe")))]


def main(bridge: Path, output: Path) -> None:
    data = {"module": base64.b64encode(gzip.compress(bridge.read_bytes(), mtime=0)).decode(),
            "worker": read(HERE / "worker.js"), "examples": examples()}
    script = read(HERE / "link.js") + read(HERE / "generator.js") + read(HERE / "page.js")
    parts = {"style": f"<style>{read(HERE / 'style.css')}</style>",
             "data": json.dumps(data).replace("<", "\\u003c"),
             "script": f"<script>{script}</script>",
             "script-hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}
    page = re.sub(r"<!--\{(\w+)\}-->|\{\{([\w-]+)\}\}", lambda found: parts[found[1] or found[2]],
                  read(HERE / "index.html"))
    output.write_bytes(page.encode())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
