"""An output replaces only an empty file or an earlier output, and a killed run leaves no earlier report."""

import json
import os
import signal
import unittest

from scratch import SOURCE, ScratchTest

FORMATS = ("json", "sarif", "html")
CONFIGURATIONS = {
    "launcher": (["smpi-leaks"], "./app"),
    "wrapper": (["smpirun", "-wrapper", "smpi-leaks"], "./app"),
    "linked": (["smpirun"], "./linked"),
}
PROGRAM = """#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  if (argc > 1 && *argv[1] == 'k') raise(SIGKILL);
  if (argc > 1 && *argv[1] == 'e') execlp("true", "true", NULL);
  if (argc > 2 && *argv[1] == 'w') {
    FILE* file = fopen(argv[2], "w");
    fputs("result", file);
    fclose(file);
  }
  return MPI_Finalize();
}
"""
OLD_REPORT = (SOURCE / "teshsuite/integration/report/schema-1.0.0.json").read_text()
HEADER = "# Known findings, written by smpi-leaks. Each rule covers at most max= items on a rank.\n"
OLD_BASELINE = HEADER + "info:^old$ max=1\n"
NOT_AN_OUTPUT = "it would overwrite a file that is not an output of smpi-leaks\n"


class ReportPaths(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write_file("program.c", PROGRAM)
        self.run_command("smpicc", "program.c", "-o", "app")
        self.run_command("link-module", "smpicc", "program.c", "-o", "linked")

    def start_run(
        self, configuration, settings, *options, arguments=(), program=None, platform="platform.xml", **kwargs
    ):
        command, default_program = CONFIGURATIONS[configuration]
        command_line = [*command, "-np", "2", "-platform", platform, *options, program or default_program, *arguments]
        return self.run_command(*command_line, env={**os.environ, "SMPI_LEAKS_OPTIONS": settings}, **kwargs)


class Replacement(ReportPaths):
    def read_file(self, name):
        return (self.directory / name).read_text()

    def assert_rejected(self, configuration, settings, reason, **kwargs):
        def take_snapshot():
            return {path: path.read_bytes() for path in self.directory.iterdir() if path.is_file()}

        before = take_snapshot()
        with self.subTest(configuration=configuration, settings=settings):
            self.assertIn(reason, self.start_run(configuration, settings, status=2, **kwargs))
            self.assertEqual(take_snapshot(), before)

    def test_no_option_overwrites_a_user_file(self):
        self.write_file("solver.for", "      end\n")
        self.write_file("old.json", OLD_REPORT)
        (self.directory / "soft").symlink_to("solver.for")
        os.link(self.directory / "solver.for", self.directory / "hard")
        for configuration in CONFIGURATIONS:
            for setting in ("json:solver.for", "sarif:/proc/self/cwd/app", "html:soft", "write-suppressions:hard"):
                self.assert_rejected(configuration, f"json:old.json {setting}", NOT_AN_OUTPUT)
            self.assert_rejected(configuration, "json:old.json collect:solver.for", "Not a directory")
            with open(self.directory / "solver.for", encoding="ascii") as source:
                self.assert_rejected(configuration, "json:/dev/stdin", NOT_AN_OUTPUT, stdin=source)

    def test_a_file_that_resembles_a_report_is_kept(self):
        runs = [{"tool": {"driver": {"name": name}}} for name in ("smpi-leaks", "other")]
        for text in (
            "{}",
            "\n",
            '{"schema": 1, "findings": []}',
            OLD_REPORT + "the rest of a log\n",
            json.dumps({"$schema": "sarif-2.1.0.json", "runs": runs}),
            json.dumps({"$schema": "sarif-2.1.0.json", "runs": runs[1:]}),
            "<!DOCTYPE html><title>smpi-leaks: my notes</title>",
        ):
            self.write_file("mine", text)
            self.assert_rejected("launcher", "json:mine", NOT_AN_OUTPUT)
        self.write_file("mine", OLD_BASELINE)
        self.assert_rejected("launcher", "json:mine", "it would overwrite a baseline\n")
        self.write_file("mine", OLD_BASELINE.rstrip() + " # why\n")
        self.assert_rejected("launcher", "write-suppressions:mine", "with added comments or rules")

    def test_reformatted_earlier_outputs_are_replaced(self):
        names = (*FORMATS, "write-suppressions")
        settings = " ".join(f"{name}:{name}" for name in names)
        self.write_file("json", json.dumps(json.loads(OLD_REPORT), sort_keys=True, indent=4))
        self.write_file("sarif", "")
        self.write_file("write-suppressions", OLD_BASELINE)
        for configuration in CONFIGURATIONS:
            self.start_run(configuration, settings)
            self.assertEqual((self.load_json("json")["ranks"], self.read_file("write-suppressions")), (2, HEADER))
            self.assertEqual(self.load_json("sarif")["version"], "2.1.0")
            self.assertTrue(self.read_file("html").startswith("<!DOCTYPE html>"))
            for name in names:
                self.write_file(name, "\ufeff" + self.read_file(name).replace("\n", "\r\n"))

    def test_two_options_do_not_share_a_path(self):
        self.write_file("empty", "")
        for settings in ("json:new html:./new", "json:new collect:new", "sarif:empty suppressions:empty"):
            self.assert_rejected("launcher", settings, "is also used by option smpi/leaks/")

    def test_a_file_that_appears_during_the_run_is_kept(self):
        for configuration in CONFIGURATIONS:
            for option in ("json", "write-suppressions"):
                name = f"{configuration}-{option}"
                output = self.start_run(configuration, f"{option}:{name}", arguments=["write", name], status=2)
                self.assertIn(f"{name}: {NOT_AN_OUTPUT}", output)
                self.assertEqual([path.read_text() for path in self.directory.glob(f"{name}*")], ["result"])

    def test_only_a_refresh_replaces_user_rules_and_keeps_them_as_comments(self):
        for text, reason, kept in (
            ("info:^old$ max=1\r\n", NOT_AN_OUTPUT, "# info:^old$ max=1\n"),
            (OLD_BASELINE + "# why\nleak:petsc\n", "with added comments or rules", "# why\n# leak:petsc\n"),
        ):
            self.write_file("known", text)
            self.assert_rejected("launcher", "write-suppressions:known", reason)
            for configuration in CONFIGURATIONS:
                self.start_run(configuration, "suppressions:known write-suppressions:known")
                self.assertEqual(self.read_file("known"), HEADER + kept)

    def test_build_replaces_only_a_program(self):
        self.write_file("solver.h", "int n;\n")
        output = self.run_command("smpi-leaks", "--build=solver.h", "program.c", status=2)
        self.assertIn("it would overwrite a file that is not an SMPI program", output)
        self.assertEqual(self.read_file("solver.h"), "int n;\n")
        self.write_file("no-main.c", "int n;\n")
        self.assertIn("main", self.run_command("smpi-leaks", "--build=app", "no-main.c", status=1))
        self.run_command("smpi-leaks", "--build=app", "program.c")
        self.assertIn("No leaks", self.start_run("launcher", ""))


class OldReports(ReportPaths):
    SETTINGS = (
        " ".join(f"{report_format}:old.{report_format}" for report_format in FORMATS) + " write-suppressions:old.supp"
    )

    def list_preserved_outputs(self, configuration, *options, **kwargs):
        for report_format in FORMATS:
            self.write_file(f"old.{report_format}", OLD_REPORT)
        self.write_file("old.supp", OLD_BASELINE)
        self.start_run(configuration, self.SETTINGS + kwargs.pop("extra_settings", ""), *options, **kwargs)
        return {
            path.suffix[1:] for path in self.directory.glob("old.*") if path.read_text() in (OLD_REPORT, OLD_BASELINE)
        }

    def test_a_killed_run_leaves_only_the_baseline(self):
        for configuration in CONFIGURATIONS:
            with self.subTest(configuration):
                killed = -signal.SIGKILL if configuration == "launcher" else 128 + signal.SIGKILL
                self.assertEqual(
                    self.list_preserved_outputs(configuration, arguments=["kill"], status=killed), {"supp"}
                )
                self.assertLessEqual(
                    self.list_preserved_outputs(configuration, arguments=["exec"], status=None), {"supp"}
                )

    def test_a_run_that_never_starts_leaves_only_the_baseline(self):
        self.write_file("broken.c", "int main( {")
        self.write_file("broken.xml", "<platform")
        self.assertEqual(self.list_preserved_outputs("launcher", program="broken.c", status=1), {"supp"})
        for configuration in ("launcher", "wrapper"):
            self.assertEqual(self.list_preserved_outputs(configuration, platform="broken.xml", status=None), {"supp"})

    def test_a_rejected_run_deletes_no_output(self):
        for configuration in CONFIGURATIONS:
            for options, kwargs in (
                ([], {"extra_settings": " depth:0"}),
                ([], {"extra_settings": " suppressions:missing"}),
                # In parallel, SMPI's own copying of the program may fail before a linked module is loaded.
                (["--cfg=contexts/nthreads:2", "--cfg=smpi/privatization:no"], {}),
                (["--cfg=smpi/no-such-option:1"], {"status": None}),
                ([], {"program": "./platform.xml", "status": None}),
            ):
                with self.subTest(configuration=configuration, options=options, kwargs=kwargs):
                    self.assertEqual(
                        self.list_preserved_outputs(configuration, *options, **{"status": 2, **kwargs}),
                        {*FORMATS, "supp"},
                    )

    def test_a_symbolic_link_is_preserved(self):
        (self.directory / "reports").mkdir()
        (self.directory / "link.json").symlink_to("reports/real.json")
        for configuration in CONFIGURATIONS:
            with self.subTest(configuration):
                self.start_run(configuration, "json:link.json")
                self.assertEqual(self.load_json("reports/real.json")["end"], "finalized")
                self.start_run(configuration, "json:link.json", arguments=["kill"], status=None)
                self.assertTrue((self.directory / "link.json").is_symlink())
                self.assertFalse((self.directory / "reports/real.json").exists())

    def test_streams_are_not_truncated_or_replaced(self):
        os.mkfifo(self.directory / "pipe")
        (self.directory / "out").symlink_to("/dev/stdout")
        self.write_file("log", "before\n")
        settings = "--cfg=smpi/leaks/json:out,smpi/leaks/html:pipe,smpi/leaks/sarif:/dev/null"
        self.run_command("sh", "-c", f"smpi-leaks {settings} ./app kill >> log", status=None)
        self.assertEqual((self.directory / "log").read_text(), "before\n")
        self.assertTrue((self.directory / "pipe").is_fifo() and (self.directory / "out").is_symlink())
        self.run_command("sh", "-c", "smpi-leaks --cfg=smpi/leaks/json:/dev/stdout ./app >> log")
        self.assertRegex((self.directory / "log").read_text(), '^before\n{\n "schema": 1')


if __name__ == "__main__":
    unittest.main()
