"""Fixtures for tests of an installed copy: a prefix, and a shell whose environment excludes the build tree."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SMPI_LEAKS_SOURCE"])
BUILD = Path(os.environ["SMPI_LEAKS_BUILD"])
LEAK = r"app\.c:8: leak: {} communicators \(MPI_Comm\) from MPI_Comm_dup"
SMPIRUN = "smpirun --cfg=smpi/list-leaks:5 -np 2 -platform platform.xml"


def require_tools(*tools):
    missing = [tool for tool in tools if shutil.which(tool) is None]
    return unittest.skipIf(missing, f"not installed: {' '.join(missing)}")


class InstalledTest(unittest.TestCase):
    """Each test runs in its own copy of project/, with a prefix that was moved after it was installed."""

    prefix_name = "moved"

    @classmethod
    def install_product(cls, directory):
        """Install below `directory`, and return the prefix."""
        subprocess.run(["cmake", "--install", BUILD, "--prefix", directory / "first"], check=True, capture_output=True)
        return (directory / "first").rename(directory / cls.prefix_name)

    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.scratch)
        cls.prefix = cls.install_product(cls.scratch)
        cls.libdir = next(cls.prefix.rglob("libsmpi-leaks.so")).parent

    def setUp(self):
        self.directory = self.scratch / self._testMethodName
        shutil.copytree(Path(__file__).parent / "project", self.directory)
        shutil.copy(SOURCE / "teshsuite/support/platform.xml", self.directory)

    def run_shell(self, script, status=0, leaks=False):
        """Return the output of `script`. Its exit status must be `status`, or nonzero if that is None."""
        path = [entry for entry in os.get_exec_path() if not Path(entry).is_relative_to(BUILD)]
        environment = {
            "PATH": os.pathsep.join([str(self.prefix / "bin"), *path]),
            "PKG_CONFIG_PATH": str(self.libdir / "pkgconfig"),
            "HOME": str(self.directory),
            "TMPDIR": str(self.directory),
            "LC_ALL": "C.UTF-8",
            **({"APP_LEAKS": "1"} if leaks else {}),
        }
        run = subprocess.run(
            ["sh", "-ec", f"exec 2>&1\n{script}"],
            cwd=self.directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if status is None:
            self.assertNotEqual(run.returncode, 0, run.stdout)
        else:
            self.assertEqual(run.returncode, status, run.stdout)
        return run.stdout


class CommonInstallationTests:
    """A mixin with the tests that every kind of installation must pass."""

    def test_launcher_reports(self):
        self.assertRegex(self.run_shell("smpi-leaks app.c", 23, leaks=True), LEAK.format(4))
        self.assertIn("No leaks", self.run_shell("smpi-leaks app.c"))

    def test_wrapper_reports(self):
        output = self.run_shell(f"smpicc -g app.c -o app; {SMPIRUN} -wrapper smpi-leaks ./app", leaks=True)
        self.assertRegex(output, LEAK.format(2))

    def test_linking_reports_with_the_flags_in_any_position(self):
        for arguments in ("app.c $flags", "$flags app.c"):
            with self.subTest(arguments):
                self.run_shell(
                    f'flags=$(pkg-config --libs smpi-leaks); eval "smpicc -g -Wl,--as-needed {arguments} -o app"'
                )
                self.assertRegex(self.run_shell(f"{SMPIRUN} ./app", leaks=True), LEAK.format(2))

    def test_pkg_config_finds_the_header(self):
        self.run_shell('eval "smpicc package-user/arguments.c -o app $(pkg-config --cflags --libs smpi-leaks)"')
        self.assertIn("holds 1", self.run_shell(f"{SMPIRUN} ./app"))

    def test_cmake_package(self):
        self.run_shell("cmake -S package-user -B build -DCMAKE_BUILD_TYPE=Debug; cmake --build build")
        self.assertIn("<two words><a;b><*> holds 1", self.run_shell("ctest --test-dir build --verbose"))
        output = self.run_shell("ctest --test-dir build --output-on-failure", None, leaks=True)
        self.assertRegex(output, r"FAILED:\s+1 - linked \(Failed\)\s+2 - by-path \(Failed\)\s+Errors")
        self.assertRegex(output, LEAK.format(3))
        self.assertRegex(output, LEAK.format(4))
        self.assertRegex(self.run_shell(f"{SMPIRUN} build/linked", leaks=True), LEAK.format(2))

    def test_grader_finds_the_command_in_its_own_directory(self):
        self.run_shell("mkdir class; cp app.c class")
        output = self.run_shell('grader=$(command -v smpi-leaks-grade); PATH=${PATH#*:} "$grader" class', leaks=True)
        self.assertIn("app.c,findings,4,", output)
