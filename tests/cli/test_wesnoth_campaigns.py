"""The game's own campaigns, moved with their maps, as the game's preprocessor then sees them."""
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from support import ROOT, need
from wesnoth import DATA, GAME, GameTest, parse_wml

need(GAME)
need(DATA / "campaigns/Under_the_Burning_Suns/_main.cfg")
# FELL_CAMPAIGNS=all takes every campaign, in several minutes.
SOME = "Two_Brothers The_South_Guard Liberty"
NAMES = os.environ.get("FELL_CAMPAIGNS", SOME).split()
CAMPAIGNS = [path for path in sorted((DATA / "campaigns").iterdir()) if path.name in NAMES or NAMES == ["all"]]
# From the game's reference: these count pixels, or hexes of something other than the map.
NOT_ON_THE_MAP = re.compile(r"story|part|image|scroll|shift_labels|tile|generator|theme|animation|.*_anim|(.*_)?frame")
POSITION_KEY = re.compile(r"((to|from|goto|goal|waypoint|return|station|guard|seek|avoid|home|herd|enemy)_)?[xy]")
VARIABLE = re.compile(r"[xy][12]|.*\.(goto_)?[xy]")
NUMBERS = re.compile(r"[\d\s,-]+")


def shifted(value):
    """Leading zeros stay."""
    return re.sub(r"(0*)(\d+)", lambda number: number[1] + str(int(number[2]) + 2), value)


def scenarios_of(folder):
    return [path for path in sorted(folder.rglob("*.cfg"))
            if re.search(r"(?m)^\s*\[(scenario|tutorial)\]", path.read_text())]


class Campaigns(GameTest):
    def copy_game(self, campaign):
        """A game in which that campaign can be changed. All else is links to the installed one."""
        game = self.folder / campaign.name
        for source, copy in ((DATA.parent, game), (DATA, game / "data")):
            copy.mkdir()
            for path in source.iterdir():
                if path.name not in ("data", "campaigns"):
                    (copy / path.name).symlink_to(path)
        return game, Path(shutil.copytree(campaign, game / "data/campaigns" / campaign.name,
                                          ignore=shutil.ignore_patterns("images", "music", "sounds")))

    def as_the_game_reads(self, game, folder, difficulty):
        """The scenarios by their ids, each as its tags with their keys and the tags around them."""
        symbols = re.findall(r"(?m)^\s*define=\"?(CAMPAIGN\w+|TUTORIAL)", (folder / "_main.cfg").read_text())
        self.run_game("--data-dir", game, "--preprocess", folder / "_main.cfg", "out",
                      f"--preprocess-defines={','.join([*symbols, difficulty])}")
        scenarios = {}
        for path, keys in parse_wml(self.read("out/_main.cfg").decode()):
            if path == ("scenario",):
                tags = scenarios[keys["id"]] = []
            if path[0] == "scenario":
                tags.append((path, keys))
        return scenarios

    def resize_all(self, game, scenarios, by):
        """Each map once. Gives what was listed for each scenario that has a map."""
        listings, maps = {}, {}
        for path in scenarios:
            named = self.fellmap("edit", path, "resize", "--left", 0, "--game-data", game, code=None)
            if named.returncode:
                self.assertRegex(named.err, "generates one|neither map_data", path)
                continue
            file = re.search("the scenario's map is (.*)", named.err)
            key = file[1] if file else path
            if key not in maps:
                maps[key] = [problem for problem in self.report("edit", path, "resize", "--left", by, "--top", by,
                                                                "--lossy", "--game-data", game)["problems"]
                             if problem.get("name") == "cannot-move"]
            listings[path] = maps[key]
        return listings

    def listed_text(self, listing):
        """Each listed line with those beside it, since a y stands next to its x."""
        lines = [(self.folder / problem["file"]).read_text().split("\n")[max(problem["line"] - 3, 0):][:5]
                 for problem in listing]
        return re.sub(r"[\s\"]", "", "\n".join(sum(lines, [])))

    def assert_moved(self, before, after, listing, counts):
        self.assertEqual([path for path, _ in before], [path for path, _ in after])
        listed = self.listed_text(listing)
        for (path, old), (_, new) in zip(before, after):
            is_on_map = not any(NOT_ON_THE_MAP.fullmatch(name) for name in path)
            is_nowhere = path[-1] in ("unit", "side", "recall") and "0" in (old.get("x"), old.get("y"))
            for key, value in old.items():
                is_position = is_on_map and POSITION_KEY.fullmatch(key) and NUMBERS.fullmatch(value)
                if is_position and not is_nowhere and value[0] != "-" and (key, value) not in (("goto_x", "0"),
                                                                                               ("goto_y", "0")):
                    is_moved = new[key] == shifted(value)
                    counts["moved" if is_moved else "listed"] += 1
                    self.assertTrue(is_moved or (new[key] == value and value.replace(" ", "") in listed),
                                    (path, key, value, new[key]))
                elif new[key] != value:
                    # A number may also serve as a name or a text, or be given to a unit's variable.
                    self.assertEqual(re.sub(r"\d+", "", new[key]) if key != "map_data" else "",
                                     re.sub(r"\d+", "", value) if key != "map_data" else "", (path, key))
                    counts[f"changed along: {'variable' if VARIABLE.fullmatch(old.get('name', '')) else key}"] += 1

    def test_scenarios_move_with_their_maps_and_back(self):
        counts = Counter()
        for campaign in CAMPAIGNS:
            with self.subTest(campaign=campaign.name):
                game, folder = self.copy_game(campaign)
                scenarios = scenarios_of(folder)
                files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
                before = {level: self.as_the_game_reads(game, folder, level) for level in ("EASY", "HARD")}
                listings = self.resize_all(game, scenarios, 2)
                counts.update(scenarios=len(listings), unlisted=sum(not listing for listing in listings.values()))
                counts.update(message for listing in listings.values() for message in {p["message"] for p in listing})

                for level, old in before.items():
                    new = self.as_the_game_reads(game, folder, level)
                    for path, listing in listings.items():
                        name = re.search(r"\[(?:scenario|tutorial)\].*?\bid\s*=\s*\"?([\w-]+)", path.read_text(), re.S)
                        if name[1] in old:
                            self.assert_moved(old[name[1]], new[name[1]], listing, counts)

                self.resize_all(game, scenarios, -2)
                self.assertEqual([path for path, text in files.items() if path.read_bytes() != text], [])
        print(*(f"{count:6} {what}" for what, count in sorted(counts.items())), sep="\n")
        self.assertGreater(counts["moved"], 20 * counts["listed"])
        self.assertGreater(counts["unlisted"], counts["scenarios"] / 2)

    def test_the_preprocessor_reads_a_campaign_as_the_game_does(self):
        main = DATA / "campaigns/Under_the_Burning_Suns/_main.cfg"
        symbols = ["CAMPAIGN_UNDER_THE_BURNING_SUNS", "HARD"]
        self.run_game("--preprocess", main, "out", f"--preprocess-defines={','.join(symbols)}")
        tool = Path(os.environ.get("FELL_BUILD", ROOT / "build")) / "tests/preprocess"
        ours = parse_wml(subprocess.check_output([tool, DATA, "1.16.9", main, *symbols], text=True))
        games = parse_wml(self.read("out/_main.cfg").decode())
        self.assertEqual((len(ours), len(games) > 10000), (len(games), True))
        for our_tag, games_tag in zip(ours, games):
            self.assertEqual(our_tag, games_tag)
