"""Small add-ons to test with."""
import re

from wesnoth import WesnothTest, field, text_of

CAMPAIGN = """[campaign]
    id=camp
    define=CAMP
    [difficulty]
        define=EASY
    [/difficulty]
    [difficulty]
        define=HARD
    [/difficulty]
[/campaign]
#ifdef CAMP
[binary_path]
    path=data/add-ons/Camp
[/binary_path]
{./macros.cfg}
{~add-ons/Camp/scenarios}
#endif
"""
MACROS = """#define GUARD X Y
[unit]
    type=Guard
    x={X}
    y={Y}
[/unit]
#enddef
#define PAIR X Y
{GUARD {X} {Y}}
[label]
    x,y={X},{Y}
[/label]
#enddef
#define MAP NAME
map_file={NAME}.map
#enddef
"""


def scenario(body, name="a", tag="scenario", map_line=None):
    return f"[{tag}]\nid={name}\n{map_line or f'map_file={name}.map'}\n{body}\n[/{tag}]\n"


def meadow(width=10, height=8, **cells):
    return text_of(field(width, height, **cells))


def hexes_of(keys, width, height):
    """What a filter's x and y match on a map of that size, by the game's rule: the lists pair up."""
    def spans(text, size):
        return [range(int(item.split("-")[0]), int(item.split("-")[-1]) + 1) for item in text.split(",")] \
            if text else [range(size + 2)]
    xs, ys = spans(keys.get("x"), width), spans(keys.get("y"), height)
    xs, ys = (xs * len(ys) if "x" not in keys else xs), (ys * len(xs) if "y" not in keys else ys)
    return {(x, y) for columns, rows in zip(xs, ys) for x in columns for y in rows
            if x < width + 2 and y < height + 2}


def filters_in(text):
    """The keys of each [area] in WML without macros."""
    found = []
    for body in re.findall(r"\[area\](.*?)\[/area\]", text, re.S):
        found.append({})
        for keys, value in re.findall(r"([\w,]+)=(.*)", body):
            found[-1] |= zip(keys.split(","), value.strip().split(",", keys.count(",")))
    return found


class AddonTest(WesnothTest):
    """Has a campaign in add-ons/Camp, with a map a.map and no scenario yet."""

    def setUp(self):
        super().setUp()
        self.put("_main.cfg", CAMPAIGN)
        self.put("macros.cfg", MACROS)
        self.put("maps/a.map", meadow())

    def put(self, name, text):
        return self.write(f"add-ons/Camp/{name}", text)

    def text(self, name):
        return self.read(f"add-ons/Camp/{name}").decode()

    def problems(self, *arguments, code=0):
        """Each as its name, the name of its file and its line."""
        return [(p["name"], p["file"].split("/")[-1], p.get("line"))
                for p in self.report(*arguments, code=code)["problems"] if "file" in p]
