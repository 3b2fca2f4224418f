"""The package that `cpack` builds, unpacked into a scratch directory."""

import re
import shutil
import subprocess
import sys
import unittest

from installed import BUILD, InstalledTest, CommonInstallationTests, require_tools

STATUS_SKIPPED = 77


def is_simgrid_packaged():
    if not all(map(shutil.which, ("dpkg-query", "dpkg-shlibdeps", "file"))):
        return False
    return subprocess.run(["dpkg-query", "-S", shutil.which("smpirun")], capture_output=True).returncode == 0


class Package(InstalledTest, CommonInstallationTests):
    @classmethod
    def install_product(cls, directory):
        subprocess.run(["cpack", "-B", directory], cwd=BUILD, check=True)
        (cls.package,) = directory.glob("smpi-leaks_*.deb")
        subprocess.run(["dpkg-deb", "--extract", cls.package, directory / "root"], check=True)
        return directory / "root/usr"

    def test_dependencies(self):
        names = {
            dependency.split()[0]
            for dependency in self.run_shell(f"dpkg-deb --field {self.package} Depends").split(",")
        }
        self.assertLessEqual({"libsimgrid-dev", "gcc", "python3", "libjansson4", "libxxhash0"}, names)
        for library in ("libdw1", "libelf1", "libglib2.0"):
            self.assertTrue(any(name.startswith(library) for name in names), library)

    def test_it_depends_on_the_simgrid_release_that_it_was_built_for(self):
        depends = self.run_shell(f"dpkg-deb --field {self.package} Depends")
        bounds = re.findall(r"libsimgrid-dev \((\S+) (\S+)\)", depends)

        def is_accepted(version):
            return not any(subprocess.call(["dpkg", "--compare-versions", version, *bound]) for bound in bounds)

        major, minor = map(int, re.search(r"SimGrid (\d+)\.(\d+)", self.run_shell("smpi-leaks --version")).groups())
        self.assertTrue(is_accepted(self.run_shell("dpkg-query -W -f '${Version}' libsimgrid-dev")))
        self.assertTrue(is_accepted(f"{major}.{minor}-99ubuntu1"))
        for other in (f"{major}.{minor + 1}-1", f"{major + 1}.0-1", "3.30-1"):
            self.assertFalse(is_accepted(other), other)

    @require_tools("lintian")
    def test_lintian_has_no_error_and_no_warning(self):
        self.run_shell(f"lintian --fail-on error,warning {self.package}")

    def test_layout(self):
        self.assertEqual([path.name for path in self.prefix.parent.iterdir()], ["usr"])
        self.assertEqual(sorted(path.name for path in self.prefix.iterdir()), ["bin", "include", "lib", "share"])
        self.assertTrue((self.prefix / "share/man/man1/smpi-leaks.1.gz").is_file())
        self.assertIn("LGPL-2.1", (self.prefix / "share/doc/smpi-leaks/copyright").read_text())


if __name__ == "__main__":
    if not is_simgrid_packaged():
        sys.exit(STATUS_SKIPPED)
    unittest.main()
