"""smpi-leaks-grade, on directories of correct, faulty and unusually named submissions."""

import codecs
import csv
import fcntl
import io
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SMPI_LEAKS_SOURCE"])
SUBMISSION = (Path(__file__).parent / "student.c").read_text()
FORTRAN = "program p\nuse mpi\ninteger e\ncall MPI_Init(e)\ncall MPI_Finalize(e)\nend program\n"


def make_submission(fault="none"):
    return SUBMISSION.replace('FAULT "none"', f'FAULT "{fault}"')


def parse_table(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))


class Grading(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.directory = self.scratch / "the class"
        self.temporary = self.scratch / "tmp"
        self.directory.mkdir()
        self.temporary.mkdir()

    def add_submissions(self, files):
        for name, text in files.items():
            (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / name).write_text(text)

    def run_grader(self, *arguments):
        environment = {**os.environ, "TMPDIR": str(self.temporary)}
        return subprocess.run(["smpi-leaks-grade", *arguments], cwd=self.scratch, env=environment, capture_output=True)

    def grade_submissions(self, *options):
        """Return the rows by submission name. The grader must leave no file."""
        before = sorted(self.directory.rglob("*"))
        run = self.run_grader(*options, self.directory)
        self.assertEqual((run.returncode, run.stderr), (0, b""))
        self.assertEqual(sorted(self.directory.rglob("*")), before)
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.table = run.stdout
        return {row["submission"]: row for row in parse_table(run.stdout)}

    def assert_verdicts(self, rows, verdicts):
        self.assertEqual({name: row["verdict"] for name, row in rows.items()}, verdicts, self.table.decode())

    def test_each_termination(self):
        verdicts = {name: name for name in ("deadlock", "crash", "abort", "no-finalize")}
        verdicts.update(none="clean", leak="findings", status="nonzero-exit", killed="crash")
        self.add_submissions({f"{fault}.c": make_submission(fault) for fault in verdicts})
        rows = self.grade_submissions("-np", "3")
        self.assert_verdicts(rows, {f"{fault}.c": verdict for fault, verdict in verdicts.items()})
        counts = {name: value for name, value in rows["leak.c"].items() if value.isdigit() and value != "0"}
        self.assertEqual(counts, {"findings": "9", "communicator": "6", "group": "3"})
        self.assertIn("group: MPI_Comm_group at leak.c:23", rows["leak.c"]["details"])
        self.assertIn("MPI_Recv at deadlock.c:", rows["deadlock.c"]["details"])

    def test_an_unsupported_call_is_no_fault_of_the_submission(self):
        program = "#include <mpi.h>\nint main(void) {{ MPI_Init(0, 0); {}; return MPI_Finalize(); }}\n"
        calls = {"port.c": 'MPI_Close_port("port")', "large.c": "MPI_Type_size_c(MPI_INT, 0)"}
        self.add_submissions({name: program.format(call) for name, call in calls.items()})
        rows = self.grade_submissions()
        self.assert_verdicts(rows, dict.fromkeys(calls, "unsupported"))
        for name, call in calls.items():
            self.assertIn(call.partition("(")[0], rows[name]["details"])

    def test_a_schedule_dependent_verdict_is_labelled(self):
        self.add_submissions({"ring.c": make_submission("ring"), "leak.c": make_submission("leak")})
        shutil.copy(SOURCE / "examples/12-late-warnings/warnings.c", self.directory)
        rows = self.grade_submissions("--html", "pages")
        self.assert_verdicts(rows, {"ring.c": "deadlock", "leak.c": "findings", "warnings.c": "findings"})
        self.assertRegex(rows["ring.c"]["details"], r"^depends on the schedule: deadlock in . of 6 runs .schedules? 1")
        self.assertIn("relies on buffering", rows["ring.c"]["details"])
        self.assertRegex(rows["warnings.c"]["details"], r"^depends on the schedule: findings in \d of 6 runs")
        self.assertNotIn("schedule", rows["leak.c"]["details"])
        self.assertIn("schedule:1", (self.scratch / "pages/ring.c.html").read_text())
        self.assertIn("<svg", (self.scratch / "pages/leak.c.html").read_text())
        (self.directory / "leak.c").unlink()
        self.assert_verdicts(self.grade_submissions("--explore", "1"), {"ring.c": "clean", "warnings.c": "clean"})

    def test_an_abort_has_its_reason(self):
        self.add_submissions({"abort.c": make_submission("abort"), "bad-rank.c": make_submission("bad-rank")})
        rows = self.grade_submissions()
        self.assert_verdicts(rows, {"abort.c": "abort", "bad-rank.c": "abort"})
        self.assertRegex(rows["abort.c"]["details"], r"stopped in MPI_Abort at abort\.c:\d+")
        self.assertRegex(rows["bad-rank.c"]["details"], r"^MPI_ERR_RANK: .* \| stopped in MPI_Send at bad-rank\.c:\d+")

    def test_a_program_without_mpi_is_not_clean(self):
        self.add_submissions({"serial.c": "int main(void) { return 0; }"})
        self.assert_verdicts(self.grade_submissions(), {"serial.c": "no-finalize"})

    def test_input_and_settings_reach_each_run(self):
        self.add_submissions(
            {"ann.c": make_submission("input"), "bob.c": make_submission("input"), "cat.c": make_submission("heap")}
        )
        (self.scratch / "input.txt").write_text("42\n")
        rows = self.grade_submissions(
            "--stdin", "input.txt", "--cfg=smpi/leaks/heap:yes", "--cfg", "smpi/host-speed:2Gf"
        )
        self.assertEqual([rows[name]["details"] for name in ("ann.c", "bob.c")], ["exit status 42"] * 2)
        self.assertEqual(rows["cat.c"]["heap"], "4")

    def test_the_watch_is_enabled_by_default(self):
        self.add_submissions({"ann.c": make_submission("early-read")})
        self.assertEqual(self.grade_submissions()["ann.c"]["buffer-access"], "4")
        self.assert_verdicts(self.grade_submissions("--no-watch"), {"ann.c": "clean"})

    def test_build_artifacts_are_not_compiled(self):
        other = "int main(void) { return 1; }"
        self.add_submissions({f"{name}/main.c": make_submission() for name in ("cmake", "copies", "in-place", "large")})
        self.add_submissions({"cmake/b/CMakeCache.txt": "", "cmake/b/_deps/x.c": other, "copies/build/main.c": other})
        self.add_submissions(
            {"in-place/CMakeFiles/3.25/id.c": other, "large/build/app": "", "only/build/main.c": make_submission()}
        )
        self.add_submissions({"needed/main.c": "void f(void); void g(void) { f(); }\n" + make_submission()})
        self.add_submissions({"needed/build/tree.c": "void f(void) {}"})
        os.truncate(self.directory / "large/build/app", 1 << 27)
        names = ("cmake", "copies", "in-place", "large", "needed", "only")
        self.assert_verdicts(self.grade_submissions(), dict.fromkeys(names, "clean"))

    def test_an_included_source_is_not_compiled_again(self):
        calls = "void f(void); void g(void) { f(); }\n" + make_submission()
        self.add_submissions({f"{name}/lib/helper.c": "void f(void) {}\n" for name in ("direct", "header", "inactive")})
        self.add_submissions({"direct/main.c": '#include "helper.c"\n' + calls})
        self.add_submissions(
            {"header/main.c": '#include "all.h"\n' + calls, "header/all.h": '#include "lib/helper.c"\n'}
        )
        self.add_submissions({"inactive/main.c": '#ifdef UNITY\n#include "helper.c"\n#endif\n' + calls})
        self.add_submissions({"fortran/main.f90": FORTRAN.replace("call MPI_Init(e)", "include 'start.f90'")})
        self.add_submissions({"fortran/start.f90": "call MPI_Init(e)\n"})
        self.assert_verdicts(
            self.grade_submissions(), dict.fromkeys(("direct", "header", "inactive", "fortran"), "clean")
        )

    def test_rare_suffixes(self):
        self.add_submissions({"a.CPP": make_submission(), "b.c++": make_submission(), "c.f95": FORTRAN})
        self.assert_verdicts(self.grade_submissions("-np", "1"), dict.fromkeys(("a.CPP", "b.c++", "c.f95"), "clean"))

    def test_infinite_loops_time_out(self):
        self.add_submissions({"flood.c": make_submission("flood"), "spin.c": make_submission("spin")})
        self.assert_verdicts(self.grade_submissions("--timeout", "1"), {"flood.c": "timeout", "spin.c": "timeout"})
        self.assertLess(len(self.table), 1000)

    def test_compilation_times_out(self):
        os.mkfifo(self.scratch / "never.h")
        self.add_submissions({"waits.c": f'#include "{self.scratch}/never.h"\n'})
        self.assertIn("still compiling", self.grade_submissions("--compile-timeout", "1")["waits.c"]["details"])

    def test_invalid_submissions_do_not_affect_the_others(self):
        self.add_submissions({"a.c": "int main( {", "b.c": "", "c.c": "int f(void); int main() { return f(); }"})
        self.add_submissions(
            {"d.zip": "", "e/notes.txt": "", ".hidden.c": "", "huge/a.c": "", "z.c": make_submission()}
        )
        os.truncate(self.directory / "huge/a.c", 1 << 27)
        os.mkfifo(self.directory / "f.c")
        (self.directory / "g.c").symlink_to("nowhere")
        (self.directory / "e/loop").symlink_to(".")
        rows = self.grade_submissions()
        verdicts = dict.fromkeys(("a.c", "b.c", "c.c"), "does-not-compile")
        verdicts.update(dict.fromkeys(("d.zip", "e", "f.c", "g.c"), "no-source"))
        self.assert_verdicts(rows, {**verdicts, "huge": "error", "z.c": "clean"})
        self.assertRegex(rows["a.c"]["details"], r"^a\.c:1:\d+: error")
        self.assertIn("undefined reference to `f'", rows["c.c"]["details"])

    def test_no_file_or_process_is_left(self):
        self.add_submissions({"ann/main.c": make_submission("leave_file_and_process")})
        self.assert_verdicts(self.grade_submissions("--args", str(self.scratch / "lock")), {"ann": "clean"})
        with open(self.scratch / "lock", "r+") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)  # would block for ever if the child had survived

    def test_directories_and_languages(self):
        shutil.copytree(SOURCE / "examples/2-solver-library", self.directory / "c")
        (self.directory / "c/include").mkdir()
        (self.directory / "c/solver.h").rename(self.directory / "c/include/solver.h")
        shutil.copytree(SOURCE / "examples/5-cxx-ownership", self.directory / "mixed")
        self.add_submissions(
            {"mixed/part.c": "int class;", "mixed/language-standard.cpp": "#include <any>\nstd::any value;"}
        )
        shutil.copytree(SOURCE / "examples/6-fortran-groups", self.directory / "fortran")
        self.add_submissions(
            {"fortran/a.f90": "module a\nuse z\nend module\n", "fortran/z.f90": "module z\nend module\n"}
        )
        rows = self.grade_submissions()
        self.assertEqual({name: row["findings"] for name, row in rows.items()}, dict(c="40", mixed="8", fortran="8"))

    def test_cells_are_escaped_against_formula_injection(self):
        names = ["=1+1.c", "+1.c", "-o.c", "@SUM(1).c", " =2.c", "\t=3.c", "a\r\n=4.c", 'b,"=5;=6.c', "\uff1d7.c"]
        self.add_submissions(dict.fromkeys(names, make_submission()))
        self.add_submissions({"=message.c": "#error ;=8 \x1b[2J" + "x" * 5000})
        rows = self.grade_submissions()
        self.assertEqual(sorted(row["verdict"] for row in rows.values()), ["clean"] * len(names) + ["does-not-compile"])
        self.assertIn("'=1+1.c", rows)
        self.assertLess(len(rows["'=message.c"]["details"]), 400)
        self.assertEqual(self.table.count(b"\n"), len(rows) + 1)
        for delimiter in ",;":
            for row in csv.reader(self.table.decode().splitlines(), delimiter=delimiter):
                for cell in row:
                    self.assertNotRegex(cell, r"^\s*[-=+@\uff1d]|[\x00-\x1f]")

    def test_a_file_is_utf8_with_a_byte_order_mark(self):
        self.add_submissions({"Zo\u00eb.c": make_submission(), os.fsdecode(b"Zo\xeb.c"): make_submission("leak")})
        self.run_grader("-o", self.directory / "grades.csv", self.directory)
        self.run_grader("-o", self.directory / "grades.csv", self.directory)
        table = (self.directory / "grades.csv").read_bytes()
        self.assertTrue(table.startswith(codecs.BOM_UTF8))
        verdicts = [(row["submission"], row["verdict"]) for row in parse_table(table)]
        self.assertEqual(verdicts, [("Zo\u00eb.c", "clean"), ("Zo\\xeb.c", "findings")])

    def test_no_output_overwrites_user_data(self):
        edited_table = "submission,verdict,findings,details,mark\na.c,clean,0,,10\n"
        self.add_submissions(
            {
                "a.c": make_submission(),
                "bob/main.c": make_submission(),
                "../in.txt": "3",
                "../empty": "",
                "../marks.csv": edited_table,
                "../pages/a.c.html": "<p>feedback",
            }
        )

        def take_snapshot():
            return {path: path.is_file() and path.read_bytes() for path in self.scratch.rglob("*")}

        before = take_snapshot()
        for arguments, reason in (
            (["-o", self.directory / "a.c", "--html", "new"], "would overwrite"),
            (["-o", "marks.csv"], "would overwrite"),
            (["--html", "pages", "-o", "new"], "a.c.html: it would overwrite"),
            (["--html", self.directory / "bob"], "is a submission"),
            (["--stdin", "in.txt", "-o", "in.txt"], "also the file of --stdin"),
            (["--suppressions", "empty", "-o", "empty"], "also the file of --suppressions"),
            (["--html", "new", "-o", "new/a.c.html"], "also the file of --html"),
        ):
            with self.subTest(arguments):
                run = self.run_grader(*arguments, self.directory)
                self.assertEqual((run.returncode, take_snapshot()), (2, before))
                self.assertIn(reason, run.stderr.decode())

    def test_earlier_outputs_are_replaced_and_streams_are_written(self):
        old_table = '"submission","verdict","findings","communicator","details"\nold.c,clean,0,0,\n'
        self.add_submissions({"a.c": make_submission(), "../grades.csv": old_table})
        arguments = ["--explore", "1", "--html", "pages", self.directory]
        self.assertEqual(self.run_grader("-o", "grades.csv", *arguments).returncode, 0)
        self.assertEqual(
            [row["submission"] for row in parse_table((self.scratch / "grades.csv").read_bytes())], ["a.c"]
        )
        self.assertIn("No leaks", (self.scratch / "pages/a.c.html").read_text())
        self.add_submissions({"a.c": "broken"})
        self.assertEqual(parse_table(self.run_grader("-o", "/dev/stdout", *arguments).stdout)[0]["verdict"],
                         "does-not-compile")
        self.assertFalse((self.scratch / "pages/a.c.html").exists())

    def test_a_run_with_unfinished_ranks_is_not_clean(self):
        self.add_submissions({"a.c": (SOURCE / "teshsuite/integration/report/exit-status.c").read_text()})
        self.assertEqual(self.grade_submissions("--explore", "1", "--args", "_exit 0")["a.c"]["verdict"], "interrupted")

    def test_a_colon_in_args_reaches_the_program(self):
        source = (
            "#include <mpi.h>\nint main(int argc, char** argv) {\n"
            "MPI_Init(&argc, &argv); MPI_Finalize(); return argc != 4 || *argv[2] != ':'; }\n"
        )
        self.add_submissions({"a.c": source})
        self.assert_verdicts(self.grade_submissions("--explore", "2", "--args", "6 : 3"), {"a.c": "clean"})

    def test_options_reach_the_compiler_and_the_module(self):
        self.add_submissions(
            {"ann.c": SUBMISSION, "bob.c": make_submission("heap").replace("#ifndef FAULT", "#undef FAULT\n#if 1")}
        )
        (self.scratch / "known.supp").write_text("group:leak_handles\n")
        rows = self.grade_submissions(
            "--flags=-DFAULT='\"leak\"'", "--heap", "--suppressions", "known.supp", "--html", "pages"
        )
        self.assertEqual((rows["ann.c"]["communicator"], rows["ann.c"]["group"]), ("8", "0"))
        self.assertEqual(rows["bob.c"]["heap"], "4")
        self.assertIn("MPI_Comm_dup", (self.scratch / "pages/ann.c.html").read_text())

    def test_there_is_a_column_for_each_kind(self):
        kinds = re.findall(r'^KIND\(\w+, "([^"]+)"', (SOURCE / "src/report/model/kinds.def").read_text(), re.MULTILINE)
        self.assertEqual(self.grade_submissions(), {})
        self.assertEqual(self.table.decode(), f"submission,verdict,findings,{','.join(kinds)},details\r\n")

    def test_invalid_options_are_rejected(self):
        options = ["-np=0", "-oabsent/x.csv", "--suppressions=absent", "--stdin=absent"]
        options += ["--cfg=smpi/leaks/depth:0", "--cfg=no/such:1"]
        for arguments in (["absent"], *([option, "."] for option in options)):
            run = self.run_grader(*arguments)
            self.assertEqual((run.returncode, run.stdout), (2, b""))
            self.assertRegex(run.stderr.splitlines()[-1], b"^smpi-leaks-grade: ")


if __name__ == "__main__":
    unittest.main()
