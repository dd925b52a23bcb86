"""A game's project fetches the core from git, and builds it with its own compiler."""
import shutil

from programs import ProgramTest
from support import ROOT

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(game C)
add_executable(game "{ROOT}/examples/game_loop.c")
""" + (ROOT / "docs/library.md").read_text().split("```cmake\n")[1].split("```")[0]


class Embedding(ProgramTest):
    def build(self, *settings):
        origin = self.folder / "origin"
        for name in "cmake", "include", "src":
            shutil.copytree(ROOT / name, origin / name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        for words in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "Core"]:
            self.run_tool("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.org", *words)
        self.write("game/CMakeLists.txt", PROJECT)
        self.run_tool("cmake", "-GNinja", "-S", "game", "-B", "build", f"-DFELLMAP_URL={origin.as_uri()}",
                      "-DFELL_WERROR=ON", *settings)
        self.run_tool("cmake", "--build", "build")


class Native(Embedding):
    def test_it_runs_and_installs_nothing_of_ours(self):
        self.build()
        self.assertIn("not enough funds", self.run_tool("build/game"))
        self.run_tool("cmake", "--install", "build", "--prefix", "prefix")
        self.assertNotIn("prefix", self.files())
