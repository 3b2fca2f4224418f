"""Overruns beside objects without debug information: temporaries that share stack slots, and literals.

A finding labelled NEEDS-SOURCE is required only if the source file is readable.
"""

import os
import re
import unittest

from scratch import ScratchTest

LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os", "-O0 -fstack-protector-all", "-O2 -fstack-reuse=none"]
INCLUDE = os.environ["SMPI_INCLUDE"]
DIRECT_FLAGS = f"-shared -fPIC -I{INCLUDE} -include smpi/smpi_helpers.h"


class UnnamedObjects(ScratchTest):
    def get_reported_lines(self):
        _, report = self.run_launcher("-np", "1", "./program", status=None)
        self.assertEqual(report["end"], "finalized")
        self.assertLessEqual({finding["kind"] for finding in report["findings"]}, {"buffer-overrun"})
        return {finding["stack"][0]["line"] for finding in report["findings"]}

    def check_builds(self, name, compilers, levels):
        source = self.directory / name
        lines = list(enumerate(source.read_text().splitlines(), 1))
        expected = {number for number, line in lines if "EXPECT" in line}
        expected_without_source = {number for number, line in lines if re.search("EXPECT(?!.*NEEDS-SOURCE)", line)}
        for command in (f"{compiler} {level}" for compiler in compilers for level in levels):
            with self.subTest(command):
                self.run_command(*command.split(), "-g", name, "-o", "program", "-lsimgrid")
                self.assertEqual(self.get_reported_lines(), expected)
                moved = source.rename(source.with_suffix(".moved"))
                try:
                    reported = self.get_reported_lines()
                finally:
                    moved.rename(source)
                self.assertLessEqual(expected_without_source, reported)
                self.assertLessEqual(reported, expected)

    def test_stack_slots_in_c(self):
        self.check_builds("stack_slots.c", ["smpicc", f"cc {DIRECT_FLAGS}"], LEVELS)

    def test_stack_slots_in_cxx(self):
        self.check_builds("stack_slots.cpp", ["smpicxx", f"c++ {DIRECT_FLAGS}"], ["-O0", "-O2"])

    def test_stack_slots_and_constants_in_fortran(self):
        self.check_builds("stack_slots.f90", ["smpif90 -w -fallow-argument-mismatch"], ["-O0", "-O2", "-O3"])

    def test_literals(self):
        self.check_builds("literals.c", ["smpicc", f"cc {DIRECT_FLAGS}"], ["-O0", "-O2"])

    def test_literals_that_macros_join(self):
        self.check_builds("joined_literals.c", ["smpicc"], ["-O2"])


if __name__ == "__main__":
    unittest.main()
