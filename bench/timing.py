"""What the benchmarks share."""
import importlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple, Sequence, Union

ROOT = Path(__file__).resolve().parent.parent
FELLMAP = ROOT / "build/fellmap"
SHARED = Path(os.environ.get("FELL_SHARED", ROOT.parent / "shared"))

Command = Sequence[Union[str, Path]]


def need(path: Path) -> Path:
    if not path.exists():
        sys.exit(f"This benchmark needs {path}.")
    return path


def benchmark_terrain() -> Path:
    """Writes it into the current folder. The script needs Debian's Python, for NumPy."""
    subprocess.run(["/usr/bin/python3", need(SHARED / "tools/benchmark-terrain"), "t.r16"], check=True)
    return Path("t.r16")


def seconds(command: Command, runs: int = 9, codes: Sequence[int] = (0,)) -> float:
    """The median wall-clock time of the whole process."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in codes:
            sys.exit(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
    return statistics.median(times)


def peak_mib(command: Command) -> float:
    """The most memory that the process held. GNU time starts it, since a fork of Python would count too."""
    done = subprocess.run(["time", "-f", " %M", *command], capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) / 1024


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


class Result(NamedTuple):
    claim: str
    value: float
    target: float
    is_ceiling: bool

    @property
    def margin(self) -> float:
        """Below 1 the target is missed."""
        return self.target / self.value if self.is_ceiling else self.value / self.target


def at_least(target: float, claim: str, value: float) -> Result:
    return Result(claim, value, target, False)


def at_most(target: float, claim: str, value: float) -> Result:
    return Result(claim, value, target, True)


def start_editor(folder: Union[str, Path], *arguments: Union[str, Path]) -> Any:
    """In an X server of its own, with the driver of its tests."""
    sys.path.append(str(ROOT / "tests/editor"))
    return importlib.import_module("driver").Editor(folder, *arguments)
