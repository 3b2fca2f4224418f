"""collect:DIR and --merge."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from subprocess import run

import jsonschema
from scratch import SOURCE, ScratchTest
from test_json import SCHEMA, make_strict_schema

TEST_DIRECTORY = Path(__file__).parent
COLLECT = "--cfg=smpi/leaks/collect:out/runs"
OLD_BASELINE = (
    "# Known findings, written by smpi-leaks. Each rule covers at most max= items on a rank.\ninfo:^old$ max=1\n"
)


def format_option(name, value):
    return f"--cfg=smpi/leaks/{name}:{value}"


class Merge(ScratchTest):
    @classmethod
    def setUpClass(cls):
        """`one` and `twin` are the same source, and `other` calls the library from another file."""
        cls.programs = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.programs)
        shutil.copy(TEST_DIRECTORY / "suite.c", cls.programs / "other.c")
        for name, source in (("one", TEST_DIRECTORY / "suite.c"), ("other", "other.c")):
            run(["smpicc", "-g", source, TEST_DIRECTORY / "library.c", "-o", name], cwd=cls.programs, check=True)
        shutil.copy(cls.programs / "one", cls.programs / "twin")

    def collect_run(self, ranks, program, *arguments, status=None):
        return self.run_command("smpi-leaks", COLLECT, "-np", str(ranks), self.programs / program, *arguments,
                                status=status)

    def merge_reports(self, *arguments, status=23):
        output, report = self.run_launcher(*(arguments or ["out/runs"]), "--merge", status=status)
        jsonschema.validate(report, make_strict_schema(SCHEMA))
        return output, report

    def write_input(self, name, content):
        self.write_file(name, content if isinstance(content, str) else json.dumps(content))

    def test_a_line_is_one_entry_with_the_counts_of_its_largest_run(self):
        for test in ((2, "one", "1"), (3, "twin", "1"), (2, "other", "1"), (1, "one", "0")):
            self.collect_run(*test)
        output, report = self.merge_reports(
            "out/runs", format_option("sarif", "all.sarif"), format_option("html", "all.html")
        )
        self.assertEqual([(finding["count"], finding["seen_in"]) for finding in report["findings"]], [(3, 2), (2, 1)])
        runs = [(run["command"][1], run["ranks"], run["schedule"], run["end"]) for run in report["runs"]]
        self.assertEqual(runs, [(calls, ranks, 0, "finalized") for calls, ranks in zip("1110", (2, 3, 2, 1))])
        self.assertIn("3 unfreed MPI handles from 1 location, on 3 ranks", output)
        self.assertIn("growth: one-off", output)
        self.assertEqual(len(self.load_json("all.sarif")["runs"][0]["results"]), 1)
        for text in (output, (self.directory / "all.html").read_text(), (self.directory / "all.sarif").read_text()):
            self.assertIn("3 of 4 runs: one 1 on 2 ranks; twin 1 on 3 ranks; other 1 on 2 ranks", text)

    def test_a_replay_shows_the_finding_again_and_writes_no_report(self):
        special_arguments = ["a b", "$(touch made)'", ""]
        self.collect_run(2, "one", "3", *special_arguments, format_option("depth", 1))
        environment = {**os.environ, "SMPI_LEAKS_OPTIONS": "collect:out/runs"}
        self.run_command("smpirun", "-wrapper", "smpi-leaks", "-np", "1", "-platform", "platform.xml",
                         self.programs / "other", "1", env=environment)
        self.run_command("smpi-leaks", COLLECT, "special-characters.c", status=23)
        outputs = ["", "", ""]
        for i, finding in enumerate(self.merge_reports()[1]["findings"]):
            outputs[i] = self.run_command("sh", "-c", "cd /; " + finding["replay"], status=None)
            self.assertIn(f"leak: {finding['count']} communicator", outputs[i])
        self.assertEqual(["by main" in output for output in outputs], [False, False, True])
        self.assertEqual(len(list((self.directory / "out/runs").iterdir())), 3)
        self.assertFalse((self.directory / "made").exists())

    def test_a_replay_names_the_launcher_despite_a_symbolic_link(self):
        (self.directory / "mpiexec").symlink_to(shutil.which("smpi-leaks"))
        self.run_command("./mpiexec", COLLECT, self.programs / "one", "1", status=23)
        self.assertRegex(self.merge_reports()[1]["findings"][0]["replay"], r"&& \S+/smpi-leaks \S+/one 1$")

    def test_the_environment_can_supply_the_replay_command(self):
        self.run_command("smpirun", "-wrapper", "smpi-leaks", "-np", "1", "-platform", "platform.xml", COLLECT,
                         self.programs / "one", "1", env={**os.environ, "SMPI_LEAKS_REPLAY": "'/a b' launch one"})
        self.assertEqual(self.merge_reports()[1]["findings"][0]["replay"], "cd '/a b' && launch one")

    def test_the_baseline_covers_each_run_and_no_more(self):
        for test in ((4, "one", "1"), (1, "one", "3"), (1, "other", "2")):
            self.collect_run(*test)
        self.assertIn(
            "repeats, 3 times", self.merge_reports("out/runs", format_option("write-suppressions", "known"))[0]
        )
        self.assertEqual((self.directory / "known").read_text().splitlines()[1:], ["communicator:^library_open$ max=3"])
        output, _ = self.merge_reports("out/runs", format_option("suppressions", "known"), status=0)
        self.assertIn("No leaks or errors on 4 ranks, apart from 9 suppressed", output)

    def test_a_rule_passed_to_the_run_and_to_the_merge_applies_once(self):
        self.write_input("known", "leak:library_open max=2\n")
        self.collect_run(1, "one", "3", format_option("suppressions", "known"))
        for arguments in ([], [format_option("suppressions", "known")]):
            report = self.merge_reports("out/runs", *arguments)[1]
            self.assertEqual((report["findings"][0]["count"], report["suppressed"]), (1, 2))

    def test_rules_match_hidden_frames_as_in_the_run(self):
        self.write_input("known", "info:libc.so max=1\nheap:new_allocator\n")
        program = (SOURCE / "teshsuite/integration/suppressions/hidden-frames.cpp", format_option("heap", "yes"))
        self.run_command("smpi-leaks", COLLECT, *program, status=23)
        reports = [self.run_launcher(*program, format_option("suppressions", "known"))[1],
                   self.merge_reports("out/runs", format_option("suppressions", "known"))[1]]
        direct, merged = (
            [(finding["ranks"], finding["counts"], finding["first"]["rank"]) for finding in report["findings"]]
            + report["suppressions"]
            for report in reports
        )
        self.assertEqual(merged, direct)
        self.assertTrue(all(rule["covered"] for rule in reports[1]["suppressions"]))

    def test_a_killed_run_is_listed_and_keeps_the_old_baseline(self):
        for scenario in ("0", "stuck", "killed"):
            self.collect_run(2, "one", scenario)
        self.write_input("known", OLD_BASELINE)
        output, report = self.merge_reports("out/runs", format_option("write-suppressions", "known"))
        self.assertEqual([run["end"] for run in report["runs"]], ["finalized", "deadlock", "interrupted"])
        self.assertEqual((report["end"], report["stuck"][0]["call"]), ("deadlock", "MPI_Recv"))
        self.assertRegex(output, "(?s)one stuck on 2 ranks: Deadlock.*suite.c:17.*one killed: .*was killed")
        self.assertNotIn("No leaks", output)
        self.assertEqual((self.directory / "known").read_text(), OLD_BASELINE)

    def test_a_serial_test_keeps_its_status_and_fails_a_merge_only_with_that_status(self):
        self.write_input("known", "leak:unused\n")
        line = "Nothing was checked: no rank called MPI_Init\n"
        options = [format_option("suppressions", "known"), format_option("heap", "yes"), "--log=root.thres:warning"]
        self.assertEqual(self.collect_run(1, "one", "serial", *options, status=0), line)
        self.collect_run(8, "one", "serial", status=0)
        self.assertEqual(self.merge_reports(status=0)[0], "Merged 2 runs\n" + line)
        self.collect_run(2, "one", "0")
        output, report = self.merge_reports(status=0)
        self.assertRegex(output, "Nothing was checked.* 2 of 3 runs: one serial on 1 rank.*\nNo leaks or errors on 2 ")
        self.assertEqual(report["end"], "finalized")
        self.collect_run(1, "one", "serial", "fails", status=1)
        output, _ = self.merge_reports()
        self.assertIn("one serial fails on 1 rank: The program exited with status 1\n", output)
        self.assertNotIn("No leaks", output)

    def test_unreadable_reports_are_listed_and_fail_later_merges(self):
        self.collect_run(1, "one", "0")
        self.write_input("out/runs/cut.json", '{"schema": 1, "ra')
        self.write_input("out/runs/foreign.json", [1])
        os.mkfifo(self.directory / "out/runs/pipe.json")
        (self.directory / "empty").mkdir()
        for paths in (["out/runs", "empty", "absent"], ["first.json"]):
            output, report = self.merge_reports(*paths, format_option("exit-code", 0), status=2)
            self.assertRegex(output, "(?s)cut.json.*foreign.json.*pipe.json.*empty contains no.*absent: No such")
            self.assertNotIn("No leaks", output)
            self.assertEqual((len(report["runs"]), report["end"]), (1, "interrupted"))
            self.write_input("first.json", report)

    def test_merged_reports_merge_and_each_run_counts_once(self):
        self.collect_run(2, "one", "1")
        self.write_input("first.json", self.merge_reports()[1])
        self.collect_run(1, "twin", "1")
        expected = self.merge_reports()
        self.assertEqual(self.merge_reports("first.json", "out/runs", "out/runs"), expected)

    def test_its_own_output_in_the_directory_is_not_merged_again(self):
        self.collect_run(2, "one", "1")
        (old,) = (self.directory / "out/runs").iterdir()
        outputs = [format_option("json", "out/runs/all.json"), format_option("sarif", "out/runs/sarif.json")]
        for _ in range(2):
            self.run_command("smpi-leaks", "--merge", "out/runs", *outputs, status=23)
        self.assertIn(
            "would overwrite an input report",
            self.run_command("smpi-leaks", "--merge", "out/runs", format_option("json", old), status=2),
        )
        old.unlink()
        self.collect_run(2, "one", "0")
        self.assertIn("all.json is skipped", self.merge_reports("out/runs", outputs[1], status=0)[0])

    def test_no_output_replaces_a_collected_exploration_or_a_user_file(self):
        self.collect_run("1,2", "one", "1")
        (path,) = (self.directory / "out/runs").iterdir()
        for target, reason in (
            (path, "would overwrite an input report"),
            (self.directory / "suite.c", "would overwrite"),
        ):
            before = target.read_bytes()
            self.assertIn(reason, self.run_command("smpi-leaks", "--merge", "out/runs", format_option("json", target),
                                                   status=2))
            self.assertEqual(target.read_bytes(), before)

    def test_a_report_of_release_1_0_0_keeps_what_it_suppressed(self):
        rule = {"rule": "request:main max=1", "line": 1, "covered": 4}
        self.write_input("old.json", {**self.load_json("schema-1.0.0.json"), "suppressed": 4, "suppressions": [rule]})
        self.write_input("known", rule["rule"])
        _, report = self.merge_reports(
            "old.json", format_option("suppressions", "known"), format_option("write-suppressions", "new")
        )
        self.assertEqual(([finding["count"] for finding in report["findings"]], report["suppressed"]), ([4, 1], 4))
        self.assertEqual((self.directory / "new").read_text().splitlines()[1:], ["request:^main$ max=2", rule["rule"]])
        self.write_input("first.json", report)
        self.assertEqual(self.merge_reports("first.json")[1]["suppressed"], 4)

    def test_invalid_arguments_are_rejected(self):
        report = "schema-1.0.0.json"
        arguments_by_error = {
            "needs a directory": ["--merge"],
            "does not take '-np'": ["--merge", report, "-np", "2"],
            "heap:yes is an option of the runs": ["--merge", report, format_option("heap", "yes")],
            "would overwrite an input report": ["--merge", report, format_option("json", report)],
            "Not a directory": [format_option("collect", report + "/runs"), "special-characters.c"],
        }
        for cause, arguments in arguments_by_error.items():
            self.assertRegex(self.run_command("smpi-leaks", *arguments, status=2), f"^smpi-leaks: .*{cause}.*\n$")


if __name__ == "__main__":
    unittest.main()
