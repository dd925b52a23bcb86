"""Builds the core for other processors, and runs jobs through tests/portable/probe.c on them."""
import fcntl
import os
import random
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FELL_BUILD", ROOT / "build"))
WASM_BUILD = ROOT / "build-wasm"
NATIVE = [BUILD / "portable-probe"]
WASM = ["node", ROOT / "tests/portable/run_wasi.js", WASM_BUILD / "portable-probe"]
WASI_LIBC = "/usr/lib/wasm32-wasi/libc.a"

OPENCLONK, LEGACYCLONK, FELLMAP = range(3)
REFERENCE, PORTABLE, BEST = range(3)


class Job(NamedTuple):
    text: str
    engine: int = FELLMAP
    kernel: int = BEST
    width: int = 0
    height: int = 0
    seed: int = 1
    draws: bool = False
    script: str = ""

    def encode(self):
        text, script = self.text.encode(), self.script.encode()
        return " ".join(str(int(n)) for n in (*self[1:7], len(text), len(script))).encode() + b"\n" + text + script


class Outcome(NamedTuple):
    error: str
    hash: str
    stack: int
    seconds: float


def cmake(*arguments):
    done = subprocess.run(["cmake", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "warning:" not in done.stdout, (done.stdout + done.stderr)[-4000:]


def build_wasm():
    """The probe and the page. Suites that run at once take turns."""
    with open(BUILD / "wasm.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        cmake("--preset", "wasm", f"-DFELL_WEB_SETS={BUILD / 'web_sets.c'}")
        cmake("--build", WASM_BUILD, "--target", "portable-probe", "web-page")


def probe(command, jobs):
    output = subprocess.run(command, input=b"".join(job.encode() for job in jobs), stdout=subprocess.PIPE, check=True)
    kernels, *lines = output.stdout.decode().splitlines()
    assert command == NATIVE or kernels == "vector128", "the build lacks its vector kernels"
    assert len(lines) == len(jobs)
    rows = (line.split(" ", 4) for line in lines)
    return [Outcome(error, digest, int(stack), float(seconds)) for _, digest, stack, seconds, error in rows]


def random_landscape(number):
    """Layers with turbulence of every strength. The long maps reach the end of the kernels' safe range."""
    chance = random.Random(number)
    algorithms = "random rndchecker checker bozo sin lines boxes gradient mandel solid poly border".split()

    def layer(name, inside=""):
        algorithm = chance.choice(algorithms)
        if algorithm == "poly":
            inside += "".join(f"point {{ x={chance.randint(-9, 110)}%; y={chance.randint(-9, 110)}%; }};"
                              for _ in range(5))
        return (f"overlay {{ mat={name}; algo={algorithm}; a={chance.randint(1, 6)}; b={chance.randint(2, 9)}; "
                f"turbulence={10 ** chance.randint(1, 4)}; lambda={chance.randint(0, 3)}; "
                f"zoomX={chance.randint(-100, 99)}; zoomY={chance.randint(-100, 99)}; "
                f"rotate={chance.choice([0, chance.randint(-400, 400)])}; seed={chance.getrandbits(31) >> number % 20};"
                f"loosebounds={chance.randint(0, 1)}; x=5; wdt=90; {inside} }};")

    width, height = chance.choice([(90, 70), (300, 33), (17, 5), (21000, 1), (1, 33000)])
    return Job("map M { " + layer("A", layer("B")) + layer("C") + " };", number % 2, BEST, width, height, number)
