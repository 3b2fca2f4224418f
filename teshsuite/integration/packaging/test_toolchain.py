"""The toolchain file and the compiler wrappers, on projects that were written for another MPI."""

import json
import unittest

from installed import BUILD, InstalledTest

EARLY_READ = """int x, y; MPI_Request r; MPI_Irecv(&x, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &r); y = x;
MPI_Send(&y, 1, MPI_INT, 0, 0, MPI_COMM_SELF); MPI_Wait(&r, MPI_STATUS_IGNORE);"""


class Toolchain(InstalledTest):
    prefix_name = "moved to here"

    def test_an_unported_project(self):
        self.run_shell('cmake -S unported -B "a build" --toolchain "$(smpi-leaks --print-dir)/toolchain.cmake"')
        self.run_shell('cmake --build "a build"')
        for _ in range(2):
            output = self.run_shell('ctest --test-dir "a build"', None)
            self.assertRegex(output, r"FAILED:\s+3 - fortran \(Failed\)\s+Errors")
        self.run_shell('smpi-leaks --merge "a build/smpi-leaks/runs" --cfg=smpi/leaks/json:all.json', 23)
        report = json.loads((self.directory / "all.json").read_text())
        runs = sorted((run["ranks"], run["end"]) for run in report["runs"])
        self.assertEqual(runs, [(n, "finalized") for n in (1, 2, 3)])
        (finding,) = report["findings"]
        self.assertRegex("{file}:{line}".format(**finding["stack"][0]), r"unported/leak\.f95:7$")

    def test_the_build_tree_toolchain_with_and_without_the_watch(self):
        source = self.directory / "app.c"
        source.write_text(source.read_text().replace("  solve();", EARLY_READ))
        (toolchain,) = BUILD.glob("lib*/**/smpi-leaks/toolchain.cmake")
        self.run_shell(f"cmake -S . -B build --toolchain '{toolchain}'; cmake --build build")
        self.assertIn("buffer-access", self.run_shell("build/app", 23))
        self.run_shell("cmake -B build -DSMPI_LEAKS_WATCH=OFF; cmake --build build --clean-first")
        self.assertIn("No leaks or errors on 1 rank", self.run_shell("build/app"))

    def test_the_compiler_that_the_user_names_is_kept(self):
        compiler = self.directory / "logging cc"
        compiler.write_text(f'#!/bin/sh\necho "$*" >>"{self.directory}/calls.log"\nexec cc "$@"\n')
        compiler.chmod(0o755)
        toolchain = '--toolchain "$(smpi-leaks --print-dir)/toolchain.cmake"'
        for index, configure in enumerate((f'cmake -DCMAKE_C_COMPILER="{compiler}"', f'CC="{compiler}" cmake')):
            with self.subTest(configure):
                self.run_shell(f"{configure} -S . -B build{index} {toolchain}; cmake -B build{index}; rm calls.log")
                self.run_shell(f"cmake --build build{index}")
                self.assertRegex((self.directory / "calls.log").read_text(), r"watch\.specs.* -c .*app\.c")
                self.assertIn("No leaks or errors on 1 rank", self.run_shell(f"build{index}/app"))

    def test_an_invalid_watch_setting_is_rejected(self):
        output = self.run_shell('SMPI_LEAKS_WATCH=off "$(smpi-leaks --print-dir)/bin/mpicc" app.c', 2)
        self.assertEqual(output, "smpi-leaks: SMPI_LEAKS_WATCH: 'off' is neither yes nor no\n")


if __name__ == "__main__":
    unittest.main()
