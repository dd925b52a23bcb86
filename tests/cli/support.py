"""What the tests of the command share."""
import gzip
import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FELLMAP = os.environ.get("FELLMAP", str(ROOT / "build/fellmap"))
SHARED = Path(os.environ.get("FELL_SHARED", ROOT.parent / "shared"))
EXAMPLE = ROOT / "examples/highlands/Landscape.txt"
SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")
COUNTED = "--coverage" in os.environ.get("CFLAGS", "")


def need(path):
    """Skips the whole suite if `path` is missing, except in CI."""
    if not Path(path).exists():
        print(f"SKIPPED: this suite needs {path}")
        sys.exit(1 if os.environ.get("FELL_NO_SKIP") else 77)
    return Path(path)


def cap_memory(megabytes=1024):
    if not SANITIZED:  # ASan reserves terabytes of address space.
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)


def cap_memory_and_time(megabytes=1024, seconds=5):
    """Counts the processor's time, which a busy machine does not stretch."""
    cap_memory(megabytes)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED or COUNTED else 1),) * 2)


def room_for(size):
    """A `preexec_fn` after which no file grows past `size` bytes."""
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        os.environ.update(GCOV_PREFIX=os.devnull, GCOV_ERROR_FILE=os.devnull)  # It would tear gcov's counts too.
    return restrict


def with_faults(**faults):
    """The environment for a command that suffers these, which faults.c lists."""
    return {**os.environ, "LD_PRELOAD": str(Path(FELLMAP).parent / "tests/libfaults.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            **{f"FAULT_{name.upper()}": str(value) for name, value in faults.items()}}


class CommandTest(unittest.TestCase):
    """Runs the command in an empty folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def snapshot(self):
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in self.folder.rglob("*")
                if path.is_file()}

    def fellmap(self, *arguments, code=0, program=FELLMAP, **more):
        done = subprocess.run([program, *map(str, arguments)], cwd=self.folder, capture_output=True,
                              timeout=120, **more)
        done.out = done.stdout.decode(errors="replace")
        done.err = done.stderr.decode(errors="replace")
        if code is not None:
            self.assertEqual(done.returncode, code, done.err)
        self.assertNotRegex(done.err, "Sanitizer|runtime error|CRITICAL")
        return done

    def report(self, *arguments, code=0):
        return json.loads(self.fellmap(*arguments, "--json", code=code).stdout)

    def assert_expected_maps(self, folder):
        """Compares every ENGINE-SEED.lmap.gz under `folder`, and returns how many there were."""
        paths = sorted(folder.glob("*/*.lmap.gz"))
        for path in paths:
            with self.subTest(map=str(path.relative_to(folder))):
                expected = gzip.decompress(path.read_bytes())
                width, height = map(int, expected.split()[1:3])
                engine, seed = path.name.split(".")[0].split("-")
                done = self.fellmap("generate", path.parent / "Landscape.txt", "--size", f"{width}x{height}",
                                    "--seed", seed, "-o", "-",
                                    "--engine", {"oc": "openclonk", "lc": "legacyclonk"}[engine])
                self.assertTrue(to_lmap(json.loads(done.stdout)) == expected)
        return len(paths)


def size_of(report):
    return [report["width"], report["height"]]


def labels_of(report):
    return [step["label"] for step in report["steps"]]


def to_lmap(world):
    names = ["sky 0" if entry["terrain"] == "Sky" else
             f"{entry['terrain']}-{entry.get('texture', '')} {entry.get('underground', 0):d}".lower()
             for entry in world["palette"]]
    legend = {}
    cells = bytes(legend.setdefault(names[cell], len(legend)) for row in world["cells"] for cell in row)
    return "\n".join([f"LMAP1 {world['width']} {world['height']} {len(legend)}", *legend, ""]).encode() + cells


def read_png(data, with_alpha=False):
    """Rows of RGB or RGBA pixels, from the kinds of PNG that fellmap writes."""
    chunks, at = {}, 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8:at + 8 + size]
        at += size + 12
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    raw, palette = zlib.decompress(chunks[b"IDAT"]), chunks.get(b"PLTE")
    size, alphas = 3 + with_alpha, chunks.get(b"tRNS", b"").ljust(256, b"\xff")
    colors = palette and [(palette[3 * i:3 * i + 3] + alphas[i:i + 1])[:size] for i in range(256)]
    stride, rows, row = len(raw) // height, [], b""
    for start in range(0, len(raw), stride):
        line = raw[start + 1:start + stride]
        row = {0: lambda: line, 2: lambda: bytes((a + b) & 255 for a, b in zip(line, row))}[raw[start]]()
        step = len(row) // width
        rows.append([colors[i] for i in row] if palette else
                    [row[x:x + min(size, step)].ljust(size, b"\xff") for x in range(0, len(row), step)])
    return rows
