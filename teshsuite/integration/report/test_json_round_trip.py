"""The JSON report is lossless: every format generated from it equals the one that the run wrote."""

import json
import os
import unittest
from pathlib import Path

from scratch import CASES, SOURCE, ScratchTest

REWRITE = Path(os.environ["SMPI_LEAKS_BUILD"]) / "teshsuite" / "rewrite"
FILES = "json:run.json sarif:run.sarif html:run.html write-suppressions:run.supp"
LOG = ["--log=smpi_leaks.app:file:run.txt", "--log=smpi_leaks.fmt:%m%n"]


class RoundTrip(ScratchTest):
    def check_round_trip(self, *arguments, options=""):
        (self.directory / "run.supp").unlink(missing_ok=True)
        environment = {**os.environ, "SMPI_LEAKS_OPTIONS": f"{FILES} {options}"}
        output = self.run_command("smpi-leaks", *LOG, *arguments, status=None, env=environment)
        if "--merge" in arguments:
            (self.directory / "run.txt").write_text(output)
        text = self.run_command(REWRITE, "run.json")
        self.assertGreater(len(text), 20)
        # Misuse and exceeded limits are also printed when they happen, before the report.
        self.assertEqual((self.directory / "run.txt").read_text()[-len(text):], text)
        for suffix in ("json", "sarif", "html", "supp"):
            self.assertEqual(
                (self.directory / f"again.{suffix}").read_text(), (self.directory / f"run.{suffix}").read_text()
            )
        return self.load_json("run.json")

    def test_each_category_of_findings(self):
        cases = ["leak-fortran-every-kind.f90", "message-fortran-wrong-tag.f90", "buffer-overlap-receives.c"]
        cases += ["misuse-second-free-of-each-kind.c", "leak-request-persistent-and-unmatched.c"]
        for case in cases + ["leak-freed-after-finalize.cpp", "leak-through-every-kind-of-symbol-reference.c"]:
            with self.subTest(case):
                self.assertTrue(self.check_round_trip(CASES / case)["findings"])

    def test_each_termination(self):
        for scenario in ("deadlock", "fatal-error", "crash", "exit-now", "no-init", "fork"):
            with self.subTest(scenario):
                self.check_round_trip(SOURCE / "teshsuite/integration/lifecycle/terminations.c", scenario)

    def test_an_exceeded_limit(self):
        self.assertTrue(self.check_round_trip("-np", "1", "request-limit.c")["limits"])

    def test_suppressed_items_and_hidden_frames(self):
        (self.directory / "rules").write_text("info:compare max=1\nop:unused\n")
        report = self.check_round_trip(
            SOURCE / "teshsuite/integration/suppressions/hidden-frames.cpp", options="heap:yes suppressions:rules"
        )
        info, heap = report["findings"]
        self.assertEqual((info["counts"], report["suppressed_findings"][0]["counts"]), ([2, 4, 6], [1, 1, 1, 1]))
        self.assertTrue(info["system_frames"] and heap["header_frames"])
        self.assertIn("info:^compare(void const*, void const*)$ max=7", (self.directory / "again.supp").read_text())

    def test_many_stacks_of_one_line(self):
        self.assertEqual(len(self.check_round_trip("many-stacks.cpp")["findings"]), 26)

    def test_a_merge(self):
        source = SOURCE / "teshsuite/integration/lifecycle/terminations.c"
        for test in (
            [source, "deadlock"],
            [source, "no-init"],
            ["special-characters.c"],
            ["-np", "2", "special-characters.c"],
        ):
            self.run_command("smpi-leaks", "--cfg=smpi/leaks/collect:runs", *test, status=None)
        (self.directory / "rules").write_text("communicator:main max=1\nop:unused\n")
        report = self.check_round_trip("--merge", "runs", "schema-1.0.0.json", "absent", options="suppressions:rules")
        self.assertEqual((len(report["runs"]), report["suppressed"]), (5, 6))

    def test_a_report_of_release_1_0_0_opens(self):
        text = self.run_command(REWRITE, "schema-1.0.0.json")
        self.assertIn("leak: 4 requests (MPI_Request) from MPI_Send_init, ranks 0-3, 1 each", text)

    def test_an_invalid_file_is_named_in_the_error(self):
        report = self.load_json("schema-1.0.0.json")
        report["findings"][0]["ranks"] = [-1]
        files = {"truncated": "{", "foreign": '{"name": "x"}', "damaged": json.dumps(report)}
        for name, content in files.items():
            (self.directory / name).write_text(content)
            self.assertIn(name, self.run_command(REWRITE, name, status=2))


if __name__ == "__main__":
    unittest.main()
