"""The core cross-compiles, without a warning."""
import shutil

from support import need
from test_build_embedded import Embedding

ARM, MINGW = (need(shutil.which(name) or name) for name in ("arm-linux-gnueabihf-gcc", "x86_64-w64-mingw32-gcc"))


class Cross(Embedding):
    def test_arm(self):
        self.build("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=arm", f"-DCMAKE_C_COMPILER={ARM}")
        self.assertIn("ARM", self.run_tool("readelf", "--file-header", "build/game"))

    def test_windows(self):
        self.build("-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_SYSTEM_PROCESSOR=AMD64", f"-DCMAKE_C_COMPILER={MINGW}")
        self.assertEqual(self.read("build/game.exe")[:2], b"MZ")
