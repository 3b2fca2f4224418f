"""tools/install-packages, with mocks for apt, cmake, the compilers, dpkg-query, pkg-config, sudo and uname."""

import os
import unittest

from scratch import SOURCE, ScratchTest

# Like the real dpkg-query, it reports a virtual package as not installed.
DPKG_QUERY = """
for package; do :; done
case " $MISSING " in
  *" $package "*) printf not-installed ;;
  *) printf installed ;;
esac
"""
# It lists a candidate version only after `apt-get update`.
APT_CACHE = """
echo "  Installed: $INSTALLED_SIMGRID"
[ ! -e lists ] || echo "  Candidate: $OFFERED_SIMGRID"
"""
PKG_CONFIG = 'dpkg --compare-versions "$FOUND_SIMGRID" ge "${1#--atleast-version=}"'
MOCKS = {"sudo": 'exec "$@"', "uname": 'echo "$PROCESSOR"', "pkg-config": PKG_CONFIG, "apt-cache": APT_CACHE}
MOCKS |= {"cc": 'echo "$GCC"', "c++": 'echo "$GCC"', "cmake": 'echo "cmake version $CMAKE"'}
DEFAULT_SYSTEM = {
    "PROCESSOR": "x86_64",
    "INSTALLED_SIMGRID": "(none)",
    "OFFERED_SIMGRID": "3.35-1",
    "FOUND_SIMGRID": "",
}
DEFAULT_SYSTEM |= {"GCC": "16.1.0", "CMAKE": "4.10.0"}
APT_GET = """
case " $* " in
  *" update "*) touch lists ;;
  *" --simulate "*) for package in $CONFLICTS; do echo "Remv $package [1.0]"; done ;;
  *)
    [ -z "$FAILURE" ] || { echo "E: $FAILURE" >&2; exit 100; }
    case " $* " in
      *" --no-remove "*) [ -z "$CONFLICTS" ] || { echo "E: remove is disabled" >&2; exit 100; } ;;
    esac
    for package in $CONFLICTS; do echo "removed $package"; done >>changes
    for argument; do case $argument in install | -*) ;; *) echo "installed $argument" ;; esac; done >>changes ;;
esac
"""


class InstallPackages(ScratchTest):
    def run_installer(
        self, *purposes, missing="", conflicts="", failure="", status=0, script="install-packages", **system
    ):
        """Return the output of `script`, and the packages that it installed or removed."""
        (self.directory / "bin").mkdir()
        for name, text in {"dpkg-query": DPKG_QUERY, "apt-get": APT_GET, **MOCKS}.items():
            (self.directory / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.directory / "bin" / name).chmod(0o755)
        (self.directory / "changes").touch()
        environment = {
            "PATH": f"{self.directory / 'bin'}:{os.environ['PATH']}",
            "MISSING": missing,
            "CONFLICTS": conflicts,
            "FAILURE": failure,
            **DEFAULT_SYSTEM,
            **system,
        }
        output = self.run_command(SOURCE / "tools" / script, *purposes, status=status, env=environment)
        return output, (self.directory / "changes").read_text().splitlines()

    def test_a_complete_system_is_not_modified(self):
        self.assertEqual(self.run_installer("test"), ("", []))

    def test_only_missing_packages_of_the_purpose_are_installed(self):
        _, changes = self.run_installer("test", missing="libunwind-dev gdb clang")
        self.assertEqual(changes, ["installed libunwind-dev", "installed gdb"])

    def test_llvm_libunwind_is_not_removed_and_the_conflict_is_explained(self):
        llvm_packages = "libc++-dev libc++-14-dev libunwind-14-dev"
        output, changes = self.run_installer(missing="libunwind-dev", conflicts=llvm_packages, status=100)
        self.assertEqual(changes, [])
        self.assertIn(f"apt would remove: {llvm_packages}\n", output)
        self.assertIn("LLVM's libunwind-N-dev", output)
        self.assertIn(f"sudo apt-get install {llvm_packages}\n", output)

    def test_no_conflicting_package_is_removed(self):
        output, changes = self.run_installer("test", missing="gdb", conflicts="gdb-minimal", status=100)
        self.assertEqual(changes, [])
        self.assertIn("apt would remove: gdb-minimal\n", output)
        self.assertIn("sudo apt-get install --no-install-recommends gdb\n", output)
        self.assertNotIn("LLVM", output)

    def test_aarch64_omits_the_x86_64_packages(self):
        _, changes = self.run_installer("test", missing="libunwind-dev g++-multilib gdb", PROCESSOR="aarch64")
        self.assertEqual(changes, ["installed gdb"])

    def test_a_recent_simgrid_is_installed(self):
        self.assertEqual(self.run_installer(missing="libsimgrid-dev")[1], ["installed libsimgrid-dev"])

    def test_the_demo_installs_nothing_where_simgrid_is_too_old(self):
        output, changes = self.run_installer(script="demo", missing="gfortran", OFFERED_SIMGRID="3.30-1", status=1)
        self.assertEqual(changes, [])
        self.assertRegex(output, r"^smpi-leaks needs SimGrid 3.32 or later, and this system has 3.30\. Nothing was")
        self.assertIn("Ubuntu 24.04", output)

    def test_the_demo_installs_nothing_with_an_old_compiler(self):
        output, changes = self.run_installer(script="demo", missing="gfortran", GCC="12.2.0", status=1)
        self.assertEqual(changes, [])
        self.assertRegex(output, r"^smpi-leaks needs GCC 16 and CMake 4\.4.*\n  cc: version 12\.2\.0\n  c\+\+: .*\nPut")

    def test_the_demo_installs_nothing_with_an_old_cmake(self):
        output, changes = self.run_installer(script="demo", missing="gfortran", CMAKE="3.25.1", status=1)
        self.assertEqual(changes, [])
        self.assertIn("This system has:\n  cmake: version 3.25.1\nPut", output)

    def test_an_old_installed_simgrid_is_rejected(self):
        output, _ = self.run_installer(INSTALLED_SIMGRID="3.25+dfsg-5", FOUND_SIMGRID="3.25", status=1)
        self.assertIn("this system has 3.25. ", output)

    def test_a_simgrid_of_the_user_replaces_the_package(self):
        _, changes = self.run_installer(
            missing="gfortran libsimgrid-dev", OFFERED_SIMGRID="3.30-1", FOUND_SIMGRID="4.1"
        )
        self.assertEqual(changes, ["installed gfortran"])

    def test_another_failure_is_not_reported_as_a_conflict(self):
        output, _ = self.run_installer(missing="gfortran", failure="Failed to fetch", status=100)
        self.assertEqual(output, "Installing: gfortran\nE: Failed to fetch\n")


if __name__ == "__main__":
    unittest.main()
