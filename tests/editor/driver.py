"""Drives the real editor in an X server of its own, with xdotool. Any GTK warning ends it."""
import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from support import FELLMAP, CommandTest, need  # noqa: E402

BUILD = Path(FELLMAP).parent
EDITOR = need(BUILD / "fellmap-editor")
XVFB, XDOTOOL = (need(shutil.which(name) or name) for name in ("Xvfb", "xdotool"))
need(shutil.which("import") or "import")
PATIENCE = int(os.environ.get("FELL_PATIENCE", 60))


class Editor:
    """A widget is found by its text, tooltip, title or name. The newest window comes first."""

    def __init__(self, folder, *arguments, screen=(1366, 768), preexec_fn=None, program=EDITOR, **more_env):
        self.folder = Path(folder)
        home = self.folder / "home"
        home.mkdir(exist_ok=True)
        self.server = subprocess.Popen(
            [XVFB, "-displayfd", "1", "-screen", "0", "%dx%dx24" % screen,
             "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.env = {
            **{key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "WAYLAND_"))},
            "DISPLAY": ":" + self.server.stdout.readline().strip(), "HOME": str(home), "XDG_RUNTIME_DIR": str(home),
            "LC_ALL": "C.UTF-8", "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable",
            "GTK_A11Y": "none", "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local", "ADW_DISABLE_PORTAL": "1",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "G_DEBUG": "fatal-warnings",
            "GDK_DISABLE": "gl,vulkan",  # Newer GTK has this in place of gl-disable.
            "ASAN_OPTIONS": "detect_leaks=0", **more_env}
        self.log = home / "editor.log"
        self.started = time.monotonic()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *map(str, arguments)], cwd=folder, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=log, preexec_fn=preexec_fn,
                env={**self.env, "LD_PRELOAD": str(BUILD / "tests/libeditor-probe.so")})
        self.focused = None
        try:
            window = self.until(lambda: self.all(type="AdwApplicationWindow"), "the window")[0]
            self.xdotool("windowmove", window["xid"], 0, 0, "windowsize", window["xid"], *screen)
            self.until(lambda: self.all(type="AdwApplicationWindow")[0]["box"][2] > screen[0] - 20, "its size")
            self.settle()
        except BaseException:
            self.kill()
            raise

    def kill(self):
        for process in (self.process, self.server):
            process.kill() if process is self.process else process.terminate()
            process.communicate() if not process.stdout.closed else process.wait()

    def quit(self):
        """Presses Ctrl+Q, and expects the editor to end cleanly."""
        self.focus()
        self.xdotool("key", "ctrl+q")
        self.ended()

    def ended(self):
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()

    def xdotool(self, *words):
        subprocess.run([XDOTOOL, *map(str, words)], env=self.env, check=True)

    def widgets(self):
        try:
            os.write(self.process.stdin.fileno(), b"\n")
            return json.loads(self.process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            raise AssertionError(f"the editor ended with {self.process.wait()}:\n{self.log.read_text()}") from None

    def until(self, condition, what="a condition"):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"waited in vain for {what}; in sight are {self.texts()}")
            time.sleep(0.02)
        return result

    def settle(self):
        """Waits until no job holds a page, every map is drawn and nothing moves."""
        looks = [None]

        def is_still():
            looks.append(self.widgets())
            busy = [w["camera"] for w in looks[-1] if w.get("camera", "").endswith("busy")]
            if any(w["type"] == "AdwMessageDialog" for w in looks[-1]):  # Its first map may wait for the answer.
                busy = [camera for camera in busy if not camera.startswith("square 1 1 1 ")]
            return looks[-1] == looks[-2] and not busy and not any(w.get("name") == "shield" for w in looks[-1])
        self.until(is_still, "the editor to come to rest")

    def all(self, name=None, **wanted):
        """A name that ends in '*' matches the start. A tooltip's key, in parentheses, does not count."""
        def is_named(w):
            names = [w.get(key, "") for key in ("text", "title", "name", "placeholder-text", "tooltip-text")]
            names.append(names[-1].rsplit(" (", 1)[0])
            return any(n.startswith(name[:-1]) if name.endswith("*") else n == name for n in names)
        return [w for w in reversed(self.widgets()) if w["box"][2] > 0 and (name is None or is_named(w))
                and all(w.get(key) == value for key, value in wanted.items())]

    def find(self, name=None, **wanted):
        return self.until(lambda: self.all(name, **wanted), f"{name!r} {wanted}")[0]

    def gone(self, name):
        self.until(lambda: not self.all(name), f"{name!r} to go")

    def texts(self):
        return [w["text"] for w in self.widgets() if w.get("text")]

    def says(self, part):
        """Waits for a text that holds `part`, and returns it."""
        return self.until(lambda: [text for text in self.texts() if part in text], repr(part))[-1]

    def focus(self):
        """There is no window manager to do it."""
        newest = [w["xid"] for w in self.widgets() if "xid" in w][-1]
        if newest != self.focused:
            self.xdotool("windowfocus", newest)
            self.focused = newest
            self.settle()

    def click(self, name=None, button=1, times=1, settles=True, **wanted):
        self.focus()
        x, y, width, height = self.find(name, enabled=True, **wanted)["box"]
        self.xdotool("mousemove", int(x + width / 2), int(y + height / 2), "click", "--repeat", times,
                     "--delay", 20, button)
        if settles:
            self.settle()

    def menu(self, *names):
        for name in names:
            self.click(name)

    def key(self, *keys):
        self.focus()
        self.xdotool("key", "--delay", 2, *keys)
        self.settle()

    def type(self, text):
        """A line break at the end is the Enter key."""
        self.focus()
        self.xdotool("type", "--delay", 2, "--", text.removesuffix("\n"))
        if text.endswith("\n"):
            self.xdotool("key", "Return")
        self.settle()

    def fill(self, label, text):
        """Replaces the text of the field to the right of a label."""
        self.focus()
        x, y, width, height = self.find(label, type="GtkLabel")["box"]
        field = next(w["box"] for w in sorted(self.all(type="GtkText"), key=lambda w: w["box"][0])
                     if w["box"][0] >= x + width and w["box"][1] <= y + height / 2 <= w["box"][1] + w["box"][3])
        self.xdotool("mousemove", int(field[0] + 4), int(y + height / 2), "click", 1, "key", "ctrl+a", "BackSpace")
        self.type(str(text))

    def choose(self, name, item):
        """Picks an item of a drop-down list, which may have to scroll to it."""
        self.click(name, type="GtkDropDown")

        def from_focus():
            return list(itertools.dropwhile(lambda w: not (w.get("has-focus") and w["type"].startswith("GtkList")),
                                            self.widgets()))
        self.find(type="GtkListView")
        for key in ["Home"] + ["Down"] * 40:
            self.key(key)
            if next(w["text"] for w in self.until(from_focus, "a row in focus") if w["type"] == "GtkLabel") == item:
                return self.key("Return")
        raise AssertionError(f"the list has no {item!r}")

    def choose_file(self, path, replaces=False):
        self.find(type="GtkFileChooserDialog")

        def is_typed():  # GTK 4.18 mixes bits of its completions into the text of a fast typist.
            self.key("ctrl+a" if self.all(type="GtkFileChooserEntry") else "ctrl+l")
            self.type(str(self.folder / path))
            self.key("shift+End", "Delete")
            return self.all(str(self.folder / path), type="GtkFileChooserEntry")
        self.until(is_typed, "the path")
        self.xdotool("key", "Return")
        if replaces:
            self.click("Replace")
        self.until(lambda: not self.all(type="GtkFileChooserDialog"), "the file chooser to close")
        self.settle()

    def places(self, cells, at_vertices=False):
        """Where the middles of cells are on the screen."""
        canvas = self.find(type="EditorCanvas")
        grid, *numbers, _ = canvas["camera"].split()
        width, height, shrink, left, top = map(float, numbers)
        slant, drop = (width // 4, height // 2) if grid == "hex" else (0, 0)
        into = 0 if at_vertices else 0.5
        return [(int(canvas["box"][0] - left + (x * (width - slant) + into * width) / shrink),
                 int(canvas["box"][1] - top + ((y + into) * height + (0 if x % 2 else drop)) / shrink))
                for x, y in cells]

    def hover(self, cell, **how):
        self.xdotool("mousemove", *self.places([cell], **how)[0])
        self.settle()

    def drag(self, *cells, button=1, holding=None, **how):
        """Presses on the first cell, jumps to each of the others and lets go. One cell makes a click."""
        self.focus()
        self.drag_on_screen(self.places(cells, **how), button, holding)

    def drag_on_screen(self, places, button=1, holding=None):
        self.focus()
        first, *others = places
        self.xdotool(*(["keydown", holding] if holding else []), "mousemove", *first, "mousedown", button,
                     *[word for place in others for word in ("mousemove", *place)], "mouseup", button,
                     *(["keyup", holding] if holding else []))
        self.settle()

    def colors(self, box):
        """The colors in a box of the screen, row by row, as "rrggbb"."""
        self.settle()
        x, y, width, height = map(int, box)
        crop = f"{width}x{height}+{x}+{y}"
        raw = subprocess.run(["import", "-window", "root", "-crop", crop, "-depth", "8", "rgb:-"],
                             env=self.env, check=True, capture_output=True).stdout
        return [raw[at:at + 3].hex() for at in range(0, len(raw), 3)]

    def screenshot(self, path):
        self.settle()
        subprocess.run(["import", "-window", "root", path], env=self.env, check=True)


class EditorTest(CommandTest):
    def start(self, *arguments, game=False, **more):
        editor = Editor(self.folder, *([] if game else ["--game-data", "none"]), *arguments, **more)
        self.addCleanup(editor.kill)
        return editor
