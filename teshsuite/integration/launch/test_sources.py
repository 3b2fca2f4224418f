"""The launcher builds a program from the source files at the start of its positional arguments."""

import unittest

from scratch import ScratchTest

FORTRAN_MAIN = """program p
  use mpi
  use middle
  integer :: e, comm
  call MPI_Init(e)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, e)
  call greet(base)
  call MPI_Finalize(e)
end program
"""
FIXED_FORM = """      program p
      call MPI_Init(i)
#ifdef __GFORTRAN__
      call MPI_Finalize(i)
#endif
      end
"""
EARLY_READ = """#include <mpi.h>
int main(int argc, char** argv)
{
  int in = 0, out = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  out = in;
  MPI_Send(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
"""


class Sources(ScratchTest):
    def launch_one_rank(self, *arguments, status=0):
        return self.run_command("smpi-leaks", "-np", "1", *arguments, input=b"", status=status)

    def test_mixed_languages_and_modules_in_any_order(self):
        files = {
            'odd "name"/main.f95': "\ufeff" + FORTRAN_MAIN,
            "middle.F08": "module middle\nuse bottom\nend module\n",
            "a/part.c++": 'extern "C" int* make() { return new int(VALUE); }\n',
            "bottom.f90": "module bottom\ninteger :: base = 40\nend module\n",
            "b/part.c": '#include <stdio.h>\nint* make(void);\nvoid greet_(int* n) { printf("%d\\n", *n + *make()); }',
        }
        self.write_files(files)
        before = set(self.directory.rglob("*"))
        output, report = self.run_launcher("-np", "1", "--flags=-DVALUE='1 + 1'", *files)
        self.assertIn("42\n", output)
        location = report["findings"][0]["stack"][0]
        self.assertEqual(
            (self.directory / location["file"], location["line"]), (self.directory / 'odd "name"/main.f95', 6)
        )
        self.assertEqual(set(self.directory.rglob("*")) - before, {self.directory / "report.json"})

    def test_a_suffix_in_upper_case(self):
        self.write_files({"old.FOR": FIXED_FORM, "new.CXX": "template <class> class part;\n"})
        self.assertIn("No leaks", self.launch_one_rank("old.FOR", "new.CXX"))

    def test_only_the_root_cause_error_is_printed(self):
        self.write_files(
            {"main.f90": FORTRAN_MAIN, "middle.f90": "module middle\nnonsense\nend module\n", "none.f90": ""}
        )
        output = self.launch_one_rank("main.f90", "middle.f90", status=1)
        self.assertIn("/middle.f90:2:", output)
        self.assertNotIn("middle.mod", output)
        self.assertEqual(self.launch_one_rank("main.f90", "none.f90", status=1).count("middle.mod"), 1)

    def test_sources_are_separated_from_arguments(self):
        self.write_files({"part.c": "int part;\n"})
        for command_line, expected in {
            "echo.c data.txt part.c": "[data.txt] [part.c]",
            "echo.c -- leaky.c": "[leaky.c]",
            "echo.c part.c -- --cfg=mine --": "[--cfg=mine] [--]",
            "echo.c -- -x": "[--] [-x]",
            "echo.c -Dname.c --merge": "[-Dname.c] [--merge]",
        }.items():
            printed = [
                line for line in self.launch_one_rank(*command_line.split()).splitlines() if line.startswith("[")
            ]
            self.assertEqual(" ".join(printed), expected)

    def test_flags_reach_the_linker(self):
        self.write_files({"part.c": "int part;\n", "user.c": "extern int part;\nint* user = &part;\n"})
        self.run_command("smpicc", "-c", "part.c")
        self.assertEqual(self.launch_one_rank("--flags=part.o", "--flags=-O2", "--build=app", "echo.c", "user.c"), "")
        self.assertIn("No leaks", self.launch_one_rank("./app"))

    def test_the_watch_is_enabled_by_default(self):
        self.write_files({"early-read.c": EARLY_READ})
        self.assertIn("early-read.c:8", self.launch_one_rank("early-read.c", status=23))
        self.assertIn("No leaks", self.launch_one_rank("--no-watch", "early-read.c"))

    def test_invalid_input(self):
        for arguments, message in {
            "echo.c absent.c": "cannot compile absent.c: No such file or directory (if it is an argument, put '--'",
            "--flags=' echo.c": "option --flags: ",
            "--flags -O2 echo.c": "option --flags needs its value after '='",
            "--flags=-O2 true": "--flags and --build are for source files, and true is not one",
            "--build=leaky.c echo.c": "option --build: 'leaky.c' is not a valid program name",
        }.items():
            self.assertIn(f"smpi-leaks: {message}", self.launch_one_rank(*arguments.split(), status=2))


if __name__ == "__main__":
    unittest.main()
