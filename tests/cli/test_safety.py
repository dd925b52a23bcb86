"""A file is replaced whole or left untouched, and long work shows progress."""
import os
import pty
import signal
import subprocess
import time

from support import EXAMPLE, FELLMAP, CommandTest, room_for

SLOW = "map M { overlay { algo=bozo; turbulence=10000; lambda=9000; mat=Rock; }; };"


class Outputs(CommandTest):
    def start(self, *arguments, **more):
        process = subprocess.Popen([FELLMAP, *arguments], cwd=self.folder,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **more)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_ctrl_c_while_writing_keeps_the_old_file(self):
        self.write("out.png", "old")
        process = self.start("generate", EXAMPLE, "--seed", "1", "--cell", "9000", "-o", "out.png", "--force")
        while process.poll() is None and not self.has_partial_file():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertEqual((self.files(), self.read("out.png")), (["out.png"], b"old"))

    def has_partial_file(self):
        try:
            return any(path.stat().st_size for path in self.folder.glob(".fellmap-*"))
        except FileNotFoundError:
            return False

    def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_the_work(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = self.start("generate", self.write("L.txt", SLOW), "--size", "8000x8000", "--seed", "1",
                             "-o", "out.png", stderr=terminal)
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 200)
        self.assertRegex(shown, rb"generating \[[# ]+\] +\d+%")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), -signal.SIGINT)
        self.assertEqual(self.files(), ["L.txt"])

    def test_a_failed_write_keeps_the_old_file(self):
        self.write("out.json", "old")
        done = self.fellmap("generate", EXAMPLE, "-o", "out.json", "--force", code=1, preexec_fn=room_for(999))
        self.assertIn("out.json: error: cannot write", done.err)
        self.assertEqual((self.files(), self.read("out.json")), (["out.json"], b"old"))

    def test_a_missing_folder_shows_before_the_work(self):
        done = self.fellmap("generate", self.write("L.txt", SLOW), "--size", "8000x8000",
                            "-o", "a.png", "-o", "missing/b.png", code=1)
        self.assertIn("missing/b.png: error", done.err)
        self.assertEqual(self.files(), ["L.txt"])

    def test_links_and_permissions_survive(self):
        self.write("real.json", "old")
        (self.folder / "real.json").chmod(0o640)
        (self.folder / "link.json").symlink_to("real.json")
        self.fellmap("generate", EXAMPLE, "-o", "link.json", "--force")
        self.assertTrue((self.folder / "link.json").is_symlink())
        self.assertIn(b"cells", self.read("real.json"))
        self.assertEqual((self.folder / "real.json").stat().st_mode & 0o777, 0o640)
