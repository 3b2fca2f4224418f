"""Every printer of GoogleTest receives the failure of a leaking test, wherever the check is installed."""

import json
import re
import unittest
from xml.etree import ElementTree

from installed import InstalledTest


class Printers(InstalledTest):
    def run_tests(self, flags, ranks=1):
        return self.run_shell(f"smpi-leaks -np {ranks} ./tests {flags}", 1, leaks=True)

    def check_printers(self, location):
        self.run_shell(
            f"smpicxx -g -std=c++17 -Wall -Wextra -Werror -DCHECK_LOCATION={location} printer_main.cpp tests.cpp"
            " -o tests $(pkg-config --cflags --libs smpi-leaks) -l:libgtest.a"
        )
        for flags, ranks, runs in (("", 1, 1), ("--gtest_brief=1", 2, 2), ("--gtest_brief=1 --gtest_repeat=3", 1, 3)):
            with self.subTest(flags):
                output = self.run_tests(flags, ranks)
                self.assertEqual(re.findall(r"\[  FAILED  \] (\S+) \(\d+ ms\)", output), ["Solver.Duplicates"] * runs)
                self.assertEqual(output.count("tests.cpp:25: Failure"), runs)
                self.assertEqual(re.findall(r"printer: (\w+) failed", output), ["Duplicates"] * runs)
                self.assertEqual(output.count("printer: set up"), ranks)

        self.run_tests("--gtest_output=xml:tests.xml")
        cases = ElementTree.parse(self.directory / "tests.xml").findall(".//testcase[failure]")
        self.assertEqual([case.get("name") for case in cases], ["Duplicates"])

        self.run_tests("--gtest_output=json:tests.json")
        (suite,) = json.loads((self.directory / "tests.json").read_text())["testsuites"]
        self.assertEqual([case["name"] for case in suite["testsuite"] if "failures" in case], ["Duplicates"])

    def test_check_at_namespace_scope(self):
        self.check_printers("AT_NAMESPACE_SCOPE")

    def test_check_before_init(self):
        self.check_printers("BEFORE_INIT")

    def test_check_after_init(self):
        self.check_printers("AFTER_INIT")


if __name__ == "__main__":
    unittest.main()
