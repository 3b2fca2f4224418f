"""The log categories smpi_leaks_debug and smpi_leaks_calls."""

import re
import unittest

from scratch import ScratchTest

DEBUG = "--log=smpi_leaks_debug.thres:debug"
PROGRAM = """#include <mpi.h>
int increment_counter(void);
int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1 && rank == 1)
    MPI_Abort(MPI_COMM_WORLD, 1);
  for (int i = 0; i < 600; i++)
    MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return increment_counter() - 1;
}
"""


class DebugLog(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write_file("program.c", PROGRAM)
        self.write_file("counter.c", "int increment_counter(void) { static int counter; return ++counter; }")
        self.run_command("cc", "-shared", "-fPIC", "counter.c", "-o", "libcounter.so")
        self.library = self.directory / "libcounter.so"
        self.run_command("smpicc", "program.c", self.library, "-o", "program")

    def run_program(self, *options, arguments=(), status=0):
        return self.run_launcher("-np", "2", *options, "./program", *arguments, status=status)[0]

    def test_it_is_disabled_by_default(self):
        self.assertNotRegex(self.run_program(), "rebound|rank 0:|termination")

    def test_it_follows_a_run(self):
        output = self.run_program(DEBUG, "--cfg=smpi/leaks/heap:yes")
        lines = output.splitlines()
        self.assertIn("privatization dlopen", output)
        self.assertIn("option heap:yes", lines)
        self.assertRegex(output, r"rebound \d+ slots and symbols in libsimgrid")
        self.assertIn(f"each rank gets a copy of {self.library}", lines)
        for rank in (0, 1):
            self.assertIn(f"rank {rank}: copied {self.library} to ", output)
            self.assertEqual(re.findall(rf"rank {rank}: (starts|ends)", output), ["starts", "ends"])
        self.assertIn("termination: end of the simulation", lines)
        self.assertNotIn("MPI_Barrier", output)

    def test_it_names_the_cause_of_an_abort(self):
        output = self.run_program(DEBUG, arguments=["abort"], status=None)
        self.assertIn("termination: abort (MPI_Abort) in rank 1", output.splitlines())

    def test_the_call_trace_lists_every_call(self):
        """The run has more calls than the module treats as cold."""
        output = self.run_program("--log=smpi_leaks_calls.thres:debug")
        expected = ["MPI_Init", "MPI_Comm_rank", *["MPI_Barrier"] * 600, "MPI_Finalize"]
        for rank in (0, 1):
            self.assertEqual(re.findall(rf"^rank {rank}: (.*)", output, re.MULTILINE), expected)

    def test_a_linked_module_applies_the_option(self):
        self.run_command("link-module", "smpicc", "program.c", self.library, "-o", "program")
        output = self.run_command("run-simulation", "-np", "2", DEBUG, "./program")
        self.assertIn("termination: end of the simulation", output.splitlines())


if __name__ == "__main__":
    unittest.main()
