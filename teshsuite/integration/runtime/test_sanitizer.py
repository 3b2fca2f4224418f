"""A build with AddressSanitizer runs under the module as it does under plain smpirun."""

import itertools
import os
import re
import unittest

from scratch import ScratchTest

OPTIONS = ["-np", "2", "-platform", "platform.xml", "--cfg=smpi/privatization:no"]


class AddressSanitizer(ScratchTest):
    def setUp(self):
        super().setUp()
        self.runtime = self.run_command("cc", "-print-file-name=libasan.so").strip()
        self.run_command("smpicc", "-g", "-fsanitize=address", "sanitized.c", "-o", "app")
        self.run_command("link-module", "smpicc", "-g", "-fsanitize=address", "sanitized.c", "-o", "linked")

    def list_configurations(self):
        """Return each command, with the environment variables that it requires."""
        preload = f"env LD_PRELOAD={self.runtime}"
        exported = {"LD_PRELOAD": self.runtime}
        return [
            (["smpi-leaks", *OPTIONS, "./app"], exported),
            (["smpi-leaks", "-wrapper", preload, *OPTIONS, "./app"], {}),
            (["smpirun", "-wrapper", "smpi-leaks", *OPTIONS, "./app"], exported),
            (["smpirun", "-wrapper", f"{preload} smpi-leaks", *OPTIONS, "./app"], {}),
            (["smpirun", "-wrapper", f"smpi-leaks {preload}", *OPTIONS, "./app"], {}),
            (["smpirun", "-wrapper", preload, *OPTIONS, "./linked"], {}),
        ]

    def get_sanitizer_messages(self, command, variables, status):
        output = self.run_command(*command, status=status, env={**os.environ, **variables})
        return re.findall(r"^SUMMARY: .*|ASan doesn't fully support|ASan runtime does not come first", output, re.M)

    def compare_with_smpirun(self, fault, status, *options, heap_settings=("no", "yes"), **variables):
        """Return the sanitizer's messages, and the kinds of finding in each report that was written."""
        plain = ["smpirun", "-wrapper", f"env LD_PRELOAD={self.runtime}", *OPTIONS, "./app", fault, *options]
        expected = self.get_sanitizer_messages(plain, variables, status)
        reports = []
        for (command, required_variables), heap in itertools.product(self.list_configurations(), heap_settings):
            with self.subTest(command=command, heap=heap):
                settings = {
                    "SMPI_LEAKS_OPTIONS": f"json:report.json exit-code:0 heap:{heap}",
                    **required_variables,
                    **variables,
                }
                self.assertEqual(self.get_sanitizer_messages([*command, fault, *options], settings, status), expected)
                if (self.directory / "report.json").exists():
                    reports.append([finding["kind"] for finding in self.load_json("report.json")["findings"]])
        return expected, reports

    def test_a_correct_program(self):
        self.assertEqual(self.compare_with_smpirun("none", 0), ([], [[]] * 12))

    def test_a_leaked_handle_is_found(self):
        self.assertEqual(self.compare_with_smpirun("info", 0, ASAN_OPTIONS="detect_leaks=0"), ([], [["info"]] * 12))

    def test_an_overflow_is_reported_by_the_sanitizer(self):
        (summary,), _ = self.compare_with_smpirun("overflow", 1)
        self.assertRegex(summary, r"heap-buffer-overflow .*sanitized\.c:9 in use_heap")

    def test_the_module_adds_no_leak_sanitizer_finding(self):
        # LeakSanitizer ignores a block whose stack it cannot unwind, and its fast unwinder fails on a rank's stack.
        slow_unwinder = {"ASAN_OPTIONS": "fast_unwind_on_malloc=0"}
        self.assertEqual(self.compare_with_smpirun("none", 0, **slow_unwinder), ([], [[]] * 12))
        (summary,), _ = self.compare_with_smpirun("leak", 1, heap_settings=["no"], **slow_unwinder)
        self.assertIn("160 byte(s) leaked in 20 allocation(s)", summary)


if __name__ == "__main__":
    unittest.main()
