"""The real Wesnoth loads a map of each theme and each recipe, and its AI plays ten turns on it."""
import os
import re
import subprocess

from recipes import RecipeTest
from support import SHARED, need

LOADS = need(SHARED / "tools/wesnoth-loads")
GAME = need("/usr/games/wesnoth-1.16")
SCENARIO = """#ifdef MULTIPLAYER
[multiplayer]
id=trial
name=trial
map_data="%s"
turns=10
{DEFAULT_SCHEDULE}
%s
[event]
name=turn 10 end
[lua]
code=<< for _, side in ipairs(wesnoth.sides) do std_print("@villages", side.num_villages) end >>
[/lua]
[/event]
[/multiplayer]
#endif
"""
SIDE = "[side]\nside=%d\ncanrecruit=yes\ncontroller=ai\ngold=100\ndefeat_condition=never\n[/side]\n"


class Game(RecipeTest):
    def play(self, path, sides):
        """How many villages each side has after ten turns."""
        numbers = range(1, sides + 1)
        self.write("home/data/add-ons/trial/_main.cfg",
                   SCENARIO % (self.read(path).decode(), "".join(SIDE % side for side in numbers)))
        home = str(self.folder / "home")
        game = subprocess.run(
            [GAME, "--nosound", "--nogui", "--nodelay", "--userdata-dir", home, "--userconfig-dir", home,
             "--multiplayer", "--scenario=trial", "--exit-at-end", "--rng-seed=1",
             *(f"--controller={side}:ai" for side in numbers)],
            env={**os.environ, "HOME": home, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"},
            capture_output=True, text=True, errors="replace", timeout=300, check=True)
        return [int(count) for count in re.findall(r"@villages\s+(\d+)", game.stdout)]

    def test_the_ai_plays_ten_turns(self):
        cases = [("duel", 2, theme) for theme in ("summer", "autumn", "winter", "desert", "swamp", "cave")]
        cases += [("four", 4, None), ("skirmish", 3, None), ("journey", 2, None), ("caverns", 2, None)]
        paths = [f"{index}.map" for index in range(len(cases))]
        for path, (recipe, sides, theme) in zip(paths, cases):
            with self.subTest(recipe=recipe, theme=theme):
                self.fellmap("generate", recipe, "--seed", 8, "-o", path, *([f"--set=theme={theme}"] if theme else []))
                villages = self.play(path, sides)
                self.assertEqual(len(villages), sides)
                self.assertGreaterEqual(sum(villages), 4 * sides)
        subprocess.run([LOADS, *paths], cwd=self.folder, check=True, capture_output=True)
