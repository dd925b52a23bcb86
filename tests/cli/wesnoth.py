"""Wesnoth maps as plain lists, and questions to the real game."""
import os
import re
import subprocess
from pathlib import Path

from support import FELLMAP, CommandTest

GAME = Path("/usr/games/wesnoth-1.16")
DATA = Path("/usr/share/games/wesnoth/1.16/data")

SCENARIO = """[test]
id=ask
is_unit_test=yes
map_file=multiplayer/maps/2p_Den_of_Onis.map
[side]
no_leader=yes
[/side]
[event]
name=start
[lua]
code=<< local function say(...) std_print("\\n@" .. table.concat({...}, " ")) end
local function read(name) return filesystem.read_file("~add-ons/ask/" .. name) end
local function put(text)
  wml.fire("replace_map", {map_data=text, expand=true, shrink=true})
  return wesnoth.current.map.data
end
%s >>
[/lua]
[endlevel]
result=victory
test_result=pass
linger_mode=no
[/endlevel]
[/event]
[/test]
"""


def rows_of(text):
    text = text.decode() if isinstance(text, bytes) else text
    return [[cell.strip() for cell in line.split(",")] for line in text.splitlines() if "," in line]


def text_of(rows):
    return "".join(", ".join(row) + "\n" for row in rows)


def field(width, height, **cells):
    """A map of grass. `x3y4="Hh"` sets a hex."""
    return [[cells.get(f"x{x}y{y}", "Gg") for x in range(width + 2)] for y in range(height + 2)]


def parse_wml(text):
    """The tags of preprocessed WML in order, each as its path from the top with its keys."""
    tags, path, keys = [], (), [{}]
    for close, name, key, value in re.findall(
            r'(?m)^\t*\[(/?)(\w+)\]$|^\t*([\w $]+)=((?:"[^"]*"|\+\s*(?:#.*\s*)*|[^\n"])*)|^#.*', text):
        if key:
            strings = re.findall(r'"((?:[^"]|"")*)"', value)
            keys[-1][key] = "".join(strings).replace('""', '"') if strings else value
        elif close:
            path = path[:-1]
            keys.pop()
        elif name:
            path += (name,)
            keys.append({})
            tags.append((path, keys[-1]))
    return tags


class WesnothTest(CommandTest):
    """Uses the built-in terrain, so that it needs no game."""

    def fellmap(self, *arguments, **more):
        return super().fellmap(*arguments, "--game-data", "none", **more)

    def rows(self, name):
        return rows_of(self.read(name))


class GameTest(CommandTest):
    def run_game(self, *arguments):
        home = self.folder / "home"
        home.mkdir(exist_ok=True)
        return subprocess.run([GAME, "--nosound", "--userdata-dir", home, "--userconfig-dir", home, *arguments],
                              env={**os.environ, "HOME": str(home), "SDL_VIDEODRIVER": "dummy",
                                   "SDL_AUDIODRIVER": "dummy"},
                              cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=300)

    def ask(self, lua, more_wml="", **files):
        """Runs Lua in the game and returns what it says, a line each."""
        self.write("home/data/add-ons/ask/_main.cfg", SCENARIO % lua + more_wml)
        for name, contents in files.items():
            self.write(f"home/data/add-ons/ask/{name}", contents)
        return re.findall(r"^@(.*)", self.run_game("--noreplaycheck", "-u", "ask").stdout, re.M)

    def game_loads(self, texts):
        answers = self.ask(f"""for i = 0, {len(texts) - 1} do
                                 local before = put("_f,_s")
                                 local ok, after = pcall(put, read("m" .. i))
                                 say(tostring(ok and after ~= before))
                               end""", **{f"m{i}": text for i, text in enumerate(texts)})
        self.assertEqual(len(answers), len(texts))
        return [answer == "true" for answer in answers]

    def check_passes(self, paths, *options):
        done = subprocess.run([FELLMAP, "check", *paths, *options],
                              cwd=self.folder, capture_output=True, text=True, errors="replace")
        refused = set(re.findall(r"^(.+?)(?::\d+:\d+)?: error: ", done.stderr, re.M))
        return [str(path) not in refused for path in paths]
