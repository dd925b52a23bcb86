"""Kills, full disks and odd files: what belongs together stays together, and a file stays itself."""
import itertools
import os
import shutil
import subprocess
import tempfile
import unittest

from samples import DUEL, LETTERS
from support import FELLMAP, CommandTest, room_for, with_faults


class InterruptionTest(CommandTest):
    def fellmap(self, *arguments, **more):
        return super().fellmap(*arguments, "--game-data", "none", **more)

    def restore(self, files):
        for path in self.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for name, contents in files.items():
            self.write(name, contents)

    def killed_at(self, step, *command):
        done = self.fellmap(*command, env=with_faults(kill_at=step), code=None)
        self.assertIn(done.returncode, (0, -9), done.err)
        return done.returncode != 0

    def visible(self):
        return {name: contents for name, contents in self.snapshot().items() if ".fellmap-" not in name}


class Pairs(InterruptionTest):
    def kill_at_each_step(self, command, reader, prepare=lambda: None):
        """After each kill and one look at the main file, all files are old or all are new."""
        old = self.snapshot()
        prepare()
        self.fellmap(*command.split())
        new = self.snapshot()
        self.assertGreater(sum(old.get(name) != new[name] for name in new), 1)

        for step in itertools.count(1):
            self.restore(old)
            prepare()
            if not self.killed_at(step, *command.split()):
                return step - 1
            self.assertNotIn("interrupted", self.fellmap("info", reader, code=None).err)
            self.assertTrue(self.visible() in (old, new), f"{command}, at step {step}")
            self.fellmap(*command.split(), "--force")
            self.assertTrue(self.snapshot() == new, f"{command}, after step {step}: {sorted(self.snapshot())}")

    def test_a_hundred_kills(self):
        def link(name):
            elsewhere = tempfile.TemporaryDirectory()
            self.addCleanup(elsewhere.cleanup)
            os.link(self.folder / name, elsewhere.name + "/link")

        self.fellmap("generate", "island", "--size", "129x129", "--seed", 3, "-o", "a.fell")
        self.fellmap("convert", "a.fell", "p.r16", "--to", "unity")
        self.fellmap("convert", self.write("s.txt", LETTERS), "t.tmx", "--cell", 8)
        self.write("a.map", DUEL)
        self.write("b.map", DUEL)
        self.fellmap("install", "a.map", "b.map", "--addon", "A", "--user-data", "ud")
        for name in "a.map", "b.map":
            self.fellmap("edit", name, "location", 3, "--at", "1,2")
        self.fellmap("convert", self.write("one.json", CLONK % (1, 2)), "MapFg.bmp")
        self.write("two.json", CLONK % (3, 4))
        start = self.snapshot()

        kills = 0
        for command, reader in [("convert a.fell p.r16", "p.r16"), ("convert a.map t.tmx --cell 8", "t.tmx"),
                                ("convert two.json MapFg.bmp", "MapFg.bmp"),
                                ("install a.map b.map --addon A --user-data ud --force",
                                 "ud/data/add-ons/A/scenarios/b.cfg")]:
            for prepare in (lambda: None), (lambda: link(reader)):
                self.restore(start)
                kills += self.kill_at_each_step(command, reader, prepare)
        self.assertGreaterEqual(kills, 100)

    def test_a_file_that_was_restored_after_a_kill_stays(self):
        self.fellmap("new", "a.fell", "--size", "129x129", "--height", 50)
        self.fellmap("convert", "a.fell", "p.r16", "--to", "unity")
        sidecar = self.read("p.r16.json")
        next(step for step in itertools.count(1)
             if self.killed_at(step, "convert", "a.fell", "p.r16") and self.read("p.r16.json") != sidecar)
        backup = self.read(self.write("p.r16", bytes(2 * 129 * 129)))
        self.assertRegex(self.fellmap("info", "p.r16").err,
                         "p.r16: warning: saving this file was interrupted.*\n.*p.r16.unsaved")
        self.assertEqual(self.read("p.r16"), backup)

    def test_a_full_disk_changes_no_file_of_an_add_on(self):
        self.write("a.map", DUEL)
        self.write("large.map", DUEL + "Gg, Gg, Gg, Gg, Gg\n" * 500)
        before = self.snapshot()
        self.fellmap("install", "a.map", "large.map", "--addon", "A", "--user-data", "ud", code=1,
                     preexec_fn=room_for(4096))
        self.assertEqual(self.snapshot(), before)

    def test_temporary_files_do_not_pile_up(self):
        self.write("a.map", DUEL)
        for number in range(5):
            self.assertTrue(self.killed_at(1, "convert", "a.map", f"{number}.json"))
            self.assertTrue(self.killed_at(1, "terrain", "new", f"DB{number}"))
            self.assertLessEqual(len(list(self.folder.glob(".*"))), 2)
        self.fellmap("convert", "a.map", "b.json")
        self.assertEqual(self.files(), ["a.map", "b.json"])

    def test_the_file_is_synced_before_its_rename_and_the_folder_after(self):
        self.fellmap("convert", self.write("a.map", DUEL), "b.json", env=with_faults(log="calls"))
        self.assertEqual(self.read("calls").split()[-3:], [b"sync", b"rename", b"sync-folder"])


CLONK = """{"format": "fellmap", "version": 1, "grid": "square", "width": 1, "height": 1, "cells": [[0]],
 "palette": [{"terrain": "Earth", "index": %d, "background": "Tunnel", "background_index": %d}]}"""


