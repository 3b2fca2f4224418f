"""A user's own simulator is checked, whether it links the module or runs under the launcher."""

import os
import unittest
from pathlib import Path

from scratch import ScratchTest

LINES = Path(__file__).with_name("instances.cpp").read_text().splitlines()
FAULTS = {"buffer-overrun": [1], "communicator": [0, 1], "message": [1]}


def find_line(label):
    return next(number for number, line in enumerate(LINES, 1) if label in line.partition("; //")[2])


class UserSimulator(ScratchTest):
    def run_simulator(self, *command, status=23):
        variables = {**os.environ, "SMPI_LEAKS_OPTIONS": "json:report.json list-leaks:9 exit-code:23"}
        text = self.run_command(*command, status=status, env=variables)
        report = self.load_json("report.json")
        findings = {finding["kind"]: (finding["stack"][0]["line"], finding["ranks"]) for finding in report["findings"]}
        return text, report, findings

    def get_expected_findings(self, first_rank):
        return {kind: (find_line(kind), [first_rank + rank for rank in ranks]) for kind, ranks in FAULTS.items()}

    def build_simulators(self):
        flags = [
            argument for argument in self.run_command("smpicc", "-show").split() if argument.startswith(("-I", "-L"))
        ]
        flags += [f"-Wl,-rpath,{argument[2:]}" for argument in flags if argument.startswith("-L")]
        self.run_command("c++", "-std=c++17", "-g", "-fPIC", "-w", "-c", "instances.cpp", *flags)
        self.run_command("c++", "-no-pie", "instances.o", "-o", "plain", *flags, "-lsimgrid")
        self.run_command("link-module", "c++", "instances.o", "-o", "with-module", *flags, "-lsimgrid")

    def test_each_startup_scenario(self):
        self.build_simulators()
        for start in (["./with-module"], ["smpi-leaks", "./plain"]):
            with self.subTest(start):
                self.check_scenarios([*start, "platform.xml"])
        self.assertIn("takes neither -np", self.run_command("smpi-leaks", "-np", "2", "./plain", status=2))

    def check_scenarios(self, command):
        self.assertIn("No leaks or errors on 2 ranks", self.run_simulator(*command, "correct", status=0)[0])

        text = self.run_simulator(*command, "contexts", status=0)[0]
        self.assertIn("No leaks or errors on 6 ranks", text)
        self.assertNotIn("instead of MPI_SUCCESS", text)

        _, report, findings = self.run_simulator(*command, "empty")
        self.assertEqual((list(findings), report["end"]), (["message"], "finalized"))
        self.assertEqual(findings["message"][0], find_line("unreceived"))

        text, _, findings = self.run_simulator(*command, "alone")
        self.assertEqual(findings, self.get_expected_findings(0))
        self.assertIn("from MPI_Comm_dup, ranks 0-1, 1 each", text)

        text, report, findings = self.run_simulator(*command, "together")
        first_ranks = {instance["name"]: instance["first_rank"] for instance in report["instances"]}
        self.assertEqual(findings, self.get_expected_findings(first_ranks["second"]))
        self.assertIn("from MPI_Comm_dup, ranks 0-1 of second, 1 each", text)

        text, report, findings = self.run_simulator(*command, "again")
        self.assertEqual((findings, report["end"]), (self.get_expected_findings(2), "finalized"))
        self.assertIn("rank 1 of first#2", text)

        # The instance that has finished is checked for leaks, and the deadlocked one is not.
        text, report, findings = self.run_simulator(*command, "deadlock")
        self.assertEqual((sorted(findings), report["end"]), (sorted(FAULTS), "deadlock"))
        self.assertIn(f"instances.cpp:{find_line('stuck')}: deadlock: ranks 0-1 of last are stuck in MPI_Recv", text)

        _, report, findings = self.run_simulator(*command, "killed")
        self.assertEqual((findings, report["end"]), ({}, "no-finalize"))


if __name__ == "__main__":
    unittest.main()
