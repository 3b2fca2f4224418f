"""The launcher's --explore, and -np with several rank counts."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import unittest

import jsonschema
from scenario_test import ScenarioTest, find_line, list_locations
from scratch import SOURCE


class Exploration(ScenarioTest):
    def run_replay(self, command, status=23):
        environment = {**os.environ, "SMPI_LEAKS_OPTIONS": f"json:{self.directory}/replayed.json"}
        self.run_command("sh", "-c", f"cd / && {command}", status=status, env=environment)
        return self.load_json("replayed.json")

    def test_a_finding_is_counted_and_replayed(self):
        output, report = self.run_launcher("-np", "3", "--explore=8", "--no-watch", "scenarios.c", "relay_message")
        [finding] = report["findings"]
        self.assertEqual([run["schedule"] for run in report["runs"]], list(range(8)))
        self.assertEqual(finding["seen_in"], sum(bool(run["findings"]) for run in report["runs"]))
        self.assertIn(f"seen in: {finding['seen_in']} of 8 runs", output)
        self.assertIn(f"  replay: {finding['replay']}\n", output)
        replayed = self.run_replay(finding["replay"])
        self.assertEqual(list_locations(replayed["findings"]), list_locations([finding]))
        self.assertEqual(replayed["time"], report["runs"][replayed["schedule"]]["time"])

    def test_mmap_privatization_accepts_a_relative_program_path(self):
        shutil.copy(self.program, self.directory)
        options = ["-np", "3", "--explore=2", "--cfg=smpi/privatization:mmap"]
        _, report = self.run_launcher(*options, "./scenarios", "send_in_ring", status=23)
        self.assertEqual([run["end"] for run in report["runs"]], ["finalized", "deadlock"])

    def test_equal_deadlocks_are_grouped(self):
        output, report = self.run_scenario("send_in_ring", "--explore", "9", "--cfg=smpi/leaks/html:page.html")
        jsonschema.validate(report, json.loads((SOURCE / "doc/report.schema.json").read_text()))
        [failure_group] = report["endings"]
        self.assertEqual(
            (report["end"], failure_group["end"], failure_group["run_indexes"][0]), ("deadlock", "deadlock", 1)
        )
        self.assertGreater(failure_group["seen_in"], 1)
        self.assertEqual(report["stuck"][0]["seen_in"], failure_group["seen_in"])
        self.assertEqual(output.count("are stuck in MPI_Send"), 1)
        self.assertIn(
            f"seen in: {failure_group['seen_in']} of 9 runs: scenarios send_in_ring on 3 ranks, schedules 1, ", output
        )
        self.assertIn("Wait-for graph", (self.directory / "page.html").read_text())
        self.assertEqual(self.run_replay(failure_group["replay"])["end"], "deadlock")
        self.assertIn("Wait-for graph", self.run_command("smpi-leaks", "--merge", "report.json", status=23))

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_an_abort_replays_under_gdb(self):
        _, report = self.run_scenario("order_by_sleeping", "--explore", "14")
        command = report["endings"][0]["replay"].replace("smpi-leaks ", "smpi-leaks -gdb ", 1)
        environment = {**os.environ, "TMPDIR": str(self.directory)}
        output = self.run_command("sh", "-c", command, input=b"run\nbacktrace\n", status=None, env=environment)
        self.assertRegex(output, rf"in order_by_sleeping \(\)\s+at \S*scenarios.c:{find_line('order_by_sleeping')}")

    def test_each_rank_count_is_run(self):
        _, report = self.run_scenario("leak_on_odd_size", "-np", "6,2,4-5,2", "--explore", "2")
        self.assertEqual([(run["ranks"], run["schedule"]) for run in report["runs"]],
                         [(ranks, schedule) for ranks in (2, 4, 5, 6) for schedule in (0, 1)])
        self.assertEqual([(finding["ranks"], finding["seen_in"]) for finding in report["findings"]], [([4], 2)])
        self.assertEqual(self.run_replay(report["findings"][0]["replay"])["ranks"], 5)

    def test_rank_counts_combine_with_one_schedule(self):
        _, report = self.run_scenario("send_in_ring", "-np", "2-3", "--cfg=smpi/leaks/schedule:1")
        self.assertEqual([(run["ranks"], run["end"]) for run in report["runs"]], [(2, "deadlock"), (3, "deadlock")])

    def test_runs_receive_stdin_and_have_isolated_files(self):
        (self.directory / "work/data").mkdir(parents=True)
        (self.directory / "outside.txt").write_text("in")
        (self.directory / "work/data/log.txt").write_text("old\n")
        (self.directory / "work/consumed.txt").touch()
        (self.directory / "tmp").mkdir()
        output = self.run_command("smpi-leaks", "-wdir", "work", "-tmpdir", self.directory / "tmp", "--explore", "8",
                                  self.program, "check_files", input=b"x" * 200000)
        self.assertEqual(sorted(output.splitlines()),
                         ["Merged 8 runs", "No leaks or errors on 4 ranks", "to stderr", "to stdout"])
        self.assertEqual((self.directory / "work/data/log.txt").read_text(), "old\nnew\n")
        self.assertEqual(sorted(path.name for path in (self.directory / "work").iterdir()), ["data", "result.txt"])
        self.assertEqual(list((self.directory / "tmp").iterdir()), [])

    def test_stdin_without_eof_does_not_block(self):
        reader, writer = os.pipe()
        self.run_scenario("leak_on_odd_size", "--explore", "2", stdin=reader)
        os.close(reader)
        os.close(writer)
        with open("/dev/zero", "rb") as infinite_input:
            self.run_scenario("leak_on_odd_size", "--explore", "2", stdin=infinite_input)

    def test_the_exit_status_of_the_program_is_returned(self):
        output, report = self.run_scenario("exit_by_arrival_order", "--explore", "8", status=7)
        self.assertIn("The program exited with status 7", output)
        self.run_replay(report["endings"][0]["replay"], status=7)

    def test_rules_and_outputs_apply_to_the_merged_report(self):
        self.run_scenario("leak_on_odd_size", "--explore", "2", "--cfg=smpi/leaks/write-suppressions:known.supp")
        environment = {**os.environ, "SMPI_LEAKS_OPTIONS": "suppressions:known.supp collect:runs"}
        output, _ = self.run_scenario("leak_on_odd_size", "--explore", "3", status=0, env=environment)
        self.assertIn("apart from 3 suppressed", output)
        self.assertIn("Merged 3 runs", self.run_command("smpi-leaks", "--merge", "runs"))

    def test_a_run_that_times_out_is_reported(self):
        output, report = self.run_scenario("poll_forever", "--explore", "3")
        self.assertEqual([run["end"] for run in report["runs"]], ["finalized", "interrupted", "finalized"])
        self.assertRegex(output, r"schedule 1: The run was interrupted \(time limit\): it exceeded the default timeout")
        self.assertIn("MPI_Test", output)

    def test_an_interrupt_reports_the_completed_runs(self):
        """The progress line, which needs a terminal, shows when a run has had a finding."""
        terminal, device = pty.openpty()
        command = ["smpi-leaks", "--explore", "1000000", "--cfg=smpi/leaks/json:report.json", "-np", "3"]
        with subprocess.Popen([*command, self.program, "leak_on_odd_size"], cwd=self.directory, stderr=device,
                              stdin=subprocess.DEVNULL, start_new_session=True,
                              env={**os.environ, "TERM": "xterm"}) as launcher:
            progress = b""
            while not re.search(rb"smpi-leaks: (\d+) of 1000000 runs, \1 with a fault", progress):
                progress += os.read(terminal, 4096)
            os.killpg(launcher.pid, signal.SIGINT)
        os.close(device)
        os.close(terminal)
        self.assertEqual(launcher.returncode, -signal.SIGINT)
        report = self.load_json("report.json")
        self.assertEqual(
            (report["end"], list_locations(report["findings"])), ("interrupted", [("info", find_line("leak"), 1)])
        )
        self.assertIn("since the exploration was interrupted", report["unreadable_reports"][0])

    def test_invalid_options_are_rejected(self):
        command_lines = [
            ["--explore", "0"],
            ["--explore=x"],
            ["-np", "4-2"],
            ["-np", "2,"],
            ["-np", "0-2"],
            ["-np", "1-9999"],
            ["--explore=2", "-gdb"],
            ["--explore=2", "--cfg=smpi/leaks/schedule:1"],
            ["--explore=3", "--cfg=no/such:1"],
            ["--explore=3", "-wrapper", "true"],
        ]
        for arguments in command_lines:
            with self.subTest(arguments):
                output = self.run_command("smpi-leaks", *arguments, self.program, "send_in_ring", status=2)
                self.assertRegex(output, r"\Asmpi-leaks: .*\n\Z")
        self.assertIn("needs an SMPI program", self.run_command("smpi-leaks", "--explore=2", "true", status=2))


if __name__ == "__main__":
    unittest.main()