class Identity(InterruptionTest):
    def test_links_stay(self):
        os.link(self.folder / self.write("a.map", DUEL), self.folder / "b.map")
        self.fellmap("edit", "a.map", "paint", "Mm", "--at", "2,1")
        self.assertTrue((self.folder / "a.map").samefile(self.folder / "b.map"))
        self.assertEqual(self.read("b.map").decode(), DUEL.replace("Hh^Fp", "Mm"))

        for suffix in ".map", ".fell":
            (self.folder / ("link" + suffix)).symlink_to("real" + suffix)
            self.fellmap("convert", "a.map", "link" + suffix)
            self.assertTrue((self.folder / ("link" + suffix)).is_symlink())
            self.fellmap("diff", "a.map", "real" + suffix)

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_the_owner_stays(self):
        os.chown(self.folder / self.write("a.map", DUEL), 1234, 1235)
        self.fellmap("edit", "a.map", "paint", "Mm", "--at", "2,1")
        info = (self.folder / "a.map").stat()
        self.assertEqual((info.st_uid, info.st_gid), (1234, 1235))

    def test_dev_stdout_is_a_stream(self):
        self.write("a.map", DUEL)
        for name in "/dev/stdout", "/dev/fd/1":
            with (self.folder / self.write("log", "KEEP\n")).open("a") as log:
                subprocess.run([FELLMAP, "convert", "a.map", name, "--to", "wesnoth"], cwd=self.folder, stdout=log,
                               check=True)
            self.assertEqual(self.read("log").decode(), "KEEP\n" + DUEL)
        self.fellmap("convert", "a.map", "/dev/stdout", "--to", "wesnoth", "--json", code=2)


class Worlds(InterruptionTest):
    RAISE = "land w.fell raise --area 20,20,60x60 --by 5 --override-locks".split()

    def setUp(self):
        super().setUp()
        self.fellmap("generate", "island", "--size", "128x128", "--seed", 1, "-o", "w.fell")

    def state(self):
        return self.fellmap("convert", "w.fell", "-", "--to", "r16").stdout, self.report("history", "w.fell")["bytes"]

    def test_a_journal_is_applied_to_its_own_world_alone(self):
        self.fellmap("generate", "island", "--size", "128x128", "--seed", 3, "-o", "other.fell")
        self.fellmap("land", "w.fell", "raise", "--at", "5,5", "--by", 1, "-o", "sibling.fell", "--override-locks")
        self.fellmap("land", "w.fell", "raise", "--at", "9,9", "--by", 1, "--override-locks")
        start, journals = self.snapshot(), 0
        for command in self.RAISE, ["undo", "w.fell"], ["history", "w.fell", "--clear"]:
            self.restore(start)
            states = [self.state(), self.fellmap(*command) and self.state()]
            for step in itertools.count(1):
                self.restore(start)
                if not self.killed_at(step, *command):
                    break
                crashed = self.snapshot()
                if not crashed.get("w.fell-journal", b"\0")[:1].strip(b"\0"):
                    continue
                journals += 1
                self.assertTrue(self.state() in states, f"{command}, at step {step}")
                self.fellmap("check", "w.fell")

                for backup in "other.fell", "sibling.fell":
                    self.restore({**crashed, "w.fell": start[backup]})
                    self.fellmap("info", "w.fell")
                    self.assertTrue(self.read("w.fell") == start[backup], f"{backup}, at step {step}")
        self.assertGreater(journals, 20)

    def test_locks_where_flock_is_a_record_lock(self):
        self.fellmap(*self.RAISE, env=with_faults(nfs=1))
        self.fellmap("convert", "w.fell", "w.fell", "--force", env=with_faults(nfs=1))

        writers = [subprocess.Popen([FELLMAP, *self.RAISE], cwd=self.folder, env=with_faults(nfs=1),
                                    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(4)]
        done = [writer.wait() for writer in writers].count(0)
        self.assertGreater(done, 0)
        self.assertEqual(len(self.report("history", "w.fell")["steps"]), done)
        self.fellmap("check", "w.fell")

    def test_forgotten_history_gives_its_space_back(self):
        def size():
            return (self.folder / "w.fell").stat().st_size

        self.fellmap("generate", "continent", "--size", "512x512", "--seed", 1, "-o", "w.fell", "--force")
        fresh = size()
        for x in range(180, 250):
            self.fellmap("land", "w.fell", "raise", "--at", f"{x},200", "--by", 0.5, "--override-locks")
        self.assertGreater(size(), fresh + (2 << 20))
        self.fellmap("history", "w.fell", "--limit", 1)
        self.assertLess(size(), 1.1 * (fresh + (1 << 20)))
        self.fellmap("history", "w.fell", "--clear")
        self.assertLess(size(), 1.1 * fresh)

    def test_no_folder_is_stored(self):
        secret = self.folder / "secret"
        secret.mkdir()
        self.fellmap("terrain", "save-as", "default", secret / "set")
        self.fellmap("terrain", "swap", "w.fell", secret / "set")
        self.fellmap("convert", self.write("s.txt", LETTERS), secret / "mask.json")
        self.fellmap("edit", "w.fell", "mask", secret / "mask.json", "-o", self.folder / "w.fell")
        self.assertEqual([step["label"] for step in self.report("history", "w.fell")["steps"]],
                         ["terrain swap set", "mask mask.json"])
