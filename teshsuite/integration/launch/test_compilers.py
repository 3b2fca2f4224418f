"""The launcher and the compiler wrappers build with the user's compilers, and load their runtime libraries."""

import os
import unittest
from pathlib import Path

from scratch import ScratchTest

MPICC = Path(os.environ["SMPI_LEAKS_WATCH_DIRECTORY"], "bin", "mpicc")
MAIN = """#include <mpi.h>
int run_test(void);
int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int status = run_test();
  MPI_Finalize();
  return status;
}
"""
PRINT_VERSION = """#include <stdio.h>
#ifndef SUFFIX
#define SUFFIX 0
#endif
int run_test(void) { return printf("GCC %d suffix %d\\n", __GNUC__, SUFFIX) < 0; }
"""
PRINT_PRELOAD = """#include <cstdlib>
#include <print>
extern "C" int run_test()
{
  std::println("preloaded: {}", std::getenv("LD_PRELOAD") != nullptr);
  return 0;
}
"""
FORTRAN_PROGRAM = """program solver
  use mpi
  integer :: comm, ierror
  character(20) :: argument
  call MPI_Init(ierror)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)
  call get_command_argument(1, argument)
  print '(2a)', 'argument ', trim(argument)
  call MPI_Finalize(ierror)
end program
"""


class Compilers(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write_files({"main.c": MAIN, "version.c": PRINT_VERSION})

    def launch_two_ranks(self, *arguments, status=0, **variables):
        return self.run_command("smpi-leaks", "-np", "2", *arguments, status=status, env={**os.environ, **variables})

    def get_major_version(self, compiler):
        return self.run_command(compiler, "-dumpversion").strip().partition(".")[0]

    def test_the_default_compiler_is_the_one_on_path(self):
        self.assertIn(f"GCC {self.get_major_version('cc')} suffix 0\n", self.launch_two_ranks("main.c", "version.c"))

    def test_the_variable_names_a_compiler_with_arguments(self):
        output = self.launch_two_ranks("main.c", "version.c", SMPI_LEAKS_CC="/usr/bin/gcc -DSUFFIX=7")
        self.assertIn(f"GCC {self.get_major_version('/usr/bin/gcc')} suffix 7\n", output)

    def test_an_unusable_compiler_is_rejected(self):
        for compiler, message in {
            "absent-cc": "cannot find the compiler 'absent-cc': install it, or name another in SMPI_LEAKS_CC",
            "false": "false is not GCC, which the watch needs",
            str(MPICC): f"the compiler '{MPICC}' calls this wrapper again",
        }.items():
            with self.subTest(compiler):
                arguments = ["--no-watch"] * (compiler == str(MPICC)) + ["main.c"]
                self.assertIn(
                    f"smpi-leaks: {message}", self.launch_two_ranks(*arguments, status=2, SMPI_LEAKS_CC=compiler)
                )

    def test_the_runtime_libraries_load_under_smpirun_and_are_not_inherited(self):
        self.write_files({"print.cpp": PRINT_PRELOAD, "empty.f90": "subroutine empty\nprint *\nend subroutine\n"})
        self.launch_two_ranks("--build=app", "main.c", "print.cpp", "empty.f90", SMPI_LEAKS_CXX="c++ -std=c++23")
        output = self.run_command("smpirun", "-wrapper", "smpi-leaks", "-np", "2", "-platform", "platform.xml", "./app")
        self.assertEqual(output.count("preloaded: false\n"), 2)
        self.assertIn("No leaks or errors on 2 ranks", self.launch_two_ranks("--explore", "2", "./app"))

    def test_cxx_modules_build_in_any_order_and_leave_no_file(self):
        files = {
            "user.cpp": 'import answer;\nextern "C" int run_test() { return get_answer() != 42; }\n',
            "answer.cppm": "export module answer;\nexport import :value;\n",
            "value.cppm": "export module answer:value;\nexport int get_answer() { return 42; }\n",
        }
        self.write_files(files)
        paths_before = set(self.directory.rglob("*"))
        self.assertIn("No leaks or errors on 2 ranks", self.launch_two_ranks("--flags=-fmodules", "main.c", *files))
        self.assertEqual(set(self.directory.rglob("*")), paths_before)

    def test_a_fortran_program_gets_its_arguments_and_matches_rules_for_either_name(self):
        self.write_files({"solver.f90": FORTRAN_PROGRAM})
        self.launch_two_ranks("--build=app", "solver.f90")
        output, report = self.run_launcher("-np", "2", "./app", "input.txt")
        self.assertEqual(output.count("argument input.txt\n"), 2)
        self.assertEqual(
            [(frame["function"], frame["line"]) for frame in report["findings"][0]["stack"]], [("main", 6)]
        )
        for name in ("main", "solver"):
            self.write_files({"known.supp": f"communicator:^{name}$ max=1\n"})
            self.assertIn(
                "apart from 2 suppressed", self.launch_two_ranks("--cfg=smpi/leaks/suppressions:known.supp", "./app")
            )

    def test_main_may_be_in_an_archive(self):
        self.run_command(MPICC, "-c", "main.c")
        self.run_command("ar", "rcs", "libmain.a", "main.o")
        self.run_command(MPICC, "version.c", "libmain.a", "-o", "app")
        self.assertIn("No leaks or errors on 2 ranks", self.launch_two_ranks("./app"))

    def test_a_coverage_build_links_and_writes_its_counts(self):
        self.run_command(MPICC, "--coverage", "main.c", "version.c", "-o", "app")
        self.assertIn("No leaks or errors on 2 ranks", self.launch_two_ranks("./app"))
        self.assertRegex(self.run_command("gcov", "--stdout", "app-main.gcda"), r" 2: +5: +MPI_Init")

    def test_the_option_that_folds_allocations_applies_to_sources(self):
        source = "#include <stdlib.h>\nint run_test(void) { free(malloc(1 << 22)); return 0; }\n"
        self.write_files({"allocate.c": source})
        options = ["--cfg=smpi/auto-shared-malloc-thresh:1000000", "--cfg=smpi/leaks/heap:yes"]
        self.assertIn(
            f"Shared between the ranks: {2 << 22} bytes", self.launch_two_ranks(*options, "main.c", "allocate.c")
        )


if __name__ == "__main__":
    unittest.main()
