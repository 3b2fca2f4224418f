"""The line "No leaks or errors" appears only if every rank finalized and returned 0."""

import os
import unittest

from scratch import ScratchTest

CLEAN_LINE = "No leaks or errors"
SMPIRUN = ["smpirun", "-platform", "platform.xml"]


class CleanLine(ScratchTest):
    def setUp(self):
        super().setUp()
        self.run_command("smpicc", "exit-status.c", "-o", "app")

    def assert_reported(self, expected, *command, status, settings=""):
        """The text and HTML reports must contain `expected`, and CLEAN_LINE only if `expected` contains it."""
        environment = {**os.environ, "SMPI_LEAKS_OPTIONS": f"html:page.html {settings}"}
        with self.subTest(command):
            output = self.run_command(*command, status=status, env=environment)
            for text in (output, (self.directory / "page.html").read_text()):
                self.assertIn(expected, text)
                self.assertEqual(CLEAN_LINE in text, CLEAN_LINE in expected)

    def test_each_termination_alone_and_merged(self):
        for index, (arguments, expected, status, merge_status) in enumerate((
            ("return 0", f"{CLEAN_LINE} on 2 ranks", 0, 0),
            ("exit 0", f"{CLEAN_LINE} on 2 ranks", 0, 0),
            ("return 14", "The program exited with status 14", 14, 23),
            ("return 256", "The program exited with status 256", 23, 23),
            ("exit 3", "The program exited with status 3", 3, 23),
            ("_exit 5", "The program exited with status 5", 5, 23),
            ("_exit 0", "rank 0 did not finish", 0, 0),
            ("no-finalize 0", "No MPI_Finalize: rank 1 ended without it", 23, 23),
        )):
            self.assert_reported(expected, "smpi-leaks", "-np", "2", "./app", *arguments.split(), status=status,
                                 settings=f"collect:runs{index}")
            self.assert_reported(expected, "smpi-leaks", "--merge", f"runs{index}", status=merge_status)

    def test_each_run_configuration(self):
        self.run_command("link-module", "smpicc", "exit-status.c", "-o", "linked")
        for command in (
            [*SMPIRUN, "-np", "2", "-wrapper", "smpi-leaks", "./app"],
            [*SMPIRUN, "-np", "2", "./linked"],
            ["smpi-leaks", "-np", "2", "--explore", "2", "./app"],
        ):
            self.assert_reported("The program exited with status 14", *command, "return", "14", status=14)

    def test_fortran_stop_after_finalize_ends_only_its_rank(self):
        self.run_command("smpif90", "-O2", "stop-status.f90", "-o", "stops")
        self.run_command("link-module", "smpif90", "stop-status.f90", "-o", "linked")
        for command in (
            ["smpi-leaks", "-np", "2", "./stops"],
            ["smpi-leaks", "-np", "2", "--explore", "2", "stop-status.f90"],
            [*SMPIRUN, "-np", "2", "./linked"],
        ):
            self.assert_reported(f"{CLEAN_LINE} on 2 ranks", *command, "0", status=0)
            self.assert_reported("The program exited with status 7", *command, "7", status=7)

    def test_a_merge_names_the_failed_run_and_keeps_the_baseline(self):
        for status in (0, 14):
            self.run_command("smpi-leaks", "--cfg=smpi/leaks/collect:runs", "./app", "return", str(status),
                             status=status)
        baseline = "--cfg=smpi/leaks/write-suppressions:known"
        output, report = self.run_launcher("--merge", "runs", baseline)
        self.assertIn("1 of 2 runs exited with a status other than 0\napp return 14 on 4 ranks: The program", output)
        self.assertEqual([run.get("exit_status") for run in (report, *report["runs"])], [14, None, 14])
        self.assertIn(
            "known was not replaced: the program failed", self.run_launcher("--merge", "runs", baseline)[0]
        )


if __name__ == "__main__":
    unittest.main()
