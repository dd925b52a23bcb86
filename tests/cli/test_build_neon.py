"""The kernels for 64-bit Arm give the reference's maps, under qemu."""
import shutil

from portable import BUILD, NATIVE, REFERENCE, cmake, probe, random_landscape
from support import ROOT, CommandTest, need

GCC, QEMU = (need(shutil.which(name) or name) for name in ("aarch64-linux-gnu-gcc", "qemu-aarch64"))


class Neon(CommandTest):
    def test_the_kernels_equal_the_reference(self):
        # Only the kernels are optimized, which saves most of the time.
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.21)
            project(neon C)
            add_subdirectory("{ROOT}" fellmap)
            set_source_files_properties("{ROOT}/src/recipe/tuned/kernel_neon.c" TARGET_DIRECTORY fellmap
                                        PROPERTIES COMPILE_OPTIONS -O3)""")
        build = self.folder / "build"
        cmake("-GNinja", "-S", self.folder, "-B", build, "-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_C_COMPILER={GCC}",
              "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DCMAKE_C_FLAGS=", "-DCMAKE_EXE_LINKER_FLAGS=-static",
              f"-DFELL_WEB_SETS={BUILD / 'web_sets.c'}")
        cmake("--build", build, "--target", "portable-probe")

        jobs = [random_landscape(number) for number in range(60)]
        expected = probe(NATIVE, [job._replace(kernel=REFERENCE) for job in jobs])
        found = probe([QEMU, build / "fellmap/portable-probe"], jobs)
        self.assertEqual([outcome[:2] for outcome in found], [outcome[:2] for outcome in expected])
