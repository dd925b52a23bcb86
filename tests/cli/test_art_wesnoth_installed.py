"""The game style beside the real game's screenshots."""
import subprocess
from concurrent.futures import ThreadPoolExecutor

from support import SHARED, CommandTest, need
from wesnoth import DATA, GAME

need(GAME)
LOOKS_LIKE = need(SHARED / "tools/wesnoth-looks-like")

# Each with a code that shows why it is here.
MAPS = {"2p_Caves_of_the_Basilisk": "Xu", "2p_Hornshark_Island": "Wo", "4p_Siege_Castles": "Ch",
        "2p_Ruined_Passage": "^B", "2p_Sullas_Ruins": "_off^_usr"}


class Screenshots(CommandTest):
    def compare(self, name):
        path = DATA / f"multiplayer/maps/{name}.map"
        self.assertIn(MAPS[name], path.read_text())
        self.fellmap("render", path, "-o", f"{name}.png")
        return subprocess.run([LOOKS_LIKE, path, self.folder / f"{name}.png"], capture_output=True, text=True)

    def test_every_hex_of_five_maps_looks_as_in_the_game(self):
        with ThreadPoolExecutor(2) as pool:
            for name, done in zip(MAPS, pool.map(self.compare, MAPS)):
                self.assertEqual(done.returncode, 0, f"{name}: {done.stdout}{done.stderr}")
