"""What the tests that install fellmap and build against it share."""
import os
import subprocess
from pathlib import Path

from support import ROOT, CommandTest

BUILD = Path(os.environ.get("FELL_BUILD", ROOT / "build"))


class ProgramTest(CommandTest):
    def run_tool(self, *arguments, **environment):
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, **environment})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout
