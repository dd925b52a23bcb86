"""An add-on with art of its own, and the colors that Wesnoth 1.16 shows for it."""
from tiled import png
from wesnoth import field, text_of

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
ADDON = "home/data/add-ons/Own"


def plain(color, width=72, height=72):
    return png([[(*color, 255)] * width] * height)


def image(name, keys=""):
    return f'[image]\nlayer=500\nname="{name}"\n{keys}\n[/image]\n'


def rule(keys, *tiles, large=""):
    return (f"[terrain_graphics]\n{keys}\n" + "".join(f"[tile]\n{tile}\n[/tile]\n" for tile in tiles) + large +
            "[/terrain_graphics]\n")


def put(x, y, name, tile="", keys=""):
    return rule(f"x,y={x},{y}\n{keys}", f"x,y=0,0\n{tile}\n{image(name)}")


def binary_paths(*names):
    return "".join(f"[binary_path]\npath=data/add-ons/{name}\n[/binary_path]\n" for name in names)


def color_at(rows, x, y, right=0, down=0):
    """So far from the center of a hex."""
    return tuple(rows[72 * y + 36 * (1 - x % 2) + down][54 * x + 9 + right][:3])


FILES = {
    "a.map": text_of(field(10, 6, x9y5="Rr")),
    "images/terrain/red.png": plain(RED),
    "images/terrain/green.png": plain(GREEN),
    "images/terrain/blue.png": plain(BLUE),
    "images/terrain/white.png": plain(WHITE),
    "images/terrain/low.png": plain(RED, 72, 30),
    "images/terrain/wide.png": png([[(*RED, 255)] * 60 + [(*BLUE, 255)] * 120] * 144),
    "images/terrain/sand/desert.png": plain(RED),
    "a/images/terrain/red.png": plain(BLUE),
    "a/images/terrain/twice.png": plain(GREEN),
    "b/images/terrain/twice.png": plain(BLUE),
    "../Other/images/terrain/lent.png": plain(BLUE),
    "../Other/_main.cfg": "",
}

# For each habit, its rules and the colors at some places. All else is white.
HABITS = {
    "the add-on comes before the core": (
        put(1, 1, "red.png", "has_flag=base") + put(2, 1, "green.png", "no_flag=base"), {(1, 1): WHITE, (2, 1): GREEN}),
    "precedence comes before that": (
        put(3, 1, "red.png", "has_flag=base", "precedence=2") + put(3, 1, "blue.png", keys="precedence=1"),
        {(3, 1): RED}),
    "binary paths are searched by name, and before the core": (
        put(4, 1, "red.png") + put(5, 1, "twice.png") + put(6, 1, "sand/desert.png") + put(7, 1, "lent.png"),
        {(4, 1): RED, (5, 1): GREEN, (6, 1): RED, (7, 1): BLUE}),
    "a path may start at the data folder": (
        put(8, 1, "red.png~BLIT(data/add-ons/Own/images/terrain/blue.png)"), {(8, 1): BLUE}),
    "a tile's image starts at the corner": (put(1, 2, "low.png"), {(1, 2, 0, -30): RED, (1, 2): WHITE}),
    "~BLIT cuts off what does not fit": (
        put(2, 2, "green.png~BLIT(terrain/wide.png,-30,30)"), {(2, 2): BLUE, (2, 2, -9): RED, (2, 2, 0, -9): GREEN}),
    "colors are swapped": (
        put(3, 2, "red.png~PAL(FF0000>00FF00)") + put(4, 2, "red.png~RC(mine>sea)") +
        "[color_palette]\nmine=FF0000\n[/color_palette]\n"
        "[color_range]\nid=sea\nrgb=0000FF,FFFFFF,000000,000000\n[/color_range]\n", {(3, 2): GREEN, (4, 2): BLUE}),
    "a bracket starts an argument": (
        "#define PUT X NAME\n" + put("{X}", 2, "{NAME}") + "#enddef\n{PUT 5(blue.png)}\n", {(5, 2): BLUE}),
    "a place in the border is no place": (
        rule("x,y=0,3", "x,y=0,0\ntype=Rr\n" + image("green.png")), {(9, 5): GREEN}),
    "a tile with a negative place is ignored": (
        rule("x,y=7,2", "x,y=-1,0\ntype=Xu", "x,y=0,0\n" + image("red.png")), {(7, 2): RED}),
    "mod_x and mod_y count from the first hex": (
        rule("mod_x=9\nmod_y=5", "x,y=0,0\ntype=Gg\n" + image("blue.png~CROP(0,0,72,9)")),
        {(1, 6, 0, -33): BLUE, (10, 1, 0, -33): BLUE, (10, 6, 0, -33): BLUE, (9, 6, 0, -33): WHITE}),
    "anchors place tiles, and a large image covers the rule": (
        rule('x,y=3,4\nmap="\n*, 1\n, *\n., 2"', "pos=1", "pos=2\n" + image("green.png"), large=image("wide.png")),
        {(3, 4): RED, (4, 4): BLUE, (5, 4): BLUE, (5, 5): GREEN, (3, 5): WHITE}),
    "variations end at the first one without a file": (
        "".join(rule(f"x,y={x},3", "x,y=0,0\n" + image("@V.png", "variations=blue;none;red")) for x in range(7, 11)),
        {(x, 3): BLUE for x in range(7, 11)}),
}

BLANK = rule("", "x,y=0,0\n[image]\nlayer=499\nname=white.png\n[/image]")
HEAD = binary_paths("Own/b", "Own/a", "Own", "Other") + BLANK
RULES = "".join(rules for rules, _ in HABITS.values())


def write_addon(test, rules):
    for name, contents in FILES.items():
        test.write(f"{ADDON}/{name}", contents)
    test.write(f"{ADDON}/_main.cfg", f"#ifdef EDITOR\n{HEAD}{rules}#endif\n")


def assert_habits(test, rows):
    for habit, (_, colors) in HABITS.items():
        with test.subTest(habit):
            test.assertEqual({at: color_at(rows, *at) for at in colors}, colors)
