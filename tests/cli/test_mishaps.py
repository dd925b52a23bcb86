"""Two commands at once, a read-only folder, a full disk and a closed pipe lose nothing."""
import contextlib
import ctypes
import fcntl
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from heightmaps import bmp
from support import FELLMAP, ROOT, CommandTest, cap_memory_and_time, room_for

RAISE = ["land", "w.fell", "raise", "--at", "5,5", "--by", "1"]
NO_GAME = ["--game-data", "none"]
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def obey_permissions():
    """Takes from root the right to write everywhere."""
    if os.geteuid() == 0 and ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0) != 0:
        raise PermissionError("root cannot give up CAP_DAC_OVERRIDE")


class MishapTest(CommandTest):
    world = b""  # At 50 m, with a step to undo.

    def setUp(self):
        super().setUp()
        if not MishapTest.world:
            self.fellmap("new", "w.fell", "--size", "128x128", "--height", "49")
            self.fellmap("land", "w.fell", "raise", "--area", "0,0,128x128", "--by", "1")
            MishapTest.world = self.read("w.fell")
        self.write("w.fell", MishapTest.world)
        self.write("a.txt", "..~~\n.ff~\n")
        shutil.copy(ROOT / "examples/ford/2p_Ford.map", self.folder / "a.map")
        self.write("db/TerrDB.ini", "[Database]\nversion=1\n[Edge]\n[Unexplored]\n")

    def contents(self):
        return {str(path.relative_to(self.folder)): path.is_file() and path.read_bytes()
                for path in self.folder.rglob("*")}

    def start(self, *arguments, **more):
        process = subprocess.Popen([FELLMAP, *arguments, "--threads", "2"], cwd=self.folder, **{
            "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "preexec_fn": cap_memory_and_time, **more})
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def meters(self):
        return self.report("info", "w.fell", "--at", "5,5")["point"]["meters"]

    def fails_harmlessly(self, cause, command, **more):
        with self.subTest(command=command):
            before = self.contents()
            self.assertRegex(self.fellmap(*command, code=1, **more).err, f"error: .*{cause}")
            self.assertEqual([name for name, _ in before.items() ^ self.contents().items()], [])


class AtOnce(MishapTest):
    def winners(self, commands):
        """The numbers of the commands that succeed. On a slow machine, some may be refused."""
        codes = [process.wait(60) for process in [self.start(*command) for command in commands]]
        self.assertIn(set(codes), ({0}, {0, 1}))
        return {number for number, code in enumerate(codes) if code == 0}

    def test_no_edit_of_a_map_is_lost(self):
        self.fellmap("convert", "a.txt", "a.json")
        self.write("a.cfg", "[multiplayer]\nmap_file=b.map\n[/multiplayer]\n")
        self.write("b.map", self.read("a.map"))
        for names in ["w.fell"], ["a.json"], ["a.map"], ["a.cfg", "b.map"]:
            with self.subTest(names[0]):
                done = self.winners([["edit", names[i % len(names)], "location", f"P{i}", "--at", f"{i + 1},1",
                                      *NO_GAME] for i in range(3)])
                found = self.report("info", names[0], *NO_GAME)["locations"]
                self.assertEqual({int(name[1:]) for name in found if name[0] == "P"}, done)

    def test_no_change_to_a_database_is_lost(self):
        done = self.winners([["terrain", "add", "db", f"T{i}"] for i in range(3)])
        self.assertEqual({i for i in range(3) if f"[T{i}]".encode() in self.read("db/TerrDB.ini")}, done)

    def test_no_encountered_terrain_is_lost(self):
        codes = ["Gg", "Hh", "Mm"]
        self.write("preferences", 'encountered_terrain_list="Aa"\n')
        done = self.winners([["terrain", "encountered", "preferences", "--add", code, *NO_GAME] for code in codes])
        self.assertEqual({i for i, code in enumerate(codes) if code.encode() in self.read("preferences")}, done)

    def test_a_writer_that_waits_for_a_world_also_waits_for_its_replacement(self):
        path = self.folder / "w.fell"
        shutil.copy(path, self.folder / "new.fell")
        with open(path) as old, open(self.folder / "new.fell") as new:
            for held in old, new:
                fcntl.flock(held, fcntl.LOCK_EX)
            writer = self.start(*RAISE)
            self.wait_until(writer, lambda: self.has_open(writer, old))
            os.rename(new.name, path)
            fcntl.flock(old, fcntl.LOCK_UN)
            self.wait_until(writer, lambda: self.has_open(writer, new) and not self.has_open(writer, old))
            self.assertEqual(self.meters(), 50)
        self.assertEqual(50 + (writer.wait(60) == 0), self.meters())

    def wait_until(self, process, condition):
        while process.poll() is None and not condition():
            time.sleep(0.002)

    def has_open(self, process, file):
        with contextlib.suppress(OSError):
            return any(os.path.samestat(link.stat(), os.fstat(file.fileno()))
                       for link in Path(f"/proc/{process.pid}/fd").iterdir())

    def test_a_reader_sees_the_world_as_it_was_when_it_began(self):
        self.fellmap("new", "w.fell", "--size", "600x600", "--height", "50", "--force")
        reader = self.start("convert", "w.fell", "-", "--to", "r16", stdout=subprocess.PIPE)
        with reader.stdout as pipe:
            first = pipe.read(2)
            writer = self.start("land", "w.fell", "raise", "--area", "0,0,600x600", "--by", "1")
            self.wait_until(writer, lambda: "w.fell-journal" in self.files())
            self.assertTrue(first + pipe.read() == (500).to_bytes(2, "little") * 600 * 600)
        self.assertEqual((reader.wait(60), writer.wait(60), self.meters()), (0, 0, 51))


class Writes(MishapTest):
    COMMANDS = [RAISE, ["undo", "w.fell"], ["history", "w.fell", "--clear"],
                ["new", "w.fell", "--size", "9x9", "--force"],
                ["edit", "w.fell", "paint", "Forest", "--at", "1,1"], ["convert", "a.txt", "new.tmx"],
                ["edit", "a.map", "paint", "Xu", "--at", "1,1", *NO_GAME], ["render", "a.txt", "-o", "new.png"],
                ["convert", "w.fell", "new.tif"], ["terrain", "add", "db", "Moor", "type=land", "--template"],
                ["terrain", "save-as", "db", "copy"]]

    def test_a_library_that_cannot_be_loaded_is_named(self):
        for name, command in [("libsqlite3.so.0", RAISE), ("libsqlite3.so.0", ["convert", "a.txt", "new.fell"]),
                              ("libtiff.so.6", ["convert", "w.fell", "new.tif"]),
                              ("libgdk_pixbuf-2.0.so.0", ["render", "a.txt", "--style", "icons", "-o", "new.png"])]:
            self.write(f"{name}.d/{name}", "")
            self.fails_harmlessly(name, command, env={**os.environ, "LD_LIBRARY_PATH": f"{name}.d"})

    def test_a_read_only_folder_is_read_and_left_alone(self):
        for folder in self.folder, self.folder / "db":
            folder.chmod(0o555)
            self.addCleanup(folder.chmod, 0o755)
        for command in [*self.COMMANDS, ["install", "a.map", "--user-data", ".", *NO_GAME],
                        ["terrain", "delete", "db", "--yes"]]:
            self.fails_harmlessly("Permission denied|folder is read-only", command, preexec_fn=obey_permissions)
        (self.folder / "w.fell").chmod(0o444)
        self.assertIn("0 errors", self.fellmap("check", "w.fell", "db", preexec_fn=obey_permissions).out)
        planned = self.fellmap(*RAISE, "--dry-run", "--json", preexec_fn=obey_permissions)
        self.assertEqual(json.loads(planned.out)["moved"], 1)

    def test_a_read_only_file_is_not_replaced(self):
        for name in "w.fell", "a.map", "db/TerrDB.ini":
            (self.folder / name).chmod(0o444)
        for command in (RAISE, ["new", "w.fell", "--size", "9x9", "--force"], ["edit", "a.map", "rotate", *NO_GAME],
                        ["terrain", "add", "db", "Moor", "type=land", "--template"]):
            self.fails_harmlessly("Permission denied", command, preexec_fn=obey_permissions)

    def test_a_database_in_a_read_only_folder_is_not_half_deleted(self):
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        self.fails_harmlessly("Permission denied", ["terrain", "delete", "db", "--yes"], preexec_fn=obey_permissions)

    def test_a_full_disk_changes_nothing(self):
        for command in self.COMMANDS:
            self.fails_harmlessly("cannot write", command, preexec_fn=room_for(20))

    def test_files_that_belong_together_are_replaced_together(self):
        self.write("a.bmp", bmp(4, 1))
        self.write("a.csv", ",".join(f"T{i}" for i in range(20)))
        for source, *names in [("a.csv", "b.tmx", "b.tiles.png"), ("a.txt", "b.tmj", "b.tiles.png"),
                               ("w.fell", "b.r16", "b.r16.json"), ("a.bmp", "MapFg.bmp", "MapBg.bmp")]:
            command = ["convert", source, names[0], "--force", *["--cell", "6"] * ("tm" in names[0])]
            self.fellmap(*command)
            sizes = {len(self.read(name)) for name in names}
            for name in names:
                self.write(name, "old")
            for size in sizes:
                self.fails_harmlessly("cannot write", command, preexec_fn=room_for(size - 1))

    def test_a_full_standard_output_is_an_error(self):
        for command in (["convert", "a.txt", "-"], ["info", "w.fell"], ["info", "w.fell", "--json"],
                        ["diff", "a.txt", self.write("b.txt", "....\n....\n")]):
            with self.subTest(command=command), open("/dev/full", "w") as full:
                process = self.start(*command, stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(process.communicate()[1].count(b"<stdout>: error: cannot write it: No space"), 1)
                self.assertEqual(process.returncode, 1)


class Pipes(MishapTest):
    def unheard(self, stream, *command):
        """Runs the command with a pipe that nobody reads, and gives what it says on the other stream."""
        reading, writing = os.pipe()
        os.close(reading)
        process = self.start(*command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writing})
        os.close(writing)
        said = b"".join(filter(None, process.communicate(timeout=60)))
        self.assertEqual(process.returncode, -signal.SIGPIPE, said)
        return said

    def test_a_result_that_nobody_reads_ends_the_command_quietly(self):
        before = self.contents()
        for command in ["convert", "w.fell", "-", "--to", "r16"], ["render", "w.fell", "-o", "-"], ["info", "a.txt"]:
            self.assertEqual(self.unheard("stdout", *command), b"")
        self.assertEqual(self.contents(), before)

    def test_a_change_is_made_though_nobody_reads_its_report(self):
        self.unheard("stdout", *RAISE)
        self.assertEqual((self.meters(), self.files()), (51, ["a.map", "a.txt", "db", "w.fell"]))

    def test_a_file_is_written_though_nobody_reads_the_warnings(self):
        self.assertIn("warning", self.fellmap("convert", "a.map", "heard.csv", *NO_GAME).err)
        before = self.files()
        self.unheard("stderr", "convert", "a.map", "unheard.csv", *NO_GAME)
        self.assertEqual(self.files(), sorted([*before, "unheard.csv"]))
        self.assertEqual(self.read("unheard.csv"), self.read("heard.csv"))

    def test_no_file_takes_the_place_of_a_closed_stream(self):
        before = self.contents()
        refused = self.start("land", "w.fell", "lower", "--at", "5,5", "--by", "99", preexec_fn=lambda: os.close(2))
        self.assertEqual((refused.wait(60), self.contents() == before), (1, True))
        self.start("land", "w.fell", "level", "--area", "0,0,128x128", "--to", "1025",
                   preexec_fn=lambda: os.closerange(1, 3)).wait(60)
        self.assertEqual(self.meters(), 1025)
        self.fellmap("convert", "a.map", "heard.csv", *NO_GAME)
        self.start("convert", "a.map", "unheard.csv", *NO_GAME, preexec_fn=lambda: os.close(2)).wait(60)
        self.assertEqual(self.read("unheard.csv"), self.read("heard.csv"))
