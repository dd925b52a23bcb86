"""Times a circle that a script draws beside the same circle as a built-in shape."""
import json
import subprocess
import sys
from pathlib import Path

from timing import FELLMAP, Command, Result, at_most, print_head, print_row, seconds

FILES = {
    "Script.c": """func ScriptAlgoCircle(int u, int v) {
  var dx = (u - 51150) / 50, dy = (v - 51150) / 50; // In half cells, from the center.
  return dx * dx + dy * dy <= 1024 * 1024;
}
""",
    "Landscape.txt": "map M { overlay Circle { algo=script; mat=Rock; }; };",
    "script.recipe": "size=1024x1024; map M { overlay Circle { algo=script; mat=Rock; }; };",
    "ellipse.recipe": "size=1024x1024; map M { overlay { algo=ellipse; mat=Rock; }; };",
}


def generate(recipe: str, threads: int, output: str = "map.png", size: str = "1024x1024") -> Command:
    return [FELLMAP, "generate", recipe, "--script", "Script.c", "--size", size, "--seed", "1",
            "--threads", str(threads), "-o", output]


def circle(recipe: str) -> list[bool]:
    world = json.loads(subprocess.check_output(generate(recipe, 2, "-")))
    return [world["palette"][cell]["terrain"] == "Rock" for row in world["cells"] for cell in row]


def main() -> list[Result]:
    for name, text in FILES.items():
        Path(name).write_text(text)
    scripted = ["Landscape.txt", "script.recipe"]
    shape = circle("ellipse.recipe")
    differing = max(sum(a != b for a, b in zip(circle(recipe), shape)) for recipe in scripted)
    if differing > 100:
        sys.exit(f"The circles differ in {differing} cells, more than their rims explain.")
    print_head("A circle over 1024x1024", "1 thread", "Ratio", "2 threads", "Ratio")
    built_in = [seconds(generate("ellipse.recipe", threads)) for threads in (1, 2)]
    print_row("`algo=ellipse`", f"{built_in[0] * 1000:.0f} ms", "", f"{built_in[1] * 1000:.0f} ms", "")
    ratios = []
    for recipe in scripted:
        one, two = (seconds(generate(recipe, threads)) for threads in (1, 2))
        ratios += [one / built_in[0], two / built_in[1]]
        print_row(f"`algo=script` in a {Path(recipe).suffix}", f"{one * 1000:.0f} ms", f"{ratios[-2]:.1f}",
                  f"{two * 1000:.0f} ms", f"{ratios[-1]:.1f}")
    idle = seconds(generate("Landscape.txt", 1, size="1x1"))
    print(f"\nThe same process for a single cell takes {idle * 1000:.0f} ms.")
    return [at_most(20, "A scripted circle: times as long as the built-in one", max(ratios))]
