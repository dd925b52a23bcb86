"""Opening and saving a recipe keeps the bytes that were not edited."""
import os
import resource
import signal

from driver import EditorTest
from test_mishaps import obey_permissions

MAP = b"map M { };"
# Longer than the start of a file from which GtkSourceView chooses the encoding, with any page size.
LONG = (b"// " + b"x" * 60 + b"\r\n") * 2200


class RecipeFileTest(EditorTest):
    def text(self, editor):
        return editor.find(type="GtkSourceView")["text"]

    def edit_and_save(self, editor, name, *answers):
        """Puts a space before the text."""
        editor.key("ctrl+Home", "space")
        editor.find("• " + name)
        editor.key("ctrl+s")
        for answer in answers:
            editor.click(answer)
        editor.gone("• " + name)

    def test_encodings_and_line_ends_are_kept(self):
        cases = {  # The bytes, and how the text starts.
            "latin1": (b"// H\xf6hle\n" + MAP + b"\n", "// Höhle\n"),
            "windows": (b"// \x80 \x84H\xf6hle\x93\r\n" + MAP + b"\r\n", "// € „Höhle“\r\n"),
            "every-byte": (b"// " + bytes(range(0x80, 0x100)) + b"\n" + MAP, "// \x80\x81"),
            "utf8": ("// Höhle ж\n".encode() + MAP + b"\n\n", "// Höhle ж\n"),
            "cr": (b"// a\r" + MAP + b"\r", "// a\r"),
            "mixed": (b"// H\xf6hle\r\n// a\n\r// b\r\n\n" + MAP, "// Höhle\r\n// a\n"),
            "unended": (MAP, "map"),
            "empty": (b"", ""),
            "long": (b"// H\xf6hle\r\n" + LONG + MAP, "// Höhle"),
        }
        editor = self.start(*[self.write(name + ".recipe", data) for name, (data, _) in cases.items()])
        for name, (data, start) in reversed(cases.items()):
            with self.subTest(name):
                self.assertEqual(self.text(editor)[:len(start) or None], start)
                self.edit_and_save(editor, name + ".recipe")
                self.assertTrue(self.read(name + ".recipe") == b" " + data)
            editor.key("ctrl+w")

    def test_a_byte_order_mark_stays_first(self):
        editor = self.start(self.write("a.recipe", b"\xef\xbb\xbf" + MAP))
        self.edit_and_save(editor, "a.recipe")
        self.assertEqual(self.read("a.recipe"), b"\xef\xbb\xbf " + MAP)

    def test_latin1_that_shows_late_is_asked_about(self):
        late, last = LONG + b"// H\xf6hle\r\n" + MAP, MAP + b"// \xf6\n"
        editor = self.start(self.write("Landscape.txt", late))
        editor.click("Open as Latin-1")
        self.edit_and_save(editor, "Landscape.txt")
        self.assertTrue(self.read("Landscape.txt") == b" " + late)

        self.write("Landscape.txt", last)
        editor.find("Reload")
        editor.settle()
        editor.click("Reload")
        editor.click("Open as Latin-1")
        self.edit_and_save(editor, "Landscape.txt")
        self.assertEqual(self.read("Landscape.txt"), b" " + last)

    def test_what_cannot_be_kept_is_asked_about(self):
        old = b"// H\xf6hle\r\n// a\n" + MAP
        editor = self.start(self.write("a.recipe", old))
        editor.key("End", "ctrl+shift+u", "4", "3", "6", "space", "ctrl+s")
        editor.says("The file is in WINDOWS-1252")
        editor.click("Cancel")
        self.assertEqual(self.read("a.recipe"), old)

        self.edit_and_save(editor, "a.recipe", "Save as UTF-8")
        self.edit_and_save(editor, "a.recipe")
        self.assertEqual(self.read("a.recipe"), "  // Höhleж\r\n// a\n".encode() + MAP)

    def test_a_save_that_fails_leaves_the_file(self):
        def restrict():
            obey_permissions()
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(LONG), len(LONG)))

        large = b"// H\xf6hle\r\n" + LONG + MAP
        self.write("real.txt", large)
        os.symlink("real.txt", self.folder / "link.recipe")
        self.write("locked.recipe", MAP)
        (self.folder / "locked.recipe").chmod(0o444)
        editor = self.start("link.recipe", "locked.recipe", preexec_fn=restrict)
        for reason in "Permission denied", "File too large":
            editor.key("space", "ctrl+s")
            editor.says("Cannot Save the Recipe")
            editor.says(reason)
            editor.click("Close", type="GtkLabel")
            editor.key("ctrl+w")
            editor.click("Discard")
        self.assertEqual(self.read("locked.recipe"), MAP)
        self.assertTrue(self.read("real.txt") == large)
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_file_past_the_limit_is_refused(self):
        editor = self.start(self.write("a.recipe", MAP.ljust(2**20 + 1)))
        editor.says("at most 1 MiB")
