"""WebAssembly gives what this processor does, within the stack that docs/library.md states."""
import re
import shutil
import unittest

from portable import (FELLMAP, NATIVE, OPENCLONK, PORTABLE, REFERENCE, WASI_LIBC, WASM, Job, build_wasm, probe,
                      random_landscape)
from support import EXAMPLE, ROOT, need

for path in shutil.which("node") or "node", shutil.which("clang") or "clang", WASI_LIBC:
    need(path)

DEFAULT_STACK = 64 << 10
STATED_STACK = int(re.search(r"(\d+) KiB \| Any input", (ROOT / "docs/library.md").read_text())[1]) << 10


def setUpModule():
    build_wasm()


def builtin_jobs():
    """Those without a size are templates, or need a map to start from."""
    paths = sorted((ROOT / "data/recipes").rglob("*.recipe"))
    return {str(path.relative_to(ROOT)): Job(path.read_text(), seed=7, draws=True) for path in paths
            if re.search(r"^size=", path.read_text(), re.MULTILINE)}


def nested(layer, depth, inside=""):
    return "map M { " + f"overlay {{ {layer} " * depth + inside + "}; " * depth + "};"


def scripted(body, engine, depth=1, more=""):
    return Job(nested("mat=A;", depth, "overlay S { algo=script; mat=B; };"), engine, width=4, height=4,
               script=f"{more} func ScriptAlgoS(x, y, a, b) {{ {body} }}")


class SameEverywhere(unittest.TestCase):
    def compare(self, jobs, max_stack):
        native, wasm = (probe(command, list(jobs.values())) for command in (NATIVE, WASM))
        for name, here, there in zip(jobs, native, wasm):
            with self.subTest(name):
                self.assertEqual((here.error, there.error), ("", ""))
                self.assertEqual(there.hash, here.hash)
                self.assertLess(max(here.stack, there.stack), max_stack)
        print(f"stack: {max(o.stack for o in native)} bytes here, {max(o.stack for o in wasm)} in WebAssembly")

    def test_built_in_recipes_and_their_pictures(self):
        jobs = builtin_jobs()
        self.assertGreaterEqual(len(jobs), 13)
        jobs["highlands"] = Job(EXAMPLE.read_text(), OPENCLONK, width=480, height=240, draws=True)
        jobs["hexes"] = Job('version=2; grid=hex; size=60x40; include "island";', draws=True)
        self.compare(jobs, DEFAULT_STACK)

    def test_the_kernels_equal_the_reference(self):
        jobs = [random_landscape(number) for number in range(120)]
        expected = [outcome[:2] for outcome in probe(NATIVE, [job._replace(kernel=REFERENCE) for job in jobs])]
        self.assertGreater(len(set(expected)), 80)
        self.assertEqual([outcome[:2] for outcome in probe(WASM, jobs)], expected)
        self.assertEqual([outcome[:2] for outcome in probe(WASM, [job._replace(kernel=PORTABLE) for job in jobs])],
                         expected)

    def deepest(self, make):
        """The job of the greatest depth that is not refused."""
        legal, refused = 1, 1100
        self.assertEqual(probe(NATIVE, [make(legal)])[0].error, "")
        self.assertNotEqual(probe(NATIVE, [make(refused)])[0].error, "")
        while refused - legal > 1:
            depth = (legal + refused) // 2
            legal, refused = (legal, depth) if probe(NATIVE, [make(depth)])[0].error else (depth, refused)
        return make(legal)

    def test_recipes_and_scripts_at_their_limits(self):
        layers = {"noise": "algo=noise; a=99; warp=5%; mat=A;", "groups": "grp=1; mat=A;",
                  "borders": "algo=border; a=1; b=1; mat=A;", "turbulence": "turbulence=10; mat=A;",
                  "chains": "mat=A; overlay { x=1; } & overlay { y=1; } | overlay { algo=checker; };",
                  "scatter": "algo=scatter; mat=A;"}
        bodies = {"parentheses": lambda n: f"return {'(' * n}x{')' * n};",
                  "arguments": lambda n: f"return {'Abs(' * n}x{')' * n};",
                  "arrays": lambda n: f"return {'[' * n}x{']' * n};",
                  "proplists": lambda n: f"return {'{a=' * n}x{'}' * n};",
                  "blocks": lambda n: f"{'if (x) {' * n}return 1;{'}' * n}",
                  "loops": lambda n: f"{'for (var i in [1]) ' * n}return 1;",
                  "comparing": lambda n: f"for (var i = 0; i < {n}; i++) {{ a = [a]; b = [b]; }} "
                                         "return DeepEqual(a, b);",
                  "calls": lambda n: f"return Down({n});"}
        chains = {"locals": ("local C{} = C{} + 1;", "local C{} = 1;"),
                  "constants": ("static const C{} = {{x = C{}.x}};", "static const C{} = {{x = 1}};")}
        down = "func Down(n) { if (n) return Down(n - 1); return 1; }"
        jobs = {}
        for engine in OPENCLONK, FELLMAP:
            for name in layers if engine == FELLMAP else ("groups", "borders", "turbulence", "chains"):
                jobs[name, engine] = self.deepest(lambda n: Job(nested(layers[name], n), engine, width=9, height=9))
            for name, body in bodies.items():
                jobs[name, engine] = self.deepest(lambda n: scripted(body(n), engine, 62, down))
            for name, (link, last) in chains.items():
                jobs[name, engine] = self.deepest(lambda n: scripted("return C0;", engine, 62, "".join(
                    link.format(i, i + 1) for i in range(n)) + last.format(n)))
        jobs.update({(*name, "reference"): job._replace(kernel=REFERENCE) for name, job in jobs.items()
                     if job.script})
        self.compare({name: job for name, job in jobs.items() if not job.script}, DEFAULT_STACK)
        self.compare({name: job for name, job in jobs.items() if job.script}, STATED_STACK)
