"""The Debian package holds everything, and names what it needs."""
import shutil

from programs import BUILD, ProgramTest
from support import need

need(shutil.which("dpkg-shlibdeps") or "dpkg-shlibdeps")
need(shutil.which("file") or "file")
need(f"{BUILD}/fellmap-editor")


class Package(ProgramTest):
    def test_contents_and_dependencies(self):
        self.run_tool("cpack", "--config", f"{BUILD}/CPackConfig.cmake")
        [package] = self.folder.glob("fellmap_*.deb")
        self.run_tool("dpkg-deb", "--extract", package, "root")
        for name in ["bin/fellmap-editor", "libfellmap.a", "libfellmap-io.a", "libfellmap.so", "libfellmap-io.so",
                     "include/fellmap/fellmap.h", "fellmap-config.cmake", "fellmap-io.pc", "man1/fellmap.1*",
                     "completions/fellmap", "applications/*.desktop", "apps/*.svg", "mime/packages/*.xml", "copyright"]:
            self.assertTrue(list((self.folder / "root/usr").rglob(name)), name)
        depends = self.run_tool("dpkg-deb", "--field", package, "Depends")
        for linked_or_loaded in "libadwaita-1", "libsqlite3", "libtiff", "libpangocairo", "libgdk-pixbuf":
            self.assertIn(linked_or_loaded, depends)
        self.assertIn("island", self.run_tool("root/usr/bin/fellmap", "recipes"))
